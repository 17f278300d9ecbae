//! `multinom`: the multinomial logit model, fitted as a network without hidden units. The first class is the baseline.

use super::classes::Targets;
use super::fit::{model_with_all_levels, with_call};
use super::methods::binary_codes;
use super::wiring;
use crate::eval::prelude::*;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Problem};
use crate::numeric::linalg::{self, Matrix};
use crate::numeric::network::{Cases, Output, Training};
use crate::numeric::summation::row_sums;
use crate::packages::modelling::{Model, labelled, new_data, pad, with_defaults};

/// R finds standard errors by evaluating the call again, which is wrong once the data change. This attribute keeps
/// them.
const FRAME: &str = "frame";

declare!(
    builtin(
        "multinom",
        "formula, data, weights, subset, na.action, contrasts = NULL, Hess = FALSE, summ = 0, censored = FALSE, \
         model = FALSE, ...",
        multinom
    )
    .lazy("weights subset")
    .lacks("summ")
    .help("Multinomial logistic regression.", "multinom(factor(gear) ~ wt, mtcars)")
);
fn multinom(r: &Interp, args: &mut Args) -> Result {
    let model = model_with_all_levels(r, args)?;
    model.require_columns()?;
    let (rows, size, response, is_censored) =
        (model.x.rows, model.x.columns(), model.response()?, args.flag("censored")?);
    let mut weights = model.weights.clone().unwrap_or(vec![1.0; rows]);
    let targets =
        if response.ncol() > 1 { shares(response, &mut weights, is_censored)? } else { Targets::of(r, response)? };
    let outputs = targets.values.ncol();
    // The model matrix has its own intercept, so the biases stay zero, as do all the weights of the baseline.
    let is_free = |index: usize| !index.is_multiple_of(size + 1) && (outputs == 1 || index > size);
    let mask: Value = (0..outputs * (size + 1)).map(is_free).collect();
    let mut own =
        args!["x" => model.x.to_value(), "weights" => &weights[..], "mask" => mask, "size" => 0, "skip" => true];
    own.extend(args!["rang" => 0.0, "censored" => is_censored && outputs > 1].into_iter().chain(targets.arguments()));
    let network = r.call("nnet.default", with_defaults(args![], args.dots(), own))?;

    let rank =
        Problem { design: &model.x.blocks(), response: &weights, weights: None }.solve(DEFAULT_TOLERANCE).triangle.rank;
    let deviance = 2.0 * network.require("value")?.real_or_na();
    let parameters = ((outputs - 1).max(1) * rank) as f64;
    let weights = if outputs == 1 {
        weights.into()
    } else {
        labelled(Value::matrix(weights, rows, 1), model.frame.row_labels(), Value::Null)
    };
    let record = with_call(&network, (response.ncol() == 1).then(|| targets.levels.clone()), &model.call)
        .with("terms", &model.frame.terms.value)
        .with("weights", weights)
        .with("deviance", deviance)
        .with("rank", rank)
        .with_some("lab", (outputs > 1).then_some(targets.levels))
        .with("coefnames", &model.x.names)
        .with("vcoefnames", &model.x.names)
        .with_some("na.action", &model.frame.na_action)
        .with_some("contrasts", &model.x.contrasts)
        .with("xlevels", model.xlevels())
        .with("edf", parameters)
        .with("AIC", deviance + 2.0 * parameters)
        .with_some("model", args.flag("model")?.then(|| model.frame.to_value()));
    let fit = record.clone().class(["multinom", "nnet"]);
    let hessian = args.flag("Hess")?.then(|| information(&fit, &model)).transpose()?;
    Ok(record.with_some("Hessian", hessian).class(["multinom", "nnet"]).with_attr(FRAME, model.frame.to_value()))
}

/// A matrix of counts as shares of each row's total, which joins its weight. Censored rows only mark classes.
fn shares(counts: &Value, weights: &mut [f64], is_censored: bool) -> Result<Targets> {
    let mut values = counts.dense()?.into_matrix();
    let totals: Vec<f64> = row_sums(values.as_slice(), weights.len()).map(|sum| sum.total()).collect();
    if values.iter().any(|count| *count < 0.0) || totals.contains(&0.0) {
        bail!("some case has no observations, or a negative count");
    }
    if !is_censored {
        values.iter_mut().zip(totals.iter().cycle()).for_each(|(count, total)| *count /= total);
        weights.iter_mut().zip(&totals).for_each(|(weight, total)| *weight *= total);
    }
    let levels = counts.dimnames_at(1).cloned().unwrap_or_else(|| (1..=values.ncols()).map(Text::from).collect());
    Ok(Targets { values: labelled(values, Value::Null, &levels), levels })
}

/// The positions among the weights of the coefficients, class by class.
fn coefficient_positions(inputs: usize, outputs: usize) -> Vec<usize> {
    (usize::from(outputs > 1)..outputs)
        .flat_map(|class| (1..=inputs).map(move |input| class * (inputs + 1) + input))
        .collect()
}

