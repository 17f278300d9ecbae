//! A symmetric tridiagonal matrix: its blocks, its Sturm counts, and a definite factorisation of each block.

use super::representation::Representation;
use super::tree::Tree;
use super::{EPSILON, Pair, dqds};

pub struct Tridiagonal {
    pub diagonal: Vec<f64>,
    pub below: Vec<f64>,
}

/// What the blocks share with the whole matrix.
#[derive(Clone, Copy)]
pub struct Scale {
    order: usize,
    /// Pivots are kept at least this far from zero.
    pub least_pivot: f64,
    /// Bounds on all the eigenvalues.
    pub bounds: [f64; 2],
}

impl Tridiagonal {
    pub fn largest_entry(&self) -> f64 {
        self.diagonal.iter().chain(&self.below).fold(0.0, |largest, entry| entry.abs().max(largest))
    }

    /// Block by block, each in rising order.
    pub fn eigenpairs(&self) -> Option<Vec<Pair>> {
        if !(1e-70..1e70).contains(&self.largest_entry()) {
            return None;
        }
        let (order, is_graded) = (self.diagonal.len(), self.is_scaled_diagonally_dominant());
        let largest_square = self.below.iter().fold(1.0, |largest: f64, entry| largest.max(entry * entry));
        let scale = Scale { order, least_pivot: f64::MIN_POSITIVE * largest_square, bounds: self.discs(0..order) };
        let root = |at: usize| self.diagonal[at].abs().sqrt();
        let negligible = |at: usize| match is_graded {
            true => EPSILON * root(at) * root(at + 1),
            false => EPSILON * (scale.bounds[1] - scale.bounds[0]),
        };
        let (mut pairs, mut start) = (Vec::new(), 0);
        for end in (1..=order).filter(|&end| end == order || self.below[end - 1].abs() <= negligible(end - 1)) {
            let block =
                Self { diagonal: self.diagonal[start..end].to_vec(), below: self.below[start..end - 1].to_vec() };
            for (value, own) in block.unreduced_eigenpairs(self.discs(start..end), scale, is_graded)? {
                pairs.push((value, [vec![0.0; start], own, vec![0.0; order - end]].concat()));
            }
            start = end;
        }
        Some(pairs)
    }

    /// Such a matrix determines even its small eigenvalues to high relative accuracy (Barlow and Demmel 1990).
    fn is_scaled_diagonally_dominant(&self) -> bool {
        let root = |at: usize| self.diagonal[at].abs().sqrt();
        let scaled = |at: usize| self.below[at].abs() / (root(at) * root(at + 1));
        (0..self.below.len()).all(|at| at.checked_sub(1).map_or(0.0, scaled) + scaled(at) < 0.999)
    }

