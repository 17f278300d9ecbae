//! Printing a discriminant analysis and classifying with it.

use super::training::rows_to_classify;
use crate::eval::prelude::*;
use crate::numeric::discriminant::{Sphering, centred, pooled_costs, posteriors, separate_costs};
use crate::numeric::linalg::{Matrix, View as Columns, product};
use crate::numeric::rounding::round;
use crate::packages::base::printing::with_first;
use crate::packages::mass::calls::arguments_of;
use crate::packages::modelling::{labelled, new_data};
use crate::value::match_values;

declare!(
    builtin("print.lda", "x, ...", print).also("print.qda").invisible(),
    builtin("coef.lda", "object, ...", |_, args| args.value("object")?.dollar("scaling")),
    builtin("predict.lda", r#"object, newdata, prior = object$prior, dimen, method = "plug-in", ..."#, predict_linear),
    builtin("predict.qda", r#"object, newdata, prior = object$prior, method = "plug-in", ..."#, predict_quadratic),
);

fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    if let Some(call) = fit.field("call").and_then(Value::as_call) {
        let mut written = arguments_of(fit.require("call")?);
        written.iter_mut().take(1).for_each(|first| first.name = None);
        outln!(r, "Call:");
        r.call("dput", args![Value::from(Call::new(call.function.clone(), written))])?;
    }
    let section = |heading: &str, part: Value| {
        outln!(r, "\n{heading}:");
        r.call("print", with_first(part, args.dots()))
    };
    section("Prior probabilities of groups", fit.dollar("prior")?)?;
    section("Group means", fit.dollar("means")?)?;
    if let Some(ratios) = fit.field("svd") {
        let (scaling, ratios) = (fit.require("scaling")?, ratios.reals()?);
        section("Coefficients of linear discriminants", scaling.clone())?;
        let total: f64 = ratios.iter().map(|ratio| ratio * ratio).sum();
        if ratios.len() > 1 {
            let shares: Value = ratios.iter().map(|ratio| round(ratio * ratio / total, 4.0)).collect();
            section("Proportion of trace", shares.with_names(scaling.dimnames_at(1)))?;
        }
    }
    args.take("x")
}

pub fn checked_priors(given: &Value, groups: usize) -> Result<Vec<f64>> {
    let priors = given.reals()?.into_owned();
    if !priors.iter().all(|&prior| prior >= 0.0) || round(priors.iter().sum(), 5.0) != 1.0 {
        bail!("invalid 'prior'");
    } else if priors.len() != groups {
        bail!("'prior' is of incorrect length");
    }
    Ok(priors)
}

/// The likeliest classes and all posteriors, for the rows of `x`. The levels are those of the columns of `costs`, and
/// those that the factor is to have. Near ties are broken at random, as in R.
pub fn classified(r: &Interp, costs: Matrix, priors: &[f64], [used, all]: [&Value; 2], x: &Value) -> Result<Record> {
    let mut posterior = posteriors(costs, priors);
    posterior.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = NA_REAL);
    let posterior = labelled(posterior, x.dimnames_at(0), used);
    let winners = used.subset(&[r.call("max.col", args![&posterior])?], true)?;
    let classes = Value::factor(match_values(&winners, all, NA_INTEGER)?, all);
    Ok(Record::new().with("class", classes).with("posterior", posterior))
}

/// What a `predict` method was asked.
struct Question<'a> {
    fit: &'a Value,
    x: Value,
    means: Matrix,
    priors: Vec<f64>,
}

impl<'a> Question<'a> {
    fn from_args(r: &Interp, args: &'a Args) -> Result<Self> {
        if !"plug-in".starts_with(args.text("method")?) {
            bail!("yhat's {}() supports only method = \"plug-in\"", args.name());
        }
        let fit = args.value("object")?;
        let means = fit.require("means")?.dense()?.into_matrix();
        let priors = match args.given("prior") {
            Some(given) => checked_priors(given, means.nrows())?,
            None => fit.require("prior")?.reals()?.into_owned(),
        };
        Ok(Question { fit, x: rows_to_classify(r, fit, new_data(r, args)?.as_ref(), args.caller())?, means, priors })
    }

    fn answer(&self, r: &Interp, costs: Matrix) -> Result<Record> {
        let used = self.fit.require("means")?.dimnames_at(0).into();
        classified(r, costs, &self.priors, [&used, self.fit.require("lev")?], &self.x)
    }
}

fn predict_linear(r: &Interp, args: &mut Args) -> Result {
    let question = Question::from_args(r, args)?;
    let (given, means) = (question.fit.require("scaling")?, &question.means);
    let scaling = given.dense()?;
    if scaling.rows != means.ncols() {
        bail!("the components of this fit do not agree in size");
    }
    let kept = if args.has("dimen") { args.count("dimen")?.min(scaling.columns) } else { scaling.columns };
    let axes: Columns = scaling.view().column_block(0..kept);
    let project = |rows: &Matrix| product(&centred(rows, means, &question.priors), axes);
    let scores = project(&question.x.dense()?.into_matrix());
    let names = given.dimnames_at(1).map(|names| names.select(&Positions::Span(0..kept)));
    let answer = question.answer(r, pooled_costs(&scores, &project(means)))?;
    Ok(answer.with("x", labelled(scores, question.x.dimnames_at(0), names)).build())
}

fn predict_quadratic(r: &Interp, args: &mut Args) -> Result {
    let question = Question::from_args(r, args)?;
    let (scalings, determinants) = (question.fit.require("scaling")?.reals()?, question.fit.require("ldet")?.reals()?);
    let (groups, order) = question.means.shape();
    if order == 0 || determinants.len() != groups || scalings.len() != groups * order * order {
        bail!("the components of this fit do not agree in size");
    }
    let spherings: Vec<Sphering> = (scalings.chunks_exact(order * order).zip(determinants.iter()))
        .map(|(values, &log_determinant)| Sphering {
            scaling: Matrix::from_column_slice(order, order, values),
            log_determinant,
        })
        .collect();
    Ok(question.answer(r, separate_costs(&question.x.dense()?.into_matrix(), &question.means, &spherings))?.build())
}
