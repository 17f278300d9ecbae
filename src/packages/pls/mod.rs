//! The pls package: principal component and partial least squares regression.

mod cross_validation;
mod errors;
mod fit;
mod plot;
mod predict;
mod print;
