//! Predictors that come as a matrix, a data frame or a vector, for the fitters that need no formula.

use crate::eval::prelude::*;

/// The argument called `name` as a matrix of numbers. A vector is one column.
pub fn numeric_matrix(r: &Interp, value: &Value, name: &str) -> Result {
    let holds_numbers = |value: &Value| value.is_numeric() || value.type_of() == Type::Logical;
    if value.is_data_frame() {
        if let Some((column, _)) = value.named_items().find(|(_, column)| !holds_numbers(column)) {
            let hint = "model.matrix() turns factors and text into numeric columns".to_string();
            return Err(Error::new(format!("column '{column}' of '{name}' is not numeric")).with_hint(hint));
        }
        return r.call("as.matrix", args![value]);
    }
    if !holds_numbers(value) {
        bail!("'{name}' must be a numeric matrix, data frame or vector");
    }
    if value.is_matrix() {
        return Ok(value.clone());
    }
    let column = Value::matrix(value.clone().without_attributes(), value.len(), 1);
    Ok(labelled(column, value.names_value().cloned(), Value::Null))
}

/// A [`numeric_matrix`] that is fit to train on: not empty, and with no missing or infinite value.
pub fn training_matrix(r: &Interp, value: &Value, name: &str) -> Result {
    let matrix = numeric_matrix(r, value, name)?;
    if matrix.is_empty() {
        bail!("'{name}' has no rows or no columns");
    }
    let dense = matrix.dense()?;
    if !dense.is_finite() {
        let at = dense.values.iter().position(|value| !value.is_finite()).unwrap_or(0);
        let (row, column) = (at % dense.rows + 1, at / dense.rows);
        let label =
            matrix.dimnames_at(1).map_or((column + 1).to_string(), |names| format!("'{}'", names.label_at(column)));
        let kind = if dense.values[at].is_nan() { "missing" } else { "infinite" };
        return Err(Error::new(format!("{kind} values in '{name}'"))
            .with_hint(format!("the first is in row {row} of column {label}")));
    }
    Ok(matrix)
}

/// New rows for a fit to `count` columns, matched to their `names` where both sides have them and otherwise taken in
/// order. A plain vector is one row, unless the fit has one column.
pub fn matching_columns(r: &Interp, new: &Value, name: &str, names: Option<&Value>, count: usize) -> Result {
    let mut table = new.clone();
    if new.is_atomic() && !new.is_matrix() && count > 1 {
        let row = Value::matrix(new.clone().without_attributes(), 1, new.len());
        table = labelled(row, Value::Null, new.names_value().cloned());
    }
    let (wanted, found) = (names.map_or(&[][..], Value::strings), table.column_names().unwrap_or_default());
    if wanted != found.strings() && !wanted.is_empty() && !found.is_null() {
        let places = crate::value::match_values(&wanted.into(), &found, 0)?;
        let mut distinct = places.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let is_misplaced = places.iter().zip(1..).any(|(&place, own)| place != 0 && place != own);
        match places.iter().position(|&place| place == 0) {
            None if distinct.len() == count && table.is_data_frame() => table = r.call("[", args![&table, places])?,
            None if distinct.len() == count => table = r.call("[", args![&table, true, places, "drop" => false])?,
            Some(absent) if found.len() != count || is_misplaced => {
                bail!("'{name}' has no column '{}'", wanted[absent])
            }
            _ => {}
        }
    }
    let matrix = numeric_matrix(r, &table, name)?;
    if matrix.ncol() != count {
        bail!("'{name}' has {} columns, but the model was fitted to {count}", matrix.ncol());
    }
    Ok(matrix)
}

/// Gives a matrix dimnames, unless there are none to give.
pub fn labelled(matrix: impl Into<Value>, rows: impl Into<Value>, columns: impl Into<Value>) -> Value {
    let (matrix, rows, columns): (Value, Value, Value) = (matrix.into(), rows.into(), columns.into());
    if rows.is_null() && columns.is_null() { matrix } else { matrix.with_dimnames(rows, columns) }
}
