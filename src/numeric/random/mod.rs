//! Random streams that reproduce R's after `set.seed`, from the published algorithms that its help pages cite.
//!
//! Everything is a method of [`Stream`]. Samplers take valid, finite parameters.

mod continuous;
mod counts;
mod sampling;
mod stream;

pub use stream::{NormalKind, SampleKind, Stream};
