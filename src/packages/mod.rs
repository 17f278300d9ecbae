//! The builtins.

pub mod datasets;
