//! Regression on a few linear combinations of the predictors: principal components, partial least squares by the
//! kernel algorithm (Dayal and MacGregor 1997), and SIMPLS (de Jong 1993).

use super::descriptive::standard_deviation;
use super::linalg::{Matrix, Vectors, View, gram, product, svd, symmetric_eigen};
use super::{Failure, check_interrupt};

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Principal,
    Kernel,
    Simpls,
}

#[derive(Clone, Copy)]
pub struct Recipe {
    pub method: Method,
    pub count: usize,
    pub centres: bool,
    pub scales: bool,
}

/// Each matrix has a column for each component, and refers to the scaled predictors.
pub struct Components {
    pub scales: Vec<f64>,
    pub x_means: Vec<f64>,
    pub y_means: Vec<f64>,
    /// From the centred predictors to the scores.
    pub projection: Matrix,
    pub weights: Matrix,
    pub scores: Matrix,
    pub loadings: Matrix,
    pub y_loadings: Matrix,
    pub total_squares: f64,
}

fn centre(values: &mut Matrix, centres: bool) -> Vec<f64> {
    let means: Vec<f64> = values.column_iter().map(|column| if centres { column.mean() } else { 0.0 }).collect();
    values.column_iter_mut().zip(&means).for_each(|(mut column, mean)| column.add_scalar_mut(-mean));
    means
}

/// The direction of unit length along which the predictors covary most with the responses.
fn leading_direction(covariances: &Matrix) -> Result<Matrix, Failure> {
    let leading =
        |square: Matrix| symmetric_eigen(View::of(&square), true).map(|eigen| eigen.vectors.columns(0, 1).into_owned());
    let direction = match covariances.shape() {
        (_, 1) => covariances.clone(),
        (size, responses) if responses < size => product(covariances, &leading(gram(covariances))?),
        _ => leading(gram(View::of(covariances).t()))?,
    };
    Ok(&direction / direction.norm().max(f64::MIN_POSITIVE))
}

impl Components {
    /// There must be at least as many rows and columns as components.
    pub fn fit(mut x: Matrix, mut y: Matrix, recipe: Recipe) -> Result<Self, Failure> {
        let spread = |at: usize| if recipe.scales { standard_deviation(View::of(&x).column(at)) } else { 1.0 };
        let scales: Vec<f64> = (0..x.ncols()).map(spread).collect();
        if let Some(at) = scales.iter().position(|&scale| scale == 0.0) {
            return Err(Failure::invalid(format!(
                "predictor {} is constant in the rows being fitted, and cannot be scaled",
                at + 1
            )));
        }
        x.column_iter_mut().zip(&scales).for_each(|(mut column, &scale)| column /= scale);
        let (x_means, y_means) = (centre(&mut x, recipe.centres), centre(&mut y, recipe.centres));
        let empty = |rows: usize| Matrix::zeros(rows, recipe.count);
        let mut fit = Self {
            scales,
            x_means,
            y_means,
            projection: empty(x.ncols()),
            weights: empty(x.ncols()),
            scores: empty(x.nrows()),
            loadings: empty(x.ncols()),
            y_loadings: empty(y.ncols()),
            total_squares: x.norm_squared(),
        };
        if recipe.method == Method::Principal {
            let axes = svd(View::of(&x), Vectors::Thin)?.v.columns(0, recipe.count).into_owned();
            (0..recipe.count).for_each(|at| fit.add(at, axes.columns(at, 1).into_owned(), &x, &y));
            fit.loadings = axes;
        } else {
            fit.partial_least_squares(&x, &y, recipe.method)?;
        }
        Ok(fit)
    }

    /// Regresses predictors and responses on the scores along `direction`. Scores that are only rounding explain nothing.
    fn add(&mut self, at: usize, direction: Matrix, x: &Matrix, y: &Matrix) {
        let scores = product(x, &direction);
        let squares = scores.norm_squared();
        if squares > 1e-26 * self.total_squares * direction.norm_squared() {
            self.loadings.columns_mut(at, 1).copy_from(&(product(View::of(x).t(), &scores) / squares));
            self.y_loadings.columns_mut(at, 1).copy_from(&(product(View::of(y).t(), &scores) / squares));
        }
        self.scores.columns_mut(at, 1).copy_from(&scores);
        self.projection.columns_mut(at, 1).copy_from(&direction);
    }

