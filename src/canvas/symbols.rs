//! Plotting symbols.

use super::{Anchor, Canvas, Colour, Label, Pen, Point, Role};
use std::f64::consts::SQRT_2;

/// R's `pch`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    None,
    /// From 0 to 25.
    Shape(u8),
    Character(char),
}

/// Outlines, in radii of the circle. The filled shapes have about the circle's area.
type Outline = &'static [(f64, f64)];
const SQUARE: Outline = &[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
const DIAMOND: Outline = &[(-1.0, 0.0), (0.0, -1.0), (1.0, 0.0), (0.0, 1.0)];
const TRIANGLE: Outline = &[(0.0, 1.555), (1.347, -0.778), (-1.347, -0.778)];
const STAR_HALF: Outline = &[(0.0, 1.555), (1.347, -1.166), (-1.347, -1.166)];
const WEDGE: Outline = &[(0.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];

impl Canvas {
    /// Draws a symbol `size` times the base size. `fill` is for the shapes from 21 up.
    pub fn mark(&mut self, mark: Mark, centre: Point, size: f64, pen: Pen, fill: Colour) {
        let (radius, pen) = (0.1875 * self.character().y * size, pen.solid());
        let shape = match mark {
            Mark::None => return,
            Mark::Shape(shape) => shape,
            Mark::Character('.') => {
                let half = size * self.style.magnification / 144.0;
                return self.outline(SQUARE, centre, half, pen.colour, Pen::NONE);
            }
            Mark::Character(character) => {
                let lettering = self.lettering(Role { size, colour: pen.colour, font: self.style.font });
                return self.text(&Label::Plain(character.into()), centre, Anchor::CENTRE, &lettering);
            }
        };
        let (fill, border) = match shape {
            ..=14 => (Colour::CLEAR, pen),
            15..=18 => (pen.colour, Pen::NONE),
            19 | 20 => (pen.colour, pen),
            _ => (fill, pen),
        };
        let outlines: &[(Outline, f64)] = match shape {
            0 | 7 | 12 | 15 => &[(SQUARE, 1.0)],
            2 | 17 | 24 => &[(TRIANGLE, 1.0)],
            5 | 9 => &[(DIAMOND, SQRT_2)],
            6 | 25 => &[(TRIANGLE, -1.0)],
            11 => &[(STAR_HALF, 1.0), (STAR_HALF, -1.0)],
            14 => &[(SQUARE, 1.0), (WEDGE, 1.0)],
            18 => &[(DIAMOND, 1.0)],
            22 => &[(SQUARE, 0.886)],
            23 => &[(DIAMOND, 1.253)],
            _ => &[],
        };
        for (outline, scale) in outlines {
            self.outline(outline, centre, radius * scale, fill, border);
        }
        if matches!(shape, 1 | 10 | 13 | 16 | 19..=21) {
            self.circle(centre, if shape == 20 { radius * 2.0 / 3.0 } else { radius }, fill, border);
        }
        let crosses: &[(f64, f64)] = match shape {
            3 | 9 => &[(SQRT_2, 0.0)],
            4 | 7 | 13 => &[(1.0, 1.0)],
            8 => &[(SQRT_2, 0.0), (1.0, 1.0)],
            10 | 12 => &[(1.0, 0.0)],
            _ => &[],
        };
        for arm in crosses.iter().flat_map(|&(x, y)| [Point::new(x, y), Point::new(-y, x)]) {
            self.line(&[centre - arm * radius, centre + arm * radius], pen);
        }
    }

    fn outline(&mut self, outline: Outline, centre: Point, scale: f64, fill: Colour, pen: Pen) {
        let corners: Vec<Point> = outline.iter().map(|&(x, y)| centre + Point::new(x, y) * scale).collect();
        self.polygon(&corners, fill, pen);
    }
}
