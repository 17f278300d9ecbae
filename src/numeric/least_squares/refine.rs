//! Iterative refinement by the corrected seminormal equations, with the residuals and their gradient in double-double
//! arithmetic (Björck 1996, *Numerical Methods for Least Squares Problems*, 6.6.5; Ogita, Rump and Oishi 2005).
//!
//! The coefficients end as accurate as the rounded data allow, at the cost of one more pass over a tame design.

use pulp::{Arch, Simd, WithSimd};

use super::design::{BLOCK_ROWS, RowBlocks, STREAMS, map_shares, side_by_side};
use super::{Problem, TriangularFactor};
use crate::numeric::linalg::norm;

const MOST_PASSES: usize = 6;

/// The error left by a correction is about its square, so one this small is the last.
const LAST_CORRECTION: f64 = 1e-9;

/// Residuals are not updated for a correction that moves them by less than this share, unless they are few.
const NEGLIGIBLE_SHIFT: f64 = 1e-13;

/// From this many cells, a design that is inflated by no more than the second number is refined in working precision.
/// That still makes the solution as accurate as a QR decomposition's.
const LARGE_AND_TAME: (usize, f64) = (1 << 22, 1e4);

/// Improves the `coefficients` of the independent columns, and returns the unweighted residuals.
pub(super) fn refine(problem: &Problem, triangle: &TriangularFactor, coefficients: &mut [f64]) -> Vec<f64> {
    let mut residuals = vec![0.0; problem.response.len()];
    let is_easy = residuals.len() * triangle.rank >= LARGE_AND_TAME.0 && triangle.is_inflated_at_most(LARGE_AND_TAME.1);
    let gradient = if is_easy { gradient::<false> } else { gradient::<true> };
    for pass in 1..=MOST_PASSES {
        let mut correction = gradient(problem, triangle.independent(), coefficients, &mut residuals);
        triangle.solve_transposed(&mut correction);
        let shift = norm(&correction);
        triangle.solve(&mut correction);
        if !correction.iter().all(|value| value.is_finite()) {
            break;
        }
        coefficients.iter_mut().zip(&correction).for_each(|(value, change)| *value += change);
        if pass == MOST_PASSES || has_settled(triangle, coefficients, &correction) {
            if residuals.len() <= BLOCK_ROWS || shift > NEGLIGIBLE_SHIFT * norm(&residuals) {
                let moved = problem.design.times(&triangle.unpivot(&correction, 0.0));
                residuals.iter_mut().zip(moved).for_each(|(residual, moved)| *residual -= moved);
            }
            break;
        }
    }
    residuals
}

/// Compares contributions to the fit, so that the scales of the columns don't matter.
fn has_settled(triangle: &TriangularFactor, coefficients: &[f64], correction: &[f64]) -> bool {
    let (mut size, mut change) = (0.0, 0.0);
    for (index, (value, step)) in coefficients.iter().zip(correction).enumerate() {
        let scale: f64 = triangle.column(index).iter().map(|entry| entry.abs()).sum();
        size += scale * value.abs();
        change += scale * step.abs();
    }
    change <= LAST_CORRECTION * size
}

/// Writes `r = y - X b` to `residuals` and returns `X'W r`.
fn gradient<const EXACT: bool>(
    problem: &Problem,
    columns: &[usize],
    coefficients: &[f64],
    residuals: &mut [f64],
) -> Vec<f64> {
    let shares = map_shares(residuals, columns.len(), |start, residuals| {
        Arch::new().dispatch(Pass::<EXACT> { problem, columns, coefficients, start, residuals })
    });
    let total = |column: usize| {
        let mut sum = (0.0, 0.0);
        shares.iter().for_each(|share| sum = add(sum, share[column]));
        sum.0 + sum.1
    };
    (0..columns.len()).map(total).collect()
}

/// The sum of two double-doubles, each a leading part and its error.
#[inline(always)]
fn add(a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
    let (sum, error) = two_sum(pulp::Scalar, a.0, b.0);
    (sum, error + a.1 + b.1)
}

/// Knuth's exact sum: the rounded result and its error.
#[inline(always)]
fn two_sum<S: Simd>(simd: S, a: S::f64s, b: S::f64s) -> (S::f64s, S::f64s) {
    let sum = simd.add_f64s(a, b);
    let from_b = simd.sub_f64s(sum, a);
    (sum, simd.add_f64s(simd.sub_f64s(a, simd.sub_f64s(sum, from_b)), simd.sub_f64s(b, from_b)))
}

/// `total + a b`, in double-double if `EXACT`.
#[inline(always)]
fn add_product<S: Simd, const EXACT: bool>(
    simd: S,
    total: (S::f64s, S::f64s),
    a: S::f64s,
    b: S::f64s,
) -> (S::f64s, S::f64s) {
    if !EXACT {
        return (simd.mul_add_e_f64s(a, b, total.0), total.1);
    }
    let product = simd.mul_f64s(a, b);
    let lost = simd.mul_add_f64s(a, b, simd.neg_f64s(product));
    let (sum, error) = two_sum(simd, total.0, product);
    (sum, simd.add_f64s(total.1, simd.add_f64s(error, lost)))
}

/// One share of the rows.
struct Pass<'a, const EXACT: bool> {
    problem: &'a Problem<'a>,
    columns: &'a [usize],
    coefficients: &'a [f64],
    start: usize,
    residuals: &'a mut [f64],
}

