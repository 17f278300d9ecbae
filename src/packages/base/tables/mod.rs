//! Contingency tables.

mod convert;
mod flat;
mod flat_text;
mod margins;
mod tabulate;
