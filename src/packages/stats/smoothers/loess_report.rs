//! `loess`: printing, the summary and the comparison of fits.

use crate::eval::prelude::*;
use crate::format::{deparse_lines, number};
use crate::numeric::distributions::{Distribution, FisherF};
use crate::numeric::rounding::{round, signif};
use crate::packages::modelling::{AnovaTable, digits_of, number_in};

declare!(
    builtin("summary.loess", "object, ...", |_, args| Ok(args.take("object")?.with_class("summary.loess"))),
    builtin("print.loess", "x, digits, ...", print_loess).also("print.summary.loess").invisible(),
    builtin("anova.loess", "object, ...", anova),
);

fn two_places(r: &Interp, value: f64) -> String {
    number(round(value, 2.0), r.digits())
}

fn print_loess(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("x")?, digits_of(r, args)?);
    let parameters = fit.require("pars")?;
    let setting = |name: &str| {
        Ok::<_, Error>(parameters.require(name)?.texts()?.iter().map(Text::as_str).collect::<Vec<_>>().join(" "))
    };
    let robust = setting("family")? != "gaussian";
    outln!(r, "Call:\n{}\n", deparse_lines(fit.require("call")?, 70).join("\n"));
    outln!(r, "Number of Observations: {} ", number_in(fit, "n")?);
    outln!(r, "Equivalent Number of Parameters: {} ", two_places(r, number_in(fit, "enp")?));
    let scale = number(signif(number_in(fit, "s")?, digits as f64), r.digits());
    outln!(r, "Residual {}: {scale} ", if robust { "Scale Estimate" } else { "Standard Error" });
    if args.name() == "print.summary.loess" {
        outln!(
            r,
            "Trace of smoother matrix: {}  ({})\n",
            two_places(r, number_in(fit, "trace.hat")?),
            setting("trace.hat")?
        );
        outln!(r, "Control settings:\n  span     :  {} ", number(number_in(parameters, "span")?, r.digits()));
        outln!(r, "  degree   :  {} ", setting("degree")?);
        let iterations = if robust { format!("\t    iterations = {}", setting("iterations")?) } else { String::new() };
        outln!(r, "  family   :  {}{iterations}", setting("family")?);
        let cell = if setting("surface")? == "interpolate" {
            format!("\t  cell = {}", setting("cell")?)
        } else {
            String::new()
        };
        outln!(r, "  surface  :  {}{cell}\n  normalize:  {}", setting("surface")?, setting("normalize")?);
        outln!(r, " parametric:  {}\ndrop.square:  {} ", setting("parametric")?, setting("drop.square")?);
    }
    Ok(fit.clone())
}

/// Approximate F tests of each fit against the one before, on the scale of the most flexible.
fn anova(r: &Interp, args: &mut Args) -> Result {
    let fits: Vec<&Value> =
        std::iter::once(args.value("object")?).chain(args.dots().iter().map(|arg| &arg.value)).collect();
    if fits.len() < 2 {
        bail!("no models to compare");
    }
    let column = |name: &str| fits.iter().map(|fit| number_in(fit, name)).collect::<Result<Vec<f64>>>();
    let (sizes, scales, first, second) = (column("enp")?, column("s")?, column("one.delta")?, column("two.delta")?);
    let largest = (0..fits.len()).max_by(|&a, &b| sizes[a].total_cmp(&sizes[b])).unwrap_or(0);
    let squares: Vec<f64> = scales.iter().zip(&first).map(|(scale, df)| scale * scale * df).collect();
    let (df2, mut statistics, mut p_values) = (first[largest].powi(2) / second[largest], vec![NA_REAL], vec![NA_REAL]);
    for at in 1..fits.len() {
        let change = |values: &[f64]| (values[at] - values[at - 1]).abs();
        statistics.push(change(&squares) / change(&first) / scales[largest].powi(2));
        p_values.push(FisherF { df1: change(&first).powi(2) / change(&second), df2 }.survival(statistics[at]));
    }
    let calls =
        fits.iter().enumerate().map(|(at, fit)| Ok(format!("Model {}: {}", at + 1, fit.require("call")?.deparsed())));
    let headings = [
        calls.collect::<Result<Vec<_>>>()?.join("\n"),
        format!("\nAnalysis of Variance:   denominator df {}\n", two_places(r, df2)),
    ];
    Ok(AnovaTable::new((1..=fits.len()).map(|row| format!("[{row},]")).collect::<Value>())
        .column("ENP", sizes.iter().map(|&size| round(size, 2.0)).collect::<Value>())
        .column("RSS", squares)
        .column("F-value", statistics)
        .column("Pr(>F)", p_values)
        .finish(headings))
}
