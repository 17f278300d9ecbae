//! The Durbin-Watson statistic `e'Ae / e'e`, where `A = D'D` and `D` takes first differences, and its null distribution.

use std::f64::consts::PI;

use num_complex::Complex64;

use crate::numeric::Failure;
use crate::numeric::least_squares::Qr;
use crate::numeric::linalg::{View, dot, gram, symmetric_eigen};

/// The statistic for differences at a lag shorter than the series.
pub fn statistic(residuals: &[f64], lag: usize) -> f64 {
    residuals.iter().zip(&residuals[lag..]).map(|(a, b)| (b - a).powi(2)).sum::<f64>() / dot(residuals, residuals)
}

fn differences(columns: &[f64], rows: usize) -> Vec<f64> {
    columns.chunks_exact(rows).flat_map(|column| column.windows(2).map(|pair| pair[1] - pair[0])).collect()
}

/// The eigenvalues of `A` on the space of the residuals. The statistic is their mean, weighted by squared normals.
pub fn weights(qr: &Qr) -> Result<Vec<f64>, Failure> {
    let steps = differences(&qr.q(qr.rows)[qr.rank * qr.rows..], qr.rows);
    Ok(symmetric_eigen(View::of(&gram(View::new(&steps, qr.rows - 1, qr.rows - qr.rank))), false)?.values)
}

/// The mean and variance of the statistic, from traces that need no matrix as large as `A`.
pub fn moments(qr: &Qr) -> (f64, f64) {
    let (rows, df, steps) = (qr.rows as f64, (qr.rows - qr.rank) as f64, differences(&qr.q(qr.rank), qr.rows));
    let (inner, bends) = (gram(View::new(&steps, qr.rows - 1, qr.rank)), differences(&steps, qr.rows - 1));
    let ends: f64 = steps.chunks_exact(qr.rows - 1).map(|column| column[0].powi(2) + column[qr.rows - 2].powi(2)).sum();
    let first = 2.0 * (rows - 1.0) - dot(&steps, &steps);
    let second =
        2.0 * (3.0 * rows - 4.0) - 2.0 * (dot(&bends, &bends) + ends) + dot(inner.as_slice(), inner.as_slice());
    (first / df, 2.0 * (second - first * first / df) / (df * (df + 2.0)))
}

/// `P(sum(a z^2) < 0)` for independent standard normal `z`.
///
/// The moment generating function is inverted along a line through the saddle point (Helstrom 1983), where the
/// integrand has one sign at first, so that a tiny probability keeps its digits.
pub fn probability_below(a: &[f64]) -> f64 {
    const STEP: f64 = 1.0 / 32.0;
    let lowest = a.iter().copied().fold(0.0, f64::min);
    if lowest == 0.0 {
        return if a.iter().any(|a| a.is_nan()) { f64::NAN } else { 0.0 };
    }
    // The saddle point of `M(-s) / s` lies between zero and the first pole.
    let (mut low, mut high) = (0.0, -0.5 / lowest);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        let slope = -1.0 / middle - a.iter().map(|a| a / (1.0 + 2.0 * middle * a)).sum::<f64>();
        *(if slope < 0.0 { &mut low } else { &mut high }) = middle;
    }
    let curvature = low.powi(-2) + a.iter().map(|a| 2.0 * (a / (1.0 + 2.0 * low * a)).powi(2)).sum::<f64>();
    let (width, mut total) = (curvature.sqrt().recip(), 0.0);
    for step in 0..2500 {
        let s = Complex64::new(low, width * (f64::from(step) * STEP).sinh());
        let logarithm: Complex64 = a.iter().map(|a| (1.0 + 2.0 * s * a).ln()).sum();
        let term = (-0.5 * logarithm).exp() / s * width * (f64::from(step) * STEP).cosh();
        total += if step == 0 { term.re / 2.0 } else { term.re };
        if term.norm() < 1e-17 * total {
            break;
        }
    }
    (total * STEP / PI).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::distributions::{Distribution, FisherF};
    use crate::numeric::random::Stream;

    #[test]
    fn two_distinct_weights_give_the_f_distribution() {
        let mut stream = Stream::seeded(1);
        for _ in 0..50 {
            let (above, below, ratio) = (1 + stream.index(30), 1 + stream.index(30), (4.0 * stream.normal()).exp());
            let a = [vec![1.0 / above as f64; above], vec![-ratio / below as f64; below]].concat();
            let expected = FisherF { df1: above as f64, df2: below as f64 }.cdf(ratio);
            assert!((probability_below(&a) / expected - 1.0).abs() < 1e-8, "{above} {below} {ratio}");
        }
    }

    #[test]
    fn moments_agree_with_the_eigenvalues() {
        let mut stream = Stream::seeded(2);
        for rows in 6..20 {
            let qr = Qr::new(stream.normals(3 * rows), rows, 3, 1e-7);
            let (weights, (mean, variance), df) = (weights(&qr).unwrap(), moments(&qr), rows as f64 - 3.0);
            let scatter: f64 = weights.iter().map(|weight| (weight - mean).powi(2)).sum();
            assert!((weights.iter().sum::<f64>() / df - mean).abs() < 1e-12);
            assert!((2.0 * scatter / (df * (df + 2.0)) - variance).abs() < 1e-12);
        }
    }
}
