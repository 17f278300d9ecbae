//! Points, lines, segments, arrows and straight lines across a plot.

use super::Options;
use super::brushes::{Brushes, draw};
use crate::canvas::{Canvas, Point};
use crate::eval::prelude::*;
use crate::packages::grdevices::{Coordinates, positions};

/// Draws points in user coordinates as `type` says.
pub fn series(r: &Interp, options: &Options, x: &[f64], y: &[f64]) -> Result<()> {
    let written = options.text("type").unwrap_or("p");
    let Some(kind) = written.chars().next().filter(|&kind| "plobcsShn".contains(kind)) else {
        bail!("invalid plot type '{}'", written.chars().take(1).collect::<String>());
    };
    if written.len() > 1 {
        warn(format!("plot type '{written}' will be truncated to first character"));
    }
    draw(r, options, |canvas, brushes| {
        let points: Vec<Point> = x.iter().zip(y).map(|(&x, &y)| canvas.place(x, y)).collect();
        connect(canvas, brushes, kind, &points);
        for (at, &point) in points.iter().enumerate().filter(|(_, point)| "pob".contains(kind) && point.is_finite()) {
            brushes.mark(canvas, at, point);
        }
    })
}

fn connect(canvas: &mut Canvas, brushes: &Brushes, kind: char, points: &[Point]) {
    let (pen, pairs) = (brushes.pen(0), points.windows(2).map(|pair| (pair[0], pair[1])));
    match kind {
        'l' | 'o' => canvas.line(points, pen),
        'b' | 'c' => {
            for (from, to) in pairs {
                let gap = 0.5 * canvas.character().y / (to - from).length();
                if gap < 0.5 {
                    canvas.line(&[from.towards(to, gap), to.towards(from, gap)], pen);
                }
            }
        }
        's' | 'S' => {
            let corner = |a: Point, b: Point| if kind == 's' { Point::new(b.x, a.y) } else { Point::new(a.x, b.y) };
            let steps = pairs.flat_map(|(from, to)| [corner(from, to), to]);
            canvas.line(&points.iter().copied().take(1).chain(steps).collect::<Vec<_>>(), pen);
        }
        'h' => {
            let base = if canvas.scales[1].log { canvas.regions.plot.bottom } else { canvas.place(1.0, 0.0).y };
            for (at, &top) in points.iter().enumerate() {
                canvas.line(&[Point::new(top.x, base), top], brushes.pen(at));
            }
        }
        _ => {}
    }
}

declare!(
    builtin("points", "x, y = NULL, type = \"p\", ...", add_series)
        .generic()
        .invisible()
        .help("Adds points to a plot.", "plot(cars); points(15, 100, pch = 19)"),
    builtin("lines", "x, y = NULL, type = \"l\", ...", add_series)
        .generic()
        .invisible()
        .help("Adds a line through points to a plot.", "plot(cars); lines(c(5, 25), c(0, 100))"),
    builtin("plot.xy", "xy, type, pch, lty, col, bg, cex, lwd, ...", |r, args| {
        let points = Coordinates::new(r, args.value("xy")?, None, [None, None])?.checked()?;
        series(r, &Options::checked(args), &points.x, &points.y).map(|()| Value::Null)
    })
    .invisible()
    .help("Adds points or lines from a list of x and y.", "plot(1:3); plot.xy(xy.coords(3:1), \"l\")"),
);
fn add_series(r: &Interp, args: &mut Args) -> Result {
    let points = Coordinates::new(r, args.value("x")?, args.optional("y")?, [None, None])?.checked()?;
    series(r, &Options::checked(args).or("type", args.value("type")?), &points.x, &points.y)?;
    Ok(Value::Null)
}

/// Four arguments, recycled to one length.
pub fn quadruples(args: &Args, names: [&str; 4]) -> Result<Vec<[f64; 4]>> {
    let columns = names.iter().map(|name| positions(args.value(name)?)).collect::<Result<Vec<_>>>()?;
    let count = columns.iter().map(|column| column.len()).max().unwrap_or(0);
    if count > 0 && columns.iter().any(|column| column.is_empty()) {
        bail!("cannot mix zero-length and non-zero-length coordinates");
    }
    Ok((0..count).map(|at| [0, 1, 2, 3].map(|column| columns[column][at % columns[column].len()])).collect())
}

/// Draws from (x0, y0) to (x1, y1) for each set of ends.
pub fn segments(r: &Interp, options: &Options, ends: &[[f64; 4]]) -> Result<()> {
    draw(r, options, |canvas, brushes| {
        for (at, &[x0, y0, x1, y1]) in ends.iter().enumerate() {
            canvas.line(&[canvas.place(x0, y0), canvas.place(x1, y1)], brushes.pen(at));
        }
    })
}

