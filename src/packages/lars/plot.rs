//! Pictures of a path and of its cross-validated error.

use super::predict::{Knots, Scale};
use crate::eval::prelude::*;
use crate::numeric::linalg::Matrix;
use crate::numeric::sorting::order;
use crate::packages::graphics::Options;

const LABEL_SIZE: f64 = 0.75;
/// The colours of the palette that `matplot` goes through.
const COLOURS: usize = 6;

declare!(
    builtin(
        "plot.lars",
        "x, xvar = c(\"norm\", \"df\", \"arc.length\", \"step\"), breaks = TRUE, plottype = c(\"coefficients\", \
         \"Cp\"), \
         omit.zeros = TRUE, eps = 1e-10, ...",
        plot
    )
    .invisible()
    .help(
        "Draws the standardised coefficients, or Cp, along a path.",
        "plot.lars(lars(as.matrix(swiss[-1]), swiss$Fertility))"
    )
);
fn plot(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let (knots, title) = (Knots::of(fit)?, fit.require("type")?);
    let steps: Vec<f64> = (0..knots.beta.rows).map(|step| step as f64).collect();
    let (along, label) = match args.choice("xvar")? {
        "norm" => {
            let Scale { places, positions } = knots.scale("fraction")?;
            let at_knots = places.iter().zip(positions).filter(|(place, _)| place.fract() == 0.0);
            (at_knots.map(|(_, position)| position).take(steps.len()).collect(), "|beta|/max|beta|")
        }
        "df" => (fit.require("df")?.clone(), "Df"),
        "arc.length" => {
            (r.call("cumsum", args![[&[0.0], &fit.require("arc.length")?.reals()?[..]].concat()])?, "Arc Length")
        }
        _ => (Value::from(&steps[..]), "Step"),
    };
    if args.choice("plottype")? == "Cp" {
        let options = Options::dots(args).or("type", "b").or("xlab", label).or("ylab", "Cp").or("main", title);
        return options.call(r, "plot.default", args![along, fit.require("Cp")?]);
    }
    let (beta, least) = (knots.beta.view(), if args.flag("omit.zeros")? { args.real("eps")? } else { -1.0 });
    let moves = |&column: &usize| beta.column(column).iter().any(|value| value.abs() * knots.norms[column] > least);
    let shown: Vec<usize> = (0..beta.columns()).filter(moves).collect();
    if shown.is_empty() {
        bail!("every coefficient is zero along the whole path");
    }
    let curves = Matrix::from_fn(beta.rows(), shown.len(), |knot, curve| {
        beta.at(knot, shown[curve]) * knots.norms[shown[curve]]
    });
    let options = Options::dots(args).or("type", "b").or("pch", "*").or("xlab", label);
    options.or("ylab", "Standardized Coefficients").call(r, "matplot", args![&along, &curves])?;
    if args.dot("main").is_none() {
        r.call("title", args![title, "line" => 2.5])?;
    }
    r.call("abline", args!["h" => 0.0, "lty" => 3])?;
    if args.flag("breaks")? {
        r.call("axis", args![3, "at" => &along, "labels" => steps, "cex.axis" => 0.8])?;
        r.call("abline", args!["v" => along, "col" => "grey75"])?;
    }
    let names = fit.require("beta")?.dimnames_at(1);
    let names = shown.iter().map(|&column| {
        names.map(|names| names.label_at(column)).filter(|name| !name.is_empty()).unwrap_or((column + 1).into())
    });
    let colours = args.dot("col").cloned().unwrap_or(Value::range(1, COLOURS));
    label_ends(r, &Vec::from_iter(curves.row(beta.rows() - 1).iter().copied()), &names.collect(), &colours)?;
    Ok(Value::Null)
}

