//! Box plots.

use super::Options;
use super::axes::{axis, frame};
use super::brushes::{Brushes, cycled, draw};
use super::formulas::Variables;
use super::window::{annotate, begin, oriented};
use crate::canvas::{Cap, Pen, Side};
use crate::eval::prelude::*;
use crate::packages::grdevices::{BoxSummary, finite_range};

declare!(
    builtin(
        "boxplot",
        "x, ..., range = 1.5, width = NULL, varwidth = FALSE, notch = FALSE, outline = TRUE, names, plot = TRUE, \
         border, col = \"lightgray\", log = \"\", pars, ann, horizontal = FALSE, add = FALSE, at = NULL",
        boxplot
    )
    .generic()
    .help("Draws a box and whiskers for each group.", "boxplot(len ~ dose, ToothGrowth)"),
    builtin("boxplot.matrix", "x, use.cols = TRUE, ...", |r, args| {
        let table = if args.flag("use.cols")? { args.take("x")? } else { r.call("t", args![args.value("x")?])? };
        let groups = r.call("split", args![table.clone().without_attributes(), r.call("col", args![&table])?])?;
        Options::dots(args).or("names", table.column_names()).call(r, "boxplot", args![groups])
    })
    .invisible(),
    builtin(
        "boxplot.formula",
        "formula, data = NULL, ..., subset, na.action = NULL, drop = FALSE, sep = \".\", lex.order = FALSE",
        from_formula
    )
    .lazy("subset ...")
    .transparent(),
    builtin("bxp", "z, ...", |r, args| draw_boxes(r, args.value("z")?, &Options::dots(args)))
        .invisible()
        .help("Draws box plots from their summary.", "bxp(boxplot(len ~ dose, ToothGrowth, plot = FALSE))"),
);

fn from_formula(r: &Interp, args: &mut Args) -> Result {
    let variables = Variables::of(r, args, "formula")?;
    let how = Options::default()
        .with("drop", args.flag("drop")?)
        .with("sep", args.text("sep")?)
        .with("lex.order", args.flag("lex.order")?);
    let factors: Vec<&str> = variables.predictors.iter().map(|(name, _)| name.as_str()).collect();
    let [groups, values] = oriented(["xlab", "ylab"], variables.options.flag("horizontal", false));
    let options = variables
        .options
        .clone()
        .unless_given(groups, factors.join(" : "))
        .unless_given(values, &variables.require_response()?.0);
    options.call(r, "boxplot", args![variables.groups(r, &how)?])
}

fn boxplot(r: &Interp, args: &mut Args) -> Result {
    let (x, options) = (args.value("x")?, Options::all(args));
    let others = args.dots().iter().filter(|arg| arg.name.is_none()).map(|arg| arg.value.clone());
    let groups = if x.is_list() { x.clone() } else { Value::list(std::iter::once(x.clone()).chain(others)) };
    if groups.is_empty() {
        bail!("invalid first argument");
    }
    let numbered: Value = (1..=groups.len()).map(Text::from).collect();
    let names = options.get("names").or(groups.names_value()).unwrap_or(&numbered);
    let reach = args.real("range")?;
    let summaries = groups.items().iter().map(|group| BoxSummary::of(group, reach)).collect::<Result<Vec<_>>>()?;
    let outliers = summaries.iter().map(|summary| summary.outliers.clone()).filter(|outliers| !outliers.is_empty());
    let outliers = r.call(
        "c",
        std::iter::once(Value::from(Vec::<f64>::new())).chain(outliers).map(Arg::new).collect::<Vec<Arg>>(),
    )?;
    let owners = summaries
        .iter()
        .zip(1..)
        .flat_map(|(summary, group)| std::iter::repeat_n(f64::from(group), summary.outliers.len()));
    let result = Record::new()
        .with(
            "stats",
            Value::matrix(
                summaries.iter().flat_map(|summary| summary.stats.clone()).collect::<Value>(),
                5,
                groups.len(),
            ),
        )
        .with("n", summaries.iter().map(|summary| summary.count as f64).collect::<Value>())
        .with(
            "conf",
            Value::matrix(summaries.iter().flat_map(|summary| summary.notch).collect::<Value>(), 2, groups.len()),
        )
        .with("out", outliers)
        .with("group", owners.collect::<Value>())
        .with("names", names)
        .build();
    if !args.flag("plot")? {
        return Ok(result);
    }
    draw_boxes(r, &result, &options.or("boxfill", args.value("col")?))?;
    args.invisibly(result)
}

/// The brushes for one part of a box, such as `whisk`, from arguments such as `whisklty`.
fn part(r: &Interp, options: &Options, name: &str, usual: Options) -> Result<Brushes> {
    let general = ["lty", "lwd", "pch", "cex", "bg"].into_iter().fold(usual, |look, property| {
        options.get(property).into_iter().fold(look, |look, value| look.with(property, value))
    });
    let look = ["lty", "lwd", "pch", "cex", "bg", "col"].into_iter().fold(
        general.with("col", options.get("border")),
        |look, property| {
            options.get(&format!("{name}{property}")).into_iter().fold(look, |look, value| look.with(property, value))
        },
    );
    match name {
        "box" => Brushes::new(r, &look.clone().with("border", look.get("col")).with("col", options.get("boxfill"))),
        _ => Brushes::new(r, &look),
    }
}

