//! Indexing as functions: for `drop =`, `sapply(x, "[", 1)` and `NextMethod`.

use crate::eval::prelude::*;

fn subscripts(args: &Args) -> Vec<Value> {
    args.dots().iter().map(|arg| arg.value.clone()).collect()
}

/// The name after `$`, which a direct call leaves unevaluated.
fn field_name(args: &Args) -> Result<Text> {
    match args.arg("name").map(|arg| (arg.value.forced().and_then(Value::as_str), arg.expr())) {
        Some((Some(name), _)) => Ok(name.into()),
        Some((_, Value::Symbol(name))) => Ok((*name).into()),
        _ => args.text("name").map(Text::from),
    }
}

declare!(
    builtin("[", "x, ..., drop = TRUE", subset)
        .generic()
        .help("Part of a vector, matrix or list.", "matrix(1:6, 2)[, 2, drop = FALSE]"),
    builtin(".subset", "x, ..., drop = TRUE", subset).help("`[` without dispatch.", ".subset(cars, 1)"),
);
fn subset(_: &Interp, args: &mut Args) -> Result {
    args.value("x")?.subset(&subscripts(args), args.value("drop")?.as_flag().unwrap_or(true))
}

declare!(
    builtin("[[", "x, ..., exact = TRUE, drop = TRUE", element)
        .generic()
        .help("One element.", "list(a = 1, b = 2)[['b']]"),
    builtin(".subset2", "x, ..., exact = TRUE", element).help("`[[` without dispatch.", ".subset2(cars, 1)"),
    builtin("getElement", "object, name", |r, args| r.call("[[", args![args.value("object")?, args.value("name")?]))
        .help("One element by its exact name.", "getElement(cars, 'speed')"),
    builtin("$", "x, name", |r, args| r.force(&args.value("x")?.dollar(&field_name(args)?)?))
        .generic()
        .lazy("name")
        .help("A list's component, by its name or the start of it.", "list(coefficients = 1)$coef"),
);
fn element(r: &Interp, args: &mut Args) -> Result {
    r.force(&args.value("x")?.subset2(&subscripts(args), args.value("exact")?.is_true())?)
}

declare!(
    builtin("[<-", "x, ..., value", replace)
        .also("[[<-")
        .generic()
        .in_place()
        .help("Replaces part of a value.", "x <- 1:3; x[5] <- 9L; x"),
    builtin("$<-", "x, name, value", replace_field)
        .generic()
        .lazy("name")
        .help("Sets a list's component; NULL removes it.", "x <- list(); x$a <- 1; x"),
);
fn replace(_: &Interp, args: &mut Args) -> Result {
    let mut subscripts = subscripts(args);
    let value = if args.has("value") { args.take("value")? } else { subscripts.pop().unwrap_or_default() };
    match args.name() {
        "[<-" => args.value_mut("x")?.assign_subset(&subscripts, &value)?,
        _ => args.value_mut("x")?.assign_element(&subscripts, value)?,
    }
    args.take("x")
}

fn replace_field(_: &Interp, args: &mut Args) -> Result {
    let mut x = args.take("x")?;
    x.assign_field(&field_name(args)?, args.take("value")?)?;
    Ok(x)
}
