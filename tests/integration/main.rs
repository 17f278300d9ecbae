//! The one integration-test binary.

mod support;

mod cases;
mod declarations;
mod layers;
