//! Norms and condition numbers.

use super::qr::qr_of;
use super::solve::real;
use super::spectral::finite;
use crate::eval::prelude::*;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
use crate::numeric::linalg::{
    Lu, Matrix, Triangle, Vectors, View as MatrixView, estimate_one_norm, norm, one_norm, solve_triangular, svd,
    transpose,
};
use crate::packages::base::vectors::objects::as_matrix;

declare!(
    builtin("norm", "x, type = c(\"O\", \"I\", \"F\", \"M\", \"2\")", matrix_norm)
        .help("A matrix norm: one, infinity, Frobenius, largest entry or spectral.", "norm(matrix(1:4, 2), 'F')")
);
fn matrix_norm(r: &Interp, args: &mut Args) -> Result {
    let kind = args.value("type")?.texts()?.first().cloned().unwrap_or_default();
    let x = if kind == "2" { as_matrix(r, args.take("x")?)? } else { args.take("x")? };
    if !x.is_matrix() {
        let hint = "for a vector, use sqrt(sum(x^2)) or norm(x, \"2\")".to_string();
        return Err(Error::new("'A' must be a numeric matrix").with_hint(hint));
    }
    let a = real(&x, "A")?;
    Ok(match kind.to_uppercase().as_str() {
        "O" | "1" => one_norm(a.view()),
        "I" => one_norm((&transpose(a.view())).into()),
        "F" | "E" => norm(&a.values),
        "M" => one_norm(MatrixView::new(&a.values, 1, a.values.len())),
        "2" if a.values.is_empty() => 0.0,
        "2" if a.values.iter().any(|x| x.is_nan()) => NA_REAL,
        "2" => svd(finite(&x)?.view(), Vectors::None)?.values[0],
        _ => bail!("argument type[1]='{kind}' must be one of 'M','1','O','I','F' or 'E'"),
    }
    .into())
}

/// The square upper triangle of a decomposition.
fn upper_triangle(qr: &Qr) -> Matrix {
    let order = qr.rows.min(qr.columns());
    Matrix::from_fn(order, order, |row, column| if row <= column { qr.factors[column * qr.rows + row] } else { 0.0 })
}

/// The triangle of the QR decomposition of a matrix, or of its transpose if it is wide.
fn reduced(a: MatrixView) -> Matrix {
    let tall = if a.rows() < a.columns() { transpose(a) } else { a.to_matrix() };
    let (rows, columns) = tall.shape();
    upper_triangle(&Qr::new(tall.data.into(), rows, columns, DEFAULT_TOLERANCE))
}

declare!(
    builtin("rcond", "x, norm = c(\"O\", \"I\", \"1\"), triangular = FALSE, uplo = \"U\", ...", rcond)
        .lacks("uplo")
        .help("An estimate of the reciprocal of the condition number.", "rcond(matrix(c(2, 1, 1, 3), 2))")
);
fn rcond(r: &Interp, args: &mut Args) -> Result {
    let x = as_matrix(r, args.take("x")?)?;
    let a = finite(&x)?;
    let (is_square, by_rows) = (a.rows == a.columns, args.choice("norm")? == "I");
    if is_square && !args.flag("triangular")? {
        let a = if by_rows { transpose(a.view()) } else { a.into_matrix() };
        return Ok(Lu::new((&a).into()).reciprocal_condition(one_norm((&a).into())).into());
    }
    let triangle = if is_square { a.into_matrix().upper_triangle() } else { reduced(a.view()) };
    if triangle.diagonal().iter().any(|&pivot| pivot == 0.0) {
        return Ok(0.0.into());
    }
    let solve = |transposed: bool, x: &mut [f64]| solve_triangular((&triangle).into(), Triangle::Upper, transposed, x);
    let inverse_norm = estimate_one_norm(triangle.nrows(), &|x| solve(by_rows, x), &|x| solve(!by_rows, x));
    let size = if by_rows { one_norm((&triangle.transpose()).into()) } else { one_norm((&triangle).into()) };
    Ok((1.0 / inverse_norm / size).into())
}

declare!(
    builtin(
        "kappa",
        "z, exact = FALSE, norm = NULL, method = c(\"qr\", \"direct\"), inv_z, triangular = FALSE, uplo = \"U\", ...",
        kappa
    )
    .lacks("inv_z triangular uplo")
    .also("kappa.lm kappa.qr")
    .generic()
    .help(
        "The condition number of a matrix or fit: an estimate, unless exact = TRUE.",
        "kappa(cbind(1, 1:5), exact = TRUE)"
    )
);
fn kappa(r: &Interp, args: &mut Args) -> Result {
    let z = args.take("z")?;
    let z = if z.inherits("lm") { z.require("qr")?.clone() } else { z };
    let z = if z.inherits("qr") { upper_triangle(&qr_of(&z)?).into() } else { as_matrix(r, z)? };
    let (a, kind) = (finite(&z)?, args.optional("norm")?.map(|kind| kind.coerce(Type::Text)).transpose()?);
    let spectral = kind.as_ref().is_none_or(|kind| kind.as_str() == Some("2"));
    if args.flag("exact")? && spectral {
        let values = svd(a.view(), Vectors::None)?.values;
        return Ok((values[0] / values.iter().rfind(|&&value| value > 0.0).unwrap_or(&0.0)).into());
    } else if args.flag("exact")? {
        let [size, inverse_size] =
            [r.call("solve", args![&z])?, z.clone()].map(|side| r.call("norm", args![side, kind.clone()]));
        return r.call("*", args![size?, inverse_size?]);
    } else if args.choice("method")? == "direct" {
        return r.call("/", args![1.0, r.call("rcond", args![&z, kind.filter(|_| !spectral).unwrap_or("O".into())])?]);
    }
    Ok(estimate_condition(&reduced(a.view())).into())
}

/// The one-norm condition number of an upper triangle `T`, as estimated by Cline, Moler, Stewart and Wilkinson (1979):
/// solve `T'y = e`, choosing each sign in `e` so that `y` grows, and see how much solving `T z = y` magnifies `y`.
fn estimate_condition(triangle: &Matrix) -> f64 {
    let order = triangle.nrows();
    if triangle.diagonal().iter().any(|&pivot| pivot == 0.0) {
        return f64::INFINITY;
    }
    // Before step k, y[k..] holds the sums that the finished part contributes to each later equation.
    let (mut y, mut sign) = (vec![0.0_f64; order], 1.0);
    for k in 0..order {
        if y[k] != 0.0 {
            sign = -y[k].signum();
        }
        let growth = |side: f64| {
            let entry = (side - y[k]) / triangle[(k, k)];
            (side - y[k]).abs()
                + (k + 1..order).map(|later| (y[later] + entry * triangle[(k, later)]).abs()).sum::<f64>()
        };
        let side = if k + 1 < order && growth(sign) < growth(-sign) { -sign } else { sign };
        y[k] = (side - y[k]) / triangle[(k, k)];
        (k + 1..order).for_each(|later| y[later] += y[k] * triangle[(k, later)]);
    }
    let magnitude = |x: &[f64]| x.iter().map(|x| x.abs()).sum::<f64>();
    let before = magnitude(&y);
    solve_triangular(triangle.into(), Triangle::Upper, false, &mut y);
    one_norm(triangle.into()) * magnitude(&y) / before
}
