//! Nonlinear least squares: Bates and Watts (1988), *Nonlinear Regression Analysis and Its Applications*.

mod fit;
mod gauss_newton;
mod inference;
mod model;
mod profile;
mod report;
mod self_start;
