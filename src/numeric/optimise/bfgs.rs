//! The variable metric method: Nash (1990), *Compact Numerical Methods for Computers*, Algorithm 21.
//!
//! It keeps the Broyden-Fletcher-Goldfarb-Shanno approximation to the inverse Hessian, backtracks to the first
//! acceptable point, and falls back on steepest descent whenever that approximation stops helping.

use crate::numeric::linalg::{dot, vectorised};
use crate::numeric::{Failure, check_interrupt};

pub(super) const STEP_REDUCTION: f64 = 0.2;
/// The share of the decrease promised by the slope that a step must achieve.
pub(super) const SUFFICIENT_DECREASE: f64 = 1e-4;
/// A move too small to change a number of this size is no move.
const YARDSTICK: f64 = 10.0;

pub trait Objective {
    type Error: From<Failure>;

    /// Whether the values have R's very bits, so that the search is worth rounding as R's does.
    fn rounds_as_r(&self) -> bool {
        true
    }

    fn value(&mut self, point: &[f64]) -> Result<f64, Self::Error>;

    /// Always called at the point of the latest `value`, whose work it may reuse.
    fn gradient(&mut self, point: &[f64], gradient: &mut [f64]) -> Result<(), Self::Error>;

    /// Hears of the initial value as iteration 0, and then of the end of every line search.
    fn report(&mut self, _iteration: usize, _value: f64) {}

    /// Hears the running commentary of the other methods, in R's words.
    fn trace(&mut self, _text: std::fmt::Arguments) {}
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub max_iterations: usize,
    pub absolute_tolerance: f64,
    pub relative_tolerance: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub value: f64,
    pub value_count: usize,
    /// Also the number of iterations.
    pub gradient_count: usize,
    pub converged: bool,
}

impl Outcome {
    /// The last two lines of R's trace.
    pub fn final_report(&self) -> String {
        let verdict = if self.converged {
            "converged".into()
        } else {
            format!("stopped after {} iterations", self.gradient_count)
        };
        format!("final  value {:.6} \n{verdict}\n", self.value)
    }
}

/// R's line of trace for [`Objective::report`], when it shows every `period`-th iteration.
pub fn progress_report(iteration: usize, value: f64, period: usize) -> Option<String> {
    match iteration {
        0 => Some(format!("initial  value {value:.6} \n")),
        _ => iteration.is_multiple_of(period).then(|| format!("iter{iteration:4} value {value:.6}\n")),
    }
}

/// Moves `point` to a local minimum.
pub fn minimise<O: Objective>(objective: &mut O, point: &mut [f64], settings: Settings) -> Result<Outcome, O::Error> {
    let size = point.len();
    let mut latest = objective.value(point)?;
    if settings.max_iterations == 0 {
        return Ok(Outcome { value: latest, value_count: 0, gradient_count: 0, converged: true });
    }
    if !latest.is_finite() {
        return Err(Failure::invalid("initial value in 'vmmin' is not finite").into());
    }
    objective.report(0, latest);
    let mut outcome = Outcome { value: latest, value_count: 1, gradient_count: 1, converged: false };
    let (mut origin, mut gradient, mut change) = (vec![0.0; size], vec![0.0; size], vec![0.0; size]);
    objective.gradient(point, &mut gradient)?;
    let mut metric = Metric::new(&gradient);
    loop {
        check_interrupt()?;
        let slope = ordered_dot(&metric.direction, &gradient);
        let mut accepted = None;
        if slope < 0.0 {
            origin.copy_from_slice(point);
            let mut step_length = 1.0;
            while accepted.is_none() && step(&origin, &metric.direction, step_length, point) {
                latest = objective.value(point)?;
                outcome.value_count += 1;
                let required = outcome.value + slope * step_length * SUFFICIENT_DECREASE;
                accepted = (latest.is_finite() && latest <= required).then_some(step_length);
                step_length *= STEP_REDUCTION;
            }
            let negligible = settings.relative_tolerance * (outcome.value.abs() + settings.relative_tolerance);
            let progressed = latest > settings.absolute_tolerance && (latest - outcome.value).abs() > negligible;
            if accepted.is_some() || !progressed {
                outcome.value = latest;
            }
            accepted = accepted.filter(|_| progressed);
        }
        let finished = accepted.is_none() && metric.updates == 0;
        if let Some(step_length) = accepted {
            change.copy_from_slice(&gradient);
            objective.gradient(point, &mut gradient)?;
            outcome.gradient_count += 1;
            change.iter_mut().zip(&gradient).for_each(|(old, new)| *old = new - *old);
            metric.update(step_length, &change, &gradient, objective.rounds_as_r());
        } else {
            metric.restart(&gradient);
        }
        objective.report(outcome.gradient_count, latest);
        outcome.converged = outcome.gradient_count < settings.max_iterations;
        if finished || !outcome.converged {
            return Ok(outcome);
        }
    }
}

