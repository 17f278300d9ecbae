//! `lm.ridge` and its methods.

use crate::eval::prelude::*;
use crate::format::{formatted, number};
use crate::numeric::linalg::{Matrix, dot};
use crate::numeric::ridge;
use crate::packages::base::printing::with_first;
use crate::packages::graphics::Options;
use crate::packages::modelling::{Model, labelled, new_data, number_in, pad, print_call};
use crate::value::TRAINING;

declare!(
    builtin(
        "lm.ridge",
        "formula, data, subset, na.action, lambda = 0, model = FALSE, x = FALSE, y = FALSE, contrasts = NULL, ...",
        lm_ridge
    )
    .lazy("subset ...")
    .help("Ridge regression, for one penalty or many.", "lm.ridge(Volume ~ ., trees, lambda = c(0, 2))")
);
fn lm_ridge(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let (model, lambdas) = (Model::from_args(r, args)?, args.reals("lambda")?);
    if lambdas.is_empty() || !lambdas.iter().all(|lambda| lambda.is_finite()) {
        bail!("'lambda' must be one or more finite numbers");
    }
    let (has_intercept, first) = (model.x.has_intercept, usize::from(model.x.has_intercept));
    if model.x.columns() <= first {
        bail!("the model has no predictors to shrink");
    }
    check_length::<f64>(lambdas.len() as f64 * model.x.columns() as f64)?;
    let fit = ridge::fit(&model.x.blocks(), &model.response_less_offset()?, has_intercept, &lambdas)?;
    let (names, labels) =
        (Value::from(&model.x.names.strings()[first..]), formatted(args.value("lambda")?, r.digits()));
    let coefficients = match lambdas.len() {
        1 => Value::from(fit.coefficients).with_names(&names),
        count => Value::matrix(fit.coefficients, names.len(), count).with_dimnames(&names, &labels),
    };
    let centre = |value: Value| if has_intercept { value } else { Value::NA };
    let record = Record::new()
        .with("coef", coefficients)
        .with("scales", Value::from(fit.scales).with_names(&names))
        .with("Inter", first)
        .with("lambda", args.value("lambda")?)
        .with("ym", centre(fit.response_mean.into()))
        .with("xm", centre(Value::from(fit.means).with_names(&names)))
        .with("GCV", Value::from(fit.gcv).with_names(labels))
        .with("kHKB", fit.hoerl_kennard_baldwin)
        .with("kLW", fit.lawless_wang);
    let training = model.describe(Record::new()).with("model", model.frame.to_value());
    Ok(record.class("ridgelm").with_attr(TRAINING, training))
}

/// The coefficients in the data's own units, with any intercept first: one list for each lambda.
fn original_scale(fit: &Value) -> Result<Vec<Vec<f64>>> {
    let (scaled, scales) = (fit.require("coef")?.reals()?, fit.require("scales")?.reals()?);
    let (means, response_mean) = (fit.require("xm")?.reals()?, number_in(fit, "ym")?);
    if scales.is_empty() || scaled.len() != scales.len() * fit.require("lambda")?.len() || scaled.is_empty() {
        bail!("the components of this ridge fit do not agree in length");
    }
    let unscale = |scaled: &[f64]| {
        let slopes: Vec<f64> = scaled.iter().zip(scales.iter()).map(|(value, scale)| value / scale).collect();
        let has_intercept = !response_mean.is_nan() && means.len() == slopes.len();
        has_intercept.then(|| response_mean - dot(&slopes, &means)).into_iter().chain(slopes.iter().copied()).collect()
    };
    Ok(scaled.chunks_exact(scales.len()).map(unscale).collect())
}

fn coefficients(fit: &Value) -> Result {
    let (rows, slopes) = (original_scale(fit)?, fit.require("scales")?.names().unwrap_or_default());
    let names = Value::from([&vec![Text::from(""); rows[0].len() - slopes.len()], slopes].concat());
    Ok(match &rows[..] {
        [only] => Value::from(&only[..]).with_names(names),
        _ => labelled(
            Matrix::from_fn(rows.len(), names.len(), |row, column| rows[row][column]),
            lambda_labels(fit)?,
            names,
        ),
    })
}

fn lambda_labels(fit: &Value) -> Result<Option<Value>> {
    Ok(fit.require("GCV")?.names_value().cloned())
}

