//! Which subscripts and rearrangements leave a series one.

use super::calendar::{Calendar, undated};
use crate::eval::prelude::*;
use crate::packages::base::printing::with_first;

declare!(
    builtin("[.ts", "x, ...", subscript),
    builtin("[<-.ts", "x, ..., value", replace),
    builtin("t.ts", "x", |r, args| r.call("t", args![undated(args.value("x")?)])),
);

/// Whole columns are series still.
fn subscript(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let part = r.call("[", with_first(undated(x), args.dots()))?;
    let has_every_row = args.dots().first().is_none_or(|rows| rows.value.is_missing());
    if has_every_row && !part.is_empty() && part.nrow() == x.nrow() { Calendar::of(x)?.series(part) } else { Ok(part) }
}

fn replace(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let request = [with_first(x, args.dots()), args!["value" => args.value("value")?]].concat();
    let changed = r.call_default("[<-", request)?;
    if changed.len() != x.len() {
        bail!("only replacement of elements is allowed");
    }
    Ok(changed)
}
