//! Poisson and binomial terms for real counts, without cancellation.
//!
//! Loader (2000), "Fast and accurate computation of binomial probabilities".

use std::f64::consts::TAU;

use super::gamma::{gamma, ln_gamma, stirling_error};
use super::scaled::Scaled;

/// `ln(1 + x) - x`.
pub(super) fn ln_1p_minus(x: f64) -> f64 {
    if x.abs() > 0.4 {
        return x.ln_1p() - x;
    }
    // ln(1 + x) = 2 atanh(ratio), whose first term cancels against x in closed form.
    let ratio = x / (2.0 + x);
    let square = ratio * ratio;
    let (mut sum, mut power, mut odd) = (0.0, 1.0, 3.0);
    while power > 1e-17 {
        sum += power / odd;
        power *= square;
        odd += 2.0;
    }
    ratio * (2.0 * square * sum - x)
}

/// `count ln(count / mean) + excess`, where `excess` is `mean - count`.
fn deviance(count: f64, mean: f64, excess: f64) -> f64 {
    if excess.abs() < 0.4 * count {
        return -count * ln_1p_minus(excess / count);
    }
    let ratio = count / mean;
    count * if ratio.is_normal() { ratio.ln() } else { count.ln() - mean.ln() } + excess
}

/// `mean^count exp(-mean) / count!`.
pub fn poisson_term(count: f64, mean: f64) -> Scaled {
    if count == 0.0 {
        Scaled::exp(-mean)
    } else if mean == 0.0 || mean.is_infinite() {
        Scaled::ZERO
    } else if count < 10.0 && (1e-20..1e20).contains(&mean) {
        Scaled { factor: mean.powf(count) / gamma(count + 1.0), exponent: -mean }
    } else if count < 10.0 {
        Scaled::exp(count * mean.ln() - mean - ln_gamma(count + 1.0))
    } else {
        let exponent = -stirling_error(count) - deviance(count, mean, mean - count);
        Scaled { factor: 1.0 / (TAU * count).sqrt(), exponent }
    }
}

/// `ln(p)`, given also `q = 1 - p`.
pub(super) fn ln_share(p: f64, q: f64) -> f64 {
    if q < 0.5 { (-q).ln_1p() } else { p.ln() }
}

/// `(a + b) p - a`, taken from the smaller of `p` and `q = 1 - p`, which is the exact one.
pub(super) fn expected_excess(a: f64, b: f64, p: f64, q: f64) -> f64 {
    if p > q {
        return -expected_excess(b, a, q, p);
    }
    let total = a + b;
    let lost_in_total = a.min(b) - (total - a.max(b));
    total.mul_add(p, -a) + lost_in_total * p
}

/// The probability of so many successes and failures, where `q = 1 - p`.
pub fn binomial_term(successes: f64, failures: f64, p: f64, q: f64) -> Scaled {
    let trials = successes + failures;
    if trials == 0.0 {
        Scaled::ONE
    } else if successes == 0.0 {
        Scaled::exp(trials * ln_share(q, p))
    } else if failures == 0.0 {
        Scaled::exp(trials * ln_share(p, q))
    } else if p == 0.0 || q == 0.0 {
        Scaled::ZERO
    } else {
        let excess = expected_excess(successes, failures, p, q);
        let errors = stirling_error(trials) - stirling_error(successes) - stirling_error(failures);
        let exponent = errors - deviance(successes, trials * p, excess) - deviance(failures, trials * q, -excess);
        Scaled { factor: ((1.0 / successes + 1.0 / failures) / TAU).sqrt(), exponent }
    }
}
