//! Tables, saved workspaces and connections.

mod compression;
mod encoding;
pub mod serial;

pub use compression::{Compression, decompress};
pub use encoding::{decode_borrowed, decode_text};
