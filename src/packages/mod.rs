//! The builtins.

mod absent;
pub mod base;
mod car;
pub mod datasets;
mod faraway;
pub mod graphics;
pub mod grdevices;
mod lars;
mod library;
mod lmtest;
pub mod mass;
pub mod modelling;
mod mvtnorm;
mod neuralnet;
mod nnet;
mod quantreg;
mod readxl;
pub mod stats;
mod tools;

pub use library::LIBRARY;
mod boot;
mod class;
mod glmnet;
pub mod knitr;
mod leaps;
mod matrix;
mod pls;
mod splines;
pub mod utils;
