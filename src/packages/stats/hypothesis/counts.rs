//! Chi-squared tests on tables of counts, and McNemar's test.

use super::samples::*;
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::check_interrupt;
use crate::numeric::hypothesis::contingency::random_table;
use crate::numeric::random::Stream;
use crate::packages::stats::distributions::with_stream;

/// A table with at least two rows and two columns.
pub(super) struct Table {
    pub value: Value,
    pub counts: Vec<f64>,
    pub rows: Vec<f64>,
    pub columns: Vec<f64>,
    pub name: String,
}

pub(super) fn counts_in(x: &Value) -> Result<Vec<f64>> {
    let counts = x.reals()?.into_owned();
    if x.is_text() || x.is_factor() || !counts.iter().all(|count| (0.0..f64::INFINITY).contains(count)) {
        bail!("all entries of 'x' must be nonnegative and finite");
    }
    Ok(counts)
}

fn as_array(r: &Interp, x: &Value) -> Result {
    if x.is_data_frame() { r.call("as.matrix", args![x]) } else { Ok(x.clone()) }
}

impl Table {
    /// The matrix `x`, or the cross-tabulation of `x` and `y`.
    pub fn of(r: &Interp, args: &Args) -> Result<Self> {
        let x = as_array(r, args.value("x")?)?;
        if x.matrix_dim().is_some_and(|(rows, columns)| rows > 1 && columns > 1) {
            return Self::new(x, args.label("x"));
        }
        let Some(y) = args.optional("y")? else {
            bail!("'x' must be a matrix with at least 2 rows and columns, or 'y' must be given")
        };
        if x.len() != y.len() {
            bail!("'x' and 'y' must have the same length");
        }
        let complete = r.call("complete.cases", args![&x, y])?;
        let side = |values: &Value| r.call("factor", args![r.call("[", args![values, &complete])?]);
        let labels =
            ["x", "y"].map(|name| Some(args.label(name)).filter(|label| label.len() <= 30).unwrap_or_default());
        let table = r.call("table", args![side(&x)?, side(y)?, "dnn" => labels])?;
        if table.nrow() < 2 || table.ncol() < 2 {
            bail!("'x' and 'y' must have at least 2 levels");
        }
        Self::new(table, data_name(args, &["x", "y"]))
    }

    pub fn new(value: Value, name: String) -> Result<Self> {
        let (counts, height) = (counts_in(&value)?, value.nrow());
        let rows = (0..height).map(|row| counts[row..].iter().step_by(height).sum()).collect();
        let columns = counts.chunks(height).map(|column| column.iter().sum()).collect();
        Ok(Self { value, counts, rows, columns, name })
    }

    pub fn is_two_by_two(&self) -> bool {
        self.counts.len() == 4
    }

    /// A function of the row and column totals of each cell, and of the grand total.
    fn by_margins(&self, cell: fn(f64, f64, f64) -> f64) -> Vec<f64> {
        let total = self.rows.iter().sum();
        self.columns.iter().flat_map(|&column| self.rows.iter().map(move |&row| cell(row, column, total))).collect()
    }
}

/// The share of `B` random outcomes, and the real one, that are as extreme as the real one; and words that say so.
pub(super) fn simulate(r: &Interp, args: &Args, is_as_extreme: &dyn Fn(&mut Stream) -> bool) -> Result<(f64, String)> {
    let (replicates, mut extreme) = (args.count("B")?, 1.0);
    for _ in 0..replicates {
        check_interrupt()?;
        extreme += f64::from(with_stream(r, is_as_extreme)?);
    }
    let note = format!("with simulated p-value\n\t (based on {} replicates)", number(replicates as f64, 15));
    Ok((extreme / (replicates as f64 + 1.0), note))
}

pub(super) fn pearson_statistic(counts: &[f64], expected: &[f64], correction: f64) -> f64 {
    counts
        .iter()
        .zip(expected)
        .map(|(count, expected)| ((count - expected).abs() - correction).powi(2) / expected)
        .sum()
}

pub(super) fn warn_if_sparse(expected: &[f64]) {
    if expected.iter().any(|&count| count < 5.0) {
        warn("Chi-squared approximation may be incorrect");
    }
}

declare!(
    builtin(
        "chisq.test",
        "x, y = NULL, correct = TRUE, p = rep(1/length(x), length(x)), rescale.p = FALSE, simulate.p.value = FALSE, B = 2000",
        chisq_test
    )
    .help("Pearson's test of independence in a table, or of given probabilities.", "chisq.test(matrix(c(12, 5, 7, 9), 2))")
);
fn chisq_test(r: &Interp, args: &mut Args) -> Result {
    let x = as_array(r, args.value("x")?)?;
    let is_one_way = x.matrix_dim().is_none_or(|(rows, columns)| rows == 1 || columns == 1);
    if is_one_way && args.optional("y")?.is_none() {
        return test_of_fit(r, args, if x.is_matrix() { x.without_attributes() } else { x });
    }
    let table = Table::of(r, args)?;
    let expected = table.by_margins(|row, column, total| row * column / total);
    let variances =
        table.by_margins(|row, column, total| row * column * (total - row) * (total - column) / total.powi(3));
    let simulated = args.flag("simulate.p.value")? && !expected.contains(&0.0);
    let corrected = args.flag("correct")? && table.is_two_by_two() && !simulated;
    let correction = if corrected { (table.counts[0] - expected[0]).abs().min(0.5) } else { 0.0 };
    let method = format!(
        "Pearson's Chi-squared test{}",
        if correction > 0.0 { " with Yates' continuity correction" } else { "" }
    );
    let draw = |stream: &mut Stream| random_table(stream, &table.rows, &table.columns);
    let test = PearsonTest {
        observed: &table.value,
        expected: Value::from(expected).with_attributes(table.value.attributes().shape()),
        variances,
        df: (table.rows.len() - 1) * (table.columns.len() - 1),
        correction,
        method: &method,
        name: &table.name,
    };
    test.finish(r, args, simulated.then_some(&draw))
}

