//! Contingency tables as areas: mosaic plots and spine plots.

use super::Options;
use super::axes::{axis, tick_labels};
use super::brushes::draw;
use super::formulas::Variables;
use super::shapes::rectangles;
use super::window::{annotate, begin};
use crate::canvas::{Anchor, Canvas, Label, Lettering, Rect, Role, Side};
use crate::eval::prelude::*;

declare!(
    builtin(
        "mosaicplot",
        "x, main, sub = NULL, xlab = NULL, ylab = NULL, sort = NULL, off = NULL, dir = NULL, color = NULL, \
         shade = FALSE, margin = NULL, cex.axis = 0.66, las, border = NULL, type, ...",
        mosaicplot
    )
    .generic()
    .lacks("type")
    .invisible()
    .help(
        "Shows a contingency table as tiles with areas in proportion to the counts.",
        "mosaicplot(Titanic, color = TRUE)"
    ),
    builtin("mosaicplot.formula", "formula, data = NULL, ..., subset, na.action", mosaic_formula)
        .lazy("subset ...")
        .invisible(),
    builtin(
        "spineplot",
        "x, y = NULL, breaks = NULL, tol.ylab = 0.05, off = NULL, ylevels = NULL, col = NULL, main = \"\", \
         xlab = NULL, ylab = NULL, xaxlabels = NULL, yaxlabels = NULL, xlim = NULL, ylim = c(0, 1), axes = TRUE, \
         weights = NULL, ...",
        spineplot
    )
    .generic()
    .lacks("weights")
    .invisible()
    .help(
        "Shows the shares of a factor's levels in classes of another variable.",
        "spineplot(Species ~ Sepal.Length, iris)"
    ),
    builtin("spineplot.formula", "formula, data, ..., subset", |r, args| {
        let variables = Variables::of(r, args, "formula")?;
        let ((ylab, y), [(xlab, x)]) = (variables.require_response()?, &variables.predictors[..]) else {
            bail!("'formula' should specify exactly two variables");
        };
        variables.options.clone().or("xlab", xlab).or("ylab", ylab).call(r, "spineplot", args![x, y])
    })
    .lazy("subset ...")
    .invisible(),
);

fn mosaic_formula(r: &Interp, args: &mut Args) -> Result {
    let title = if args.has("data") { args.label("data") } else { String::new() };
    if let Some(table) = args.given("data").filter(|data| data.is_atomic()) {
        let options = args
            .dots()
            .iter()
            .map(|arg| Ok(Arg { value: r.force(&arg.value)?, ..arg.clone() }))
            .collect::<Result<Vec<_>>>()?;
        let margins = r.call("margin.table", args![table, r.call("all.vars", args![args.value("formula")?])?])?;
        return Options::from(options).or("main", title).call(r, "mosaicplot", args![margins]);
    }
    let variables = Variables::of(r, args, "formula")?;
    variables.options.clone().or("main", title).call(r, "mosaicplot", args![r.call("table", args![variables.table()])?])
}

struct Mosaic<'a> {
    table: &'a Value,
    counts: Vec<f64>,
    extents: Vec<usize>,
    /// For each variable: whether it splits from left to right, and the share of the room that goes to gaps.
    splits: Vec<(bool, f64)>,
    /// Each cell's position in the table and its tile.
    tiles: Vec<(usize, Rect)>,
    /// The variable and level that each label names, and the tile that it stands beside.
    labels: Vec<(usize, usize, Rect)>,
}