/// Values listed class by class, in the shape of the coefficients: a vector for two classes, else a row for each but
/// the first.
pub fn as_coefficients(fit: &Value, values: &[f64]) -> Result {
    let names = fit.require("vcoefnames")?;
    let classes = fit.field("lab").and_then(|labels| labels.strings().get(1..));
    if values.len() != names.len() * classes.map_or(1, <[Text]>::len) {
        bail!("the components of this multinom fit do not agree in length");
    }
    Ok(match classes {
        Some(classes) => labelled(Matrix::from_row_slice(classes.len(), names.len(), values), classes, names),
        None => Value::from(values).with_names(names),
    })
}

pub fn coefficients(fit: &Value) -> Result<Vec<f64>> {
    let (network, weights) = wiring::read(fit)?;
    Ok(coefficient_positions(network.inputs, network.outputs).into_iter().map(|index| weights[index]).collect())
}

/// The Fisher information of the coefficients.
fn information(fit: &Value, model: &Model) -> Result {
    let ((mut network, weights), x) = (wiring::read(fit)?, model.x.to_vec());
    let (targets, case_weights) = (fit.require("fitted.values")?.dense()?, fit.require("weights")?.reals()?);
    if (model.x.columns(), targets.rows, targets.columns, case_weights.len())
        != (network.inputs, model.x.rows, network.outputs, model.x.rows)
    {
        bail!("the data no longer match this multinom fit");
    }
    if network.output == Output::Censored {
        network.output = Output::Softmax;
    }
    let cases = Cases {
        x: linalg::View::new(&x, model.x.rows, network.inputs),
        targets: targets.view(),
        weights: &case_weights,
    };
    let whole = Training::new(network, cases, &vec![0.0; weights.len()]).hessian(&weights)?;
    let (positions, inputs) = (coefficient_positions(network.inputs, network.outputs), model.x.names.strings());
    let names: Value = match fit.field("lab") {
        Some(labels) => labels
            .strings()
            .iter()
            .skip(1)
            .flat_map(|class| inputs.iter().map(move |input| format!("{class}:{input}")))
            .collect(),
        None => inputs.into(),
    };
    Ok(labelled(
        Matrix::from_fn(positions.len(), positions.len(), |row, column| whole[(positions[row], positions[column])]),
        &names,
        &names,
    ))
}

/// The pseudo-inverse of the information. It is scaled first, so that a predictor's units can't pass for collinearity.
pub fn covariance(r: &Interp, fit: &Value) -> Result {
    let information = match fit.field("Hessian") {
        Some(hessian) => hessian.clone(),
        None => {
            let with_frame = Record::from_iter(fit.named_items().map(|(name, item)| (name, item.clone())))
                .with_some("model", fit.attr(FRAME));
            information(fit, &Model::of_fit(r, &with_frame.build())?)?
        }
    };
    let matrix = information.dense()?.into_matrix();
    if !matrix.is_square() || !matrix.iter().all(|entry| entry.is_finite()) {
        bail!("the fit's Hessian is not a finite square matrix");
    }
    let size = matrix.nrows();
    let units: Vec<f64> =
        matrix.diagonal().iter().map(|&entry| if entry > 0.0 { entry.sqrt().recip() } else { 0.0 }).collect();
    let scaled = Matrix::from_fn(size, size, |row, column| units[row] * matrix[(row, column)] * units[column]);
    let parts = linalg::symmetric_eigen(linalg::View::of(&scaled), true)?;
    let rank = parts.values.iter().filter(|&&value| value > 1e-13 * parts.values[0]).count();
    let root =
        Matrix::from_fn(rank, size, |axis, row| units[row] * parts.vectors[(row, axis)] / parts.values[axis].sqrt());
    Ok(labelled(linalg::gram(&root), information.dimnames_at(0), information.dimnames_at(1)))
}

declare!(builtin("predict.multinom", "object, newdata, type = c(\"class\", \"probs\"), ...", predict));
fn predict(r: &Interp, args: &mut Args) -> Result {
    let (fit, new) = (args.value("object")?, new_data(r, args)?);
    args.check_dots(&[])?;
    let ((network, weights), fitted) = (wiring::read(fit)?, fit.require("fitted.values")?);
    let probabilities = match new {
        Some(new) => {
            let x = Model::for_new_data(r, fit, &new, None)?.x.to_value();
            if x.ncol() != network.inputs {
                bail!("the fit's coefficients do not match its formula");
            }
            labelled(network.predict(&weights, x.dense()?.view(), false), x.dimnames_at(0), fitted.dimnames_at(1))
        }
        None => pad(fit, fitted.clone())?,
    };
    if args.choice("type")? == "probs" {
        return r.call("drop", args![probabilities]);
    }
    let codes = match network.outputs {
        1 => binary_codes(&probabilities.reals()?),
        _ => r.call("max.col", args![probabilities])?.integers()?.to_vec(),
    };
    Ok(Value::factor(codes, fit.field("lev").map_or(fit.require("lab"), Ok)?))
}
