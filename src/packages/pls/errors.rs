//! `MSEP`, `RMSEP` and `R2` for each number of components (Mevik and Cederkvist 2004), and the choice of that number.

use super::cross_validation::squared_errors;
use super::fit::{cube, model_labels};
use super::predict::Fitted;
use crate::eval::abbreviated;
use crate::eval::prelude::*;
use crate::numeric::descriptive::standard_deviation;
use crate::numeric::linalg::{Matrix, dot};
use crate::packages::modelling::numeric_matrix;
use crate::packages::stats::distributions::with_stream;

declare!(
    builtin("RMSEP", "object, estimate, newdata, ncomp = 1:object$ncomp, comps, intercept = TRUE, se = FALSE, ...", errors)
        .also("MSEP R2")
        .lacks("comps se")
        .help(
            "The error of prediction, or R-squared, for each number of components.",
            "RMSEP(plsr(Fertility ~ ., data = swiss, validation = \"LOO\"))"
        ),
    builtin(
        "selectNcomp",
        "object, method = c(\"randomization\", \"onesigma\"), nperm = 999, alpha = 0.01, ncomp = object$ncomp, plot = FALSE, ...",
        select
    )
    .help(
        "The fewest components that predict about as well as the best number.",
        "selectNcomp(plsr(Fertility ~ ., data = swiss, validation = \"LOO\"), \"onesigma\")"
    ),
);

/// The responses that the fit was made from.
pub fn observed(fit: &Value) -> Result<Matrix> {
    let (fitted, residuals) = (fit.require("fitted.values")?, fit.require("residuals")?.reals()?);
    let (rows, responses) = (fitted.nrow(), fit.require("Ymeans")?.len());
    if residuals.len().min(fitted.len()) < rows * responses {
        bail!("'object' is not a result of pcr or plsr");
    }
    Ok(Matrix::from_iterator(
        rows,
        responses,
        fitted.reals()?.iter().zip(&residuals[..rows * responses]).map(|(fitted, left)| fitted + left),
    ))
}

/// The responses in new rows.
pub fn observed_in(r: &Interp, fit: &Value, new: &Value) -> Result<Matrix> {
    let frame = r.call("model.frame", args![fit.require("terms")?, "data" => new, "na.action" => "na.pass"])?;
    Ok(numeric_matrix(r, &r.call("model.response", args![frame])?, "response")?.dense()?.into_matrix())
}

fn validation_of(fit: &Value) -> Result<&Value> {
    fit.field("validation").ok_or_else(|| Error::new("`object' has no `validation' component"))
}

/// The mean squared errors, by response and then number of components from none; and the responses that they refer to.
fn mean_squares(r: &Interp, args: &Args, fit: &Fitted, estimate: &str) -> Result<(Vec<f64>, Matrix)> {
    let object = args.value("object")?;
    let mut y = observed(object)?;
    let squares = match estimate {
        "train" => {
            let means = fit.y_means.iter().flat_map(|&mean| std::iter::repeat_n(mean, y.nrows()));
            squared_errors(&Vec::from_iter(means.chain(object.require("fitted.values")?.reals()?.iter().copied())), &y)
        }
        "test" => {
            let Some(new) = args.given("newdata") else { bail!("Missing `newdata'.") };
            let (x, all) = (fit.rows(r, Some(new), None)?.0, observed_in(r, object, new)?);
            if all.shape() != (x.nrows(), y.ncols()) {
                bail!("'newdata' must hold the responses of its rows");
            }
            let complete: Vec<usize> =
                (0..x.nrows()).filter(|&row| !(x.row(row).sum() + all.row(row).sum()).is_nan()).collect();
            let x = x.select_rows(&complete);
            y = all.select_rows(&complete);
            squared_errors(
                &Vec::from_iter((0..=fit.count).flat_map(|count| fit.predictions(&x, &fit.slopes(count)))),
                &y,
            )
        }
        _ => [validation_of(object)?.require("PRESS0")?.reals()?, validation_of(object)?.require("PRESS")?.reals()?]
            .concat(),
    };
    let mut means: Vec<f64> = squares.iter().map(|total| total / y.nrows() as f64).collect();
    if estimate == "adjCV" {
        let (training, adjustments) =
            (mean_squares(r, args, fit, "train")?.0, validation_of(object)?.require("adj")?.reals()?);
        let with_components = means.iter_mut().zip(training).skip(y.ncols());
        with_components
            .zip(adjustments.iter())
            .for_each(|((mean, training), adjustment)| *mean += training - adjustment);
    }
    Ok((means, y))
}

