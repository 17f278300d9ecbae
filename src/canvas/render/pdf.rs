//! Writes pages as a PDF document. Text is set in the fonts that every reader has, so nothing is embedded.

use super::outline::outline;
use super::replay::{DOTS_PER_INCH, Dot, Ink, Surface, dots, replay};
use crate::canvas::font::{Source, source};
use crate::canvas::{Cap, Colour, Page, Point, Rect, Run};
use flate2::{Compression, write::ZlibEncoder};
use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Ref, Str};
use std::collections::BTreeSet;
use std::io::{Result, Write};
use tiny_skia::{Path, PathBuilder, PathSegment, Transform};

/// In the order of `Face::index`.
const FONTS: [&str; 5] = ["Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique", "Symbol"];
/// A page of fewer bytes is not worth the time to compress.
const SMALL_PAGE: usize = 1 << 16;

/// What pages refer to by name.
#[derive(Default)]
struct Resources {
    opacities: BTreeSet<u8>,
    /// The radius of each circle, and whether it is filled. A scatter plot repeats one many times.
    circles: BTreeSet<(u32, bool)>,
}

pub struct Document {
    pdf: Pdf,
    pages: Vec<Ref>,
    next: Ref,
    resources: Resources,
}

const CATALOG: Ref = Ref::new(1);
const PAGE_TREE: Ref = Ref::new(2);

impl Default for Document {
    fn default() -> Document {
        Document { pdf: Pdf::new(), pages: Vec::new(), next: Ref::new(3), resources: Resources::default() }
    }
}

fn circle_name((radius, filled): (u32, bool)) -> String {
    format!("{}{radius}", if filled { 'D' } else { 'C' })
}

impl Document {
    pub fn add(&mut self, page: &Page) -> Result<()> {
        let mut writer = Writer { content: Content::new(), resources: &mut self.resources, state: State::default() };
        let scale = 72.0 / DOTS_PER_INCH as f32;
        writer
            .content
            .transform([scale, 0.0, 0.0, scale, 0.0, 0.0])
            .set_line_join(LineJoinStyle::RoundJoin)
            .save_state();
        replay(page, &mut writer);
        writer.content.restore_state();
        let (content, id, content_id) = (writer.content.finish(), self.next.bump(), self.next.bump());
        if content.len() < SMALL_PAGE {
            self.pdf.stream(content_id, &content);
        } else {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&content)?;
            self.pdf.stream(content_id, &encoder.finish()?).filter(Filter::FlateDecode);
        }
        let size = pdf_writer::Rect::new(0.0, 0.0, 72.0 * page.width as f32, 72.0 * page.height as f32);
        self.pdf.page(id).parent(PAGE_TREE).media_box(size).contents(content_id);
        self.pages.push(id);
        Ok(())
    }

    pub fn finish(mut self) -> Vec<u8> {
        let fonts = FONTS.map(|name| (Name(name.as_bytes()), self.next.bump()));
        for (name, id) in fonts {
            let mut font = self.pdf.type1_font(id);
            font.base_font(name);
            if name != Name(b"Symbol") {
                let mut encoding = font.encoding_custom();
                encoding.base_encoding(Name(b"WinAnsiEncoding")).differences().consecutive(b'-', [Name(b"minus")]);
            }
        }
        let (mut opacities, mut circles) = (Vec::new(), Vec::new());
        for &opacity in &self.resources.opacities {
            let (id, alpha) = (self.next.bump(), f32::from(opacity) / 255.0);
            self.pdf.ext_graphics(id).stroking_alpha(alpha).non_stroking_alpha(alpha);
            opacities.push((format!("A{opacity}"), id));
        }
        for &(radius, filled) in &self.resources.circles {
            let (id, mut content, reach) = (self.next.bump(), Content::new(), radius as f32 + 2000.0);
            PathBuilder::from_circle(0.0, 0.0, radius as f32).iter().for_each(|circle| trace(circle, &mut content));
            if filled {
                content.fill_nonzero()
            } else {
                content.stroke()
            };
            self.pdf.form_xobject(id, &content.finish()).bbox(pdf_writer::Rect::new(-reach, -reach, reach, reach));
            circles.push((circle_name((radius, filled)), id));
        }
        let mut tree = self.pdf.pages(PAGE_TREE);
        tree.kids(self.pages.iter().copied()).count(self.pages.len() as i32);
        let mut resources = tree.resources();
        resources.fonts().pairs(fonts);
        resources.ext_g_states().pairs(opacities.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
        resources.x_objects().pairs(circles.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
        resources.finish();
        tree.finish();
        self.pdf.catalog(CATALOG).pages(PAGE_TREE);
        self.pdf.finish()
    }
}

fn trace(path: &Path, content: &mut Content) {
    let mut last = tiny_skia::Point::zero();
    for segment in path.segments() {
        let third = |from: f32, control: f32| (from + 2.0 * control) / 3.0;
        match segment {
            PathSegment::MoveTo(to) => content.move_to(to.x, to.y),
            PathSegment::LineTo(to) => content.line_to(to.x, to.y),
            PathSegment::QuadTo(a, to) => {
                content.cubic_to(third(last.x, a.x), third(last.y, a.y), third(to.x, a.x), third(to.y, a.y), to.x, to.y)
            }
            PathSegment::CubicTo(a, b, to) => content.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            PathSegment::Close => content.close_path(),
        };
        if let PathSegment::MoveTo(to)
        | PathSegment::LineTo(to)
        | PathSegment::QuadTo(_, to)
        | PathSegment::CubicTo(_, _, to) = segment
        {
            last = to;
        }
    }
}

/// What has been set since the last change of clipping region, so that it is not set again.
#[derive(Default)]
struct State {
    fill: Option<Colour>,
    stroke: Option<(Colour, u32)>,
    transparency: u8,
    cap: Option<Cap>,
}

struct Writer<'a> {
    content: Content,
    resources: &'a mut Resources,
    state: State,
}

