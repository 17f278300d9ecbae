//! `rq`, and the functions that fit a ready matrix.

use super::sample::{Sample, checked_tau};
use super::solver::{Method, Options, Solution, penalties, solve};
use crate::eval::prelude::*;
use crate::format::numbers;
use crate::numeric::linalg::{Matrix, dot};
use crate::numeric::quantile::{self, check_loss};
use crate::numeric::summation::mean;
use crate::packages::modelling::{Model, labelled};

declare!(
    builtin(
        "rq",
        "formula, tau = 0.5, data, subset, weights, na.action, method = \"br\", model = TRUE, contrasts = NULL, ...",
        rq
    )
    .lazy("subset weights")
    .help("Quantile regression, for one quantile or several.", "rq(dist ~ speed, tau = c(0.1, 0.5, 0.9), data = cars)")
);
fn rq(r: &Interp, args: &mut Args) -> Result {
    if !args.value("tau")?.is_numeric() || args.value("tau")?.is_empty() {
        let hint = "the second argument of rq() is tau: name the table, as in rq(y ~ x, data = d)".to_string();
        return Err(Error::new("'tau' must be one or more numbers between 0 and 1").with_hint(hint));
    }
    let (method, requested) = (Method::named(args.text("method")?)?, args.reals("tau")?);
    args.check_dots(method.options())?;
    let model = Model::from_args(r, args)?;
    let sample = Sample::of_model(&model)?;
    if method != Method::Lasso {
        sample.inverse_gram(None)?;
    }
    let (record, taus, losses, class) = if let [..0.0] = requested[..] {
        let (record, losses) = process(&sample)?;
        (record.with("fitted.values", Vec::<f64>::new()), args.value("tau")?.clone(), losses, "rq.process")
    } else {
        let mut taus: Vec<f64> = requested.iter().map(|&tau| checked_tau(tau)).collect::<Result<_>>()?;
        taus.sort_by(f64::total_cmp);
        taus.dedup();
        let (record, losses) = quantiles(r, &model, sample, &taus, method, Options(args.dots()))?;
        let class = if taus.len() == 1 { "rq" } else { "rqs" };
        (record, taus.into(), losses, class)
    };
    let lambda = (method == Method::Lasso).then(|| penalties(Options(args.dots()), model.x.columns())).transpose()?;
    let record = record
        .with_some("lambda", lambda)
        .with_some("contrasts", &model.x.contrasts)
        .with_some("weights", model.frame.column("(weights)"))
        .with_some("na.action", &model.frame.na_action)
        .with("formula", args.value("formula")?)
        .with("terms", &model.frame.terms.value)
        .with("xlevels", model.xlevels())
        .with("call", &model.call)
        .with("tau", taus)
        .with("rho", losses)
        .with("method", args.value("method")?);
    Ok(record.with_some("model", args.flag("model")?.then(|| model.frame.to_value())).class(class))
}

/// The components that hold the fits, and each fit's loss.
fn quantiles(
    r: &Interp,
    model: &Model,
    sample: Sample,
    taus: &[f64],
    method: Method,
    options: Options,
) -> Result<(Record, Value)> {
    let (rows, response) = (sample.rows(), model.numeric_response()?);
    check_length::<f64>(3.0 * rows as f64 * taus.len() as f64)?;
    let mut solutions: Vec<Solution> =
        taus.iter().map(|&tau| solve(r, &sample, tau, method, options)).collect::<Result<_>>()?;
    let all: Vec<f64> = solutions.iter().flat_map(|solution| &solution.coefficients).copied().collect();
    let fitted = model.linear_predictor(&all)?;
    let residuals: Vec<f64> = fitted
        .chunks_exact(rows)
        .flat_map(|fitted| response.iter().zip(fitted).map(|(y, fitted)| y - fitted))
        .collect();
    let losses = residuals.chunks_exact(rows).zip(taus).map(|(residuals, &tau)| check_loss(residuals, tau)).collect();
    let by_row = |values: Vec<f64>| Value::from(values).with_names(&sample.row_labels);
    let (coefficients, residuals, fitted) = if let [only] = &solutions[..] {
        (only.coefficients_value(&sample), by_row(residuals), by_row(fitted))
    } else {
        let labels = tau_labels(taus);
        (
            labelled(Value::matrix(all, sample.columns(), taus.len()), &sample.names, &labels),
            labelled(Value::matrix(residuals, rows, taus.len()), Value::Null, labels),
            Value::matrix(fitted, rows, taus.len()),
        )
    };
    let mut record = Record::new().with("coefficients", coefficients);
    let dual = solutions.pop().and_then(|solution| solution.dual);
    if dual.is_some() {
        record
            .push("x", labelled(sample.x, &sample.row_labels, &sample.names).with_attr("assign", &model.x.assign[..]));
        record.push("y", by_row(sample.y));
    }
    Ok((record.with("residuals", residuals).with_some("dual", dual).with("fitted.values", fitted), losses))
}

pub fn tau_labels(taus: &[f64]) -> Value {
    let rounded: Vec<f64> = taus.iter().map(|tau| (tau * 1000.0).round_ties_even() / 1000.0).collect();
    numbers(&rounded, 7).iter().map(|tau| format!("tau= {tau}")).collect()
}

