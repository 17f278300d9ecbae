//! Spreadsheets: a block of cells to typed columns, by readxl's rules.

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::Range;

use calamine::{Data as Cell, Reader, Sheets};

use super::table::{Row, Sample};
use crate::value::number_text::{real_to_text, text_to_real};
use crate::value::{Error, NA_LOGICAL, NA_REAL, Result, Text, Value, bail, check_length, warn};

const SECONDS_A_DAY: f64 = 86_400.0;
/// 1970-01-01 as a spreadsheet counts days.
const UNIX_EPOCH_SERIAL: f64 = 25_569.0;

/// In the order of guessing: a column takes the greatest of its cells' kinds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Logical,
    Date,
    Numeric,
    Text,
}

pub struct Workbook<'a>(Sheets<Cursor<&'a [u8]>>);

impl<'a> Workbook<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map(Workbook).map_err(|_| {
            let hint = "it may be damaged, locked by a password, or a text file for read.csv()";
            Error::new("this is not a spreadsheet that can be read (xlsx, xls, xlsb or ods)")
                .with_hint(hint.to_string())
        })
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.0.sheet_names()
    }

    pub fn sheet(&mut self, name: &str, missing: Vec<Text>, trim: bool) -> Result<Sheet> {
        match self.0.worksheet_range(name) {
            Ok(cells) => Ok(Sheet { cells, missing, trim }),
            Err(error) => bail!("cannot read sheet '{name}': {error}"),
        }
    }
}

pub struct Sheet {
    cells: calamine::Range<Cell>,
    missing: Vec<Text>,
    trim: bool,
}

/// The rows and columns of `B3:D9`, counting from zero.
pub fn parse_range(range: &str) -> Result<(Range<u32>, Range<u32>)> {
    let corner = |name: &str| {
        let name = name.replace('$', "").to_ascii_uppercase();
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase())?);
        let column = letters.bytes().take(4).fold(0, |column, letter| column * 26 + u32::from(letter - b'A') + 1);
        let row = digits.parse::<u32>().ok()?;
        ((1..=1 << 20).contains(&row) && (1..=1 << 14).contains(&column)).then_some((row, column))
    };
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    match (corner(first), corner(last)) {
        (Some((top, left)), Some((bottom, right))) if top <= bottom && left <= right => {
            Ok((top - 1..bottom, left - 1..right))
        }
        _ => bail!("'range' must be like \"B3:D9\" or \"Sheet1!B3:D9\", not \"{range}\""),
    }
}

fn seconds(cell: &Cell) -> Option<f64> {
    let moment = match cell {
        Cell::DateTime(time) if time.as_f64() < 1.0 || time.is_duration() => {
            // A time of day alone falls on the day before a spreadsheet's first.
            return Some((time.as_f64() * SECONDS_A_DAY).round() - (UNIX_EPOCH_SERIAL - 1.0) * SECONDS_A_DAY);
        }
        Cell::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            let [month, day, hour, minute, second] = [month, day, hour, minute, second].map(|part| part as i8);
            jiff::civil::DateTime::new(year as i16, month, day, hour, minute, second, i32::from(milli) * 1_000_000)
        }
        Cell::DateTimeIso(text) | Cell::String(text) => text.trim().parse(),
        Cell::Float(days) => return Some((days - UNIX_EPOCH_SERIAL) * SECONDS_A_DAY),
        Cell::Int(days) => return Some((*days as f64 - UNIX_EPOCH_SERIAL) * SECONDS_A_DAY),
        _ => return None,
    };
    Some(moment.ok()?.duration_since(jiff::civil::date(1970, 1, 1).into()).as_secs_f64())
}

fn number(cell: &Cell) -> Option<f64> {
    match cell {
        Cell::Int(number) => Some(*number as f64),
        Cell::Float(number) => Some(*number),
        Cell::Bool(flag) => Some(f64::from(*flag)),
        Cell::DateTime(time) => Some(time.as_f64()),
        Cell::String(text) => text_to_real(text),
        _ => None,
    }
}

fn kind(cell: &Cell) -> Kind {
    match cell {
        Cell::Bool(_) => Kind::Logical,
        Cell::DateTime(_) | Cell::DateTimeIso(_) => Kind::Date,
        Cell::Int(_) | Cell::Float(_) => Kind::Numeric,
        Cell::String(text) if is_plain_number(text.trim()) => Kind::Numeric,
        Cell::String(text) if is_iso_date(text.trim()) => Kind::Date,
        _ => Kind::Text,
    }
}

/// A number stored as text. Codes such as `007` or `1E5`, and those too long for a double, are not.
fn is_plain_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let has_leading_zero = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let is_too_long = digits.len() > 15 && !digits.contains('.');
    digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && !has_leading_zero
        && !is_too_long
        && text_to_real(text).is_some()
}

fn is_iso_date(text: &str) -> bool {
    text.len() == "2024-01-31".len() && text.parse::<jiff::civil::Date>().is_ok()
}

/// A date among text is spelt out, where readxl gives its serial number.
fn date_text(cell: &Cell) -> Option<String> {
    let moment = jiff::Timestamp::from_second(seconds(cell)? as i64).ok()?;
    Some(moment.strftime("%F %T").to_string().trim_end_matches(" 00:00:00").to_string())
}

