//! What every fitter shares: from its arguments to a checked model, from a fit to new rows, and the printed tables.

mod anova_table;
mod auxiliary;
mod checks;
mod coefficients;
mod forwarding;
mod missing;
mod model;
mod new_data;
mod plain_matrix;
mod profile;
mod report;
mod request;
mod wald;

pub use anova_table::{AnovaTable, print_anova};
pub use auxiliary::Regression;
pub use checks::{check_finite, hint_if_ill_conditioned};
pub use coefficients::{CoefficientTable, coefficient_table, interval_table, print_legend};
pub use forwarding::with_defaults;
pub use missing::{describe_missing, pad, pad_rows};
pub use model::{Model, frame_of_fit, levels_by_name};
pub use new_data::{check_classes, new_data};
pub use plain_matrix::{labelled, matching_columns, numeric_matrix, training_matrix};
pub use profile::{ProfileGrid, Trace, profile_limits};
pub use report::*;
pub use request::Request;
pub use wald::{Estimated, formula_text, inverse_form, residual_df};
