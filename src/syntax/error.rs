//! Syntax errors, in R's words.

use super::scan::{is_unfinished, tokens_from};
use super::{Expr, Span, Token, hints, literal, names};

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
    pub hint: Option<String>,
    /// More input could finish the text.
    pub incomplete: bool,
    /// The whole top-level expressions before the faulty one.
    pub before: Vec<Expr>,
}

pub(super) type Parsed<T> = Result<T, SyntaxError>;

impl SyntaxError {
    pub(super) fn new(message: impl Into<String>, span: Span) -> Self {
        Self { message: message.into(), span, hint: None, incomplete: false, before: Vec::new() }
    }

    pub(super) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// The error for the token at byte `position`, in the top-level expression that starts at byte `start`.
    pub(super) fn unexpected(text: &str, start: usize, position: usize) -> Self {
        let mut tokens = tokens_from(text, start);
        tokens.retain(|&(token, _)| token != Token::Comment);
        let (earlier, rest) = tokens.split_at(tokens.partition_point(|(_, span)| span.range().end <= position));
        let Some(&(token, span)) = rest.first() else {
            let end = text.trim_end().len();
            let error = Self::new("unexpected end of input", Span::between(end, end));
            return Self { hint: hints::at_end(text, earlier), incomplete: true, ..error };
        };
        // A bad escape, as in "C:\data\", is the likelier cause of whatever follows it.
        let strings = tokens[..=earlier.len()].iter().filter(|(token, _)| *token == Token::String);
        if let Some(error) = strings.filter_map(|&(_, span)| escape_error(text, span)).next() {
            return error;
        }
        let found = &text[span.range()];
        if is_unfinished(found) {
            let error = Self::new("unexpected INCOMPLETE_STRING", span);
            return Self { hint: Some(hints::unfinished_string(text, earlier, span)), incomplete: true, ..error };
        }
        let error = Self::new(format!("unexpected {}", describe(token, found)), span);
        Self { hint: hints::at_token(text, earlier, token, span), ..error }
    }
}

fn escape_error(text: &str, span: Span) -> Option<SyntaxError> {
    let body = text[span.range()].strip_prefix(['"', '\''])?;
    literal::unescape(body, span.range().start + 1).err()
}

fn describe(token: Token, text: &str) -> String {
    let description = match (token, text) {
        (Token::String, _) => "string constant",
        (Token::Number, _) => "numeric constant",
        (Token::Keyword, _) if text != "NULL" && names::constant(text).is_some() => "numeric constant",
        (Token::Name, _) => "symbol",
        (Token::Stray, _) => "input",
        (_, "<-" | "<<-" | ":=") => "assignment",
        (_, "->>") => "'->'",
        (_, "**") => "'^'",
        (_, "\\") => r"'\\'",
        _ if text.starts_with('%') => "SPECIAL",
        _ => return format!("'{text}'"),
    };
    description.to_owned()
}

impl std::fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for SyntaxError {}
