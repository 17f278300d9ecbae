//! Tables as text. A [`Layout`] is worked out from the first rows, and then reads the whole in parallel chunks.

mod columns;
mod convert;
mod fields;
mod layout;
mod sample;
#[cfg(test)]
mod tests;
mod write;

pub use columns::{Reading, RowRules};
pub use convert::{Spelling, why_text};
pub use fields::{Dialect, Fields, skip_lines};
pub use layout::{Layout, Request};
pub(super) use sample::{Row, Sample};
pub use write::{Cells, Style};
