//! Doubles to text and back: R's choice of digits and notation, and what `as.numeric` accepts.

use std::cell::Cell;
use std::fmt::Write;

use super::{NA_REAL, is_na_real};
use crate::numeric::rounding::power_of_ten;

/// The digits that `as.character`, `paste` and `deparse` show.
pub const FULL_DIGITS: usize = 15;
/// The most digits that anything is printed with.
pub const MOST_DIGITS: usize = 22;
/// The largest power of five, and so of ten, that 64 bits of mantissa hold exactly.
const EXACT_POWERS: u32 = 27;
const FIVES: [u64; EXACT_POWERS as usize + 1] = {
    let (mut powers, mut index) = ([1; _], 1);
    while index <= EXACT_POWERS as usize {
        powers[index] = 5 * powers[index - 1];
        index += 1;
    }
    powers
};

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

/// `|x| * 10^power` as `(n, k)` for `n / 2^k`. A product is exact, and a quotient's last bit marks a remainder.
#[inline]
fn scale(x: f64, power: i32) -> Option<(u128, u32)> {
    if power.unsigned_abs() > EXACT_POWERS || !x.is_normal() {
        return None;
    }
    let bits = x.abs().to_bits();
    let (mantissa, shift) = (u128::from(bits & ((1 << 52) - 1) | 1 << 52), 1075 - (bits >> 52) as i32 - power);
    let fives = u128::from(FIVES[power.unsigned_abs() as usize]);
    let (scaled, shift) = if power >= 0 {
        (mantissa * fives, shift)
    } else {
        (((mantissa << 74) / fives) | u128::from(!(mantissa << 74).is_multiple_of(fives)), shift + 74)
    };
    (0..128).contains(&shift).then_some((scaled, shift as u32))
}

/// `n / 2^shift`, with a tie going to the even neighbour.
fn shift_rounding(n: u128, shift: u32) -> u128 {
    if shift == 0 { n } else { (n + (1 << (shift - 1)) - 1 + ((n >> shift) & 1)) >> shift }
}

/// `|x| * 10^power` to the nearest integer by way of a 64-bit mantissa: R counts digits in extended precision.
fn scale_extended(x: f64, power: i32) -> Option<u64> {
    let (scaled, shift) = scale(x, power)?;
    let excess = 64u32.saturating_sub(scaled.leading_zeros());
    shift_rounding(shift_rounding(scaled, excess), shift.checked_sub(excess)?).try_into().ok()
}

/// The power of ten of a finite number once it is rounded to `digits` digits, and how many of those it needs.
pub fn exponent_and_digits(x: f64, digits: usize) -> (i32, usize) {
    if x == 0.0 {
        return (0, 1);
    }
    // The binary exponent times log10(2) is the decimal one, or one less.
    let estimate = (((x.abs().to_bits() >> 52) as i32 - 1023) * 78_913) >> 18;
    let exponent = estimate + i32::from(x.abs() >= power_of_ten(estimate + 1));
    if digits <= FULL_DIGITS
        && let Some(mut rounded) = scale_extended(x, digits as i32 - 1 - exponent)
    {
        if rounded >= FIVES[digits] << digits {
            return (exponent + 1, 1);
        }
        let mut needed = digits;
        while needed > 1 && rounded.is_multiple_of(10) {
            (rounded, needed) = (rounded / 10, needed - 1);
        }
        return (exponent, needed);
    }
    let text = format!("{:.*e}", digits - 1, x.abs());
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    (exponent.parse().unwrap_or(0), mantissa.trim_end_matches('0').bytes().filter(u8::is_ascii_digit).count())
}

/// C's `%.*f` of a finite number.
pub fn push_fixed(out: &mut String, x: f64, decimals: usize) {
    let Some((scaled, shift)) = scale(x, decimals as i32) else {
        let _ = write!(out, "{x:.decimals$}");
        return;
    };
    let mut buffer = itoa::Buffer::new();
    let rounded = shift_rounding(scaled, shift);
    let digits = match u64::try_from(rounded) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(rounded),
    };
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    if x < 0.0 {
        out.push('-');
    }
    match whole.as_bytes() {
        [] => out.push('0'),
        &[digit] => out.push(digit.into()),
        _ => out.push_str(whole),
    }
    if decimals > 0 {
        out.push('.');
        (fraction.len()..decimals).for_each(|_| out.push('0'));
        out.push_str(fraction);
    }
}

/// C's `%.*e` of a finite number.
pub fn push_scientific(out: &mut String, x: f64, decimals: usize) {
    let text = format!("{x:.decimals$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    let _ = write!(out, "{mantissa}e{:+03}", exponent.parse().unwrap_or(0));
}

/// `NA`, `NaN`, `Inf` or `-Inf`; `None` for a finite number.
pub fn special_name(x: f64) -> Option<&'static str> {
    match x {
        _ if x.is_finite() => None,
        _ if is_na_real(x) => Some("NA"),
        f64::INFINITY => Some("Inf"),
        f64::NEG_INFINITY => Some("-Inf"),
        _ => Some("NaN"),
    }
}

/// One way of writing a set of numbers, so that their decimal points line up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notation {
    /// The width of the widest finite number.
    pub width: usize,
    pub decimals: usize,
    pub scientific: bool,
}

