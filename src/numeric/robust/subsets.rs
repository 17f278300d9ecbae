//! The small subsets of rows from which high-breakdown estimators start.

use crate::numeric::random::{SampleKind, Stream};
use crate::numeric::{Failure, check_interrupt};

pub enum Search<'a> {
    Exhaustive,
    Random { count: usize, stream: &'a mut Stream },
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub size: usize,
    pub tried: usize,
    pub singular: usize,
}

impl Search<'_> {
    /// Offers subsets of `size <= rows` rows to `try_subset`, which says whether each was usable.
    pub(super) fn run(
        self,
        rows: usize,
        size: usize,
        try_subset: &mut dyn FnMut(&[usize]) -> bool,
    ) -> Result<Tally, Failure> {
        let mut tally = Tally { size, ..Tally::default() };
        let mut offer = |subset: &[usize]| {
            tally.tried += 1;
            tally.singular += usize::from(!try_subset(subset));
            check_interrupt()
        };
        match self {
            Search::Random { count, stream } => {
                // R draws these as its `sample` did before version 3.6.
                let usual = std::mem::replace(&mut stream.sample_kind, SampleKind::Rounding);
                let outcome = (0..count).try_for_each(|_| offer(&stream.sample(rows, size)));
                stream.sample_kind = usual;
                outcome?
            }
            Search::Exhaustive => {
                let mut subset: Vec<usize> = (0..size).collect();
                offer(&subset)?;
                while let Some(free) = (0..size).rfind(|&at| subset[at] < rows - size + at) {
                    let first = subset[free] + 1;
                    subset[free..].iter_mut().zip(first..).for_each(|(member, row)| *member = row);
                    offer(&subset)?;
                }
            }
        }
        Ok(tally)
    }
}
