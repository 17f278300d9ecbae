//! Least squares on a ready matrix: `lm.fit`, `lm.wfit`, `.lm.fit` and the older `lsfit`.

use std::rc::Rc;

use super::LeastSquares;
use crate::eval::prelude::*;
use crate::formula::ModelMatrix;
use crate::packages::modelling::check_finite;

declare!(
    builtin("lm.fit", "x, y, offset = NULL, method = \"qr\", tol = 1e-07, singular.ok = TRUE, ...", fit_matrix)
        .lacks("method")
        .help("Least squares on a design matrix.", "lm.fit(cbind(1, cars$speed), cars$dist)$coefficients"),
    builtin("lm.wfit", "x, y, w, offset = NULL, method = \"qr\", tol = 1e-07, singular.ok = TRUE, ...", fit_matrix)
        .lacks("method")
        .help("Weighted least squares on a design matrix.", "lm.wfit(cbind(1, cars$speed), cars$dist, 1:50)$rank"),
    builtin(".lm.fit", "x, y, tol = 1e-07", bare_fit).help(
        "As lm.fit, without names and in pivoted order.",
        ".lm.fit(cbind(1, cars$speed), cars$dist)$coefficients"
    ),
    builtin("lsfit", "x, y, wt = NULL, intercept = TRUE, tolerance = 1e-07, yname = NULL", lsfit)
        .help("Least squares on predictors given as a vector or matrix.", "lsfit(cars$speed, cars$dist)$coefficients"),
);

/// A finite design matrix with a row for each row of `y`.
pub fn checked_matrix(x: &Value, y: &Value) -> Result<ModelMatrix> {
    if x.nrow() == 0 {
        bail!("0 (non-NA) cases");
    } else if x.nrow() != y.nrow() {
        bail!("incompatible dimensions");
    }
    let matrix = ModelMatrix::from_value(x)?;
    check_finite(x, "x", &Value::Null)?;
    check_finite(y, "y", &Value::Null)?;
    Ok(matrix)
}

/// `extras` are the weights and the offset.
fn solve(
    r: &Interp,
    x: &Value,
    y: &Value,
    extras: [Option<&Value>; 2],
    tolerance: f64,
    allow_singular: bool,
) -> Result {
    if !x.is_matrix() {
        bail!("'x' must be a matrix");
    }
    let mut matrix = checked_matrix(x, y)?;
    if matrix.names.is_null() {
        matrix.names = (1..=x.ncol()).map(|at| format!("x{at}")).collect();
    }
    for (extra, name) in extras.iter().zip(["weights", "offset"]) {
        if extra.is_some_and(|extra| extra.len() != x.nrow()) {
            bail!("incompatible dimensions");
        }
        check_finite(extra.unwrap_or(&Value::Null), name, &Value::Null)?;
    }
    let (weights, offset) = (extras[0].map(Value::reals).transpose()?, extras[1].map(Value::reals).transpose()?);
    if weights.iter().any(|weights| weights.iter().any(|&weight| weight < 0.0)) {
        bail!("missing or negative weights not allowed");
    }
    let problem = LeastSquares {
        x: Rc::new(matrix),
        responses: &y.reals()?,
        response_names: y.dimnames_at(1).into(),
        row_labels: y.names_value().or(y.dimnames_at(0)).into(),
        weights: weights.as_deref(),
        offset: offset.as_deref(),
        tolerance,
    };
    Ok(problem.fit(r, allow_singular)?.build())
}

fn fit_matrix(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let weights = (args.name() == "lm.wfit").then(|| args.value("w")).transpose()?;
    let extras = [weights, args.optional("offset")?];
    solve(r, args.value("x")?, args.value("y")?, extras, args.real("tol")?, args.flag("singular.ok")?)
}

/// The values without names, as a matrix only if they are one.
fn unnamed(values: &Value) -> Value {
    values.clone().with_attributes(values.attributes().filtered(|name| name == "dim"))
}

