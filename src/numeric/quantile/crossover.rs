//! From a point near the optimum to the exact vertex, with a proof that no other point is as good.

use super::preprocess::merge;
use super::{Tableau, Vertex, gather_rows, residuals};
use crate::numeric::linalg::{Lu, View, transpose, transposed_times_vector};
use crate::numeric::sorting::order_statistics;

/// `None` if the optimum is degenerate or not unique. Which vertex R reports then depends on its whole path.
pub(super) fn unique_vertex(x: View, y: &[f64], tau: f64, near: &[f64]) -> Option<Vertex> {
    through_nearest_rows(x, y, tau, near).or_else(|| {
        let merged = merge(x, y, &sides(&residuals(x, y, near), 3 * x.columns()));
        let (design, response) = merged.as_slice().split_at(merged.nrows() * x.columns());
        let polished = Tableau::solved(View::new(design, response.len(), x.columns()), response, tau).ok()?;
        through_nearest_rows(x, y, tau, &polished.coefficients())
    })
}

/// The sign of each residual, but zero for the `count` smallest and their ties.
fn sides(residuals: &[f64], count: usize) -> Vec<f64> {
    let distances: Vec<f64> = residuals.iter().map(|residual| residual.abs()).collect();
    let reach = order_statistics(&distances, &[count - 1])[0];
    residuals.iter().map(|residual| if residual.abs() <= reach { 0.0 } else { residual.signum() }).collect()
}

/// The plane through the rows nearest to `near`, if its rank scores lie strictly between 0 and 1.
fn through_nearest_rows(x: View, y: &[f64], tau: f64, near: &[f64]) -> Option<Vertex> {
    const MARGIN: f64 = 1e-7;
    let (size, sides) = (x.columns(), sides(&residuals(x, y, near), x.columns()));
    let basis =
        Some(Vec::from_iter((0..y.len()).filter(|&row| sides[row] == 0.0))).filter(|rows| rows.len() == size)?;
    let square = gather_rows(x, &basis);
    let square = View::new(&square, size, size);
    let mut coefficients: Vec<f64> = basis.iter().map(|&row| y[row]).collect();
    Lu::new(square).solve(&mut coefficients);
    let keeps_side = |((side, residual), y): ((&f64, f64), &f64)| *side == 0.0 || side * residual > 1e-13 * y.abs();
    if !sides.iter().zip(residuals(x, y, &coefficients)).zip(y).all(keeps_side) {
        return None;
    }
    let costs: Vec<f64> = sides.iter().map(|&side| side.abs() * (tau - f64::from(side < 0.0))).collect();
    let mut pulls = vec![0.0; size];
    transposed_times_vector(x, &costs, &mut pulls);
    Lu::new(View::of(&transpose(square))).solve(&mut pulls);
    let mut dual: Vec<f64> = sides.iter().map(|side| side.max(0.0)).collect();
    basis.iter().zip(pulls).for_each(|(&row, pull)| dual[row] = 1.0 - tau - pull);
    let is_unique = basis.iter().all(|&row| (MARGIN..1.0 - MARGIN).contains(&dual[row]));
    is_unique.then_some(Vertex { coefficients, dual, is_unique })
}
