//! The builtins.
