//! Designs that are read a block of rows at a time, so that a tall one never exists as a whole.

use std::ops::Range;

use rayon::prelude::*;

use crate::numeric::linalg::{View, axpy};

/// Rows handled at once: some fifty columns of them stay in the second-level cache.
pub(super) const BLOCK_ROWS: usize = 512;

/// A matrix that can produce any run of rows of any column.
pub trait RowBlocks: Sync {
    fn rows(&self) -> usize;

    fn columns(&self) -> usize;

    /// Rows `start..start + scratch.len()` of a column: borrowed if they are stored, else computed into `scratch`.
    fn block<'a>(&'a self, column: usize, start: usize, scratch: &'a mut [f64]) -> &'a [f64];

    /// The whole matrix, in column order.
    fn to_vec(&self) -> Vec<f64> {
        let rows = self.rows();
        let (mut values, mut scratch) = (Vec::with_capacity(rows * self.columns()), vec![0.0; rows]);
        (0..self.columns()).for_each(|column| values.extend_from_slice(self.block(column, 0, &mut scratch)));
        values
    }

    /// The product with a vector of coefficients. Columns whose coefficient is zero are not read.
    fn times(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.rows()];
        map_shares(&mut product, self.columns(), |start, share| {
            let mut scratch = vec![0.0; share.len().min(BLOCK_ROWS)];
            for (index, sums) in share.chunks_mut(BLOCK_ROWS).enumerate() {
                for (column, &multiple) in coefficients.iter().enumerate().filter(|(_, multiple)| **multiple != 0.0) {
                    let values = self.block(column, start + index * BLOCK_ROWS, &mut scratch[..sums.len()]);
                    axpy(multiple, values, sums);
                }
            }
        });
        product
    }
}

impl RowBlocks for View<'_> {
    fn rows(&self) -> usize {
        View::rows(*self)
    }

    fn columns(&self) -> usize {
        View::columns(*self)
    }

    fn block<'a>(&'a self, column: usize, start: usize, scratch: &'a mut [f64]) -> &'a [f64] {
        &self.column(column)[start..start + scratch.len()]
    }
}

/// Some of the columns of another design.
pub struct Selection<'a> {
    pub design: &'a dyn RowBlocks,
    pub columns: Vec<usize>,
}

impl RowBlocks for Selection<'_> {
    fn rows(&self) -> usize {
        self.design.rows()
    }

    fn columns(&self) -> usize {
        self.columns.len()
    }

    fn block<'a>(&'a self, column: usize, start: usize, scratch: &'a mut [f64]) -> &'a [f64] {
        self.design.block(self.columns[column], start, scratch)
    }
}

/// Memory serves this many columns side by side in little more time than one.
pub(super) const STREAMS: usize = 4;

/// `count` rows each of several columns, which `block` gives by their number and with a part of `scratch`.
#[inline(always)]
pub(super) fn side_by_side<'a, const N: usize>(
    scratch: &'a mut [f64],
    count: usize,
    block: impl Fn(usize, &'a mut [f64]) -> &'a [f64],
) -> [&'a [f64]; N] {
    let mut parts = scratch.chunks_exact_mut(count);
    std::array::from_fn(|at| block(at, parts.next().unwrap_or_default()))
}

/// Cuts `rows` into blocks of at most [`BLOCK_ROWS`].
pub(super) fn blocks(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(BLOCK_ROWS).map(move |start| start..rows.end.min(start + BLOCK_ROWS))
}

/// Runs `work(first_row, share)` on shares of a vector that has one element per row, on all cores.
///
/// The shares depend on the shape of the design alone, so sums over them are the same for any number of threads.
pub fn map_shares<T: Send, R: Send>(
    per_row: &mut [T],
    columns: usize,
    work: impl Fn(usize, &mut [T]) -> R + Sync,
) -> Vec<R> {
    const MOST_SHARES: usize = 32;
    const FEWEST_CELLS: usize = 1 << 18;
    // The work on a row of a wide design grows as the square of its length.
    let fewest_rows = FEWEST_CELLS / (columns * (columns / 32).max(1)).max(1);
    let length = per_row.len().div_ceil(MOST_SHARES).max(fewest_rows).max(6 * columns);
    let length = length.next_multiple_of(BLOCK_ROWS);
    if per_row.len() <= length {
        return vec![work(0, per_row)];
    }
    per_row.par_chunks_mut(length).enumerate().map(|(index, share)| work(index * length, share)).collect()
}
