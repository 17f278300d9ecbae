//! Printing and drawing a bootstrap.

use super::resample::members;
use crate::eval::prelude::*;
use crate::numeric::descriptive::standard_deviation;
use crate::numeric::linalg::Matrix;
use crate::numeric::summation::mean;
use crate::packages::graphics::{Options, with_par};
use crate::packages::modelling::print_call;

declare!(
    builtin("print.boot", "x, digits = getOption(\"digits\"), index = seq_len(ncol(x$t)), ...", print).invisible(),
    builtin("plot.boot", "x, index = 1, t0 = NULL, t = NULL, jack = FALSE, qdist = \"norm\", nclass = NULL, ...", plot)
        .lacks("jack qdist")
        .invisible(),
);

/// One statistic, counted from 1: its value for the data, and its replicates.
pub fn statistic(result: &Value, index: i32) -> Result<(Value, Vec<f64>)> {
    let (originals, replicates, at) =
        (result.require("t0")?, result.require("t")?.dense()?, (index as usize).wrapping_sub(1));
    if at >= replicates.columns.min(originals.len()) {
        bail!("'index' must be between 1 and {}, the number of statistics", replicates.columns);
    }
    let original =
        Value::from(originals.reals()?[at]).with_names(originals.names_value().map(|names| names.label_at(at)));
    Ok((original, replicates.view().column(at).to_vec()))
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let result = args.value("x")?;
    let strata = result.field("strata").map(|strata| members(r, strata, strata.len())).transpose()?;
    let title =
        match (result.require("sim")?.as_str().unwrap_or_default(), strata.is_some_and(|strata| strata.len() > 1)) {
            ("parametric", _) => "PARAMETRIC BOOTSTRAP",
            ("permutation", false) => "DATA PERMUTATION",
            ("permutation", true) => "STRATIFIED PERMUTATION",
            ("balanced", false) => "BALANCED BOOTSTRAP",
            ("balanced", true) => "STRATIFIED BALANCED BOOTSTRAP",
            (_, true) => "STRATIFIED BOOTSTRAP",
            (_, false) => "ORDINARY NONPARAMETRIC BOOTSTRAP",
        };
    print_call(r, &format!("\n{title}\n\n\nCall:"), result.require("call")?);
    r.write("\n\nBootstrap Statistics :\n");
    let (mut labels, mut cells, mut complaints) = (Vec::new(), Vec::new(), String::new());
    for &index in args.integers("index")?.iter() {
        let (original, mut replicates) = statistic(result, index)?;
        replicates.retain(|value| !value.is_nan());
        if replicates.is_empty() {
            complaints += &format!("WARNING: All values of t{index}* are NA\n");
            continue;
        }
        let original = original.real_or_na();
        cells.extend([original, mean(&replicates) - original, standard_deviation(&replicates)]);
        labels.push(format!("t{index}*"));
    }
    if !labels.is_empty() {
        let table = Value::from(Matrix::from_row_slice(labels.len(), 3, &cells));
        let style = r.style().digits(args.count("digits")?.clamp(1, 22));
        r.print_with(&table.with_dimnames(labels, ["original", " bias  ", " std. error"]), &style)?;
    }
    r.write(complaints);
    args.take("x")
}

fn plot(r: &Interp, args: &mut Args) -> Result {
    let (mut original, mut replicates) = statistic(args.value("x")?, args.integer("index")?)?;
    if let Some(given) = args.optional("t")? {
        (original, replicates) = (Value::Null, given.reals()?.into_owned());
    }
    replicates.retain(|value| value.is_finite());
    let bars = args.optional("nclass")?.cloned().unwrap_or(replicates.len().div_ceil(25).clamp(10, 100).into());
    with_par(r, args!["mfrow" => [1, 2]], || {
        let options = Options::dots(args).or("main", "Histogram of t").or("xlab", "t*");
        options.call(r, "hist", args![&replicates[..], "breaks" => bars, "freq" => false])?;
        r.call("abline", args!["v" => args.optional("t0")?.unwrap_or(&original), "lty" => 2])?;
        r.call(
            "qqnorm",
            args![&replicates[..], "main" => "", "xlab" => "Quantiles of Standard Normal", "ylab" => "t*"],
        )?;
        r.call("abline", args![mean(&replicates), standard_deviation(&replicates), "lty" => 2])
    })?;
    args.take("x")
}
