//! Networks of any depth, trained by following the gradient: Günther and Fritsch (2010), "neuralnet: training of
//! neural networks".
//!
//! Training stops when every partial derivative of the error is below a threshold. The weights are listed layer by
//! layer and unit by unit, each unit's bias first.

mod rules;
#[cfg(test)]
mod tests;

pub use rules::{Limits, Rule};

use super::elementwise::exp_on_one_thread;
use super::linalg::{Matrix, View, product, product_into};
use super::{Failure, check_interrupt};

/// A function of whole vectors that gives its values and its derivatives. An error's second argument is the target.
pub type Differentiable<'a> = &'a dyn Fn(&[f64], &[f64]) -> Result<[Vec<f64>; 2], Failure>;

#[derive(Clone, Copy)]
pub enum Activation<'a> {
    Logistic,
    Tanh,
    Custom(Differentiable<'a>),
}

#[derive(Clone, Copy)]
pub enum Loss<'a> {
    /// Half the sum of squares.
    Squares,
    CrossEntropy,
    Custom(Differentiable<'a>),
}

pub struct Layers<'a> {
    /// The number of units in each layer, from the inputs to the outputs.
    pub sizes: Vec<usize>,
    pub activation: Activation<'a>,
    pub linear_output: bool,
}

/// Every unit's value for every case.
pub struct Pass {
    /// One matrix for each layer. All but the last begin with a column of ones.
    pub values: Vec<Matrix>,
    /// The activation's derivative, for each layer after the inputs.
    slopes: Vec<Vec<f64>>,
}

impl Pass {
    pub fn outputs(&self) -> &Matrix {
        &self.values[self.slopes.len()]
    }
}

pub struct Goal<'a> {
    pub targets: &'a [f64],
    pub loss: Loss<'a>,
    pub threshold: f64,
    pub max_steps: f64,
    /// The positions of the weights that may change.
    pub free: &'a [usize],
}

pub struct Progress {
    pub steps: usize,
    pub largest_slope: f64,
    pub error: f64,
}

