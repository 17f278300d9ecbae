//! `glm`, `glm.fit` and `glm.control`.

use std::rc::Rc;

use super::{Setup, family_of};
use crate::eval::prelude::*;
use crate::formula::ModelMatrix;
use crate::numeric::glm::{Fit, Start};
use crate::numeric::linalg::{View as Columns, dot};
use crate::numeric::summation::sum;
use crate::packages::modelling::{Model, check_finite};
use crate::packages::stats::linear::{Decomposition, checked_matrix};

declare!(
    builtin(
        "glm",
        "formula, family = gaussian, data, weights, subset, na.action, start = NULL, etastart, mustart, offset, \
         control = list(...), model = TRUE, method = \"glm.fit\", x = FALSE, y = TRUE, singular.ok = TRUE, \
         contrasts = NULL, ...",
        glm
    )
    .lazy("weights subset etastart mustart offset")
    .help("Fits a generalised linear model.", "summary(glm(am ~ wt, binomial, mtcars))"),
    builtin(
        "glm.fit",
        "x, y, weights = NULL, start = NULL, etastart = NULL, mustart = NULL, offset = NULL, family = gaussian(), \
         control = list(), intercept = TRUE, singular.ok = TRUE",
        fit_matrix
    )
    .help("As glm, on a design matrix.", "glm.fit(cbind(1, mtcars$wt), mtcars$am, family = binomial())$deviance"),
    builtin("glm.control", "epsilon = 1e-08, maxit = 25, trace = FALSE", |_, args| {
        if args.real("epsilon")?.partial_cmp(&0.0) != Some(std::cmp::Ordering::Greater) {
            bail!("value of 'epsilon' must be > 0");
        } else if args.count("maxit")? == 0 {
            bail!("maximum number of iterations must be > 0");
        }
        ["epsilon", "maxit", "trace"]
            .into_iter()
            .map(|name| Ok((name, args.value(name)?.clone())))
            .collect::<Result<Record>>()
            .map(Record::build)
    })
    .help("When glm stops iterating.", "glm(am ~ wt, binomial, mtcars, control = glm.control(maxit = 50))"),
);

fn glm(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&["epsilon", "maxit", "trace"])?;
    let family = family_of(r, args.value("family")?, args.caller())?;
    let model = Model::from_args(r, args)?;
    match args.value("method")?.as_str() {
        Some("model.frame") => return Ok(model.frame.to_value()),
        Some("glm.fit") => {}
        _ => bail!("yhat's glm() supports only method = \"glm.fit\""),
    }
    let in_dots = args.dots().iter().filter(|arg| matches!(arg.label(), "epsilon" | "maxit" | "trace")).cloned();
    let control = r.call(
        "glm.control",
        args.given("control").map(Arg::from_list).unwrap_or_default().into_iter().chain(in_dots),
    )?;
    let fit = fit_model(r, &model, &family, &control, args.optional("start")?)?
        .with_some("model", args.flag("model")?.then(|| model.frame.to_value()))
        .with_some("na.action", &model.frame.na_action)
        .with_some("x", if args.flag("x")? { model.x.check_size().map(|_| model.x.to_value())? } else { Value::Null })
        .with("call", &model.call)
        .with("formula", args.optional("formula")?)
        .with("terms", &model.frame.terms.value)
        .with("data", args.given("data").cloned().unwrap_or_else(|| model.frame.terms.env().into()))
        .with("offset", model.offset.as_deref())
        .with("control", control)
        .with("method", "glm.fit")
        .with("contrasts", &model.x.contrasts)
        .with("xlevels", model.xlevels());
    let mut fit = refuse_singular(fit.class(["glm", "lm"]), args)?;
    if !args.flag("y")? {
        fit.assign_field("y", Value::Null)?;
    }
    Ok(fit)
}

fn refuse_singular(fit: Value, args: &Args) -> Result {
    if !args.flag("singular.ok")? && fit.require("coefficients")?.reals()?.iter().any(|value| value.is_nan()) {
        bail!("singular fit encountered");
    }
    Ok(fit)
}

/// The components that `glm.fit` gives, for a model. `control` is as `glm.control` gives it.
pub fn fit_model(r: &Interp, model: &Model, family: &Value, control: &Value, start: Option<&Value>) -> Result<Record> {
    let setup = Setup::new(r, family, model.response()?, model.weights.as_deref(), model.offset.as_deref(), control)?;
    let fit = fit_design(&setup, &model.x, [start, model.frame.column("(etastart)"), model.frame.column("(mustart)")])?;
    let null_deviance = if model.offset.is_some() && model.x.has_intercept {
        let start = Start { predictors: fit.predictors.clone(), coefficients: None };
        setup.fit_from(&Columns::new(&vec![1.0; model.x.rows], model.x.rows, 1), &setup.offset, start)?.deviance
    } else {
        null_deviance(&setup, model.x.has_intercept)?
    };
    components(r, &setup, model.x.clone(), fit, null_deviance)
}

