//! `model.frame`, `model.matrix` and the functions that read a model frame.

use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions, ModelMatrix, Terms, as_formula, data_class, symbols_in};
use crate::packages::modelling::{Model, Request, check_classes, describe_missing, levels_by_name, pad_rows};

declare!(
    builtin(
        "model.frame",
        "formula, data = NULL, subset = NULL, na.action, drop.unused.levels = FALSE, xlev = NULL, ...",
        model_frame
    )
    .generic()
    .lazy("subset ...")
    .help("The variables of a formula or a fit, for the rows in use.", "head(model.frame(log(dist) ~ speed, cars))"),
    builtin("model.matrix", "object, data = environment(object), contrasts.arg = NULL, xlev = NULL, ...", model_matrix)
        .generic()
        .help("The design matrix of a formula or a fit.", "head(model.matrix(~ tension, warpbreaks))"),
    builtin("model.matrix.lm", "object, data, ...", |r, args| {
        let fit = args.value("object")?;
        let frame = match (fit.field("x").filter(|x| x.is_matrix()), args.given("data")) {
            (Some(kept), None) => return Ok(kept.clone()),
            (None, None) => return matrix_value(&Model::of_fit(r, fit)?.x),
            (_, Some(data)) => frame_for(r, fit.require("terms")?, data, fit.field("xlevels").into())?,
        };
        matrix_value(&ModelMatrix::new(r, &frame, fit.field("contrasts").unwrap_or(&Value::Null))?)
    }),
    builtin("model.response", "data, type = \"any\"", |_, args| {
        let response = response_of(args.value("data")?)?;
        if args.text("type")? == "any" || response.is_null() || response.is_factor() {
            Ok(response)
        } else {
            response.coerce(Type::Real)
        }
    })
    .help("The response in a model frame.", "model.response(model.frame(dist ~ speed, cars))"),
    builtin("model.weights", "x", |_, args| Ok(args.value("x")?.field("(weights)").into()))
        .help("The weights in a model frame.", "model.weights(model.frame(dist ~ 1, cars, weights = speed))"),
    builtin("model.offset", "x", |_, args| Ok(frame_in(args.value("x")?)?.offset()?.into()))
        .help("The sum of the offsets in a model frame.", "model.offset(model.frame(dist ~ offset(speed), cars))"),
    builtin("model.extract", "frame, component", model_extract)
        .lazy("component")
        .help("A special column of a model frame.", "model.extract(model.frame(dist ~ speed, cars), 'response')"),
    builtin("get_all_vars", "formula, data = NULL, ...", get_all_vars)
        .lazy("...")
        .help("The raw variables that a formula uses.", "head(get_all_vars(log(dist) ~ speed, cars))"),
    builtin("makepredictcall", "var, call", remember_scale)
        .generic()
        .help("Code that repeats a transformation on new data.", "makepredictcall(scale(1:3), quote(scale(x)))"),
    builtin(".getXlevels", "Terms, m", |r, args| {
        let frame = Frame::from_value(args.value("m")?, Terms::of(args.value("Terms")?, &Value::Null)?)?;
        Ok(levels_by_name(&frame, &ModelMatrix::new(r, &frame, &Value::Null)?))
    })
    .help("The levels of a frame's predictors.", "m <- model.frame(len ~ supp, ToothGrowth); .getXlevels(terms(m), m)"),
    builtin(".MFclass", "x", |_, args| Ok(data_class(args.value("x")?).into()))
        .help("The kind of a model variable.", ".MFclass(1:3)"),
    builtin(".checkMFClasses", "cl, m, ordNotOK = FALSE", |_, args| {
        check_classes(args.value("cl")?, args.value("m")?.named_items()).map(|()| Value::Null)
    })
    .lacks("ordNotOK")
    .invisible()
    .help("Stops if new data has variables of other kinds.", ".checkMFClasses(c(speed = 'numeric'), cars)"),
    builtin("na.action", "object, ...", |_, args| {
        let object = args.value("object")?;
        Ok(object.field("na.action").or(object.attr("na.action")).into())
    })
    .generic()
    .help("The rows that were left out for missing values.", "na.action(na.omit(c(1, NA)))"),
    builtin("naresid", "omit, x, ...", |_, args| pad_rows(args.value("omit")?, args.value("x")?.clone()))
        .also("napredict")
        .help("Puts NA in the rows that na.exclude left out.", "naresid(na.action(na.exclude(c(1, NA))), 5)"),
    builtin("naprint", "x, ...", |_, args| Ok(describe_missing(args.value("x")?).into()))
        .help("Says how many rows were left out.", "naprint(na.action(na.omit(c(1, NA))))"),
);

