//! What every operation on a data frame does to its columns: select, repeat and overwrite rows, whatever their class.

use super::row_names::select_row_names;
use crate::eval::prelude::*;
use crate::value::NA_POSITION;

/// A data frame of columns that already have one length.
pub fn frame_of(columns: Vec<Value>, names: impl Into<Value>, row_names: Value) -> Value {
    Value::from(columns).with_names(names).with_class("data.frame").with_attr("row.names", row_names)
}

pub(super) fn row_names_of(frame: &Value) -> Value {
    frame.attr("row.names").cloned().unwrap_or_else(|| Value::automatic_row_names(0))
}

pub(super) fn column_names(frame: &Value) -> Vec<Text> {
    frame.names().map_or_else(|| vec![Text::EMPTY; frame.len()], <[Text]>::to_vec)
}

/// The positions as an R subscript.
pub(super) fn subscript(positions: &Positions) -> Value {
    positions.iter().map(|at| i32::try_from(at.saturating_add(1)).unwrap_or(NA_INTEGER)).collect()
}

/// R's `column[rows]`, or `column[rows, , drop = FALSE]` if it has columns of its own.
pub fn select_column_rows(r: &Interp, column: &Value, rows: &Positions) -> Result {
    if column.is_data_frame() {
        check_stack()?;
        select_rows(r, column, rows)
    } else if !column.is_object() || column.is_factor() {
        Ok(column.select_rows(rows))
    } else if column.is_matrix() {
        r.call("[", args![column, subscript(rows), Value::Missing, "drop" => false])
    } else {
        r.call("[", args![column, subscript(rows)])
    }
}

/// R's `frame[rows, , drop = FALSE]`.
pub fn select_rows(r: &Interp, frame: &Value, rows: &Positions) -> Result {
    let mut attributes = frame.attributes().filtered(|name| !matches!(name, "row.names" | "class"));
    attributes.set("row.names", select_row_names(&row_names_of(frame), rows));
    attributes.set("class", frame.attr("class").into());
    Ok(Value::from(select_each(r, frame.items(), rows)?).with_attributes(attributes))
}

pub(super) fn select_each(r: &Interp, columns: &[Value], rows: &Positions) -> Result<Vec<Value>> {
    columns.iter().map(|column| select_column_rows(r, column, rows)).collect()
}

/// R's `column[rows] <- value`, or `column[rows, ] <- value`.
pub(super) fn assign_column_rows(r: &Interp, column: &mut Value, rows: &Positions, value: &Value) -> Result<()> {
    let mut subscripts = vec![subscript(rows)];
    if column.is_matrix() || column.is_data_frame() {
        subscripts.push(Value::Missing);
    }
    if !column.is_object() {
        return column.assign_subset(&subscripts, value);
    }
    let arguments = std::iter::once(column.clone()).chain(subscripts).map(Arg::new);
    *column = r.call("[<-", arguments.chain([Arg::named("value", value)]).collect::<Vec<_>>())?;
    Ok(())
}

/// The column repeated to `rows` rows, which must be a multiple of its length.
pub(super) fn recycle_column(r: &Interp, column: &Value, rows: usize) -> Result<Option<Value>> {
    let height = column.nrow();
    if height == rows {
        return Ok(Some(column.clone()));
    } else if height == 0 || height > rows || !rows.is_multiple_of(height) || column.is_matrix() {
        return Ok(None);
    } else if !column.has_attributes() {
        return Ok(Some(column.view().recycle(rows).into()));
    }
    select_column_rows(r, column, &(0..rows).map(|row| row % height).collect::<Vec<_>>().into()).map(Some)
}

/// The column cut, or padded with `NA`, to `rows` rows.
pub(super) fn resize_column(r: &Interp, column: &Value, rows: usize) -> Result {
    let height = column.nrow();
    let positions: Vec<usize> = (0..rows).map(|row| if row < height { row } else { NA_POSITION }).collect();
    select_column_rows(r, column, &positions.into())
}

/// A value as it is stored in a data frame: an atomic vector loses its names, and broken-down times become instants.
pub(super) fn as_column(r: &Interp, mut value: Value) -> Result {
    if value.inherits("POSIXlt") {
        return r.call("as.POSIXct", args![value]);
    } else if value.is_atomic() && value.names_value().is_some() {
        value.set_names(&Value::Null)?;
    }
    Ok(value)
}

/// The columns of a matrix, as plain vectors.
pub(super) fn matrix_columns(matrix: &Value, rows: usize, columns: usize) -> Vec<Value> {
    (0..columns).map(|at| matrix.view().gather(&Positions::Span(at * rows..(at + 1) * rows)).into()).collect()
}
