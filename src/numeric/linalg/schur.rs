//! The real Schur form `A = Q T Q'`, by Francis's double-shift QR iteration on the Hessenberg form (Golub and Van Loan,
//! *Matrix Computations*, 7.4 and 7.5), deflating by the criterion of Ahues and Tisseur (1997).

use std::ops::Range;

use super::orthogonal::{Reflection, Rotation};
use super::{Matrix, View, column_mut};
use crate::numeric::{Failure, check_interrupt};

pub struct Schur {
    /// Upper triangular, but for a 2 by 2 block with equal diagonal entries for each complex pair.
    pub t: Matrix,
    /// Has no rows when the vectors were not asked for.
    pub q: Matrix,
}

impl Schur {
    /// `a` is already triangular outside the `active` rows and columns.
    pub fn new(a: Matrix, active: Range<usize>, vectors: bool) -> Result<Self, Failure> {
        let order = a.nrows();
        let mut schur = Self { t: a, q: Matrix::identity(if vectors { order } else { 0 }, order) };
        for column in active.start..active.end.saturating_sub(2) {
            schur.clear_below(column, column + 1..active.end, active.end);
        }
        let (mut end, mut sweeps) = (active.end, 0);
        while end > active.start {
            check_interrupt()?;
            let first =
                (active.start + 1..end).rev().find(|&row| schur.negligible(row, &active)).unwrap_or(active.start);
            if first > active.start {
                schur.t[(first, first - 1)] = 0.0;
            }
            if end - first <= 2 {
                if end - first == 2 {
                    schur.standardise(first);
                }
                (end, sweeps) = (first, 0);
            } else if sweeps > 30 * order.max(10) {
                return Err(Failure::invalid("the eigenvalues did not converge"));
            } else {
                sweeps += 1;
                schur.sweep(first, end - 1, sweeps);
            }
        }
        Ok(schur)
    }

    /// Zeroes all but the first of these `rows` of a column, by a similarity that touches rows up to `end`.
    fn clear_below(&mut self, column: usize, rows: Range<usize>, end: usize) {
        let (reflection, image) = Reflection::annihilating(&View::of(&self.t).column(column)[rows.clone()], rows.start);
        let cleared = &mut column_mut(&mut self.t, column)[rows];
        cleared.fill(0.0);
        cleared[0] = image;
        self.reflect(&reflection, column + 1, end);
    }

    fn reflect(&mut self, reflection: &Reflection, first_column: usize, end: usize) {
        reflection.apply_left(&mut self.t, first_column);
        reflection.apply_right(&mut self.t, 0..end);
        if !self.q.is_empty() {
            reflection.apply_right(&mut self.q, 0..self.t.nrows());
        }
    }

    /// Whether the entry left of the diagonal in `row` can be taken for zero.
    fn negligible(&self, row: usize, active: &Range<usize>) -> bool {
        let t = View::of(&self.t);
        let (below, above) = (t.at(row, row - 1).abs(), t.at(row - 1, row).abs());
        let (before, here) = (t.at(row - 1, row - 1), t.at(row, row));
        let tiny = f64::MIN_POSITIVE * active.len() as f64 / f64::EPSILON;
        let mut size = before.abs() + here.abs();
        if size == 0.0 {
            let neighbours = [row - 1, row + 1].into_iter().filter(|&row| row > active.start && row < active.end);
            size = neighbours.map(|row| t.at(row, row - 1).abs()).sum();
        }
        let (gap, here) = ((before - here).abs(), here.abs());
        let total = here.max(gap) + below.max(above);
        below <= tiny
            || below <= f64::EPSILON * size && below * (above / total) <= tiny.max(f64::EPSILON * here * (gap / total))
    }

    /// The pair of shifts `real ± i imaginary`. Every tenth is arbitrary, to break cycles.
    fn shifts(&self, first: usize, last: usize, sweeps: usize) -> (f64, f64) {
        let t = View::of(&self.t);
        if sweeps.is_multiple_of(10) {
            let (corner, row) = if sweeps.is_multiple_of(20) { (last, last - 1) } else { (first, first + 1) };
            let size = t.at(row, row - 1).abs() + t.at(row + 1, row).abs();
            return (t.at(corner, corner) + 0.75 * size, 0.4375f64.sqrt() * size);
        }
        let block = [t.at(last - 1, last - 1), t.at(last - 1, last), t.at(last, last - 1), t.at(last, last)];
        let size: f64 = block.iter().map(|x| x.abs()).sum();
        let [top, above, below, bottom] = block.map(|x| x / size);
        let middle = (top + bottom) / 2.0;
        let discriminant = above * below - (top - middle) * (bottom - middle);
        let root = discriminant.abs().sqrt();
        if discriminant <= 0.0 {
            return (middle * size, root * size);
        }
        (if bottom >= middle { middle + root } else { middle - root } * size, 0.0)
    }

