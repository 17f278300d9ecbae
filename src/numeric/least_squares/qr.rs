//! The QR decomposition as R stores it (Dongarra et al. 1979, *LINPACK Users' Guide*, chapter 9).
//!
//! Columns keep their order, except that one which is a combination of those before it moves to the end.

use std::borrow::Cow;

use super::householder::reflect;
use super::short;
use super::triangle::TriangularFactor;
use crate::numeric::linalg::fixed_order;
use crate::numeric::linalg::norm;

/// A column is aliased when the earlier columns leave less than this share of its norm unexplained.
pub const DEFAULT_TOLERANCE: f64 = 1e-7;

/// `X[, pivot] = Q R`. Every matrix here is a slice in column order.
#[derive(Clone, Debug)]
pub struct Qr<'a> {
    pub rows: usize,
    /// `R` in the upper triangle, and below it the Householder vectors without their first elements.
    pub factors: Cow<'a, [f64]>,
    /// The first element of each Householder vector.
    pub qraux: Cow<'a, [f64]>,
    /// The original position, from 0, of each column.
    pub pivot: Vec<usize>,
    pub rank: usize,
}

impl Qr<'_> {
    /// Decomposes a finite `rows` by `columns` matrix.
    pub fn new(mut matrix: Vec<f64>, rows: usize, columns: usize, tolerance: f64) -> Self {
        let mut pivot: Vec<usize> = (0..columns).collect();
        let mut qraux = vec![0.0; columns];
        if rows == 0 {
            return Self { rows, factors: matrix.into(), qraux: qraux.into(), pivot, rank: 0 };
        }
        let threshold = |column: &[f64]| tolerance * Some(norm(column)).filter(|&size| size > 0.0).unwrap_or(1.0);
        let thresholds: Vec<f64> = matrix.chunks_exact(rows).map(threshold).collect();
        let (mut independent, length) = (columns, if rows < short::ROWS { fixed_order::length } else { norm });
        for step in 0..columns.min(rows) {
            let remaining = |matrix: &[f64]| length(&matrix[step * rows + step..(step + 1) * rows]);
            let mut size = remaining(&matrix);
            while step < independent && size < thresholds[pivot[step]] {
                matrix[step * rows..].rotate_left(rows);
                pivot[step..].rotate_left(1);
                independent -= 1;
                size = remaining(&matrix);
            }
            if step + 1 < rows && size > 0.0 {
                qraux[step] = eliminate(&mut matrix[step * rows..], rows, step, size);
            }
        }
        // The last row needs no reflection; R leaves the columns' remaining norms in its place.
        for column in rows - 1..columns {
            qraux[column] = matrix[(column + 1) * rows - 1].abs();
        }
        Self { rows, factors: matrix.into(), qraux: qraux.into(), pivot, rank: independent.min(rows) }
    }

    /// As [`Qr::new`], but each step takes the column with the most left to explain (Businger and Golub 1965), and no
    /// column counts as aliased.
    pub fn largest_first(mut matrix: Vec<f64>, rows: usize, columns: usize) -> Self {
        let (rank, mut pivot) = (rows.min(columns), Vec::from_iter(0..columns));
        let mut qraux = vec![0.0; columns];
        for step in 0..rank {
            let remaining = |column: usize| (column, norm(&matrix[column * rows + step..(column + 1) * rows]));
            let larger = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
            let (largest, size) = (step + 1..columns).map(remaining).fold(remaining(step), larger);
            (0..rows).for_each(|row| matrix.swap(step * rows + row, largest * rows + row));
            pivot.swap(step, largest);
            if matrix[step * rows..][step + 1..rows].iter().any(|&below| below != 0.0) {
                qraux[step] = eliminate(&mut matrix[step * rows..], rows, step, size);
            }
        }
        Self { rows, factors: matrix.into(), qraux: qraux.into(), pivot, rank }
    }

    /// Applies `rescale(element, first element)` to the Householder vectors below the diagonal. LAPACK's vectors are
    /// these divided by their first elements.
    pub fn rescale_vectors(&mut self, rescale: fn(f64, f64) -> f64) {
        let columns = self.factors.to_mut().chunks_exact_mut(self.rows.max(1));
        for (step, (column, &first)) in
            columns.zip(self.qraux.iter()).enumerate().filter(|(_, (_, first))| **first != 0.0)
        {
            column.iter_mut().skip(step + 1).for_each(|element| *element = rescale(*element, first));
        }
    }

    pub fn columns(&self) -> usize {
        self.pivot.len()
    }

    /// The part of `R` that belongs to the independent columns.
    pub fn triangle(&self) -> TriangularFactor {
        TriangularFactor::from_upper(&self.factors, self.rows, self.rank, self.pivot.clone())
    }

    /// Replaces each column `y` of `matrix` by `Q'y`.
    pub fn qty(&self, matrix: &mut [f64]) {
        self.apply(self.reflections(), matrix);
    }

    /// Replaces each column `y` of `matrix` by `Q y`.
    pub fn qy(&self, matrix: &mut [f64]) {
        self.apply(self.reflections().rev(), matrix);
    }

    /// The least squares coefficients of each column of `responses`, in the original order; `aliased` fills the gaps.
    pub fn coefficients(&self, responses: &[f64], aliased: f64) -> Vec<f64> {
        let (triangle, mut effects) = (self.triangle(), responses.to_vec());
        self.qty(&mut effects);
        let solve = |effects: &mut [f64]| {
            triangle.solve(&mut effects[..self.rank]);
            triangle.unpivot(&effects[..self.rank], aliased)
        };
        effects.chunks_exact_mut(self.rows.max(1)).flat_map(solve).collect()
    }

    /// Replaces each column of `matrix` by its least squares residuals.
    pub fn residuals(&self, matrix: &mut [f64]) {
        self.without_effects(0..self.rank, matrix);
    }

    /// Replaces each column of `matrix` by its projection on the column space.
    pub fn fitted(&self, matrix: &mut [f64]) {
        self.without_effects(self.rank..self.rows, matrix);
    }

    /// The first `count` columns of `Q`.
    pub fn q(&self, count: usize) -> Vec<f64> {
        let mut basis = vec![0.0; self.rows * count];
        basis.iter_mut().step_by(self.rows + 1).take(count.min(self.rows)).for_each(|diagonal| *diagonal = 1.0);
        // A reflection leaves the columns of the identity before its own as they are.
        for step in self.reflections().rev().filter(|&step| step < count) {
            self.apply(step..=step, &mut basis[step * self.rows..]);
        }
        basis
    }

    fn reflections(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.rank.min(self.rows.saturating_sub(1))).filter(|&step| self.qraux[step] != 0.0)
    }

    fn apply(&self, steps: impl Iterator<Item = usize>, matrix: &mut [f64]) {
        let mut vector = Vec::with_capacity(self.rows);
        for step in steps {
            vector.clear();
            vector.push(self.qraux[step]);
            vector.extend_from_slice(&self.factors[step * self.rows + step + 1..(step + 1) * self.rows]);
            reflect(&vector, matrix, self.rows);
        }
    }

    fn without_effects(&self, dropped: std::ops::Range<usize>, matrix: &mut [f64]) {
        self.qty(matrix);
        matrix.chunks_exact_mut(self.rows.max(1)).for_each(|effects| effects[dropped.clone()].fill(0.0));
        self.qy(matrix);
    }
}

/// Zeroes the first column of `matrix` below row `step`, where its norm is `size`. Returns the vector's first element.
fn eliminate(matrix: &mut [f64], rows: usize, step: usize, size: f64) -> f64 {
    let (column, later) = matrix.split_at_mut(rows);
    let vector = &mut column[step..];
    let signed = if vector[0] == 0.0 { size } else { size.copysign(vector[0]) };
    let scale = signed.recip();
    vector.iter_mut().for_each(|value| *value *= scale);
    vector[0] += 1.0;
    reflect(vector, later, rows);
    std::mem::replace(&mut vector[0], -signed)
}
