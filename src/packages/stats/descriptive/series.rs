//! Autocorrelations and linear filters of a plain vector, as used on the residuals of a fit.

use crate::eval::prelude::*;
use crate::format::formatted;
use crate::numeric::descriptive::extremes;
use crate::numeric::distributions::normal_quantile;
use crate::numeric::rounding::round;
use crate::numeric::summation::mean;
use crate::packages::graphics::Options;
use crate::packages::modelling::number_in;

fn centred(x: &[f64]) -> Vec<f64> {
    let centre = mean(&x.iter().copied().filter(|x| !x.is_nan()).collect::<Vec<_>>());
    x.iter().map(|x| x - centre).collect()
}

/// The mean product of `x`, `lag` steps later, with `y`. Pairs with a missing member are left out.
fn lagged_product(x: &[f64], y: &[f64], lag: usize) -> f64 {
    let products = x[lag..].iter().zip(y).map(|(x, y)| x * y).filter(|product| !product.is_nan());
    let (total, count) = products.fold((0.0, lag), |(total, count), product| (total + product, count + 1));
    total / count as f64
}

/// At lags from zero to `lags`, which is less than the length.
pub fn autocorrelations(x: &[f64], lags: usize) -> Vec<f64> {
    let x = centred(x);
    let variance = lagged_product(&x, &x, 0);
    (0..=lags).map(|lag| lagged_product(&x, &x, lag) / variance).collect()
}

/// The recursion of Durbin and Levinson, from lag one.
fn partial_autocorrelations(correlations: &[f64]) -> Vec<f64> {
    let (mut coefficients, mut unexplained) = (Vec::<f64>::new(), 1.0);
    let next = |lag: usize| {
        let explained: f64 = coefficients.iter().zip(correlations[..lag].iter().rev()).map(|(a, b)| a * b).sum();
        let partial = (correlations[lag] - explained) / unexplained;
        coefficients =
            coefficients.iter().zip(coefficients.iter().rev()).map(|(a, b)| a - partial * b).chain([partial]).collect();
        unexplained *= 1.0 - partial * partial;
        partial
    };
    (1..correlations.len()).map(next).collect()
}

fn series(r: &Interp, args: &Args, name: &str) -> Result<Vec<f64>> {
    let x = r.apply(&args.function("na.action")?, args![args.value(name)?])?;
    if x.ncol() > 1 {
        bail!("several series at once are not supported: give one column, or use ccf for two");
    } else if !x.is_numeric() || x.len() < 2 {
        bail!("'{name}' must be numeric, with at least two values");
    }
    x.into_reals()
}

fn most_lags(args: &Args, len: usize, series: f64) -> Result<usize> {
    let wanted = if args.optional("lag.max")?.is_some() {
        args.count("lag.max")?
    } else {
        (10.0 * (len as f64 / series).log10()) as usize
    };
    Ok(wanted.min(len - 1))
}

