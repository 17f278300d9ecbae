//! A figure in characters: lines and points as Braille dots, and labels as real text.

use std::fmt::Write;

use crate::canvas::geometry::{clip_line, clip_polygon, dash};
use crate::canvas::{Colour, Item, Page, Pen, Point, Run};

const MOST_COLUMNS: usize = 90;
const ROWS: usize = 30;
/// The bit of each dot in a Braille cell, by row and column.
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

#[derive(Clone, Copy, Default)]
struct Cell {
    dots: u32,
    letter: Option<char>,
    colour: Option<Colour>,
}

struct Grid<'a> {
    page: &'a Page,
    columns: usize,
    cells: Vec<Cell>,
}

pub fn draw(page: &Page, columns: usize, is_coloured: bool) -> String {
    let columns = columns.saturating_sub(1).clamp(20, MOST_COLUMNS);
    let mut grid = Grid { page, columns, cells: vec![Cell::default(); columns * ROWS] };
    let mut clip = page.bounds();
    for item in &page.items {
        match item {
            Item::Clip(rect) => clip = rect.intersection(page.bounds()),
            Item::Line { points, pen } if pen.is_visible() => {
                let coarse = Pen { width: 3.0, ..*pen };
                clip_line(points, clip)
                    .iter()
                    .for_each(|part| dash(part, &coarse, &mut |dash| grid.line(dash, pen.colour)));
            }
            Item::Polygon { points, fill, pen } if pen.is_visible() || fill.is_visible() => {
                let mut corners = clip_polygon(points, clip);
                corners.extend(corners.first().copied());
                grid.line(&corners, if pen.is_visible() { pen.colour } else { *fill });
            }
            Item::Circle { centre, fill, pen, .. } if clip.contains(*centre) => {
                grid.dot(*centre, if pen.is_visible() { pen.colour } else { *fill });
            }
            Item::Text(run) => grid.text(run),
            _ => {}
        }
    }
    grid.lines(is_coloured)
}

impl Grid<'_> {
    /// In cells from the top left corner.
    fn place(&self, point: Point) -> (f64, f64) {
        (point.x / self.page.width * self.columns as f64, (1.0 - point.y / self.page.height) * ROWS as f64)
    }

    fn cell(&mut self, column: f64, row: f64) -> Option<&mut Cell> {
        let is_inside = (0.0..self.columns as f64).contains(&column) && row >= 0.0;
        self.cells
            .get_mut((row as usize).min(ROWS) * self.columns + (column as usize).min(self.columns))
            .filter(|_| is_inside)
    }

    fn dot(&mut self, point: Point, colour: Colour) {
        let (column, row) = self.place(point);
        if let Some(cell) = self.cell(column, row) {
            cell.dots |= DOTS[(row.fract() * 4.0) as usize][(column.fract() * 2.0) as usize];
            cell.colour = Some(colour);
        }
    }

    fn line(&mut self, points: &[Point], colour: Colour) {
        let spacing = (self.page.width / self.columns as f64).min(self.page.height / ROWS as f64) / 4.0;
        for pair in points.windows(2) {
            let steps = ((pair[1] - pair[0]).length() / spacing).ceil().max(1.0);
            (0..=steps as usize).for_each(|step| self.dot(pair[0].towards(pair[1], step as f64 / steps), colour));
        }
    }

    /// Upright text runs downwards, unless it is as short as a tick label: that reads better level.
    fn text(&mut self, run: &Run) {
        let middle = Point::new(run.font.width(&run.text), run.font.capital_height()) * 0.5;
        let (column, row) = self.place(run.start + middle.rotated(run.degrees));
        let letters: Vec<char> = run.text.chars().filter(|letter| !letter.is_control()).collect();
        let is_number = letters.iter().all(|letter| letter.is_ascii_digit() || "-+.e\u{2212}".contains(*letter));
        let runs_down = (run.degrees - 90.0).abs() < 30.0 && !is_number;
        for (at, &letter) in letters.iter().enumerate() {
            let offset = at as f64 - (letters.len() - 1) as f64 / 2.0;
            let cell = if runs_down { self.cell(column - 1.0, row + offset) } else { self.cell(column + offset, row) };
            cell.into_iter().for_each(|cell| (cell.letter, cell.colour) = (Some(letter), Some(run.colour)));
        }
    }

    fn lines(&self, is_coloured: bool) -> String {
        let mut text = String::new();
        for row in self.cells.chunks(self.columns) {
            for cell in row {
                let dots = char::from_u32(0x2800 + cell.dots).filter(|_| cell.dots > 0);
                let shown = cell.letter.or(dots).unwrap_or(' ');
                match cell.colour.map(|colour| colour.0) {
                    // Black and greys take the terminal's own ink, which suits its background.
                    Some([red, green, blue, _]) if is_coloured && (red != green || green != blue) => {
                        _ = write!(text, "\x1b[38;2;{red};{green};{blue}m{shown}\x1b[0m");
                    }
                    _ => text.push(shown),
                }
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        format!("{}\n", text.trim_matches('\n'))
    }
}
