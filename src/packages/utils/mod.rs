//! Help from the declarations.

pub mod help;
