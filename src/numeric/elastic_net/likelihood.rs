//! Logistic, multinomial and Poisson fits: descent on one quadratic approximation after another, a class at a time.

use super::columns::Columns;
use super::descent::{Descent, Fit, Quadratic};
use super::{Family, Stop};
use crate::numeric::Failure;
use crate::numeric::descriptive::median;
use crate::numeric::elementwise::exp_on_one_thread;
use crate::numeric::linalg::{axpy, dot};
use crate::numeric::summation::mean;

/// Probabilities nearer than this to 0 or 1 are taken to be there.
const LEAST_PROBABILITY: f64 = 1e-9;
const LARGEST_EXPONENT: f64 = 250.0;

/// The quadratic approximation for one class.
struct Working<'a> {
    columns: &'a Columns,
    weights: Vec<f64>,
    /// Weighted, so that a slope is one inner product.
    residuals: Vec<f64>,
    total_weight: f64,
    curvatures: Vec<f64>,
    /// How far the intercept has moved, if there is one.
    shift: Option<f64>,
}

impl Quadratic for Working<'_> {
    fn slope(&self, column: usize) -> f64 {
        dot(self.columns.column(column), &self.residuals)
    }

    fn curvature(&self, column: usize) -> f64 {
        self.curvatures[column]
    }

    fn advance(&mut self, column: usize, change: f64, _: f64) {
        let terms = self.columns.column(column).iter().zip(&self.weights);
        self.residuals.iter_mut().zip(terms).for_each(|(residual, (x, weight))| *residual -= change * weight * x);
    }

    fn recentre(&mut self) -> f64 {
        let Some(shift) = &mut self.shift else { return 0.0 };
        let change = self.residuals.iter().sum::<f64>() / self.total_weight;
        *shift += change;
        axpy(-change, &self.weights, &mut self.residuals);
        self.total_weight * change * change
    }
}

pub struct Class {
    y: Vec<f64>,
    offset: Vec<f64>,
    intercept: f64,
    beta: Vec<f64>,
    /// The exponential of the linear predictor.
    odds: Vec<f64>,
    /// Weighted, and up to date only between penalties.
    residuals: Vec<f64>,
}

impl Class {
    pub fn new(y: Vec<f64>, offset: Vec<f64>, columns: usize) -> Self {
        let odds = offset.iter().map(|offset| offset.exp()).collect();
        Self { y, offset, intercept: 0.0, beta: vec![0.0; columns], odds, residuals: Vec::new() }
    }

    fn predict(&mut self, columns: &Columns, active: &[usize]) {
        self.odds.copy_from_slice(&self.offset);
        for &column in active.iter().filter(|&&column| self.beta[column] != 0.0) {
            axpy(self.beta[column], columns.column(column), &mut self.odds);
        }
        let intercept = self.intercept;
        self.odds.iter_mut().for_each(|value| *value = (*value + intercept).clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT));
        exp_on_one_thread(&mut self.odds);
    }
}

pub struct Likelihood<'a> {
    family: Family,
    columns: &'a Columns,
    weights: &'a [f64],
    classes: Vec<Class>,
    has_intercept: bool,
    null_deviance: f64,
}

impl<'a> Likelihood<'a> {
    /// Starts from the fit of the intercepts alone.
    pub fn new(
        family: Family,
        columns: &'a Columns,
        weights: &'a [f64],
        classes: Vec<Class>,
        has_intercept: bool,
    ) -> Result<Self, Failure> {
        let mut fit = Self { family, columns, weights, classes, has_intercept, null_deviance: 0.0 };
        let shares: Vec<f64> = fit.classes.iter().map(|class| dot(&class.y, weights)).collect();
        let highest = if family == Family::Poisson { f64::INFINITY } else { 1.0 - LEAST_PROBABILITY };
        if shares.iter().any(|&share| share <= LEAST_PROBABILITY || share >= highest) {
            return Err(Failure::invalid("the response is constant, or one of its classes is empty"));
        }
        // Iterative scaling, which without an offset is exact at once.
        let link = |mean: f64| if family == Family::Binomial { (mean / (1.0 - mean)).ln() } else { mean.ln() };
        for _ in 0..if has_intercept { 1000 } else { 0 } {
            let gap = |(class, &share): (usize, &f64)| link(share) - link(dot(&fit.means(class), weights));
            let gaps: Vec<f64> = shares.iter().enumerate().map(gap).collect();
            if gaps.iter().all(|gap| gap.abs() < 1e-12) {
                break;
            }
            for (class, gap) in fit.classes.iter_mut().zip(gaps) {
                class.intercept += gap;
                class.predict(columns, &[]);
            }
        }
        fit.null_deviance = fit.deviance();
        fit.refresh_residuals();
        Ok(fit)
    }

    fn means(&self, class: usize) -> Vec<f64> {
        let odds = &self.classes[class].odds;
        if self.family == Family::Poisson {
            return odds.clone();
        }
        let mut totals = vec![f64::from(self.family == Family::Binomial); odds.len()];
        self.classes.iter().for_each(|other| axpy(1.0, &other.odds, &mut totals));
        let rounded =
            |p: f64| if (LEAST_PROBABILITY..=1.0 - LEAST_PROBABILITY).contains(&p) { p } else { f64::from(p > 0.5) };
        odds.iter().zip(totals).map(|(odds, total)| rounded(odds / total)).collect()
    }

