//! Draws a page as antialiased pixels.

use super::outline::outline;
use super::replay::{DOTS_PER_INCH, Dot, Ink, Surface, replay};
use crate::canvas::{Cap, Colour, Page, Rect, Run};
use std::io::{Error, Result};
use tiny_skia::{FillRule, LineCap, LineJoin, Mask, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

/// An image, by rows from the top.
pub struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
    pub(super) per_inch: f64,
}

/// Renders a page at so many pixels to the inch, over a `backdrop` that shows where the page is transparent.
pub fn pixels(page: &Page, per_inch: f64, backdrop: Colour) -> Result<Pixels> {
    let [width, height] = [page.width, page.height].map(|inches| (inches * per_inch).round() as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| Error::other("invalid size for an image"))?;
    let [red, green, blue, alpha] = backdrop.0;
    pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, alpha));
    let window = [0.0, width as f32, 0.0, height as f32];
    let mut raster = Raster { pixmap, per_inch: per_inch as f32, window, mask: None, cap: LineCap::Round };
    replay(page, &mut raster);
    Ok(Pixels { width, height, rgba: raster.pixmap.take_demultiplied(), per_inch })
}

struct Raster {
    pixmap: Pixmap,
    per_inch: f32,
    /// The clipping region in whole pixels: left, right, top, bottom.
    window: [f32; 4],
    /// The window as tiny-skia wants it, made when a shape first crosses its edge.
    mask: Option<Mask>,
    cap: LineCap,
}

impl Raster {
    fn length(&self, dots: f32) -> f32 {
        dots * self.per_inch / DOTS_PER_INCH as f32
    }

    fn pixel(&self, (x, y): Dot) -> (f32, f32) {
        (self.length(x as f32), self.pixmap.height() as f32 - self.length(y as f32))
    }

    fn window_mask(&self) -> Option<Mask> {
        let mut mask = Mask::new(self.pixmap.width(), self.pixmap.height())?;
        let [left, right, top, bottom] = self.window.map(|edge| edge as usize);
        let rows = mask.data_mut().chunks_mut(self.pixmap.width() as usize);
        rows.take(bottom).skip(top).for_each(|row| row[left..right].fill(255));
        Some(mask)
    }

    fn paint(&mut self, path: &Path, ink: Ink) {
        let (Colour([red, green, blue, alpha]), width) = match ink {
            Ink::Fill(colour) => (colour, 0.0),
            Ink::Stroke(colour, width) => (colour, self.length(width as f32)),
        };
        let (bounds, [left, right, top, bottom]) = (path.bounds(), self.window);
        let clearances = [bounds.left() - left, right - bounds.right(), bounds.top() - top, bottom - bounds.bottom()];
        let crosses = clearances.iter().any(|&clearance| clearance < width);
        if crosses && self.mask.is_none() {
            self.mask = self.window_mask();
        }
        let (mask, mut paint) = (self.mask.as_ref().filter(|_| crosses), Paint::default());
        paint.set_color_rgba8(red, green, blue, alpha);
        if let Ink::Fill(_) = ink {
            self.pixmap.fill_path(path, &paint, FillRule::Winding, Transform::identity(), mask);
        } else {
            let stroke = Stroke { width, line_cap: self.cap, line_join: LineJoin::Round, ..Stroke::default() };
            self.pixmap.stroke_path(path, &paint, &stroke, Transform::identity(), mask);
        }
    }
}

impl Surface for Raster {
    fn clip(&mut self, region: Rect) {
        let (width, height) = (self.pixmap.width() as f32, self.pixmap.height() as f32);
        let [left, right, bottom, top] = region.edges().map(|inches| inches as f32 * self.per_inch);
        let [left, right] = [left.floor(), right.ceil()].map(|x| x.clamp(0.0, width));
        let [top, bottom] = [top.ceil(), bottom.floor()].map(|y| (height - y).clamp(0.0, height));
        (self.window, self.mask) = ([left, right, top, bottom], None);
    }

    fn cap(&mut self, cap: Cap) {
        self.cap = [LineCap::Round, LineCap::Butt, LineCap::Square][cap as usize];
    }

    fn path(&mut self, points: &[Dot], ink: Ink) {
        // Level and upright edges are moved onto the pixel grid, so that axes are sharp and tiles leave no seams.
        let is_square =
            points.len() <= 5 && points.windows(2).all(|pair| pair[0].0 == pair[1].0 || pair[0].1 == pair[1].1);
        let snap = |at: f32| match ink {
            _ if !is_square => at,
            Ink::Stroke(_, width) if self.length(width as f32).round().max(1.0) % 2.0 == 1.0 => at.floor() + 0.5,
            _ => at.round(),
        };
        let mut builder = PathBuilder::with_capacity(points.len(), points.len());
        for (x, y) in points.iter().map(|&point| self.pixel(point)) {
            if builder.is_empty() { builder.move_to(snap(x), snap(y)) } else { builder.line_to(snap(x), snap(y)) }
        }
        if let Some(path) = builder.finish() {
            self.paint(&path, ink);
        }
    }

    /// Scatter plots are mostly circles, so these are shaded directly, from each pixel's distance to the centre.
    fn circle(&mut self, centre: Dot, radius: u32, ink: Ink) {
        let ((x, y), radius) = (self.pixel(centre), self.length(radius as f32));
        let (Colour([red, green, blue, alpha]), inner, outer) = match ink {
            Ink::Fill(colour) => (colour, -1.0, radius),
            Ink::Stroke(colour, width) => {
                let half = self.length(width as f32) / 2.0;
                (colour, radius - half, radius + half)
            }
        };
        let ([left, right, top, bottom], stride) = (self.window, self.pixmap.width() as usize);
        let span = |centre: f32, low: f32, high: f32| {
            (centre - outer).clamp(low, high) as usize..(centre + outer + 1.0).clamp(low, high) as usize
        };
        let (columns, data) = (span(x, left, right), self.pixmap.data_mut());
        for row in span(y, top, bottom) {
            let pixels = data[4 * (row * stride + columns.start)..].chunks_exact_mut(4);
            for (column, pixel) in columns.clone().zip(pixels) {
                let (across, down) = (column as f32 + 0.5 - x, row as f32 + 0.5 - y);
                let distance = (across * across + down * down).sqrt();
                let covered = (outer - distance + 0.5).clamp(0.0, 1.0) - (inner - distance + 0.5).clamp(0.0, 1.0);
                let weight = (covered * f32::from(alpha) + 0.5) as u32;
                for (channel, level) in pixel.iter_mut().zip([red, green, blue, 255]) {
                    *channel = ((u32::from(level) * weight + u32::from(*channel) * (255 - weight) + 127) / 255) as u8;
                }
            }
        }
    }

    fn text(&mut self, run: &Run) {
        let to_pixels = Transform::from_row(self.per_inch, 0.0, 0.0, -self.per_inch, 0.0, self.pixmap.height() as f32);
        if let Some(path) = outline(run).and_then(|path| path.transform(to_pixels)) {
            self.paint(&path, Ink::Fill(run.colour));
        }
    }
}
