//! Optimality on random, tied and badly scaled designs.

use super::*;
use crate::numeric::linalg::{Matrix, dot, norm};
use crate::numeric::random::Stream;

/// Kind 0 is normal, kind 1 has few distinct values, and kind 2 has columns in units from 1e-6 to 1e6.
fn problem(stream: &mut Stream, rows: usize, columns: usize, kind: usize) -> (Matrix, Vec<f64>) {
    let mut draw = |column: usize| match kind {
        0 => stream.normal(),
        1 => stream.index(4) as f64,
        _ => stream.normal() * [1e-6, 1.0, 1e6][column % 3],
    };
    let x = Matrix::from_fn(rows, columns, |_, column| if column == 0 { 1.0 } else { draw(column) });
    let y = (0..rows).map(|_| draw(rows)).collect();
    (x, y)
}

/// Scores in `[0, 1]`, at 1 above the plane and 0 below, with `X'a = (1 - tau) X'1`: zero is a subgradient.
fn assert_optimal(x: View, y: &[f64], tau: f64, vertex: &Vertex) {
    let zero = 1e-9 * norm(y);
    for (residual, &score) in residuals(x, y, &vertex.coefficients).into_iter().zip(&vertex.dual) {
        assert!((-1e-9..1.0 + 1e-9).contains(&score));
        assert!(residual.abs() <= zero || score == f64::from(residual > 0.0));
    }
    let centred: Vec<f64> = vertex.dual.iter().map(|score| score - (1.0 - tau)).collect();
    for column in (0..x.columns()).map(|column| x.column(column)) {
        assert!(dot(column, &centred).abs() <= 1e-9 * norm(column));
    }
}

#[test]
fn the_simplex_is_optimal_and_the_interior_point_has_its_loss() {
    let mut stream = Stream::seeded(1);
    for trial in 0..90 {
        let ((x, y), tau) =
            (problem(&mut stream, 25 + trial, 1 + trial % 5, trial % 3), [0.1, 0.25, 0.5, 0.93][trial % 4]);
        let x = View::of(&x);
        let exact = vertex(x, &y, tau).unwrap();
        assert_optimal(x, &y, tau, &exact);
        let loss = |coefficients: &[f64]| check_loss(&residuals(x, &y, coefficients), tau);
        let (least, near) = (loss(&exact.coefficients), loss(&frisch_newton(x, &y, tau, 1e-6).unwrap()));
        assert!((near - least).abs() <= 1e-6 * least, "trial {trial}: {near} against {least}");
    }
}

#[test]
fn preprocessing_and_crossover_reach_the_vertex_of_the_simplex() {
    let mut stream = Stream::seeded(2);
    for (kind, tau) in [(0, 0.37), (1, 0.5), (2, 0.02)] {
        let (x, y) = problem(&mut stream, 4201, 4, kind);
        let (fast, slow) =
            (vertex(View::of(&x), &y, tau).unwrap(), Tableau::solved(View::of(&x), &y, tau).unwrap().vertex());
        assert_optimal(View::of(&x), &y, tau, &fast);
        assert_eq!(fast.is_unique, slow.is_unique);
        assert!(fast.coefficients.iter().zip(&slow.coefficients).all(|(a, b)| (a - b).abs() <= 1e-8 * b.abs()));
    }
}

#[test]
fn each_piece_of_the_process_is_the_solution_within_it() {
    let (x, y) = problem(&mut Stream::seeded(3), 30, 3, 0);
    let breakpoints = process(View::of(&x), &y).unwrap();
    assert!(breakpoints.len() > 20);
    for piece in breakpoints.windows(2) {
        let direct = vertex(View::of(&x), &y, (piece[0].tau + piece[1].tau) / 2.0).unwrap();
        assert!(direct.coefficients.iter().zip(&piece[0].coefficients).all(|(a, b)| (a - b).abs() < 1e-9));
    }
}

#[test]
fn a_binding_constraint_is_the_same_as_fixing_the_coefficient() {
    let (x, y) = problem(&mut Stream::seeded(4), 41, 2, 0);
    let (x, slope) = (View::of(&x), View::new(&[0.0, 1.0], 1, 2));
    let bound = constrained(x, &y, 0.3, slope, &[2.0]).unwrap();
    let fixed = vertex(x.column_block(0..1), &residuals(x, &y, &[0.0, 2.0]), 0.3).unwrap().coefficients[0];
    assert!((bound[0] - fixed).abs() < 1e-9 && (bound[1] - 2.0).abs() < 1e-9);
    assert!(constrained(x, &y, 0.3, View::new(&[0.0, 0.0, 1.0, -1.0], 2, 2), &[2.0, -1.0]).is_err());
}
