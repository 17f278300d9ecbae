//! `plot.design`: the response at each level of each factor of an experiment.

use super::Options;
use super::axes::axis;
use super::window::{annotate, begin};
use crate::canvas::Side;
use crate::eval::prelude::*;
use crate::packages::grdevices::finite_range;

declare!(
    builtin(
        "plot.design",
        "x, y = NULL, fun = mean, data = NULL, ..., ylim = NULL, xlab = \"Factors\", ylab = NULL, main = NULL, \
         ask = NULL, xaxt = par(\"xaxt\"), axes = TRUE, xtick = FALSE",
        plot_design
    )
    .invisible()
    .help("Plots the mean response at each level of each factor.", "plot.design(yield ~ N * P * K, data = npk)")
);

fn plot_design(r: &Interp, args: &mut Args) -> Result {
    let (x, y) = (args.value("x")?, args.value("y")?);
    let table = match (x.inherits("formula"), y.inherits("formula")) {
        (true, _) => r.call("model.frame", args![x, "data" => args.value("data")?])?,
        (_, true) => r.call("model.frame", args![y, "data" => x])?,
        _ if x.is_data_frame() => x.clone(),
        _ => bail!("'x' must be a dataframe or a formula"),
    };
    let factors: Vec<(&str, &Value)> = table.named_items().filter(|(_, column)| column.is_factor()).collect();
    let label = args.label("y");
    let responses: Vec<(&str, &Value)> = match y {
        _ if y.is_numeric() => vec![(&label, y)],
        _ if y.is_text() => table.named_items().filter(|(name, _)| y.strings().contains(&(*name).into())).collect(),
        _ => table.named_items().filter(|(_, column)| column.is_numeric()).collect(),
    };
    if factors.is_empty() || responses.is_empty() {
        bail!("the design needs at least one factor and one numeric response");
    }
    let statistic = if args.has("fun") { args.label("fun") } else { "mean".into() };
    for (name, response) in responses {
        let options = Options::all(args).or("xlab", "Factors").or("ylab", format!("{statistic} of {name}"));
        draw(r, &options, &factors, response, &args.function("fun")?)?;
    }
    Ok(Value::Null)
}

fn draw(r: &Interp, options: &Options, factors: &[(&str, &Value)], response: &Value, statistic: &Value) -> Result<()> {
    const HALF_TICK: f64 = 0.05;
    let effect = |(_, factor): &(&str, &Value)| r.call("tapply", args![response, *factor, statistic])?.into_reals();
    let effects = factors.iter().map(effect).collect::<Result<Vec<_>>>()?;
    let (count, look) = (factors.len() as f64, options.parameters_and("col lty lwd cex"));
    begin(r, options, [[0.0, count + 1.0], finite_range(effects.iter().flatten())])?;
    let overall = r.apply(statistic, args![response])?;
    look.call(r, "segments", args![0.5, &overall, count + 0.5, &overall])?;
    for (at, ((_, factor), heights)) in factors.iter().zip(&effects).enumerate() {
        let (place, [low, high]) = (at as f64 + 1.0, finite_range(heights));
        look.call(r, "segments", args![place, low, place, high])?;
        look.call(r, "segments", args![place - HALF_TICK, &heights[..], place + HALF_TICK, &heights[..]])?;
        let labels =
            args![vec![place - 2.0 * HALF_TICK; heights.len()], &heights[..], factor.attr("levels"), "adj" => 1];
        look.call(r, "text", labels)?;
    }
    if options.flag("axes", true) {
        let names: Value = factors.iter().map(|(name, _)| *name).collect();
        let bottom = options.parameters_and("").with("at", Value::range(1, factors.len())).with("labels", names);
        axis(r, Side::Bottom, &bottom.with("tick", options.flag("xtick", false)))?;
        axis(r, Side::Left, &options.parameters_and(""))?;
        r.call("box", [])?;
    }
    annotate(r, options)
}
