//! Residuals, predictions and the likelihood of a `glm`.

use super::{dispersion_of, family_name, functions_of};
use crate::eval::prelude::*;
use crate::packages::modelling::{number_in, pad};
use crate::packages::stats::formulas::log_likelihood;
use crate::packages::stats::linear::{LinearFit, Prediction, partial_residuals};

declare!(
    builtin(
        "residuals.glm",
        "object, type = c(\"deviance\", \"pearson\", \"working\", \"response\", \"partial\"), ...",
        residuals
    ),
    builtin(
        "predict.glm",
        "object, newdata = NULL, type = c(\"link\", \"response\", \"terms\"), se.fit = FALSE, dispersion = NULL, \
         terms = NULL, na.action = na.pass, ...",
        predict
    ),
    builtin("weights.glm", "object, type = c(\"prior\", \"working\"), ...", |_, args| {
        let fit = args.value("object")?;
        pad(fit, fit.dollar(if args.choice("type")? == "prior" { "prior.weights" } else { "weights" })?)
    }),
    builtin("deviance.glm", "object, ...", |_, args| args.value("object")?.dollar("deviance")),
    builtin("sigma.glm", "object, ...", |_, args| Ok(dispersion_of(&LinearFit::read(args.value("object")?)?)
        .sqrt()
        .into())),
    builtin("logLik.glm", "object, ...", |_, args| {
        let fit = LinearFit::read_single(args.value("object")?)?;
        let has_scale = matches!(family_name(fit.value), "gaussian" | "Gamma" | "inverse.gaussian");
        let size = fit.rank as f64 + f64::from(has_scale);
        let df = if has_scale { Value::from(size) } else { fit.rank.into() };
        Ok(log_likelihood(size - number_in(fit.value, "aic")? / 2.0, fit.rows, df))
    }),
    builtin("extractAIC.glm", "fit, scale = 0, k = 2, ...", |_, args| {
        let fit = LinearFit::read_single(args.value("fit")?)?;
        let size = fit.rows as f64 - fit.df;
        Ok([size, number_in(fit.value, "aic")? + (args.real("k")? - 2.0) * size].into())
    }),
);

fn residuals(r: &Interp, args: &mut Args) -> Result {
    let (fit, kind) = (LinearFit::read_single(args.value("object")?)?, args.choice("type")?);
    let per_row = |name: &str| match fit.value.require(name)?.reals()? {
        values if values.len() == fit.rows => Ok(values),
        _ => bail!("invalid 'glm' object: its components do not belong together"),
    };
    let (family, means, weights) =
        (functions_of(r, fit.value.require("family")?), per_row("fitted.values")?, per_row("prior.weights")?);
    let y = if fit.value.field("y").is_some() {
        per_row("y")?
    } else {
        let slopes = family.slopes(&per_row("linear.predictors")?)?;
        (0..fit.rows).map(|row| means[row] + fit.residuals[row] * slopes[row]).collect()
    };
    let errors = y.iter().zip(&*means).map(|(y, mean)| y - mean);
    let values: Value = match kind {
        "deviance" if fit.df <= 0.0 => vec![0.0; fit.rows].into(),
        "deviance" => errors
            .zip(family.deviances(&y, &means, &weights)?)
            .map(|(error, share)| share.max(0.0).sqrt().copysign(error))
            .collect(),
        "pearson" => {
            let scales =
                weights.iter().zip(family.variances(&means)?).map(|(weight, variance)| (weight / variance).sqrt());
            errors.zip(scales).map(|(error, scale)| error * scale).collect()
        }
        "response" => errors.collect(),
        _ => fit.residuals[..].into(),
    };
    let values = pad(fit.value, values.with_names(fit.row_labels()))?;
    if kind == "partial" { partial_residuals(r, fit.value, values) } else { Ok(values) }
}

fn predict(r: &Interp, args: &mut Args) -> Result {
    let (kind, with_errors, prediction) = (args.choice("type")?, args.flag("se.fit")?, Prediction::from_args(r, args)?);
    let mut spread = match kind {
        "terms" => prediction.by_term(r, args.value("terms")?, with_errors)?,
        _ => prediction.linear(with_errors, "warnif", 1e-6)?,
    };
    if kind == "response" {
        let (family, predictors) = (functions_of(r, prediction.fit.value.require("family")?), spread.values.reals()?);
        if let Some(variances) = &mut spread.variances {
            variances
                .iter_mut()
                .zip(family.slopes(&predictors)?)
                .for_each(|(variance, slope)| *variance *= slope * slope);
        }
        spread.values = Value::from(family.means(&predictors)?).with_attributes(spread.values.attributes().clone());
    }
    let values = prediction.finish(spread.values.clone())?.with_attr("constant", spread.values.attr("constant"));
    if !with_errors {
        return Ok(values);
    }
    let dispersion = args.optional("dispersion")?.and_then(Value::as_real).filter(|&given| given > 0.0);
    let dispersion = dispersion.unwrap_or_else(|| dispersion_of(&prediction.fit));
    let mut errors = spread.errors(dispersion);
    if kind == "link" && errors.len() == 1 {
        errors = errors.without_attributes();
    }
    Ok(Record::new()
        .with("fit", values)
        .with("se.fit", prediction.finish(errors)?)
        .with("residual.scale", dispersion.sqrt())
        .build())
}
