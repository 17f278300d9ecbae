//! Doubles to text and back, as `as.character` and `as.numeric` do it.

use std::cell::Cell;

use super::NA_REAL;

thread_local! {
    static SCIPEN: Cell<i32> = const { Cell::new(0) };
}

/// R's `options(scipen)`: how much wider than scientific notation fixed notation may be.
pub fn scipen() -> i32 {
    SCIPEN.get()
}

pub fn set_scipen(penalty: i32) {
    SCIPEN.set(penalty);
}

/// Up to 15 significant digits, in the narrower notation.
pub fn real_to_text(x: f64) -> String {
    if !x.is_finite() {
        return if x.is_nan() {
            "NaN"
        } else if x > 0.0 {
            "Inf"
        } else {
            "-Inf"
        }
        .into();
    }
    let rounded = format!("{:.14e}", x + 0.0);
    let (mantissa, exponent) = rounded.split_once('e').unwrap_or_default();
    let (mantissa, exponent) = (mantissa.trim_end_matches('0').trim_end_matches('.'), exponent.parse().unwrap_or(0));
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    let fixed = format!("{:.*}", (digits - 1 - exponent).max(0) as usize, x + 0.0);
    let scientific = format!("{mantissa}e{exponent:+03}");
    if fixed.len() as i32 <= scientific.len() as i32 + scipen() { fixed } else { scientific }
}

/// The number that the whole text spells, if it spells one.
pub fn text_to_real(text: &str) -> Option<f64> {
    match text.trim() {
        "NA" => Some(NA_REAL),
        text => fast_float2::parse(text)
            .ok()
            .or_else(|| Some(i64::from_str_radix(text.strip_prefix("0x")?, 16).ok()? as f64)),
    }
}
