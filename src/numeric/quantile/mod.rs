//! Quantile regression: Koenker and Bassett (1978).
//!
//! Minimises `sum(rho(y - X b))`, where the check function `rho(r) = r (tau - [r < 0])`. This is a linear program,
//! whose dual is to maximise `y'a` over `a` in `[0, 1]^n` with `X'a = (1 - tau) X'1`. All values must be finite, and
//! the columns of `X` independent.

mod constrained;
mod crossover;
mod interior_point;
mod parametric;
mod preprocess;
mod ratio_test;
mod simplex;
mod sparsity;
#[cfg(test)]
mod tests;

pub use constrained::{constrained, lasso};
pub use interior_point::frisch_newton;
pub use parametric::{Breakpoint, Crossing, RankTest, process};
pub use preprocess::{preprocessed, subsample_size};
pub use simplex::Tableau;
pub use sparsity::{bandwidth, difference_densities, kernel_densities, sparsity};

use super::Failure;
use super::linalg::{View, add_product};

/// Differences below this are rounding: the machine's precision to the power 2/3.
pub const TOLERANCE: f64 = 3.666_852_862_501_036e-11;

/// A solution that fits as many rows exactly as it has coefficients.
pub struct Vertex {
    pub coefficients: Vec<f64>,
    /// The regression rank scores `a`.
    pub dual: Vec<f64>,
    pub is_unique: bool,
}

/// The vertex at which the simplex method ends. A large problem takes a faster route if there is only one.
pub fn vertex(x: View, y: &[f64], tau: f64) -> Result<Vertex, Failure> {
    const LARGE: usize = 1 << 14;
    if x.rows() * x.columns() >= LARGE && x.rows() >= 4 * x.columns() {
        match preprocessed(x, y, tau, &[], 1e-6) {
            Ok(near) => {
                if let Some(vertex) = crossover::unique_vertex(x, y, tau, &near) {
                    return Ok(vertex);
                }
            }
            Err(Failure::Interrupted) => return Err(Failure::Interrupted),
            Err(Failure::Invalid(_)) => {}
        }
    }
    Ok(Tableau::solved(x, y, tau)?.vertex())
}

pub fn residuals(x: View, y: &[f64], coefficients: &[f64]) -> Vec<f64> {
    let mut residuals = y.to_vec();
    add_product(&mut residuals, -1.0, x, View::new(coefficients, coefficients.len(), 1));
    residuals
}

pub fn check_loss(residuals: &[f64], tau: f64) -> f64 {
    residuals.iter().map(|&residual| residual * (tau - f64::from(residual < 0.0))).sum()
}

/// The given rows of `x`, in column order.
pub fn gather_rows(x: View, rows: &[usize]) -> Vec<f64> {
    let mut values = Vec::with_capacity(rows.len() * x.columns());
    for column in (0..x.columns()).map(|column| x.column(column)) {
        values.extend(rows.iter().map(|&row| column[row]));
    }
    values
}

fn singular() -> Failure {
    Failure::invalid("Singular design matrix")
}
