//! The packages base, utils and methods.

pub mod language;
