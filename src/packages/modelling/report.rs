//! The small pieces that printed fits are made of.

use super::describe_missing;
use crate::eval::prelude::*;
use crate::format::{Style, deparse, formatted, number};
use crate::numeric::descriptive::quantiles;
use crate::numeric::rounding::{signif, zap_small};

/// A number as `cat` shows it.
pub fn shown(r: &Interp, value: f64) -> String {
    number(value, r.digits())
}

/// A number rounded to significant digits, as `cat` shows it.
pub fn shown_rounded(r: &Interp, value: f64, digits: usize) -> String {
    shown(r, signif(value, digits as f64))
}

/// The `digits` argument of a print method, by default three fewer than usual.
pub fn digits_of(r: &Interp, args: &Args) -> Result<usize> {
    let given = args.given("digits").is_some_and(|digits| !digits.is_null());
    Ok(if given { args.count("digits")?.clamp(1, 22) } else { r.digits().saturating_sub(3).max(3) })
}

/// A heading, and the call on the lines below it.
pub fn print_call(r: &Interp, heading: &str, call: &Value) {
    outln!(r, "{heading}\n{}", deparse(call));
}

/// A named vector or a matrix in one common format, with `gap` spaces between the columns.
pub fn print_numbers(r: &Interp, numbers: &Value, digits: usize, gap: usize) -> Result<()> {
    r.print_with(&formatted(numbers, digits), &r.style().gap(gap).unquoted())
}

/// A matrix of text without quotes.
pub fn print_cells(r: &Interp, cells: Value, right: bool) -> Result<()> {
    r.print_with(&cells, &Style { right, ..r.style().unquoted() })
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
    Ok(fit.require(name)?.real_or_na())
}

/// The square roots of the diagonal of a covariance matrix.
pub fn standard_errors(covariance: &Value) -> Result<Vec<f64>> {
    Ok(covariance.reals()?.iter().step_by(covariance.nrow() + 1).map(|variance| variance.sqrt()).collect())
}

/// The minimum, quartiles and maximum, named as summaries of fits name them.
pub fn residual_quartiles(residuals: &[f64], digits: usize) -> Value {
    let known: Vec<f64> = residuals.iter().copied().filter(|value| !value.is_nan()).collect();
    let quartiles = zap_small(&quantiles(&known, &[0.0, 0.25, 0.5, 0.75, 1.0], 7), digits as f64 + 1.0);
    Value::from(quartiles).with_names(["Min", "1Q", "Median", "3Q", "Max"])
}
