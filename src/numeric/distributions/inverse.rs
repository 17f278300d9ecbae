//! Quantiles by search, for distributions with no closed form.

use super::{Distribution, Split, Tail};

pub(super) fn continuous_quantile(distribution: &impl Distribution, target: Split, start: f64) -> f64 {
    quantile_within(distribution, distribution.support(), target, start)
}

/// Newton's method on the log probability, falling back on bisection of a bracket. On a half line the steps are
/// taken in `ln x`, where power-law tails are straight.
pub(super) fn quantile_within(distribution: &dyn Distribution, bracket: (f64, f64), target: Split, start: f64) -> f64 {
    const NEWTON_ROUNDS: usize = 30;
    let tail = Tail { lower: target.lower, log: true };
    let (goal, sign) = (target.mass.ln(), if target.lower { 1.0 } else { -1.0 });
    let (mut low, mut high) = bracket;
    let positive = low == 0.0;
    let mut x = start;
    for round in 0.. {
        if !(x > low && x < high) || round > NEWTON_ROUNDS {
            x = middle_float(low, high);
            if x == low {
                break;
            }
        }
        let reached = distribution.probability(x, tail);
        let overshoot = sign * (reached - goal);
        if overshoot.is_nan() {
            return f64::NAN;
        }
        *if overshoot > 0.0 { &mut high } else { &mut low } = x;
        if overshoot == 0.0 {
            return x;
        }
        let ln_run = reached - distribution.ln_density(x);
        x = if positive { x * (-overshoot * (ln_run - x.ln()).exp()).exp() } else { x - overshoot * ln_run.exp() };
        if overshoot.abs() < 1e-9 && x >= low && x <= high {
            return x;
        }
    }
    if low == 0.0 || low.is_infinite() { low } else { high }
}

/// The number with as many floats below it as above it in the bracket, so that 64 halvings exhaust any bracket.
fn middle_float(low: f64, high: f64) -> f64 {
    let rank = |x: f64| if x < 0.0 { -i128::from(x.abs().to_bits()) } else { i128::from(x.abs().to_bits()) };
    let middle = (rank(low) + rank(high)) >> 1;
    f64::from_bits(middle.unsigned_abs() as u64).copysign(middle as f64)
}

/// The smallest count whose cumulative probability reaches the target, by galloping from `start` and bisecting.
pub(super) fn discrete_quantile(distribution: &dyn Distribution, target: Split, start: f64) -> f64 {
    let tail = Tail { lower: target.lower, log: true };
    let goal = target.mass.ln();
    // A probability that was computed from a count must lead back to it despite rounding.
    let slack = 16.0 * f64::EPSILON * (1.0 - goal);
    let reaches = |count: f64| {
        let reached = distribution.probability(count, tail);
        if target.lower { reached >= goal - slack } else { reached <= goal + slack }
    };
    let (lowest, highest) = distribution.support();
    let start = if start.is_finite() { start.round().clamp(lowest, highest) } else { lowest };
    let (mut short, mut enough, mut stride) = (start, start, 1.0);
    if reaches(start) {
        while short >= lowest && (short == start || reaches(short)) {
            (enough, short, stride) = (short, (short - stride).max(lowest - 1.0), 2.0 * stride);
        }
    } else {
        while enough < highest && (enough == start || !reaches(enough)) {
            (short, enough, stride) = (enough, (enough + stride).min(highest), 2.0 * stride);
        }
    }
    loop {
        let middle = (0.5 * short + 0.5 * enough).floor();
        if middle <= short || middle >= enough {
            return enough;
        }
        *if reaches(middle) { &mut enough } else { &mut short } = middle;
    }
}
