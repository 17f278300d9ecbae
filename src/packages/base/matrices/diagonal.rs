//! Reading, writing and making diagonals.

use super::making::extent;
use crate::eval::prelude::*;

declare!(
    builtin("diag", "x = 1, nrow, ncol, names = TRUE", diag)
        .help("A matrix's diagonal, a diagonal matrix, or the identity of a given order.", "diag(3)"),
    builtin("diag<-", "x, value", set_diagonal).help("Replaces the diagonal.", "m <- matrix(1, 2, 2); diag(m) <- 0; m"),
);

fn diagonal_of(rows: usize, columns: usize) -> Positions {
    Positions::Each((0..rows.min(columns)).map(|at| at * (rows + 1)).collect())
}

fn diag(_: &Interp, args: &mut Args) -> Result {
    let (x, sized) = (args.value("x")?, args.has("nrow") || args.has("ncol"));
    if let Some((rows, columns)) = x.matrix_dim() {
        if sized {
            bail!("'nrow' or 'ncol' cannot be specified when 'x' is a matrix");
        }
        let leading = |along| x.dimnames_at(along).map(|names| &names.strings()[..rows.min(columns)]);
        let names = if args.flag("names")? { leading(0).filter(|_| leading(0) == leading(1)) } else { None };
        return Ok(Value::from(x.view().gather(&diagonal_of(rows, columns))).with_names(names));
    } else if x.attr("dim").is_some_and(|dim| dim.len() > 2) {
        bail!("'x' is an array, but not one-dimensional.");
    }
    let entries = if (Type::Raw..=Type::Complex).contains(&x.type_of()) { x.clone() } else { x.coerce(Type::Real)? };
    let (entries, rows) = match args.given("nrow") {
        Some(rows) => (entries, extent(rows, "nrow")?),
        None if x.len() == 1 && !sized => (1.0.into(), extent(&entries, "nrow")?),
        None => (entries, x.len()),
    };
    let columns = args.given("ncol").map_or(Ok(rows), |columns| extent(columns, "ncol"))?;
    if entries.is_empty() && rows.min(columns) > 0 {
        bail!("'x' must have positive length");
    }
    let mut cells = Data::zeros(entries.type_of(), check_length::<f64>(rows as f64 * columns as f64)?);
    cells.scatter(&diagonal_of(rows, columns), entries.view());
    Ok(Value::matrix(cells, rows, columns))
}

fn set_diagonal(r: &Interp, args: &mut Args) -> Result {
    let (mut x, entries) = (args.take("x")?, args.take("value")?);
    if !x.is_matrix() && !x.is_data_frame() {
        bail!("only matrix diagonals can be replaced");
    }
    let diagonal = diagonal_of(x.nrow(), x.ncol());
    if entries.len() != 1 && entries.len() != diagonal.len() {
        bail!("replacement diagonal has wrong length");
    } else if !entries.type_of().is_vector() && !entries.is_null() {
        bail!("the replacement diagonal must be a vector");
    } else if x.is_data_frame() {
        let cells = Value::matrix(Value::from_iter((1..=diagonal.len()).chain(1..=diagonal.len())), diagonal.len(), 2);
        return r.call("[<-", args![x, cells, "value" => entries]);
    }
    x.store(&diagonal, Vec::new(), &entries)?;
    Ok(x)
}
