//! `sub`, `gsub` and `trimws`.

use super::pattern::{Dialect, Groups, Pattern, single};
use crate::eval::prelude::*;
use crate::packages::base::strings::as_text;
use crate::packages::base::strings::vectorise::map_text;

const FORMALS: &str = "pattern, replacement, x, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE";

declare!(
    builtin("sub", FORMALS, |r, args| substitute(r, args, false))
        .help("Replaces the first match in each string.", "sub(\"(.)_(.)\", \"\\\\2_\\\\1\", \"a_b\")"),
    builtin("gsub", FORMALS, |r, args| substitute(r, args, true))
        .help("Replaces every match in each string.", "gsub(\" +\", \"_\", \"body  weight\")"),
);
fn substitute(r: &Interp, args: &Args, all: bool) -> Result {
    let (x, replacement, dialect) =
        (as_text(r, args.value("x")?)?, single(r, args, "replacement")?, Dialect::from_args(args)?);
    let Some(pattern) = Pattern::from_args(r, args)? else { return Ok(vec![Text::NA; x.len()].into()) };
    let mut out = String::new();
    map_text(&x, &mut |_, text| {
        let (matches, mut done) = (pattern.matches(text, all)?, 0);
        if replacement.is_na() && !matches.is_empty() {
            return Ok(Text::NA);
        }
        out.clear();
        for groups in matches {
            let found = groups[0].clone().unwrap_or_default();
            out.push_str(&text[done.min(found.start)..found.start]);
            match dialect.fixed {
                true => out.push_str(&replacement),
                false => expand(&mut out, &replacement, text, &groups, dialect.perl),
            }
            done = found.end;
        }
        out.push_str(&text[done..]);
        Ok(Text::from(&out))
    })
}

/// Appends the replacement, where `\1` is a group; with Perl's syntax `\U`, `\L` and `\E` set the case of groups.
fn expand(out: &mut String, replacement: &str, text: &str, groups: &Groups, perl: bool) {
    let (mut characters, mut case) = (replacement.chars(), 'E');
    while let Some(character) = characters.next() {
        if character != '\\' {
            out.push(character);
            continue;
        }
        match characters.next() {
            Some(digit @ '0'..='9') => {
                let group = &text[groups.get(digit as usize - '0' as usize).cloned().flatten().unwrap_or_default()];
                match case {
                    'U' => out.push_str(&group.to_uppercase()),
                    'L' => out.push_str(&group.to_lowercase()),
                    _ => out.push_str(group),
                }
            }
            Some(mark @ ('U' | 'L' | 'E')) if perl => case = mark,
            escaped => out.extend(escaped),
        }
    }
}

declare!(
    builtin("trimws", "x, which = c(\"both\", \"left\", \"right\"), whitespace = \"[ \\t\\r\\n]\"", trimws)
        .help("Removes white space from the ends of each string.", "trimws(\"  a \")"),
    builtin("glob2rx", "pattern, trim.head = FALSE, trim.tail = TRUE", glob_to_regex)
        .help("The regular expression for a wildcard pattern.", "glob2rx(\"*.csv\")"),
);
fn trimws(r: &Interp, args: &mut Args) -> Result {
    let (space, dialect) = (args.text("whitespace")?, Dialect { perl: true, ..Dialect::default() });
    let (start, end) =
        (Pattern::new(r, &format!("^{space}+"), dialect)?, Pattern::new(r, &format!("{space}+$"), dialect)?);
    let which = args.choice("which")?;
    map_text(&as_text(r, args.value("x")?)?, &mut |_, mut text| {
        if which != "right" {
            text = start.find(text)?.map_or(text, |found| &text[found.end..]);
        }
        if which != "left" {
            text = end.find(text)?.map_or(text, |found| &text[..found.start]);
        }
        Ok(text.into())
    })
}

fn glob_to_regex(r: &Interp, args: &mut Args) -> Result {
    let (trim_head, trim_tail) = (args.flag("trim.head")?, args.flag("trim.tail")?);
    map_text(&as_text(r, args.value("pattern")?)?, &mut |_, glob| {
        let part = |character| match character {
            '*' => ".*".into(),
            '?' => ".".into(),
            '.' | '(' | '[' | '{' => format!("\\{character}"),
            _ => character.to_string(),
        };
        let whole = format!("^{}$", glob.chars().map(part).collect::<String>());
        let regex = whole.strip_suffix(".*$").filter(|_| trim_tail).unwrap_or(&whole);
        Ok(regex.strip_prefix("^.*").filter(|_| trim_head).unwrap_or(regex).into())
    })
}
