//! `qr` and the functions that use its result.

use super::solve::{real, solutions};
use crate::eval::prelude::*;
use crate::numeric::least_squares::Qr;
use crate::packages::base::vectors::objects::{as_matrix, frame_as_matrix, one_based};

/// The decomposition that an object of class `qr` holds, borrowed from it.
pub fn qr_of(object: &Value) -> Result<Qr<'_>> {
    if !object.inherits("qr") || !object.is_list() {
        bail!("argument is not a QR decomposition");
    }
    let (factors, mut qraux) = (object.require("qr")?.dense()?, object.require("qraux")?.reals()?);
    let from_lapack = object.attr("useLAPACK").is_some_and(Value::is_true);
    if from_lapack {
        qraux.to_mut().resize(factors.columns, 0.0);
    }
    let pivot: Vec<usize> =
        object.require("pivot")?.integers()?.iter().map(|&at| (at as usize).wrapping_sub(1)).collect();
    let rank = object.require("rank")?.as_real().unwrap_or(0.0) as usize;
    let (rows, columns) = (factors.rows, factors.columns);
    if pivot.len() != columns
        || qraux.len() != columns
        || rank > rows.min(columns)
        || pivot.iter().any(|&at| at >= columns)
    {
        bail!("the parts of this QR decomposition do not fit together");
    }
    let mut qr = Qr { rows, factors: factors.values, qraux, pivot, rank };
    if from_lapack {
        qr.rescale_vectors(|element, first| element * first);
    }
    Ok(qr)
}

/// The object of class `qr` for a decomposition of a matrix with these names, which are in the original order.
fn qr_value(qr: Qr, row_names: Option<Value>, column_names: Option<Value>) -> Value {
    let column_names = column_names.map(|names| names.select(&qr.pivot.clone().into()));
    let factors =
        Value::matrix(qr.factors.into_owned(), qr.rows, qr.pivot.len()).with_dimnames(row_names, column_names);
    let parts = Record::new().with("qr", factors).with("rank", qr.rank).with("qraux", qr.qraux.into_owned());
    parts.with("pivot", one_based(qr.pivot)).class("qr")
}

declare!(
    builtin("qr", "x, tol = 1e-07, LAPACK = FALSE, ...", qr)
        .generic()
        .help("The QR decomposition, with the matrix's rank.", "qr(cbind(1, 1:3, 2:4))$rank"),
    builtin("is.qr", "x", |_, args| Ok(args.value("x")?.inherits("qr").into()))
        .help("Whether x is a QR decomposition.", "is.qr(qr(1))"),
    builtin("qr.coef", "qr, y", |r, args| coefficients(r, args.value("qr")?, args.value("y")?, NA_REAL))
        .help("The least squares coefficients of y.", "qr.coef(qr(cbind(1, 1:3)), c(2, 4, 7))"),
    builtin("qr.solve", "a, b, tol = 1e-07", qr_solve).also("solve.qr").help(
        "Solves a system, by least squares if it has more equations than unknowns.",
        "qr.solve(cbind(1, 1:3), c(2, 4, 7))"
    ),
    builtin("qr.qy", "qr, y", |r, args| transformed(r, args, |qr, y| qr.qy(y)))
        .help("Q %*% y.", "qr.qy(qr(cbind(1, 1:3)), 1:3)"),
    builtin("qr.qty", "qr, y", |r, args| transformed(r, args, |qr, y| qr.qty(y)))
        .help("t(Q) %*% y.", "qr.qty(qr(cbind(1, 1:3)), 1:3)"),
    builtin("qr.resid", "qr, y", |r, args| transformed(r, args, |qr, y| qr.residuals(y)))
        .help("The least squares residuals of y.", "qr.resid(qr(cbind(1, 1:3)), c(2, 4, 7))"),
    builtin("qr.fitted", "qr, y, k = qr$rank", |r, args| transformed(r, args, |qr, y| qr.fitted(y)))
        .lacks("k")
        .help("The least squares fit to y.", "qr.fitted(qr(cbind(1, 1:3)), c(2, 4, 7))"),
    builtin("qr.Q", "qr, complete = FALSE, Dvec", factor_q)
        .lacks("Dvec")
        .help("The orthogonal factor.", "qr.Q(qr(cbind(1, 1:3)))"),
    builtin("qr.R", "qr, complete = FALSE, ...", |_, args| factor_r(args.value("qr")?, args.flag("complete")?))
        .help("The triangular factor.", "qr.R(qr(cbind(1, 1:3)))"),
    builtin("qr.X", "qr, complete = FALSE, ncol", original_matrix)
        .lacks("complete ncol")
        .help("The matrix that was decomposed.", "qr.X(qr(cbind(1, 1:3)))"),
);