impl Mosaic<'_> {
    fn stride(&self, variable: usize) -> usize {
        self.extents[..variable].iter().product()
    }

    /// Divides the tile of the cells whose first variables have the levels at `cell`.
    fn divide(&mut self, variable: usize, cell: usize, tile: Rect, is_at_edge: [bool; 4]) {
        let Some(&levels) = self.extents.get(variable) else { return self.tiles.push((cell, tile)) };
        let (stride, (is_across, gaps)) = (self.stride(variable), self.splits[variable]);
        let sums: Vec<f64> = (0..levels)
            .map(|level| self.counts.iter().skip(cell + level * stride).step_by(stride * levels).sum())
            .collect();
        let (total, mut start) = (sums.iter().sum::<f64>(), 0.0);
        for (level, sum) in sums.iter().enumerate() {
            let end = start + (1.0 - gaps) * if total > 0.0 { sum / total } else { 1.0 / levels as f64 };
            let part = tile.part(Rect::new(if is_across {
                [start, end, 0.0, 1.0]
            } else {
                [0.0, 1.0, 1.0 - end, 1.0 - start]
            }));
            if variable < 4 && is_at_edge[label_side(variable, is_across) as usize] {
                self.labels.push((variable, level, part));
            }
            let ([bottom, left, top, right], first, last) = (is_at_edge, level == 0, level + 1 == levels);
            let edges = if is_across {
                [bottom, left && first, top, right && last]
            } else {
                [bottom && last, left, top && first, right]
            };
            self.divide(variable + 1, cell + level * stride, part, edges);
            start = end + gaps / (levels.max(2) - 1) as f64;
        }
    }

    fn label(&self, canvas: &mut Canvas, area: Rect, size: f64) {
        for &(variable, level, tile) in &self.labels {
            let (side, shares) = (label_side(variable, self.splits[variable].0), tile.shares_of(area).at(0.5, 0.5));
            let name =
                self.table.dimnames_at(variable).map_or_else(|| (level + 1).into(), |names| names.label_at(level));
            let parallel = side.is_parallel(canvas.style.label_direction);
            let degrees = if parallel == (side.direction() == 1) { 90.0 } else { 0.0 };
            let lettering = Lettering { degrees, ..canvas.lettering(Role { size, ..canvas.style.text() }) };
            let anchor = Anchor::new(if parallel { 0.5 } else { f64::from((side as usize) < 2) }, 0.5);
            canvas.text(
                &Label::from(name.as_str()),
                side.point(area, [shares.x, shares.y][side.direction()], 0.6 * lettering.leading),
                anchor,
                &lettering,
            );
        }
    }
}

/// The colours of the Pearson residuals from a log-linear model, by default that of independence: blue for too many,
/// red for too few.
fn shades(r: &Interp, table: &Value, margins: Option<&Value>) -> Result {
    let margins = margins.cloned().unwrap_or_else(|| Value::range(1, table.dim().unwrap_or_default().len()));
    let model = r.call("loglin", args![table, margins, "fit" => true, "print" => false])?;
    let shade = |(count, expected): (&f64, &f64)| {
        let residual = (count - expected) / expected.sqrt();
        ["#FF0000", "#FF8080", "white", "#8080FF", "#0000FF"]
            [[-4.0, -2.0, 2.0, 4.0].iter().filter(|&&limit| residual > limit).count()]
    };
    Ok(table.reals()?.iter().zip(model.require("fit")?.reals()?.iter()).map(shade).collect())
}

fn label_side(variable: usize, is_across: bool) -> Side {
    [[Side::Left, Side::Top], [Side::Right, Side::Bottom]][variable / 2][usize::from(is_across)]
}

fn mosaicplot(r: &Interp, args: &mut Args) -> Result {
    let (mut table, options) = (args.value("x")?.clone(), Options::checked(args));
    table = r.call(if table.is_data_frame() { "data.matrix" } else { "as.array" }, args![table])?;
    if let Some(order) = options.get("sort") {
        table = r.call("aperm", args![table, order])?;
    }
    let extents = table.dim().unwrap_or_default().to_vec();
    let (Some(&last), false) = (extents.last(), table.is_empty()) else { bail!("'x' must not have 0 dimensionality") };
    let split = |variable: usize| {
        let is_across = options
            .item("dir", variable)
            .map_or(variable.is_multiple_of(2), |direction| direction.as_str() == Some("v"));
        let percent = options
            .item("off", variable)
            .and_then(|percent| percent.as_real())
            .unwrap_or(if extents[variable] == 2 { 4.0 } else { 10.0 });
        (is_across, percent / 100.0)
    };
    let (splits, counts) = ((0..extents.len()).map(split).collect(), table.reals()?.into_owned());
    let mut mosaic = Mosaic { table: &table, counts, extents, splits, tiles: Vec::new(), labels: Vec::new() };
    let is_shaded = options.get("shade").is_some_and(|shade| !shade.is_false());
    let fills = match options.get("color") {
        _ if is_shaded => shades(r, &table, options.get("margin"))?,
        Some(chosen) if chosen.is_true() => r.call("gray.colors", args![last])?,
        Some(chosen) if !chosen.is_false() => chosen.clone(),
        _ => "grey".into(),
    };
    begin(r, &Options::default(), [[0.0, 1.0]; 2])?;
    draw(r, &options.parameters_and("border").with("col", fills).with("xpd", true), |canvas, brushes| {
        let area = canvas.regions.plot.grown(-0.7 * canvas.character().y);
        mosaic.divide(0, 0, area, [true; 4]);
        for &(cell, tile) in &mosaic.tiles {
            brushes.shape(canvas, if is_shaded { cell } else { cell / (table.len() / last) }, &tile.corners());
        }
        mosaic.label(canvas, area, options.real("cex.axis", 0.66));
    })?;
    if is_shaded {
        let (entries, fills) =
            (["< -4", "-4 to -2", "-2 to 2", "2 to 4", "> 4"], ["#FF0000", "#FF8080", "white", "#8080FF", "#0000FF"]);
        let look = Options::default().with("fill", fills).with("horiz", true).with("bty", "n").with("cex", 0.7);
        look.with("inset", -0.18).with("xpd", true).call(r, "legend", args!["bottom", entries])?;
    }
    let name = |at: usize| table.attr("dimnames").and_then(Value::names).and_then(|names| names.get(at));
    annotate(r, &options.clone().unless_given("main", args.label("x")).without("xlab ylab"))?;
    annotate(r, &options.parameters_and("xlab ylab").or("xlab", name(0)).or("ylab", name(1)).with("line", 1.0))
        .map(|()| Value::Null)
}

