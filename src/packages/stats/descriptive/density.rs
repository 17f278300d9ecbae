//! Kernel density estimates, and the rules that choose their bandwidth.

use crate::eval::prelude::*;
use crate::format::{c_format, deparse};
use crate::numeric::descriptive::{even_grid, extremes};
use crate::numeric::smoothers::bandwidth::{Distances, Search, scott, silverman};
use crate::numeric::smoothers::density::{Estimator, KERNELS, Kernel};
use crate::packages::graphics::Options;
use crate::packages::modelling::number_in;

const MOST_BINS: f64 = 1e5;

/// `setting` gives the value of an option of the search, if the user did.
fn bandwidth(rule: &str, x: &[f64], setting: &dyn Fn(&str) -> Option<f64>) -> Result<f64> {
    if x.len() < 2 {
        bail!("need at least 2 points to select a bandwidth automatically");
    } else if !x.iter().all(|x| x.is_finite()) {
        bail!("missing or infinite values in 'x'");
    }
    let plug_in = match rule {
        "nrd0" => return Ok(silverman(x)),
        "nrd" => return Ok(scott(x)),
        "ucv" | "bcv" => false,
        "sj" | "sj-ste" | "sj-dpi" => true,
        _ => bail!("unknown bandwidth rule"),
    };
    let bins = setting("nb").unwrap_or(1000.0);
    if !(1.0..=MOST_BINS).contains(&bins) {
        bail!("'nb' must be between 1 and {MOST_BINS}");
    }
    let distances = Distances::new(x, bins as usize)?;
    let widest = distances.oversmoothed(plug_in);
    let low = setting("lower").unwrap_or(0.1 * widest);
    let search =
        Search { low, high: setting("upper").unwrap_or(widest), tolerance: setting("tol").unwrap_or(0.1 * low) };
    if !(search.tolerance > 0.0 && (search.high - low).is_finite()) && widest > 0.0 {
        bail!("invalid 'lower', 'upper' or 'tol'");
    } else if plug_in {
        return Ok(distances.sheather_jones((rule != "sj-dpi").then_some(search))?);
    }
    let best = distances.cross_validated(rule == "bcv", search)?;
    if best < search.low + search.tolerance || best > search.high - search.tolerance {
        warn("minimum occurred at one end of the range");
    }
    Ok(best)
}

declare!(
    builtin("bw.nrd0", "x", |_, args| Ok(bandwidth(&args.name()[3..], &args.reals("x")?, &|_| None)?.into()))
        .also("bw.nrd")
        .help("A bandwidth by Silverman's or Scott's rule of thumb.", "bw.nrd0(precip)"),
    builtin("bw.ucv", "x, nb = 1000L, lower, upper, tol", |_, args| searched_bandwidth(&args.name()[3..], args))
        .also("bw.bcv")
        .help("A bandwidth by unbiased or biased cross-validation.", "bw.ucv(precip)"),
    builtin("bw.SJ", r#"x, nb = 1000L, lower, upper, method = c("ste", "dpi"), tol"#, |_, args| {
        searched_bandwidth(&format!("sj-{}", args.choice("method")?), args)
    })
    .help("A bandwidth by the method of Sheather and Jones.", "bw.SJ(precip)"),
);
fn searched_bandwidth(rule: &str, args: &Args) -> Result {
    Ok(bandwidth(rule, &args.reals("x")?, &|name| args.given(name)?.as_real())?.into())
}

fn chosen_bandwidth(args: &Args, kernel: &Kernel, x: &[f64]) -> Result<f64> {
    let name = if args.has("width") && !args.has("bw") { "width" } else { "bw" };
    let chosen = match args.value(name)?.as_str() {
        Some(rule) => bandwidth(&rule.to_lowercase(), x, &|_| None)?,
        None => args.real(name)? / if name == "width" { kernel.width() } else { 1.0 },
    } * args.real("adjust")?;
    if !chosen.is_finite() {
        bail!("non-finite 'bw'");
    } else if chosen <= 0.0 {
        bail!("'bw' is not positive.");
    }
    Ok(chosen)
}

/// The mass of each observation. Those of missing ones are shared among the rest.
fn masses(args: &Args, x: &[f64]) -> Result<Vec<f64>> {
    let mut weights = match args.optional("weights")? {
        Some(weights) => weights.reals()?.into_owned(),
        None => vec![1.0 / x.len() as f64; x.len()],
    };
    let total: f64 = weights.iter().sum();
    if weights.len() != x.len() {
        bail!("'x' and 'weights' have unequal length");
    } else if !total.is_finite() {
        bail!("'weights' must all be finite");
    } else if weights.iter().any(|&weight| weight < 0.0) {
        bail!("'weights' must not be negative");
    } else if (total - 1.0).abs() <= 1.5e-8 {
        let present: f64 = weights.iter().zip(x).filter(|(_, x)| !x.is_nan()).map(|(weight, _)| weight).sum();
        weights.iter_mut().for_each(|weight| *weight *= total / present);
    } else if !args.flag("subdensity")? {
        warn("sum(weights) != 1  -- will not get true density");
    }
    Ok(weights)
}

