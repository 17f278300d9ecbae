//! `rlm`, `lqs` and `cov.rob`.

mod psi;
mod resistant;
mod rlm;
mod scatter;
mod search;
mod summary;
