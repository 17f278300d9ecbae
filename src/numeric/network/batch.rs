//! The forward and backward passes over as many cases as stay in cache, written as matrix products.

use std::ops::Range;

use super::sigmoid::sigmoid_in_place;
use super::{Cases, Network, curve, ordered};
use crate::numeric::linalg::{Matrix, View, product_into, transpose, transposed_times_vector, vectorised};

const ROWS: usize = 256;

pub(super) fn ranges(rows: usize) -> impl Iterator<Item = Range<usize>> {
    (0..rows).step_by(ROWS).map(move |start| start..rows.min(start + ROWS))
}

pub(super) struct Batch {
    pub network: Network,
    is_ordered: bool,
    pub rows: Range<usize>,
    /// What feeds the hidden units: a column of ones, then the inputs.
    pub inputs: Matrix,
    inputs_transposed: Matrix,
    /// What feeds the outputs: ones, the hidden units, and the inputs if they skip the layer.
    pub units: Matrix,
    outputs: Matrix,
    /// The derivatives of the loss with respect to the sums that enter each layer.
    pub output_errors: Matrix,
    pub hidden_errors: Matrix,
    pub loss: f64,
    pub gradient: Vec<f64>,
}

impl Batch {
    pub fn new(network: Network, x: View, rows: Range<usize>) -> Self {
        let is_ordered = network.rounds_as_r(x.rows());
        let (count, x) = (rows.len(), x.row_block(rows.clone()).to_vec());
        let after_ones = |ones: usize, rest: &[f64]| {
            Matrix::from_vec(count, ones + rest.len() / count, [&vec![1.0; count * ones], rest].concat())
        };
        let inputs = after_ones(1, &x);
        Self {
            network,
            is_ordered,
            rows,
            inputs_transposed: transpose(View::of(&inputs)),
            inputs,
            units: after_ones(1 + network.hidden, if network.skip { &x } else { &[] }),
            outputs: Matrix::zeros(count, network.outputs),
            output_errors: Matrix::zeros(count, network.outputs),
            hidden_errors: Matrix::zeros(count, network.hidden),
            loss: 0.0,
            gradient: vec![0.0; network.weight_count()],
        }
    }

    pub fn hidden(&self) -> View<'_> {
        View::of(&self.units).column_block(1..1 + self.network.hidden)
    }

    pub fn outputs(&self) -> View<'_> {
        View::of(&self.outputs)
    }

    pub fn forward(&mut self, weights: &[f64]) {
        let (count, (first, second)) = (self.rows.len(), self.network.layers(weights));
        let hidden = &mut self.units.as_mut_slice()[count..][..count * self.network.hidden];
        let multiply = |result: &mut [f64], left: &Matrix, right: View| match self.is_ordered {
            true => ordered::product_into(result, left, right),
            false => product_into(result, left, right),
        };
        if self.network.is_curve() && !self.is_ordered {
            curve::forward(first, View::of(&self.inputs).column(1), hidden);
        } else {
            multiply(hidden, &self.inputs, first);
            sigmoid_in_place(hidden, self.is_ordered);
        }
        multiply(self.outputs.as_mut_slice(), &self.units, second);
        self.network.output.activate(self.outputs.as_mut_slice(), count, self.is_ordered);
    }

    pub fn compare(&mut self, cases: Cases) {
        let (targets, weights) = (cases.targets.row_block(self.rows.clone()), &cases.weights[self.rows.clone()]);
        self.loss =
            self.network.output.loss(View::of(&self.outputs), targets, weights, self.output_errors.as_mut_slice());
    }

    pub fn backward(&mut self, weights: &[f64]) {
        let Network { hidden, inputs, .. } = self.network;
        let (first, second) = self.gradient.split_at_mut(self.network.first_layer_size());
        if self.network.is_curve() {
            let (x, errors) = (View::of(&self.inputs).column(1), self.output_errors.as_slice());
            return curve::backward(&weights[first.len()..], x, View::of(&self.units), errors, [first, second]);
        }
        product_into(second, View::of(&self.units).t(), &self.output_errors);
        let errors = self.hidden_errors.as_mut_slice();
        product_into(errors, &self.output_errors, self.network.layers(weights).1.row_block(1..1 + hidden).t());
        let values = &self.units.as_slice()[self.rows.len()..];
        vectorised(
            #[inline(always)]
            || errors.iter_mut().zip(values).for_each(|(error, value)| *error *= value * (1.0 - value)),
        );
        if inputs >= 4 {
            return product_into(first, &self.inputs_transposed, &self.hidden_errors);
        }
        // So few inputs would leave most of a vector register empty.
        let mut slopes = vec![0.0; hidden];
        for input in 0..=inputs {
            transposed_times_vector(View::of(&self.hidden_errors), View::of(&self.inputs).column(input), &mut slopes);
            first.chunks_exact_mut(1 + inputs).zip(&slopes).for_each(|(unit, slope)| unit[input] = *slope);
        }
    }
}
