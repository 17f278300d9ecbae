//! Histograms.

use super::Options;
use super::shapes::rectangles;
use super::window::{begin, finish};
use crate::eval::prelude::*;
use crate::numeric::descriptive::median;
use crate::numeric::pretty;
use crate::packages::grdevices::{class_count, finite_range};

const MOST_CLASSES: f64 = 1e6;

declare!(
    builtin(
        "hist",
        "x, breaks = \"Sturges\", freq = NULL, probability = !freq, include.lowest = TRUE, right = TRUE, \
         fuzz = 1e-07, density = NULL, angle = 45, col = \"lightgray\", border = NULL, main, xlim, ylim = NULL, \
         xlab, ylab, axes = TRUE, plot = TRUE, labels = FALSE, nclass = NULL, warn.unused = TRUE, ...",
        hist
    )
    .generic()
    .help("Counts values in classes and draws the histogram.", "hist(precip)$counts"),
    builtin(
        "plot.histogram",
        "x, freq, density = NULL, angle = 45, col = \"lightgray\", border = NULL, lty = NULL, main, sub = NULL, \
         xlab, ylab, xlim, ylim = NULL, axes = TRUE, labels = FALSE, add = FALSE, ann = TRUE, ...",
        |r, args| {
            let options = Options::checked(args).or("add", args.name() == "lines.histogram");
            draw(r, args.value("x")?, &options, Value::Null).map(|()| Value::Null)
        }
    )
    .also("lines.histogram")
    .invisible(),
    builtin(
        "hist.Date",
        "x, breaks, ..., xlab, plot = TRUE, freq = FALSE, start.on.monday = TRUE, format, right = TRUE",
        of_dates
    )
    .also("hist.POSIXt")
    .lacks("format"),
);
fn hist(r: &Interp, args: &mut Args) -> Result {
    let given = args.value("x")?;
    if !given.is_numeric() || given.is_factor() {
        bail!("'x' must be numeric");
    }
    let x: Vec<f64> = given.reals()?.iter().copied().filter(|value| value.is_finite()).collect();
    let breaks = breaks(r, args, &x)?;
    let edges = breaks.reals()?;
    let widths: Vec<f64> = edges.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let counts = counts(args, &x, &edges, &widths)?;
    let [narrowest, widest] = finite_range(&widths);
    let histogram = Record::new()
        .with("breaks", &breaks)
        .with("counts", &counts[..])
        .with(
            "density",
            counts
                .iter()
                .zip(&widths)
                .map(|(&count, width)| f64::from(count) / (x.len() as f64 * width))
                .collect::<Value>(),
        )
        .with("mids", edges.windows(2).map(|pair| 0.5 * (pair[0] + pair[1])).collect::<Value>())
        .with("xname", args.label("x"))
        .with("equidist", widest - narrowest < 1e-7 * (edges[widths.len()] - edges[0]))
        .class("histogram");
    let options =
        Options::checked(args).or("freq", args.given("probability").and_then(Value::as_flag).map(|scaled| !scaled));
    if !args.flag("plot")? {
        return Ok(histogram);
    }
    draw(r, &histogram, &options, given.clone())?;
    args.invisibly(histogram)
}

fn of_dates(r: &Interp, args: &mut Args) -> Result {
    let (x, mut breaks) = (r.call("c", args![args.value("x")?])?, args.value("breaks")?.clone());
    let dates = if x.inherits("Date") { x } else { r.call("as.POSIXct", args![x])? };
    if let Some(unit) = breaks.as_str().map(Text::from) {
        breaks = periods(r, &dates, &unit, args.flag("start.on.monday")?, args.flag("right")?)?.into();
    }
    let counting = args![dates.clone().without_attributes(), "breaks" => breaks.without_attributes(), "right" => args.flag("right")?, "plot" => false];
    let mut histogram = r.call_default("hist", counting)?;
    histogram.assign_field("xname", args.label("x"))?;
    // Months and years count as equally long.
    histogram.assign_field("equidist", true)?;
    if args.flag("plot")? {
        draw(r, &histogram, &Options::checked(args).or("freq", false), dates)?;
    }
    args.invisibly(histogram)
}

/// The edges of the days, weeks or other periods that cover the dates.
fn periods(r: &Interp, dates: &Value, unit: &str, from_monday: bool, closed_right: bool) -> Result<Vec<f64>> {
    let periods = r.call("cut", args![dates, unit, "start.on.monday" => from_monday])?;
    let Some(first) = periods.levels().first() else { bail!("there are no dates to count") };
    let (start, day) = match dates.inherits("Date") {
        true => (r.call("as.Date", args![first])?, 1.0),
        false => (r.call("as.POSIXct", args![first, "tz" => dates.attr("tzone").unwrap_or(&"".into())])?, 86_400.0),
    };
    let count = periods.levels().len() + 1;
    let mut edges = r.call("seq", args![start, "by" => unit, "length.out" => count])?.into_reals()?;
    if closed_right && ["months", "quarters", "years"].iter().any(|long| unit.len() > 1 && long.starts_with(unit)) {
        // Times on the last day lie after its start.
        edges.iter_mut().take(count - usize::from(day > 1.0)).for_each(|edge| *edge -= day);
    }
    if count > 2 && edges[count - 2] >= finite_range(dates.reals()?.iter())[1] {
        edges.pop();
    }
    Ok(edges)
}

