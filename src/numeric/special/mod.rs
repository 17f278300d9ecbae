//! Special functions: the gamma family, incomplete gamma and beta ratios, and the pieces that keep tails accurate.

mod bessel;
mod gamma;
mod incomplete;
mod saddle_point;
mod scaled;

pub use bessel::{scaled_bessel_i, scaled_bessel_k};
pub use gamma::{beta, choose, digamma, gamma, ln_beta, ln_choose, ln_gamma, polygamma, trigamma};
pub use incomplete::{incomplete_beta, incomplete_gamma};
pub use saddle_point::{binomial_term, poisson_term};
pub use scaled::{Scaled, Split, Tail, ln_one_minus_exp};
