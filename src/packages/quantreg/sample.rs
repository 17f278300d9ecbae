//! The data of a quantile regression, as its linear program sees them.

use crate::eval::prelude::*;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Problem};
use crate::numeric::linalg::{self, Matrix};
use crate::numeric::quantile::{self, TOLERANCE};
use crate::packages::modelling::{Model, training_matrix};

/// The check function is homogeneous, so a case weight simply multiplies its row.
pub struct Sample {
    pub x: Matrix,
    pub y: Vec<f64>,
    pub names: Value,
    pub row_labels: Value,
}

impl Sample {
    pub fn of_model(model: &Model) -> Result<Self> {
        model.require_columns()?;
        let x = Matrix::from_vec(model.x.rows, model.x.columns(), model.x.to_vec());
        let y = model.response_less_offset()?.into_owned();
        Self { x, y, names: model.x.names.clone(), row_labels: model.frame.row_labels() }
            .weighted(model.weights.as_deref())
    }

    pub fn of_fit(r: &Interp, fit: &Value) -> Result<Self> {
        Self::of_model(&Model::of_fit(r, fit)?)
    }

    /// From the arguments `x` and `y`.
    pub fn of_args(r: &Interp, args: &Args) -> Result<Self> {
        let (x, y) = (training_matrix(r, args.value("x")?, "x")?, training_matrix(r, args.value("y")?, "y")?);
        if x.nrow() != y.len() {
            bail!("'x' has {} rows, but 'y' has {} values", x.nrow(), y.len());
        }
        let label = |dimension| x.dimnames_at(dimension).cloned().unwrap_or_default();
        Ok(Self { x: x.dense()?.into_matrix(), y: y.into_reals()?, names: label(1), row_labels: label(0) })
    }

    pub fn weighted(mut self, weights: Option<&[f64]>) -> Result<Self> {
        let Some(weights) = weights else { return Ok(self) };
        if weights.len() != self.rows() || !weights.iter().all(|weight| (0.0..f64::INFINITY).contains(weight)) {
            bail!("'weights' must have one finite value for each row, and none may be negative");
        }
        for column in self.x.as_mut_slice().chunks_exact_mut(weights.len()).chain([&mut self.y[..]]) {
            column.iter_mut().zip(weights).for_each(|(value, weight)| *value *= weight);
        }
        Ok(self)
    }

    pub fn rows(&self) -> usize {
        self.y.len()
    }

    pub fn columns(&self) -> usize {
        self.x.ncols()
    }

    pub fn residual_df(&self) -> usize {
        self.rows().saturating_sub(self.columns())
    }

    pub fn view(&self) -> linalg::View<'_> {
        linalg::View::of(&self.x)
    }

    pub fn residuals(&self, coefficients: &[f64]) -> Vec<f64> {
        quantile::residuals(self.view(), &self.y, coefficients)
    }

    /// `(X'WX)^-1`. It is an error, naming a column, if there is none.
    pub fn inverse_gram(&self, weights: Option<&[f64]>) -> Result<Matrix> {
        let triangle = Problem { design: &self.view(), response: &self.y, weights }.solve(DEFAULT_TOLERANCE).triangle;
        if let Some(&column) = triangle.pivot.get(triangle.rank) {
            let name = self.names.strings().get(column).map_or((column + 1).to_string(), |name| format!("'{name}'"));
            let hint = format!("column {name} is a combination of those before it");
            return Err(Error::new("Singular design matrix").with_hint(hint));
        }
        Ok(Matrix::from_vec(self.columns(), self.columns(), triangle.unscaled_covariance()))
    }
}

/// One quantile, moved off the ends of the interval.
pub fn checked_tau(tau: f64) -> Result<f64> {
    if !(0.0..=1.0).contains(&tau) {
        let hint = "the median is tau = 0.5, and tau = -1 gives every quantile at once".to_string();
        return Err(Error::new("invalid tau: it must lie between 0 and 1").with_hint(hint));
    }
    Ok(tau.clamp(TOLERANCE, 1.0 - TOLERANCE))
}
