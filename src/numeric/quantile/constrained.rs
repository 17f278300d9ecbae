//! Quantile regression under linear inequality constraints, by an exact penalty.

use super::{Tableau, residuals};
use crate::numeric::Failure;
use crate::numeric::linalg::{Matrix, View, norm};

/// Minimises the loss subject to `left b >= right`.
///
/// A heavy row for each constraint costs `rho(u) = max(u, 0) - (1 - tau) u` at a shortfall `u`. One more row, far above
/// the plane, cancels the linear parts. Once the rows are heavy enough, no constraint falls short.
pub fn constrained(x: View, y: &[f64], tau: f64, left: View, right: &[f64]) -> Result<Vec<f64>, Failure> {
    let (rows, count) = (x.rows(), left.rows());
    let ratio = |column: usize| norm(x.column(column)) / norm(left.column(column));
    let unit = (0..x.columns()).map(ratio).filter(|ratio| ratio.is_finite()).fold(f64::MIN_POSITIVE, f64::max);
    for weight in [1e0, 1e2, 1e4, 1e6].map(|weight| weight * unit * rows as f64) {
        let design = Matrix::from_fn(rows + count + 1, x.columns(), |row, column| match row.checked_sub(rows) {
            None => x.at(row, column),
            Some(constraint) if constraint < count => weight * left.at(constraint, column),
            Some(_) => (1.0 - tau) / tau * weight * left.column(column).iter().sum::<f64>(),
        });
        let mut response = Vec::from_iter(y.iter().copied().chain(right.iter().map(|bound| weight * bound)));
        response.push(1e12 * weight.max(1.0) * norm(&response).max(1.0));
        let coefficients = Tableau::solved(View::of(&design), &response, tau)?.coefficients();
        let slack = 1e-9 * (norm(right) + norm(&coefficients));
        if residuals(left, right, &coefficients).iter().all(|&shortfall| shortfall <= slack) {
            return Ok(coefficients);
        }
    }
    Err(Failure::invalid("no coefficients satisfy all the constraints"))
}
