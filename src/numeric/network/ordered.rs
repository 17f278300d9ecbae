//! The passes of a small network, rounded step by step as in GNU R.
//!
//! Training is chaotic, so a fit ends at R's weights only if every gradient has R's very bits. That takes the C library's
//! exponential, sums from left to right with nothing fused, and one case after another.

use super::Network;
use super::batch::Batch;
use crate::numeric::linalg::{Matrix, View, axpy, vectorised};

/// Wider layers and more work gain too much from matrix products to give them up.
const MOST_HIDDEN: usize = 15;
const MOST_WORK: usize = 1 << 19;

impl Network {
    pub(super) fn rounds_as_r(&self, rows: usize) -> bool {
        self.hidden <= MOST_HIDDEN && rows.saturating_mul(self.weight_count()) <= MOST_WORK
    }
}

/// `left * right`, with each sum from left to right.
pub(super) fn product_into(result: &mut [f64], left: &Matrix, right: View) {
    result.fill(0.0);
    for (unit, sums) in result.chunks_exact_mut(left.nrows()).enumerate() {
        right.column(unit).iter().enumerate().for_each(|(at, weight)| axpy(*weight, View::of(left).column(at), sums));
    }
}

impl Batch {
    /// Adds each case's share to the gradient.
    pub(super) fn add_in_order(&mut self, weights: &[f64], gradient: &mut [f64]) {
        let (network, count) = (self.network, self.rows.len());
        let outgoing = network.layers(weights).1;
        self.hidden_errors.fill(0.0);
        for (unit, errors) in self.hidden_errors.as_mut_slice().chunks_exact_mut(count).enumerate() {
            for output in (0..network.outputs).rev() {
                axpy(outgoing.at(1 + unit, output), View::of(&self.output_errors).column(output), errors);
            }
            let values = View::of(&self.units).column(1 + unit);
            errors.iter_mut().zip(values).for_each(|(error, value)| *error *= value * (1.0 - value));
        }
        let (first, second) = gradient.split_at_mut(network.first_layer_size());
        add_cases(first, &self.inputs, &self.hidden_errors);
        add_cases(second, &self.units, &self.output_errors);
    }
}

/// `slopes += sources' errors`. Each sum is a chain of additions, so four of them run side by side.
fn add_cases(slopes: &mut [f64], sources: &Matrix, errors: &Matrix) {
    let (sources, errors, width) = (View::of(sources), View::of(errors), sources.ncols());
    let last = slopes.len().saturating_sub(1);
    vectorised(
        #[inline(always)]
        || {
            for (group, slopes) in slopes.chunks_mut(4).enumerate() {
                let factors = [0, 1, 2, 3].map(|lane| (4 * group + lane).min(last)).map(|at| {
                    (&sources.column(at % width)[..sources.rows()], &errors.column(at / width)[..sources.rows()])
                });
                let mut sums = [0, 1, 2, 3].map(|lane| slopes.get(lane).copied().unwrap_or(0.0));
                for row in 0..sources.rows() {
                    sums.iter_mut().zip(&factors).for_each(|(sum, (source, error))| *sum += error[row] * source[row]);
                }
                slopes.iter_mut().zip(sums).for_each(|(slope, sum)| *slope = sum);
            }
        },
    );
}
