//! `cdplot`: how the distribution of a factor changes along a number.

use super::Options;
use super::axes::axis;
use super::formulas::Variables;
use super::window::{annotate, begin};
use crate::canvas::Side;
use crate::eval::prelude::*;
use crate::packages::grdevices::finite_range;

declare!(
    builtin(
        "cdplot",
        "x, y, plot = TRUE, tol.ylab = 0.05, ylevels = NULL, bw = \"nrd0\", n = 512, from = NULL, to = NULL, \
         col = NULL, border = 1, main = \"\", xlab = NULL, ylab = NULL, yaxlabels = NULL, xlim = NULL, \
         ylim = c(0, 1), weights = NULL, ...",
        cdplot
    )
    .generic()
    .lacks("weights")
    .invisible()
    .help("Plots the smoothed share of each level of y at each x.", "cdplot(factor(am) ~ wt, data = mtcars)"),
    builtin("cdplot.formula", "formula, data, ..., subset, na.action = na.omit", |r, args| {
        let variables = Variables::of(r, args, "formula")?;
        let (Some((ylab, y)), [(xlab, x)]) = (&variables.response, &variables.predictors[..]) else {
            bail!("'formula' should specify exactly two variables");
        };
        variables.options.clone().or("xlab", xlab).or("ylab", ylab).call(r, "cdplot", args![x, y])
    })
    .lazy("subset ...")
    .invisible(),
);

fn cdplot(r: &Interp, args: &mut Args) -> Result {
    let (x, y) = (args.reals("x")?, args.value("y")?);
    if !y.is_factor() {
        bail!("dependent variable should be a factor");
    } else if x.len() != y.len() {
        bail!("'x' and 'y' must have the same length");
    }
    let options = Options::all(args).or("xlab", args.label("x")).or("ylab", args.label("y"));
    // The first level ends up on top.
    let downwards = match options.get("ylevels") {
        Some(order) if order.is_numeric() => r.call("[", args![y.attr("levels"), order])?,
        Some(levels) => levels.clone(),
        None => y.attr("levels").into(),
    };
    let levels = r.call("rev", args![downwards])?;
    let codes = r.call("match", args![y, &levels])?.integers()?.into_owned();
    let known = x.iter().copied().zip(codes).filter(|&(x, code)| !x.is_nan() && code != NA_INTEGER);
    let (x, codes): (Vec<f64>, Vec<i32>) = known.unzip();

    let smoothing = Options::dots(args).with("n", args.value("n")?);
    let ends = ["from", "to"].into_iter().filter_map(|name| Some(Arg::named(name, options.get(name)?)));
    let leading = args![&x[..], "bw" => args.value("bw")?].into_iter().chain(ends);
    let overall = smoothing.call(r, "density", leading)?;
    let (grid, heights) = (overall.require("x")?.reals()?, overall.require("y")?.reals()?);
    let [from, to] = finite_range(grid.iter());
    let smoothing = smoothing.with("bw", overall.require("bw")?).with("from", from).with("to", to);
    let mut borders = vec![vec![0.0; grid.len()]];
    for level in 1..levels.len() as i32 {
        let part: Vec<f64> = x.iter().zip(&codes).filter(|(_, code)| **code <= level).map(|(x, _)| *x).collect();
        let (share, density) = (part.len() as f64 / x.len() as f64, smoothing.call(r, "density", args![part])?);
        borders.push(density.require("y")?.reals()?.iter().zip(heights.iter()).map(|(a, b)| a / b * share).collect());
    }
    let curve = |(at, border): (usize, &Vec<f64>)| {
        Ok((levels.label_at(at), r.call("approxfun", args![&grid[..], &border[..], "rule" => 2])?))
    };
    let curves = borders[1..].iter().enumerate().map(curve).collect::<Result<Record>>()?;
    borders.push(vec![1.0; grid.len()]);
    if args.flag("plot")? {
        let [low, high] = finite_range(&x);
        let options = options
            .or("xlim", finite_range(grid.iter().filter(|at| (low..=high).contains(at))))
            .or("yaxlabels", levels);
        draw(r, &options, &grid, &borders)?;
    }
    Ok(curves.build())
}

fn draw(r: &Interp, options: &Options, grid: &[f64], borders: &[Vec<f64>]) -> Result<()> {
    let bands = borders.len() - 1;
    let options = options.clone().or("col", r.call("gray.colors", args![bands])?).or("xaxs", "i").or("yaxs", "i");
    begin(r, &options, [[0.0, 1.0]; 2])?;
    let there_and_back =
        |there: &[f64], back: &[f64]| there.iter().chain(back.iter().rev()).copied().collect::<Value>();
    for (at, band) in borders.windows(2).enumerate() {
        let outline = args![there_and_back(grid, grid), there_and_back(&band[0], &band[1])];
        options.for_item("col", at).parameters_and("col border").call(r, "polygon", outline)?;
    }
    let middles: Value = (0..bands).map(|band| (band as f64 + 0.5) / bands as f64).collect();
    let plain = options.parameters_and("");
    axis(r, Side::Bottom, &plain)?;
    axis(
        r,
        Side::Left,
        &plain.clone().with("at", middles).with("labels", options.get("yaxlabels")).with("tick", false),
    )?;
    axis(r, Side::Right, &plain)?;
    r.call("box", [])?;
    annotate(r, &options)
}