fn decomposed(r: &Interp, x: Value, decompose: &dyn Fn(Vec<f64>, usize, usize) -> Qr<'static>) -> Result {
    let x = as_matrix(r, x)?;
    let a = real(&x, "x")?;
    if !a.is_finite() {
        bail!("NA/NaN/Inf in foreign function call (arg 1)");
    }
    Ok(qr_value(decompose(a.values.into_owned(), a.rows, a.columns), x.row_names(), x.column_names()))
}

fn qr(r: &Interp, args: &mut Args) -> Result {
    if args.flag("LAPACK")? {
        let mut object = decomposed(r, args.take("x")?, &|cells, rows, columns| {
            let mut qr = Qr::largest_first(cells, rows, columns);
            qr.rescale_vectors(|element, first| element / first);
            qr.qraux.to_mut().truncate(qr.rank);
            qr
        })?;
        object.set_attr("class", Value::Null);
        return Ok(object.with_attr("useLAPACK", true).with_class("qr"));
    }
    let tolerance = args.real("tol")?;
    decomposed(r, args.take("x")?, &|cells, rows, columns| Qr::new(cells, rows, columns, tolerance))
}

fn right_sides(qr: &Qr, y: &Value) -> Result<Vec<f64>> {
    let sides = real(y, "y")?;
    if sides.rows != qr.rows {
        bail!("'qr' and 'y' must have the same number of rows");
    } else if !sides.is_finite() {
        bail!("NA/NaN/Inf in 'y'");
    }
    Ok(sides.values.into_owned())
}

/// The names of the columns in their original order.
fn original_names(object: &Value, qr: &Qr) -> Option<Value> {
    object.field("qr")?.column_names().map(|names| names.select(&unpivoting(qr)))
}

fn unpivoting(qr: &Qr) -> Positions {
    let mut positions = vec![0; qr.columns()];
    qr.pivot.iter().enumerate().for_each(|(at, &original)| positions[original] = at);
    positions.into()
}

fn coefficients(r: &Interp, object: &Value, y: &Value, aliased: f64) -> Result {
    let (qr, y) = (qr_of(object)?, frame_as_matrix(r, y.clone())?);
    let mut values = qr.coefficients(&right_sides(&qr, &y)?, aliased);
    values.resize(qr.columns() * y.matrix_dim().map_or(1, |(_, columns)| columns), aliased);
    Ok(solutions(values.into(), qr.columns(), original_names(object, &qr), &y))
}

fn qr_solve(r: &Interp, args: &mut Args) -> Result {
    let (a, tolerance) = (args.take("a")?, args.real("tol")?);
    let object = if a.inherits("qr") {
        a
    } else {
        decomposed(r, a, &|cells, rows, columns| Qr::new(cells, rows, columns, tolerance))?
    };
    let qr = qr_of(&object)?;
    if qr.rank < qr.rows.min(qr.columns()) {
        bail!("singular matrix 'a' in solve");
    }
    let sides = match args.given("b") {
        Some(sides) => sides.clone(),
        None if qr.rows != qr.columns() => bail!("only square matrices can be inverted"),
        None => r.call("diag", args![1.0, qr.rows])?,
    };
    coefficients(r, &object, &sides, 0.0)
}

fn transformed(r: &Interp, args: &Args, transform: fn(&Qr, &mut [f64])) -> Result {
    let (qr, y) = (qr_of(args.value("qr")?)?, frame_as_matrix(r, args.value("y")?.clone())?);
    let mut values = right_sides(&qr, &y)?;
    transform(&qr, &mut values);
    Ok(Value::new(Data::Real(values), y.attributes().clone()))
}

fn factor_q(_: &Interp, args: &mut Args) -> Result {
    let qr = qr_of(args.value("qr")?)?;
    let count = if args.flag("complete")? { qr.rows } else { qr.rows.min(qr.columns()) };
    check_length::<f64>(qr.rows as f64 * count as f64)?;
    Ok(Value::matrix(if qr.rows == 0 { Vec::new() } else { qr.q(count) }, qr.rows, count))
}

fn factor_r(object: &Value, complete: bool) -> Result {
    let qr = qr_of(object)?;
    let rows = if complete { qr.rows } else { qr.rows.min(qr.columns()) };
    let block = object.require("qr")?.select_rows(&Positions::Span(0..rows));
    let mut cells = block.reals()?.into_owned();
    for (at, column) in cells.chunks_exact_mut(rows.max(1)).enumerate() {
        column[rows.min(at + 1)..].fill(0.0);
    }
    Ok(Value::new(Data::Real(cells), block.attributes().shape()))
}

fn original_matrix(_: &Interp, args: &mut Args) -> Result {
    let object = args.value("qr")?;
    let (qr, triangle) = (qr_of(object)?, factor_r(object, true)?);
    let mut cells = triangle.reals()?.into_owned();
    qr.qy(&mut cells);
    let pivoted = Value::matrix(cells, qr.rows, qr.columns()).with_attr("dimnames", triangle.attr("dimnames"));
    Ok(pivoted.select_cells(&[Positions::Span(0..qr.rows), unpivoting(&qr)], false))
}
