//! `prcomp`: principal components by the singular value decomposition.

use super::observations::{Observations, generic_call, numbered};
use crate::eval::prelude::*;
use crate::numeric::linalg::{Vectors, View as MatrixView, dot, product, svd};
use crate::numeric::rounding::round;
use crate::packages::base::printing::with_first;

declare!(
    builtin("prcomp", "x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL, rank. = NULL, ...", prcomp)
        .generic()
        .help("Principal components.", "summary(prcomp(USArrests, scale. = TRUE))"),
    builtin(
        "prcomp.formula",
        "x, data = NULL, subset, na.action, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL, rank. = NULL, ...",
        prcomp
    )
    .lazy("subset"),
    builtin("print.prcomp", "x, print.x = FALSE, ...", print).invisible(),
    builtin("summary.prcomp", "object, ...", summary),
    builtin("print.summary.prcomp", "x, digits = max(3L, getOption(\"digits\") - 3L), ...", print_summary).invisible(),
    builtin("predict.prcomp", "object, newdata, ...", |r, args| predict(r, args, "rotation", "x")),
);

/// The argument `center` or `scale.`: the user's constants, the usual ones for `TRUE`, or `FALSE`.
fn constants(x: &Observations, given: &Value, usual: impl FnOnce() -> Vec<f64>) -> Value {
    match given.as_flag().filter(|_| given.type_of() == Type::Logical) {
        Some(true) => x.named(usual()),
        _ => given.clone(),
    }
}

/// Applies `center` or `scale`, unless it is `FALSE`.
fn adjust(x: &mut Observations, constants: &Value, combine: fn(f64, f64) -> f64) -> Result<()> {
    if constants.is_false() { Ok(()) } else { x.sweep(&constants.reals()?, combine) }
}

fn prcomp(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let mut x = Observations::from_args(r, args, "x")?.require_finite()?;
    let freedom = (x.rows() - 1).max(1) as f64;
    let centre = constants(&x, args.value("center")?, || x.means());
    adjust(&mut x, &centre, |value, centre| value - centre)?;
    let scale = constants(&x, args.value("scale.")?, || x.by_column(|column| (dot(column, column) / freedom).sqrt()));
    if !scale.is_false() && scale.reals()?.contains(&0.0) {
        bail!("cannot rescale a constant/zero column to unit variance");
    }
    adjust(&mut x, &scale, |value, scale| value / scale)?;

    let parts = svd(MatrixView::of(&x.values), Vectors::Thin)?;
    let deviations: Vec<f64> = parts.values.iter().map(|value| value / freedom.sqrt()).collect();
    let mut rank = args.optional("rank.")?.map_or(Ok(usize::MAX), |_| args.count("rank."))?.min(deviations.len());
    if args.optional("tol")?.is_some() {
        let least = deviations[0] * args.real("tol")?;
        rank = rank.min(deviations.iter().filter(|&&deviation| deviation > least).count());
    }
    let (rotation, names) = (MatrixView::of(&parts.v).column_block(0..rank), numbered("PC", rank));
    let scores = args.flag("retx")?.then(|| Value::from(product(MatrixView::of(&x.values), rotation)));
    let scores = scores.map(|scores| padded(r, &x, scores.with_dimnames(x.row_names.clone(), &names))).transpose()?;
    Ok(Record::new()
        .with("sdev", deviations)
        .with("rotation", Value::from(rotation.to_matrix()).with_dimnames(x.names, &names))
        .with("center", centre)
        .with("scale", scale)
        .with_some("x", scores)
        .with_some("call", args.value("x")?.inherits("formula").then(|| generic_call(args)))
        .with_some("na.action", x.na_action)
        .class("prcomp"))
}

/// The scores with a row of `NA` for each observation that `na.exclude` left out.
pub(super) fn padded(r: &Interp, x: &Observations, scores: Value) -> Result {
    if x.na_action.is_null() { Ok(scores) } else { r.call("napredict", args![&x.na_action, scores]) }
}

/// The scores of new data, or else those that the fit holds.
pub(super) fn predict(r: &Interp, args: &Args, weights: &str, scores: &str) -> Result {
    args.check_dots(&[])?;
    let fit = args.value("object")?;
    let Some(new) = args.given("newdata") else {
        return fit.field(scores).cloned().ok_or_else(|| Error::new("no scores are available: refit with 'retx=TRUE'"));
    };
    let weights = fit.require(weights)?;
    let mut x = Observations::matching(r, new, weights)?;
    adjust(&mut x, fit.require("center")?, |value, centre| value - centre)?;
    adjust(&mut x, fit.require("scale")?, |value, scale| value / scale)?;
    Ok(Value::from(product(MatrixView::of(&x.values), weights.dense()?.view()))
        .with_dimnames(x.row_names, weights.column_names()))
}

/// Prints with the caller's further arguments, such as `digits`.
pub(super) fn print_part(r: &Interp, args: &Args, part: &Value) -> Result<()> {
    r.call("print", with_first(part, args.dots())).map(drop)
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let (deviations, rotation) = (fit.require("sdev")?, fit.require("rotation")?);
    outln!(r, "Standard deviations (1, .., p={}):", deviations.len());
    print_part(r, args, deviations)?;
    outln!(r, "\nRotation (n x k) = ({} x {}):", rotation.nrow(), rotation.ncol());
    print_part(r, args, rotation)?;
    if let Some(scores) = fit.field("x").filter(|_| args.given("print.x").is_some_and(Value::is_true)) {
        outln!(r, "\nRotated variables:");
        print_part(r, args, scores)?;
    }
    args.take("x")
}

/// For each component, its deviation, its share of the variance and the running total of those.
pub(super) fn importance(deviations: &[f64], names: Value, show: fn(f64) -> f64) -> Value {
    let (total, mut so_far) = (dot(deviations, deviations), 0.0);
    let column = |&deviation: &f64| {
        let share = deviation * deviation / total;
        so_far += share;
        [deviation, show(share), show(so_far)]
    };
    Value::matrix(deviations.iter().flat_map(column).collect::<Value>(), 3, deviations.len())
        .with_dimnames(["Standard deviation", "Proportion of Variance", "Cumulative Proportion"], names)
}

fn summary(_: &Interp, args: &mut Args) -> Result {
    let mut fit = args.take("object")?;
    let deviations = fit.require("sdev")?.reals()?.into_owned();
    let mut names = fit.require("rotation")?.column_names().unwrap_or_default().strings().to_vec();
    names.resize(deviations.len(), Text::EMPTY);
    fit.assign_field("importance", importance(&deviations, names.into(), |share| round(share, 5.0)))?;
    Ok(fit.with_class("summary.prcomp"))
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let (table, kept) = (fit.require("importance")?, fit.require("rotation")?.ncol());
    if kept < table.ncol() {
        outln!(r, "Importance of first k={kept} (out of {}) components:", table.ncol());
    } else {
        outln!(r, "Importance of components:");
    }
    r.call(
        "print",
        args![table.subset(&[Value::Missing, Value::range(1, kept)], false)?, "digits" => args.value("digits")?],
    )?;
    args.take("x")
}
