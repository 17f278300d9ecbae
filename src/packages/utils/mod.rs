//! Help from the declarations, the list of data sets, and Roman numerals.

pub mod catalogue;
pub mod help;
mod roman;