/// The primal and dual solutions at every breakpoint, and the loss there.
fn process(sample: &Sample) -> Result<(Record, Value)> {
    check_length::<f64>(6.0 * (sample.rows() as f64).powi(2))?;
    let breakpoints = quantile::process(sample.view(), &sample.y)?;
    let means: Vec<f64> = (0..sample.columns()).map(|column| mean(sample.view().column(column))).collect();
    let loss = |point: &quantile::Breakpoint| {
        if point.tau > 0.0 && point.tau < 1.0 {
            check_loss(&sample.residuals(&point.coefficients), point.tau)
        } else {
            0.0
        }
    };
    let primal = breakpoints.iter().flat_map(|point| {
        [&[point.tau, dot(&means, &point.coefficients), loss(point)], &point.coefficients[..]].concat()
    });
    let primal = Matrix::from_iterator(3 + means.len(), breakpoints.len(), primal);
    let dual = Matrix::from_iterator(
        sample.rows(),
        breakpoints.len(),
        breakpoints.iter().flat_map(|point| point.dual.iter().copied()),
    );
    let row = |index: usize| Value::from_iter(primal.row(index).iter().copied());
    let losses = Record::new().with("tau", row(0)).with("rho", row(2)).build();
    let name = |column: usize| {
        sample.names.strings().get(column).cloned().unwrap_or_else(|| format!("X{}", column + 1).into())
    };
    let names: Value =
        ["tau", "Qbar", "Obj.Fun"].map(Text::from).into_iter().chain((0..means.len()).map(name)).collect();
    Ok((Record::new().with("sol", labelled(primal, names, Value::Null)).with("dsol", dual), losses))
}

const MATRIX_HELP: &str = "Quantile regression on a ready design matrix.";

declare!(
    builtin("rq.fit", "x, y, tau = 0.5, method = \"br\", ...", by_named_method)
        .help(MATRIX_HELP, "rq.fit(cbind(1, cars$speed), cars$dist, 0.9)$coefficients"),
    builtin("rq.wfit", "x, y, tau = 0.5, weights, method = \"br\", ...", by_named_method)
        .help(MATRIX_HELP, "rq.wfit(cbind(1, cars$speed), cars$dist, 0.9, 1 / cars$speed)$coefficients"),
    builtin(
        "rq.fit.br",
        "x, y, tau = 0.5, alpha = 0.1, ci = FALSE, iid = TRUE, interp = TRUE, tcrit = TRUE",
        by_own_method
    )
    .help(
        "Quantile regression by the simplex method.",
        "rq.fit.br(cbind(1, cars$speed), cars$dist, 0.9, ci = TRUE)$coefficients"
    ),
    builtin("rq.fit.fnb", "x, y, tau = 0.5, rhs, beta = 0.99995, eps = 1e-06", by_own_method).lacks("rhs beta").help(
        "Quantile regression by the interior point method.",
        "rq.fit.fnb(cbind(1, cars$speed), cars$dist)$coefficients"
    ),
    builtin("rq.fit.pfn", "x, y, tau = 0.5, Mm.factor = 0.8, max.bad.fixups = 3, eps = 1e-06", by_own_method)
        .lacks("Mm.factor max.bad.fixups")
        .help("Quantile regression for very many rows.", "rq.fit.pfn(cbind(1, cars$speed), cars$dist)$coefficients"),
    builtin("rq.fit.fnc", "x, y, R, r, tau = 0.5, beta = 0.99995, eps = 1e-06", by_own_method).lacks("beta").help(
        "Quantile regression with the constraints R %*% b >= r.",
        "rq.fit.fnc(cbind(1, cars$speed), cars$dist, R = cbind(1, 0), r = 0)$coefficients"
    )
);

fn by_named_method(r: &Interp, args: &mut Args) -> Result {
    let method = Method::named(args.text("method")?)?;
    args.check_dots(method.options())?;
    fit_matrix(r, args, method, Options(args.dots()))
}

fn by_own_method(r: &Interp, args: &mut Args) -> Result {
    fit_matrix(r, args, Method::named(args.name().trim_start_matches("rq.fit."))?, Options(&args.supplied()))
}

fn fit_matrix(r: &Interp, args: &Args, method: Method, options: Options) -> Result {
    let weights = (args.name() == "rq.wfit").then(|| args.reals("weights")).transpose()?;
    let (plain, tau) = (Sample::of_args(r, args)?, args.real("tau")?);
    let weighted = weights.as_ref().map(|weights| Sample::of_args(r, args)?.weighted(Some(weights))).transpose()?;
    let sample = weighted.as_ref().unwrap_or(&plain);
    if method != Method::Lasso {
        sample.inverse_gram(None)?;
    }
    if args.value("tau")?.len() != 1 {
        bail!("{}() fits one tau at a time", args.name());
    } else if tau < 0.0 && method == Method::Simplex {
        return Ok(process(sample)?.0.build());
    }
    let solution = solve(r, sample, checked_tau(tau)?, method, options)?;
    let residuals = plain.residuals(&solution.coefficients);
    let column = |values: Vec<f64>| labelled(Value::matrix(values, plain.rows(), 1), &plain.row_labels, Value::Null);
    let fitted = column(plain.y.iter().zip(&residuals).map(|(y, residual)| y - residual).collect());
    let record = Record::new().with("coefficients", solution.coefficients_value(sample));
    let record = match (solution.intervals, solution.dual) {
        (Some(intervals), _) => {
            let [scores, chances] = intervals.statistics.unwrap_or_default();
            let residuals = Value::from(residuals).with_names(&plain.row_labels);
            record.with("residuals", residuals).with_some("c.values", scores).with_some("p.values", chances)
        }
        (None, Some(dual)) => record
            .with("x", args.value("x")?)
            .with("y", args.value("y")?)
            .with("residuals", column(residuals))
            .with("dual", dual),
        (None, None) => record.with("tau", tau).with("residuals", column(residuals)),
    };
    let is_front_end = matches!(args.name(), "rq.fit" | "rq.wfit");
    Ok(record
        .with_some("fitted.values", is_front_end.then_some(fitted))
        .with_some("weights", args.given("weights"))
        .build())
}
