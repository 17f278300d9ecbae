//! Smoothers of scatter plots and of samples.

pub mod bandwidth;
pub mod density;
pub mod local_regression;
mod lowess;
pub mod partition;
pub mod running;
pub mod spline;
pub mod supersmoother;

pub use lowess::lowess;
