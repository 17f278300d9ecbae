//! What is read from a nonlinear fit: its parts, predictions, summary and printing.

use super::model::part;
use crate::eval::prelude::*;
use crate::format::{deparse, deparse_lines, number};
use crate::numeric::linalg::cholesky_inverse;
use crate::numeric::rounding::round;
use crate::packages::modelling::*;

/// The number of observations with any weight.
pub(super) fn observations(r: &Interp, fit: &Value) -> Result<usize> {
    match fit.field("weights") {
        Some(weights) => Ok(weights.reals()?.iter().filter(|&&weight| weight != 0.0).count()),
        None => Ok(part(r, fit, "resid")?.len()),
    }
}

pub(super) fn residual_df(r: &Interp, fit: &Value) -> Result<usize> {
    Ok(observations(r, fit)?.saturating_sub(part(r, fit, "getPars")?.len()))
}

pub(super) fn deviance(r: &Interp, fit: &Value) -> Result<f64> {
    Ok(part(r, fit, "deviance")?.real_or_na())
}

/// The estimates' covariance matrix, for errors of this variance.
pub(super) fn covariance(r: &Interp, fit: &Value, variance: f64) -> Result {
    let (triangle, estimates) = (part(r, fit, "Rmat")?, part(r, fit, "getPars")?);
    if triangle.matrix_dim() != Some((estimates.len(), estimates.len())) {
        bail!("not a valid \"nls\" object");
    }
    Ok(Value::from(cholesky_inverse(triangle.dense()?.view()) * variance)
        .with_dimnames(estimates.names_value(), estimates.names_value()))
}

pub(super) fn error_variance(r: &Interp, fit: &Value) -> Result<f64> {
    Ok(match residual_df(r, fit)? {
        0 => f64::NAN,
        df => deviance(r, fit)? / df as f64,
    })
}

pub(super) fn parameter_errors(r: &Interp, fit: &Value) -> Result<Vec<f64>> {
    standard_errors(&covariance(r, fit, error_variance(r, fit)?)?)
}

fn fitted(r: &Interp, fit: &Value) -> Result {
    pad(fit, part(r, fit, "fitted")?.without_attributes())
}

