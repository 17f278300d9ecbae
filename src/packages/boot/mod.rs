//! The boot package: the bootstrap and cross-validation.

mod cross_validation;
mod diagnostics;
mod interval_printing;
mod intervals;
mod methods;
mod resample;