    /// The direction of the first column of `(T - shift)(T - conjugate)` for the block that starts at `row`.
    fn shifted_column(&self, row: usize, (real, imaginary): (f64, f64)) -> [f64; 3] {
        let t = View::of(&self.t);
        let offset = t.at(row, row) - real;
        let size = offset.abs() + imaginary + t.at(row + 1, row).abs();
        let below = t.at(row + 1, row) / size;
        [
            below * t.at(row, row + 1) + offset * (offset / size) + imaginary * (imaginary / size),
            below * (t.at(row, row) + t.at(row + 1, row + 1) - real - real),
            below * t.at(row + 2, row + 1),
        ]
    }

    fn sweep(&mut self, first: usize, last: usize, sweeps: usize) {
        let (shifts, t) = (self.shifts(first, last, sweeps), View::of(&self.t));
        // Two small neighbours below the diagonal let the sweep start further down.
        let can_start = |&row: &usize| {
            let [lead, second, third] = self.shifted_column(row, shifts).map(f64::abs);
            let size: f64 = (row - 1..=row + 1).map(|index| t.at(index, index).abs()).sum();
            t.at(row, row - 1).abs() * (second + third) <= f64::EPSILON * lead * size
        };
        let start = (first + 1..last - 1).rev().find(can_start).unwrap_or(first);
        let reflection = Reflection::annihilating(&self.shifted_column(start, shifts), start).0;
        if start > first {
            self.t[(start, start - 1)] *= 1.0 - reflection.weight;
        }
        self.reflect(&reflection, start, (start + 3).min(last) + 1);
        for row in start + 1..last {
            self.clear_below(row - 1, row..(row + 2).min(last) + 1, (row + 3).min(last) + 1);
        }
    }

    fn rotate(&mut self, first: usize, rotation: Rotation) {
        let order = self.t.nrows();
        for column in self.t.as_mut_slice().chunks_exact_mut(order).skip(first) {
            (column[first], column[first + 1]) = rotation.apply(column[first], column[first + 1]);
        }
        rotation.apply_to_columns(&mut self.t, first, first + 1);
        rotation.apply_to_columns(&mut self.q, first, first + 1);
    }

    fn block(&self, first: usize) -> [f64; 4] {
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(row, column)| self.t[(first + row, first + column)])
    }

    fn set_block(&mut self, first: usize, [top, above, below, bottom]: [f64; 4]) {
        column_mut(&mut self.t, first)[first..first + 2].copy_from_slice(&[top, below]);
        column_mut(&mut self.t, first + 1)[first..first + 2].copy_from_slice(&[above, bottom]);
    }

    /// Makes a 2 by 2 block triangular if its eigenvalues are real, and else makes its diagonal entries equal.
    fn standardise(&mut self, first: usize) {
        let [top, above, below, bottom] = self.block(first);
        let half_gap = (top - bottom) / 2.0;
        if below == 0.0 || above != 0.0 && half_gap == 0.0 && (above < 0.0) != (below < 0.0) {
            return;
        }
        if above == 0.0 {
            return self.rotate(first, Rotation { cos: 0.0, sin: 1.0 });
        }
        let size = half_gap.abs().max(above.abs()).max(below.abs());
        let discriminant = (half_gap / size).powi(2) + (above / size) * (below / size);
        if discriminant >= 4.0 * f64::EPSILON || half_gap == 0.0 {
            let lead = half_gap + (size * discriminant.sqrt()).copysign(half_gap);
            let length = lead.hypot(below);
            self.rotate(first, Rotation { cos: lead / length, sin: below / length });
            return self.set_block(first, [bottom + lead, above - below, 0.0, bottom - above / lead * below]);
        }
        let (sum, length) = (above + below, (above + below).hypot(top - bottom));
        let cos = ((1.0 + sum.abs() / length) / 2.0).sqrt();
        self.rotate(first, Rotation { cos, sin: -half_gap / (length * cos) * sum.signum() });
        let [top, above, below, bottom] = self.block(first);
        self.set_block(first, [(top + bottom) / 2.0, above, below, (top + bottom) / 2.0]);
        self.standardise(first);
    }
}
