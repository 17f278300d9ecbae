//! The tree of representations: a cluster of eigenvalues is shifted towards zero until its members stand apart.

use std::collections::VecDeque;
use std::ops::Range;

use super::representation::Representation;
use super::tridiagonal::{Scale, enclose};
use super::{EPSILON, Pair};

/// An eigenvalue this far from its neighbours, for its size, needs no further shift.
const RELATIVE_GAP: f64 = 1e-3;

/// The eigenvalues of one block, in rising order.
pub struct Tree {
    /// Of the representation that each has reached, and of the block itself.
    shifted: Vec<f64>,
    values: Vec<f64>,
    errors: Vec<f64>,
    /// The room between each eigenvalue and the next.
    gaps: Vec<f64>,
    spread: f64,
    scale: Scale,
}

impl Tree {
    /// The pairs of `root`, whose eigenvalues are `shifted`, each with a bound on the error of its value.
    pub fn solve(root: Representation, shifted: Vec<f64>, spread: f64, scale: Scale) -> Option<Vec<(Pair, f64)>> {
        let order = shifted.len();
        let errors = Vec::from_iter(shifted.iter().map(|value| (order as f64).ln() * 4.0 * EPSILON * value.abs()));
        let next = |at: usize| if at < order { shifted[at] - errors[at] } else { scale.bounds[1] - root.shift };
        let gaps = (0..order).map(|at| (next(at + 1) - (shifted[at] + errors[at])).max(0.0)).collect();
        let values = shifted.iter().map(|value| value + root.shift).collect();
        let (mut tree, mut vectors) = (Tree { shifted, values, errors, gaps, spread, scale }, vec![Vec::new(); order]);
        let mut clusters = VecDeque::from([(root, 0..order, 0)]);
        while let Some((parent, members, depth)) = clusters.pop_front() {
            if depth > order {
                return None;
            } else if depth > 0 {
                tree.part(&parent, members.clone())?;
            }
            let mut first = members.start;
            for at in members.clone() {
                if at + 1 < members.end && tree.gaps[at] < RELATIVE_GAP * tree.shifted[at].abs() {
                    continue;
                } else if at == first {
                    vectors[at] = tree.vector(&parent, at)?;
                } else {
                    clusters.push_back((tree.child(&parent, first, at)?, first..at + 1, depth + 1));
                }
                first = at + 1;
            }
        }
        Some(tree.values.into_iter().zip(vectors).zip(tree.errors).collect())
    }

    fn last(&self) -> usize {
        self.values.len() - 1
    }

    /// The room between an eigenvalue and the next, by one of the two lists of values.
    fn room(&self, values: &[f64], at: usize) -> f64 {
        values[at + 1] - self.errors[at + 1] - values[at] - self.errors[at]
    }

    fn widen_gaps_around(&mut self, members: Range<usize>) {
        for at in [members.start.wrapping_sub(1), members.end - 1] {
            if at < self.last() {
                self.gaps[at] = self.gaps[at].max(self.room(&self.values, at));
            }
        }
    }

    /// Refines a cluster's eigenvalues in its own representation, enough to see the gaps between them.
    fn part(&mut self, own: &Representation, members: Range<usize>) -> Option<()> {
        for at in members.clone() {
            self.refine(own, at, at == members.start, [EPSILON.sqrt(), 5e-3 * EPSILON.sqrt()], self.last())?;
        }
        (members.start..members.end - 1).for_each(|at| self.gaps[at] = self.room(&self.shifted, at).max(0.0));
        self.widen_gaps_around(members.clone());
        members.for_each(|at| self.values[at] = self.shifted[at] + own.shift);
        Some(())
    }

    /// Bisects until the error is within these shares of the nearer gap or of the value.
    fn refine(&mut self, own: &Representation, at: usize, leads: bool, shares: [f64; 2], twist: usize) -> Option<()> {
        let mut ends = enclose(at, self.shifted[at], self.errors[at], |x| own.count_below(x, twist))?;
        let tolerance = |[left, right]: [f64; 2], gap: f64| {
            (shares[0] * gap).max(shares[1] * left.abs().max(right.abs())).max(2.0 * self.scale.least_pivot)
        };
        let gap = self.gaps[at].min(self.gaps[at.saturating_sub(1)]);
        if 0.5 * (ends[1] - ends[0]) <= tolerance(ends, if leads { self.gaps[at] } else { gap }) {
            return Some(());
        }
        let mut middle = 0.5 * (ends[0] + ends[1]);
        while ends[1] - middle > tolerance(ends, gap) {
            ends[usize::from(own.count_below(middle, twist) > at)] = middle;
            middle = 0.5 * (ends[0] + ends[1]);
        }
        (self.shifted[at], self.errors[at]) = (middle, ends[1] - middle);
        Some(())
    }

