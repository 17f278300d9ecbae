//! The numeric table that a multivariate method starts from, given as a matrix, a data frame or a one-sided formula.

use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions};
use crate::numeric::linalg::{Matrix, column_mut, transpose_values};
use crate::numeric::summation::mean;
use crate::packages::base::frames::as_matrix;

/// One row for each observation.
pub(super) struct Observations {
    pub values: Matrix,
    pub row_names: Option<Value>,
    pub names: Option<Value>,
    /// The rows that a formula left out, or `NULL`.
    pub na_action: Value,
}

impl Observations {
    pub fn new(r: &Interp, x: &Value) -> Result<Observations> {
        if let Some((name, _)) =
            x.named_items().find(|(_, column)| x.is_data_frame() && (column.is_text() || column.is_factor()))
        {
            return Err(Error::new("'x' must be numeric").with_hint(format!("the column '{name}' is not")));
        }
        let matrix = if x.is_data_frame() {
            as_matrix(r, x)?
        } else if x.is_object() {
            r.call("as.matrix", args![x])?
        } else {
            x.clone()
        };
        if !matrix.type_of().is_number() {
            bail!("'x' must be numeric");
        }
        let row_names = matrix.row_names().or_else(|| matrix.names_value().cloned());
        Ok(Observations {
            values: matrix.dense()?.into_matrix(),
            row_names,
            names: matrix.column_names(),
            na_action: Value::Null,
        })
    }

    /// A covariance or correlation matrix.
    pub fn square(values: Matrix, names: Option<Value>) -> Observations {
        Observations { values, row_names: names.clone(), names, na_action: Value::Null }
    }

    /// The argument `name`, with `data`, `subset` and `na.action` if it is a formula.
    pub fn from_args(r: &Interp, args: &Args, name: &str) -> Result<Observations> {
        let x = args.value(name)?;
        if !x.inherits("formula") {
            return Observations::new(r, x);
        }
        let options = FrameOptions {
            data: Frame::checked_data(r, args.value("data")?)?,
            subset: if args.has("subset") { args.expr("subset") } else { Value::Null },
            na_action: args.given("na.action").cloned(),
            ..FrameOptions::default()
        };
        let frame = Frame::build(r, x, &options)?;
        if frame.response().is_some() {
            bail!("response not allowed in formula");
        } else if !frame.columns.iter().all(Value::is_numeric) {
            bail!("PCA applies only to numerical variables");
        }
        let terms = frame.terms.value.clone().with_attr("intercept", 0);
        let matrix = r.call("model.matrix", args![&terms, frame.to_value().with_attr("terms", &terms)])?;
        Ok(Observations { na_action: frame.na_action, ..Observations::new(r, &matrix)? })
    }

    /// New data with the columns of `weights`' rows, found by name if those have names.
    pub fn matching(r: &Interp, new: &Value, weights: &Value) -> Result<Observations> {
        if !new.is_matrix() && !new.is_data_frame() {
            bail!("'newdata' must be a matrix or data frame");
        }
        match weights.row_names() {
            Some(wanted) => {
                let present = new.column_names().unwrap_or_default();
                if !wanted.strings().iter().all(|name| present.strings().contains(name)) {
                    bail!("'newdata' does not have named columns matching one or more of the original columns");
                }
                Observations::new(r, &r.call("[", args![new, Value::Missing, wanted, "drop" => false])?)
            }
            None if new.ncol() == weights.nrow() => Observations::new(r, new),
            None => bail!("'newdata' does not have the correct number of columns"),
        }
    }

    pub fn rows(&self) -> usize {
        self.values.nrows()
    }

    pub fn columns(&self) -> usize {
        self.values.ncols()
    }

    pub fn require_finite(self) -> Result<Observations> {
        if self.values.is_empty() {
            bail!("'x' has no rows or no columns");
        }
        let Some(at) = self.values.iter().position(|value| !value.is_finite()) else { return Ok(self) };
        let column = at / self.rows();
        let name = self.names.as_ref().map_or_else(|| (column + 1).into(), |names| names.label_at(column));
        Err(Error::new("infinite or missing values in 'x'")
            .with_hint(format!("the first is in column {name}; na.omit() drops such rows")))
    }

    pub fn by_column(&self, statistic: impl Fn(&[f64]) -> f64) -> Vec<f64> {
        self.values.as_slice().chunks(self.rows().max(1)).map(statistic).collect()
    }

    pub fn means(&self) -> Vec<f64> {
        self.by_column(mean)
    }

    /// Combines each column with its own constant.
    pub fn sweep(&mut self, constants: &[f64], combine: impl Fn(f64, f64) -> f64) -> Result<()> {
        if constants.len() != self.columns() {
            bail!("length of 'center' and 'scale' must equal the number of columns of 'x'");
        }
        for (at, &constant) in constants.iter().enumerate() {
            column_mut(&mut self.values, at).iter_mut().for_each(|value| *value = combine(*value, constant));
        }
        Ok(())
    }

    /// Subtracts the means, and gives them.
    pub fn centre(&mut self) -> Result<Value> {
        let means = self.means();
        self.sweep(&means, |value, mean| value - mean)?;
        Ok(self.named(means))
    }

    /// One number for each column, under its name.
    pub fn named(&self, numbers: Vec<f64>) -> Value {
        Value::from(numbers).with_names(self.names.clone())
    }

    /// The observations one after the other.
    pub fn by_row(&self) -> Vec<f64> {
        transpose_values(self.values.as_slice(), self.rows(), self.columns())
    }
}

/// `PC1`, `PC2`, ...
pub(super) fn numbered(stem: &str, count: usize) -> Value {
    (1..=count).map(|number| format!("{stem}{number}")).collect()
}

/// The call under the name of the generic, whatever method answered it.
pub(super) fn generic_call(args: &Args) -> Value {
    let Some(mut call) = args.matched_call().as_call().cloned() else { return Value::Null };
    call.function = Value::symbol(args.name().trim_end_matches(".formula"));
    if args.given("x").is_some_and(|x| x.inherits("formula")) {
        call.args[0].name = Some(Symbol::new("formula"));
    }
    call.into()
}
