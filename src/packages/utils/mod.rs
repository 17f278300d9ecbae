//! Help from the declarations, the list of data sets, Roman numerals and edit distances.

pub mod catalogue;
mod edit_distance;
pub mod help;
mod roman;
