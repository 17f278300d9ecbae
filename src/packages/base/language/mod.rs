//! The functions that make up the language itself.

mod attributes;
mod call_stack;
mod classes;
mod control;
mod conversion;
mod environments;
mod evaluation;
mod expressions;
mod functions;
mod handlers;
mod identical;
mod operators;
mod options;
mod process;
mod search_path;
mod signals;
mod subscripts;
mod types;
mod variables;
mod versions;

pub use conversion::{as_list, as_vector};
pub use evaluation::{evaluation_env, parse_code};
pub use expressions::{all_names, substitute};
pub use identical::identical;
pub use options::set_default_options;
pub use process::CommandLine;
