//! Pictures of errors, predictions, coefficients, scores and loadings.

use super::errors::{observed, observed_in};
use super::fit::model_labels;
use super::predict::{Fitted, explained};
use crate::eval::prelude::*;
use crate::format::number;
use crate::packages::graphics::{Options, with_par};

declare!(
    builtin("biplot.mvr", "x, comps = 1:2, ...", |r, args| {
        let part = |name: &str| args.value("x")?.require(name)?.subset(&[Value::Missing, args.value("comps")?.clone()], false);
        Options::dots(args).or("main", "X scores and X loadings").call(r, "biplot", args![part("scores")?, part("loadings")?])
    })
    .invisible(),
    builtin(
        "plot.mvr",
        "x, plottype = c(\"prediction\", \"validation\", \"coefficients\", \"scores\", \"loadings\", \"correlation\"), ...",
        |r, args| {
            let function = match args.choice("plottype")? {
                "prediction" => "predplot",
                "validation" => "validationplot",
                "coefficients" => "coefplot",
                "scores" => "scoreplot",
                "loadings" => "loadingplot",
                _ => "corrplot",
            };
            Options::dots(args).call(r, function, args![args.value("x")?])
        }
    )
    .invisible(),
    builtin("validationplot", "object, val.type = c(\"RMSEP\", \"MSEP\", \"R2\"), estimate, newdata, ncomp, intercept, ...", |r, args| {
        let own = ["object", "estimate", "newdata", "ncomp", "intercept"].into_iter();
        let errors = r.call(args.choice("val.type")?, own.filter_map(|name| Some(Arg::named(name, args.given(name)?))))?;
        Options::dots(args).call(r, "plot.mvrVal", args![errors])
    })
    .invisible()
    .help("Draws the error against the number of components.", "validationplot(pcr(mpg ~ ., data = mtcars, validation = \"CV\"))"),
    builtin("plot.mvrVal", "x, ..., legendpos", errors).invisible(),
    builtin("predplot", "object, ncomp = object$ncomp, which, newdata, ..., line = FALSE", predictions)
        .invisible()
        .help("Draws predicted against measured responses.", "predplot(plsr(mpg ~ ., 2, data = mtcars), line = TRUE)"),
    builtin("coefplot", "object, ncomp = object$ncomp, intercept = FALSE, ..., labels, legendpos", coefficients)
        .invisible()
        .help("Draws the coefficients of a pcr or plsr fit.", "coefplot(plsr(mpg ~ ., 2, data = mtcars))"),
    builtin("loadingplot", "object, comps = 1:2, scatter = FALSE, ..., labels, legendpos", |r, args| {
        let loadings = chosen_components(r, args, "loadings")?;
        if args.flag("scatter")? {
            return scatter(r, args, &loadings, Options::dots(args));
        }
        profiles(r, args, &loadings, Options::dots(args).or("ylab", "loading value"))
    })
    .invisible()
    .help("Draws the loadings of some components.", "loadingplot(pcr(mpg ~ ., data = mtcars, scale = TRUE))"),
    builtin("scoreplot", "object, comps = 1:2, ..., labels", |r, args| {
        scatter(r, args, &chosen_components(r, args, "scores")?, Options::dots(args))
    })
    .invisible()
    .help("Draws the scores of some components against each other.", "scoreplot(pcr(mpg ~ ., data = mtcars, scale = TRUE))"),
    builtin("corrplot", "object, comps = 1:2, ..., labels, radii = c(sqrt(1/2), 1)", correlations)
        .invisible()
        .help("Draws the predictors' correlations with components.", "corrplot(pcr(mpg ~ ., data = mtcars, scale = TRUE))"),
);

/// Draws each panel, side by side if there are several.
fn panels(r: &Interp, count: usize, draw: &dyn Fn(usize) -> Result) -> Result {
    let columns = (count as f64).sqrt().ceil().clamp(1.0, 3.0) as usize;
    let all = || (0..count).try_fold(Value::Null, |_, at| draw(at));
    if count > 1 { with_par(r, args!["mfrow" => [count.div_ceil(columns).min(3), columns]], all) } else { all() }
}

/// One line for each column, with a legend of their names if it is asked for.
fn curves(r: &Interp, args: &Args, along: &Value, table: &Value, options: Options) -> Result {
    let styles = Value::range(1, table.ncol());
    let options = options.or("type", "l").or("lty", &styles).or("col", &styles);
    options.call(r, "matplot", args![along, table])?;
    let Some(place) = args.given("legendpos") else { return Ok(Value::Null) };
    r.call(
        "legend",
        args![place, "legend" => table.dimnames_at(1), "lty" => options.get("lty"), "col" => options.get("col")],
    )
}

fn errors(r: &Interp, args: &mut Args) -> Result {
    let errors = args.value("x")?;
    let values = errors.require("val")?;
    let [estimates, responses, models] = [0, 1, 2].map(|dimension| Value::from(values.dimnames_at(dimension)));
    panels(r, responses.len(), &|at| {
        let own = r.call("[", args![values, true, at + 1, true])?.without_attributes();
        let table = r.call(
            "t",
            args![Value::matrix(own, estimates.len(), models.len()).with_dimnames(&estimates, Value::Null)],
        )?;
        let options = Options::dots(args).or("xlab", "number of components").or("ylab", errors.require("type")?);
        curves(r, args, errors.require("comps")?, &table, options.or("main", responses.label_at(at)))
    })
}

