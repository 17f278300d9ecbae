//! Scatterplots with regression lines, smooths and groups, alone and in a matrix.

use super::boxes::labelled_boxes;
use super::ellipses::add_ellipses;
use super::marks::{
    Labels, PALETTE, complete, feature, grouped_frame, line_through, members, numbered, open, paired, points, rescaled,
    shown_if_any,
};
use super::smoothers::add_smooth;
use crate::eval::prelude::*;
use crate::packages::graphics::Options;
use crate::packages::grdevices::finite_range;
use crate::packages::stats::descriptive::closure;
use crate::packages::stats::diagnostics::Cloud;

declare!(
    builtin("sp", "...", |r, args| r.call("scatterplot", args.supplied()))
        .transparent()
        .help("Short for scatterplot.", "sp(dist ~ speed, data = cars)"),
    builtin("regLine", "mod, col = \"blue\", lwd = 2, ...", |r, args| {
        let (fit, pen) = (args.value("mod")?, Options::all(args).without("mod").or("col", "blue").or("lwd", 2));
        let x = r.call("[", args![r.call("model.matrix", args![fit])?, true, 2])?.into_reals()?;
        let ([intercept, slope], ends) = (&r.call("coef", args![fit])?.into_reals()?[..], finite_range(&x)) else {
            bail!("regLine needs a fit with an intercept and one slope");
        };
        Cloud { x: &ends, y: &ends.map(|end| intercept + slope * end) }.draw(r, "lines", &pen).map(|()| Value::Null)
    })
    .invisible()
    .help("Adds a fitted line over the range of the data.", "plot(cars); regLine(lm(dist ~ speed, cars))"),
    builtin(
        "scatterplot",
        "x, y, boxplots, regLine = TRUE, legend = TRUE, id = FALSE, ellipse = FALSE, grid = TRUE, smooth = TRUE, groups, \
         by.groups, xlab, ylab, log = \"\", jitter = list(), cex, col, pch, reset.par = TRUE, ...",
        |r, args| {
            let options = Options::all(args).or("xlab", args.label("x")).or("ylab", args.label("y")).or("key", args.label("groups"));
            shown_if_any(args, scatterplot(r, &options, args.value("x")?, args.value("y")?, &numbered(args.value("y")?.len()))?)
        }
    )
    .generic()
    .help("A scatterplot with a line, a smooth and marginal box plots.", "scatterplot(mpg ~ wt | am, data = mtcars)"),
    builtin("scatterplot.formula", "formula, data, subset, ...", |r, args| {
        let (frame, groups) = grouped_frame(r, args, args.value("formula")?)?;
        let [y, x] = &frame.columns[..] else { bail!("incorrect scatterplot formula") };
        let options = Options::dots(args).or("xlab", &frame.names[1]).or("ylab", &frame.names[0]).or("groups", groups);
        shown_if_any(args, scatterplot(r, &options.or("key", frame.names.get(2)), x, y, &frame.row_labels().texts()?)?)
    })
    .lazy("subset"),
    builtin(
        "scatterplotMatrix",
        "x, smooth = TRUE, id = FALSE, legend = TRUE, regLine = TRUE, ellipse = FALSE, var.labels, diagonal = TRUE, \
         plot.points = TRUE, groups = NULL, by.groups = TRUE, use, col, pch, cex, cex.axis, cex.labels = NULL, cex.main, \
         row1attop = TRUE, ...",
        matrix
    )
    .generic()
    .invisible()
    .help("All pairs of variables, with lines, smooths and densities.", "scatterplotMatrix(trees)"),
    builtin("spm", "x, ...", |r, args| r.call("scatterplotMatrix", args.supplied())).invisible().help("Short for scatterplotMatrix.", "spm(trees)"),
    builtin("scatterplotMatrix.formula", "formula, data = NULL, subset, ...", |r, args| {
        let (frame, groups) = grouped_frame(r, args, args.value("formula")?)?;
        let table: Record = frame.names.iter().zip(frame.columns.iter().cloned()).collect();
        Options::dots(args).or("groups", groups).call(r, "scatterplotMatrix", args![table.data_frame().with_attr("row.names", &frame.row_names)])
    })
    .lazy("subset")
    .invisible(),
    builtin(".scatterPanel", "x, y = NULL, settings = NULL", panel)
        .invisible()
        .help("Draws one panel of scatterplotMatrix.", "plot(cars); .scatterPanel(cars$speed, cars$dist)"),
);

fn with_group_marks(options: &Options) -> Options {
    options.clone().or("col", PALETTE[1..].iter().copied().collect::<Value>()).or("pch", Value::range(1, 25))
}