declare!(
    builtin("segments", "x0, y0, x1 = x0, y1 = y0, col, lty, lwd, ...", |r, args| {
        segments(r, &Options::checked(args), &quadruples(args, ["x0", "y0", "x1", "y1"])?).map(|()| Value::Null)
    })
    .invisible()
    .help("Adds line segments to a plot.", "plot(1:3); segments(1, 1, 3, 2)"),
    builtin("arrows", "x0, y0, x1 = x0, y1 = y0, length = 0.25, angle = 30, code = 2, col, lty, lwd, ...", arrows)
        .invisible()
        .help("Adds arrows to a plot.", "plot(1:3); arrows(1, 1, 3, 2)"),
);
fn arrows(r: &Interp, args: &mut Args) -> Result {
    let (options, ends) = (Options::checked(args), quadruples(args, ["x0", "y0", "x1", "y1"])?);
    let (length, degrees, code) =
        (options.real("length", 0.25), options.real("angle", 30.0), options.real("code", 2.0) as u8);
    segments(r, &options, &ends)?;
    draw(r, &options, |canvas, brushes| {
        for (at, &[x0, y0, x1, y1]) in ends.iter().enumerate().filter(|_| length > 0.0 && code > 0) {
            let (from, to) = (canvas.place(x0, y0), canvas.place(x1, y1));
            if (to - from).length() < 1e-3 {
                warn("zero-length arrow is of indeterminate angle and so skipped");
                continue;
            }
            for (_, tail, tip) in [(1, to, from), (2, from, to)].into_iter().filter(|(end, ..)| code & end != 0) {
                canvas.arrow_head(tail, tip, length, degrees, brushes.pen(at));
            }
        }
        Value::Null
    })
}

/// Whether the x axis fits these values so well that they are surely what was plotted.
fn spans_x_axis(r: &Interp, values: Option<&Value>) -> Result<bool> {
    let Some(values) = values.filter(|values| values.is_numeric()) else { return Ok(false) };
    let [low, high] = crate::packages::grdevices::finite_range(values.reals()?.iter());
    let [left, right, ..] = r.call("par", args!["usr"])?.reals()?[..] else { return Ok(false) };
    Ok(left <= low && high <= right && 2.0 * (high - low) > right - left)
}

/// The intercept and slope that the arguments of `abline` give, if any.
fn straight_line(r: &Interp, options: &Options) -> Result<Option<[f64; 2]>> {
    let fit = options.get("reg").or(options.get("a").filter(|a| a.is_list()));
    let Some(fit) = fit else {
        let coefficients = options.get("coef").map_or_else(|| options.reals("a"), |_| options.reals("coef"))?;
        return match (&coefficients[..], &options.reals("b")?[..]) {
            ([], _) => Ok(None),
            (&[a, ..], &[b, ..]) | (&[a, b, ..], []) => Ok(Some([a, b])),
            _ => bail!("invalid a=, b= specification"),
        };
    };
    let coefficients = r.call("coef", args![fit])?;
    let names = coefficients.names().unwrap_or_default();
    if let [_, term] = names
        && term.contains('(')
        && !spans_x_axis(r, fit.field("model").and_then(|frame| frame.field(term)))?
    {
        r.note(format!(
            "abline draws a straight line, but this fit is in {term}. \
             Unless that is the x axis, use curve() or lines() with predict()."
        ));
    }
    Ok(match coefficients.reals()?[..] {
        [] => None,
        [level] if names.first().is_some_and(|name| name == "(Intercept)") => Some([level, 0.0]),
        [slope] => Some([0.0, slope]),
        [a, b] => Some([a, b]),
        [a, b, ..] => {
            warn(format!("only using the first two of {} regression coefficients", coefficients.len()));
            Some([a, b])
        }
    })
}

declare!(
    builtin("abline", "a = NULL, b = NULL, h = NULL, v = NULL, reg = NULL, coef = NULL, untf = FALSE, ...", abline)
        .invisible()
        .help("Adds straight lines to a plot.", "plot(cars); abline(-17.6, 3.9); abline(h = 40, lty = 2)")
);
fn abline(r: &Interp, args: &mut Args) -> Result {
    let options = Options::checked(args);
    let (sloped, levels, uprights) = (straight_line(r, &options)?, options.reals("h")?, options.reals("v")?);
    if sloped.is_some_and(|[a, b]| !a.is_finite() || !b.is_finite()) {
        bail!("'a' and 'b' must be finite");
    }
    draw(r, &options, |canvas, brushes| {
        let (region, plot, [across, up]) = (canvas.clip_region(), canvas.regions.plot, canvas.scales);
        let mut lines: Vec<Vec<Point>> = Vec::new();
        if let Some([a, b]) = sloped {
            // On a logarithmic axis the line is in the logarithms, unless `untf` asks for the curve of the raw values.
            let is_curved = options.flag("untf", false) && (across.log || up.log);
            let (shares, steps) = (region.shares_of(plot), if is_curved { 200 } else { 1 });
            let point = |step| {
                let share = shares.left + shares.width() * f64::from(step) / f64::from(steps);
                let straight = (a + b * (across.limits[0] + share * across.span()) - up.limits[0]) / up.span();
                plot.at(share, if is_curved { up.share(a + b * across.value(share)) } else { straight })
            };
            lines.push((0..=steps).map(point).collect());
        }
        let (heights, places) =
            (levels.iter().map(|&y| canvas.place(1.0, y).y), uprights.iter().map(|&x| canvas.place(x, 1.0).x));
        lines.extend(heights.map(|y| vec![Point::new(region.left, y), Point::new(region.right, y)]));
        lines.extend(places.map(|x| vec![Point::new(x, region.bottom), Point::new(x, region.top)]));
        lines.iter().enumerate().for_each(|(at, line)| canvas.line(line, brushes.pen(at)));
        Value::Null
    })
}
