//! Fits of subsets of a design's columns, each from the triangular factor alone (Miller 2002, *Subset Selection in
//! Regression*, 2.2). After one pass over the rows, their number no longer matters.

use super::{Problem, Qr, TriangularFactor};
use crate::numeric::linalg::dot;

pub struct Submodels {
    triangle: TriangularFactor,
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
        Submodels { triangle, factor, effects, full_sum_of_squares, tolerance }
    }

    /// The rank and the residual sum of squares of the fit on these columns, which are in rising order.
    pub fn fit(&self, columns: &[usize]) -> (usize, f64) {
        let rank = self.triangle.rank;
        let is_regular = rank == self.triangle.pivot.len();
        // Without aliased columns, those that lead both designs are already reduced.
        let shared = columns.iter().enumerate().take_while(|(at, column)| is_regular && at == *column).count();
        if is_regular && rank - columns.len() < columns.len() - shared {
            return (columns.len(), self.full_sum_of_squares + self.loss_without(columns));
        }
        let mut rest = Vec::with_capacity((rank - shared) * (columns.len() - shared));
        columns[shared..].iter().for_each(|column| rest.extend_from_slice(&self.factor[column * rank..][shared..rank]));
        let qr = Qr::new(rest, rank - shared, columns.len() - shared, self.tolerance);
        let mut effects = self.effects[shared..].to_vec();
        qr.qty(&mut effects);
        (shared + qr.rank, self.full_sum_of_squares + dot(&effects[qr.rank..], &effects[qr.rank..]))
    }

    /// What only the columns that are not `kept` explain. Their columns of `R^-T` span what is orthogonal to the rest.
    fn loss_without(&self, kept: &[usize]) -> f64 {
        let rank = self.triangle.rank;
        let dropped = (0..rank).filter(|column| kept.binary_search(column).is_err());
        let mut directions: Vec<f64> =
            dropped.flat_map(|column| (0..rank).map(move |row| f64::from(row == column))).collect();
        self.triangle.solve_transposed(&mut directions);
        let (count, mut effects) = (rank - kept.len(), self.effects.clone());
        Qr::new(directions, rank, count, 0.0).qty(&mut effects);
        dot(&effects[..count], &effects[..count])
    }
}
