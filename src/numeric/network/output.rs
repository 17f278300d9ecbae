//! The kinds of output unit, each with its loss. Matrices have a row for each case and a column for each output.

use super::sigmoid::sigmoid_in_place;
use crate::numeric::elementwise::exp_on_one_thread;
use crate::numeric::linalg::View;

/// What a certain and wrong answer costs, in place of infinity.
const LEAST_PROBABILITY: f64 = 1e-80;
const IMPOSSIBLE_CLASS: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    /// Squared error.
    Linear,
    /// Logistic units and squared error.
    Logistic,
    /// Logistic units and the Kullback-Leibler distance.
    Entropy,
    /// Class probabilities and the multinomial likelihood; the targets are counts.
    Softmax,
    /// The same, but a target marks the classes to which the case may belong.
    Censored,
}

impl Output {
    /// Turns the sums that enter the units into their values.
    pub(super) fn activate(self, sums: &mut [f64], rows: usize, rounds_as_r: bool) {
        match self {
            Self::Linear => {}
            Self::Logistic | Self::Entropy => sigmoid_in_place(sums, rounds_as_r),
            Self::Softmax | Self::Censored => {
                combine_rows(sums, rows, f64::max, |sum, largest| sum - largest);
                match rounds_as_r {
                    true => sums.iter_mut().for_each(|sum| *sum = sum.exp()),
                    false => exp_on_one_thread(sums),
                }
                combine_rows(sums, rows, |a, b| a + b, |odds, total| odds / total);
            }
        }
    }

    /// The weighted loss. `errors` receives its derivatives with respect to the units' sums.
    pub(super) fn loss(self, values: View, targets: View, weights: &[f64], errors: &mut [f64]) -> f64 {
        let (rows, mut total) = (values.rows(), 0.0);
        if matches!(self, Self::Softmax | Self::Censored) {
            for (row, weight) in weights.iter().enumerate() {
                let classes = (0..values.columns()).map(|class| (values.at(row, class), targets.at(row, class)));
                let surprise = |probability: f64| if probability > 0.0 { -probability.ln() } else { IMPOSSIBLE_CLASS };
                let errors = errors[row..].iter_mut().step_by(rows).zip(classes.clone());
                let observed = classes.filter(|(_, target)| *target > 0.0);
                if self == Self::Softmax {
                    let count: f64 = observed.clone().map(|(_, target)| target).sum();
                    total += weight * observed.map(|(value, target)| target * surprise(value)).sum::<f64>();
                    errors.for_each(|(error, (value, target))| *error = weight * (count * value - target));
                } else {
                    let possible = observed.map(|(value, _)| value).sum::<f64>();
                    total += weight * surprise(possible);
                    let share =
                        |value: f64, target: f64| if target > 0.0 && value > 0.0 { value / possible } else { 0.0 };
                    errors.for_each(|(error, (value, target))| *error = weight * (value - share(value, target)));
                }
            }
            return total;
        }
        for (unit, errors) in errors.chunks_exact_mut(rows).enumerate() {
            for (((error, &value), &target), weight) in
                errors.iter_mut().zip(values.column(unit)).zip(targets.column(unit)).zip(weights)
            {
                let miss = value - target;
                let (loss, slope) = match self {
                    Self::Linear => (miss * miss, 2.0 * miss),
                    Self::Logistic => (miss * miss, 2.0 * miss * (value * (1.0 - value))),
                    _ => (divergence(target, value) + divergence(1.0 - target, 1.0 - value), miss),
                };
                total += weight * loss;
                *error = weight * slope;
            }
        }
        total
    }

    /// The second derivative of one case's loss with respect to the sums of two units.
    pub(super) fn curvature(self, values: &[f64], targets: &[f64], first: usize, second: usize) -> f64 {
        let (same, value) = (f64::from(first == second), values[first]);
        let (slope, covariance) = (value * (1.0 - value), |a: f64, b: f64| a * (same - b));
        match self {
            Self::Linear => 2.0 * same,
            Self::Logistic => 2.0 * same * slope * (slope + (value - targets[first]) * (1.0 - 2.0 * value)),
            Self::Entropy => same * slope,
            Self::Softmax => targets.iter().sum::<f64>() * covariance(value, values[second]),
            Self::Censored => {
                let possible = |class: usize| if targets[class] > 0.0 { values[class] } else { 0.0 };
                let total: f64 = (0..values.len()).map(possible).sum();
                covariance(value, values[second]) - covariance(possible(first) / total, possible(second) / total)
            }
        }
    }
}

fn divergence(target: f64, probability: f64) -> f64 {
    if target > 0.0 {
        -target * (if probability > 0.0 { probability / target } else { LEAST_PROBABILITY }).ln()
    } else {
        0.0
    }
}

/// Reduces each row with `gather`, and replaces each entry by `apply(entry, result)`.
#[inline]
fn combine_rows(values: &mut [f64], rows: usize, gather: fn(f64, f64) -> f64, apply: fn(f64, f64) -> f64) {
    let mut results = values[..rows].to_vec();
    for column in values.chunks_exact(rows).skip(1) {
        results.iter_mut().zip(column).for_each(|(result, value)| *result = gather(*result, *value));
    }
    for column in values.chunks_exact_mut(rows) {
        column.iter_mut().zip(&results).for_each(|(value, result)| *value = apply(*value, *result));
    }
}
