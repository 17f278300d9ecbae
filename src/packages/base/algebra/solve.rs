//! Square and triangular systems, and determinants.

use crate::eval::prelude::*;
use crate::format::c_format;
use crate::numeric::linalg::{Lu, Triangle, one_norm, solve_triangular};
use crate::packages::base::vectors::objects::{as_matrix, frame_as_matrix};
use crate::value::Dense;

/// The numbers of the argument called `name`, which must be a real square matrix.
pub(super) fn square<'a>(a: &'a Value, name: &str) -> Result<Dense<'a>> {
    let a = real(a, name)?;
    if a.rows != a.columns {
        bail!("'{name}' must be a square matrix");
    }
    Ok(a)
}

pub(super) fn real<'a>(a: &'a Value, name: &str) -> Result<Dense<'a>> {
    match a.type_of() {
        Type::Complex => bail!("'{name}' is complex, and yhat decomposes only real matrices"),
        element if !element.is_number() => bail!("'{name}' must be a numeric matrix"),
        _ => a.dense(),
    }
}

/// Solutions with one column for each of `sides`, or a vector if that is one.
pub(super) fn solutions(values: Value, rows: usize, names: Option<Value>, sides: &Value) -> Value {
    match sides.matrix_dim() {
        Some((_, columns)) => Value::matrix(values, rows, columns).with_dimnames(names, sides.column_names()),
        None => values.with_names(names),
    }
}

declare!(
    builtin("solve", "a, b, tol = .Machine$double.eps, ...", solve).generic().help(
        "The solution of a %*% x = b, or without b the inverse of a.",
        "solve(matrix(c(2, 1, 1, 3), 2), c(3, 5))"
    )
);
fn solve(r: &Interp, args: &mut Args) -> Result {
    let matrix = as_matrix(r, args.take("a")?)?;
    if matrix.type_of() == Type::Complex || args.given("b").is_some_and(|sides| sides.type_of() == Type::Complex) {
        return solve_complex(r, &matrix, args.given("b"));
    }
    let a = real(&matrix, "a")?;
    let order = a.rows;
    if order == 0 {
        bail!("'a' is 0-diml");
    } else if a.columns != order {
        bail!("'a' ({order} x {}) must be square", a.columns);
    }
    let tolerance = if args.has("tol") { args.real("tol")? } else { f64::EPSILON };
    let Some(sides) = args.given("b") else {
        let lu = factored(&a)?;
        let inverse = lu.inverse();
        // The inverse gives the condition number outright; only a doubtful one needs R's estimate of it.
        if 1.0 / one_norm((&inverse).into()) / one_norm(a.view()) < tolerance {
            check_condition(&lu, &a, tolerance)?;
        }
        return Ok(Value::from(inverse).with_dimnames(matrix.column_names(), matrix.row_names()));
    };
    let b = real(sides, "b")?;
    if b.rows != order {
        bail!("'b' ({} x {}) must be compatible with 'a' ({order} x {order})", b.rows, b.columns);
    }
    let (lu, mut values) = (factored(&a)?, b.values.into_owned());
    check_condition(&lu, &a, tolerance)?;
    lu.solve(&mut values);
    Ok(solutions(values.into(), order, matrix.column_names(), sides))
}

/// `(A + iB)(x + iy) = u + iv` is the real system `[A -B; B A] [x; y] = [u; v]`.
fn solve_complex(r: &Interp, a: &Value, sides: Option<&Value>) -> Result {
    let order = a.nrow();
    let sides = match sides {
        Some(sides) => sides.clone(),
        None => r.call("diag", args![1.0, order])?.with_dimnames(Value::Null, a.row_names()),
    };
    let (entries, right) = (a.complexes()?, sides.complexes()?);
    if order == 0 || a.ncol() != order || right.len() != order * sides.ncol() {
        bail!("'a' ({order} x {}) must be square, and 'b' must have as many rows", a.ncol());
    }
    let stacked = |cells: &[Complex], factor: Complex| -> Vec<f64> {
        let parts = |column: &[Complex]| {
            Vec::from_iter(column.iter().map(|z| (z * factor).re).chain(column.iter().map(|z| (z * factor).im)))
        };
        cells.chunks_exact(order).flat_map(parts).collect()
    };
    let values = [stacked(&entries, Complex::ONE), stacked(&entries, Complex::I)].concat();
    let (system, mut solved) =
        (Dense { values: values.into(), rows: 2 * order, columns: 2 * order }, stacked(&right, Complex::ONE));
    let lu = factored(&system)?;
    check_condition(&lu, &system, f64::EPSILON)?;
    lu.solve(&mut solved);
    let joined = solved
        .chunks_exact(2 * order)
        .flat_map(|column| (0..order).map(|at| Complex::new(column[at], column[order + at])));
    Ok(solutions(joined.collect(), order, a.column_names(), &sides))
}

