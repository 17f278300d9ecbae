//! Eigenvalues and eigenvectors of a symmetric matrix, through its tridiagonal form.
//!
//! R finds each eigenvector of the tridiagonal matrix by a twisted factorisation (Dhillon and Parlett 2004), which
//! fixes one entry at +1. Small matrices take that very route; for the others the entry is the largest, as it mostly is.

use std::ops::Range;

use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd_scratch, tridiag, tridiagonal_self_adjoint_evd};
use faer::linalg::householder;
use faer::{ColMut, ColRef, Conj, Par};

use super::orthogonal::Rotation;
use super::small_symmetric::{self, LARGEST_ORDER};
use super::{Matrix, View, faer_mut, parallelism, scale};
use crate::numeric::Failure;

pub struct SymmetricEigen {
    /// Largest first.
    pub values: Vec<f64>,
    /// One column for each value, or none when they were not asked for.
    pub vectors: Matrix,
}

/// Reads only the lower triangle of `a`, whose entries must be finite.
pub fn symmetric_eigen(a: View, vectors: bool) -> Result<SymmetricEigen, Failure> {
    let is_small = vectors && (3..=LARGEST_ORDER).contains(&a.rows());
    let Some(pairs) = is_small.then(|| small_symmetric::eigenpairs(a)).flatten() else {
        return any_symmetric_eigen(a, vectors);
    };
    let (values, columns): (Vec<f64>, Vec<Vec<f64>>) = pairs.into_iter().unzip();
    Ok(sorted(&values, &columns.concat()))
}

/// As [`symmetric_eigen`], for uses that do not show the signs of the vectors.
pub fn any_symmetric_eigen(a: View, vectors: bool) -> Result<SymmetricEigen, Failure> {
    let order = a.rows();
    if order <= 2 {
        let (values, columns) = if order == 2 { pair(a) } else { (a.to_vec(), vec![1.0; order]) };
        return Ok(sorted(&values, if vectors { &columns } else { &[] }));
    }
    let parallelism = parallelism(order.pow(3) / 4);
    let mut scratch = MemBuffer::new(scratch_size(order, parallelism));
    let stack = MemStack::new(&mut scratch);
    let mut reduced = a.to_vec();
    let block_size = faer::linalg::qr::no_pivoting::factor::recommended_block_size::<f64>(order, order);
    let mut blocks = vec![0.0; block_size * (order - 1)];
    let mut blocks = faer_mut(&mut blocks, block_size, order - 1);
    tridiag::tridiag_in_place(
        faer_mut(&mut reduced, order, order),
        blocks.as_mut(),
        parallelism,
        stack,
        Default::default(),
    );
    let reduced = View::new(&reduced, order, order);
    let (values, columns) = tridiagonal_eigen(reduced, vectors, parallelism, stack)?;
    let mut result = sorted(&values, &columns);
    if vectors {
        householder::apply_block_householder_sequence_on_the_left_in_place_with_conj(
            reduced.faer().submatrix(1, 0, order - 1, order - 1),
            blocks.as_ref(),
            Conj::No,
            faer_mut(result.vectors.as_mut_slice(), order, order).subrows_mut(1, order - 1),
            parallelism,
            stack,
        );
    }
    Ok(result)
}

fn scratch_size(order: usize, parallelism: Par) -> StackReq {
    self_adjoint_evd_scratch::<f64>(order, ComputeEigenvectors::Yes, parallelism, Default::default())
}

