//! Counts with variance `mu + mu^2 / theta`: Venables and Ripley (2002), *Modern Applied Statistics with S*, 7.4.

use super::likelihood_ratio::Nested;
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::rounding::{round, signif};
use crate::numeric::special::{digamma, ln_gamma, trigamma};
use crate::packages::modelling::{Model, number_in, shown};
use crate::packages::stats::glm::fit_model;

declare!(
    builtin("negative.binomial", r#"theta, link = "log""#, |r, args| family(r, args.real("theta")?, &link_of(args)?))
        .lazy("link")
        .help("The glm family for counts of a known theta.", "glm(Days ~ Age, negative.binomial(1), quine)"),
    builtin(
        "glm.nb",
        r#"formula, data, weights, subset, na.action, start = NULL, etastart, mustart, control = glm.control(...),
           method = "glm.fit", model = TRUE, x = FALSE, y = TRUE, contrasts = NULL, ..., init.theta, link = log"#,
        fit
    )
    .lazy("weights subset etastart mustart link")
    .lacks("method")
    .help("Negative binomial regression, with theta estimated.", "summary(glm.nb(Days ~ Age, quine))"),
    builtin(
        "theta.ml",
        "y, mu, n = sum(weights), weights, limit = 10, eps = .Machine$double.eps^0.25, trace = FALSE",
        theta_ml
    )
    .lacks("trace")
    .help("The likeliest theta for counts with known means.", "theta.ml(quine$Days, mean(quine$Days))"),
    builtin("rnegbin", "n, mu = n, theta", |r, args| {
        let (given, theta) = (args.value("n")?, args.value("theta")?);
        let count = if given.len() > 1 { given.len() } else { args.count("n")? };
        let mixed = r.call("*", args![args.value("mu")?, r.call("rgamma", args![count, theta])?])?;
        r.call("rpois", args![count, r.call("/", args![mixed, theta])?])
    })
    .help("Draws negative binomial counts.", "rnegbin(5, mu = 4, theta = 2)"),
    builtin("summary.negbin", "object, dispersion = 1, correlation = FALSE, ...", |r, args| {
        let (fit, mut summary) = (args.value("object")?, r.call("summary.glm", args.supplied())?);
        ["theta", "SE.theta", "twologlik", "th.warn"]
            .iter()
            .try_for_each(|part| summary.assign_field(part, fit.field(part)))?;
        Ok(summary.with_class(["summary.negbin", "summary.glm"]))
    }),
    builtin("print.summary.negbin", "x, ...", print_summary).invisible(),
    builtin("logLik.negbin", "object, ...", |r, args| {
        let fit = args.value("object")?;
        let value = Value::from(number_in(fit, "twologlik")? / 2.0).with_attr("df", number_in(fit, "rank")? + 1.0);
        Ok(value.with_attr("nobs", r.call("nobs", args![fit])?).with_class("logLik"))
    }),
    builtin("extractAIC.negbin", "fit, scale = 0, k = 2, ...", |_, args| {
        let (size, twice) = (number_in(args.value("fit")?, "rank")?, number_in(args.value("fit")?, "twologlik")?);
        Ok([size, args.real("k")? * size - twice].into())
    }),
    builtin("anova.negbin", r#"object, ..., test = "Chisq""#, anova),
);

/// A link's name may be written without quotes.
fn link_of(args: &Args) -> Result {
    match args.label("link").as_str() {
        _ if !args.has("link") => Ok("log".into()),
        name @ ("log" | "sqrt" | "identity") => Ok(name.into()),
        _ => args.value("link").cloned(),
    }
}

const FAMILY_PARTS: [(&str, &str); 5] = [
    ("variance", "function(mu) mu + mu^2/theta"),
    (
        "dev.resids",
        "function(y, mu, wt) 2 * wt * (y * log((y + (y == 0))/mu) - (y + theta) * log1p((y - mu)/(mu + theta)))",
    ),
    (
        "aic",
        "function(y, n, mu, wt, dev)
            2 * sum(wt * (lbeta(theta, y + 1) + log(theta + y) + theta * log1p(mu/theta) + y * log1p(theta/mu)))",
    ),
    (
        "initialize",
        r#"expression({
            if (min(y) < 0) stop("negative values not allowed for the negative binomial family")
            n <- rep(1, nobs)
            mustart <- y + (y == 0)/6
        })"#,
    ),
    ("simulate", "function(object, nsim) rnegbin(nsim * length(object$y), object$fitted.values, theta)"),
];

