//! Scaled residuals, Huber's estimate of location, and effective doses.

use crate::eval::prelude::*;
use crate::format::formatted;
use crate::numeric::descriptive::median;
use crate::numeric::summation::mean;
use crate::packages::base::printing::with_first;

declare!(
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
