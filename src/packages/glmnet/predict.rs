//! Coefficients and predictions at any penalty.

use super::fit::step_names;
use crate::eval::prelude::*;
use crate::format::numbers;
use crate::numeric::elastic_net::validation::likeliest;
use crate::numeric::elastic_net::{Family, blend};
use crate::numeric::linalg::{Matrix, View, axpy, column_mut};
use crate::packages::matrix::sparse;
use crate::packages::modelling::{matching_columns, numeric_matrix, with_defaults};

declare!(
    builtin(
        "predict.glmnet",
        "object, newx, s = NULL, type = c(\"link\", \"response\", \"coefficients\", \"nonzero\", \"class\"), exact = FALSE, \
         newoffset, ...",
        predict
    ),
    builtin("coef.glmnet", "object, s = NULL, exact = FALSE, ...", |r, args| {
        let own = args![args.value("object")?, "s" => args.value("s")?, "exact" => args.value("exact")?];
        r.call("predict.glmnet", with_defaults(own, args.dots(), args!["type" => "coefficients"]))
    }),
    builtin("predict.cv.glmnet", "object, newx, s = c(\"lambda.1se\", \"lambda.min\"), ...", |r, args| {
        let newx = args.given("newx").map(|newx| Arg::named("newx", newx));
        r.call("predict.glmnet", with_defaults(chosen_fit(args)?, args.dots(), newx.into_iter().collect()))
    }),
    builtin("coef.cv.glmnet", "object, s = c(\"lambda.1se\", \"lambda.min\"), ...", |r, args| {
        r.call("coef.glmnet", with_defaults(chosen_fit(args)?, args.dots(), Vec::new()))
    }),
    builtin("fitted.glmnet", "object, ...", |r, args| Ok(on_training_rows(r, args)?.0)).also("fitted.cv.glmnet"),
    builtin("residuals.glmnet", "object, ...", |r, args| {
        let (fitted, y) = on_training_rows(r, args)?;
        r.call("-", args![y.without_attributes(), fitted])
    })
    .also("residuals.cv.glmnet"),
);

/// The fitted means and the response.
fn on_training_rows(r: &Interp, args: &Args) -> Result<(Value, Value)> {
    let object = args.value("object")?;
    let Some(data) = object.field("glmnet.fit").unwrap_or(object).attr("training") else {
        bail!("this fit does not hold its data; use predict() with 'newx'");
    };
    let own = args![object, data.require("x")?, "newoffset" => data.field("offset"), "type" => "response"];
    Ok((r.call("predict", with_defaults(own, args.dots(), Vec::new()))?, data.require("y")?.clone()))
}

/// The path within a cross-validation, and the penalty that `s` names.
fn chosen_fit(args: &Args) -> Result<Vec<Arg>> {
    let (validation, mut s) = (args.value("object")?, args.value("s")?.clone());
    if s.is_text() {
        let name = args.choice("s")?;
        s = validation.require(name)?.clone().with_names(name);
    }
    Ok(args![validation.require("glmnet.fit")?, "s" => s])
}

pub fn family_of(fit: &Value) -> Family {
    let families = [("lognet", Family::Binomial), ("fishnet", Family::Poisson), ("multnet", Family::Multinomial)];
    families.into_iter().find(|(class, _)| fit.inherits(class)).map_or(Family::Gaussian, |(_, family)| family)
}

/// The matrix of coefficients of each class.
pub fn betas(fit: &Value) -> Result<&[Value]> {
    let beta = fit.require("beta")?;
    Ok(if beta.is_list() && !beta.is_empty() { beta.items() } else { std::slice::from_ref(beta) })
}