declare!(
    builtin(
        "acf",
        r#"x, lag.max = NULL, type = c("correlation", "covariance", "partial"), plot = TRUE, na.action = na.fail, demean = TRUE, ..."#,
        |r, args| autocorrelation(r, args, args.choice("type")?, args.flag("demean")?)
    )
    .help("Autocorrelations, plotted by default.", "acf(residuals(lm(dist ~ speed, cars)), plot = FALSE)"),
    builtin("pacf", "x, lag.max = NULL, plot = TRUE, na.action = na.fail, ...", |r, args| autocorrelation(r, args, "partial", true))
        .help("Partial autocorrelations, plotted by default.", "pacf(cars$dist, plot = FALSE)"),
    builtin("ccf", r#"x, y, lag.max = NULL, type = c("correlation", "covariance"), plot = TRUE, na.action = na.fail, ..."#, ccf)
        .help("Cross-correlations of two series.", "ccf(cars$speed, cars$dist, 3, plot = FALSE)"),
);
fn autocorrelation(r: &Interp, args: &Args, kind: &str, demean: bool) -> Result {
    let x = series(r, args, "x")?;
    let x = if demean { centred(&x) } else { x };
    let scale = if kind == "covariance" { 1.0 } else { lagged_product(&x, &x, 0) };
    let values: Vec<f64> =
        (0..=most_lags(args, x.len(), 1.0)?).map(|lag| lagged_product(&x, &x, lag) / scale).collect();
    let (values, first_lag) = if kind == "partial" { (partial_autocorrelations(&values), 1.0) } else { (values, 0.0) };
    finish(
        r,
        args,
        lagged(values, first_lag, frequency(r, args)?, kind, x.len())
            .with("series", args.label("x"))
            .with("snames", Value::Null),
    )
}

fn ccf(r: &Interp, args: &mut Args) -> Result {
    let (x, y, kind) = (centred(&series(r, args, "x")?), centred(&series(r, args, "y")?), args.choice("type")?);
    if let (Some(own), Some(other)) = (args.value("x")?.attr("tsp"), args.value("y")?.attr("tsp"))
        && !r.call("all.equal", args![own, other])?.is_true()
    {
        bail!("'x' and 'y' cover different times: take the columns of ts.intersect(x, y)");
    }
    if x.len() != y.len() {
        bail!("'x' and 'y' must have the same length");
    }
    let lags = most_lags(args, x.len(), 2.0)?;
    let scale = if kind == "covariance" { 1.0 } else { (lagged_product(&x, &x, 0) * lagged_product(&y, &y, 0)).sqrt() };
    let products = (1..=lags)
        .rev()
        .map(|lag| lagged_product(&y, &x, lag))
        .chain((0..=lags).map(|lag| lagged_product(&x, &y, lag)));
    let values = products.map(|product| product / scale).collect();
    let result = lagged(values, -(lags as f64), frequency(r, args)?, kind, x.len());
    finish(r, args, result.with("series", "X").with("snames", format!("{} & {}", args.label("x"), args.label("y"))))
}

/// Lags are counted in the series' unit of time.
fn frequency(r: &Interp, args: &Args) -> Result<f64> {
    let x = args.value("x")?;
    Ok(if x.inherits("ts") { r.call("frequency", args![x])?.as_real().unwrap_or(1.0) } else { 1.0 })
}

fn lagged(values: Vec<f64>, first_lag: f64, frequency: f64, kind: &str, size: usize) -> Record {
    let shape = [values.len(), 1, 1];
    let lags: Value = (0..values.len()).map(|step| (first_lag + step as f64) / frequency).collect();
    Record::new()
        .with("acf", Value::from(values).with_dim(&shape))
        .with("type", kind)
        .with("n.used", size)
        .with("lag", lags.with_dim(&shape))
}

fn finish(r: &Interp, args: &Args, result: Record) -> Result {
    let result = result.class("acf");
    if !args.flag("plot")? {
        return Ok(result);
    }
    Options::dots(args).call(r, "plot", args![&result])?;
    args.invisibly(result)
}

fn text_in<'a>(result: &'a Value, name: &str) -> &'a str {
    result.field(name).and_then(Value::as_str).unwrap_or_default()
}

