//! Fisher scoring, with the step halved when it leaves the family's range.

use super::Family;
use crate::numeric::least_squares::{self, RowBlocks, Solution};
use crate::numeric::summation::sum;
use crate::numeric::{Failure, check_interrupt};

#[derive(Clone, Copy)]
pub struct Control {
    /// Iteration ends when the deviance changes by less than this share.
    pub epsilon: f64,
    pub most_iterations: usize,
}

impl Control {
    /// The tolerance for aliased columns. It is tight, since the weights may span many orders of magnitude.
    pub fn tolerance(&self) -> f64 {
        (self.epsilon / 1000.0).min(least_squares::DEFAULT_TOLERANCE)
    }
}

/// Every slice has one value for each row.
pub struct Problem<'a, E> {
    pub design: &'a dyn RowBlocks,
    pub response: &'a [f64],
    pub weights: &'a [f64],
    pub offset: &'a [f64],
    pub family: &'a dyn Family<E>,
    pub control: Control,
}

pub struct Start {
    pub predictors: Vec<f64>,
    /// Something to step back towards, should the very first step fail.
    pub coefficients: Option<Vec<f64>>,
}

#[derive(Clone, Copy)]
pub enum Truncation {
    Divergence,
    OutOfBounds,
}

pub struct Fit {
    pub predictors: Vec<f64>,
    pub means: Vec<f64>,
    pub deviance: f64,
    /// The last least squares problem, and its solution.
    pub working_response: Vec<f64>,
    pub working_weights: Vec<f64>,
    pub solution: Solution,
    /// The deviance after each iteration.
    pub history: Vec<f64>,
    /// Why the step was cut short, for each iteration in which it was.
    pub truncations: Vec<Option<Truncation>>,
    pub has_converged: bool,
}

struct Point {
    predictors: Vec<f64>,
    means: Vec<f64>,
    deviance: f64,
}

impl<E: From<Failure>> Problem<'_, E> {
    pub fn fit(&self, start: Start) -> Result<Fit, E> {
        let is_empty = self.design.columns() == 0;
        let mut point = self.at(if is_empty { self.offset.to_vec() } else { start.predictors })?;
        if !self.family.is_valid(&point.predictors, &point.means)?
            || point.predictors.iter().any(|value| !value.is_finite())
        {
            return Err(Failure::invalid("cannot find valid starting values: please specify some").into());
        }
        let (mut previous, mut history, mut truncations) = (start.coefficients, Vec::new(), Vec::new());
        loop {
            check_interrupt()?;
            let (working_response, working_weights) = self.linearise(&point)?;
            let linear = least_squares::Problem {
                design: self.design,
                response: &working_response,
                weights: Some(&working_weights),
            };
            let mut solution = linear.solve(self.control.tolerance());
            let mut coefficients = solution.triangle.unpivot(&solution.coefficients, 0.0);
            let (next, truncation) = self.step(&mut coefficients, previous.as_deref())?;
            let has_converged =
                (next.deviance - point.deviance).abs() / (0.1 + next.deviance.abs()) < self.control.epsilon;
            if !is_empty {
                history.push(next.deviance);
                truncations.push(truncation);
            }
            if has_converged || is_empty || history.len() >= self.control.most_iterations {
                solution.coefficients = solution.triangle.independent().iter().map(|&at| coefficients[at]).collect();
                let Point { predictors, means, deviance } = next;
                return Ok(Fit {
                    predictors,
                    means,
                    deviance,
                    working_response,
                    working_weights,
                    solution,
                    history,
                    truncations,
                    has_converged,
                });
            }
            (point, previous) = (next, Some(coefficients));
        }
    }

    /// `X b` plus the offset.
    pub fn predictors(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut predictors = self.design.times(coefficients);
        predictors.iter_mut().zip(self.offset).for_each(|(predictor, offset)| *predictor += offset);
        predictors
    }

    fn at(&self, predictors: Vec<f64>) -> Result<Point, E> {
        let means = self.family.means(&predictors)?;
        let deviance = sum(&self.family.deviances(self.response, &means, self.weights)?);
        Ok(Point { predictors, means, deviance })
    }

    /// The working response and weights. A row that tells nothing gets weight zero.
    fn linearise(&self, point: &Point) -> Result<(Vec<f64>, Vec<f64>), E> {
        let (mut response, mut weights) =
            (self.family.slopes(&point.predictors)?, self.family.variances(&point.means)?);
        for (row, (working, weight)) in response.iter_mut().zip(&mut weights).enumerate() {
            let (slope, variance) = (*working, *weight);
            (*working, *weight) = if self.weights[row] > 0.0 && slope != 0.0 {
                let change = (self.response[row] - point.means[row]) / slope;
                (point.predictors[row] - self.offset[row] + change, self.weights[row] * slope * slope / variance)
            } else {
                (0.0, 0.0)
            };
        }
        if !response.iter().chain(&weights).all(|value| value.is_finite()) || weights.iter().any(|&weight| weight < 0.0)
        {
            return Err(
                Failure::invalid("NA/NaN/Inf in the working weights: the variance is zero or not finite").into()
            );
        }
        Ok((response, weights))
    }

    /// Moves `coefficients` half way back to the `previous` ones until they are valid.
    fn step(&self, coefficients: &mut [f64], previous: Option<&[f64]>) -> Result<(Point, Option<Truncation>), E> {
        let mut truncation = None;
        for _ in 0..=2 * self.control.most_iterations {
            let point = self.at(self.predictors(coefficients))?;
            let fault = match point.deviance.is_finite() {
                true if self.family.is_valid(&point.predictors, &point.means)? => return Ok((point, truncation)),
                true => Truncation::OutOfBounds,
                false => Truncation::Divergence,
            };
            let Some(previous) = previous else {
                return Err(Failure::invalid(
                    "no valid set of coefficients has been found: please supply starting values",
                )
                .into());
            };
            truncation.get_or_insert(fault);
            coefficients.iter_mut().zip(previous).for_each(|(value, old)| *value = (*value + old) / 2.0);
        }
        Err(Failure::invalid("inner loop: cannot correct step size").into())
    }
}
