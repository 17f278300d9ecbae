//! Putting back the rows that `na.exclude` left out of a fit.

use crate::eval::prelude::*;
use crate::value::NA_POSITION;

/// R's `naresid` for a fit: per-row values with `NA` in the rows that were excluded.
pub fn pad(fit: &Value, values: Value) -> Result {
    pad_rows(fit.field("na.action").unwrap_or(&Value::Null), values)
}

/// As [`pad`], given the record of the omitted rows.
pub fn pad_rows(omitted: &Value, values: Value) -> Result {
    if !omitted.inherits("exclude") || values.is_null() {
        return Ok(values);
    }
    let (numbers, mut kept) = (omitted.integers()?, 0..);
    let mut names: Vec<Option<Text>> = vec![None; values.nrow() + numbers.len()];
    for (at, &number) in numbers.iter().enumerate() {
        let Some(name) = names.get_mut((number as usize).wrapping_sub(1)) else { bail!("invalid argument 'omit'") };
        *name = Some(omitted.names_value().map_or(Text::NA, |names| names.label_at(at)));
    }
    let source = |name: &Option<Text>| if name.is_some() { NA_POSITION } else { kept.next().unwrap_or(NA_POSITION) };
    let rows: Vec<usize> = names.iter().map(source).collect();
    let labels = values.dimnames_at(0).or(values.names_value()).map(|old| {
        names.iter().zip(&rows).map(|(name, &row)| name.clone().unwrap_or_else(|| old.label_at(row))).collect::<Value>()
    });
    let padded = values.select_rows(&rows.into());
    Ok(if values.is_matrix() { padded.with_dimnames(labels, values.dimnames_at(1)) } else { padded.with_names(labels) })
}

/// R's `naprint`: empty if no row was left out.
pub fn describe_missing(omitted: &Value) -> String {
    match omitted.len() {
        count if count == 0 || !(omitted.inherits("omit") || omitted.inherits("exclude")) => String::new(),
        1 => "1 observation deleted due to missingness".to_string(),
        count => format!("{count} observations deleted due to missingness"),
    }
}
