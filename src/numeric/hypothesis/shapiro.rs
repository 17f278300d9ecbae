//! The Shapiro-Wilk test of normality, with the approximations of Royston (1992, 1995).

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_3, PI};

use statrs::function::evaluate::polynomial;

use crate::numeric::descriptive::correlation;
use crate::numeric::distributions::{normal_cdf, normal_quantile};

/// The statistic and its p-value, for three or more ascending values that are not all equal.
pub fn shapiro_wilk(sorted: &[f64]) -> (f64, f64) {
    let n = sorted.len() as f64;
    let w = correlation(&weights(sorted.len()), sorted).powi(2);
    let shortfall = (1.0 - w).ln();
    let (normalised, mean, ln_sd) = match sorted.len() {
        3 => return (w, (6.0 / PI * (w.sqrt().asin() - FRAC_PI_3)).max(0.0)),
        4..=11 => (
            -(0.459 * n - 2.273 - shortfall).max(0.0).ln(),
            polynomial(n, &[0.544, -0.39978, 0.025054, -6.714e-4]),
            polynomial(n, &[1.3822, -0.77857, 0.062767, -0.0020322]),
        ),
        _ => (
            shortfall,
            polynomial(n.ln(), &[-1.5861, -0.31082, -0.083751, 0.0038915]),
            polynomial(n.ln(), &[-0.4803, -0.082676, 0.0030302]),
        ),
    };
    (w, normal_cdf((mean - normalised) / ln_sd.exp()))
}

/// Normal scores of unit length, with corrections to the outermost one or two pairs.
fn weights(count: usize) -> Vec<f64> {
    const CORRECTIONS: [[f64; 6]; 2] = [
        [0.0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056],
        [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
    ];
    if count == 3 {
        return vec![-FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];
    }
    let (n, corrected) = (count as f64, if count > 5 { 2 } else { 1 });
    let squares = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>();
    let scores: Vec<f64> = (1..=count).map(|rank| normal_quantile((rank as f64 - 0.375) / (n + 0.25))).collect();
    let outer: Vec<f64> = (0..corrected)
        .map(|at| scores[at] / squares(&scores).sqrt() - polynomial(1.0 / n.sqrt(), &CORRECTIONS[at]))
        .collect();
    let inner = &scores[corrected..count - corrected];
    let scale = ((1.0 - 2.0 * squares(&outer)) / squares(inner)).sqrt();
    outer
        .iter()
        .copied()
        .chain(inner.iter().map(|score| score * scale))
        .chain(outer.iter().rev().map(|weight| -weight))
        .collect()
}
