//! Estimates of the errors' density at the fitted quantile, which sets the standard errors: Koenker (2005), *Quantile
//! Regression*, section 3.4.

use super::{Tableau, residuals};
use crate::numeric::Failure;
use crate::numeric::descriptive::{quantiles, standard_deviation};
use crate::numeric::distributions::{normal_density, normal_quantile};
use crate::numeric::linalg::View;
use crate::numeric::sorting::{order, sort};

/// A residual below this counts as zero: the square root of the machine's precision.
const NEGLIGIBLE: f64 = 1.490_116_119_384_765_6e-8;

/// The half width, in `tau`, of a difference quotient: by Hall and Sheather (1988) for tests of size `alpha`, or
/// without one by Bofinger (1975).
pub fn bandwidth(tau: f64, rows: f64, alpha: Option<f64>) -> f64 {
    let z = normal_quantile(tau);
    let shape = normal_density(z).powi(2) / (2.0 * z * z + 1.0);
    match alpha {
        Some(alpha) => (normal_quantile(1.0 - alpha / 2.0).powi(2) * 1.5 * shape / rows).cbrt(),
        None => (4.5 * shape * shape / rows).powf(0.2),
    }
}

/// [`NEGLIGIBLE`], or less for values in very small units.
fn negligible_among(values: &[f64]) -> f64 {
    NEGLIGIBLE * (1e3 * values.iter().map(|value| value.abs()).sum::<f64>() / values.len() as f64).min(1.0)
}

/// The reciprocal density of identically distributed errors: the slope of the residuals' quantile function near zero.
pub fn sparsity(residuals: &[f64], columns: usize, bandwidth: f64) -> Result<f64, Failure> {
    let (rows, distances) = (residuals.len(), Vec::from_iter(residuals.iter().map(|residual| residual.abs())));
    let negligible = negligible_among(residuals);
    let zeros = distances.iter().filter(|&&distance| distance <= negligible).count();
    let count = 1 + (columns + 1).max((rows as f64 * bandwidth).ceil() as usize);
    let mut nearest: Vec<f64> =
        order(&distances).into_iter().skip(zeros).take(count).map(|row| residuals[row]).collect();
    if nearest.len() < 2 {
        return Err(Failure::invalid("too few residuals are not zero to estimate their density"));
    }
    sort(&mut nearest);
    let positions = (1..=nearest.len()).map(|rank| (zeros + rank) as f64 / (rows - columns) as f64);
    let design: Vec<f64> = std::iter::repeat_n(1.0, nearest.len()).chain(positions).collect();
    Ok(Tableau::solved(View::new(&design, nearest.len(), 2), &nearest, 0.5)?.vertex().coefficients[1])
}

/// Hendricks and Koenker (1992): each row's density from the fits at `tau - bandwidth` and `tau + bandwidth`. Also
/// counts the rows at which those fits touch or cross.
pub fn difference_densities(x: View, lower: &[f64], upper: &[f64], bandwidth: f64) -> (Vec<f64>, usize) {
    let difference: Vec<f64> = lower.iter().zip(upper).map(|(lower, upper)| lower - upper).collect();
    let gaps = residuals(x, &vec![0.0; x.rows()], &difference);
    let negligible = negligible_among(&gaps);
    let density = |&gap: &f64| if gap > negligible { 2.0 * bandwidth / (gap - negligible) } else { 0.0 };
    (gaps.iter().map(density).collect(), gaps.iter().filter(|&&gap| gap <= 0.0).count())
}

/// Powell (1991): each row's density from a normal kernel at its residual.
pub fn kernel_densities(residuals: &[f64], tau: f64, bandwidth: f64) -> Vec<f64> {
    let quartiles = quantiles(residuals, &[0.25, 0.75], 7);
    let spread = standard_deviation(residuals).min((quartiles[1] - quartiles[0]) / 1.34);
    let width = (normal_quantile(tau + bandwidth) - normal_quantile(tau - bandwidth)) * spread;
    residuals.iter().map(|residual| normal_density(residual / width) / width).collect()
}
