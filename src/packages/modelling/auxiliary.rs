//! The side regressions that tests and diagnostic plots run on a model's columns.

use super::Model;
use crate::eval::prelude::*;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Problem, Qr, TriangularFactor};
use crate::numeric::linalg::View as MatrixView;

/// A least squares problem whose columns are written out, so that they can be added to or left out.
#[derive(Clone)]
pub struct Regression {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub weights: Option<Vec<f64>>,
}

pub struct Regressed {
    /// `NA` for aliased columns.
    pub coefficients: Vec<f64>,
    /// Unweighted.
    pub residuals: Vec<f64>,
    pub sum_of_squares: f64,
    pub df: f64,
    pub triangle: TriangularFactor,
}

impl Regression {
    pub fn of(model: &Model) -> Result<Self> {
        model.x.check_size()?;
        Ok(Regression {
            x: model.x.to_vec(),
            y: model.response_less_offset()?.into_owned(),
            weights: model.weights.clone(),
        })
    }

    /// `y` on a constant alone.
    pub fn on_constant(y: Vec<f64>) -> Self {
        Regression { x: vec![1.0; y.len()], y, weights: None }
    }

    pub fn columns(&self) -> usize {
        self.x.len() / self.y.len().max(1)
    }

    pub fn column(&self, at: usize) -> &[f64] {
        &self.x[at * self.y.len()..][..self.y.len()]
    }

    /// With more columns at the end.
    pub fn and(mut self, columns: &[f64]) -> Self {
        self.x.extend_from_slice(columns);
        self
    }

    pub fn without(&self, columns: &[usize]) -> Self {
        let kept = (0..self.columns()).filter(|at| !columns.contains(at));
        Regression {
            x: kept.flat_map(|at| self.column(at)).copied().collect(),
            y: self.y.clone(),
            weights: self.weights.clone(),
        }
    }

    /// The same columns with another response.
    pub fn explaining(&self, y: &[f64]) -> Self {
        Regression { x: self.x.clone(), y: y.to_vec(), weights: self.weights.clone() }
    }

    /// These rows, in this order.
    pub fn on_rows(&self, rows: &Positions) -> Self {
        let x = (0..self.columns()).flat_map(|at| rows.gather(self.column(at))).collect();
        Regression { x, y: rows.gather(&self.y), weights: self.weights.as_ref().map(|weights| rows.gather(weights)) }
    }

    /// The equivalent problem without weights, and so without the rows of weight zero.
    pub fn unweighted(&self) -> Self {
        let scaled =
            |values: &[f64]| self.with_problem(|problem| Problem { response: values, ..problem }.weighted_response());
        Regression {
            x: (0..self.columns()).flat_map(|at| scaled(self.column(at))).collect(),
            y: scaled(&self.y),
            weights: None,
        }
    }

    pub fn with_problem<T>(&self, work: impl FnOnce(Problem) -> T) -> T {
        let design = MatrixView::new(&self.x, self.y.len(), self.columns());
        work(Problem { design: &design, response: &self.y, weights: self.weights.as_deref() })
    }

    pub fn decompose(&self) -> Qr<'static> {
        self.with_problem(|problem| problem.decompose(DEFAULT_TOLERANCE))
    }

    pub fn fit(&self) -> Result<Regressed> {
        let rows = self.y.len();
        if rows == 0 || !self.x.len().is_multiple_of(rows) || self.weights.as_ref().is_some_and(|all| all.len() != rows)
        {
            bail!("variable lengths differ");
        } else if !self.x.iter().chain(&self.y).all(|value| value.is_finite()) {
            bail!("NA/NaN/Inf in the variables of an auxiliary regression");
        }
        let ((solution, residuals), used) =
            self.with_problem(|problem| (problem.fit(DEFAULT_TOLERANCE), problem.used_rows(0..rows)));
        let weight = |row: usize| self.weights.as_ref().map_or(1.0, |weights| weights[row]);
        Ok(Regressed {
            coefficients: solution.triangle.unpivot(&solution.coefficients, NA_REAL),
            sum_of_squares: residuals.iter().enumerate().map(|(row, residual)| weight(row) * residual * residual).sum(),
            df: (used - solution.triangle.rank) as f64,
            residuals,
            triangle: solution.triangle,
        })
    }
}

impl Regressed {
    pub fn variance(&self) -> f64 {
        self.sum_of_squares / self.df
    }

    /// The t statistic of a column; `NA` if that is aliased.
    pub fn t_value(&self, column: usize) -> f64 {
        let Some(at) = self.triangle.independent().iter().position(|&kept| kept == column) else { return NA_REAL };
        self.coefficients[column]
            / (self.triangle.unscaled_covariance()[at * (self.triangle.rank + 1)] * self.variance()).sqrt()
    }
}
