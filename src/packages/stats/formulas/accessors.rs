//! The generics that read a fit, with the defaults that serve any list with the usual components, and `update`.

use crate::eval::prelude::*;
use crate::formula::{as_formula, update_formula};
use crate::packages::modelling::pad;

declare!(
    builtin("coef", "object, complete = TRUE, ...", coefficients)
        .generic()
        .help("The coefficients of a fit.", "coef(lm(dist ~ speed, cars))"),
    builtin("coef.aov", "object, complete = FALSE, ...", coefficients),
    builtin("fitted", "object, ...", |_, args| per_row(args, &["fitted.values", "fitted"]))
        .generic()
        .help("The fitted values of a fit.", "head(fitted(lm(dist ~ speed, cars)))"),
    builtin("residuals", "object, ...", |_, args| per_row(args, &["residuals"]))
        .generic()
        .help("The residuals of a fit.", "head(residuals(lm(dist ~ speed, cars)))"),
    builtin("coefficients", "object, ...", |r, args| r.call("coef", args.supplied()))
        .help("The same as coef.", "coefficients(lm(dist ~ speed, cars))"),
    builtin("fitted.values", "object, ...", |r, args| r.call("fitted", args.supplied()))
        .help("The same as fitted.", "head(fitted.values(lm(dist ~ speed, cars)))"),
    builtin("resid", "object, ...", |r, args| r.call("residuals", args.supplied()))
        .help("The same as residuals.", "head(resid(lm(dist ~ speed, cars)))"),
    builtin("weights", "object, ...", |_, args| per_row(args, &["weights"]))
        .generic()
        .help("The weights of a fit.", "head(weights(lm(dist ~ speed, cars, weights = 1 / speed)))"),
    builtin("deviance", "object, ...", |_, args| args.value("object")?.dollar("deviance"))
        .generic()
        .help("The deviance, or residual sum of squares, of a fit.", "deviance(lm(dist ~ speed, cars))"),
    builtin("df.residual", "object, ...", |_, args| args.value("object")?.dollar("df.residual"))
        .generic()
        .help("The residual degrees of freedom of a fit.", "df.residual(lm(dist ~ speed, cars))"),
    builtin("nobs", "object, use.fallback = FALSE, ...", observations)
        .generic()
        .help("The number of rows that a fit used.", "nobs(lm(dist ~ speed, cars))"),
    builtin("sigma", "object, use.fallback = TRUE, ...", sigma)
        .generic()
        .help("The residual standard deviation of a fit.", "sigma(lm(dist ~ speed, cars))"),
    builtin("predict", "object, ...", no_method)
        .generic()
        .help("Predictions from a fit.", "predict(lm(dist ~ speed, cars), data.frame(speed = 21))"),
    builtin("anova", "object, ...", no_method)
        .generic()
        .help("Tests the terms of a fit in turn, or compares nested fits.", "anova(lm(mpg ~ wt + hp, mtcars))"),
    builtin("vcov", "object, ...", no_method)
        .generic()
        .help("The covariance matrix of the coefficients.", "vcov(lm(dist ~ speed, cars))"),
    builtin("getCall", "x, ...", |_, args| Ok(args.value("x")?.field("call").into()))
        .generic()
        .help("The call that made a fit.", "getCall(lm(dist ~ speed, cars))"),
    builtin("update", "object, formula., ..., evaluate = TRUE", update)
        .generic()
        .lazy("...")
        .help("Fits a model again with a changed formula or arguments.", "update(lm(mpg ~ wt, mtcars), . ~ . + hp)"),
);

fn coefficients(_: &Interp, args: &mut Args) -> Result {
    let all = args.value("object")?.dollar("coefficients")?;
    if args.flag("complete")? || all.is_null() {
        return Ok(all);
    }
    let estimated: Vec<usize> = (0..all.nrow()).filter(|&at| !all.view().is_na_at(at)).collect();
    Ok(all.select_rows(&estimated.into()))
}

/// The first of these components that the fit has.
fn per_row(args: &mut Args, names: &[&str]) -> Result {
    let fit = args.value("object")?;
    match names.iter().find_map(|name| fit.field(name)) {
        Some(values) => pad(fit, values.clone()),
        None => pad(fit, fit.dollar(names[0])?),
    }
}

fn observations(_: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let weights = fit.field("prior.weights").or(fit.field("weights")).filter(|weights| !weights.is_empty());
    match (fit.field("nobs").or(fit.field("n.obs")), weights, fit.field("residuals")) {
        (Some(count), ..) => Ok(count.clone()),
        (_, Some(weights), _) => Ok(weights.reals()?.iter().filter(|&&weight| weight != 0.0).count().into()),
        (.., Some(residuals)) => Ok(residuals.nrow().into()),
        _ => bail!("no 'nobs' method is available"),
    }
}

fn sigma(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let estimated = r.call("coef", args![fit])?.reals()?.iter().filter(|value| !value.is_nan()).count();
    let deviance = r.call("deviance", args![fit])?;
    let df = r.call("nobs", args![fit])?.real_or_na() - estimated as f64 / deviance.len() as f64;
    Ok(deviance.reals()?.iter().map(|sum| (sum / df).sqrt()).collect::<Value>().with_names(deviance.names_value()))
}

pub fn call_of(r: &Interp, fit: &Value) -> Result<Call> {
    match r.call("getCall", args![fit])?.as_call() {
        Some(call) => Ok(Call::new(call.function.clone(), call.args.clone())),
        None => bail!("need an object with call component"),
    }
}

pub fn formula_of(r: &Interp, fit: &Value) -> Result {
    r.call("formula", args![fit])
}

/// The call with one argument replaced or added; `NULL` removes one that is there.
pub fn with_argument(mut call: Call, new: Tagged) -> Call {
    match call.args.iter().position(|old| old.name.is_some() && old.name == new.name) {
        Some(at) if new.value.is_null() => drop(call.args.remove(at)),
        Some(at) => call.args[at] = new,
        None => call.args.push(new),
    }
    call
}

fn update(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let mut call = call_of(r, fit)?;
    if let Some(change) = args.given("formula.") {
        let formula = update_formula(&formula_of(r, fit)?, &as_formula(r, change, args.caller())?)?;
        call = with_argument(call, Tagged::named("formula", formula));
    }
    for arg in args.dots() {
        call = with_argument(call, Tagged { name: arg.name, value: arg.expr().clone() });
    }
    if args.flag("evaluate")? { r.eval(&call.into(), args.caller()) } else { Ok(call.into()) }
}
