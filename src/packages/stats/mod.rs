//! The stats package.

pub mod derivatives;
pub mod descriptive;
pub mod diagnostics;
pub mod distributions;
pub mod formulas;
pub mod glm;
pub mod hypothesis;
pub mod linear;
mod log_linear;
mod multivariate;
mod nonlinear;
mod optimise;
pub mod selection;
mod series;
mod smoothers;
pub mod variance;
