//! R text to a syntax tree with spans.

mod tree;

pub use tree::{Argument, Expr, Kind, Span};
