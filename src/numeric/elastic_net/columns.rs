//! The predictors as descent sees them: centred, scaled, and each with its own penalty and limits.

use super::Settings;
use crate::numeric::Failure;
use crate::numeric::linalg::{View, dot};

pub struct Columns {
    values: Vec<f64>,
    rows: usize,
    /// Where each stands in the design, whose constant and excluded columns are not here.
    pub places: Vec<usize>,
    pub centres: Vec<f64>,
    pub scales: Vec<f64>,
    pub factors: Vec<f64>,
    pub limits: Vec<[f64; 2]>,
}

impl Columns {
    /// Takes these `rows` of `x`, whose `weights` sum to one.
    pub fn new(x: View, rows: &[usize], weights: &[f64], settings: &Settings) -> Result<Self, Failure> {
        let finite = settings.penalty_factors.iter().map(|&factor| if factor.is_finite() { factor } else { 1.0 });
        let mean_factor = finite.sum::<f64>() / x.columns() as f64;
        if mean_factor <= 0.0 {
            return Err(Failure::invalid("All penalty factors are <= 0"));
        }
        let mut values = Vec::with_capacity(rows.len() * x.columns());
        let (mut places, mut centres, mut scales, mut squares) =
            (Vec::new(), Vec::new(), Vec::new(), vec![0.0; rows.len()]);
        for place in (0..x.columns()).filter(|&place| settings.penalty_factors[place].is_finite()) {
            let (start, source) = (values.len(), x.column(place));
            if rows.iter().all(|&row| source[row] == source[rows[0]]) {
                continue;
            }
            values.extend(rows.iter().map(|&row| source[row]));
            let column = &mut values[start..];
            let mean = dot(column, weights);
            squares.iter_mut().zip(&*column).for_each(|(square, value)| *square = (value - mean) * (value - mean));
            let scale = if settings.standardize { dot(&squares, weights).sqrt() } else { 1.0 };
            let (centre, shrinkage) = (if settings.intercept { mean } else { 0.0 }, 1.0 / scale);
            column.iter_mut().for_each(|value| *value = (*value - centre) * shrinkage);
            places.push(place);
            centres.push(centre);
            scales.push(scale);
        }
        if places.is_empty() {
            return Err(Failure::invalid("All used predictors have zero variance"));
        }
        let factors = places.iter().map(|&place| settings.penalty_factors[place] / mean_factor).collect();
        let limits =
            places.iter().zip(&scales).map(|(&place, scale)| settings.limits[place].map(|end| end * scale)).collect();
        Ok(Self { values, rows: rows.len(), places, centres, scales, factors, limits })
    }

    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.values, self.rows, self.count())
    }

    pub fn column(&self, at: usize) -> &[f64] {
        &self.values[at * self.rows..][..self.rows]
    }

    pub fn scale_rows(&mut self, factors: &[f64]) {
        for column in self.values.chunks_exact_mut(self.rows) {
            column.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
        }
    }
}
