//! Labels: plain text of one or more lines, or a formula, set in type and placed on the page.

use super::{Colour, Face, Font, Math, Point, Rect};

#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    Plain(String),
    Math(Math),
}

impl From<&str> for Label {
    fn from(text: &str) -> Label {
        Label::Plain(text.to_owned())
    }
}

/// How a label is written.
#[derive(Clone, Copy, Debug)]
pub struct Lettering {
    pub font: Font,
    pub colour: Colour,
    /// The distance between baselines.
    pub leading: f64,
    pub degrees: f64,
}

/// Which point of a label lies at the place given for it, in shares of its width and height.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub x: f64,
    /// `None` for the middle of the ink.
    pub y: Option<f64>,
}

impl Anchor {
    pub const CENTRE: Anchor = Anchor { x: 0.5, y: None };

    pub fn new(x: f64, y: f64) -> Anchor {
        Anchor { x, y: Some(y) }
    }
}

/// Text and ruled lines, measured from the left end of the baseline.
#[derive(Clone, Debug, Default)]
pub struct Typeset {
    pub width: f64,
    pub ascent: f64,
    pub descent: f64,
    pub(super) runs: Vec<(Point, String, Font)>,
    pub(super) rules: Vec<Vec<Point>>,
}

impl Typeset {
    pub(super) fn word(text: &str, font: Font) -> Typeset {
        let (ascent, descent) = font.reach(text);
        let runs = vec![(Point::default(), text.to_owned(), font)];
        Typeset { width: font.width(text), ascent, descent, runs, rules: Vec::new() }
    }

    pub fn height(&self) -> f64 {
        self.ascent + self.descent
    }

    /// Adds a part with its origin at (x, y), growing to hold it.
    pub(super) fn put(&mut self, part: Typeset, x: f64, y: f64) {
        let shift = Point::new(x, y);
        self.width = self.width.max(x + part.width);
        self.ascent = self.ascent.max(y + part.ascent);
        self.descent = self.descent.max(part.descent - y);
        self.runs.extend(part.runs.into_iter().map(|(start, text, font)| (start + shift, text, font)));
        self.rules.extend(part.rules.into_iter().map(|rule| rule.into_iter().map(|point| point + shift).collect()));
    }

    pub(super) fn rule(&mut self, points: Vec<Point>) {
        let bounds = Rect::around(&points);
        self.width = self.width.max(bounds.right);
        self.ascent = self.ascent.max(bounds.top);
        self.descent = self.descent.max(-bounds.bottom);
        self.rules.push(points);
    }
}

impl Label {
    pub fn is_empty(&self) -> bool {
        matches!(self, Label::Plain(text) if text.is_empty())
    }

    pub fn measure(&self, lettering: &Lettering) -> Typeset {
        self.typeset(lettering, Anchor::new(0.0, 0.0)).0
    }

    /// The label in type, and where its anchor is. Plain text counts as high as a capital, whatever its letters.
    pub(super) fn typeset(&self, lettering: &Lettering, anchor: Anchor) -> (Typeset, Point) {
        let font = lettering.font;
        let set = match self {
            Label::Math(formula) => formula.typeset(Font { face: Face::default(), ..font }),
            Label::Plain(text) if anchor.y.is_none() && !text.contains('\n') => Typeset::word(text, font),
            Label::Plain(text) => {
                let width = text.split('\n').map(|line| font.width(line)).fold(0.0, f64::max);
                let mut set = Typeset::default();
                for (index, line) in text.rsplit('\n').enumerate() {
                    let line = Typeset { ascent: font.capital_height(), descent: 0.0, ..Typeset::word(line, font) };
                    let indent = anchor.x * (width - line.width);
                    set.put(line, indent, index as f64 * lettering.leading);
                }
                Typeset { width, ..set }
            }
        };
        let anchor = Point::new(anchor.x * set.width, anchor.y.unwrap_or(0.5) * set.height() - set.descent);
        (set, anchor)
    }
}
