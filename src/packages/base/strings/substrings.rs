//! Parts of strings, by position or by width.

use std::ops::Range;

use super::as_text;
use super::vectorise::{cyclic, map_text, recycled};
use crate::eval::prelude::*;
use crate::format::truncated;

/// A place in one string. It starts each search from the last, so that cutting up a long string takes linear time.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    characters: usize,
    bytes: usize,
}

impl Cursor {
    /// The bytes of the characters from `first` to `last`, which count from one and may lie outside the text.
    pub fn range(&mut self, text: &str, first: i32, last: i32) -> Range<usize> {
        let before = first.max(1) as usize - 1;
        *self = self.moved(text, before);
        self.bytes..self.moved(text, before.max(last.max(0) as usize)).bytes
    }

    fn moved(self, text: &str, characters: usize) -> Cursor {
        let Some(ahead) = characters.checked_sub(self.characters) else {
            let is_ascii_so_far = self.bytes == self.characters;
            return if is_ascii_so_far {
                Cursor { characters, bytes: characters }
            } else {
                Cursor::default().moved(text, characters)
            };
        };
        let rest = &text[self.bytes..];
        let (characters, bytes) = match ahead.min(rest.len()) {
            span if rest.as_bytes()[..span].is_ascii() => (span, span),
            _ => rest.chars().take(ahead).fold((0, 0), |(count, bytes), next| (count + 1, bytes + next.len_utf8())),
        };
        Cursor { characters: self.characters + characters, bytes: self.bytes + bytes }
    }
}

/// Changes each string, given the positions that the two named arguments hold for it.
fn map_parts(
    x: &Value,
    args: &Args,
    names: [&str; 2],
    change: &mut dyn FnMut(usize, &str, i32, i32) -> Text,
) -> Result {
    let (firsts, lasts) = (args.value(names[0])?.coerce(Type::Integer)?, args.value(names[1])?.coerce(Type::Integer)?);
    let (firsts, lasts) = (firsts.integers()?, lasts.integers()?);
    if !x.is_empty() && (firsts.is_empty() || lasts.is_empty()) {
        bail!("invalid substring arguments");
    }
    map_text(x, &mut |at, text| match (*cyclic(&firsts, at), *cyclic(&lasts, at)) {
        (NA_INTEGER, _) | (_, NA_INTEGER) => Ok(Text::NA),
        (first, last) => Ok(change(at, text, first, last)),
    })
}

fn extract(x: &Value, args: &Args, names: [&str; 2]) -> Result {
    let (mut cursor, mut latest) = (Cursor::default(), None);
    map_parts(x, args, names, &mut |_, text, first, last| {
        // The copies of a recycled string share its bytes.
        if !latest.replace(std::ptr::from_ref(text)).is_some_and(|latest| std::ptr::eq(latest, text)) {
            cursor = Cursor::default();
        }
        text[cursor.range(text, first, last)].into()
    })
}

fn replace(args: &Args, target: &str, names: [&str; 2]) -> Result {
    let (x, values) = (args.value(target)?, args.value("value")?.strings());
    if !x.is_text() {
        bail!("replacing substrings in a non-character object");
    } else if values.is_empty() && !x.is_empty() {
        bail!("invalid value");
    }
    map_parts(x, args, names, &mut |at, text, first, last| {
        let Some(value) = cyclic(values, at).get() else { return Text::NA };
        let old = Cursor::default().range(
            text,
            first,
            last.min(first.max(1).saturating_add(value.chars().count() as i32 - 1)),
        );
        let new = Cursor::default().range(value, 1, text[old.clone()].chars().count() as i32);
        [&text[..old.start], &value[new], &text[old.end..]].concat().into()
    })
}

declare!(
    builtin("substr", "x, start, stop", |r, args| extract(&as_text(r, args.value("x")?)?, args, ["start", "stop"]))
        .help("The characters from start to stop.", "substr(\"regression\", 1, 3)"),
    builtin("substring", "text, first, last = 1000000L", |r, args| {
        let text = as_text(r, args.value("text")?)?;
        let len =
            if text.is_empty() { 0 } else { text.len().max(args.value("first")?.len()).max(args.value("last")?.len()) };
        extract(&recycled(text, len), args, ["first", "last"])
    })
    .help("As substr, also recycling the text.", "substring(\"abc\", 1:3, 1:3)"),
    builtin("substr<-", "x, start, stop, value", |_, args| replace(args, "x", ["start", "stop"]))
        .help("Overwrites the characters from start to stop.", "x <- \"abc\"; substr(x, 1, 1) <- \"A\""),
    builtin("substring<-", "text, first, last = 1000000L, value", |_, args| replace(args, "text", ["first", "last"]))
        .help("Overwrites the characters from first on.", "x <- \"abc\"; substring(x, 2) <- \"BC\""),
    builtin("strtrim", "x, width", strtrim).help("Cuts each string to a width.", "strtrim(\"regression\", 3)"),
);
fn strtrim(r: &Interp, args: &mut Args) -> Result {
    let (x, widths) = (as_text(r, args.value("x")?)?, args.integers("width")?);
    if widths.is_empty() && !x.is_empty() || widths.iter().any(|&width| width < 0) {
        bail!("invalid 'width' argument");
    }
    map_text(&x, &mut |at, text| Ok(truncated(text, *cyclic(&widths, at) as usize).into()))
}
