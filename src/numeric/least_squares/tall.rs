//! Reduces a tall problem to a square one with the same solution: the triangular factor of `W^(1/2) [X y]`.
//!
//! The Cholesky factor of the centred Gram matrix is cheapest, and is used when the centred design is well
//! conditioned. Otherwise the blocks go through Householder reflections (Demmel et al. 2012, SIAM J. Sci. Comput. 34).

use super::design::{BLOCK_ROWS, blocks, map_shares};
use super::gram::shifted_gram;
use super::{Problem, Qr, TriangularFactor};
use crate::numeric::linalg::{View, cholesky};

/// The Gram matrix squares the condition number. Up to here the factor keeps at least eleven digits.
const MOST_INFLATION: f64 = 1e5;

/// The factor has one row and one column more than the design has columns. Its last diagonal entry means nothing.
pub(super) fn compress(problem: &Problem) -> Vec<f64> {
    by_cholesky(problem).unwrap_or_else(|| by_reflections(problem))
}

fn by_cholesky(problem: &Problem) -> Option<Vec<f64>> {
    let shifts = approximate_means(problem);
    let size = shifts.len();
    let (columns, gram) = (size - 1, shifted_gram(problem, &shifts));
    let is_representable = |diagonal: &f64| (1e-280..1e280).contains(diagonal);
    if !gram.iter().step_by(size + 1).all(is_representable) {
        return None;
    }
    let root = cholesky(View::new(&gram, size, size).row_block(0..columns).column_block(0..columns)).ok()?;
    let triangle = TriangularFactor::from_upper(root.as_slice(), columns, columns, Vec::new());
    let mut factor = vec![0.0; size * size];
    for (index, column) in factor.chunks_exact_mut(size).take(columns).enumerate() {
        column[..=index].copy_from_slice(triangle.column(index));
    }
    let effects = &mut factor[columns * size..][..columns];
    effects.copy_from_slice(&gram[columns * size..][..columns]);
    triangle.solve_transposed(effects);
    // Shifting took multiples of the intercept, whose factor column is one number, from the others.
    let intercept = factor[0];
    factor.chunks_exact_mut(size).zip(shifts).for_each(|(column, shift)| column[0] += shift * intercept);
    triangle.is_inflated_at_most(MOST_INFLATION).then_some(factor)
}

/// The means of the first rows if the design starts with an intercept, which absorbs any shift; else zeros.
fn approximate_means(problem: &Problem) -> Vec<f64> {
    let (rows, size) = (problem.response.len(), problem.design.columns() + 1);
    let mut scratch = vec![0.0; rows.min(BLOCK_ROWS)];
    let mut means = vec![0.0; size];
    let is_ones = |values: &[f64]| values.iter().fold(true, |ones, &value| ones & (value == 1.0));
    if blocks(0..rows).all(|block| is_ones(problem.block(0, block.start, &mut scratch[..block.len()]))) {
        for (column, mean) in means.iter_mut().enumerate().skip(1) {
            let values = problem.block(column, 0, &mut scratch[..64]);
            *mean = values.iter().sum::<f64>() / values.len() as f64;
        }
    }
    means
}

fn by_reflections(problem: &Problem) -> Vec<f64> {
    let size = problem.design.columns() + 1;
    let shares = map_shares(&mut vec![(); problem.response.len()], size, |start, share| {
        let weighted = blocks(start..start + share.len()).map(|block| problem.weighted_rows(block, size));
        weighted.fold(vec![0.0; size * size], |factor, rows| absorb(&factor, &rows, size))
    });
    shares.into_iter().reduce(|factor, rows| absorb(&factor, &rows, size)).unwrap_or_default()
}

/// The triangular factor of `factor` stacked on `rows`.
fn absorb(factor: &[f64], rows: &[f64], size: usize) -> Vec<f64> {
    let count = rows.len() / size;
    let mut stacked = Vec::with_capacity(factor.len() + rows.len());
    for (index, upper) in factor.chunks_exact(size).enumerate() {
        stacked.extend_from_slice(upper);
        stacked.extend_from_slice(&rows[index * count..][..count]);
    }
    Qr::new(stacked, size + count, size, 0.0).triangle().into_values()
}
