//! Plots that suggest a power for the response: spread against level (Tukey 1977), and the profile likelihood (Box and
//! Cox 1964).

use super::marks::{Labels, feature, line_through, members, open, pen, scatter};
use super::smoothers::add_smooth;
use crate::eval::prelude::*;
use crate::numeric::descriptive::five_numbers;
use crate::packages::car::powers::Family;
use crate::packages::graphics::Options;
use crate::packages::grdevices::finite_range;
use crate::packages::modelling::{Model, Regression, Request, number_in, shown};
use crate::packages::stats::diagnostics::{Cases, Cloud};

/// Half the 95% point of chi-squared on one degree of freedom.
const LIKELIHOOD_DROP: f64 = 1.920_729_410_347_062;

declare!(
    builtin("spreadLevelPlot", "x, by, robust.line = TRUE, start = 0, ...", |r, args| {
        let options = Options::all(args).or("main", format!("Spread-Level Plot for {} by {}", args.label("x"), args.label("by")));
        spread_of_groups(r, &options, &args.reals("x")?, args.value("by")?)
    })
    .generic()
    .help("Plots spread against level, and suggests a power that evens it.", "spreadLevelPlot(lm(mpg ~ wt, mtcars))"),
    builtin("slp", "x, ...", |r, args| r.call("spreadLevelPlot", args.supplied()))
        .help("Short for spreadLevelPlot.", "slp(lm(mpg ~ wt, mtcars))"),
    builtin("spreadLevelPlot.formula", "x, data = NULL, subset, na.action, ...", |r, args| {
        let frame = Request::from_args(args)?.frame(r, args.value("x")?)?;
        let [y, groups] = &frame.columns[..] else { bail!("right-hand side of model has more than one variable") };
        let title = format!("Spread-Level Plot for {} by {}", frame.names[0], frame.names[1]);
        spread_of_groups(r, &Options::dots(args).or("main", title), &y.reals()?, groups)
    })
    .lazy("subset"),
    builtin("spreadLevelPlot.lm", "x, robust.line = TRUE, ...", spread_of_residuals),
    builtin("print.spreadLevelPlot", "x, ...", |r, args| {
        args.value("x")?.field("Statistics").map(|table| r.print(table)).transpose()?;
        outln!(r, "\nSuggested power transformation:  {} ", shown(r, number_in(args.value("x")?, "PowerTransformation")?));
        args.take("x")
    })
    .invisible(),
    builtin(
        "boxCox",
        "object, lambda = seq(-2, 2, 1/10), plotit = TRUE, interp = plotit, eps, xlab, ylab, main, family = \"bcPower\", \
         grid = TRUE, data, ...",
        profile
    )
    .help("The profile likelihood of a power for the response.", "boxCox(lm(dist ~ speed, cars))"),
);

/// Draws both on logarithmic axes with their line, and gives one minus its slope.
fn suggested_power(r: &Interp, options: &Options, cloud: Cloud) -> Result<f64> {
    scatter(r, &options.clone().with("log", "xy"), cloud)?;
    let logs = |values: &[f64]| values.iter().map(|value| value.ln()).collect::<Vec<_>>();
    let [intercept, slope] =
        line_through(r, Cloud { x: &logs(cloud.x), y: &logs(cloud.y) }, options.flag("robust.line", true))?;
    let ends = finite_range(cloud.x);
    Cloud { x: &ends, y: &ends.map(|end| intercept.exp() * end.powf(slope)) }.draw(
        r,
        "lines",
        &pen(options, 0).with("lty", 2),
    )?;
    Ok(1.0 - slope)
}