impl<const EXACT: bool> WithSimd for Pass<'_, EXACT> {
    type Output = Vec<(f64, f64)>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { problem, columns, coefficients, start, residuals } = self;
        let design: &dyn RowBlocks = problem.design;
        let padded = residuals.len().min(BLOCK_ROWS).next_multiple_of(S::F64_LANES);
        let mut buffers = vec![0.0; (STREAMS + 2) * padded];
        let (scratch, parts) = buffers.split_at_mut(STREAMS * padded);
        let (leading, error) = parts.split_at_mut(padded);
        let zero = simd.splat_f64s(0.0);
        let mut sums = vec![(zero, zero); columns.len()];
        for (index, residuals) in residuals.chunks_mut(BLOCK_ROWS).enumerate() {
            let (first, count) = (start + index * BLOCK_ROWS, residuals.len());
            leading[..count].copy_from_slice(&problem.response[first..first + count]);
            leading[count..].fill(0.0);
            error.fill(0.0);
            let ((groups, others), (multiples, other_multiples)) =
                (columns.as_chunks::<STREAMS>(), coefficients.as_chunks::<STREAMS>());
            for (group, multiples) in groups.iter().zip(multiples) {
                let values = side_by_side(scratch, count, |at, part| design.block(group[at], first, part));
                subtract_multiples::<S, EXACT, STREAMS>(simd, leading, error, multiples, values);
            }
            for (&column, &multiple) in others.iter().zip(other_multiples) {
                let values = design.block(column, first, &mut scratch[..count]);
                subtract_multiples::<S, EXACT, 1>(simd, leading, error, &[multiple], [values]);
            }
            for ((residual, leading), error) in residuals.iter_mut().zip(&mut *leading).zip(&mut *error) {
                (*leading, *error) = two_sum(pulp::Scalar, *leading, *error);
                *residual = *leading;
            }
            if let Some(weights) = problem.weights {
                for ((leading, error), weight) in leading.iter_mut().zip(&mut *error).zip(&weights[first..]) {
                    let product = *leading * weight;
                    (*leading, *error) = (product, error.mul_add(*weight, leading.mul_add(*weight, -product)));
                }
            }
            for (&column, sum) in columns.iter().zip(&mut sums) {
                *sum =
                    add_dot::<S, EXACT>(simd, *sum, leading, error, design.block(column, first, &mut scratch[..count]));
            }
        }
        let mut totals = Vec::with_capacity(sums.len());
        for (leading, error) in sums {
            let lanes: &[f64] = bytemuck::cast_slice(std::slice::from_ref(&leading));
            totals.push(lanes.iter().fold((0.0, simd.reduce_sum_f64s(error)), |sum, &lane| add(sum, (lane, 0.0))));
        }
        totals
    }
}

/// Takes a multiple of each column from a double-double vector, which is padded to whole lanes.
#[inline(always)]
fn subtract_multiples<S: Simd, const EXACT: bool, const N: usize>(
    simd: S,
    leading: &mut [f64],
    error: &mut [f64],
    multiples: &[f64; N],
    columns: [&[f64]; N],
) {
    let (leading, error) = (S::as_mut_simd_f64s(leading).0, S::as_mut_simd_f64s(error).0);
    let whole = columns[0].len() / S::F64_LANES;
    let (mut bodies, mut factors) = ([S::as_simd_f64s(columns[0]).0; N], [simd.splat_f64s(0.0); N]);
    for at in 0..N {
        (bodies[at], factors[at]) = (&S::as_simd_f64s(columns[at]).0[..whole], simd.splat_f64s(-multiples[at]));
    }
    for (lane, (leading, error)) in leading[..whole].iter_mut().zip(&mut error[..whole]).enumerate() {
        let mut total = (*leading, *error);
        for (body, &factor) in bodies.iter().zip(&factors) {
            total = add_product::<S, EXACT>(simd, total, factor, body[lane]);
        }
        (*leading, *error) = total;
    }
    for (column, factor) in columns.into_iter().zip(factors) {
        if let tail @ [_, ..] = S::as_simd_f64s(column).1 {
            let total = (leading[whole], error[whole]);
            (leading[whole], error[whole]) = add_product::<S, EXACT>(simd, total, factor, simd.partial_load_f64s(tail));
        }
    }
}

/// Adds the dot product of `values` and a padded double-double vector to `sum`, lane by lane.
#[inline(always)]
fn add_dot<S: Simd, const EXACT: bool>(
    simd: S,
    mut sum: (S::f64s, S::f64s),
    leading: &[f64],
    error: &[f64],
    values: &[f64],
) -> (S::f64s, S::f64s) {
    let (leading, error) = (S::as_simd_f64s(leading).0, S::as_simd_f64s(error).0);
    let (body, tail) = S::as_simd_f64s(values);
    let mut small = simd.splat_f64s(0.0);
    for ((&leading, &error), &value) in leading.iter().zip(error).zip(body) {
        sum = add_product::<S, EXACT>(simd, sum, leading, value);
        small = simd.mul_add_f64s(error, value, small);
    }
    if !tail.is_empty() {
        let value = simd.partial_load_f64s(tail);
        sum = add_product::<S, EXACT>(simd, sum, leading[body.len()], value);
        small = simd.mul_add_f64s(error[body.len()], value, small);
    }
    (sum.0, simd.add_f64s(sum.1, small))
}
