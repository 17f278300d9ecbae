//! The small pieces that printed fits are made of.

use super::describe_missing;
use crate::eval::prelude::*;
use crate::numeric::rounding::signif;

/// R's `format` of numbers that are to line up.
pub fn format_numbers(r: &Interp, numbers: &[f64], digits: usize) -> Result<Vec<Text>> {
    Ok(r.call("format", args![numbers, "digits" => digits])?.strings().to_vec())
}

/// R's `format(x, digits)` of one number.
pub fn format_number(r: &Interp, number: f64, digits: usize) -> Result<Text> {
    Ok(format_numbers(r, &[number], digits)?.pop().unwrap_or_default())
}

/// A number as `cat` shows it.
pub fn shown(r: &Interp, number: f64) -> Result<Text> {
    format_number(r, number, default_digits(r))
}

/// A number rounded to significant digits, as `cat` shows it.
pub fn shown_rounded(r: &Interp, number: f64, digits: usize) -> Result<Text> {
    shown(r, signif(number, digits as f64))
}

/// R's `options(digits)`.
pub fn default_digits(r: &Interp) -> usize {
    r.option("digits").as_real().map_or(7, |digits| digits as usize)
}

/// The `digits` argument of a print method, where `NULL` means the default for fits.
pub fn digits_of(r: &Interp, args: &mut Args) -> Result<usize> {
    if args.optional("digits")?.is_some() { args.count("digits") } else { Ok(default_digits(r).saturating_sub(3).max(3)) }
}

/// Code on as many lines as `deparse` breaks it into, joined by `separator`.
pub fn code_text(r: &Interp, code: &Value, separator: &str) -> Result<String> {
    Ok(r.call("deparse", args![code])?.strings().iter().map(Text::as_str).collect::<Vec<_>>().join(separator))
}

/// A heading, and the call on the lines below it.
pub fn print_call(r: &Interp, heading: &str, call: &Value) -> Result<()> {
    outln!(r, "{heading}\n{}", code_text(r, call, "\n")?);
    Ok(())
}

/// A named vector or a matrix in one common format, with `gap` spaces between the columns.
pub fn print_numbers(r: &Interp, numbers: &Value, digits: usize, gap: usize) -> Result<()> {
    let cells = r.call("format", args![numbers, "digits" => digits])?;
    r.call_default("print", args![cells, "print.gap" => gap, "quote" => false]).map(drop)
}

/// A matrix of text without quotes.
pub fn print_cells(r: &Interp, cells: Value, right: bool) -> Result<()> {
    r.call_default("print", args![cells, "quote" => false, "right" => right]).map(drop)
}

/// The line that says how many rows a fit or its summary left out, if it left any.
pub fn print_missing(r: &Interp, fit: &Value) {
    let message = describe_missing(fit.field("na.action").unwrap_or(&Value::Null));
    if !message.is_empty() {
        outln!(r, "  ({message})");
    }
}

/// A component that is one number.
pub fn number_in(fit: &Value, name: &str) -> Result<f64> {
    Ok(fit.require(name)?.as_real().unwrap_or(NA_REAL))
}

/// The minimum, quartiles and maximum, named as summaries of fits name them.
pub fn residual_quartiles(r: &Interp, residuals: &Value, digits: usize) -> Result {
    let quartiles = r.call("quantile", args![residuals.clone().without_attributes(), "na.rm" => true])?;
    Ok(r.call("zapsmall", args![quartiles, digits + 1])?.with_names(["Min", "1Q", "Median", "3Q", "Max"]))
}
