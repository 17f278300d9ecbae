//! Formulas, terms, model frames and contrasts as R code sees them, and the generics that all fits share.

mod accessors;
mod contrasts;
mod formula;
mod frames;
mod likelihood;
mod polynomials;
mod tables;
mod terms;

pub use accessors::{call_of, formula_of, with_argument};
pub use likelihood::{chosen_coefficients, confidence_level, log_likelihood, wald_intervals};