impl Notation {
    /// The fewest decimals that show every number to `digits` significant digits, in the narrower notation.
    pub fn fit(numbers: &[f64], digits: usize) -> Notation {
        Notation::fit_with(numbers, digits, 0, scipen())
    }

    /// As [`Notation::fit`], with at least `min_decimals` in fixed notation and a penalty on the scientific one.
    #[inline]
    pub fn fit_with(numbers: &[f64], digits: usize, min_decimals: usize, penalty: i32) -> Notation {
        let digits = digits.clamp(1, MOST_DIGITS);
        let (mut left, mut decimals, mut most_digits, mut negative, mut long_exponent) = (0, 0, 0, false, false);
        for &x in numbers.iter().filter(|x| x.is_finite()) {
            let (exponent, needed) = exponent_and_digits(x, digits);
            // 9996 is 1e+04 to three digits, but takes only four places in fixed notation.
            let half_unit = || 0.5 / 10f64.powi((digits as i32 - exponent).max(0));
            let shrinks = needed == 1 && exponent > 0 && x.abs() < 10f64.powi(exponent) - half_unit();
            left = left.max((exponent + 1 - i32::from(shrinks)).max(1) as usize + usize::from(x < 0.0));
            decimals = decimals.max(needed as i32 - 1 - exponent);
            most_digits = most_digits.max(needed);
            negative |= x < 0.0;
            long_exponent |= exponent.abs() >= 100;
        }
        if most_digits == 0 {
            return Notation { width: 0, decimals: 0, scientific: false };
        }
        let with_point = |decimals: usize| decimals + usize::from(decimals > 0);
        let width = usize::from(negative) + with_point(most_digits - 1) + 5 + usize::from(long_exponent);
        if (left + with_point(decimals as usize)) as i64 > width as i64 + i64::from(penalty) {
            return Notation { width, decimals: most_digits - 1, scientific: true };
        }
        let decimals = min_decimals.max(decimals as usize);
        Notation { width: left + with_point(decimals), decimals, scientific: false }
    }

    /// Appends a number without padding.
    pub fn push(self, out: &mut String, x: f64) {
        // Adding zero drops the sign of a negative zero.
        match special_name(x) {
            Some(name) => out.push_str(name),
            None if self.scientific => push_scientific(out, x + 0.0, self.decimals),
            None => push_fixed(out, x + 0.0, self.decimals),
        }
    }

    pub fn text(self, x: f64) -> String {
        let mut text = String::with_capacity(self.width);
        self.push(&mut text, x);
        text
    }
}

/// Appends one number to at most `digits` significant digits.
pub fn push_real(out: &mut String, x: f64, digits: usize) {
    let whole = x as i32;
    // Scientific notation takes five places or more, so it cannot beat a short whole number.
    if f64::from(whole) == x && whole.unsigned_abs() < 100_000 && scipen() >= 0 {
        out.push_str(itoa::Buffer::new().format(whole));
    } else {
        Notation::fit(&[x], digits).push(out, x);
    }
}

/// Up to 15 significant digits, in the narrower notation.
pub fn real_to_text(x: f64) -> String {
    let mut text = String::new();
    push_real(&mut text, x, FULL_DIGITS);
    text
}

/// The number that the whole text spells, if it spells one.
pub fn text_to_real(text: &str) -> Option<f64> {
    match text.trim() {
        "NA" => Some(NA_REAL),
        text => fast_float2::parse(text).ok().or_else(|| hexadecimal(text)),
    }
}

/// `0x1F`, `-0x1.8p3`.
fn hexadecimal(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let body = unsigned.strip_prefix('0')?.strip_prefix(['x', 'X'])?;
    let (mantissa, power) = body.split_once(['p', 'P']).unwrap_or((body, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut digits = whole.chars().chain(fraction.chars());
    let number = digits.try_fold(0.0, |number, digit| Some(number * 16.0 + f64::from(digit.to_digit(16)?)))?;
    let size = libm::ldexp(number, power.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32));
    Some(if text.starts_with('-') { -size } else { size })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_mt::Mt64;

    use super::*;

    fn samples() -> impl Iterator<Item = f64> {
        let mut random = Mt64::new(1);
        (0..20_000).map(move |_| {
            let digits = f64::from(random.random_range(-99_999..99_999));
            digits / [1.0, 8.0, 7.0][random.random_range(0..3)] * 10f64.powi(random.random_range(-30..30))
        })
    }

    #[test]
    fn fixed_notation_is_correctly_rounded() {
        for (x, decimals) in samples().zip((0..31).cycle()) {
            let mut text = String::new();
            push_fixed(&mut text, x, decimals);
            assert_eq!(text, format!("{x:.decimals$}"));
        }
    }

    #[test]
    fn text_has_the_promised_width_and_digits() {
        for (x, digits) in samples().zip((1..=17).cycle()) {
            let notation = Notation::fit(&[x], digits);
            let text = notation.text(x);
            let error = (text_to_real(&text).unwrap() - x).abs();
            assert!(error <= x.abs() * (0.51 * 10f64.powi(1 - digits as i32) + f64::EPSILON), "{x} as {text}");
            assert!(text.len() == notation.width || x.abs() > 1e15, "{x} as {text}");
        }
    }
}
