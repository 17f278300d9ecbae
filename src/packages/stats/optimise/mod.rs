//! Minima, roots and integrals of functions written in R.

mod constrained;
mod integrate;
mod line;
mod nlm;
mod objective;
mod optim;
