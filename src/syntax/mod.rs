//! R text to a syntax tree with spans.

mod error;
mod grammar;
mod hints;
mod literal;
mod lower;
mod names;
mod operators;
mod parser;
mod pipe;
mod scan;
#[cfg(test)]
mod tests;
mod tree;

pub use error::SyntaxError;
pub use names::{is_reserved, is_syntactic_name};
pub use operators::{Associativity, Operator, binary_operator, unary_operator};
pub use parser::parse;
pub use scan::{Token, tokens};
pub use tree::{Argument, Expr, Kind, Span};
