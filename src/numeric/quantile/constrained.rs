//! Quantile regression with constraints or a penalty, both written as added rows.

use super::{TOLERANCE, Tableau, residuals, vertex};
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

/// Minimises the loss plus `sum(penalties * |b|) / 2`. Since `rho(u) + rho(-u) = |u|`, each penalty is two more rows.
pub fn lasso(x: View, y: &[f64], tau: f64, penalties: &[f64]) -> Result<Vec<f64>, Failure> {
    let (rows, size) = (x.rows(), x.columns());
    let design = Matrix::from_fn(rows + 2 * size, size, |row, column| match row.checked_sub(rows) {
        None => x.at(row, column),
        Some(added) if added / 2 == column => [0.5, -0.5][added % 2] * penalties[column],
        Some(_) => 0.0,
    });
    let coefficients = vertex(View::of(&design), &[y, &vec![0.0; 2 * size]].concat(), tau)?.coefficients;
    let is_noise = |column: usize, value: f64| value.abs() * norm(x.column(column)) <= TOLERANCE * norm(y);
    Ok(coefficients
        .into_iter()
        .enumerate()
        .map(|(column, value)| if is_noise(column, value) { 0.0 } else { value })
        .collect())
}