/// Names each curve at its right end. Names go in the margin, and reach into the frame only if they are too long for
/// it.
fn label_ends(r: &Interp, ends: &[f64], names: &Value, colours: &Value) -> Result<()> {
    let numbers = |function: &str, arguments: Vec<Arg>| r.call(function, arguments)?.into_reals();
    let (&[left, right, bottom, top], &[start, end, ..]) =
        (&numbers("par", args!["usr"])?[..], &numbers("par", args!["plt"])?[..])
    else {
        return Ok(());
    };
    let line = 1.35 * r.call("strheight", args!["M"])?.as_real().unwrap_or(0.0);
    let size = LABEL_SIZE.min((top - bottom) / (line * ends.len() as f64));
    let (heights, widths) = (spread(ends, size * line, bottom, top), numbers("strwidth", args![names, "cex" => size])?);
    let (edge, gap) = (right + (right - left) * (1.0 - end) / (end - start), 0.012 * (right - left));
    let starts: Vec<f64> = widths.iter().map(|width| (right + gap).min(edge - width - gap / 2.0)).collect();
    for (&start, height) in starts.iter().zip(&heights).filter(|(start, _)| **start < right + gap) {
        let (lower, upper) = (height - size * line / 2.0, height + size * line / 2.0);
        r.call(
            "rect",
            args![start - gap / 2.0, lower, right + gap, upper, "col" => "white", "border" => Value::NA, "xpd" => true],
        )?;
    }
    r.call("text", args![starts, heights, names, "adj" => [0.0, 0.5], "cex" => size, "col" => colours, "xpd" => true])?;
    Ok(())
}

/// The nearest heights to those `wanted` that are at least `gap` apart and within bounds, by pooling adjacent
/// violators.
fn spread(wanted: &[f64], gap: f64, bottom: f64, top: f64) -> Vec<f64> {
    let (ranked, mut pools) = (order(wanted), Vec::<(f64, usize)>::new());
    for (rank, &index) in ranked.iter().enumerate() {
        let (mut sum, mut count) = (wanted[index] - gap * rank as f64, 1);
        while let Some((below, others)) = pools.pop_if(|(below, others)| *below / *others as f64 > sum / count as f64) {
            (sum, count) = (sum + below, count + others);
        }
        pools.push((sum, count));
    }
    let levels = pools.iter().flat_map(|&(sum, count)| std::iter::repeat_n(sum / count as f64, count));
    let mut heights = vec![0.0; wanted.len()];
    for (rank, (&index, level)) in ranked.iter().zip(levels).enumerate() {
        heights[index] = level.min(top - gap * (wanted.len() as f64 - 0.5)).max(bottom + gap / 2.0) + gap * rank as f64;
    }
    heights
}

declare!(
    builtin("plotCVLars", "cv.lars.object, se = TRUE", |r, args| error_curve(
        r,
        args.value("cv.lars.object")?,
        args.flag("se")?
    ))
    .invisible()
    .help(
        "Draws the result of cv.lars.",
        "plotCVLars(cv.lars(as.matrix(swiss[-1]), swiss$Fertility, plot.it = FALSE))"
    )
);
pub fn error_curve(r: &Interp, curve: &Value, with_bars: bool) -> Result {
    let (index, errors) = (curve.require("index")?, curve.require("cv")?);
    let bound = |operator: &str| r.call(operator, args![errors, curve.require("cv.error")?]);
    let (lower, upper) = (bound("-")?, bound("+")?);
    let label =
        if curve.require("mode")?.as_str() == Some("step") { "Number of steps" } else { "Fraction of final L1 norm" };
    let limits = r.call("range", args![&lower, &upper])?;
    r.call(
        "plot.default",
        args![index, errors, "type" => "b", "ylim" => limits, "xlab" => label, "ylab" => "Cross-Validated MSE"],
    )?;
    if with_bars {
        r.call(
            "arrows",
            args![index, lower, index, upper, "angle" => 90, "code" => 3, "length" => 0.02, "col" => "grey40"],
        )?;
    }
    Ok(Value::Null)
}

#[cfg(test)]
mod tests {
    use super::spread;

    #[test]
    fn crowded_labels_part_evenly_and_lone_ones_stay() {
        assert_eq!(spread(&[5.0, 20.0, 5.0, 5.0], 1.0, 0.0, 30.0), [4.0, 20.0, 5.0, 6.0]);
        assert_eq!(spread(&[10.0, 10.0], 1.0, 0.0, 10.0), [8.5, 9.5]);
    }
}
