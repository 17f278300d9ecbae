//! Tables of estimates and tests: making them, and printing them as `printCoefmat` does.

use super::print_cells;
use crate::eval::prelude::*;
use crate::format::{numbers, p_values, significance_stars as stars};
use crate::numeric::distributions::{Student, normal_cdf};
use crate::numeric::rounding::{round, zap_small};
use crate::value::is_na_real;

/// Estimates with their standard errors and two-sided tests: by t on `df` degrees of freedom, or by z without any.
pub fn coefficient_table(names: impl Into<Value>, estimates: &[f64], errors: &[f64], df: Option<f64>) -> Value {
    let ratios: Vec<f64> = estimates.iter().zip(errors).map(|(estimate, error)| estimate / error).collect();
    let p_value =
        |ratio: &f64| df.map_or_else(|| 2.0 * normal_cdf(-ratio.abs()), |df| Student::new(df).two_sided(*ratio));
    let p_values: Vec<f64> = ratios.iter().map(|ratio| if ratio.is_nan() { *ratio } else { p_value(ratio) }).collect();
    let (statistic, p_value) = if df.is_some() { ("t value", "Pr(>|t|)") } else { ("z value", "Pr(>|z|)") };
    Value::matrix([estimates, errors, &ratios, &p_values].concat(), estimates.len(), 4)
        .with_dimnames((!estimates.is_empty()).then(|| names.into()), ["Estimate", "Std. Error", statistic, p_value])
}

/// Confidence limits, all the lower ones first, under the headings "2.5 %" and "97.5 %".
pub fn interval_table(r: &Interp, names: impl Into<Value>, limits: Vec<f64>, level: f64) -> Result {
    let tail = (1.0 - level) / 2.0;
    let percents = [100.0 * tail, 100.0 * (1.0 - tail)];
    let percents = r.call("format", args![percents, "trim" => true, "scientific" => false, "digits" => 3])?;
    let headings: Value = percents.strings().iter().map(|percent| format!("{percent} %")).collect();
    let rows = limits.len() / 2;
    Ok(Value::matrix(limits, rows, 2).with_dimnames(names, headings))
}

/// How to print a table. Columns count from zero.
pub struct CoefficientTable {
    pub digits: usize,
    pub test_digits: usize,
    /// Estimates and their errors, which share one format. `None` is all the columns before the test statistic.
    pub estimates: Option<Vec<usize>>,
    /// Test statistics. `None` is the last column before the p-values.
    pub statistics: Option<Vec<usize>>,
    /// Columns in which values that are negligible beside the largest become zero.
    pub zapped: Vec<usize>,
    /// Whether the last column holds p-values. `None` goes by its name.
    pub has_p_values: Option<bool>,
    /// `None` follows `options(show.signif.stars)`.
    pub stars: Option<bool>,
    pub legend: bool,
    pub smallest_p_value: f64,
    pub missing: Text,
    pub right: bool,
}

impl CoefficientTable {
    pub fn new(digits: usize) -> Self {
        CoefficientTable {
            digits,
            test_digits: digits.saturating_sub(1).clamp(1, 5),
            estimates: None,
            statistics: None,
            zapped: Vec::new(),
            has_p_values: None,
            stars: None,
            legend: true,
            smallest_p_value: f64::EPSILON,
            missing: "NA".into(),
            right: true,
        }
    }

    /// Prints a numeric matrix or data frame.
    pub fn print(&self, r: &Interp, table: &Value) -> Result<()> {
        let (rows, count) = (table.nrow(), table.ncol());
        let mut columns = numeric_columns(table)?;
        let mut headings = table.column_names().map(|names| names.strings().to_vec());
        let last = headings.as_ref().and_then(|headings| headings.last());
        let named_as_p_values =
            count >= 4 && last.is_some_and(|name| name.starts_with("Pr(") || name.starts_with("p-v"));
        let p_values = if self.has_p_values.unwrap_or(named_as_p_values) { columns.pop() } else { None };
        let mut cells = self.format_columns(columns)?;
        let mut has_stars = false;
        if let Some(p_values) = &p_values {
            cells.extend(self.format_p_values(p_values));
            let wanted = self.stars.unwrap_or_else(|| !r.option("show.signif.stars").is_false());
            has_stars = wanted && p_values.iter().any(|&p| p < 0.1);
        }
        if let Some(p_values) = p_values.filter(|_| has_stars) {
            let width = p_values.iter().map(|&p| stars(p).len()).max().unwrap_or(0);
            cells.extend(p_values.iter().map(|&p| Text::from(format!("{:width$}", stars(p)))));
            headings.iter_mut().for_each(|headings| headings.push(Text::EMPTY));
        }
        let cells = Value::matrix(cells, rows, count + usize::from(has_stars));
        print_cells(r, cells.with_dimnames(table.row_names(), headings), self.right)?;
        if has_stars && self.legend {
            print_legend(r);
        }
        Ok(())
    }

