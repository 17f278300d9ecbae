//! Plots of single values along one axis: strip charts and Cleveland's dot charts.

use super::axes::{axis, frame};
use super::formulas::Variables;
use super::points::series;
use super::window::{annotate, begin, oriented};
use super::{Options, with_par};
use crate::canvas::Side;
use crate::eval::prelude::*;
use crate::packages::grdevices::{finite_range, with_canvas};

declare!(
    builtin(
        "stripchart",
        "x, method = \"overplot\", jitter = 0.1, offset = 1/3, vertical = FALSE, group.names, add = FALSE, \
         at = NULL, xlim = NULL, ylim = NULL, ylab = NULL, xlab = NULL, dlab = \"\", glab = \"\", log = \"\", \
         pch = 0, col, cex, axes = TRUE, frame.plot = axes, ...",
        stripchart
    )
    .generic()
    .invisible()
    .help("Plots each group's values along a line.", "stripchart(len ~ dose, ToothGrowth, method = \"stack\")"),
    builtin("stripchart.formula", "x, data = NULL, ..., subset, na.action = NULL", |r, args| {
        let variables = Variables::of(r, args, "x")?;
        let options = variables.options.clone().or("dlab", &variables.require_response()?.0);
        options.call(r, "stripchart", args![variables.groups(r, &Options::default())?])
    })
    .lazy("subset ...")
    .invisible(),
    builtin(
        "dotchart",
        "x, labels = NULL, groups = NULL, gdata = NULL, offset = 1/8, ann, xaxt, frame.plot = TRUE, log = \"\", cex, \
         pt.cex, pch = 21, gpch = 21, bg, color, gcolor, lcolor = \"gray\", xlim, main = NULL, xlab = NULL, \
         ylab = NULL, ...",
        dotchart
    )
    .invisible()
    .help("Draws a dot chart.", "dotchart(VADeaths)"),
);

fn stripchart(r: &Interp, args: &mut Args) -> Result {
    let (given, method) = (args.value("x")?, args.choice_of("method", &["overplot", "jitter", "stack"])?);
    let groups = if given.is_list() { given.items() } else { std::slice::from_ref(given) };
    let groups = groups.iter().map(|group| group.clone().into_reals()).collect::<Result<Vec<_>>>()?;
    let (upright, jitter) = (args.flag("vertical")?, args.real("jitter")?);
    let [value_title, group_title] = oriented(["xlab", "ylab"], upright);
    let options = Options::checked(args).or("pch", 0).or("at", Value::range(1, groups.len()));
    let options = options.or(value_title, args.value("dlab")?).or(group_title, args.value("glab")?);
    let places = options.reals("at")?;
    if places.len() != groups.len() {
        bail!("'at' must have length equal to the number {} of groups", groups.len());
    }
    let [first, last] = [1.0, groups.len() as f64];
    let band = match method {
        "jitter" if groups.len() == 1 => [first - 5.0 * jitter, last + 5.0 * jitter],
        "jitter" => [first - 2.0 * jitter, last + 2.0 * jitter],
        "stack" => [first, last + if groups.len() == 1 { 1.0 } else { 0.5 }],
        _ => [first, last],
    };
    begin(r, &options, oriented([finite_range(groups.iter().flatten()), band], upright))?;
    let character = with_canvas(r, |canvas| canvas.user_size(canvas.character()))?;
    let step = args.real("offset")? * options.real("cex", 1.0) * if upright { character.x } else { character.y };
    for (at, (mut values, place)) in groups.into_iter().zip(&places).enumerate() {
        let shifts = match method {
            "jitter" => r.call("runif", args![values.len(), -jitter, jitter])?.into_reals()?,
            "stack" => {
                values.sort_by(f64::total_cmp);
                values
                    .chunk_by(|a, b| a == b)
                    .flat_map(|tied| (0..tied.len()).map(|level| level as f64 * step))
                    .collect()
            }
            _ => vec![0.0; values.len()],
        };
        let [x, y] = oriented([values, shifts.iter().map(|shift| place + shift).collect()], upright);
        series(r, &options.for_item("col pch cex", at), &x, &y)?;
    }
    if options.flag("add", false) {
        return Ok(Value::Null);
    }
    let ([value_side, group_side], axes) = (oriented([Side::Bottom, Side::Left], upright), args.flag("axes")?);
    if axes {
        axis(r, value_side, &options.parameters_and(""))?;
    }
    if axes && places.len() > 1 {
        axis(
            r,
            group_side,
            &options.parameters_and("at").with("labels", options.get("group.names").or(given.names_value())),
        )?;
    }
    if args.flag("frame.plot")? {
        frame(r, &options)?;
    }
    annotate(r, &options).map(|()| Value::Null)
}

