//! The lmtest package: diagnostic tests for linear models (Zeileis and Hothorn 2002).

mod autocorrelation;
mod coefficients;
mod nested;
mod non_nested;
mod ordered;
mod specification;
mod tested;
