//! Sums and integrals of positive terms with a single peak, kept on the log scale so that tails don't underflow.

use std::f64::consts::LN_2;

use super::{Distribution, Poisson, Split};
use crate::numeric::special::{Scaled, poisson_term};

/// Terms this far below the peak, on the log scale, don't count.
const NEGLIGIBLE: f64 = -40.0;
const MOST_TERMS: u32 = 1 << 18;

/// Climbs from `start` to within `resolution` of the peak, doubling the stride while that helps and then halving it.
fn climb(ln_term: &dyn Fn(f64) -> f64, start: f64, resolution: f64) -> (f64, f64) {
    let (mut at, mut height, mut stride) = (start, ln_term(start), resolution);
    while stride >= resolution {
        let mut neighbours = [at + stride, at - stride].into_iter().map(|x| (x, ln_term(x)));
        match neighbours.find(|&(_, other)| other > height) {
            Some(higher) => ((at, height), stride) = (higher, 2.0 * stride),
            None => stride *= 0.5,
        }
    }
    (at, height)
}

/// The sum of `exp(ln_term - height)` at `first`, `first + step`, ... until the terms die away.
fn sum_outwards(ln_term: &dyn Fn(f64) -> f64, height: f64, first: f64, step: f64) -> f64 {
    let relative = (0..MOST_TERMS).map(|k| ln_term(first + f64::from(k) * step) - height);
    relative.take_while(|&term| term > NEGLIGIBLE).map(f64::exp).sum()
}

/// The logarithm of the trapezoid rule's sum, on a grid with the given step through the peak.
fn ln_grid_sum(ln_term: &dyn Fn(f64) -> f64, (peak, height): (f64, f64), step: f64) -> f64 {
    // Beside such a logarithm the width of the peak is lost in rounding.
    if height < -1e15 {
        return height;
    }
    let sum =
        1.0 + sum_outwards(ln_term, height, peak + step, step) + sum_outwards(ln_term, height, peak - step, -step);
    height + (sum * step).ln()
}

/// The logarithm of the integral over the real line of a function so smooth that one grid with this step is enough.
pub(super) fn ln_smooth_integral(ln_term: &dyn Fn(f64) -> f64, start: f64, step: f64) -> f64 {
    ln_grid_sum(ln_term, climb(ln_term, start, step), step)
}

/// The logarithm of the expectation of `exp(ln_term(j))` for a Poisson count `j`.
pub(super) fn ln_poisson_mixture(mean: f64, ln_term: &dyn Fn(f64) -> f64) -> f64 {
    let weighted = |count: f64| match count < 0.0 {
        true => f64::NEG_INFINITY,
        false => Poisson { mean }.ln_density(count) + ln_term(count),
    };
    let peak = climb(&weighted, mean.floor(), (0.25 * mean.sqrt()).floor().max(1.0));
    let peak = climb(&weighted, peak.0, (0.25 * peak.0.sqrt()).floor().max(1.0));
    // A wide peak is so smooth that a sample of its terms gives their sum to full precision.
    ln_grid_sum(&weighted, peak, (0.25 * peak.0.sqrt()).floor().max(1.0))
}

/// The logarithm of the expectation of `exp(ln_term(s))`, where `df s^2` is chi-squared. The peak of the
/// integrand is sought from `start`, where `ln_term` must not have underflowed.
pub(super) fn ln_scale_mixture(df: f64, start: f64, ln_term: &dyn Fn(f64) -> f64) -> f64 {
    if df > 1e14 {
        return ln_term(1.0);
    }
    let half = 0.5 * df;
    let ln_peak = (poisson_term(half, half) * df).ln();
    let weighted = |ln_s: f64| ln_peak - half * ((2.0 * ln_s).exp_m1() - 2.0 * ln_s) + ln_term(ln_s.exp());
    let mut step = (0.5 / df.sqrt()).min(0.2);
    let mut peak = climb(&weighted, start.ln(), step);
    let mut estimate = ln_grid_sum(&weighted, peak, step);
    // The rule's error squares when its step is halved, and the midpoints are all that is new.
    for _ in 0..10 {
        let between = (peak.0 + 0.5 * step, weighted(peak.0 + 0.5 * step));
        let change = ln_grid_sum(&weighted, between, step) - estimate;
        if !change.is_finite() {
            break;
        }
        estimate += change.max(0.0) + (-change.abs()).exp().ln_1p() - LN_2;
        if change.abs() < 1e-9 {
            break;
        }
        step *= 0.5;
        peak = climb(&weighted, peak.0, step);
    }
    estimate
}

/// Computes the tail that is expected to be the smaller, and the other one if that proves to be nearly everything.
pub(super) fn split_by_tails(expect_lower: bool, ln_tail: impl Fn(bool) -> f64) -> Split {
    let side = |lower| Split { mass: Scaled::exp(ln_tail(lower).min(0.0)), lower };
    Some(side(expect_lower)).filter(|split| split.mass.exponent < -0.1).unwrap_or_else(|| side(!expect_lower))
}
