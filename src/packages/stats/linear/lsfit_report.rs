//! `ls.diag` and `ls.print`: inference for the result of `lsfit`.

use super::LinearFit;
use super::influence::leverages;
use super::summary::Estimates;
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::distributions::{Distribution, FisherF};
use crate::numeric::rounding::round;

declare!(
    builtin("ls.diag", "ls.out", diagnostics)
        .help("Standard errors and diagnostics for lsfit.", "ls.diag(lsfit(cars$speed, cars$dist))$std.err"),
    builtin("ls.print", "ls.out, digits = 4L, print.it = TRUE", report)
        .invisible()
        .help("Prints the tests for lsfit.", "ls.print(lsfit(cars$speed, cars$dist))"),
);

/// The result of `lsfit` in the shape of an `lm`, with weighted residuals for the rows that it used.
fn as_linear_model(result: &Value) -> Result {
    let (qr, all) = (result.require("qr")?, result.require("residuals")?);
    if all.ncol() > 1 {
        bail!("yhat's ls.diag and ls.print take one response: for several, use summary(lm(cbind(y1, y2) ~ x))");
    }
    let (all, weights) = (all.reals()?, result.field("wt").unwrap_or(&Value::Null).reals()?);
    let weight = |row: usize| *weights.get(row).unwrap_or(&1.0);
    let used = (0..all.len()).filter(|&row| !all[row].is_nan() && weight(row) > 0.0);
    let residuals: Value = used.map(|row| all[row] * weight(row).sqrt()).collect();
    let pivot = Positions::resolve(qr.require("pivot")?, usize::MAX, None)?;
    let mut order: Vec<(usize, usize)> = pivot.iter().zip(0..).collect();
    order.sort_unstable();
    let coefficients =
        result.require("coefficients")?.select(&order.into_iter().map(|(_, at)| at).collect::<Vec<_>>().into());
    let df = residuals.len() as f64 - qr.require("rank")?.as_real().unwrap_or(0.0);
    let fit =
        Record::new().with("coefficients", coefficients).with("residuals", residuals).with("effects", qr.field("qt"));
    Ok(fit.with("rank", qr.require("rank")?).with("qr", qr).with("df.residual", df).build())
}

fn diagnostics(_: &Interp, args: &mut Args) -> Result {
    let model = as_linear_model(args.value("ls.out")?)?;
    let fit = LinearFit::read(&model)?;
    let (estimates, variance, hat) = (Estimates::of(&fit)?, fit.sum_of_squares() / fit.df, leverages(&*fit.qr()?).0);
    let standardised: Vec<f64> =
        fit.residuals.iter().zip(&hat).map(|(value, h)| value / (variance * (1.0 - h)).sqrt()).collect();
    let studentised: Vec<f64> =
        standardised.iter().map(|value| value * ((fit.df - 1.0) / (fit.df - value * value)).sqrt()).collect();
    let odds = || hat.iter().map(|h| h / (1.0 - h));
    Ok(Record::new()
        .with("std.dev", variance.sqrt())
        .with("hat", &hat[..])
        .with("std.res", &standardised[..])
        .with("stud.res", &studentised[..])
        .with(
            "cooks",
            odds().zip(&standardised).map(|(odds, value)| odds * value * value / fit.rank as f64).collect::<Value>(),
        )
        .with("dfits", odds().zip(&studentised).map(|(odds, value)| odds.sqrt() * value).collect::<Value>())
        .with("correlation", estimates.correlation())
        .with(
            "std.err",
            Value::matrix(estimates.errors(variance), fit.rank, 1).with_dimnames(&estimates.names, Value::Null),
        )
        .with("cov.scaled", estimates.covariance(variance))
        .with("cov.unscaled", estimates.covariance(1.0))
        .build())
}

fn report(r: &Interp, args: &mut Args) -> Result {
    let (result, digits) = (args.value("ls.out")?, args.real("digits")?);
    let (model, intercept) = (as_linear_model(result)?, usize::from(result.require("intercept")?.is_true()));
    let fit = LinearFit::read(&model)?;
    let (unexplained, df1) = (fit.sum_of_squares(), fit.rank.saturating_sub(intercept) as f64);
    let (variance, explained) =
        (unexplained / fit.df, fit.leading_effects(0)?.iter().skip(intercept).map(|e| e * e).sum::<f64>());
    let (share, statistic) = (explained / (explained + unexplained), explained / df1 / variance);
    let figures = [variance.sqrt(), share, statistic, df1, fit.df, FisherF { df1, df2: fit.df }.survival(statistic)];
    let texts = figures.map(|figure| number(round(figure, digits), r.digits()));
    let estimates = Estimates::of(&fit)?;
    let table = estimates.table(&fit.coefficients, variance, Some(fit.df));
    let table = table.with_dimnames(&estimates.names, ["Estimate", "Std.Err", "t-value", "Pr(>|t|)"]);
    if args.flag("print.it")? {
        let [error, share, statistic, df1, df2, p_value] = &texts;
        outln!(r, "Residual Standard Error={error}\nR-Square={share}");
        outln!(r, "F-statistic (df={df1}, {df2})={statistic}\np-value={p_value}\n");
        r.print(&r.call("round", args![&table, digits])?)?;
        r.write("\n\n");
    }
    let summary =
        Value::matrix(texts, 1, 6).with_dimnames("", ["Mean Sum Sq", "R Squared", "F-value", "Df 1", "Df 2", "Pr(>F)"]);
    Ok(Record::new().with("summary", summary).with("coef.table", Value::list([table])).build())
}
