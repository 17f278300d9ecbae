//! `var`, `sd`, `cov` and `cor`, with R's five ways to treat missing values.

use std::borrow::Cow;

use super::location::{any_missing, sample_values};
use crate::eval::prelude::*;
use crate::numeric::descriptive::{Ranks, concordance, correlation, covariance, exact_covariances, kendall, variance};
use crate::numeric::linalg::{self, gram, product};
use crate::numeric::summation::mean;

const USES: [&str; 5] = ["all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete"];

/// The columns of a vector, matrix or data frame.
struct Columns<'a> {
    values: Cow<'a, [f64]>,
    rows: usize,
    count: usize,
    /// `None` for a plain vector.
    names: Option<Value>,
}

impl<'a> Columns<'a> {
    fn of(r: &Interp, x: &'a Value, name: &str) -> Result<Self> {
        let is_number = |x: &Value| x.is_numeric() || x.type_of() == Type::Logical;
        let refusal = || Error::new(format!("'{name}' must be numeric"));
        if x.is_data_frame() {
            if let Some((label, column)) = x.named_items().find(|(_, column)| !is_number(column)) {
                return Err(refusal().with_hint(format!("column '{label}' has class {}", column.class()[0])));
            }
            let matrix = r.call("data.matrix", args![x])?;
            let (rows, count, names) = (matrix.nrow(), matrix.ncol(), Some(matrix.column_names().into()));
            return Ok(Self { values: matrix.into_reals()?.into(), rows, count, names });
        } else if !is_number(x) {
            return Err(refusal().with_hint(format!("it has class {}", x.class()[0])));
        }
        let (rows, count) = x.matrix_dim().unwrap_or((x.len(), 1));
        Ok(Self { values: x.reals()?, rows, count, names: x.is_matrix().then(|| x.column_names().into()) })
    }

    fn iter(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.count).map(|column| &self.values[column * self.rows..][..self.rows])
    }

    fn keep_rows(&mut self, keep: &[bool]) {
        self.values = self.values.iter().zip(keep.iter().cycle()).filter(|(_, keep)| **keep).map(|(x, _)| *x).collect();
        self.rows = keep.iter().filter(|&&keep| keep).count();
    }

    /// Each column less its mean; of ranks if asked, and scaled to unit length for a correlation.
    fn centred(&self, measure: Measure) -> Vec<f64> {
        let mut centred = Vec::with_capacity(self.values.len());
        for column in self.iter() {
            let column = if measure.method == "spearman" { Cow::Owned(Ranks::of(column).ranks) } else { column.into() };
            let (centre, length) = (mean(&column), if measure.standardised { variance(&column).sqrt() } else { 1.0 });
            centred.extend(column.iter().map(|x| (x - centre) / length));
        }
        centred
    }
}

#[derive(Clone, Copy)]
struct Measure {
    method: &'static str,
    /// A correlation, not a covariance.
    standardised: bool,
}

impl Measure {
    const VARIANCE: Self = Self { method: "pearson", standardised: false };

    fn between(self, x: &[f64], y: &[f64]) -> f64 {
        if x.len() < 2 || any_missing(x) || any_missing(y) {
            return NA_REAL;
        }
        let linear = if self.standardised { correlation } else { covariance };
        let value = match self.method {
            "spearman" => linear(&Ranks::of(x).ranks, &Ranks::of(y).ranks),
            "kendall" if self.standardised => kendall(x, y),
            "kendall" => 2.0 * concordance(x, y),
            _ => linear(x, y),
        };
        if value.is_nan() && self.standardised && (is_constant(x) || is_constant(y)) {
            warn("the standard deviation is zero");
            return NA_REAL;
        }
        value
    }

    fn between_complete_pairs(self, x: &[f64], y: &[f64]) -> f64 {
        let (x, y): (Vec<f64>, Vec<f64>) = x.iter().zip(y).filter(|(x, y)| !x.is_nan() && !y.is_nan()).unzip();
        self.between(&x, &y)
    }

