//! `smooth.spline` and its methods.

use crate::eval::prelude::*;
use crate::format::{deparse_lines, number};
use crate::numeric::descriptive::interquartile_range;
use crate::numeric::interpolation::interval_of;
use crate::numeric::optimise::brent::minimise;
use crate::numeric::smoothers::spline::{Basis, SmoothingSpline, SplineFit};
use crate::numeric::sorting::order;
use crate::numeric::summation::mean;
use crate::packages::modelling::number_in;
use crate::packages::stats::descriptive::Points;

/// The data with one point for each distinct `x`.
#[derive(Default)]
struct Pooled {
    x: Vec<f64>,
    means: Vec<f64>,
    weights: Vec<f64>,
    /// The sum of squares within ties.
    pure_error: f64,
    /// For each observation, the point that stands for it.
    places: Vec<usize>,
}

impl Pooled {
    fn new(points: &Points, weights: &[f64], tolerance: f64) -> Self {
        let (Points { x, y }, centre) = (points, mean(&points.x));
        let mut pooled = Self { places: vec![0; x.len()], ..Self::default() };
        let slot = |row: usize| ((x[row] - centre) / tolerance).round_ties_even();
        for rows in order(x).chunk_by(|&a, &b| slot(a) == slot(b)) {
            let weight: f64 = rows.iter().map(|&row| weights[row]).sum();
            let height =
                rows.iter().map(|&row| weights[row] * y[row]).sum::<f64>() / if weight > 0.0 { weight } else { 1.0 };
            pooled.pure_error += rows.iter().map(|&row| weights[row] * (y[row] - height).powi(2)).sum::<f64>();
            rows.iter().for_each(|&row| pooled.places[row] = pooled.x.len());
            pooled.x.push(x[rows[0]]);
            pooled.means.push(height);
            pooled.weights.push(weight);
        }
        pooled
    }

    /// The weighted sum of squared residuals, each divided by `shrinkage` of its leverage.
    fn squares(&self, fit: &SplineFit, shrinkage: fn(f64) -> f64) -> f64 {
        (0..self.x.len())
            .map(|at| self.weights[at] * ((self.means[at] - fit.fitted[at]) / shrinkage(fit.leverages[at])).powi(2))
            .sum()
    }
}

/// All points are knots up to 50; beyond, their number grows ever more slowly.
fn default_knot_count(points: usize) -> usize {
    const SCHEDULE: [(f64, f64); 4] = [(50.0, 50.0), (200.0, 100.0), (800.0, 140.0), (3200.0, 200.0)];
    let n = points as f64;
    let count = match SCHEDULE.windows(2).find(|pair| n < pair[1].0) {
        _ if points < 50 => n,
        Some(&[(from, low), (to, high)]) => {
            2f64.powf(low.log2() + (high.log2() - low.log2()) * (n - from) / (to - from))
        }
        _ => 200.0 + (n - 3200.0).powf(0.2),
    };
    count as usize
}

/// The knots among `x`, which runs from zero to one, with each end four times.
fn knots(r: &Interp, args: &Args, x: &[f64]) -> Result<Vec<f64>> {
    let count = match args.given("nknots").filter(|count| !count.is_null()) {
        _ if args.flag("all.knots")? => x.len(),
        Some(rule) if rule.is_function() => r.apply(rule, args![x.len()])?.as_real().unwrap_or(0.0) as usize,
        Some(_) => args.count("nknots")?,
        None => default_knot_count(x.len()),
    };
    if count < 3 {
        bail!("'nknots' must be at least 3");
    } else if count > x.len() {
        bail!("cannot use more inner knots than unique 'x' values");
    }
    let places = crate::numeric::descriptive::even_grid(1.0, x.len() as f64, count);
    Ok([0.0; 3].into_iter().chain(places.iter().map(|&place| x[place as usize - 1])).chain([1.0; 3]).collect())
}