fn singular(message: String) -> Error {
    Error::new(message)
        .with_hint("some columns are combinations of the others; qr(a)$rank tells how many are not".to_string())
}

fn factored(a: &Dense) -> Result<Lu> {
    let lu = Lu::new(a.view());
    match lu.zero_pivot().map(|at| at + 1) {
        Some(at) => Err(singular(format!("Lapack routine dgesv: system is exactly singular: U[{at},{at}] = 0"))),
        None => Ok(lu),
    }
}

fn check_condition(lu: &Lu, a: &Dense, tolerance: f64) -> Result<()> {
    let norm = one_norm(a.view());
    let condition = lu.reciprocal_condition(norm);
    if norm.is_finite() && condition < tolerance {
        let shown = c_format("%g", condition);
        return Err(singular(format!("system is computationally singular: reciprocal condition number = {shown}")));
    }
    Ok(())
}

declare!(
    builtin("backsolve", "r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE", |r, args| substitute(r, args, "r"))
        .help("Solves an upper triangular system.", "backsolve(chol(diag(2) + 1), c(1, 2))"),
    builtin("forwardsolve", "l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE", |r, args| substitute(
        r, args, "l"
    ))
    .help("Solves a lower triangular system.", "forwardsolve(t(chol(diag(2) + 1)), c(1, 2))"),
);

fn substitute(r: &Interp, args: &Args, name: &str) -> Result {
    let (triangular, sides) = (frame_as_matrix(r, args.value(name)?.clone())?, args.value("x")?);
    let (t, b) = (real(&triangular, name)?, real(sides, "x")?);
    let order = if args.has("k") { args.count("k")? } else { t.columns };
    if order == 0 || order > t.rows.min(t.columns).min(b.rows) {
        bail!("invalid 'k' argument");
    } else if let Some(at) = (0..order).find(|&at| t.view().at(at, at) == 0.0) {
        bail!("singular matrix in 'backsolve'. First zero in diagonal [{}]", at + 1);
    }
    let triangle = if args.flag("upper.tri")? { Triangle::Upper } else { Triangle::Lower };
    let mut values = b.view().row_block(0..order).to_vec();
    solve_triangular(t.view().column_block(0..order), triangle, args.flag("transpose")?, &mut values);
    Ok(if sides.is_matrix() { Value::matrix(values, order, b.columns) } else { values.into() })
}

declare!(
    builtin("det", "x, ...", |_, args| {
        let (logarithm, sign) = log_determinant(args.value("x")?)?;
        Ok((sign * logarithm.exp()).into())
    })
    .help("The determinant.", "det(matrix(c(2, 1, 1, 3), 2))"),
    builtin("determinant", "x, logarithm = TRUE, ...", determinant)
        .generic()
        .help("The determinant's sign, and its modulus or the logarithm of that.", "determinant(diag(2) * 3)$modulus"),
);

fn log_determinant(x: &Value) -> Result<(f64, f64)> {
    if !x.is_matrix() {
        let hint = x.is_data_frame().then(|| "a data frame is not a matrix: use as.matrix() on it".to_string());
        return Err(Error::new("'x' must be a square matrix").with_hint(hint));
    }
    Ok(Lu::new(square(x, "x")?.view()).log_determinant())
}

fn determinant(_: &Interp, args: &mut Args) -> Result {
    let ((logarithm, sign), as_logarithm) = (log_determinant(args.value("x")?)?, args.flag("logarithm")?);
    let modulus =
        Value::from(if as_logarithm { logarithm } else { logarithm.exp() }).with_attr("logarithm", as_logarithm);
    Ok(Record::new().with("modulus", modulus).with("sign", sign as i32).class("det"))
}