fn estimates(args: &Args) -> Result<Vec<&'static str>> {
    let (has_new, is_validated) = (args.has("newdata"), args.value("object")?.field("validation").is_some());
    let known: &[&'static str] =
        if args.name() == "R2" { &["all", "train", "CV", "test"] } else { &["all", "train", "CV", "adjCV", "test"] };
    let mut available = known[1..].to_vec();
    available.retain(|&name| name == "train" || if name == "test" { has_new } else { is_validated });
    if !args.has("estimate") {
        available.retain(|&name| if has_new { name == "test" } else { name != "train" || !is_validated });
        return Ok(available);
    }
    let named = |text: &Text| {
        abbreviated(text, known)
            .ok_or_else(|| Error::new(format!("`estimate' should be a subset of {}", known.join(", "))))
    };
    let wanted: Vec<&str> = args.texts("estimate")?.iter().map(named).collect::<Result<_>>()?;
    Ok(if wanted.contains(&"all") { available } else { wanted })
}

fn errors(r: &Interp, args: &mut Args) -> Result {
    let (fit, estimates) = (Fitted::of(args.value("object")?)?, estimates(args)?);
    let counts =
        [if args.flag("intercept")? { vec![0] } else { Vec::new() }, fit.chosen(args.value("ncomp")?)?].concat();
    let tables = estimates.iter().map(|estimate| mean_squares(r, args, &fit, estimate)).collect::<Result<Vec<_>>>()?;
    let mut values = Vec::new();
    for (count, response) in
        counts.iter().flat_map(|count| (0..fit.y_means.len()).map(move |response| (count, response)))
    {
        values.extend(tables.iter().map(|(means, y)| {
            let mean = means.get(count * y.ncols() + response).copied().unwrap_or(NA_REAL);
            match args.name() {
                "MSEP" => mean,
                "RMSEP" => mean.sqrt(),
                _ => {
                    let centre = y.column(response).mean();
                    let spread: f64 = y.column(response).iter().map(|y| (centre - y) * (centre - y)).sum();
                    1.0 - mean / (spread / y.nrows() as f64)
                }
            }
        }));
    }
    let labels = [estimates.into(), fit.responses.clone(), model_labels(counts.iter().copied())];
    let table = cube(values, labels.each_ref())
        .with_attr("dimnames", Value::list(labels).with_names(["estimate", "response", "model"]));
    Ok(Record::new()
        .with("val", table)
        .with("type", args.name())
        .with("comps", Value::from_iter(counts.iter().map(|&count| count as f64)))
        .with("cumulative", true)
        .with("call", args.matched_call())
        .class("mvrVal"))
}

fn select(r: &Interp, args: &mut Args) -> Result {
    let (object, most) = (args.value("object")?, args.count("ncomp")?);
    let (y, predicted) = (observed(object)?, validation_of(object)?.require("pred")?.reals()?);
    if y.ncols() != 1 || y.is_empty() {
        bail!("Only univariate response supported");
    }
    let (rows, total) = (y.len() as f64, y.sum());
    let of_mean: Vec<f64> = y.iter().map(|own| (total - own) / (rows - 1.0)).collect();
    let models = [&of_mean[..]].into_iter().chain(predicted.chunks(y.len()).take(most));
    let errors: Vec<Vec<f64>> = models.map(|own| own.iter().zip(y.iter()).map(|(own, y)| own - y).collect()).collect();
    let sizes: Vec<f64> = errors.iter().map(|own| (dot(own, own) / rows).sqrt()).collect();
    let best = (0..sizes.len()).fold(0, |best, at| if sizes[at] < sizes[best] { at } else { best });
    let chosen = if args.choice("method")? == "onesigma" {
        (0..best).find(|&at| sizes[at] - standard_deviation(&errors[at]) / rows.sqrt() < sizes[best]).unwrap_or(best)
    } else {
        // Van der Voet (1994): if two models predict equally well, each row's difference may as well have either sign.
        let (rounds, level) = (args.count("nperm")?, args.real("alpha")?);
        check_length::<f64>(rounds as f64 * rows)?;
        let is_worse = |own: &Vec<f64>| {
            let gaps: Vec<f64> = own.iter().zip(&errors[best]).map(|(own, best)| own * own - best * best).collect();
            with_stream(r, |stream| {
                let mut flipped =
                    || gaps.iter().map(|gap| if stream.uniform() > 0.5 { *gap } else { -gap }).sum::<f64>();
                let beyond = (0..rounds).filter(|_| flipped() >= gaps.iter().sum()).count();
                (beyond as f64 + 0.5) / (rounds as f64 + 1.0) < level
            })
        };
        let worse = errors[..best].iter().map(is_worse).collect::<Result<Vec<bool>>>()?;
        worse.iter().rposition(|&is_worse| is_worse).map_or(0, |at| at + 1)
    };
    if args.flag("plot")? {
        r.call(
            "validationplot",
            args![object, "estimate" => "CV", "type" => "b"].into_iter().chain(args.dots().iter().cloned()),
        )?;
        r.call("abline", args!["v" => [best, chosen], "col" => ["gray", "blue"], "lty" => [1, 2]])?;
    }
    Ok((chosen as f64).into())
}