fn family(r: &Interp, theta: f64, link: &Value) -> Result {
    if !(theta > 0.0 && theta.is_finite()) {
        bail!("'theta' must be a positive number");
    }
    let (mut family, env) = (r.call("poisson", args![link])?, Env::new(&Env::base()));
    env.set("theta", theta);
    family.assign_field("family", format!("Negative Binomial({})", shown(r, round(theta, 4.0))))?;
    family.assign_field("dispersion", Value::Null)?;
    FAMILY_PARTS.iter().try_for_each(|(part, code)| family.assign_field(part, r.eval_text(code, &env)?))?;
    Ok(family)
}

struct Counts<'a> {
    y: &'a [f64],
    weights: &'a [f64],
}

struct Theta {
    value: f64,
    error: f64,
    warning: Option<&'static str>,
}

impl Counts<'_> {
    fn total(&self, means: &[f64], term: &dyn Fn(f64, f64) -> f64) -> f64 {
        let rows = self.y.iter().zip(means.iter().cycle()).zip(self.weights.iter().cycle());
        rows.map(|((&y, &mean), weight)| weight * term(y, mean)).sum()
    }

    fn log_likelihood(&self, means: &[f64], theta: f64) -> f64 {
        self.total(means, &|y, mean| {
            let ways = ln_gamma(theta + y) - ln_gamma(theta) - ln_gamma(y + 1.0);
            ways - theta * (mean / theta).ln_1p() - y * (theta / mean).ln_1p()
        })
    }

    /// Newton's method on the score, from the estimate by moments for `size` cases.
    fn theta(&self, means: &[f64], size: f64, limit: usize, tolerance: f64) -> Theta {
        let start = size / self.total(means, &|y, mean| (y / mean - 1.0).powi(2));
        let mut best = Theta { value: start, error: NA_REAL, warning: Some("iteration limit reached") };
        for _ in 1..limit {
            let theta = best.value.abs();
            let (at_theta, curvature) = (digamma(theta), trigamma(theta));
            let score = self.total(means, &|y, mean| {
                digamma(theta + y) - at_theta - (mean / theta).ln_1p() + (mean - y) / (mean + theta)
            });
            let information = self.total(means, &|y, mean| {
                curvature - trigamma(theta + y) - mean / (theta * (mean + theta)) + (mean - y) / (mean + theta).powi(2)
            });
            (best.value, best.error) = (theta + score / information, information.recip().sqrt());
            if (score / information).abs() <= tolerance {
                best.warning = None;
                break;
            }
        }
        if best.value < 0.0 {
            (best.value, best.warning) = (0.0, Some("estimate truncated at zero"));
        }
        best.warning.into_iter().for_each(warn);
        best
    }
}

fn theta_ml(_: &Interp, args: &mut Args) -> Result {
    let (y, means) = match args.value("y")? {
        fit if fit.inherits("lm") => (fit.require("y")?.reals()?, fit.require("fitted.values")?.reals()?),
        _ => (args.reals("y")?, args.reals("mu")?),
    };
    let weights = if args.has("weights") { args.reals("weights")?.into_owned() } else { vec![1.0; y.len()] };
    let size = if args.has("n") { args.real("n")? } else { weights.iter().sum() };
    let best = Counts { y: &y, weights: &weights }.theta(&means, size, args.count("limit")?, args.real("eps")?);
    Ok(Value::from(best.value).with_attr("warn", best.warning).with_attr("SE", best.error))
}

