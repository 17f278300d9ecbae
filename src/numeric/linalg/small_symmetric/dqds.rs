//! The differential quotient-difference algorithm with shifts (Fernando and Parlett 1994; Parlett and Marques 2000).

use super::EPSILON;
use super::shifts::Shifts;

const TOLERANCE: f64 = 100.0 * EPSILON;
const NEGLIGIBLE: f64 = TOLERANCE * TOLERANCE;

/// The squared entries of a bidiagonal matrix `B`: `q` on its diagonal, and `e` beside it.
#[derive(Clone, Default)]
pub struct Array {
    pub q: Vec<f64>,
    pub e: Vec<f64>,
}

/// What a transform tells about the least eigenvalue: its last three pivots, the last first, and the least up to each.
#[derive(Clone, Copy, Default)]
pub struct Pivots {
    pub last: [f64; 3],
    pub least: [f64; 3],
}

impl Array {
    fn reverse(&mut self) {
        self.q.reverse();
        self.e.reverse();
    }

    fn truncate(&mut self, len: usize) {
        self.q.truncate(len);
        self.e.truncate(len.saturating_sub(1));
    }

    /// The last `len` rows, which no longer interact with the others.
    fn split_off(&mut self, start: usize) -> Array {
        let rest = Array { q: self.q[start..].to_vec(), e: self.e[start..].to_vec() };
        self.truncate(start);
        rest
    }

    /// Small eigenvalues emerge at the end, so that should be the smaller one.
    fn is_upside_down(&self) -> bool {
        1.5 * self.q[0] < self.q[self.e.len()]
    }

    /// A transform without a shift, which zeroes the entries of `e` that Li's test finds negligible.
    fn cleaned(mut self) -> Array {
        let mut pivot = self.q[self.e.len()];
        for (q, e) in self.q.iter().zip(&mut self.e).rev() {
            (pivot, *e) = if *e <= NEGLIGIBLE * pivot { (*q, 0.0) } else { (q * (pivot / (pivot + *e)), *e) };
        }
        pivot = self.q[0];
        for at in 0..self.e.len() {
            let (sum, next) = (pivot + self.e[at], self.q[at + 1]);
            (self.q[at], self.e[at], pivot) = match self.e[at] <= NEGLIGIBLE * pivot {
                true => (pivot, 0.0, next),
                false => (sum, self.e[at] * (next / sum), pivot * (next / sum)),
            };
        }
        self.q[self.e.len()] = pivot;
        self
    }

    /// The array whose eigenvalues are less by `shift`. Without a shift, pivots below `floor` become zero.
    fn transformed(&self, shift: f64, floor: f64) -> (Array, Pivots) {
        let (mut next, mut seen, last) = (self.clone(), Pivots::default(), self.e.len());
        let (mut pivot, mut least) = (self.q[0] - shift, f64::INFINITY);
        for at in 0..=last {
            least = least.min(pivot);
            if last - at < 3 {
                (seen.last[last - at], seen.least[last - at]) = (pivot, least);
            }
            let Some(&e) = self.e.get(at) else { break };
            let (sum, q) = (pivot + e, self.q[at + 1]);
            next.q[at] = sum;
            (next.e[at], pivot) = match last - at < 3 {
                true => (q * (e / sum), q * (pivot / sum) - shift),
                false if shift == 0.0 && pivot * (q / sum) < floor => (e * (q / sum), 0.0),
                false => (e * (q / sum), pivot * (q / sum) - shift),
            };
        }
        next.q[last] = pivot;
        (next, seen)
    }

    /// The two eigenvalues of the last two rows.
    fn last_pair(&self) -> [f64; 2] {
        let last = self.e.len();
        let (large, small, e) =
            (self.q[last].max(self.q[last - 1]), self.q[last].min(self.q[last - 1]), self.e[last - 1]);
        let half = 0.5 * ((large - small) + e);
        if e <= small * NEGLIGIBLE || half == 0.0 {
            return [large, small];
        }
        let guess = small * (e / half);
        let divisor = match guess <= half {
            true => half * (1.0 + (1.0 + guess / half).sqrt()),
            false => half + half.sqrt() * (half + guess).sqrt(),
        };
        let greater = large + (small * (e / divisor) + e);
        [greater, small * (large / greater)]
    }

    /// A lower bound on the eigenvalues, where the array is nearly diagonal; else zero.
    fn first_shift(&self) -> f64 {
        let (mut least, mut largest) = (self.q[self.e.len()], 0.0);
        for at in (0..self.e.len()).rev() {
            if least >= 4.0 * largest {
                (least, largest) = (least.min(self.q[at + 1]), self.e[at].max(largest));
            }
        }
        (least - 2.0 * least.sqrt() * largest.sqrt()).max(0.0)
    }

    /// Whether the least pivot of a transform without a shift is small, and near the top.
    fn converges_at_top(&self) -> bool {
        let (mut pivot, mut least, last) = (self.q[0], (0, self.q[0]), self.e.len());
        for at in 1..=last {
            pivot = self.q[at] * (pivot / (pivot + self.e[at - 1]));
            least = if pivot <= least.1 { (at, pivot) } else { least };
        }
        last > 1 && 2 * least.0 < last - least.0 && least.1 <= 0.5 * self.q[last]
    }
}

