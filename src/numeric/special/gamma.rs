//! The gamma function and its relatives: beta, binomial coefficients and the polygamma functions.

use std::f64::consts::PI;

use statrs::consts::LN_SQRT_2PI;
use statrs::function::evaluate::polynomial;

/// The Bernoulli numbers B2, B4, ...
const BERNOULLI: [f64; 8] =
    [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0, 7.0 / 6.0, -3617.0 / 510.0];

/// Coefficients of 1/x, 1/x^3, ... in Stirling's series, which has full precision from `STIRLING_FROM` on.
const STIRLING: [f64; 7] =
    [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0, -691.0 / 360_360.0, 1.0 / 156.0];
const STIRLING_FROM: f64 = 10.0;

fn is_pole(x: f64) -> bool {
    x <= 0.0 && x == x.floor()
}

/// NaN at the poles.
pub fn gamma(x: f64) -> f64 {
    if is_pole(x) {
        f64::NAN
    } else if x == x.floor() && x <= 23.0 {
        statrs::function::factorial::factorial(x as u64 - 1)
    } else {
        libm::tgamma(x)
    }
}

/// The logarithm of the absolute value.
pub fn ln_gamma(x: f64) -> f64 {
    libm::lgamma(x)
}

/// `ln(x!)` minus Stirling's approximation of it.
pub(super) fn stirling_error(x: f64) -> f64 {
    if x >= STIRLING_FROM {
        polynomial(1.0 / (x * x), &STIRLING) / x
    } else {
        ln_gamma(x + 1.0) - (x + 0.5) * x.ln() + x - LN_SQRT_2PI
    }
}

/// `ln Γ(x + step) - ln Γ(x)`, with a small relative error however small `step` is.
pub(super) fn ln_rising(mut x: f64, step: f64) -> f64 {
    let mut total = 0.0;
    while x < STIRLING_FROM {
        total -= (step / x).ln_1p();
        x += 1.0;
    }
    let growth = (step / x).ln_1p();
    let odd_powers = (1..).step_by(2);
    let series: f64 =
        STIRLING.iter().zip(odd_powers).map(|(c, k)| c / x.powi(k) * (-f64::from(k) * growth).exp_m1()).sum();
    total + (x - 0.5) * growth + step * ((x + step).ln() - 1.0) + series
}

pub fn ln_beta(a: f64, b: f64) -> f64 {
    let (small, large) = if a < b { (a, b) } else { (b, a) };
    if a.is_nan() || b.is_nan() || small < 0.0 {
        f64::NAN
    } else if small == 0.0 {
        f64::INFINITY
    } else if large.is_infinite() {
        f64::NEG_INFINITY
    } else if small >= STIRLING_FROM {
        let share = small / (a + b);
        let errors = stirling_error(a) + stirling_error(b) - stirling_error(a + b);
        LN_SQRT_2PI - 0.5 * large.ln() + (small - 0.5) * share.ln() + large * (-share).ln_1p() + errors
    } else if large >= STIRLING_FROM {
        ln_gamma(small) - ln_rising(large, small)
    } else {
        ln_gamma(a) + ln_gamma(b) - ln_gamma(a + b)
    }
}

pub fn beta(a: f64, b: f64) -> f64 {
    if a > 0.0 && b > 0.0 && a + b < 171.0 { gamma(a) / gamma(a + b) * gamma(b) } else { ln_beta(a, b).exp() }
}

/// The binomial coefficient for any real `n`; `k` is rounded.
pub fn choose(n: f64, k: f64) -> f64 {
    let whole = n == n.floor();
    let k = k.round();
    let k = if whole && n >= 0.0 { k.min(n - k) } else { k };
    if k < 0.0 {
        return 0.0;
    }
    let value = if k < 30.0 {
        (1..=k as u32).map(f64::from).fold(1.0, |product, j| product * (n - j + 1.0) / j)
    } else {
        let negative_factors = (k - (n.floor() + 1.0).max(0.0)).max(0.0);
        ln_choose(n, k).exp() * if negative_factors % 2.0 == 0.0 { 1.0 } else { -1.0 }
    };
    if whole { value.round() } else { value }
}

/// The logarithm of the absolute value of [`choose`].
pub fn ln_choose(n: f64, k: f64) -> f64 {
    let k = k.round();
    if k < 0.0 {
        f64::NEG_INFINITY
    } else if k == 0.0 || k == n {
        0.0
    } else if n < 0.0 {
        ln_choose(k - n - 1.0, k)
    } else if n < k - 1.0 {
        ln_gamma(n + 1.0) - ln_gamma(k + 1.0) - ln_gamma(n - k + 1.0)
    } else {
        -n.ln_1p() - ln_beta(n - k + 1.0, k + 1.0)
    }
}

/// NaN at the poles.
pub fn digamma(x: f64) -> f64 {
    if is_pole(x) {
        f64::NAN
    } else if x < 0.0 {
        digamma(1.0 - x) - PI / (PI * (x - x.round())).tan()
    } else {
        statrs::function::gamma::digamma(x)
    }
}

pub fn trigamma(x: f64) -> f64 {
    polygamma(x, 1)
}

/// The derivative of [`digamma`] of the given order.
pub fn polygamma(x: f64, order: u32) -> f64 {
    if order == 0 {
        return digamma(x);
    }
    let odd = order % 2 == 1;
    if is_pole(x) {
        return if odd { f64::INFINITY } else { f64::NAN };
    }
    let power = order as i32 + 1;
    let sum = if x > 0.0 {
        hurwitz_zeta(power, x)
    } else {
        // The terms with a negative base are the difference of two sums with positive ones.
        let fraction = x - x.floor();
        let negative = hurwitz_zeta(power, 1.0 - fraction) - hurwitz_zeta(power, 1.0 - x);
        hurwitz_zeta(power, fraction) + if odd { negative } else { -negative }
    };
    gamma(f64::from(power)) * if odd { sum } else { -sum }
}

/// The sum of `(x + k)^-power` over `k = 0, 1, ...`, by the Euler-Maclaurin formula.
fn hurwitz_zeta(power: i32, mut x: f64) -> f64 {
    let s = f64::from(power);
    let mut head = 0.0;
    while x < 12.0 + s {
        head += x.powi(-power);
        x += 1.0;
    }
    let mut rest = x / (s - 1.0) + 0.5;
    let mut derivative = s / (2.0 * x);
    for (bernoulli, k) in BERNOULLI.iter().zip((2..).step_by(2).map(f64::from)) {
        rest += bernoulli * derivative;
        derivative *= (s + k - 1.0) * (s + k) / ((k + 1.0) * (k + 2.0) * x * x);
    }
    if x.is_infinite() { 0.0 } else { head + rest * x.powi(-power) }
}
