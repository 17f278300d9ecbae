//! Scaled residuals, Huber's estimate of location, the shape of Gamma errors, and effective doses.

use crate::eval::prelude::*;
use crate::format::formatted;
use crate::numeric::descriptive::median;
use crate::numeric::special::{digamma, trigamma};
use crate::numeric::summation::mean;
use crate::packages::base::printing::with_first;
use crate::packages::modelling::number_in;

declare!(
    builtin("gamma.shape", "object, it.lim = 10, eps.max = .Machine$double.eps^0.25, ...", gamma_shape)
        .help("The likeliest shape of a Gamma glm.", "gamma.shape(glm(dist ~ speed, Gamma, cars))"),
    builtin("gamma.dispersion", "object, ...", |r, args| Ok(number_in(
        &r.call("gamma.shape", args.supplied())?,
        "alpha"
    )?
    .recip()
    .into()))
    .help("The reciprocal of gamma.shape.", "gamma.dispersion(glm(dist ~ speed, Gamma, cars))"),
    builtin("print.gamma.shape", "x, ...", |r, args| {
        let fit = args.value("x")?;
        let table = Value::matrix([number_in(fit, "alpha")?, number_in(fit, "SE")?], 2, 1);
        r.print(&table.with_dimnames(["Alpha:", "SE:"], ""))?;
        args.take("x")
    })
    .invisible(),
    builtin("stdres", "object", |r, args| r.call("rstandard.lm", args![args.value("object")?]))
        .help("Residuals scaled to unit variance.", "stdres(lm(dist ~ speed, cars))[1:3]"),
    builtin("studres", "object", |r, args| r.call("rstudent.lm", args![args.value("object")?]))
        .help("Residuals scaled by the fit without their row.", "studres(lm(dist ~ speed, cars))[1:3]"),
    builtin("huber", "y, k = 1.5, tol = 1e-06", huber)
        .help("Huber's robust mean, with the MAD as scale.", "huber(chem)"),
    builtin("dose.p", "obj, cf = 1:2, p = 0.5", dose)
        .help("The dose at which a binomial glm gives probability p.", "dose.p(glm(am ~ wt, binomial, mtcars))"),
    builtin("print.glm.dose", "x, ...", |r, args| {
        let doses = args.value("x")?;
        let table = r.call("cbind", args![doses.reals()?.to_vec(), doses.attr("SE")])?;
        r.call("print", with_first(table.with_dimnames(doses.names_value(), ["Dose", "SE"]), args.dots()))?;
        args.take("x")
    })
    .invisible(),
);

fn huber(r: &Interp, args: &mut Args) -> Result {
    let values: Vec<f64> = args.reals("y")?.iter().copied().filter(|value| !value.is_nan()).collect();
    let (scale, tolerance) = (r.call("mad", args![&values[..]])?.real_or_na(), args.real("tol")?);
    let (mut centre, bend) = (median(&values), args.real("k")? * scale);
    if scale == 0.0 || !scale.is_finite() {
        bail!("cannot estimate scale: MAD is zero for this sample");
    } else if !(bend > 0.0 && tolerance > 0.0) {
        bail!("'k' and 'tol' must be positive");
    }
    loop {
        crate::numeric::check_interrupt()?;
        let next = mean(&values.iter().map(|value| value.clamp(centre - bend, centre + bend)).collect::<Vec<_>>());
        if (next - centre).abs() < tolerance * scale {
            return Ok(Record::new().with("mu", centre).with("s", scale).build());
        }
        centre = next;
    }
}

/// Newton's method, from the approximation of McCullagh and Nelder (1989), section 8.3.6.
fn gamma_shape(_: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let (y, means, weights) =
        (fit.require("y")?.reals()?, fit.require("fitted.values")?.reals()?, fit.require("prior.weights")?.reals()?);
    let cases = || y.iter().zip(means.iter()).zip(weights.iter()).filter(|(_, weight)| **weight > 0.0);
    let mean_deviance = number_in(fit, "deviance")? / number_in(fit, "df.residual")?;
    let (mut shape, mut information) = ((6.0 + 2.0 * mean_deviance) / (mean_deviance * (6.0 + mean_deviance)), NA_REAL);
    for _ in 0..args.count("it.lim")?.min(1000) {
        let score = |((y, mean), weight): ((&f64, &f64), &f64)| {
            weight * (1.0 - y / mean + (weight * shape * y / mean).ln() - digamma(weight * shape))
        };
        information = cases().map(|(_, weight)| weight * (weight * trigamma(weight * shape) - 1.0 / shape)).sum();
        let step = cases().map(score).sum::<f64>() / information;
        shape += step;
        if step.abs() <= args.real("eps.max")? {
            break;
        }
    }
    Ok(Record::new().with("alpha", shape).with("SE", information.recip().sqrt()).class("gamma.shape"))
}

/// The standard errors are by the delta method.
fn dose(r: &Interp, args: &mut Args) -> Result {
    let (fit, chosen, shares) = (args.value("obj")?, args.value("cf")?, args.value("p")?);
    let coefficients = r.call("[", args![r.call("coef", args![fit])?, chosen])?.into_reals()?;
    let covariance = r.call("[", args![r.call("vcov", args![fit])?, chosen, chosen])?.into_reals()?;
    let (&[intercept, slope], &[first, shared, _, second]) = (&coefficients[..], &covariance[..]) else {
        bail!("'cf' must choose an intercept and a slope");
    };
    let predictors = r.apply(r.call("family", args![fit])?.require("linkfun")?, args![shares])?.into_reals()?;
    let doses: Vec<f64> = predictors.iter().map(|predictor| (predictor - intercept) / slope).collect();
    let errors: Value =
        doses.iter().map(|dose| (first + dose * (2.0 * shared + dose * second)).sqrt() / slope.abs()).collect();
    let names: Value = formatted(shares, r.digits()).strings().iter().map(|share| format!("p = {share}:")).collect();
    let errors = Value::matrix(errors, doses.len(), 1).with_dimnames(&names, Value::Null);
    Ok(Value::from(doses).with_names(names).with_attr("SE", errors).with_attr("p", shares).with_class("glm.dose"))
}
