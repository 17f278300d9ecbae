//! The width, padding, quoting and escapes of strings.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use crate::syntax::is_syntactic_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Justify {
    Left,
    Right,
    Centre,
}

/// The columns that text takes on a terminal.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(character_width).sum() }
}

fn character_width(character: char) -> usize {
    character.width().unwrap_or(1)
}

/// The longest start of the text that fits in so many columns.
pub fn truncated(text: &str, columns: usize) -> &str {
    let mut used = 0;
    let overflow = text.find(|character| {
        used += character_width(character);
        used > columns
    });
    &text[..overflow.unwrap_or(text.len())]
}

pub fn push_spaces(out: &mut String, count: usize) {
    out.extend(std::iter::repeat_n(' ', count));
}

pub fn push_padded(out: &mut String, text: &str, columns: usize, justify: Justify) {
    let spare = columns.saturating_sub(width(text));
    let before = match justify {
        Justify::Left => 0,
        Justify::Right => spare,
        Justify::Centre => spare / 2,
    };
    push_spaces(out, before);
    out.push_str(text);
    push_spaces(out, spare - before);
}

pub fn padded(text: &str, columns: usize, justify: Justify) -> String {
    let mut out = String::with_capacity(columns.max(text.len()));
    push_padded(&mut out, text, columns, justify);
    out
}

fn push_escaped(out: &mut String, text: &str, quote: Option<char>) {
    for character in text.chars() {
        if let Some(at) = "\x07\x08\t\n\x0b\x0c\r\\".find(character) {
            out.extend(['\\', char::from(b"abtnvfr\\"[at])]);
        } else if character.is_ascii_control() {
            let _ = write!(out, "\\{:03o}", character as u32);
        } else if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            let _ = write!(out, "\\u{:04x}", character as u32);
        } else if Some(character) == quote {
            out.extend(['\\', character]);
        } else {
            out.push(character);
        }
    }
}

/// The text as `print(quote = FALSE)` shows it.
pub fn escaped(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'\\') {
        return text.into();
    }
    let mut out = String::new();
    push_escaped(&mut out, text, None);
    out.into()
}

/// The text as a literal between two of `quote`.
pub fn quoted(text: &str, quote: char) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push(quote);
    push_escaped(&mut out, text, Some(quote));
    out.push(quote);
    out
}

/// A name as code must spell it.
pub fn backquoted(name: &str) -> Cow<'_, str> {
    if name.is_empty() || is_syntactic_name(name) { name.into() } else { quoted(name, '`').into() }
}

/// The ending of a regular noun, for so many of it.
pub fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// "1 row", "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", plural(count))
}
