//! Tables, saved workspaces and connections.

mod archive;
mod compression;
mod connection;
mod disk;
mod encoding;
pub mod serial;
pub mod sheet;
pub mod table;
mod web;

pub use archive::Archive;
pub use compression::{Compression, decompress};
pub use connection::{Connection, Target};
pub use disk::{expand_home, read_file, reason, replace_file};
pub use encoding::{decode_text, encoding_named};
pub use web::{fetch, is_address};