declare!(
    builtin(
        "density",
        r#"x, bw = "nrd0", adjust = 1, kernel = c("gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine"), weights = NULL, window = kernel, width, give.Rkern = FALSE, subdensity = FALSE, warnWbw = TRUE, n = 512, from, to, cut = 3, ext = 4, old.coords = FALSE, na.rm = FALSE, ..."#,
        density
    )
    .generic()
    .help("A kernel density estimate.", "density(faithful$eruptions, bw = 0.15)")
);
fn density(_: &Interp, args: &mut Args) -> Result {
    let name =
        args.choice_of(if args.has("window") { "window" } else { "kernel" }, &KERNELS.map(|kernel| kernel.name))?;
    let kernel = KERNELS.iter().find(|kernel| kernel.name == name).unwrap_or(&KERNELS[0]);
    if args.flag("give.Rkern")? {
        return Ok(kernel.roughness().into());
    } else if !args.value("x")?.is_numeric() {
        bail!("argument 'x' must be numeric");
    }
    let all = args.reals("x")?;
    let present = all.iter().filter(|x| !x.is_nan()).count();
    if present < all.len() && !args.flag("na.rm")? {
        bail!("'x' contains missing values");
    }
    let (x, masses): (Vec<f64>, Vec<f64>) = all.iter().zip(masses(args, &all)?).filter(|(x, _)| x.is_finite()).unzip();
    let (bandwidth, (low, high)) = (chosen_bandwidth(args, kernel, &x)?, extremes(&x));
    if args.value("bw")?.is_text() && args.flag("warnWbw")? && masses.iter().any(|&mass| mass != masses[0]) {
        warn("Selecting bandwidth *not* using 'weights'");
    }
    let (cut, margin) = (args.real("cut")? * bandwidth, args.real("ext")? * bandwidth);
    let end = |name: &str, default: f64| match if args.has(name) { args.real(name)? } else { default } {
        end if end.is_finite() => Ok(end),
        _ => Err(Error::new(format!("non-finite '{name}'"))),
    };
    let (from, to) = (end("from", low - cut)?, end("to", high + cut)?);
    let grid = even_grid(from, to, check_length::<[Complex; 8]>(args.real("n")?)?);
    let estimator =
        Estimator { kernel, bandwidth, range: (from - margin, to + margin), shrunken_grid: args.flag("old.coords")? };
    let heights = estimator.at(&grid, x.into_iter().zip(masses))?;
    Ok(Record::new()
        .with("x", grid)
        .with("y", heights)
        .with("bw", bandwidth)
        .with("n", present)
        .with("old.coords", estimator.shrunken_grid)
        .with("call", args.matched_call())
        .with("data.name", args.label("x"))
        .with("has.na", false)
        .class("density"))
}

/// The number of observations and the bandwidth, as text.
fn settings(estimate: &Value) -> Result<(f64, String)> {
    let number = |name: &str| number_in(estimate, name);
    Ok((number("n")?, c_format("%.4g", number("bw")?)))
}

declare!(
    builtin("print.density", "x, digits = NULL, ...", print_density).invisible(),
    builtin(
        "plot.density",
        r#"x, main = NULL, xlab = NULL, ylab = "Density", type = "l", zero.line = TRUE, ..."#,
        plot_density
    )
    .invisible(),
);
fn print_density(r: &Interp, args: &mut Args) -> Result {
    let estimate = args.value("x")?;
    let ((size, bandwidth), name) = (settings(estimate)?, estimate.require("data.name")?.as_str().unwrap_or_default());
    outln!(
        r,
        "\nCall:\n\t{}\n\nData: {name} ({size} obs.);\tBandwidth 'bw' = {bandwidth}\n",
        deparse(estimate.require("call")?)
    );
    let curve = Record::new().with("x", estimate.require("x")?).with("y", estimate.require("y")?).data_frame();
    r.call("print", args![r.call("summary", args![curve])?, "digits" => args.value("digits")?])?;
    Ok(estimate.clone())
}

fn plot_density(r: &Interp, args: &mut Args) -> Result {
    let estimate = args.value("x")?;
    let ((size, bandwidth), title) =
        (settings(estimate)?, estimate.require("call")?.deparsed().replacen(".default", "", 1));
    let options = Options::all(args).without("x zero.line").or("main", title).or("ylab", "Density").or("type", "l");
    let options = options.or("xlab", format!("N = {size}   Bandwidth = {bandwidth}"));
    options.call(r, "plot", args![estimate.require("x")?, estimate.require("y")?])?;
    if args.flag("zero.line")? {
        r.call("abline", args!["h" => 0.0, "lwd" => 0.25, "col" => "gray"])?;
    }
    Ok(Value::Null)
}
