//! The one integration-test binary.

mod support;

mod bad_arguments;
mod cases;
mod commands;
mod declarations;
mod downloads;
mod failed_writes;
mod figures;
mod layers;
mod repl;
