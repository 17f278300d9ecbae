//! Tables of class "anova".

use super::CoefficientTable;
use crate::eval::prelude::*;

pub struct AnovaTable {
    row_names: Value,
    columns: Record,
}

impl AnovaTable {
    pub fn new(row_names: impl Into<Value>) -> Self {
        AnovaTable { row_names: row_names.into(), columns: Record::new() }
    }

    /// One row for each of several models.
    pub fn numbered(models: usize) -> Self {
        AnovaTable::new((1..=models).map(Text::from).collect::<Value>())
    }

    pub fn column(mut self, name: &str, values: impl Into<Value>) -> Self {
        self.columns.push(name, values);
        self
    }

    /// Each heading is printed on its own line above the table.
    pub fn finish(self, headings: impl Into<Value>) -> Value {
        self.columns
            .class(["anova", "data.frame"])
            .with_attr("row.names", self.row_names)
            .with_attr("heading", headings)
    }
}

/// R's `print.anova`, which tells the kinds of column by their names.
pub fn print_anova(r: &Interp, table: &Value, mut style: CoefficientTable) -> Result<()> {
    for heading in table.attr("heading").map_or(&[][..], Value::strings) {
        outln!(r, "{heading}");
    }
    let Some(names) = table.column_names() else { bail!("'anova' object must have colnames") };
    let names = names.strings();
    let has_p_values = names.last().is_some_and(|name| name.starts_with("Pr(") || name.starts_with("P("));
    let is_statistic = |at: &usize| {
        matches!(names[*at].as_str(), "F" | "Cp" | "Chisq")
            || names[*at].get().and_then(|name| name.get(1..7)) == Some(" value")
    };
    let (statistics, others): (Vec<_>, Vec<_>) = (0..names.len() - usize::from(has_p_values)).partition(is_statistic);
    style.zapped = others.into_iter().filter(|&at| !names[at].ends_with("Df")).collect();
    (style.estimates, style.statistics) = (Some(Vec::new()), Some(statistics));
    (style.has_p_values, style.missing) = (Some(has_p_values), Text::EMPTY);
    style.print(r, table)
}
