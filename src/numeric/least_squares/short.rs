//! Least squares on few rows, rounded step by step as in GNU R.
//!
//! The results of a designed experiment often fall exactly between two printed numbers, as 245.875 does, and then the
//! last bit picks the digit. So short columns are summed in R's order, and their plain QR solution stands wherever
//! refinement shows it to be right.

use super::{Problem, Qr, TriangularFactor};
use crate::numeric::linalg::fixed_order::{axpy, dot};
use crate::numeric::linalg::{norm, vectorised};

/// Columns with fewer rows than this are short.
pub(super) const ROWS: usize = 101;

/// A coefficient with a smaller relative error needs no refinement: any, and one whose error the fit cannot feel.
const ACCURATE: [f64; 2] = [2e-14, 1e-13];

/// Applies `I - v v' / v[0]` to the last rows of each column.
pub(super) fn reflect(vector: &[f64], matrix: &mut [f64], rows: usize) {
    vectorised(
        #[inline(always)]
        || {
            // The sums of several columns are independent, so the processor overlaps them.
            const GROUP: usize = 8;
            let top = rows - vector.len();
            for group in matrix.chunks_mut(GROUP * rows) {
                let mut multiples = [0.0; GROUP];
                for (multiple, column) in multiples.iter_mut().zip(group.chunks_exact(rows)) {
                    *multiple = -dot(vector, &column[top..]) / vector[0];
                }
                for (multiple, column) in multiples.iter().zip(group.chunks_exact_mut(rows)) {
                    axpy(*multiple, vector, &mut column[top..]);
                }
            }
        },
    );
}

impl Problem<'_> {
    /// Whether each `plain` coefficient is close to the `refined` one, or is zero but for rounding.
    pub(super) fn agrees(&self, triangle: &TriangularFactor, plain: &[f64], refined: &[f64]) -> bool {
        let noise = 8.0 * f64::EPSILON * norm(&self.weighted_response());
        plain.iter().zip(refined).enumerate().all(|(at, (plain, refined))| {
            let (error, is_noise) = ((plain - refined).abs(), |size: f64| size * norm(triangle.column(at)) <= noise);
            error <= ACCURATE[usize::from(is_noise(error))] * refined.abs() || is_noise(plain.abs().max(refined.abs()))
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
