//! Ridge regression: Hoerl and Kennard (1970), with the generalised cross-validation of Golub, Heath and Wahba (1979).
//!
//! Minimises `|y - Z b|^2 + lambda |b|^2`, where the columns of `Z` are those of `X`, centred if the model has an
//! intercept, and scaled to a mean square of one.

use super::Failure;
use super::least_squares::{DEFAULT_TOLERANCE, Problem, RowBlocks};
use super::linalg::{Matrix, Vectors, View, cholesky, cholesky_inverse, dot, gram, norm, product, scale, svd};
use super::summation::mean;

pub struct Ridge {
    /// On the scale of `Z`: one column for each lambda.
    pub coefficients: Vec<f64>,
    pub scales: Vec<f64>,
    /// Zero without an intercept, as is `response_mean`.
    pub means: Vec<f64>,
    pub response_mean: f64,
    pub gcv: Vec<f64>,
    /// The choice of lambda by Hoerl, Kennard and Baldwin (1975), and by Lawless and Wang (1976), for `p - 2`.
    pub hoerl_kennard_baldwin: f64,
    pub lawless_wang: f64,
}

/// With an `intercept`, the first column of `design` is all ones. There must be at least one row and one other column.
pub fn fit(design: &dyn RowBlocks, response: &[f64], intercept: bool, lambdas: &[f64]) -> Result<Ridge, Failure> {
    let (rows, size) = (response.len() as f64, (design.columns() - usize::from(intercept)) as f64);
    let response_mean = if intercept { mean(response) } else { 0.0 };
    let mut problem = Reduced::by_triangle(design, response, intercept)
        .unwrap_or_else(|| Reduced::by_centring(design, response, intercept, response_mean));
    let scales = problem.standardise(rows);
    let (least_squares, solutions) = problem.solve(lambdas, rows)?;
    let total = dot(&problem.target, &problem.target) + problem.unexplained;
    let variance = least_squares.residual_squares / (rows - design.columns() as f64);
    let length = dot(&least_squares.coefficients, &least_squares.coefficients);
    Ok(Ridge {
        gcv: solutions.iter().map(|fit| fit.residual_squares / (rows - fit.degrees_of_freedom).powi(2)).collect(),
        coefficients: solutions.into_iter().flat_map(|fit| fit.coefficients).collect(),
        scales,
        means: problem.means,
        response_mean,
        hoerl_kennard_baldwin: (size - 2.0) * variance / length,
        lawless_wang: (size - 2.0) * variance * rows / (total - least_squares.residual_squares),
    })
}

struct Solution {
    coefficients: Vec<f64>,
    residual_squares: f64,
    degrees_of_freedom: f64,
}

/// A problem with the same solutions: `|y - Z b|^2 = |target - matrix b|^2 + unexplained`.
struct Reduced {
    matrix: Matrix,
    target: Vec<f64>,
    unexplained: f64,
    means: Vec<f64>,
    /// Known already if the columns are independent.
    least_squares: Option<Vec<f64>>,
}

impl Reduced {
    /// For independent columns. Past the intercept's row and column, `R` is the triangular factor of the centred
    /// design.
    fn by_triangle(design: &dyn RowBlocks, response: &[f64], intercept: bool) -> Option<Self> {
        let (columns, first) = (design.columns(), usize::from(intercept));
        let problem = Problem { design, response, weights: None };
        let (solution, residuals) = (columns <= response.len()).then(|| problem.fit(DEFAULT_TOLERANCE))?;
        let triangle = Some(solution.triangle).filter(|triangle| triangle.rank == columns)?;
        let entry = |row: usize, column: usize| triangle.column(column + first).get(row + first).map_or(0.0, |x| *x);
        let mut scratch = vec![0.0; response.len()];
        let centre = |column| if intercept { mean(design.block(column, 0, &mut scratch)) } else { 0.0 };
        Some(Self {
            matrix: Matrix::from_fn(columns - first, columns - first, entry),
            target: triangle.times(&solution.coefficients).split_off(first),
            unexplained: dot(&residuals, &residuals),
            means: (first..columns).map(centre).collect(),
            least_squares: Some(solution.coefficients[first..].to_vec()),
        })
    }

    fn by_centring(design: &dyn RowBlocks, response: &[f64], intercept: bool, response_mean: f64) -> Self {
        let rows = response.len();
        let mut values = design.to_vec().split_off(if intercept { rows } else { 0 });
        let centre = |column: &mut [f64]| {
            let centre = if intercept { mean(column) } else { 0.0 };
            column.iter_mut().for_each(|value| *value -= centre);
            centre
        };
        let means: Vec<f64> = values.chunks_exact_mut(rows).map(centre).collect();
        let target = response.iter().map(|y| y - response_mean).collect();
        Self {
            matrix: Matrix::from_vec(rows, means.len(), values),
            target,
            unexplained: 0.0,
            means,
            least_squares: None,
        }
    }

