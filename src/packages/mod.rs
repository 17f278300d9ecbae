//! The builtins.

mod absent;
pub mod base;
pub mod datasets;
mod library;
pub mod modelling;
mod readxl;
pub mod stats;
mod tools;

pub use library::LIBRARY;
pub mod knitr;
pub mod utils;
