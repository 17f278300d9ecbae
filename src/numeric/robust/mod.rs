//! Regression and scatter that outliers cannot carry away.

pub mod resistant;
pub mod reweighting;
pub mod scatter;
mod subsets;

pub use subsets::{Search, Tally};

use super::descriptive::median_size;

/// The median size of residuals, scaled to estimate a normal standard deviation.
fn median_scale(residuals: &[f64]) -> f64 {
    median_size(residuals) / NORMAL_QUARTILE
}

/// To the four digits that the literature uses.
const NORMAL_QUARTILE: f64 = 0.6745;

/// The weight of Tukey's bisquare at a residual in units of its cut-off.
pub fn bisquare_weight(share: f64) -> f64 {
    (1.0 - share.abs().min(1.0).powi(2)).powi(2)
}
