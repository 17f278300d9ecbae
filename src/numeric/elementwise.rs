//! Functions applied to whole vectors, on every core and with vector instructions.
//!
//! The exponential and the logarithm are computed to a few hundredths of a unit in the last place. Where that can't
//! settle the rounding, or the argument is unusual, the system's scalar function decides (Ziv 1991). So a value gives
//! the same result alone as in a vector.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use rayon::prelude::*;

use super::linalg::vectorised;
use super::summation::two_sum;

/// `ln 2` is `LN_2` plus this.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
/// Adding this rounds a small number to a whole one, which then sits in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// How many values a thread takes at a time.
const PIECE: usize = 1 << 14;

/// Calls `work` on pieces of `values`: on several threads if there are enough of them.
#[inline]
pub fn in_pieces(values: &mut [f64], work: &(dyn Fn(&mut [f64]) + Sync)) {
    if values.len() < 8 * PIECE { work(values) } else { values.par_chunks_mut(PIECE).for_each(work) }
}

/// As [`in_pieces`] on a copy of `values`. Each piece is worked on while its copying has it in cache.
pub fn copy_in_pieces(values: &[f64], work: &(dyn Fn(&mut [f64]) + Sync)) -> Vec<f64> {
    if values.len() < 8 * PIECE {
        let mut copy = values.to_vec();
        work(&mut copy);
        return copy;
    }
    let mut copy = vec![0.0; values.len()];
    in_paired_pieces(&mut copy, values, &|piece, source| {
        piece.copy_from_slice(source);
        work(piece);
    });
    copy
}

/// Work on a piece of one vector that reads the same piece of another.
pub type PairedWork<'a> = &'a (dyn Fn(&mut [f64], &[f64]) + Sync);

/// Calls `work`, on several threads, on the matching pieces of two vectors of one length.
pub fn in_paired_pieces(values: &mut [f64], others: &[f64], work: PairedWork) {
    values.par_chunks_mut(PIECE).zip(others.par_chunks(PIECE)).for_each(|(piece, other)| work(piece, other));
}

pub fn exp_on_one_thread(values: &mut [f64]) {
    apply(values, exp_or_nan, f64::exp);
}

pub fn log_on_one_thread(values: &mut [f64]) {
    apply(values, log_or_nan, f64::ln);
}

#[inline(always)]
fn apply(values: &mut [f64], attempt: impl Fn(f64) -> f64, fallback: fn(f64) -> f64) {
    const BLOCK: usize = 32;
    // The attempts need a fused multiply-add, which comes with the vector instructions.
    let scalar = values.len() < BLOCK || matches!(pulp::Arch::new(), pulp::Arch::Scalar);
    let (blocks, rest) = if scalar { (&mut [][..], values) } else { values.as_chunks_mut::<BLOCK>() };
    vectorised(
        #[inline(always)]
        || {
            for block in blocks {
                let (arguments, mut undecided) = (*block, 0u64);
                for (index, value) in block.iter_mut().enumerate() {
                    *value = attempt(*value);
                    undecided |= u64::from(value.is_nan()) << index;
                }
                while undecided != 0 {
                    let index = undecided.trailing_zeros() as usize;
                    block[index] = fallback(arguments[index]);
                    undecided &= undecided - 1;
                }
            }
        },
    );
    rest.iter_mut().for_each(|value| *value = fallback(*value));
}

#[inline(always)]
fn horner<const N: usize>(x: f64, coefficients: &[f64; N]) -> f64 {
    let mut total = coefficients[N - 1];
    for coefficient in coefficients[..N - 1].iter().rev() {
        total = total.mul_add(x, *coefficient);
    }
    total
}

/// `high + low` rounded, or NaN if an error of `doubt`, or the system's own, could change the rounding.
#[inline(always)]
fn round_if_certain(high: f64, low: f64, doubt: f64) -> f64 {
    let rounded = high + low;
    let excess = low - (rounded - high);
    if rounded + excess.mul_add(1.04, doubt.copysign(excess)) == rounded { rounded } else { f64::NAN }
}

/// `e^x = 2^k e^r`, with Taylor's series for `r`, whose first three terms are kept exactly.
#[inline(always)]
fn exp_or_nan(x: f64) -> f64 {
    const SERIES: [f64; 12] = {
        let (mut terms, mut index) = ([1.0 / 6.0; 12], 1);
        while index < terms.len() {
            terms[index] = terms[index - 1] / (index + 3) as f64;
            index += 1;
        }
        terms
    };
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let power = shifted - ROUNDER;
    let (reduced, reduced_rest) = (power.mul_add(-LN_2, x), power * -LN_2_REST);
    let half_square = 0.5 * reduced * reduced;
    let tail = 2.0 * half_square * reduced * horner(reduced, &SERIES);
    let linear = 1.0 + reduced;
    let high = linear + half_square;
    let errors =
        (reduced - (linear - 1.0)) + (half_square - (high - linear)) + (0.5 * reduced).mul_add(reduced, -half_square);
    let low = tail + reduced_rest.mul_add(high + tail, errors);
    let result = round_if_certain(high, low, 2.0 * f64::EPSILON * tail);
    let scale = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    if x.abs() < 700.0 { result * scale } else { f64::NAN }
}

/// `ln x = k ln 2 + 2 atanh((m - 1) / (m + 1))`, where `x = 2^k m` and `m` is near 1.
#[inline(always)]
fn log_or_nan(x: f64) -> f64 {
    const SERIES: [f64; 11] = {
        let (mut terms, mut index) = ([0.0; 11], 0);
        while index < terms.len() {
            terms[index] = 2.0 / (2 * index + 3) as f64;
            index += 1;
        }
        terms
    };
    let exponent = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i64 >> 52;
    let offset = f64::from_bits(x.to_bits().wrapping_sub((exponent as u64) << 52)) - 1.0;
    let power = f64::from_bits(ROUNDER.to_bits().wrapping_add(exponent as u64)) - ROUNDER;
    let reciprocal = 1.0 / (2.0 + offset);
    let ratio = offset * reciprocal;
    let ratio_rest = ratio.mul_add(-offset, ratio.mul_add(-2.0, offset)) * reciprocal;
    let square = ratio * ratio;
    let tail = ratio * square * horner(square, &SERIES);
    let whole = power * LN_2;
    let (high, error) = two_sum(whole, 2.0 * ratio);
    let errors = error + power.mul_add(LN_2, -whole) + power * LN_2_REST + 2.0 * ratio_rest * (1.0 + square);
    let result = round_if_certain(high, tail + errors, 2.0 * f64::EPSILON * tail);
    if (f64::MIN_POSITIVE..f64::INFINITY).contains(&x) { result } else { f64::NAN }
}
