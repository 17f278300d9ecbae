//! The Frisch-Newton interior point method of Portnoy and Koenker (1997), with Mehrotra's (1992) corrector.
//!
//! Each residual is split as `above - below`. At the optimum `score * below` and `(1 - score) * above` vanish, where
//! the scores are the dual variables; their sum is the duality gap. A Newton step is a weighted least squares fit.

use super::{residuals, singular};
use crate::numeric::least_squares::{Problem, shifted_gram};
use crate::numeric::linalg::{View, axpy, cholesky, cholesky_solve, dot, transposed_times_vector, vectorised};
use crate::numeric::{Failure, check_interrupt};

/// How much of the way to the boundary a step goes.
const DAMPING: f64 = 0.99995;
const MAX_ITERATIONS: usize = 500;

/// Coefficients whose loss is within `tolerance` of the least, or nearer if the loss itself is small.
pub fn frisch_newton(x: View, y: &[f64], tau: f64, tolerance: f64) -> Result<Vec<f64>, Failure> {
    let rows = y.len();
    let mut coefficients = NormalEquations::new(x, y, None).ok_or_else(singular)?.solution;
    let mut point = Point::new(&residuals(x, y, &coefficients), tau, tolerance);
    let initial_gap = point.gap();
    let tolerance = tolerance.min(0.01 * tolerance * initial_gap).max(1e-15 * initial_gap);
    let mut step = Step { score: vec![0.0; rows], above: vec![0.0; rows], below: vec![0.0; rows] };
    for _ in 0..MAX_ITERATIONS {
        check_interrupt()?;
        let gap = point.gap();
        if gap <= tolerance {
            return Ok(coefficients);
        }
        let weights =
            each_row(rows, |row| 1.0 / (point.below[row] / point.score[row] + point.above[row] / point.slack[row]));
        let mut target = each_row(rows, |row| point.above[row] - point.below[row]);
        let Some(normal) = NormalEquations::new(x, &target, Some(&weights)) else {
            // Near an optimum that is not a vertex, too few rows keep any weight.
            return if gap <= 1e-7 * initial_gap { Ok(coefficients) } else { Err(singular()) };
        };
        let mut change = normal.solution.clone();
        step.above.fill(0.0);
        step.below.fill(0.0);
        let mut lengths = step.complete(&point, &weights, &residuals(x, &target, &change));
        if lengths.0.min(lengths.1) < 1.0 {
            let centre = gap * (point.gap_after(&step, lengths) / gap).powi(3) / (2 * rows) as f64;
            step.aim(&point, centre, &mut target);
            change = normal.solve(x, &each_row(rows, |row| weights[row] * target[row]));
            lengths = step.complete(&point, &weights, &residuals(x, &target, &change));
        }
        point.advance(&step, lengths);
        axpy(lengths.1, &change, &mut coefficients);
    }
    Err(Failure::invalid("the interior point method did not converge; try method = \"br\""))
}

#[inline(always)]
fn each_row(rows: usize, value: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut values = vec![0.0; rows];
    vectorised(
        #[inline(always)]
        || values.iter_mut().enumerate().for_each(|(row, slot)| *slot = value(row)),
    );
    values
}

struct NormalEquations {
    factor: crate::numeric::linalg::Matrix,
    solution: Vec<f64>,
}

impl NormalEquations {
    fn new(x: View, response: &[f64], weights: Option<&[f64]>) -> Option<Self> {
        let size = x.columns();
        let gram = shifted_gram(&Problem { design: &x, response, weights }, &vec![0.0; size + 1]);
        let gram = View::new(&gram, size + 1, size + 1).row_block(0..size);
        let (factor, mut solution) = (cholesky(gram.column_block(0..size)).ok()?, gram.column(size).to_vec());
        cholesky_solve(View::of(&factor), &mut solution);
        Some(Self { factor, solution })
    }

    fn solve(&self, x: View, weighted_response: &[f64]) -> Vec<f64> {
        let mut solution = vec![0.0; x.columns()];
        transposed_times_vector(x, weighted_response, &mut solution);
        cholesky_solve(View::of(&self.factor), &mut solution);
        solution
    }
}

