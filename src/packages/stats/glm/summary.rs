//! The summary of a `glm`, and how it and the fit print.

use super::family_name;
use crate::eval::prelude::*;
use crate::format::{deparse, number, numbers};
use crate::packages::modelling::*;
use crate::packages::stats::linear::{Estimates, LinearFit, print_correlation, print_estimates, with_correlation};

declare!(
    builtin("summary.glm", "object, dispersion = NULL, correlation = FALSE, symbolic.cor = FALSE, ...", summarise),
    builtin("vcov.glm", "object, complete = TRUE, ...", |r, args| {
        let summary = r.call("summary.glm", args![args.value("object")?, "dispersion" => args.dot("dispersion")])?;
        r.call("vcov", args![summary, "complete" => args.value("complete")?])
    }),
    builtin("print.glm", "x, digits = max(3L, getOption(\"digits\") - 3L), ...", print_fit).invisible(),
    builtin(
        "print.summary.glm",
        "x, digits = max(3L, getOption(\"digits\") - 3L), symbolic.cor = x$symbolic.cor, \
         signif.stars = getOption(\"show.signif.stars\"), show.residuals = FALSE, signif.legend = signif.stars, ...",
        print_summary
    )
    .invisible(),
);

fn fixed_dispersion(fit: &Value) -> Option<f64> {
    let stated =
        fit.field("family").and_then(|family| family.field("dispersion")?.as_real()).filter(|value| !value.is_nan());
    stated.or(matches!(family_name(fit), "binomial" | "poisson").then_some(1.0))
}

pub fn has_fixed_dispersion(fit: &Value) -> bool {
    fixed_dispersion(fit).is_some()
}

/// The family's own, or else Pearson's estimate.
pub fn dispersion_of(fit: &LinearFit) -> f64 {
    fixed_dispersion(fit.value).unwrap_or_else(|| if fit.df > 0.0 { fit.sum_of_squares() / fit.df } else { f64::NAN })
}

fn summarise(r: &Interp, args: &mut Args) -> Result {
    let fit = LinearFit::read_single(args.value("object")?)?;
    let given = args.optional("dispersion")?.map(|_| args.real("dispersion")).transpose()?;
    let (dispersion, estimates) = (given.unwrap_or_else(|| dispersion_of(&fit)), Estimates::of(&fit)?);
    let df = (given.is_none() && !has_fixed_dispersion(fit.value)).then_some(fit.df);
    let kept = "call terms family deviance aic contrasts df.residual null.deviance df.null iter na.action".split(' ');
    let summary = kept
        .filter_map(|name| Some((name, fit.value.items().get(fit.value.position_of(name)?)?.clone())))
        .collect::<Record>()
        .with("deviance.resid", r.call("residuals", args![fit.value, "type" => "deviance"])?)
        .with("coefficients", estimates.table(&fit.coefficients, dispersion, df))
        .with("aliased", estimates.aliased(&fit))
        .with("dispersion", dispersion)
        .with("df", [fit.rank, fit.df as usize, fit.columns])
        .with("cov.unscaled", estimates.covariance(1.0))
        .with("cov.scaled", estimates.covariance(dispersion));
    Ok(with_correlation(summary, &estimates, args)?.class("summary.glm"))
}

fn print_fit(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("x")?, digits_of(r, args)?);
    outln!(r, "\nCall:  {}\n", deparse(&fit.dollar("call")?));
    match fit.dollar("coefficients")? {
        none if none.is_empty() => outln!(r, "No coefficients\n"),
        coefficients => {
            outln!(r, "Coefficients:");
            print_numbers(r, &coefficients, digits, 2)?;
        }
    }
    outln!(
        r,
        "\nDegrees of Freedom: {} Total (i.e. Null);  {} Residual",
        number_in(fit, "df.null")?,
        number_in(fit, "df.residual")?
    );
    print_missing(r, fit);
    let rounded = |name: &str| number_in(fit, name).map(|value| shown_rounded(r, value, digits));
    outln!(
        r,
        "Null Deviance:\t    {} \nResidual Deviance: {} \tAIC: {}",
        rounded("null.deviance")?,
        rounded("deviance")?,
        rounded("aic")?
    );
    args.take("x")
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let (summary, digits) = (args.value("x")?, digits_of(r, args)?);
    let part = |name: &str| number_in(summary, name);
    print_call(r, "\nCall:", &summary.dollar("call")?);
    if args.flag("show.residuals")? {
        let all = summary.require("deviance.resid")?;
        let shown = if part("df.residual")? > 5.0 { residual_quartiles(&all.reals()?, digits) } else { all.clone() };
        outln!(r, "\nDeviance Residuals: ");
        r.print_with(&shown, &r.style().digits(digits).gap(2).na(""))?;
    }
    r.write("\n");
    print_estimates(r, summary, args)?;
    print_deviances(r, summary, digits)?;
    outln!(
        r,
        "AIC: {}\n\nNumber of Fisher Scoring iterations: {}",
        number(part("aic")?, (digits + 1).max(4)),
        part("iter")?
    );
    print_correlation(r, summary, args)?;
    r.write("\n");
    args.take("x")
}

/// The dispersion, the deviances and the rows left out.
pub fn print_deviances(r: &Interp, summary: &Value, digits: usize) -> Result<()> {
    let part = |name: &str| number_in(summary, name);
    outln!(
        r,
        "\n(Dispersion parameter for {} family taken to be {})\n",
        family_name(summary),
        shown(r, part("dispersion")?)
    );
    let deviances = numbers(&[part("null.deviance")?, part("deviance")?], (digits + 1).max(5));
    let df = [part("df.null")?.to_string(), part("df.residual")?.to_string()];
    let width = df[0].len().max(df[1].len());
    for ((label, deviance), df) in ["Null", "Residual"].into_iter().zip(deviances).zip(&df) {
        outln!(r, "{label:>8} deviance: {deviance}  on {df:>width$}  degrees of freedom");
    }
    print_missing(r, summary);
    Ok(())
}
