//! The MASS package.

mod ridge;
