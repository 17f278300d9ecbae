//! `princomp`: principal components by the eigenvectors of the covariance matrix, with divisor `n`.

use super::covariance::correlation_of;
use super::loadings::print_loadings;
use super::observations::{Observations, generic_call, numbered};
use super::prcomp::{importance, padded, predict, print_part};
use crate::eval::prelude::*;
use crate::numeric::linalg::{View as MatrixView, column_mut, gram, product, symmetric_eigen};

declare!(
    builtin("princomp", "x, cor = FALSE, scores = TRUE, covmat = NULL, subset, fix_sign = TRUE, ...", princomp)
        .generic()
        .help(
            "Principal components from the covariance or correlation matrix.",
            "loadings(princomp(USArrests, cor = TRUE))"
        ),
    builtin(
        "princomp.formula",
        "x, data = NULL, subset, na.action, cor = FALSE, scores = TRUE, covmat = NULL, fix_sign = TRUE, ...",
        princomp
    )
    .lazy("subset"),
    builtin("print.princomp", "x, ...", print).invisible(),
    builtin("summary.princomp", "object, loadings = FALSE, cutoff = 0.1, ...", |_, args| {
        let mut fit = args.take("object")?;
        fit.assign_field("cutoff", args.value("cutoff")?)?;
        fit.assign_field("print.loadings", args.value("loadings")?)?;
        Ok(fit.with_class("summary.princomp"))
    }),
    builtin(
        "print.summary.princomp",
        "x, digits = 3L, loadings = x$print.loadings, cutoff = x$cutoff, ...",
        print_summary
    )
    .invisible(),
    builtin("predict.princomp", "object, newdata, ...", |r, args| predict(r, args, "loadings", "scores")),
);

fn princomp(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let mut data = match args.given("x") {
        Some(x) if args.has("subset") && !x.inherits("formula") => {
            Some(Observations::new(r, &r.call("[", args![x, args.value("subset")?, Value::Missing, "drop" => false])?)?)
        }
        Some(_) => Some(Observations::from_args(r, args, "x")?),
        None => None,
    }
    .map(Observations::require_finite)
    .transpose()?;
    let (mut covariance, centre, count) = match (args.optional("covmat")?, &mut data) {
        (Some(list), data) if list.is_list() => {
            if let (Some(x), Some(centre)) = (data, list.field("center")) {
                x.sweep(&centre.reals()?, |value, centre| value - centre)?;
            }
            (Observations::new(r, list.require("cov")?)?, list.field("center").cloned(), list.field("n.obs").cloned())
        }
        (Some(matrix), _) => (Observations::new(r, matrix)?, None, None),
        (None, Some(x)) if x.rows() >= x.columns() => {
            let centre = x.centre()?;
            let values = gram(MatrixView::of(&x.values)) / x.rows() as f64;
            (Observations::square(values, x.names.clone()), Some(centre), Some(x.rows().into()))
        }
        (None, Some(_)) => bail!("'princomp' can only be used with more units than variables"),
        (None, None) => bail!("argument \"x\" is missing, with no default"),
    };
    let size = covariance.columns();
    if covariance.rows() != size {
        bail!("'covmat' must be a square matrix");
    }
    let mut scale = vec![1.0; size];
    if args.flag("cor")? {
        scale = covariance.values.diagonal().iter().map(|variance| variance.sqrt()).collect();
        if scale.contains(&0.0) {
            bail!("cannot use 'cor = TRUE' with a constant variable");
        }
        covariance.values = correlation_of(&covariance.values);
    }
    let covariance = covariance.require_finite()?;
    let mut eigen = symmetric_eigen(MatrixView::of(&covariance.values), true)?;
    if eigen.values[size - 1] < -9.0 * f64::EPSILON * eigen.values[0] {
        bail!("covariance matrix is not non-negative definite");
    }
    for component in 0..size {
        let loadings = column_mut(&mut eigen.vectors, component);
        if loadings[0] < 0.0 && args.flag("fix_sign")? {
            loadings.iter_mut().for_each(|loading| *loading = -*loading);
        }
    }
    let (names, mut scores) = (numbered("Comp.", size), Value::Null);
    if let Some(x) = data.as_mut().filter(|_| centre.is_some() && args.given("scores").is_none_or(Value::is_true)) {
        x.sweep(&scale, |value, scale| value / scale)?;
        let projected = Value::from(product(MatrixView::of(&x.values), MatrixView::of(&eigen.vectors)));
        scores = padded(r, x, projected.with_dimnames(x.row_names.clone(), &names))?;
    }
    Ok(Record::new()
        .with(
            "sdev",
            eigen.values.iter().map(|variance| variance.max(0.0).sqrt()).collect::<Value>().with_names(&names),
        )
        .with(
            "loadings",
            Value::from(eigen.vectors).with_dimnames(covariance.names.clone(), names).with_class("loadings"),
        )
        .with("center", centre.unwrap_or_else(|| vec![NA_REAL; size].into()))
        .with("scale", covariance.named(scale))
        .with("n.obs", count.unwrap_or(Value::NA))
        .with("scores", scores)
        .with("call", generic_call(args))
        .with_some("na.action", data.map(|x| x.na_action))
        .class("princomp"))
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    outln!(r, "Call:\n{}\n\nStandard deviations:", crate::format::deparse(fit.require("call")?));
    print_part(r, args, fit.require("sdev")?)?;
    let count = fit.require("n.obs")?.texts()?.first().cloned().unwrap_or(Text::NA);
    outln!(r, "\n {}  variables and  {count} observations.", fit.require("scale")?.len());
    args.take("x")
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let deviations = fit.require("sdev")?;
    outln!(r, "Importance of components:");
    print_part(r, args, &importance(&deviations.reals()?, deviations.names_value().into(), |share| share))?;
    if args.flag("loadings")? {
        print_loadings(r, fit.require("loadings")?, args.real("digits")?, args.real("cutoff")?)?;
    }
    args.take("x")
}
