//! A shifted tridiagonal matrix as `L D L'`, and its twisted factorisations (Dhillon and Parlett 2004).

use super::EPSILON;

pub struct Representation {
    /// The diagonal of `D`, and the entries below that of `L`.
    pub pivots: Vec<f64>,
    pub multipliers: Vec<f64>,
    /// What has been taken from the diagonal of the original matrix.
    pub shift: f64,
    /// `L[i] D[i]`, the entries below the diagonal of the product.
    below: Vec<f64>,
}

/// The solution of `(L D L' - x) z = pivot e`, where `e` is the axis `twist` and `z` is 1 there.
pub struct Twisted {
    pub twist: usize,
    pub vector: Vec<f64>,
    pub count_below: usize,
    pub residual: f64,
    /// The step from `x` to the vector's Rayleigh quotient.
    pub correction: f64,
}

fn off_zero(pivot: f64, least: f64) -> f64 {
    if pivot.abs() < least { -least } else { pivot }
}

impl Representation {
    pub fn new(pivots: Vec<f64>, multipliers: Vec<f64>, shift: f64) -> Self {
        let below = pivots.iter().zip(&multipliers).map(|(pivot, multiplier)| pivot * multiplier).collect();
        Self { pivots, multipliers, shift, below }
    }

    /// What row `at` adds to the next diagonal entry.
    fn carried(&self, at: usize) -> f64 {
        self.below[at] * self.multipliers[at]
    }

    /// The stationary transform of `L D L' - x`: its multipliers, and its pivots less those of `D - x`.
    fn downwards(&self, x: f64, least_pivot: f64) -> (Vec<f64>, Vec<f64>) {
        let (mut multipliers, mut excess) = (Vec::new(), vec![0.0]);
        for at in 0..self.below.len() {
            let change = excess[at] - x;
            let multiplier = self.below[at] / off_zero(self.pivots[at] + change, least_pivot);
            excess.push(if multiplier == 0.0 { self.carried(at) } else { change * multiplier * self.multipliers[at] });
            multipliers.push(multiplier);
        }
        (multipliers, excess)
    }

    /// The representation of `L D L' - x`, and its largest pivot, which is infinite if one vanishes.
    pub fn shifted(&self, x: f64, least_pivot: f64) -> (Self, f64) {
        let (multipliers, excess) = self.downwards(x, least_pivot);
        let pivots = Vec::from_iter(self.pivots.iter().zip(excess).map(|(pivot, excess)| pivot + (excess - x)));
        let size = |pivot: &f64| if pivot.abs() >= least_pivot { pivot.abs() } else { f64::INFINITY };
        let growth = pivots.iter().map(size).fold(0.0, f64::max);
        (Self::new(pivots, multipliers, self.shift + x), growth)
    }

    /// How many eigenvalues lie below `x`, by the factorisation from both ends that meets at `twist`.
    pub fn count_below(&self, x: f64, twist: usize) -> usize {
        let mut count = 0;
        let mut step = |change: f64, entry: f64, next: f64| {
            let ratio = change / (entry + change);
            count += usize::from(entry + change < 0.0);
            (if ratio.is_nan() { 1.0 } else { ratio }) * next - x
        };
        let last = self.below.len();
        let upper = (0..twist).fold(-x, |change, at| step(change, self.pivots[at], self.carried(at)));
        let lower =
            (twist..last).rfold(self.pivots[last] - x, |change, at| step(change, self.carried(at), self.pivots[at]));
        count + usize::from((upper + x) + lower < 0.0)
    }

    /// Without a `twist`, takes the last with the smallest pivot. The vector ends where it becomes `negligible`.
    pub fn twisted(&self, x: f64, twist: Option<usize>, negligible: f64, least_pivot: f64) -> Twisted {
        let (last, first) = (self.below.len(), twist.unwrap_or(0));
        let (downward, excess) = self.downwards(x, least_pivot);
        let (mut upward, mut rest) = (vec![0.0; last], vec![self.pivots[last] - x; last + 1]);
        let mut count_below = (0..first).filter(|&at| self.pivots[at] + (excess[at] - x) < least_pivot).count();
        for at in (first..last).rev() {
            let pivot = off_zero(self.carried(at) + rest[at + 1], least_pivot);
            let ratio = self.pivots[at] / pivot;
            count_below += usize::from(pivot < 0.0);
            upward[at] = self.multipliers[at] * ratio;
            rest[at] = if ratio == 0.0 { self.pivots[at] } else { rest[at + 1] * ratio } - x;
        }
        count_below += usize::from(excess[first] + rest[first] < 0.0);
        let pivot = |at: usize| if excess[at] + rest[at] == 0.0 { EPSILON * excess[at] } else { excess[at] + rest[at] };
        let smaller = |best: usize, at: usize| if pivot(at).abs() <= pivot(best).abs() { at } else { best };
        let twist = twist.unwrap_or_else(|| (1..=last).fold(0, smaller));
        let (mut vector, mut squares) = (vec![0.0; last + 1], 1.0);
        vector[twist] = 1.0;
        let mut extend = |from: usize, to: usize, multiplier: f64| {
            let entry = -(multiplier * vector[from]);
            let matters = (entry.abs() + vector[from].abs()) * self.below[from.min(to)].abs() >= negligible;
            if matters {
                (vector[to], squares) = (entry, squares + entry * entry);
            }
            matters
        };
        (0..twist).rev().all(|at| extend(at + 1, at, downward[at]));
        (twist..last).all(|at| extend(at, at + 1, upward[at]));
        let unit = (1.0 / squares).sqrt();
        vector.iter_mut().for_each(|entry| *entry *= unit);
        Twisted {
            twist,
            vector,
            count_below,
            residual: pivot(twist).abs() * unit,
            correction: pivot(twist) * (1.0 / squares),
        }
    }
}