/// An array being worked on, with the one before it and the sum of the shifts so far.
struct Segment {
    now: Array,
    before: Array,
    total: f64,
    /// What rounding has left out of the total.
    carry: f64,
}

impl Segment {
    fn reverse(&mut self) {
        self.now.reverse();
        self.before.reverse();
    }

    /// Takes the eigenvalues that have converged off the end, and counts them.
    fn deflate(&mut self, found: &mut Vec<f64>) -> usize {
        let (Segment { now, before, total, .. }, known) = (self, found.len());
        while let Some(last) = now.q.len().checked_sub(1) {
            let parts = |at: usize, size: f64| now.e[at] <= NEGLIGIBLE * size || before.e[at] <= NEGLIGIBLE * now.q[at];
            let values = match last {
                0 => vec![now.q[0]],
                2.. if parts(last - 1, *total + now.q[last]) => vec![now.q[last]],
                2.. if !parts(last - 2, *total) => break,
                _ => now.last_pair().to_vec(),
            };
            found.extend(values.iter().map(|value| value + *total));
            now.truncate(last + 1 - values.len());
            before.truncate(now.q.len());
        }
        found.len() - known
    }

    /// One transform, with a smaller shift as often as it overshoots.
    fn advance(&mut self, shifts: &mut Shifts) -> Option<Pivots> {
        let last = self.now.e.len();
        for _ in 0..10 {
            let floor = EPSILON * (self.total + shifts.shift);
            let shift = if shifts.shift < 0.5 * floor { 0.0 } else { shifts.shift };
            let (mut next, mut seen) = self.now.transformed(shift, floor);
            shifts.shift = shift;
            let has_converged = next.e[last - 1] < TOLERANCE * (self.total + seen.last[1])
                && seen.last[0].abs() < TOLERANCE * self.total;
            if seen.least[0] < 0.0 && seen.least[1] > 0.0 && has_converged {
                (next.q[last], seen.least[0]) = (0.0, 0.0);
            } else if seen.least[0] < 0.0 {
                shifts.retreat(&seen);
                continue;
            }
            self.before = std::mem::replace(&mut self.now, next);
            let total = self.total + if shift < self.total { self.carry + shift } else { shift };
            self.carry = match shift < self.total {
                true => (self.carry + shift) - (total - self.total),
                false => self.total - (total - shift) + self.carry,
            };
            self.total = total;
            return Some(seen);
        }
        None
    }

    /// Sets aside the rows above each negligible entry of `e`.
    fn split(&mut self, is_negligible: impl Fn(&Self, usize) -> bool, waiting: &mut Vec<Segment>) {
        while let Some(at) = (0..self.now.e.len()).find(|&at| is_negligible(self, at)) {
            let rest = Segment { now: self.now.split_off(at + 1), before: self.before.split_off(at + 1), ..*self };
            waiting.push(Segment { carry: 0.0, ..std::mem::replace(self, rest) });
        }
    }
}

/// The eigenvalues of `B'B`, in no order.
pub fn eigenvalues(q: Vec<f64>, e: Vec<f64>) -> Option<Vec<f64>> {
    let mut array = Array { q, e };
    if array.q.len() == 2 {
        return Some(array.last_pair().to_vec());
    } else if array.is_upside_down() {
        array.reverse();
    }
    let before = array.cleaned();
    let mut waiting = vec![Segment { now: before.clone().cleaned(), before, total: 0.0, carry: 0.0 }];
    let (mut found, mut shifts, mut seen) = (Vec::new(), Shifts::default(), Pivots::default());
    while let Some(mut segment) = waiting.pop() {
        segment.split(|segment, at| segment.now.e[at] <= 0.0, &mut waiting);
        seen.least[0] = -segment.now.first_shift();
        let is_turned = segment.now.converges_at_top();
        if is_turned {
            segment.reverse();
        }
        let limit = 100 * segment.now.q.len();
        for step in 0.. {
            let deflated = if step == 0 && is_turned { 0 } else { segment.deflate(&mut found) };
            if segment.now.q.is_empty() {
                break;
            } else if step == limit {
                return None;
            } else if (seen.least[0] <= 0.0 || deflated > 0) && segment.now.is_upside_down() {
                segment.reverse();
                seen.least[0] = 0.0;
            }
            shifts.choose(&segment.now, &segment.before, &seen, deflated);
            seen = segment.advance(&mut shifts)?;
            if step % 2 == 1 {
                let is_negligible = |Segment { now, before, total, .. }: &Segment, at: usize| {
                    at + 2 < now.e.len() && (before.e[at] <= NEGLIGIBLE * now.q[at] || now.e[at] <= NEGLIGIBLE * total)
                };
                segment.split(is_negligible, &mut waiting);
            }
        }
    }
    found.iter().all(|value| value.is_finite()).then_some(found)
}
