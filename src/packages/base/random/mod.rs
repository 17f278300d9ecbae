//! The session's random stream, and sampling from it.

mod sample;
mod seed;

pub use sample::normalised;
pub use seed::with_stream;
