//! `glm`, its families and its methods.

mod anova;
mod catalogue;
mod families;
mod fit;
mod methods;
mod profile;
mod setup;
mod summary;

pub use families::{family_name, family_of, functions_of};
pub use fit::fit_model;
pub use setup::{Setup, score_statistic};
pub use summary::print_deviances;
pub use summary::{dispersion_of, has_fixed_dispersion};