fn test_of_fit(r: &Interp, args: &Args, x: Value) -> Result {
    let counts = counts_in(&x)?;
    let mut p =
        if args.has("p") { args.reals("p")?.into_owned() } else { vec![1.0 / counts.len() as f64; counts.len()] };
    let (total, mass) = (counts.iter().sum::<f64>(), p.iter().sum::<f64>());
    if total == 0.0 {
        bail!("at least one entry of 'x' must be positive");
    } else if counts.len() == 1 {
        bail!("'x' must at least have 2 elements");
    } else if counts.len() != p.len() {
        bail!("'x' and 'p' must have the same number of elements");
    } else if !p.iter().all(|&p| p >= 0.0) {
        bail!("probabilities must be non-negative.");
    } else if (mass - 1.0).abs() > f64::EPSILON.sqrt() {
        if !args.flag("rescale.p")? {
            bail!("probabilities must sum to 1.");
        }
        p.iter_mut().for_each(|p| *p /= mass);
    }
    let simulated = args.flag("simulate.p.value")?;
    let size = if simulated { check_length::<usize>(total)? } else { 0 };
    let draw = |stream: &mut Stream| {
        let mut counts = vec![0.0; p.len()];
        stream.weighted_with_replacement(&p, size).into_iter().for_each(|class| counts[class] += 1.0);
        counts
    };
    let test = PearsonTest {
        observed: &x,
        expected: p.iter().map(|p| total * p).collect::<Value>().with_names(x.names_value()),
        variances: p.iter().map(|p| total * p * (1.0 - p)).collect(),
        df: counts.len() - 1,
        correction: 0.0,
        method: "Chi-squared test for given probabilities",
        name: &args.label("x"),
    };
    test.finish(r, args, simulated.then_some(&draw))
}

type RandomCounts<'a> = &'a dyn Fn(&mut Stream) -> Vec<f64>;

struct PearsonTest<'a> {
    observed: &'a Value,
    expected: Value,
    variances: Vec<f64>,
    df: usize,
    correction: f64,
    method: &'a str,
    name: &'a str,
}

impl PearsonTest<'_> {
    fn finish(self, r: &Interp, args: &Args, draw: Option<RandomCounts>) -> Result {
        let (counts, expected) = (self.observed.reals()?, self.expected.reals()?);
        let statistic = pearson_statistic(&counts, &expected, self.correction);
        let test = match draw {
            None => {
                warn_if_sparse(&expected);
                chi_squared_test("X-squared", statistic, self.df).with("method", self.method)
            }
            Some(draw) => {
                let as_large = (1.0 - 64.0 * f64::EPSILON) * statistic;
                let (p_value, note) =
                    simulate(r, args, &|stream| pearson_statistic(&draw(stream), &expected, 0.0) >= as_large)?;
                let test = Record::new()
                    .with("statistic", named("X-squared", statistic))
                    .with("parameter", named("df", Value::NA));
                test.with("p.value", p_value).with("method", format!("{} {note}", self.method))
            }
        };
        let residuals = |variances: &[f64]| {
            let scaled = counts
                .iter()
                .zip(expected.iter())
                .zip(variances)
                .map(|((count, mean), variance)| (count - mean) / variance.sqrt());
            scaled.collect::<Value>().with_attributes(self.observed.attributes().clone())
        };
        Ok(test
            .with("data.name", self.name)
            .with("observed", self.observed)
            .with("expected", &self.expected)
            .with("residuals", residuals(&expected))
            .with("stdres", residuals(&self.variances))
            .class("htest"))
    }
}

declare!(
    builtin("mcnemar.test", "x, y = NULL, correct = TRUE", mcnemar_test)
        .help("McNemar's test of symmetry in a square table.", "mcnemar.test(matrix(c(794, 86, 150, 570), 2))")
);
fn mcnemar_test(r: &Interp, args: &mut Args) -> Result {
    let table = Table::of(r, args)?;
    let (size, counts) = (table.rows.len(), &table.counts);
    if table.columns.len() != size {
        bail!("'x' must be square with at least two rows and columns");
    }
    let corrected = args.flag("correct")? && size == 2 && counts[1] != counts[2];
    let mirrored = (0..size)
        .flat_map(|column| (0..column).map(move |row| (counts[column * size + row], counts[row * size + column])));
    let statistic =
        mirrored.map(|(above, below)| ((above - below).abs() - f64::from(corrected)).powi(2) / (above + below)).sum();
    Ok(chi_squared_test("McNemar's chi-squared", statistic, size * (size - 1) / 2)
        .with(
            "method",
            format!("McNemar's Chi-squared test{}", if corrected { " with continuity correction" } else { "" }),
        )
        .with("data.name", table.name)
        .class("htest"))
}