fn scatterplot(r: &Interp, options: &Options, x: &Value, y: &Value, names: &[Text]) -> Result {
    if !x.is_numeric() {
        return labelled_boxes(
            r,
            &options.parameters_and("xlab ylab main ylim col id"),
            y,
            Some(x),
            &numbered(y.len()),
        );
    }
    let (options, x, y) = (with_group_marks(options), x.reals()?, y.reals()?);
    let (cloud, groups) = (paired(&x, &y)?, members(r, options.get("groups"), x.len())?);
    open(r, &options, cloud)?;
    let labelled = layers(r, &options, cloud, names)?;
    if options.get("groups").is_some() {
        add_legend(r, &options, &groups, None)?;
    }
    let boxes = if options.get("boxplots").is_some() || groups.len() > 1 {
        options.text("boxplots").unwrap_or("")
    } else {
        "xy"
    };
    for (axis, values) in [('x', cloud.x), ('y', cloud.y)].into_iter().filter(|(axis, _)| boxes.contains(*axis)) {
        marginal_box(r, values, axis == 'x', options.text("log").unwrap_or(""))?;
    }
    Ok(labelled)
}

/// Without a `place`, the legend goes just above the plot.
fn add_legend(r: &Interp, options: &Options, groups: &[(Text, Positions)], place: Option<&str>) -> Result<()> {
    let Some(settings) = feature(options, "legend", true) else { return Ok(()) };
    let each = |name: &str| {
        crate::value::concatenate(&(0..groups.len()).filter_map(|at| options.item(name, at)).collect::<Vec<_>>())
    };
    let mut key = Options::default().with("legend", groups.iter().map(|(name, _)| name.clone()).collect::<Value>());
    key = key
        .with("col", each("col")?)
        .with("pch", each("pch")?)
        .with("bty", "n")
        .with("title", settings.get("title").or(options.get("key")));
    if settings.get("coords").is_none() && place.is_none() {
        key = key.with("inset", [0.0, 1.0]).with("horiz", true).with("xpd", Value::NA).with("title.adj", 0);
    }
    key.call(
        r,
        "legend",
        args![settings.get("coords").cloned().unwrap_or_else(|| place.unwrap_or("bottomleft").into())],
    )
    .map(drop)
}

/// Draws the points, lines, smooths and ellipses of each group, and gives the rows that it labels.
fn layers(r: &Interp, options: &Options, cloud: Cloud, names: &[Text]) -> Result {
    let groups = members(r, options.get("groups"), cloud.x.len())?;
    let (labels, is_apart) =
        (Labels::new(r, feature(options, "id", false), names, &["mahal"])?, options.flag("by.groups", true));
    let jitter = feature(options, "jitter", false).unwrap_or_default();
    let shaken = |values: &[f64], axis: &str| match jitter.get(axis) {
        Some(factor) => r.call("jitter", args![values, factor])?.into_reals(),
        None => Ok(values.to_vec()),
    };
    let (shown_x, shown_y, mut labelled) = (shaken(cloud.x, "x")?, shaken(cloud.y, "y")?, Vec::new());
    for (at, (_, rows)) in groups.iter().enumerate() {
        let marks = options.for_item("col pch", at);
        if options.flag("plot.points", true) {
            points(r, &marks, Cloud { x: &rows.gather(&shown_x), y: &rows.gather(&shown_y) })?;
        }
        let (own, labels) = (Cloud { x: &rows.gather(cloud.x), y: &rows.gather(cloud.y) }, labels.on_rows(rows));
        if is_apart {
            summaries(r, &marks, own, groups.len() == 1)?;
        }
        let [x, y] = rescaled(own, options.text("log").unwrap_or(""), f64::ln);
        let mut chosen = labels.choose(Cloud { x: &x, y: &y })?;
        labels.write(r, own, &chosen)?;
        chosen.sort_unstable();
        labelled.push(labels.named(&chosen));
    }
    if !is_apart {
        summaries(r, &options.for_item("col", 0), cloud, true)?;
    }
    let all = crate::value::concatenate(&labelled)?;
    if all.is_empty() { Ok(all) } else { r.call("sort", args![all]) }
}

fn summaries(r: &Interp, options: &Options, cloud: Cloud, with_spread: bool) -> Result<()> {
    let (log, pen) = (options.text("log").unwrap_or(""), Options::default().with("col", options.get("col")));
    let [x, y] = rescaled(cloud, log, f64::ln);
    let straight = Cloud { x: &x, y: &y };
    if complete(straight).len() < 2 {
        return Ok(());
    }
    add_smooth(r, options, &pen, cloud, with_spread)?;
    if let Some(settings) = feature(options, "regLine", true) {
        let is_robust = settings
            .get("method")
            .is_some_and(|method| matches!(method, Value::Builtin(fitter) if fitter.name == "rlm"));
        let ([intercept, slope], ends) = (line_through(r, straight, is_robust)?, finite_range(straight.x));
        let [x, y] = rescaled(Cloud { x: &ends, y: &ends.map(|end| intercept + slope * end) }, log, f64::exp);
        let line = Cloud { x: &x, y: &y };
        line.draw(r, "lines", &settings.parameters_and("col lty lwd").or("col", pen.get("col")).or("lwd", 2))?;
    }
    add_ellipses(r, options, &pen, cloud)
}

