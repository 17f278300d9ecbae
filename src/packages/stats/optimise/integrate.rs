//! `integrate`.

use super::objective::Callback;
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::optimise::quadrature::{self, Goal, Trouble};
use crate::packages::modelling::number_in;

declare!(
    builtin(
        "integrate",
        "f, lower, upper, ..., subdivisions = 100L, rel.tol = .Machine$double.eps^0.25, abs.tol = rel.tol, stop.on.error = TRUE, keep.xy = FALSE, aux = NULL",
        integrate
    )
    .help("The integral of a function over a finite or infinite interval.", "integrate(dnorm, -1.96, 1.96)"),
    builtin("print.integrate", r#"x, digits = getOption("digits"), ..."#, print_integral).invisible(),
);
fn integrate(r: &Interp, args: &mut Args) -> Result {
    let (function, from, to) = (Callback::new(r, args, "f", None)?, args.real("lower")?, args.real("upper")?);
    let goal = Goal {
        absolute: args.real("abs.tol")?,
        relative: args.real("rel.tol")?,
        most_subdivisions: args.count("subdivisions")?,
    };
    if from.is_nan() || to.is_nan() {
        bail!("a limit is NA or NaN");
    } else if goal.most_subdivisions < 1 || (goal.absolute <= 0.0 && goal.relative < 50.0 * f64::EPSILON) {
        bail!("invalid parameter values");
    }
    let mut integrand = |points: &[f64]| match function.call(points)?.into_reals()? {
        values if values.len() != points.len() => {
            let hint = String::from("'f' is given many points at once: wrap it in Vectorize()");
            Err(Error::new("evaluation of function gave a result of wrong length").with_hint(hint))
        }
        values if values.iter().all(|value| value.is_finite()) => Ok(values),
        _ => Err(Error::new("non-finite function value")),
    };
    let integral = quadrature::integrate(&mut integrand, from, to, goal)?;
    let message = integral.trouble.map_or("OK", |trouble| match trouble {
        Trouble::TooManySubdivisions => "maximum number of subdivisions reached",
        Trouble::Roundoff => "roundoff error was detected",
        Trouble::BadIntegrand => "extremely bad integrand behaviour",
        Trouble::RoundoffInExtrapolation => "roundoff error is detected in the extrapolation table",
        Trouble::Divergent => "the integral is probably divergent",
    });
    if integral.trouble.is_some() && args.flag("stop.on.error")? {
        bail!("{message}");
    }
    let result = Record::new()
        .with("value", integral.value)
        .with("abs.error", integral.error)
        .with("subdivisions", integral.subdivisions);
    Ok(result.with("message", message).with("call", args.matched_call()).class("integrate"))
}

fn print_integral(r: &Interp, args: &mut Args) -> Result {
    let integral = args.value("x")?;
    match integral.require("message")?.as_str().unwrap_or_default() {
        "OK" => {
            let (value, error) = (number_in(integral, "value")?, number_in(integral, "abs.error")?);
            outln!(r, "{} with absolute error < {}", number(value, args.count("digits")?), number(error, 2));
        }
        message => outln!(r, "failed with message ‘{message}’"),
    }
    Ok(integral.clone())
}