    /// Shifts to just outside a cluster, at an end where the pivots stay moderate.
    fn child(&mut self, parent: &Representation, first: usize, last: usize) -> Option<Representation> {
        let lowest = (self.values[0] - self.errors[0] - self.scale.bounds[0]).max(0.0);
        let room = if first == 0 { lowest } else { self.gaps[first - 1] }.min(self.gaps[last]);
        for at in [first, last] {
            self.refine(parent, at, true, [2.0 * EPSILON; 2], self.last())?;
        }
        let [low, high] = [self.shifted[first], self.shifted[last]];
        let mean_gap = ((high - low).abs() + self.errors[last] + self.errors[first]) / (last - first) as f64;
        let (left, right) = (low.min(high) - self.errors[first], low.max(high) + self.errors[last]);
        let (left, right) = (left - left.abs() * 4.0 * EPSILON, right + right.abs() * 4.0 * EPSILON);
        let retreat = |gap: f64| (mean_gap.max(gap) / 2.0).min(0.25 * room + 2.0 * self.scale.least_pivot);
        let shifts = [left, right, left - retreat(self.gaps[first]), right + retreat(self.gaps[last - 1])];
        let growth = |shift: &f64| parent.shifted(*shift, self.scale.least_pivot).1;
        let moderate = shifts.into_iter().find(|shift| growth(shift) <= 8.0 * self.spread);
        let shift = moderate.or_else(|| shifts.into_iter().rev().min_by(|a, b| growth(a).total_cmp(&growth(b))))?;
        for at in first..=last {
            let before = self.shifted[at];
            self.shifted[at] -= shift;
            self.errors[at] += 3.0 * EPSILON * before.abs() + 4.0 * EPSILON * self.shifted[at].abs();
        }
        Some(parent.shifted(shift, self.scale.least_pivot).0)
    }

    /// The vector of an eigenvalue that stands alone, by Rayleigh quotient iteration or, if that strays, by bisection.
    fn vector(&mut self, own: &Representation, at: usize) -> Option<Vec<f64>> {
        let (mut value, least_pivot) = (self.shifted[at], self.scale.least_pivot);
        let mut ends = [value - self.errors[at], value + self.errors[at]];
        let rounding = EPSILON * ends[0].abs().max(ends[1].abs());
        let before = if at == 0 { rounding } else { self.gaps[at - 1] };
        let gap = before.min(if at == self.last() { rounding } else { self.gaps[at] });
        let negligible = if at == 0 || at == self.last() { 0.0 } else { gap * EPSILON };
        let tolerance = 4.0 * (self.values.len() as f64).ln() * EPSILON * gap;
        let mut found = own.twisted(value, None, negligible, least_pivot);
        let (mut best, mut steps) = ((found.residual, value), 0);
        while found.residual > tolerance && found.correction.abs() > 2.0 * EPSILON * value.abs() {
            let (is_above, next) = (found.count_below > at, value + found.correction);
            let is_sound = (found.correction < 0.0) == is_above && (ends[0]..=ends[1]).contains(&next);
            if is_sound {
                (ends[usize::from(is_above)], value, steps) = (value, next, steps + 1);
                (self.shifted[at], self.errors[at]) = (0.5 * (ends[1] + ends[0]), 0.5 * (ends[1] - ends[0]));
            }
            let (is_tight, mut twist) = (ends[1] - ends[0] < 2.0 * EPSILON * value.abs(), Some(found.twist));
            if !is_sound || steps == 10 {
                self.refine(own, at, true, [0.0, 2.0 * EPSILON], found.twist)?;
                (value, twist) = (self.shifted[at], None);
            }
            found = own.twisted(value, twist, negligible, least_pivot);
            if found.residual < best.0 {
                best = (found.residual, value);
            }
            if is_tight || twist.is_none() {
                if steps > 0 {
                    (value, found) = (best.1, own.twisted(best.1, Some(found.twist), negligible, least_pivot));
                }
                break;
            }
        }
        self.values[at] = value + own.shift;
        self.widen_gaps_around(at..at + 1);
        Some(found.vector)
    }
}
