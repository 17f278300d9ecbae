//! The sequence of penalties, each fit starting from the last, and when to end it.

use super::columns::Columns;
use super::descent::{Descent, Fit};
use super::gaussian::Gaussian;
use super::likelihood::{Class, Likelihood};
use super::{Family, Lambdas, Sample, Settings};
use crate::numeric::Failure;
use crate::numeric::linalg::{View, dot, norm, scale};

/// Stands for an infinite penalty, at which only the unpenalised columns are fitted.
const HUGE: f64 = 9.9e35;
const FEWEST_STEPS: usize = 5;
const LEAST_GAIN: f64 = 1e-5;
const MOST_EXPLAINED: f64 = 0.999;

/// Why a path ended before it should.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    NoConvergence,
    TooManyActive,
    Saturated,
    Interrupted,
}

/// An intercept, and the columns whose coefficient is not zero.
pub type Coefficients = (f64, Vec<(usize, f64)>);

pub struct Step {
    pub lambda: f64,
    pub explained: f64,
    /// One for each class.
    pub classes: Vec<Coefficients>,
}

impl Step {
    /// How many columns any class uses.
    pub fn used_columns(&self) -> usize {
        let mut used: Vec<usize> =
            self.classes.iter().flat_map(|(_, own)| own.iter().map(|(column, _)| *column)).collect();
        used.sort_unstable();
        used.dedup();
        used.len()
    }
}

pub struct Path {
    pub steps: Vec<Step>,
    pub null_deviance: f64,
    pub passes: usize,
    pub stop: Option<Stop>,
}

/// The two steps around `wanted` on a decreasing path, each with its share in a linear interpolation.
pub fn blend(lambdas: &[f64], wanted: f64) -> [(usize, f64); 2] {
    let after = lambdas.partition_point(|&lambda| lambda > wanted);
    let (left, right) = (after.saturating_sub(1), after.min(lambdas.len() - 1));
    // Measured from the first penalty, as R does: on a grid from 1e10 down, the rounding shows in the seventh digit.
    let along = |lambda: f64| (lambdas[0] - lambda) / (lambdas[0] - lambdas[lambdas.len() - 1]);
    let width = along(lambdas[left]) - along(lambdas[right]);
    let share = match width {
        _ if left == right => 1.0,
        ..-1e-14 => (along(wanted) - along(lambdas[right])) / width,
        _ => (wanted - lambdas[right]) / (lambdas[left] - lambdas[right]),
    };
    [(left, share), (right, 1.0 - share)]
}

/// Fits the rows that have weight.
pub fn path(sample: Sample, settings: &Settings) -> Result<Path, Failure> {
    let rows: Vec<usize> = (0..sample.x.rows()).filter(|&row| sample.weights[row] > 0.0).collect();
    let total: f64 = sample.weights.iter().sum();
    let weights: Vec<f64> = rows.iter().map(|&row| sample.weights[row] / total).collect();
    let mut columns = Columns::new(sample.x, &rows, &weights, settings)?;
    let used = |table: View, class: usize| Vec::from_iter(rows.iter().map(|&row| table.at(row, class)));
    let mut path = if settings.family == Family::Gaussian {
        let mut y: Vec<f64> = rows.iter().map(|&row| sample.y.at(row, 0) - sample.offset.at(row, 0)).collect();
        if y.iter().all(|&value| value == if settings.intercept { y[0] } else { 0.0 }) {
            return Err(Failure::invalid("y is constant; gaussian glmnet fails at standardization step"));
        }
        let centre = if settings.intercept { dot(&y, &weights) } else { 0.0 };
        let roots: Vec<f64> = weights.iter().map(|weight| weight.sqrt()).collect();
        y.iter_mut().zip(&roots).for_each(|(y, root)| *y = (*y - centre) * root);
        let unit = norm(&y);
        scale(1.0 / unit, &mut y);
        scale(1.0 / unit, columns.limits.as_flattened_mut());
        columns.scale_rows(&roots);
        follow(&mut Gaussian::new(&columns, y), &columns, settings, [centre, unit])
    } else {
        let class = |at| Class::new(used(sample.y, at), used(sample.offset, at), columns.count());
        let classes = (0..sample.y.columns()).map(class).collect();
        let mut fit = Likelihood::new(settings.family, &columns, &weights, classes, settings.intercept)?;
        follow(&mut fit, &columns, settings, [0.0, 1.0])
    };
    path.null_deviance *= total;
    match path.stop {
        Some(Stop::Interrupted) => Err(Failure::Interrupted),
        _ if path.steps.is_empty() => {
            Err(Failure::invalid("no fit was found at the largest lambda; check 'maxit' and 'pmax'"))
        }
        _ => Ok(path),
    }
}

