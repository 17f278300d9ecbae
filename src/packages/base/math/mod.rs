//! The Math, Summary and Complex groups, and other functions of numbers.

mod complex;
mod cumulative;
mod elementary;
mod extremes;
mod mapping;
mod rounding;
mod special;
mod sums;
