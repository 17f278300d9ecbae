//! Numerical methods on plain slices and matrices, with no R values.

mod error;
pub mod least_squares;
pub mod linalg;

pub use error::{Failure, check_interrupt, set_interrupted};
