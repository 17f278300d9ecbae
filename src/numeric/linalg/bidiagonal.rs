//! Singular values and vectors of an upper bidiagonal matrix, by the implicit QR sweeps of Demmel and Kahan (1990),
//! "Accurate singular values of bidiagonal matrices".

use std::ops::Range;

use super::orthogonal::Rotation;
use super::{Matrix, column_mut, scale};
use crate::numeric::Failure;

const ROUNDOFF: f64 = f64::EPSILON / 2.0;
/// The relative accuracy sought: the roundoff to the power 7/8.
const TOLERANCE: f64 = 98.701_492_826_108_2 * ROUNDOFF;

/// `left B right'`, which every rotation leaves unchanged.
pub struct Bidiagonal {
    pub diagonal: Vec<f64>,
    pub above: Vec<f64>,
    pub left: Matrix,
    pub right: Matrix,
}

/// An unreduced block, numbered from the end where a sweep starts. Sweeping upwards is sweeping the mirror image down.
#[derive(Clone, Copy)]
struct Block {
    first: usize,
    last: usize,
    upwards: bool,
}

impl Block {
    fn steps(self) -> usize {
        self.last - self.first
    }

    fn diagonal(self, step: usize) -> usize {
        if self.upwards { self.last - step } else { self.first + step }
    }

    fn above(self, step: usize) -> usize {
        if self.upwards { self.last - step - 1 } else { self.first + step }
    }
}

impl Bidiagonal {
    /// Without `vectors`, `left` and `right` have no rows.
    pub fn new(diagonal: Vec<f64>, above: Vec<f64>, vectors: bool) -> Self {
        let identity = Matrix::identity(if vectors { diagonal.len() } else { 0 }, diagonal.len());
        Self { diagonal, above, left: identity.clone(), right: identity }
    }

    /// Takes `above` for the entries below the diagonal, and rotates that matrix into an upper one.
    pub fn raise(&mut self) {
        for index in 0..self.above.len() {
            let (rotation, length) = Rotation::annihilating(self.diagonal[index], self.above[index]);
            self.diagonal[index] = length;
            (self.above[index], self.diagonal[index + 1]) = rotation.apply(0.0, self.diagonal[index + 1]);
            rotation.apply_to_columns(&mut self.left, index, index + 1);
        }
    }

    /// Leaves the singular values on the diagonal, largest first.
    pub fn diagonalise(&mut self) -> Result<(), Failure> {
        let order = self.diagonal.len();
        let whole = Block { first: 0, last: order - 1, upwards: false };
        let smallest = self.smallest_value_bounds(whole).fold(f64::INFINITY, f64::min) / (order as f64).sqrt();
        let negligible = (TOLERANCE * smallest).max((6 * order * order) as f64 * f64::MIN_POSITIVE);
        let (mut end, mut previous) = (order, None::<Block>);
        for _ in 0..100 * order {
            if end <= 1 {
                self.sort();
                return Ok(());
            }
            let last = end - 1;
            let first = self.above[..last].iter().rposition(|x| x.abs() <= negligible).map_or(0, |index| index + 1);
            if last - first < 2 {
                if first < last {
                    self.diagonalise_pair(first);
                }
                end = first;
                continue;
            }
            // Chase from the larger end, and keep the direction while working on parts of the same block.
            let upwards = match previous {
                Some(previous) if first <= previous.last && last >= previous.first => previous.upwards,
                _ => self.diagonal[first].abs() < self.diagonal[last].abs(),
            };
            let block = Block { first, last, upwards };
            if let Some(step) = self.converged_step(block) {
                self.above[block.above(step)] = 0.0;
                continue;
            }
            previous = Some(block);
            match self.shift(block) {
                0.0 => self.sweep_unshifted(block),
                shift => self.sweep_shifted(block, shift),
            }
        }
        Err(Failure::invalid("the singular value decomposition did not converge"))
    }