    /// The cells, in column order, of all but the p-values.
    fn format_columns(&self, mut columns: Vec<Vec<f64>>) -> Result<Vec<Text>> {
        let (count, rows) = (columns.len(), columns.first().map_or(0, Vec::len));
        let statistics = self.statistics.clone().unwrap_or_else(|| count.checked_sub(1).into_iter().collect());
        let estimates = self.estimates.clone().unwrap_or_else(|| (0..count.saturating_sub(statistics.len())).collect());
        if estimates.iter().chain(&statistics).chain(&self.zapped).any(|&at| at >= count) {
            bail!("wrong k / cs.ind");
        }
        for &at in &self.zapped {
            columns[at] = zap_small(&columns[at], self.digits as f64);
        }
        let sizes = estimates.iter().flat_map(|&at| &columns[at]).map(|value| value.abs());
        let smallest = sizes.filter(|size| size.is_normal()).reduce(f64::min).unwrap_or(1.0);
        let decimals = (self.digits as f64 - 1.0 - smallest.log10().floor()).max(1.0);
        let mut groups = vec![(estimates.clone(), Some(decimals)), (statistics.clone(), Some(self.test_digits as f64))];
        groups.extend(
            (0..count).filter(|at| !estimates.contains(at) && !statistics.contains(at)).map(|at| (vec![at], None)),
        );
        let (values, mut cells) = (columns.concat(), vec![Text::EMPTY; rows * count]);
        for (group, decimals) in groups {
            let positions: Vec<usize> = group.iter().flat_map(|at| at * rows..(at + 1) * rows).collect();
            let rounded = |at: &usize| decimals.map_or(values[*at], |decimals| round(values[*at], decimals));
            let texts = numbers(&positions.iter().map(rounded).collect::<Vec<_>>(), self.digits);
            positions.into_iter().zip(texts).for_each(|(at, text)| cells[at] = text.into());
        }
        // A value that is not zero is never shown as zero.
        let is_lost = |at: &usize| values[*at] != 0.0 && cells[*at].trim().parse() == Ok(0.0);
        let lost: Vec<usize> =
            (0..values.len()).filter(|at| !statistics.contains(&(at / rows))).filter(is_lost).collect();
        let small: Vec<f64> = lost.iter().map(|&at| values[at]).collect();
        for (at, text) in lost.into_iter().zip(numbers(&small, self.digits.saturating_sub(1).max(1))) {
            cells[at] = text.into();
        }
        for (cell, &value) in cells.iter_mut().zip(&values).filter(|(_, value)| value.is_nan()) {
            *cell = self.missing_text(value);
        }
        Ok(cells)
    }

    fn format_p_values(&self, values: &[f64]) -> Vec<Text> {
        let texts = p_values(values, self.test_digits, self.smallest_p_value);
        values.iter().zip(texts).map(|(&p, text)| if p.is_nan() { self.missing_text(p) } else { text.into() }).collect()
    }

    fn missing_text(&self, value: f64) -> Text {
        if is_na_real(value) { self.missing.clone() } else { "NaN".into() }
    }
}

fn numeric_columns(table: &Value) -> Result<Vec<Vec<f64>>> {
    if table.is_data_frame() && table.items().iter().all(|column| column.len() == table.nrow()) {
        return table.items().iter().map(|column| Ok(column.reals()?.into_owned())).collect();
    }
    let Some((rows, columns)) = table.matrix_dim() else { bail!("'x' must be coefficient matrix/data frame") };
    let values = table.reals()?;
    Ok((0..columns).map(|at| values[at * rows..][..rows].to_vec()).collect())
}

pub fn print_legend(r: &Interp) {
    const LEGEND: &str = "0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1";
    let legend =
        if r.option("useFancyQuotes").is_false() { LEGEND.replace(['‘', '’'], "'") } else { LEGEND.into() };
    let is_narrow = r.option("width").as_real().is_some_and(|width| width < 58.0);
    outln!(r, "---\nSignif. codes:  {}{legend}", if is_narrow { "\n" } else { "" });
}
