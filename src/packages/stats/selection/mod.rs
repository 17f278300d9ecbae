//! Choosing terms: `drop1`, `add1` and `step`, and the engine that MASS's versions of them share.

mod candidates;
mod scope;
mod stepwise;
mod tables;

pub use stepwise::stepwise;
pub use tables::{Dialect, single_terms, terms_in_scope};
