//! Smoothers that give only points on a curve: `lowess`, `ksmooth`, `runmed`, `isoreg`, `supsmu` and `loess.smooth`.

use super::loess::{Settings, curve};
use crate::eval::prelude::*;
use crate::format::deparse;
use crate::numeric::descriptive::{even_grid, extremes};
use crate::numeric::smoothers::lowess;
use crate::numeric::smoothers::running::{isotonic, kernel_mean, running_medians, smooth_ends};
use crate::numeric::smoothers::supersmoother::RunningLines;
use crate::numeric::sorting::{order, sort};
use crate::packages::graphics::Options;
use crate::packages::stats::descriptive::Points;

fn finite_points(r: &Interp, args: &Args) -> Result<Points> {
    let points = Points::from_args(r, args)?;
    if points.x.is_empty() || !points.is_finite() {
        bail!("'x' and 'y' must hold finite values only, and at least one");
    }
    Ok(points)
}

declare!(
    builtin("lowess", "x, y = NULL, f = 2/3, iter = 3L, delta", lowess_curve)
        .help("A robust, locally linear smooth of a scatter plot.", "lowess(cars)$y[1:5]")
);
fn lowess_curve(r: &Interp, args: &mut Args) -> Result {
    let (Points { x, y }, fraction) = (finite_points(r, args)?.sorted(), args.real("f")?);
    let delta = if args.has("delta") { args.real("delta")? } else { 0.01 * (x[x.len() - 1] - x[0]) };
    if fraction <= 0.0 || !fraction.is_finite() {
        bail!("'f' must be finite and > 0");
    }
    let y = lowess(&x, &y, fraction, args.repetitions("iter")?, delta);
    crate::numeric::check_interrupt()?;
    Ok(Points { y, x }.into_list())
}

