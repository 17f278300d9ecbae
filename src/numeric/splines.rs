//! B-splines of any order (de Boor 1978), and the natural cubic splines that they span.

use super::least_squares::{DEFAULT_TOLERANCE, Qr};
use super::linalg::Matrix;

/// The B-splines numbered from `first` on, one for each of `values`, whose length is the order.
///
/// This is the recurrence of Cox and de Boor, whose last steps differentiate. Outside their interval it continues the
/// polynomial pieces.
#[inline]
pub fn b_splines(knots: &[f64], first: usize, x: f64, derivative: usize, values: &mut [f64]) {
    let order = values.len();
    values[0] = if derivative >= order { 0.0 } else { 1.0 };
    for degree in 1..order {
        let mut carried = 0.0;
        for (at, value) in values.iter_mut().enumerate().take(degree) {
            let (left, right) = (knots[first + order + at - degree], knots[first + order + at]);
            let (falling, rising) =
                if degree + derivative >= order { (-(degree as f64), degree as f64) } else { (right - x, x - left) };
            let share = if right == left { 0.0 } else { *value / (right - left) };
            (*value, carried) = (carried + falling * share, rising * share);
        }
        values[degree] = carried;
    }
}

/// One row for each point and order of derivative. There are at least `2 * order` sorted `knots`.
pub fn design(knots: &[f64], order: usize, points: &[(f64, usize)]) -> Matrix {
    let size = knots.len() - order;
    let (mut basis, mut values) = (Matrix::zeros(points.len(), size), vec![0.0; order]);
    let breaks = &knots[order..size];
    let (lowest, highest) =
        (breaks.partition_point(|&knot| knot <= knots[order - 1]), breaks.partition_point(|&knot| knot < knots[size]));
    for (row, &(x, derivative)) in points.iter().enumerate() {
        let first = breaks.partition_point(|&knot| knot <= x).max(lowest).min(highest);
        b_splines(knots, first, x, derivative, &mut values);
        values.iter().zip(first..).for_each(|(value, column)| basis[(row, column)] = *value);
    }
    basis
}

/// The sorted knots, with each boundary `order` times.
pub fn clamped(interior: &[f64], [low, high]: [f64; 2], order: usize) -> Vec<f64> {
    let mut knots = [&vec![low; order], interior, &vec![high; order]].concat();
    knots.sort_by(f64::total_cmp);
    knots
}

/// Cubic splines that are straight beyond the boundary: the null space of the second derivatives there.
pub fn natural(x: &[f64], interior: &[f64], boundary: [f64; 2], intercept: bool) -> Matrix {
    let knots = clamped(interior, boundary, 4);
    let inside: Vec<(f64, usize)> = x.iter().map(|x| (x.clamp(boundary[0], boundary[1]), 0)).collect();
    let mut basis = design(&knots, 4, &inside);
    let at_ends = |derivative| design(&knots, 4, &boundary.map(|end| (end, derivative)));
    let slopes = at_ends(1);
    for (row, (&x, &(end, _))) in x.iter().zip(&inside).enumerate().filter(|(_, (x, (end, _)))| *x != end) {
        let continued = basis.row(row) + slopes.row(usize::from(x > end)) * (x - end);
        basis.set_row(row, &continued);
    }
    let skipped = usize::from(!intercept);
    let size = basis.ncols() - skipped;
    let constraints = Qr::new(at_ends(2).columns(skipped, size).transpose().data.into(), size, 2, DEFAULT_TOLERANCE);
    let mut rotated = basis.columns(skipped, size).transpose();
    constraints.qty(rotated.as_mut_slice());
    rotated.rows(2, size - 2).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::random::Stream;

    #[test]
    fn b_splines_sum_to_one_and_their_derivatives_to_zero() {
        let mut stream = Stream::seeded(1);
        for order in 1..7 {
            let interior: Vec<f64> = (0..5).map(|_| stream.uniform()).collect();
            let points: Vec<(f64, usize)> = (0..40).map(|at| (stream.uniform(), at % 2)).collect();
            let basis = design(&clamped(&interior, [0.0, 1.0], order), order, &points);
            for (row, (_, derivative)) in basis.row_iter().zip(points) {
                assert!((row.sum() - (1 - derivative) as f64).abs() < 1e-9);
            }
        }
    }
}
