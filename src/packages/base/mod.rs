//! The packages base, utils and methods.

pub mod factors;
pub mod frames;
pub mod language;
mod summaries;
mod tables;
