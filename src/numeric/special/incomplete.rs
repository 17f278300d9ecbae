//! The regularised incomplete gamma and beta functions, accurate on both tails.
//!
//! Series and continued fractions follow DiDonato and Morris (1986, 1992). They need about the square root of the
//! shape in terms, so for large shapes the density is integrated outwards from the cut instead.

use super::gamma::ln_rising;
use super::saddle_point::{binomial_term, expected_excess, ln_1p_minus, ln_share, poisson_term};
use super::scaled::{Scaled, Split};

/// Below this shape nearly all the mass is at zero, and the far side can't be had by subtraction.
const TINY_SHAPE: f64 = 0.1;
const LARGE_SHAPE: f64 = 1e4;
const MOST_TERMS: u32 = 10_000;

/// The standard gamma distribution cut at `x`.
pub fn incomplete_gamma(shape: f64, x: f64) -> Split {
    if x <= 0.0 {
        return Split::BELOW;
    }
    if x.is_infinite() || shape == 0.0 {
        return Split::ABOVE;
    }
    if shape < TINY_SHAPE && x < 1.0 {
        let series = tiny_shape_series(shape, |n| -x / n);
        return Split::lower(Scaled::exp(shape * x.ln() - ln_rising(1.0, shape) + series));
    }
    let term = poisson_term(shape, x);
    if shape > LARGE_SHAPE && (x - shape).abs() < 0.2 * shape {
        let slope = (shape - x - 1.0) / x;
        let area = area_beyond(slope, shape / x / x, |u| (shape - 1.0) * ln_1p_minus(u / x));
        Split { mass: term * (shape / x * area), lower: slope > 0.0 }
    } else if x < shape + 1.0 {
        Split::lower(term * (1.0 + sum_of_products(|n| x / (shape + n), |_| 1.0)))
    } else {
        let first = x - shape + 1.0;
        Split::upper(term * (shape / continued_fraction(first, |n| (n * (shape - n), first + 2.0 * n))))
    }
}

/// The beta distribution cut at `x`. The caller supplies `y = 1 - x`, which it often knows better than `x`.
pub fn incomplete_beta(a: f64, b: f64, x: f64, y: f64) -> Split {
    if x <= 0.0 {
        return Split::BELOW;
    }
    if y <= 0.0 {
        return Split::ABOVE;
    }
    let excess = expected_excess(a, b, x, y);
    if a.min(b) > LARGE_SHAPE && excess.abs() < 0.2 * a.min(b) {
        let slope = (x - y - excess) / (x * y);
        let bend = |u: f64| (a - 1.0) * ln_1p_minus(u / x) + (b - 1.0) * ln_1p_minus(-u / y);
        // In units of x y, the curvature can't overflow.
        let unit = x * y;
        let area = area_beyond(slope * unit, a * y * y + b * x * x, |u| bend(u * unit));
        Split { mass: beta_kernel(a, b, x, y) * area, lower: slope > 0.0 }
    } else if excess < y - x {
        Split::lower(beta_lower_tail(a, b, x, y, excess))
    } else {
        Split::upper(beta_lower_tail(b, a, y, x, -excess))
    }
}

/// `x^a y^b / B(a, b)`.
fn beta_kernel(a: f64, b: f64, x: f64, y: f64) -> Scaled {
    binomial_term(a, b, x, y) * (a * (b / (a + b)))
}

fn beta_lower_tail(a: f64, b: f64, x: f64, y: f64, excess: f64) -> Scaled {
    if a < TINY_SHAPE {
        let series = tiny_shape_series(a, |n| (n - b) * x / n);
        return Scaled::exp(a * ln_share(x, y) + ln_rising(b, a) - ln_rising(1.0, a) + series);
    }
    let fraction = continued_fraction(a / (a + 1.0) * (1.0 - excess), |n| {
        let width = a + 2.0 * n - 1.0;
        let shared = n * (b - n) * x / width;
        let numerator = (a + n - 1.0) / width * (a + b + n - 1.0) * x * shared;
        (numerator, n + shared + (a + n) / (width + 2.0) * (1.0 - excess + n * (1.0 + y)))
    });
    beta_kernel(a, b, x, y) * (1.0 / fraction)
}

/// The logarithm of the power series that both functions have around zero.
fn tiny_shape_series(shape: f64, ratio: impl Fn(f64) -> f64) -> f64 {
    (shape * sum_of_products(ratio, |n| 1.0 / (shape + n))).ln_1p()
}

/// The sum over `n >= 1` of `ratio(1) ... ratio(n) weight(n)`.
fn sum_of_products(ratio: impl Fn(f64) -> f64, weight: impl Fn(f64) -> f64) -> f64 {
    let (mut sum, mut product) = (0.0_f64, 1.0);
    for n in (1..MOST_TERMS).map(f64::from) {
        product *= ratio(n);
        let term = product * weight(n);
        sum += term;
        if term.abs() <= 1e-17 * sum.abs() {
            break;
        }
    }
    sum
}

/// `first + a1 / (b1 + a2 / (b2 + ...))` by Lentz's method, where `terms(n)` is `(an, bn)`.
fn continued_fraction(first: f64, terms: impl Fn(f64) -> (f64, f64)) -> f64 {
    let (mut value, mut upper, mut lower) = (first, first, 0.0);
    for (a, b) in (1..MOST_TERMS).map(f64::from).map(terms) {
        upper = b + a / upper;
        lower = 1.0 / (b + a * lower);
        let change = upper * lower;
        value *= change;
        if (change - 1.0).abs() <= f64::EPSILON {
            break;
        }
    }
    value
}

/// The integral of `exp(slope u + bend(u))` from zero in the direction in which it falls, for a nearly Gaussian
/// integrand with the given curvature, by Takahasi and Mori's double-exponential rule.
fn area_beyond(slope: f64, curvature: f64, bend: impl Fn(f64) -> f64) -> f64 {
    const STEP: f64 = 0.1;
    let width = 1.0 / (slope.abs() + curvature.sqrt());
    let direction = if slope > 0.0 { -1.0 } else { 1.0 };
    let sum: f64 = (-38..=38)
        .map(|node| {
            let t = f64::from(node) * STEP;
            let decay = (-t).exp();
            let distance = (t - decay).exp() * width;
            let u = direction * distance;
            (slope * u + bend(u)).exp() * distance * (1.0 + decay)
        })
        .sum();
    sum * STEP
}
