//! Divides a page among figures.

use super::Rect;

/// The width of a column or the height of a row.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    Relative(f64),
    Inches(f64),
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub widths: Vec<Extent>,
    pub heights: Vec<Extent>,
    /// The figure that covers each cell, counted from 1, by columns.
    pub cells: Vec<usize>,
    /// Whether a unit of relative width is as long as one of relative height.
    pub respect: bool,
}

impl Layout {
    /// Equal figures, filled by rows or by columns.
    pub fn grid(rows: usize, columns: usize, by_rows: bool) -> Layout {
        let figure = |cell: usize| 1 + if by_rows { cell % rows * columns + cell / rows } else { cell };
        let (widths, heights) = (vec![Extent::Relative(1.0); columns], vec![Extent::Relative(1.0); rows]);
        Layout { widths, heights, cells: (0..rows * columns).map(figure).collect(), respect: false }
    }

    pub fn figures(&self) -> usize {
        self.cells.iter().copied().max().unwrap_or(1)
    }

    /// The row and column, from 0, of each cell of a figure.
    pub fn cells_of(&self, figure: usize) -> impl Iterator<Item = (usize, usize)> {
        let rows = self.heights.len();
        (0..self.cells.len())
            .filter(move |&cell| self.cells[cell] == figure)
            .map(move |cell| (cell % rows, cell / rows))
    }

    pub fn region(&self, figure: usize, page: Rect) -> Rect {
        let (mut across, mut down) = (unit(&self.widths, page.width()), unit(&self.heights, page.height()));
        if self.respect {
            across = across.min(down);
            down = across;
        }
        let (x, y) = (borders(&self.widths, across), borders(&self.heights, down));
        let used = page.centred(x[x.len() - 1], y[y.len() - 1]);
        let cell = |(row, column): (usize, usize)| {
            Rect::new([used.left + x[column], used.left + x[column + 1], used.top - y[row + 1], used.top - y[row]])
                .corners()
        };
        Rect::around(&self.cells_of(figure).flat_map(cell).collect::<Vec<_>>())
    }
}

/// The inches to a relative unit that fill `room`.
fn unit(extents: &[Extent], room: f64) -> f64 {
    let (relative, fixed) = extents.iter().fold((0.0, 0.0), |(relative, fixed), extent| match extent {
        Extent::Relative(units) => (relative + units, fixed),
        Extent::Inches(inches) => (relative, fixed + inches),
    });
    (room - fixed) / relative
}

fn borders(extents: &[Extent], unit: f64) -> Vec<f64> {
    let mut borders = vec![0.0];
    for (before, extent) in extents.iter().enumerate() {
        borders.push(match extent {
            Extent::Relative(units) => borders[before] + units * unit,
            Extent::Inches(inches) => borders[before] + inches,
        });
    }
    borders
}
