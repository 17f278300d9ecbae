//! M-estimation of regression by iteratively reweighted least squares: Huber (1981), *Robust Statistics*, 7.8.

use super::{NORMAL_QUARTILE, median_scale};
use crate::numeric::distributions::{normal_cdf, normal_density};
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Problem};
use crate::numeric::linalg::dot;
use crate::numeric::{Failure, check_interrupt};

#[derive(Clone, Copy)]
pub enum Scale {
    Fixed(f64),
    MedianDeviation,
    /// Huber's "proposal 2": the spread of the residuals when they are clipped at this many scales.
    Clipped(f64),
}

pub struct Settings {
    pub scale: Scale,
    pub most_iterations: usize,
    pub tolerance: f64,
    /// Whether convergence is judged by the coefficients, or else by the residuals.
    pub watches_coefficients: bool,
}

pub struct Estimate {
    pub coefficients: Vec<f64>,
    pub residuals: Vec<f64>,
    /// Of the last step, times any case weights.
    pub weights: Vec<f64>,
    pub scale: f64,
    /// The relative change of each step.
    pub changes: Vec<f64>,
    pub has_converged: bool,
}

/// `psi(u) / u` at residuals in units of the scale.
pub type Weigh<'a, E> = &'a dyn Fn(Vec<f64>) -> Result<Vec<f64>, E>;

/// The problem's weights count cases. `start` is a first fit's coefficients and residuals.
pub fn fit<E: From<Failure>>(
    problem: Problem,
    start: (Vec<f64>, Vec<f64>),
    weigh: Weigh<E>,
    settings: &Settings,
) -> Result<Estimate, E> {
    let (coefficients, residuals) = start;
    let cases = problem.weights.map_or_else(|| vec![1.0; residuals.len()], <[f64]>::to_vec);
    let median_deviation = |residuals: &[f64]| match problem.weights {
        Some(cases) => weighted_median_size(residuals, cases) / NORMAL_QUARTILE,
        None => median_scale(residuals),
    };
    let (scale, weights) = (median_deviation(&residuals), cases.clone());
    let mut fit = Estimate { coefficients, residuals, weights, scale, changes: Vec::new(), has_converged: false };
    while !fit.has_converged && fit.changes.len() < settings.most_iterations {
        check_interrupt()?;
        fit.scale = match settings.scale {
            Scale::Fixed(scale) => scale,
            Scale::MedianDeviation => median_deviation(&fit.residuals),
            Scale::Clipped(bend) => clipped_scale(&fit, &cases, bend),
        };
        if fit.scale == 0.0 {
            fit.has_converged = true;
            break;
        }
        fit.weights = weigh(fit.residuals.iter().map(|residual| residual / fit.scale).collect())?;
        fit.weights.iter_mut().zip(&cases).for_each(|(weight, count)| *weight *= count);
        let (solution, residuals) = Problem { weights: Some(&fit.weights), ..problem }.fit(DEFAULT_TOLERANCE);
        let coefficients = solution.triangle.unpivot(&solution.coefficients, 0.0);
        let change = if settings.watches_coefficients {
            relative_change(&fit.coefficients, &coefficients)
        } else {
            relative_change(&fit.residuals, &residuals)
        };
        fit.changes.push(change);
        (fit.coefficients, fit.residuals, fit.has_converged) = (coefficients, residuals, change <= settings.tolerance);
    }
    Ok(fit)
}

fn relative_change(old: &[f64], new: &[f64]) -> f64 {
    let moved: f64 = old.iter().zip(new).map(|(old, new)| (old - new).powi(2)).sum();
    (moved / dot(old, old).max(f64::MIN_POSITIVE)).sqrt()
}

fn clipped_scale(fit: &Estimate, cases: &[f64], bend: f64) -> f64 {
    let inside = 2.0 * normal_cdf(bend) - 1.0;
    let expected = inside + bend * bend * (1.0 - inside) - 2.0 * bend * normal_density(bend);
    let clipped: Vec<f64> = fit.residuals.iter().map(|residual| residual.abs().min(bend * fit.scale).powi(2)).collect();
    let df = cases.iter().sum::<f64>() - fit.coefficients.len() as f64;
    (dot(&clipped, cases) / (df * expected)).sqrt()
}

/// The median of the sizes, as if each were repeated as often as its weight says.
fn weighted_median_size(values: &[f64], weights: &[f64]) -> f64 {
    let mut pairs: Vec<(f64, f64)> = values.iter().zip(weights).map(|(value, &weight)| (value.abs(), weight)).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let half = weights.iter().sum::<f64>() / 2.0;
    let first_to = |passes: &dyn Fn(f64) -> bool| {
        let mut total = 0.0;
        let found = pairs.iter().find(|(_, weight)| {
            total += weight;
            passes(total)
        });
        found.map_or(0.0, |pair| pair.0)
    };
    (first_to(&|total| total >= half) + first_to(&|total| total > half)) / 2.0
}
