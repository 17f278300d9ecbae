//! Minima, roots and integrals of functions written in R.

mod integrate;
mod line;
mod nlm;
mod objective;
mod optim;
