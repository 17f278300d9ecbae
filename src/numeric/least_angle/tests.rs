//! The conditions that define each path, on tall, wide, duplicated and badly scaled designs.

use super::*;
use crate::numeric::linalg::Matrix;
use crate::numeric::random::Stream;

fn problem(stream: &mut Stream, trial: usize) -> (Matrix, Vec<f64>) {
    let (rows, size) = [(30, 8), (10, 25), (15, 14)][trial % 3];
    let shared = stream.normals(rows);
    let mut x = Matrix::from_fn(rows, size, |row, column| {
        (stream.normal() + 2.0 * shared[row]) * 10f64.powi(column as i32 % 5 - 2)
    });
    if trial.is_multiple_of(4) {
        x.set_column(1, &x.column(0).clone_owned());
        x.column_mut(2).fill(3.0);
    }
    let y =
        (0..rows).map(|row| (x[(row, 3)] / 10.0 + stream.normal()) * [1.0, 1e-15, 1e9, 1.0, 1.0][trial % 5]).collect();
    (x, y)
}

/// Each standardised column's product with the residual after a step, and the residual sum of squares.
fn correlations(x: View, y: &[f64], path: &Path, step: &Step) -> (Vec<f64>, f64) {
    let Predictors { means, norms, response_mean, .. } = &path.predictors;
    let centred = |column: usize| Vec::from_iter(x.column(column).iter().map(|value| value - means[column]));
    let mut residuals: Vec<f64> = y.iter().map(|y| y - response_mean).collect();
    step.coefficients.iter().for_each(|&(column, value)| axpy(-value, &centred(column), &mut residuals));
    (
        (0..x.columns()).map(|column| dot(&centred(column), &residuals) / norms[column]).collect(),
        dot(&residuals, &residuals),
    )
}

fn settings(method: Method, trial: usize) -> Settings {
    Settings { method, intercept: trial % 7 != 1, normalize: trial % 7 != 2, tolerance: 1e-12, max_steps: None }
}

#[test]
fn every_lasso_knot_meets_the_karush_kuhn_tucker_conditions() {
    let (mut stream, mut drops) = (Stream::seeded(1), 0);
    for trial in 0..42 {
        let (x, y) = problem(&mut stream, trial);
        let path = path(View::of(&x), &y, &settings(Method::Lasso, trial)).unwrap();
        let slack = 1e-9 * path.steps[0].lambda;
        for (index, step) in path.steps.iter().enumerate() {
            let lambda = path.steps.get(index + 1).map_or(0.0, |next| next.lambda);
            let (correlations, _) = correlations(View::of(&x), &y, &path, step);
            assert!(correlations.iter().all(|value| value.abs() <= lambda + slack), "trial {trial}, step {index}");
            for (column, value) in &step.coefficients {
                assert!(
                    (correlations[*column] - lambda * value.signum()).abs() <= slack,
                    "trial {trial}, step {index}"
                );
            }
            drops += step.actions.iter().filter(|(_, action)| *action == Action::Dropped).count();
        }
    }
    assert!(drops > 20);
}

#[test]
fn every_path_ends_at_least_squares_and_knows_its_residuals() {
    let mut stream = Stream::seeded(2);
    for (trial, method) in
        (0..45).zip([Method::LeastAngle, Method::Stagewise, Method::Stepwise, Method::Lasso].into_iter().cycle())
    {
        let (x, y) = problem(&mut stream, trial);
        let path = path(View::of(&x), &y, &settings(method, trial)).unwrap();
        let squares = path.residual_squares(View::of(&x), &y);
        for (step, own) in path.steps.iter().zip(&squares[1..]) {
            assert!((correlations(View::of(&x), &y, &path, step).1 - own).abs() <= 1e-8 * squares[0], "trial {trial}");
        }
        let (last, _) = correlations(View::of(&x), &y, &path, path.steps.last().unwrap());
        assert!(last.iter().all(|value| value.abs() <= 1e-7 * path.steps[0].lambda), "trial {trial}");
    }
}
