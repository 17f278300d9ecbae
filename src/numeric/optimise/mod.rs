//! Minimisers and root finders.

pub mod bfgs;
pub mod brent;
mod extrapolation;
pub mod newton;
pub mod quadrature;
