//! The LU factorisation with row pivoting: square systems, inverses, determinants and condition numbers.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::lu::partial_pivoting::factor::{lu_in_place, lu_in_place_scratch};
use faer::linalg::triangular_solve::solve_unit_lower_triangular_in_place;
use rayon::prelude::*;

use super::triangular::SIDES_AT_ONCE;
use super::{
    Matrix, SMALL_ORDER, Triangle, View, axpy, dot, faer_mut, parallelism, scale, solve_triangular, two_columns,
};

/// `A[rows, ] = L U`, where `L` has a unit diagonal.
pub struct Lu {
    factors: Vec<f64>,
    rows: Vec<usize>,
    odd_permutation: bool,
}

impl Lu {
    pub fn new(a: View) -> Self {
        assert_eq!(a.rows(), a.columns());
        let mut lu = Self { factors: a.to_vec(), rows: (0..a.rows()).collect(), odd_permutation: false };
        if a.rows() <= SMALL_ORDER {
            lu.eliminate()
        } else {
            lu.eliminate_blocked()
        }
        lu
    }

    fn eliminate(&mut self) {
        let order = self.rows.len();
        for step in 0..order {
            let column = &self.factors[step * order..][..order];
            let best =
                (step..order).fold(step, |best, row| if column[row].abs() > column[best].abs() { row } else { best });
            let pivot = column[best];
            if pivot == 0.0 {
                continue;
            }
            if best != step {
                self.factors.chunks_exact_mut(order).for_each(|column| column.swap(step, best));
                self.rows.swap(step, best);
                self.odd_permutation ^= true;
            }
            let below = &mut self.factors[step * order..][step + 1..order];
            if pivot.is_normal() {
                scale(1.0 / pivot, below)
            } else {
                below.iter_mut().for_each(|x| *x /= pivot)
            }
            for later in step + 1..order {
                let (multipliers, column) = two_columns(&mut self.factors, order, step, later);
                axpy(-column[step], &multipliers[step + 1..], &mut column[step + 1..]);
            }
        }
    }

    fn eliminate_blocked(&mut self) {
        let order = self.rows.len();
        let parallelism = parallelism(order.pow(3) / 3);
        let mut scratch =
            MemBuffer::new(lu_in_place_scratch::<usize, f64>(order, order, parallelism, Default::default()));
        let (factors, stack) = (faer_mut(&mut self.factors, order, order), MemStack::new(&mut scratch));
        let swaps = lu_in_place(factors, &mut self.rows, &mut vec![0; order], parallelism, stack, Default::default()).0;
        self.odd_permutation = swaps.transposition_count % 2 == 1;
    }