impl Sheet {
    fn spelling<'c>(&self, cell: &'c Cell) -> Cow<'c, str> {
        match cell {
            Cell::String(text) | Cell::DateTimeIso(text) | Cell::DurationIso(text) => {
                if self.trim { text.trim_matches([' ', '\t']) } else { text }.into()
            }
            Cell::Bool(flag) => if *flag { "TRUE" } else { "FALSE" }.into(),
            Cell::DateTime(_) => date_text(cell).unwrap_or_default().into(),
            _ => number(cell).map(real_to_text).unwrap_or_default().into(),
        }
    }

    /// A cell that is not empty, an error such as `#N/A`, or declared missing.
    fn cell(&self, row: u32, column: u32) -> Option<&Cell> {
        let is_missing = |cell: &Cell, missing: &Text| match cell {
            Cell::String(_) => *missing == *self.spelling(cell),
            _ => !missing.is_empty() && number(cell).is_some_and(|number| Some(number) == text_to_real(missing)),
        };
        let cell = self.cells.get_value((row, column)).filter(|cell| !matches!(cell, Cell::Empty | Cell::Error(_)))?;
        (!self.missing.iter().any(|missing| is_missing(cell, missing))).then_some(cell)
    }

    pub fn text(&self, row: u32, column: u32) -> Cow<'_, str> {
        self.cells.get_value((row, column)).map_or("".into(), |cell| self.spelling(cell))
    }

    fn has_content(&self, row: u32, column: u32) -> bool {
        match self.cells.get_value((row, column)) {
            None | Some(Cell::Empty) => false,
            Some(Cell::String(text)) => !text.trim().is_empty(),
            Some(_) => true,
        }
    }

    /// The rows from `first` on that are not empty.
    pub fn rows_from(&self, first: u32) -> Vec<u32> {
        let (Some((top, left)), Some((bottom, right))) = (self.cells.start(), self.cells.end()) else {
            return Vec::new();
        };
        (top.max(first)..=bottom).filter(|&row| (left..=right).any(|column| self.has_content(row, column))).collect()
    }

    /// From the first to the last column that these rows use.
    pub fn columns_of(&self, rows: &[u32]) -> Range<u32> {
        let (Some((_, left)), Some((_, right))) = (self.cells.start(), self.cells.end()) else { return 0..0 };
        let is_used = |&column: &u32| rows.iter().any(|&row| self.has_content(row, column));
        (left..=right).find(is_used).unwrap_or(0)..(left..=right).rfind(is_used).map_or(0, |last| last + 1)
    }

    /// How many of these rows are a title above the header.
    pub fn title_rows(&self, rows: &[u32]) -> usize {
        let rows = &rows[..rows.len().min(Sample::ROWS)];
        let columns = self.columns_of(&rows[rows.len() / 2..]);
        let row = |(at, &row): (usize, &u32)| Row {
            start: row as usize,
            cells: columns.clone().map(|column| self.text(row, column)).collect(),
            follows_gap: at > 0 && rows[at - 1] + 1 < row,
        };
        Sample::new(rows.iter().enumerate().map(row).collect()).title_rows()
    }

    /// One column. A guess weighs every row, so no value is lost to it.
    pub fn column(&self, rows: &[u32], column: u32, declared: Option<Kind>) -> Result {
        check_length::<Text>(rows.len() as f64)?;
        let cells = || rows.iter().map(|&row| self.cell(row, column));
        let numbers = |convert: fn(&Cell) -> Option<f64>| {
            let converted = |(cell, row): (Option<&Cell>, &u32)| {
                convert(cell?).or_else(|| {
                    let found = self.spelling(cell?);
                    warn(format!("row {}, column {} has '{found}', which was read as NA", row + 1, column + 1));
                    None
                })
            };
            cells().zip(rows).map(|cell| converted(cell).unwrap_or(NA_REAL)).collect::<Vec<f64>>()
        };
        let guess = || {
            let widest = cells().flatten().map(kind).max().unwrap_or(Kind::Logical);
            // No one type holds both dates and numbers.
            let has_dates = || cells().flatten().any(|cell| kind(cell) == Kind::Date);
            if widest == Kind::Numeric && has_dates() { Kind::Text } else { widest }
        };
        Ok(match declared.unwrap_or_else(guess) {
            Kind::Logical => {
                let flags = numbers(|cell| match cell {
                    Cell::String(text) => text.to_lowercase().parse::<bool>().ok().map(f64::from),
                    _ => number(cell),
                });
                Value::logical(flags.iter().map(|x| if x.is_nan() { NA_LOGICAL } else { (*x != 0.0).into() }).collect())
            }
            Kind::Date => Value::from(numbers(seconds)).with_class(["POSIXct", "POSIXt"]).with_attr("tzone", "UTC"),
            Kind::Numeric => numbers(number).into(),
            Kind::Text => {
                cells().map(|cell| cell.map_or(Text::NA, |cell| self.spelling(cell).as_ref().into())).collect()
            }
        })
    }
}
