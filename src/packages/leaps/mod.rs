//! The leaps package: choosing a subset of the predictors.

mod methods;
mod search;
