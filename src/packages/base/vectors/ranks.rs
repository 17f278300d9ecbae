//! `rank`.

use super::sorting::{na_place, sortable};
use crate::eval::prelude::*;
use crate::value::{NaPlace, SortKey, order_by};

declare!(
    builtin(
        "rank",
        "x, na.last = TRUE, ties.method = c(\"average\", \"first\", \"last\", \"random\", \"max\", \"min\")",
        rank
    )
    .help("The place of each element in the sorted vector.", "rank(c(10, 30, 20, 20))")
);
fn rank(r: &Interp, args: &mut Args) -> Result {
    let (x, ties) = (args.value("x")?, args.choice("ties.method")?);
    let keep_na = args.value("na.last")?.as_str() == Some("keep");
    let place = na_place(args.value("na.last")?);
    let mut keys = vec![SortKey::of(&sortable(r, x)?)?];
    let (missing, present): (Vec<usize>, Vec<usize>) =
        (0..keys[0].keys().len()).partition(|&at| keys[0].is_missing(at));
    let mut ranks = vec![NA_REAL; missing.len() + present.len()];
    if ties == "random" {
        let mut lots = ranks.clone();
        present.iter().zip(r.call("runif", args![present.len()])?.into_reals()?).for_each(|(&at, lot)| lots[at] = lot);
        keys.push(SortKey::of(&lots.into())?);
    }
    let mut before = if place == NaPlace::First { missing.len() } else { 0 };
    for tied in order_by(&keys, NaPlace::Dropped)?.chunk_by(|&a, &b| keys[0].keys()[a] == keys[0].keys()[b]) {
        let (lowest, highest) = ((before + 1) as f64, (before + tied.len()) as f64);
        for (offset, &at) in tied.iter().enumerate() {
            ranks[at] = match ties {
                "average" => lowest.midpoint(highest),
                "min" => lowest,
                "max" => highest,
                "last" => highest - offset as f64,
                _ => lowest + offset as f64,
            };
        }
        before += tied.len();
    }
    if place != NaPlace::Dropped {
        let first = if place == NaPlace::First { 1 } else { present.len() + 1 };
        missing.iter().zip(first..).for_each(|(&at, rank)| ranks[at] = rank as f64);
    }
    let ranks = Value::from(ranks).coerce(if ties == "average" { Type::Real } else { Type::Integer })?;
    let ranks = ranks.with_names(x.names_value());
    Ok(if place == NaPlace::Dropped && !keep_na { ranks.select(&present.into()) } else { ranks })
}
