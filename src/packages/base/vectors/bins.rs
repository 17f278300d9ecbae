//! Counting into bins, and choosing their bounds.

use crate::eval::prelude::*;
use crate::numeric::pretty::{Options, pretty};
use crate::numeric::rounding::round;

declare!(
    builtin("tabulate", "bin, nbins = max(1L, bin, na.rm = TRUE)", tabulate)
        .help("How often each of 1, 2, ..., nbins occurs.", "tabulate(c(1, 3, 3))")
);
fn tabulate(_: &Interp, args: &mut Args) -> Result {
    let bins = args.value("bin")?;
    if !bins.is_numeric() && !bins.is_factor() {
        bail!("'bin' must be numeric or a factor");
    }
    let bins = bins.integers()?;
    let count =
        if args.has("nbins") { args.count("nbins")? } else { bins.iter().fold(1, |most, &bin| most.max(bin)) as usize };
    let mut counts = vec![0_i32; check_length::<i32>(count as f64)?];
    for &bin in bins.iter() {
        if let Some(count) = counts.get_mut((bin as usize).wrapping_sub(1)) {
            *count += 1;
        }
    }
    Ok(counts.into())
}

declare!(
    builtin(
        "findInterval",
        "x, vec, rightmost.closed = FALSE, all.inside = FALSE, left.open = FALSE, checkSorted = TRUE, checkNA = TRUE",
        find_interval
    )
    .help("How many of the sorted bounds each value has reached.", "findInterval(c(0.5, 2.5), 0:3)")
);
fn find_interval(_: &Interp, args: &mut Args) -> Result {
    let (values, bounds) = (args.value("x")?.coerce(Type::Real)?, args.value("vec")?.coerce(Type::Real)?);
    let bounds = bounds.reals()?;
    if args.flag("checkSorted")? && (!bounds.is_sorted() || bounds.iter().any(|bound| bound.is_nan())) {
        bail!("'vec' must be sorted non-decreasingly and not contain NAs");
    }
    let (closed, inside, left_open) =
        (args.flag("rightmost.closed")?, args.flag("all.inside")?, args.flag("left.open")?);
    let count = bounds.len() as i32;
    let interval =
        |&x: &f64| match bounds.partition_point(|&bound| if left_open { bound < x } else { bound <= x }) as i32 {
            _ if x.is_nan() => NA_INTEGER,
            _ if count == 0 => 0,
            0 if inside || closed && left_open && x == bounds[0] => 1,
            at if at == count && (inside || closed && !left_open && bounds.last() == Some(&x)) => count - 1,
            at => at,
        };
    Ok(values.reals()?.iter().map(interval).collect())
}

fn finite_range(numbers: &[f64]) -> Option<(f64, f64)> {
    numbers
        .iter()
        .filter(|x| x.is_finite())
        .map(|&x| (x, x))
        .reduce(|(least, most), (x, _)| (least.min(x), most.max(x)))
}

declare!(
    builtin(
        "pretty",
        "x, n = 5, min.n = n %/% 3, shrink.sml = 0.75, high.u.bias = 1.5, u5.bias = 0.5 + 1.5 * high.u.bias, eps.correct = 0, ...",
        pretty_breaks
    )
    .generic()
    .help("About n + 1 round values that cover the range of x.", "pretty(c(0.3, 9.2))")
);
fn pretty_breaks(_: &Interp, args: &mut Args) -> Result {
    let Some((low, high)) = finite_range(&args.value("x")?.coerce(Type::Real)?.reals()?) else {
        return Ok(Vec::<f64>::new().into());
    };
    let options = Options {
        intervals: check_length::<f64>(args.count("n")? as f64)?,
        min_intervals: check_length::<f64>(args.count("min.n")? as f64)?,
        shrink: args.real("shrink.sml")?,
        high_bias: args.real("high.u.bias")?,
        five_bias: args.real("u5.bias")?,
        widen: args.count("eps.correct")?.min(2) as u8,
    };
    let breaks = pretty(low, high, &options);
    // As in R, whole breaks are integers unless one of them is zero.
    let integers = breaks.iter().all(|x| x.fract() == 0.0 && (1.0..=f64::from(i32::MAX)).contains(&x.abs()));
    Value::from(breaks).coerce(if integers { Type::Integer } else { Type::Real })
}

declare!(
    builtin("jitter", "x, factor = 1, amount = NULL", jitter)
        .help("Adds a little uniform noise, to part tied points in a plot.", "jitter(c(1, 1, 2, 2))")
);
fn jitter(r: &Interp, args: &mut Args) -> Result {
    let (x, factor) = (args.value("x")?, args.real("factor")?);
    if x.is_empty() {
        return Ok(x.clone());
    } else if !x.is_numeric() {
        bail!("'x' must be numeric");
    }
    let numbers = x.reals()?;
    let (low, high) = finite_range(&numbers).unwrap_or_default();
    let span = [high - low, low.abs()].into_iter().find(|&span| span > 0.0).unwrap_or(1.0);
    let amount = match args.optional("amount")?.and_then(Value::as_real) {
        Some(0.0) => factor * (span / 50.0),
        Some(amount) => amount,
        None => factor / 5.0 * smallest_gap(&numbers, span),
    };
    r.call("+", args![x, r.call("runif", args![x.len(), -amount, amount])?])
}

/// The least distance between values that differ within about four digits of their span.
fn smallest_gap(numbers: &[f64], span: f64) -> f64 {
    let mut distinct: Vec<f64> =
        numbers.iter().filter(|x| x.is_finite()).map(|&x| round(x, 3.0 - span.log10().floor())).collect();
    crate::numeric::sorting::sort(&mut distinct);
    distinct.dedup();
    match distinct[..] {
        [] | [0.0] => span / 10.0,
        [only] => only.abs() / 10.0,
        _ => distinct.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min),
    }
}
