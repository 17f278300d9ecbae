//! Summaries of quantile regressions.

use super::bootstrap;
use super::covariance::Estimate;
use super::sample::Sample;
use super::solver::{Method, Options, solve};
use crate::eval::prelude::*;
use crate::format::{deparse, formatted};
use crate::numeric::distributions::Student;
use crate::numeric::linalg::Matrix;
use crate::packages::modelling::labelled;

/// Larger samples take too long for rank intervals to be the default.
const MOST_ROWS_FOR_RANK: usize = 1000;

declare!(
    builtin("summary.rq", "object, se = NULL, covariance = FALSE, hs = TRUE, U = NULL, gamma = 0.7, ...", summary)
        .also("summary.rqs")
        .lacks("U gamma")
);
fn summary(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let sample = Sample::of_fit(r, fit)?;
    let by_default = if sample.rows() <= MOST_ROWS_FOR_RANK && !args.flag("covariance")? { "rank" } else { "nid" };
    let se = if args.optional("se")?.is_some() { args.text("se")? } else { by_default };
    args.check_dots(match se {
        "rank" => Method::Simplex.options(),
        "boot" => &bootstrap::OPTIONS,
        _ => &[],
    })?;
    let estimates = Estimate::all_of(fit, &sample)?;
    let mut summaries: Vec<Value> =
        estimates.iter().map(|estimate| summarise(r, args, estimate, se)).collect::<Result<_>>()?;
    Ok(if fit.inherits("rqs") { Value::from(summaries).with_class("summary.rqs") } else { summaries.swap_remove(0) })
}

fn summarise(r: &Interp, args: &Args, estimate: &Estimate, se: &str) -> Result {
    let (fit, sample) = (args.value("object")?, estimate.sample);
    let mut record = Record::new().with("call", fit.require("call")?).with("terms", fit.require("terms")?);
    let table = if se == "rank" {
        let options = [&[Arg::named("ci", true)], args.dots()].concat();
        solve(r, sample, estimate.tau, Method::Simplex, Options(&options))?.coefficients_value(sample)
    } else {
        let (covariance, parts) = estimate.covariance(r, se, args.flag("hs")?, Options(args.dots()))?;
        let reference = Student::new(sample.residual_df() as f64);
        let rows = estimate.coefficients.iter().enumerate().flat_map(|(index, &value)| {
            let error = covariance[(index, index)].sqrt();
            [value, error, value / error, reference.two_sided(value / error)]
        });
        let table = Matrix::from_row_iterator(sample.columns(), 4, rows);
        if args.flag("covariance")? {
            record.push("cov", covariance);
            parts.build().named_items().for_each(|(name, part)| record.push(name, part));
        }
        labelled(table, &sample.names, ["Value", "Std. Error", "t value", "Pr(>|t|)"])
    };
    let residuals = Value::from(sample.residuals(&estimate.coefficients)).with_names(&sample.row_labels);
    let record = record.with("coefficients", table).with("residuals", residuals).with("rdf", sample.residual_df());
    Ok(record.with("tau", estimate.tau).class("summary.rq"))
}

declare!(
    builtin("print.summary.rq", "x, digits = max(5, getOption(\"digits\") - 2), ...", print).also("print.summary.rqs")
);
fn print(r: &Interp, args: &mut Args) -> Result {
    let (x, digits) = (args.value("x")?, args.count("digits")?.clamp(1, 22));
    let show = |values: &Value| {
        r.print_with(&formatted(&r.call("round", args![values, digits])?, r.digits()), &r.style().unquoted())
    };
    for summary in if x.inherits("summary.rqs") { x.items() } else { std::slice::from_ref(x) } {
        out!(r, "\nCall: {}\n\ntau: ", deparse(summary.require("call")?));
        show(summary.require("tau")?)?;
        r.write("\nCoefficients:\n");
        show(summary.require("coefficients")?)?;
    }
    args.invisibly(x)
}
