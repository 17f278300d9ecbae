//! Each coefficient against the quantile, beside its least squares estimate.

use super::fit::tau_labels;
use crate::eval::prelude::*;
use crate::numeric::distributions::normal_quantile;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Problem};
use crate::packages::graphics::{Options, with_par};
use crate::packages::modelling::Model;

/// One coefficient: its estimates, then if known their lower and upper bounds.
struct Panel {
    across_quantiles: Vec<Vec<f64>>,
    least_squares: Vec<f64>,
}

declare!(
    builtin(
        "plot.rqs",
        "x, parm = NULL, ols = TRUE, mfrow = NULL, mar = NULL, ylim = NULL, main = NULL, col = 1:2, lty = 1:2, \
         cex = 0.5, \
         pch = 20, type = \"b\", xlab = \"\", ylab = \"\", ...",
        plot_fits
    )
    .invisible()
);
fn plot_fits(r: &Interp, args: &mut Args) -> Result {
    let (fit, table) = (args.value("x")?, args.value("x")?.require("coefficients")?);
    let (estimates, baseline) = (table.dense()?, least_squares(r, args, fit)?);
    let panel = |row: usize| Panel {
        across_quantiles: vec![(0..estimates.columns).map(|column| estimates.view().at(row, column)).collect()],
        least_squares: baseline.get(row).map_or(Vec::new(), |[estimate, _]| vec![*estimate]),
    };
    draw(
        r,
        args,
        &fit.require("tau")?.reals()?,
        table,
        &panel,
        &args.value("col")?.view().recycle(2).view().element(1),
    )?;
    Ok(table.clone())
}

declare!(
    builtin(
        "plot.summary.rqs",
        "x, parm = NULL, level = 0.9, ols = TRUE, mfrow = NULL, mar = NULL, ylim = NULL, main = NULL, \
         col = c(\"black\", \"grey75\"), border = NULL, lcol = 2, lty = 1:2, cex = 0.5, pch = 20, type = \"b\", \
         xlab = \"\", ylab = \"\", ...",
        plot_summaries
    )
    .invisible()
);
fn plot_summaries(r: &Interp, args: &mut Args) -> Result {
    let (summaries, multiple) = (args.value("x")?.items(), normal_quantile((1.0 + args.real("level")?) / 2.0));
    let Some(first) = summaries.first() else { bail!("there is no summary to plot") };
    let (size, mut taus, mut bands) = (first.require("coefficients")?.nrow(), Vec::new(), Vec::new());
    for summary in summaries {
        let table = summary.require("coefficients")?.dense()?;
        if table.rows != size || !(3..=4).contains(&table.columns) {
            bail!("the summaries have no intervals or standard errors to plot");
        }
        let table = table.view();
        let bound = |row: usize, side: usize| match table.columns() {
            3 => table.at(row, side),
            _ => table.at(row, 0) + [0.0, -multiple, multiple][side] * table.at(row, 1),
        };
        bands.extend((0..3).flat_map(|side| (0..size).map(move |row| bound(row, side))));
        taus.push(summary.require("tau")?.real_or_na());
    }
    let baseline = least_squares(r, args, first)?;
    let panel = |row: usize| Panel {
        across_quantiles: (0..3)
            .map(|side| bands[side * size + row..].iter().step_by(3 * size).copied().collect())
            .collect(),
        least_squares: baseline.get(row).map_or(Vec::new(), |[estimate, error]| {
            vec![*estimate, estimate - multiple * error, estimate + multiple * error]
        }),
    };
    let limits = draw(r, args, &taus, first.require("coefficients")?, &panel, args.value("lcol")?)?;
    let names = [
        first.require("coefficients")?.dimnames_at(0).into(),
        ["coefficients", "lower bd", "upper bd"].into(),
        tau_labels(&taus),
    ];
    let bands = Value::from(bands).with_dim(&[size, 3, taus.len()]).with_attr("dimnames", Value::list(names));
    Ok(Record::new().with("", bands).with("Ylim", limits).build())
}

