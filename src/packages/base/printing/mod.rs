//! `print`, `format`, `cat`, `str` and their kin.

mod cat;
mod code;
mod console;
mod factor;
mod format;
mod format_c;
mod frame;
mod marks;
mod print;
mod progress;
mod series;
mod size;
mod structure;
mod symbols;
mod view;

pub use console::{digits_argument, width_argument, with_first};
pub use format::justification;