struct Point {
    score: Vec<f64>,
    /// `1 - score`, kept apart for its accuracy near zero.
    slack: Vec<f64>,
    above: Vec<f64>,
    below: Vec<f64>,
}

impl Point {
    fn new(residuals: &[f64], tau: f64, tolerance: f64) -> Self {
        let rows = residuals.len();
        let floor = tolerance * (residuals.iter().map(|r| r.abs()).sum::<f64>()).min(1.0);
        let part = |sign: f64| {
            residuals.iter().map(|r| (sign * r).max(0.0) + if r.abs() < floor { floor } else { 0.0 }).collect()
        };
        Self { score: vec![1.0 - tau; rows], slack: vec![tau; rows], above: part(1.0), below: part(-1.0) }
    }

    fn gap(&self) -> f64 {
        dot(&self.score, &self.below) + dot(&self.slack, &self.above)
    }

    fn gap_after(&self, step: &Step, (dual, primal): (f64, f64)) -> f64 {
        self.gap()
            + dual * (dot(&step.score, &self.below) - dot(&step.score, &self.above))
            + primal * (dot(&step.below, &self.score) + dot(&step.above, &self.slack))
            + dual * primal * (dot(&step.score, &step.below) - dot(&step.score, &step.above))
    }

    fn advance(&mut self, step: &Step, (dual, primal): (f64, f64)) {
        axpy(dual, &step.score, &mut self.score);
        axpy(-dual, &step.score, &mut self.slack);
        axpy(primal, &step.above, &mut self.above);
        axpy(primal, &step.below, &mut self.below);
    }
}

struct Step {
    score: Vec<f64>,
    above: Vec<f64>,
    below: Vec<f64>,
}

impl Step {
    /// Turns the predictor into the parts of a corrector that make every product equal `centre`, and adjusts the
    /// `target` of the least squares fit to match.
    fn aim(&mut self, point: &Point, centre: f64, target: &mut [f64]) {
        let rows = target.len();
        let (score, slack, change) = (&point.score[..rows], &point.slack[..rows], &self.score[..rows]);
        let (above, below) = (&mut self.above[..rows], &mut self.below[..rows]);
        vectorised(
            #[inline(always)]
            || {
                for (row, target) in target.iter_mut().enumerate() {
                    below[row] = (centre - change[row] * below[row]) / score[row];
                    above[row] = (centre + change[row] * above[row]) / slack[row];
                    *target += below[row] - above[row];
                }
            },
        );
    }

    /// Adds what follows from the `misfit` of the least squares fit. Returns how far the scores and the residuals can
    /// go.
    fn complete(&mut self, point: &Point, weights: &[f64], misfit: &[f64]) -> (f64, f64) {
        let rows = misfit.len();
        let (score, slack, weights) = (&point.score[..rows], &point.slack[..rows], &weights[..rows]);
        let (old_above, old_below) = (&point.above[..rows], &point.below[..rows]);
        let (change, above, below) = (&mut self.score[..rows], &mut self.above[..rows], &mut self.below[..rows]);
        // The fastest relative approaches to zero, as bits: those of positive doubles compare as integers, in parallel.
        let (dual, primal) = vectorised(
            #[inline(always)]
            || {
                let (mut dual, mut primal) = (0i64, 0i64);
                let approach =
                    |change: f64, value: f64| if change < 0.0 { (-change / value).to_bits() as i64 } else { 0 };
                for (row, misfit) in misfit.iter().enumerate() {
                    change[row] = weights[row] * misfit;
                    let (of_score, of_slack) = (change[row] / score[row], change[row] / slack[row]);
                    below[row] -= old_below[row] * (1.0 + of_score);
                    above[row] -= old_above[row] * (1.0 - of_slack);
                    dual = dual.max((-of_score).to_bits() as i64).max(of_slack.to_bits() as i64);
                    primal = primal.max(approach(below[row], old_below[row])).max(approach(above[row], old_above[row]));
                }
                (dual, primal)
            },
        );
        let length = |approach: i64| (DAMPING / f64::from_bits(approach as u64)).min(1.0);
        (length(dual), length(primal))
    }
}
