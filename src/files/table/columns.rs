//! Rows to typed columns. Chunks of lines are read side by side, and numbers go from bytes straight into place.

use rayon::prelude::*;

use super::convert::{self, Spelling, integers_or_nothing, leading_integer};
use super::fields::{Fields, Flaw, FlawKind, next_line};
use super::layout::Layout;
use crate::numeric::check_interrupt;
use crate::value::{Data, NA_INTEGER, NA_REAL, Result, Text, check_length, integer_to_real};

const CHUNK_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// As integers or doubles if every field is one, and otherwise as text.
    Guess,
    Text,
    Skip,
}

pub struct RowRules {
    pub most_rows: usize,
    /// Short rows are padded.
    pub fill: bool,
    /// Extra fields are dropped.
    pub flush: bool,
    pub skip_empty: bool,
}

/// A chunk's share of a column.
enum Part {
    Integers(Vec<i32>),
    Reals(Vec<f64>),
    Texts(Vec<Text>),
    /// Text came after numbers, whose spelling is gone: the chunk must be read again.
    Mixed,
    Skipped,
}

impl Part {
    fn new(reading: Reading) -> Part {
        match reading {
            Reading::Guess => Part::Integers(Vec::new()),
            Reading::Text => Part::Texts(Vec::new()),
            Reading::Skip => Part::Skipped,
        }
    }

    /// The usual case: the next field is a bare number of this part's type. Tells whether the row ends with it.
    #[inline]
    fn take_number(&mut self, fields: &mut Fields) -> Option<bool> {
        match self {
            Part::Reals(numbers) => {
                let (number, len) = fast_float2::parse_partial::<f64, _>(fields.rest()).ok()?;
                number.is_finite().then(|| fields.accept(len))?.inspect(|_| numbers.push(number))
            }
            Part::Integers(numbers) => {
                let (number, len) = leading_integer(fields.rest())?;
                fields.accept(len).inspect(|_| numbers.push(number))
            }
            _ => None,
        }
    }

    fn push(&mut self, field: &str, spelling: &Spelling) {
        let is_absent = || field.trim_ascii().is_empty() || spelling.is_missing(field);
        match self {
            Part::Texts(texts) => texts.push(spelling.text(field)),
            Part::Mixed | Part::Skipped => {}
            Part::Integers(numbers) if is_absent() => numbers.push(NA_INTEGER),
            Part::Reals(numbers) if is_absent() => numbers.push(NA_REAL),
            Part::Reals(numbers) => match convert::real(field, spelling.decimal) {
                Some(number) => numbers.push(number),
                None => *self = Part::Mixed,
            },
            Part::Integers(numbers) => match (convert::integer(field), convert::real(field, spelling.decimal)) {
                (Some(number), _) => numbers.push(number),
                (None, Some(number)) => {
                    *self = Part::Reals(numbers.iter().map(|&whole| integer_to_real(whole)).chain([number]).collect());
                }
                (None, None) if numbers.is_empty() => *self = Part::Texts(vec![field.into()]),
                (None, None) => *self = Part::Mixed,
            },
        }
    }
}

struct Chunk {
    start: usize,
    end: usize,
    rows: usize,
    parts: Vec<Part>,
}

struct Job<'a> {
    text: &'a str,
    layout: &'a Layout,
    rules: &'a RowRules,
    /// Not where a number may mean a missing value, or its characters may mean something else.
    has_plain_numbers: bool,
}

impl Job<'_> {
    /// The rows that start between two bytes.
    fn chunk(&self, start: usize, limit: usize, readings: &[Reading]) -> Result<Chunk, Flaw> {
        let mut fields = Fields::new(self.text, start, &self.layout.dialect);
        let (mut parts, mut rows): (Vec<_>, _) = (readings.iter().copied().map(Part::new).collect(), 0);
        while fields.at < limit && rows < self.rules.most_rows {
            if !(self.rules.skip_empty && fields.skip_empty_line(true)) {
                self.row(&mut fields, &mut parts)?;
                rows += 1;
            }
        }
        Ok(Chunk { start, end: fields.at, rows, parts })
    }

    #[inline]
    fn row(&self, fields: &mut Fields, parts: &mut [Part]) -> Result<(), Flaw> {
        let (at, expected, spelling) = (fields.at, parts.len(), &self.layout.spelling);
        let mut has_ended = false;
        for (found, part) in parts.iter_mut().enumerate() {
            if has_ended && !self.rules.fill {
                return Err(Flaw { at, kind: FlawKind::TooFewFields { found, expected } });
            } else if has_ended {
                part.push("", spelling);
            } else if let Some(ends_row) = self.has_plain_numbers.then(|| part.take_number(fields)).flatten() {
                has_ended = ends_row;
            } else {
                let field = fields.field()?;
                part.push(&field.text, spelling);
                has_ended = field.ends_row;
            }
        }
        if !has_ended {
            let extra = fields.row()?;
            if !self.rules.flush && extra.iter().any(|field| !field.trim_ascii().is_empty()) {
                return Err(Flaw { at, kind: FlawKind::TooManyFields { found: expected + extra.len(), expected } });
            }
        }
        Ok(())
    }

    /// Each chunk starts at a line, in the hope that it is not inside quotes. Where the one before proves that
    /// wrong, the chunk is read again from the right place.
    fn chunks(&self, readings: &[Reading]) -> Result<Vec<Chunk>> {
        let (bytes, body) = (self.text.as_bytes(), self.layout.body);
        let step = if self.rules.most_rows == usize::MAX { CHUNK_BYTES.max(readings.len() << 10) } else { bytes.len() };
        let next = |&at: &usize| (at < bytes.len()).then(|| next_line(bytes, bytes.len().min(at + step)));
        let bounds: Vec<usize> = std::iter::successors(Some(body), next).collect();
        let attempt = |span: &[usize]| check_interrupt().map(|()| self.chunk(span[0], span[1], readings));
        let attempts = bounds.par_windows(2).map(attempt).collect::<Result<Vec<_>, _>>()?;
        let (mut chunks, mut at) = (Vec::new(), body);
        for (attempt, span) in attempts.into_iter().zip(bounds.windows(2)) {
            check_interrupt()?;
            let chunk = if span[0] == at { attempt } else { self.chunk(at, span[1], readings) };
            let chunk = chunk.map_err(|flaw| flaw.into_error(self.text))?;
            at = chunk.end;
            chunks.push(chunk);
        }
        Ok(chunks)
    }

    /// Reads again, as text, those parts of a chunk that hold numbers though their column does not.
    fn restore_text(&self, chunk: &mut Chunk, is_text: &[bool]) -> Result<(), Flaw> {
        let reading = |(part, &is_text): (&Part, &bool)| match part {
            Part::Integers(_) | Part::Reals(_) | Part::Mixed if is_text => Reading::Text,
            _ => Reading::Skip,
        };
        let readings: Vec<Reading> = chunk.parts.iter().zip(is_text).map(reading).collect();
        if readings.contains(&Reading::Text) {
            let again = self.chunk(chunk.start, chunk.end, &readings)?;
            let pairs = chunk.parts.iter_mut().zip(again.parts);
            pairs.filter(|(_, text)| matches!(text, Part::Texts(_))).for_each(|(part, text)| *part = text);
        }
        Ok(())
    }
}

