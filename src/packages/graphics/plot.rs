//! `plot`, and its methods for factors, tables and data frames.

use super::Options;
use super::axes::axis;
use super::points::series;
use super::window::{begin, finish};
use crate::canvas::Side;
use crate::eval::prelude::*;
use crate::packages::grdevices::{Coordinates, finite_range};

declare!(
    builtin(
        "plot",
        "x, y = NULL, type = \"p\", xlim = NULL, ylim = NULL, log = \"\", main = NULL, sub = NULL, xlab = NULL, \
         ylab = NULL, ann = par(\"ann\"), axes = TRUE, frame.plot = axes, panel.first = NULL, panel.last = NULL, \
         asp = NA, xgap.axis = NA, ygap.axis = NA, ...",
        |r, args| scatter(r, &Options::checked(args), Coordinates::of(r, args)?).map(|()| Value::Null)
    )
    .generic()
    .lazy("type main sub xlab ylab panel.first panel.last")
    .invisible()
    .help(
        "Draws a scatter plot, or whatever suits the class of x.",
        "plot(dist ~ speed, cars, main = \"Stopping distance\")"
    )
);

/// A whole new plot of points.
pub fn scatter(r: &Interp, options: &Options, mut points: Coordinates) -> Result<()> {
    points.omit_for_log(options.text("log").unwrap_or(""));
    let mut options = options.without("add");
    begin(r, &options, [finite_range(&points.x), finite_range(&points.y)])?;
    // These wait for the new figure, because scripts draw with them: `plot(x, y, abline(fit))`.
    for name in ["panel.first", "type", "main", "sub", "xlab", "ylab"] {
        if let Some(value) = options.get(name).map(|code| r.force(code)).transpose()? {
            options = options.with(name, value);
        }
    }
    let [xlab, ylab] = points.labels;
    let options = options.or("xlab", xlab).or("ylab", ylab);
    series(r, &options, &points.x, &points.y)?;
    options.get("panel.last").map(|code| r.force(code)).transpose()?;
    finish(r, &options, &points.sources)
}

declare!(
    builtin("plot.factor", "x, y, legend.text = NULL, ...", plot_factor).invisible(),
    builtin("plot.data.frame", "x, ...", plot_data_frame).invisible(),
    builtin("plot.table", "x, type = \"h\", ylim, lwd = 2, xlab = NULL, ylab = NULL, frame.plot, ...", plot_table)
        .invisible(),
    builtin("lines.table", "x, y = NULL, type = \"h\", lwd = 2, ...", |r, args| {
        let (x, options) = (args.value("x")?, Options::checked(args).or("type", "h").or("lwd", 2.0));
        match args.optional("y")? {
            Some(y) => series(r, &options, &x.reals()?, &y.reals()?),
            None => series(r, &options, &table_places(x).unwrap_or_else(|places| places), &x.reals()?),
        }
        .map(|()| Value::Null)
    })
    .also("points.table")
    .invisible(),
);

fn plot_factor(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let Some(y) = args.optional("y")? else {
        return Options::dots(args).call(r, "barplot", args![r.call("table", args![x])?]);
    };
    let options = Options::dots(args).or("xlab", "x").or("ylab", "y");
    if y.is_factor() {
        return options.with("yaxlabels", args.given("legend.text")).call(r, "spineplot", args![x, y]);
    }
    if y.len() != x.len() {
        bail!("variable lengths differ (found for 'x')");
    }
    options.call(r, "boxplot", args![r.call("split", args![y, x])?])
}

fn plot_data_frame(r: &Interp, args: &mut Args) -> Result {
    let table = args.value("x")?;
    let as_drawn = |column: &Value| if column.is_text() { r.call("factor", args![column]) } else { Ok(column.clone()) };
    match (table.items(), table.names().unwrap_or_default()) {
        ([only], _) if only.is_numeric() && !only.is_object() => Options::dots(args).call(r, "stripchart", args![only]),
        ([only], _) => Options::dots(args).call(r, "plot", args![as_drawn(only)?]),
        ([x, y], [xlab, ylab]) => {
            Options::dots(args).or("xlab", xlab).or("ylab", ylab).call(r, "plot", args![as_drawn(x)?, as_drawn(y)?])
        }
        _ => Options::dots(args).call(r, "pairs", args![r.call("data.matrix", args![table])?]),
    }
}

/// The numbers that name the cells of a table; if they are not numbers, the positions.
fn table_places(table: &Value) -> Result<Vec<f64>, Vec<f64>> {
    let numbers = table.dimnames_at(0).and_then(|names| names.strings().iter().map(|name| name.parse().ok()).collect());
    numbers.ok_or_else(|| (1..=table.len()).map(|at| at as f64).collect())
}

fn plot_table(r: &Interp, args: &mut Args) -> Result {
    let (table, options) = (args.value("x")?, Options::all(args).without("x"));
    if table.dim().is_some_and(|extents| extents.len() > 1) {
        return options.unless_given("main", args.label("x")).call(r, "mosaicplot", args![table]);
    }
    let (places, counts) = (table_places(table), table.reals()?);
    let variable = table.attr("dimnames").and_then(Value::names_value);
    let options = options
        .or("type", "h")
        .or("lwd", 2.0)
        .or("ylim", [0.0, finite_range(counts.iter())[1]])
        .or("frame.plot", places.is_ok());
    let (options, places) = (
        options.or("xlab", variable).or("xlab", "").or("ylab", args.label("x")),
        places.unwrap_or_else(|places| places),
    );
    options.clone().with("xaxt", "n").call(r, "plot", args![&places[..], &counts[..]])?;
    if options.flag("axes", true) {
        axis(r, Side::Bottom, &options.parameters_and("").with("at", places).with("labels", table.dimnames_at(0)))?;
    }
    Ok(Value::Null)
}
