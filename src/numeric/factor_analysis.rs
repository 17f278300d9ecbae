//! Maximum-likelihood factor analysis: the correlation matrix as `L L' + Psi`, with few columns in `L` and diagonal `Psi`.
//!
//! For given `Psi` the best `L` follows from the eigenvectors of `Psi^-1/2 S Psi^-1/2`, so only the uniquenesses are
//! searched for (Lawley and Maxwell, 1971, "Factor Analysis as a Statistical Method", chapter 4).

use rcompat_lbfgsb::{Bounds, OptimControl, optim_lbfgsb_with_gradient};

use super::Failure;
use super::linalg::{Matrix, SymmetricEigen, Vectors, View, svd, symmetric_eigen};

pub struct FactorModel {
    pub uniquenesses: Vec<f64>,
    pub loadings: Matrix,
    /// Zero for a perfect fit; the likelihood-ratio statistic is a multiple of it.
    pub discrepancy: f64,
    pub evaluations: [usize; 2],
    pub converged: bool,
}

pub struct Problem<'a> {
    pub correlation: &'a Matrix,
    pub factors: usize,
    pub least_uniqueness: f64,
}

impl Problem<'_> {
    /// Jöreskog's start, from each variable's multiple correlation with the others.
    pub fn usual_start(&self) -> Result<Vec<f64>, Failure> {
        let precision = inverse(self.correlation)?;
        let share = 1.0 - 0.5 * self.factors as f64 / precision.nrows() as f64;
        Ok(precision.diagonal().iter().map(|entry| share / entry).collect())
    }

    pub fn solve(&self, start: Vec<f64>) -> Result<FactorModel, Failure> {
        let count = start.len();
        let control = OptimControl { parscale: vec![0.01; count], ..OptimControl::default_for_dimension(count) };
        let discrepancy = |psi: &[f64]| self.discrepancy(psi).unwrap_or(f64::NAN);
        let gradient = |psi: &[f64]| self.gradient(psi).unwrap_or_else(|_| vec![f64::NAN; count]);
        let best = Bounds::new(vec![self.least_uniqueness; count], vec![1.0; count])
            .and_then(|bounds| optim_lbfgsb_with_gradient(start, bounds, discrepancy, gradient, control))
            .map_err(|_| Failure::invalid("unable to optimize from this starting value"))?;
        Ok(FactorModel {
            loadings: self.loadings(&best.par)?,
            discrepancy: best.value,
            evaluations: [best.counts.function, best.counts.gradient],
            converged: best.is_success(),
            uniquenesses: best.par,
        })
    }

    fn scaled_eigen(&self, psi: &[f64], vectors: bool) -> Result<SymmetricEigen, Failure> {
        let scaled = self.correlation.map_with_location(|row, column, value| value / (psi[row] * psi[column]).sqrt());
        symmetric_eigen(View::of(&scaled), vectors)
    }

    fn discrepancy(&self, psi: &[f64]) -> Result<f64, Failure> {
        Ok(self.scaled_eigen(psi, false)?.values[self.factors..].iter().map(|value| value - value.ln() - 1.0).sum())
    }

    fn loadings(&self, psi: &[f64]) -> Result<Matrix, Failure> {
        let SymmetricEigen { values, vectors } = self.scaled_eigen(psi, true)?;
        let entry =
            |row: usize, column: usize| vectors[(row, column)] * (psi[row] * (values[column] - 1.0).max(0.0)).sqrt();
        Ok(Matrix::from_fn(psi.len(), self.factors, entry))
    }

    fn gradient(&self, psi: &[f64]) -> Result<Vec<f64>, Failure> {
        let loadings = self.loadings(psi)?;
        Ok(loadings.row_iter().zip(psi).map(|(row, psi)| (row.norm_squared() + psi - 1.0) / (psi * psi)).collect())
    }
}

pub fn inverse(matrix: &Matrix) -> Result<Matrix, Failure> {
    matrix.clone().try_inverse().ok_or_else(|| Failure::invalid("system is computationally singular"))
}

/// The rotation that maximises the variance of the squared loadings (Kaiser, 1958). With `normalise`, each variable
/// counts alike.
pub fn varimax(loadings: &Matrix, normalise: bool, tolerance: f64) -> Result<Matrix, Failure> {
    const MOST_ITERATIONS: usize = 1000;
    let x =
        loadings.map_with_location(|row, _, value| if normalise { value / loadings.row(row).norm() } else { value });
    let (mut rotation, mut criterion) = (Matrix::identity(x.ncols(), x.ncols()), 0.0);
    for _ in 0..MOST_ITERATIONS {
        let rotated = &x * &rotation;
        let mean_squares = rotated.map(|value| value * value).row_mean();
        let gradient =
            x.tr_mul(&rotated.map_with_location(|_, column, value| value * (value * value - mean_squares[column])));
        let parts = svd(View::of(&gradient), Vectors::Thin)?;
        rotation = parts.u * parts.v.transpose();
        let previous = std::mem::replace(&mut criterion, parts.values.iter().sum());
        if criterion < previous * (1.0 + tolerance) {
            break;
        }
    }
    Ok(rotation)
}

/// The oblique transformation that brings the varimax loadings nearest to their own power (Hendrickson and White, 1964).
pub fn promax(loadings: &Matrix, power: f64) -> Result<Matrix, Failure> {
    let orthogonal = varimax(loadings, true, 1e-5)?;
    let x = loadings * &orthogonal;
    let fitted = inverse(&x.tr_mul(&x))? * x.tr_mul(&x.map(|value| value * value.abs().powf(power - 1.0)));
    let variances = inverse(&fitted.tr_mul(&fitted))?.diagonal();
    Ok(orthogonal * fitted.map_with_location(|_, column, value| value * variances[column].sqrt()))
}

/// The signed permutation that puts the strongest factor first and gives each a positive sum of loadings.
pub fn conventional_order(loadings: &Matrix) -> Matrix {
    let mut order: Vec<usize> = (0..loadings.ncols()).collect();
    order.sort_by(|&a, &b| loadings.column(b).norm_squared().total_cmp(&loadings.column(a).norm_squared()));
    Matrix::from_fn(
        order.len(),
        order.len(),
        |old, new| if order[new] == old { loadings.column(old).sum().signum() } else { 0.0 },
    )
}
