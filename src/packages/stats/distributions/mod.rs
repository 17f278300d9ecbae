//! Random numbers, and the densities, probabilities and quantiles of R's distributions.

mod birthday;
mod families;
mod law;
mod laws;
mod multivariate;
mod tables;

pub use crate::packages::base::random::with_stream;
