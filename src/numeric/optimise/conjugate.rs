//! Conjugate gradients: Nash (1990), *Compact Numerical Methods for Computers*, Algorithm 22.

use super::bfgs::{Objective, Outcome, STEP_REDUCTION, SUFFICIENT_DECREASE, Settings, ordered_dot, step};
use crate::numeric::{Failure, check_interrupt};

/// Each search starts with this multiple of the last step.
const STEP_GROWTH: f64 = 1.7;

#[derive(Clone, Copy)]
pub enum Update {
    FletcherReeves,
    PolakRibiere,
    BealeSorenson,
}

/// Moves `point` to a local minimum, restarting along the gradient after as many steps as there are parameters.
pub fn minimise<O: Objective>(
    objective: &mut O,
    point: &mut [f64],
    settings: Settings,
    update: Update,
) -> Result<Outcome, O::Error> {
    let size = point.len();
    let mut outcome = Outcome { value: objective.value(point)?, value_count: 1, gradient_count: 0, converged: false };
    if !outcome.value.is_finite() {
        return Err(Failure::invalid("Function cannot be evaluated at initial parameters").into());
    }
    let tolerance = settings.relative_tolerance.powf(1.5) * size as f64;
    objective.trace(format_args!(
        "  Conjugate gradients function minimizer\nMethod: {}\ntolerance used in gradient test={}\n",
        ["Fletcher Reeves", "Polak Ribiere", "Beale Sorenson"][update as usize],
        fish_printf::sprintf!("%g", tolerance)
    ));
    let mut trial = point.to_vec();
    loop {
        let (mut direction, mut previous, mut length) = (vec![0.0; size], vec![0.0; size], 1.0);
        for round in 0..size {
            check_interrupt()?;
            let Outcome { value, value_count, gradient_count, .. } = outcome;
            objective.trace(format_args!("{gradient_count} {value_count} {value:.6}\nparameters "));
            for (x, at) in trial.iter().zip(1..) {
                objective.trace(format_args!("{x:10.5} {}", if at % 7 == 0 || at == size { "\n" } else { "" }));
            }
            outcome.gradient_count += 1;
            if outcome.gradient_count > settings.max_iterations {
                return Ok(outcome);
            }
            point.copy_from_slice(&trial);
            let mut gradient = vec![0.0; size];
            objective.gradient(point, &mut gradient)?;
            let change: Vec<f64> = gradient.iter().zip(&previous).map(|(new, old)| new - old).collect();
            let (above, below) = match update {
                Update::FletcherReeves => (ordered_dot(&gradient, &gradient), ordered_dot(&previous, &previous)),
                Update::PolakRibiere => (ordered_dot(&gradient, &change), ordered_dot(&previous, &previous)),
                Update::BealeSorenson => (ordered_dot(&gradient, &change), ordered_dot(&direction, &change)),
            };
            let memory = if below > 0.0 { above / below } else { 1.0 };
            direction.iter_mut().zip(&gradient).for_each(|(direction, slope)| *direction = *direction * memory - slope);
            let line = Line { origin: point, direction: &direction, slope: ordered_dot(&direction, &gradient) };
            let taken =
                if above > tolerance { line.search(objective, length, &mut trial, &mut outcome)? } else { None };
            if round == 0 && (taken.is_none() || (size == 1 && outcome.value <= settings.absolute_tolerance)) {
                objective.trace(format_args!(
                    "Exiting from conjugate gradients minimizer\n    {} function evaluations used\n    \
                     {} gradient evaluations used\n",
                    outcome.value_count, outcome.gradient_count
                ));
                return Ok(Outcome { converged: true, ..outcome });
            }
            let Some(taken) = taken else { break };
            (previous, length) = (gradient, f64::min(STEP_GROWTH * taken, 1.0));
        }
    }
}

struct Line<'a> {
    origin: &'a [f64],
    direction: &'a [f64],
    slope: f64,
}

impl Line<'_> {
    /// Backtracks to an acceptable step, whose length it gives, and then tries half of that step.
    fn search<O: Objective>(
        &self,
        objective: &mut O,
        mut length: f64,
        trial: &mut [f64],
        outcome: &mut Outcome,
    ) -> Result<Option<f64>, O::Error> {
        while length > 0.0 && step(self.origin, self.direction, length, trial) {
            let value = objective.value(trial)?;
            outcome.value_count += 1;
            if value.is_finite() && value <= outcome.value + self.slope * length * SUFFICIENT_DECREASE {
                outcome.value = value;
                if self.slope < 0.0 {
                    step(self.origin, self.direction, 0.5 * length, trial);
                    outcome.value_count += 1;
                    match objective.value(trial)? {
                        nearer if nearer < value => outcome.value = nearer,
                        _ => drop(step(self.origin, self.direction, length, trial)),
                    }
                    objective.trace(format_args!(" i{} ", if outcome.value < value { '<' } else { '>' }));
                }
                return Ok(Some(length));
            }
            objective.trace(format_args!("*"));
            length *= STEP_REDUCTION;
        }
        Ok(None)
    }
}
