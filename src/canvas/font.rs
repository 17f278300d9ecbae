//! Text metrics. Every device lays text out with the widths of Helvetica and Symbol, so that all show the same figure;
//! the embedded DejaVu Sans supplies outlines, and the widths of any other character.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Face {
    pub bold: bool,
    pub italic: bool,
}

impl Face {
    /// From R's `font`: 1 is plain, 2 bold, 3 italic and 4 both.
    pub fn numbered(font: i32) -> Face {
        Face { bold: font == 2 || font == 4, italic: font == 3 || font == 4 }
    }

    pub(super) fn index(self) -> usize {
        usize::from(self.bold) + 2 * usize::from(self.italic)
    }

    pub(super) fn outlines(self) -> Option<&'static ttf_parser::Face<'static>> {
        use dejavu::sans_condensed::{bold, bold_oblique, oblique, regular};
        static FACES: LazyLock<[Option<ttf_parser::Face<'static>>; 4]> = LazyLock::new(|| {
            [regular(), bold(), oblique(), bold_oblique()].map(|data| ttf_parser::Face::parse(data, 0).ok())
        });
        FACES[self.index()].as_ref()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub face: Face,
    /// In points.
    pub size: f64,
}

/// Where a character is found among the fonts that every PDF reader has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Latin(u8),
    Symbol(u8),
    Outline,
}

/// The characters of the Symbol font, in runs from the given code. A space stands for one that Helvetica supplies.
const SYMBOLS: [(u8, &str); 5] = [
    (34, "∀ ∃  ∋  ∗  −"),
    (64, "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ ∴ ⊥  αβχδεφγηιϕκλμνοπθρστυϖωξψζ   ∼"),
    (161, "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓  ″≥ ∝∂• ≠≡≈…"),
    (192, "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇   ∏√⋅ ∧∨⇔⇐⇑⇒⇓◊⟨   ∑"),
    (241, "⟩∫"),
];

fn symbols() -> impl Iterator<Item = (char, u8)> {
    SYMBOLS.iter().flat_map(|&(first, run)| run.chars().zip(first..=u8::MAX)).filter(|&(character, _)| character != ' ')
}

/// What the Symbol font shows in place of a Latin character: `α` for `a`.
pub fn symbol_character(latin: char) -> char {
    symbols().find(|&(_, code)| char::from(code) == latin).map_or(latin, |(character, _)| character)
}

pub(super) fn source(character: char) -> Source {
    match character {
        ' '..='~' | '\u{a0}'..='ÿ' => Source::Latin(character as u8),
        '\0'..='\u{9f}' => Source::Latin(b' '),
        _ => symbols().find(|&(known, _)| known == character).map_or(Source::Outline, |(_, code)| Source::Symbol(code)),
    }
}

/// For each character code: width, lowest point, highest point, then pairs of a following code and its kerning.
type Table = Vec<Vec<i16>>;

fn table(text: &str) -> Table {
    let mut table = vec![vec![0; 3]; 256];
    for line in text.lines() {
        let mut numbers = line.split(' ').filter_map(|number| number.parse::<i16>().ok());
        if let Some(code) = numbers.next() {
            table[code as usize] = numbers.collect();
        }
    }
    table
}

static PLAIN: LazyLock<Table> = LazyLock::new(|| table(include_str!("tables/helvetica.txt")));
static BOLD: LazyLock<Table> = LazyLock::new(|| table(include_str!("tables/helvetica-bold.txt")));
static SYMBOL: LazyLock<Table> = LazyLock::new(|| table(include_str!("tables/symbol.txt")));

impl Font {
    /// The size in inches.
    pub fn em(self) -> f64 {
        self.size / 72.0
    }

    pub fn capital_height(self) -> f64 {
        0.718 * self.em()
    }

    fn latin(self, code: u8) -> &'static [i16] {
        &(if self.face.bold { &*BOLD } else { &*PLAIN })[usize::from(code)]
    }

    /// Width, lowest and highest point, in thousandths of the size.
    fn glyph(self, character: char) -> [f64; 3] {
        let row = match source(character) {
            Source::Latin(code) => self.latin(code),
            Source::Symbol(code) => &SYMBOL[usize::from(code)],
            Source::Outline => return [self.outline_width(character).unwrap_or(600.0), 0.0, 718.0],
        };
        [0, 1, 2].map(|at| f64::from(row[at]))
    }

    fn outline_width(self, character: char) -> Option<f64> {
        let outlines = self.face.outlines()?;
        let advance = outlines.glyph_hor_advance(outlines.glyph_index(character)?)?;
        Some(1000.0 * f64::from(advance) / f64::from(outlines.units_per_em()))
    }

    /// The change in the distance between two characters, in thousandths of the size.
    pub(super) fn kerning(self, first: char, second: char) -> i16 {
        if !first.is_ascii_graphic() || second == ' ' {
            return 0;
        }
        self.latin(first as u8)[3..].chunks(2).find(|pair| pair[0] as u32 == second as u32).map_or(0, |pair| pair[1])
    }

    pub fn width(self, text: &str) -> f64 {
        let kerning: f64 = text.chars().zip(text.chars().skip(1)).map(|(a, b)| f64::from(self.kerning(a, b))).sum();
        (text.chars().map(|character| self.glyph(character)[0]).sum::<f64>() + kerning) * self.em() / 1000.0
    }

    /// How far the ink reaches above and below the baseline.
    pub fn reach(self, text: &str) -> (f64, f64) {
        let glyphs = text.chars().map(|character| self.glyph(character));
        let (above, below) =
            glyphs.fold((0.0, 0.0), |(above, below), [_, low, high]| (high.max(above), (-low).max(below)));
        (above * self.em() / 1000.0, below * self.em() / 1000.0)
    }
}
