//! `eqscplot`, `truehist` and `parcoord`.

use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::descriptive::extremes;
use crate::packages::graphics::Options;
use crate::packages::grdevices::finite_range;
use crate::packages::modelling::numeric_matrix;

declare!(
    builtin("eqscplot", "x, y, ratio = 1, tol = 0.04, uin, ...", equal_scales)
        .invisible()
        .help("A scatter plot with one scale on both axes.", "eqscplot(trees$Girth, trees$Height)"),
    builtin(
        "truehist",
        r#"data, nbins = "Scott", h, x0, breaks, prob = TRUE, xlim, ymax, col = "cyan", xlab, bty = "n", ..."#,
        true_histogram
    )
    .invisible()
    .help("A histogram of area one.", "truehist(precip)"),
    builtin("parcoord", "x, col = 1, lty = 1, var.label = FALSE, ...", parallel_coordinates)
        .invisible()
        .help("Each row as a line across the rescaled columns.", "parcoord(iris[1:4], col = iris$Species)"),
);

fn equal_scales(r: &Interp, args: &mut Args) -> Result {
    let y = args.optional("y")?;
    let labels = args![args.label("x"), y.map(|_| args.label("y"))];
    let points = r.call("xy.coords", args![args.value("x")?, y].into_iter().chain(labels))?;
    let mut spans = [[0.0; 2]; 2];
    for (span, (axis, limits)) in spans.iter_mut().zip([("x", "xlim"), ("y", "ylim")]) {
        let values = args.dot(limits).unwrap_or(points.require(axis)?);
        let [low, high] = finite_range(values.reals()?.iter());
        *span = [(low + high) / 2.0, (high - low) * (1.0 + args.real("tol")?)];
    }
    let (inches, ratio) = (r.call("par", args!["pin"])?.into_reals()?, args.real("ratio")?);
    let fitting = [inches[0] / spans[0][1], inches[1] / spans[1][1]];
    let per_unit = match args.optional("uin")?.map(Value::reals).transpose()?.as_deref() {
        None => [1.0, ratio].map(|factor| factor * fitting[0].min(fitting[1] / ratio)),
        Some(&[across]) => [across, across * ratio],
        Some(&[across, up]) => [across, up],
        Some(_) => bail!("'uin' must be one or two numbers"),
    };
    if args.has("uin") && (per_unit[0] > fitting[0] || per_unit[1] > fitting[1]) {
        bail!("'uin' is too large to fit plot in");
    }
    let limits = |at: usize| [-0.5, 0.5].map(|side| spans[at][0] + side * inches[at] / per_unit[at]);
    let options =
        Options::dots(args).with("xlim", limits(0)).with("ylim", limits(1)).with("xaxs", "i").with("yaxs", "i");
    let options = options.or("xlab", points.field("xlab")).or("ylab", points.field("ylab"));
    options.call(r, "plot", args![points.require("x")?, points.require("y")?])
}

/// The edges of the bins that `breaks`, or else `h` and `x0`, or else `nbins` ask for.
pub fn breaks_of(r: &Interp, args: &Args, values: &[f64]) -> Result<Vec<f64>> {
    if values.is_empty() {
        bail!("'data' has no finite values");
    } else if args.has("breaks") {
        return Ok(args.reals("breaks")?.into_owned());
    }
    let width = if args.has("h") {
        args.real("h")?
    } else {
        let count = match args.value("nbins")?.as_str().map(str::to_lowercase).as_deref() {
            None => args.value("nbins")?.clone(),
            Some("scott") => r.call("nclass.scott", args![values])?,
            Some("fd" | "freedman-diaconis") => r.call("nclass.FD", args![values])?,
            Some(_) => bail!("'nbins' must be a number, \"Scott\" or \"FD\""),
        };
        let ticks = r.call("pretty", args![values, count])?.into_reals()?;
        ticks.get(1).map_or(1.0, |second| second - ticks[0])
    };
    let origin = if args.has("x0") { args.real("x0")? } else { -width / 1000.0 };
    let (low, high) = extremes(values);
    let (first, last) = (((low - origin) / width).floor(), ((high - origin) / width).ceil());
    if width <= 0.0 || !first.is_finite() {
        bail!("'h' must be strictly positive");
    }
    Ok((0..=check_length::<f64>(last - first)?.max(1)).map(|bin| origin + width * (first + bin as f64)).collect())
}

