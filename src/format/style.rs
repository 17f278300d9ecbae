//! The settings of `print.default`.

use crate::value::Text;

/// How values are printed: `style.digits(4).unquoted().gap(2)`.
#[derive(Clone, Debug)]
pub struct Style {
    pub digits: usize,
    /// The length of a line.
    pub width: usize,
    pub quote: bool,
    /// Whether strings are aligned on the right.
    pub right: bool,
    /// What stands for `NA`, if not the usual.
    pub na: Option<Text>,
    /// The spaces between columns.
    pub gap: usize,
    /// The most elements that are shown.
    pub max: usize,
}

impl Default for Style {
    fn default() -> Self {
        Style { digits: 7, width: 80, quote: true, right: false, na: None, gap: 1, max: 99_999 }
    }
}

impl Style {
    pub fn digits(self, digits: usize) -> Style {
        Style { digits, ..self }
    }

    pub fn unquoted(self) -> Style {
        Style { quote: false, ..self }
    }

    pub fn right(self) -> Style {
        Style { right: true, ..self }
    }

    pub fn na(self, text: &str) -> Style {
        Style { na: Some(text.into()), ..self }
    }

    pub fn gap(self, gap: usize) -> Style {
        Style { gap, ..self }
    }
}
