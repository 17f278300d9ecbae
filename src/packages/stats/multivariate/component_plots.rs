//! `biplot` and `screeplot`.

use super::observations::Observations;
use crate::eval::prelude::*;
use crate::numeric::descriptive::extremes;
use crate::packages::graphics::with_par;
use crate::packages::modelling::with_defaults;

declare!(
    builtin(
        "biplot",
        "x, y, var.axes = TRUE, col = 1:2, cex = 1, xlabs = NULL, ylabs = NULL, expand = 1, xlim = NULL, ylim = NULL, \
         arrow.len = 0.1, ...",
        biplot
    )
    .generic()
    .invisible()
    .help("Observations and variables on two principal components.", "biplot(prcomp(USArrests, scale. = TRUE))"),
    builtin("biplot.prcomp", "x, choices = 1L:2L, scale = 1, pc.biplot = FALSE, ...", biplot_components)
        .also("biplot.princomp")
        .invisible(),
    builtin("screeplot", "x, npcs = min(10, length(x$sdev)), type = c(\"barplot\", \"lines\"), main, ...", screeplot)
        .also("plot.prcomp plot.princomp")
        .invisible()
        .help("The variances of the principal components.", "screeplot(prcomp(USArrests), type = \"lines\")"),
);

/// Calls a graphics function with our arguments, except for those that the user's `overrides` name.
pub(super) fn draw(r: &Interp, name: &str, own: impl IntoIterator<Item = Arg>, overrides: &[Arg]) -> Result<()> {
    let (leading, named) = own.into_iter().partition(|arg| arg.name.is_none());
    r.call(name, with_defaults(leading, overrides, named)).map(drop)
}

fn biplot_components(r: &Interp, args: &mut Args) -> Result {
    let (fit, choices, power) = (args.value("x")?, args.value("choices")?, args.real("scale")?);
    let (scores, weights) = if fit.inherits("prcomp") { ("x", "rotation") } else { ("scores", "loadings") };
    if choices.len() != 2 {
        bail!("length of choices must be 2");
    }
    let chosen =
        |name: &str| Observations::new(r, &fit.require(name)?.subset(&[Value::Missing, choices.clone()], false)?);
    let (mut scores, mut weights) = (chosen(scores)?, chosen(weights)?);
    let root = (scores.rows() as f64).sqrt();
    let divisor = if args.flag("pc.biplot")? { root } else { 1.0 };
    let deviations = fit.require("sdev")?.subset(std::slice::from_ref(choices), true)?;
    let stretch: Vec<f64> =
        deviations.reals()?.iter().map(|deviation| (deviation * root).powf(power) / divisor).collect();
    scores.sweep(&stretch, |score, stretch| score / stretch)?;
    weights.sweep(&stretch, |weight, stretch| weight * stretch)?;
    let [scores, weights] =
        [scores, weights].map(|part| Value::from(part.values).with_dimnames(part.row_names, part.names));
    draw(r, "biplot", args![scores, weights], args.dots()).map(|()| Value::Null)
}

/// How far each of two columns reaches below and above zero.
fn reach(points: &Value) -> Result<Vec<f64>> {
    if points.ncol() != 2 || points.is_empty() {
        bail!("a biplot needs two matrices of two columns");
    }
    let ends = |column: &[f64]| {
        let (least, most) = extremes(&column.iter().copied().filter(|x| x.is_finite()).collect::<Vec<_>>());
        [-least.abs(), most.abs()]
    };
    Ok(points.reals()?.chunks(points.nrow()).flat_map(ends).collect())
}

fn biplot(r: &Interp, args: &mut Args) -> Result {
    let (cases, variables) = (args.value("x")?, args.value("y")?);
    let (mut limits, wanted) = (reach(cases)?, reach(variables)?);
    if args.optional("xlim")?.is_none() && args.optional("ylim")?.is_none() {
        let (least, most) = extremes(&limits);
        limits = vec![least, most, least, most];
    }
    let ratio =
        wanted.iter().zip(&limits).map(|(wanted, limit)| wanted / limit).fold(0.0, f64::max) / args.real("expand")?;
    let window = |name: &str, usual: &[f64], times: f64| -> Result {
        let ends = args.optional(name)?.map_or(Ok(usual.into()), Value::reals)?;
        Ok(ends.iter().map(|end| end * times).collect())
    };
    let labels = |name: &str, points: &Value, stem: &str| {
        let own = args.given(name).and_then(Value::non_null).cloned().or_else(|| points.row_names());
        own.unwrap_or_else(|| super::observations::numbered(stem, points.nrow()))
    };
    if ["col", "cex"].iter().any(|name| args.given(name).is_some_and(|value| !value.is_atomic() || value.is_empty())) {
        bail!("'col' and 'cex' must each have one or two values");
    }
    let (colours, sizes) =
        (Value::from(args.value("col")?.view().recycle(2)), Value::from(args.value("cex")?.view().recycle(2)));
    with_par(r, args!["pty" => "s"], || {
        let (x, y) = (window("xlim", &limits[..2], 1.0)?, window("ylim", &limits[2..], 1.0)?);
        draw(r, "plot", args![cases, "type" => "n", "xlim" => x, "ylim" => y], args.dots())?;
        draw(
            r,
            "text",
            args![cases, "labels" => labels("xlabs", cases, ""), "col" => colours.element(0), "cex" => sizes.element(0)],
            &[],
        )?;
        draw(r, "plot.window", args![window("xlim", &limits[..2], ratio)?, window("ylim", &limits[2..], ratio)?], &[])?;
        let colour = colours.element(1);
        for side in [3, 4] {
            draw(r, "axis", args![side, "col" => &colour], &[])?;
        }
        draw(r, "box", args!["col" => colours.element(0)], &[])?;
        draw(
            r,
            "text",
            args![variables, "labels" => labels("ylabs", variables, "Var "), "col" => &colour, "cex" => sizes.element(1)],
            &[],
        )?;
        if args.flag("var.axes")? {
            let tips: Vec<f64> = variables.reals()?.iter().map(|coordinate| 0.8 * coordinate).collect();
            let (x, y) = tips.split_at(variables.nrow());
            draw(r, "arrows", args![0.0, 0.0, x, y, "col" => &colour, "length" => args.value("arrow.len")?], &[])?;
        }
        Ok(())
    })?;
    Ok(Value::Null)
}

fn screeplot(r: &Interp, args: &mut Args) -> Result {
    let deviations = args.value("x")?.require("sdev")?;
    let deviations = deviations.select(&Positions::Span(0..args.count("npcs")?.min(deviations.len())));
    let variances = r.call("^", args![deviations, 2.0])?;
    let title = args.given("main").cloned().unwrap_or_else(|| args.label("x").into());
    if args.choice("type")? == "barplot" {
        draw(r, "barplot", args![variances, "main" => title, "ylab" => "Variances"], args.dots())?;
    } else {
        let at = Value::range(1, variances.len());
        let own = args![&at, &variances, "type" => "b", "xaxt" => "n", "bty" => "n", "main" => title, "xlab" => "", "ylab" => "Variances"];
        draw(r, "plot", own, args.dots())?;
        draw(r, "axis", args![1, "at" => &at, "labels" => variances.names_value().unwrap_or(&at)], &[])?;
    }
    Ok(Value::Null)
}
