//! Paths of the elastic net by coordinate descent (Friedman, Hastie and Tibshirani 2010), screened by the strong rule
//! (Tibshirani and others 2012).
//!
//! Each fit minimises `deviance / (2 * total weight) + lambda * sum factor * (alpha * |b| + (1 - alpha) * b^2 / 2)`.

mod columns;
mod descent;
mod gaussian;
mod likelihood;
mod path;
#[cfg(test)]
mod tests;
pub mod validation;

pub use path::{Coefficients, Path, Step, Stop, blend, path};

use super::linalg::View;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Gaussian,
    Binomial,
    Poisson,
    Multinomial,
}

impl Family {
    /// Turns one row's linear predictors into its means.
    pub fn invert_link(self, row: &mut [f64]) {
        match self {
            Self::Gaussian => {}
            Self::Binomial => row[0] = 1.0 / (1.0 + (-row[0]).exp()),
            Self::Poisson => row[0] = row[0].exp(),
            Self::Multinomial => {
                let largest = row.iter().copied().fold(f64::NEG_INFINITY, f64::max);
                row.iter_mut().for_each(|value| *value = (*value - largest).exp());
                let total: f64 = row.iter().sum();
                row.iter_mut().for_each(|value| *value /= total);
            }
        }
    }
}

/// `y` and `offset` have one column, or one for each class of a multinomial. A class's `y` is its share of the row.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub x: View<'a>,
    pub y: View<'a>,
    pub offset: View<'a>,
    pub weights: &'a [f64],
}

pub enum Lambdas {
    /// In decreasing order.
    Given(Vec<f64>),
    /// Even on the log scale, from the least that leaves no penalised coefficient down to `ratio` times that.
    Grid { count: usize, ratio: Option<f64> },
}

pub struct Settings {
    pub family: Family,
    pub alpha: f64,
    pub lambdas: Lambdas,
    pub standardize: bool,
    pub intercept: bool,
    /// One for each column. An infinite one excludes it.
    pub penalty_factors: Vec<f64>,
    pub limits: Vec<[f64; 2]>,
    /// Descent ends when no update changes the objective by this share of the null deviance.
    pub threshold: f64,
    pub most_passes: usize,
    pub most_nonzero: usize,
    pub most_ever_active: usize,
    /// Whether least squares passes over only the columns that the strong rule leaves.
    pub screens: bool,
}
