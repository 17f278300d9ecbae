//! Contingency tables.

mod convert;
mod flat;
mod margins;
mod tabulate;
