//! Reserved words, and the names that need no backquotes.

use pest::Parser;

use super::Kind;
use super::grammar::{Grammar, Rule};

/// The value of a reserved word such as `TRUE` or `NA_real_`.
pub(super) fn constant(word: &str) -> Option<Kind> {
    Some(match word {
        "NULL" => Kind::Null,
        "TRUE" => Kind::Logical(Some(true)),
        "FALSE" => Kind::Logical(Some(false)),
        "NA" => Kind::Logical(None),
        "Inf" => Kind::Real(Some(f64::INFINITY)),
        "NaN" => Kind::Real(Some(f64::NAN)),
        "NA_integer_" => Kind::Integer(None),
        "NA_real_" => Kind::Real(None),
        "NA_complex_" => Kind::Imaginary(None),
        "NA_character_" => Kind::Text(None),
        _ => return None,
    })
}

/// Whether `word` is a keyword or a constant. `...` and `..1` are not: they parse and print as names.
pub fn is_reserved(word: &str) -> bool {
    matches!(word, "if" | "else" | "for" | "in" | "while" | "repeat" | "function" | "break" | "next")
        || constant(word).is_some()
}

/// Whether `name` can be written without backquotes.
pub fn is_syntactic_name(name: &str) -> bool {
    // Printing asks this of every name, so the usual ones skip the parser's set-up.
    let plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'));
    (plain || Grammar::parse(Rule::word, name).is_ok_and(|word| word.as_str() == name)) && !is_reserved(name)
}
