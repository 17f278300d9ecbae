//! Normal discriminant analysis: Ripley (1996), *Pattern Recognition and Neural Networks*, 2.2 and 3.1.
//!
//! A row's *cost* for a group is minus twice its log density there, up to a constant of the row.

use super::Failure;
use super::descriptive::standard_deviation;
use super::least_squares::{DEFAULT_TOLERANCE, Qr};
use super::linalg::{Matrix, Vectors, View, product, svd};

/// Rows in groups, none of which is empty.
pub struct Sample {
    groups: Vec<usize>,
    pub counts: Vec<usize>,
    /// One row for each group.
    pub means: Matrix,
    /// Each row less the mean of its group.
    deviations: Matrix,
    /// Whether covariances are divided by their degrees of freedom, or else by their numbers of rows.
    is_unbiased: bool,
}

/// The linear map that makes the covariance of one group the identity.
pub struct Sphering {
    pub scaling: Matrix,
    /// Of the covariance.
    pub log_determinant: f64,
}

impl Sample {
    pub fn new(x: View, groups: Vec<usize>, is_unbiased: bool) -> Sample {
        let mut counts = vec![0; groups.iter().max().map_or(0, |last| last + 1)];
        groups.iter().for_each(|&group| counts[group] += 1);
        let mut means = Matrix::zeros(counts.len(), x.columns());
        for column in 0..x.columns() {
            groups.iter().zip(x.column(column)).for_each(|(&group, value)| means[(group, column)] += value);
        }
        means.row_iter_mut().zip(&counts).for_each(|(mut sums, &count)| sums /= count as f64);
        let deviations = Matrix::from_fn(x.rows(), x.columns(), |row, at| x.at(row, at) - means[(groups[row], at)]);
        Sample { groups, counts, means, deviations, is_unbiased }
    }

    fn divisor(&self, rows: usize, estimated_means: usize) -> f64 {
        (rows - if self.is_unbiased { estimated_means } else { 0 }) as f64
    }

    /// The spread of each column within the groups.
    pub fn spreads(&self) -> Vec<f64> {
        (0..self.means.ncols()).map(|column| standard_deviation(View::of(&self.deviations).column(column))).collect()
    }

    /// The map that makes the pooled covariance the identity. It has fewer columns than rows if the data are collinear.
    pub fn pooled_sphering(&self, tolerance: f64) -> Result<Matrix, Failure> {
        let (spreads, root) = (self.spreads(), self.divisor(self.groups.len(), self.counts.len()).sqrt());
        let mut standard = self.deviations.clone();
        standard.column_iter_mut().zip(&spreads).for_each(|(mut column, spread)| column /= spread * root);
        let axes = svd(View::of(&standard), Vectors::Thin)?;
        let rank = axes.values.iter().filter(|&&value| value > tolerance).count();
        Ok(Matrix::from_fn(spreads.len(), rank, |row, axis| axes.v[(row, axis)] / spreads[row] / axes.values[axis]))
    }

    /// The directions that best separate the means, and their ratios of spread between and within the groups.
    pub fn discriminants(
        &self,
        sphering: &Matrix,
        priors: &[f64],
        tolerance: f64,
    ) -> Result<(Matrix, Vec<f64>), Failure> {
        let share = self.groups.len() as f64 / self.divisor(self.counts.len(), 1);
        let mut between = product(&centred(&self.means, &self.means, priors), sphering);
        between.row_iter_mut().zip(priors).for_each(|(mut mean, prior)| mean *= (share * prior).sqrt());
        let axes = svd(View::of(&between), Vectors::Thin)?;
        let ratios: Vec<f64> =
            axes.values.iter().copied().filter(|&value| value > tolerance * axes.values[0]).collect();
        Ok((product(sphering, View::of(&axes.v).column_block(0..ratios.len())), ratios))
    }

    /// The costs of each row under the pooled covariance and the means of the other rows, by Sherman and Morrison.
    pub fn pooled_costs_left_out(&self, sphering: &Matrix) -> Matrix {
        let (deviations, means) = (product(&self.deviations, sphering), product(&self.means, sphering));
        let divisor = self.divisor(self.groups.len(), self.counts.len());
        Matrix::from_fn(self.groups.len(), self.counts.len(), |row, group| {
            let (own, deviation) = (self.groups[row], deviations.row(row));
            let stretch = self.stretch(own);
            let gap = if group == own { deviation * stretch } else { deviation + means.row(own) - means.row(group) };
            let correction = stretch * gap.dot(&deviation).powi(2) / (divisor - stretch * deviation.norm_squared());
            (gap.norm_squared() + correction) * (divisor - 1.0) / divisor
        })
    }