fn spineplot(r: &Interp, args: &mut Args) -> Result {
    let (x, mut options, mut breaks) = (args.value("x")?, Options::checked(args), None);
    let table = match args.optional("y")? {
        None if x.is_matrix() => x.clone(),
        None => bail!("a 2-way table has to be specified"),
        Some(y) => {
            options = options.or("xlab", args.label("x")).or("ylab", args.label("y"));
            let mut classes = x.clone();
            if x.is_numeric() && !x.is_factor() {
                let histogram = r.call(
                    "hist",
                    args![x, "breaks" => options.get("breaks").unwrap_or(&"Sturges".into()), "plot" => false],
                )?;
                classes = r.call("cut", args![x, histogram.require("breaks")?, "include.lowest" => true])?;
                breaks = Some(histogram.require("breaks")?.reals()?.into_owned());
            }
            let y = options
                .get("ylevels")
                .map_or_else(|| Ok(y.clone()), |levels| r.call("factor", args![y, "levels" => levels]))?;
            r.call("table", args![classes, y, "dnn" => ["xlab", "ylab"].map(|name| options.text(name).unwrap_or(""))])?
        }
    };
    let (rows, columns, counts) = (table.nrow(), table.ncol(), table.reals()?);
    let (total, gap) =
        (counts.iter().sum::<f64>(), if breaks.is_some() { 0.0 } else { options.real("off", 2.0) / 100.0 });
    let (mut tiles, mut borders) = (Vec::new(), vec![0.0]);
    for row in 0..rows {
        let cells: Vec<f64> = counts.iter().skip(row).step_by(rows).copied().collect();
        let (sum, left, mut bottom) = (cells.iter().sum::<f64>(), borders[row], 0.0);
        for count in cells.iter().rev() {
            tiles.push([left, bottom, left + sum / total, bottom + count / sum]);
            bottom += count / sum;
        }
        borders.push(left + sum / total + gap);
    }
    begin(r, &options.clone().or("xaxs", "i").or("yaxs", "i"), [[0.0, borders[rows] - gap], [0.0, 1.0]])?;
    rectangles(r, &options.parameters_and("col border").or("col", r.call("gray.colors", args![columns])?), &tiles)?;
    if args.flag("axes")? {
        let place = |at: Vec<f64>, labels: Value| options.parameters_and("").with("at", at).with("labels", labels);
        let names = |given, dimension| Value::from(options.get(given).or(table.dimnames_at(dimension)));
        let bottom = match breaks {
            Some(breaks) => place(borders, tick_labels(&breaks).into()),
            None => {
                place(borders.windows(2).map(|pair| (pair[0] + pair[1] - gap) / 2.0).collect(), names("xaxlabels", 0))
                    .with("tick", false)
            }
        };
        axis(r, Side::Bottom, &bottom)?;
        let evenly = (0..columns).rev().map(|level| (level as f64 + 0.5) / columns as f64).collect();
        axis(r, Side::Left, &place(evenly, names("yaxlabels", 1)).with("tick", false))?;
        axis(r, Side::Right, &options.parameters_and(""))?;
    }
    annotate(r, &options)?;
    Ok(table.clone())
}
