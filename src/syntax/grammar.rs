//! The parser that pest derives from `grammar/r.pest`.

use super::Span;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/r.pest"]
pub struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

impl Span {
    pub(super) fn between(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The place of a pair that was parsed from the text after `offset`.
    pub(super) fn of(pair: &Pair, offset: usize) -> Self {
        let span = pair.as_span();
        Self::between(offset + span.start(), offset + span.end())
    }

    pub(super) fn through(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}
