//! Parametric programming: how the solution moves as a linear term is added to the loss.
//!
//! Raising `tau` adds such a term, which gives the whole quantile process (Koenker and d'Orey 1987). So does holding
//! one coefficient away from its estimate, and there the term's multiplier is the rank score statistic whose inversion
//! gives a confidence interval (Koenker 1994).

use super::TOLERANCE;
use super::simplex::{Edge, Tableau, Variable};
use crate::numeric::linalg::{View, axpy, dot, norm};
use crate::numeric::{Failure, check_interrupt};

impl Tableau {
    /// Adds `t tilt'b` to the loss for the largest `t` at which this vertex is optimal. Returns it, and the edge that
    /// opens. A tie goes to the `latest` column to have been pivoted, so that the row which has just met the plane
    /// crosses it.
    fn tilt(&mut self, tilt: &[f64], latest: usize) -> Option<(f64, Edge)> {
        let size = tilt.len();
        let cost_rate =
            |variable: &Variable| if let Variable::Coefficient(index) = variable { tilt[*index] } else { 0.0 };
        let cost_rates: Vec<f64> = self.basic[..size].iter().map(cost_rate).collect();
        let rates: Vec<f64> = (0..size).map(|column| dot(&self.column(column)[..size], &cost_rates)).collect();
        let noise = TOLERANCE * rates.iter().fold(0.0, |largest: f64, rate| largest.max(rate.abs()));
        let limits = rates.iter().enumerate().filter(|(_, rate)| rate.abs() > noise).map(|(column, &rate)| {
            let room = self.tau - f64::from(rate < 0.0) - self.shadow_cost(column);
            ((room / rate).max(0.0), Edge { column, sign: rate.signum(), gain: 0.0 })
        });
        let handicapped = |(amount, edge): &(f64, Edge)| amount + if edge.column == latest { 0.0 } else { 1e-12 };
        let (amount, edge) = limits.min_by(|a, b| handicapped(a).total_cmp(&handicapped(b)))?;
        axpy(amount, &cost_rates, &mut self.costs[..size]);
        Some((amount, edge))
    }
}

/// The values of a coefficient, and of the standardised rank score, just inside and just outside an interval's end.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub values: [f64; 2],
    pub statistics: [f64; 2],
}

impl Crossing {
    pub fn interpolate(&self, cutoff: f64) -> f64 {
        let ([inner, outer], [accepted, rejected]) = (self.values, self.statistics);
        if outer.abs() == f64::MAX {
            outer
        } else {
            inner + (outer - inner) * (cutoff - accepted) / (rejected - accepted)
        }
    }
}

/// The rank score test of one coefficient.
pub struct RankTest {
    pub index: usize,
    pub estimate: f64,
    /// The score's standard deviation, and how many of them reject.
    pub deviation: f64,
    pub cutoff: f64,
}

impl RankTest {
    /// Where the test first rejects, below the estimate (`side` -1) or above it (1). If it never does, the largest
    /// double.
    pub fn crossing(&self, x: View, y: &[f64], tau: f64, side: f64) -> Result<Crossing, Failure> {
        let Self { index, estimate, deviation, cutoff } = *self;
        let nudge = TOLERANCE * (estimate.abs() + norm(y) / norm(x.column(index)));
        let (start, mut rest, mut tilt) = (estimate + side * nudge, y.to_vec(), vec![0.0; x.columns()]);
        axpy(-start, x.column(index), &mut rest);
        tilt[index] = -side * deviation;
        let mut tableau = Tableau::solved_holding(x, &rest, tau, Some(index))?;
        let (score, mut edge) = (tableau.shadow_cost(index), Edge { column: index, sign: side, gain: 0.0 });
        let mut moved = tableau.enter(x, edge, x.columns() - 1).is_some();
        tableau.costs[x.columns() - 1] = score;
        let (mut inner, mut accepted, mut value, mut statistic) = (estimate, 0.0, estimate, score.abs() / deviation);
        for _ in 0..tableau.pivot_limit() {
            check_interrupt()?;
            let next = moved.then(|| start + tableau.coefficients()[index]);
            // Tied rows take several pivots at one value. The statistic beyond it is the one after the last.
            if next.is_none_or(|next| (next - value).abs() > nudge + TOLERANCE * value.abs()) {
                if statistic >= cutoff {
                    return Ok(Crossing { values: [inner, value], statistics: [accepted, statistic] });
                }
                let Some(next) = next else { break };
                (inner, accepted, value) = (value, statistic, next);
            }
            let Some((amount, opened)) = tableau.tilt(&tilt, edge.column) else { break };
            (statistic, edge) = (statistic + amount, opened);
            moved = tableau.follow(edge, x.columns(), 1.0).is_some();
        }
        Ok(Crossing { values: [side * f64::MAX; 2], statistics: [accepted; 2] })
    }
}

/// The solution from one `tau` up to the next breakpoint.
pub struct Breakpoint {
    pub tau: f64,
    pub coefficients: Vec<f64>,
    pub dual: Vec<f64>,
}

/// Every solution for `tau` from 0 to 1. The last is listed again at 1.
pub fn process(x: View, y: &[f64]) -> Result<Vec<Breakpoint>, Failure> {
    let (rows, start) = (x.rows(), 1e-4 / x.rows() as f64);
    let tilt: Vec<f64> = (0..x.columns()).map(|column| -x.column(column).iter().sum::<f64>()).collect();
    let (mut tableau, mut tau) = (Tableau::solved(x, y, start)?, start);
    let mut breakpoints = vec![Breakpoint { tau: 0.0, coefficients: tableau.coefficients(), dual: vec![1.0; rows] }];
    let mut latest = 0;
    while let Some((amount, edge)) = tableau.tilt(&tilt, latest) {
        check_interrupt()?;
        (tau, latest) = (tau + amount, edge.column);
        if tau >= 1.0 - TOLERANCE || breakpoints.len() > tableau.pivot_limit() {
            break;
        }
        // The row that is about to leave the plane has a dual of exactly 0 or 1.
        let cleaned = |dual: &f64| if (dual - dual.round()).abs() < TOLERANCE { dual.round() + 0.0 } else { *dual };
        let dual = tableau.vertex().dual.iter().map(cleaned).collect();
        if tableau.follow(edge, tilt.len(), 1.0).is_none() {
            break;
        }
        breakpoints.push(Breakpoint { tau, coefficients: tableau.coefficients(), dual });
    }
    breakpoints.push(Breakpoint { tau: 1.0, coefficients: tableau.coefficients(), dual: vec![0.0; rows] });
    Ok(breakpoints)
}
