//! Plots of densities and step functions.

use super::Options;
use super::points::{segments, series};
use super::window::{NUMBERS, begin, finish};
use crate::eval::prelude::*;
use crate::numeric::descriptive::median;
use crate::packages::grdevices::finite_range;

declare!(
    builtin("plot.density", "x, main = NULL, xlab = NULL, ylab = \"Density\", type = \"l\", zero.line = TRUE, ...", density).invisible(),
    builtin(
        "plot.stepfun",
        "x, xval, xlim, ylim, xlab = \"x\", ylab = \"f(x)\", main = NULL, add = FALSE, verticals = TRUE, do.points, pch, col, \
         col.points, cex.points, col.hor, col.vert, lty, lwd, ...",
        steps
    )
    .invisible(),
    builtin("lines.stepfun", "x, ...", |r, args| Options::dots(args).with("add", true).call(r, "plot", args![args.value("x")?])).invisible(),
    builtin("plot.ecdf", "x, ..., ylab = \"Fn(x)\", verticals = FALSE, col.01line = \"gray70\", pch = 19", |r, args| {
        let options = Options::all(args).without("x col.01line").or("ylab", "Fn(x)").or("verticals", false).or("pch", 19);
        options.call(r, "plot.stepfun", args![args.value("x")?])?;
        r.call("abline", args!["h" => [0.0, 1.0], "col" => args.value("col.01line")?, "lty" => 2])
    })
    .invisible(),
);

fn density(r: &Interp, args: &mut Args) -> Result {
    let estimate = args.value("x")?;
    let [count, bandwidth] = ["n", "bw"].map(|name| estimate.field(name).and_then(Value::as_real).unwrap_or(NA_REAL));
    let options = Options::all(args).without("x zero.line").or("main", estimate.field("call").map(Value::deparsed));
    let options = options.or("xlab", format!("N = {count}   Bandwidth = {}", crate::format::number(bandwidth, 4)));
    options.or("ylab", "Density").or("type", "l").call(r, "plot", args![estimate.require("x")?, estimate.require("y")?])?;
    if args.flag("zero.line")? {
        r.call("abline", args!["h" => 0.0, "lwd" => 0.25, "col" => "gray"])?;
    }
    Ok(Value::Null)
}

fn steps(r: &Interp, args: &mut Args) -> Result {
    let (function, options) = (args.value("x")?, Options::checked(args));
    let function = &if function.is_function() { function.clone() } else { r.call("ecdf", args![function])? };
    let mut knots = args.given("xval").cloned().map_or_else(|| r.call("knots", args![function]), Ok)?.into_reals()?;
    let [first, last] = finite_range(&knots);
    let gaps: Vec<f64> = knots.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let spare = if gaps.is_empty() { first.abs() / 16.0 } else { median(&gaps).max(0.08 * (last - first)) };
    let (limits, spare) = match options.reals("xlim")?[..] {
        [from, to] => ([from, to], to - from),
        _ => ([first - spare, last + spare], spare),
    };
    let (start, end) = (limits[0] - spare, limits[1] + spare);
    knots.retain(|knot| (start..=end).contains(knot));
    let edges = [&[start], &knots[..], &[end]].concat();
    let levels = r.apply(function, args![edges.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0).collect::<Value>()])?.into_reals()?;
    let at_knots = r.apply(function, args![&knots[..]])?.into_reals()?;
    begin(r, &options, [limits, finite_range(levels.iter().chain(&at_knots))])?;
    let look = |colour| options.parameters_and("lty lwd pch").with("col", options.get(colour).or(options.get("col")));
    let treads: Vec<[f64; 4]> = edges.windows(2).zip(&levels).map(|(pair, &level)| [pair[0], level, pair[1], level]).collect();
    segments(r, &look("col.hor"), &treads)?;
    if options.flag("verticals", true) {
        segments(r, &look("col.vert"), &treads.windows(2).map(|pair| [pair[0][2], pair[0][3], pair[1][0], pair[1][1]]).collect::<Vec<_>>())?;
    }
    if options.flag("do.points", knots.len() < 1000) {
        series(r, &look("col.points").with("cex", options.get("cex.points").or(options.get("cex"))), &knots, &at_knots)?;
    }
    if !options.flag("add", false) {
        let title = function.attr("call").map(Value::deparsed);
        finish(r, &options.clone().or("main", title).or("xlab", "x").or("ylab", "f(x)"), &NUMBERS)?;
    }
    Ok(Record::new().with("t", edges).with("y", levels).build())
}
