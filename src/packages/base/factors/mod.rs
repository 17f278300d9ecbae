//! Factors: making them, changing their levels, comparing them, and classifying rows by them.

mod classify;
mod cut;
mod levels;
mod make;
mod methods;
mod operators;

pub use classify::{Classification, combine_labels, interaction};
pub use levels::{add_na_level, drop_levels, exclude_levels};
pub use make::{as_factor, factor, factor_in_order_of_appearance, factor_keeping_na};
pub use methods::concatenate_factors;