    /// The ends of Gershgorin's discs for some rows.
    fn discs(&self, rows: std::ops::Range<usize>) -> [f64; 2] {
        let entry = |at: usize| self.below.get(at).map_or(0.0, |entry| entry.abs());
        rows.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], row| {
            let radius = entry(row) + entry(row.wrapping_sub(1));
            [low.min(self.diagonal[row] - radius), high.max(self.diagonal[row] + radius)]
        })
    }

    fn unreduced_eigenpairs(&self, discs: [f64; 2], scale: Scale, is_graded: bool) -> Option<Vec<Pair>> {
        if let [only] = self.diagonal[..] {
            return Some(vec![(only, vec![1.0])]);
        }
        let root = self.root_representation(discs, scale)?;
        let squares = Vec::from_iter(root.multipliers.iter().zip(&root.pivots).map(|(l, d)| l * l * d.abs()));
        let mut values = dqds::eigenvalues(root.pivots.iter().map(|pivot| pivot.abs()).collect(), squares)?;
        values.iter_mut().for_each(|value| *value = value.copysign(root.pivots[0]));
        values.sort_by(f64::total_cmp);
        let mut found = Tree::solve(root, values, discs[1] - discs[0], scale)?;
        if is_graded {
            for (index, ((value, _), error)) in found.iter_mut().enumerate() {
                *value = self.refined(index, *value, *error, scale)?;
            }
        }
        Some(found.into_iter().map(|(pair, _)| pair).collect())
    }

    /// How many eigenvalues lie below `x`.
    fn count_below(&self, x: f64, scale: Scale) -> usize {
        let squares = [0.0].into_iter().chain(self.below.iter().map(|entry| entry * entry));
        let pivots = self.diagonal.iter().zip(squares).scan(1.0, |pivot, (entry, square)| {
            let next: f64 = entry - square / *pivot - x;
            *pivot = if next.abs() < scale.least_pivot { -scale.least_pivot } else { next };
            Some(*pivot)
        });
        pivots.filter(|&pivot| pivot < 0.0).count()
    }

    /// Halves an interval around an eigenvalue until `is_narrow` accepts it.
    fn bisect(&self, index: usize, mut ends: [f64; 2], scale: Scale, is_narrow: impl Fn([f64; 2]) -> bool) -> [f64; 2] {
        while !is_narrow(ends) && ends[1] - ends[0] > 4.0 * scale.least_pivot.max(f64::MIN_POSITIVE) {
            let middle = 0.5 * (ends[0] + ends[1]);
            ends[usize::from(self.count_below(middle, scale) > index)] = middle;
        }
        ends
    }

    fn refined(&self, index: usize, value: f64, error: f64, scale: Scale) -> Option<f64> {
        let tolerance = |[left, right]: [f64; 2]| 4.0 * EPSILON * left.abs().max(right.abs());
        if (value + error) - value < tolerance([value - error, value + error]) {
            return Some(value);
        }
        let scale = Scale { least_pivot: 0.0, ..scale };
        let ends = enclose(index, value, error, |x| self.count_below(x, scale))?;
        let [left, right] =
            self.bisect(index, ends, scale, |ends| ends[1] - 0.5 * (ends[0] + ends[1]) < tolerance(ends));
        Some(0.5 * (left + right))
    }

    /// Loose bounds on the least and the greatest eigenvalue.
    fn extremes(&self, [low, high]: [f64; 2], scale: Scale) -> [f64; 2] {
        let order = self.diagonal.len();
        let (slack, floor) = (2.0 * low.abs().max(high.abs()) * EPSILON * order as f64, 4.0 * scale.least_pivot);
        let beyond = |index: usize, side: f64| {
            let is_narrow = |[left, right]: [f64; 2]| right - left < EPSILON.sqrt() * left.abs().max(right.abs());
            let [left, right] = self.bisect(index, [low - slack - floor, high + slack + floor], scale, is_narrow);
            let end = 0.5 * (left + right) + side * 0.5 * (right - left);
            end + side * 100.0 * EPSILON * end.abs()
        };
        [beyond(0, -1.0).max(low), beyond(order - 1, 1.0).min(high)]
    }

    /// Shifts the matrix to just outside the more crowded end of its spectrum, where it is definite.
    fn root_representation(&self, discs: [f64; 2], scale: Scale) -> Option<Representation> {
        let [least, greatest] = self.extremes(discs, scale);
        let spread = greatest - least;
        let [lower, upper] = [least + 0.25 * spread, greatest - 0.25 * spread].map(|x| self.count_below(x, scale));
        let (mut shift, side) = if lower + upper > self.diagonal.len() { (least, 1.0) } else { (greatest, -1.0) };
        let mut step =
            (spread * EPSILON * scale.order as f64 + 2.0 * scale.least_pivot).max(2.0 * EPSILON * shift.abs());
        for _ in 0..5 {
            let (mut pivots, mut multipliers) = (vec![self.diagonal[0] - shift], Vec::new());
            for (at, entry) in self.below.iter().enumerate() {
                multipliers.push(entry * (1.0 / pivots[at]));
                pivots.push((self.diagonal[at + 1] - shift) - multipliers[at] * entry);
            }
            if pivots.iter().all(|pivot| (0.0..=64.0 * spread).contains(&(side * pivot))) {
                jitter(&mut pivots, &mut multipliers);
                return Some(Representation::new(pivots, multipliers, shift));
            }
            (shift, step) = (shift - side * step, 2.0 * step);
        }
        None
    }
}

/// Widens `value` ± `error` until it holds the eigenvalue with `index` others below it.
pub fn enclose(index: usize, value: f64, error: f64, count_below: impl Fn(f64) -> usize) -> Option<[f64; 2]> {
    let end = |side: f64| {
        let steps =
            std::iter::successors(Some((value + side * error, error)), |(x, step)| Some((x + side * step, 2.0 * step)));
        steps.take(100).map(|(x, _)| x).find(|&x| (count_below(x) > index) == (side > 0.0))
    };
    Some([end(-1.0)?, end(1.0)?])
}

/// Moves each entry by a few units in the last place, which parts eigenvalues that agree to working precision
/// (Dhillon, Parlett and Vömel 2005). The generator is Fishman's (1990).
fn jitter(pivots: &mut [f64], multipliers: &mut [f64]) {
    let (mut state, last) = (0x001_001_001_001_u64, pivots.len() - 1);
    for (at, entry) in pivots.iter_mut().chain(multipliers).enumerate() {
        state = state.wrapping_mul(33_952_834_046_453) % (1 << 48);
        let uniform = 2.0 * (state as f64 / (1u64 << 48) as f64) - 1.0;
        *entry *= 1.0 + EPSILON * if at == last { 4.0 } else { 8.0 } * uniform;
    }
}
