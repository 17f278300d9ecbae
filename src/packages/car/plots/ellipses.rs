//! Data ellipses and joint confidence regions (Monette 1990; Friendly, Monette and Fox 2013).

use super::marks::{
    Labels, PALETTE, complete, feature, grouped_frame, members, numbered, open, paired, points, rescaled, translucent,
};
use super::page::grid_for;
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::distributions::{Distribution, FisherF, Tail};
use crate::packages::car::equations::Equations;
use crate::packages::graphics::{Options, with_par};
use crate::packages::modelling::{Estimated, residual_df};
use crate::packages::stats::diagnostics::Cloud;

declare!(
    builtin(
        "ellipse",
        "center, shape, radius, log = \"\", center.pch = 19, center.cex = 1.5, segments = 51, draw = TRUE, add = draw, \
         xlab = \"\", ylab = \"\", col, lwd = 2, fill = FALSE, fill.alpha = 0.3, grid = TRUE, ...",
        plain_ellipse
    )
    .invisible()
    .help("Adds an ellipse to a plot.", "plot(-3:3, -3:3); ellipse(c(0, 0), diag(2), 2)"),
    builtin(
        "dataEllipse",
        "x, y, groups, group.labels, ellipse.label, weights, log = \"\", levels = c(0.5, 0.95), center.pch = 19, \
         center.cex = 1.5, draw = TRUE, plot.points = draw, add = !plot.points, segments = 51, robust = FALSE, xlab, ylab, \
         col, pch, lwd = 2, fill = FALSE, fill.alpha = 0.3, grid = TRUE, id = FALSE, label.pos = NULL, label.cex = 1.25, \
         label.xpd = FALSE, ...",
        data_ellipse
    )
    .generic()
    .invisible()
    .help("Plots points with ellipses that hold given shares of a normal population.", "dataEllipse(cars$speed, cars$dist)"),
    builtin("dataEllipse.formula", "formula, data, subset, ...", |r, args| {
        let (frame, groups) = grouped_frame(r, args, args.value("formula")?)?;
        let [y, x] = &frame.columns[..] else { bail!("the formula must be y ~ x or y ~ x | group") };
        let options = Options::dots(args).or("xlab", &frame.names[1]).or("ylab", &frame.names[0]).or("groups", groups);
        options.call(r, "dataEllipse", args![x.clone().with_names(frame.row_labels()), y])
    })
    .lazy("subset")
    .invisible(),
    builtin(
        "confidenceEllipse",
        "model, which.coef, vcov. = NULL, L, levels = 0.95, Scheffe = FALSE, dfn, center.pch = 19, center.cex = 1.5, \
         segments = 51, xlab, ylab, col, lwd = 2, fill = FALSE, fill.alpha = 0.3, draw = TRUE, add = !draw, grid = TRUE, ...",
        confidence_ellipse
    )
    .invisible()
    .help("The joint confidence region of two coefficients.", "confidenceEllipse(lm(mpg ~ wt + hp, mtcars))"),
    builtin("confidenceEllipses", "model, ...", all_pairs)
        .invisible()
        .help("The confidence regions of all pairs of slopes.", "confidenceEllipses(lm(mpg ~ wt + hp + qsec, mtcars))"),
);

/// The points `z` with `(z - centre)' shape^-1 (z - centre) = radius^2`.
struct Ellipse {
    centre: [f64; 2],
    x: Vec<f64>,
    y: Vec<f64>,
}

