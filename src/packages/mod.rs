//! The builtins.

mod absent;
pub mod base;
pub mod datasets;
mod library;

pub use library::LIBRARY;
