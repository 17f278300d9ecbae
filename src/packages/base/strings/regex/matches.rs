//! `regmatches`: the text at the positions that a search gave.

use smallvec::{SmallVec, smallvec};

use crate::eval::prelude::*;
use crate::packages::base::strings::as_text;
use crate::packages::base::strings::substrings::Cursor;

declare!(
    builtin("regmatches", "x, m, invert = FALSE", regmatches)
        .help("The text that regexpr, gregexpr or regexec found.", "regmatches(\"x12\", regexpr(\"[0-9]+\", \"x12\"))"),
    builtin("regmatches<-", "x, m, invert = FALSE, value", replace_matches)
        .help("Replaces the text that a search found.", "x <- \"a1\"; regmatches(x, regexpr(\"1\", x)) <- \"2\""),
);

type Pieces<'a> = SmallVec<[&'a str; 3]>;
/// The start and length of each match in one string.
type Places = SmallVec<[(i32, i32); 2]>;

/// For each string, the gap before its first match, that match, the next gap and so on to the last gap.
fn pieces<'a>(x: &'a Value, positions: &Value) -> Result<Vec<Pieces<'a>>> {
    if x.len() != positions.len() {
        bail!("'x' and 'm' must have the same length");
    }
    let places = |found: &Value| -> Result<Places> {
        let lengths = found.attr("match.length").map(Value::integers).transpose()?.unwrap_or_default();
        Ok(found
            .integers()?
            .iter()
            .zip(lengths.iter().chain(std::iter::repeat(&0)))
            .map(|(&at, &len)| (at, len))
            .collect())
    };
    let places: Vec<Places> = match positions.is_list() {
        true => positions.items().iter().map(places).collect::<Result<_>>()?,
        false => places(positions)?.into_iter().map(|place| smallvec![place]).collect(),
    };
    let cut = |(text, places): (&'a Text, Places)| {
        let (mut pieces, mut done, mut cursor) = (Pieces::new(), 0, Cursor::default());
        for (start, len) in places.into_iter().filter(|&(start, _)| start >= 0) {
            let found = cursor.range(text, start, start.saturating_add(len).saturating_sub(1));
            pieces.extend([&text[done.min(found.start)..found.start], &text[found.clone()]]);
            done = found.end;
        }
        pieces.push(&text[done..]);
        pieces
    };
    Ok(x.strings().iter().zip(places).map(cut).collect())
}

fn regmatches(r: &Interp, args: &mut Args) -> Result {
    let (x, positions) = (as_text(r, args.value("x")?)?, args.value("m")?);
    let (pieces, invert) = (pieces(&x, positions)?, args.value("invert")?.as_flag());
    if !positions.is_list() && invert == Some(false) {
        let matched = (0..x.len()).filter(|&at| pieces[at].len() > 1);
        let names = x.names().map(|names| matched.clone().map(|at| names[at].clone()).collect::<Value>());
        return Ok(matched.map(|at| pieces[at][1]).collect::<Value>().with_names(names));
    }
    let is_wanted = |at: usize| invert.is_none_or(|invert| invert == at.is_multiple_of(2));
    let chosen =
        |pieces: &Pieces| (0..pieces.len()).filter(|&at| is_wanted(at)).map(|at| pieces[at]).collect::<Value>();
    Ok(Value::list(pieces.iter().map(chosen)).with_names(x.names_value()))
}

fn replace_matches(r: &Interp, args: &mut Args) -> Result {
    let (x, positions, value) = (as_text(r, args.value("x")?)?, args.value("m")?, args.value("value")?);
    let invert = args.flag("invert")?;
    let mut replacements = (0..value.len()).cycle().map(|at| value.element(at));
    let mut changed = Vec::new();
    for (text, pieces) in x.strings().iter().zip(pieces(&x, positions)?) {
        let mut pieces = pieces.into_vec();
        // A plain vector of replacements has one for each string that matched; a list has one for every string.
        let is_due = positions.is_list() || invert || pieces.len() > 1;
        let new = as_text(r, &is_due.then(|| replacements.next()).flatten().into())?;
        if new.is_empty() && pieces.len() > 1 {
            bail!("must have replacement values for matches");
        }
        let targets = pieces.iter_mut().skip(usize::from(!invert)).step_by(2);
        targets.zip(new.strings().iter().cycle()).for_each(|(piece, new)| *piece = new.as_str());
        changed.push(if text.is_na() { Text::NA } else { pieces.concat().into() });
    }
    Ok(Value::from(changed).with_names(x.names_value()))
}
