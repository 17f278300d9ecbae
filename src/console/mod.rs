//! The command line, the script runner, the REPL, `check` and `report`.

mod check;
mod command_line;
mod diagnostics;
mod repl;
mod report;
mod session;
mod streams;

pub use command_line::main;
pub use session::Session;
