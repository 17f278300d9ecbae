//! Numerical methods on plain slices and matrices, with no R values.

pub mod backpropagation;
pub mod distributions;
pub mod elementwise;
mod error;
pub mod fourier;
pub mod glm;
pub mod least_angle;
pub mod least_squares;
pub mod linalg;
pub mod network;
pub mod optimise;
pub mod orthogonal_polynomials;
pub mod polynomial_roots;
pub mod pretty;
pub mod quantile;
pub mod random;
pub mod ridge;
pub mod rounding;
pub mod sorting;
pub mod special;
pub mod summation;

pub use error::{Failure, check_interrupt, set_interrupted};
pub mod bootstrap;
pub mod clustering;
pub mod components;
pub mod descriptive;
pub mod elastic_net;
pub mod factor_analysis;
pub mod hypothesis;
pub mod interpolation;
pub mod neighbours;
pub mod smoothers;
pub mod splines;
pub mod subsets;
