//! Families of power transformations (Box and Cox 1964; Yeo and Johnson 2000; Hawkins and Weisberg 2017), and the logit.

use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::rounding::round;
use crate::numeric::summation::mean;

declare!(
    builtin("bcPower", "U, lambda, jacobian.adjusted = FALSE, gamma = NULL", transform)
        .help("The Box-Cox transformation.", "bcPower(1:5, 0.5)"),
    builtin("bcnPower", "U, lambda, jacobian.adjusted = FALSE, gamma", transform)
        .lacks("jacobian.adjusted")
        .help("The Box-Cox transformation for values that may be negative.", "bcnPower(-2:2, 0, gamma = 1)"),
    builtin("yjPower", "U, lambda, jacobian.adjusted = FALSE", transform)
        .help("The Yeo-Johnson transformation.", "yjPower(-2:2, 0.5)"),
    builtin("basicPower", "U, lambda, gamma = NULL", transform)
        .help("A power, or the log for 0.", "basicPower(1:5, 0)"),
    builtin("logit", "p, percents, adjust", logit)
        .help("The log odds of proportions or percents.", "logit(c(0.1, 0.5))"),
);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    BoxCox,
    YeoJohnson,
    Basic,
}

fn box_cox(value: f64, power: f64) -> f64 {
    if power.abs() <= 1e-6 { value.ln() } else { (value.powf(power) - 1.0) / power }
}

impl Family {
    pub fn named(name: &str) -> Result<Family> {
        Ok(match name {
            "bcPower" => Family::BoxCox,
            "yjPower" => Family::YeoJohnson,
            "basicPower" => Family::Basic,
            _ => bail!("yhat estimates powers in the families \"bcPower\" and \"yjPower\", not \"{name}\""),
        })
    }

    /// With `adjusted`, divided by the geometric mean of the slope, so that sums of squares of different powers compare.
    pub fn apply(self, values: &[f64], power: f64, adjusted: bool) -> Result<Vec<f64>> {
        if self != Family::YeoJohnson && values.iter().any(|&value| value <= 0.0) {
            bail!("First argument must be strictly positive.");
        }
        let size =
            |value: &f64| if self == Family::YeoJohnson { value.abs().ln_1p().copysign(*value) } else { value.ln() };
        let sizes = || values.iter().filter(|value| !value.is_nan()).map(size).collect::<Vec<_>>();
        let scale = if adjusted { mean(&sizes()).exp().powf(1.0 - power) } else { 1.0 };
        let transformed = |value: f64| match self {
            _ if value.is_nan() => value,
            Family::Basic if power.abs() > 1e-6 => value.powf(power),
            Family::YeoJohnson if value >= 0.0 => box_cox(1.0 + value, power),
            Family::YeoJohnson => -box_cox(1.0 - value, 2.0 - power),
            _ => box_cox(value, power),
        };
        Ok(values.iter().map(|&value| scale * transformed(value)).collect())
    }
}

fn transform(r: &Interp, args: &mut Args) -> Result {
    let (given, powers, is_smoothed) = (args.value("U")?, args.reals("lambda")?, args.name() == "bcnPower");
    let family = if is_smoothed { Family::BoxCox } else { Family::named(args.name())? };
    let shifts = if is_smoothed || args.given("gamma").is_some_and(|gamma| !gamma.is_null()) {
        args.reals("gamma")?.to_vec()
    } else {
        Vec::new()
    };
    let is_table = given.is_matrix() || given.is_data_frame() || (!shifts.is_empty() && !is_smoothed);
    let table = if is_table { r.call("as.matrix", args![given])? } else { given.clone() };
    let (values, adjusted) = (table.reals()?, args.given("jacobian.adjusted").is_some_and(Value::is_true));
    if powers.len() != table.ncol() {
        bail!("'lambda' must have one power for each of the {} columns", table.ncol());
    }
    let (mut cells, mut headings) = (Vec::new(), Vec::new());
    for (at, (column, &power)) in values.chunks(table.nrow().max(1)).zip(powers.iter()).enumerate() {
        let shift = shifts.get(at % shifts.len().max(1)).copied().unwrap_or(0.0);
        let moved = |&value: &f64| if is_smoothed { (value + value.hypot(shift)) / 2.0 } else { value + shift };
        cells.extend(family.apply(&column.iter().map(moved).collect::<Vec<_>>(), power, adjusted)?);
        let name = table.dimnames_at(1).map_or_else(|| format!("Z{}", at + 1).into(), |names| names.label_at(at));
        let is_log = family == Family::Basic && power == 0.0;
        headings.push(if is_log {
            format!("log({name})")
        } else {
            format!("{name}^{}", number(round(power, 2.0), 15))
        });
    }
    let result = Value::from(cells).with_attributes(table.attributes().shape());
    if !is_table || headings.is_empty() {
        return Ok(result);
    }
    let result = result.with_dimnames(table.dimnames_at(0), headings);
    if given.is_data_frame() { r.call("as.data.frame", args![result]) } else { Ok(result) }
}

fn logit(r: &Interp, args: &mut Args) -> Result {
    let given = args.reals("p")?;
    let are_percents = if args.has("percents") { args.flag("percents")? } else { given.iter().any(|&p| p > 1.0) };
    if are_percents && !args.has("percents") {
        r.note("largest value of p > 1 so values of p interpreted as percents");
    }
    let shares: Vec<f64> = given.iter().map(|p| if are_percents { p / 100.0 } else { *p }).collect();
    if shares.iter().any(|&share| !(0.0..=1.0).contains(&share) && !share.is_nan()) {
        bail!("p must be in the range 0 to {}", if are_percents { 100 } else { 1 });
    }
    let is_at_edge = !args.has("adjust") && (shares.contains(&0.0) || shares.contains(&1.0));
    if is_at_edge {
        warn("proportions remapped to (0.025, 0.975)");
    }
    let margin = if args.has("adjust") { args.real("adjust")? } else { 0.025 * f64::from(is_at_edge) };
    let moved = shares.iter().map(|share| margin + (1.0 - 2.0 * margin) * share);
    Ok(moved
        .map(|share| (share / (1.0 - share)).ln())
        .collect::<Value>()
        .with_attributes(args.value("p")?.attributes().shape()))
}