declare!(
    builtin("coef.nls", "object, ...", |r, args| part(r, args.value("object")?, "getPars")),
    builtin("formula.nls", "x, ...", |r, args| part(r, args.value("x")?, "formula")),
    builtin("deviance.nls", "object, ...", |r, args| part(r, args.value("object")?, "deviance")),
    builtin("nobs.nls", "object, ...", |r, args| Ok(observations(r, args.value("object")?)?.into())),
    builtin("df.residual.nls", "object, ...", |r, args| Ok(residual_df(r, args.value("object")?)?.into())),
    builtin("vcov.nls", "object, ...", |r, args| covariance(
        r,
        args.value("object")?,
        error_variance(r, args.value("object")?)?
    )),
    builtin("fitted.nls", "object, ...", |r, args| Ok(
        fitted(r, args.value("object")?)?.with_attr("label", "Fitted values")
    )),
    builtin("residuals.nls", r#"object, type = c("response", "pearson"), ..."#, residuals),
    builtin("predict.nls", "object, newdata, se.fit, interval, level, ...", predict),
    builtin("summary.nls", "object, correlation = FALSE, symbolic.cor, ...", summary).lacks("symbolic.cor"),
    builtin("print.nls", "x, digits, ...", print_fit).invisible(),
    builtin("print.summary.nls", "x, digits, signif.stars, ...", print_summary).invisible(),
);

fn residuals(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let (values, label) = match args.choice("type")? {
        "pearson" => {
            (r.call("/", args![part(r, fit, "resid")?, error_variance(r, fit)?.sqrt()])?, "Standardized residuals")
        }
        _ => (r.call("-", args![part(r, fit, "lhs")?, part(r, fit, "fitted")?.without_attributes()])?, "Residuals"),
    };
    Ok(pad(fit, values)?.with_attr("label", label))
}

fn predict(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    for name in ["se.fit", "interval", "level"].into_iter().filter(|name| args.has(name)) {
        warn(format!("'{name}' has no effect for a nonlinear fit, in R or in yhat"));
    }
    let Some(data) = new_data(r, args)? else { return fitted(r, fit) };
    let predictors = fit.field("dataClasses").and_then(Value::names).unwrap_or_default();
    if let Some(absent) = predictors.iter().find(|name| data.is_list() && data.position_of(name).is_none()) {
        bail!("'newdata' has no column '{absent}'");
    }
    check_classes(&fit.field("dataClasses").into(), data.named_items())?;
    r.apply(fit.require("m")?.require("predict")?, args![data])
}

fn summary(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let (estimates, df, unscaled) = (part(r, fit, "getPars")?, residual_df(r, fit)?, covariance(r, fit, 1.0)?);
    let table =
        coefficient_table(estimates.names_value(), &estimates.reals()?, &parameter_errors(r, fit)?, Some(df as f64));
    let correlation = args.flag("correlation")?.then(|| r.call("cov2cor", args![&unscaled])).transpose()?;
    Ok(Record::new()
        .with("formula", part(r, fit, "formula")?)
        .with("residuals", part(r, fit, "resid")?)
        .with("sigma", error_variance(r, fit)?.sqrt())
        .with("df", [estimates.len(), df])
        .with("cov.unscaled", unscaled)
        .with("call", fit.field("call"))
        .with("convInfo", fit.field("convInfo"))
        .with("control", fit.field("control"))
        .with("na.action", fit.field("na.action"))
        .with("coefficients", &table)
        .with("parameters", table)
        .with_some("correlation", correlation)
        .class("summary.nls"))
}

fn print_convergence(r: &Interp, fit: &Value, digits: usize) -> Result<()> {
    let info = fit.require("convInfo")?;
    let converged = info.require("isConv")?.is_true();
    if number_in(info, "stopCode")? > 3.0 {
        outln!(r, "\nAlgorithm \"port\", convergence message: {}", info.require("stopMessage")?.label_at(0));
        return Ok(());
    }
    outln!(
        r,
        "\nNumber of iterations {}: {} ",
        if converged { "to convergence" } else { "till stop" },
        number_in(info, "finIter")?
    );
    outln!(r, "Achieved convergence tolerance: {}", number(number_in(info, "finTol")?, digits));
    if !converged {
        outln!(r, "Reason stopped: {}", info.require("stopMessage")?.as_str().unwrap_or_default());
    }
    Ok(())
}

fn print_fit(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("x")?, digits_of(r, args)?);
    outln!(
        r,
        "Nonlinear regression model\n  model: {}",
        deparse_lines(&part(r, fit, "formula")?.without_attributes(), 500).join(" ")
    );
    outln!(r, "   data: {}", deparse_lines(&fit.field("data").into(), 500).join(" "));
    r.print_with(&part(r, fit, "getPars")?, &r.style().digits(digits))?;
    let weighted = fit
        .field("weights")
        .is_some_and(|weights| weights.reals().is_ok_and(|all| all.iter().any(|&weight| weight != all[0])));
    outln!(
        r,
        " {}residual sum-of-squares: {}",
        if weighted { "weighted " } else { "" },
        number(deviance(r, fit)?, digits)
    );
    print_convergence(r, fit, digits)?;
    Ok(fit.clone())
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let (summary, digits) = (args.value("x")?, digits_of(r, args)?);
    outln!(r, "\nFormula: {}\n\nParameters:", deparse(&summary.require("formula")?.clone().without_attributes()));
    let style = CoefficientTable {
        stars: args.given("signif.stars").and_then(Value::as_flag),
        ..CoefficientTable::new(digits)
    };
    style.print(r, summary.require("coefficients")?)?;
    let df = summary.require("df")?.reals()?.last().copied().unwrap_or(NA_REAL);
    outln!(
        r,
        "\nResidual standard error: {} on {df} degrees of freedom",
        shown_rounded(r, number_in(summary, "sigma")?, digits)
    );
    if let Some(correlation) = summary.field("correlation").filter(|matrix| matrix.ncol() > 1) {
        r.write("\nCorrelation of Parameter Estimates:\n");
        let (size, values) = (correlation.ncol(), correlation.reals()?);
        let cell = |(at, &value): (usize, &f64)| {
            if at % size > at / size { format!("{:5.2}", round(value, 2.0)) } else { String::new() }
        };
        let mut cells: Vec<String> = values.iter().enumerate().map(cell).collect();
        if values.iter().all(|&value| round(value, 2.0) >= 0.0) {
            cells.iter_mut().for_each(|cell| *cell = cell.trim_start().into());
        }
        let triangle = Value::from(cells).with_attributes(correlation.attributes().clone());
        print_cells(r, triangle.select_cells(&[Positions::Span(1..size), Positions::Span(0..size - 1)], false), false)?;
    }
    print_convergence(r, summary, digits)?;
    print_missing(r, summary);
    r.write("\n");
    Ok(summary.clone())
}
