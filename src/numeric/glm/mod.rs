//! Generalised linear models by iteratively reweighted least squares (McCullagh and Nelder 1989, *Generalized Linear
//! Models*, 2.5): minimises the deviance of the means `g^-1(X b + offset)`.

mod family;
mod scoring;

pub use family::{Family, Link, Standard, Variance};
pub use scoring::{Control, Fit, Problem, Start, Truncation};