fn join(parts: Vec<Part>, rows: usize) -> Part {
    let mut whole = if parts.iter().any(|part| matches!(part, Part::Texts(_))) {
        Part::Texts(Vec::with_capacity(rows))
    } else if parts.iter().any(|part| matches!(part, Part::Reals(_))) {
        Part::Reals(Vec::with_capacity(rows))
    } else {
        Part::Integers(Vec::with_capacity(rows))
    };
    for part in parts {
        match (&mut whole, part) {
            (Part::Texts(all), Part::Texts(more)) => all.extend(more),
            (Part::Reals(all), Part::Reals(more)) => all.extend(more),
            (Part::Reals(all), Part::Integers(more)) => all.extend(more.into_iter().map(integer_to_real)),
            (Part::Integers(all), Part::Integers(more)) => all.extend(more),
            _ => {}
        }
    }
    whole
}

pub struct Columns {
    /// One for each reading; a skipped one is empty.
    pub columns: Vec<Data>,
    pub rows: usize,
    /// Where the text goes on.
    pub end: usize,
}

impl Layout {
    pub fn read(&self, text: &str, readings: &[Reading], rules: &RowRules) -> Result<Columns> {
        // Short rows are padded, so a small file with a long header can ask for a huge table.
        if rules.fill && text.len().saturating_mul(readings.len()) > 1 << 28 && readings.len() > 100 {
            let lines = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).count().min(rules.most_rows);
            check_length::<f64>(lines as f64 * readings.len() as f64)?;
        }
        let is_in_numbers = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
        let has_plain_numbers = self.spelling.decimal == b'.'
            && !self.spelling.missing.iter().any(|missing| convert::real(missing, b'.').is_some())
            && !self.dialect.separator.into_iter().chain(self.dialect.comment).any(is_in_numbers);
        let job = Job { text, layout: self, rules, has_plain_numbers };
        let mut chunks = job.chunks(readings)?;
        let has_text = |at| chunks.iter().any(|chunk: &Chunk| matches!(chunk.parts[at], Part::Texts(_) | Part::Mixed));
        let is_text: Vec<bool> = (0..readings.len()).map(has_text).collect();
        let restored = chunks.par_iter_mut().try_for_each(|chunk| job.restore_text(chunk, &is_text));
        restored.map_err(|flaw| flaw.into_error(text))?;

        let (rows, end) =
            (chunks.iter().map(|chunk| chunk.rows).sum(), chunks.last().map_or(self.body, |last| last.end));
        let mut by_column: Vec<Vec<Part>> = readings.iter().map(|_| Vec::new()).collect();
        for chunk in chunks {
            by_column.iter_mut().zip(chunk.parts).for_each(|(column, part)| column.push(part));
        }
        // A small table is not worth waking the threads for.
        let together = if text.len() < CHUNK_BYTES { readings.len().max(1) } else { 1 };
        let joined: Vec<Part> =
            by_column.into_par_iter().with_min_len(together).map(|parts| join(parts, rows)).collect();
        let finish = |(whole, &reading): (Part, &Reading)| match whole {
            Part::Reals(numbers) => Data::Real(numbers),
            Part::Texts(texts) => Data::Text(texts),
            Part::Integers(numbers) if reading != Reading::Text => integers_or_nothing(numbers),
            _ => Data::Text(Vec::new()),
        };
        Ok(Columns { columns: joined.into_iter().zip(readings).map(finish).collect(), rows, end })
    }
}
