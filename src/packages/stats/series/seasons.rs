//! The classical split of a series into trend, season and remainder.

use super::calendar::Calendar;
use crate::eval::prelude::*;
use crate::numeric::summation::mean;
use crate::packages::graphics::Options;

declare!(
    builtin("decompose", r#"x, type = c("additive", "multiplicative"), filter = NULL"#, decompose)
        .help("Splits a series into trend, season and remainder by moving averages.", "decompose(co2)$figure"),
    builtin("plot.decomposed.ts", "x, ...", |r, args| {
        let parts = args.value("x")?;
        let panel = |(title, name)| Ok(Arg::named(title, parts.require(name)?));
        let panels = [("observed", "x"), ("trend", "trend"), ("seasonal", "seasonal"), ("random", "random")].map(panel);
        let together = r.call("cbind", panels.into_iter().collect::<Result<Vec<_>>>()?)?;
        let title = format!("Decomposition of {} time series", parts.require("type")?.as_str().unwrap_or_default());
        Options::dots(args).or("main", title).call(r, "plot", args![together])
    })
    .invisible(),
);

fn decompose(r: &Interp, args: &mut Args) -> Result {
    let (series, kind) = (args.value("x")?, args.choice("type")?);
    let (calendar, x) = (Calendar::of(series)?, series.reals()?);
    let period = calendar.frequency as usize;
    if period < 2 || x.len() / 2 < period || series.ncol() > 1 {
        bail!("time series has no or less than 2 periods");
    }
    // An even period is centred by taking half of one more value at each end.
    let weight =
        |at: usize| if period.is_multiple_of(2) && at.is_multiple_of(period) { 0.5 } else { 1.0 } / period as f64;
    let weights = args.optional("filter")?.cloned().unwrap_or_else(|| (0..period | 1).map(weight).collect());
    let trend = r.call("filter", args![series, weights])?;
    let remove = |whole: f64, part: f64| if kind == "additive" { whole - part } else { whole / part };
    let level: Vec<f64> = x.iter().zip(trend.reals()?.iter()).map(|(&x, &trend)| remove(x, trend)).collect();
    let usual =
        |season| mean(&level.iter().skip(season).step_by(period).copied().filter(|x| !x.is_nan()).collect::<Vec<_>>());
    let means: Vec<f64> = (0..period).map(usual).collect();
    let figure: Vec<f64> = means.iter().map(|&own| remove(own, mean(&means))).collect();
    let seasonal: Vec<f64> = figure.iter().cycle().take(x.len()).copied().collect();
    let remainder = level.iter().zip(&seasonal).map(|(&level, &season)| remove(level, season)).collect();
    Ok(Record::new()
        .with("x", series)
        .with("seasonal", calendar.series(seasonal.into())?)
        .with("trend", trend)
        .with("random", calendar.series(remainder)?)
        .with("figure", figure)
        .with("type", kind)
        .class("decomposed.ts"))
}
