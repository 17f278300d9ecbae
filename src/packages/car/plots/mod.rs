//! car's plots.

mod added_variable;
mod boxes;
mod components;
mod ellipses;
mod influence;
mod inverse;
mod marks;
mod page;
mod quantiles;
mod residuals;
mod scatter;
mod smoothers;
mod subsets;
mod transformations;
mod univariate;

pub use page::page;
