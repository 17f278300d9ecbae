//! One conversion of C's `printf`, such as `%-8.3f`, with R's spelling of what is not finite.

use std::fmt::Write;

use super::{Justify, push_padded};
use crate::value::number_text::{push_fixed, push_scientific, special_name};

#[derive(Clone, Copy, Debug, Default)]
pub struct Conversion {
    pub left: bool,
    pub zeros: bool,
    /// `+` or a space, to put before a number that is not negative.
    pub sign: Option<char>,
    /// The flag `#`: keep trailing zeros, or show the base.
    pub alternate: bool,
    pub width: usize,
    pub precision: Option<usize>,
    pub kind: char,
}

impl Conversion {
    /// The largest width or precision.
    pub const LIMIT: usize = 8192;

    /// Reads what follows the `%`, up to and including the letter.
    pub fn parse(text: &str) -> Option<Conversion> {
        let kind = text.chars().next_back()?;
        let body = &text[..text.len() - kind.len_utf8()];
        let sizes = body.trim_start_matches(['-', '+', ' ', '#', '0']);
        let size =
            |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse().ok().filter(|&n| n <= Self::LIMIT) };
        let (width, precision) = match sizes.split_once('.') {
            Some((width, precision)) => (size(width)?, Some(size(precision)?)),
            None => (size(sizes)?, None),
        };
        Some(Conversion { width, precision, kind, ..Conversion::with_flags(&body[..body.len() - sizes.len()]) })
    }

    pub fn with_flags(flags: &str) -> Conversion {
        Conversion {
            left: flags.contains('-'),
            zeros: flags.contains('0'),
            sign: ['+', ' '].into_iter().find(|&sign| flags.contains(sign)),
            alternate: flags.contains('#'),
            ..Conversion::default()
        }
    }

    /// Appends text, padded with spaces. The width counts bytes, as in R, but no character is cut in two.
    pub fn push_text(&self, out: &mut String, text: &str) {
        let end = self.precision.and_then(|count| text.char_indices().nth(count)).map_or(text.len(), |(at, _)| at);
        let start = out.len();
        out.push_str(&text[..end]);
        Conversion { zeros: false, ..*self }.pad_from(out, start);
    }

    /// Appends a word such as `NA`, padded with spaces and never cut.
    pub fn push_word(&self, out: &mut String, word: &str) {
        if self.width == 0 {
            return out.push_str(word);
        }
        push_padded(out, word, self.width, if self.left { Justify::Left } else { Justify::Right });
    }

    /// For the kinds `d`, `i`, `o`, `x` and `X`.
    pub fn push_integer(&self, out: &mut String, x: i32) {
        let (start, least) = (out.len(), self.precision.unwrap_or(0));
        let _ = match (self.kind, self.alternate && x != 0) {
            ('o', marked) => write!(out, "{}{x:0least$o}", if marked { "0" } else { "" }),
            ('x', marked) => write!(out, "{}{x:0least$x}", if marked { "0x" } else { "" }),
            ('X', marked) => write!(out, "{}{x:0least$X}", if marked { "0X" } else { "" }),
            _ => {
                out.extend(if x < 0 { Some('-') } else { self.sign });
                write!(out, "{:0least$}", x.unsigned_abs())
            }
        };
        Conversion { zeros: self.zeros && self.precision.is_none(), ..*self }.pad_from(out, start);
    }

    /// For the kinds `f`, `e`, `g`, `a` and their capitals.
    pub fn push_real(&self, out: &mut String, x: f64) {
        if let Some(name) = special_name(x) {
            let sign = self.sign.filter(|&sign| x > 0.0 || x.is_nan() && sign == ' ');
            return self.push_word(out, &sign.into_iter().chain(name.chars()).collect::<String>());
        }
        let (start, precision) = (out.len(), self.precision.unwrap_or(6));
        out.extend(if x.is_sign_negative() { Some('-') } else { self.sign });
        let digits = out.len();
        match self.kind.to_ascii_lowercase() {
            'e' => push_scientific(out, x.abs(), precision),
            'g' => push_general(out, x.abs(), precision.max(1), self.alternate),
            'a' => push_hexadecimal(out, x.abs(), self.precision),
            _ => push_fixed(out, x.abs(), precision),
        }
        if self.alternate && !out[digits..].contains('.') {
            out.insert(out[digits..].find(['e', 'p']).map_or(out.len(), |at| digits + at), '.');
        }
        if self.kind.is_ascii_uppercase() {
            out[digits..].make_ascii_uppercase();
        }
        self.pad_from(out, start);
    }

    /// Pads what `out` holds from `start` on.
    fn pad_from(&self, out: &mut String, start: usize) {
        let spare = self.width.saturating_sub(out.len() - start);
        let (at, filler) = match (self.left, self.zeros) {
            _ if spare == 0 => return,
            (true, _) => (out.len(), " "),
            (false, true) => (start + usize::from(out[start..].starts_with(['-', '+', ' '])), "0"),
            (false, false) => (start, " "),
        };
        out.insert_str(at, &filler.repeat(spare));
    }
}

fn push_general(out: &mut String, x: f64, digits: usize, keep_zeros: bool) {
    let mut scientific = String::new();
    push_scientific(&mut scientific, x, digits - 1);
    let (mantissa, mut suffix) = scientific.split_at(scientific.find('e').unwrap_or(0));
    let (start, exponent) = (out.len(), suffix[1..].parse().unwrap_or(0));
    if (-4..digits as i32).contains(&exponent) {
        push_fixed(out, x, (digits as i32 - 1 - exponent) as usize);
        suffix = "";
    } else {
        out.push_str(mantissa);
    }
    if !keep_zeros && out[start..].contains('.') {
        out.truncate(out.trim_end_matches('0').trim_end_matches('.').len());
    }
    out.push_str(suffix);
}

fn push_hexadecimal(out: &mut String, x: f64, precision: Option<usize>) {
    let biased = (x.to_bits() >> 52) as i32;
    let exponent = if x == 0.0 { 0 } else { biased.max(1) - 1023 };
    let places = precision.unwrap_or(13).min(13);
    let mantissa = libm::ldexp(x, 4 * places as i32 - exponent).round_ties_even() as u64;
    let digits = format!("{mantissa:00$x}", places + 1);
    let (first, rest) = digits.split_at(1);
    let (rest, least) = (rest.trim_end_matches('0'), precision.unwrap_or(0));
    let point = if rest.is_empty() && least == 0 { "" } else { "." };
    let _ = write!(out, "0x{first}{point}{rest:0<least$}p{exponent:+}");
}

/// C's `sprintf` of one double: `c_format("%10.4g", x)`. The pattern is one conversion and nothing else.
pub fn c_format(pattern: &str, x: f64) -> String {
    let mut text = String::new();
    let conversion = pattern.strip_prefix('%').and_then(Conversion::parse);
    debug_assert!(conversion.is_some(), "not a conversion: {pattern}");
    conversion.unwrap_or_default().push_real(&mut text, x);
    text
}