    /// A constant column keeps the scale one, and gets the coefficient zero.
    fn standardise(&mut self, rows: f64) -> Vec<f64> {
        let rescale = |column: &mut [f64]| {
            let spread = Some(norm(column) / rows.sqrt()).filter(|spread| *spread > 0.0).unwrap_or(1.0);
            scale(1.0 / spread, column);
            spread
        };
        let scales: Vec<f64> = self.matrix.as_mut_slice().chunks_exact_mut(self.target.len()).map(rescale).collect();
        self.least_squares.iter_mut().flatten().zip(&scales).for_each(|(coefficient, scale)| *coefficient *= scale);
        scales
    }

    /// The least squares solution, and the solution for each lambda.
    fn solve(&self, lambdas: &[f64], rows: f64) -> Result<(Solution, Vec<Solution>), Failure> {
        // So large a penalty keeps the normal equations well conditioned, and they are far cheaper.
        if let (&[lambda], Some(coefficients)) = (lambdas, &self.least_squares)
            && lambda >= 1e-4 * rows
            && let Some(solution) = self.by_normal_equations(lambda)
        {
            let (coefficients, degrees_of_freedom) = (coefficients.clone(), coefficients.len() as f64);
            return Ok((
                Solution { coefficients, residual_squares: self.unexplained, degrees_of_freedom },
                vec![solution],
            ));
        }
        let parts = svd(View::of(&self.matrix), Vectors::Thin)?;
        let projections = product(View::of(&parts.u).t(), column(&self.target));
        let noise = parts.values[0] * f64::EPSILON * self.target.len().max(self.means.len()) as f64;
        let solve = |&lambda: &f64| {
            let gains = parts.values.iter().map(|&d| if d > noise { d / (d * d + lambda) } else { 0.0 });
            let rotated: Vec<f64> = gains.clone().zip(&projections).map(|(gain, along)| gain * along).collect();
            let mut coefficients = product(&parts.v, column(&rotated)).as_slice().to_vec();
            for (coefficient, values) in coefficients.iter_mut().zip(self.matrix.column_iter()) {
                if values.iter().all(|value| *value == 0.0) {
                    *coefficient = 0.0;
                }
            }
            self.solution(coefficients, gains.zip(&parts.values).map(|(gain, d)| gain * d).sum())
        };
        Ok((solve(&0.0), lambdas.iter().map(solve).collect()))
    }

    fn by_normal_equations(&self, lambda: f64) -> Option<Solution> {
        let (size, mut normal) = (self.means.len(), gram(&self.matrix));
        (0..size).for_each(|index| normal[(index, index)] += lambda);
        let inverse = cholesky_inverse(View::of(&cholesky(View::of(&normal)).ok()?));
        let coefficients = product(&inverse, &product(View::of(&self.matrix).t(), column(&self.target)));
        Some(self.solution(coefficients.as_slice().to_vec(), size as f64 - lambda * inverse.trace()))
    }

    fn solution(&self, coefficients: Vec<f64>, degrees_of_freedom: f64) -> Solution {
        let fitted = product(&self.matrix, column(&coefficients));
        let squares: f64 = fitted.iter().zip(&self.target).map(|(fitted, target)| (target - fitted).powi(2)).sum();
        Solution { coefficients, residual_squares: squares + self.unexplained, degrees_of_freedom }
    }
}

fn column(values: &[f64]) -> View<'_> {
    View::new(values, values.len(), 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::least_squares::Qr;
    use crate::numeric::random::Stream;

    #[test]
    fn ridge_is_least_squares_with_a_row_added_for_each_penalty() {
        let mut stream = Stream::seeded(1);
        for trial in 0..24 {
            let ((rows, columns), intercept) = ([(20, 5), (6, 9), (600, 4)][trial % 3], trial % 2 == 0);
            let mut x = Matrix::from_fn(rows, columns, |_, column| {
                (1.0 + stream.normal()) * 100f64.powi(column as i32 % 3 - 1)
            });
            x.column_mut(0).fill(1.0);
            if trial % 4 == 0 {
                x.set_column(2, &(x.column(1) * 2.0));
            }
            let (y, first) = (stream.normals(rows), usize::from(intercept));
            let lambdas = if trial % 5 < 3 { vec![3.0] } else { vec![0.01, 50.0] };
            let ridge = fit(&View::of(&x), &y, intercept, &lambdas).unwrap();
            for (lambda, scaled) in lambdas.iter().zip(ridge.coefficients.chunks(columns - first)) {
                let mut augmented = x.clone().resize_vertically(rows + columns, 0.0);
                (first..columns).for_each(|column| {
                    augmented[(rows + column, column)] = lambda.sqrt() * ridge.scales[column - first]
                });
                let expected = Qr::new(augmented.as_slice().to_vec(), rows + columns, columns, 1e-12);
                let expected = expected.coefficients(&[y.clone(), vec![0.0; columns]].concat(), f64::NAN);
                for ((found, scale), expected) in scaled.iter().zip(&ridge.scales).zip(&expected[first..]) {
                    assert!((found - expected * scale).abs() < 1e-9, "trial {trial}");
                }
            }
        }
    }
}
