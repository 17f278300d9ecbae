//! Step functions, of which the empirical distribution function is one.

use std::borrow::Cow;

use super::curves::{polyline_function, polyline_variables};
use super::points::Points;
use crate::eval::prelude::*;
use crate::format::{deparse, number};
use crate::numeric::descriptive::extremes;
use crate::numeric::sorting::sort;
use crate::packages::graphics::Options;

declare!(
    builtin("ecdf", "x", |r, args| Ok(ecdf(r, &args.reals("x")?)?.with_attr("call", args.call())))
        .help("The empirical distribution function of a sample.", "ecdf(cars$speed)(15)"),
    builtin("stepfun", r#"x, y, f = as.numeric(right), ties = "ordered", right = FALSE"#, stepfun)
        .lacks("ties")
        .help("The step function with knots x and levels y.", "stepfun(1:2, c(0, 5, 7))(1.5)"),
    builtin("knots", "Fn, ...", no_method).generic().help("Where a step function jumps.", "knots(ecdf(c(3, 1, 3)))"),
    builtin("knots.stepfun", "Fn, ...", |_, args| variable(args.value("Fn")?, "x")),
    builtin("is.stepfun", "x", |_, args| Ok(args.value("x")?.inherits("stepfun").into()))
        .help("Whether x is a step function.", "is.stepfun(ecdf(1:3))"),
);

fn ecdf(r: &Interp, sample: &[f64]) -> Result {
    let mut values: Vec<f64> = sample.iter().copied().filter(|x| !x.is_nan()).collect();
    if values.is_empty() {
        bail!("'x' must have 1 or more non-missing values");
    }
    sort(&mut values);
    let run_ends = (0..values.len()).filter(|&at| values.get(at + 1) != Some(&values[at]));
    let (x, y) = run_ends.map(|at| (values[at], (at + 1) as f64 / values.len() as f64)).unzip();
    let variables = polyline_variables(Points { x, y }, Some(0.0), (0.0, 1.0)).with("nobs", values.len());
    Ok(polyline_function(r, variables)?.with_class(["ecdf", "stepfun", "function"]))
}

fn stepfun(r: &Interp, args: &mut Args) -> Result {
    let (x, levels) = (args.reals("x")?.into_owned(), args.reals("y")?);
    if !x.is_sorted() {
        bail!("stepfun: 'x' must be ordered increasingly");
    } else if x.is_empty() {
        bail!("'x' must have length >= 1");
    } else if levels.len() != x.len() + 1 {
        bail!("'y' must be one longer than 'x'");
    }
    let (y, outside) = (levels[usize::from(!args.flag("right")?)..][..x.len()].to_vec(), (levels[0], levels[x.len()]));
    let function = polyline_function(r, polyline_variables(Points { x, y }, Some(args.real("f")?), outside))?;
    Ok(function.with_class(["stepfun", "function"]).with_attr("call", args.call()))
}

fn variable(function: &Value, name: &str) -> Result {
    let found = if let Value::Closure(closure) = function { closure.env.get(name) } else { None };
    found.filter(|value| !value.is_empty()).ok_or_else(|| Error::new("not a step function"))
}

/// The knots, and the level before the first and after each.
fn knots_and_levels(r: &Interp, function: &Value) -> Result<(Vec<f64>, Vec<f64>)> {
    let knots = variable(function, "x")?.into_reals()?;
    let between = knots.windows(2).map(|pair| pair[0].midpoint(pair[1]));
    let probes: Value = [f64::NEG_INFINITY].into_iter().chain(between).chain([f64::INFINITY]).collect();
    Ok((knots, r.apply(function, args![probes])?.into_reals()?))
}

declare!(
    builtin("print.stepfun", r#"x, digits = getOption("digits") - 2L, ..."#, print_steps)
        .also("print.ecdf")
        .invisible()
);
fn print_steps(r: &Interp, args: &mut Args) -> Result {
    let (function, digits) = (args.value("x")?, args.count("digits")?);
    let listed = |values: &[f64]| {
        let join = |values: &[f64]| -> Result<String> {
            let cells = r.call("formatC", args![values, "digits" => digits])?;
            Ok(cells.strings().iter().map(Text::as_str).collect::<Vec<_>>().join(", "))
        };
        match values.len() {
            len @ 6.. => Ok(format!("{},  ..., {}", join(&values[..3])?, join(&values[len - 2..])?)),
            _ => join(values),
        }
    };
    let ((knots, levels), is_ecdf) = (knots_and_levels(r, function)?, args.name() == "print.ecdf");
    outln!(r, "{}", if is_ecdf { "Empirical CDF " } else { "Step function" });
    outln!(r, "Call: {}\n x[1:{}] = {}", deparse(&function.attr("call").into()), knots.len(), listed(&knots)?);
    if !is_ecdf {
        outln!(r, "{} plateau levels = {}", levels.len(), listed(&levels)?);
    }
    Ok(function.clone())
}

declare!(
    builtin("summary.stepfun", "object, ...", summary_steps).invisible(),
    builtin("summary.ecdf", "object, ...", summary_ecdf),
    builtin("print.summary.ecdf", "x, ...", print_summary_ecdf).invisible(),
    builtin("quantile.ecdf", "x, ...", quantile_ecdf),
);
fn summary_steps(r: &Interp, args: &mut Args) -> Result {
    let function = args.value("object")?;
    let ((knots, levels), weight) = (knots_and_levels(r, function)?, variable(function, "f")?.as_real().unwrap_or(0.0));
    let show = |values: &[f64], label: String| -> Result<()> {
        outln!(r, "{label}{}", if knots.len() <= 6 { " at" } else { " with summary" });
        let shown = if knots.len() <= 6 { values.into() } else { r.call("summary", args![values])? };
        r.print(&shown).map(drop)
    };
    show(
        &knots,
        format!("Step function with continuity 'f'= {} ,  {} knots", number(weight, r.digits()), knots.len()),
    )?;
    show(&levels, format!("{}and\t{} plateau levels (y)", if knots.len() <= 6 { "  " } else { "\n" }, levels.len()))?;
    Ok(Value::Null)
}

fn summary_ecdf(r: &Interp, args: &mut Args) -> Result {
    let knots = variable(args.value("object")?, "x")?;
    let header = format!("Empirical CDF:\t  {} unique values with summary\n", knots.len());
    Ok(r.call("summary", args![knots].into_iter().chain(args.take_dots()))?
        .with_attr("header", header)
        .with_class("summary.ecdf"))
}

fn print_summary_ecdf(r: &Interp, args: &mut Args) -> Result {
    let summary = args.take("x")?;
    r.write(summary.attr("header").and_then(Value::as_str).unwrap_or_default());
    let plain = summary.clone().with_attr("header", Value::Null).with_class("summaryDefault");
    r.call("print", args![plain].into_iter().chain(args.take_dots()))?;
    Ok(summary)
}

fn quantile_ecdf(r: &Interp, args: &mut Args) -> Result {
    let function = args.take("x")?;
    let ((knots, levels), size) =
        (knots_and_levels(r, &function)?, variable(&function, "nobs")?.as_real().unwrap_or(0.0));
    let repeats = levels.windows(2).map(|pair| (size * (pair[1] - pair[0])).round() as usize);
    let sample: Value =
        knots.into_iter().zip(repeats).flat_map(|(value, times)| std::iter::repeat_n(value, times)).collect();
    r.call("quantile", args![sample].into_iter().chain(args.take_dots()))
}

declare!(
    builtin(
        "plot.stepfun",
        r#"x, xval, xlim, ylim, xlab = "x", ylab, main, add, verticals, do.points, pch, col = par("col"), col.points = col, cex.points = par("cex"), col.hor = col, col.vert = col, lty = par("lty"), lwd = par("lwd"), col.01line = "gray70", ..."#,
        plot_steps
    )
    .also("plot.ecdf lines.stepfun")
    .invisible()
);
fn plot_steps(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let function = if x.is_function() {
        x.clone()
    } else {
        ecdf(r, &x.reals()?)?.with_attr("call", Value::call("ecdf", [args.expr("x")]))
    };
    let or = |name: &str, default: Value| args.given(name).cloned().unwrap_or(default);
    let (is_ecdf, knots) = (args.name() == "plot.ecdf", or("xval", variable(&function, "x")?).into_reals()?);
    let (low, high) = extremes(&knots);
    let margin = if high > low {
        (0.08 * (high - low)).max((high - low) / knots.len() as f64)
    } else {
        (low.abs() / 16.0).max(1.0)
    };
    let limits = or("xlim", [low - margin, high + margin].into()).without_attributes();
    let (left, right) = extremes(&limits.reals()?);
    let edges = [&[left.min(low) - (right - left)], &knots[..], &[right.max(high) + (right - left)]].concat();
    let heights_at = |x: Cow<[f64]>| r.apply(&function, args![&x[..]])?.into_reals();
    let levels = heights_at(edges.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect())?;
    if !or("add", (args.name() == "lines.stepfun").into()).is_true() {
        let (bottom, top) = extremes(&levels);
        let frame = args![
            &limits, [bottom, top], "type" => "n", "xlim" => &limits, "ylim" => or("ylim", [bottom, top].into()),
            "xlab" => args.value("xlab")?, "ylab" => or("ylab", if is_ecdf { "Fn(x)" } else { "f(x)" }.into()),
            "main" => or("main", function.attr("call").map(Value::deparsed).into())
        ];
        Options::dots(args).call(r, "plot", frame)?;
    }
    let (count, line) =
        (knots.len(), Options::default().with("lty", args.value("lty")?).with("lwd", args.value("lwd")?));
    line.call(
        r,
        "segments",
        args![&edges[..=count], &levels[..], &edges[1..], &levels[..], "col" => args.value("col.hor")?],
    )?;
    if or("verticals", (!is_ecdf).into()).is_true() && levels.len() == count + 1 {
        line.call(
            r,
            "segments",
            args![&knots[..], &levels[..count], &knots[..], &levels[1..], "col" => args.value("col.vert")?],
        )?;
    }
    if or("do.points", (count < 1000).into()).is_true() {
        let marks = args!["pch" => or("pch", if is_ecdf { 19 } else { 1 }.into()), "col" => args.value("col.points")?, "cex" => args.value("cex.points")?];
        r.call("points", args![&knots[..], heights_at(knots[..].into())?].into_iter().chain(marks))?;
    }
    if is_ecdf {
        r.call("abline", args!["h" => [0.0, 1.0], "col" => args.value("col.01line")?, "lty" => 2])?;
    }
    Ok(Record::new().with("t", edges).with("y", levels).build())
}
