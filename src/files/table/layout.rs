//! Where a table starts and how it is written. What the user has said stands; the rest is R's default unless the
//! first rows plainly say otherwise.

use super::convert::Spelling;
use super::fields::{Dialect, Fields, Flaw, FlawKind, next_line, skip_lines};
use super::sample::Sample;
use crate::value::{Result, Text, bail};

const SEPARATORS: [(Option<u8>, &str); 5] =
    [(Some(b';'), "semicolons"), (Some(b'\t'), "tabs"), (Some(b','), "commas"), (Some(b'|'), "bars"), (None, "spaces")];

pub struct Request {
    pub dialect: Dialect,
    pub spelling: Spelling,
    pub separator_given: bool,
    pub decimal_given: bool,
    pub skip: Option<usize>,
    /// `None` is R's rule: there is a header if the first row is one field short.
    pub header: Option<bool>,
    /// How many rows are wanted, since what follows them may be anything.
    pub most_rows: usize,
}

pub struct Layout {
    pub dialect: Dialect,
    pub spelling: Spelling,
    pub header: Option<Vec<Text>>,
    /// The number of fields in a row.
    pub width: usize,
    /// Whether each row starts with a name, for which the header has no field.
    pub has_row_names: bool,
    /// Where the rows start.
    pub body: usize,
    /// How the file differs from what R would assume.
    pub departures: Vec<String>,
}

/// How well the first rows read with one separator.
#[derive(Clone, Copy)]
struct Fit {
    title_rows: usize,
    is_table: bool,
    /// The share of the rows that have the usual number of fields.
    regular: f64,
    numeric: f64,
}

impl Fit {
    fn beats(self, other: Fit) -> bool {
        let more_numeric = self.regular == other.regular && self.numeric > other.numeric;
        let is_neater = self.regular > other.regular || (more_numeric && self.title_rows <= other.title_rows);
        self.is_table && (!other.is_table || is_neater)
    }
}

impl Request {
    fn sample<'a>(&self, text: &'a str, start: usize, dialect: &'a Dialect) -> (Sample<'a>, usize) {
        let most = if self.skip.is_some() { self.most_rows.saturating_add(1) } else { usize::MAX };
        let mut sample = Sample::read(text, start, dialect, most.min(Sample::ROWS));
        let title_rows = if self.skip.is_none() && self.header != Some(false) { sample.title_rows() } else { 0 };
        let wanted = self.most_rows.saturating_add(title_rows + 1);
        if wanted < sample.rows.len() {
            sample.rows.truncate(wanted);
            sample = Sample::new(sample.rows);
        }
        (sample, title_rows)
    }

    fn fit(&self, text: &str, start: usize, separator: Option<u8>) -> Fit {
        let dialect = Dialect { separator, ..self.dialect.clone() };
        let (sample, title_rows) = self.sample(text, start, &dialect);
        let rows = &sample.rows[title_rows..];
        let first = rows.first().map_or(0, |row| row.cells.len());
        let usual = rows.iter().skip(1).filter(|row| row.cells.len() == sample.width).count();
        // A header may be one field short, for row names.
        let header = if (first..=first + 1).contains(&sample.width) { 1.0 } else { 0.5 };
        let (regular, numeric) = ((usual as f64 + header) / rows.len().max(1) as f64, sample.numeric_share());
        let is_table = if separator == self.dialect.separator {
            first >= 2 && sample.width >= 2 && first + 1 >= sample.width
        } else if separator.is_none() {
            // Ordinary text has spaces too.
            first >= 3 && first == sample.width && regular == 1.0 && numeric >= 0.75
        } else {
            first >= 2 && sample.width >= 2 && first.abs_diff(sample.width) <= 1 && regular > 0.5
        };
        Fit { title_rows, is_table, regular, numeric }
    }

    fn decimal_mark(&self, text: &str, sample: &Sample, first_row: usize, separator: Option<u8>) -> Result<u8> {
        let first = |mark| sample.marked_numbers(first_row, mark).next();
        let is_certain = |mark| {
            sample.marked_numbers(first_row, mark).any(|(_, _, could_group)| !could_group)
                || sample.has_both_marks(first_row, mark)
        };
        Ok(match (separator, is_certain(b'.'), is_certain(b',')) {
            (Some(b','), ..) | (_, true, false) => b'.',
            (_, false, true) => b',',
            // Semicolons are the custom where the comma is the decimal mark, and there a point marks thousands.
            (Some(b';'), false, false) => match first(b'.') {
                Some((row, number, _)) if separator != self.dialect.separator => {
                    return Err(Flaw { at: row.start, kind: FlawKind::Ambiguous(number.into()) }.into_error(text));
                }
                None if first(b',').is_some() => b',',
                _ => self.spelling.decimal,
            },
            _ => self.spelling.decimal,
        })
    }

    fn best_separator(&self, text: &str, start: usize) -> Option<u8> {
        let opening = &text.as_bytes()[start..start + skip_lines(&text[start..], Sample::ROWS)];
        let rivals = SEPARATORS.iter().map(|&(separator, _)| separator).filter(|&separator| {
            separator != self.dialect.separator && memchr::memchr(separator.unwrap_or(b' '), opening).is_some()
        });
        let mut best = (self.dialect.separator, None);
        for separator in rivals {
            let fit = self.fit(text, start, separator);
            if fit.beats(*best.1.get_or_insert_with(|| self.fit(text, start, best.0))) {
                best = (separator, Some(fit));
            }
        }
        best.0
    }
}

