//! Calling a function on each element, slice or pair.

mod folds;
mod lists;
mod margins;
mod outer;
mod parallel;