/// The path again, with the penalties `s` on it. The data come from `...`, since those in the call may have changed.
fn refit(r: &Interp, args: &Args, s: &[f64]) -> Result {
    let fit = args.value("object")?;
    let mut lambdas = fit.require("lambda")?.reals()?.into_owned();
    if s.iter().all(|wanted| lambdas.contains(wanted)) {
        return Ok(fit.clone());
    }
    let written = fit.require("call")?.as_call().map_or(&[][..], |call| &call.args);
    let is_data =
        |name: &&str| ["x", "y", "weights", "offset", "penalty.factor", "lower.limits", "upper.limits"].contains(name);
    let needed: Vec<&str> = written.iter().map(Tagged::label).filter(is_data).collect();
    if needed.iter().any(|name| args.dot(name).is_none()) {
        bail!(
            "used coef.glmnet() or predict.glmnet() with `exact=TRUE` so must in addition supply original argument(s)  {}  \
             in order to safely rerun glmnet",
            needed.join(" and ")
        );
    }
    lambdas.extend_from_slice(s);
    lambdas.sort_by(f64::total_cmp);
    lambdas.dedup();
    let others = written.iter().filter(|arg| arg.label() != "lambda" && args.dot(arg.label()).is_none());
    let others =
        others.map(|arg| Ok(Arg::named(arg.label(), r.eval(&arg.value, args.caller())?))).collect::<Result<_>>()?;
    r.call("glmnet", with_defaults(args!["lambda" => lambdas], args.dots(), others))
}

/// For each class, one column for each penalty, with the intercept on top.
fn coefficients_at(fit: &Value, s: Option<&[f64]>) -> Result<Vec<Matrix>> {
    let (lambdas, intercepts, betas) = (fit.require("lambda")?.reals()?, fit.require("a0")?.reals()?, betas(fit)?);
    let of_class = |(class, beta): (usize, &Value)| {
        let beta = beta.dense()?;
        if lambdas.is_empty() || beta.columns != lambdas.len() || intercepts.len() != betas.len() * lambdas.len() {
            bail!("'object' is not a result of glmnet");
        }
        let mut blended = Matrix::zeros(beta.rows + 1, s.map_or(lambdas.len(), <[f64]>::len));
        for at in 0..blended.ncols() {
            let out = column_mut(&mut blended, at);
            for (step, share) in s.map_or([(at, 1.0), (at, 0.0)], |s| blend(&lambdas, s[at])) {
                out[0] += share * intercepts[step * betas.len() + class];
                axpy(share, beta.view().column(step), &mut out[1..]);
            }
        }
        Ok(blended)
    };
    betas.iter().enumerate().map(of_class).collect()
}

fn predict(r: &Interp, args: &mut Args) -> Result {
    let (mut fit, kind) = (args.value("object")?.clone(), args.choice("type")?);
    let s = args.optional("s")?.map(Value::reals).transpose()?;
    if s.iter().flat_map(|s| s.iter()).any(|s| s.is_nan()) {
        bail!("'s' must be numbers");
    } else if let Some(s) = s.as_deref().filter(|_| args.value("exact").is_ok_and(Value::is_true)) {
        fit = refit(r, args, s)?;
    } else {
        args.check_dots(&["x", "y", "newdata"])?;
    }
    let (coefficients, betas) = (coefficients_at(&fit, s.as_deref())?, betas(&fit)?);
    let labels = match (&s, args.value("s")?.names_value()) {
        (_, Some(names)) => names.clone(),
        (Some(s), _) => numbers(s, r.digits()).iter().map(|s| format!("s={s}")).collect(),
        _ => step_names(coefficients[0].ncols()),
    };
    let names = betas[0].dimnames_at(0);
    let by_class = |shape: &dyn Fn(&Matrix) -> Value| match &coefficients[..] {
        [only] => shape(only),
        several => Value::list(several.iter().map(shape)).with_names(fit.field("classnames").cloned()),
    };
    match kind {
        "coefficients" => {
            let rows = Value::from_iter(
                [Text::from("(Intercept)")].iter().chain(names.map_or(&[][..], Value::strings)).cloned(),
            );
            Ok(by_class(&|own| sparse(Value::from(own).with_dimnames(&rows, &labels))))
        }
        "nonzero" => Ok(by_class(&|own| {
            let nonzero = |at: usize| Value::from_iter((1..own.nrows()).filter(|&row| own[(row, at)] != 0.0));
            Value::list((0..own.ncols()).map(nonzero).map(|rows| if rows.is_empty() { Value::Null } else { rows }))
                .with_names(&labels)
        })),
        _ => {
            let Some(newx) = args.given("newx") else { bail!("You need to supply a value for 'newx'") };
            let size = betas[0].nrow();
            if newx.is_matrix() && newx.ncol() != size {
                bail!("The number of variables in newx must be {size}");
            }
            let newx = matching_columns(r, newx, "newx", names, size)?;
            let predictors = linear_predictors(r, args, &newx, &coefficients)?;
            on_scale(&fit, kind, predictors, newx.dimnames_at(0).into(), &labels)
        }
    }
}

