//! `constrOptim`: linear inequalities, by the adaptive logarithmic barrier of Lange (1999), section 14.4.

use crate::eval::prelude::*;
use crate::packages::modelling::{number_in, with_defaults};

/// The objective and its gradient with the barrier, which is tangent to zero change at the slacks `held`.
const WITH_BARRIER: &str = "function(f, grad, ui, ci, mu, held) list(
    function(theta, ...) {
        reach <- ui %*% theta
        if (any(reach < ci)) return(NaN)
        barrier <- sum(held * log(reach - ci) - reach)
        f(theta, ...) - mu * (if (is.finite(barrier)) barrier else -Inf)
    },
    if (!is.null(grad)) function(theta, ...) grad(theta, ...) - mu * colSums(ui * held / drop(ui %*% theta - ci) - ui))";

declare!(
    builtin(
        "constrOptim",
        "theta, f, grad, ui, ci, mu = 1e-04, control = list(), method = if (is.null(grad)) \"Nelder-Mead\" else \"BFGS\", \
         outer.iterations = 100, outer.eps = 1e-05, ..., hessian = FALSE",
        minimise
    )
    .help("Minimises a function where ui %*% theta >= ci.", "constrOptim(c(0, 0), function(x) sum((x - 2)^2), NULL, -diag(2), c(-1, -1))$par")
);
fn minimise(r: &Interp, args: &mut Args) -> Result {
    let (objective, rows, bounds) = (args.function("f")?, args.value("ui")?, args.value("ci")?);
    let direction = args.value("control")?.field("fnscale").and_then(Value::as_real).unwrap_or(1.0).signum();
    let slacks = |point: &Value| r.call("-", args![r.call("%*%", args![rows, point])?, bounds])?.into_reals();
    let at = |function: &Value, point: &Value| r.apply(function, with_defaults(args![point], args.dots(), args![]));
    let (make, weight) = (r.eval_text(WITH_BARRIER, args.caller())?, direction * args.real("mu")?);
    let around =
        |point: &Value| r.apply(&make, args![&objective, args.given("grad"), rows, bounds, weight, slacks(point)?]);
    let mut point = args.value("theta")?.clone();
    if !slacks(&point)?.iter().all(|&slack| slack > 0.0) {
        bail!("initial value is not in the interior of the feasible region");
    }
    let (mut value, mut barred) =
        (at(&objective, &point)?.real_or_na(), at(&around(&point)?.items()[0], &point)?.real_or_na());
    let (most, mut counts, mut round) = (args.count("outer.iterations")?, Value::from(0), 0);
    let (mut result, failure) = loop {
        round += 1;
        let settings =
            ["control", "method", "hessian"].map(|name| args.value(name).map(|value| Arg::named(name, value)));
        let leading = [Arg::new(&point)].into_iter().chain(around(&point)?.items().iter().map(Arg::new)).collect();
        let result =
            r.call("optim", with_defaults(leading, args.dots(), settings.into_iter().collect::<Result<_>>()?))?;
        let (before, previous) = (value, std::mem::replace(&mut barred, number_in(&result, "value")?));
        if (barred - previous).abs() < (0.001 + barred.abs()) * args.real("outer.eps")? {
            break (result, None);
        }
        (point, counts) = (result.require("par")?.clone(), r.call("+", args![counts, result.require("counts")?])?);
        value = at(&objective, &point)?.real_or_na();
        if direction * value > direction * before {
            let change = if direction > 0.0 { "increased" } else { "decreased" };
            break (result, Some((11.0, format!("Objective function {change} at outer iteration {round}"))));
        } else if round >= most {
            break (result, Some((7.0, "Barrier algorithm ran out of iterations and did not converge".into())));
        }
    };
    if let Some((code, message)) = failure {
        result.assign_field("convergence", code)?;
        result.assign_field("message", message)?;
    }
    let value = at(&objective, result.require("par")?)?;
    result.assign_field("outer.iterations", round)?;
    result.assign_field("counts", counts)?;
    result.assign_field("barrier.value", barred - value.real_or_na())?;
    result.assign_field("value", value)?;
    Ok(result)
}
