//! Looking values up in a table, exactly or by their beginnings.

use crate::eval::prelude::*;
use crate::value::match_values;

/// R's `match`. A date meets text as its own text.
pub(super) fn positions_in(r: &Interp, x: &Value, table: &Value, absent: i32) -> Result<Vec<i32>> {
    let comparable = |side: &Value, other: &Value| match side.inherits("Date") && (other.is_text() || other.is_factor())
    {
        true => r.call("as.character", args![side]),
        false => Ok(side.clone()),
    };
    match_values(&comparable(x, table)?, &comparable(table, x)?, absent)
}

fn no_match(args: &Args) -> Result<i32> {
    Ok(args.value("nomatch")?.coerce(Type::Integer)?.integers()?.first().copied().unwrap_or(NA_INTEGER))
}

declare!(
    builtin("match", "x, table, nomatch = NA_integer_, incomparables = NULL", match_builtin)
        .help("Where each element of x first stands in the table.", "match(c('b', 'z'), letters[1:3])"),
    builtin("%in%", "x, table", |r, args| is_in(r, args.value("x")?, args.value("table")?))
        .help("Whether each element of x is in the table.", "1:4 %in% c(2, 4)"),
    builtin("is.element", "el, set", |r, args| is_in(r, args.value("el")?, args.value("set")?))
        .help("Whether each element is in the set.", "is.element(2, 1:3)"),
);

fn match_builtin(r: &Interp, args: &mut Args) -> Result {
    let (x, absent) = (args.value("x")?, no_match(args)?);
    let mut found = positions_in(r, x, args.value("table")?, absent)?;
    if let Some(excluded) = args.optional("incomparables")?.filter(|excluded| !excluded.is_false()) {
        let exclusions = match_values(x, excluded, 0)?;
        found.iter_mut().zip(exclusions).filter(|(_, excluded)| *excluded > 0).for_each(|(at, _)| *at = absent);
    }
    Ok(found.into())
}

fn is_in(r: &Interp, x: &Value, table: &Value) -> Result {
    Ok(positions_in(r, x, table, 0)?.into_iter().map(|at| at > 0).collect())
}

declare!(
    builtin("pmatch", "x, table, nomatch = NA_integer_, duplicates.ok = FALSE", pmatch).help(
        "Matches strings exactly, or else to the only entry that they begin.",
        "pmatch('med', c('mean', 'median'))"
    ),
    builtin("charmatch", "x, table, nomatch = NA_integer_", charmatch)
        .help("As pmatch, with 0 for a string that fits several entries.", "charmatch('me', c('mean', 'median'))"),
);

fn pmatch(_: &Interp, args: &mut Args) -> Result {
    let (wanted, table) = (args.value("x")?.texts()?, args.value("table")?.texts()?);
    let (absent, reuse) = (no_match(args)?, args.flag("duplicates.ok")?);
    let (mut found, mut used) = (vec![None; wanted.len()], vec![false; table.len()]);
    for exact in [true, false] {
        for (slot, text) in
            found.iter_mut().zip(wanted.iter()).filter(|(slot, text)| slot.is_none() && !text.is_empty())
        {
            let fits = |entry: &str| if exact { entry == text.as_str() } else { entry.starts_with(text.as_str()) };
            let mut candidates = (0..table.len()).filter(|&at| !used[at] && fits(&table[at]));
            *slot = candidates.next().filter(|_| exact || candidates.next().is_none());
            if let Some(at) = *slot {
                used[at] = !reuse;
            }
        }
    }
    Ok(found.into_iter().map(|at: Option<usize>| at.map_or(absent, |at| at as i32 + 1)).collect())
}

fn charmatch(_: &Interp, args: &mut Args) -> Result {
    let (table, absent) = (args.value("table")?.texts()?, no_match(args)?);
    let find = |text: &Text| {
        let exact = table.iter().any(|entry| entry.as_str() == text.as_str());
        let fits = |entry: &Text| entry.starts_with(text.as_str()) && (!exact || entry.len() == text.len());
        let mut candidates = table.iter().zip(1..).filter(|(entry, _)| fits(entry));
        candidates.next().map_or(absent, |(_, at)| if candidates.next().is_some() { 0 } else { at })
    };
    Ok(args.value("x")?.texts()?.iter().map(find).collect())
}
