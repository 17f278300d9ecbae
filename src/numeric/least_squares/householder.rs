//! Householder reflections `I - v v' / v[0]`, in LINPACK's scaling, applied with vector instructions.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::short;

/// Elements from which the columns are shared between threads.
const PARALLEL: usize = 1 << 19;

/// Reflects the last `vector.len()` rows of each column of `matrix`, which has `rows` rows.
pub(super) fn reflect(vector: &[f64], matrix: &mut [f64], rows: usize) {
    if rows < short::ROWS {
        return short::reflect(vector, matrix, rows);
    }
    let work = |matrix: &mut [f64]| Arch::new().dispatch(Reflection { vector, matrix, rows });
    if matrix.len() < PARALLEL { work(matrix) } else { matrix.par_chunks_mut(4 * rows).for_each(work) }
}

struct Reflection<'a> {
    vector: &'a [f64],
    matrix: &'a mut [f64],
    rows: usize,
}

impl WithSimd for Reflection<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { vector, matrix, rows } = self;
        let top = rows - vector.len();
        let mut groups = matrix.chunks_exact_mut(4 * rows);
        for group in &mut groups {
            let (left, right) = group.split_at_mut(2 * rows);
            let ((a, b), (c, d)) = (left.split_at_mut(rows), right.split_at_mut(rows));
            reflect_columns(simd, vector, [&mut a[top..], &mut b[top..], &mut c[top..], &mut d[top..]]);
        }
        for column in groups.into_remainder().chunks_exact_mut(rows) {
            reflect_columns(simd, vector, [&mut column[top..]]);
        }
    }
}

/// Several columns at once hide the latency of the sums. Lanes are counted from the bottom row, so that successive
/// reflections load what the last one stored.
#[inline(always)]
fn reflect_columns<S: Simd, const COUNT: usize>(simd: S, vector: &[f64], mut columns: [&mut [f64]; COUNT]) {
    let (head, body) = S::as_rsimd_f64s(vector);
    let (split, head) = (head.len(), simd.partial_load_f64s(head));
    let mut sums = [head; COUNT];
    let mut bodies = [body; COUNT];
    for ((sum, lanes), column) in sums.iter_mut().zip(&mut bodies).zip(&columns) {
        *sum = simd.mul_f64s(head, simd.partial_load_f64s(&column[..split]));
        *lanes = &S::as_simd_f64s(&column[split..]).0[..body.len()];
    }
    for (row, &direction) in body.iter().enumerate() {
        for (sum, lanes) in sums.iter_mut().zip(&bodies) {
            *sum = simd.mul_add_e_f64s(direction, lanes[row], *sum);
        }
    }
    for (column, sum) in columns.iter_mut().zip(sums) {
        let multiple = simd.splat_f64s(-simd.reduce_sum_f64s(sum) / vector[0]);
        let (top, lanes) = S::as_mut_rsimd_f64s(column);
        let updated = simd.mul_add_e_f64s(multiple, head, simd.partial_load_f64s(top));
        simd.partial_store_f64s(top, updated);
        for (value, &direction) in lanes.iter_mut().zip(body) {
            *value = simd.mul_add_e_f64s(multiple, direction, *value);
        }
    }
}
