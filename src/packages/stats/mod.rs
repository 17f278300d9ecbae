//! The stats package.

pub mod formulas;
