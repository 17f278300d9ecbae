//! Calling a function on each element, slice or pair.

mod applied;
mod folds;
mod lists;
mod margins;
mod outer;
mod parallel;

pub use applied::Applied;