declare!(
    builtin("ksmooth", r#"x, y, kernel = c("box", "normal"), bandwidth = 0.5, range.x = range(x), n.points = max(100L, length(x)), x.points"#, ksmooth)
        .help("The Nadaraya-Watson kernel regression.", r#"ksmooth(cars$speed, cars$dist, "normal", 5, n.points = 4)"#)
);
fn ksmooth(r: &Interp, args: &mut Args) -> Result {
    let (Points { x, y }, bandwidth, normal) =
        (finite_points(r, args)?.sorted(), args.real("bandwidth")?, args.choice("kernel")? == "normal");
    let mut centres = match args.given("x.points") {
        Some(centres) => centres.reals()?.into_owned(),
        None => {
            let (from, to) = extremes(&args.reals("range.x")?);
            even_grid(from, to, check_length::<f64>(args.real("n.points")?)?)
        }
    };
    sort(&mut centres);
    let means =
        centres.iter().map(|&centre| kernel_mean(&x, &y, centre, bandwidth, normal).unwrap_or(NA_REAL)).collect();
    Ok(Points { x: centres, y: means }.into_list())
}

declare!(
    builtin(
        "runmed",
        r#"x, k, endrule = c("median", "keep", "constant"), algorithm = NULL, na.action, print.level = 0"#,
        runmed
    )
    .lacks("na.action")
    .help("Running medians of odd width.", "runmed(c(1, 5, 2, 8, 3, 9, 4), 3)")
);
fn runmed(_: &Interp, args: &mut Args) -> Result {
    let (y, wanted) = (args.reals("x")?, args.count("k")?);
    if y.is_empty() || y.iter().any(|y| y.is_nan()) {
        bail!("'x' must have at least one value, and no missing ones");
    }
    let width = (wanted | 1).min((y.len() - 1) / 2 * 2 + 1);
    if width != wanted {
        warn(format!("'k' must be odd and at most the length of 'x'!  Changing 'k' to {width}"));
    }
    let (mut smooth, half, last) = (running_medians(&y, width), width / 2, y.len() - 1);
    match args.choice("endrule")? {
        "median" => smooth = smooth_ends(&smooth, width),
        "constant" => smooth = (0..=last).map(|at| smooth[at.clamp(half, last - half)]).collect(),
        _ => {}
    }
    Ok(Value::from(smooth).with_attr("k", width))
}

declare!(
    builtin("isoreg", "x, y = NULL", isoreg).help("The closest increasing step function.", "isoreg(c(1, 3, 2, 4))$yf"),
    builtin("fitted.isoreg", "object, ...", |_, args| isotonic_fit(args.value("object")?)),
    builtin("residuals.isoreg", "object, ...", |r, args| {
        r.call("-", args![args.value("object")?.require("y")?, isotonic_fit(args.value("object")?)?])
    }),
    builtin("print.isoreg", "x, ...", print_isoreg).invisible(),
);
fn isoreg(r: &Interp, args: &mut Args) -> Result {
    let Points { x, y } = finite_points(r, args)?;
    // Tied points go in falling order, which makes them share one level.
    let mut rows = order(&x);
    rows.sort_by(|&a, &b| x[a].total_cmp(&x[b]).then(y[b].total_cmp(&y[a])));
    let ordered: Vec<f64> = rows.iter().map(|&row| y[row]).collect();
    let (mut levels, mut knots, mut totals) = (Vec::new(), Vec::new(), vec![0.0]);
    for (level, count) in isotonic(&ordered) {
        levels.extend(std::iter::repeat_n(level, count));
        knots.push(levels.len());
    }
    ordered.iter().for_each(|y| totals.push(totals[totals.len() - 1] + y));
    let positions = (!x.is_sorted_by(|a, b| a < b)).then(|| rows.iter().map(|row| row + 1).collect::<Value>());
    let fit = Record::new().with("x", x).with("y", y).with("yf", levels).with("yc", totals).with("iKnots", knots);
    Ok(fit.with("isOrd", positions.is_none()).with("ord", positions).with("call", args.matched_call()).class("isoreg"))
}

fn isotonic_fit(fit: &Value) -> Result {
    let levels = fit.require("yf")?;
    fit.field("ord").map_or(Ok(levels.clone()), |rows| Ok(levels.select(&order(&rows.reals()?).into())))
}

fn print_isoreg(r: &Interp, args: &mut Args) -> Result {
    let fit = args.take("x")?;
    outln!(r, "Isotonic regression from {},", deparse(fit.require("call")?));
    r.call(
        "cat",
        args!["  with", fit.require("iKnots")?.len(), "knots / breaks at obs.nr.", fit.require("iKnots")?, ";\n"],
    )?;
    match fit.field("ord") {
        None => r.write("  initially ordered 'x'\n"),
        Some(rows) => {
            r.write("  (x,y) ordering:");
            r.call("str", args![rows])?;
        }
    }
    r.write("  and further components ");
    r.call("str", args![fit.select(&Positions::Span(0..4)), "digits.d" => 3 + r.digits().saturating_sub(7)])?;
    Ok(fit)
}

declare!(
    builtin("loess.smooth", r#"x, y, span = 2/3, degree = 1, family = c("symmetric", "gaussian"), evaluation = 50, ..."#, |r, args| {
        Ok(smooth_curve(&Points::from_args(r, args)?, args)?.into_list())
    })
    .help("Points on a loess curve.", "loess.smooth(cars$speed, cars$dist, evaluation = 4)"),
    builtin(
        "scatter.smooth",
        r#"x, y = NULL, span = 2/3, degree = 1, family = c("symmetric", "gaussian"), evaluation = 50, ..., lpars = list()"#,
        scatter_smooth
    )
    .invisible()
    .help("A scatter plot with a loess curve.", "scatter.smooth(cars$speed, cars$dist)"),
);
fn smooth_curve(points: &Points, args: &Args) -> Result<Points> {
    let points = points.filtered(|x, y| x.is_finite() && y.is_finite());
    let (from, to) = extremes(&points.x);
    let grid = even_grid(from, to, check_length::<f64>(args.real("evaluation")?)?);
    Ok(Points { y: curve(&points, &Settings::from_args(args, &Value::Null)?, &grid)?, x: grid })
}

fn scatter_smooth(r: &Interp, args: &mut Args) -> Result {
    let points = Points::from_args(r, args)?;
    let smooth = smooth_curve(&points, args)?;
    let labels = args![args.value("x")?, args.value("y")?, args.label("x"), args.has("y").then(|| args.label("y"))];
    let (named, (low, high)) = (r.call("xy.coords", labels)?, extremes(&[&points.y[..], &smooth.y].concat()));
    let options =
        Options::dots(args).or("ylim", [low, high]).or("xlab", named.dollar("xlab")?).or("ylab", named.dollar("ylab")?);
    options.call(r, "plot", args![points.x, points.y])?;
    Options::from(Arg::from_list(args.value("lpars")?)).call(r, "lines", args![smooth.x, smooth.y])
}

declare!(
    builtin("supsmu", r#"x, y, wt, span = "cv", periodic = FALSE, bass = 0, trace = FALSE"#, supsmu)
        .lacks("periodic trace")
        .help("Friedman's running lines with a span chosen at each point.", "supsmu(cars$speed, cars$dist)$y")
);
fn supsmu(r: &Interp, args: &mut Args) -> Result {
    let Points { x, y } = Points::from_args(r, args)?;
    let weights = if args.has("wt") { args.reals("wt")?.into_owned() } else { vec![1.0; x.len()] };
    let span = if args.value("span")?.is_text() { 0.0 } else { args.real("span")? };
    if weights.len() != x.len() {
        bail!("number of weights must match number of observations.");
    } else if !(0.0..=1.0).contains(&span) {
        bail!("'span' must be between 0 and 1.");
    }
    let mut rows: Vec<usize> = (0..x.len()).filter(|&row| (x[row] + y[row] + weights[row]).is_finite()).collect();
    if rows.is_empty() {
        bail!("no finite observations");
    } else if rows.len() < x.len() {
        warn(format!("{} observations with NA, NaN or Inf deleted", x.len() - rows.len()));
    }
    rows.sort_by(|&a, &b| x[a].total_cmp(&x[b]).then(y[a].total_cmp(&y[b])));
    let [x, y, weights] = [x, y, weights].map(|values| rows.iter().map(|&row| values[row]).collect::<Vec<_>>());
    let lines = RunningLines::new(&x, &weights);
    let smooth = if span > 0.0 { lines.smooth(&y, span).0 } else { lines.with_local_spans(&y, args.real("bass")?) };
    let (x, y) = (0..x.len()).filter(|&at| at == 0 || x[at] > x[at - 1]).map(|at| (x[at], smooth[at])).unzip();
    Ok(Points { x, y }.into_list())
}
