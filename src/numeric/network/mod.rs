//! Feed-forward networks with one hidden layer: Ripley (1996), *Pattern Recognition and Neural Networks*, chapter 5.
//!
//! Training minimises `sum(case weight * loss) + sum(decay * weight^2)` by the variable metric method. The weights are
//! listed unit by unit: a hidden unit has its bias and the inputs; an output has its bias, the hidden units, and the
//! inputs again if there are skip-layer connections.

mod batch;
mod curve;
mod hessian;
mod ordered;
mod output;
mod sigmoid;
#[cfg(test)]
mod tests;

use batch::Batch;
pub use output::Output;
use rayon::prelude::*;

use super::Failure;
use super::linalg::{Matrix, View, axpy};
use super::optimise::bfgs::{self, Objective, Outcome, Settings};

#[derive(Clone, Copy, Debug)]
pub struct Network {
    pub inputs: usize,
    pub hidden: usize,
    pub outputs: usize,
    pub skip: bool,
    pub output: Output,
}

impl Network {
    /// The number of weights into each output.
    pub fn fan_in(&self) -> usize {
        1 + self.hidden + if self.skip { self.inputs } else { 0 }
    }

    fn is_curve(&self) -> bool {
        self.inputs == 1 && self.outputs == 1
    }

    fn first_layer_size(&self) -> usize {
        (1 + self.inputs) * self.hidden
    }

    pub fn weight_count(&self) -> usize {
        self.first_layer_size() + self.fan_in() * self.outputs
    }

    /// The weights of the two layers, with one column for each unit.
    fn layers<'a>(&self, weights: &'a [f64]) -> (View<'a>, View<'a>) {
        let (first, second) = weights.split_at(self.first_layer_size());
        (View::new(first, 1 + self.inputs, self.hidden), View::new(second, self.fan_in(), self.outputs))
    }

    /// The outputs for each row of `x`, or the values of the hidden units.
    pub fn predict(&self, weights: &[f64], x: View, hidden: bool) -> Matrix {
        let mut result = Matrix::zeros(x.rows(), if hidden { self.hidden } else { self.outputs });
        for rows in batch::ranges(x.rows()) {
            let mut batch = Batch::new(*self, x, rows.clone());
            batch.forward(weights);
            let values = if hidden { batch.hidden() } else { batch.outputs() };
            for (index, column) in result.as_mut_slice().chunks_exact_mut(x.rows()).enumerate() {
                column[rows.clone()].copy_from_slice(values.column(index));
            }
        }
        result
    }
}

/// The training set.
#[derive(Clone, Copy)]
pub struct Cases<'a> {
    pub x: View<'a>,
    pub targets: View<'a>,
    pub weights: &'a [f64],
}

pub struct Training<'a> {
    network: Network,
    cases: Cases<'a>,
    /// One for each weight.
    decay: &'a [f64],
    batches: Vec<Batch>,
}

impl<'a> Training<'a> {
    pub fn new(network: Network, cases: Cases<'a>, decay: &'a [f64]) -> Self {
        let batches = batch::ranges(cases.x.rows()).map(|rows| Batch::new(network, cases.x, rows)).collect();
        Self { network, cases, decay, batches }
    }

    /// Moves the weights at the positions `free` to a local minimum. `report` is as in [`Objective::report`].
    pub fn run(
        &mut self,
        weights: &mut [f64],
        free: &[usize],
        settings: Settings,
        report: &dyn Fn(usize, f64),
    ) -> Result<Outcome, Failure> {
        let mut point: Vec<f64> = free.iter().map(|&index| weights[index]).collect();
        let mut search = Search { training: self, weights, free, report };
        let outcome = bfgs::minimise(&mut search, &mut point, settings)?;
        search.place(&point);
        Ok(outcome)
    }

    fn each_batch(&mut self, work: &(dyn Fn(&mut Batch) + Sync)) {
        if self.batches.len() > 1 && self.cases.x.rows() * self.decay.len() >= 1 << 18 {
            self.batches.par_iter_mut().for_each(work);
        } else {
            self.batches.iter_mut().for_each(work);
        }
    }

    pub fn value(&mut self, weights: &[f64]) -> f64 {
        let cases = self.cases;
        self.each_batch(&|batch| {
            batch.forward(weights);
            batch.compare(cases);
        });
        let penalty: f64 = weights.iter().zip(self.decay).map(|(weight, decay)| decay * weight * weight).sum();
        self.batches.iter().map(|batch| batch.loss).sum::<f64>() + penalty
    }

    /// At the weights of the latest `value`.
    pub fn gradient(&mut self, weights: &[f64]) -> Vec<f64> {
        let mut gradient: Vec<f64> =
            weights.iter().zip(self.decay).map(|(weight, decay)| 2.0 * decay * weight).collect();
        if self.network.rounds_as_r(self.cases.x.rows()) {
            self.batches.iter_mut().for_each(|batch| batch.add_in_order(weights, &mut gradient));
        } else {
            self.each_batch(&|batch| batch.backward(weights));
            self.batches.iter().for_each(|batch| axpy(1.0, &batch.gradient, &mut gradient));
        }
        gradient
    }
}

/// The training criterion as a function of the free weights.
struct Search<'s, 'a> {
    training: &'s mut Training<'a>,
    weights: &'s mut [f64],
    free: &'s [usize],
    report: &'s dyn Fn(usize, f64),
}

impl Search<'_, '_> {
    fn place(&mut self, point: &[f64]) {
        self.free.iter().zip(point).for_each(|(&index, &weight)| self.weights[index] = weight);
    }
}

impl Objective for Search<'_, '_> {
    type Error = Failure;

    fn rounds_as_r(&self) -> bool {
        self.training.network.rounds_as_r(self.training.cases.x.rows())
    }

    fn value(&mut self, point: &[f64]) -> Result<f64, Failure> {
        self.place(point);
        Ok(self.training.value(self.weights))
    }

    fn gradient(&mut self, _: &[f64], gradient: &mut [f64]) -> Result<(), Failure> {
        let whole = self.training.gradient(self.weights);
        gradient.iter_mut().zip(self.free).for_each(|(slope, &index)| *slope = whole[index]);
        Ok(())
    }

    fn report(&mut self, iteration: usize, value: f64) {
        (self.report)(iteration, value);
    }
}