impl Ellipse {
    /// Goes round from the extreme of the variable with the larger variance. Logarithmic axes are undone.
    fn new(options: &Options, centre: &[f64], shape: &[f64], radius: f64) -> Result<Ellipse> {
        let (&[x, y], &[across, link, _, up]) = (centre, shape) else {
            bail!("center must be a vector of length 2, and shape a 2 by 2 matrix");
        };
        let (segments, log) =
            (check_length::<f64>(options.real("segments", 51.0).max(1.0))?, options.text("log").unwrap_or(""));
        let major = across.max(up).sqrt();
        let minor = (across.min(up) - (link / major).powi(2)).max(0.0).sqrt();
        let unscaled = |value: f64, axis: char| if log.contains(axis) { value.exp() } else { value };
        let point = |step: usize| {
            let (sine, cosine) = (step as f64 * std::f64::consts::TAU / segments as f64).sin_cos();
            let (first, second) = (radius * cosine * major, radius * (cosine * link / major + sine * minor));
            let (right, above) = if across >= up { (first, second) } else { (second, first) };
            (unscaled(x + right, 'x'), unscaled(y + above, 'y'))
        };
        let (xs, ys) = (0..=segments).map(point).unzip();
        Ok(Ellipse { centre: [unscaled(x, 'x'), unscaled(y, 'y')], x: xs, y: ys })
    }

    fn draw(&self, r: &Interp, options: &Options) -> Result<()> {
        let (outline, options) = (Cloud { x: &self.x, y: &self.y }, options.clone().or("col", PALETTE[1]).or("lwd", 2));
        if options.flag("fill", false) {
            let colour = translucent(r, options.get("col"), options.real("fill.alpha", 0.3))?;
            outline.draw(r, "polygon", &Options::default().with("col", colour).with("border", Value::NA))?;
        }
        outline.draw(r, "lines", &options.parameters_and("col lwd lty"))?;
        let symbol = options.get("center.pch").cloned().unwrap_or(19.into());
        if !symbol.is_false() {
            let mark = options.parameters_and("col").with("pch", symbol).with("cex", options.real("center.cex", 1.5));
            mark.call(r, "points", args![self.centre[0], self.centre[1]])?;
        }
        Ok(())
    }

    /// Writes beside the lowest, leftmost, highest or rightmost point.
    fn label(&self, r: &Interp, options: &Options, text: Value) -> Result<()> {
        let side = options.real("label.pos", 3.0).clamp(1.0, 4.0) as usize;
        let reach = |at: &usize| [-self.y[*at], -self.x[*at], self.y[*at], self.x[*at]][side - 1];
        let at = (0..self.x.len()).max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or(0);
        let look = options.parameters_and("col").with("cex", options.real("label.cex", 1.25)).with("xpd", true);
        look.call(r, "text", args![self.x[at], self.y[at], text, "pos" => side, "offset" => 0.2]).map(drop)
    }

    fn to_value(&self) -> Value {
        Value::matrix([&self.x[..], &self.y].concat(), self.x.len(), 2).with_dimnames(Value::Null, ["x", "y"])
    }
}

/// Opens a plot in which the ellipses and the points all fit.
fn open_around<'a>(
    r: &Interp,
    options: &Options,
    ellipses: impl Iterator<Item = &'a Ellipse>,
    cloud: Cloud,
) -> Result<()> {
    let (mut x, mut y) = (cloud.x.to_vec(), cloud.y.to_vec());
    for ellipse in ellipses {
        x.extend(&ellipse.x);
        y.extend(&ellipse.y);
    }
    open(r, &options.clone().or("xlab", "").or("ylab", ""), Cloud { x: &x, y: &y })
}

/// One matrix of points, or a list of them named by their levels.
fn by_level(ellipses: &[Ellipse], levels: &[f64]) -> Value {
    match ellipses {
        [only] => only.to_value(),
        _ => levels
            .iter()
            .zip(ellipses)
            .map(|(&level, ellipse)| (number(level, 15), ellipse.to_value()))
            .collect::<Record>()
            .build(),
    }
}

fn radius(level: f64, df1: f64, df2: f64) -> f64 {
    (df1 * FisherF { df1, df2 }.quantile(level, Tail::LOWER)).sqrt()
}

fn draw_all(r: &Interp, args: &Args, options: &Options, ellipses: &[Ellipse]) -> Result<()> {
    if !args.flag("draw")? {
        return Ok(());
    } else if !args.flag("add")? {
        open_around(r, options, ellipses.iter(), Cloud { x: &[], y: &[] })?;
    }
    ellipses.iter().try_for_each(|ellipse| ellipse.draw(r, options))
}