/// The height of each value, and of each group's heading. The first group is at the top.
fn dot_heights(count: usize, groups: Option<&Value>) -> Result<(Vec<f64>, Vec<f64>)> {
    let Some(groups) = groups else { return Ok(((1..=count).map(|at| at as f64).collect(), Vec::new())) };
    let (codes, mut heights, mut headings, mut height) = (groups.integers()?, vec![f64::NAN; count], Vec::new(), 0.0);
    for group in (1..=groups.levels().len() as i32).rev() {
        for (slot, _) in heights.iter_mut().zip(codes.iter()).filter(|(_, code)| **code == group) {
            height += 1.0;
            *slot = height;
        }
        headings.insert(0, height + 1.0);
        height += 2.0;
    }
    Ok((heights, headings))
}

fn dotchart(r: &Interp, args: &mut Args) -> Result {
    let (given, options) = (args.value("x")?, Options::checked(args));
    if !given.is_numeric() {
        bail!("'x' must be a numeric vector or matrix");
    }
    let (values, names) =
        (given.reals()?, Value::from(options.get("labels").or(given.dimnames_at(0)).or(given.names_value())));
    let groups = match options.get("groups") {
        Some(groups) => Some(r.call("as.factor", args![groups])?),
        None => given.is_matrix().then(|| r.call("col", args![given, "as.factor" => true])).transpose()?,
    };
    let (heights, headings) = dot_heights(values.len(), groups.as_ref())?;
    let (titles, size) = (
        Value::from(groups.as_ref().map(Value::levels)),
        options.real("cex", with_canvas(r, |canvas| canvas.style.magnification)?),
    );
    let width = |labels: &Value| {
        Ok::<_, Error>(finite_range(r.call("strwidth", args![labels, "inches"])?.reals()?.iter().chain(&[0.0]))[1])
    };
    with_par(r, args!["cex" => size, "yaxs" => "i"], || {
        let (mut margins, line) =
            with_canvas(r, |canvas| (canvas.regions.margins.inches(canvas.regions.line()), canvas.character().y))?;
        let (indent, widest) = (if titles.is_empty() { 0.0 } else { args.real("offset")? }, width(&names)?);
        let outermost = (widest + indent).max(width(&titles)?) + 0.1;
        margins[1] = margins[1].max(outermost + 0.1 + if options.get("ylab").is_some() { 1.5 * line } else { 0.1 });
        let before = r.call("par", args!["mar"])?;
        r.call("par", args!["mai" => margins])?;
        begin(
            r,
            &options,
            [finite_range(values.iter()), [0.0, finite_range(heights.iter().chain(&headings))[1] + 1.0]],
        )?;
        for (labels, places, inches, colour) in
            [(&names, &heights, outermost - indent, "color"), (&titles, &headings, outermost, "gcolor")]
        {
            let look =
                Options::default().with("col", options.get(colour)).with("cex", size).with("adj", 0.0).with("las", 2);
            if !labels.is_empty() {
                look.call(r, "mtext", args![labels, 2, "line" => inches / line, "at" => &places[..]])?;
            }
        }
        r.call("abline", args!["h" => &heights[..], "lty" => "dotted", "col" => args.value("lcolor")?])?;
        let look = options.parameters_and("bg").with("cex", options.real("pt.cex", size) / size).or("bg", "white");
        series(r, &look.clone().with("pch", args.value("pch")?).with("col", options.get("color")), &values, &heights)?;
        series(
            r,
            &look.with("pch", args.value("gpch")?).with("col", options.get("gcolor")),
            &options.reals("gdata")?,
            &headings,
        )?;
        axis(r, Side::Bottom, &options.parameters_and(""))?;
        if args.flag("frame.plot")? {
            frame(r, &options)?;
        }
        annotate(r, &options.without("ylab"))?;
        annotate(r, &options.parameters_and("ylab").with("line", outermost / line + 0.3))?;
        r.call("par", args!["mar" => before]).map(|_| Value::Null)
    })
}
