//! Columns to rows of text, in blocks that are formatted side by side.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::numeric::check_interrupt;
use crate::value::number_text::{FULL_DIGITS, Notation, scipen};
use crate::value::{NA_INTEGER, Result, Text};

const BLOCK_CELLS: usize = 1 << 13;
/// So many blocks are formatted before any is written.
const WAVE: usize = 32;

/// One column.
pub enum Cells<'a> {
    Flags(&'a [i32]),
    Integers(&'a [i32]),
    Reals(&'a [f64]),
    Texts { texts: Cow<'a, [Text]>, quoted: bool },
}

pub struct Style<'a> {
    pub separator: &'a str,
    pub line_end: &'a str,
    pub missing: &'a str,
    pub decimal: &'a str,
    /// What stands for a quote within quotes.
    pub inner_quote: &'a str,
}

impl Style<'_> {
    pub fn header(&self, names: &[Text], quoted: bool) -> String {
        let mut line = String::new();
        for (at, name) in names.iter().enumerate() {
            line.push_str(if at == 0 { "" } else { self.separator });
            self.push_text(&mut line, name, quoted);
        }
        line + self.line_end
    }

    /// The rows, in blocks. A column that is too short has missing values.
    pub fn rows(&self, columns: &[Cells], rows: usize) -> impl Iterator<Item = Result<String>> {
        let (block_rows, penalty) = (BLOCK_CELLS.div_ceil(columns.len().max(1)), scipen());
        let block = move |number: usize| {
            let span = number * block_rows..rows.min((number + 1) * block_rows);
            let mut text = String::with_capacity(span.len() * columns.len() * 18);
            for row in span {
                for (at, column) in columns.iter().enumerate() {
                    match self.separator.as_bytes() {
                        _ if at == 0 => {}
                        &[ascii] => text.push(ascii.into()),
                        _ => text.push_str(self.separator),
                    }
                    if self.push_cell(&mut text, column, row, penalty).is_none() {
                        text.push_str(self.missing);
                    }
                }
                text.push_str(self.line_end);
            }
            check_interrupt().map(|()| text)
        };
        let count = rows.div_ceil(block_rows);
        let wave = move |first: usize| Vec::from_par_iter((first..count.min(first + WAVE)).into_par_iter().map(block));
        (0..count).step_by(WAVE).flat_map(wave).map(|text| Ok(text?))
    }

    /// `None` if the value is missing.
    fn push_cell(&self, out: &mut String, column: &Cells, row: usize, penalty: i32) -> Option<()> {
        let whole = |numbers: &[i32]| numbers.get(row).copied().filter(|&number| number != NA_INTEGER);
        match column {
            Cells::Flags(flags) => out.push_str(if whole(flags)? == 0 { "FALSE" } else { "TRUE" }),
            Cells::Integers(numbers) => out.push_str(itoa::Buffer::new().format(whole(numbers)?)),
            Cells::Texts { texts, quoted } => self.push_text(out, texts.get(row)?.get()?, *quoted),
            Cells::Reals(numbers) => {
                let (number, start) = (*numbers.get(row).filter(|number| !number.is_nan())?, out.len());
                Notation::fit_with(&[number], FULL_DIGITS, 0, penalty).push(out, number);
                if self.decimal != "."
                    && let Some(point) = out[start..].find('.')
                {
                    out.replace_range(start + point..=start + point, self.decimal);
                }
            }
        }
        Some(())
    }

    fn push_text(&self, out: &mut String, text: &str, quoted: bool) {
        if !quoted {
            return out.push_str(text);
        }
        for (at, piece) in text.split('"').enumerate() {
            out.push_str(if at == 0 { "\"" } else { self.inner_quote });
            out.push_str(piece);
        }
        out.push('"');
    }
}
