//! The display list: what one page holds, in inches.

use super::{Colour, Font};
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Point {
        Point { x, y }
    }

    /// The point at `radius` from the origin and `angle` radians from the x axis.
    pub fn polar(radius: f64, angle: f64) -> Point {
        Point::new(radius * angle.cos(), radius * angle.sin())
    }

    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    pub fn rotated(self, degrees: f64) -> Point {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Point::new(self.x * cos - self.y * sin, self.x * sin + self.y * cos)
    }

    /// The point a `share` of the way to `other`.
    pub fn towards(self, other: Point, share: f64) -> Point {
        self + (other - self) * share
    }
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;
    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Point;
    fn mul(self, factor: f64) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
    pub top: f64,
}

impl Rect {
    pub const UNIT: Rect = Rect::new([0.0, 1.0, 0.0, 1.0]);

    pub const fn new([left, right, bottom, top]: [f64; 4]) -> Rect {
        Rect { left, right, bottom, top }
    }

    /// The smallest rectangle that holds the points.
    pub fn around(points: &[Point]) -> Rect {
        let none = Rect::new([f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY, f64::NEG_INFINITY]);
        points
            .iter()
            .fold(none, |r, p| Rect::new([r.left.min(p.x), r.right.max(p.x), r.bottom.min(p.y), r.top.max(p.y)]))
    }

    pub fn edges(self) -> [f64; 4] {
        [self.left, self.right, self.bottom, self.top]
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.top - self.bottom
    }

    /// The point at these shares of the width and height.
    pub fn at(self, x: f64, y: f64) -> Point {
        Point::new(self.left + x * self.width(), self.bottom + y * self.height())
    }

    /// Anticlockwise from the bottom left.
    pub fn corners(self) -> [Point; 4] {
        let Rect { left, right, bottom, top } = self;
        [Point::new(left, bottom), Point::new(right, bottom), Point::new(right, top), Point::new(left, top)]
    }

    /// The part that `shares` gives in fractions of this rectangle.
    pub fn part(self, shares: Rect) -> Rect {
        let (low, high) = (self.at(shares.left, shares.bottom), self.at(shares.right, shares.top));
        Rect::new([low.x, high.x, low.y, high.y])
    }

    /// The inverse of [`Rect::part`].
    pub fn shares_of(self, whole: Rect) -> Rect {
        let (x, y) = (|x| (x - whole.left) / whole.width(), |y| (y - whole.bottom) / whole.height());
        Rect::new([x(self.left), x(self.right), y(self.bottom), y(self.top)])
    }

    /// Without margins, given in the order bottom, left, top, right.
    pub fn inset(self, [bottom, left, top, right]: [f64; 4]) -> Rect {
        Rect::new([self.left + left, self.right - right, self.bottom + bottom, self.top - top])
    }

    pub fn grown(self, margin: f64) -> Rect {
        self.inset([-margin; 4])
    }

    /// A rectangle of the given size with the same centre.
    pub fn centred(self, width: f64, height: f64) -> Rect {
        let (x, y) = ((self.width() - width) / 2.0, (self.height() - height) / 2.0);
        self.inset([y, x, y, x])
    }

    pub fn contains(self, point: Point) -> bool {
        (self.left..=self.right).contains(&point.x) && (self.bottom..=self.top).contains(&point.y)
    }

    pub fn intersection(self, other: Rect) -> Rect {
        let (left, bottom) = (self.left.max(other.left), self.bottom.max(other.bottom));
        Rect::new([left, self.right.min(other.right).max(left), bottom, self.top.min(other.top).max(bottom)])
    }

    pub fn overlaps(self, other: Rect) -> bool {
        self.left < other.right && other.left < self.right && self.bottom < other.top && other.bottom < self.top
    }
}

/// A line type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dashes {
    Blank,
    Solid,
    /// Lengths drawn and skipped in turn, in line widths. A zero ends the pattern.
    Pattern([u8; 8]),
}

impl Dashes {
    const NAMED: [(&str, Dashes); 7] = [
        ("blank", Dashes::Blank),
        ("solid", Dashes::Solid),
        ("dashed", Dashes::Pattern([4, 4, 0, 0, 0, 0, 0, 0])),
        ("dotted", Dashes::Pattern([1, 3, 0, 0, 0, 0, 0, 0])),
        ("dotdash", Dashes::Pattern([1, 3, 4, 3, 0, 0, 0, 0])),
        ("longdash", Dashes::Pattern([7, 3, 0, 0, 0, 0, 0, 0])),
        ("twodash", Dashes::Pattern([2, 2, 6, 2, 0, 0, 0, 0])),
    ];

    pub fn numbered(number: usize) -> Dashes {
        Self::NAMED[if number == 0 { 0 } else { (number - 1) % 6 + 1 }].1
    }

    /// From a name, or two to eight hexadecimal digits.
    pub fn parse(text: &str) -> Option<Dashes> {
        if let Some((_, dashes)) = Self::NAMED.iter().find(|(name, _)| *name == text) {
            return Some(*dashes);
        }
        let mut lengths = [0; 8];
        for (length, digit) in lengths.iter_mut().zip(text.chars()) {
            *length = digit.to_digit(16).filter(|&length| length > 0)? as u8;
        }
        matches!(text.len(), 2 | 4 | 6 | 8).then_some(Dashes::Pattern(lengths))
    }

    pub fn name(self) -> String {
        match (Self::NAMED.iter().find(|(_, dashes)| *dashes == self), self) {
            (None, Dashes::Pattern(lengths)) => lengths.iter().filter(|&&n| n > 0).map(|n| format!("{n:X}")).collect(),
            (named, _) => named.map_or("", |(name, _)| name).to_owned(),
        }
    }
}

/// How a line ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cap {
    Round,
    Butt,
    Square,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    /// In R's unit, 1/96 inch.
    pub width: f64,
    pub dashes: Dashes,
    pub cap: Cap,
}

impl Pen {
    pub const NONE: Pen = Pen { colour: Colour::CLEAR, width: 1.0, dashes: Dashes::Solid, cap: Cap::Round };

    pub fn is_visible(&self) -> bool {
        self.colour.is_visible() && self.dashes != Dashes::Blank && self.width >= 0.0 && self.width.is_finite()
    }

    pub fn coloured(self, colour: Colour) -> Pen {
        Pen { colour, ..self }
    }

    pub fn solid(self) -> Pen {
        Pen { dashes: Dashes::Solid, ..self }
    }
}

/// One line of text in one font, starting on its baseline.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub text: String,
    pub start: Point,
    pub degrees: f64,
    pub font: Font,
    pub colour: Colour,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// Confines the items that follow.
    Clip(Rect),
    Line {
        points: Vec<Point>,
        pen: Pen,
    },
    Polygon {
        points: Vec<Point>,
        fill: Colour,
        pen: Pen,
    },
    Circle {
        centre: Point,
        radius: f64,
        fill: Colour,
        pen: Pen,
    },
    Text(Run),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    pub width: f64,
    pub height: f64,
    pub background: Colour,
    pub items: Vec<Item>,
}

impl Page {
    pub fn bounds(&self) -> Rect {
        Rect::new([0.0, self.width, 0.0, self.height])
    }
}