    /// All entries by one matrix product, for large data with nothing that needs a second look.
    fn by_product(self, x: &Columns, y: Option<&Columns>) -> Option<Vec<f64>> {
        let is_plain = |side: &Columns| !any_missing(&side.values) && !side.iter().any(is_constant);
        let work = x.values.len() * y.unwrap_or(x).count;
        if work < 20_000
            || x.count * y.unwrap_or(x).count < 4
            || self.method == "kendall"
            || !is_plain(x)
            || !y.is_none_or(is_plain)
        {
            return None;
        }
        let left = x.centred(self);
        let left = linalg::View::new(&left, x.rows, x.count);
        let products = match y {
            None => gram(left),
            Some(y) => product(left.t(), linalg::View::new(&y.centred(self), y.rows, y.count)),
        };
        let limit = if self.standardised { 1.0 } else { f64::INFINITY };
        Some(products.iter().map(|total| (total / (x.rows as f64 - 1.0)).clamp(-limit, limit)).collect())
    }

    /// A small matrix whose eigenvectors may be wanted, with R's last bits.
    fn exactly(self, x: &Columns) -> Option<Vec<f64>> {
        let is_small = x.count > 2 && x.rows > 1 && x.values.len() * x.count < 120_000;
        if !is_small || self.method != "pearson" || any_missing(&x.values) || x.iter().any(is_constant) {
            return None;
        }
        let mut table = exact_covariances(linalg::View::new(&x.values, x.rows, x.count));
        let spreads = table.diagonal().map(f64::sqrt);
        if self.standardised {
            table = table.map_with_location(|i, j, entry| (entry / (spreads[i] * spreads[j])).clamp(-1.0, 1.0));
        }
        Some(table.as_slice().to_vec())
    }

    fn table(self, x: &Columns, y: Option<&Columns>, pairwise: bool) -> Vec<f64> {
        let entry = if pairwise { Self::between_complete_pairs } else { Self::between };
        let exact = y.is_none().then(|| self.exactly(x)).flatten();
        let mut entries = exact.or_else(|| self.by_product(x, y)).unwrap_or_else(|| {
            let mut entries: Vec<f64> = Vec::new();
            for (column, right) in y.unwrap_or(x).iter().enumerate() {
                for (row, left) in x.iter().enumerate() {
                    let mirrored = (y.is_none() && row < column).then(|| entries[row * x.count + column]);
                    entries.push(mirrored.unwrap_or_else(|| entry(self, left, right)));
                }
            }
            entries
        });
        if self.standardised && y.is_none() && x.rows > 1 {
            entries.iter_mut().step_by(x.count + 1).filter(|own| !pairwise || !own.is_nan()).for_each(|own| *own = 1.0);
        }
        entries
    }
}

fn is_constant(x: &[f64]) -> bool {
    x.iter().all(|&value| value == x[0])
}

fn associate(r: &Interp, args: &Args, measure: Measure, missing: &str) -> Result {
    let x = args.value("x")?;
    // Unlike `cov`, `var` takes a table with text, whose entries come out as `NA`.
    let has_text = args.name() == "var" && x.is_data_frame() && x.items().iter().any(|x| x.is_text() || x.is_factor());
    let parsed = has_text.then(|| r.call("as.matrix", args![x])?.coerce(Type::Real)).transpose()?;
    let mut x = Columns::of(r, parsed.as_ref().unwrap_or(x), "x")?;
    let mut y = args.optional("y")?.map(|y| Columns::of(r, y, "y")).transpose()?;
    if y.as_ref().is_some_and(|y| y.rows != x.rows) {
        bail!("incompatible dimensions");
    }
    let incomplete = any_missing(&x.values) || y.as_ref().is_some_and(|y| any_missing(&y.values));
    if incomplete && missing == "all.obs" {
        bail!("missing observations in cov/cor");
    } else if incomplete && matches!(missing, "complete.obs" | "na.or.complete") {
        let mut complete = vec![true; x.rows];
        for column in x.iter().chain(y.iter().flat_map(Columns::iter)) {
            complete.iter_mut().zip(column).for_each(|(complete, value)| *complete &= !value.is_nan());
        }
        x.keep_rows(&complete);
        y.iter_mut().for_each(|y| y.keep_rows(&complete));
    }
    if x.rows == 0 && missing == "complete.obs" {
        bail!("no complete element pairs");
    }
    let right = y.as_ref().unwrap_or(&x);
    check_length::<f64>(x.count as f64 * right.count as f64)?;
    let entries = Value::from(measure.table(&x, y.as_ref(), missing == "pairwise.complete.obs"));
    if x.names.is_none() && right.names.is_none() {
        return Ok(entries);
    }
    Ok(Value::matrix(entries, x.count, right.count).with_dimnames(x.names.clone(), right.names.clone()))
}

