//! Least angle regression: Efron, Hastie, Johnstone and Tibshirani (2004).
//!
//! The lasso minimises `|y - X b|^2 / 2 + lambda sum(|b|)`, and its solution is piecewise linear in lambda. Each piece
//! moves the active predictors along their equiangular direction, until another is as correlated with the residual as
//! they are or a coefficient reaches zero. Small changes to that rule give the other three paths.

mod active_set;
mod factor;
mod predictors;
#[cfg(test)]
mod tests;

use active_set::ActiveSet;
pub use predictors::Predictors;

use super::least_squares::RowBlocks;
use super::linalg::{View, axpy, dot, norm, vectorised};
use super::{Failure, check_interrupt};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Lasso,
    LeastAngle,
    Stagewise,
    Stepwise,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub method: Method,
    pub intercept: bool,
    pub normalize: bool,
    pub tolerance: f64,
    pub max_steps: Option<usize>,
}

/// What happens to a predictor at the start of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Added,
    /// A combination of the active ones, and dropped for good.
    Collinear,
    /// Its lasso coefficient has reached zero.
    Dropped,
    /// Its stagewise coefficient stands still.
    Rested,
}

pub struct Step {
    pub actions: Vec<(usize, Action)>,
    /// The largest absolute correlation at the start.
    pub lambda: f64,
    /// How far the fitted values move, and how far they would to reach least squares on the active set.
    pub length: f64,
    pub full_length: f64,
    pub active_count: usize,
    /// Those that are not zero at the end, in the predictors' own units.
    pub coefficients: Vec<(usize, f64)>,
}

pub struct Path {
    pub predictors: Predictors,
    pub steps: Vec<Step>,
    /// The drops that the last step ended with, if the limit on steps stopped the path there.
    pub pending: Vec<(usize, Action)>,
    /// Whether it ended because nothing was correlated with the residual.
    pub exhausted: bool,
}

/// `x` and `y` are finite, with at least one row and one column.
pub fn path(x: View, y: &[f64], settings: &Settings) -> Result<Path, Failure> {
    let predictors = Predictors::new(x, y, settings);
    if !predictors.norms.iter().chain(&predictors.response_products).all(|value| value.is_finite()) {
        return Err(Failure::invalid("the data are too large for their squares to be held: rescale them"));
    }
    let (size, dimension) = (x.columns(), x.rows() - usize::from(settings.intercept));
    let mut correlations = predictors.response_products.clone();
    let mut is_waiting: Vec<bool> = predictors.is_constant.iter().map(|constant| !constant).collect();
    let mut usable = is_waiting.iter().filter(|waiting| **waiting).count();
    // The tolerance is relative, so that the path does not depend on the units of the response.
    let tie = 0.01 * settings.tolerance * largest(&correlations, &is_waiting);
    let no_length = 0.01 * settings.tolerance * norm(&Vec::from_iter(y.iter().map(|y| y - predictors.response_mean)));
    let mut active = ActiveSet::new(&predictors, settings.tolerance);
    let (mut coefficients, mut rates, mut entered) = (vec![0.0; size], vec![0.0; size], Vec::new());
    let (mut steps, mut actions, mut exhausted) = (Vec::new(), Vec::new(), false);
    let max_steps = settings.max_steps.unwrap_or(8 * size.min(dimension));
    while steps.len() < max_steps && active.members.len() < usable.min(dimension) {
        check_interrupt()?;
        let lambda = largest(&correlations, &is_waiting);
        exhausted = lambda <= 100.0 * tie;
        if exhausted {
            break;
        }
        if actions.is_empty() {
            for predictor in 0..size {
                if correlations[predictor].abs() >= lambda - tie && std::mem::take(&mut is_waiting[predictor]) {
                    let admitted = active.admit(predictor, correlations[predictor].signum());
                    actions.push((predictor, if admitted { Action::Added } else { Action::Collinear }));
                    usable -= usize::from(!admitted);
                    entered.extend(Some(predictor).filter(|predictor| !entered.contains(predictor)));
                }
            }
        }
        if settings.method == Method::Stagewise {
            for predictor in active.restrict_to_cone() {
                is_waiting[predictor] = true;
                actions.push((predictor, Action::Rested));
            }
        }
        // Scaled so that the fitted values move at unit speed, while the active correlations fall at the rate
        // `descent`.
        let mut direction = active.equiangular();
        let descent = 1.0 / dot(&direction, &active.signs).sqrt();
        if !descent.is_finite() {
            actions.clear();
            continue;
        }
        direction.iter_mut().for_each(|weight| *weight *= descent);
        predictors.products_with(&active.members, &direction, &mut rates);
        let full_length = lambda / descent;
        let mut length = full_length;
        if settings.method != Method::Stepwise && active.members.len() < usable.min(dimension) {
            length = length.min(first_to_catch_up(&correlations, &rates, &is_waiting, (lambda, descent), no_length));
        }
        let zeros: Vec<f64> =
            active.members.iter().zip(&direction).map(|(&member, speed)| -coefficients[member] / speed).collect();
        let first_zero = zeros.iter().copied().filter(|&zero| zero > no_length).fold(f64::INFINITY, f64::min);
        let drops = settings.method == Method::Lasso && first_zero < length;
        if drops {
            length = first_zero;
        }
        active.members.iter().zip(&direction).for_each(|(&member, speed)| coefficients[member] += length * speed);
        axpy(-length, &rates, &mut correlations);
        let (opening, active_count) = (std::mem::take(&mut actions), active.members.len());
        for position in
            (0..active_count).rev().filter(|&position| drops && (zeros[position] - length).abs() <= no_length)
        {
            let (predictor, _) = active.dismiss(position);
            (coefficients[predictor], is_waiting[predictor]) = (0.0, true);
            actions.insert(0, (predictor, Action::Dropped));
        }
        if settings.method == Method::Stepwise {
            active.signs.fill(0.0);
        }
        let in_own_units =
            entered.iter().map(|&predictor| (predictor, coefficients[predictor] / predictors.norms[predictor]));
        let coefficients = in_own_units.filter(|(_, value)| *value != 0.0).collect();
        steps.push(Step { actions: opening, lambda, length, full_length, active_count, coefficients });
    }
    Ok(Path { predictors, steps, pending: actions, exhausted })
}

