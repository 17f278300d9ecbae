//! The builtins.

mod absent;
pub mod base;
pub mod datasets;
mod library;
pub mod modelling;
pub mod stats;

pub use library::LIBRARY;
