//! The distributions of Kendall's and Spearman's statistics for independent samples without ties.

use crate::numeric::distributions::normal_cdf;

/// The probability of at most `concordant` concordant pairs among `n` observations.
pub fn kendall_cdf(concordant: f64, n: usize) -> f64 {
    // The k-th observation adds 0 to k - 1 pairs, each as likely.
    let mut masses = vec![1.0];
    for k in 2..=n {
        let reach = (masses.len() + k - 1).min(concordant.max(0.0) as usize + 1);
        let spread = |total: usize| {
            masses[(total + 1).saturating_sub(k)..masses.len().min(total + 1)].iter().sum::<f64>() / k as f64
        };
        masses = (0..reach).map(spread).collect();
    }
    if concordant < 0.0 { 0.0 } else { masses.iter().sum() }
}

/// The probabilities that the sum of squared rank differences is below `s`, and that it is at least `s`: by counting
/// up to nine observations, and beyond by the Edgeworth series of Best and Roberts (1975).
pub fn spearman_tails(s: f64, n: usize) -> (f64, f64) {
    let largest = (n * (n * n - 1) / 3) as f64;
    if s <= 0.0 || s > largest {
        return if s <= 0.0 { (0.0, 1.0) } else { (1.0, 0.0) };
    } else if n <= 9 {
        let below = share_below(s, (1 << n) - 1, 0);
        return (below, 1.0 - below);
    }
    let b = 1.0 / n as f64;
    let x = (2.0 * (s - 1.0) / largest - 1.0) * (n as f64 - 1.0).sqrt();
    let y = x * x;
    let highest = 0.0879 + 0.0151 * b - y * (0.0072 - 0.0831 * b + y * b * (0.0131 - 4.6e-4 * y));
    let series = 0.2274 + b * (0.2531 + 0.1745 * b) + y * (-0.0758 + b * (0.1033 + 0.3932 * b) - y * b * highest);
    let correction = x * b * series * (-0.5 * y).exp();
    ((normal_cdf(x) - correction).clamp(0.0, 1.0), (normal_cdf(-x) + correction).clamp(0.0, 1.0))
}

/// The share of the ways to give out the `unused` ranks, from `position` on, that add less than `budget`.
fn share_below(budget: f64, unused: u16, position: i32) -> f64 {
    if budget <= 0.0 || unused == 0 {
        return f64::from(budget > 0.0);
    }
    let ranks = (0..9).filter(|rank| unused >> rank & 1 == 1);
    let total: f64 = ranks
        .map(|rank: i32| share_below(budget - f64::from((rank - position).pow(2)), unused ^ (1 << rank), position + 1))
        .sum();
    total / f64::from(unused.count_ones())
}