fn model_frame(r: &Interp, args: &mut Args) -> Result {
    let extras = args.dots().iter().map(|arg| Tagged { name: arg.name, value: arg.expr().clone() }).collect();
    let subset = if args.has("subset") { args.expr("subset") } else { Value::Null };
    let (data, na_action) = (args.value("data")?.clone(), args.given("na.action").cloned());
    let source = if args.has("formula") { args.value("formula")? } else { &data };
    let options = FrameOptions {
        data: if args.has("formula") { data.clone() } else { Value::Null },
        subset,
        extras,
        na_action,
        drop_unused_levels: args.flag("drop.unused.levels")?,
        levels: args.value("xlev")?.clone(),
    };
    let request = Request { call: Value::Null, options, contrasts: Value::Null, caller: args.caller().clone() };
    Ok(request.frame(r, source)?.to_value())
}

fn model_matrix(r: &Interp, args: &mut Args) -> Result {
    let (object, data) = (args.value("object")?, args.given("data").unwrap_or(&Value::Null));
    if object.field("terms").is_some() && data.is_null() {
        return matrix_value(&Model::of_fit(r, object)?.x);
    }
    let formula = as_formula(r, object.field("terms").unwrap_or(object), args.caller())?;
    let frame = frame_for(r, &formula, data, args.value("xlev")?.clone())?;
    matrix_value(&ModelMatrix::new(r, &frame, args.value("contrasts.arg")?)?)
}

/// `data` is used as it is if it is already a model frame.
fn frame_for(r: &Interp, formula: &Value, data: &Value, levels: Value) -> Result<Frame> {
    if data.attr("terms").is_some() {
        return Frame::from_value(data, Terms::of(formula, data)?);
    }
    Frame::build(r, formula, &FrameOptions { data: data.clone(), levels, ..FrameOptions::default() })
}

fn matrix_value(matrix: &ModelMatrix) -> Result {
    matrix.check_size().map(|_| matrix.to_value())
}

fn frame_in(table: &Value) -> Result<Frame> {
    let Some(terms) = table.attr("terms") else { bail!("invalid model frame: it has no terms") };
    Frame::from_value(table, Terms::of(terms, &Value::Null)?)
}

fn response_of(table: &Value) -> Result {
    let frame = frame_in(table)?;
    Ok(frame.response().map_or(Value::Null, |response| labelled(response, &frame)))
}

/// A column with the frame's row names, and a one-column matrix as a vector.
fn labelled(column: &Value, frame: &Frame) -> Value {
    let classes: Vec<Text> = column.old_class().iter().filter(|class| **class != "AsIs").cloned().collect();
    let column = column.clone().with_class((!classes.is_empty()).then_some(classes));
    match column.dimnames_at(1).cloned() {
        names if column.ncol() > 1 => column.with_dimnames(frame.row_labels(), names),
        _ => column.with_attr("dimnames", Value::Null).with_attr("dim", Value::Null).with_names(frame.row_labels()),
    }
}

fn model_extract(_: &Interp, args: &mut Args) -> Result {
    let (component, frame) = (args.expr("component"), frame_in(args.value("frame")?)?);
    let column = match component.as_symbol().map(Symbol::as_str).or(component.as_str()).unwrap_or_default() {
        "response" => frame.response().cloned(),
        "offset" => frame.offset()?.map(Value::from),
        name => frame.column(&format!("({name})")).cloned(),
    };
    Ok(column.map(|column| labelled(&column, &frame)).into())
}

fn get_all_vars(r: &Interp, args: &mut Args) -> Result {
    let data = Frame::checked_data(r, args.value("data")?)?;
    let terms = Terms::of(&as_formula(r, args.value("formula")?, args.caller())?, &data)?;
    let env = data.as_env().cloned().unwrap_or_else(|| Env::from_list(&data, &terms.env()));
    let mut columns: Vec<Arg> = Vec::new();
    for name in symbols_in(&terms.value) {
        if columns.iter().all(|column| column.name != Some(name)) {
            columns.push(Arg::named(name.as_str(), r.eval(&name.into(), &env)?));
        }
    }
    for extra in args.dots() {
        columns.push(Arg::named(extra.label(), r.eval(extra.expr(), &env)?));
    }
    columns.push(Arg::named("check.names", false));
    let table = r.call("data.frame", columns)?;
    let row_names =
        data.attr("row.names").filter(|names| names.len() == table.nrow()).or(table.attr("row.names")).cloned();
    Ok(table.with_attr("row.names", row_names))
}

fn remember_scale(_: &Interp, args: &mut Args) -> Result {
    let (values, code) = (args.value("var")?, args.value("call")?);
    let Some([x, ..]) = code.call_args("scale") else { return Ok(code.clone()) };
    let x = code.as_call().and_then(|call| call.arg("x")).unwrap_or(&x.value);
    let learned = |name: &str| Tagged::named(name, values.attr(&format!("scaled:{name}")).unwrap_or(&false.into()));
    Ok(Call::new(Value::symbol("scale"), vec![Tagged::unnamed(x), learned("center"), learned("scale")]).into())
}
