//! yhat: an R interpreter for regression work.
//!
//! The modules are layers, and each uses only those before it in this order: [`syntax`], [`numeric`], [`canvas`],
//! [`value`], [`mod@format`], [`files`], [`eval`], [`formula`], [`packages`], [`console`].

pub mod canvas;
pub mod console;
pub mod eval;
pub mod files;
pub mod format;
pub mod formula;
pub mod numeric;
pub mod packages;
pub mod syntax;
pub mod value;
