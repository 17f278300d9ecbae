//! Matrix-vector and matrix-matrix products.

use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Par};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::{Factor, Matrix, PARALLEL_WORK, View, axpy, dot, faer_mut, parallelism, vectorised};

/// Elements from which a pass over a matrix is worth sharing between threads.
const PARALLEL_PASS: usize = 1 << 19;

/// `out = A x`.
pub fn times_vector(a: View, x: &[f64], out: &mut [f64]) {
    out.fill(0.0);
    add_times_vector(out, 1.0, a, x);
}

/// `out = A' x`.
pub fn transposed_times_vector(a: View, x: &[f64], out: &mut [f64]) {
    out.fill(0.0);
    add_transposed_times_vector(out, 1.0, a, x);
}

fn add_times_vector(out: &mut [f64], alpha: f64, a: View, x: &[f64]) {
    const BAND: usize = 2048;
    assert!(out.len() == a.rows() && x.len() == a.columns());
    let band = |(index, out): (usize, &mut [f64])| {
        add_columns(out, alpha, a.row_block(index * BAND..index * BAND + out.len()), x);
    };
    if a.rows() > BAND && a.rows() * a.columns() >= PARALLEL_PASS {
        out.par_chunks_mut(BAND).enumerate().for_each(band);
    } else {
        out.chunks_mut(BAND).enumerate().for_each(band);
    }
}

/// Takes four columns at a time, to read and write `out` a quarter as often.
fn add_columns(out: &mut [f64], alpha: f64, a: View, x: &[f64]) {
    let (groups, rest) = x.as_chunks::<4>();
    vectorised(
        #[inline(always)]
        || {
            for (group, weights) in groups.iter().enumerate() {
                let [w0, w1, w2, w3] = weights.map(|weight| alpha * weight);
                let column = |offset| a.column(4 * group + offset).iter();
                for ((((out, c0), c1), c2), c3) in
                    out.iter_mut().zip(column(0)).zip(column(1)).zip(column(2)).zip(column(3))
                {
                    *out = *out + w0 * c0 + w1 * c1 + w2 * c2 + w3 * c3;
                }
            }
        },
    );
    for (offset, weight) in rest.iter().enumerate() {
        axpy(alpha * weight, a.column(4 * groups.len() + offset), out);
    }
}

fn add_transposed_times_vector(out: &mut [f64], alpha: f64, a: View, x: &[f64]) {
    assert!(out.len() == a.columns() && x.len() == a.rows());
    if a.rows() < 64 || a.columns() < 4 {
        out.iter_mut().enumerate().for_each(|(column, out)| *out += alpha * dot(a.column(column), x));
    } else if a.rows() * a.columns() < PARALLEL_PASS {
        Arch::new().dispatch(ColumnDots { out, alpha, a, x });
    } else {
        let width = (PARALLEL_PASS / 16 / a.rows() + 1).next_multiple_of(4);
        out.par_chunks_mut(width).enumerate().for_each(|(index, out)| {
            let a = a.column_block(index * width..index * width + out.len());
            Arch::new().dispatch(ColumnDots { out, alpha, a, x });
        });
    }
}

/// `out += alpha A' x`, four columns at a time, which hides the latency of their sums.
struct ColumnDots<'a> {
    out: &'a mut [f64],
    alpha: f64,
    a: View<'a>,
    x: &'a [f64],
}

impl WithSimd for ColumnDots<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { out, alpha, a, x } = self;
        let (body, tail) = S::as_simd_f64s(x);
        let tail = simd.partial_load_f64s(tail);
        for (group, out) in out.chunks_mut(4).enumerate() {
            let (mut sums, mut bodies) = ([tail; 4], [body; 4]);
            for (offset, (sum, lanes)) in sums.iter_mut().zip(&mut bodies).enumerate() {
                let (whole, rest) = S::as_simd_f64s(a.column(4 * group + offset.min(out.len() - 1)));
                (*sum, *lanes) = (simd.mul_f64s(tail, simd.partial_load_f64s(rest)), &whole[..body.len()]);
            }
            for (row, &weights) in body.iter().enumerate() {
                for (sum, lanes) in sums.iter_mut().zip(&bodies) {
                    *sum = simd.mul_add_e_f64s(weights, lanes[row], *sum);
                }
            }
            for (out, sum) in out.iter_mut().zip(sums) {
                *out += alpha * simd.reduce_sum_f64s(sum);
            }
        }
    }
}

/// `A B`. Write `a.t()` for a transposed side.
pub fn product<'a>(a: impl Into<Factor<'a>>, b: impl Into<Factor<'a>>) -> Matrix {
    let (a, b) = (a.into(), b.into());
    let mut values = vec![0.0; a.rows() * b.columns()];
    multiply(&mut values, Accum::Replace, 1.0, a, b);
    Matrix::from_vec(a.rows(), b.columns(), values)
}

