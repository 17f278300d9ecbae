//! The packages base, utils and methods.

pub mod algebra;
mod apply;
mod dates;
pub mod factors;
pub mod frames;
pub mod io;
pub mod language;
mod math;
pub mod matrices;
pub mod printing;
pub mod random;
pub mod strings;
mod summaries;
mod tables;
pub mod vectors;
