//! How R prints and deparses.

mod array;
mod cells;
mod deparse;
mod grid;
mod names;
mod numbers;
mod primitives;
mod print;
mod printf;
mod strings;
mod style;
mod wrap;

pub use cells::{Cells, complex_number};
pub use deparse::{Deparser, deparse, deparse_line, deparse_lines};
pub use names::{abbreviate, make_names, make_unique};
pub use numbers::{formatted, number, numbers, p_values, significance_stars};
pub use primitives::is_primitive;
pub use print::{Output, environment_label, print, render};
pub use printf::{Conversion, c_format};
pub use strings::{
    Justify, backquoted, counted, escaped, padded, plural, push_padded, push_spaces, quoted, truncated, width,
};
pub use style::Style;
pub use wrap::{fill, wrap};

pub use crate::value::number_text::Notation;