    /// The paper's recurrence (2.4), whose minimum estimates the smallest singular value.
    fn smallest_value_bounds(&self, block: Block) -> impl Iterator<Item = f64> {
        let start = self.diagonal[block.diagonal(0)].abs();
        std::iter::once(start).chain((0..block.steps()).scan(start, move |bound, step| {
            *bound = self.diagonal[block.diagonal(step + 1)].abs()
                * (*bound / (*bound + self.above[block.above(step)].abs()));
            Some(*bound)
        }))
    }

    fn converged_step(&self, block: Block) -> Option<usize> {
        let small = |step: usize, against: f64| self.above[block.above(step)].abs() <= TOLERANCE * against.abs();
        if small(block.steps() - 1, self.diagonal[block.diagonal(block.steps())]) {
            return Some(block.steps() - 1);
        }
        (0..block.steps()).zip(self.smallest_value_bounds(block)).position(|(step, bound)| small(step, bound))
    }

    /// The smaller singular value of the far corner, or zero where shifting would spoil the small singular values.
    fn shift(&self, block: Block) -> f64 {
        let entries = self.diagonal[block.first..=block.last].iter().chain(&self.above[block.first..block.last]);
        let largest = entries.fold(0.0, |largest: f64, x| largest.max(x.abs()));
        let smallest = self.smallest_value_bounds(block).fold(f64::INFINITY, f64::min);
        if self.diagonal.len() as f64 * TOLERANCE * (smallest / largest) <= ROUNDOFF {
            return 0.0;
        }
        let corner = block.above(block.steps() - 1);
        let shift = Pair::new(self.diagonal[corner], self.above[corner], self.diagonal[corner + 1]).smaller.abs();
        if (shift / self.diagonal[block.diagonal(0)]).powi(2) < ROUNDOFF { 0.0 } else { shift }
    }

    fn record(&mut self, block: Block, step: usize, right: Rotation, left: Rotation) {
        let (right, left) = if block.upwards { (left, right) } else { (right, left) };
        right.apply_to_columns(&mut self.right, block.diagonal(step), block.diagonal(step + 1));
        left.apply_to_columns(&mut self.left, block.diagonal(step), block.diagonal(step + 1));
    }

    fn sweep_unshifted(&mut self, block: Block) {
        let (mut right, mut left) = (Rotation::IDENTITY, Rotation::IDENTITY);
        for step in 0..block.steps() {
            let (here, next, length) = (block.diagonal(step), block.diagonal(step + 1), &mut 0.0);
            (right, *length) = Rotation::annihilating(self.diagonal[here] * right.cos, self.above[block.above(step)]);
            if step > 0 {
                self.above[block.above(step - 1)] = left.sin * *length;
            }
            (left, self.diagonal[here]) = Rotation::annihilating(left.cos * *length, self.diagonal[next] * right.sin);
            self.record(block, step, right, left);
        }
        let end = block.diagonal(block.steps());
        let corner = self.diagonal[end] * right.cos;
        (self.diagonal[end], self.above[block.above(block.steps() - 1)]) = (corner * left.cos, corner * left.sin);
    }

    fn sweep_shifted(&mut self, block: Block, shift: f64) {
        let start = self.diagonal[block.diagonal(0)];
        let mut lead = (start.abs() - shift) * (start.signum() + shift / start);
        let mut bulge = self.above[block.above(0)];
        for step in 0..block.steps() {
            let (here, next, between) = (block.diagonal(step), block.diagonal(step + 1), block.above(step));
            let (right, length) = Rotation::annihilating(lead, bulge);
            if step > 0 {
                self.above[block.above(step - 1)] = length;
            }
            (lead, self.above[between]) = right.apply(self.diagonal[here], self.above[between]);
            (bulge, self.diagonal[next]) = right.apply(0.0, self.diagonal[next]);
            let (left, length) = Rotation::annihilating(lead, bulge);
            self.diagonal[here] = length;
            (lead, self.diagonal[next]) = left.apply(self.above[between], self.diagonal[next]);
            if step + 1 < block.steps() {
                (bulge, self.above[block.above(step + 1)]) = left.apply(0.0, self.above[block.above(step + 1)]);
            }
            self.record(block, step, right, left);
        }
        self.above[block.above(block.steps() - 1)] = lead;
    }