/// `out = A B`, where `out` is column-major.
pub fn product_into<'a>(out: &mut [f64], a: impl Into<Factor<'a>>, b: impl Into<Factor<'a>>) {
    multiply(out, Accum::Replace, 1.0, a.into(), b.into());
}

/// `out += alpha A B`, where `out` is column-major.
pub fn add_product<'a>(out: &mut [f64], alpha: f64, a: impl Into<Factor<'a>>, b: impl Into<Factor<'a>>) {
    multiply(out, Accum::Add, alpha, a.into(), b.into());
}

fn multiply(out: &mut [f64], accumulate: Accum, alpha: f64, a: Factor, b: Factor) {
    let (rows, depth, columns) = (a.rows(), a.columns(), b.columns());
    assert!(depth == b.rows() && out.len() == rows * columns);
    if columns == 1 && !b.transposed {
        if accumulate == Accum::Replace {
            out.fill(0.0);
        }
        let add = if a.transposed { add_transposed_times_vector } else { add_times_vector };
        return add(out, alpha, a.view, b.view.column(0));
    }
    let work = out.len().saturating_mul(depth);
    let is_plain = accumulate == Accum::Replace && alpha == 1.0 && !a.transposed && !b.transposed;
    if is_plain && (1..PARALLEL_WORK).contains(&work) && Arch::new().dispatch(FewRows { out, a: a.view, b: b.view }) {
        return;
    }
    let parallelism = parallelism(work);
    faer::linalg::matmul::matmul(faer_mut(out, rows, columns), accumulate, a.faer(), b.faer(), alpha, parallelism);
}

/// `out = A B` if a column of `A` fits in one register, as in the normal equations of a few predictors. Tells whether it did.
struct FewRows<'a> {
    out: &'a mut [f64],
    a: View<'a>,
    b: View<'a>,
}

impl WithSimd for FewRows<'_> {
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        const WIDTH: usize = 6;
        let Self { out, a, b } = self;
        if a.rows() >= S::F64_LANES {
            return false;
        }
        // Whole registers are quicker to move than parts: the spare lanes are ignored, or overwritten by the next column.
        for first in (0..b.columns()).step_by(WIDTH) {
            let columns: [_; WIDTH] =
                std::array::from_fn(|at| &b.column((first + at).min(b.columns() - 1))[..a.columns()]);
            let mut sums = [simd.splat_f64s(0.0); WIDTH];
            for step in 0..a.columns() {
                let left = match S::as_simd_f64s(a.onwards_from(step)).0.first() {
                    Some(&whole) => whole,
                    None => simd.partial_load_f64s(a.column(step)),
                };
                for (sum, column) in sums.iter_mut().zip(columns) {
                    *sum = simd.mul_add_e_f64s(left, simd.splat_f64s(column[step]), *sum);
                }
            }
            for (column, sum) in (first..b.columns()).zip(sums) {
                match S::as_mut_simd_f64s(&mut out[column * a.rows()..]) {
                    ([whole, ..], _) => *whole = sum,
                    (_, rest) => simd.partial_store_f64s(&mut rest[..a.rows()], sum),
                }
            }
        }
        true
    }
}

/// `A'A` for a view and `A A'` for `a.t()`; exactly symmetric.
pub fn gram<'a>(a: impl Into<Factor<'a>>) -> Matrix {
    symmetric_product(a.into())
}

fn symmetric_product(a: Factor) -> Matrix {
    let (depth, order) = (a.rows(), a.columns());
    let work = (order * order).saturating_mul(depth) / 2;
    let mut values = if !a.transposed && work >= PARALLEL_WORK && depth >= 16 * order {
        // A small result gives threads little to share, so they share the rows.
        const PARTS: usize = 8;
        let part =
            |index| lower_gram(a.view.row_block(index * depth / PARTS..(index + 1) * depth / PARTS).into(), Par::Seq);
        let parts: Vec<Vec<f64>> = (0..PARTS).into_par_iter().map(part).collect();
        let mut total = vec![0.0; order * order];
        parts.iter().for_each(|part| axpy(1.0, part, &mut total));
        total
    } else {
        lower_gram(a, parallelism(work))
    };
    for column in 0..order {
        for row in 0..column {
            values[column * order + row] = values[row * order + column];
        }
    }
    Matrix::from_vec(order, order, values)
}

fn lower_gram(a: Factor, parallelism: Par) -> Vec<f64> {
    let order = a.columns();
    let mut values = vec![0.0; order * order];
    if order <= 8 && !a.transposed {
        for column in 0..order {
            for row in column..order {
                values[column * order + row] = dot(a.view.column(row), a.view.column(column));
            }
        }
    } else {
        let (out, full) = (faer_mut(&mut values, order, order), BlockStructure::Rectangular);
        let (lower, a) = (BlockStructure::TriangularLower, a.faer());
        triangular::matmul(out, lower, Accum::Replace, a.transpose(), full, a, full, 1.0, parallelism);
    }
    values
}
