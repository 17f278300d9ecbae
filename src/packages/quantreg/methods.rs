//! Printing, prediction and likelihood for quantile regressions.

use super::bootstrap;
use super::covariance::Estimate;
use super::sample::Sample;
use super::solver::Options;
use crate::eval::prelude::*;
use crate::format::deparse;
use crate::numeric::descriptive::quantiles;
use crate::numeric::distributions::{Distribution, Student, Tail};
use crate::numeric::linalg::{self, Matrix, product, transpose};
use crate::packages::base::printing::with_first;
use crate::packages::modelling::{Model, labelled, new_data, pad, with_defaults};

/// The numbers of cases and of coefficients.
fn sizes(fit: &Value) -> Result<(usize, usize)> {
    Ok((fit.require("residuals")?.nrow(), fit.require("coefficients")?.nrow()))
}

declare!(builtin("print.rq", "x, ...", print).also("print.rqs"));
fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let (rows, size) = sizes(fit)?;
    outln!(r, "Call:\n{}\n\nCoefficients:", deparse(fit.require("call")?));
    r.call("print", with_first(fit.require("coefficients")?, args.dots()))?;
    outln!(r, "\nDegrees of freedom: {rows} total; {} residual", rows.saturating_sub(size));
    args.invisibly(fit)
}

declare!(builtin(
    "predict.rq",
    "object, newdata, type = \"none\", interval = c(\"none\", \"confidence\"), level = 0.95, na.action = na.pass, ...",
    predict_one
));
fn predict_one(r: &Interp, args: &mut Args) -> Result {
    let (fit, has_interval) = (args.value("object")?, args.choice("interval")? == "confidence");
    let model = match new_data(r, args)? {
        Some(new) => Model::for_new_data(r, fit, &new, args.given("na.action").cloned())?,
        None if has_interval => Model::of_fit(r, fit)?,
        None => return pad(fit, fit.require("fitted.values")?.clone()),
    };
    let coefficients = fit.require("coefficients")?.reals()?;
    let centre = model.linear_predictor(&coefficients[..model.x.columns().min(coefficients.len())])?;
    if !has_interval {
        args.check_dots(&[])?;
        return Ok(Value::from(centre).with_names(model.frame.row_labels()));
    }
    let [lower, upper] = confidence_band(r, args, &model, &centre)?;
    let table = Value::matrix([centre, lower, upper].concat(), model.x.rows, 3);
    Ok(labelled(table, model.frame.row_labels(), ["fit", "lower", "higher"]))
}

fn confidence_band(r: &Interp, args: &Args, model: &Model, centre: &[f64]) -> Result<[Vec<f64>; 2]> {
    args.check_dots(&[&bootstrap::OPTIONS[..], &["se", "hs"]].concat())?;
    let (fit, options, level) = (args.value("object")?, Options(args.dots()), args.real("level")?);
    if !(0.0..1.0).contains(&level) {
        bail!("'level' must lie between 0 and 1");
    }
    let (sample, tails) = (Sample::of_fit(r, fit)?, [(1.0 - level) / 2.0, (1.0 + level) / 2.0]);
    let estimate = Estimate::all_of(fit, &sample)?.swap_remove(0);
    let cases = transpose(linalg::View::new(&model.x.to_vec(), model.x.rows, model.x.columns()));
    if args.choice_of("type", &["none", "percentile"])? == "percentile" {
        let mut shifts = bootstrap::replicate(r, &sample, estimate.tau, options)?.complete();
        shifts.column_iter_mut().zip(&estimate.coefficients).for_each(|(mut column, own)| column.add_scalar_mut(-own));
        let shifts = product(&shifts, &cases);
        let end = |row: usize, tail: f64| centre[row] + quantiles(linalg::View::of(&shifts).column(row), &[tail], 7)[0];
        return Ok(tails.map(|tail| (0..centre.len()).map(|row| end(row, tail)).collect()));
    }
    let se = options.get("se").and_then(Value::as_str).unwrap_or("nid");
    let spread: Matrix = product(&estimate.covariance(r, se, options.flag("hs", true)?, options)?.0, &cases);
    Ok(tails.map(|tail| {
        let multiple = Student::new(sample.residual_df() as f64).quantile(tail, Tail::LOWER);
        centre
            .iter()
            .enumerate()
            .map(|(row, centre)| centre + multiple * spread.column(row).dot(&cases.column(row)).sqrt())
            .collect()
    }))
}

declare!(
    builtin(
        "predict.rqs",
        "object, newdata, type = \"Qhat\", stepfun = FALSE, na.action = na.pass, ...",
        predict_several
    )
    .lacks("type stepfun")
);
fn predict_several(r: &Interp, args: &mut Args) -> Result {
    let (fit, new) = (args.value("object")?, new_data(r, args)?);
    args.check_dots(&[])?;
    let Some(new) = new else { return pad(fit, fit.require("fitted.values")?.clone()) };
    let (model, table) =
        (Model::for_new_data(r, fit, &new, args.given("na.action").cloned())?, fit.require("coefficients")?);
    if table.nrow() != model.x.columns() {
        bail!("the fit's coefficients do not match its formula");
    }
    Ok(labelled(
        Value::matrix(model.linear_predictor(&table.reals()?)?, model.x.rows, table.ncol()),
        model.frame.row_labels(),
        table.dimnames_at(1),
    ))
}

/// For each tau, that of the asymmetric Laplace distribution with its scale estimated.
fn log_likelihoods(fit: &Value) -> Result<Vec<f64>> {
    let (rows, taus) = (sizes(fit)?.0 as f64, fit.require("tau")?.reals()?);
    let at = |(tau, loss): (&f64, &f64)| rows * ((tau * (1.0 - tau)).ln() - 1.0 - (loss / rows).ln());
    Ok(taus.iter().zip(fit.require("rho")?.reals()?.iter()).map(at).collect())
}

/// A negative penalty stands for Schwarz's.
fn information(fit: &Value, penalty: f64) -> Result<Vec<f64>> {
    let (rows, size) = sizes(fit)?;
    let penalty = if penalty >= 0.0 { penalty } else { (rows as f64).ln() };
    Ok(log_likelihoods(fit)?.iter().map(|likelihood| penalty * size as f64 - 2.0 * likelihood).collect())
}

declare!(
    builtin("logLik.rq", "object, ...", |_, args| {
        let fit = args.value("object")?;
        let (rows, size) = sizes(fit)?;
        Ok(Value::from(log_likelihoods(fit)?).with_attr("n", rows).with_attr("df", size).with_class("logLik"))
    })
    .also("logLik.rqs"),
    builtin("AIC.rq", "object, ..., k = 2", |_, args| {
        let fit = args.value("object")?;
        Ok(Value::from(information(fit, args.real("k")?)?).with_attr("edf", sizes(fit)?.1))
    })
    .also("AIC.rqs"),
    builtin("extractAIC.rq", "fit, scale, k = 2, ...", |_, args| {
        let fit = args.value("fit")?;
        Ok([vec![sizes(fit)?.1 as f64], information(fit, args.real("k")?)?].concat().into())
    }),
    builtin("vcov.rq", "object, ...", |r, args| {
        let fit = args.value("object")?;
        let summary = r.call("summary", with_defaults(args![fit], args.dots(), args!["covariance" => true]))?;
        let names = summary.require("coefficients")?.dimnames_at(0);
        Ok(labelled(summary.require("cov")?, names, names))
    }),
    builtin("nobs.rq", "object, use.fallback = FALSE, ...", |_, args| Ok(sizes(args.value("object")?)?.0.into()))
        .also("nobs.rqs")
);
