//! The nested regions of a page: the device, the part within the outer margins, the figure and the plot.

use super::{Layout, Rect};

/// Margins in the order bottom, left, top, right. They keep the unit that they were set in.
#[derive(Clone, Copy, Debug)]
pub enum Margins {
    Lines([f64; 4]),
    Inches([f64; 4]),
}

impl Margins {
    pub fn inches(self, line: f64) -> [f64; 4] {
        match self {
            Margins::Lines(lines) => lines.map(|lines| lines * line),
            Margins::Inches(inches) => inches,
        }
    }

    pub fn lines(self, line: f64) -> [f64; 4] {
        match self {
            Margins::Lines(lines) => lines,
            Margins::Inches(inches) => inches.map(|inches| inches / line),
        }
    }
}

/// What decides the plot region.
#[derive(Clone, Copy, Debug)]
pub enum PlotSize {
    WithinMargins,
    Shares(Rect),
    Inches(f64, f64),
}

#[derive(Clone, Debug)]
pub struct Regions {
    pub layout: Layout,
    /// The current figure, counted from 1.
    pub current: usize,
    pub outer_margins: Margins,
    pub margins: Margins,
    /// A figure region given directly, in shares of the inner region.
    pub fixed_figure: Option<Rect>,
    pub plot_size: PlotSize,
    pub square: bool,
    /// R's `mex`: the height of a margin line, in lines of text.
    pub line_factor: f64,
    /// The height of a line of text when the regions were last arranged.
    pub text_line: f64,
    pub device: Rect,
    pub inner: Rect,
    pub figure: Rect,
    pub plot: Rect,
}

impl Regions {
    pub(super) fn new(device: Rect, text_line: f64) -> Regions {
        let mut regions = Regions {
            layout: Layout::grid(1, 1, true),
            current: 1,
            outer_margins: Margins::Lines([0.0; 4]),
            margins: Margins::Lines([5.1, 4.1, 4.1, 2.1]),
            fixed_figure: None,
            plot_size: PlotSize::WithinMargins,
            square: false,
            line_factor: 1.0,
            text_line,
            device,
            inner: device,
            figure: device,
            plot: device,
        };
        regions.arrange(text_line);
        regions
    }

    /// The height of a margin line.
    pub fn line(&self) -> f64 {
        self.text_line * self.line_factor
    }

    pub(super) fn arrange(&mut self, text_line: f64) {
        self.text_line = text_line;
        self.inner = self.device.inset(self.outer_margins.inches(self.line()));
        self.figure = match self.fixed_figure {
            Some(shares) => self.inner.part(shares),
            None => self.layout.region(self.current, self.inner),
        };
        let within = self.figure.inset(self.margins.inches(self.line()));
        let side = within.width().min(within.height());
        self.plot = match self.plot_size {
            PlotSize::WithinMargins if self.square => within.centred(side, side),
            PlotSize::WithinMargins => within,
            PlotSize::Shares(shares) => self.figure.part(shares),
            PlotSize::Inches(width, height) => self.figure.centred(width, height),
        };
    }

    /// Why nothing can be drawn in these regions, if so.
    pub fn fault(&self) -> Option<&'static str> {
        let has_room = |region: Rect| region.width() > 0.0 && region.height() > 0.0;
        let holds = |outer: Rect, inner: Rect| inner.corners().iter().all(|&corner| outer.grown(1e-6).contains(corner));
        let checks = [
            (has_room(self.inner), "outer margins too large (figure region too small)"),
            (holds(self.inner, self.figure), "figure region too large"),
            (has_room(self.plot), "figure margins too large"),
            (holds(self.figure, self.plot), "plot region too large"),
        ];
        checks.into_iter().find(|(fine, _)| !fine).map(|(_, fault)| fault)
    }
}
