//! Rounding to decimal places and to significant digits, as R 4 does.

use std::f64::consts::LOG10_2;

#[inline]
pub fn power_of_ten(exponent: i32) -> f64 {
    const EXACT: [f64; 23] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22,
    ];
    let magnitude = EXACT.get(exponent.unsigned_abs() as usize).copied().unwrap_or_else(|| 10f64.powi(exponent.abs()));
    if exponent < 0 { 1.0 / magnitude } else { magnitude }
}

/// `10^exponent` as two factors, the second of which is 1 unless a single one would overflow.
#[inline]
fn split_power(exponent: i32) -> (f64, f64) {
    (power_of_ten(exponent.min(f64::MAX_10_EXP)), power_of_ten((exponent - f64::MAX_10_EXP).max(0)))
}

/// The nearer to `x` of the two doubles that stand for its neighbours with `places` decimals; in a tie, the even one.
#[inline(always)]
pub fn round(x: f64, places: f64) -> f64 {
    if x.is_nan() || places.is_nan() {
        return x + places;
    }
    let places = (places + 0.5).floor();
    if places == 0.0 {
        return x.round_ties_even();
    }
    if x.is_infinite() || x == 0.0 || places + (f64::from(libm::ilogb(x)) + 0.5) * LOG10_2 > f64::from(f64::DIGITS) {
        return x;
    }
    if places < -f64::from(f64::MAX_10_EXP) {
        return 0.0;
    }
    let (size, (scale, more)) = (x.abs(), split_power(places as i32));
    let scaled = size * scale * more;
    let (down, up) = (scaled.floor() / scale / more, scaled.ceil() / scale / more);
    let (below, above) = (size - down, up - size);
    let is_down = (below < above) | (below == above) & ((0.5 * scaled.floor()).floor() == 0.5 * scaled.floor());
    std::hint::select_unpredictable(is_down, down, up).copysign(x)
}

pub fn signif(x: f64, digits: f64) -> f64 {
    if x.is_nan() || digits.is_nan() {
        return x + digits;
    }
    if x.is_infinite() || x == 0.0 || digits.round() > 22.0 {
        return x;
    }
    let places = digits.round().max(1.0) as i32 - 1 - x.abs().log10().floor() as i32;
    let (scale, more) = split_power(places.abs());
    let rounded = if places > 0 {
        (x * scale * more).round_ties_even() / scale / more
    } else {
        (x / scale).round_ties_even() * scale
    };
    if rounded.is_finite() { rounded } else { (x / scale).trunc() * scale }
}

/// R's `zapsmall`: rounds so that the largest value keeps about `digits` digits, and negligible ones become zero.
pub fn zap_small(values: &[f64], digits: f64) -> Vec<f64> {
    let largest = values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    let places = if largest > 0.0 { (digits - largest.log10()).max(0.0) } else { digits };
    values.iter().map(|&value| round(value, places)).collect()
}
