//! The one integration-test binary.

mod support;

mod cases;
mod commands;
mod declarations;
mod layers;
mod repl;
