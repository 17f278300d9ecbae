//! `strsplit`.

use super::pattern::{Dialect, Pattern};
use crate::eval::prelude::*;
use crate::packages::base::strings::vectorise::cyclic;

declare!(
    builtin("strsplit", "x, split, fixed = FALSE, perl = FALSE, useBytes = FALSE", strsplit)
        .help("Cuts each string where a pattern matches.", "strsplit(\"a, b, c\", \", \")")
);
fn strsplit(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    if !x.is_text() {
        bail!("non-character argument");
    }
    let dialect = Dialect { fixed: args.flag("fixed")?, perl: args.flag("perl")?, ignore_case: false };
    let compile = |source: &Text| source.get().map(|source| Pattern::new(r, source, dialect)).transpose();
    let mut patterns = args.texts("split")?.iter().map(compile).collect::<Result<Vec<_>>>()?;
    if patterns.is_empty() {
        patterns.push(Some(Pattern::Literal(Text::EMPTY)));
    }
    let each = x.strings().iter().enumerate().map(|(at, text)| match cyclic(&patterns, at) {
        Some(pattern) if !text.is_na() => split(text, pattern),
        _ => Ok(text.into()),
    });
    Ok(each.collect::<Result>()?.with_names(x.names_value()))
}

/// Each search starts afresh on what is left, and an empty match at its start cuts off one character.
fn split(mut rest: &str, pattern: &Pattern) -> Result {
    let is_by_character = matches!(pattern, Pattern::Literal(literal) if literal.is_empty());
    let mut parts = Vec::with_capacity(if is_by_character { rest.len() } else { 4 });
    while let Some(first) = rest.chars().next() {
        let found = match pattern.find(rest)? {
            Some(found) if found.end == 0 => first.len_utf8()..first.len_utf8(),
            found => found.unwrap_or(rest.len()..rest.len()),
        };
        parts.push(Text::from(&rest[..found.start]));
        rest = &rest[found.end..];
    }
    Ok(parts.into())
}
