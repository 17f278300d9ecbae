//! The short methods of a linear model: residuals, likelihood, intervals, names and simulation.

use std::f64::consts::TAU;

use super::LinearFit;
use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, Student, Tail};
use crate::packages::modelling::{number_in, pad};
use crate::packages::stats::formulas::{log_likelihood, wald_intervals};

declare!(
    builtin(
        "residuals.lm",
        "object, type = c(\"working\", \"response\", \"deviance\", \"pearson\", \"partial\"), ...",
        residuals
    ),
    builtin("weighted.residuals", "obj, drop0 = TRUE", |r, args| {
        weighted_residuals(r, args.value("obj")?, args.flag("drop0")?)
    })
    .help("Residuals times the roots of their weights.", "head(weighted.residuals(lm(dist ~ speed, cars)))"),
    builtin("deviance.lm", "object, ...", |_, args| {
        let fit = LinearFit::read(args.value("object")?)?;
        let sums: Value = (0..fit.responses()).map(|at| fit.residual_product(at, at)).collect();
        Ok(sums.with_names(fit.value.require("residuals")?.dimnames_at(1)))
    }),
    builtin("logLik.lm", "object, REML = FALSE, ...", likelihood),
    builtin("extractAIC.lm", "fit, scale = 0, k = 2, ...", |_, args| {
        let (fit, scale) = (LinearFit::read_single(args.value("fit")?)?, args.real("scale")?);
        args.dots();
        let size = fit.rows as f64 - fit.df;
        Ok([size, misfit(fit.sum_of_squares(), fit.rows, scale) + args.real("k")? * size].into())
    }),
    builtin("confint.lm", "object, parm, level = 0.95, ...", |r, args| {
        let errors = Student::new(number_in(args.value("object")?, "df.residual")?);
        wald_intervals(r, args, &|probability| errors.quantile(probability, Tail::LOWER))
    }),
    builtin("family.lm", "object, ...", |r, _| r.call("gaussian", args![])),
    builtin("qr.lm", "x, ...", |_, args| args.value("x")?.require("qr").cloned()),
    builtin("labels.lm", "object, ...", |_, args| {
        let fit = LinearFit::read(args.value("object")?)?;
        Ok(super::term_sums(&fit)?.into_iter().filter(|term| term.index > 0).map(|term| term.label).collect())
    }),
    builtin("variable.names", "object, full = FALSE, ...", |_, args| {
        let Ok(fit) = LinearFit::read(args.value("object")?) else {
            return Ok(args.value("object")?.column_names().into());
        };
        let triangle = fit.triangle()?;
        Ok(fit
            .names()
            .select(&triangle.pivot[..if args.flag("full")? { fit.columns } else { fit.rank }].to_vec().into()))
    })
    .generic()
    .help("The names of the columns that a fit used.", "variable.names(lm(dist ~ speed, cars))"),
    builtin("case.names", "object, full = FALSE, ...", |_, args| {
        let Ok(fit) = LinearFit::read(args.value("object")?) else {
            return Ok(args.value("object")?.row_names().into());
        };
        Ok(if args.flag("full")? { fit.row_labels() } else { fit.row_labels().select(&fit.used_rows().into()) })
    })
    .generic()
    .help("The names of the rows that a fit used.", "head(case.names(lm(mpg ~ wt, mtcars)))"),
    builtin("simulate", "object, nsim = 1, seed = NULL, ...", no_method)
        .generic()
        .help("Draws new responses from a fitted model.", "head(simulate(lm(dist ~ speed, cars), 2, seed = 1))"),
    builtin("simulate.lm", "object, nsim = 1, seed = NULL, ...", simulate),
);

/// Minus twice the log-likelihood up to a constant or, with a known variance `scale`, the part of Mallows' Cp that
/// measures fit.
pub fn misfit(sum_of_squares: f64, rows: usize, scale: f64) -> f64 {
    let rows = rows as f64;
    if scale > 0.0 { sum_of_squares / scale - rows } else { rows * (sum_of_squares / rows).ln() }
}

fn residuals(r: &Interp, args: &mut Args) -> Result {
    let (fit, kind) = (args.value("object")?, args.choice("type")?);
    let mut residuals = fit.require("residuals")?.clone();
    if let Some(weights) = fit.field("weights").filter(|_| matches!(kind, "deviance" | "pearson")) {
        let weights = weights.reals()?;
        let scaled: Value =
            residuals.reals()?.iter().zip(weights.iter().cycle()).map(|(value, w)| value * w.sqrt()).collect();
        residuals = scaled.with_attributes(residuals.attributes().clone());
    }
    let residuals = pad(fit, residuals)?;
    if kind == "partial" { partial_residuals(r, fit, residuals) } else { Ok(residuals) }
}

