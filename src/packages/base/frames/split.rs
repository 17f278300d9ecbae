//! `split` and its inverses.

use super::columns::{assign_column_rows, resize_column, row_names_of, select_column_rows};
use crate::eval::prelude::*;
use crate::packages::base::factors::{Classification, as_factor, drop_levels, interaction};

declare!(
    builtin("split", "x, f, drop = FALSE, sep = \".\", lex.order = FALSE, ...", split)
        .generic()
        .help("A list of the elements or rows in each group.", "split(cars$dist, cars$speed > 15)"),
    builtin("split.data.frame", "x, f, drop = FALSE, sep = \".\", lex.order = FALSE, ...", split),
    builtin("split<-", "x, f, drop = FALSE, ..., value", |r, args| {
        let x = args.take("x")?;
        let groups = grouping(r, &x, args.value("f")?, ".", false)?;
        put_back(r, x, &if args.flag("drop")? { drop_levels(&groups)? } else { groups }, args.value("value")?)
    })
    .generic()
    .help("Replaces each group.", "x <- 1:4; split(x, c(1, 2)) <- list(0, 9)"),
    builtin("unsplit", "value, f, drop = FALSE", unsplit)
        .help("Reverses split.", "unsplit(split(1:4, c(1, 2, 1, 2)), c(1, 2, 1, 2))"),
    builtin("ave", "x, ..., FUN = mean", group_averages)
        .help("Replaces each value by the mean, or another summary, of its group.", "ave(1:4, c(1, 1, 2, 2))"),
);

/// The factor that `f` stands for: itself, the interaction of a list, or of the variables of a formula in `x`.
fn grouping(r: &Interp, x: &Value, f: &Value, separator: &str, lexical: bool) -> Result {
    if f.inherits("formula") {
        interaction(r, super::aggregate::formula_variables(r, f, x)?.items(), separator, lexical)
    } else if f.is_list() && !f.inherits("POSIXlt") {
        interaction(r, f.items(), separator, lexical)
    } else {
        as_factor(r, f)
    }
}

/// The positions in each group, with the factor recycled over `len` of them.
fn members(r: &Interp, groups: &Value, len: usize) -> Result<Vec<Positions>> {
    if groups.is_empty() && len > 0 {
        bail!("group length is 0 but data length > 0");
    } else if !len.is_multiple_of(groups.len().max(1)) {
        warn("data length is not a multiple of split variable");
    }
    let mut classes = Classification::new(r, groups)?;
    if classes.cells.len() != len {
        classes.cells = classes.cells.iter().copied().cycle().take(len).collect();
    }
    Ok(classes.members())
}

/// A matrix is split as the vector of its cells.
pub(super) fn flattened(x: &Value) -> Value {
    match x.dim() {
        Some(dim) if dim.len() > 1 => x.select(&Positions::Span(0..x.len())),
        _ => x.clone(),
    }
}

fn split(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let x = match args.name() {
        "split.data.frame" => x.clone(),
        _ if x.is_data_frame() => return split_columns(r, args),
        _ => flattened(x),
    };
    let mut groups = grouping(r, &x, args.value("f")?, args.text("sep")?, args.flag("lex.order")?)?;
    if args.flag("drop")? {
        groups = drop_levels(&groups)?;
    }
    let parts = members(r, &groups, x.nrow())?.into_iter().map(|rows| select_column_rows(r, &x, &rows));
    Ok(parts.collect::<Result<Value>>()?.with_names(groups.levels()))
}

/// `split.default` sees a data frame as a list of columns.
fn split_columns(r: &Interp, args: &Args) -> Result {
    let (frame, groups) = (args.value("x")?, as_factor(r, args.value("f")?)?);
    let parts =
        members(r, &groups, frame.len())?.into_iter().map(|columns| super::extract::select_columns(frame, &columns));
    Ok(Value::list(parts).with_names(groups.levels()))
}

fn put_back(r: &Interp, mut x: Value, groups: &Value, parts: &Value) -> Result {
    let parts = parts.coerce(Type::List)?;
    for (rows, part) in members(r, groups, x.nrow())?.iter().zip(parts.items().iter().cycle()) {
        if !rows.is_empty() {
            assign_column_rows(r, &mut x, rows, part)?;
        }
    }
    Ok(x)
}

fn unsplit(r: &Interp, args: &mut Args) -> Result {
    let parts = args.value("value")?;
    let Some(first) = parts.items().first() else { bail!("'value' must be a list with at least one part") };
    let mut groups = grouping(r, first, args.value("f")?, ".", false)?;
    if args.flag("drop")? {
        groups = drop_levels(&groups)?;
    }
    let blank = resize_column(r, &resize_column(r, first, 0)?, groups.len())?;
    if !first.is_data_frame() {
        return put_back(r, blank.with_names(Value::Null), &groups, parts);
    }
    let row_names = Value::list(parts.items().iter().map(row_names_of));
    let row_names = put_back(r, vec![NA_INTEGER; groups.len()].into(), &groups, &row_names)?;
    Ok(put_back(r, blank, &groups, parts)?.with_attr("row.names", row_names))
}

fn group_averages(r: &Interp, args: &mut Args) -> Result {
    let (mut x, function) = (args.take("x")?, args.function("FUN")?);
    let variables = Arg::to_list(args.dots());
    let groups = match variables.items() {
        [] => Value::factor(vec![1], "all"),
        [only] => grouping(r, &x, only, ".", false)?,
        several => interaction(r, several, ".", false)?,
    };
    let original = flattened(&x);
    for rows in members(r, &groups, original.nrow())?.into_iter().filter(|rows| !rows.is_empty()) {
        let summary = r.apply(&function, args![select_column_rows(r, &original, &rows)?])?;
        if x.is_matrix() {
            x.store(&rows, Vec::new(), &summary)?;
        } else {
            assign_column_rows(r, &mut x, &rows, &summary)?;
        }
    }
    Ok(x)
}
