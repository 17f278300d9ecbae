//! The quantreg package: quantile regression and its inference.

mod anova;
mod bootstrap;
mod covariance;
mod fit;
mod local;
mod methods;
mod plot;
mod rank_intervals;
mod sample;
mod solver;
mod summary;
