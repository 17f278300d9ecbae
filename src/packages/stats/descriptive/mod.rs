//! Summaries of samples: spread, association, quantiles, densities, step functions and interpolation.

mod covariance;
mod location;

pub use location::{plotting_positions, sample_values};