/// Sets `point` a step from `origin`, and tells whether that is anywhere else.
pub(super) fn step(origin: &[f64], direction: &[f64], length: f64, point: &mut [f64]) -> bool {
    let mut moved = false;
    for ((point, origin), direction) in point.iter_mut().zip(origin).zip(direction) {
        *point = origin + length * direction;
        moved |= YARDSTICK + *point != YARDSTICK + origin;
    }
    moved
}

/// Adds from left to right: a minimum's last digits, which scripts print, depend on the order.
pub(super) fn ordered_dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).fold(0.0, |total, (x, y)| total + x * y)
}

/// The approximate inverse Hessian `H`, and the search direction `-H g` that it gives. Columns are padded with zeros to
/// whole vector registers.
struct Metric {
    inverse: Vec<f64>,
    direction: Vec<f64>,
    /// The vectors of a correction `a b' + b a'` that is part of `H`, but not yet of `inverse`.
    pending: [Vec<f64>; 2],
    /// Since `H` was last the identity.
    updates: usize,
}

impl Metric {
    fn new(gradient: &[f64]) -> Self {
        let stride = gradient.len().next_multiple_of(8);
        let (inverse, direction) = (vec![0.0; stride * gradient.len()], vec![0.0; stride]);
        let mut metric = Self { inverse, pending: [direction.clone(), direction.clone()], direction, updates: 0 };
        metric.restart(gradient);
        metric
    }

    fn restart(&mut self, gradient: &[f64]) {
        self.inverse.fill(0.0);
        self.inverse.iter_mut().step_by(self.direction.len() + 1).for_each(|diagonal| *diagonal = 1.0);
        self.direction.iter_mut().zip(gradient).for_each(|(direction, slope)| *direction = -slope);
        self.pending[0].fill(0.0);
        self.pending[1].fill(0.0);
        self.updates = 0;
    }

    /// Learns from the `change` of gradient over a step.
    fn update(&mut self, step_length: f64, change: &[f64], gradient: &[f64], rounds_as_r: bool) {
        let step: Vec<f64> = self.direction.iter().map(|direction| step_length * direction).collect();
        let curvature = ordered_dot(&step, change);
        if curvature <= 0.0 || curvature.is_nan() || self.updates >= 2 * gradient.len() {
            return self.restart(gradient);
        }
        self.updates += 1;
        if rounds_as_r {
            self.correct_at_once(&step, curvature, change, gradient);
        } else {
            self.correct_later(step, curvature, change, gradient);
        }
    }