/// Indexed by row, then class, then penalty.
fn linear_predictors(r: &Interp, args: &Args, newx: &Value, coefficients: &[Matrix]) -> Result<(Vec<f64>, usize)> {
    let (x, steps) = (newx.dense()?, coefficients[0].ncols());
    let offset = match (args.value("object")?.require("offset")?.is_true(), args.given("newoffset")) {
        (true, Some(offset)) => numeric_matrix(r, offset, "newoffset")?.into_reals()?,
        (true, None) => bail!("No newoffset provided for prediction, yet offset used in fit of glmnet"),
        (false, _) => vec![0.0; x.rows * coefficients.len()],
    };
    if offset.len() != x.rows * coefficients.len() {
        bail!("'newoffset' must have one row for each row of 'newx'");
    }
    check_length::<f64>(offset.len() as f64 * steps as f64)?;
    let mut all = offset.repeat(steps);
    for (slot, out) in all.chunks_exact_mut(x.rows.max(1)).enumerate() {
        let own = View::of(&coefficients[slot % coefficients.len()]).column(slot / coefficients.len());
        out.iter_mut().for_each(|value| *value += own[0]);
        own[1..]
            .iter()
            .enumerate()
            .filter(|(_, value)| **value != 0.0)
            .for_each(|(at, &value)| axpy(value, x.view().column(at), out));
    }
    Ok((all, x.rows))
}

/// A matrix of rows by penalties; for a multinomial, an array with the classes between them.
pub fn shaped(values: Vec<f64>, rows: usize, row_names: Value, fit: &Value, labels: &Value) -> Value {
    match fit.field("classnames").filter(|_| family_of(fit) == Family::Multinomial) {
        Some(classes) => Value::from(values)
            .with_dim(&[rows, classes.len(), labels.len()])
            .with_attr("dimnames", Value::list([row_names, classes.clone(), labels.clone()])),
        None => Value::matrix(values, rows, labels.len()).with_dimnames(row_names, labels),
    }
}

fn on_scale(
    fit: &Value,
    kind: &str,
    (mut values, rows): (Vec<f64>, usize),
    row_names: Value,
    labels: &Value,
) -> Result {
    let (family, classes) = (family_of(fit), betas(fit)?.len());
    let cells = |at: usize| (0..classes).map(move |class| (at / rows * classes + class) * rows + at % rows);
    let each = 0..rows * labels.len();
    if kind == "class" {
        let Some(names) = fit.field("classnames") else {
            bail!("type = \"class\" needs a binomial or multinomial fit")
        };
        let classify = |at: usize| match Vec::from_iter(cells(at).map(|cell| values[cell]))[..] {
            ref scores if scores.iter().any(|score| score.is_nan()) => Text::NA,
            [logit] => names.label_at(usize::from(logit > 0.0)),
            ref scores => names.label_at(likeliest(scores)),
        };
        let chosen = Value::matrix(Value::from_iter(each.map(classify)), rows, labels.len());
        return Ok(chosen.with_dimnames((classes == 1).then_some(row_names), labels));
    }
    if kind == "response" {
        let mut row = Vec::new();
        for at in each {
            row.clear();
            row.extend(cells(at).map(|cell| values[cell]));
            family.invert_link(&mut row);
            cells(at).zip(&row).for_each(|(cell, mean)| values[cell] = *mean);
        }
    }
    Ok(shaped(values, rows, row_names, fit, labels))
}
