//! Least squares on few rows, rounded step by step as in GNU R.
//!
//! The results of a designed experiment often fall exactly between two printed numbers, as 245.875 does, and then the
//! last bit picks the digit. So short columns are summed in one fixed order on every processor, which is that of R
//! with OpenBLAS on x86-64, and their plain QR solution stands wherever refinement shows it to be right.

use super::{Problem, Qr, TriangularFactor};
use crate::numeric::linalg::{norm, vectorised};
use crate::numeric::summation::Sum;

/// Columns with fewer rows than this are short.
pub(super) const ROWS: usize = 100;

/// Whole blocks of this many rows use fused operations, and the rows left over do not.
const BLOCK: usize = 16;

/// A coefficient with a smaller relative error needs no refinement.
const ACCURATE: f64 = 1e-13;

/// The Euclidean length, correctly rounded.
pub(super) fn length(x: &[f64]) -> f64 {
    let root = norm(x);
    if !(1e-140..1e140).contains(&root) {
        return root;
    }
    let mut excess = Sum::default();
    for (value, sign) in x.iter().map(|&value| (value, 1.0)).chain([(root, -1.0)]) {
        let square = value * value;
        excess.add(sign * square);
        excess.add(sign * value.mul_add(value, -square));
    }
    root + excess.total() / (2.0 * root)
}

/// Applies `I - v v' / v[0]` to the last rows of each column.
pub(super) fn reflect(vector: &[f64], matrix: &mut [f64], rows: usize) {
    vectorised(
        #[inline(always)]
        || {
            for column in matrix.chunks_exact_mut(rows) {
                let column = &mut column[rows - vector.len()..];
                let (multiple, fused) = (-dot(vector, column) / vector[0], vector.len() / BLOCK * BLOCK);
                for (value, direction) in column[..fused].iter_mut().zip(vector) {
                    *value = multiple.mul_add(*direction, *value);
                }
                for (value, direction) in column[fused..].iter_mut().zip(&vector[fused..]) {
                    *value += multiple * direction;
                }
            }
        },
    );
}

#[inline(always)]
fn dot(x: &[f64], y: &[f64]) -> f64 {
    let ((x_blocks, x_rest), (y_blocks, y_rest)) = (x.as_chunks::<BLOCK>(), y.as_chunks::<BLOCK>());
    let mut lanes = [0.0; BLOCK];
    for (x, y) in x_blocks.iter().zip(y_blocks) {
        for ((lane, x), y) in lanes.iter_mut().zip(x).zip(y) {
            *lane = x.mul_add(*y, *lane);
        }
    }
    let pair = |at: usize| lanes[at] + lanes[at + 2];
    let half = |at: usize| (pair(at) + pair(at + 4)) + (pair(at + 8) + pair(at + 12));
    x_rest.iter().zip(y_rest).fold(half(0) + half(1), |total, (x, y)| total + x * y)
}

impl Problem<'_> {
    /// Whether each `plain` coefficient is close to the `refined` one, or is zero but for rounding.
    pub(super) fn agrees(&self, triangle: &TriangularFactor, plain: &[f64], refined: &[f64]) -> bool {
        let noise = 8.0 * f64::EPSILON * norm(&self.weighted_response());
        plain.iter().zip(refined).enumerate().all(|(at, (plain, refined))| {
            (plain - refined).abs() <= ACCURATE * refined.abs()
                || plain.abs().max(refined.abs()) * norm(triangle.column(at)) <= noise
        })
    }

    /// The unweighted residuals by the reflections alone. No row has weight zero.
    pub(super) fn plain_residuals(&self, qr: &Qr) -> Vec<f64> {
        let mut residuals = self.weighted_response();
        qr.residuals(&mut residuals);
        residuals.iter_mut().zip(self.weights.unwrap_or_default()).for_each(|(value, weight)| *value /= weight.sqrt());
        residuals
    }
}