    fn partial_least_squares(&mut self, x: &Matrix, y: &Matrix, method: Method) -> Result<(), Failure> {
        let (mut covariances, mut basis) = (product(View::of(x).t(), y), self.loadings.clone());
        let through =
            |out: &Matrix, inward: &Matrix, values: &Matrix| product(out, &product(View::of(inward).t(), values));
        for at in 0..self.scores.ncols() {
            check_interrupt()?;
            let weights = leading_direction(&covariances)?;
            self.weights.columns_mut(at, 1).copy_from(&weights);
            if method == Method::Kernel {
                self.add(at, &weights - through(&self.projection, &self.loadings, &weights), x, y);
                let (loadings, y_loadings) =
                    (self.loadings.columns(at, 1).into_owned(), self.y_loadings.columns(at, 1).transpose());
                covariances -= product(&loadings, &y_loadings) * self.scores.column(at).norm_squared();
            } else {
                self.add(at, &weights / product(x, &weights).norm().max(f64::MIN_POSITIVE), x, y);
                let loadings = self.loadings.columns(at, 1).into_owned();
                let fresh = &loadings - through(&basis, &basis, &loadings);
                basis.columns_mut(at, 1).copy_from(&(&fresh / fresh.norm().max(f64::MIN_POSITIVE)));
                covariances -= through(&basis, &basis, &covariances);
            }
        }
        Ok(())
    }

    /// Adds up the components' parts of `sides`, and gives each total: by row, then response, then number of components.
    fn accumulate(&self, sides: &Matrix, start: &[f64]) -> Vec<f64> {
        let mut total = Matrix::from_fn(sides.nrows(), start.len(), |_, response| start[response]);
        let mut all = Vec::with_capacity(total.len() * sides.ncols());
        for at in 0..sides.ncols() {
            total.ger(1.0, &sides.column(at), &self.y_loadings.column(at), 1.0);
            all.extend_from_slice(total.as_slice());
        }
        all
    }

    pub fn coefficients(&self) -> Vec<f64> {
        self.accumulate(&self.projection, &vec![0.0; self.y_means.len()])
    }

    pub fn predictions(&self, x: &Matrix) -> Vec<f64> {
        let centred =
            Matrix::from_fn(x.nrows(), x.ncols(), |row, at| x[(row, at)] / self.scales[at] - self.x_means[at]);
        self.accumulate(&product(&centred, &self.projection), &self.y_means)
    }

    /// The responses along each component's loadings, less what earlier scores explain of that.
    pub fn response_scores(&self, y: &Matrix, method: Method) -> Matrix {
        let mut all = product(
            &Matrix::from_fn(y.nrows(), y.ncols(), |row, at| y[(row, at)] - self.y_means[at]),
            &self.y_loadings,
        );
        for (at, mut own) in all.column_iter_mut().enumerate() {
            if method == Method::Kernel {
                own /= self.y_loadings.column(at).norm_squared();
            }
            for earlier in self.scores.column_iter().take(at) {
                let share = own.dot(&earlier) / earlier.norm_squared();
                own.axpy(-share, &earlier, 1.0);
            }
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
    use crate::numeric::random::Stream;

    #[test]
    fn scores_are_orthogonal_and_all_components_together_are_least_squares() {
        for (seed, method) in (1..).zip([Method::Principal, Method::Kernel, Method::Simpls]) {
            let mut stream = Stream::seeded(seed);
            let (x, y) = (Matrix::from_vec(12, 4, stream.normals(48)), Matrix::from_vec(12, 2, stream.normals(24)));
            let mut expected = y.as_slice().to_vec();
            Qr::new([&[1.0; 12], x.as_slice()].concat(), 12, 5, DEFAULT_TOLERANCE).fitted(&mut expected);
            let fit = Components::fit(x.clone(), y, Recipe { method, count: 4, centres: true, scales: true }).unwrap();
            assert!(
                fit.predictions(&x)[72..].iter().zip(expected).all(|(own, expected)| (own - expected).abs() < 1e-10)
            );
            let products = gram(&fit.scores);
            assert!((products.abs().sum() - products.trace()).abs() < 1e-10);
        }
    }
}