    /// One pass over `H`, which takes in the last correction and multiplies by the gradient. As the old direction is
    /// known, that product gives both the image of the change and the new direction.
    fn correct_later(&mut self, step: Vec<f64>, curvature: f64, change: &[f64], gradient: &[f64]) {
        let (size, stride, [first, second]) = (gradient.len(), step.len(), &self.pending);
        let (inverse, mut product) = (&mut self.inverse[..], vec![0.0; stride]);
        vectorised(
            #[inline(always)]
            || {
                for (index, column) in inverse.chunks_exact_mut(stride).enumerate() {
                    let (own_first, own_second, slope) = (first[index], second[index], gradient[index]);
                    for (((entry, sum), first), second) in column.iter_mut().zip(&mut product).zip(first).zip(second) {
                        *entry += first * own_second + second * own_first;
                        *sum += *entry * slope;
                    }
                }
            },
        );
        let mut partner: Vec<f64> = product.iter().zip(&self.direction).map(|(new, old)| new + old).collect();
        let stretch = 0.5 + 0.5 * dot(&partner[..size], change) / curvature;
        partner.iter_mut().zip(&step).for_each(|(image, step)| *image = (stretch * step - *image) / curvature);
        let (along_step, along_partner) = (dot(&partner[..size], gradient), dot(&step[..size], gradient));
        for (((direction, product), step), partner) in self.direction.iter_mut().zip(product).zip(&step).zip(&partner) {
            *direction = -(product + along_step * step + along_partner * partner);
        }
        self.pending = [step, partner];
    }

    /// Nash's order of operations. The pass that corrects `H` also finds the next direction.
    fn correct_at_once(&mut self, step: &[f64], curvature: f64, change: &[f64], gradient: &[f64]) {
        let stride = step.len();
        let (inverse, direction) = (&mut self.inverse[..], &mut self.direction[..]);
        direction.fill(0.0);
        vectorised(
            #[inline(always)]
            || {
                let mut image = vec![0.0; stride];
                for (column, change) in inverse.chunks_exact(stride).zip(change) {
                    image.iter_mut().zip(column).for_each(|(sum, entry)| *sum += entry * change);
                }
                let stretch = 1.0 + ordered_dot(&image, change) / curvature;
                for (index, column) in inverse.chunks_exact_mut(stride).enumerate() {
                    let (own_step, own_image, slope) = (step[index], image[index], gradient[index]);
                    for (row, (((entry, direction), &step), &image)) in
                        column.iter_mut().zip(&mut *direction).zip(step).zip(&image).enumerate()
                    {
                        // Both triangles round alike, so that `H` stays exactly symmetric.
                        let (late_step, late_image) = if row < index { (own_step, own_image) } else { (step, image) };
                        let (early_step, early_image) = if row < index { (step, image) } else { (own_step, own_image) };
                        let term = stretch * late_step * early_step - early_step * late_image - late_step * early_image;
                        *entry += term / curvature;
                        *direction -= *entry * slope;
                    }
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Rosenbrock;

    impl Objective for Rosenbrock {
        type Error = Failure;

        fn value(&mut self, point: &[f64]) -> Result<f64, Failure> {
            Ok(100.0 * (point[1] - point[0].powi(2)).powi(2) + (1.0 - point[0]).powi(2))
        }

        fn gradient(&mut self, point: &[f64], gradient: &mut [f64]) -> Result<(), Failure> {
            let valley = point[1] - point[0].powi(2);
            gradient.copy_from_slice(&[-400.0 * point[0] * valley - 2.0 * (1.0 - point[0]), 200.0 * valley]);
            Ok(())
        }
    }

    #[test]
    fn the_banana_takes_as_many_evaluations_as_in_r() {
        let settings = Settings {
            max_iterations: 100,
            absolute_tolerance: f64::NEG_INFINITY,
            relative_tolerance: f64::EPSILON.sqrt(),
        };
        let outcome = minimise(&mut Rosenbrock, &mut [-1.2, 1.0], settings).unwrap();
        assert_eq!((outcome.value_count, outcome.gradient_count, outcome.converged), (110, 43, true));
        assert!((outcome.value / 9.59495564377e-18 - 1.0).abs() < 1e-5);
    }
}
