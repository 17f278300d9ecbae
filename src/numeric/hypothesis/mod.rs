//! The null distributions of test statistics.

pub mod contingency;
pub mod durbin_watson;
pub mod kolmogorov;
pub mod rank_correlation;
mod shapiro;

pub use shapiro::shapiro_wilk;