/// The largest absolute correlation of a waiting predictor. Positive doubles compare as their bits do, and in parallel.
fn largest(correlations: &[f64], is_waiting: &[bool]) -> f64 {
    let bits =
        correlations.iter().zip(is_waiting).map(|(value, &waiting)| if waiting { value.abs().to_bits() } else { 0 });
    f64::from_bits(vectorised(
        #[inline(always)]
        || bits.fold(0, u64::max),
    ))
}

/// The step length at which a waiting predictor is as correlated as the active ones: equation 2.13 of the paper.
fn first_to_catch_up(correlations: &[f64], rates: &[f64], is_waiting: &[bool], active: (f64, f64), least: f64) -> f64 {
    let (lambda, descent) = active;
    f64::from_bits(vectorised(
        #[inline(always)]
        || {
            let mut first = f64::INFINITY.to_bits();
            for ((correlation, rate), &waiting) in correlations.iter().zip(rates).zip(is_waiting) {
                for (gap, closing) in [(lambda - correlation, descent - rate), (lambda + correlation, descent + rate)] {
                    let length = gap / closing;
                    first = first.min(if waiting & (closing > 0.0) & (length > least) {
                        length.to_bits()
                    } else {
                        u64::MAX
                    });
                }
            }
            first
        },
    ))
}

impl Path {
    /// The residual sum of squares at the start and after each step. It is summed from the end, where it is smallest.
    pub fn residual_squares(&self, x: View, y: &[f64]) -> Vec<f64> {
        let mut last = vec![0.0; x.columns()];
        self.steps.last().iter().flat_map(|step| &step.coefficients).for_each(|&(index, value)| last[index] = value);
        let intercept = self.predictors.response_mean - dot(&last, &self.predictors.means);
        let mut total: f64 = x.times(&last).iter().zip(y).map(|(fitted, y)| (y - intercept - fitted).powi(2)).sum();
        let mut squares = vec![total];
        for step in self.steps.iter().rev() {
            total += step.length * (2.0 * step.full_length - step.length);
            squares.push(total);
        }
        squares.reverse();
        squares
    }
}
