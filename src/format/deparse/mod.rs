//! Values and code back to R source, with R's spacing and line breaks.

mod code;
mod data;
mod lines;
#[cfg(test)]
mod tests;

use lines::Lines;

use crate::value::{Result, Value};

/// The options of R's `deparse`.
#[derive(Clone, Copy, Debug)]
pub struct Deparser {
    /// A line is broken at the next chance once it is longer than this.
    pub cutoff: usize,
    /// Whether a name that stands alone is backquoted when it needs to be.
    pub backtick: bool,
    /// `1L` and `NA_real_` rather than `1` and `NA`.
    pub types: bool,
    /// `c(a = 1)`.
    pub names: bool,
    /// `structure(1, class = "a")`.
    pub attributes: bool,
    /// `quote(a)` rather than `a`.
    pub quote_code: bool,
    /// Seventeen digits where fifteen do not give the same number back.
    pub exact: bool,
}

impl Default for Deparser {
    fn default() -> Self {
        Deparser {
            cutoff: 60,
            backtick: false,
            types: true,
            names: true,
            attributes: true,
            quote_code: false,
            exact: false,
        }
    }
}

impl Deparser {
    pub fn lines(self, x: &Value) -> Result<Vec<String>> {
        if let (Value::Symbol(name), false) = (x, self.backtick || self.quote_code) {
            return Ok(vec![name.as_str().into()]);
        }
        let mut writer = Writer { options: self, out: Lines::new(self.cutoff), in_braces: false, in_primitive: false };
        writer.value(x)?;
        Ok(writer.out.finish())
    }

    /// What is nested too deeply to deparse shows as `...`.
    fn lines_or_ellipsis(self, x: &Value) -> Vec<String> {
        self.lines(x).unwrap_or_else(|_| vec!["...".into()])
    }
}

struct Writer {
    options: Deparser,
    out: Lines,
    /// Inside braces an `if` is spread over lines, unless it is also among the arguments of a primitive.
    in_braces: bool,
    in_primitive: bool,
}

/// R's `deparse(x, width.cutoff = cutoff)`.
pub fn deparse_lines(x: &Value, cutoff: usize) -> Vec<String> {
    Deparser { cutoff, ..Deparser::default() }.lines_or_ellipsis(x)
}

/// R's `paste(deparse(x), collapse = "\n")`: how a fit shows its call.
pub fn deparse(x: &Value) -> String {
    Deparser::default().lines_or_ellipsis(x).join("\n")
}

/// The text of a label, or of an item in `as.character(list(...))`: lines are broken only in braces.
pub fn deparse_line(x: &Value) -> String {
    let types = !x.is_list() && x.view().len() < 2;
    Deparser { cutoff: usize::MAX, types, ..Deparser::default() }.lines_or_ellipsis(x).join("\n")
}
