//! The splines package: bases for regression.

use crate::eval::prelude::*;
use crate::numeric::descriptive::{extremes, quantiles};
use crate::numeric::linalg::Matrix;
use crate::numeric::splines::{clamped, design, natural};

declare!(
    builtin(
        "bs",
        "x, df = NULL, knots = NULL, degree = 3, intercept = FALSE, Boundary.knots = range(x), warn.outside = TRUE",
        |r, args| basis(r, args, "bs", args.count("degree")?)
    )
    .help("A basis of B-splines, for use in a formula.", "lm(dist ~ bs(speed, df = 5), cars)"),
    builtin("ns", "x, df = NULL, knots = NULL, intercept = FALSE, Boundary.knots = range(x)", |r, args| basis(
        r, args, "ns", 3
    ))
    .help("A basis of natural cubic splines, for use in a formula.", "lm(dist ~ ns(speed, df = 3), cars)"),
    builtin("predict.bs", "object, newx, ...", |r, args| {
        let basis = args.value("object")?;
        let Some(x) = args.given("newx") else {
            return args.check_dots(&[]).map(|()| basis.clone());
        };
        let settings = learned(basis).map(|(name, value)| Arg::named(name, value));
        r.call(kind_of(basis), args![x].into_iter().chain(settings))
    })
    .also("predict.ns"),
    builtin("makepredictcall.bs", "var, call", |_, args| {
        let (basis, code) = (args.value("var")?, args.value("call")?);
        let is_basis = |call: &&Call| call.function.deparsed().trim_start_matches("splines::") == kind_of(basis);
        let Some(call) = code.as_call().filter(is_basis) else { return Ok(code.clone()) };
        let named = |name: &str| call.args.iter().find(|arg| arg.label() == name);
        let x = named("x").or(named("")).cloned();
        let settings = learned(basis).map(|(name, value)| Tagged::named(name, value));
        Ok(Call::new(call.function.clone(), x.into_iter().chain(settings).collect()).into())
    })
    .also("makepredictcall.ns"),
    builtin("splineDesign", "knots, x, ord = 4L, derivs = 0L, outer.ok = FALSE, sparse = FALSE", spline_design)
        .lacks("sparse")
        .help("B-splines or their derivatives at x.", "splineDesign(1:10, 4:7)"),
);

fn kind_of(basis: &Value) -> &'static str {
    if basis.inherits("ns") { "ns" } else { "bs" }
}

/// The arguments that make the same basis at other points.
fn learned(basis: &Value) -> impl Iterator<Item = (&'static str, &Value)> {
    let names = ["degree", "knots", "Boundary.knots", "intercept"].into_iter().skip(usize::from(basis.inherits("ns")));
    names.filter_map(|name| Some((name, basis.attr(name)?)))
}

fn basis(r: &Interp, args: &Args, kind: &'static str, degree: usize) -> Result {
    let (given, intercept) = (args.value("x")?, args.flag("intercept")?);
    if given.is_text() || given.is_factor() {
        bail!("'x' must be numeric");
    } else if degree < 1 {
        bail!("'degree' must be integer >= 1");
    }
    let x = given.reals()?;
    let ends = match args.given("Boundary.knots") {
        Some(ends) => r.call("sort", args![ends])?,
        None => r.call("range", args![given.clone().without_attributes(), "na.rm" => true])?,
    };
    let boundary = match ends.reals()?[..] {
        [low, high] if low < high && (high - low).is_finite() => [low, high],
        _ => bail!("the boundary knots must be two different finite numbers"),
    };
    let inside: Vec<f64> = x.iter().copied().filter(|x| (boundary[0]..=boundary[1]).contains(x)).collect();
    let fixed = usize::from(intercept) + if kind == "ns" { 1 } else { degree };
    let knots = match (args.optional("knots")?, args.optional("df")?) {
        (Some(knots), _) => knots.clone(),
        (None, Some(_)) => {
            let df = args.count("df")?;
            if df < fixed {
                warn(format!("'df' was too small; have used {fixed}"));
            }
            check_length::<f64>(df as f64 * x.len() as f64)?;
            knots_at_quantiles(&inside, df.saturating_sub(fixed), boundary)?.into()
        }
        (None, None) => Vec::<f64>::new().into(),
    };
    let interior = knots.reals()?;
    if interior.iter().any(|knot| !knot.is_finite()) {
        bail!("non-finite knots");
    }
    check_length::<f64>((interior.len() + degree + 1) as f64 * x.len() as f64)?;
    let mut values = if kind == "ns" {
        natural(&x, &interior, boundary, intercept)
    } else {
        if inside.len() < x.iter().filter(|x| !x.is_nan()).count() && args.flag("warn.outside")? {
            warn("some 'x' values beyond boundary knots may cause ill-conditioned bases");
        }
        let points: Vec<(f64, usize)> = x.iter().map(|&x| (x, 0)).collect();
        design(&clamped(&interior, boundary, degree + 1), degree + 1, &points)
            .remove_columns(0, usize::from(!intercept))
    };
    (0..x.len()).filter(|&row| x[row].is_nan()).for_each(|row| values.row_mut(row).fill(NA_REAL));
    let labels = Value::from_iter((1..=values.ncols()).map(Text::from));
    Ok(Value::from(values)
        .with_dimnames(given.names_value().cloned(), labels)
        .with_attr("degree", degree as i32)
        .with_attr("knots", &knots)
        .with_attr("Boundary.knots", ends)
        .with_attr("intercept", intercept)
        .with_class([kind, "basis", "matrix"]))
}

