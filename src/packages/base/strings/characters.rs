//! Counting, testing and translating the characters of strings.

use rustc_hash::FxHashMap;

use super::as_text;
use super::vectorise::{cyclic, map_text, recycled_length};
use crate::eval::prelude::*;
use crate::format::width;

declare!(
    builtin("nchar", "x, type = \"chars\", allowNA = FALSE, keepNA = NA", nchar)
        .help("The number of characters in each string.", "nchar(c(\"one\", \"three\"))"),
    builtin("nzchar", "x, keepNA = FALSE", nzchar)
        .help("Whether each string has any characters.", "nzchar(c(\"\", \"a\"))"),
);
fn nchar(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    if x.is_factor() {
        bail!("'nchar()' requires a character vector");
    }
    let unit = args.choice_of("type", &["chars", "bytes", "width"])?;
    let measure: fn(&str) -> usize = match unit {
        "bytes" => str::len,
        "width" => width,
        _ => |text| if text.is_ascii() { text.len() } else { text.chars().count() },
    };
    let keep_na = args.value("keepNA")?.as_flag().unwrap_or(unit != "width");
    let size = |text: &Text| if text.is_na() && keep_na { NA_INTEGER } else { measure(text) as i32 };
    Ok(x.texts()?.iter().map(size).collect::<Value>().with_attributes(x.attributes().shape()))
}

fn nzchar(_: &Interp, args: &mut Args) -> Result {
    let (x, keep_na) = (args.value("x")?, args.value("keepNA")?.is_true());
    let flag = |text: &Text| if text.is_na() && keep_na { NA_INTEGER } else { i32::from(!text.is_empty()) };
    Ok(Value::logical(x.texts()?.iter().map(flag).collect()).with_attributes(x.attributes().shape()))
}

declare!(
    builtin("toupper", "x", |r, args| change_case(r, args, true)).help("Text in capitals.", "toupper(\"abc\")"),
    builtin("tolower", "x", |r, args| change_case(r, args, false)).help("Text in small letters.", "tolower(\"ABC\")"),
    builtin("casefold", "x, upper = FALSE", |r, args| change_case(r, args, args.flag("upper")?))
        .help("Text in small letters or in capitals.", "casefold(\"ABC\")"),
);
fn change_case(r: &Interp, args: &Args, upper: bool) -> Result {
    // A letter such as ß, whose capital is two letters, stays as it is.
    let change = |letter: char| match upper {
        true if letter.to_uppercase().len() == 1 => letter.to_uppercase().next().unwrap_or(letter),
        true => letter,
        false => letter.to_lowercase().next().unwrap_or(letter),
    };
    map_text(&as_text(r, args.value("x")?)?, &mut |_, text| {
        Ok(Text::from(match text.is_ascii() {
            true if upper => text.to_ascii_uppercase(),
            true => text.to_ascii_lowercase(),
            false => text.chars().map(change).collect(),
        }))
    })
}

declare!(
    builtin("chartr", "old, new, x", chartr)
        .help("Replaces characters by others.", "chartr(\"a-c\", \"A-C\", \"cab\")")
);
fn chartr(r: &Interp, args: &mut Args) -> Result {
    let (old, new) = (expand_ranges(args.text("old")?)?, expand_ranges(args.text("new")?)?);
    if old.len() > new.len() {
        bail!("'old' is longer than 'new'");
    }
    let table: FxHashMap<char, char> = old.into_iter().zip(new).collect();
    map_text(&as_text(r, args.value("x")?)?, &mut |_, text| {
        Ok(text.chars().map(|letter| table.get(&letter).copied().unwrap_or(letter)).collect::<String>().into())
    })
}

/// The characters that a specification such as `a-cx` lists.
fn expand_ranges(specification: &str) -> Result<Vec<char>> {
    let (written, mut listed): (Vec<char>, _) = (specification.chars().collect(), Vec::new());
    let mut rest = &written[..];
    loop {
        rest = match *rest {
            [first, '-', last, ..] if first > last => bail!("decreasing range specification ('{first}-{last}')"),
            [first, '-', last, ref rest @ ..] => {
                listed.extend(first..=last);
                rest
            }
            [single, ref rest @ ..] => {
                listed.push(single);
                rest
            }
            [] => return Ok(listed),
        };
    }
}

declare!(
    builtin("startsWith", "x, prefix", |_, args| has_affix(args, "prefix", |text, affix| text.starts_with(affix)))
        .help("Whether each string starts with the prefix.", "startsWith(c(\"x1\", \"y\"), \"x\")"),
    builtin("endsWith", "x, suffix", |_, args| has_affix(args, "suffix", |text, affix| text.ends_with(affix)))
        .help("Whether each string ends with the suffix.", "endsWith(\"a.csv\", \".csv\")"),
);
fn has_affix(args: &Args, name: &str, test: fn(&str, &str) -> bool) -> Result {
    let (View::Text(texts), View::Text(affixes)) = (args.value("x")?.view(), args.value(name)?.view()) else {
        bail!("non-character object(s)");
    };
    let flag = |at| {
        cyclic(texts, at)
            .get()
            .zip(cyclic(affixes, at).get())
            .map_or(NA_INTEGER, |(text, affix)| test(text, affix).into())
    };
    Ok(Value::logical((0..recycled_length([texts.len(), affixes.len()])).map(flag).collect()))
}
