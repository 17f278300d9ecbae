//! The likely cause of a syntax error. `earlier` is always the faulty expression's tokens before the error.

use super::{Span, Token};

type Tokens = [(Token, Span)];

pub fn at_end(text: &str, earlier: &Tokens) -> Option<String> {
    let open = unclosed_bracket(earlier)?;
    Some(format!("{} is never closed", locate(text, open)))
}

pub fn unfinished_string(text: &str, earlier: &Tokens, string: Span) -> String {
    runaway_string(text, earlier)
        .unwrap_or_else(|| format!("the quote on line {} is never closed", line(text, string.start)))
}

pub fn at_token(text: &str, earlier: &Tokens, token: Token, span: Span) -> Option<String> {
    let starts_line = text[..span.range().start].chars().rfind(|c| !matches!(c, ' ' | '\t')).is_none_or(is_line_break);
    let hint = match &text[span.range()] {
        "“" | "”" | "‘" | "’" | "„" => {
            "this is a curly quote from a word processor: type a straight one, \" or '"
        }
        "–" | "—" | "−" => "this is a typographic dash: type a plain minus, -",
        "∼" | "˜" => "this is a typographic tilde: type a plain one, ~",
        ">" if starts_line => "this looks like a pasted prompt: remove the `> ` and `+ ` that start the lines",
        "else" if earlier.is_empty() => {
            "at top level an `if` ends with its line: put `else` on the line of the closing brace, as in `} else {`"
        }
        "=" if !earlier.is_empty() && is_in_condition(text, earlier) => "to compare two values, write `==`",
        _ => return runaway_string(text, earlier).or_else(|| bracket_hint(text, earlier, token, span)),
    };
    Some(hint.to_owned())
}

fn bracket_hint(text: &str, earlier: &Tokens, token: Token, span: Span) -> Option<String> {
    let found = &text[span.range()];
    let Some(open) = unclosed_bracket(earlier) else {
        return (token == Token::Close).then(|| format!("no bracket is open for this `{found}` to close"));
    };
    let opening = &text[open.range()];
    if token == Token::Close {
        let matched = matches!((opening, found), ("(", ")") | ("[", "]") | ("{", "}"));
        return (!matched).then(|| format!("{} is still open", locate(text, open)));
    }
    let &(previous, previous_span) = earlier.last()?;
    let two_operands = !matches!(previous, Token::Operator | Token::Open)
        && matches!(token, Token::Name | Token::Number | Token::String | Token::Keyword);
    if opening == "{" || !two_operands {
        None
    } else if line(text, previous_span.end) < line(text, span.start) {
        Some(format!("a comma is missing before this, or {} is not closed", locate(text, open)))
    } else {
        Some("a comma or an operator is missing before this".to_owned())
    }
}

/// A string that lacks its closing quote ends at the next string's opening one, and the error shows only after that.
fn runaway_string(text: &str, earlier: &Tokens) -> Option<String> {
    let &(token, span) = earlier.last()?;
    (token == Token::String && text[span.range()].contains(is_line_break))
        .then(|| format!("the string that starts on line {} may lack its closing quote", line(text, span.start)))
}

fn is_in_condition(text: &str, earlier: &Tokens) -> bool {
    let open = unclosed_bracket(earlier);
    earlier.windows(2).any(|pair| Some(pair[1].1) == open && matches!(&text[pair[0].1.range()], "if" | "while"))
}

/// The innermost bracket that is still open.
fn unclosed_bracket(earlier: &Tokens) -> Option<Span> {
    let mut open = Vec::new();
    for &(token, span) in earlier {
        match token {
            Token::Open => open.push(span),
            Token::Close => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}

fn locate(text: &str, bracket: Span) -> String {
    format!("the `{}` on line {}", &text[bracket.range()], line(text, bracket.start))
}

fn line(text: &str, position: u32) -> usize {
    text[..position as usize].matches('\n').count() + 1
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}
