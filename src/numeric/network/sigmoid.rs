//! The logistic function, on vector registers.

use std::f64::consts::{LN_2, LOG2_E};

use crate::numeric::linalg::vectorised;

/// Beyond this a unit is exactly 0 or 1, as in R's nnet.
const SATURATION: f64 = 15.0;

pub(super) fn sigmoid_in_place(values: &mut [f64], rounds_as_r: bool) {
    if rounds_as_r {
        let plain = |x: f64| if x.abs() > SATURATION { f64::from(x > 0.0) } else { 1.0 / (1.0 + (-x).exp()) };
        return values.iter_mut().for_each(|value| *value = plain(*value));
    }
    vectorised(
        #[inline(always)]
        || values.iter_mut().for_each(|value| *value = sigmoid(*value)),
    );
}

#[inline(always)]
pub(super) fn sigmoid(x: f64) -> f64 {
    let inside = moderate_sigmoid(x);
    let or_one = if x > SATURATION { 1.0 } else { inside };
    if x < -SATURATION { 0.0 } else { or_one }
}

/// `1 / (1 + e^-x)` to a few ulps for `|x| <= SATURATION`, which is most of the work of a small network.
///
/// `e^-x = 2^k e^r`, and the (6, 6) Pade approximant of `e^r` is a ratio, so it shares the one division.
#[inline(always)]
fn moderate_sigmoid(x: f64) -> f64 {
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64 + 1023.0;
    let shifted = x.mul_add(-LOG2_E, ROUNDER);
    let r = (shifted - ROUNDER).mul_add(-LN_2, -x);
    let square = r * r;
    let even = (square + 840.0).mul_add(square, 75_600.0).mul_add(square, 665_280.0);
    let odd = square.mul_add(42.0, 10_080.0).mul_add(square, 332_640.0);
    let (above, below) = (odd.mul_add(r, even), odd.mul_add(-r, even));
    below / above.mul_add(f64::from_bits(shifted.to_bits() << 52), below)
}
