//! Writes a page as SVG. Text stays text.

use super::replay::{Dot, Ink, Surface, dots, replay};
use crate::canvas::{Cap, Colour, Page, Rect, Run};
use std::hash::{BuildHasher, BuildHasherDefault};

pub fn svg(page: &Page) -> String {
    let (width, height) = (points(dots(page.width)), points(dots(page.height)));
    let text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}pt\" height=\"{height}pt\" \
         viewBox=\"0 0 {width} {height}\" fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\" \
         font-family=\"Helvetica, Arial, sans-serif\">\n<g>\n"
    );
    let mut writer = Writer { text, height: dots(page.height), cap: Cap::Round, clips: Vec::new() };
    replay(page, &mut writer);
    writer.text + "</g>\n</svg>\n"
}

struct Writer {
    text: String,
    height: i32,
    cap: Cap,
    /// The clipping regions defined so far.
    clips: Vec<u64>,
}

fn points(dots: i32) -> f64 {
    f64::from(dots) / 100.0
}

fn paint(property: &str, colour: Colour) -> String {
    let opacity =
        if colour.is_opaque() { String::new() } else { format!(" {property}-opacity=\"{:.3}\"", colour.shares()[3]) };
    format!("{property}=\"{}\"{opacity}", colour.hex(false))
}

fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), " ")
}

impl Writer {
    fn position(&self, (x, y): Dot) -> (f64, f64) {
        (points(x), points(self.height - y))
    }

    fn attributes(&self, ink: Ink) -> String {
        let cap = ["", " stroke-linecap=\"butt\"", " stroke-linecap=\"square\""][self.cap as usize];
        match ink {
            Ink::Fill(colour) => paint("fill", colour),
            Ink::Stroke(colour, width) => {
                format!("{} stroke-width=\"{}\"{cap}", paint("stroke", colour), points(width as i32))
            }
        }
    }
}

impl Surface for Writer {
    fn clip(&mut self, region: Rect) {
        // A region is named after its shape, so that figures set in one web page cannot take each other's.
        let edges @ [left, right, bottom, top] = region.edges().map(dots);
        let name = BuildHasherDefault::<rustc_hash::FxHasher>::default().hash_one((edges, self.height));
        self.text += "</g>\n";
        if !self.clips.contains(&name) {
            self.clips.push(name);
            let ((x, y), width, height) = (self.position((left, top)), points(right - left), points(top - bottom));
            self.text += &format!(
                "<clipPath id=\"c{name:x}\">\
                 <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"/></clipPath>\n"
            );
        }
        self.text += &format!("<g clip-path=\"url(#c{name:x})\">\n");
    }

    fn cap(&mut self, cap: Cap) {
        self.cap = cap;
    }

    fn path(&mut self, points: &[Dot], ink: Ink) {
        let corners: Vec<String> =
            points.iter().map(|&point| self.position(point)).map(|(x, y)| format!("{x},{y}")).collect();
        let element = if matches!(ink, Ink::Fill(_)) { "polygon" } else { "polyline" };
        self.text += &format!("<{element} points=\"{}\" {}/>\n", corners.join(" "), self.attributes(ink));
    }

    fn circle(&mut self, centre: Dot, radius: u32, ink: Ink) {
        let ((x, y), radius) = (self.position(centre), points(radius as i32));
        self.text += &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" {}/>\n", self.attributes(ink));
    }

    fn text(&mut self, run: &Run) {
        let ((x, y), font) = (self.position((dots(run.start.x), dots(run.start.y))), run.font);
        let turn = if run.degrees == 0.0 {
            String::new()
        } else {
            format!(" transform=\"rotate({:.2} {x} {y})\"", -run.degrees)
        };
        let weight = if font.face.bold { " font-weight=\"bold\"" } else { "" };
        let slant = if font.face.italic { " font-style=\"italic\"" } else { "" };
        self.text += &format!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{:.2}\" textLength=\"{:.2}\" lengthAdjust=\"spacingAndGlyphs\" \
             xml:space=\"preserve\" {}{weight}{slant}{turn}>{}</text>\n",
            font.size,
            72.0 * font.width(&run.text),
            paint("fill", run.colour),
            escaped(&run.text)
        );
    }
}