impl Layers<'_> {
    pub fn weight_count(&self) -> usize {
        self.sizes.windows(2).map(|pair| (pair[0] + 1) * pair[1]).sum()
    }

    /// The weights into each layer, with one column for each unit.
    pub fn split<'w>(&self, mut weights: &'w [f64]) -> Vec<View<'w>> {
        let take = |pair: &[usize]| {
            let (layer, rest) = weights.split_at((pair[0] + 1) * pair[1]);
            weights = rest;
            View::new(layer, pair[0] + 1, pair[1])
        };
        self.sizes.windows(2).map(take).collect()
    }

    pub fn evaluate(&self, weights: &[f64], x: View) -> Result<Pass, Failure> {
        let (rows, depth) = (x.rows(), self.sizes.len() - 1);
        let ones = |(layer, size): (usize, &usize)| Matrix::from_element(rows, size + usize::from(layer < depth), 1.0);
        let slopes = self.sizes[1..].iter().map(|size| vec![1.0; rows * size]).collect();
        let mut pass = Pass { values: self.sizes.iter().enumerate().map(ones).collect(), slopes };
        pass.values[0].as_mut_slice()[rows..].copy_from_slice(&x.to_vec());
        self.forward(weights, &mut pass)?;
        Ok(pass)
    }

    fn forward(&self, weights: &[f64], pass: &mut Pass) -> Result<(), Failure> {
        for (layer, (weights, slopes)) in self.split(weights).into_iter().zip(&mut pass.slopes).enumerate() {
            let (before, after) = pass.values.split_at_mut(layer + 1);
            let ones = after[0].len() - slopes.len();
            let values = &mut after[0].as_mut_slice()[ones..];
            product_into(values, &before[layer], weights);
            match self.activation {
                _ if self.linear_output && layer + 2 == self.sizes.len() => {}
                Activation::Logistic => {
                    values.iter_mut().for_each(|value| *value = -*value);
                    exp_on_one_thread(values);
                    for (value, slope) in values.iter_mut().zip(slopes) {
                        *value = 1.0 / (1.0 + *value);
                        *slope = *value * (1.0 - *value);
                    }
                }
                Activation::Tanh => {
                    for (value, slope) in values.iter_mut().zip(slopes) {
                        *value = value.tanh();
                        *slope = 1.0 - *value * *value;
                    }
                }
                Activation::Custom(function) => {
                    let [results, derivatives] = function(values, &[])?;
                    values.copy_from_slice(&results);
                    *slopes = derivatives;
                }
            }
        }
        Ok(())
    }

    /// Carries derivatives with respect to the outputs' sums back to those of layer `stop`, showing each to `visit`.
    fn backward(
        &self,
        weights: &[f64],
        pass: &Pass,
        mut errors: Matrix,
        stop: usize,
        visit: &mut dyn FnMut(usize, &Matrix),
    ) {
        visit(pass.slopes.len(), &errors);
        for (layer, weights) in self.split(weights).into_iter().enumerate().skip(stop).rev() {
            errors = product(&errors, weights.row_block(1..weights.rows()).t());
            if layer > 0 {
                errors
                    .as_mut_slice()
                    .iter_mut()
                    .zip(&pass.slopes[layer - 1])
                    .for_each(|(error, slope)| *error *= slope);
            }
            visit(layer, &errors);
        }
    }

    /// The derivatives of the error with respect to the outputs' sums.
    fn output_errors(&self, pass: &Pass, goal: &Goal) -> Result<Matrix, Failure> {
        let (outputs, slopes) = (pass.outputs(), &pass.slopes[pass.slopes.len() - 1]);
        let cases = outputs.as_slice().iter().zip(goal.targets).zip(slopes);
        let is_logistic = matches!(self.activation, Activation::Logistic) && !self.linear_output;
        let errors = match goal.loss {
            Loss::Squares => cases.map(|((output, target), slope)| (output - target) * slope).collect(),
            Loss::CrossEntropy if is_logistic => cases.map(|((output, target), _)| output - target).collect(),
            Loss::CrossEntropy => {
                cases.map(|((p, target), slope)| ((1.0 - target) / (1.0 - p) - target / p) * slope).collect()
            }
            Loss::Custom(function) => {
                function(outputs.as_slice(), goal.targets)?[1].iter().zip(slopes).map(|(a, b)| a * b).collect()
            }
        };
        Ok(Matrix::from_vec(outputs.nrows(), outputs.ncols(), errors))
    }

    /// Adjusts `weights` until the goal's threshold or its limit of steps is reached. `report` hears of every step.
    pub fn train(
        &self,
        weights: &mut [f64],
        x: View,
        goal: &Goal,
        rule: Rule,
        report: &mut dyn FnMut(usize, f64),
    ) -> Result<Progress, Failure> {
        let (mut pass, mut gradient) = (self.evaluate(weights, x)?, vec![0.0; weights.len()]);
        let (mut learner, mut steps) = (rules::Learner::new(rule, goal.free.len()), 1);
        loop {
            check_interrupt()?;
            let mut end = gradient.len();
            self.backward(weights, &pass, self.output_errors(&pass, goal)?, 1, &mut |layer, errors| {
                let feeding = View::of(&pass.values[layer - 1]);
                let start = end - feeding.columns() * errors.ncols();
                product_into(&mut gradient[start..end], feeding.t(), errors);
                end = start;
            });
            let slopes: Vec<f64> = goal.free.iter().map(|&index| gradient[index]).collect();
            if !slopes.iter().all(|slope| slope.is_finite()) {
                return Err(Failure::invalid("the gradient is not finite: scale the data, or lower the learning rate"));
            }
            let largest_slope = slopes.iter().fold(0.0, |largest: f64, slope| largest.max(slope.abs()));
            if largest_slope <= goal.threshold || steps as f64 >= goal.max_steps {
                return Ok(Progress { steps, largest_slope, error: goal.error(pass.outputs().as_slice())? });
            }
            report(steps, largest_slope);
            learner.step(&slopes, &mut |position, change| weights[goal.free[position]] += change);
            self.forward(weights, &mut pass)?;
            steps += 1;
        }
    }

    /// The derivative of each output's log odds with respect to each input (Intrator and Intrator 2001): a row for each
    /// case, and the inputs of one output side by side.
    pub fn generalized_weights(&self, weights: &[f64], pass: &Pass) -> Vec<f64> {
        let (outputs, mut result) = (pass.outputs(), Vec::new());
        let slopes = View::new(&pass.slopes[pass.slopes.len() - 1], outputs.nrows(), outputs.ncols());
        for output in 0..outputs.ncols() {
            let seed = Matrix::from_fn(outputs.nrows(), outputs.ncols(), |row, unit| {
                let value = outputs[(row, unit)];
                if unit == output { slopes.at(row, unit) / (value * (1.0 - value)) } else { 0.0 }
            });
            self.backward(weights, pass, seed, 0, &mut |layer, errors| {
                if layer == 0 {
                    result.extend_from_slice(errors.as_slice());
                }
            });
        }
        result
    }
}

impl Goal<'_> {
    fn error(&self, outputs: &[f64]) -> Result<f64, Failure> {
        let cases = outputs.iter().zip(self.targets);
        let surprise = |share: f64, probability: f64| if share == 0.0 { 0.0 } else { -share * probability.ln() };
        Ok(match self.loss {
            Loss::Squares => cases.map(|(output, target)| 0.5 * (target - output).powi(2)).sum(),
            Loss::CrossEntropy => {
                cases.map(|(&p, &target)| surprise(target, p) + surprise(1.0 - target, 1.0 - p)).sum()
            }
            Loss::Custom(function) => function(outputs, self.targets)?[0].iter().sum(),
        })
    }
}
