//! Summaries of samples: spread, association, quantiles, densities, step functions and interpolation.

mod covariance;
mod curves;
mod density;
mod location;
mod points;
mod series;
mod steps;

pub use location::{plotting_positions, sample_values};
pub use points::{Points, closure};
pub use series::autocorrelations;
