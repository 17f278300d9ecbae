//! Reading a model matrix by row blocks, straight from the frame's variables.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::numeric::least_squares::RowBlocks;
use crate::value::{NA_INTEGER, NA_REAL, Value, View, integer_to_real};

/// A column of the matrix is the product of its parts; the intercept has none.
pub(super) type Column = SmallVec<[Part; 1]>;

#[derive(Clone)]
pub(super) struct Part {
    /// Which variable.
    pub source: usize,
    pub reading: Reading,
}

#[derive(Clone)]
pub(super) enum Reading {
    /// A column of a numeric variable.
    Column(usize),
    /// One where a factor has this code.
    Dummy(i32),
    /// A number for each level of a factor.
    Scores(Arc<[f64]>),
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Reals(&'a [f64]),
    Integers(&'a [i32]),
}

/// A model matrix that threads can share.
pub struct Blocks<'a> {
    rows: usize,
    sources: Vec<Source<'a>>,
    columns: &'a [Column],
}

impl<'a> Blocks<'a> {
    pub(super) fn new(rows: usize, variables: &'a [Value], columns: &'a [Column]) -> Self {
        let source = |variable: &'a Value| match variable.view() {
            View::Real(values) => Source::Reals(values),
            View::Integer(values) | View::Logical(values) => Source::Integers(values),
            _ => Source::Reals(&[]),
        };
        Blocks { rows, sources: variables.iter().map(source).collect(), columns }
    }

    /// Multiplies `product` by a part, from row `start` on.
    fn multiply(&self, part: &Part, start: usize, product: &mut [f64]) {
        fn by<T: Copy>(product: &mut [f64], values: &[T], read: impl Fn(T) -> f64) {
            product.iter_mut().zip(values).for_each(|(product, &value)| *product *= read(value));
        }
        match (self.sources[part.source], &part.reading) {
            (Source::Reals(values), Reading::Column(at)) => by(product, &values[at * self.rows + start..], |x| x),
            (Source::Integers(values), Reading::Column(at)) => {
                by(product, &values[at * self.rows + start..], integer_to_real);
            }
            (Source::Integers(codes), Reading::Dummy(level)) => by(product, &codes[start..], |code| {
                if code == NA_INTEGER { NA_REAL } else { f64::from(u8::from(code == *level)) }
            }),
            (Source::Integers(codes), Reading::Scores(scores)) => by(product, &codes[start..], |code| {
                scores.get((code as usize).wrapping_sub(1)).copied().unwrap_or(NA_REAL)
            }),
            (Source::Reals(_), _) => product.fill(NA_REAL),
        }
    }
}

impl RowBlocks for Blocks<'_> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn columns(&self) -> usize {
        self.columns.len()
    }

    fn block<'a>(&'a self, column: usize, start: usize, scratch: &'a mut [f64]) -> &'a [f64] {
        let parts = &self.columns[column];
        if let [Part { source, reading: Reading::Column(at) }] = parts[..]
            && let Source::Reals(values) = self.sources[source]
        {
            return &values[at * self.rows + start..][..scratch.len()];
        }
        scratch.fill(1.0);
        parts.iter().for_each(|part| self.multiply(part, start, scratch));
        scratch
    }
}