fn breaks(r: &Interp, args: &Args, x: &[f64]) -> Result {
    let mut wanted = args.optional("nclass")?.filter(|_| !args.has("breaks")).unwrap_or(args.value("breaks")?).clone();
    if wanted.len() == 1 && wanted.is_numeric() && wanted.as_real() > Some(MOST_CLASSES) {
        bail!("invalid number of 'breaks': it must be at most {MOST_CLASSES}");
    } else if wanted.is_function() {
        wanted = r.apply(&wanted, args![x])?;
    } else if let Some(rule) = wanted.as_str().map(str::to_lowercase) {
        let Some(rule) =
            ["sturges", "freedman-diaconis", "fd", "scott"].into_iter().find(|known| known.starts_with(&rule))
        else {
            bail!("'arg' should be one of ‘sturges’, ‘freedman-diaconis’, ‘fd’, ‘scott’");
        };
        wanted = class_count(x, rule).into();
    }
    let mut numbers = wanted.reals()?.into_owned();
    match numbers[..] {
        _ if numbers.iter().any(|number| number.is_nan()) => bail!("invalid number of 'breaks'"),
        [_, _, ..] if numbers.is_sorted() && !wanted.is_object() => Ok(wanted.without_attributes()),
        [_, _, ..] => {
            numbers.sort_by(f64::total_cmp);
            Ok(numbers.into())
        }
        [count] if count >= 1.0 && !x.is_empty() => {
            let [low, high] = finite_range(x);
            Ok(pretty::pretty(
                low,
                high,
                &pretty::Options { min_intervals: 1, ..pretty::Options::new(count.min(MOST_CLASSES) as usize) },
            )
            .into())
        }
        _ => bail!("invalid number of 'breaks'"),
    }
}

fn counts(args: &Args, x: &[f64], edges: &[f64], widths: &[f64]) -> Result<Vec<i32>> {
    let (right, includes_end, [low, high]) = (args.flag("right")?, args.flag("include.lowest")?, finite_range(x));
    // The edges move a little, so that a value that is on one but for rounding falls on its closed side.
    let scale = match edges.len() {
        ..=3 => (high - low).max(0.0),
        4 | 5 => finite_range(widths.iter().filter(|&&width| width > 0.0))[0],
        _ => median(widths),
    };
    let (shift, open_end) =
        (args.real("fuzz")? * if right { scale } else { -scale }, if right { 0 } else { widths.len() });
    let moved = |(at, edge): (usize, &f64)| if at == open_end && includes_end { edge - shift } else { edge + shift };
    let (edges, mut counts): (Vec<f64>, _) = (edges.iter().enumerate().map(moved).collect(), vec![0; widths.len()]);
    for &value in x {
        let above = edges.partition_point(|&edge| if right { edge < value } else { edge <= value });
        let above = if includes_end && value == edges[open_end] { open_end.max(1) } else { above };
        match above.checked_sub(1).and_then(|class| counts.get_mut(class)) {
            Some(count) => *count += 1,
            None => bail!("some 'x' not counted; maybe 'breaks' do not span range of 'x'"),
        }
    }
    Ok(counts)
}

fn draw(r: &Interp, histogram: &Value, options: &Options, source: Value) -> Result<()> {
    let is_even = histogram.field("equidist").is_none_or(Value::is_true);
    let shows_counts = options.flag("freq", is_even);
    if shows_counts && !is_even {
        warn("the AREAS in the plot are wrong -- rather use 'freq = FALSE'");
    }
    let (edges, heights) =
        (histogram.require("breaks")?.reals()?, histogram.require(if shows_counts { "counts" } else { "density" })?);
    let (name, tops) = (histogram.field("xname").and_then(Value::as_str).unwrap_or(""), heights.reals()?);
    let options = options
        .clone()
        .unless_given("main", format!("Histogram of {name}"))
        .unless_given("xlab", name)
        .or("frame.plot", false);
    let options = options
        .unless_given("ylab", if shows_counts { "Frequency" } else { "Density" })
        .unless_given("col", "lightgray");
    begin(r, &options, [finite_range(edges.iter()), finite_range(tops.iter().chain(&[0.0]))])?;
    if !options.flag("add", false) {
        finish(r, &options, &[source, Value::Null])?;
    }
    let bars: Vec<[f64; 4]> =
        edges.windows(2).zip(tops.iter()).map(|(pair, &top)| [pair[0], 0.0, pair[1], top]).collect();
    rectangles(r, &options.parameters_and("col border density angle lty"), &bars)?;
    if let Some(labels) = options.get("labels").filter(|labels| !labels.is_false()) {
        let labels = if labels.is_true() { r.call("round", args![heights, 3])? } else { labels.clone() };
        r.call(
            "text",
            args![histogram.require("mids")?, heights, "labels" => labels, "adj" => [0.5, -0.5], "xpd" => true],
        )?;
    }
    Ok(())
}
