//! Smoothers of scatter plots and of samples.

pub mod bandwidth;
pub mod density;
mod lowess;
pub mod running;
pub mod spline;

pub use lowess::lowess;