/// Solves each unreduced block by itself, so that the vectors of a repeated eigenvalue don't mix blocks.
fn tridiagonal_eigen(
    t: View,
    vectors: bool,
    parallelism: Par,
    stack: &mut MemStack,
) -> Result<(Vec<f64>, Vec<f64>), Failure> {
    let order = t.rows();
    let diagonal: Vec<f64> = (0..order).map(|index| t.at(index, index)).collect();
    let below: Vec<f64> = (1..order).map(|row| t.at(row, row - 1)).chain([0.0]).collect();
    let (mut values, mut columns) = (diagonal.clone(), vec![0.0; if vectors { order * order } else { 0 }]);
    for block in unreduced_blocks(&diagonal, &below) {
        let (start, size) = (block.start, block.len());
        tridiagonal_self_adjoint_evd(
            ColRef::from_slice(&diagonal[block.clone()]).as_diagonal(),
            ColRef::from_slice(&below[block.clone()]).as_diagonal(),
            ColMut::from_slice_mut(&mut values[block]).as_diagonal_mut(),
            vectors.then(|| faer_mut(&mut columns, order, order).submatrix_mut(start, start, size, size)),
            parallelism,
            stack,
            Default::default(),
        )
        .map_err(|_| Failure::invalid("the eigenvalues did not converge"))?;
    }
    columns.chunks_exact_mut(order).for_each(make_largest_positive);
    Ok((values, columns))
}

fn unreduced_blocks(diagonal: &[f64], below: &[f64]) -> Vec<Range<usize>> {
    let size = |index: usize| diagonal[index].abs().sqrt();
    let splits =
        |end: &usize| *end == diagonal.len() || below[end - 1].abs() <= f64::EPSILON * size(end - 1) * size(*end);
    (1..=diagonal.len()).filter(splits).scan(0, |start, end| Some(std::mem::replace(start, end)..end)).collect()
}

/// Of entries that tie but for rounding, the last counts.
fn make_largest_positive(vector: &mut [f64]) {
    let largest = vector.iter().fold(0.0, |largest: f64, x| largest.max(x.abs()));
    if vector.iter().rfind(|x| x.abs() >= largest * (1.0 - 1e-12)).is_some_and(|x| *x < 0.0) {
        vector.iter_mut().for_each(|x| *x = 0.0 - *x);
    }
}

/// Order 2 takes one Jacobi rotation. The eigenvalue of larger magnitude comes last.
fn pair(a: View) -> (Vec<f64>, Vec<f64>) {
    let (top, between, bottom) = (a.at(0, 0), a.at(1, 0), a.at(1, 1));
    let (sum, difference) = (top + bottom, top - bottom);
    let spread = difference.hypot(2.0 * between);
    let major = if sum < 0.0 { sum - spread } else { sum + spread } / 2.0;
    let (large, small) = if top.abs() > bottom.abs() { (top, bottom) } else { (bottom, top) };
    let minor = if sum == 0.0 { -major } else { large / major * small - between / major * between };
    // (-2 between, lead) is an eigenvector, with no cancellation in `lead`; its larger entry is made positive.
    let lead = if difference < 0.0 { difference - spread } else { difference + spread };
    let mut vector = if lead.abs() > 2.0 * between.abs() {
        let Rotation { cos, sin } = Rotation::annihilating(lead, -2.0 * between).0;
        [sin, cos]
    } else {
        let Rotation { cos, sin } = Rotation::annihilating(-2.0 * between, lead).0;
        [cos, sin]
    };
    if (sum < 0.0) == (difference < 0.0) {
        vector.reverse();
        scale(-1.0, &mut vector[..1]);
    }
    (vec![minor, major], vec![-vector[1], vector[0], vector[0], vector[1]])
}

/// Largest first; among equals, the later first.
fn sorted(values: &[f64], columns: &[f64]) -> SymmetricEigen {
    let order = values.len();
    let mut positions: Vec<usize> = (0..order).collect();
    positions.sort_by(|&a, &b| (values[a] + 0.0).total_cmp(&(values[b] + 0.0)));
    positions.reverse();
    let mut vectors = Vec::with_capacity(columns.len());
    if !columns.is_empty() {
        positions.iter().for_each(|position| vectors.extend_from_slice(&columns[position * order..][..order]));
    }
    let vectors = Matrix::from_vec(order, if columns.is_empty() { 0 } else { order }, vectors);
    SymmetricEigen { values: positions.iter().map(|&position| values[position]).collect(), vectors }
}
