//! Interpolation: `approx`, `spline` and the functions that `approxfun` and `splinefun` return.

use super::points::{Points, closure};
use crate::eval::prelude::*;
use crate::numeric::descriptive::even_grid;
use crate::numeric::interpolation::{CubicSpline, Polyline, SplineKind};

const SPLINE_METHODS: [&str; 5] = ["fmm", "periodic", "natural", "monoH.FC", "hyman"];
const SPLINE_KINDS: [SplineKind; 5] =
    [SplineKind::FittedEnds, SplineKind::Periodic, SplineKind::Natural, SplineKind::FritschCarlson, SplineKind::Hyman];

/// What a function that interpolates by lines or steps keeps in its environment.
pub(super) fn polyline_variables(points: Points, step: Option<f64>, outside: (f64, f64)) -> Record {
    Record::new()
        .with("x", points.x)
        .with("y", points.y)
        .with("method", if step.is_some() { 2 } else { 1 })
        .with("yleft", outside.0)
        .with("yright", outside.1)
        .with("f", step.unwrap_or(0.0))
        .with("na.rm", true)
}

pub(super) fn polyline_function(r: &Interp, variables: Record) -> Result {
    closure(r, "function(v) .approxfun(x, y, v, method, yleft, yright, f, na.rm)", variables)
}

/// The points, the weight of a step if there are steps, and the values outside.
fn polyline_from(r: &Interp, args: &Args) -> Result<(Points, Option<f64>, (f64, f64))> {
    let keep: fn(f64, f64) -> bool =
        if args.flag("na.rm")? { |x, y| !x.is_nan() && !y.is_nan() } else { |x, _| !x.is_nan() };
    let points = Points::from_args(r, args)?.filtered(keep).merged(r, args)?;
    let step =
        (args.choice_of("method", &["linear", "constant"])? == "constant").then(|| args.real("f")).transpose()?;
    if step.is_none() && points.x.len() < 2 {
        bail!("need at least two non-NA values to interpolate");
    } else if points.x.is_empty() {
        bail!("zero non-NA points");
    }
    let rules = args.reals("rule")?;
    let beyond = |name: &str, rule: Option<&f64>, end: f64| match args.given(name) {
        Some(value) => value.real_or_na(),
        None if rule == Some(&2.0) => end,
        None => NA_REAL,
    };
    let outside =
        (beyond("yleft", rules.first(), points.y[0]), beyond("yright", rules.last(), points.y[points.y.len() - 1]));
    Ok((points, step, outside))
}

fn grid_size(wanted: f64) -> Result<usize> {
    if wanted < 1.0 {
        bail!("interpolation requires n >= 1");
    }
    check_length::<f64>(wanted.ceil())
}

declare!(
    builtin(
        "approx",
        r#"x, y = NULL, xout, method = "linear", n = 50, yleft, yright, rule = 1, f = 0, ties = mean, na.rm = TRUE"#,
        approx
    )
    .help("Interpolates by straight lines or steps.", "approx(1:3, c(2, 4, 8), xout = 2.5)"),
    builtin(
        "approxfun",
        r#"x, y = NULL, method = "linear", yleft, yright, rule = 1, f = 0, ties = mean, na.rm = TRUE"#,
        approxfun
    )
    .help("A function that interpolates by straight lines or steps.", "approxfun(1:3, c(2, 4, 8))(2.5)"),
    builtin(".approxfun", "x, y, v, method, yleft, yright, f, na.rm", evaluate_polyline).help(
        "The body of the functions that approxfun, stepfun and ecdf return.",
        ".approxfun(1:2, 3:4, 1.5, 1, NA, NA, 0)"
    ),
);
fn approx(r: &Interp, args: &mut Args) -> Result {
    let (Points { x, y }, step, outside) = polyline_from(r, args)?;
    let wanted = match args.given("xout") {
        Some(wanted) => wanted.clone(),
        None => even_grid(x[0], x[x.len() - 1], grid_size(args.real("n")?)?).into(),
    };
    let curve = Polyline { x: &x, y: &y, step, outside };
    let heights: Value = wanted.reals()?.iter().map(|&x| curve.at(x)).collect();
    Ok(Record::new().with("x", wanted).with("y", heights).build())
}

fn approxfun(r: &Interp, args: &mut Args) -> Result {
    let (points, step, outside) = polyline_from(r, args)?;
    polyline_function(r, polyline_variables(points, step, outside))
}

