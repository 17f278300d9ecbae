//! Dense linear algebra on column-major storage.
//!
//! Inputs are [`View`]s, which borrow a slice or a [`Matrix`] without copying. This is the only module that calls
//! faer. Work is cut into parts by its size alone, so results don't depend on the number of threads, and small work
//! never starts the thread pool.

mod bidiagonal;
mod cholesky;
mod eigen;
pub mod fixed_order;
mod gram_qr;
mod kernels;
mod lu;
mod orthogonal;
mod products;
mod schur;
mod small_symmetric;
mod svd;
mod symmetric;
mod triangular;
mod view;

pub use cholesky::{PivotedCholesky, cholesky, cholesky_inverse, cholesky_solve, pivoted_cholesky};
pub use eigen::{GeneralEigen, general_eigen};
pub use kernels::{axpy, dot, norm, scale, vectorised};
pub use lu::{Lu, estimate_one_norm, one_norm};
pub use products::{add_product, gram, product, product_into, times_vector, transposed_times_vector};
pub use svd::{Svd, Vectors, svd};
pub use symmetric::{SymmetricEigen, any_symmetric_eigen, symmetric_eigen};
pub use triangular::{Triangle, solve_triangular};
pub use view::{Factor, View, transpose, transpose_values};

pub type Matrix = nalgebra::DMatrix<f64>;

/// Multiply-adds below which handing work to other threads costs more than it saves.
const PARALLEL_WORK: usize = 1 << 22;

/// Up to this order, plain loops beat faer's blocked factorisations.
const SMALL_ORDER: usize = 32;

/// How faer should run `work` multiply-adds. The number of parts is fixed because it decides the order of additions.
fn parallelism(work: usize) -> faer::Par {
    if work < PARALLEL_WORK { faer::Par::Seq } else { faer::Par::rayon(4) }
}

/// Columns `first` and `second` of column-major `values`, where `first < second`.
fn two_columns(values: &mut [f64], rows: usize, first: usize, second: usize) -> (&mut [f64], &mut [f64]) {
    let (before, after) = values.split_at_mut(second * rows);
    (&mut before[first * rows..][..rows], &mut after[..rows])
}

pub fn column_mut(matrix: &mut Matrix, column: usize) -> &mut [f64] {
    let rows = matrix.nrows();
    &mut matrix.as_mut_slice()[column * rows..][..rows]
}

fn faer_mut(values: &mut [f64], rows: usize, columns: usize) -> faer::MatMut<'_, f64> {
    faer::MatMut::from_column_major_slice_mut(values, rows, columns)
}
