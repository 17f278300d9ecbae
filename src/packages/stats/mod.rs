//! The stats package.

pub mod descriptive;
pub mod distributions;
pub mod derivatives;
pub mod formulas;
