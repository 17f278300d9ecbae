//! Autoregressions of one series, as fitted to the residuals of a regression (Brockwell and Davis 1991, chapter 8).

use super::calendar::Calendar;
use super::processes::{impulse_response, recursion};
use crate::eval::prelude::*;
use crate::format::formatted;
use crate::numeric::linalg::dot;
use crate::numeric::summation::mean;
use crate::packages::modelling::{digits_of, number_in, print_call, shown_rounded, standard_errors};

declare!(
    builtin(
        "ar",
        r#"x, aic = TRUE, order.max = NULL, method = "yule-walker", na.action = na.fail, series, demean = TRUE,
           intercept = demean"#,
        |r, args| fit(r, args, args.choice_of("method", &["yule-walker", "burg", "ols", "yw"])?)
    )
    .help("Fits an autoregression, choosing its order by AIC.", "ar(resid(lm(LakeHuron ~ time(LakeHuron))))"),
    builtin(
        "ar.ols",
        "x, aic = TRUE, order.max = NULL, na.action = na.fail, demean = TRUE, intercept = demean, series",
        |r, args| fit(r, args, &args.name()["ar.".len()..])
    )
    .also("ar.yw ar.burg")
    .help("Fits an autoregression by least squares, the Yule-Walker equations or Burg's method.", "ar.ols(lh)"),
    builtin("print.ar", "x, digits, ...", print_fit).invisible(),
    builtin("predict.ar", "object, newdata, n.ahead = 1, se.fit = TRUE, ...", forecast),
);

/// The fit of one order.
struct Candidate {
    coefficients: Vec<f64>,
    intercept: Option<f64>,
    variance: f64,
    /// Of the intercept and the coefficients, from least squares.
    errors: Vec<f64>,
}

/// The fits of order zero and up that have these partial autocorrelations.
fn from_partials(x: &[f64], partials: &[f64]) -> Vec<Candidate> {
    let variance = dot(x, x) / x.len() as f64;
    let mut fits = vec![Candidate { coefficients: Vec::new(), intercept: None, variance, errors: Vec::new() }];
    for &partial in partials {
        let Candidate { coefficients: old, variance, .. } = &fits[fits.len() - 1];
        let coefficients = old.iter().zip(old.iter().rev()).map(|(a, b)| a - partial * b).chain([partial]).collect();
        let variance = variance * (1.0 - partial * partial);
        fits.push(Candidate { coefficients, intercept: None, variance, errors: Vec::new() });
    }
    fits
}

/// Each partial autocorrelation minimises the squared errors of predicting forwards and backwards.
fn burg_partials(x: &[f64], orders: usize) -> Vec<f64> {
    let (mut forwards, mut backwards) = (x.to_vec(), x.to_vec());
    let next = |_| {
        forwards.remove(0);
        backwards.pop();
        let partial = 2.0 * dot(&forwards, &backwards) / (dot(&forwards, &forwards) + dot(&backwards, &backwards));
        for (ahead, behind) in forwards.iter_mut().zip(&mut backwards) {
            (*ahead, *behind) = (*ahead - partial * *behind, *behind - partial * *ahead);
        }
        partial
    };
    (0..orders).map(next).collect()
}

fn least_squares(r: &Interp, x: &[f64], order: usize, has_intercept: bool) -> Result<Candidate> {
    let (response, ones) = (&x[order..], vec![1.0; usize::from(has_intercept) * (x.len() - order)]);
    let design: Vec<f64> =
        ones.iter().chain((1..=order).flat_map(|lag| &x[order - lag..x.len() - lag])).copied().collect();
    let (rows, columns) = (response.len(), order + usize::from(has_intercept));
    if columns == 0 {
        return Ok(from_partials(x, &[]).remove(0));
    }
    let design = Value::matrix(design, rows, columns);
    let fit = r.call("lm.fit", args![&design, response])?;
    let (residuals, mut coefficients) =
        (fit.require("residuals")?.reals()?, fit.require("coefficients")?.reals()?.to_vec());
    let variance = dot(&residuals, &residuals) / rows as f64;
    let unscaled = standard_errors(&r.call("solve", args![r.call("crossprod", args![design])?])?)?;
    let errors = unscaled.iter().map(|error| error * variance.sqrt()).collect();
    Ok(Candidate { intercept: has_intercept.then(|| coefficients.remove(0)), coefficients, variance, errors })
}

