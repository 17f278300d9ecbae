//! The car package: the tests and plots of Fox and Weisberg (2019), *An R Companion to Applied Regression*.

mod anova;
mod bootstrap;
mod box_tidwell;
mod coefficients;
mod collinearity;
mod conveniences;
mod equations;
mod hypothesis;
mod multivariate;
mod plots;
mod power_estimate;
mod powers;
mod recode;
mod residual_tests;
mod sandwich;
mod summaries;
mod variance_tests;
