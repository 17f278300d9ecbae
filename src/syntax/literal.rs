//! The values of numbers and strings, as `?NumericConstants` and `?Quotes` define them.

use super::error::Parsed;
use super::{Kind, Span, SyntaxError};

const PATH_HINT: &str = r#"a backslash starts an escape: write a path as "C:/data/file.csv", and a backslash as "\\""#;

/// The value of text that the grammar's `number` matched.
pub fn number(text: &str) -> Kind {
    if let Some(digits) = text.strip_suffix('i') {
        return Kind::Imaginary(magnitude(digits));
    }
    let Some(digits) = text.strip_suffix('L') else { return Kind::Real(magnitude(text)) };
    match magnitude(digits) {
        Some(value) if value == f64::from(value as i32) => Kind::Integer(Some(value as i32)),
        value => Kind::Real(value),
    }
}

fn magnitude(text: &str) -> Option<f64> {
    let Some(hexadecimal) = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) else {
        return text.parse().ok();
    };
    let (digits, exponent) = hexadecimal.split_once(['p', 'P']).unwrap_or((hexadecimal, "0"));
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let whole = digits.chars().filter_map(|c| c.to_digit(16)).fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit));
    Some(libm::ldexp(whole, (exponent.parse::<f64>().ok()? - 4.0 * places as f64) as i32))
}

/// The text of `r"--(text)--"`.
pub fn raw_string(source: &str) -> String {
    let fence = source.find(['(', '[', '{']).unwrap_or_default();
    source[fence + 1..source.len() - fence].replace("\r\n", "\n")
}

/// The text that `body` stands for between quotes. It starts at byte `offset` of the source.
pub fn unescape(body: &str, offset: usize) -> Parsed<String> {
    let mut bytes = Vec::with_capacity(body.len());
    let mut rest = body;
    while let Some(plain) = rest.find(['\\', '\r']) {
        bytes.extend_from_slice(&rest.as_bytes()[..plain]);
        let is_escape = rest[plain..].starts_with('\\');
        rest = &rest[plain + 1..];
        if is_escape {
            let backslash = offset + body.len() - rest.len() - 1;
            escape(&mut rest, &mut bytes).map_err(|message| {
                SyntaxError::new(message, Span::between(backslash, offset + body.len() - rest.len()))
                    .with_hint(PATH_HINT)
            })?;
        } else if !rest.starts_with('\n') {
            bytes.push(b'\n');
        }
    }
    bytes.extend_from_slice(rest.as_bytes());
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| with_latin1_bytes(error.as_bytes())))
}

/// Strings are always UTF-8, so a lone byte such as `"\xe9"` stands for its Latin-1 character.
fn with_latin1_bytes(bytes: &[u8]) -> String {
    bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&b| b.into())))
        .collect()
}

/// Moves what follows a backslash from `rest` to `bytes`.
fn escape(rest: &mut &str, bytes: &mut Vec<u8>) -> Result<(), String> {
    let Some(letter) = rest.chars().next() else { return Ok(()) };
    if !letter.is_digit(8) {
        *rest = &rest[letter.len_utf8()..];
    }
    let code = match letter {
        'a' => 0x07,
        'b' => 0x08,
        't' => 0x09,
        'n' => 0x0A,
        'v' => 0x0B,
        'f' => 0x0C,
        'r' => 0x0D,
        '\\' | '"' | '\'' | '`' | ' ' | '\n' => letter.into(),
        '\r' => {
            *rest = rest.strip_prefix('\n').unwrap_or(rest);
            0x0A
        }
        '0'..='7' => digits(rest, 8, 3).unwrap_or_default(),
        'x' => digits(rest, 16, 2).ok_or_else(|| no_digits(letter))?,
        'u' | 'U' => code_point(rest, letter)?,
        _ => return Err(format!(r"'\{letter}' is an unrecognized escape in character string")),
    };
    if code == 0 {
        return Err("nul character not allowed".to_owned());
    }
    if matches!(letter, 'u' | 'U') {
        let character = char::from_u32(code).ok_or_else(|| format!(r"invalid \Uxxxxxxxx value {code:x}"))?;
        bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    } else {
        bytes.push(u8::try_from(code).map_err(|_| format!(r"\{code:o} exceeds maximum allowed octal value \377"))?);
    }
    Ok(())
}

/// The character of a `\u` or `\U` escape, or of two that make a UTF-16 surrogate pair.
fn code_point(rest: &mut &str, letter: char) -> Result<u32, String> {
    let high = code_unit(rest, letter)?;
    if (0xD800..0xDC00).contains(&high)
        && let Some(mut after) = rest.strip_prefix(r"\u")
        && let Ok(low @ 0xDC00..0xE000) = code_unit(&mut after, 'u')
    {
        *rest = after;
        return Ok(0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00));
    }
    Ok(high)
}

fn code_unit(rest: &mut &str, letter: char) -> Result<u32, String> {
    let most = if letter == 'u' { 4 } else { 8 };
    let braced = rest.starts_with('{');
    *rest = &rest[usize::from(braced)..];
    let code = digits(rest, 16, most).ok_or_else(|| no_digits(letter))?;
    if braced {
        *rest = rest.strip_prefix('}').ok_or_else(|| format!(r"invalid \{letter}{{{}}} sequence", "x".repeat(most)))?;
    }
    Ok(code)
}

/// Takes a number of one to `most` digits from the start of `rest`.
fn digits(rest: &mut &str, radix: u32, most: usize) -> Option<u32> {
    let (number, after) = rest.split_at(rest.chars().take(most).take_while(|c| c.is_digit(radix)).count());
    *rest = after;
    u32::from_str_radix(number, radix).ok()
}

fn no_digits(letter: char) -> String {
    format!(r"'\{letter}' used without hex digits in character string")
}
