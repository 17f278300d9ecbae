//! Colours, by name and in hexadecimal.

/// Red, green, blue and opacity, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

fn named() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("tables/colours.txt").lines().filter_map(|line| line.split_once(' '))
}

impl Colour {
    pub const BLACK: Colour = Colour::grey(0);
    pub const WHITE: Colour = Colour::grey(255);
    pub const CLEAR: Colour = Colour([255, 255, 255, 0]);

    pub const fn grey(level: u8) -> Colour {
        Colour([level, level, level, 255])
    }

    /// From intensities between 0 and 1.
    pub fn from_shares([red, green, blue]: [f64; 3], alpha: f64) -> Colour {
        Colour([red, green, blue, alpha].map(|share| (255.0 * share + 0.5) as u8))
    }

    pub fn shares(self) -> [f64; 4] {
        self.0.map(|level| f64::from(level) / 255.0)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        named().map(|(name, _)| name)
    }

    /// From `#RGB`, `#RRGGBB`, either with opacity, or a name in any case and spacing.
    pub fn parse(text: &str) -> Option<Colour> {
        if let Some(digits) = text.strip_prefix('#') {
            return Colour::from_hex(digits);
        }
        match text.to_ascii_lowercase().replace(' ', "").as_str() {
            "transparent" | "na" => Some(Colour::CLEAR),
            wanted => named().find(|(name, _)| *name == wanted).and_then(|(_, digits)| Colour::from_hex(digits)),
        }
    }

    pub(super) fn from_hex(digits: &str) -> Option<Colour> {
        let (step, factor) = match digits.len() {
            3 | 4 => (1, 17),
            6 | 8 => (2, 1),
            _ => return None,
        };
        let mut levels = [255; 4];
        for (level, at) in levels.iter_mut().zip((0..digits.len()).step_by(step)) {
            *level = u8::from_str_radix(digits.get(at..at + step)?, 16).ok()? * factor;
        }
        Some(Colour(levels))
    }

    pub fn is_visible(self) -> bool {
        self.0[3] > 0
    }

    pub fn is_opaque(self) -> bool {
        self.0[3] == 255
    }

    pub fn hex(self, with_opacity: bool) -> String {
        let digits = u32::from_be_bytes(self.0);
        if with_opacity { format!("#{digits:08X}") } else { format!("#{:06X}", digits >> 8) }
    }

    /// The first name of this colour, or else its digits.
    pub fn name(self) -> String {
        if !self.is_visible() {
            return "transparent".to_owned();
        }
        let hex = self.hex(!self.is_opaque());
        named().find(|(_, digits)| *digits == &hex[1..]).map_or(hex.clone(), |(name, _)| name.to_owned())
    }
}
