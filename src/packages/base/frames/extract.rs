//! `frame[rows, columns]` and `frame[[row, column]]`.

use super::columns::{column_names, row_names_of, select_column_rows, select_rows};
use super::matrices::as_matrix;
use super::row_names::repeated;
use crate::eval::prelude::*;
use crate::format::{counted, make_unique};
use crate::value::NA_POSITION;

/// The rows that a subscript selects. A name may be cut short if only one row starts with it.
pub(super) fn resolve_rows(frame: &Value, index: &Value) -> Result<Positions> {
    if !index.is_text() {
        return Positions::resolve(index, frame.nrow(), None);
    }
    let labels = Value::labels(&row_names_of(frame));
    let by_start = |start: &Text| {
        let mut matches = labels.strings().iter().enumerate().filter(|(_, label)| label.starts_with(start.as_str()));
        let only = matches.next().filter(|_| !start.is_empty() && !start.is_na() && matches.next().is_none());
        only.map_or(NA_POSITION, |(at, _)| at)
    };
    let exact = Positions::resolve(index, labels.len(), Some(&labels))?;
    let found = exact.iter().zip(index.strings()).map(|(at, name)| if at == NA_POSITION { by_start(name) } else { at });
    Ok(Positions::Each(found.collect()))
}

pub(super) fn resolve_columns(frame: &Value, index: &Value) -> Result<Positions> {
    let columns = Positions::resolve(index, frame.len(), frame.names_value())?;
    let unknown = columns.iter().position(|at| at >= frame.len());
    match unknown {
        None => Ok(columns),
        Some(unknown) => {
            let hint = match index.strings().get(unknown) {
                Some(name) => format!("there is no column '{name}'"),
                None => format!("the data frame has {}", counted(frame.len(), "column")),
            };
            Err(Error::new("undefined columns selected").with_hint(hint))
        }
    }
}

/// R's `frame[columns]`.
pub(super) fn select_columns(frame: &Value, columns: &Positions) -> Value {
    let mut names = columns.gather(&column_names(frame));
    if !repeated(&names).is_empty() {
        names = make_unique(&names, ".");
    }
    Value::from(columns.gather(frame.items()))
        .with_names(names)
        .with_attr("row.names", row_names_of(frame))
        .with_class(frame.attr("class"))
}

/// R's `frame[rows, columns, drop = drop]`.
pub(super) fn select_cells(r: &Interp, frame: &Value, rows: &Value, columns: &Value, drop: Option<bool>) -> Result {
    let chosen = match resolve_columns(frame, columns) {
        // R takes the rows of one absent column as it takes those of NULL.
        Err(_)
            if columns.len() == 1
                && (columns.is_text() || columns.is_numeric())
                && !rows.is_missing()
                && drop != Some(false) =>
        {
            warn(format!("the data frame has no column {}, so the selection is NULL", columns.deparsed()));
            return Ok(Value::Null);
        }
        chosen => chosen?,
    };
    let rows = (!rows.is_missing()).then(|| resolve_rows(frame, rows)).transpose()?;
    if let (1, Some(at), true) = (chosen.len(), chosen.iter().next(), drop.unwrap_or(true)) {
        let column = &frame.items()[at];
        return rows.map_or_else(|| Ok(column.clone()), |rows| select_column_rows(r, column, &rows));
    }
    let mut part = if columns.is_missing() { frame.clone() } else { select_columns(frame, &chosen) };
    if let Some(rows) = rows {
        part = select_rows(r, &part, &rows)?;
    }
    if drop == Some(true) && part.nrow() == 1 {
        part = part.with_class(Value::Null).with_attr("row.names", Value::Null);
    }
    Ok(part)
}

declare!(
    builtin("[.data.frame", "x, ..., drop", extract),
    builtin("[[.data.frame", "x, ..., exact = TRUE", extract_one),
);

fn extract(r: &Interp, args: &mut Args) -> Result {
    let frame = args.value("x")?;
    let drop = args.has("drop").then(|| args.flag("drop")).transpose()?;
    match args.dots() {
        [] => Ok(frame.clone()),
        [only] if only.value.is_missing() => Ok(frame.clone()),
        [cells] if cells.value.is_matrix() => as_matrix(r, frame)?.subset(std::slice::from_ref(&cells.value), true),
        [columns] => {
            if drop.is_some() {
                warn("'drop' argument will be ignored");
            }
            Ok(select_columns(frame, &resolve_columns(frame, &columns.value)?))
        }
        [rows, columns] => select_cells(r, frame, &rows.value, &columns.value, drop),
        [rows, columns, drop] if drop.name.is_none() => {
            select_cells(r, frame, &rows.value, &columns.value, drop.value.as_flag())
        }
        [.., extra] => bail!("unused argument ({})", extra.label()),
    }
}

fn extract_one(r: &Interp, args: &mut Args) -> Result {
    let (frame, exact) = (args.value("x")?, args.flag("exact")?);
    match args.dots() {
        [column] => frame.subset2(std::slice::from_ref(&column.value), exact),
        [row, column] => {
            let column = frame.subset2(std::slice::from_ref(&column.value), exact)?;
            let row = if row.value.is_text() {
                super::columns::subscript(&resolve_rows(frame, &row.value)?)
            } else {
                row.value.clone()
            };
            if column.is_object() { r.call("[[", args![column, row]) } else { column.subset2(&[row], true) }
        }
        _ => bail!("incorrect number of subscripts"),
    }
}
