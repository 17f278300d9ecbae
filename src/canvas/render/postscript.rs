//! Writes pages as PostScript. Text becomes outlines, and a translucent colour becomes what it looks like on white.

use super::outline::outline;
use super::replay::{DOTS_PER_INCH, Dot, Ink, Surface, dots, replay};
use crate::canvas::{Cap, Colour, Page, Rect, Run};
use tiny_skia::{PathSegment, Point};

/// A single page is encapsulated, so that it can be placed in a document.
pub fn postscript(pages: &[Page]) -> String {
    let [width, height] =
        pages.first().map_or([0.0; 2], |page| [page.width, page.height].map(|side| (72.0 * side).ceil()));
    let (kind, paper) = match pages {
        [_] => (" EPSF-3.0", String::new()),
        _ => ("", format!("<< /PageSize [{width} {height}] >> setpagedevice\n")),
    };
    let mut writer = Writer {
        text: format!(
            "%!PS-Adobe-3.0{kind}\n%%BoundingBox: 0 0 {width} {height}\n%%Pages: {}\n%%EndComments\n\
             /m /moveto load def /l /lineto load def /c /curveto load def\n%%EndProlog\n{paper}",
            pages.len()
        ),
        cap: Cap::Round,
    };
    for (page, number) in pages.iter().zip(1..) {
        writer.text +=
            &format!("%%Page: {number} {number}\ngsave 72 {DOTS_PER_INCH} div dup scale 1 setlinejoin gsave\n");
        replay(page, &mut writer);
        writer.text += "grestore grestore showpage\n";
    }
    writer.text + "%%EOF\n"
}

struct Writer {
    text: String,
    cap: Cap,
}

impl Writer {
    fn paint(&mut self, ink: Ink) {
        let (colour, operation): (Colour, _) = match ink {
            Ink::Fill(colour) => (colour, "fill".to_owned()),
            Ink::Stroke(colour, width) => {
                (colour, format!("{width} setlinewidth {} setlinecap stroke", [1, 0, 2][self.cap as usize]))
            }
        };
        let [red, green, blue, alpha] = colour.shares();
        let [red, green, blue] = [red, green, blue].map(|share| 1.0 - alpha * (1.0 - share));
        self.text += &format!("{red:.3} {green:.3} {blue:.3} setrgbcolor {operation}\n");
    }
}

impl Surface for Writer {
    fn clip(&mut self, region: Rect) {
        let [left, right, bottom, top] = region.edges().map(dots);
        self.text += &format!("grestore gsave {left} {bottom} {} {} rectclip\n", right - left, top - bottom);
    }

    fn cap(&mut self, cap: Cap) {
        self.cap = cap;
    }

    fn path(&mut self, points: &[Dot], ink: Ink) {
        for (at, (x, y)) in points.iter().enumerate() {
            self.text += &format!("{x} {y} {}\n", if at == 0 { 'm' } else { 'l' });
        }
        self.paint(ink);
    }

    fn circle(&mut self, (x, y): Dot, radius: u32, ink: Ink) {
        self.text += &format!("{x} {y} {radius} 0 360 arc ");
        self.paint(ink);
    }

    fn text(&mut self, run: &Run) {
        let Some(shape) = outline(run) else { return };
        let shown = |point: Point| format!("{} {}", dots(point.x.into()), dots(point.y.into()));
        let towards = |from: Point, to: Point| Point::from_xy((from.x + 2.0 * to.x) / 3.0, (from.y + 2.0 * to.y) / 3.0);
        let curve = |points: [Point; 3]| (points[2], format!("{} c\n", points.map(shown).join(" ")));
        let mut here = Point::zero();
        for segment in shape.segments() {
            let (end, step) = match segment {
                PathSegment::MoveTo(end) => (end, format!("{} m\n", shown(end))),
                PathSegment::LineTo(end) => (end, format!("{} l\n", shown(end))),
                PathSegment::QuadTo(control, end) => curve([towards(here, control), towards(end, control), end]),
                PathSegment::CubicTo(first, second, end) => curve([first, second, end]),
                PathSegment::Close => (here, "closepath\n".into()),
            };
            here = end;
            self.text += &step;
        }
        self.paint(Ink::Fill(run.colour));
    }
}