fn spread_of_groups(r: &Interp, options: &Options, values: &[f64], groups: &Value) -> Result {
    let (mut start, [low, _]) = (options.real("start", 0.0), finite_range(values));
    if low <= -start {
        let all = five_numbers(&values.iter().copied().filter(|value| value.is_finite()).collect::<Vec<_>>());
        start = crate::numeric::rounding::signif(-low + 0.05 * (all[3] - all[1]), 1.0).max(1.0 - low.floor());
        warn(format!("Start = {start} added to avoid 0 or negative values."));
    }
    let known = |rows: &Positions| {
        rows.gather(values).iter().filter(|value| !value.is_nan()).map(|value| value + start).collect::<Vec<_>>()
    };
    let samples = members(r, Some(groups), values.len())?.into_iter().map(|(name, rows)| (name, known(&rows)));
    let mut summaries: Vec<(Text, Vec<f64>)> =
        samples.filter(|(_, sample)| !sample.is_empty()).map(|(name, sample)| (name, five_numbers(&sample))).collect();
    summaries.sort_by(|a, b| a.1[2].total_cmp(&b.1[2]));
    let column = |part: fn(&[f64]) -> f64| summaries.iter().map(|(_, five)| part(five)).collect::<Vec<_>>();
    let (medians, spreads) = (column(|five| five[2]), column(|five| five[3] - five[1]));
    let (cloud, names) =
        (Cloud { x: &medians, y: &spreads }, summaries.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>());
    let power = suggested_power(r, &options.clone().or("xlab", "Median").or("ylab", "Hinge-Spread"), cloud)?;
    if options.flag("point.labels", true) {
        cloud.label(r, &Options::default(), &(0..names.len()).collect::<Vec<_>>(), &names)?;
    }
    let table = Record::new()
        .with("LowerHinge", column(|five| five[1]))
        .with("Median", cloud.x)
        .with("UpperHinge", column(|five| five[3]));
    let table = table.with("Hinge-Spread", cloud.y).data_frame().with_attr("row.names", names);
    Ok(Record::new().with("Statistics", table).with("PowerTransformation", power).class("spreadLevelPlot"))
}

fn spread_of_residuals(r: &Interp, args: &mut Args) -> Result {
    let cases = Cases::of(r, args.value("x")?)?;
    let (fitted, sizes) =
        (cases.measure("fitted")?, cases.measure("rstudent")?.into_iter().map(f64::abs).collect::<Vec<_>>());
    let rows = Positions::from((0..fitted.len()).filter(|&row| fitted[row] > 0.0).collect::<Vec<_>>());
    if rows.len() < fitted.len() {
        warn(format!("{} negative fitted values removed", fitted.len() - rows.len()));
    }
    let options =
        Options::all(args).or("xlab", "Fitted Values").or("ylab", "Absolute Studentized Residuals").with("log", "xy");
    let options = options.or("main", format!("Spread-Level Plot for\n {}", args.label("x")));
    let cloud = Cloud { x: &rows.gather(&fitted), y: &rows.gather(&sizes) };
    let power = suggested_power(r, &options, cloud)?;
    add_smooth(r, &options, &pen(&options, 1).with("lty", 1), cloud, false)?;
    Labels::new(r, feature(&options, "id", false), &cases.labels, &["x", "y"])?.on_rows(&rows).show(r, cloud)?;
    Ok(Record::new().with("PowerTransformation", power).class("spreadLevelPlot"))
}

fn profile(r: &Interp, args: &mut Args) -> Result {
    let (object, family) = (args.value("object")?, Family::named(args.text("family")?)?);
    let model = if object.inherits("formula") {
        Model::new(r, object, Request::from_args(args)?)?
    } else {
        Model::of_fit(r, object)?
    };
    if model.offset.is_some() {
        bail!("a power of the response cannot be estimated for a model with an offset");
    }
    let whole = Regression::of(&model)?;
    let likelihood = |&power: &f64| {
        let fit = whole.explaining(&family.apply(&whole.y, power, true)?).fit()?;
        Ok(-(whole.y.len() as f64) / 2.0 * fit.sum_of_squares.ln())
    };
    let heights: Value = args.reals("lambda")?.iter().map(likelihood).collect::<Result<_>>()?;
    let mut curve = Record::new().with("x", args.value("lambda")?).with("y", heights).build();
    if args.flag("interp")? {
        curve = r.call("spline", args![curve.require("x")?, curve.require("y")?, "n" => 100])?;
    }
    if !args.flag("plotit")? {
        return Ok(curve);
    }
    let cloud = Cloud { x: &curve.require("x")?.reals()?, y: &curve.require("y")?.reals()? };
    let ([low, top], options) =
        (finite_range(cloud.y), Options::all(args).or("xlab", "\u{3bb}").or("ylab", "log-likelihood"));
    open(r, &options.or("main", "Profile Log-likelihood").or("ylim", [low.min(top - LIKELIHOOD_DROP), top]), cloud)?;
    cloud.draw(r, "lines", &Options::default())?;
    let above = |level: f64| finite_range(cloud.x.iter().zip(cloud.y).filter(|(_, y)| **y >= level).map(|(x, _)| x));
    let marks = [above(top - LIKELIHOOD_DROP), above(top)].concat();
    r.call("abline", args!["h" => top - LIKELIHOOD_DROP, "v" => marks, "lty" => 2])?;
    args.invisibly(&curve)
}
