//! The triangular factor of a design, which is all that inference needs of it.

use crate::numeric::linalg::{Triangle, View, axpy, norm, solve_triangular};

/// The upper triangular `R` with `R'R = X'WX` over the independent columns of `X`.
#[derive(Clone, Debug)]
pub struct TriangularFactor {
    /// `rank` by `rank`, in column order.
    values: Vec<f64>,
    pub rank: usize,
    /// The original positions of all columns, the independent ones first.
    pub pivot: Vec<usize>,
}

impl TriangularFactor {
    /// Takes the leading upper triangle of a matrix with `rows` rows.
    pub fn from_upper(matrix: &[f64], rows: usize, rank: usize, pivot: Vec<usize>) -> Self {
        let mut values = vec![0.0; rank * rank];
        for (index, column) in values.chunks_exact_mut(rank.max(1)).enumerate() {
            column[..=index].copy_from_slice(&matrix[index * rows..][..=index]);
        }
        Self { values, rank, pivot }
    }

    /// `R` itself, `rank` by `rank`.
    pub fn into_values(self) -> Vec<f64> {
        self.values
    }

    /// The original positions of the independent columns.
    pub fn independent(&self) -> &[usize] {
        &self.pivot[..self.rank]
    }

    /// A column of `R`, down to the diagonal.
    pub fn column(&self, index: usize) -> &[f64] {
        &self.values[index * self.rank..][..=index]
    }

    /// Replaces `b` by the solution of `R x = b`. A short `b` stands for one that ends in zeros.
    pub fn solve(&self, b: &mut [f64]) {
        solve_triangular(View::new(&self.values[..b.len() * self.rank], self.rank, b.len()), Triangle::Upper, false, b);
    }

    /// Replaces each column `b` of `sides` by the solution of `R'x = b`.
    pub fn solve_transposed(&self, sides: &mut [f64]) {
        solve_triangular(View::new(&self.values, self.rank, self.rank), Triangle::Upper, true, sides);
    }

    /// `R x`.
    pub fn times(&self, x: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.rank];
        for (index, multiple) in x.iter().enumerate() {
            axpy(*multiple, self.column(index), &mut product[..=index]);
        }
        product
    }

    /// The inverse of `R`, `rank` by `rank`.
    pub fn inverse(&self) -> Vec<f64> {
        let mut inverse = vec![0.0; self.rank * self.rank];
        for (index, column) in inverse.chunks_exact_mut(self.rank.max(1)).enumerate() {
            column[index] = 1.0;
            self.solve(&mut column[..=index]);
        }
        inverse
    }

    /// The inverse of `R'R`: the covariance of the coefficients for unit error variance.
    pub fn unscaled_covariance(&self) -> Vec<f64> {
        let rank = self.rank;
        let mut covariance = vec![0.0; rank * rank];
        for (index, column) in self.inverse().chunks_exact(rank.max(1)).enumerate() {
            let column = &column[..=index];
            for (target, multiple) in covariance.chunks_exact_mut(rank).zip(column) {
                axpy(*multiple, column, &mut target[..=index]);
            }
        }
        covariance
    }

    /// Whether the sum of the uncentred variance inflation factors is at most `limit`. That sum is within a factor
    /// `rank` of the squared condition number of the design with its columns scaled to unit length.
    pub fn is_inflated_at_most(&self, limit: f64) -> bool {
        let norms: Vec<f64> = (0..self.rank).map(|index| norm(self.column(index))).collect();
        let inflation = |entries: &[f64]| -> f64 {
            entries.iter().zip(norms.iter().cycle()).map(|(entry, norm)| (entry * norm).powi(2)).sum()
        };
        // Substitution in which nothing cancels bounds the row sums of the inverse, and is far cheaper than that.
        let mut bounds = vec![1.0; self.rank];
        for index in (0..self.rank).rev() {
            let (column, (earlier, own)) = (self.column(index), bounds.split_at_mut(index));
            own[0] /= column[index].abs();
            earlier.iter_mut().zip(column).for_each(|(bound, entry)| *bound += entry.abs() * own[0]);
        }
        inflation(&bounds) <= limit || inflation(&self.inverse()) <= limit
    }

    /// Spreads values for the independent columns over all columns, in their original order.
    pub fn unpivot(&self, values: &[f64], aliased: f64) -> Vec<f64> {
        let mut spread = vec![aliased; self.pivot.len()];
        self.pivot.iter().zip(values).for_each(|(&column, &value)| spread[column] = value);
        spread
    }
}