/// The weights, scaled to a mean of one among those that count.
fn case_weights(args: &Args, count: usize) -> Result<Vec<f64>> {
    let Some(weights) = args.optional("w")?.map(Value::reals).transpose()? else { return Ok(vec![1.0; count]) };
    let (total, positive) = (weights.iter().sum::<f64>(), weights.iter().filter(|&&weight| weight > 0.0).count());
    if weights.len() != count {
        bail!("lengths of 'x' and 'w' must match");
    } else if !weights.iter().all(|&weight| weight >= 0.0) || positive == 0 || total.is_infinite() {
        bail!("all weights should be non-negative, and some positive");
    }
    Ok(weights.iter().map(|weight| weight * positive as f64 / total).collect())
}

declare!(
    builtin(
        "smooth.spline",
        "x, y = NULL, w = NULL, df, spar = NULL, lambda = NULL, cv = FALSE, all.knots = FALSE, nknots, keep.data = TRUE, df.offset = 0, penalty = 1, control.spar = list(), tol, keep.stuff = FALSE",
        smooth_spline
    )
    .lacks("keep.stuff")
    .help("A cubic smoothing spline, by default as smooth as generalised cross-validation chooses.", "smooth.spline(cars$speed, cars$dist, df = 5)"),
    builtin(".nknots.smspl", "n", |_, args| Ok(default_knot_count(args.count("n")?).into()))
        .help("The number of knots that smooth.spline uses for n distinct points.", ".nknots.smspl(100)"),
);
fn smooth_spline(r: &Interp, args: &mut Args) -> Result {
    let points = Points::from_args(r, args)?;
    if points.x.is_empty() || !points.is_finite() {
        bail!("missing or infinite values in inputs are not allowed");
    }
    let tolerance = if args.has("tol") { args.real("tol")? } else { 1e-6 * interquartile_range(&points.x, 7) };
    if tolerance <= 0.0 || !tolerance.is_finite() {
        bail!("'tol' must be strictly positive and finite");
    }
    let (weights, leave_one_out) = (case_weights(args, points.x.len())?, args.value("cv")?.as_flag());
    let (pooled, n) = (Pooled::new(&points, &weights, tolerance), points.x.len() as f64);
    let &[least, _, _, .., most] = &pooled.x[..] else { bail!("need at least four unique 'x' values") };
    if leave_one_out == Some(true) && pooled.x.len() < points.x.len() {
        warn("cross-validation with non-unique 'x' values seems doubtful");
    }
    let scaled: Vec<f64> = pooled.x.iter().map(|x| (x - least) / (most - least)).collect();
    let knots = knots(r, args, &scaled)?;
    let spline = SmoothingSpline::new(&knots, &scaled, &pooled.means, &pooled.weights);
    let wanted_df =
        args.has("df").then(|| args.real("df")).transpose()?.filter(|&df| df > 1.0 && df <= scaled.len() as f64);
    if args.has("df") && wanted_df.is_none() {
        warn(format!("not using invalid df; must have 1 < df <= n := #{{unique x}} = {}", scaled.len()));
    }
    let (offset, penalty, total) = (args.real("df.offset")?, args.real("penalty")?, weights.iter().sum::<f64>());
    let df_of = |fit: &SplineFit| fit.leverages.iter().sum::<f64>();
    let gcv = |fit: &SplineFit, size: f64| {
        (pooled.pure_error + pooled.squares(fit, |_| 1.0))
            / total
            / (1.0 - (offset + penalty * df_of(fit)) / size).powi(2)
    };
    let criterion = |fit: &SplineFit| match (wanted_df, leave_one_out) {
        (Some(df), _) => 3.0 + (df - df_of(fit)).powi(2),
        (None, Some(true)) => {
            (pooled.pure_error + pooled.squares(fit, |leverage| 1.0 - leverage)) / scaled.len() as f64
        }
        _ => gcv(fit, total),
    };
    let Smoothing { spar, lambda, iterations } = choose_smoothing(args, &spline, &criterion)?;
    let fit = spline.fit(lambda)?;
    let left_out = |(row, &at): (usize, &usize)| {
        let leverage =
            fit.leverages[at] * weights[row] / if pooled.weights[at] > 0.0 { pooled.weights[at] } else { 1.0 };
        weights[row] * ((points.y[row] - fit.fitted[at]) / (1.0 - leverage)).powi(2) / total
    };
    let score = leave_one_out
        .map(|exact| if exact { pooled.places.iter().enumerate().map(left_out).sum() } else { gcv(&fit, n) });
    let data = Record::new()
        .with("x", &points.x[..])
        .with("y", &points.y[..])
        .with("w", if args.optional("w")?.is_some() { &weights[..] } else { &[1.0][..] });
    let basis = Record::new()
        .with("knot", &knots[..])
        .with("nk", knots.len() - 4)
        .with("min", least)
        .with("range", most - least);
    let kind = if wanted_df.is_some() { 3 } else { leave_one_out.map_or(0, |exact| 1 + i32::from(exact)) };
    Ok(Record::new()
        .with("x", &pooled.x[..])
        .with("y", &fit.fitted[..])
        .with("w", &pooled.weights[..])
        .with("yin", &pooled.means[..])
        .with("tol", tolerance)
        .with("data", args.flag("keep.data")?.then_some(data))
        .with("no.weights", args.optional("w")?.is_none())
        .with("n", points.x.len())
        .with("lev", if score.is_some() { Value::from(&fit.leverages[..]) } else { Value::NA })
        .with("cv", args.value("cv")?)
        .with("cv.crit", score.unwrap_or(NA_REAL))
        .with("pen.crit", pooled.squares(&fit, |_| 1.0))
        .with("crit", criterion(&fit))
        .with("df", if score.is_some() { df_of(&fit) } else { NA_REAL })
        .with("spar", spar)
        .with("ratio", if spar.is_nan() { NA_REAL } else { spline.balance() })
        .with("lambda", lambda)
        .with(
            "iparms",
            Value::from([kind, i32::from(iterations == 0), iterations, i32::from(spar.is_nan()), NA_INTEGER])
                .with_names(["icrit", "ispar", "iter", "", "errorI"]),
        )
        .with("auxM", Value::Null)
        .with("fit", basis.with("coef", fit.coefficients).class("smooth.spline.fit"))
        .with("call", args.matched_call())
        .class("smooth.spline"))
}