fn fit(r: &Interp, args: &Args, method: &str) -> Result {
    let series = r.apply(&args.function("na.action")?, args![args.value("x")?])?;
    let values = series.reals()?;
    if series.ncol() > 1 || values.len() < 2 || !values.iter().all(|value| value.is_finite()) {
        bail!("'x' must be one series of at least two finite values");
    }
    let (size, centre) = (values.len(), if args.flag("demean")? { mean(&values) } else { 0.0 });
    let x: Vec<f64> = values.iter().map(|value| value - centre).collect();
    let usual = ((10.0 * (size as f64).log10()) as usize).min(size - 1);
    let highest = args.optional("order.max")?.map_or(Ok(usual), |_| args.count("order.max"))?;
    if highest >= size || highest == 0 && method != "ols" {
        bail!("'order.max' must be at least 1, and less than the number of observations");
    }
    let lagged = |kind| {
        let request = args![&x[..], "lag.max" => highest, "type" => kind, "demean" => false, "plot" => false];
        r.call("acf", request)?.require("acf").cloned()
    };
    let lowest = if method == "ols" && !args.flag("aic")? { highest } else { 0 };
    let partials = match method {
        "ols" => Value::Null,
        "burg" => Value::from(burg_partials(&x, highest)).with_dim(&[highest, 1, 1]),
        _ => lagged("partial")?,
    };
    let candidates = match method {
        // Higher orders than this have too few rows.
        "ols" => (lowest..=highest.min(size / 2 - 1).max(lowest))
            .map(|order| least_squares(r, &x, order, args.flag("intercept")?))
            .collect::<Result<_>>()?,
        _ => from_partials(&x, &partials.reals()?),
    };
    let criterion = |fit: &Candidate| size as f64 * fit.variance.ln() + 2.0 * fit.coefficients.len() as f64;
    let best = candidates.iter().min_by(|a, b| criterion(a).total_cmp(&criterion(b))).unwrap_or(&candidates[0]);
    let excess: Value = candidates.iter().map(|fit| criterion(fit) - criterion(best)).collect();
    let chosen = if args.flag("aic")? { best } else { &candidates[candidates.len() - 1] };

    let (order, is_ols) = (chosen.coefficients.len(), method == "ols");
    let (title, variance) = match method {
        "ols" => ("Unconstrained LS", chosen.variance),
        "burg" => ("Burg", chosen.variance),
        _ => ("Yule-Walker", chosen.variance * size as f64 / (size - order - 1) as f64),
    };
    let residual = |at: usize| {
        let expected: f64 = chosen.coefficients.iter().zip(x[..at].iter().rev()).map(|(a, b)| a * b).sum();
        if at < order { NA_REAL } else { x[at] - expected - chosen.intercept.unwrap_or(0.0) }
    };
    let (calendar, residuals) = (Calendar::of(&series)?, (0..size).map(residual).collect::<Value>());
    let coefficients = Value::from(&chosen.coefficients[..]);
    let fit = Record::new()
        .with("order", order)
        .with("ar", if is_ols { coefficients.with_dim(&[order, 1, 1]) } else { coefficients })
        .with("var.pred", variance)
        .with("x.mean", centre)
        .with_some("x.intercept", chosen.intercept)
        .with("aic", excess.with_names(Value::labels(&Value::range(lowest as i32, candidates.len()))))
        .with("n.used", size)
        .with("n.obs", size)
        .with("order.max", highest as f64)
        .with("partialacf", partials)
        .with("resid", if series.inherits("ts") { calendar.series(residuals)? } else { residuals })
        .with("method", title)
        .with("series", args.given("series").cloned().unwrap_or_else(|| args.label("x").into()))
        .with("frequency", calendar.frequency)
        .with("call", args.matched_call());
    let (of_intercept, of_slopes) = chosen.errors.split_at(usize::from(chosen.intercept.is_some()));
    Ok(if is_ols {
        let errors = Record::new().with("x.mean", of_intercept.first().copied().unwrap_or(0.0)).with("ar", of_slopes);
        fit.with("asy.se.coef", errors.build())
    } else if order > 0 {
        let scaled: Value =
            lagged("covariance")?.reals()?[..order].iter().map(|c| c * size as f64 / variance).collect();
        fit.with("asy.var.coef", r.call("solve", args![r.call("toeplitz", args![scaled])?])?)
    } else {
        fit
    }
    .class("ar"))
}

fn print_fit(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("x")?, digits_of(r, args)?);
    let (coefficients, shown) = (fit.require("ar")?.clone().without_attributes(), |x| shown_rounded(r, x, digits));
    print_call(r, "\nCall:", fit.require("call")?);
    r.write("\n");
    if !coefficients.is_empty() {
        let rounded = r.call("round", args![&coefficients, digits])?;
        let cells = formatted(&rounded.with_names(Value::labels(&Value::range(1, coefficients.len()))), r.digits());
        r.write("Coefficients:\n");
        r.print_with(&cells, &r.style().unquoted().gap(2))?;
    }
    if let (Some(intercept), Some(errors)) = (fit.field("x.intercept"), fit.field("asy.se.coef")) {
        outln!(r, "\nIntercept: {} ({}) ", shown(intercept.real_or_na()), shown(number_in(errors, "x.mean")?));
    }
    outln!(r, "\nOrder selected {}  sigma^2 estimated as  {}", coefficients.len(), shown(number_in(fit, "var.pred")?));
    args.take("x")
}

fn forecast(r: &Interp, args: &mut Args) -> Result {
    let (fit, steps) = (args.value("object")?, args.repetitions("n.ahead")?);
    let fitted_to = || r.eval(&r.call("str2lang", args![fit.require("series")?])?, args.caller());
    let past = args.given("newdata").cloned().map_or_else(fitted_to, Ok)?;
    let (coefficients, centre) = (fit.require("ar")?.reals()?, number_in(fit, "x.mean")?);
    let drift = fit.field("x.intercept").map_or(0.0, Value::real_or_na);
    let history: Vec<f64> = past.reals()?.iter().map(|value| value - centre).collect();
    let ahead = Calendar::of(&past)?.part(history.len() as f64, steps);
    let expected = recursion(&coefficients, history, &vec![drift; steps]);
    let expected = ahead.series(expected.iter().map(|value| value + centre).collect())?;
    if !args.flag("se.fit")? {
        return Ok(expected);
    }
    let (variance, mut total) = (number_in(fit, "var.pred")?, 0.0);
    let errors = impulse_response(&coefficients, &[], steps).into_iter().map(|weight| {
        total += variance * weight * weight;
        total.sqrt()
    });
    Ok(Record::new().with("pred", expected).with("se", ahead.series(errors.collect())?).build())
}
