//! A scan that splits any text into tokens, however broken.

use pest::Parser;

use super::grammar::{Grammar, Pair, Rule};
use super::{Span, is_reserved};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Comment,
    /// An unfinished string or backquoted name is one too, and runs to the end of the text.
    String,
    Number,
    Name,
    /// A reserved word, constants such as `TRUE` included.
    Keyword,
    /// Also `,`, `;` and `\`.
    Operator,
    /// One bracket: `[[` is two tokens.
    Open,
    Close,
    /// A character that starts no other token.
    Stray,
}

/// Every token of `text` in order. Only white space lies between them.
pub fn tokens(text: &str) -> Vec<(Token, Span)> {
    tokens_from(text, 0)
}

pub(super) fn tokens_from(text: &str, offset: usize) -> Vec<(Token, Span)> {
    let pairs = Grammar::parse(Rule::scan, &text[offset..]).into_iter().flatten();
    pairs.map(|pair| (classify(&pair), Span::of(&pair, offset))).collect()
}

/// Whether `text` starts with a quote that never closes.
pub(super) fn is_unfinished(text: &str) -> bool {
    Grammar::parse(Rule::token, text).into_iter().flatten().any(|pair| pair.as_rule() == Rule::unfinished)
}

fn classify(pair: &Pair) -> Token {
    match pair.as_rule() {
        Rule::comment => Token::Comment,
        Rule::string | Rule::raw_string | Rule::unfinished => Token::String,
        Rule::number => Token::Number,
        Rule::word if is_reserved(pair.as_str()) => Token::Keyword,
        Rule::word | Rule::backquoted => Token::Name,
        Rule::open => Token::Open,
        Rule::close => Token::Close,
        Rule::stray => Token::Stray,
        _ => Token::Operator,
    }
}