fn chosen_use(args: &Args) -> Result<&'static str> {
    let wanted = args.text("use")?;
    let found = USES.into_iter().find(|name| !wanted.is_empty() && name.starts_with(wanted));
    found.ok_or_else(|| Error::new("invalid 'use' argument").with_hint(format!("it is one of {}", USES.join(", "))))
}

declare!(
    builtin("cov", r#"x, y = NULL, use = "everything", method = c("pearson", "kendall", "spearman")"#, cov_or_cor)
        .help("Covariances between vectors or columns.", "cov(cars)"),
    builtin("cor", r#"x, y = NULL, use = "everything", method = c("pearson", "kendall", "spearman")"#, cov_or_cor)
        .help("Correlations between vectors or columns.", "cor(cars$speed, cars$dist)"),
);
fn cov_or_cor(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    if args.optional("y")?.is_none() && !x.is_matrix() && !x.is_data_frame() {
        bail!("supply both 'x' and 'y' or a matrix-like 'x'");
    }
    associate(
        r,
        args,
        Measure { method: args.choice("method")?, standardised: args.name() == "cor" },
        chosen_use(args)?,
    )
}

fn variance_of(x: &Value, drop_missing: bool) -> Result<f64> {
    if x.is_factor() {
        bail!(
            "Calling var(x) on a factor x is defunct.\n  Use something like 'all(duplicated(x)[-1L])' to test for a constant vector."
        );
    }
    let x = if x.is_text() || x.is_list() { &x.coerce(Type::Real)? } else { x };
    let values = sample_values(x, drop_missing)?.filter(|values| values.len() > 1);
    Ok(values.map_or(NA_REAL, |values| variance(&values)))
}

declare!(
    builtin("var", "x, y = NULL, na.rm = FALSE, use", var)
        .help("The sample variance, or a covariance matrix.", "var(1:10)"),
    builtin("sd", "x, na.rm = FALSE", |_, args| Ok(variance_of(args.value("x")?, args.flag("na.rm")?)?.sqrt().into()))
        .help("The sample standard deviation.", "sd(1:10)"),
);
fn var(r: &Interp, args: &mut Args) -> Result {
    let (x, drop_missing) = (args.value("x")?, args.flag("na.rm")?);
    if args.has("use") {
        associate(r, args, Measure::VARIANCE, chosen_use(args)?)
    } else if x.is_atomic() && !x.is_matrix() && args.optional("y")?.is_none() {
        Ok(variance_of(x, drop_missing)?.into())
    } else {
        associate(r, args, Measure::VARIANCE, if drop_missing { "na.or.complete" } else { "everything" })
    }
}

declare!(
    builtin("cov2cor", "V", |_, args| covariance_to_correlation(args.value("V")?))
        .help("Scales a covariance matrix to correlations.", "cov2cor(cov(cars))")
);
fn covariance_to_correlation(matrix: &Value) -> Result {
    let Some((order, _)) = matrix.matrix_dim().filter(|(rows, columns)| rows == columns && matrix.is_numeric()) else {
        bail!("'V' is not a square numeric matrix");
    };
    let values = matrix.reals()?;
    let scales: Vec<f64> = values.iter().step_by(order + 1).map(|variance| (1.0 / variance).sqrt()).collect();
    if !scales.iter().all(|scale| scale.is_finite()) {
        warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious");
    }
    let entry = |(at, value): (usize, &f64)| match (at % order, at / order) {
        (row, column) if row == column => 1.0,
        (row, column) => scales[row] * value * scales[column],
    };
    Ok(values.iter().enumerate().map(entry).collect::<Value>().with_attributes(matrix.attributes().clone()))
}
