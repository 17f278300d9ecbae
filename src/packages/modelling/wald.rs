//! The coefficients of any fit with their covariance, and Wald's tests of linear hypotheses about them.

use crate::eval::prelude::*;
use crate::numeric::linalg::{Matrix, View as MatrixView, cholesky, cholesky_solve, product};

/// Aliased coefficients are left out.
pub struct Estimated {
    pub names: Vec<Text>,
    pub estimates: Vec<f64>,
    pub covariance: Matrix,
    /// All coefficients' names, and where those above stand among them.
    pub all_names: Vec<Text>,
    pub kept: Vec<usize>,
}

impl Estimated {
    /// `covariance` is a matrix, a function that makes one from the fit and `extras`, or `None` for `vcov`.
    pub fn of(r: &Interp, fit: &Value, covariance: Option<&Value>, extras: &[Arg]) -> Result<Self> {
        let covariance = match covariance {
            Some(function) if function.is_function() => {
                r.apply(function, [Arg::new(fit)].iter().chain(extras).cloned())?
            }
            Some(matrix) => matrix.clone(),
            None => r.call("vcov", args![fit])?,
        };
        let mut coefficients = r.call("coef", args![fit])?;
        if coefficients.is_matrix() {
            // `vcov` runs through a multinomial fit class by class.
            let ordered = if fit.inherits("multinom") { r.call("t", args![coefficients])? } else { coefficients };
            coefficients = ordered.without_attributes().with_names(covariance.dimnames_at(0));
        }
        Estimated::new(&coefficients, &covariance)
    }

    pub fn new(coefficients: &Value, covariance: &Value) -> Result<Self> {
        let all = coefficients.reals()?;
        let all_names =
            coefficients.names().map_or_else(|| (1..=all.len()).map(Text::from).collect(), <[Text]>::to_vec);
        let kept: Vec<usize> = (0..all.len()).filter(|&at| !all[at].is_nan()).collect();
        let names: Vec<Text> = kept.iter().map(|&at| all_names[at].clone()).collect();
        let (order, headings) = (covariance.nrow(), covariance.dimnames_at(0).map_or(&[][..], Value::strings));
        let by_name = || names.iter().map(|name| headings.iter().position(|heading| heading == name)).collect();
        let places: Option<Vec<usize>> = match order {
            _ if order == all.len() => Some(kept.clone()),
            _ if order == kept.len() => Some((0..order).collect()),
            _ => by_name(),
        };
        let (Some(places), true) = (places, covariance.len() == order * order) else {
            bail!("the covariance matrix does not have a row and a column for each of the {} coefficients", kept.len());
        };
        let cells = covariance.reals()?;
        let covariance =
            Matrix::from_fn(kept.len(), kept.len(), |row, column| cells[places[column] * order + places[row]]);
        Ok(Estimated { names, estimates: kept.iter().map(|&at| all[at]).collect(), covariance, all_names, kept })
    }

    pub fn is_aliased(&self) -> bool {
        self.kept.len() < self.all_names.len()
    }

    pub fn errors(&self) -> Vec<f64> {
        (0..self.names.len()).map(|at| self.covariance[(at, at)].sqrt()).collect()
    }

    /// One value for each coefficient, with `NA` put in for the aliased ones.
    pub fn completed(&self, values: &[f64]) -> Vec<f64> {
        let mut all = vec![NA_REAL; self.all_names.len()];
        self.kept.iter().zip(values).for_each(|(&at, &value)| all[at] = value);
        all
    }

    /// Where the coefficients with these names stand.
    pub fn positions(&self, names: &[Text]) -> Vec<usize> {
        (0..self.names.len()).filter(|&at| names.contains(&self.names[at])).collect()
    }

    /// The matrix that picks out some coefficients.
    pub fn selector(&self, positions: &[usize]) -> Matrix {
        Matrix::from_fn(positions.len(), self.names.len(), |row, column| f64::from(positions[row] == column))
    }

    /// `L b` and its covariance `L V L'`.
    pub fn combined(&self, weights: &Matrix) -> (Vec<f64>, Matrix) {
        let values = product(weights, MatrixView::new(&self.estimates, self.estimates.len(), 1));
        (values.as_slice().to_vec(), product(&product(weights, &self.covariance), MatrixView::of(weights).t()))
    }

    /// The chi-squared statistic for the hypothesis that these coefficients are zero.
    pub fn statistic(&self, positions: &[usize]) -> Result<f64> {
        if positions.is_empty() {
            return Ok(0.0);
        }
        let (values, covariance) = self.combined(&self.selector(positions));
        Ok(inverse_form(&values, &covariance)?[(0, 0)])
    }
}

/// `D' V^-1 D`, for a `D` with as many rows as `V`.
pub fn inverse_form(deviations: &[f64], covariance: &Matrix) -> Result<Matrix> {
    let order = covariance.nrows();
    let is_regular = |root: &Matrix| (0..order).all(|at| root[(at, at)].powi(2) > 1e-15 * covariance[(at, at)]);
    let Some(root) = cholesky(covariance.into()).ok().filter(|root| order > 0 && is_regular(root)) else {
        bail!("the hypothesis cannot be tested: its rows are redundant, or their covariance is singular");
    };
    let (mut solved, count) = (deviations.to_vec(), deviations.len() / order);
    cholesky_solve(MatrixView::of(&root), &mut solved);
    Ok(product(MatrixView::new(deviations, order, count).t(), MatrixView::new(&solved, order, count)))
}

/// The residual degrees of freedom, for fits that have them.
pub fn residual_df(r: &Interp, fit: &Value) -> Result<Option<f64>> {
    Ok(r.call("df.residual", args![fit])?.as_real().filter(|df| !df.is_nan()))
}

/// A fit's formula, as the headings of tables show it.
pub fn formula_text(r: &Interp, fit: &Value) -> Result<String> {
    let lines = crate::format::deparse_lines(&r.call("formula", args![fit])?.without_attributes(), 60);
    Ok(lines.join("\n"))
}
