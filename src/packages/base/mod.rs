//! The packages base, utils and methods.

pub mod factors;
pub mod frames;
pub mod language;
pub mod printing;
pub mod strings;
mod summaries;
mod tables;
