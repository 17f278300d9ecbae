//! `optimize` and `uniroot`: searches along one variable.

use super::objective::{Callback, finite_or_largest};
use crate::eval::prelude::*;
use crate::format::c_format;
use crate::numeric::optimise::brent::{Curve, Point, find_root, minimise};

fn search_range(args: &Args) -> Result<((f64, f64), f64)> {
    let (low, high, tolerance) = (args.real("lower")?, args.real("upper")?, args.real("tol")?);
    if !low.is_finite() || !high.is_finite() {
        bail!("'lower' and 'upper' must be finite");
    } else if low >= high {
        bail!("lower < upper  is not fulfilled");
    } else if !(0.0..f64::INFINITY).contains(&tolerance) {
        bail!("invalid 'tol' value");
    }
    Ok(((low, high), tolerance.max(f64::MIN_POSITIVE)))
}

declare!(
    builtin("optimize", "f, interval, ..., lower = min(interval), upper = max(interval), maximum = FALSE, tol = .Machine$double.eps^0.25", optimize)
        .also("optimise")
        .help("A minimum or maximum of a function within an interval.", "optimize(function(x) (x - 2)^2, c(0, 5))")
);
fn optimize(r: &Interp, args: &mut Args) -> Result {
    let (function, (range, tolerance)) = (Callback::new(r, args, "f", None)?, search_range(args)?);
    let (sign, name) = if args.flag("maximum")? { (-1.0, "maximum") } else { (1.0, "minimum") };
    let best = minimise(&mut |x| function.number(x).map(|value| finite_or_largest(sign * value)), range, tolerance)?;
    Ok(Record::new().with(name, best.x).with("objective", function.call(best.x)?).build())
}

declare!(
    builtin(
        "uniroot",
        r#"f, interval, ..., lower = min(interval), upper = max(interval), f.lower, f.upper, extendInt = c("no", "yes", "downX", "upX"), check.conv = FALSE, tol = .Machine$double.eps^0.25, maxiter = 1000, trace = 0"#,
        uniroot
    )
    .help("A root of a function within an interval.", "uniroot(function(x) x^2 - 2, c(0, 2))$root")
);
fn uniroot(r: &Interp, args: &mut Args) -> Result {
    let (function, ((low, high), tolerance)) = (Callback::new(r, args, "f", None)?, search_range(args)?);
    let end = |x: f64, side: &str| match args
        .given(&format!("f.{side}"))
        .map_or_else(|| function.number(x), |y| Ok(y.real_or_na()))?
    {
        y if y.is_nan() => Err(Error::new(format!("f.{side} = f({side}) is NA"))),
        y => Ok(Point { x, y }),
    };
    let (mut ends, limit) = ([end(low, "lower")?, end(high, "upper")?], args.count("maxiter")?);
    let widenings = widen(r, args, &mut |x| function.number(x), &mut ends)?;
    if ends[0].y * ends[1].y > 0.0 {
        bail!("f() values at end points not of opposite sign");
    }
    let bounded = |y: f64| if y == f64::NEG_INFINITY { f64::MIN } else { finite_or_largest(y) };
    ends.iter_mut().for_each(|end| end.y = end.y.clamp(f64::MIN, f64::MAX));
    let root = find_root(&mut |x| function.number(x).map(bounded), ends, tolerance, limit)?;
    if root.iterations.is_none() {
        let complaint = format!("_NOT_ converged in {limit} iterations");
        if args.flag("check.conv")? { bail!("{complaint}") } else { warn(complaint) }
    }
    Ok(Record::new()
        .with("root", root.at.x)
        .with("f.root", function.call(root.at.x)?)
        .with("iter", root.iterations.unwrap_or(limit) + widenings.unwrap_or(0))
        .with("init.it", widenings.map_or(NA_INTEGER, |count| count as i32))
        .with("estim.prec", if root.precision.is_nan() { NA_REAL } else { root.precision })
        .build())
}

/// Moves the ends outwards by doubling steps until they bracket a root, if `extendInt` asks. Gives the number of steps.
fn widen(r: &Interp, args: &Args, curve: Curve<Error>, ends: &mut [Point; 2]) -> Result<Option<usize>> {
    let (rule, limit, trace) = (args.choice("extendInt")?, args.count("maxiter")?, args.real("trace")?);
    let must_move = |ends: &[Point; 2]| match rule {
        "yes" => [ends[0].y * ends[1].y > 0.0; 2],
        "upX" => [ends[0].y > 0.0, ends[0].y <= 0.0 && ends[1].y < 0.0],
        "downX" => [ends[0].y < 0.0, ends[0].y >= 0.0 && ends[1].y > 0.0],
        _ => [false; 2],
    };
    let shown = |ends: &[Point; 2], pattern: &str, gap: &str| {
        format!("[{},{gap}{}]", c_format(pattern, ends[0].x), c_format(pattern, ends[1].x))
    };
    let (mut strides, mut steps) = ([-0.01 * ends[0].x.abs().max(1e-4), 0.01 * ends[1].x.abs().max(1e-4)], 0);
    while must_move(ends).contains(&true) {
        if steps == 0 && trace > 0.0 {
            out!(r, "search in {}{}", shown(ends, "%g", ""), if trace >= 2.0 { "\n" } else { " ... " });
        }
        steps += 1;
        if steps > limit {
            bail!("no sign change found in {limit} iterations");
        }
        for (side, _) in must_move(ends).into_iter().enumerate().filter(|(_, moves)| *moves) {
            let further = Point::on(curve, ends[side].x + strides[side])?;
            (ends[side], strides[side]) =
                if further.y.is_nan() { (ends[side], 0.5 * strides[side]) } else { (further, 2.0 * strides[side]) };
        }
        if trace >= 2.0 {
            outln!(r, " .. modified lower,upper: ({},{})", c_format("%15g", ends[0].x), c_format("%15g", ends[1].x));
        }
    }
    if steps > 0 && trace > 0.0 && trace < 2.0 {
        outln!(r, "extended to {} in {steps} steps", shown(ends, "%g", " "));
    }
    Ok((steps > 0).then_some(steps))
}
