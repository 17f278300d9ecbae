//! The standardised predictors, seen only through their inner products.

use rayon::prelude::*;

use super::Settings;
use crate::numeric::least_squares::{Problem, shifted_gram};
use crate::numeric::linalg::{Matrix, View, axpy, dot, gram, scale, transposed_times_vector};
use crate::numeric::summation::mean;

pub struct Predictors {
    /// Zero without an intercept, as is `response_mean`.
    pub means: Vec<f64>,
    pub response_mean: f64,
    /// What the centred columns were divided by.
    pub norms: Vec<f64>,
    pub is_constant: Vec<bool>,
    pub(super) response_products: Vec<f64>,
    storage: Storage,
}

/// Whichever is smaller.
enum Storage {
    Gram(Matrix),
    Columns(Matrix),
}

impl Predictors {
    pub(super) fn new(x: View, y: &[f64], settings: &Settings) -> Self {
        let (rows, size) = (x.rows(), x.columns());
        let centre = |values: &[f64]| if settings.intercept { mean(values) } else { 0.0 };
        let means: Vec<f64> = if rows * size < 1 << 19 {
            (0..size).map(|column| centre(x.column(column))).collect()
        } else {
            (0..size).into_par_iter().map(|column| centre(x.column(column))).collect()
        };
        let response_mean = centre(y);
        let (storage, response_products) = if size <= rows {
            let shifts = [&means[..], &[response_mean]].concat();
            let upper = shifted_gram(&Problem { design: &x, response: y, weights: None }, &shifts);
            let upper = View::new(&upper, size + 1, size + 1);
            let gram = Matrix::from_fn(size, size, |row, column| upper.at(row.min(column), row.max(column)));
            (Storage::Gram(gram), upper.column(size)[..size].to_vec())
        } else {
            let (mut centred, mut products) = (x.to_matrix(), vec![0.0; size]);
            for (column, mean) in centred.as_mut_slice().chunks_exact_mut(rows).zip(&means) {
                column.iter_mut().for_each(|value| *value -= mean);
            }
            transposed_times_vector(
                View::of(&centred),
                &Vec::from_iter(y.iter().map(|y| y - response_mean)),
                &mut products,
            );
            (Storage::Columns(centred), products)
        };
        let (norms, is_constant) = (vec![1.0; size], vec![false; size]);
        let mut predictors = Self { means, response_mean, norms, is_constant, response_products, storage };
        if settings.normalize {
            predictors.normalize(settings.tolerance * (rows as f64).sqrt());
        }
        predictors
    }

    fn normalize(&mut self, least_norm: f64) {
        for column in 0..self.norms.len() {
            let norm = self.product(column, column).sqrt();
            (self.is_constant[column], self.norms[column]) = (norm <= least_norm, norm.max(least_norm).max(1e-150));
            self.response_products[column] /= self.norms[column];
        }
        let is_gram = matches!(self.storage, Storage::Gram(_));
        let (Storage::Gram(matrix) | Storage::Columns(matrix)) = &mut self.storage;
        let rows = matrix.nrows();
        for (column, norm) in matrix.as_mut_slice().chunks_exact_mut(rows).zip(&self.norms) {
            if is_gram {
                column.iter_mut().zip(&self.norms).for_each(|(entry, other)| *entry /= norm * other);
            } else {
                scale(1.0 / norm, column);
            }
        }
    }

    pub(super) fn product(&self, first: usize, second: usize) -> f64 {
        match &self.storage {
            Storage::Gram(gram) => gram[(first, second)],
            Storage::Columns(x) => dot(View::of(x).column(first), View::of(x).column(second)),
        }
    }

    /// The product of every column with a combination of the `active` ones.
    pub(super) fn products_with(&self, active: &[usize], weights: &[f64], products: &mut [f64]) {
        let combine = |matrix: &Matrix, sum: &mut [f64]| {
            sum.fill(0.0);
            active
                .iter()
                .zip(weights)
                .for_each(|(&column, &weight)| axpy(weight, View::of(matrix).column(column), sum));
        };
        match &self.storage {
            Storage::Gram(gram) => combine(gram, products),
            Storage::Columns(x) => {
                let mut combination = vec![0.0; x.nrows()];
                combine(x, &mut combination);
                transposed_times_vector(View::of(x), &combination, products);
            }
        }
    }

    pub fn gram(&self) -> Matrix {
        match &self.storage {
            Storage::Gram(gram) => gram.clone(),
            Storage::Columns(x) => gram(x),
        }
    }
}
