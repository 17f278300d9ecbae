//! Plots of fitted linear models, and what other packages' diagnostics share with them.

mod cases;
mod cook;
mod intervals;
mod panels;
mod profiles;
mod terms;

pub use cases::{Cases, Cloud, frame_on_rows_of, largest, variable_of_fit};
