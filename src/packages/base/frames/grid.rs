//! `expand.grid`: every combination of some values.

use super::columns::{as_column, frame_of, select_column_rows};
use crate::eval::prelude::*;
use crate::packages::base::factors::factor_in_order_of_appearance;

declare!(
    builtin("expand.grid", "..., KEEP.OUT.ATTRS = TRUE, stringsAsFactors = TRUE", expand_grid).help(
        "A data frame of all combinations, the first varying fastest.",
        "expand.grid(x = 1:2, g = c(\"a\", \"b\"))"
    )
);

/// For each dimension of an array, every cell's position along it.
pub fn grid_positions(extents: &[usize]) -> Result<Vec<Positions>> {
    let cells: f64 = extents.iter().map(|&extent| extent as f64).product();
    check_length::<[usize; 2]>(cells * extents.len() as f64)?;
    let mut stride = 1;
    let along = |&extent: &usize| {
        let positions = (0..cells as usize).map(|cell| cell / stride % extent).collect();
        stride *= extent;
        Positions::Each(positions)
    };
    Ok(extents.iter().map(along).collect())
}

fn expand_grid(r: &Interp, args: &mut Args) -> Result {
    let factors = match args.dots() {
        [only] if only.value.is_list() => only.value.clone(),
        all => Arg::to_list(all),
    };
    let name =
        |(at, (name, _)): (usize, (&str, _))| if name.is_empty() { format!("Var{}", at + 1) } else { name.into() };
    let names: Vec<String> = factors.named_items().enumerate().map(name).collect();
    let extents: Vec<usize> = factors.items().iter().map(Value::len).collect();
    let mut columns = Vec::with_capacity(extents.len());
    for (values, positions) in factors.items().iter().zip(grid_positions(&extents)?) {
        let mut values = values
            .non_null()
            .cloned()
            .unwrap_or_else(|| Value::logical(Vec::new()))
            .with_attr("dim", Value::Null)
            .with_attr("dimnames", Value::Null);
        if values.is_text() && args.flag("stringsAsFactors")? {
            values = factor_in_order_of_appearance(&values)?;
        }
        columns.push(select_column_rows(r, &as_column(r, values)?, &positions)?);
    }
    let rows = columns.first().map_or(0, Value::len);
    let is_given = factors.items().iter().map(|values| !values.is_null());
    let (columns, shown): (Vec<_>, Vec<_>) = columns
        .into_iter()
        .zip(names.clone())
        .zip(is_given)
        .filter_map(|(column, kept)| kept.then_some(column))
        .unzip();
    let grid = frame_of(columns, shown, Value::automatic_row_names(rows));
    if !args.flag("KEEP.OUT.ATTRS")? {
        return Ok(grid);
    }
    let mut margins = Record::new();
    for (name, values) in names.iter().zip(factors.items()) {
        let shown = if values.is_numeric() { r.call("format", args![values])? } else { values.clone() };
        margins.push(name, shown.texts()?.iter().map(|value| format!("{name}={value}")).collect::<Value>());
    }
    let shape =
        Record::new().with("dim", Value::from(extents).with_names(factors.names_value())).with("dimnames", margins);
    Ok(grid.with_attr("out.attrs", shape))
}
