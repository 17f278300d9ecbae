//! The one pipeline from a formula to terms, a model frame, a stored schema and a model matrix.
