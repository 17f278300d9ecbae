//! What can be asked of a `polr` fit.

use super::likelihood_ratio::Nested;
use super::ordinal::{Rows, columns_named, latent_of};
use crate::eval::prelude::*;
use crate::numeric::least_squares::RowBlocks;
use crate::numeric::linalg::{Matrix, View as Columns, product};
use crate::packages::base::printing::with_first;
use crate::packages::modelling::{Model, describe_missing, digits_of, labelled, new_data, number_in, pad};
use crate::packages::stats::linear::print_lower_triangle;

declare!(
    builtin("print.polr", "x, ...", print_fit).invisible(),
    builtin("vcov.polr", "object, ...", |r, args| covariance(r, args.value("object")?)),
    builtin("summary.polr", r#"object, digits = max(3, getOption("digits") - 3), correlation = FALSE, ..."#, summarise),
    builtin("print.summary.polr", "x, digits = x$digits, ...", print_summary).invisible(),
    builtin("predict.polr", r#"object, newdata, type = c("class", "probs"), ..."#, predict),
    builtin("nobs.polr", "object, ...", |_, args| args.value("object")?.dollar("nobs")),
    builtin("logLik.polr", "object, ...", |_, args| {
        let fit = args.value("object")?;
        let value = Value::from(number_in(fit, "deviance")? / -2.0).with_attr("df", fit.field("edf"));
        Ok(value.with_attr("nobs", fit.field("nobs")).with_class("logLik"))
    }),
    builtin("extractAIC.polr", "fit, scale = 0, k = 2, ...", |_, args| {
        let (size, deviance) = (number_in(args.value("fit")?, "edf")?, number_in(args.value("fit")?, "deviance")?);
        Ok([size, deviance + args.real("k")? * size].into())
    }),
    builtin("anova.polr", r#"object, ..., test = "Chisq""#, |_, args| {
        args.choice_of("test", &["Chisq"])?;
        if args.dots().is_empty() {
            bail!("anova is not implemented for a single \"polr\" object");
        }
        let fits = Nested::from_args(args, "polr")?;
        let columns = vec![("Resid. df", fits.each("df.residual")?), ("Resid. Dev", fits.each("deviance")?)];
        fits.table("ordinal regression models", columns, &fits.each("deviance")?, "   Df")
    }),
);

/// Prints the parts that a fit and its summary share, around the two given tables.
fn report(r: &Interp, fit: &Value, slopes: Value, cuts: Value, options: &[Arg]) -> Result<()> {
    outln!(r, "Call:");
    r.call("dput", args![fit.field("call")])?;
    if slopes.is_empty() {
        outln!(r, "\nNo coefficients");
    } else {
        outln!(r, "\nCoefficients:");
        r.call("print", with_first(slopes, options))?;
    }
    outln!(r, "\nIntercepts:");
    r.call("print", with_first(cuts, options))?;
    let (deviance, shown) = (number_in(fit, "deviance")?, |value: f64| r.call("format", args![value, "nsmall" => 2]));
    outln!(r, "\nResidual Deviance: {} ", shown(deviance)?.label_at(0));
    outln!(r, "AIC: {} ", shown(deviance + 2.0 * number_in(fit, "edf")?)?.label_at(0));
    let missing = describe_missing(&fit.field("na.action").into());
    if !missing.is_empty() {
        outln!(r, "({missing})");
    }
    Ok(())
}

fn print_fit(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    report(r, fit, fit.dollar("coefficients")?, fit.dollar("zeta")?, args.dots())?;
    if number_in(fit, "convergence")? > 0.0 {
        outln!(r, "Warning: did not converge as iteration limit reached");
    }
    args.take("x")
}

/// The Hessian is for the logarithms of the gaps between the cuts; the delta method leads back to the cuts.
fn covariance(r: &Interp, fit: &Value) -> Result {
    let (slopes, cuts) = (fit.require("coefficients")?, fit.require("zeta")?);
    let hessian = match fit.field("Hessian") {
        Some(kept) => kept.clone(),
        None => Rows::of_fit(r, fit).and_then(|(rows, point)| Ok(rows.likelihood().hessian(&point)?.into()))?,
    };
    let (inverse, first, places) =
        (r.call("ginv", args![hessian])?.dense()?.into_matrix(), slopes.len(), cuts.reals()?);
    if inverse.shape() != (first + cuts.len(), first + cuts.len()) {
        bail!("the components of this fit do not agree in size");
    }
    let jacobian = Matrix::from_fn(inverse.nrows(), inverse.nrows(), |row, column| match column.checked_sub(first) {
        None => f64::from(row == column),
        Some(_) if row < column => 0.0,
        Some(0) => 1.0,
        Some(gap) => places[gap] - places[gap - 1],
    });
    let names = Value::from([slopes.names().unwrap_or_default(), cuts.names().unwrap_or_default()].concat());
    Ok(labelled(product(&product(&jacobian, &inverse), Columns::of(&jacobian).t()), &names, &names))
}

fn summarise(r: &Interp, args: &mut Args) -> Result {
    let mut summary = args.value("object")?.clone();
    let (covariance, slopes) = (covariance(r, &summary)?, summary.dollar("coefficients")?);
    let estimates = r.call("c", args![&slopes, summary.require("zeta")?])?;
    let errors = r.call("sqrt", args![r.call("diag", args![&covariance])?])?;
    let ratios = r.call("/", args![&estimates, &errors])?;
    summary.assign_field(
        "coefficients",
        r.call("cbind", args!["Value" => estimates, "Std. Error" => errors, "t value" => ratios])?,
    )?;
    summary.assign_field("pc", slopes.len())?;
    summary.assign_field("digits", digits_of(r, args)?)?;
    if args.flag("correlation")? {
        summary.assign_field("correlation", r.call("cov2cor", args![covariance])?)?;
    }
    Ok(summary.with_class("summary.polr"))
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let (summary, digits) = (args.value("x")?, args.count("digits")?);
    let (table, first) = (summary.require("coefficients")?, number_in(summary, "pc")? as usize);
    let texts = r.call("format", args![r.call("round", args![table, digits])?])?;
    let rows =
        |table: &Value, rows| table.select_cells(&[Positions::Span(rows), Positions::Span(0..table.ncol())], false);
    let first = first.min(table.nrow());
    report(
        r,
        summary,
        rows(table, 0..first),
        rows(&texts, first..table.nrow()),
        &args!["quote" => false, "digits" => digits],
    )?;
    if let Some(correlation) = summary.field("correlation") {
        outln!(r, "\nCorrelation of Coefficients:");
        print_lower_triangle(r, &r.call("format", args![r.call("round", args![correlation, digits])?])?)?;
    }
    args.take("x")
}

fn predict(r: &Interp, args: &mut Args) -> Result {
    let (fit, newdata) = (args.value("object")?, new_data(r, args)?);
    let (slopes, levels) = (fit.require("coefficients")?, fit.require("lev")?);
    let probabilities = match newdata {
        None => pad(fit, fit.dollar("fitted.values")?)?,
        Some(new) => {
            let model = Model::for_new_data(r, fit, &new, None)?;
            let x = columns_named(&model, slopes.names().unwrap_or_default());
            if x.ncols() != slopes.len() || levels.len() != fit.require("zeta")?.len() + 1 {
                bail!("the components of this fit do not agree in size");
            }
            let mut predictors = Columns::of(&x).times(&slopes.reals()?);
            predictors.iter_mut().zip(model.offset.iter().flatten()).for_each(|(sum, offset)| *sum += offset);
            let latent = latent_of(&fit.require("method")?.label_at(0));
            labelled(
                latent.probabilities(&predictors, &fit.require("zeta")?.reals()?),
                model.frame.row_labels(),
                levels,
            )
        }
    };
    match args.choice("type")? {
        "class" => Ok(Value::factor(r.call("max.col", args![probabilities])?.integers()?.to_vec(), levels)),
        _ => r.call("drop", args![probabilities]),
    }
}