    fn view(&self) -> View<'_> {
        View::new(&self.factors, self.rows.len(), self.rows.len())
    }

    fn pivots(&self) -> impl Iterator<Item = f64> {
        self.factors.iter().step_by(self.rows.len() + 1).copied()
    }

    /// The position of the first pivot that is exactly zero. With one, `solve` and `inverse` are meaningless.
    pub fn zero_pivot(&self) -> Option<usize> {
        self.pivots().position(|pivot| pivot == 0.0)
    }

    /// The logarithm of the determinant's magnitude, and its sign.
    pub fn log_determinant(&self) -> (f64, f64) {
        if self.zero_pivot().is_some() {
            return (f64::NEG_INFINITY, 1.0);
        }
        let negative = self.pivots().fold(self.odd_permutation, |negative, pivot| negative ^ (pivot < 0.0));
        (self.pivots().fold(0.0, |total, pivot| total + pivot.abs().ln()), if negative { -1.0 } else { 1.0 })
    }

    /// Overwrites each column of `b` with the solution of `A x = b`.
    pub fn solve(&self, b: &mut [f64]) {
        let mut original = vec![0.0; self.rows.len()];
        for column in b.chunks_exact_mut(self.rows.len().max(1)) {
            original.copy_from_slice(column);
            column.iter_mut().zip(&self.rows).for_each(|(value, &row)| *value = original[row]);
        }
        self.solve_factors(b);
    }

    fn solve_factors(&self, b: &mut [f64]) {
        let (order, factors) = (self.rows.len(), self.view());
        if order <= SMALL_ORDER || b.len() < 4 * order {
            // The right sides are independent, so taking them in turn at each step overlaps their work.
            for sides in b.chunks_mut(SIDES_AT_ONCE * order.max(1)) {
                for step in 0..order {
                    let multipliers = &factors.column(step)[step + 1..];
                    sides
                        .chunks_exact_mut(order)
                        .for_each(|side| axpy(-side[step], multipliers, &mut side[step + 1..]));
                }
            }
        } else {
            let (sides, parallelism) = (b.len() / order, parallelism(order * b.len() / 2));
            solve_unit_lower_triangular_in_place(factors.faer(), faer_mut(b, order, sides), parallelism);
        }
        solve_triangular(factors, Triangle::Upper, false, b);
    }

    fn solve_transposed_factors(&self, b: &mut [f64]) {
        let factors = self.view();
        solve_triangular(factors, Triangle::Upper, true, b);
        for step in (0..b.len()).rev() {
            b[step] -= dot(&factors.column(step)[step + 1..], &b[step + 1..]);
        }
    }

    pub fn inverse(&self) -> Matrix {
        const PANEL: usize = 192;
        let order = self.rows.len();
        let mut inverse = vec![0.0; order * order];
        if order <= 2 * PANEL {
            self.rows.iter().enumerate().for_each(|(position, row)| inverse[row * order + position] = 1.0);
            self.solve_factors(&mut inverse);
        } else {
            // Column `position` of (LU)^-1 is column `rows[position]` of the inverse.
            let mut columns: Vec<&mut [f64]> = inverse.chunks_exact_mut(order).collect();
            let mut targets: Vec<&mut [f64]> = self.rows.iter().map(|&row| std::mem::take(&mut columns[row])).collect();
            targets
                .par_chunks_mut(PANEL)
                .enumerate()
                .for_each(|(panel, targets)| self.invert_panel(panel * PANEL, targets));
        }
        Matrix::from_vec(order, order, inverse)
    }

    /// Columns `first..` of `(LU)^-1`. Those of `L^-1` are zero above row `first`, which saves a third of the work.
    fn invert_panel(&self, first: usize, targets: &mut [&mut [f64]]) {
        let (order, width) = (self.rows.len(), targets.len());
        let mut panel = vec![0.0; order * width];
        panel[first..].iter_mut().step_by(order + 1).take(width).for_each(|one| *one = 1.0);
        let lower = self.view().row_block(first..order).column_block(first..order).faer();
        solve_unit_lower_triangular_in_place(
            lower,
            faer_mut(&mut panel, order, width).split_at_row_mut(first).1,
            faer::Par::Seq,
        );
        let (upper, sides) = (self.view().faer(), faer_mut(&mut panel, order, width));
        faer::linalg::triangular_solve::solve_upper_triangular_in_place(upper, sides, faer::Par::Seq);
        targets.iter_mut().zip(panel.chunks_exact(order)).for_each(|(target, column)| target.copy_from_slice(column));
    }

    /// An estimate of `1 / (|A| |A^-1|)` in the one-norm, given `|A|`.
    pub fn reciprocal_condition(&self, norm: f64) -> f64 {
        if self.zero_pivot().is_some() || norm == 0.0 {
            return 0.0;
        }
        let inverse_norm =
            estimate_one_norm(self.rows.len(), &|x| self.solve_factors(x), &|x| self.solve_transposed_factors(x));
        1.0 / inverse_norm / norm
    }
}

/// The largest sum of magnitudes in a column.
pub fn one_norm(a: View) -> f64 {
    let sums = (0..a.columns()).map(|column| magnitude(a.column(column)));
    sums.fold(0.0, |largest, sum| if sum > largest || sum.is_nan() { sum } else { largest })
}

fn magnitude(x: &[f64]) -> f64 {
    x.iter().map(|x| x.abs()).sum()
}

/// The one-norm of an operator known only by its action: Hager's method as refined by Higham (1988), "FORTRAN codes for
/// estimating the one-norm of a real or complex matrix", Algorithm 4.1.
pub fn estimate_one_norm(order: usize, apply: &dyn Fn(&mut [f64]), apply_transposed: &dyn Fn(&mut [f64])) -> f64 {
    let mut x = vec![1.0 / order as f64; order];
    apply(&mut x);
    let mut estimate = magnitude(&x);
    if order <= 1 {
        return estimate;
    }
    let sign = |x: &f64| if *x > 0.0 { 1.0 } else { -1.0 };
    let mut previous = None;
    for _ in 0..4 {
        let signs: Vec<f64> = x.iter().map(sign).collect();
        x.copy_from_slice(&signs);
        apply_transposed(&mut x);
        let steepest = (0..order).fold(0, |best, index| if x[index].abs() > x[best].abs() { index } else { best });
        if previous.replace(steepest).is_some_and(|previous: usize| x[previous] == x[steepest].abs()) {
            break;
        }
        x.fill(0.0);
        x[steepest] = 1.0;
        apply(&mut x);
        let before = std::mem::replace(&mut estimate, magnitude(&x));
        if estimate <= before || x.iter().map(sign).eq(signs) {
            break;
        }
    }
    for (index, x) in x.iter_mut().enumerate() {
        *x = (1.0 + index as f64 / (order - 1) as f64) * if index % 2 == 0 { 1.0 } else { -1.0 };
    }
    apply(&mut x);
    let alternating = 2.0 * magnitude(&x) / (3 * order) as f64;
    if alternating > estimate { alternating } else { estimate }
}
