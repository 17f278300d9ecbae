//! The lars package: least angle regression, the lasso and their relatives.

mod cross_validation;
mod fit;
mod plot;
mod predict;
mod print;
