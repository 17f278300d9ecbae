//! R's values.