fn plain_ellipse(r: &Interp, args: &mut Args) -> Result {
    let options = Options::all(args);
    let ellipses = [Ellipse::new(&options, &args.reals("center")?, &args.reals("shape")?, args.real("radius")?)?];
    draw_all(r, args, &options, &ellipses).map(|()| ellipses[0].to_value())
}

/// The ellipses of some points at each level.
fn concentration(
    r: &Interp,
    options: &Options,
    cloud: Cloud,
    weights: Option<Vec<f64>>,
    levels: &[f64],
) -> Result<Vec<Ellipse>> {
    let [x, y] = rescaled(cloud, options.text("log").unwrap_or(""), f64::ln);
    let rows = Positions::from(complete(Cloud { x: &x, y: &y }));
    if rows.len() < 2 {
        bail!("an ellipse needs at least two complete points");
    }
    let table = Value::matrix([rows.gather(&x), rows.gather(&y)].concat(), rows.len(), 2);
    let weights = weights.map_or_else(|| vec![1.0; rows.len()], |weights| rows.gather(&weights));
    let moments =
        r.call(if options.flag("robust", false) { "cov.trob" } else { "cov.wt" }, args![table, "wt" => weights])?;
    let (centre, shape) = (moments.require("center")?.reals()?, moments.require("cov")?.reals()?);
    levels
        .iter()
        .map(|&level| Ellipse::new(options, &centre, &shape, radius(level, 2.0, rows.len() as f64 - 1.0)))
        .collect()
}

/// Adds the ellipses that another plot's `ellipse` argument asks for.
pub(super) fn add_ellipses(r: &Interp, options: &Options, pen: &Options, cloud: Cloud) -> Result<()> {
    let Some(settings) = feature(options, "ellipse", false) else { return Ok(()) };
    let settings = settings.or("levels", [0.5, 0.95]).or("col", pen.get("col")).or("log", options.get("log"));
    let ellipses = concentration(r, &settings, cloud, None, &settings.reals("levels")?)?;
    ellipses.iter().try_for_each(|ellipse| ellipse.draw(r, &settings))
}

fn data_ellipse(r: &Interp, args: &mut Args) -> Result {
    let (given, mut options) = (args.value("x")?, Options::all(args));
    let (x, y, names) = if args.has("y") {
        options = options.or("xlab", args.label("x")).or("ylab", args.label("y"));
        (args.reals("x")?.to_vec(), args.reals("y")?.to_vec(), given.names_value().cloned())
    } else if given.ncol() == 2 {
        let (cells, headings) = (r.call("as.matrix", args![given])?.into_reals()?, given.column_names());
        let heading = |at: usize| headings.as_ref().map(|headings| headings.label_at(at));
        options = options.or("xlab", heading(0)).or("ylab", heading(1));
        (cells[..given.nrow()].to_vec(), cells[given.nrow()..].to_vec(), given.row_names())
    } else {
        bail!("x and y must be vectors, or x must be a 2 column matrix");
    };
    let (cloud, levels, is_grouped) = (paired(&x, &y)?, args.reals("levels")?, options.get("groups").is_some());
    let (groups, weights) =
        (members(r, options.get("groups"), x.len())?, args.given("weights").map(Value::reals).transpose()?);
    let of_group = |(_, rows): &(Text, Positions)| {
        let weights = weights.as_ref().map(|weights| rows.gather(weights));
        concentration(r, &options, Cloud { x: &rows.gather(&x), y: &rows.gather(&y) }, weights, &levels)
    };
    let ellipses: Vec<Vec<Ellipse>> = groups.iter().map(of_group).collect::<Result<_>>()?;
    if args.flag("draw")? && !args.flag("add")? {
        open_around(r, &options, ellipses.iter().flatten(), cloud)?;
    }
    let names = names.map_or_else(|| numbered(x.len()), |names| (0..x.len()).map(|at| names.label_at(at)).collect());
    let (labels, is_drawn) = (Labels::new(r, feature(&options, "id", false), &names, &["mahal"])?, args.flag("draw")?);
    let options = options.or("col", PALETTE).or("pch", Value::range(1, groups.len()));
    for (at, ((name, rows), own)) in groups.iter().zip(&ellipses).enumerate().filter(|_| is_drawn) {
        let marks = options.for_item(if is_grouped { "col pch label.pos" } else { "col" }, at);
        let pen = if is_grouped { marks.clone() } else { options.for_item("col", 1) };
        let cloud = Cloud { x: &rows.gather(&x), y: &rows.gather(&y) };
        if args.flag("plot.points")? {
            points(r, &marks, cloud)?;
            labels.on_rows(rows).show(r, cloud)?;
        }
        for (level, ellipse) in own.iter().enumerate() {
            ellipse.draw(r, &pen)?;
            let group_label =
                (is_grouped && level + 1 == own.len()).then(|| options.item("group.labels", at).unwrap_or(name.into()));
            group_label
                .or(options.item("ellipse.label", level))
                .map(|text| ellipse.label(r, &pen, text))
                .transpose()?;
        }
    }
    let each: Record = groups.iter().zip(&ellipses).map(|((name, _), own)| (name, by_level(own, &levels))).collect();
    Ok(if is_grouped { each.build() } else { by_level(&ellipses[0], &levels) })
}