pub struct Bars<'a> {
    breaks: &'a [f64],
    heights: Vec<f64>,
}

impl<'a> Bars<'a> {
    pub fn new(values: &[f64], breaks: &'a [f64], has_unit_area: bool) -> Result<Self> {
        if breaks.len() < 2 || !breaks.is_sorted_by(|a, b| a < b) {
            bail!("'breaks' must be strictly increasing");
        } else if values.iter().any(|value| !(breaks[0]..=breaks[breaks.len() - 1]).contains(value)) {
            bail!("'breaks' do not cover the data");
        }
        let mut heights = vec![0.0; breaks.len() - 1];
        for value in values {
            let bin = breaks[1..].partition_point(|edge| edge < value);
            heights[bin] +=
                if has_unit_area { 1.0 / (values.len() as f64 * (breaks[bin + 1] - breaks[bin])) } else { 1.0 };
        }
        Ok(Bars { breaks, heights })
    }

    pub fn tallest(&self) -> f64 {
        extremes(&self.heights).1
    }

    pub fn draw(&self, r: &Interp, args: &Args) -> Result<()> {
        let corners = args![&self.breaks[..self.heights.len()], 0, &self.breaks[1..], &self.heights[..]];
        Options::dots(args)
            .parameters_and("border lty lwd")
            .with("col", args.value("col")?)
            .call(r, "rect", corners)
            .map(drop)
    }
}

fn true_histogram(r: &Interp, args: &mut Args) -> Result {
    let values: Vec<f64> = args.reals("data")?.iter().copied().filter(|value| value.is_finite()).collect();
    let breaks = breaks_of(r, args, &values)?;
    let (bars, (low, high)) = (Bars::new(&values, &breaks, args.flag("prob")?)?, extremes(&breaks));
    let top = if args.has("ymax") { args.real("ymax")? } else { bars.tallest() };
    let options =
        Options::dots(args).without("border").with("xlim", args.given("xlim")).with("xlab", args.given("xlab"));
    let options =
        options.or("xlab", args.label("data")).or("ylab", "").with("bty", args.value("bty")?).with("type", "n");
    options.call(r, "plot", args![[low, high], [0.0, top]])?;
    bars.draw(r, args)?;
    Ok(Value::Null)
}

fn parallel_coordinates(r: &Interp, args: &mut Args) -> Result {
    let table = numeric_matrix(r, args.value("x")?, "x")?;
    let x = table.dense()?;
    let ranges: Vec<[f64; 2]> = (0..x.columns).map(|at| finite_range(x.view().column(at))).collect();
    let share = |at: usize| {
        let [low, high] = ranges[at % x.columns];
        (x.view().at(at / x.columns, at % x.columns) - low) / (high - low)
    };
    let lines = Value::matrix((0..x.rows * x.columns).map(share).collect::<Value>(), x.columns, x.rows);
    let (places, options) = (Value::range(1, x.columns), Options::dots(args).or("xlab", "").or("ylab", ""));
    let options = options.with("type", "l").with("col", args.value("col")?).with("lty", args.value("lty")?);
    options.with("axes", false).call(r, "matplot", args![&places, lines])?;
    r.call("axis", args![1, "at" => &places, "labels" => table.dimnames_at(1).unwrap_or(&places)])?;
    r.call("segments", args![&places, 0, &places, 1, "col" => "grey70"])?;
    for (place, range) in (1..).zip(&ranges).filter(|_| args.given("var.label").is_some_and(Value::is_true)) {
        let labels = range.map(|end| number(end, 3)).to_vec();
        r.call(
            "text",
            args![[place; 2], [0, 1], labels, "pos" => [1, 3], "cex" => 0.7, "offset" => 0.3, "xpd" => true],
        )?;
    }
    Ok(Value::Null)
}
