//! `str`: the structure of any value, one line for each part.

mod leaves;
mod listing;
mod tree;
