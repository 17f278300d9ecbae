//! The training rows on the linear discriminants, and histograms by group.

use super::training::Training;
use crate::eval::prelude::*;
use crate::numeric::descriptive::extremes;
use crate::packages::base::factors::factor;
use crate::packages::graphics::{Options, with_par};
use crate::packages::mass::plots::{Bars, breaks_of};

declare!(
    builtin("plot.lda", r#"x, panel, ..., cex = 0.7, dimen, abbrev = FALSE, xlab = "LD1", ylab = "LD2""#, plot)
        .also("pairs.lda")
        .invisible(),
    builtin(
        "ldahist",
        r#"data, g, nbins = 25, h, x0, breaks, xlim, ymax = 0, width, type = c("histogram", "density", "both"), sep,
           col = 5, xlab, bty = "n", ..."#,
        histograms
    )
    .invisible()
    .help("A histogram for each group, on common axes.", "ldahist(iris$Petal.Length, iris$Species)"),
);

fn plot(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let (x, groups) = Training::of_fit(r, fit, args.caller())?;
    let (axes, means) = (fit.require("scaling")?, fit.require("means")?);
    let centred = r.call("scale", args![x, r.call("colMeans", args![means])?, false])?;
    let kept = if args.has("dimen") { args.count("dimen")?.clamp(1, axes.ncol()) } else { axes.ncol() };
    let scores = r.call("%*%", args![centred, axes])?;
    let axis = |at: usize| r.call("[", args![&scores, true, at]);
    if kept == 1 {
        return Options::dots(args).with("xlab", args.value("xlab")?).call(r, "ldahist", args![axis(1)?, groups]);
    }
    let mut labels = r.call("as.character", args![groups])?;
    if args.integer("abbrev")? > 0 {
        labels = r.call("abbreviate", args![labels, args.integer("abbrev")?])?;
    }
    let env =
        Env::from_list(&Record::new().with("labels", labels).with("cex", args.value("cex")?).build(), &Env::base());
    let panel = match args.optional("panel")? {
        Some(panel) => panel.clone(),
        None => r.eval_text("function(x, y, ...) text(x, y, labels, cex = cex, ...)", &env)?,
    };
    let options = Options::dots(args);
    if kept > 2 || args.name() == "pairs.lda" {
        return options.with("panel", panel).call(
            r,
            "pairs",
            args![r.call("[", args![&scores, true, Value::range(1, kept)])?],
        );
    }
    let frame = Options::dots(args).with("xlab", args.value("xlab")?).with("ylab", args.value("ylab")?);
    frame.with("type", "n").call(r, "eqscplot", args![axis(1)?, axis(2)?])?;
    options.parameters_and("col pch").apply(r, &panel, args![axis(1)?, axis(2)?])?;
    Ok(Value::Null)
}

fn histograms(r: &Interp, args: &mut Args) -> Result {
    let (values, groups, kind) = (args.reals("data")?, factor(r, args.value("g")?)?, args.choice("type")?);
    if values.len() != groups.len() {
        bail!("'data' and 'g' must have the same length");
    }
    let codes = groups.integers()?;
    let members = |code: Option<i32>| -> Vec<f64> {
        let rows = values
            .iter()
            .zip(codes.iter())
            .filter(|(value, own)| value.is_finite() && code.is_none_or(|code| code == **own));
        rows.map(|(&value, _)| value).collect()
    };
    let breaks = breaks_of(r, args, &members(None))?;
    let (mut top, mut drawings) = (args.real("ymax")?, Vec::new());
    for (code, level) in (1..).zip(groups.levels()) {
        let own = members(Some(code));
        let bars = (kind != "density").then(|| Bars::new(&own, &breaks, true)).transpose()?;
        let bandwidth = if args.has("width") { Value::from(args.real("width")? / 4.0) } else { "SJ".into() };
        let curve = (kind != "histogram").then(|| r.call("density", args![own, "bw" => bandwidth])).transpose()?;
        top = top.max(bars.as_ref().map_or(0.0, Bars::tallest));
        if let Some(curve) = &curve {
            top = top.max(extremes(&curve.require("y")?.reals()?).1);
        }
        drawings.push((level, bars, curve));
    }
    let is_separate = if args.has("sep") { args.flag("sep")? } else { kind != "density" };
    let frame = |label: Value| {
        let options = Options::default().with("xlim", args.given("xlim")).with("bty", args.value("bty")?);
        let (low, high) = extremes(&breaks);
        options.with("xlab", label).with("ylab", "").with("type", "n").call(r, "plot", args![[low, high], [0.0, top]])
    };
    let draw = || {
        if !is_separate {
            frame(args.given("xlab").cloned().unwrap_or_else(|| args.label("data").into()))?;
        }
        for (level, bars, curve) in &drawings {
            if is_separate {
                frame(format!("group {level}").into())?;
            }
            bars.iter().try_for_each(|bars| bars.draw(r, args))?;
            curve.iter().try_for_each(|curve| r.call("lines", args![curve]).map(drop))?;
        }
        Ok(Value::Null)
    };
    if is_separate { with_par(r, args!["mfrow" => [drawings.len(), 1]], draw) } else { draw() }
}
