//! The graphical parameters that one drawing call may change for its own duration.

use super::{Cap, Colour, Dashes, Mark, Pen};

/// The region that drawing is confined to: R's `xpd`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clipping {
    Plot,
    Figure,
    Device,
}

/// The look of one kind of text.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    /// Relative to the base size.
    pub size: f64,
    pub colour: Colour,
    pub font: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub colour: Colour,
    pub foreground: Colour,
    pub background: Colour,
    pub line_width: f64,
    pub dashes: Dashes,
    pub cap: Cap,
    pub mark: Mark,
    pub clipping: Clipping,
    /// R's `cex`: the base size of text and symbols, relative to `point_size`.
    pub magnification: f64,
    pub point_size: f64,
    pub font: i32,
    pub line_spacing: f64,
    pub justification: f64,
    pub text_degrees: f64,
    pub axis: Role,
    pub label: Role,
    pub main: Role,
    pub sub: Role,
    pub annotate: bool,
    /// The letter whose shape the frame has.
    pub frame: char,
    /// The margin lines of an axis's title, labels and line.
    pub axis_lines: [f64; 3],
    /// R's `las`: labels run along the axis (0), level (1), across it (2) or upright (3).
    pub label_direction: i32,
    /// R's `lab`: the intervals wanted on each axis, and a length that R ignores too.
    pub intervals: [i32; 3],
    /// The length of a tick as a share of the plot region; if NaN, `tick_lines` applies.
    pub tick_share: f64,
    pub tick_lines: f64,
    /// For x and y: `r` leaves room around the data, `i` does not.
    pub axis_fit: [char; 2],
    /// For x and y: `n` hides the axis.
    pub axis_kind: [char; 2],
    /// How far text stands above the bottom of its margin line, in lines.
    pub baseline_bias: f64,
}

impl Style {
    pub(super) fn new(point_size: f64, background: Colour) -> Style {
        let plain = Role { size: 1.0, colour: Colour::BLACK, font: 1 };
        Style {
            colour: Colour::BLACK,
            foreground: Colour::BLACK,
            background,
            line_width: 1.0,
            dashes: Dashes::Solid,
            cap: Cap::Round,
            mark: Mark::Shape(1),
            clipping: Clipping::Plot,
            magnification: 1.0,
            point_size,
            font: 1,
            line_spacing: 1.0,
            justification: 0.5,
            text_degrees: 0.0,
            axis: plain,
            label: plain,
            main: Role { size: 1.2, font: 2, ..plain },
            sub: plain,
            annotate: true,
            frame: 'o',
            axis_lines: [3.0, 1.0, 0.0],
            label_direction: 0,
            intervals: [5, 5, 7],
            tick_share: f64::NAN,
            tick_lines: -0.5,
            axis_fit: ['r'; 2],
            axis_kind: ['s'; 2],
            baseline_bias: 0.2,
        }
    }

    pub fn pen(&self) -> Pen {
        Pen { colour: self.colour, width: self.line_width, dashes: self.dashes, cap: self.cap }
    }

    /// The look of ordinary text.
    pub fn text(&self) -> Role {
        Role { size: 1.0, colour: self.colour, font: self.font }
    }

    /// The intervals wanted between ticks in direction 0 (x) or 1 (y).
    pub fn intervals(&self, direction: usize) -> usize {
        self.intervals[direction].clamp(1, 1000) as usize
    }
}