struct Smoothing {
    spar: f64,
    lambda: f64,
    iterations: i32,
}

/// As in R, `spar` is the best value found and `lambda` belongs to the last one tried, which is within the tolerance.
fn choose_smoothing(args: &Args, spline: &SmoothingSpline, criterion: &dyn Fn(&SplineFit) -> f64) -> Result<Smoothing> {
    let lambda_for = |spar: f64| spline.balance() * 16f64.powf(6.0 * spar - 2.0);
    let given = |name: &str| args.optional(name)?.map(|_| args.real(name)).transpose();
    match (given("spar")?, given("lambda")?) {
        (Some(_), Some(_)) => bail!("must not specify both 'spar' and 'lambda'"),
        (Some(spar), None) => return Ok(Smoothing { spar, lambda: lambda_for(spar), iterations: 0 }),
        (None, Some(lambda)) => return Ok(Smoothing { spar: NA_REAL, lambda, iterations: 0 }),
        (None, None) => {}
    }
    let control = args.value("control.spar")?;
    let setting = |name: &str, default: f64| {
        control.field(name).and_then(Value::as_real).filter(|x| x.is_finite()).unwrap_or(default)
    };
    let (mut lambda, mut evaluations) = (0.0, 0);
    let mut score = |spar: f64| {
        (lambda, evaluations) = (lambda_for(spar), evaluations + 1);
        Ok::<_, Error>(spline.fit(lambda).map_or(f64::MAX, |fit| criterion(&fit)))
    };
    let best = minimise(&mut score, (setting("low", -1.5), setting("high", 1.5)), setting("tol", 1e-4).max(1e-12))?;
    Ok(Smoothing { spar: best.x, lambda, iterations: evaluations })
}

