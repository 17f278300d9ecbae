//! A data frame's row names, dimensions and dimension names.

use rustc_hash::FxHashSet;

use super::columns::row_names_of;
use crate::eval::prelude::*;
use crate::format::{make_names, make_unique};

/// The names of the selected rows. Repeats become `1.1`, `1.2`, but only if something reads them: a bootstrap never does.
pub(super) fn select_row_names(names: &Value, rows: &Positions) -> Value {
    if are_distinct_rows(rows, names.len()) {
        return names.select(rows);
    }
    let (names, rows) = (names.clone(), rows.clone());
    Value::deferred(Type::Text, rows.len(), move || {
        let labels = Value::labels(&names.select(&rows));
        Data::Text(make_unique(&labels.strings().iter().map(|label| label.as_str().into()).collect::<Vec<_>>(), "."))
    })
}

fn are_distinct_rows(rows: &Positions, extent: usize) -> bool {
    match rows {
        Positions::Span(_) => rows.end() <= extent,
        Positions::Each(each) if each.is_sorted_by(|a, b| a < b) => each.last().is_none_or(|&last| last < extent),
        Positions::Each(each) => {
            let mut seen = vec![false; extent];
            each.iter().all(|&row| seen.get_mut(row).is_some_and(|seen| !std::mem::replace(seen, true)))
        }
    }
}

/// The names that occur more than once, each once.
pub(super) fn repeated(names: &[Text]) -> Vec<&Text> {
    let (mut seen, mut reported) = (FxHashSet::default(), FxHashSet::default());
    names.iter().filter(|&name| !seen.insert(name) && reported.insert(name)).collect()
}

/// A user's value in the form of row names: integers, or else text.
pub(super) fn as_row_names(r: &Interp, value: &Value) -> Result {
    Ok(match value.type_of() {
        _ if value.is_object() => r.call("as.character", args![value])?.without_attributes(),
        Type::Integer | Type::Text => value.clone().without_attributes(),
        _ => value.texts()?.into_owned().into(),
    })
}

/// The row names of a matrix as those of a data frame, which cannot repeat or be missing.
pub(super) fn repaired_row_names(names: &Value) -> Value {
    let labels = names.strings();
    if labels.iter().any(Text::is_na) || !repeated(labels).is_empty() {
        make_names(labels, true).into()
    } else {
        names.clone().without_attributes()
    }
}

/// R's `row.names(frame) <- value`.
pub(super) fn set_row_names(r: &Interp, frame: &mut Value, value: &Value) -> Result<()> {
    if value.is_null() {
        frame.set_attr("row.names", Value::automatic_row_names(frame.nrow()));
        return Ok(());
    }
    let names = as_row_names(r, value)?;
    if names.len() != frame.nrow() && !frame.is_empty() {
        bail!("invalid 'row.names' length");
    }
    let labels = names.texts()?;
    let repeats: Vec<String> = repeated(&labels).iter().map(|name| format!("‘{name}’")).collect();
    if !repeats.is_empty() {
        warn(format!("non-unique values when setting 'row.names': {}", repeats.join(", ")));
        bail!("duplicate 'row.names' are not allowed");
    } else if labels.iter().any(Text::is_na) {
        bail!("missing values in 'row.names' are not allowed");
    }
    frame.set_attr("row.names", &names);
    Ok(())
}

declare!(
    builtin("row.names", "x", |_, args| Ok(args.value("x")?.row_names().into()))
        .generic()
        .help("The names of the rows of a data frame or matrix.", "row.names(mtcars)"),
    builtin("row.names<-", "x, value", replace_row_names)
        .generic()
        .help("Renames the rows of a data frame or matrix.", "d <- cars; row.names(d) <- 51:100"),
    builtin("dim.data.frame", "x", |_, args| {
        let frame = args.value("x")?;
        Ok([frame.nrow(), frame.len()].into())
    }),
    builtin("dimnames.data.frame", "x", |_, args| {
        let frame = args.value("x")?;
        Ok(Value::list([Value::labels(&row_names_of(frame)), frame.attr("names").into()]))
    }),
    builtin("dimnames<-.data.frame", "x, value", replace_dimnames),
    builtin(".row_names_info", "x, type = 1L", row_names_info)
        .help("The number of rows, negated if they have no names.", ".row_names_info(cars)"),
);

fn replace_row_names(r: &Interp, args: &mut Args) -> Result {
    let (mut x, value) = (args.take("x")?, args.take("value")?);
    if !x.is_data_frame() {
        return r.call("rownames<-", args![x, "value" => value]);
    }
    set_row_names(r, &mut x, &value)?;
    Ok(x)
}

fn replace_dimnames(r: &Interp, args: &mut Args) -> Result {
    let (mut frame, value) = (args.take("x")?, args.take("value")?);
    match value.items() {
        [rows, columns] if (rows.is_null() || rows.len() == frame.nrow()) && columns.len() == frame.len() => {
            set_row_names(r, &mut frame, rows)?;
            frame.set_names(columns)?;
            Ok(frame)
        }
        _ => bail!("invalid 'dimnames' given for data frame"),
    }
}

fn row_names_info(_: &Interp, args: &mut Args) -> Result {
    let frame = args.value("x")?;
    let names = row_names_of(frame);
    let signed = if frame.has_automatic_row_names() { -1 } else { 1 } * names.len() as i32;
    Ok(match args.integer("type")? {
        0 if signed < 0 => [NA_INTEGER, signed].into(),
        0 => names,
        1 => signed.into(),
        _ => names.len().into(),
    })
}
