//! `interaction.plot`.

use super::Options;
use super::axes::axis;
use crate::canvas::Side;
use crate::eval::prelude::*;

declare!(
    builtin(
        "interaction.plot",
        "x.factor, trace.factor, response, fun = mean, type = \"l\", legend = TRUE, trace.label, fixed = FALSE, \
         xlab, ylab, ylim, lty, col = 1, pch = c(1:9, 0, letters), xpd = NULL, leg.bg, leg.bty = \"n\", \
         xtick = FALSE, xaxt, axes = TRUE, ...",
        interaction_plot
    )
    .invisible()
    .help(
        "Plots the mean response at each pair of levels of two factors.",
        "with(ToothGrowth, interaction.plot(dose, supp, len))"
    )
);
fn interaction_plot(r: &Interp, args: &mut Args) -> Result {
    let factors = Value::list([args.value("x.factor")?.clone(), args.value("trace.factor")?.clone()]);
    let cells = r.call("tapply", args![args.value("response")?, factors, args.function("fun")?])?;
    let [levels, traces] = [0, 1].map(|dimension| Value::from(cells.dimnames_at(dimension)));
    let numbers: Option<Vec<f64>> = levels.strings().iter().map(|level| level.parse().ok()).collect();
    let is_ordered = args.value("x.factor")?.inherits("ordered");
    let places = numbers.filter(|_| is_ordered).unwrap_or_else(|| (1..=levels.len()).map(|at| at as f64).collect());
    let ([first, last], all) = (crate::packages::grdevices::finite_range(&places), Options::all(args));
    let longest = traces.strings().iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let margin = 0.2 / places.len() as f64;
    let room = if args.flag("legend")? { 0.2 + 0.02 * longest as f64 } else { margin };
    let look = all
        .parameters_and("type xlab ylab ylim lty col axes")
        .or("lty", (1..=traces.len() as i32).rev().collect::<Value>());
    let look =
        args.dots().iter().fold(look, |look, arg| look.with(arg.label(), &arg.value)).or("type", "l").or("col", 1);
    let look = look
        .with("pch", args.value("pch")?)
        .or("xlim", [first - margin * (last - first), last + room * (last - first)]);
    let look = look
        .or("xlab", args.label("x.factor"))
        .or("ylab", format!("{} of  {}", args.label("fun"), args.label("response")));
    look.clone().with("xaxt", "n").call(r, "matplot", args![&places[..], &cells])?;
    if args.flag("axes")? {
        axis(
            r,
            Side::Bottom,
            &look.parameters_and("").with("at", places).with("labels", &levels).with("tick", args.flag("xtick")?),
        )?;
    }
    if !args.flag("legend")? {
        return Ok(Value::Null);
    }
    // Unless it is fixed, the legend lists the traces in the order in which they end.
    let (means, mut order) = (cells.reals()?, (0..traces.len()).collect::<Vec<_>>());
    if !args.flag("fixed")? {
        let end = |trace: usize| means[(trace + 1) * levels.len() - 1];
        order.sort_by(|&a, &b| end(b).total_cmp(&end(a)));
    }
    let (kind, mut legend) = (
        look.text("type").unwrap_or("l"),
        Options::default().with("bty", args.value("leg.bty")?).with("bg", all.get("leg.bg")),
    );
    let shown = [("legend", true), ("col", true), ("lty", kind != "p"), ("pch", "pbo".contains(kind))];
    let sources = look.clone().with("legend", &traces);
    for (name, _) in shown.into_iter().filter(|(_, is_shown)| *is_shown) {
        legend = legend.with(
            name,
            r.call("c", order.iter().filter_map(|&at| sources.item(name, at)).map(Arg::new).collect::<Vec<_>>())?,
        );
    }
    legend.with("title", all.get("trace.label")).or("title", args.label("trace.factor")).call(
        r,
        "legend",
        args!["topright"],
    )?;
    Ok(Value::Null)
}