fn confidence_ellipse(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("model")?;
    let estimated = Estimated::of(r, fit, args.optional("vcov.")?, &[])?;
    let (names, skipped) =
        (&estimated.names, usize::from(estimated.names.first().is_some_and(|name| *name == "(Intercept)")));
    let (weights, headings) = if let Some(combinations) = args.given("L") {
        let equations = Equations::new(combinations, None, names)?;
        let written =
            equations.written(names).into_iter().map(|line| line.trim_end_matches(" = 0").replace("  ", " ")).collect();
        (equations.weights, written)
    } else {
        let first = if names.len() > 2 { skipped } else { 0 };
        let chosen = args.given("which.coef").cloned().unwrap_or_else(|| Value::range(first as i32 + 1, 2));
        let chosen: Vec<usize> =
            Positions::resolve_within(&chosen, names.len(), Some(&names[..].into()))?.iter().collect();
        let heading = |&at: &usize| format!("{} coefficient", names.get(at).map_or("NA", Text::as_str));
        (estimated.selector(&chosen), chosen.iter().map(heading).collect::<Vec<_>>())
    };
    let ([across, up], (centre, shape)) = (&headings[..], estimated.combined(&weights)) else {
        bail!("a confidence ellipse is for two coefficients, or two combinations of them");
    };
    let options = Options::all(args).or("xlab", across.as_str()).or("ylab", up.as_str());
    let dimensions = options.real("dfn", if args.flag("Scheffe")? { (names.len() - skipped) as f64 } else { 2.0 });
    let (levels, df) = (args.reals("levels")?, residual_df(r, fit)?.unwrap_or(f64::INFINITY));
    let at_level = |&level: &f64| Ellipse::new(&options, &centre, shape.as_slice(), radius(level, dimensions, df));
    let ellipses: Vec<Ellipse> = levels.iter().map(at_level).collect::<Result<_>>()?;
    draw_all(r, args, &options, &ellipses).map(|()| by_level(&ellipses, &levels))
}

fn all_pairs(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("model")?;
    let slopes: Vec<Text> =
        Estimated::of(r, fit, None, &[])?.names.into_iter().filter(|name| *name != "(Intercept)").collect();
    let pairs: Vec<Value> = (0..slopes.len())
        .flat_map(|up| (0..up).map(move |across| vec![across, up]))
        .map(|pair| Positions::from(pair).gather(&slopes).into())
        .collect();
    if pairs.is_empty() {
        bail!("there are fewer than two slopes");
    }
    with_par(r, args!["mfrow" => grid_for(pairs.len()), "mar" => [4.1, 4.1, 1.1, 1.1]], || {
        pairs.iter().try_for_each(|pair| {
            Options::dots(args).call(r, "confidenceEllipse", args![fit, "which.coef" => pair]).map(drop)
        })?;
        Ok(Value::Null)
    })
}
