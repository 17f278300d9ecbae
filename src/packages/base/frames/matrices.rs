//! A data frame as a matrix.

use super::bind::end_to_end;
use super::columns::{column_names, row_names_of};
use crate::eval::prelude::*;
use crate::packages::base::factors::as_factor;

declare!(
    builtin("as.matrix.data.frame", "x, rownames.force = NA, ...", |r, args| {
        to_matrix(r, args.value("x")?, args.value("rownames.force")?.as_flag())
    }),
    builtin("data.matrix", "frame, rownames.force = NA", data_matrix)
        .help("A data frame as a numeric matrix, with codes for factors and text.", "head(data.matrix(iris))"),
    builtin("t.data.frame", "x", |r, args| r.call("t", args![as_matrix(r, args.value("x")?)?])),
);

/// R's `as.matrix` of a data frame: numbers if every column is numeric or logical, and else text.
pub fn as_matrix(r: &Interp, frame: &Value) -> Result {
    to_matrix(r, frame, None)
}

fn to_matrix(r: &Interp, frame: &Value, keep_row_names: Option<bool>) -> Result {
    check_stack()?;
    if !frame.is_data_frame() || frame.items().iter().any(|column| !column.is_object() && column.nrow() != frame.nrow())
    {
        bail!("not a valid data frame: its columns and row names must be equally long");
    }
    let mut columns = frame.items().to_vec();
    for column in columns.iter_mut().filter(|column| column.is_data_frame()) {
        *column = as_matrix(r, column)?;
    }
    let names = spread_names(&column_names(frame), &columns);
    let needs_text = |column: &Value| {
        column.is_text() || ["factor", "Date", "POSIXct", "difftime"].iter().any(|class| column.inherits(class))
    };
    if columns.iter().all(Value::is_atomic) && columns.iter().any(needs_text) {
        for column in columns.iter_mut().filter(|column| !column.is_text()) {
            *column = column_as_text(r, column)?;
        }
    }
    for column in columns.iter_mut().filter(|column| column.is_factor()) {
        *column = column.texts()?.into_owned().into();
    }
    let cells = if frame.nrow() == 0 { Value::logical(Vec::new()) } else { end_to_end(&columns)? };
    Ok(labelled_matrix(cells, frame, names, keep_row_names))
}

/// The cells as a matrix with the frame's row names, unless those are automatic.
pub(super) fn labelled_matrix(cells: Value, frame: &Value, names: Vec<Text>, keep_row_names: Option<bool>) -> Value {
    let (rows, columns) = (frame.nrow(), names.len());
    let keep = rows > 0 && keep_row_names.unwrap_or(!frame.has_automatic_row_names());
    let row_names = keep.then(|| Value::labels(&row_names_of(frame)));
    Value::matrix(cells, rows, columns).with_dimnames(row_names, (columns > 0).then_some(names))
}

/// One name for each column, and `m.a`, `m.b` for the columns of a matrix `m`.
pub(super) fn spread_names(names: &[Text], columns: &[Value]) -> Vec<Text> {
    let mut spread = Vec::with_capacity(names.len());
    for (name, column) in names.iter().zip(columns) {
        let inner = column.column_names().unwrap_or_else(|| Value::labels(&Value::range(1, column.ncol())));
        match column.ncol() {
            1 => spread.push(name.clone()),
            _ => spread.extend(inner.strings().iter().map(|inner| Text::from(format!("{name}.{inner}")))),
        }
    }
    spread
}

fn column_as_text(r: &Interp, column: &Value) -> Result {
    if column.is_factor() || column.type_of() == Type::Logical {
        return Ok(column.texts()?.into_owned().into());
    }
    let (formatted, view) = (r.call("format", args![column])?, column.view());
    let cells = formatted.strings().iter().enumerate();
    Ok(cells.map(|(at, cell)| if view.is_na_at(at) { Text::NA } else { cell.clone() }).collect())
}

fn data_matrix(r: &Interp, args: &mut Args) -> Result {
    let frame = args.value("frame")?;
    if !frame.is_data_frame() {
        return r.call("as.matrix", args![frame]);
    }
    let as_numbers = |column: &Value| match column.type_of() {
        _ if column.ncol() != 1 => bail!("number of items to replace is not a multiple of replacement length"),
        Type::Text => as_factor(r, column),
        Type::Logical | Type::Integer => column.coerce(Type::Integer),
        _ => column.coerce(Type::Real),
    };
    let columns: Vec<Value> = frame.items().iter().map(as_numbers).collect::<Result<_>>()?;
    Ok(labelled_matrix(end_to_end(&columns)?, frame, column_names(frame), args.value("rownames.force")?.as_flag()))
}