/// The working residuals plus the contribution of each term.
pub fn partial_residuals(r: &Interp, fit: &Value, working: Value) -> Result {
    r.call("+", args![working, r.call("predict", args![fit, "type" => "terms"])?])
}

pub(super) fn weighted_residuals(r: &Interp, fit: &Value, drop_zero_weights: bool) -> Result {
    let residuals = r.call("residuals", args![fit, "type" => "deviance"])?;
    let weights = r.call("weights", args![fit])?;
    let weights = weights.reals()?;
    if !drop_zero_weights || !weights.contains(&0.0) {
        return Ok(residuals);
    }
    Ok(residuals
        .select_rows(&(0..residuals.nrow()).filter(|&row| weights.get(row) != Some(&0.0)).collect::<Vec<_>>().into()))
}

fn likelihood(_: &Interp, args: &mut Args) -> Result {
    let (fit, restricted) = (LinearFit::read_single(args.value("object")?)?, args.flag("REML")?);
    let used = fit.used_rows();
    let count = if restricted { used.len().saturating_sub(fit.rank) } else { used.len() };
    let log_weights: f64 = used.iter().map(|&row| fit.weight(row).ln()).sum();
    let mut value = 0.5 * (log_weights - count as f64 * ((TAU * fit.sum_of_squares() / count as f64).ln() + 1.0));
    if restricted {
        let triangle = fit.triangle()?;
        value -= (0..fit.rank).map(|at| triangle.column(at)[at].abs().ln()).sum::<f64>();
    }
    Ok(log_likelihood(value, count, fit.rank as f64 + 1.0).with_attr("nall", used.len()))
}

fn simulate(r: &Interp, args: &mut Args) -> Result {
    let (value, count, seed) = (args.value("object")?, args.count("nsim")?, args.value("seed")?);
    let (fit, fitted) = (LinearFit::read_single(value)?, value.require("fitted.values")?);
    let total = check_length::<f64>(fit.rows as f64 * count as f64)?;
    let draw = || match value.field("family") {
        Some(family) if family.field("family").and_then(Value::as_str) != Some("gaussian") => {
            match family.field("simulate") {
                Some(sampler) => r.apply(sampler, args![value, count]),
                None => bail!("family '{}' not implemented", family.dollar("family")?.as_str().unwrap_or_default()),
            }
        }
        _ => {
            let variance = r.call("deviance", args![value])?.real_or_na() / fit.df;
            let weights = value.field("prior.weights").or(value.field("weights")).cloned().unwrap_or(1.0.into());
            let deviations: Value = weights.reals()?.iter().map(|weight| (variance / weight).sqrt()).collect();
            r.call("rnorm", args![total, fitted, deviations])
        }
    };
    let (draws, state) = with_seed(r, seed, &draw)?;
    let column = |at: usize| match draws.items().get(at) {
        Some(column) => pad(value, column.clone()),
        None => pad(value, draws.view().gather(&Positions::Span(at * fit.rows..(at + 1) * fit.rows)).into()),
    };
    let columns = (0..count).map(|at| Ok((format!("sim_{}", at + 1), column(at)?))).collect::<Result<Record>>()?;
    let table = columns.data_frame();
    let row_names = pad(value, fitted.clone())?.names_value().or(table.attr("row.names")).cloned();
    Ok(table.with_attr("row.names", row_names).with_attr("seed", state))
}

/// The draws, and what repeats them. With a seed, the session's own stream is left as it was.
fn with_seed(r: &Interp, seed: &Value, draw: &dyn Fn() -> Result) -> Result<(Value, Value)> {
    let state = || r.get(".Random.seed", &Env::global());
    if state()?.is_none() {
        r.call("runif", args![1])?;
    }
    let before: Value = state()?.into();
    if seed.is_null() {
        return Ok((draw()?, before));
    }
    r.call("set.seed", args![seed])?;
    let draws = draw();
    r.call("assign", args![".Random.seed", before, "envir" => Env::global()])?;
    let kind = r.call("as.list", args![r.call("RNGkind", args![])?])?;
    Ok((draws?, seed.clone().with_attr("kind", kind)))
}