/// Alternates between the coefficients and theta.
fn fit(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&["epsilon", "maxit", "trace"])?;
    let (model, link) = (Model::from_args(r, args)?, link_of(args)?);
    let in_dots = args.dots().iter().filter(|arg| matches!(arg.label(), "epsilon" | "maxit" | "trace")).cloned();
    let control = r.call(
        "glm.control",
        args.given("control").map(Arg::from_list).unwrap_or_default().into_iter().chain(in_dots),
    )?;
    let (y, weights) = (model.numeric_response()?, model.weights.clone().unwrap_or_else(|| vec![1.0; model.x.rows]));
    let (counts, limit) = (Counts { y: &y, weights: &weights }, number_in(&control, "maxit")? as usize);
    let means_of = |fit: &Value| fit.dollar("fitted.values")?.into_reals();
    let likeliest = |means: &[f64]| counts.theta(means, weights.iter().sum(), limit, f64::EPSILON.powf(0.25));

    let first = if args.has("init.theta") {
        family(r, args.real("init.theta")?, &link)?
    } else {
        r.call("poisson", args![&link])?
    };
    let mut fit = fit_model(r, &model, &first, &control, args.optional("start")?)?.build();
    let mut theta = likeliest(&means_of(&fit)?);
    let yardstick = (2.0 * number_in(&fit, "df.residual")?.max(1.0)).sqrt();
    let (mut likelihood, mut has_converged) = (counts.log_likelihood(&means_of(&fit)?, theta.value), false);
    for _ in 0..limit {
        let start: Value =
            fit.require("coefficients")?.reals()?.iter().map(|&b| if b.is_nan() { 0.0 } else { b }).collect();
        let (previous, old_means) = ((theta.value, likelihood), means_of(&fit)?);
        fit = fit_model(r, &model, &family(r, theta.value, &link)?, &control, Some(&start))?.build();
        theta = likeliest(&old_means);
        likelihood = counts.log_likelihood(&means_of(&fit)?, theta.value);
        let change = (theta.value - previous.0).abs() + (likelihood - previous.1).abs() / yardstick;
        has_converged = change <= number_in(&control, "epsilon")?;
        if has_converged {
            break;
        }
    }
    let warning = if has_converged { theta.warning } else { Some("alternation limit reached") };
    warning.filter(|_| !has_converged).into_iter().for_each(warn);

    // Theta is all the dispersion there is, for every method of a glm.
    let mut family = fit.dollar("family")?;
    family.assign_field("dispersion", 1.0)?;
    fit.assign_field("family", family)?;
    fit.assign_field("aic", 2.0 * (number_in(&fit, "rank")? + 1.0 - likelihood))?;
    let fit = (fit.named_items().filter(|(name, _)| *name != "y" || !args.given("y").is_some_and(Value::is_false)))
        .map(|(name, part)| (name, part.clone()))
        .collect::<Record>()
        .with_some("th.warn", warning)
        .with("terms", &model.frame.terms.value)
        .with("call", call_for_refits(&model.call, theta.value, &link))
        .with_some("model", args.flag("model")?.then(|| model.frame.to_value()))
        .with_some("na.action", &model.frame.na_action)
        .with_some("x", args.flag("x")?.then(|| model.x.to_value()))
        .with("theta", theta.value)
        .with("SE.theta", theta.error)
        .with("twologlik", 2.0 * likelihood)
        .with_some("contrasts", &model.x.contrasts)
        .with("xlevels", model.xlevels())
        .with("method", "glm.fit")
        .with("control", control)
        .with_some("offset", model.offset.as_deref());
    Ok(fit.class(["negbin", "glm", "lm"]))
}

/// `update` starts from the theta that was found.
fn call_for_refits(call: &Value, theta: f64, link: &Value) -> Value {
    let Some(call) = call.as_call() else { return Value::Null };
    let mut args = call.args.clone();
    for (name, value) in [("init.theta", Some(signif(theta, 10.0).into())), ("link", link.as_str().map(Value::symbol))]
    {
        match (args.iter_mut().find(|arg| arg.label() == name), value) {
            (Some(_), _) if name == "link" => {}
            (Some(given), Some(value)) => given.value = value,
            (_, value) => args.extend(value.map(|value| Tagged::named(name, value))),
        }
    }
    Call::new(call.function.clone(), args).into()
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let summary = args.value("x")?;
    r.call("print.summary.glm", args.supplied())?;
    let decimals = (2.0 - number_in(summary, "SE.theta")?.log10().floor()).clamp(0.0, 20.0);
    let fixed = |name: &str, decimals: f64| -> Result<String> {
        let value = number_in(summary, name)?;
        Ok(if decimals.is_nan() { number(value, r.digits()) } else { format!("{value:.*}", decimals as usize) })
    };
    outln!(
        r,
        "\n              Theta:  {} \n          Std. Err.:  {} ",
        fixed("theta", decimals)?,
        fixed("SE.theta", decimals)?
    );
    if let Some(warning) = summary.field("th.warn").and_then(Value::as_str) {
        outln!(r, "Warning while fitting theta: {warning} ");
    }
    let likelihood = round(number_in(summary, "twologlik")?, 3.0);
    outln!(
        r,
        "\n 2 x log-likelihood:  {} ",
        r.call("format", args![likelihood, "nsmall" => decimals.max(0.0)])?.label_at(0)
    );
    args.take("x")
}

fn anova(r: &Interp, args: &mut Args) -> Result {
    if args.dots().is_empty() {
        warn("tests made without re-estimating 'theta'");
        return r.call("anova.glm", args![args.value("object")?, "test" => args.value("test")?]);
    }
    let fits = Nested::from_args(args, "negbin")?;
    let twice = fits.each("twologlik")?;
    let deviances: Vec<f64> = twice.iter().map(|twice| -twice).collect();
    let columns =
        vec![("theta", fits.each("theta")?), ("Resid. df", fits.each("df.residual")?), ("   2 x log-lik.", twice)];
    fits.table("Negative Binomial Models", columns, &deviances, "   df")
}
