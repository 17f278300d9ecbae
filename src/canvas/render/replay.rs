//! Replays a display list through plotters onto a [`Surface`].
//!
//! plotters has whole-number coordinates, moves outlying points onto its border and draws only solid lines. So its
//! unit here is a hundredth of a point, its area reaches well beyond the page, and lines are clipped and dashed first.

use crate::canvas::geometry::{clip_line, clip_polygon, dash};
use crate::canvas::{Cap, Colour, Dashes, Item, Page, Pen, Point, Rect, Run};
use plotters::coord::Shift;
use plotters::prelude::{Circle, DrawingArea, IntoDrawingArea, PathElement, Polygon, RGBAColor, ShapeStyle};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, DrawingBackend, DrawingErrorKind};
use std::cell::RefCell;
use std::convert::Infallible;
use std::f64::consts::TAU;

pub const DOTS_PER_INCH: f64 = 7200.0;
/// How far the drawing area reaches beyond the page, in dots.
const APRON: i32 = 72_000;
/// A circle wider than this many inches is clipped as a polygon.
const LARGE_RADIUS: f64 = 1.0;

/// A position in dots from the bottom left corner of the page.
pub type Dot = (i32, i32);

pub fn dots(inches: f64) -> i32 {
    (inches * DOTS_PER_INCH).round() as i32
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Fill(Colour),
    /// With its width in dots.
    Stroke(Colour, u32),
}

/// What a file format must be able to draw.
pub trait Surface {
    fn clip(&mut self, region: Rect);
    fn cap(&mut self, cap: Cap);
    fn path(&mut self, points: &[Dot], ink: Ink);
    fn circle(&mut self, centre: Dot, radius: u32, ink: Ink);
    fn text(&mut self, run: &Run);
}

struct Backend<'a, 's> {
    surface: &'a RefCell<&'s mut dyn Surface>,
    size: (u32, u32),
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

fn ink(style: &impl BackendStyle, filled: bool) -> Ink {
    let BackendColor { alpha, rgb: (red, green, blue) } = style.color();
    let colour = Colour([red, green, blue, (alpha * 255.0).round() as u8]);
    if filled { Ink::Fill(colour) } else { Ink::Stroke(colour, style.stroke_width()) }
}

impl Backend<'_, '_> {
    fn path(&mut self, points: impl IntoIterator<Item = BackendCoord>, ink: Ink) -> Drawn {
        let points: Vec<Dot> = points.into_iter().map(|(x, y)| (x - APRON, y - APRON)).collect();
        self.surface.borrow_mut().path(&points, ink);
        Ok(())
    }
}

impl DrawingBackend for Backend<'_, '_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_circle(point, 1, &colour, true)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, points: I, style: &S) -> Drawn {
        self.path(points, ink(style, false))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, points: I, style: &S) -> Drawn {
        self.path(points, ink(style, true))
    }

    fn draw_circle<S: BackendStyle>(&mut self, (x, y): BackendCoord, radius: u32, style: &S, filled: bool) -> Drawn {
        self.surface.borrow_mut().circle((x - APRON, y - APRON), radius, ink(style, filled));
        Ok(())
    }
}

struct Player<'a, 's> {
    area: DrawingArea<Backend<'a, 's>, Shift>,
    surface: &'a RefCell<&'s mut dyn Surface>,
    /// The clipping region with room to spare, so that no cut end of a thick line shows.
    reach: Rect,
}

fn position(point: &Point) -> BackendCoord {
    (dots(point.x).saturating_add(APRON), dots(point.y).saturating_add(APRON))
}

fn style(Colour([red, green, blue, alpha]): Colour, width: Option<f64>) -> ShapeStyle {
    let color = RGBAColor(red, green, blue, f64::from(alpha) / 255.0);
    ShapeStyle {
        color,
        filled: width.is_none(),
        stroke_width: dots(width.unwrap_or(0.0).clamp(0.1, 1e3) / 96.0) as u32,
    }
}

// The backend cannot fail, so the results of drawing are dropped.
impl Player<'_, '_> {
    fn stroke(&self, points: &[Point], pen: &Pen) {
        self.surface.borrow_mut().cap(pen.cap);
        let style = style(pen.colour, Some(pen.width));
        for stretch in clip_line(points, self.reach) {
            dash(&stretch, pen, &mut |dash| {
                self.area.draw(&PathElement::new(dash.iter().map(position).collect::<Vec<_>>(), style)).ok();
            });
        }
    }

    fn polygon(&self, points: &[Point], fill: Colour, pen: &Pen) {
        if fill.is_visible() {
            let inside = points.iter().all(|&point| self.reach.contains(point));
            let shown = if inside { points } else { &clip_polygon(points, self.reach) };
            self.area.draw(&Polygon::new(shown.iter().map(position).collect::<Vec<_>>(), style(fill, None))).ok();
        }
        if pen.is_visible() {
            self.stroke(&[points, &points[..1]].concat(), pen);
        }
    }

    fn circle(&self, centre: Point, radius: f64, fill: Colour, pen: &Pen) {
        if radius > LARGE_RADIUS || matches!(pen.dashes, Dashes::Pattern(_)) {
            let corner = |step| centre + Point::polar(radius, TAU * f64::from(step) / 180.0);
            return self.polygon(&(0..180).map(corner).collect::<Vec<_>>(), fill, pen);
        }
        for (visible, colour, width) in
            [(fill.is_visible(), fill, None), (pen.is_visible(), pen.colour, Some(pen.width))]
        {
            if visible && self.reach.grown(radius).contains(centre) {
                self.area.draw(&Circle::new(position(&centre), dots(radius), style(colour, width))).ok();
            }
        }
    }
}

pub fn replay(page: &Page, surface: &mut dyn Surface) {
    let surface = &RefCell::new(surface);
    let side = |inches| dots(inches).saturating_add(2 * APRON) as u32;
    let area = Backend { surface, size: (side(page.width), side(page.height)) }.into_drawing_area();
    let mut player = Player { area, surface, reach: page.bounds() };
    player.polygon(&page.bounds().corners(), page.background, &Pen::NONE);
    for item in &page.items {
        match item {
            Item::Clip(region) => {
                let region = region.intersection(page.bounds());
                player.reach = region.grown(0.25);
                surface.borrow_mut().clip(region);
            }
            Item::Line { points, pen } => player.stroke(points, pen),
            Item::Polygon { points, fill, pen } => player.polygon(points, *fill, pen),
            Item::Circle { centre, radius, fill, pen } => player.circle(*centre, *radius, *fill, pen),
            // plotters turns text by right angles only.
            Item::Text(run) if page.bounds().grown(50.0).contains(run.start) => surface.borrow_mut().text(run),
            Item::Text(_) => {}
        }
    }
}
