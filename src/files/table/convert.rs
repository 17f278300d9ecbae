//! What type a column of text is: R's `type.convert`, and the stricter reading of `scan` and `colClasses`.

use crate::value::number_text::text_to_real;
use crate::value::{Complex, Data, Element, NA_INTEGER, NA_LOGICAL, Result, Text, Type, bail};

/// How a file writes its numbers and missing values.
#[derive(Clone)]
pub struct Spelling {
    pub decimal: u8,
    pub missing: Vec<Text>,
}

/// The integer that the bytes start with, and its length.
#[inline]
pub(super) fn leading_integer(bytes: &[u8]) -> Option<(i32, usize)> {
    let sign = usize::from(matches!(bytes.first()?, b'-' | b'+'));
    let (mut size, mut len) = (0i32, sign);
    while let Some(digit) = bytes.get(len).filter(|byte| byte.is_ascii_digit()) {
        size = size.checked_mul(10)?.checked_add(i32::from(digit - b'0'))?;
        len += 1;
    }
    (len > sign).then_some((if bytes[0] == b'-' { -size } else { size }, len))
}

pub(super) fn integer(text: &str) -> Option<i32> {
    let digits = text.trim_ascii_start().as_bytes();
    leading_integer(digits).filter(|&(_, len)| len == digits.len()).map(|(number, _)| number)
}

/// The number that the text spells with this decimal mark.
pub(super) fn real(text: &str, decimal: u8) -> Option<f64> {
    let text = text.trim_ascii();
    if text.starts_with("NA") || (decimal != b'.' && text.contains('.')) {
        return None;
    }
    let pointed;
    let text = if decimal == b'.' {
        text
    } else {
        pointed = text.replace(char::from(decimal), ".");
        &pointed
    };
    let unusual = || match text.strip_prefix('\u{2212}') {
        // The minus sign of a word processor.
        Some(size) => fast_float2::parse(size).ok().map(|size: f64| -size),
        None => text.contains(['x', 'X']).then(|| text_to_real(text))?,
    };
    fast_float2::parse(text).ok().or_else(unusual)
}

fn complex(text: &str, decimal: u8) -> Option<Complex> {
    let Some(parts) = text.trim_ascii().strip_suffix('i') else { return real(text, decimal).map(Complex::from) };
    let split = |(at, _)| Some(Complex::new(real(&parts[..at], decimal)?, real(&parts[at..], decimal)?));
    real(parts, decimal).map(|im| Complex::new(0.0, im)).or_else(|| parts.match_indices(['+', '-']).find_map(split))
}

fn logical(text: &str) -> Option<i32> {
    match text {
        "T" | "TRUE" => Some(1),
        "F" | "FALSE" => Some(0),
        _ => None,
    }
}

fn is_absent(text: &Text) -> bool {
    text.get().is_none_or(|text| text.trim_ascii().is_empty())
}

fn parse_all<T: Element>(texts: &[Text], parse: impl Fn(&str) -> Option<T>) -> Result<Vec<T>, &Text> {
    texts.iter().map(|text| if is_absent(text) { Ok(T::NA) } else { parse(text).ok_or(text) }).collect()
}

/// Marks that group thousands and never stand for a decimal point.
const SAFE_MARKS: [char; 4] = ['\'', '\u{2019}', '\u{a0}', '\u{202f}'];

/// The number without the marks between its groups of three digits.
pub(super) fn ungrouped(text: &str, decimal: u8) -> Option<String> {
    let (point, mark) = (char::from(decimal), if decimal == b',' { '.' } else { ',' });
    let text = text.trim_ascii();
    let (whole, fraction) = text.split_at(text.find(point).unwrap_or(text.len()));
    let groups: Vec<&str> = whole.split(|c| c == mark || SAFE_MARKS.contains(&c)).collect();
    let (lead, rest) = (groups[0].trim_start_matches(['-', '+']), &groups[1..]);
    let is_regular =
        (1..=3).contains(&lead.len()) && !lead.starts_with('0') && rest.iter().all(|group| group.len() == 3);
    let is_number = lead.bytes().all(|byte| byte.is_ascii_digit()) && (rest.is_empty() || is_regular);
    is_number.then(|| groups.concat() + fraction)
}

impl Spelling {
    #[inline]
    pub fn is_missing(&self, text: &str) -> bool {
        self.missing.iter().any(|missing| missing.as_str() == text)
    }

    #[inline]
    pub fn text(&self, field: &str) -> Text {
        if self.is_missing(field) { Text::NA } else { field.into() }
    }