declare!(
    builtin("print.smooth.spline", r#"x, digits = getOption("digits"), ..."#, print_spline).invisible(),
    builtin("predict.smooth.spline", "object, x, deriv = 0L, ...", predict),
    builtin("fitted.smooth.spline", "object, ...", |_, args| Ok(per_observation(args.value("object")?, "y")?.into())),
    builtin("hatvalues.smooth.spline", "model, ...", |_, args| Ok(args.value("model")?.require("lev")?.clone())),
    builtin(
        "residuals.smooth.spline",
        r#"object, type = c("working", "response", "deviance", "pearson"), ..."#,
        residuals
    ),
);
fn print_spline(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("x")?, args.count("digits")?);
    let shown = |name: &str| number_in(fit, name).map(|value| number(value, digits));
    let iterations = fit
        .require("iparms")?
        .integers()?
        .get(2)
        .filter(|&&count| count > 0)
        .map(|count| format!(" ({count} iterations)"));
    outln!(r, "Call:\n{}\n", deparse_lines(fit.require("call")?, 70).join("\n"));
    outln!(
        r,
        "Smoothing Parameter  spar= {}  lambda= {}{}",
        shown("spar")?,
        shown("lambda")?,
        iterations.unwrap_or_default()
    );
    outln!(r, "Equivalent Degrees of Freedom (Df): {}", shown("df")?);
    outln!(
        r,
        "Penalized Criterion ({}RSS): {}",
        if fit.require("no.weights")?.is_true() { "" } else { "weighted " },
        shown("pen.crit")?
    );
    if let Some(exact) = fit.require("cv")?.as_flag() {
        outln!(r, "{}: {}", if exact { "PRESS(l.o.o. CV)" } else { "GCV" }, shown("cv.crit")?);
    }
    Ok(fit.clone())
}

fn predict(_: &Interp, args: &mut Args) -> Result {
    if args.dots().iter().any(|arg| matches!(arg.label(), "newdata" | "newx" | "data")) {
        bail!("a smoothing spline takes its new points as 'x': predict(fit, x = ...)");
    }
    let (fit, derivative) = (args.value("object")?, args.count("deriv")?);
    let (basis, x) = (fit.require("fit")?, args.given("x").unwrap_or(fit.require("x")?));
    let (knots, coefficients) = (basis.require("knot")?.reals()?, basis.require("coef")?.reals()?);
    if coefficients.len() < 4 || knots.len() != coefficients.len() + 4 {
        bail!("not a valid \"smooth.spline\" object");
    }
    let (least, range) = (number_in(basis, "min")?, number_in(basis, "range")?);
    let within = |t: f64, derivative: usize| Basis::at(&knots, t, derivative).combine(&coefficients);
    // The curve goes on straight beyond the data.
    let anywhere = |t: f64| match (t.clamp(0.0, 1.0), derivative) {
        (end, 0) if end != t => within(end, 0) + within(end, 1) * (t - end),
        (end, 2..) if end != t => 0.0,
        (t, _) => within(t, derivative) / range.powi(derivative as i32),
    };
    let heights = |x: &Value| {
        Ok(x.reals()?
            .iter()
            .map(|x| anywhere((x - least) / range))
            .collect::<Value>()
            .with_attributes(x.attributes().shape()))
    };
    let y = match x.is_list() {
        true => Value::list(x.items().iter().map(heights).collect::<Result<Vec<_>>>()?)
            .with_attributes(x.attributes().clone()),
        false => heights(x)?,
    };
    Ok(Record::new().with("x", x).with("y", y).build())
}

/// A component with one value for each distinct `x`, spread over the observations.
fn per_observation(fit: &Value, name: &str) -> Result<Vec<f64>> {
    let Some(data) = fit.field("data") else { bail!("need result of smooth.spline(keep.data = TRUE)") };
    let (mut distinct, values) = (fit.require("x")?.reals()?.into_owned(), fit.require(name)?.reals()?);
    distinct.push(f64::INFINITY);
    Ok(data
        .require("x")?
        .reals()?
        .iter()
        .map(|&x| values.get(interval_of(&distinct, x)).copied().unwrap_or(NA_REAL))
        .collect())
}

fn residuals(_: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let (fitted, data) = (per_observation(fit, "y")?, fit.require("data")?);
    let weights = if matches!(args.choice("type")?, "deviance" | "pearson") {
        data.require("w")?.reals()?
    } else {
        vec![1.0].into()
    };
    Ok(data
        .require("y")?
        .reals()?
        .iter()
        .zip(fitted)
        .zip(weights.iter().cycle())
        .map(|((y, fit), weight)| (y - fit) * weight.sqrt())
        .collect())
}
