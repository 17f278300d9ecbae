//! Sets mathematical annotation, with proportions after those of TeX (Knuth, *The TeXbook*, appendix G).

use super::{Face, Font, Point, Typeset};
use std::f64::consts::TAU;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Accent {
    Hat,
    WideHat,
    Tilde,
    WideTilde,
    Bar,
    Dot,
    Ring,
    Underline,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Math {
    /// A name or string, in the current face.
    Word(String),
    /// A number, operator or Greek letter, which no face changes.
    Upright(String),
    /// In ems.
    Space(f64),
    Row(Vec<Math>),
    Scripts {
        base: Box<Math>,
        below: Option<Box<Math>>,
        above: Option<Box<Math>>,
    },
    /// An operator such as a sum, with its limits centred under and over it.
    Limits {
        base: Box<Math>,
        below: Option<Box<Math>>,
        above: Option<Box<Math>>,
    },
    Fraction {
        top: Box<Math>,
        bottom: Box<Math>,
        ruled: bool,
    },
    Root {
        body: Box<Math>,
        order: Option<Box<Math>>,
    },
    Accented(Accent, Box<Math>),
    /// Between delimiters that grow to its height.
    Fenced(String, Box<Math>, String),
    Faced(Face, Box<Math>),
    Scaled(f64, Box<Math>),
    /// Takes room but does not show.
    Phantom(Box<Math>),
}

const SCRIPT_SIZE: f64 = 0.7;
/// The height of a minus sign and of the rule of a fraction, in ems.
const AXIS: f64 = 0.26;
/// The clearance between parts above one another, in ems.
const GAP: f64 = 0.13;

impl Math {
    pub(super) fn typeset(&self, font: Font) -> Typeset {
        let (em, mut set) = (font.em(), Typeset::default());
        let scaled = |factor: f64| Font { size: font.size * factor, ..font };
        let script = |part: &Option<Box<Math>>| part.as_ref().map(|part| part.typeset(scaled(SCRIPT_SIZE)));
        match self {
            Math::Word(text) => return Typeset::word(text, font),
            Math::Upright(text) => return Typeset::word(text, Font { face: Face::default(), ..font }),
            Math::Faced(face, body) => return body.typeset(Font { face: *face, ..font }),
            Math::Scaled(factor, body) => return body.typeset(scaled(*factor)),
            Math::Phantom(body) => return Typeset { runs: Vec::new(), rules: Vec::new(), ..body.typeset(font) },
            Math::Accented(accent, body) => return accented(*accent, body.typeset(font), em),
            Math::Root { body, order } => return root(body.typeset(font), script(order).unwrap_or_default(), em),
            Math::Space(ems) => set.width = ems * em,
            Math::Row(parts) => parts.iter().for_each(|part| set.put(part.typeset(font), set.width, 0.0)),
            Math::Scripts { base, below, above } => {
                set = base.typeset(font);
                let (x, rise) = (set.width + 0.03 * em, (set.ascent - 0.3 * em).max(0.4 * em));
                if let Some(below) = script(below) {
                    let drop = if above.is_some() { 0.28 * em } else { 0.18 * em }.max(below.ascent - 0.42 * em);
                    set.put(below, x, -drop);
                }
                if let Some(above) = script(above) {
                    let rise = rise.max(above.descent + GAP * em);
                    set.put(above, x, rise);
                }
            }
            Math::Limits { base, below, above } => {
                let [base, below, above] =
                    [Some(base.typeset(font)), script(below), script(above)].map(Option::unwrap_or_default);
                let (under, over) = (-base.descent - GAP * em - below.ascent, base.ascent + GAP * em + above.descent);
                return stacked([(base, 0.0), (below, under), (above, over)]);
            }
            Math::Fraction { top, bottom, ruled } => {
                let (top, bottom) = (top.typeset(font), bottom.typeset(font));
                let over = (AXIS + 1.5 * GAP) * em + top.descent;
                let under = (AXIS - 1.5 * GAP) * em - bottom.ascent.max(font.capital_height());
                set = stacked([(top, over), (bottom, under)]);
                if *ruled {
                    set.rule(vec![Point::new(0.0, AXIS * em), Point::new(set.width, AXIS * em)]);
                }
            }
            Math::Fenced(open, body, close) => {
                let body = body.typeset(font);
                let (tall, middle) =
                    (scaled((body.height() / (0.85 * em)).max(1.0)), (body.ascent - body.descent) / 2.0);
                let drop = middle - AXIS * tall.em();
                set.put(Typeset::word(open, tall), 0.0, drop);
                set.put(body, set.width, 0.0);
                set.put(Typeset::word(close, tall), set.width, drop);
            }
        }
        set
    }
}

/// Parts centred on one another, each with its baseline at the given height.
fn stacked<const N: usize>(parts: [(Typeset, f64); N]) -> Typeset {
    let width = parts.iter().map(|(part, _)| part.width).fold(0.0, f64::max);
    let mut set = Typeset::default();
    for (part, height) in parts.into_iter().filter(|(part, _)| part.width > 0.0) {
        let indent = (width - part.width) / 2.0;
        set.put(part, indent, height);
    }
    set
}

fn root(body: Typeset, order: Typeset, em: f64) -> Typeset {
    let (top, bottom) = (body.ascent + GAP * em, -body.descent);
    let (x, middle) = ((order.width - 0.25 * em).max(0.0), (top + bottom) / 2.0);
    let corners = [(0.0, middle - 0.06 * em), (0.12, middle), (0.3, bottom), (0.52, top), (0.7 + body.width / em, top)];
    let mut set = Typeset::default();
    set.rule(corners.iter().map(|&(ems, y)| Point::new(x + ems * em, y)).collect());
    set.put(order, 0.0, middle + GAP * em);
    set.put(body, x + 0.62 * em, 0.0);
    set
}

fn accented(accent: Accent, mut set: Typeset, em: f64) -> Typeset {
    let (centre, base) = (set.width / 2.0, set.ascent + GAP * em);
    let half = if matches!(accent, Accent::Hat | Accent::Tilde) { 0.19 * em } else { centre };
    let curve = |point: &dyn Fn(f64) -> Point| (0..=16).map(|step| point(f64::from(step) / 16.0)).collect();
    let ring = |radius: f64| curve(&|t| Point::new(centre, base + radius) + Point::polar(radius, TAU * t));
    let level = |y| vec![Point::new(0.0, y), Point::new(2.0 * centre, y)];
    let rule = match accent {
        Accent::Hat | Accent::WideHat => {
            vec![Point::new(centre - half, base), Point::new(centre, base + 0.18 * em), Point::new(centre + half, base)]
        }
        Accent::Tilde | Accent::WideTilde => {
            curve(&|t| Point::new(centre + half * (2.0 * t - 1.0), base + 0.05 * em * (1.0 + (TAU * t).sin())))
        }
        Accent::Bar => level(base),
        Accent::Underline => level(-set.descent - GAP * em),
        Accent::Dot => ring(0.03 * em),
        Accent::Ring => ring(0.09 * em),
    };
    set.rule(rule);
    set
}