    /// The texts as the first of logical, integer, double and complex that holds them all.
    pub fn simplest(&self, texts: &[Text], try_logical: bool) -> Option<Data> {
        let flags = parse_all(texts, |text| logical(text).filter(|_| try_logical)).map(Data::Logical);
        flags
            .or_else(|_| parse_all(texts, integer).map(Data::Integer))
            .or_else(|_| parse_all(texts, |text| real(text, self.decimal)).map(Data::Real))
            .or_else(|_| parse_all(texts, |text| complex(text, self.decimal)).map(Data::Complex))
            .ok()
    }

    /// Numbers as a spreadsheet shows them, such as `1,234.5`. The column itself must prove that the marks group
    /// thousands, since `1,234` alone could have a decimal comma.
    pub fn grouped_numbers(&self, texts: &[Text]) -> Option<Data> {
        let point = char::from(self.decimal);
        let plain = parse_all(texts, |text| ungrouped(text, self.decimal).map(Text::from)).ok()?;
        let is_proof = |text: &Text| text.contains(point) || text.contains(SAFE_MARKS) || text.matches(',').count() > 1;
        texts.iter().any(is_proof).then(|| self.simplest(&plain, false))?
    }

    /// The texts as a type that the user has declared.
    pub fn parse_as(&self, texts: Vec<Text>, declared: Type) -> Result<Data> {
        fn or_na<T: Element>(parse: impl Fn(&str) -> Option<T>) -> impl Fn(&str) -> Option<T> {
            move |text| if text.trim_ascii() == "NA" { Some(T::NA) } else { parse(text.trim_ascii()) }
        }
        let any_case = |text: &str| logical(&text.to_ascii_uppercase());
        let (parsed, expected) = match declared {
            Type::Logical => (parse_all(&texts, or_na(any_case)).map(Data::Logical), "a logical"),
            Type::Integer => (parse_all(&texts, or_na(integer)).map(Data::Integer), "an integer"),
            Type::Real => (parse_all(&texts, or_na(|text| real(text, self.decimal))).map(Data::Real), "a real"),
            Type::Complex => {
                (parse_all(&texts, or_na(|text| complex(text, self.decimal))).map(Data::Complex), "a complex")
            }
            Type::Raw => (parse_all(&texts, |text| u8::from_str_radix(text, 16).ok()).map(Data::Raw), "a raw"),
            _ => return Ok(Data::Text(texts)),
        };
        match parsed {
            Ok(data) => Ok(data),
            Err(text) => bail!("scan() expected '{expected}', got '{text}'"),
        }
    }
}

/// A column without any value is logical.
pub(super) fn integers_or_nothing(numbers: Vec<i32>) -> Data {
    const _: () = assert!(NA_INTEGER == NA_LOGICAL);
    if numbers.iter().all(Element::is_na) { Data::Logical(numbers) } else { Data::Integer(numbers) }
}

/// For a column that looks like numbers but is text, the value that makes it so and what to do about it.
pub fn why_text(texts: &[Text], decimal: u8) -> Option<String> {
    const ENOUGH_TO_JUDGE: usize = 200;
    let present = || texts.iter().enumerate().filter(|(_, text)| !is_absent(text));
    let is_dressed_number = |text: &str| {
        let bare = text.trim_matches(|c: char| c.is_whitespace() || "$\u{20ac}\u{a3}%()+-\u{2212}".contains(c));
        let is_part = |c: char| c.is_numeric() || ".,'\u{a0}\u{202f}\u{ff0e}".contains(c);
        bare.contains(char::is_numeric) && bare.chars().all(is_part) && !is_dotted_date(bare)
    };
    let judged =
        present().take(ENOUGH_TO_JUDGE).map(|(_, text)| real(text, decimal).is_some() || is_dressed_number(text));
    if judged.map(|is_number| if is_number { 1 } else { -1 }).sum::<i32>() <= 0 {
        return None;
    }
    let (row, text) = present().find(|(_, text)| real(text, decimal).is_none())?;
    let advice = if decimal == b'.' && real(text, b',').is_some() {
        "whose comma may be a decimal mark or may group digits: give dec = \",\", or remove it with gsub()"
    } else if is_dressed_number(text) {
        "which is not a plain number: check 'dec', or remove the marks with gsub() and use as.numeric()"
    } else {
        "which is not a number: if it means a missing value, declare it as one"
    };
    Some(format!("row {} has {text:?}, {advice}", row + 1))
}

fn is_dotted_date(text: &str) -> bool {
    text.matches('.').count() == 2 && text.split('.').nth(1).is_some_and(|month| month.len() < 3)
}