fn predictions(r: &Interp, args: &mut Args) -> Result {
    let (object, new) = (args.value("object")?, args.given("newdata"));
    let fit = Fitted::of(object)?;
    let usual = if new.is_some() {
        "test"
    } else if object.field("validation").is_some() {
        "validation"
    } else {
        "train"
    };
    let which = if args.has("which") { args.choice_of("which", &["train", "validation", "test"])? } else { usual };
    let (measured, predicted) = match which {
        "train" => (observed(object)?, object.require("fitted.values")?.clone()),
        "validation" => (observed(object)?, object.require("validation")?.require("pred")?.clone()),
        _ => (observed_in(r, object, args.value("newdata")?)?, r.call("predict.mvr", args![object, new])?),
    };
    let (counts, responses) = (fit.chosen(args.value("ncomp")?)?, measured.ncols());
    panels(r, counts.len() * responses, &|at| {
        let (count, response) = (counts[at / responses], at % responses);
        let (x, y) = (
            Value::from_iter(measured.column(response).iter().copied()),
            r.call("[", args![&predicted, true, response + 1, count])?,
        );
        let title = format!("{}, {count} comps, {which}", fit.responses.label_at(response));
        Options::dots(args).or("xlab", "measured").or("ylab", "predicted").or("main", title).call(
            r,
            "plot.default",
            args![&x, &y],
        )?;
        if args.flag("line")? {
            r.call("abline", args![0.0, 1.0])?;
        }
        r.call("cbind", args!["measured" => x, "predicted" => y])
    })
}

/// The labels that the argument `labels` asks for, for the rows of a table.
fn row_labels(args: &Args, table: &Value) -> Option<Value> {
    args.given("labels").map(|labels| match (labels.as_str(), table.dimnames_at(0)) {
        (Some("names"), Some(names)) => names.clone(),
        _ if labels.len() == 1 => Value::range(1, table.nrow()),
        _ => labels.clone(),
    })
}

/// Each column as a line across the predictors.
fn profiles(r: &Interp, args: &Args, table: &Value, options: Options) -> Result {
    let (along, labels) = (Value::range(1, table.nrow()), row_labels(args, table));
    curves(
        r,
        args,
        &along,
        table,
        options.or("xlab", "variable").or("xaxt", if labels.is_some() { "n" } else { "s" }),
    )?;
    labels.map_or(Ok(Value::Null), |labels| r.call("axis", args![1, "at" => along, "labels" => labels]))
}

fn coefficients(r: &Interp, args: &mut Args) -> Result {
    let (object, counts) = (args.value("object")?, args.value("ncomp")?);
    let (fit, all) =
        (Fitted::of(object)?, r.call("coef.mvr", args![object, counts, "intercept" => args.value("intercept")?])?);
    let models = model_labels(fit.chosen(counts)?.into_iter());
    panels(r, fit.responses.len(), &|at| {
        let own = r.call("[", args![&all, true, at + 1, true])?.without_attributes();
        let table = Value::matrix(own, all.nrow(), models.len()).with_dimnames(all.dimnames_at(0), &models);
        let options = Options::dots(args).or("ylab", "regression coefficient").or("main", fit.responses.label_at(at));
        profiles(r, args, &table, options)?;
        r.call("abline", args!["h" => 0.0, "col" => "gray"])
    })
}

/// Some columns of the scores or loadings, each named with the variance that it explains.
fn chosen_components(r: &Interp, args: &Args, part: &str) -> Result {
    let (fit, numbers) = (args.value("object")?, args.value("comps")?);
    let table =
        r.call("[", args![fit.require(part)?.clone().with_class(Value::Null), true, numbers, "drop" => false])?;
    let shares = r.call("[", args![explained(fit)?, numbers])?;
    let labels = shares
        .reals()?
        .iter()
        .enumerate()
        .map(|(at, &share)| {
            format!(
                "{} ({} %)",
                table.dimnames_at(1).map(|names| names.label_at(at)).unwrap_or_default(),
                number(share, 2)
            )
        })
        .collect::<Value>();
    Ok(table.clone().with_dimnames(table.dimnames_at(0), labels))
}

fn scatter(r: &Interp, args: &Args, table: &Value, options: Options) -> Result {
    if table.ncol() > 2 {
        return options.call(r, "pairs", args![table]);
    }
    let labels = row_labels(args, table);
    options.or("type", if labels.is_some() { "n" } else { "p" }).call(r, "plot", args![table])?;
    labels.map_or(Ok(Value::Null), |labels| r.call("text", args![table, "labels" => labels]))
}

fn correlations(r: &Interp, args: &mut Args) -> Result {
    let (fit, scores) = (Fitted::of(args.value("object")?)?, chosen_components(r, args, "scores")?);
    let table =
        r.call("cor", args![fit.rows(r, None, None)?.0, &scores])?.with_dimnames(&fit.names, scores.dimnames_at(1));
    let options = Options::dots(args).or("xlim", [-1.0, 1.0]).or("ylim", [-1.0, 1.0]);
    scatter(r, args, &table, if table.ncol() == 2 { options.or("asp", 1.0) } else { options })?;
    if table.ncol() == 2 {
        let origin = vec![0.0; args.value("radii")?.len()];
        r.call(
            "symbols",
            args![&origin[..], &origin[..], "circles" => args.value("radii")?, "inches" => false, "add" => true],
        )?;
        r.call("abline", args!["h" => 0.0, "v" => 0.0, "lty" => 3])?;
    }
    Ok(Value::Null)
}
