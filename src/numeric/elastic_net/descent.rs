//! Cyclic coordinate descent on a penalised quadratic, and the sets of columns that it visits.

use super::columns::Columns;
use super::{Settings, Stop};
use crate::numeric::check_interrupt;
use crate::numeric::linalg::transposed_times_vector;

/// A weighted sum of squares, as a function of the coefficients.
pub trait Quadratic {
    /// The downhill slope along a column.
    fn slope(&self, column: usize) -> f64;
    fn curvature(&self, column: usize) -> f64;
    /// Follows a change of one coefficient, whose `slope` was this.
    fn advance(&mut self, column: usize, change: f64, slope: f64);
    /// Refits the intercept, and returns the gain.
    fn recentre(&mut self) -> f64 {
        0.0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Over {
    Strong,
    Active,
}

pub struct Descent<'a> {
    pub columns: &'a Columns,
    pub settings: &'a Settings,
    pub threshold: f64,
    pub lambda: f64,
    pub passes: usize,
    /// The columns that have ever moved, in the order in which they first did.
    pub active: Vec<usize>,
    is_active: Vec<bool>,
    /// The columns that screening has ever let in, in their own order.
    pub strong: Vec<usize>,
    is_strong: Vec<bool>,
    /// The size of the slope along each of the other columns, as last measured.
    pub slopes: Vec<f64>,
}

impl<'a> Descent<'a> {
    pub fn new(columns: &'a Columns, settings: &'a Settings) -> Self {
        let count = columns.count();
        Self {
            columns,
            settings,
            threshold: settings.threshold,
            lambda: 0.0,
            passes: 0,
            active: Vec::new(),
            is_active: vec![false; count],
            strong: Vec::new(),
            is_strong: vec![false; count],
            slopes: vec![0.0; count],
        }
    }

    /// Updates each coefficient of a set once, and says whether all changes were negligible.
    pub fn pass(&mut self, over: Over, quadratic: &mut dyn Quadratic, beta: &mut [f64]) -> Result<bool, Stop> {
        check_interrupt().map_err(|_| Stop::Interrupted)?;
        self.passes += 1;
        let (lasso, ridge) = (self.lambda * self.settings.alpha, self.lambda * (1.0 - self.settings.alpha));
        let mut largest: f64 = 0.0;
        for at in 0..if over == Over::Strong { self.strong.len() } else { self.active.len() } {
            let column = if over == Over::Strong { self.strong[at] } else { self.active[at] };
            let (slope, curvature) = (quadratic.slope(column), quadratic.curvature(column));
            let (factor, [lower, upper]) = (self.columns.factors[column], self.columns.limits[column]);
            let pull = slope + curvature * beta[column];
            let excess = pull.abs() - factor * lasso;
            let best = if excess > 0.0 {
                (excess.copysign(pull) / (curvature + factor * ridge)).clamp(lower, upper)
            } else {
                0.0
            };
            let change = best - std::mem::replace(&mut beta[column], best);
            if change != 0.0 {
                quadratic.advance(column, change, slope);
                largest = largest.max(curvature * change * change);
                if !std::mem::replace(&mut self.is_active[column], true) {
                    self.active.push(column);
                }
            }
        }
        let has_settled = largest.max(quadratic.recentre()) < self.threshold;
        if self.active.len() > self.settings.most_ever_active {
            Err(Stop::TooManyActive)
        } else if !has_settled && self.passes > self.settings.most_passes {
            Err(Stop::NoConvergence)
        } else {
            Ok(has_settled)
        }
    }

    pub fn settle_active(&mut self, quadratic: &mut dyn Quadratic, beta: &mut [f64]) -> Result<(), Stop> {
        while !self.pass(Over::Active, quadratic, beta)? {}
        Ok(())
    }

    /// Alternates between the strong and the active set until the former is at rest. Says whether it was not at first.
    pub fn settle(&mut self, quadratic: &mut dyn Quadratic, beta: &mut [f64]) -> Result<bool, Stop> {
        let mut has_moved = false;
        while !self.pass(Over::Strong, quadratic, beta)? {
            self.settle_active(quadratic, beta)?;
            has_moved = true;
        }
        Ok(has_moved)
    }

    pub fn measure(&mut self, slope: &dyn Fn(usize) -> f64) {
        (0..self.slopes.len())
            .filter(|&column| !self.is_strong[column])
            .for_each(|column| self.slopes[column] = slope(column).abs());
    }

    /// As [`Descent::measure`], in one sweep over the design.
    pub fn measure_against(&mut self, residuals: &[f64]) {
        transposed_times_vector(self.columns.view(), residuals, &mut self.slopes);
        self.slopes.iter_mut().for_each(|slope| *slope = slope.abs());
    }

    /// Lets in the columns whose slope exceeds their penalty at `lambda`, and says whether there were any.
    pub fn admit(&mut self, lambda: f64) -> bool {
        let (before, lasso) = (self.strong.len(), lambda * self.settings.alpha);
        for (column, is_strong) in self.is_strong.iter_mut().enumerate().filter(|(_, is_strong)| !**is_strong) {
            if self.slopes[column] > lasso * self.columns.factors[column] {
                *is_strong = true;
                self.strong.push(column);
            }
        }
        self.strong.sort_unstable();
        self.strong.len() > before
    }

    pub fn admit_all(&mut self) {
        self.is_strong.fill(true);
        self.strong = (0..self.is_strong.len()).collect();
    }
}

/// A family's fit, carried from one penalty to the next.
pub trait Fit {
    /// Minimises at the descent's `lambda`.
    fn solve(&mut self, descent: &mut Descent) -> Result<(), Stop>;
    /// The size of the slope along a column; for several classes, the largest.
    fn steepness(&self, column: usize) -> f64;
    /// The intercept and coefficients of each class.
    fn coefficients(&self) -> Vec<(f64, &[f64])>;
    /// The share of the null deviance that is explained.
    fn explained(&self) -> f64;
    /// For a total weight of one.
    fn null_deviance(&self) -> f64;
}
