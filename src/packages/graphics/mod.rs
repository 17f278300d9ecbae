//! R's base graphics. The plot methods of other packages draw by calling these builtins through [`Options`].

mod annotation;
mod axes;
mod brushes;
mod curve;
mod date_ticks;
mod formulas;
mod histogram;
mod labels;
mod layout;
mod legend;
mod options;
mod par;
mod parameters;
mod plot;
mod plotmath;
mod points;
mod quantile_plots;
mod shapes;
mod window;

pub use labels::label_points;
pub use options::Options;
pub use par::with_par;
pub use parameters::check_family;
