//! The outlines of text, from the embedded font.

use crate::canvas::Run;
use tiny_skia::{Path, PathBuilder, Transform};

/// Collects glyphs side by side.
struct Tracer {
    path: PathBuilder,
    advance: f32,
}

impl ttf_parser::OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(x + self.advance, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(x + self.advance, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(x1 + self.advance, y1, x + self.advance, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(x1 + self.advance, y1, x2 + self.advance, y2, x + self.advance, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

/// The shape of a run on the page, in inches, stretched to the width that it was laid out with.
pub fn outline(run: &Run) -> Option<Path> {
    let face = run.font.face.outlines()?;
    let mut tracer = Tracer { path: PathBuilder::new(), advance: 0.0 };
    for character in run.text.chars() {
        let shown = match character {
            '-' => '–',
            _ if character.is_control() => ' ',
            _ => character,
        };
        let glyph = face.glyph_index(shown).unwrap_or_default();
        face.outline_glyph(glyph, &mut tracer);
        tracer.advance += f32::from(face.glyph_hor_advance(glyph).unwrap_or(0));
    }
    let height = run.font.em() as f32 / f32::from(face.units_per_em());
    let placing = Transform::from_scale(run.font.width(&run.text) as f32 / tracer.advance, height)
        .post_rotate(run.degrees as f32)
        .post_translate(run.start.x as f32, run.start.y as f32);
    tracer.path.finish()?.transform(placing)
}
