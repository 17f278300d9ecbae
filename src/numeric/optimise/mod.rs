//! Minimisers and root finders.

pub mod bfgs;
