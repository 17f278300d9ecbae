//! The simplex method of Barrodale and Roberts (1973), with the asymmetric costs of Koenker and d'Orey (1987).
//!
//! One pivot passes through as many vertices as lower the loss, turning the sign of a residual at each.

use super::ratio_test::Nearest;
use super::{TOLERANCE, Vertex, singular};
use crate::numeric::linalg::{View, axpy, dot};
use crate::numeric::{Failure, check_interrupt};

/// Gains are half those of the paper, whose costs add up to two.
const NO_GAIN: f64 = TOLERANCE / 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Variable {
    Coefficient(usize),
    Residual(usize),
}

/// The basic variable of a row is its value, less its entries times the variables of the columns, which are zero.
/// Once solved, the coefficients fill the first rows, and the columns are the observations fitted exactly.
pub struct Tableau {
    pub(super) tau: f64,
    entries: Vec<f64>,
    values: Vec<f64>,
    /// The loss per unit of each row's variable: `tau` or `tau - 1` for a residual, by its side of the plane.
    pub(super) costs: Vec<f64>,
    pub(super) basic: Vec<Variable>,
    pub(super) nonbasic: Vec<Variable>,
}

/// A way to leave the vertex: a column's variable moves up (`sign` 1) or down (-1).
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub column: usize,
    pub sign: f64,
    /// How fast the loss falls at first.
    pub gain: f64,
}

impl Tableau {
    pub fn solved(x: View, y: &[f64], tau: f64) -> Result<Self, Failure> {
        Self::solved_holding(x, y, tau, None)
    }

    /// The optimum with the coefficient `held` kept at zero.
    pub(super) fn solved_holding(x: View, y: &[f64], tau: f64, held: Option<usize>) -> Result<Self, Failure> {
        let free = x.columns() - usize::from(held.is_some());
        let mut tableau = Self {
            tau,
            entries: x.to_vec(),
            values: y.to_vec(),
            costs: y.iter().map(|&y| tau - f64::from(y < 0.0)).collect(),
            basic: (0..x.rows()).map(Variable::Residual).collect(),
            nonbasic: (0..x.columns()).map(Variable::Coefficient).collect(),
        };
        for entered in 0..free {
            check_interrupt()?;
            let edge = tableau.steepest_edge(true, held).ok_or_else(singular)?;
            tableau.enter(x, edge, entered).ok_or_else(singular)?;
        }
        for _ in 0..tableau.pivot_limit() {
            check_interrupt()?;
            let Some(edge) = tableau.steepest_edge(false, held).filter(|edge| edge.gain > NO_GAIN) else {
                return Ok(tableau);
            };
            tableau.follow(edge, free, 1.0).ok_or_else(ill_conditioned)?;
        }
        Err(ill_conditioned())
    }

    /// Follows an edge that frees a coefficient, and puts its row after those of the `entered` others.
    pub(super) fn enter(&mut self, x: View, edge: Edge, entered: usize) -> Option<()> {
        let unit = x.column(edge.column).iter().fold(0.0, |largest: f64, x| largest.max(x.abs()));
        let row = self.follow(edge, entered, unit.min(1.0))?;
        self.swap_rows(row, entered);
        Some(())
    }

    /// Far more pivots than any problem needs unless it cycles.
    pub(super) fn pivot_limit(&self) -> usize {
        1000 + 100 * self.values.len()
    }

    pub(super) fn column(&self, column: usize) -> &[f64] {
        &self.entries[column * self.values.len()..][..self.values.len()]
    }

    /// The cost of a column's variable at which moving it would change nothing.
    pub(super) fn shadow_cost(&self, column: usize) -> f64 {
        dot(self.column(column), &self.costs)
    }

