//! Cubic smoothing splines in a B-spline basis (O'Sullivan 1985; Hastie, Tibshirani and Friedman 2009, chapter 5).
//!
//! They minimise `sum w (y - f(x))^2 + lambda * integral f''^2`, with `x` scaled to `[0, 1]`.

use crate::numeric::Failure;
use crate::numeric::interpolation::interval_of;
use crate::numeric::splines::b_splines;

/// Row `i` of a symmetric band matrix holds its entries `(i, i)` to `(i, i + 3)`.
type Band = Vec<[f64; 4]>;

/// The four cubic B-splines that are not zero at a point, or their derivatives.
#[derive(Clone, Copy)]
pub struct Basis {
    first: usize,
    values: [f64; 4],
}

impl Basis {
    /// `knots` has each boundary knot four times.
    pub fn at(knots: &[f64], x: f64, derivative: usize) -> Self {
        Self::in_interval(knots, interval_of(&knots[3..knots.len() - 3], x), x, derivative)
    }

    fn in_interval(knots: &[f64], first: usize, x: f64, derivative: usize) -> Self {
        let mut values = [0.0; 4];
        b_splines(knots, first, x, derivative, &mut values);
        Self { first, values }
    }

    pub fn combine(&self, coefficients: &[f64]) -> f64 {
        self.values.iter().zip(&coefficients[self.first..]).map(|(value, coefficient)| value * coefficient).sum()
    }
}

/// The pairs `i <= j` among four neighbouring basis functions.
fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..4).flat_map(|i| (i..4).map(move |j| (i, j)))
}

/// The normal equations, ready to be solved for any `lambda`.
pub struct SmoothingSpline<'a> {
    weights: &'a [f64],
    rows: Vec<Basis>,
    gram: Band,
    penalty: Band,
    moments: Vec<f64>,
}

pub struct SplineFit {
    pub coefficients: Vec<f64>,
    pub fitted: Vec<f64>,
    pub leverages: Vec<f64>,
}

impl<'a> SmoothingSpline<'a> {
    pub fn new(knots: &[f64], x: &[f64], y: &[f64], weights: &'a [f64]) -> Self {
        // Every value of lambda and spar that R reports rests on this rounding of a third.
        const THIRD: f64 = 0.333;
        let size = knots.len() - 4;
        let rows: Vec<Basis> = x.iter().map(|&x| Basis::at(knots, x, 0)).collect();
        let (mut gram, mut penalty, mut moments) = (vec![[0.0; 4]; size], vec![[0.0; 4]; size], vec![0.0; size]);
        for ((row, weight), y) in rows.iter().zip(weights).zip(y) {
            pairs().for_each(|(i, j)| gram[row.first + i][j - i] += weight * row.values[i] * row.values[j]);
            moments[row.first..].iter_mut().zip(row.values).for_each(|(moment, value)| *moment += weight * value * y);
        }
        for (first, ends) in knots[3..=size].windows(2).enumerate() {
            let [start, end] = [ends[0], ends[1]].map(|x| Basis::in_interval(knots, first, x, 2).values);
            let rise = |i: usize| end[i] - start[i];
            for (i, j) in pairs() {
                let mean =
                    start[i] * start[j] + 0.5 * (start[i] * rise(j) + start[j] * rise(i)) + THIRD * rise(i) * rise(j);
                penalty[first + i][j - i] += (ends[1] - ends[0]) * mean;
            }
        }
        Self { weights, rows, gram, penalty, moments }
    }

    /// The `lambda` at which fit and penalty have equal traces, the ends aside.
    pub fn balance(&self) -> f64 {
        let inner_trace = |band: &Band| band[2..band.len() - 3].iter().map(|row| row[0]).sum::<f64>();
        inner_trace(&self.gram) / inner_trace(&self.penalty)
    }

    pub fn fit(&self, lambda: f64) -> Result<SplineFit, Failure> {
        let system = self
            .gram
            .iter()
            .zip(&self.penalty)
            .map(|(gram, penalty)| std::array::from_fn(|k| gram[k] + lambda * penalty[k]));
        let root = band_cholesky(system.collect())
            .ok_or_else(|| Failure::invalid("smoothing parameter value too small or too large"))?;
        let (size, mut solution) = (root.len(), self.moments.clone());
        for i in 0..size {
            solution[i] =
                (solution[i] - (1..=i.min(3)).map(|k| root[i - k][k] * solution[i - k]).sum::<f64>()) / root[i][0];
        }
        for i in (0..size).rev() {
            solution[i] =
                (solution[i] - (1..4.min(size - i)).map(|k| root[i][k] * solution[i + k]).sum::<f64>()) / root[i][0];
        }
        let inverse = band_of_inverse(&root);
        let leverage = |(row, weight): (&Basis, &f64)| {
            let term = |(i, j): (usize, usize)| if i == j { 1.0 } else { 2.0 } * row.values[i] * row.values[j] * inverse[row.first + i][j - i];
            weight * pairs().map(term).sum::<f64>()
        };
        Ok(SplineFit {
            fitted: self.rows.iter().map(|row| row.combine(&solution)).collect(),
            leverages: self.rows.iter().zip(self.weights).map(leverage).collect(),
            coefficients: solution,
        })
    }
}

/// The upper factor; `None` unless the matrix is positive definite.
fn band_cholesky(mut band: Band) -> Option<Band> {
    for i in 0..band.len() {
        let pivot = Some(band[i][0]).filter(|&pivot| pivot > 0.0)?.sqrt();
        let row = band[i].map(|entry| entry / pivot);
        band[i] = row;
        for (j, k) in pairs().filter(|&(j, _)| j > 0) {
            if let Some(later) = band.get_mut(i + j) {
                later[k - j] -= row[j] * row[k];
            }
        }
    }
    Some(band)
}

/// The entries of the inverse that lie within the band, from the last row up (Hutchinson and de Hoog 1985).
fn band_of_inverse(root: &Band) -> Band {
    let mut inverse = vec![[0.0; 4]; root.len() + 3];
    for (i, row) in root.iter().enumerate().rev() {
        for j in (0..4).rev() {
            let later: f64 = (1..4).map(|k| row[k] * inverse[i + j.min(k)][j.abs_diff(k)]).sum();
            inverse[i][j] = (if j == 0 { 1.0 / row[0] } else { 0.0 } - later) / row[0];
        }
    }
    inverse
}