/// The coefficients in pivoted order, with zero for the aliased ones.
fn pivoted_coefficients(fit: &Value) -> Result {
    let pivot = Positions::resolve(fit.require("qr")?.require("pivot")?, usize::MAX, None)?;
    let coefficients = fit.require("coefficients")?.select_rows(&pivot);
    let values: Value = coefficients.reals()?.iter().map(|&value| if value.is_nan() { 0.0 } else { value }).collect();
    Ok(values.with_attributes(coefficients.attributes().clone()))
}

fn bare_fit(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let fit = solve(r, x, args.value("y")?, [None, None], args.real("tol")?, true)?;
    let qr = fit.require("qr")?;
    let pivot = qr.require("pivot")?;
    Ok(Record::new()
        .with("qr", qr.require("qr")?.clone().with_attributes(x.attributes().clone()))
        .with("coefficients", unnamed(&pivoted_coefficients(&fit)?))
        .with("residuals", fit.require("residuals")?)
        .with("effects", unnamed(fit.require("effects")?))
        .with("rank", qr.require("rank")?)
        .with("pivot", pivot)
        .with("qraux", qr.require("qraux")?)
        .with("tol", qr.require("tol")?)
        .with("pivoted", !pivot.integers()?.is_sorted())
        .build())
}

/// The numbers of a vector, matrix or data frame in column order, after a column of ones if there is an intercept.
pub(super) fn columns_of(x: &Value, intercept: bool) -> Result<Vec<f64>> {
    let mut values = vec![1.0; if intercept { x.nrow() } else { 0 }];
    for part in if x.is_data_frame() { x.items() } else { std::slice::from_ref(x) } {
        values.extend_from_slice(&part.reals()?);
    }
    Ok(values)
}

/// The column names of `x`, or else `stem` or `stem1`, `stem2` and so on.
fn names_or(x: &Value, stem: &str) -> Vec<Text> {
    let made_up = |at: usize| if x.ncol() == 1 { stem.into() } else { format!("{stem}{at}").into() };
    x.column_names().map_or_else(|| (1..=x.ncol()).map(made_up).collect(), |names| names.strings().to_vec())
}

fn lsfit(r: &Interp, args: &mut Args) -> Result {
    let (x, y, weights) = (args.value("x")?, args.value("y")?, args.optional("wt")?);
    let (rows, intercept) = (x.nrow(), args.flag("intercept")?);
    if y.nrow() != rows || weights.is_some_and(|weights| weights.len() != rows) {
        bail!("'X' matrix has {rows} cases (rows), but 'Y' and the weights do not both have as many");
    }
    let names: Value = intercept.then(|| "Intercept".into()).into_iter().chain(names_or(x, "X")).collect();
    let design = Value::matrix(columns_of(x, intercept)?, rows, names.len()).with_dimnames(Value::Null, names);
    let response_names = args.optional("yname")?.cloned().unwrap_or_else(|| names_or(y, "Y").into());
    let responses = Value::matrix(columns_of(y, false)?, rows, y.ncol()).with_dimnames(Value::Null, response_names);
    let complete = r.call("complete.cases", [&design, &responses].into_iter().chain(weights).map(Arg::new))?;
    let kept = Positions::resolve(&complete, rows, None)?;
    if kept.len() < rows {
        warn(format!("{} missing values deleted", rows - kept.len()));
    }
    let extras = [weights.map(|weights| weights.select(&kept))];
    let (design, responses) = (design.select_rows(&kept), responses.select_rows(&kept));
    let fit = solve(r, &design, &responses, [extras[0].as_ref(), None], args.real("tolerance")?, true)?;
    let qr = fit.require("qr")?;
    if qr.require("rank")?.as_real() < Some(design.ncol() as f64) {
        warn("'X' matrix was collinear");
    }
    let mut places = vec![crate::value::NA_POSITION; rows];
    kept.iter().enumerate().for_each(|(at, row)| places[row] = at);
    let mut parts = Record::new().with("qt", unnamed(fit.require("effects")?));
    for name in ["qr", "qraux", "rank", "pivot", "tol"] {
        parts.push(name, qr.require(name)?);
    }
    Ok(Record::new()
        .with("coefficients", pivoted_coefficients(&fit)?)
        .with("residuals", fit.require("residuals")?.select_rows(&places.into()))
        .with_some("wt", weights)
        .with("intercept", intercept)
        .with("qr", parts.class("qr"))
        .build())
}
