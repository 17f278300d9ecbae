//! The glmnet package: the lasso, ridge and elastic net.

mod cross_validation;
mod fit;
mod plot;
mod predict;
mod problem;
