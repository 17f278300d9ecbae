//! The MASS package.

mod algebra;
mod box_cox;
mod calls;
mod discriminant;
mod distribution_fit;
mod kernel;
mod likelihood_ratio;
mod log_linear;
mod mvrnorm;
mod negative_binomial;
mod ordinal;
mod ordinal_methods;
mod plots;
mod ridge;
mod robust;
mod scales;
mod selection;
mod small_fits;
mod writing;