/// Half the width of each box.
fn half_widths(options: &Options, counts: &[f64], places: &[f64]) -> Result<Vec<f64>> {
    let mut shares = options.reals("width")?;
    if shares.is_empty() {
        let is_varied = options.flag("varwidth", false);
        shares = counts.iter().map(|count| if is_varied { count.sqrt() } else { 1.0 }).collect();
    }
    let (widest, scales) = (finite_range(&shares)[1], options.reals("boxwex")?);
    let alone = if places.len() == 1 && options.get("width").is_none() { 0.5 } else { 1.0 };
    Ok((0..places.len())
        .map(|at| alone * cycled(&scales, at).unwrap_or(0.8) * cycled(&shares, at).unwrap_or(1.0) / widest / 2.0)
        .collect())
}

fn draw_boxes(r: &Interp, summary: &Value, options: &Options) -> Result {
    let listed = Arg::from_list(options.get("pars").unwrap_or(&Value::Null));
    let options = listed.iter().fold(options.clone(), |options, arg| options.or(arg.label(), &arg.value));
    let field = |name| summary.field(name).unwrap_or(&Value::Null).reals();
    let (stats, notches, outliers, owners) = (field("stats")?, field("conf")?, field("out")?, field("group")?);
    let (stats, lying) = (stats.as_chunks::<5>().0, options.flag("horizontal", false));
    let places = options.get("at").cloned().unwrap_or_else(|| Value::range(1, stats.len()));
    if places.len() != stats.len() {
        bail!("'at' must have same length as 'z$n', i.e. {}", stats.len());
    }
    let (at, notches) = (places.reals()?, if options.flag("notch", false) { &notches[..] } else { &[] });
    let outliers = if options.flag("outline", true) { &outliers[..] } else { &[] };
    let ([first, last], [across, up]) = (finite_range(at.iter()), oriented(["xlim", "ylim"], lying));
    let window = options.clone().with(across, options.get("xlim")).with(up, options.get("ylim"));
    begin(
        r,
        &window,
        oriented(
            [[first - 0.5, last + 0.5], finite_range(stats.as_flattened().iter().chain(notches).chain(outliers))],
            lying,
        ),
    )?;
    let (halves, none) = (half_widths(&options, &field("n")?, &at)?, Options::default);
    let (body, median) = (
        part(r, &options, "box", none())?,
        part(r, &options.without("lwd pch"), "med", none().with("lwd", 3.0 * options.real("lwd", 1.0)))?,
    );
    let (whisker, staple, out) = (
        part(r, &options, "whisk", none().with("lty", 2))?,
        part(r, &options, "staple", none())?,
        part(r, &options, "out", none())?,
    );
    draw(r, &options.parameters_and(""), |canvas, _| {
        let view = (canvas.regions.plot, canvas.scales);
        let place = |along: f64, value: f64| {
            let [x, y] = oriented([along, value], lying);
            view.0.at(view.1[0].share(x), view.1[1].share(y))
        };
        for (group, (&[low, lower, middle, upper, high], (&centre, half))) in
            stats.iter().zip(at.iter().zip(halves)).enumerate()
        {
            let (waist, [below, above]) = match notches.as_chunks::<2>().0.get(group) {
                Some(&notch) => (half * options.real("notch.frac", 0.5), notch),
                None => (half, [middle; 2]),
            };
            let side = [(half, lower), (half, below), (waist, middle), (half, above), (half, upper)];
            let outline = side
                .iter()
                .map(|&(out, value)| place(centre + out, value))
                .chain(side.iter().rev().map(|&(out, value)| place(centre - out, value)));
            let mut outline: Vec<_> = outline.collect();
            if notches.is_empty() {
                outline = vec![outline[0], outline[4], outline[5], outline[9]];
            }
            body.shape(canvas, group, &outline);
            canvas.line(
                &[place(centre - waist, middle), place(centre + waist, middle)],
                Pen { cap: Cap::Butt, ..median.pen(group) },
            );
            for (end, hinge) in [(low, lower), (high, upper)] {
                let reach = half * options.real("staplewex", 0.5);
                canvas.line(&[place(centre, end), place(centre, hinge)], whisker.pen(group));
                canvas.line(&[place(centre - reach, end), place(centre + reach, end)], staple.pen(group));
            }
            for (&value, _) in outliers.iter().zip(owners.iter()).filter(|(_, owner)| **owner == (group + 1) as f64) {
                out.mark(canvas, group, place(centre, value));
            }
        }
    })?;
    let ([name_side, value_side], axes) = (oriented([Side::Bottom, Side::Left], lying), options.flag("axes", true));
    if axes && options.flag("show.names", stats.len() > 1) {
        axis(r, name_side, &options.parameters_and("").with("at", &places).with("labels", summary.field("names")))?;
    }
    if axes {
        axis(r, value_side, &options.parameters_and(""))?;
    }
    if options.flag("frame.plot", axes) {
        frame(r, &options)?;
    }
    annotate(r, &options.clone().or("ann", options.flag("add", false).then_some(false)))?;
    Ok(places.clone())
}
