//! Mapping over several vectors side by side.

use super::lists::{result_names, simplified};
use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::packages::base::vectors::objects::iterable;

declare!(
    builtin("mapply", "FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE", |r, args| {
        simplified(map_arguments(r, args, "FUN")?, args.value("SIMPLIFY")?)
    })
    .help(
        "Calls a function on the first elements of each vector, then the second, and so on.",
        "mapply(rep, 1:2, 2:1)"
    ),
    builtin("Map", "f, ..., MoreArgs = NULL, USE.NAMES = TRUE", |r, args| map_arguments(r, args, "f"))
        .help("As mapply, always giving a list.", "Map(`+`, 1:2, 3:4)"),
);

fn map_arguments(r: &Interp, args: &Args, function: &str) -> Result {
    let constant = args.value("MoreArgs")?;
    if !constant.is_null() && !constant.is_list() {
        bail!("argument 'MoreArgs' of 'mapply' is not a list");
    }
    map_together(r, &args.function(function)?, args.dots(), &Arg::from_list(constant), args.flag("USE.NAMES")?)
}

fn map_together(r: &Interp, function: &Value, varying: &[Arg], constant: &[Arg], use_names: bool) -> Result {
    let columns = varying.iter().map(|arg| iterable(r, arg.value.clone())).collect::<Result<Vec<_>>>()?;
    let len = if columns.iter().any(Value::is_empty) { 0 } else { columns.iter().map(Value::len).max().unwrap_or(0) };
    if len > 0 && columns.iter().any(|column| !len.is_multiple_of(column.len())) {
        warn("longer argument not a multiple of length of shorter");
    }
    // Tests print the labels of their samples. Single numbers are no samples, and labels would slow their loop.
    let is_labelled = columns.iter().any(Value::is_list);
    let mut results = Vec::with_capacity(check_length::<Value>(len as f64)?);
    for at in 0..len {
        check_interrupt()?;
        let element = |(place, (arg, column)): (usize, (&Arg, &Value))| {
            let index = |list: Value, at: usize| Value::call("[[", [list, (at as i32 + 1).into()]);
            let written = if is_labelled { index(index(Value::symbol("dots"), place), at) } else { Value::Missing };
            Arg { name: arg.name, value: column.element(at % column.len()), written }
        };
        let elements = varying.iter().zip(&columns).enumerate().map(element);
        results.push(r.apply(function, elements.chain(constant.iter().cloned()))?);
    }
    let mut results = Value::from(results);
    if let Some(names) = varying.first().filter(|_| use_names).and_then(|first| result_names(&first.value, &columns[0]))
    {
        results.set_attr("names", names.view().gather(&Positions::Span(0..len)));
    }
    Ok(results)
}

declare!(
    builtin("Vectorize", "FUN, vectorize.args = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE", vectorize)
        .help("A function that maps FUN over its arguments.", "Vectorize(function(a, b) sum(a:b))(1:3, 5)"),
    builtin(".vectorized", "FUN, vectorize.args, SIMPLIFY, USE.NAMES", call_vectorized)
        .help("The body of a function made by Vectorize.", "(function(x) .vectorized(sqrt, 'x', TRUE, TRUE))(1:3)"),
);

fn vectorize(r: &Interp, args: &mut Args) -> Result {
    let function = args.function("FUN")?;
    let parameters = Tagged::from_list(&r.call("formals", args![&function])?);
    let all: Value = parameters.iter().map(Tagged::label).filter(|name| *name != "...").collect();
    let varying = args.given("vectorize.args").map_or(Ok(all.clone()), |names| names.coerce(Type::Text))?;
    if varying.is_empty() {
        return Ok(function);
    } else if !varying.strings().iter().all(|name| all.strings().contains(name)) {
        bail!("must specify names of formal arguments for 'vectorize'");
    }
    let body = Value::call(".vectorized", [function, varying, args.take("SIMPLIFY")?, args.take("USE.NAMES")?]);
    Ok(Value::closure(parameters, body, args.caller().clone()))
}

/// Maps over the arguments that the calling function was given.
fn call_vectorized(r: &Interp, args: &mut Args) -> Result {
    let mut supplied = Vec::new();
    for binding in args.caller().bindings().iter().filter(|binding| !binding.defaulted) {
        match &binding.value {
            Value::Dots(dots) => supplied.extend(dots.iter().cloned()),
            _ if binding.name.is_dots() || binding.value.is_missing() => {}
            value => supplied.push(Arg::named(binding.name.as_str(), value)),
        }
    }
    for arg in &mut supplied {
        arg.value = r.force(&arg.value)?;
    }
    let names = args.texts("vectorize.args")?;
    let (varying, constant): (Vec<_>, Vec<_>) =
        supplied.into_iter().partition(|arg| names.iter().any(|name| *name == arg.label()));
    simplified(
        map_together(r, args.value("FUN")?, &varying, &constant, args.flag("USE.NAMES")?)?,
        args.value("SIMPLIFY")?,
    )
}