/// The response that `fit` sees is the real one less `centre`, in this `unit`.
fn follow(fit: &mut dyn Fit, columns: &Columns, settings: &Settings, [centre, unit]: [f64; 2]) -> Path {
    let mut descent = Descent::new(columns, settings);
    descent.threshold *= if settings.family == Family::Gaussian { 1.0 } else { fit.null_deviance() / 2.0 };
    descent.measure(&|column| fit.steepness(column));
    if !settings.screens && settings.family == Family::Gaussian {
        descent.admit_all();
    }
    let (count, decay) = match &settings.lambdas {
        Lambdas::Given(lambdas) => (lambdas.len(), 0.0),
        Lambdas::Grid { count, ratio } => {
            let ratio = ratio.unwrap_or(if columns.view().rows() < settings.limits.len() { 0.01 } else { 1e-4 });
            (*count, ratio.max(1e-6).powf(1.0 / (*count as f64 - 1.0)))
        }
    };
    let (mut steps, mut stop, mut previous) = (Vec::<Step>::new(), None, 0.0);
    for at in 0..count {
        descent.lambda = match &settings.lambdas {
            Lambdas::Given(lambdas) => lambdas[at] / unit,
            Lambdas::Grid { .. } if at == 0 => HUGE,
            Lambdas::Grid { .. } => previous * decay,
        };
        descent.admit(2.0 * descent.lambda - previous);
        stop = fit.solve(&mut descent).err();
        if stop.is_some() {
            break;
        }
        previous = descent.lambda;
        if descent.lambda == HUGE {
            let penalised = (0..columns.count()).filter(|&column| columns.factors[column] > 0.0);
            let steepest = penalised.map(|column| fit.steepness(column) / columns.factors[column]).fold(0.0, f64::max);
            previous = steepest / settings.alpha.max(1e-3);
        }
        let lambda = if let Lambdas::Given(lambdas) = &settings.lambdas { lambdas[at] } else { previous * unit };
        steps.push(Step {
            lambda,
            explained: fit.explained(),
            classes: in_original_units(fit, &descent, [centre, unit]),
        });
        if matches!(settings.lambdas, Lambdas::Grid { .. }) && is_complete(&steps, settings) {
            break;
        }
    }
    Path { steps, null_deviance: fit.null_deviance() * unit * unit, passes: descent.passes, stop }
}

fn in_original_units(fit: &dyn Fit, descent: &Descent, [centre, unit]: [f64; 2]) -> Vec<Coefficients> {
    let columns = descent.columns;
    let convert = |(intercept, beta): (f64, &[f64])| {
        let nonzero =
            descent.active.iter().filter(|&&at| beta[at] != 0.0).map(|&at| (at, beta[at] * unit / columns.scales[at]));
        let at_centres: f64 = nonzero.clone().map(|(at, value)| value * columns.centres[at]).sum();
        (centre + intercept - at_centres, nonzero.map(|(at, value)| (columns.places[at], value)).collect())
    };
    let mut classes: Vec<Coefficients> = fit.coefficients().into_iter().map(convert).collect();
    if classes.len() > 1 {
        let mean = classes.iter().map(|class| class.0).sum::<f64>() / classes.len() as f64;
        classes.iter_mut().for_each(|class| class.0 -= mean);
    }
    classes
}

/// Whether smaller penalties would add nothing.
fn is_complete(steps: &[Step], settings: &Settings) -> bool {
    let Some([oldest, .., before, last]) = steps.last_chunk::<FEWEST_STEPS>() else { return false };
    let gain = match settings.family {
        Family::Gaussian => (last.explained - before.explained) / last.explained,
        Family::Poisson => (last.explained - oldest.explained) / last.explained / 10.0,
        _ => last.explained - before.explained,
    };
    // A sign constraint can hold the fit still for a while, and then let it go on.
    let least_gain = if settings.limits.as_flattened().contains(&0.0) { 0.0 } else { LEAST_GAIN };
    gain < least_gain || last.explained > MOST_EXPLAINED || last.used_columns() > settings.most_nonzero
}