fn evaluate_polyline(_: &Interp, args: &mut Args) -> Result {
    let (x, y) = (args.reals("x")?, args.reals("y")?);
    if x.len() != y.len() {
        bail!("'x' and 'y' lengths differ");
    }
    let beyond = |name: &str| args.given(name).and_then(Value::as_real).unwrap_or(NA_REAL);
    let step = (args.integer("method")? == 2).then(|| beyond("f"));
    let curve = Polyline { x: &x, y: &y, step, outside: (beyond("yleft"), beyond("yright")) };
    Ok(args.reals("v")?.iter().map(|&x| curve.at(x)).collect())
}

fn spline_kind(args: &Args) -> Result<SplineKind> {
    let method = args.choice_of("method", &SPLINE_METHODS)?;
    Ok(SPLINE_KINDS[SPLINE_METHODS.iter().position(|known| *known == method).unwrap_or(0)])
}

fn spline_points(r: &Interp, args: &Args, kind: SplineKind) -> Result<Points> {
    let mut points = Points::from_args(r, args)?.filtered(|x, y| !x.is_nan() && !y.is_nan()).merged(r, args)?;
    if kind == SplineKind::Hyman && !points.y.is_sorted() && !points.y.iter().rev().is_sorted() {
        bail!("'y' must be increasing or decreasing");
    }
    match &mut points.y[..] {
        [] => bail!("zero non-NA points"),
        [first, .., last] if kind == SplineKind::Periodic && first != last => {
            warn("spline: first and last y values differ - using y[1] for both");
            *last = *first;
        }
        _ => {}
    }
    Ok(points)
}

declare!(
    builtin(
        "spline",
        r#"x, y = NULL, n = 3 * length(x), method = "fmm", xmin = min(x), xmax = max(x), xout, ties = mean"#,
        spline
    )
    .help("Points on an interpolating cubic spline.", "spline(1:4, c(1, 4, 9, 16), n = 7)"),
    builtin(
        "splinefun",
        r#"x, y = NULL, method = c("fmm", "periodic", "natural", "monoH.FC", "hyman"), ties = mean"#,
        splinefun
    )
    .help("An interpolating cubic spline as a function.", "splinefun(1:4, c(1, 4, 9, 16))(2.5, deriv = 1)"),
    builtin(".splinefun", "x, z, deriv, method", evaluate_spline).help(
        "The body of the functions that splinefun returns.",
        r#".splinefun(1.5, list(x = 1:2, y = 3:4, b = c(0, 0)), 0, "fmm")"#
    ),
);
fn spline(r: &Interp, args: &mut Args) -> Result {
    let kind = spline_kind(args)?;
    let Points { x, y } = spline_points(r, args, kind)?;
    let or = |name: &str, default: f64| if args.has(name) { args.real(name) } else { Ok(default) };
    let wanted = match args.given("xout") {
        Some(wanted) => wanted.reals()?.into_owned(),
        None => even_grid(or("xmin", x[0])?, or("xmax", x[x.len() - 1])?, grid_size(or("n", 3.0 * x.len() as f64)?)?),
    };
    let curve = CubicSpline::through(&x, &y, kind);
    Ok(Points { y: wanted.iter().map(|&x| curve.at(x, 0)).collect(), x: wanted }.into_list())
}

fn splinefun(r: &Interp, args: &mut Args) -> Result {
    let kind = spline_kind(args)?;
    let Points { x, y } = spline_points(r, args, kind)?;
    let curve = CubicSpline::through(&x, &y, kind);
    let taylor = |order: usize, factorial: f64| x.iter().map(|&x| curve.at(x, order) / factorial).collect::<Value>();
    let knots = Record::new()
        .with("method", args.choice("method")?)
        .with("n", x.len())
        .with("x", &x[..])
        .with("y", &y[..])
        .with("b", &curve.slopes[..]);
    let variables = Record::new().with("z", knots.with("c", taylor(2, 2.0)).with("d", taylor(3, 6.0)));
    closure(r, "function(x, deriv = 0L) .splinefun(x, z, deriv, z$method)", variables)
}

fn evaluate_spline(_: &Interp, args: &mut Args) -> Result {
    let (knots, derivative) = (args.value("z")?, args.count("deriv")?);
    let (x, y, slopes) =
        (knots.require("x")?.reals()?, knots.require("y")?.reals()?, knots.require("b")?.reals()?.into_owned());
    if derivative > 3 {
        bail!("'deriv' must be between 0 and 3");
    } else if x.is_empty() || y.len() != x.len() || slopes.len() != x.len() {
        bail!("'z' does not describe a spline");
    }
    let curve = CubicSpline { x: &x, y: &y, slopes, kind: spline_kind(args)? };
    Ok(args.reals("x")?.iter().map(|&x| curve.at(x, derivative)).collect())
}
