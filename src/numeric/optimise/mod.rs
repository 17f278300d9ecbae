//! Minimisers and root finders.

pub mod bfgs;
pub mod brent;
pub mod conjugate;
mod extrapolation;
pub mod newton;
pub mod quadrature;
pub mod simplex;
