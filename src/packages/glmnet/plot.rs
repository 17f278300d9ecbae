//! Pictures of a path and of its cross-validated error.

use super::predict::betas;
use crate::eval::prelude::*;
use crate::numeric::linalg::Matrix;
use crate::packages::graphics::Options;

declare!(
    builtin(
        "plot.glmnet",
        "x, xvar = c(\"lambda\", \"norm\", \"dev\"), label = FALSE, sign.lambda = -1, type.coef = \"coef\", ...",
        coefficients
    )
    .lacks("type.coef")
    .invisible(),
    builtin("plot.cv.glmnet", "x, sign.lambda = -1, ...", errors).invisible(),
);

/// The positions of penalties along the axis, and its title.
fn log_scale(args: &Args, lambdas: &Value) -> Result<(Vec<f64>, &'static str)> {
    let sign = args.real("sign.lambda")?.signum();
    Ok((
        lambdas.reals()?.iter().map(|lambda| sign * lambda.ln()).collect(),
        if sign < 0.0 { "-Log(λ)" } else { "Log(λ)" },
    ))
}

/// Along the top, how many coefficients are not zero near each tick.
fn count_axis(r: &Interp, along: &[f64], counts: &[f64]) -> Result {
    let ticks = r.call("axTicks", args![1])?.into_reals()?;
    let nearest =
        |tick: &f64| along.iter().zip(counts).min_by(|a, b| (a.0 - tick).abs().total_cmp(&(b.0 - tick).abs()));
    let labels = Value::from_iter(ticks.iter().map(|tick| nearest(tick).map_or(NA_REAL, |(_, count)| *count)));
    r.call("axis", args![3, "at" => &ticks[..], "labels" => labels, "tick" => false, "line" => -0.7])
}

fn coefficients(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    for (class, beta) in betas(fit)?.iter().enumerate() {
        let beta = beta.dense()?.into_matrix();
        let shown: Vec<usize> =
            (0..beta.nrows()).filter(|&row| beta.row(row).iter().any(|&value| value != 0.0)).collect();
        if shown.is_empty() {
            warn("No plot produced since all coefficients zero");
            continue;
        }
        let (along, title) = match args.choice("xvar")? {
            "lambda" => log_scale(args, fit.require("lambda")?)?,
            "norm" => (beta.column_iter().map(|step| step.lp_norm(1)).collect(), "L1 Norm"),
            _ => (fit.require("dev.ratio")?.reals()?.into_owned(), "Fraction Deviance Explained"),
        };
        let response = fit.require("beta")?.names().and_then(|names| names.get(class));
        let heading = response.map_or("Coefficients".into(), |name| format!("Coefficients: Response {name}"));
        let curves = Matrix::from_fn(beta.ncols(), shown.len(), |step, curve| beta[(shown[curve], step)]);
        let options = Options::dots(args).or("type", "l").or("lty", 1).or("xlab", title).or("ylab", heading);
        options.call(r, "matplot", args![&along[..], &curves])?;
        let counts = beta.column_iter().map(|step| step.iter().filter(|&&value| value != 0.0).count() as f64);
        count_axis(r, &along, &Vec::from_iter(counts))?;
        if let (true, [first, .., last]) = (args.flag("label")?, &along[..]) {
            let ends = Value::from_iter(curves.row(curves.nrows() - 1).iter().copied());
            let (numbers, side) = (Value::from_iter(shown.iter().map(|row| row + 1)), if last > first { 4 } else { 2 });
            r.call(
                "text",
                args![vec![*last; shown.len()], ends, numbers, "pos" => side, "offset" => 0.2, "cex" => 0.6],
            )?;
        }
    }
    Ok(Value::Null)
}

fn errors(r: &Interp, args: &mut Args) -> Result {
    let validation = args.value("x")?;
    let (along, title) = log_scale(args, validation.require("lambda")?)?;
    let (means, lower, upper) = (validation.require("cvm")?, validation.require("cvlo")?, validation.require("cvup")?);
    let options = Options::dots(args).or("xlab", title).or("ylab", validation.require("name")?);
    let limits = r.call("range", args![lower, upper, "finite" => true])?;
    options.or("ylim", limits).with("type", "n").call(r, "plot.default", args![&along[..], means])?;
    r.call("segments", args![&along[..], lower, &along[..], upper, "col" => "darkgrey"])?;
    r.call("points", args![&along[..], means, "pch" => 20, "col" => "red"])?;
    count_axis(r, &along, &validation.require("nzero")?.reals()?)?;
    for name in ["lambda.min", "lambda.1se"] {
        r.call("abline", args!["v" => log_scale(args, validation.require(name)?)?.0, "lty" => 3])?;
    }
    Ok(Value::Null)
}
