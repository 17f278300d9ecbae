//! The one integration-test binary.

mod support;

mod cases;
mod commands;
mod declarations;
mod downloads;
mod failed_writes;
mod layers;
mod repl;
