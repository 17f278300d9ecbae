//! Making matrices and arrays from vectors.

use crate::eval::prelude::*;
use crate::numeric::linalg::transpose_values;
use crate::packages::base::vectors::objects::plain_vector;
use crate::value::map_view;

/// A number of rows or columns.
pub(super) fn extent(value: &Value, name: &str) -> Result<usize> {
    match value.as_real() {
        None => bail!("non-numeric matrix extent"),
        Some(extent) if extent.is_nan() || extent > f64::from(i32::MAX) => {
            bail!("invalid '{name}' value (too large or NA)")
        }
        Some(extent) if extent <= -1.0 => bail!("invalid '{name}' value (< 0)"),
        Some(extent) => Ok(extent as usize),
    }
}

fn elements(r: &Interp, data: Value) -> Result {
    let data = plain_vector(r, data)?;
    if !data.type_of().is_vector() {
        bail!("'data' must be of a vector type, was '{}'", data.type_of().name());
    }
    Ok(data)
}

/// The elements recycled to fill these extents, without a copy if they already do.
fn filling(data: Value, dim: &[usize]) -> Result {
    let cells = dim.iter().map(|&extent| extent as f64).product();
    let cells = if data.type_of() <= Type::Real { check_length::<f64>(cells)? } else { check_length::<Text>(cells)? };
    Ok(if data.len() == cells { data.without_attributes() } else { data.view().recycle(cells).into() })
}

fn labelled(mut array: Value, args: &Args) -> Result {
    if let Some(dimnames) = args.given("dimnames").filter(|dimnames| !dimnames.is_empty()) {
        array.set_attr_checked("dimnames", dimnames.clone())?;
    }
    Ok(array)
}

declare!(
    builtin("matrix", "data = NA, nrow = 1, ncol = 1, byrow = FALSE, dimnames = NULL", matrix)
        .help("A matrix, filled by column or by row.", "matrix(1:6, nrow = 2, byrow = TRUE)")
);
fn matrix(r: &Interp, args: &mut Args) -> Result {
    let data = elements(r, args.take("data")?)?;
    let [rows, columns] = ["nrow", "ncol"].map(|name| args.given(name).map(|value| extent(value, name)).transpose());
    let len = data.len();
    let (rows, columns) = match (rows?, columns?) {
        (Some(rows), Some(columns)) => (rows, columns),
        (Some(0), None) | (None, Some(0)) if len > 0 => bail!("data is too long"),
        (Some(rows), None) => (rows, len.div_ceil(rows.max(1))),
        (None, columns) => (len.div_ceil(columns.unwrap_or(1).max(1)), columns.unwrap_or(1)),
    };
    check_recycling(len, rows, columns);
    let mut cells = filling(data, &[rows, columns])?;
    if args.flag("byrow")? && len > 1 {
        cells = map_view!(cells.view(), |cells| transpose_values(cells, columns, rows)).into();
    }
    labelled(cells.with_dim(&[rows, columns]), args)
}

fn check_recycling(len: usize, rows: usize, columns: usize) {
    let fits = |extent: usize| len.is_multiple_of(extent) || extent.is_multiple_of(len);
    if len <= 1 || rows * columns > 0 && (rows * columns).is_multiple_of(len) {
        return;
    }
    if rows * columns == 0 {
        warn("non-empty data for zero-extent matrix");
    } else if let Some((extent, side)) =
        [(rows, "rows"), (columns, "columns")].into_iter().find(|(extent, _)| !fits(*extent))
    {
        warn(format!("data length [{len}] is not a sub-multiple or multiple of the number of {side} [{extent}]"));
    } else {
        warn(format!("data length differs from size of matrix: [{len} != {rows} x {columns}]"));
    }
}

declare!(
    builtin("array", "data = NA, dim = length(data), dimnames = NULL", array)
        .help("An array with the given extents.", "array(1:8, c(2, 2, 2))"),
    builtin("mat.or.vec", "nr, nc", |r, args| match args.count("nc")? {
        1 => filling(0.0.into(), &[args.count("nr")?]),
        columns => r.call("matrix", args![0.0, args.value("nr")?, columns]),
    })
    .help("A matrix of zeros, or a vector of them if it would have one column.", "mat.or.vec(2, 3)"),
    builtin("as.matrix", "x, ...", as_matrix)
        .generic()
        .help("x as a matrix; a vector becomes one column.", "as.matrix(1:3)"),
    builtin("as.array", "x, ...", as_array)
        .generic()
        .help("x as an array; a vector gets one dimension.", "as.array(1:3)"),
);

fn array(r: &Interp, args: &mut Args) -> Result {
    let extents = args.value("dim")?.coerce(Type::Integer)?;
    let dim = extents.integers()?.iter().map(|&extent| usize::try_from(extent).ok()).collect::<Option<Vec<_>>>();
    let Some(dim) = dim else { bail!("negative or missing extents are not allowed") };
    if dim.is_empty() {
        bail!("'dims' cannot be of length 0");
    }
    let mut array = filling(elements(r, args.take("data")?)?, &dim)?;
    array.set_attr_checked("dim", extents)?;
    labelled(array, args)
}

fn as_matrix(r: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    if x.is_matrix() {
        return Ok(x);
    }
    let names = x.names_value().cloned();
    let column = elements(r, x)?.without_attributes();
    let rows = column.len();
    Ok(column.with_dim(&[rows, 1]).with_dimnames(names, Value::Null))
}

fn as_array(_: &Interp, args: &mut Args) -> Result {
    let mut x = args.take("x")?;
    if x.attr("dim").is_none() {
        let names = x.attr("names").cloned();
        x.set_attr("names", Value::Null);
        x.set_attr_checked("dim", x.len().into())?;
        x.set_attr("dimnames", names.map(|names| Value::list([names])));
    }
    Ok(x)
}
