//! The functions that make up the language itself.

mod options;

pub use options::set_default_options;
