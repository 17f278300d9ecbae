//! Triangular systems.

use faer::linalg::triangular_solve::{solve_lower_triangular_in_place, solve_upper_triangular_in_place};

use super::{Factor, SMALL_ORDER, View, axpy, dot, faer_mut, parallelism};

pub(super) const SIDES_AT_ONCE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Triangle {
    Upper,
    Lower,
}

/// Overwrites each column of `b` with the solution of `T x = b`, or of `T' x = b` when `transposed`.
///
/// `T` is the given triangle of the leading square of `t`, which may have more rows than columns.
pub fn solve_triangular(t: View, triangle: Triangle, transposed: bool, b: &mut [f64]) {
    let order = t.columns();
    if order == 0 {
        return;
    }
    let (t, sides) = (t.row_block(0..order), b.len() / order);
    if order <= SMALL_ORDER || sides < 4 {
        return b.chunks_mut(SIDES_AT_ONCE * order).for_each(|sides| substitute(t, triangle, transposed, sides));
    }
    let (t, parallelism) = (Factor { view: t, transposed }.faer(), parallelism(order * b.len() / 2));
    if (triangle == Triangle::Lower) != transposed {
        solve_lower_triangular_in_place(t, faer_mut(b, order, sides), parallelism);
    } else {
        solve_upper_triangular_in_place(t, faer_mut(b, order, sides), parallelism);
    }
}

/// Takes the right sides in turn at each step, so that their divisions overlap.
fn substitute(t: View, triangle: Triangle, transposed: bool, sides: &mut [f64]) {
    let order = t.columns();
    let forward = (triangle == Triangle::Lower) != transposed;
    for step in 0..order {
        let index = if forward { step } else { order - 1 - step };
        let others = if triangle == Triangle::Upper { 0..index } else { index + 1..order };
        let (diagonal, column) = (t.at(index, index), &t.column(index)[others.clone()]);
        for b in sides.chunks_exact_mut(order) {
            if transposed {
                b[index] = (b[index] - dot(column, &b[others.clone()])) / diagonal;
            } else {
                b[index] /= diagonal;
                axpy(-b[index], column, &mut b[others.clone()]);
            }
        }
    }
}
