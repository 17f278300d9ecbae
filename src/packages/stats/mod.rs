//! The stats package.

pub mod derivatives;
pub mod descriptive;
pub mod distributions;
pub mod formulas;
mod multivariate;
pub mod hypothesis;
mod optimise;
mod smoothers;
pub mod glm;
pub mod linear;
pub mod selection;
