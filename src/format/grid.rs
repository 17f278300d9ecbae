//! The layout of a matrix: labelled columns, in as many blocks as the line width demands.

use super::cells::label;
use super::{Cells, Justify, Style, push_padded, push_spaces, width};
use crate::value::{Value, View};

/// How far row labels stand in from the title above them, at least.
const TITLE_OVERHANG: usize = 2;

/// The first two dimensions of an array, with their labels.
pub(super) struct Grid<'a> {
    array: &'a Value,
    rows: usize,
    style: &'a Style,
}

struct Column {
    heading: String,
    cells: Cells,
}

impl<'a> Grid<'a> {
    pub fn new(array: &'a Value, style: &'a Style) -> Self {
        Grid { array, rows: array.nrow(), style }
    }

    fn title(&self, dimension: usize) -> Option<&str> {
        Some(self.array.attr("dimnames")?.names()?.get(dimension)?)
    }

    /// The corner above the row labels, then the first `shown` labels, all of one width.
    fn margin(&self, shown: usize) -> Vec<String> {
        let (labels, natural, justify) = match self.array.dimnames_at(0) {
            Some(names) => {
                let labels = Cells::new((0..shown).map(|row| label(&names.label_at(row))).collect());
                (labels.texts, labels.width, Justify::Left)
            }
            None => {
                let natural = format!("[{},]", self.rows + 1).len();
                ((1..=shown).map(|row| format!("[{row},]")).collect(), natural, Justify::Right)
            }
        };
        let indent = self.title(0).map_or(0, |title| width(title).saturating_sub(natural).max(TITLE_OVERHANG));
        let corner = super::padded(self.title(0).unwrap_or(""), indent + natural, Justify::Left);
        let indented = labels.iter().map(|text| {
            let mut line = " ".repeat(indent);
            push_padded(&mut line, text, natural, justify);
            line
        });
        std::iter::once(corner).chain(indented).collect()
    }

    fn column(&self, at: usize, start: usize, rows: usize) -> Column {
        let names = self.array.dimnames_at(1);
        let heading = names.map_or_else(|| format!("[,{}]", at + 1), |names| label(&names.label_at(at)));
        let mut cells = Cells::of(self.array.view(), start..start + self.rows, self.style);
        cells.texts.truncate(rows);
        cells.width = cells.width.max(width(&heading));
        // Numbers such as `[,1]` stand on the left above text, however that is aligned.
        let is_left = names.is_none() && self.array.is_text();
        Column { heading: if is_left { super::padded(&heading, cells.width, Justify::Left) } else { heading }, cells }
    }

    /// Writes the first `rows` and `columns` of the slice whose elements start at `offset`.
    pub fn write(&self, out: &mut String, offset: usize, rows: usize, columns: usize) {
        let is_words = matches!(self.array.view(), View::Text(_) | View::List(_) | View::Expression(_));
        let justify = if is_words && !self.style.right { Justify::Left } else { Justify::Right };
        let margin = self.margin(rows);
        let margin_width = width(&margin[0]);
        let columns: Vec<_> = (0..columns).map(|at| self.column(at, offset + at * self.rows, rows)).collect();
        let mut rest = &columns[..];
        loop {
            let mut used = margin_width;
            let fits = |column: &&Column| {
                used += self.style.gap + column.cells.width;
                used < self.style.width
            };
            let block;
            (block, rest) = rest.split_at(rest.iter().take_while(fits).count().max(1).min(rest.len()));
            if let Some(title) = self.title(1) {
                push_spaces(out, margin_width);
                out.extend([title, "\n"]);
            }
            for (line, start) in margin.iter().enumerate() {
                out.push_str(start);
                for column in block {
                    let text = if line == 0 { &column.heading } else { &column.cells.texts[line - 1] };
                    push_spaces(out, self.style.gap);
                    push_padded(out, text, column.cells.width, justify);
                }
                out.push('\n');
            }
            if rest.is_empty() {
                return;
            }
        }
    }
}
