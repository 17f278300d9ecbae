//! Weighted least squares: minimises `sum(w * (y - X b)^2)`, keeping the order of the columns and dropping those that
//! are combinations of earlier ones. Matrices are slices in column order.
//!
//! A small problem goes through [`Qr`] directly. A tall one is first reduced to a square one, a block of rows at a
//! time. [`Problem::fit`] then refines the solution against the original rows.

mod design;
mod gram;
mod householder;
mod qr;
mod refine;
mod short;
mod submodels;
mod tall;
#[cfg(test)]
mod tests;
mod triangle;

use std::ops::Range;

pub use design::{RowBlocks, Selection, map_shares};
pub use gram::shifted_gram;
pub use qr::{DEFAULT_TOLERANCE, Qr};
pub use submodels::Submodels;
pub use triangle::TriangularFactor;

/// All values must be finite, and the weights not negative. Rows of weight zero take no part in the fit.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub design: &'a dyn RowBlocks,
    pub response: &'a [f64],
    pub weights: Option<&'a [f64]>,
}

pub struct Solution {
    /// Of the independent columns only; [`TriangularFactor::unpivot`] gives them their places.
    pub coefficients: Vec<f64>,
    pub triangle: TriangularFactor,
    /// The decomposition of the weighted design, unless the problem was tall and none was needed.
    pub qr: Option<Qr<'static>>,
}

impl Problem<'_> {
    /// The solution with the accuracy of a QR decomposition: enough for a step of an iteration.
    pub fn solve(&self, tolerance: f64) -> Solution {
        let (qr, mut effects) = self.reduce(tolerance);
        let triangle = qr.triangle();
        effects.truncate(qr.rank);
        triangle.solve(&mut effects);
        Solution { coefficients: effects, triangle, qr: (!self.is_tall()).then_some(qr) }
    }

    fn is_tall(&self) -> bool {
        let columns = self.design.columns();
        columns > 0 && self.response.len() >= design::BLOCK_ROWS.max(4 * columns)
    }

    /// The decomposition of this problem, or of a square one with the same solution, and its `Q'y`.
    fn reduce(&self, tolerance: f64) -> (Qr<'static>, Vec<f64>) {
        let columns = self.design.columns();
        let (qr, mut effects) = if self.is_tall() {
            let mut factor = tall::compress(self);
            let response = factor.split_off(columns * (columns + 1));
            (Qr::new(factor, columns + 1, columns, tolerance), response)
        } else {
            (self.decompose(tolerance), self.weighted_response())
        };
        qr.qty(&mut effects);
        (qr, effects)
    }

    /// The solution, refined unless it is short and accurate already, and the unweighted residuals of all rows.
    pub fn fit(&self, tolerance: f64) -> (Solution, Vec<f64>) {
        let mut solution = self.solve(tolerance);
        let mut refined = solution.coefficients.clone();
        let residuals = self.refine(&solution.triangle, &mut refined);
        let short = solution.qr.as_ref().filter(|qr| qr.rows < short::ROWS && qr.rows == self.response.len());
        if let Some(qr) = short.filter(|_| self.agrees(&solution.triangle, &solution.coefficients, &refined)) {
            let residuals = self.plain_residuals(qr);
            return (solution, residuals);
        }
        solution.coefficients = refined;
        (solution, residuals)
    }

    /// Improves approximate coefficients of the independent columns, and returns the unweighted residuals.
    pub fn refine(&self, triangle: &TriangularFactor, coefficients: &mut [f64]) -> Vec<f64> {
        let mut residuals = refine::refine(self, triangle, coefficients);
        if triangle.rank == self.used_rows(0..residuals.len()) {
            let fitted_exactly = |row: &usize| self.weights.is_none_or(|weights| weights[*row] > 0.0);
            (0..residuals.len()).filter(fitted_exactly).for_each(|row| residuals[row] = 0.0);
        } else if !self.is_tall() {
            // What is below the precision of the refinement is zero: the residual of a row with leverage one.
            let noise = |row: usize| 1e-26 * self.response[row].abs();
            residuals
                .iter_mut()
                .enumerate()
                .filter(|(row, value)| value.abs() < noise(*row))
                .for_each(|(_, value)| *value = 0.0);
        }
        residuals
    }

    /// The decomposition of `W^(1/2) X` without the rows of weight zero.
    pub fn decompose(&self, tolerance: f64) -> Qr<'static> {
        let (rows, columns) = (0..self.response.len(), self.design.columns());
        Qr::new(self.weighted_rows(rows.clone(), columns), self.used_rows(rows), columns, tolerance)
    }

    /// `W^(1/2) y` without the rows of weight zero.
    pub fn weighted_response(&self) -> Vec<f64> {
        let mut weighted = Vec::with_capacity(self.response.len());
        push_weighted(&mut weighted, self.response, self.roots(0..self.response.len()).as_deref());
        weighted
    }

    /// A block of `[X y]`.
    fn block<'a>(&'a self, column: usize, start: usize, scratch: &'a mut [f64]) -> &'a [f64] {
        if column < self.design.columns() {
            self.design.block(column, start, scratch)
        } else {
            &self.response[start..start + scratch.len()]
        }
    }

    /// The first `columns` columns of `W^(1/2) [X y]`, without the rows of weight zero.
    fn weighted_rows(&self, rows: Range<usize>, columns: usize) -> Vec<f64> {
        let (roots, mut scratch) = (self.roots(rows.clone()), vec![0.0; rows.len()]);
        let mut weighted = Vec::with_capacity(rows.len() * columns);
        for column in 0..columns {
            push_weighted(&mut weighted, self.block(column, rows.start, &mut scratch), roots.as_deref());
        }
        weighted
    }

    fn roots(&self, rows: Range<usize>) -> Option<Vec<f64>> {
        self.weights.map(|weights| weights[rows].iter().map(|weight| weight.sqrt()).collect())
    }

    /// How many of these rows have a positive weight.
    pub fn used_rows(&self, rows: Range<usize>) -> usize {
        self.weights.map_or(rows.len(), |weights| weights[rows].iter().filter(|&&weight| weight > 0.0).count())
    }
}

fn push_weighted(target: &mut Vec<f64>, values: &[f64], roots: Option<&[f64]>) {
    match roots {
        None => target.extend_from_slice(values),
        Some(roots) => {
            target.extend(values.iter().zip(roots).filter(|(_, root)| **root > 0.0).map(|(value, root)| value * root));
        }
    }
}
