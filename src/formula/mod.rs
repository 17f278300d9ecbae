//! From a formula and data to a model matrix, in stages that every fitter shares.
//!
//! [`Terms`] is the expanded formula, a [`Frame`] holds its variables for the rows in use, and a [`ModelMatrix`]
//! describes each column as a product of those variables, so that it can be read a block of rows at a time.

mod algebra;
mod blocks;
mod coding;
mod frame;
mod levels;
mod matrix;
mod rewrite;
mod terms;

pub use algebra::Term;
pub use blocks::Blocks;
pub use coding::{contrast_matrix, default_contrast};
pub use frame::{Frame, FrameOptions, data_class};
pub use matrix::ModelMatrix;
pub use rewrite::{as_formula, environment_of, make_formula, sides, sum_of, symbols_in, update_formula};
pub use terms::{Terms, TermsOptions};
