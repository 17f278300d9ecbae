//! Regression with a high breakdown point, by the best of many exact fits to a few rows: Rousseeuw and Leroy (1987),
//! *Robust Regression and Outlier Detection*, chapters 3 to 5.

use super::{Search, Tally, bisquare_weight, median_scale};
use crate::numeric::Failure;
use crate::numeric::distributions::{normal_density, normal_quantile};
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Problem, Qr, RowBlocks};
use crate::numeric::linalg::{Matrix, View};

#[derive(Clone, Copy)]
pub enum Criterion {
    /// The sum of this many of the smallest squared residuals.
    TrimmedSquares(usize),
    /// The squared residual of this rank.
    QuantileSquare(usize),
    /// The M-estimate of scale by a bisquare with this cut-off.
    BisquareScale(f64),
}

pub struct Resistant<'a> {
    pub x: &'a Matrix,
    pub y: &'a [f64],
    pub criterion: Criterion,
    /// Whether the first coefficient is an intercept, to be set to its best value for each candidate.
    pub adjusts_intercept: bool,
}

pub struct Best {
    pub criterion: f64,
    pub coefficients: Vec<f64>,
    pub rows: Vec<usize>,
}

impl Resistant<'_> {
    pub fn residuals(&self, coefficients: &[f64]) -> Vec<f64> {
        self.y.iter().zip(View::of(self.x).times(coefficients)).map(|(y, fitted)| y - fitted).collect()
    }

    /// `None` if every subset was singular.
    pub fn search(&self, size: usize, search: Search) -> Result<(Option<Best>, Tally), Failure> {
        let mut best: Option<Best> = None;
        let tally = search.run(self.y.len(), size, &mut |rows| {
            let qr = Qr::new(self.x.select_rows(rows).as_slice().to_vec(), size, self.x.ncols(), DEFAULT_TOLERANCE);
            if qr.rank < self.x.ncols() {
                return false;
            }
            let mut coefficients = qr.coefficients(&rows.iter().map(|&row| self.y[row]).collect::<Vec<_>>(), 0.0);
            let record = best.as_ref().map_or(f64::INFINITY, |best| best.criterion);
            let (criterion, shift) = self.judge(self.residuals(&coefficients), record);
            if criterion < record {
                coefficients[0] += shift;
                best = Some(Best { criterion, coefficients, rows: rows.to_vec() });
            }
            true
        })?;
        Ok((best, tally))
    }

    /// The criterion, or anything not below `record` if it is no better, and the shift of the intercept that gives it.
    fn judge(&self, mut residuals: Vec<f64>, record: f64) -> (f64, f64) {
        match self.criterion {
            Criterion::BisquareScale(cut) => (self.bisquare_scale(&residuals, cut, record), 0.0),
            Criterion::TrimmedSquares(count) | Criterion::QuantileSquare(count) => {
                let is_trimmed = matches!(self.criterion, Criterion::TrimmedSquares(_));
                if self.adjusts_intercept {
                    residuals.sort_unstable_by(f64::total_cmp);
                    return if is_trimmed {
                        tightest_window(&residuals, count)
                    } else {
                        shortest_window(&residuals, count)
                    };
                }
                residuals.iter_mut().for_each(|residual| *residual *= *residual);
                let (smaller, &mut last, _) = residuals.select_nth_unstable_by(count - 1, f64::total_cmp);
                (last + if is_trimmed { smaller.iter().sum() } else { 0.0 }, 0.0)
            }
        }
    }

    /// The factor by which `scale` moves towards the one at which the mean bisquare loss is a half.
    fn scale_step(&self, residuals: &[f64], cut: f64, scale: f64) -> f64 {
        let loss = |residual: &f64| 1.0 - (1.0 - (residual / (cut * scale)).powi(2).min(1.0)).powi(3);
        (2.0 * residuals.iter().map(loss).sum::<f64>() / (self.x.nrows() - self.x.ncols()) as f64).sqrt()
    }

    fn bisquare_scale(&self, residuals: &[f64], cut: f64, record: f64) -> f64 {
        if record.is_finite() && self.scale_step(residuals, cut, record) > 1.0 {
            return record;
        }
        let mut scale = if record.is_finite() { record } else { median_scale(residuals) };
        for _ in 0..MOST_SCALE_STEPS {
            let step = self.scale_step(residuals, cut, scale);
            scale *= step;
            if (step * step - 1.0).abs() < 1e-4 || scale == 0.0 {
                break;
            }
        }
        scale
    }

    /// Improves an S-estimate by reweighting; gives the new coefficients and scale.
    pub fn refine(&self, best: &Best, cut: f64) -> (Vec<f64>, f64) {
        let (mut coefficients, mut scale) = (best.coefficients.clone(), best.criterion);
        for _ in 0..if scale > 0.0 { MOST_SCALE_STEPS } else { 0 } {
            let weights: Vec<f64> = self
                .residuals(&coefficients)
                .iter()
                .map(|residual| bisquare_weight(residual / (cut * scale)))
                .collect();
            let problem = Problem { design: &View::of(self.x), response: self.y, weights: Some(&weights) };
            let solution = problem.solve(DEFAULT_TOLERANCE);
            coefficients = solution.triangle.unpivot(&solution.coefficients, 0.0);
            let step = self.scale_step(&self.residuals(&coefficients), cut, scale);
            if (step - 1.0).abs() < 1e-5 || step == 0.0 {
                break;
            }
            scale *= step;
        }
        (coefficients, scale)
    }

    /// The normal standard deviation at which a criterion would have this value.
    pub fn scale_from(&self, value: f64) -> f64 {
        let rows = self.y.len() as f64;
        let edge = |count: usize| normal_quantile((rows + count as f64) / (2.0 * rows));
        match self.criterion {
            Criterion::BisquareScale(_) => value,
            Criterion::QuantileSquare(count) => value.sqrt() / edge(count),
            Criterion::TrimmedSquares(count) => {
                (value / (count as f64 - 2.0 * rows * edge(count) * normal_density(edge(count)))).sqrt()
            }
        }
    }
}

const MOST_SCALE_STEPS: usize = 30;

/// The least sum of squares of `count` neighbours about their mean, and that mean.
fn tightest_window(sorted: &[f64], count: usize) -> (f64, f64) {
    // Sums run outwards from the middle, so that a huge outlier spoils only the windows that hold it.
    let middle = sorted.len() / 2;
    let mut sums = vec![(0.0, 0.0); sorted.len() + 1];
    let gap = |at: usize| sorted[at] - sorted[middle];
    (middle..sorted.len()).for_each(|at| sums[at + 1] = (sums[at].0 + gap(at), sums[at].1 + gap(at).powi(2)));
    (0..middle).rev().for_each(|at| sums[at] = (sums[at + 1].0 - gap(at), sums[at + 1].1 - gap(at).powi(2)));
    least(sums.iter().zip(&sums[count..]).map(|(start, end)| {
        let mean = (end.0 - start.0) / count as f64;
        ((end.1 - start.1 - count as f64 * mean * mean).max(0.0), sorted[middle] + mean)
    }))
}

/// The square of half the least range of `count` neighbours, and its midpoint.
fn shortest_window(sorted: &[f64], count: usize) -> (f64, f64) {
    least(sorted.iter().zip(&sorted[count - 1..]).map(|(low, high)| (((high - low) / 2.0).powi(2), (low + high) / 2.0)))
}

fn least(windows: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    windows.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::INFINITY, 0.0))
}
