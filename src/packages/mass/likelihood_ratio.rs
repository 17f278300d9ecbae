//! The table in which MASS compares nested fits by their likelihoods.

use crate::eval::prelude::*;
use crate::format::deparse_line;
use crate::packages::modelling::number_in;
use crate::packages::stats::linear::{chi_squared_test, decreases};

/// The fits that `anova` was given, from the smallest to the largest.
pub struct Nested(Vec<Value>);

impl Nested {
    pub fn from_args(args: &Args, class: &str) -> Result<Nested> {
        let others = args.dots().iter().map(|arg| &arg.value);
        let mut fits: Vec<Value> = [args.value("object")?].into_iter().chain(others).cloned().collect();
        if !fits.iter().all(|fit| fit.inherits(class)) {
            bail!("not all objects are of class \"{class}\"");
        }
        let rows = |fit: &Value| fit.field("fitted.values").map(Value::nrow);
        if fits.iter().any(|fit| rows(fit) != rows(&fits[0])) {
            bail!("models were not all fitted to the same size of dataset");
        }
        let df = |fit: &Value| number_in(fit, "df.residual").unwrap_or(NA_REAL);
        fits.sort_by(|a, b| df(b).total_cmp(&df(a)));
        Ok(Nested(fits))
    }

    pub fn each(&self, component: &str) -> Result<Vec<f64>> {
        self.0.iter().map(|fit| number_in(fit, component)).collect()
    }

    /// Puts the models before `columns`, and the tests of the fall in `deviances` after them.
    pub fn table(&self, kind: &str, columns: Vec<(&str, Vec<f64>)>, deviances: &[f64], df_heading: &str) -> Result {
        let side = |fit: &Value, at: usize| {
            let formula = fit.field("terms").and_then(Value::as_call);
            formula.and_then(|formula| formula.args.get(at)).map(|side| deparse_line(&side.value)).unwrap_or_default()
        };
        let mut table = Record::new().with("Model", self.0.iter().map(|fit| side(fit, 1)).collect::<Value>());
        columns.into_iter().for_each(|(name, values)| table.push(name, values));
        let (df, statistics) = (decreases(&self.each("df.residual")?), decreases(deviances));
        let pair = |at: usize| if at == 0 { String::new() } else { format!("{at} vs {}", at + 1) };
        let p_values: Value = statistics.iter().zip(&df).map(|(&change, &df)| chi_squared_test(change, df)).collect();
        let table = table.with("Test", (0..df.len()).map(pair).collect::<Value>()).with(df_heading, df);
        let heading = [format!("Likelihood ratio tests of {kind}\n"), format!("Response: {}", side(&self.0[0], 0))];
        let table = table.with("LR stat.", statistics).with("Pr(Chi)", p_values).data_frame();
        Ok(table.with_class(["Anova", "data.frame"]).with_attr("heading", heading.to_vec()))
    }
}
