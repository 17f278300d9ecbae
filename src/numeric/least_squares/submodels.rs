//! Fits of subsets of a design's columns, each from the triangular factor alone (Miller 2002, *Subset Selection in
//! Regression*, 2.2). After one pass over the rows, their number no longer matters.

use super::{Problem, Qr};

pub struct Submodels {
    rank: usize,
    /// The leading rows of `Q'X`, with the columns in their original order.
    factor: Vec<f64>,
    effects: Vec<f64>,
    /// What no subset can explain.
    full_sum_of_squares: f64,
    tolerance: f64,
}

impl Submodels {
    pub fn new(problem: &Problem, tolerance: f64) -> Self {
        let (qr, mut effects) = problem.reduce(tolerance);
        let (rank, triangle) = (qr.rank, qr.triangle());
        let mut factor = vec![0.0; rank * qr.columns()];
        for (at, &column) in qr.pivot.iter().enumerate() {
            let height = rank.min(at + 1);
            factor[column * rank..][..height].copy_from_slice(&qr.factors[at * qr.rows..][..height]);
        }
        effects.truncate(rank);
        let mut coefficients = effects.clone();
        triangle.solve(&mut coefficients);
        let residuals = problem.refine(&triangle, &mut coefficients);
        let weight = |row: usize| problem.weights.map_or(1.0, |weights| weights[row]);
        let full_sum_of_squares = residuals.iter().enumerate().map(|(row, value)| weight(row) * value * value).sum();
        Submodels { rank, factor, effects, full_sum_of_squares, tolerance }
    }

    /// The rank and the residual sum of squares of the fit on these columns.
    pub fn fit(&self, columns: &[usize]) -> (usize, f64) {
        let mut chosen = Vec::with_capacity(self.rank * columns.len());
        columns.iter().for_each(|column| chosen.extend_from_slice(&self.factor[column * self.rank..][..self.rank]));
        let (qr, mut effects) = (Qr::new(chosen, self.rank, columns.len(), self.tolerance), self.effects.clone());
        qr.qty(&mut effects);
        (qr.rank, effects[qr.rank..].iter().fold(self.full_sum_of_squares, |sum, effect| sum + effect * effect))
    }
}