impl Layout {
    pub fn survey(text: &str, request: &Request) -> Result<Layout> {
        let (mut dialect, mut spelling) = (request.dialect.clone(), request.spelling.clone());
        let (mut start, mut departures) = (skip_lines(text, request.skip.unwrap_or(0)), Vec::new());
        // Excel's way to name the separator.
        if let [b's', b'e', b'p', b'=', _, b'\r' | b'\n', ..] = text.as_bytes()[start..]
            && request.skip.is_none()
        {
            start = next_line(text.as_bytes(), start);
        }
        if !request.separator_given {
            dialect.separator = request.best_separator(text, start);
            let named = SEPARATORS.iter().find(|(separator, _)| *separator == dialect.separator);
            let changed = named.filter(|_| dialect.separator != request.dialect.separator);
            departures.extend(changed.map(|(_, name)| format!("{name} between fields")));
        }
        let (sample, title_rows) = request.sample(text, start, &dialect);
        if title_rows > 0 {
            let plural = crate::format::plural(title_rows);
            departures.push(format!("{title_rows} line{plural} of title above the header, which yhat skipped"));
        }
        if !request.decimal_given {
            spelling.decimal = request.decimal_mark(text, &sample, title_rows, dialect.separator)?;
            if spelling.decimal != request.spelling.decimal {
                departures.push(if spelling.decimal == b',' { "decimal commas" } else { "decimal points" }.into());
            }
        }

        let stripped = Dialect { strip_white: true, ..dialect.clone() };
        let mut fields = Fields::new(text, sample.rows.get(title_rows).map_or(start, |row| row.start), &stripped);
        while fields.skip_empty_line(true) {}
        if fields.is_done() {
            bail!("no lines available in input");
        }
        let first = fields.row().map_err(|flaw| flaw.into_error(text))?;
        let rest = sample.rows.get(title_rows + 1..).unwrap_or_default();
        // An empty field at the end of every row is a stray separator, which would shift each column by one.
        let one_longer = rest.iter().all(|row| row.cells.len() == first.len() + 1)
            && rest.iter().any(|row| row.extent() > first.len());
        let header = request.header.unwrap_or(one_longer || title_rows > 0);
        let has_row_names = header && one_longer;
        let width = if header {
            first.len() + usize::from(has_row_names)
        } else {
            rest.iter().take(4.min(request.most_rows - 1)).map(|row| row.cells.len()).fold(first.len(), usize::max)
        };
        let body = if header { fields.at } else { start };
        let header = header.then(|| first.iter().map(|name| name.as_ref().into()).collect());
        Ok(Layout { dialect, spelling, header, width, has_row_names, body, departures })
    }

    /// The most fields that any row has.
    pub fn widest_row(&self, text: &str) -> usize {
        let mut fields = Fields::new(text, self.body, &self.dialect);
        let rows = std::iter::from_fn(|| if fields.is_done() { None } else { fields.row().ok() });
        rows.map(|row| row.len()).max().unwrap_or(0)
    }
}
