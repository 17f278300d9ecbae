//! The analysis of variance: `aov` with its error strata, tables of means, Tukey's intervals and `manova`.

mod design;
mod fit;
mod means;
mod means_printing;
mod multivariate;
mod split;
mod summary;
mod tukey;

pub use multivariate::{MULTIVARIATE_TESTS, multivariate_test, relative_eigenvalues};
