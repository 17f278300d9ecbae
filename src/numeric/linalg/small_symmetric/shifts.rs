//! The shift for each step of dqds: a close lower bound on the least eigenvalue (Parlett and Marques 2000, section 6).

use super::EPSILON;
use super::dqds::{Array, Pivots};

const THIRD: f64 = 0.333;
/// Allows for the terms that a truncated sum leaves out.
const ALLOWANCE: f64 = 1.05;
/// With more than this weight off its main entry, a vector gives no better bound than a quarter of the pivot.
const DIFFUSE: f64 = 0.563;

#[derive(Default)]
pub struct Shifts {
    pub shift: f64,
    /// The share of the least pivot that was last tried, for want of anything better.
    blind_share: Option<f64>,
    /// Whether each overshoot of this step came before the last row.
    overshoots: Vec<bool>,
}

impl Shifts {
    /// Where the array gives no bound, the last shift stands.
    pub fn choose(&mut self, now: &Array, before: &Array, seen: &Pivots, deflated: usize) {
        let (Pivots { last, least }, overshoots) = (*seen, std::mem::take(&mut self.overshoots));
        let (blind_share, end) = (self.blind_share.take(), now.e.len());
        let shift = match deflated {
            _ if least[0] <= 0.0 => Some(-least[0]),
            0 if least[0] == last[0] && least[1] == last[1] => Some(by_gaps(now, seen)),
            0 if last.contains(&least[0]) => by_residual(now, before, seen),
            0 => {
                let share = match (blind_share, &overshoots[..]) {
                    (Some(share), []) => share + THIRD * (1.0 - share),
                    (Some(_), [true]) => 0.25 * THIRD,
                    _ => 0.25,
                };
                self.blind_share = Some(share);
                Some(share * least[0])
            }
            1 if least[1] == last[1] && least[2] == last[2] => after_deflation(now, least[1], 0.5 * least[2], true),
            1 => Some(if least[1] == last[1] { 0.5 } else { 0.25 } * least[1]),
            2 if least[2] == last[2] && 2.0 * now.e[end - 1] < now.q[end - 1] => {
                let next = now.q[end - 1] + now.e[end - 2] - now.q[end - 2].sqrt() * now.e[end - 2].sqrt();
                after_deflation(now, least[2], next, false)
            }
            2 => Some(0.25 * least[2]),
            _ => Some(0.0),
        };
        self.shift = shift.unwrap_or(self.shift);
    }

    pub fn retreat(&mut self, seen: &Pivots) {
        let is_early = seen.least[1] <= 0.0;
        self.shift = match self.overshoots.len() {
            2.. => 0.0,
            _ if is_early => 0.25 * self.shift,
            _ => (self.shift + seen.least[0]) * (1.0 - 2.0 * EPSILON),
        };
        self.overshoots.push(is_early);
    }
}

/// The last pivot is the least, and the eigenvalue is as near to it as the gap to the next allows.
fn by_gaps(Array { q, e }: &Array, Pivots { last, least }: &Pivots) -> f64 {
    let end = e.len();
    let (coupling, further) = (q[end].sqrt() * e[end - 1].sqrt(), q[end - 1].sqrt() * e[end - 2].sqrt());
    let entry = q[end - 1] + e[end - 1];
    let far_gap = least[2] - entry - least[2] * 0.25;
    let gap = entry - last[0] - if far_gap > further { (further / far_gap) * further } else { coupling + further };
    if gap > coupling {
        return (last[0] - (coupling / gap) * coupling).max(0.5 * least[0]);
    }
    let disc = (last[0] - coupling).max(0.0);
    if entry > coupling + further { disc.min(entry - (coupling + further)) } else { disc }.max(THIRD * least[0])
}

/// `e / q`, unless the vector would grow there.
fn decay(e: f64, q: f64) -> Option<f64> {
    (e <= q).then_some(e / q)
}

/// Adds to `weight` the squared entries of an approximate eigenvector, from `row` upwards, until `is_enough` accepts
/// the sum, its last term and the one before.
fn weight_above(now: &Array, row: usize, mut weight: f64, is_enough: impl Fn(f64, f64, f64) -> bool) -> Option<f64> {
    let mut term = 1.0;
    for at in (0..=row).rev() {
        let previous = term;
        term *= decay(now.e[at], now.q[at])?;
        weight += term;
        if term == 0.0 || (at < row && is_enough(weight, term, previous)) {
            break;
        }
    }
    Some(weight)
}

/// The least pivot is one of the last three, and the residual of the vector twisted there bounds the eigenvalue.
fn by_residual(now: &Array, before: &Array, Pivots { last, least }: &Pivots) -> Option<f64> {
    let (end, from_end) = (now.e.len(), last.iter().position(|&pivot| pivot == least[0])?);
    let mut weight = 0.0;
    for row in (end - from_end..end).rev() {
        weight = decay(before.e[row], before.q[row + 1])? * (1.0 + weight);
    }
    if let Some(row) = end.checked_sub(from_end + 1) {
        let is_enough = |sum: f64, term: f64, previous: f64| 100.0 * term.max(previous) < sum || sum > DIFFUSE;
        weight = ALLOWANCE * weight_above(now, row, weight, is_enough)?;
    }
    Some(if weight < DIFFUSE { least[0] * (1.0 - weight.sqrt()) / (1.0 + weight) } else { 0.25 * least[0] })
}

/// A Rayleigh quotient for the new last row, lowered by its residual. `next` estimates the eigenvalue after it.
fn after_deflation(now: &Array, pivot: f64, next: f64, waits: bool) -> Option<f64> {
    let is_enough = |sum: f64, term: f64, previous: f64| 100.0 * if waits { term.max(previous) } else { term } < sum;
    let spill = (ALLOWANCE * weight_above(now, now.e.len() - 1, 0.0, is_enough)?).sqrt();
    let quotient = pivot / (1.0 + spill * spill);
    let gap = next - quotient;
    let loss = if gap > spill * quotient { 1.01 * quotient * (spill / gap) * spill } else { 1.01 * spill };
    Some((quotient * (1.0 - loss)).max(THIRD * pivot))
}
