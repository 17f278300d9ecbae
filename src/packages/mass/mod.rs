//! The MASS package.

mod mvrnorm;
mod ridge;
mod selection;
