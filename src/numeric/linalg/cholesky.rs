//! The Cholesky factorisation `A = R'R`, with `R` upper triangular. Only the upper triangle of `A` is read.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{LltError, cholesky_in_place, cholesky_in_place_scratch};

use super::{Matrix, SMALL_ORDER, Triangle, View, dot, faer_mut, gram, parallelism, solve_triangular, transpose};

/// The factor `R`, or else the order of the first leading minor that is not positive.
pub fn cholesky(a: View) -> Result<Matrix, usize> {
    let order = a.columns();
    let mut factor = if order <= 2 * SMALL_ORDER { by_columns(a)? } else { blocked(a)? };
    for (index, column) in factor.as_mut_slice().chunks_exact_mut(order.max(1)).enumerate() {
        column[index + 1..].fill(0.0);
    }
    Ok(factor)
}

fn by_columns(a: View) -> Result<Matrix, usize> {
    let order = a.columns();
    let mut values = a.to_vec();
    for index in 0..order {
        let (done, rest) = values.split_at_mut(index * order);
        let (above, diagonal) = rest.split_at_mut(index);
        solve_triangular(View::new(done, order, index), Triangle::Upper, true, above);
        let pivot = diagonal[0] - dot(above, above);
        if pivot <= 0.0 || pivot.is_nan() {
            return Err(index + 1);
        }
        diagonal[0] = pivot.sqrt();
    }
    Ok(Matrix::from_vec(order, order, values))
}

fn blocked(a: View) -> Result<Matrix, usize> {
    let (order, mut lower) = (a.columns(), transpose(a));
    let parallelism = parallelism(order.pow(3) / 6);
    let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<f64>(order, parallelism, Default::default()));
    let target = faer_mut(lower.as_mut_slice(), order, order);
    match cholesky_in_place(target, Default::default(), parallelism, MemStack::new(&mut scratch), Default::default()) {
        Ok(_) => Ok(transpose(View::of(&lower))),
        Err(LltError::NonPositivePivot { index }) => Err(index + 1),
    }
}

/// Overwrites each column of `b` with the solution of `R'R x = b`.
pub fn cholesky_solve(factor: View, b: &mut [f64]) {
    solve_triangular(factor, Triangle::Upper, true, b);
    solve_triangular(factor, Triangle::Upper, false, b);
}

/// The inverse of `R'R`, where `R` is the upper triangle of the leading square of `factor`.
pub fn cholesky_inverse(factor: View) -> Matrix {
    let mut inverse = Matrix::identity(factor.columns(), factor.columns());
    solve_triangular(factor, Triangle::Upper, true, inverse.as_mut_slice());
    gram(&inverse)
}

/// `A[pivot, pivot] = R'R`, where only the first `rank` rows of `R` count.
pub struct PivotedCholesky {
    pub factor: Matrix,
    pub pivot: Vec<usize>,
    pub rank: usize,
}

/// Takes the largest remaining diagonal entry at each step, and stops when it is at most `tolerance`: by default the
/// order times the unit roundoff times the largest diagonal entry (Higham 1990).
pub fn pivoted_cholesky(a: View, tolerance: Option<f64>) -> PivotedCholesky {
    let order = a.columns();
    let entry = |row: usize, column: usize| a.at(row.min(column), row.max(column));
    let mut remaining: Vec<f64> = (0..order).map(|index| a.at(index, index)).collect();
    let largest = remaining.iter().copied().fold(0.0, f64::max);
    let tolerance = tolerance.unwrap_or(order as f64 * f64::EPSILON / 2.0 * largest);
    let (mut factor, mut pivot) = (Matrix::zeros(order, order), Vec::from_iter(0..order));
    for step in 0..order {
        let best =
            (step..order).fold(step, |best, index| if remaining[index] > remaining[best] { index } else { best });
        if remaining[best] <= tolerance || remaining[best].is_nan() {
            return PivotedCholesky { factor, pivot, rank: step };
        }
        pivot.swap(step, best);
        remaining.swap(step, best);
        factor.swap_columns(step, best);
        let root = remaining[step].sqrt();
        factor[(step, step)] = root;
        for column in step + 1..order {
            let above = View::of(&factor).row_block(0..step);
            let value = (entry(pivot[step], pivot[column]) - dot(above.column(step), above.column(column))) / root;
            factor[(step, column)] = value;
            remaining[column] -= value * value;
        }
    }
    PivotedCholesky { factor, pivot, rank: order }
}