/// Knots that fall on the boundary move an eighth of the way to the nearest one that does not.
fn knots_at_quantiles(x: &[f64], count: usize, boundary: [f64; 2]) -> Result<Vec<f64>> {
    let shares: Vec<f64> = (1..=count).map(|knot| knot as f64 * (1.0 / (count + 1) as f64)).collect();
    if x.is_empty() && count > 0 {
        bail!("no value of 'x' lies within the boundary knots");
    }
    let mut knots = quantiles(x, &shares, 7);
    for (end, side) in boundary.into_iter().zip(["left", "right"]) {
        if !knots.contains(&end) {
            continue;
        }
        let others = knots.iter().filter(|&&knot| knot != end).map(|knot| knot - end);
        let Some(gap) = others.min_by(|a, b| a.abs().total_cmp(&b.abs())) else {
            bail!("all interior knots match {side} boundary knot");
        };
        knots.iter_mut().filter(|knot| **knot == end).for_each(|knot| *knot += gap / 8.0);
        warn("shoving 'interior' knots matching boundary knots to inside");
    }
    Ok(knots)
}

fn spline_design(_: &Interp, args: &mut Args) -> Result {
    let (mut knots, x, order) = (args.reals("knots")?.into_owned(), args.reals("x")?, args.count("ord")?);
    let derivatives = args.integers("derivs")?;
    if order < 1 || order >= knots.len() {
        bail!("'ord' must be positive integer, at most the number of knots");
    } else if knots.iter().chain(x.iter()).any(|value| !value.is_finite()) {
        bail!("'knots' and 'x' must be finite");
    } else if derivatives.is_empty() || derivatives.iter().any(|&wanted| wanted < 0 || wanted as usize >= order) {
        bail!("'derivs' must be in 0..{}", order - 1);
    }
    knots.sort_by(f64::total_cmp);
    let size = knots.len() - order;
    check_length::<f64>((knots.len() + order) as f64 * x.len() as f64)?;
    let (low, high) = (knots[order - 1], knots[size]);
    if !args.flag("outer.ok")? && x.iter().any(|x| !(low..=high).contains(x)) {
        bail!("the 'x' data must be in the range {low} to {high} unless you set 'outer.ok = TRUE'");
    }
    let (first, last) = extremes(&knots);
    let points: Vec<(f64, usize)> = x.iter().zip(derivatives.iter().cycle()).map(|(&x, &d)| (x, d as usize)).collect();
    let padded = design(&clamped(&knots, [first, last], order), order, &points);
    // The highest derivative is a step function, continuous from the right.
    let is_covered =
        |(x, derivative): (f64, usize)| x >= first && (x < last || x == last && (derivative + 1 < order || order == 1));
    Ok(Matrix::from_fn(
        x.len(),
        size,
        |row, column| if is_covered(points[row]) { padded[(row, column + order)] } else { 0.0 },
    )
    .into())
}