    /// How much further a row is from the mean of its group when it is left out of that mean.
    fn stretch(&self, group: usize) -> f64 {
        self.counts[group] as f64 / (self.counts[group] as f64 - 1.0)
    }

    /// `None` if the group's covariance is singular.
    pub fn sphering_of(&self, group: usize) -> Option<Sphering> {
        let members: Vec<usize> = (0..self.groups.len()).filter(|&row| self.groups[row] == group).collect();
        let standard = self.deviations.select_rows(&members) / self.divisor(members.len(), 1).sqrt();
        Sphering::of(&standard)
    }

    /// As [`separate_costs`], with each row left out of its own group.
    pub fn separate_costs_left_out(&self, x: &Matrix, spherings: &[Sphering]) -> Matrix {
        let mut costs = separate_costs(x, &self.means, spherings);
        for (row, &own) in self.groups.iter().enumerate() {
            let (log_determinant, divisor) = (spherings[own].log_determinant, self.divisor(self.counts[own], 1));
            let (distance, stretch) = (costs[(row, own)] - log_determinant, self.stretch(own));
            let (remaining, inflation) = ((1.0 - stretch * distance / divisor).max(1e-10), divisor / (divisor - 1.0));
            let new_determinant = log_determinant + x.ncols() as f64 * inflation.ln() + remaining.ln();
            costs[(row, own)] = stretch * stretch * distance / (inflation * remaining) + new_determinant;
        }
        costs
    }
}

impl Sphering {
    /// For the covariance `root' root`; `None` if that is singular.
    pub fn of(root: &Matrix) -> Option<Sphering> {
        let order = root.ncols();
        let triangle = Qr::new(root.as_slice().to_vec(), root.nrows(), order, DEFAULT_TOLERANCE).triangle();
        (triangle.rank == order).then(|| {
            let scaling = Matrix::from_vec(order, order, triangle.inverse());
            let log_determinant = (0..order).map(|at| -2.0 * scaling[(at, at)].abs().ln()).sum();
            Sphering { scaling, log_determinant }
        })
    }

    /// The squared Mahalanobis distances of the rows of `x` from a point.
    pub fn distances(&self, x: &Matrix, centre: &[f64]) -> Vec<f64> {
        let gaps = Matrix::from_fn(x.nrows(), x.ncols(), |row, column| x[(row, column)] - centre[column]);
        product(&gaps, &self.scaling).row_iter().map(|row| row.norm_squared()).collect()
    }
}

/// The rows of `x` less the mean of the `means` under the priors.
pub fn centred(x: &Matrix, means: &Matrix, priors: &[f64]) -> Matrix {
    let mut centred = x.clone();
    for (mut column, means) in centred.column_iter_mut().zip(means.column_iter()) {
        column.add_scalar_mut(-means.iter().zip(priors).map(|(mean, prior)| mean * prior).sum::<f64>());
    }
    centred
}

/// The costs of rows that are already sphered, as are the means.
pub fn pooled_costs(scores: &Matrix, means: &Matrix) -> Matrix {
    let mut costs = product(scores, View::of(means).t()) * -2.0;
    costs
        .column_iter_mut()
        .zip(means.row_iter())
        .for_each(|(mut costs, mean)| costs.add_scalar_mut(mean.norm_squared()));
    costs
}

/// The costs when each group has its own covariance.
pub fn separate_costs(x: &Matrix, means: &Matrix, spherings: &[Sphering]) -> Matrix {
    let costs = spherings.iter().zip(means.row_iter()).flat_map(|(sphering, mean)| {
        let centre: Vec<f64> = mean.iter().copied().collect();
        sphering.distances(x, &centre).into_iter().map(|distance| distance + sphering.log_determinant)
    });
    Matrix::from_vec(x.nrows(), spherings.len(), costs.collect())
}

/// Bayes' rule, row by row.
pub fn posteriors(mut costs: Matrix, priors: &[f64]) -> Matrix {
    for mut row in costs.row_iter_mut() {
        row.iter_mut().zip(priors).for_each(|(cost, prior)| *cost = prior.ln() - *cost / 2.0);
        let largest = row.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        row.apply(|value| *value = (*value - largest).exp());
        let total = row.sum();
        row /= total;
    }
    costs
}