/// A slim box plot in the top or the right margin.
fn marginal_box(r: &Interp, values: &[f64], is_across: bool, log: &str) -> Result<()> {
    let (summary, limits) = (r.call("boxplot.stats", args![values])?, r.call("par", args!["usr"])?.into_reals()?);
    let (marks, inches) = (summary.require("stats")?.reals()?, r.call("par", args!["pin"])?.into_reals()?);
    let (axis, side) = if is_across { ('y', 1) } else { ('x', 0) };
    let outside = |distance: f64| {
        let place = limits[2 * side + 1] + (limits[2 * side + 1] - limits[2 * side]) * distance / inches[side];
        Value::from(if log.contains(axis) { 10f64.powf(place) } else { place })
    };
    let draw = |function: &str, corners: &[(Value, Value)]| {
        let ordered = corners.iter().flat_map(|(along, out)| if is_across { [along, out] } else { [out, along] });
        r.call(function, ordered.map(Arg::new).chain(args!["xpd" => Value::NA])).map(drop)
    };
    let (near, middle, far, outliers) = (outside(0.05), outside(0.12), outside(0.19), summary.require("out")?);
    draw("rect", &[(marks[1].into(), near.clone()), (marks[3].into(), far.clone())])?;
    draw("segments", &[(marks[2].into(), near), (marks[2].into(), far)])?;
    draw("segments", &[([marks[0], marks[3]].into(), middle.clone()), ([marks[1], marks[4]].into(), middle.clone())])?;
    draw("points", &[(outliers.clone(), r.call("rep", args![middle, outliers.len()])?)])
}

fn matrix(r: &Interp, args: &mut Args) -> Result {
    let (x, options) = (r.call("as.data.frame", args![args.value("x")?])?, Options::all(args).without("x"));
    let table = r.call("data.matrix", args![&x])?;
    let first = table.subset(&[Value::Missing, 1.into()], true)?;
    let settings: Vec<Arg> =
        options.clone().with("names", x.row_names()).with("first", first).iter().cloned().collect();
    let variables = Record::new().with("draw", r.builtin(".scatterPanel")).with("settings", Arg::to_list(&settings));
    let panel = closure(r, "function(x, y = NULL, ...) draw(x, y, settings)", variables)?;
    let page = options.parameters_and("main cex.labels row1attop gap").with("panel", &panel).with("diag.panel", panel);
    let page = options.get("var.labels").into_iter().fold(page, |page, labels| page.with("labels", labels));
    page.call(r, "pairs", args![table])
}

fn panel(r: &Interp, args: &mut Args) -> Result {
    let (options, x) = (with_group_marks(&Arg::from_list(args.value("settings")?).into()), args.reals("x")?);
    if let Some(y) = args.optional("y")? {
        let names = options
            .get("names")
            .map_or_else(|| Ok(numbered(x.len())), |names| names.texts().map(|names| names.to_vec()))?;
        return layers(r, &options, paired(&x, &y.reals()?)?, &names);
    }
    let groups = members(r, options.get("groups"), x.len())?;
    let samples = groups
        .iter()
        .map(|(_, rows)| rows.gather(&x).into_iter().filter(|value| value.is_finite()).collect::<Vec<_>>());
    let density = |(at, sample): (usize, Vec<f64>)| Ok((at, r.call("density", args![sample])?));
    let curves: Vec<(usize, Value)> =
        samples.enumerate().filter(|(_, sample)| sample.len() > 1).map(density).collect::<Result<_>>()?;
    if feature(&options, "diagonal", true).is_some() && !curves.is_empty() {
        let heights = curves.iter().map(|(_, curve)| curve.dollar("y")?.into_reals()).collect::<Result<Vec<_>>>()?;
        let limits = r.call("par", args!["usr"])?.into_reals()?;
        r.call("par", args!["usr" => [limits[0], limits[1], 0.0, 1.5 * finite_range(heights.iter().flatten())[1]]])?;
        for (at, curve) in &curves {
            r.call("lines", args![curve, "col" => options.item("col", *at), "lwd" => 2])?;
        }
        r.call("rug", args![&x[..]])?;
    }
    let is_first =
        options.reals("first")?.iter().map(|value| value.to_bits()).eq(x.iter().map(|value| value.to_bits()));
    if groups.len() > 1 && is_first {
        add_legend(r, &options, &groups, Some("topright"))?;
    }
    Ok(Value::Null)
}
