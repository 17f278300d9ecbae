//! Making, reshaping and summarising matrices and arrays.

mod bind;
mod diagonal;
mod making;
mod margin_sums;
mod patterns;
mod scale;
mod shape;
mod slices;
mod transpose;

pub use slices::Slices;
pub use transpose::{Transposition, permuted};