    /// The first of the steepest edges that move a coefficient, or else a residual.
    fn steepest_edge(&self, of_coefficients: bool, held: Option<usize>) -> Option<Edge> {
        let mut steepest: Option<Edge> = None;
        for (column, variable) in self.nonbasic.iter().enumerate() {
            if matches!(variable, Variable::Coefficient(_)) != of_coefficients || held == Some(column) {
                continue;
            }
            let shadow = self.shadow_cost(column);
            let (up, down) =
                if of_coefficients { (shadow, -shadow) } else { (shadow - self.tau, self.tau - 1.0 - shadow) };
            let edge =
                if up >= down { Edge { column, sign: 1.0, gain: up } } else { Edge { column, sign: -1.0, gain: down } };
            if steepest.is_none_or(|best| edge.gain - best.gain > 1e-13 * best.gain.abs()) {
                steepest = Some(edge);
            }
        }
        steepest
    }

    /// Moves along an edge while the loss falls, and returns the row of the pivot. Residuals begin at `first_residual`;
    /// `unit` is the size of the column's entries.
    pub(super) fn follow(&mut self, edge: Edge, first_residual: usize, unit: f64) -> Option<usize> {
        let (rows, Edge { column, sign, mut gain }) = (self.values.len(), edge);
        let entries = &self.entries[column * rows..][..rows];
        let approaches = |row: usize| sign * entries[row] * 1f64.copysign(self.costs[row]) > TOLERANCE * unit;
        let mut nearest = Nearest::new(first_residual..rows, approaches, |row| sign * self.values[row] / entries[row]);
        let row = loop {
            let row = nearest.next()?;
            gain -= entries[row].abs();
            if gain <= NO_GAIN * unit {
                break row;
            }
            self.costs[row] = self.tau - f64::from(self.costs[row] > 0.0);
        };
        self.costs[row] = match self.nonbasic[column] {
            Variable::Coefficient(_) => 0.0,
            Variable::Residual(_) => self.tau - f64::from(sign < 0.0),
        };
        self.pivot(row, column);
        Some(row)
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let rows = self.values.len();
        let (before, rest) = self.entries.split_at_mut(column * rows);
        let (entering, after) = rest.split_at_mut(rows);
        let pivot = entering[row];
        for other in before.chunks_exact_mut(rows).chain(after.chunks_exact_mut(rows)).chain([&mut self.values[..]]) {
            let multiple = other[row] / pivot;
            if multiple != 0.0 {
                axpy(-multiple, entering, other);
            }
            other[row] = multiple;
        }
        entering.iter_mut().for_each(|entry| *entry /= -pivot);
        entering[row] = 1.0 / pivot;
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
    }

    fn swap_rows(&mut self, first: usize, second: usize) {
        self.entries.chunks_exact_mut(self.values.len()).for_each(|column| column.swap(first, second));
        self.values.swap(first, second);
        self.costs.swap(first, second);
        self.basic.swap(first, second);
    }

    pub(super) fn coefficients(&self) -> Vec<f64> {
        let mut coefficients = vec![0.0; self.nonbasic.len()];
        for (variable, value) in self.basic.iter().zip(&self.values).take(coefficients.len()) {
            if let Variable::Coefficient(index) = *variable {
                coefficients[index] = value + 0.0;
            }
        }
        coefficients
    }

    pub fn vertex(&self) -> Vertex {
        let (mut dual, mut is_unique) = (vec![0.0; self.values.len()], true);
        for (variable, &cost) in self.basic.iter().zip(&self.costs) {
            if let Variable::Residual(row) = *variable {
                dual[row] = f64::from(cost > 0.0);
            }
        }
        for (column, variable) in self.nonbasic.iter().enumerate() {
            if let Variable::Residual(row) = *variable {
                dual[row] = self.shadow_cost(column) + 1.0 - self.tau;
                is_unique &= dual[row] > NO_GAIN && dual[row] < 1.0 - NO_GAIN;
            }
        }
        Vertex { coefficients: self.coefficients(), dual, is_unique }
    }
}

fn ill_conditioned() -> Failure {
    Failure::invalid("the simplex method lost its way: the design is too ill-conditioned; try method = \"fn\"")
}
