//! Matrices whose cells follow from their row and column, and the test for symmetry.

use super::Slices;
use crate::eval::prelude::*;
use crate::packages::base::vectors::objects::dim_of;

fn cells(rows: usize, columns: usize) -> Result<impl Iterator<Item = (usize, usize)>> {
    check_length::<f64>(rows as f64 * columns as f64)?;
    Ok((0..columns).flat_map(move |column| (0..rows).map(move |row| (row, column))))
}

declare!(
    builtin("row", "x, as.factor = FALSE", |r, args| indices(r, args, 0))
        .help("The row of each cell.", "row(matrix(0, 2, 3))"),
    builtin("col", "x, as.factor = FALSE", |r, args| indices(r, args, 1))
        .help("The column of each cell.", "col(matrix(0, 2, 3))"),
    builtin(".row", "dim", |r, args| r.call(&args.name()[1..], args![r.call("array", args![0, args.value("dim")?])?]))
        .also(".col")
        .help("As row and col, from the extents.", ".row(2:3)"),
    builtin("provideDimnames", "x, sep = \"\", base = list(LETTERS), unique = TRUE", provide_dimnames)
        .help("Gives letters to the margins that have no names.", "provideDimnames(diag(2))"),
    builtin("upper.tri", "x, diag = FALSE", |_, args| triangle(args, |row, column| row < column))
        .help("Whether each cell lies above the diagonal.", "upper.tri(diag(3))"),
    builtin("lower.tri", "x, diag = FALSE", |_, args| triangle(args, |row, column| row > column))
        .help("Whether each cell lies below the diagonal.", "lower.tri(diag(3))"),
    builtin("slice.index", "x, MARGIN", slice_index)
        .help("The slice that each cell of an array belongs to.", "slice.index(array(0, c(1, 2, 2)), 3)"),
);

fn indices(r: &Interp, args: &Args, along: usize) -> Result {
    let x = args.value("x")?;
    let Some(&[rows, columns]) = dim_of(r, x)?.as_deref() else {
        bail!("a matrix-like object is required as argument to 'row'/'col'")
    };
    let numbers: Vec<i32> = cells(rows, columns)?.map(|(row, column)| [row, column][along] as i32 + 1).collect();
    if !args.flag("as.factor")? {
        return Ok(Value::matrix(numbers, rows, columns));
    }
    let names = if along == 0 { x.row_names() } else { x.column_names() };
    let levels = names.unwrap_or_else(|| Value::labels(&Value::range(1, [rows, columns][along])));
    Ok(Value::factor(numbers, levels).with_dim(&[rows, columns]))
}

fn provide_dimnames(r: &Interp, args: &mut Args) -> Result {
    let (x, mut bases) = (args.value("x")?, args.value("base")?.items().iter().cycle());
    let mut margins = Vec::new();
    for (along, &extent) in x.dim().unwrap_or_default().iter().enumerate() {
        margins.push(match (x.dimnames_at(along), bases.next()) {
            (None, Some(base)) if extent > 0 => {
                let names = Value::from(base.view().convert(Type::Text)?.view().recycle(extent));
                if args.flag("unique")? { r.call("make.unique", args![names, args.text("sep")?])? } else { names }
            }
            (own, _) => own.into(),
        });
    }
    let titles = x.attr("dimnames").and_then(Value::names_value);
    Ok(if margins.is_empty() {
        x.clone()
    } else {
        x.clone().with_attr("dimnames", Value::list(margins).with_names(titles))
    })
}

fn triangle(args: &Args, inside: fn(usize, usize) -> bool) -> Result {
    let (x, diagonal) = (args.value("x")?, args.flag("diag")?);
    let (rows, columns) = if x.is_matrix() || x.is_data_frame() { (x.nrow(), x.ncol()) } else { (x.len(), 1) };
    let flags: Value =
        cells(rows, columns)?.map(|(row, column)| inside(row, column) || diagonal && row == column).collect();
    Ok(flags.with_dim(&[rows, columns]))
}

fn slice_index(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let dim = x.dim().map_or_else(|| vec![x.len()], |dim| dim.to_vec());
    let slices = Slices::new(&dim, &Slices::margins(x, args.value("MARGIN")?)?);
    let mut numbers = vec![0; x.len()];
    (0..slices.count()).for_each(|slice| slices.positions(slice).for_each(|cell| numbers[cell] = slice + 1));
    Ok(Value::from(numbers).with_dim(&dim))
}

declare!(
    builtin("toeplitz", "x, r = NULL, symmetric", toeplitz)
        .lacks("symmetric")
        .help("The matrix with first column x that is constant along each diagonal.", "toeplitz(0.5^(0:2))"),
    builtin("embed", "x, dimension = 1", embed)
        .help("A series beside its lags, one window in each row.", "embed(1:5, 2)"),
);

fn toeplitz(_: &Interp, args: &mut Args) -> Result {
    let first_column = args.value("x")?;
    let first_row = args.optional("r")?.unwrap_or(first_column);
    if !first_column.type_of().is_vector() || first_column.is_matrix() {
        bail!("'x' is not a vector");
    }
    let (rows, columns) = (first_column.len(), first_row.len());
    let both = crate::value::concatenate(&[first_column.clone(), first_row.clone()])?;
    let sources =
        cells(rows, columns)?.map(|(row, column)| if row >= column { row - column } else { rows + column - row });
    Ok(Value::matrix(both.view().gather(&Positions::Each(sources.collect())), rows, columns))
}

fn embed(_: &Interp, args: &mut Args) -> Result {
    let (x, window) = (args.value("x")?, args.count("dimension")?);
    let (len, series) = x.matrix_dim().unwrap_or((x.len(), 1));
    if !(1..=len).contains(&window) {
        bail!("wrong embedding dimension");
    }
    let (rows, columns) = (len - window + 1, window * series);
    let sources = cells(rows, columns)?.map(|(row, column)| column % series * len + row + window - 1 - column / series);
    let lags = Value::matrix(x.view().gather(&Positions::Each(sources.collect())), rows, columns);
    if x.is_matrix() && x.type_of().is_number() { lags.coerce(Type::Real) } else { Ok(lags) }
}

declare!(
    builtin("isSymmetric", "object, tol = 100 * .Machine$double.eps, ...", is_symmetric)
        .generic()
        .also("isSymmetric.matrix")
        .help("Whether a matrix, with its names, equals its transpose up to rounding.", "isSymmetric(diag(2))")
);
fn is_symmetric(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("object")?;
    if x.matrix_dim().is_none_or(|(rows, columns)| rows != columns) {
        return Ok(false.into());
    }
    let mut mirrored = r.call("t", args![x])?;
    if x.type_of() == Type::Complex {
        mirrored = r.call("Conj", args![mirrored])?;
    }
    let compared = [Arg::new(x), Arg::new(mirrored), Arg::named("tolerance", args.real("tol")?)];
    Ok(r.call("all.equal", compared.into_iter().chain(args.dots().iter().cloned()))?.is_true().into())
}
