//! Linear algebra.

mod cholesky;
mod norms;
mod products;
mod qr;
mod solve;
mod spectral;

pub use qr::qr_of;