    fn diagonalise_pair(&mut self, first: usize) {
        let pair = Pair::new(self.diagonal[first], self.above[first], self.diagonal[first + 1]);
        (self.diagonal[first], self.above[first], self.diagonal[first + 1]) = (pair.larger, 0.0, pair.smaller);
        self.record(Block { first, last: first + 1, upwards: false }, 0, pair.right, pair.left);
    }

    fn sort(&mut self) {
        for (index, value) in self.diagonal.iter_mut().enumerate() {
            if *value < 0.0 {
                scale(-1.0, column_mut(&mut self.right, index));
            }
            *value = value.abs();
        }
        for last in (1..self.diagonal.len()).rev() {
            let least = (0..=last)
                .fold(0, |least, index| if self.diagonal[index] <= self.diagonal[least] { index } else { least });
            self.diagonal.swap(least, last);
            self.left.swap_columns(least, last);
            self.right.swap_columns(least, last);
        }
    }

    /// Gives each pair of vectors the sign that divide and conquer (Gu and Eisenstat 1995) would, which R uses from
    /// order 26: the left vector is negative at the row where the matrix is split.
    pub fn take_signs_of_splitting(&mut self) {
        for index in 0..self.left.nrows() {
            if entry_at_split(column_mut(&mut self.left, index), 0..self.diagonal.len()) > 0.0 {
                scale(-1.0, column_mut(&mut self.left, index));
                scale(-1.0, column_mut(&mut self.right, index));
            }
        }
    }
}

/// A vector that vanishes at one split comes whole from the half that holds it. Zero if no split touches it.
fn entry_at_split(vector: &[f64], rows: Range<usize>) -> f64 {
    const UNSPLIT_ORDER: usize = 25;
    if rows.len() <= UNSPLIT_ORDER {
        return 0.0;
    }
    let middle = rows.start + rows.len() / 2;
    if vector[middle].abs() > 64.0 * f64::EPSILON {
        return vector[middle];
    }
    let upper = super::norm(&vector[rows.start..middle]) > 0.7;
    entry_at_split(vector, if upper { rows.start..middle } else { middle + 1..rows.end })
}

/// The signed singular values of `[top above; 0 bottom]`, and the rotations that reveal them.
struct Pair {
    larger: f64,
    smaller: f64,
    left: Rotation,
    right: Rotation,
}

impl Pair {
    fn new(top: f64, above: f64, bottom: f64) -> Self {
        if bottom.abs() > top.abs() {
            let (mirror, flip) = (Self::new(bottom, above, top), |r: Rotation| Rotation { cos: r.sin, sin: r.cos });
            return Self { left: flip(mirror.right), right: flip(mirror.left), ..mirror };
        }
        if top.abs() < ROUNDOFF * above.abs() {
            let (left, right) = (Rotation { cos: 1.0, sin: bottom / above }, Rotation { cos: top / above, sin: 1.0 });
            return Self { larger: above, smaller: top / above * bottom, left, right };
        }
        let (gap, ratio) = ((top.abs() - bottom.abs()) / top.abs(), above / top);
        let (sum, difference) = ((2.0 - gap).hypot(ratio), gap.hypot(ratio));
        let growth = (sum + difference) / 2.0;
        let twice_tangent = (ratio / (sum + (2.0 - gap)) + ratio / (difference + gap)) * (1.0 + growth);
        let right = Rotation::annihilating(2.0, twice_tangent).0;
        let left = Rotation { cos: (right.cos + right.sin * ratio) / growth, sin: bottom / top * right.sin / growth };
        Self { larger: top * growth, smaller: bottom / growth, left, right }
    }
}
