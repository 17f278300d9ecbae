//! Likelihood ratio and Wald tests along a sequence of nested models.

use crate::eval::prelude::*;
use crate::formula::{Terms, make_formula, sum_of};
use crate::packages::modelling::{AnovaTable, Estimated, formula_text, residual_df};
use crate::packages::stats::linear::{chi_squared_test, decreases, f_test};

declare!(
    builtin("lrtest", "object, ..., name = NULL", likelihood_ratios)
        .generic()
        .help("Likelihood ratio tests of nested models.", "lrtest(lm(mpg ~ wt + hp, mtcars), \"hp\")"),
    builtin("waldtest", "object, ..., vcov = NULL, test, name = NULL", wald_tests).generic().help(
        "Wald tests of nested models, with any covariance matrix.",
        "waldtest(lm(mpg ~ wt + hp, mtcars), \"hp\")"
    ),
);

/// Each argument after the first is a fit, or changes the one before it: a formula, or terms to drop.
fn models(r: &Interp, args: &Args) -> Result<Vec<Value>> {
    let first = args.value("object")?;
    if first.inherits("formula") {
        bail!("the first argument must be a fitted model, such as lm(y ~ x)");
    }
    let mut changes: Vec<Value> = args.dots().iter().map(|arg| arg.value.clone()).collect();
    if changes.is_empty() {
        changes.push(make_formula(Some(&Value::symbol(".")), 1.0.into(), args.caller()));
    }
    let (mut fits, rows) = (vec![first.clone()], r.call("nobs", args![first])?.as_real());
    for change in changes {
        let fit = if change.is_list() { change } else { updated(r, args, &fits[fits.len() - 1], change)? };
        if r.call("nobs", args![&fit])?.as_real() != rows {
            bail!("models were not all fitted to the same size of dataset");
        }
        fits.push(fit);
    }
    Ok(fits)
}

fn updated(r: &Interp, args: &Args, fit: &Value, mut change: Value) -> Result {
    let terms = Terms::of(&r.call("terms", args![fit])?, &Value::Null)?;
    if !change.inherits("formula") {
        let dropped = Positions::resolve_within(&change, terms.terms.len(), Some(&terms.labels().into()))?;
        let dropped = dropped.iter().filter_map(|at| terms.terms.get(at)).map(|term| terms.code(term));
        let Some(dropped) = sum_of(dropped) else { bail!("empty model specification") };
        let right = Value::call("-", [Value::symbol("."), Value::call("(", [dropped])]);
        change = make_formula(Some(&Value::symbol(".")), right, args.caller());
    }
    let mut call = r.call("update", args![fit, change, "evaluate" => false])?;
    let refit = r.eval(&call, args.caller())?;
    let Some(omitted) =
        fit.field("na.action").filter(|omitted| omitted.len() != refit.field("na.action").map_or(0, Value::len))
    else {
        return Ok(refit);
    };
    // Rows that only the dropped variables lacked must stay out.
    if call.as_call().is_some_and(|call| call.arg("subset").is_none()) {
        call.assign_field("subset", omitted.integers()?.iter().map(|row| -row).collect::<Value>())?;
    }
    r.eval(&call, args.caller())
}

fn heading(r: &Interp, args: &Args, title: &str, fits: &[Value]) -> Result<Vec<String>> {
    let line = |(number, fit): (usize, &Value)| {
        let name = match args.optional("name")? {
            Some(function) => r.apply(function, args![fit])?.label_at(0).to_string(),
            None => formula_text(r, fit)?,
        };
        Ok(format!("Model {number}: {name}"))
    };
    Ok(vec![format!("{title}\n"), (1..).zip(fits).map(line).collect::<Result<Vec<_>>>()?.join("\n")])
}

fn likelihood_ratios(r: &Interp, args: &mut Args) -> Result {
    let fits = models(r, args)?;
    let read = |fit: &Value| {
        let likelihood = r.call("logLik", args![fit])?;
        Ok((likelihood.attr("df").and_then(Value::as_real).unwrap_or(NA_REAL), likelihood.real_or_na()))
    };
    let (sizes, likelihoods): (Vec<f64>, Vec<f64>) = fits.iter().map(read).collect::<Result<_>>()?;
    let df: Vec<f64> = decreases(&sizes).iter().map(|change| 0.0 - change).collect();
    let statistics: Vec<f64> = decreases(&likelihoods).iter().map(|change| 2.0 * change.abs()).collect();
    let p_value = |(&statistic, df): (&f64, &f64)| {
        if *df == 0.0 { f64::from(statistic == 0.0) } else { chi_squared_test(statistic, df.abs()) }
    };
    let p_values: Value = statistics.iter().zip(&df).map(p_value).collect();
    let table = AnovaTable::numbered(fits.len()).column("#Df", sizes).column("LogLik", likelihoods).column("Df", df);
    Ok(table.column("Chisq", statistics).column("Pr(>Chisq)", p_values).finish(heading(
        r,
        args,
        "Likelihood ratio test",
        &fits,
    )?))
}

fn wald_tests(r: &Interp, args: &mut Args) -> Result {
    let (fits, covariance) = (models(r, args)?, args.optional("vcov")?);
    if fits.len() > 2 && covariance.is_some_and(|covariance| !covariance.is_function()) {
        bail!("to compare more than 2 models `vcov' needs to be a function");
    }
    let test = args.choice_of("test", if fits[0].inherits("lm") { &["F", "Chisq"] } else { &["Chisq", "F"] })?;
    let residual: Vec<f64> =
        fits.iter().map(|fit| Ok(residual_df(r, fit)?.unwrap_or(NA_REAL))).collect::<Result<_>>()?;
    let names: Vec<Vec<Text>> =
        fits.iter().map(|fit| Ok(Estimated::of(r, fit, None, &[])?.names)).collect::<Result<_>>()?;
    let (mut df, mut statistics, mut p_values) = (vec![NA_REAL], vec![NA_REAL], vec![NA_REAL]);
    for at in 1..fits.len() {
        let (small, large) = if names[at].len() < names[at - 1].len() { (at, at - 1) } else { (at - 1, at) };
        let extra: Vec<Text> = names[large].iter().filter(|name| !names[small].contains(name)).cloned().collect();
        if extra.is_empty() || extra.len() + names[small].len() != names[large].len() {
            bail!("nesting of models cannot be determined");
        }
        let (estimated, count) = (Estimated::of(r, &fits[large], covariance, &[])?, extra.len() as f64);
        let statistic = estimated.statistic(&estimated.positions(&extra))?;
        let (statistic, p_value) = if test == "F" {
            f_test(statistic, count, 1.0, residual[large])
        } else {
            (statistic, chi_squared_test(statistic, count))
        };
        df.push(if large == at { count } else { -count });
        statistics.push(statistic);
        p_values.push(p_value);
    }
    let table = AnovaTable::numbered(fits.len()).column("Res.Df", residual).column("Df", df).column(test, statistics);
    Ok(table.column(&format!("Pr(>{test})"), p_values).finish(heading(r, args, "Wald test", &fits)?))
}
