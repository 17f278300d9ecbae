//! Properties of least squares on seeded random designs.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::numeric::linalg::{View, norm};

fn uniform(count: usize, random: &mut StdRng) -> Vec<f64> {
    (0..count).map(|_| random.random::<f64>()).collect()
}

fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    let gap: Vec<f64> = actual.iter().zip(expected).map(|(a, b)| a - b).collect();
    assert_eq!(actual.len(), expected.len());
    assert!(norm(&gap) <= tolerance * norm(expected), "{actual:?} is not {expected:?}");
}

#[test]
fn q_times_r_restores_the_pivoted_matrix() {
    let mut random = StdRng::seed_from_u64(1);
    for (rows, columns) in [(1, 1), (3, 3), (4, 7), (29, 6), (40, 13)] {
        let matrix = uniform(rows * columns, &mut random);
        let qr = Qr::new(matrix.clone(), rows, columns, DEFAULT_TOLERANCE);
        let mut product = qr.factors.to_vec();
        for (index, column) in product.chunks_exact_mut(rows).enumerate() {
            column[rows.min(index + 1)..].fill(0.0);
        }
        qr.qy(&mut product);
        assert_eq!(qr.rank, rows.min(columns));
        assert_close(&product, &matrix, 1e-14);
    }
}

#[test]
fn tall_and_direct_paths_agree_on_tame_collinear_and_aliased_designs() {
    let mut random = StdRng::seed_from_u64(2);
    let (rows, columns) = (1301, 6);
    for (independence, rank) in [(1.0, 6), (1e-5, 6), (0.0, 5)] {
        let mut values = uniform(rows * columns, &mut random);
        for row in 0..rows {
            values[row] = 1.0;
            values[rows + row] += 50.0;
            values[3 * rows + row] = values[2 * rows + row] + independence * values[3 * rows + row];
        }
        let response = uniform(rows, &mut random);
        let weights: Vec<f64> = uniform(rows, &mut random).iter().map(|draw| (draw - 0.1).max(0.0)).collect();
        let design = View::new(&values, rows, columns);
        let problem = Problem { design: &design, response: &response, weights: Some(&weights) };
        let (solution, residuals) = problem.fit(DEFAULT_TOLERANCE);
        let direct = problem.decompose(DEFAULT_TOLERANCE);
        assert_eq!((solution.triangle.rank, &solution.triangle.pivot), (rank, &direct.pivot));
        let expected = direct.coefficients(&problem.weighted_response(), 0.0);
        assert_close(&solution.triangle.unpivot(&solution.coefficients, 0.0), &expected, 1e-8);
        assert_close(&solution.triangle.unscaled_covariance(), &direct.triangle().unscaled_covariance(), 1e-8);
        for column in values.chunks_exact(rows) {
            let product: f64 = column.iter().zip(&residuals).zip(&weights).map(|((x, r), w)| x * r * w).sum();
            assert!(product.abs() < 1e-12 * norm(column) * norm(&residuals));
        }
    }
}

#[test]
fn refinement_recovers_the_exact_coefficients_of_a_polynomial() {
    for rows in [21, 600] {
        let power = |degree: i32| (0..rows).map(move |row| f64::from(row % 21).powi(degree));
        let values: Vec<f64> = (0..9).flat_map(power).collect();
        let design = View::new(&values, rows as usize, 9);
        let response = design.times(&[1.0; 9]);
        let (solution, _) = Problem { design: &design, response: &response, weights: None }.fit(1e-12);
        assert_close(&solution.coefficients, &[1.0; 9], 1e-14);
    }
}
