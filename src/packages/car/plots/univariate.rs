//! Pictures of one variable's distribution.

use super::marks::{PALETTE, members, open, pen};
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::descriptive::extremes;
use crate::packages::graphics::Options;
use crate::packages::modelling::Request;
use crate::packages::stats::diagnostics::Cloud;

declare!(
    builtin("densityPlot", "x, g, ...", |r, args| {
        densities(r, Options::dots(args).or("xlab", args.label("x")), &args.reals("x")?, args.given("g"))
    })
    .generic()
    .invisible()
    .help("Draws a density estimate for each group.", "densityPlot(mpg ~ factor(am), data = mtcars)"),
    builtin("densityPlot.formula", "formula, data = NULL, subset, na.action, ...", |r, args| {
        let frame = Request::from_args(args)?.frame(r, args.value("formula")?)?;
        let [x, groups @ ..] = &frame.columns[..] else { bail!("the formula has no variable") };
        densities(r, Options::dots(args).or("xlab", &frame.names[0]), &x.reals()?, groups.first())
    })
    .lazy("subset")
    .invisible(),
    builtin("symbox", "x, powers = c(-1, -0.5, 0, 0.5, 1), start = 0, trans = bcPower, ...", |r, args| {
        ladder(r, args, args.value("x")?, args.label("x").into())
    })
    .generic()
    .invisible()
    .help("Box plots of several powers, to find a symmetric one.", "symbox(rivers)"),
    builtin(
        "symbox.formula",
        "formula, data = NULL, subset, na.action, powers = c(-1, -0.5, 0, 0.5, 1), start = 0, trans = bcPower, ...",
        |r, args| {
            let frame = Request::from_args(args)?.frame(r, args.value("formula")?)?;
            let [x] = &frame.columns[..] else { bail!("the formula must have one variable") };
            ladder(r, args, x, frame.names[0].clone())
        }
    )
    .lazy("subset")
    .invisible(),
);

fn densities(r: &Interp, options: Options, x: &[f64], groups: Option<&Value>) -> Result {
    let (members, mut estimates, mut all) = (members(r, groups, x.len())?, Record::new(), [Vec::new(), Vec::new()]);
    for (name, rows) in &members {
        let smoothing = options.iter().filter(|arg| ["bw", "adjust"].contains(&arg.label())).cloned();
        let estimate = r.call("density", args![rows.gather(x), "na.rm" => true].into_iter().chain(smoothing))?;
        all[0].extend_from_slice(&estimate.require("x")?.reals()?);
        all[1].extend_from_slice(&estimate.require("y")?.reals()?);
        estimates.push(name, estimate);
    }
    let (options, estimates) = (options.or("ylab", "Density").or("col.lines", PALETTE), estimates.build());
    open(r, &options, Cloud { x: &all[0], y: &all[1] })?;
    for (at, estimate) in estimates.items().iter().enumerate() {
        pen(&options, at).with("lty", at + 1).call(r, "lines", args![estimate])?;
    }
    r.call("rug", args![x])?;
    if let [only] = estimates.items() {
        return Ok(only.clone());
    }
    let look = args!["lty" => Value::range(1, members.len()), "lwd" => 2, "col" => options.get("col.lines")];
    r.call("legend", args!["topright", "legend" => estimates.names_value()].into_iter().chain(look))?;
    Ok(estimates)
}

/// Each power is rescaled to the unit interval.
fn ladder(r: &Interp, args: &Args, x: &Value, name: Text) -> Result {
    let (x, transform) =
        (r.call("+", args![r.call("na.omit", args![x])?, args.value("start")?])?, args.function("trans")?);
    let mut samples = Record::new();
    for &power in args.reals("powers")?.iter() {
        let values = r.apply(&transform, args![&x, power])?.into_reals()?;
        let (low, high) = extremes(&values);
        let label = if power == 0.0 { "log".into() } else { number(power, 7) };
        samples.push(label, Value::from_iter(values.iter().map(|value| (value - low) / (high - low))));
    }
    Options::dots(args).or("xlab", "Powers").or("ylab", name).call(r, "boxplot", args![samples])
}
