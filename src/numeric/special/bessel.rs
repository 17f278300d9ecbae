//! Modified Bessel functions of real order, scaled so that they neither overflow nor vanish for large arguments.

use std::f64::consts::PI;

use super::ln_gamma;

/// Beyond this order or argument the sums below would grow long.
const LARGEST: f64 = 1e5;

fn is_within_reach(x: f64, order: f64) -> bool {
    (0.0..=LARGEST).contains(&x) && order.abs() <= LARGEST
}

/// `exp(x) K(x)`, from the integral over positive t of `exp(-x cosh t) cosh(order t)` (DLMF 10.32.9). The integrand is
/// analytic and falls off doubly exponentially, so the trapezoidal rule is exact to rounding.
pub fn scaled_bessel_k(x: f64, order: f64) -> f64 {
    if !is_within_reach(x, order) {
        return f64::NAN;
    } else if x < f64::MIN_POSITIVE {
        return f64::INFINITY;
    }
    let step = 0.5 / (9.0 + x.hypot(order)).sqrt();
    let height = |t: f64| {
        let decay = 2.0 * x * (0.5 * t).sinh().powi(2);
        0.5 * ((order * t - decay).exp() + (-order * t - decay).exp())
    };
    let (mut total, mut steps) = (0.5, 1.0);
    loop {
        let term = height(steps * step);
        total += term;
        if term <= 1e-18 * total || !total.is_finite() {
            return step * total;
        }
        steps += 1.0;
    }
}

/// `exp(-x) I(x)`, from the power series (DLMF 10.25.2), whose positive terms are summed outwards from the largest.
pub fn scaled_bessel_i(x: f64, order: f64) -> f64 {
    if !is_within_reach(x, order) {
        return f64::NAN;
    } else if order < 0.0 {
        let mirrored = scaled_bessel_i(x, -order);
        let excess = || 2.0 / PI * (-order * PI).sin() * scaled_bessel_k(x, order) * (-2.0 * x).exp();
        return if order.fract() == 0.0 { mirrored } else { mirrored + excess() };
    } else if x == 0.0 {
        return f64::from(order == 0.0);
    }
    let peak = (0.5 * (x.hypot(order) - order)).floor();
    let growth = |index: f64| 0.25 * x * x / (index * (index + order));
    let rising =
        (1..).scan(1.0, |term, count| Some(*term * growth(peak + f64::from(count))).inspect(|&next| *term = next));
    let falling = (0..peak as u32)
        .scan(1.0, |term, count| Some(*term / growth(peak - f64::from(count))).inspect(|&next| *term = next));
    let matters = |term: &f64| *term > 1e-18;
    let total = 1.0 + rising.take_while(matters).chain(falling.take_while(matters)).sum::<f64>();
    total * ((2.0 * peak + order) * (0.5 * x).ln() - ln_gamma(peak + 1.0) - ln_gamma(peak + order + 1.0) - x).exp()
}
