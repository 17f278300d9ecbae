//! Parses a text one top-level expression at a time, within the nesting limit.

use pest::Parser;
use pest::error::InputLocation;

use super::error::Parsed;
use super::grammar::{Grammar, Rule};
use super::lower::lower;
use super::{Expr, Span, SyntaxError, Token, tokens};

const MOST_OPEN_BRACKETS: usize = 1000;

/// Enough for the deepest text within the limits, in an unoptimised build.
const STACK_BYTES: usize = 128 << 20;

/// The top-level expressions of `text`.
pub fn parse(text: &str) -> Result<Vec<Expr>, SyntaxError> {
    if u32::try_from(text.len()).is_err() {
        return Err(SyntaxError::new("the text is longer than 4 GB", Span::default()));
    }
    let mut expressions = Vec::new();
    match stacker::maybe_grow(STACK_BYTES, STACK_BYTES, || parse_within_limit(text, &mut expressions)) {
        Ok(()) => Ok(expressions),
        Err(error) => Err(SyntaxError { before: expressions, ..error }),
    }
}

fn parse_within_limit(text: &str, expressions: &mut Vec<Expr>) -> Parsed<()> {
    let Some(bracket) = bracket_past_limit(text) else { return parse_statements(text, expressions) };
    match parse_statements(&text[..bracket.range().start], expressions) {
        Err(earlier) if !earlier.incomplete => Err(earlier),
        _ => Err(SyntaxError::new(format!("brackets are nested more than {MOST_OPEN_BRACKETS} deep"), bracket)),
    }
}

fn bracket_past_limit(text: &str) -> Option<Span> {
    // Most scripts have too few brackets to need the scan.
    memchr::memchr3_iter(b'(', b'[', b'{', text.as_bytes()).nth(MOST_OPEN_BRACKETS)?;
    let mut open = 0_usize;
    tokens(text).into_iter().find_map(|(token, span)| {
        open = (open + usize::from(token == Token::Open)).saturating_sub(usize::from(token == Token::Close));
        (open > MOST_OPEN_BRACKETS).then_some(span)
    })
}

fn parse_statements(text: &str, expressions: &mut Vec<Expr>) -> Parsed<()> {
    let mut start = 0;
    while start < text.len() {
        let statement = Grammar::parse(Rule::statement, &text[start..]).map_err(|error| {
            let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
            SyntaxError::unexpected(text, start, start + position)
        })?;
        let length = statement.as_str().len();
        if let Some(expression) = statement.flatten().find(|pair| pair.as_rule() == Rule::top_level) {
            expressions.push(lower(text, start, expression)?);
        }
        start += length;
    }
    Ok(())
}
