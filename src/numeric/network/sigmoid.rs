//! The logistic function, on vector registers.

use std::f64::consts::{LN_2, LOG2_E};

use crate::numeric::linalg::vectorised;

/// Beyond this a unit is exactly 0 or 1, as in R's nnet.
const SATURATION: f64 = 15.0;

pub(super) fn sigmoid_in_place(values: &mut [f64]) {
    vectorised(
        #[inline(always)]
        || {
            for value in values {
                let inside = 1.0 / (1.0 + moderate_exp(-*value));
                let or_one = if *value > SATURATION { 1.0 } else { inside };
                *value = if *value < -SATURATION { 0.0 } else { or_one };
            }
        },
    );
}

/// `e^x = 2^k e^r` to about an ulp for `|x| <= SATURATION`. Without the care for rounding and range that
/// `elementwise::exp_in_place` takes, it is several times faster, and it is most of the work of a small network.
#[inline(always)]
fn moderate_exp(x: f64) -> f64 {
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    const SERIES: [f64; 13] = {
        let (mut terms, mut index) = ([1.0; 13], 1);
        while index < terms.len() {
            terms[index] = terms[index - 1] / index as f64;
            index += 1;
        }
        terms
    };
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let r = (shifted - ROUNDER).mul_add(-LN_2, x);
    // Even and odd terms apart, to halve the chain of dependent operations.
    let (square, mut even, mut odd) = (r * r, SERIES[12], SERIES[11]);
    for pair in (1..6).rev() {
        even = even.mul_add(square, SERIES[2 * pair]);
        odd = odd.mul_add(square, SERIES[2 * pair - 1]);
    }
    (1.0 + even.mul_add(r, odd) * r) * f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52)
}
