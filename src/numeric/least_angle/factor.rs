//! The Cholesky factor of the active columns' Gram matrix, kept up to date as columns come and go.

use crate::numeric::linalg::{axpy, dot};

/// `R`, each column stored down to its diagonal.
#[derive(Default)]
pub(super) struct GrowingFactor {
    columns: Vec<Vec<f64>>,
}

impl GrowingFactor {
    /// Appends a column, given its `products` with those present and its own `square`. Refuses one of which they leave
    /// less than the share `tolerance` unexplained.
    pub fn push(&mut self, mut products: Vec<f64>, square: f64, tolerance: f64) -> bool {
        self.solve_transposed(&mut products);
        let unexplained = square - dot(&products, &products);
        let is_independent = unexplained > tolerance * square;
        if is_independent {
            products.push(unexplained.sqrt());
            self.columns.push(products);
        }
        is_independent
    }

    /// Deletes a column, and restores the triangle by plane rotations.
    pub fn remove(&mut self, position: usize) {
        self.columns.remove(position);
        let mut rotations: Vec<(f64, f64)> = Vec::new();
        for column in &mut self.columns[position..] {
            for (row, (cosine, sine)) in (position..).zip(&rotations) {
                let (upper, lower) = (column[row], column[row + 1]);
                (column[row], column[row + 1]) = (cosine * upper + sine * lower, cosine * lower - sine * upper);
            }
            let diagonal = position + rotations.len();
            let length = column[diagonal].hypot(column[diagonal + 1]);
            rotations.push((column[diagonal] / length, column[diagonal + 1] / length));
            column[diagonal] = length;
            column.pop();
        }
    }

    /// The solution of `R'R x = b`.
    pub fn solve(&self, b: &[f64]) -> Vec<f64> {
        let mut x = b.to_vec();
        self.solve_transposed(&mut x);
        for (index, column) in self.columns.iter().enumerate().rev() {
            x[index] /= column[index];
            axpy(-x[index], &column[..index], &mut x[..index]);
        }
        x
    }

    fn solve_transposed(&self, b: &mut [f64]) {
        for (index, column) in self.columns.iter().enumerate() {
            b[index] = (b[index] - dot(&column[..index], &b[..index])) / column[index];
        }
    }
}