impl Writer<'_> {
    fn load(&mut self, ink: Ink) {
        let (Ink::Fill(colour) | Ink::Stroke(colour, _)) = ink;
        let ([red, green, blue, _], opacity) = (colour.shares().map(|share| share as f32), colour.0[3]);
        match ink {
            Ink::Fill(_) if self.state.fill.replace(colour) != Some(colour) => {
                self.content.set_fill_rgb(red, green, blue);
            }
            Ink::Stroke(_, width) if self.state.stroke.replace((colour, width)) != Some((colour, width)) => {
                self.content.set_stroke_rgb(red, green, blue).set_line_width(width as f32);
            }
            _ => {}
        }
        if std::mem::replace(&mut self.state.transparency, !opacity) != !opacity {
            self.resources.opacities.insert(opacity);
            self.content.set_parameters(Name(format!("A{opacity}").as_bytes()));
        }
    }

    /// Shows characters that all come from one font.
    fn show(&mut self, run: &Run, font: &str) {
        let (sin, cos) = (run.degrees.to_radians() as f32).sin_cos();
        self.content.begin_text().set_font(Name(font.as_bytes()), dots(run.font.em()) as f32);
        self.content.set_text_matrix([cos, sin, -sin, cos, dots(run.start.x) as f32, dots(run.start.y) as f32]);
        let (mut shown, mut codes) = (self.content.show_positioned(), Vec::new());
        let mut items = shown.items();
        for (character, next) in run.text.chars().zip(run.text.chars().skip(1).chain(['\0'])) {
            if let Source::Latin(code) | Source::Symbol(code) = source(character) {
                codes.push(code);
            }
            let kerning = run.font.kerning(character, next);
            if kerning != 0 {
                items.show(Str(&std::mem::take(&mut codes))).adjust(-f32::from(kerning));
            }
        }
        items.show(Str(&codes));
        items.finish();
        shown.finish();
        self.content.end_text();
    }
}

impl Surface for Writer<'_> {
    fn clip(&mut self, region: Rect) {
        let [left, right, bottom, top] = region.edges().map(|edge| dots(edge) as f32);
        self.content
            .restore_state()
            .save_state()
            .rect(left, bottom, right - left, top - bottom)
            .clip_nonzero()
            .end_path();
        self.state = State::default();
    }

    fn cap(&mut self, cap: Cap) {
        use LineCapStyle::{ButtCap, ProjectingSquareCap, RoundCap};
        if self.state.cap.replace(cap) != Some(cap) {
            self.content.set_line_cap([RoundCap, ButtCap, ProjectingSquareCap][cap as usize]);
        }
    }

    fn path(&mut self, points: &[Dot], ink: Ink) {
        let [(x, y), rest @ ..] = points else { return };
        self.load(ink);
        self.content.move_to(*x as f32, *y as f32);
        for &(x, y) in rest {
            self.content.line_to(x as f32, y as f32);
        }
        if matches!(ink, Ink::Fill(_)) {
            self.content.fill_nonzero()
        } else {
            self.content.stroke()
        };
    }

    fn circle(&mut self, (x, y): Dot, radius: u32, ink: Ink) {
        let circle = (radius.max(1), matches!(ink, Ink::Fill(_)));
        self.load(ink);
        self.resources.circles.insert(circle);
        self.content.save_state().transform([1.0, 0.0, 0.0, 1.0, x as f32, y as f32]);
        self.content.x_object(Name(circle_name(circle).as_bytes())).restore_state();
    }

    fn text(&mut self, run: &Run) {
        self.load(Ink::Fill(run.colour));
        let font_of = |character: char| match source(character) {
            Source::Latin(_) => Some(FONTS[run.font.face.index()]),
            Source::Symbol(_) => Some("Symbol"),
            Source::Outline => None,
        };
        let (characters, mut start) = (run.text.chars().collect::<Vec<_>>(), run.start);
        for stretch in characters.chunk_by(|&a, &b| font_of(a) == font_of(b)) {
            let part = Run { text: stretch.iter().collect(), start, ..*run };
            let to_dots = Transform::from_scale(DOTS_PER_INCH as f32, DOTS_PER_INCH as f32);
            if let Some(font) = font_of(stretch[0]) {
                self.show(&part, font);
            } else if let Some(shape) = outline(&part).and_then(|shape| shape.transform(to_dots)) {
                trace(&shape, &mut self.content);
                self.content.fill_nonzero();
            }
            start = start + Point::polar(run.font.width(&part.text), run.degrees.to_radians());
        }
    }
}