    fn residuals(&self, class: usize, means: &[f64]) -> Vec<f64> {
        self.classes[class]
            .y
            .iter()
            .zip(means)
            .zip(self.weights)
            .map(|((y, mean), weight)| weight * (y - mean))
            .collect()
    }

    fn refresh_residuals(&mut self) {
        (0..self.classes.len())
            .for_each(|class| self.classes[class].residuals = self.residuals(class, &self.means(class)));
    }

    fn deviance(&self) -> f64 {
        let surprise = |y: f64, mean: f64| if y > 0.0 { y * (y / mean.max(LEAST_PROBABILITY)).ln() } else { 0.0 };
        let of_row = |(&y, mean): (&f64, f64)| match self.family {
            Family::Binomial => surprise(y, mean) + surprise(1.0 - y, 1.0 - mean),
            Family::Poisson => surprise(y, mean) - (y - mean),
            _ => surprise(y, mean),
        };
        let of_class = |(at, class): (usize, &Class)| {
            dot(&Vec::from_iter(class.y.iter().zip(self.means(at)).map(of_row)), self.weights)
        };
        2.0 * self.classes.iter().enumerate().map(of_class).sum::<f64>()
    }

    /// One Newton step for one class. Says whether it was negligible.
    fn improve(&mut self, at: usize, descent: &mut Descent) -> Result<bool, Stop> {
        let (means, columns) = (self.means(at), self.columns);
        let variance = |mean: f64| if self.family == Family::Poisson { mean } else { mean * (1.0 - mean) };
        let weights: Vec<f64> = means.iter().zip(self.weights).map(|(&mean, weight)| weight * variance(mean)).collect();
        let total_weight: f64 = weights.iter().sum();
        if total_weight <= LEAST_PROBABILITY {
            return Err(Stop::Saturated);
        }
        let (mut curvatures, mut weighted) = (vec![0.0; columns.count()], weights.clone());
        for &column in &descent.strong {
            weighted
                .iter_mut()
                .zip(columns.column(column).iter().zip(&weights))
                .for_each(|(out, (x, weight))| *out = x * weight);
            curvatures[column] = dot(&weighted, columns.column(column));
        }
        let (residuals, shift) = (self.residuals(at, &means), self.has_intercept.then_some(0.0));
        let mut working = Working { columns, weights, residuals, total_weight, curvatures, shift };
        let class = &mut self.classes[at];
        let before = class.beta.clone();
        descent.settle(&mut working, &mut class.beta)?;
        let shift = working.shift.unwrap_or(0.0);
        class.intercept += shift;
        class.predict(columns, &descent.active);
        let gains = descent
            .active
            .iter()
            .map(|&column| working.curvatures[column] * (class.beta[column] - before[column]).powi(2));
        Ok(gains.chain([total_weight * shift * shift]).all(|gain| gain < descent.threshold))
    }

    /// A constant added to a column's coefficients in all classes changes only the penalty: adds the best one.
    fn recentre_classes(&mut self, descent: &Descent) {
        for &column in &descent.active {
            let own: Vec<f64> = self.classes.iter().map(|class| class.beta[column]).collect();
            let alpha = if self.columns.factors[column] > 0.0 { descent.settings.alpha } else { 0.0 };
            let [lower, upper] = self.columns.limits[column];
            let centre = own
                .iter()
                .fold(cheapest_centre(&own, alpha), |centre, value| centre.max(value - upper).min(value - lower));
            self.classes.iter_mut().for_each(|class| class.beta[column] -= centre);
        }
        self.classes.iter_mut().for_each(|class| class.predict(self.columns, &descent.active));
    }
}

/// The centre about which values have the least penalty. It lies between their mean and their median.
fn cheapest_centre(values: &[f64], alpha: f64) -> f64 {
    if alpha == 1.0 {
        return median(values);
    }
    let (count, average) = (values.len() as f64, mean(values));
    let stationary =
        (0..=values.len()).map(|below| average + alpha / (1.0 - alpha) * (1.0 - 2.0 * below as f64 / count));
    let penalty = |centre: f64| {
        values
            .iter()
            .map(|value| alpha * (value - centre).abs() + (1.0 - alpha) * (value - centre).powi(2) / 2.0)
            .sum::<f64>()
    };
    stationary.chain(values.iter().copied()).min_by(|a, b| penalty(*a).total_cmp(&penalty(*b))).unwrap_or(average)
}

impl Fit for Likelihood<'_> {
    fn solve(&mut self, descent: &mut Descent) -> Result<(), Stop> {
        loop {
            let mut has_settled = true;
            for class in 0..self.classes.len() {
                has_settled &= self.improve(class, descent)?;
            }
            if self.family == Family::Multinomial {
                self.recentre_classes(descent);
            }
            if has_settled {
                self.refresh_residuals();
                descent.measure(&|column| self.steepness(column));
                if !descent.admit(descent.lambda) {
                    return Ok(());
                }
            }
        }
    }

    fn steepness(&self, column: usize) -> f64 {
        self.classes.iter().map(|class| dot(self.columns.column(column), &class.residuals).abs()).fold(0.0, f64::max)
    }

    fn coefficients(&self) -> Vec<(f64, &[f64])> {
        self.classes.iter().map(|class| (class.intercept, &class.beta[..])).collect()
    }

    fn explained(&self) -> f64 {
        1.0 - self.deviance() / self.null_deviance
    }

    fn null_deviance(&self) -> f64 {
        self.null_deviance
    }
}
