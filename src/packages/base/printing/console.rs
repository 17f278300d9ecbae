//! Printing from Rust, under the session's options.

use crate::eval::prelude::*;
use crate::format::{self, Output, Style};
use crate::value::number_text::MOST_DIGITS;

impl Interp {
    fn count_option(&self, name: &str, default: usize) -> usize {
        self.option(name).as_real().filter(|count| *count >= 0.0).map_or(default, |count| count as usize)
    }

    /// `getOption("digits")`.
    pub fn digits(&self) -> usize {
        self.count_option("digits", Style::default().digits).min(MOST_DIGITS)
    }

    /// `getOption("width")`.
    pub fn width(&self) -> usize {
        self.count_option("width", Style::default().width)
    }

    /// The defaults of `print.default`.
    pub fn style(&self) -> Style {
        let usual = Style::default();
        let max = self.count_option("max.print", usual.max);
        Style { digits: self.digits(), width: self.width(), max, ..usual }
    }

    /// R's `print(x)`, with dispatch.
    pub fn print(&self, x: &Value) -> Result<()> {
        self.call("print", args![x]).map(drop)
    }

    /// R's `print.default`.
    pub fn print_with(&self, x: &Value, style: &Style) -> Result<()> {
        format::print(x, style, &Dispatcher { r: self, passed_on: &[] })
    }
}

/// Prints the parts of a list by their methods, which get the arguments that `print` was given.
pub(super) struct Dispatcher<'a> {
    pub r: &'a Interp,
    pub passed_on: &'a [Arg],
}

impl Output for Dispatcher<'_> {
    fn write(&self, text: &str) {
        self.r.write(text);
    }

    fn print_by_method(&self, part: &Value) -> Result<bool> {
        let has_method = self.r.method_for("print", part).is_some();
        if has_method {
            self.r.call("print", with_first(part, self.passed_on))?;
        }
        Ok(has_method)
    }
}

/// The argument `digits`, or else the option.
pub fn digits_argument(r: &Interp, args: &Args) -> Result<usize> {
    match args.optional("digits")?.map(Value::as_real) {
        None => Ok(r.digits()),
        Some(Some(digits)) if (0.0..=MOST_DIGITS as f64).contains(&digits.trunc()) => Ok(digits as usize),
        Some(_) => bail!("invalid digits argument"),
    }
}

/// A width, or a like count of characters, that may be `NULL`.
pub fn width_argument(args: &Args, name: &str) -> Result<Option<usize>> {
    args.optional(name)?.map(|_| check_length::<String>(args.count(name)? as f64)).transpose()
}

/// The arguments of a call on `x` that passes others on.
pub fn with_first(x: impl Into<Value>, rest: &[Arg]) -> Vec<Arg> {
    [&[Arg::new(x)], rest].concat()
}