fn fit_matrix(r: &Interp, args: &mut Args) -> Result {
    let (x, y) = (args.value("x")?, args.value("y")?);
    let mut matrix = checked_matrix(&if x.is_data_frame() { r.call("as.matrix", args![x])? } else { x.clone() }, y)?;
    (matrix.has_intercept, matrix.row_labels) = (args.flag("intercept")?, y.names_value().or(y.dimnames_at(0)).into());
    let per_row = |name: &str| args.optional(name)?.map(|values| one_per_row(values, name, y.nrow())).transpose();
    let family = family_of(r, args.value("family")?, args.caller())?;
    let control = r.call("glm.control", Arg::from_list(args.value("control")?))?;
    let setup = Setup::new(r, &family, y, per_row("weights")?.as_deref(), per_row("offset")?.as_deref(), &control)?;
    let fit =
        fit_design(&setup, &matrix, [args.optional("start")?, args.optional("etastart")?, args.optional("mustart")?])?;
    let null_deviance = null_deviance(&setup, matrix.has_intercept)?;
    refuse_singular(components(r, &setup, Rc::new(matrix), fit, null_deviance)?.build(), args)
}

fn one_per_row(values: &Value, name: &str, rows: usize) -> Result<Vec<f64>> {
    if values.len() != rows {
        bail!("'{name}' must have one value for each of the {rows} rows");
    }
    check_finite(values, name, &Value::Null)?;
    Ok(values.reals()?.into_owned())
}

/// `starts` are the caller's first guesses, if any, at the coefficients, the linear predictors and the means.
fn fit_design(setup: &Setup, x: &ModelMatrix, starts: [Option<&Value>; 3]) -> Result<Fit> {
    check_length::<f64>(x.rows.min(4 * x.columns()) as f64 * x.columns() as f64)?;
    let (design, coefficients) =
        (x.blocks(), starts[0].map(|start| start.reals().map(|start| start.to_vec())).transpose()?);
    if coefficients.as_ref().is_some_and(|start| start.len() != x.columns()) {
        bail!(
            "length of 'start' should equal {} and correspond to initial coefs for {}",
            x.columns(),
            x.names.deparsed()
        );
    }
    let predictors = match (starts[1], &coefficients, starts[2]) {
        (Some(predictors), ..) => one_per_row(predictors, "etastart", x.rows)?,
        (_, Some(coefficients), _) => setup.problem(&design, &setup.offset).predictors(coefficients),
        (.., Some(means)) => setup.functions.link(&one_per_row(means, "mustart", x.rows)?)?,
        _ => setup.functions.link(&setup.guess)?,
    };
    setup.fit_from(&design, &setup.offset, Start { predictors, coefficients })
}

/// The deviance of one common mean or, without an intercept, of the offset alone.
fn null_deviance(setup: &Setup, has_intercept: bool) -> Result<f64> {
    let means = if has_intercept {
        vec![dot(&setup.response, &setup.weights) / sum(&setup.weights); setup.response.len()]
    } else {
        setup.functions.means(&setup.offset)?
    };
    Ok(sum(&setup.functions.deviances(&setup.response, &means, &setup.weights)?))
}

fn components(r: &Interp, setup: &Setup, x: Rc<ModelMatrix>, fit: Fit, null_deviance: f64) -> Result<Record> {
    let named = |values: Vec<f64>| Value::from(values).with_names(&x.row_labels);
    let (residuals, triangle, rows) = (setup.working_residuals(&fit)?, fit.solution.triangle, setup.used_rows());
    let (y, means, weights) =
        (Value::from(&setup.response[..]), Value::from(fit.means), Value::from(&setup.weights[..]));
    let misfit = r.apply(setup.family.require("aic")?, args![&y, &setup.trials, &means, &weights, fit.deviance])?;
    let (rank, coefficients) = (triangle.rank, triangle.unpivot(&fit.solution.coefficients, NA_REAL));
    let source = Rc::new(Decomposition {
        x: x.clone(),
        responses: fit.working_response,
        weights: Some(fit.working_weights.clone()),
        tolerance: setup.control.tolerance(),
        triangle,
        qr: fit.solution.qr.map(Into::into).unwrap_or_default(),
    });
    let has_columns = x.columns() > 0;
    Ok(Record::new()
        .with("coefficients", Value::from(coefficients).with_names(has_columns.then_some(&x.names)))
        .with("residuals", named(residuals))
        .with("fitted.values", means.with_names(&x.row_labels))
        .with("effects", has_columns.then(|| source.effects(&Value::Null)))
        .with("R", has_columns.then(|| source.square_factor()))
        .with("rank", rank)
        .with("qr", has_columns.then(|| source.to_value(["qr", "rank", "qraux", "pivot", "tol"])))
        .with("family", &setup.family)
        .with("linear.predictors", named(fit.predictors))
        .with("deviance", fit.deviance)
        .with("aic", misfit.real_or_na() + 2.0 * rank as f64)
        .with("null.deviance", null_deviance)
        .with("iter", fit.history.len())
        .with("weights", named(fit.working_weights))
        .with("prior.weights", weights.with_names(&x.row_labels))
        .with("df.residual", rows.saturating_sub(rank))
        .with("df.null", rows.saturating_sub(usize::from(x.has_intercept)))
        .with("y", y.with_names(&x.row_labels))
        .with("converged", fit.has_converged)
        .with("boundary", matches!(fit.truncations.last(), Some(Some(_)))))
}
