//! How fits and their errors print.

use super::predict::explained;
use crate::eval::prelude::*;
use crate::format::{Style, deparse_lines};
use crate::packages::modelling::describe_missing;

declare!(
    builtin("print.mvr", "x, ...", print).invisible(),
    builtin(
        "summary.mvr",
        "object, what = c(\"all\", \"validation\", \"training\"), digits = 4, print.gap = 2, ...",
        summary
    )
    .invisible(),
    builtin("print.mvrVal", "x, digits = 4, print.gap = 2, ...", |r, args| {
        print_errors(r, args.value("x")?, &style(r, args)?).and(args.take("x"))
    })
    .invisible(),
);

fn style(r: &Interp, args: &Args) -> Result<Style> {
    Ok(r.style().digits(args.count("digits")?.clamp(1, 22)).gap(args.count("print.gap")?.min(1024)))
}

fn print_segments(r: &Interp, validation: &Value) -> Result<()> {
    let segments = validation.require("segments")?;
    let kind = segments.attr("type").and_then(Value::as_str).unwrap_or_default();
    outln!(r, "Cross-validated using {} {kind} segments.", segments.len());
    Ok(())
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let method = fit.require("method")?.as_str().unwrap_or_default();
    let kind = if method == "svdpc" { "Principal component" } else { "Partial least squares" };
    let algorithm = match method {
        "svdpc" => "singular value decomposition",
        "kernelpls" => "kernel",
        "widekernelpls" => "wide kernel",
        "oscorespls" => "orthogonal scores",
        other => other,
    };
    outln!(r, "{kind} regression, fitted with the {algorithm} algorithm.");
    fit.field("validation").map_or(Ok(()), |validation| print_segments(r, validation))?;
    outln!(r, "Call:\n{}", deparse_lines(fit.require("call")?, 60).concat());
    args.take("x")
}

/// One table for each response.
fn print_errors(r: &Interp, errors: &Value, style: &Style) -> Result<()> {
    let values = errors.require("val")?;
    let labels = values.attr("dimnames").map(|labels| labels.clone().without_attributes());
    let (values, responses) = (values.clone().with_attr("dimnames", labels), Value::from(values.dimnames_at(1)));
    for at in 0..responses.len() {
        if responses.len() > 1 {
            outln!(r, "\nResponse: {} ", responses.label_at(at));
        }
        r.print_with(&r.call("[", args![&values, true, at + 1, true])?, style)?;
    }
    Ok(())
}

fn summary(r: &Interp, args: &mut Args) -> Result {
    let (fit, what, style) = (args.value("object")?, args.choice("what")?, style(r, args)?);
    let (rows, count) = (fit.require("scores")?.nrow(), fit.require("scores")?.ncol());
    let (size, responses) = (fit.require("Xmeans")?.len(), fit.require("Ymeans")?.len());
    outln!(r, "Data: \tX dimension: {rows} {size} \n\tY dimension: {rows} {responses}");
    outln!(
        r,
        "Fit method: {}\nNumber of components considered: {count}",
        fit.require("method")?.as_str().unwrap_or_default()
    );
    if let Some(validation) = fit.field("validation").filter(|_| what != "training") {
        r.write("\nVALIDATION: RMSEP\n");
        print_segments(r, validation)?;
        print_errors(r, &r.call("RMSEP", args![fit])?, &style)?;
        r.write(if what == "all" { "\n" } else { "" });
    }
    if what != "validation" {
        r.write("TRAINING: % variance explained\n");
        let shares = r.call("R2", args![fit, "train", "intercept" => false])?.require("val")?.clone();
        let of_responses =
            Value::matrix(Value::from_iter(shares.reals()?.iter().map(|share| 100.0 * share)), responses, count);
        let of_predictors = r.call("cumsum", args![explained(fit)?.without_attributes()])?;
        let table = r.call(
            "rbind",
            args!["X" => of_predictors, of_responses.with_dimnames(shares.dimnames_at(1), shares.dimnames_at(2))],
        )?;
        r.print_with(&table, &style)?;
    }
    if let Some(omitted) = fit.field("na.action") {
        outln!(r, "({})", describe_missing(omitted));
    }
    Ok(Value::Null)
}