/// Each coefficient's estimate and standard error by least squares, or none if the argument `ols` says so.
fn least_squares(r: &Interp, args: &Args, fit: &Value) -> Result<Vec<[f64; 2]>> {
    if !args.flag("ols")? {
        return Ok(Vec::new());
    }
    let model = Model::of_fit(r, fit)?;
    let (response, weights) = (model.response_less_offset()?, model.weights.as_deref());
    let problem = Problem { design: &model.x.blocks(), response: &response, weights };
    let (solution, residuals) = problem.fit(DEFAULT_TOLERANCE);
    let squares: f64 = residuals
        .iter()
        .enumerate()
        .map(|(row, residual)| weights.map_or(1.0, |weights| weights[row]) * residual * residual)
        .sum();
    let (size, unscaled) = (solution.triangle.rank, solution.triangle.unscaled_covariance());
    let error = |index: usize| (unscaled[index * (size + 1)] * squares / (residuals.len() - size) as f64).sqrt();
    Ok(solution.coefficients.iter().enumerate().map(|(index, &estimate)| [estimate, error(index)]).collect())
}

/// Draws a panel for each row of `table` that the argument `parm` picks, and returns their vertical limits.
fn draw(
    r: &Interp,
    args: &Args,
    taus: &[f64],
    table: &Value,
    panel: &dyn Fn(usize) -> Panel,
    line_colour: &Value,
) -> Result {
    let names = table.dimnames_at(0);
    let rows = Positions::resolve_within(args.optional("parm")?.unwrap_or(&Value::Missing), table.nrow(), names)?;
    if rows.has_na() || rows.is_empty() {
        bail!("'parm' must pick one or more of the coefficients");
    }
    let recycled =
        |value: &Value, index: usize| if value.is_empty() { Value::Null } else { value.item(index % value.len()) };
    let nth = |name: &str, index: usize| args.value(name).map(|value| recycled(value, index));
    let down = (rows.len() as f64).sqrt().ceil() as usize;
    let grid = args.optional("mfrow")?.cloned().unwrap_or([down, rows.len().div_ceil(down)].into());
    let margins = args.optional("mar")?.cloned().unwrap_or([3.1, 3.1, 3.1, 1.6].into());
    let mut all_limits: Vec<f64> = Vec::new();
    let draw_panel = |(position, row): (usize, usize)| {
        let Panel { across_quantiles, least_squares } = panel(row);
        let values =
            across_quantiles.iter().flatten().chain(least_squares.first()).filter(|value| value.abs() < f64::MAX);
        let [low, high] =
            values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], &value| [low.min(value), high.max(value)]);
        let limits = args.optional("ylim")?.cloned().unwrap_or([low, high].into());
        all_limits.extend(limits.reals()?.iter().take(2));
        let title = args
            .optional("main")?
            .map_or(names.map(|names| names.label_at(row)).into(), |main| recycled(main, position));
        let frame = args![taus, &across_quantiles[0][..], "type" => "n", "ylim" => limits, "main" => title];
        let options = Options::dots(args).or("xlab", nth("xlab", position)?).or("ylab", nth("ylab", position)?);
        options.call(r, "plot.default", frame)?;
        if let [_, lower, upper] = &across_quantiles[..] {
            let outline =
                lower.iter().chain(upper.iter().rev()).map(|bound| bound.max(2.0 * low - high).min(2.0 * high - low));
            let there_and_back: Value = taus.iter().chain(taus.iter().rev()).copied().collect();
            let border = args.optional("border")?.cloned().unwrap_or(nth("col", 1)?);
            r.call(
                "polygon",
                args![there_and_back, Value::from_iter(outline), "col" => nth("col", 1)?, "border" => border],
            )?;
        }
        let style = ["cex", "pch", "type"].map(|name| args.value(name).map(|value| Arg::named(name, value)));
        let style: Vec<Arg> = style.into_iter().collect::<Result<_>>()?;
        r.call("points", args![taus, &across_quantiles[0][..], "col" => nth("col", 0)?].into_iter().chain(style))?;
        for (index, &height) in least_squares.iter().enumerate() {
            let is_solid = index == 0 && least_squares.len() > 1;
            r.call("abline", args!["h" => height, "col" => line_colour, "lty" => nth("lty", usize::from(!is_solid))?])?;
        }
        r.call("abline", args!["h" => 0.0, "col" => "grey30"]).map(drop)
    };
    with_par(r, args!["mfrow" => grid, "mar" => margins], || rows.iter().enumerate().try_for_each(draw_panel))?;
    let count = all_limits.len() / 2;
    Ok(Value::matrix(&all_limits[..2 * count], 2, count))
}
