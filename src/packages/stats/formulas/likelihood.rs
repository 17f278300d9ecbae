//! Log-likelihoods, information criteria and Wald intervals, for any fit that has the methods they need.

use crate::eval::prelude::*;
use crate::format::numbers;
use crate::numeric::distributions::normal_quantile;
use crate::packages::modelling::{interval_table, shown};

declare!(
    builtin("logLik", "object, ...", no_method)
        .generic()
        .help("The log-likelihood of a fit.", "logLik(lm(dist ~ speed, cars))"),
    builtin("logLik.logLik", "object, ...", |_, args| args.take("object")),
    builtin("nobs.logLik", "object, ...", |_, args| Ok(args.value("object")?.attr("nobs").into())),
    builtin("print.logLik", "x, digits = getOption(\"digits\"), ...", |r, args| {
        let x = args.value("x")?;
        let values = numbers(&x.reals()?, args.count("digits")?).join(", ");
        outln!(r, "'log Lik.' {values} (df={})", shown(r, attribute(x, "df")));
        args.take("x")
    })
    .invisible(),
    builtin("str.logLik", "object, ...", |r, args| {
        let x = args.value("object")?;
        outln!(r, "Class 'logLik' : {} (df={})", numbers(&x.reals()?, 4).join(", "), shown(r, attribute(x, "df")));
        Ok(Value::Null)
    })
    .invisible(),
    builtin("AIC", "object, ..., k = 2", |r, args| {
        let penalty = args.real("k")?;
        criterion(r, args, "AIC", Some(penalty))
    })
    .generic()
    .help("Akaike's information criterion of one or more fits.", "AIC(lm(dist ~ speed, cars))"),
    builtin("BIC", "object, ...", |r, args| criterion(r, args, "BIC", None))
        .generic()
        .help("Schwarz's Bayesian criterion of one or more fits.", "BIC(lm(dist ~ speed, cars))"),
    builtin("extractAIC", "fit, scale, k = 2, ...", no_method)
        .generic()
        .help("The number of parameters and the criterion that step compares.", "extractAIC(lm(dist ~ speed, cars))"),
    builtin("confint", "object, parm, level = 0.95, ...", |r, args| wald_intervals(r, args, &normal_quantile))
        .generic()
        .help("Confidence intervals for coefficients.", "confint(lm(dist ~ speed, cars))"),
);

/// A value of class "logLik" for a fit with `df` parameters.
pub fn log_likelihood(value: f64, observations: usize, df: impl Into<Value>) -> Value {
    Value::from(value).with_attr("nobs", observations).with_attr("df", df).with_class("logLik")
}

fn attribute(likelihood: &Value, name: &str) -> f64 {
    likelihood.attr(name).and_then(Value::as_real).unwrap_or(NA_REAL)
}

/// `penalty` is the cost of a parameter, by default the logarithm of the number of rows.
fn criterion(r: &Interp, args: &mut Args, name: &str, penalty: Option<f64>) -> Result {
    let fits = [args.value("object")?].into_iter().chain(args.dots().iter().map(|arg| &arg.value));
    let (mut sizes, mut counts, mut criteria) = (Vec::new(), Vec::new(), Vec::new());
    for fit in fits {
        let likelihood = r.call("logLik", args![fit])?;
        let (df, mut rows) = (attribute(&likelihood, "df"), attribute(&likelihood, "nobs"));
        if rows.is_nan() && penalty.is_none() {
            rows = r.call("nobs", args![fit])?.real_or_na();
        }
        criteria.extend(likelihood.reals()?.iter().map(|value| -2.0 * value + penalty.unwrap_or(rows.ln()) * df));
        sizes.push(df);
        counts.extend((!rows.is_nan()).then_some(rows));
    }
    if sizes.len() == 1 {
        return Ok(criteria.into());
    } else if criteria.len() != sizes.len() {
        bail!("each model must have one log-likelihood");
    } else if counts.iter().any(|&count| count != counts[0]) {
        warn("models are not all fitted to the same number of observations");
    }
    let labels =
        [args.expr("object").deparsed()].into_iter().chain(args.dots().iter().map(|arg| arg.expr().deparsed()));
    let labels = r.call("make.unique", args![labels.collect::<Value>()])?;
    Ok(Record::new().with("df", sizes).with(name, criteria).data_frame().with_attr("row.names", labels))
}

pub fn confidence_level(args: &Args, name: &str) -> Result<f64> {
    let level = args.real(name)?;
    if !(0.0..=1.0).contains(&level) {
        bail!("'{name}' must be between 0 and 1, such as 0.95");
    }
    Ok(level)
}

/// The coefficients that `parm` picks by name or number, with their names; all of them without it.
pub fn chosen_coefficients(args: &Args, count: usize, names: Option<&Value>) -> Result<(Positions, Value)> {
    let parm = args.given("parm").unwrap_or(&Value::Missing);
    let chosen = Positions::resolve(parm, count, names)?;
    let labels = if parm.is_text() { Some(parm.clone()) } else { names.map(|names| names.select(&chosen)) };
    Ok((chosen, labels.into()))
}

/// Estimates plus and minus a `quantile` of their standard errors.
pub fn wald_intervals(r: &Interp, args: &mut Args, quantile: &dyn Fn(f64) -> f64) -> Result {
    let (fit, level) = (args.value("object")?, confidence_level(args, "level")?);
    let (estimates, covariance) = (r.call("coef", args![fit])?, r.call("vcov", args![fit])?);
    let variances: Vec<f64> = covariance.reals()?.iter().step_by(covariance.nrow() + 1).copied().collect();
    let names = estimates.names_value().or(covariance.dimnames_at(0));
    let (chosen, labels) = chosen_coefficients(args, estimates.len(), names)?;
    let in_covariance = Positions::resolve(&labels, variances.len(), covariance.dimnames_at(0))?;
    let variances = if labels.is_null() || covariance.dimnames_at(0).is_none() { &chosen } else { &in_covariance }
        .gather(&variances);
    let estimates = chosen.gather(&estimates.reals()?);
    let limits = |probability: f64| {
        let multiple = quantile(probability);
        estimates.iter().zip(&variances).map(move |(estimate, variance)| estimate + multiple * variance.sqrt())
    };
    interval_table(r, labels, limits((1.0 - level) / 2.0).chain(limits((1.0 + level) / 2.0)).collect(), level)
}
