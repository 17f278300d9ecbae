//! `lm` and what is computed from its fits.

mod anova;
mod decomposition;
mod deletion;
mod direct;
mod fit;
mod influence;
mod inspection;
mod lsfit_report;
mod measures_table;
mod methods;
mod predict;
mod reading;
mod summary;
mod summary_printing;

pub use anova::{Comparison, TermSum, chi_squared_test, decreases, f_test, model_list, term_sums, variance_table};
pub use decomposition::Decomposition;
pub use direct::checked_matrix;
pub use fit::{LeastSquares, fit_model};
pub use methods::{misfit, partial_residuals};
pub use predict::{Prediction, Spread};
pub use reading::LinearFit;
pub use summary::{Estimates, with_correlation};
pub use summary_printing::{print_correlation, print_estimates, print_lower_triangle};
