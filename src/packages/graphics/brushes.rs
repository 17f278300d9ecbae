//! What a drawing call draws with: the device's style under the call's own parameters, recycled over its items.

use super::Options;
use super::parameters::{self, check_family, is_inline, line_types, marks};
use crate::canvas::{Canvas, Colour, Dashes, Mark, Pen, Point, Role, Style};
use crate::eval::prelude::*;
use crate::packages::grdevices::{colours, with_canvas};

/// The element that falls to item `at` when a vector is recycled.
pub fn cycled<T: Copy>(items: &[T], at: usize) -> Option<T> {
    items.get(at.checked_rem(items.len())?).copied()
}

pub struct Brushes {
    style: Style,
    colours: Vec<Colour>,
    backgrounds: Vec<Colour>,
    borders: Vec<Colour>,
    sizes: Vec<f64>,
    widths: Vec<f64>,
    dashes: Vec<Dashes>,
    marks: Vec<Mark>,
    fonts: Vec<f64>,
    densities: Vec<f64>,
    angles: Vec<f64>,
}

/// The device's style, with the parameters that hold for a whole call.
pub fn style(r: &Interp, options: &Options) -> Result<Style> {
    let mut style = with_canvas(r, |canvas| canvas.style)?;
    for arg in options.iter().filter(|arg| is_inline(arg.label()) && !arg.value.is_empty()) {
        if arg.label() == "family" {
            check_family(&arg.value);
        }
        parameters::set(r, &mut style, arg.label(), &arg.value)?;
    }
    Ok(style)
}

/// Draws on the current plot with the parameters in `options`. `work` must not call back into R.
pub fn draw<T>(r: &Interp, options: &Options, work: impl FnOnce(&mut Canvas, &Brushes) -> T) -> Result<T> {
    if with_canvas(r, |canvas| canvas.page.is_none())? {
        bail!("plot.new has not been called yet");
    }
    measure(r, options, work)
}

/// The same for work that needs no plot.
pub fn measure<T>(r: &Interp, options: &Options, work: impl FnOnce(&mut Canvas, &Brushes) -> T) -> Result<T> {
    let brushes = Brushes::new(r, options)?;
    with_canvas(r, |canvas| {
        let before = std::mem::replace(&mut canvas.style, brushes.style);
        let result = work(canvas, &brushes);
        canvas.style = before;
        result
    })
}

impl Brushes {
    pub fn new(r: &Interp, options: &Options) -> Result<Brushes> {
        let given = |name| options.get(name).unwrap_or(&Value::Null);
        let border = given("border");
        Ok(Brushes {
            style: style(r, options)?,
            colours: colours(r, given("col"))?,
            backgrounds: colours(r, given("bg"))?,
            borders: if border.is_false() { vec![Colour::CLEAR] } else { colours(r, border)? },
            sizes: options.reals("cex")?,
            widths: options.reals("lwd")?,
            dashes: line_types(given("lty"))?,
            marks: marks(given("pch"))?,
            fonts: options.reals("font")?,
            densities: options.reals("density")?,
            angles: options.reals("angle")?,
        })
    }

    pub fn pen(&self, at: usize) -> Pen {
        Pen {
            colour: cycled(&self.colours, at).unwrap_or(self.style.colour),
            width: cycled(&self.widths, at).unwrap_or(self.style.line_width),
            dashes: cycled(&self.dashes, at).unwrap_or(self.style.dashes),
            cap: self.style.cap,
        }
    }

    /// The pen for the outline of a shape.
    pub fn border(&self, at: usize) -> Pen {
        self.pen(at).coloured(cycled(&self.borders, at).unwrap_or(self.style.foreground))
    }

    /// The look of text, where it differs from `usual`.
    pub fn role(&self, at: usize, usual: Role) -> Role {
        let known = |numbers| cycled(numbers, at).filter(|number: &f64| number.is_finite());
        Role {
            size: known(&self.sizes).unwrap_or(usual.size),
            colour: cycled(&self.colours, at).unwrap_or(usual.colour),
            font: known(&self.fonts).map_or(usual.font, |font| font as i32),
        }
    }

    /// Draws a plotting symbol.
    pub fn mark(&self, canvas: &mut Canvas, at: usize, centre: Point) {
        let (mark, size) = (cycled(&self.marks, at).unwrap_or(self.style.mark), cycled(&self.sizes, at).unwrap_or(1.0));
        canvas.mark(mark, centre, size, self.pen(at), cycled(&self.backgrounds, at).unwrap_or(Colour::CLEAR));
    }

    /// Draws a polygon, filled or shaded with `col` and outlined with `border`.
    pub fn shape(&self, canvas: &mut Canvas, at: usize, corners: &[Point]) {
        let (mut fill, mut border) = (cycled(&self.colours, at).unwrap_or(Colour::CLEAR), self.border(at));
        if let Some(density) = cycled(&self.densities, at).filter(|&density| density >= 0.0) {
            let pen = self.pen(at).coloured(if fill.is_visible() { fill } else { self.style.foreground });
            if density > 0.0 {
                canvas.hatch(corners, density, cycled(&self.angles, at).unwrap_or(45.0), pen);
            }
            (fill, border) = (Colour::CLEAR, if self.borders.is_empty() { pen } else { border });
        }
        canvas.polygon(corners, fill, border);
    }

    /// Draws a shape between two opposite corners in user coordinates.
    pub fn rectangle(&self, canvas: &mut Canvas, at: usize, [left, bottom, right, top]: [f64; 4]) {
        let corners = [(left, bottom), (right, bottom), (right, top), (left, top)].map(|(x, y)| canvas.place(x, y));
        self.shape(canvas, at, &corners);
    }
}
