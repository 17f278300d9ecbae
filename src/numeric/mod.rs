//! Numerical methods on plain slices and matrices, with no R values.

pub mod distributions;
mod error;
pub mod random;
pub mod special;
pub mod least_squares;
pub mod linalg;

pub use error::{Failure, check_interrupt, set_interrupted};
