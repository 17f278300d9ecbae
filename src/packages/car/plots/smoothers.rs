//! The smooth curves of car's plots, with bands for the spread about them.

use super::marks::{complete, feature, paired, rescaled, shade, translucent};
use crate::eval::prelude::*;
use crate::numeric::descriptive::{extremes, quantiles};
use crate::numeric::smoothers::lowess;
use crate::packages::graphics::Options;
use crate::packages::stats::diagnostics::Cloud;

const FORMALS: &str = "x, y, col = \"black\", log.x = FALSE, log.y = FALSE, var = FALSE, spread = var, smoother.args = NULL, \
                       draw = TRUE, offset = 0";

declare!(
    builtin("loessLine", FORMALS, smoother)
        .invisible()
        .help("Adds a local regression curve.", "plot(cars); loessLine(cars$speed, cars$dist)"),
    builtin("gamLine", FORMALS, smoother)
        .invisible()
        .help("Adds a smoothing spline.", "plot(cars); gamLine(cars$speed, cars$dist)"),
    builtin("quantregLine", FORMALS, smoother)
        .invisible()
        .help("Adds a median regression spline.", "plot(cars); quantregLine(cars$speed, cars$dist)"),
);

/// Draws the curve that the `smooth` argument describes, if it asks for one. `spread` is the default for the band.
pub(super) fn add_smooth(r: &Interp, options: &Options, pen: &Options, cloud: Cloud, spread: bool) -> Result<()> {
    let Some(settings) = feature(options, "smooth", true) else { return Ok(()) };
    let function = settings.get("smoother").cloned().or(r.builtin("loessLine")).unwrap_or_default();
    let (log, spread) = (options.text("log").unwrap_or(""), settings.flag("spread", settings.flag("var", spread)));
    let settings = settings.or("lty.smooth", pen.get("lty")).iter().cloned().collect::<Vec<_>>();
    let manner = args!["log.x" => log.contains('x'), "log.y" => log.contains('y'), "spread" => spread, "smoother.args" => Arg::to_list(&settings)];
    r.apply(&function, args![cloud.x, cloud.y, "col" => pen.get("col")].into_iter().chain(manner)).map(drop)
}

fn smoother(r: &Interp, args: &mut Args) -> Result {
    let settings = Options::from(Arg::from_list(args.value("smoother.args")?));
    let log = ["x".repeat(args.flag("log.x")?.into()), "y".repeat(args.flag("log.y")?.into())].concat();
    let [x, y] = rescaled(paired(&args.reals("x")?, &args.reals("y")?)?, &log, f64::ln);
    let mut rows = complete(paired(&x, &y)?);
    rows.sort_by(|&a, &b| x[a].total_cmp(&x[b]));
    let (rows, span) = (Positions::from(rows), settings.real("span", 2.0 / 3.0));
    let (x, y) = (rows.gather(&x), rows.gather(&y));
    if x.windows(2).filter(|pair| pair[0] < pair[1]).count() < 3 {
        warn("could not fit smooth");
        return Ok(Value::Null);
    }
    let cloud = Cloud { x: &x, y: &y };
    let middle = match args.name() {
        "quantregLine" => quantile_curve(r, cloud, 0.5)?,
        "gamLine" => r
            .call("predict", args![r.call("smooth.spline", args![cloud.x, cloud.y])?, cloud.x])?
            .dollar("y")?
            .into_reals()?,
        _ => local_curve(cloud, span, settings.real("iterations", 4.0) as usize),
    };
    let [places, heights] = rescaled(Cloud { x: &x, y: &middle }, &log, f64::exp);
    if !args.flag("draw")? {
        return Ok(Record::new().with("x", places).with("y", heights).build());
    }
    let pen = Options::default().with("col", settings.get("col.smooth").unwrap_or(args.value("col")?));
    if args.flag("spread")? {
        let edges = match args.name() {
            "quantregLine" => [quantile_curve(r, cloud, 0.25)?, quantile_curve(r, cloud, 0.75)?],
            _ => [one_sided_spread(r, cloud, &middle, -1.0, span)?, one_sided_spread(r, cloud, &middle, 1.0, span)?],
        };
        let edges = edges.map(|edge| rescaled(Cloud { x: &[], y: &edge }, &log, f64::exp).concat());
        if settings.text("style").is_none_or(|style| style == "filled") {
            shade(r, &places, [&edges[0], &edges[1]], translucent(r, pen.get("col"), settings.real("alpha", 0.15))?)?;
        }
        edges
            .iter()
            .try_for_each(|edge| Cloud { x: &places, y: edge }.draw(r, "lines", &pen.clone().with("lty", 4)))?;
    }
    let pen = pen.or("lty", settings.get("lty.smooth")).or("lty", 2).or("lwd", settings.get("lwd.smooth")).or("lwd", 2);
    Cloud { x: &places, y: &heights }.draw(r, "lines", &pen).map(|()| Value::Null)
}

/// Local lines, for sorted `x`, in a number of passes of which all but the first resist outliers.
fn local_curve(cloud: Cloud, span: f64, passes: usize) -> Vec<f64> {
    let (low, high) = extremes(cloud.x);
    lowess(cloud.x, cloud.y, span.max(0.01), passes.clamp(1, 20) - 1, 0.01 * (high - low))
}

/// The curve moved by the local root mean square of the residuals on one side of it.
fn one_sided_spread(r: &Interp, cloud: Cloud, middle: &[f64], side: f64, span: f64) -> Result<Vec<f64>> {
    let residuals = cloud.y.iter().zip(middle).map(|(y, middle)| side * (y - middle));
    let (x, squares): (Vec<f64>, Vec<f64>) =
        cloud.x.iter().zip(residuals).filter(|(_, e)| *e > 0.0).map(|(x, e)| (x, e * e)).unzip();
    if x.first() == x.last() {
        return Ok(middle.to_vec());
    }
    let variances = local_curve(Cloud { x: &x, y: &squares }, span, 1);
    let variances =
        r.call("approx", args![x, variances, cloud.x, "rule" => 2, "ties" => "ordered"])?.dollar("y")?.into_reals()?;
    Ok(middle.iter().zip(variances).map(|(middle, variance)| middle + side * variance.max(0.0).sqrt()).collect())
}

/// A quantile as a broken line with knots at the terciles of `x`.
fn quantile_curve(r: &Interp, cloud: Cloud, share: f64) -> Result<Vec<f64>> {
    let mut knots = quantiles(cloud.x, &[0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0], 7);
    knots.dedup();
    knots.pop();
    let hinges = knots.iter().flat_map(|knot| cloud.x.iter().map(move |x| (x - knot).max(0.0)));
    let basis =
        Value::matrix(cloud.x.iter().map(|_| 1.0).chain(hinges).collect::<Value>(), cloud.x.len(), knots.len() + 1);
    let residuals =
        r.call("rq.fit", args![basis, cloud.y, "tau" => share, "method" => "fn"])?.dollar("residuals")?.into_reals()?;
    Ok(cloud.y.iter().zip(residuals).map(|(y, residual)| y - residual).collect())
}