declare!(
    builtin("coef.ridgelm", "object, ...", |_, args| coefficients(args.value("object")?)),
    builtin("print.ridgelm", "x, ...", |r, args| {
        r.call("print", with_first(coefficients(args.value("x")?)?, args.dots()))?;
        args.invisibly(args.value("x")?)
    }),
    builtin("predict.ridgelm", "object, newdata, ...", |r, args| predictions(
        r,
        args.value("object")?,
        new_data(r, args)?,
        false
    )),
    builtin("fitted.ridgelm", "object, ...", |r, args| predictions(r, args.value("object")?, None, false)),
    builtin("residuals.ridgelm", "object, ...", |r, args| predictions(r, args.value("object")?, None, true))
);

fn training(fit: &Value) -> Result<&Value> {
    fit.attr(TRAINING)
        .ok_or_else(|| Error::new("this ridge fit was made by GNU R, which keeps no formula: fit it again"))
}

/// A vector, or a column for each lambda.
fn predictions(r: &Interp, fit: &Value, new: Option<Value>, as_residuals: bool) -> Result {
    let training = training(fit)?;
    let model = match &new {
        Some(new) => Model::for_new_data(r, training, new, None)?,
        None => Model::of_fit(r, training)?,
    };
    let paths = original_scale(fit)?;
    check_length::<f64>(paths.len() as f64 * model.x.rows as f64)?;
    let mut values = model.linear_predictor(&paths.concat())?;
    if as_residuals {
        values.iter_mut().zip(model.numeric_response()?.iter().cycle()).for_each(|(value, y)| *value = y - *value);
    }
    let values = match paths.len() {
        1 => Value::from(values).with_names(model.frame.row_labels()),
        count => labelled(Value::matrix(values, model.x.rows, count), model.frame.row_labels(), lambda_labels(fit)?),
    };
    if new.is_some() { Ok(values) } else { pad(training, values) }
}

/// The position of the lambda with the least GCV.
fn best(fit: &Value) -> Result<Option<usize>> {
    let gcv = fit.require("GCV")?.reals()?;
    Ok((0..gcv.len()).filter(|&index| !gcv[index].is_nan()).min_by(|&a, &b| gcv[a].total_cmp(&gcv[b])))
}

fn print_choices(r: &Interp, fit: &Value) -> Result<()> {
    let shown = |value: &Value| number(value.real_or_na(), r.digits());
    outln!(r, "modified HKB estimator is {} ", shown(fit.require("kHKB")?));
    outln!(r, "modified L-W estimator is {} ", shown(fit.require("kLW")?));
    if let Some(lambda) = best(fit)?.and_then(|index| fit.field("lambda")?.reals().ok()?.get(index).copied()) {
        outln!(r, "smallest value of GCV  at {} ", number(lambda, r.digits()));
    }
    Ok(())
}

declare!(
    builtin("select", "obj", no_method)
        .generic()
        .help("Three choices of the ridge penalty.", "select(lm.ridge(Employed ~ ., longley, lambda = 0:20 / 1000))"),
    builtin("select.ridgelm", "obj", |r, args| {
        print_choices(r, args.value("obj")?)?;
        args.invisibly(Value::Null)
    }),
    builtin("summary.ridgelm", "object, ...", |_, args| Ok(args
        .value("object")?
        .clone()
        .with_class(["summary.ridgelm", "ridgelm"]))),
    builtin("print.summary.ridgelm", "x, ...", print_summary)
);
fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    if let Some(call) = fit.attr(TRAINING).and_then(|training| training.field("call")) {
        print_call(r, "Call:", call);
    }
    let (paths, lambdas) = (original_scale(fit)?, fit.require("lambda")?);
    let chosen = best(fit)?.unwrap_or(0).min(paths.len() - 1);
    let slopes = fit.require("scales")?.names().unwrap_or_default();
    let names = [&vec![Text::from("(Intercept)"); paths[chosen].len() - slopes.len()], slopes].concat();
    outln!(r, "\nCoefficients at lambda = {}:", number(lambdas.reals()?[chosen], r.digits()));
    r.print(&Value::from(&paths[chosen][..]).with_names(names))?;
    r.write("\n");
    print_choices(r, fit)?;
    args.invisibly(fit)
}

declare!(builtin("plot.ridgelm", "x, ...", |r, args| {
    let fit = args.value("x")?;
    let paths = r.call("t", args![fit.require("coef")?])?;
    let options = Options::dots(args).or("type", "l").or("xlab", "x$lambda").or("ylab", "t(x$coef)");
    options.call(r, "matplot", args![fit.require("lambda")?, paths])?;
    args.invisibly(Value::Null)
}));
