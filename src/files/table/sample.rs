//! The first rows of a table, and what they tell of its shape.

use std::borrow::Cow;

use super::convert::{real, ungrouped};
use super::fields::{Dialect, Fields};

/// More rows than this above the header are not taken for a title.
const MOST_TITLE_ROWS: usize = 40;

pub struct Row<'a> {
    /// Its first byte, or its place in a sheet.
    pub start: usize,
    pub cells: Vec<Cow<'a, str>>,
    pub follows_gap: bool,
}

impl Row<'_> {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    /// Its length without the empty cells at its end.
    pub fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }
}

fn is_number(cell: &str) -> bool {
    let is_grouped = || cell.contains(',') && real(&cell.replace(['.', '\u{a0}', '\u{202f}'], ""), b',').is_some();
    real(cell, b'.').is_some() || is_grouped()
}

fn is_absent(cell: &str) -> bool {
    matches!(cell, "" | "NA")
}

pub struct Sample<'a> {
    /// Those that are not empty.
    pub rows: Vec<Row<'a>>,
    /// The commonest number of fields in the later rows, which no title reaches.
    pub width: usize,
    /// The columns that hold mostly numbers there.
    numeric: Vec<usize>,
}

impl<'a> Sample<'a> {
    pub const ROWS: usize = 100;

    /// Reads up to a flaw, if there is one: reading the table reports it.
    pub(super) fn read(text: &'a str, start: usize, dialect: &'a Dialect, most: usize) -> Sample<'a> {
        let (mut fields, mut rows) = (Fields::new(text, start, dialect), Vec::new());
        while rows.len() < most {
            let mut follows_gap = false;
            while fields.skip_empty_line(true) {
                follows_gap = true;
            }
            let start = fields.at;
            match fields.row() {
                Ok(cells) if start < text.len() => rows.push(Row { start, cells, follows_gap }),
                _ => break,
            }
        }
        Sample::new(rows)
    }

    pub fn new(rows: Vec<Row<'a>>) -> Sample<'a> {
        let body = &rows[rows.len().div_ceil(2).min(rows.len().saturating_sub(1))..];
        let lengths = || body.iter().map(|row| row.cells.len());
        let width = lengths().max_by_key(|&len| (lengths().filter(|&other| other == len).count(), len)).unwrap_or(0);
        let is_numeric = |&column: &usize| {
            let cells = body.iter().map(|row| row.cell(column)).filter(|cell| !is_absent(cell));
            cells.map(|cell| if is_number(cell) { 1 } else { -1 }).sum::<i32>() > 0
        };
        Sample { numeric: (0..width).filter(is_numeric).collect(), width, rows }
    }

    pub(super) fn numeric_share(&self) -> f64 {
        self.numeric.len() as f64 / self.width.max(1) as f64
    }

    /// Whether the row has words above the columns of numbers; the first may hold row numbers, and have none.
    fn labels_numbers(&self, row: &Row) -> bool {
        let cells = self.numeric.iter().filter(|&&column| column > 0 || !row.cell(0).is_empty());
        let mut cells = cells.map(|&column| row.cell(column)).peekable();
        cells.peek().is_some()
            && cells.all(|cell| cell.contains(char::is_alphabetic) && !is_number(cell) && !is_absent(cell))
    }

    fn could_be_data(&self, row: &Row) -> bool {
        let fits = |&column: &usize| is_number(row.cell(column)) || row.cell(column) == "NA";
        !self.numeric.is_empty() && row.cells.len() >= self.width && self.numeric.iter().all(fits)
    }

    /// How many rows stand above the header: a title, or details of an export. It takes two signs to say so, of
    /// three: the rows are not the table's shape, an empty row follows them, and the next row labels the numbers.
    pub fn title_rows(&self) -> usize {
        let extent = self.rows.iter().skip(self.rows.len() / 2).map(Row::extent).max().unwrap_or(0).min(self.width);
        let spans_table = |row: &Row| row.extent() + 1 >= extent && row.filled() + 1 >= extent;
        let Some(first) = self.rows.first() else { return 0 };
        for (at, row) in self.rows.iter().enumerate().take(MOST_TITLE_ROWS.min(self.rows.len() - 1)).skip(1) {
            if self.could_be_data(&self.rows[at - 1]) {
                break;
            }
            let is_sparser = |above: &Row| above.filled() < row.filled();
            let is_misshapen = |above: &Row| is_sparser(above) || above.extent() > self.width;
            // A header may lack only the name of the first column.
            let first_is_header = first.extent() == extent && first.filled() + 1 >= extent;
            let misshapen = !first_is_header && self.rows[..at].iter().all(is_misshapen);
            // Where a header has one field fewer or several more than the rows, a gap after it is no sign.
            let gap = row.follows_gap && (!self.could_be_data(row) || first.filled() + 1 < extent);
            let labels = self.labels_numbers(row);
            let has_shape = spans_table(row) && row.extent() <= self.width + 1;
            if has_shape && [misshapen, gap, labels].iter().filter(|&&sign| sign).count() >= 2 {
                return at;
            }
        }
        0
    }

    /// Whether a number from `first_row` on has this decimal mark after the other one, as in `1.234,5`.
    pub(super) fn has_both_marks(&self, first_row: usize, decimal: u8) -> bool {
        let cells = self.rows.iter().skip(first_row).flat_map(|row| &row.cells);
        let mut marked = cells.filter(|cell| cell.contains('.') && cell.contains(','));
        marked.any(|cell| ungrouped(cell, decimal).and_then(|plain| real(&plain, decimal)).is_some())
    }

    /// The numbers from `first_row` on that are written with this mark, each with its row, and whether the mark
    /// could as well separate thousands, as in `1,234`.
    pub(super) fn marked_numbers(&self, first_row: usize, mark: u8) -> impl Iterator<Item = (&Row<'a>, &str, bool)> {
        let cells =
            self.rows.iter().skip(first_row).flat_map(|row| self.numeric.iter().map(move |&at| (row, row.cell(at))));
        cells.filter_map(move |(row, cell)| {
            let (whole, fraction) = cell.trim_start_matches('-').split_once(char::from(mark))?;
            let could_group = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
            real(cell, mark).map(|_| (row, cell, could_group))
        })
    }
}
