//! Printing an `rlm` fit, and its standard errors: Huber (1981), *Robust Statistics*, 7.6.

use crate::eval::prelude::*;
use crate::numeric::descriptive::quantiles;
use crate::numeric::linalg::dot;
use crate::packages::base::printing::with_first;
use crate::packages::modelling::*;
use crate::packages::stats::linear::print_lower_triangle;

declare!(
    builtin("print.rlm", "x, ...", print_fit).invisible(),
    builtin("summary.rlm", r#"object, method = c("XtX", "XtWX"), correlation = FALSE, ..."#, summarise),
    builtin("print.summary.rlm", r#"x, digits = max(3, getOption("digits") - 3), ..."#, print_summary).invisible(),
    builtin("vcov.rlm", "object, ...", |r, args| {
        let summary = r.call("summary.rlm", args![args.value("object")?])?;
        r.call("*", args![summary.require("cov.unscaled")?, number_in(&summary, "stddev")?.powi(2)])
    }),
    builtin("anova.rlm", "object, ...", sums_of_squares),
    builtin("predict.rlm", "object, newdata = NULL, scale = NULL, ...", |r, args| {
        // Standard errors come from the design without the robustness weights.
        let mut fit = args.value("object")?.clone();
        fit.assign_field("qr", r.call("qr", args![weighted_design(r, &fit, prior_weights(&fit)?)?])?)?;
        let scale = args.optional("scale")?.cloned().unwrap_or(fit.dollar("s")?);
        let leading = args![fit, "scale" => scale].into_iter().chain(args.optional("newdata")?.map(Arg::new));
        r.call("predict.lm", leading.chain(args.dots().iter().cloned()).collect::<Vec<_>>())
    }),
);

fn print_fit(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    outln!(r, "Call:");
    r.call("dput", args![fit.field("call")])?;
    let (steps, coefficients) = (fit.field("conv").map_or(0, Value::len), fit.require("coefficients")?);
    if fit.require("converged")?.is_true() {
        outln!(r, "Converged in {steps} iterations");
    } else {
        outln!(r, "Ran {steps} iterations without convergence");
    }
    outln!(r, "\nCoefficients:");
    r.call("print", with_first(coefficients.clone(), args.dots()))?;
    let rows = fit.require("residuals")?.len();
    outln!(r, "\nDegrees of freedom: {rows} total; {} residual", rows.saturating_sub(coefficients.len()));
    print_missing(r, fit);
    outln!(r, "Scale estimate: {} ", shown_rounded(r, number_in(fit, "s")?, 3));
    args.take("x")
}

/// The table of `anova.lm` without what needs residual degrees of freedom, which a robust fit does not have.
fn sums_of_squares(r: &Interp, args: &mut Args) -> Result {
    let mut table = r.call("anova.lm", args.supplied())?;
    if args.dots().is_empty() {
        let (rows, mut df) = (table.nrow(), table.dollar("Df")?);
        df.assign_subset(&[rows.into()], &Value::NA)?;
        table.assign_field("Mean Sq", r.call("/", args![table.require("Sum Sq")?, &df])?)?;
        table.assign_field("Df", df)?;
        ["F value", "Pr(>F)"].iter().try_for_each(|test| table.assign_field(test, vec![NA_REAL; rows]))?;
    }
    Ok(table)
}

fn prior_weights(fit: &Value) -> Result<Vec<f64>> {
    match fit.field("weights").and_then(Value::non_null) {
        Some(weights) => Ok(weights.reals()?.into_owned()),
        None => Ok(vec![1.0; fit.require("residuals")?.len()]),
    }
}

fn weighted_design(r: &Interp, fit: &Value, weights: Vec<f64>) -> Result {
    let x = match fit.field("x") {
        Some(kept) => kept.clone(),
        None => Model::of_fit(r, fit)?.x.to_value(),
    };
    r.call("*", args![x, weights.into_iter().map(f64::sqrt).collect::<Value>()])
}

fn summarise(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let (coefficients, residuals, scale) = (fit.require("coefficients")?, fit.require("wresid")?, number_in(fit, "s")?);
    let method = fit.field("call").and_then(Value::as_call).and_then(|call| call.arg("wt.method")?.as_str());
    let mut weights = prior_weights(fit)?;
    let cases =
        if method.is_some_and(|method| method.starts_with('c')) { weights.clone() } else { vec![1.0; weights.len()] };
    let sizes: Vec<f64> = residuals.reals()?.iter().map(|residual| residual / scale).collect();
    let psi = |deriv: i32| r.apply(fit.require("psi")?, args![&sizes[..], "deriv" => deriv])?.into_reals();
    let (shares, slopes, count, columns) = (psi(0)?, psi(1)?, cases.iter().sum::<f64>(), coefficients.len() as f64);
    if [sizes.len(), shares.len(), slopes.len()] != [cases.len(); 3] {
        bail!("the components of this fit do not agree in length");
    }
    let squares: Vec<f64> = sizes.iter().zip(&shares).map(|(size, share)| (scale * size * share).powi(2)).collect();
    let slope = dot(&slopes, &cases) / count;
    let spread = dot(&slopes.iter().map(|own| (own - slope).powi(2)).collect::<Vec<_>>(), &cases) / (count - 1.0);
    let correction = 1.0 + columns * spread / (count * slope * slope);
    let deviation = (dot(&squares, &cases) / (count - columns)).sqrt() * correction / slope;

    if args.choice("method")? == "XtWX" {
        let typical = dot(&shares, &cases) / count;
        weights.iter_mut().zip(&shares).for_each(|(weight, share)| *weight *= share / typical);
    }
    let triangle = r.call("qr.R", args![r.call("qr", args![weighted_design(r, fit, weights)?])?])?;
    let unscaled =
        labelled(r.call("chol2inv", args![triangle])?, coefficients.names_value(), coefficients.names_value());
    let errors: Value =
        r.call("diag", args![&unscaled])?.reals()?.iter().map(|entry| deviation * entry.sqrt()).collect();
    let ratios = r.call("/", args![coefficients, &errors])?;
    let summary = Record::new()
        .with("call", fit.field("call"))
        .with("na.action", fit.field("na.action"))
        .with("residuals", residuals)
        .with(
            "coefficients",
            r.call("cbind", args!["Value" => coefficients, "Std. Error" => errors, "t value" => ratios])?,
        )
        .with("sigma", scale)
        .with("stddev", deviation)
        .with("df", [columns, count - columns, columns])
        .with("r.squared", Value::NA)
        .with("cov.unscaled", &unscaled)
        .with_some("correlation", args.flag("correlation")?.then(|| r.call("cov2cor", args![&unscaled])).transpose()?)
        .with_some("terms", fit.field("terms"));
    Ok(summary.class("summary.rlm"))
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let (summary, digits) = (args.value("x")?, digits_of(r, args)?);
    r.write("\nCall: ");
    r.call("dput", args![summary.field("call")])?;
    let (residuals, df) =
        (summary.require("residuals")?, summary.require("df")?.reals()?.get(1).copied().unwrap_or(NA_REAL));
    let quartiles = Value::from(quantiles(&residuals.reals()?, &[0.0, 0.25, 0.5, 0.75, 1.0], 7));
    let listed = if df > 5.0 { quartiles.with_names(["Min", "1Q", "Median", "3Q", "Max"]) } else { residuals.clone() };
    outln!(r, "Residuals:");
    r.print_with(&listed, &r.style().digits(digits))?;
    let rounded = |table: &Value| r.call("format", args![r.call("round", args![table, digits])?]);
    outln!(r, "\nCoefficients:");
    print_cells(r, rounded(summary.require("coefficients")?)?, false)?;
    let scale = shown_rounded(r, number_in(summary, "sigma")?, digits);
    outln!(r, "\nResidual standard error: {scale} on {} degrees of freedom", shown(r, df));
    print_missing(r, summary);
    if let Some(correlation) = summary.field("correlation").filter(|matrix| matrix.ncol() > 1) {
        outln!(r, "\nCorrelation of Coefficients:");
        print_lower_triangle(r, &rounded(correlation)?)?;
    }
    args.take("x")
}
