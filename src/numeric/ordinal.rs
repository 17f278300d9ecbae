//! Regression of ordered classes, `P(class <= k) = F(cut[k] - x'b)`: McCullagh (1980), JRSS B 42.
//!
//! The parameters are `b`, the first cut, and the logarithms of the gaps between cuts, which keeps the cuts in order.

use std::f64::consts::PI;

use super::Failure;
use super::distributions::{normal_cdf, normal_density};
use super::least_squares::RowBlocks;
use super::linalg::{Matrix, View, transposed_times_vector};
use super::optimise::bfgs::Objective;

/// The distribution `F` of the latent error.
#[derive(Clone, Copy, PartialEq)]
pub enum Latent {
    Logistic,
    Normal,
    LargestExtreme,
    SmallestExtreme,
    Cauchy,
}

impl Latent {
    fn cdf(self, z: f64) -> f64 {
        match self {
            Latent::Logistic => 1.0 / (1.0 + (-z).exp()),
            Latent::Normal => normal_cdf(z),
            Latent::LargestExtreme => (-(-z).exp()).exp(),
            Latent::SmallestExtreme => -(-z.exp()).exp_m1(),
            Latent::Cauchy => 0.5 + z.atan() / PI,
        }
    }

    fn density(self, z: f64) -> f64 {
        match self {
            _ if z.is_infinite() => 0.0,
            Latent::Logistic => 0.25 / (z / 2.0).cosh().powi(2),
            Latent::Normal => normal_density(z),
            Latent::LargestExtreme => (-z - (-z).exp()).exp(),
            Latent::SmallestExtreme => (z - z.exp()).exp(),
            Latent::Cauchy => 1.0 / (PI * (1.0 + z * z)),
        }
    }

    /// The probability of each class, with a row for each predictor.
    pub fn probabilities(self, predictors: &[f64], cuts: &[f64]) -> Matrix {
        Matrix::from_fn(predictors.len(), cuts.len() + 1, |row, class| {
            let [low, high] = interval(cuts, class, predictors[row]);
            self.cdf(high) - self.cdf(low)
        })
    }
}

/// The latent errors that put a row in this class.
fn interval(cuts: &[f64], class: usize, predictor: f64) -> [f64; 2] {
    let low = class.checked_sub(1).map_or(f64::NEG_INFINITY, |below| cuts[below]);
    [low - predictor, cuts.get(class).unwrap_or(&f64::INFINITY) - predictor]
}

/// The parameters for coefficients and increasing cuts.
pub fn parameters(coefficients: &[f64], cuts: &[f64]) -> Vec<f64> {
    let gaps = cuts.windows(2).map(|pair| (pair[1] - pair[0]).ln());
    coefficients.iter().chain(cuts.first()).copied().chain(gaps).collect()
}

/// Minus the log-likelihood.
#[derive(Clone, Copy)]
pub struct Ordinal<'a> {
    pub x: View<'a>,
    pub classes: &'a [usize],
    pub weights: &'a [f64],
    pub offset: &'a [f64],
    pub latent: Latent,
}

impl Ordinal<'_> {
    pub fn cuts(&self, point: &[f64]) -> Vec<f64> {
        let mut cuts = point[self.x.columns()..].to_vec();
        (1..cuts.len()).for_each(|at| cuts[at] = cuts[at - 1] + cuts[at].exp());
        cuts
    }

    pub fn predictors(&self, point: &[f64]) -> Vec<f64> {
        self.x.times(&point[..self.x.columns()]).iter().zip(self.offset).map(|(sum, offset)| sum + offset).collect()
    }

    /// Each row that counts, with its interval and the probability of that.
    fn rows(&self, point: &[f64]) -> impl Iterator<Item = (usize, [f64; 2], f64)> {
        let cuts = self.cuts(point);
        self.predictors(point).into_iter().enumerate().filter(|(row, _)| self.weights[*row] > 0.0).map(
            move |(row, predictor)| {
                let [low, high] = interval(&cuts, self.classes[row], predictor);
                (row, [low, high], self.latent.cdf(high) - self.latent.cdf(low))
            },
        )
    }

    /// By central differences of the gradient, with the step of R's `optim`.
    pub fn hessian(&mut self, point: &[f64]) -> Result<Matrix, Failure> {
        const STEP: f64 = 1e-3;
        let (mut hessian, mut gradient) = (Matrix::zeros(point.len(), point.len()), vec![0.0; point.len()]);
        for (at, mut column) in hessian.column_iter_mut().enumerate() {
            for step in [STEP, -STEP] {
                let mut moved = point.to_vec();
                moved[at] += step;
                self.gradient(&moved, &mut gradient)?;
                column.iter_mut().zip(&gradient).for_each(|(entry, slope)| *entry += slope / (2.0 * step));
            }
        }
        Ok((hessian.transpose() + hessian) / 2.0)
    }
}

impl Objective for Ordinal<'_> {
    type Error = Failure;

    fn value(&mut self, point: &[f64]) -> Result<f64, Failure> {
        Ok(self.rows(point).map(|(row, _, probability)| -self.weights[row] * probability.max(0.0).ln()).sum())
    }

    fn gradient(&mut self, point: &[f64], gradient: &mut [f64]) -> Result<(), Failure> {
        gradient.fill(0.0);
        let (by_coefficient, by_cut) = gradient.split_at_mut(self.x.columns());
        let mut by_predictor = vec![0.0; self.classes.len()];
        for (row, ends, probability) in self.rows(point) {
            let [low, high] = ends.map(|end| self.weights[row] * self.latent.density(end) / probability);
            by_predictor[row] = high - low;
            if let Some(above) = by_cut.get_mut(self.classes[row]) {
                *above -= high;
            }
            if let Some(below) = self.classes[row].checked_sub(1) {
                by_cut[below] += low;
            }
        }
        transposed_times_vector(self.x, &by_predictor, by_coefficient);
        // A gap moves all the cuts above it.
        for at in (1..by_cut.len()).rev() {
            by_cut[at - 1] += by_cut[at];
            by_cut[at] *= point[self.x.columns() + at].exp();
        }
        Ok(())
    }
}
