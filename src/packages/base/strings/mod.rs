//! Character vectors: joining, cutting, matching and recoding.

mod characters;
mod encoding;
mod layout;
mod names;
mod paste;
mod regex;
mod sprintf;
mod substrings;
mod vectorise;

pub use vectorise::as_text;
