//! Plots in which labels stand for points.

use super::summaries::subset_names;
use crate::eval::prelude::*;
use crate::numeric::distributions::normal_quantile;
use crate::packages::graphics::Options;
use crate::packages::grdevices::finite_range;
use crate::packages::modelling::Model;
use crate::packages::stats::diagnostics::{Cloud, largest};
use crate::packages::stats::linear::LinearFit;

declare!(
    builtin("halfnorm", "x, nlab = 2, labs = seq_along(x), ylab = \"Sorted Data\", ...", half_normal)
        .invisible()
        .help("A half-normal plot, with the largest values labelled.", "halfnorm(hatvalues(lm(mpg ~ wt, mtcars)))"),
    builtin(
        "qqnorml",
        "y, main = \"Normal Q-Q Plot\", xlab = \"Theoretical Quantiles\", ylab = \"Sample Quantiles\", ...",
        |r, args| {
            let options = Options::all(args).without("y").with("type", "n");
            let places = options.call(r, "qqnorm", args![args.value("y")?])?;
            r.call("text", args![places.require("x")?, places.require("y")?])
        }
    )
    .invisible()
    .help("A normal plot of row numbers.", "qqnorml(precip)"),
    builtin("prplot", "g, i", partial_residuals)
        .invisible()
        .help("A partial residual plot.", "prplot(lm(mpg ~ wt + hp, mtcars), 1)"),
    builtin("Cpplot", "cp", mallows)
        .invisible()
        .help("Mallows's Cp of the good subsets.", "Cpplot(leaps::leaps(mtcars[2:5], mtcars$mpg))"),
);
fn half_normal(r: &Interp, args: &mut Args) -> Result {
    let (values, names) = (args.reals("x")?, r.call("as.character", args![args.value("labs")?])?);
    let order = largest(&values, values.len());
    let (count, labelled) = (order.len() as f64, args.count("nlab")?.min(order.len()));
    let x: Vec<f64> =
        (0..order.len()).map(|rank| normal_quantile((2.0 * count - rank as f64) / (2.0 * count + 1.0))).collect();
    let y: Vec<f64> = order.iter().map(|&at| values[at].abs()).collect();
    let options = Options::dots(args).or("xlab", "Half-normal quantiles").with("ylab", args.value("ylab")?);
    Cloud { x: &x, y: &y }.draw(r, "plot", &options.or("ylim", [0.0, finite_range(&y)[1]]).with("type", "n"))?;
    Cloud { x: &x[labelled..], y: &y[labelled..] }.draw(
        r,
        "points",
        &Options::dots(args).parameters_and("col pch cex"),
    )?;
    r.call("text", args![&x[..labelled], &y[..labelled], names.select(&order[..labelled].to_vec().into())])
}

fn partial_residuals(r: &Interp, args: &mut Args) -> Result {
    let (fit, model) = (LinearFit::read_single(args.value("g")?)?, Model::of_fit(r, args.value("g")?)?);
    let column = args.count("i")? + 1;
    let x = model.x.to_value().subset(&[Value::Missing, column.into()], true)?.into_reals()?;
    let (name, slope) =
        (model.x.names.label_at(column - 1), fit.coefficients.get(column - 1).copied().unwrap_or(NA_REAL));
    let y: Value = x.iter().zip(fit.residuals.iter()).map(|(x, residual)| slope * x + residual).collect();
    r.call("plot", args![x, y, "xlab" => &name, "ylab" => format!("beta*{name}+res")])?;
    r.call("abline", args![0, slope])
}

/// Shows the subsets whose Cp is at most 1.5 above the number of parameters of the full model.
fn mallows(r: &Interp, args: &mut Args) -> Result {
    let search = args.value("cp")?;
    let (sizes, merits) = (search.require("size")?.reals()?, search.require("Cp")?.reals()?);
    let ceiling = finite_range(sizes.iter())[1] + 1.5;
    let good = Positions::from((0..merits.len()).filter(|&at| merits[at] < ceiling).collect::<Vec<_>>());
    let (x, y) = (good.gather(&sizes), good.gather(&merits));
    r.call("plot", args![&x[..], &y[..], "xlab" => "p", "ylab" => "Cp", "type" => "n"])?;
    r.call("text", args![x, y, good.gather(&subset_names(search, "")?)])?;
    r.call("abline", args![0, 1])
}
