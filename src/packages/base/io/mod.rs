//! Data in and out: connections, tables, saved objects, files and folders.

mod binary;
mod connections;
mod downloads;
mod folders;
mod lines;
mod paths;
mod read_table;
mod scan;
mod script_input;
mod sink;
mod streams;
mod workspace;
mod write_table;

pub use script_input::ScriptInput;
pub use streams::{read_bytes, read_text, write_text};
