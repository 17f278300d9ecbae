//! Line editing: when a command is whole, and how it is coloured.

use std::borrow::Cow;
use std::fmt::Write;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};

use super::completion::{is_in_string, names_at};
use crate::console::diagnostics::colour_is_allowed;
use crate::eval::Interp;
use crate::syntax::{Span, Token, parse, tokens};

/// Longer input is not coloured, as every key would redraw all of it.
const LONGEST_COLOURED: usize = 4000;

pub struct Editing<'a> {
    r: &'a Interp,
    paths: FilenameCompleter,
    shows_brackets: std::cell::Cell<bool>,
}

impl<'a> Editing<'a> {
    pub fn new(r: &'a Interp) -> Self {
        Editing { r, paths: FilenameCompleter::new(), shows_brackets: true.into() }
    }
}

impl rustyline::Helper for Editing<'_> {}

impl Hinter for Editing<'_> {
    type Hint = String;
}

impl Validator for Editing<'_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_incomplete = parse(context.input()).is_err_and(|error| error.incomplete);
        Ok(if is_incomplete { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Editing<'_> {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        if is_in_string(&line[..cursor]) {
            return self.paths.complete_path(line, cursor);
        }
        let (start, names) = names_at(self.r, line, cursor);
        Ok((start, names.into_iter().map(|name| Pair { display: name.clone(), replacement: name }).collect()))
    }
}

impl Highlighter for Editing<'_> {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        if !colour_is_allowed() || line.len() > LONGEST_COLOURED {
            return line.into();
        }
        let all = tokens(line);
        let pair = bracket_pair(&all, cursor).filter(|_| self.shows_brackets.get());
        let (mut coloured, mut end) = (String::new(), 0);
        for (token, span) in all {
            let style = match token {
                _ if pair.is_some_and(|pair| pair.contains(&span)) => "1;4",
                Token::Comment => "2",
                Token::String => "32",
                Token::Number => "36",
                Token::Keyword => "35",
                Token::Stray => "31",
                _ => continue,
            };
            _ = write!(coloured, "{}\x1b[{style}m{}\x1b[0m", &line[end..span.range().start], &line[span.range()]);
            end = span.range().end;
        }
        (coloured + &line[end..]).into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        self.shows_brackets.set(kind != CmdKind::ForcedRefresh);
        colour_is_allowed() && line.len() <= LONGEST_COLOURED
    }
}

/// The bracket at or just before the cursor, with its partner.
fn bracket_pair(all: &[(Token, Span)], cursor: usize) -> Option<[Span; 2]> {
    let touches = |span: &Span| span.range().start == cursor || span.range().end == cursor;
    let mut open = Vec::new();
    all.iter().find_map(|&(token, span)| {
        open.extend((token == Token::Open).then_some(span));
        let pair = [(token == Token::Close).then(|| open.pop()).flatten()?, span];
        pair.iter().any(touches).then_some(pair)
    })
}