declare!(
    builtin("print.acf", "x, digits = 3L, ...", print_acf).invisible(),
    builtin("plot.acf", r#"x, ci = 0.95, ci.col = "blue", ci.type, ..."#, plot_acf).lacks("ci.type").invisible(),
);
fn print_acf(r: &Interp, args: &mut Args) -> Result {
    let (result, digits) = (args.value("x")?, args.count("digits")?);
    let values = result.require("acf")?.reals()?;
    let rounded = || values.iter().map(|&value| round(value, digits as f64)).collect::<Value>();
    let (title, shown) = match text_in(result, "type") {
        "covariance" => ("Autocovariances", Value::from(&values[..])),
        "partial" => ("Partial autocorrelations", rounded()),
        _ => ("Autocorrelations", rounded()),
    };
    outln!(r, "\n{title} of series ‘{}’, by lag\n", text_in(result, "series"));
    let shown = formatted(&shown, digits).with_names(formatted(result.require("lag")?, 3).strings());
    r.print_with(&shown, &r.style().unquoted())?;
    Ok(result.clone())
}

fn plot_acf(r: &Interp, args: &mut Args) -> Result {
    let result = args.value("x")?;
    let (lags, values, kind) =
        (result.require("lag")?.reals()?, result.require("acf")?.reals()?, text_in(result, "type"));
    let bound = normal_quantile(0.5 * (1.0 + args.real("ci")?)) / number_in(result, "n.used")?.sqrt();
    let bounds = if kind == "covariance" || bound == 0.0 { Vec::new() } else { vec![-bound, bound] };
    let (low, high) = extremes(&[&values[..], &bounds].concat());
    let title =
        result.field("snames").cloned().unwrap_or_else(|| format!("Series  {}", text_in(result, "series")).into());
    let label = match kind {
        "covariance" => "ACF (cov)",
        "partial" => "Partial ACF",
        _ => "ACF",
    };
    let options = Options::dots(args).or("type", "h").or("xlab", "Lag").or("ylab", label).or("ylim", [low, high]);
    options.or("main", title).call(r, "plot", args![&lags[..], &values[..]])?;
    r.call("abline", args!["h" => 0.0])?;
    r.call("abline", args!["h" => bounds, "col" => args.value("ci.col")?, "lty" => 2])?;
    Ok(Value::Null)
}

declare!(
    builtin(
        "filter",
        r#"x, filter, method = c("convolution", "recursive"), sides = 2L, circular = FALSE, init = NULL"#,
        filter
    )
    .help("A moving average or an autoregression of a vector.", "as.numeric(filter(1:6, rep(1/3, 3)))")
);
fn filter(_: &Interp, args: &mut Args) -> Result {
    let source = args.value("x")?;
    if source.is_list() || source.ncol() > 1 {
        let hint = "this is the linear filter of stats; to pick rows of a data frame, use subset()";
        return Err(Error::new("'x' must be one numeric series").with_hint(hint.to_string()));
    }
    let (x, weights) = (source.reals()?, args.reals("filter")?);
    if weights.iter().any(|weight| weight.is_nan()) {
        bail!("missing values in 'filter'");
    }
    let filtered = if args.choice("method")? == "recursive" {
        let mut history: Vec<f64> = if args.has("init") {
            args.reals("init")?.iter().rev().copied().collect()
        } else {
            vec![0.0; weights.len()]
        };
        if history.len() != weights.len() {
            bail!("length of 'init' must equal length of 'filter'");
        }
        for &input in x.iter() {
            history.push(
                weights.iter().zip(history.iter().rev()).fold(input, |total, (weight, past)| total + weight * past),
            );
        }
        history.split_off(weights.len())
    } else {
        let (sides, circular) = (args.count("sides")?, args.flag("circular")?);
        if weights.len() > x.len() {
            bail!("'filter' is longer than time series");
        } else if sides != 1 && sides != 2 {
            bail!("argument 'sides' must be 1 or 2");
        }
        let lead = if sides == 2 { weights.len() / 2 } else { 0 };
        let average = |newest: usize| match circular || (newest < x.len() && newest + 1 >= weights.len()) {
            true => {
                weights.iter().enumerate().map(|(back, weight)| weight * x[(newest + x.len() - back) % x.len()]).sum()
            }
            false => NA_REAL,
        };
        (lead..x.len() + lead).map(average).collect()
    };
    let times = source.attr("tsp").cloned().unwrap_or_else(|| [1.0, x.len() as f64, 1.0].into());
    Ok(Value::from(filtered).with_attr("tsp", times).with_class("ts"))
}

declare!(
    builtin("convolve", r#"x, y, conj = TRUE, type = c("circular", "open", "filter")"#, convolve)
        .help("The sums of products of x with each shift of y.", "convolve(1:3, rev(c(1, 1)), type = 'open')")
);
fn convolve(r: &Interp, args: &mut Args) -> Result {
    let (x, y, kind) = (args.reals("x")?, args.reals("y")?, args.choice("type")?);
    if x.is_empty() || y.is_empty() || kind == "circular" && x.len() != y.len() {
        bail!("length mismatch in convolution");
    }
    let zeros = |other: usize| vec![0.0; if kind == "circular" { 0 } else { other - 1 }];
    let spectrum = |parts: [&[f64]; 2]| r.call("fft", args![parts.concat()])?.complexes().map(|z| z.into_owned());
    let (own, other) = (spectrum([&zeros(y.len()), &x])?, spectrum([&y, &zeros(x.len())])?);
    let conjugates = args.flag("conj")?;
    let products: Value = own.iter().zip(other).map(|(a, b)| a * if conjugates { b.conj() } else { b }).collect();
    let sums = r.call("fft", args![products, "inverse" => true])?;
    let margin = if kind == "filter" { y.len() - 1 } else { 0 };
    let kept = own.len().saturating_sub(2 * margin);
    Ok(sums.complexes()?.iter().skip(margin).take(kept).map(|z| z.re / own.len() as f64).collect())
}
