//! The exact second derivatives of the training criterion: Ripley (1996), section 5.3.

use super::{Batch, Training};
use crate::numeric::linalg::{Matrix, View, axpy, column_mut, dot};
use crate::numeric::{Failure, check_interrupt};

impl Training<'_> {
    pub fn hessian(&mut self, weights: &[f64]) -> Result<Matrix, Failure> {
        self.value(weights);
        let mut hessian = Matrix::zeros(weights.len(), weights.len());
        self.decay.iter().enumerate().for_each(|(index, decay)| hessian[(index, index)] = 2.0 * decay);
        for batch in &self.batches {
            check_interrupt()?;
            (0..batch.rows.len()).for_each(|row| self.add_case(batch, row, weights, &mut hessian));
        }
        hessian.fill_upper_triangle_with_lower_triangle();
        Ok(hessian)
    }

    /// Adds to the lower triangle the loss's curvature in the output sums, and the sums' own curvature in the weights.
    fn add_case(&self, batch: &Batch, row: usize, weights: &[f64], hessian: &mut Matrix) {
        let (network, case) = (self.network, batch.rows.start + row);
        let row_of =
            |matrix: View, row: usize| Vec::from_iter((0..matrix.columns()).map(|column| matrix.at(row, column)));
        let (inputs, units) = (row_of(View::of(&batch.inputs), row), row_of(View::of(&batch.units), row));
        let (values, targets) = (row_of(batch.outputs(), row), row_of(self.cases.targets, case));
        let (errors, second) = (row_of(View::of(&batch.output_errors), row), network.layers(weights).1);
        let first_weight_of = |output: usize| network.first_layer_size() + output * network.fan_in();
        let slope_of = |unit: usize| units[1 + unit] * (1.0 - units[1 + unit]);

        let mut jacobian = Matrix::zeros(weights.len(), network.outputs);
        for output in 0..network.outputs {
            let column = column_mut(&mut jacobian, output);
            for (unit, part) in column.chunks_exact_mut(inputs.len()).take(network.hidden).enumerate() {
                axpy(second.at(1 + unit, output) * slope_of(unit), &inputs, part);
            }
            column[first_weight_of(output)..][..units.len()].copy_from_slice(&units);
        }
        let jacobian = View::of(&jacobian);
        for output in 0..network.outputs {
            let mut bent = vec![0.0; weights.len()];
            for other in 0..network.outputs {
                let curvature = network.output.curvature(&values, &targets, output, other);
                axpy(self.cases.weights[case] * curvature, jacobian.column(other), &mut bent);
            }
            for (index, &slope) in jacobian.column(output).iter().enumerate().filter(|(_, slope)| **slope != 0.0) {
                axpy(slope, &bent[index..], &mut column_mut(hessian, index)[index..]);
            }
        }
        for unit in 0..network.hidden {
            let bend = dot(&errors, &row_of(second, 1 + unit)) * slope_of(unit) * (1.0 - 2.0 * units[1 + unit]);
            for (index, input) in inputs.iter().enumerate() {
                let column = column_mut(hessian, unit * inputs.len() + index);
                axpy(bend * input, &inputs, &mut column[unit * inputs.len()..][..inputs.len()]);
                for (output, error) in errors.iter().enumerate() {
                    column[first_weight_of(output) + 1 + unit] += error * slope_of(unit) * input;
                }
            }
        }
    }
}
