//! Asking a value's type.

use crate::eval::prelude::*;

declare!(
    builtin("typeof", "x", |_, args| Ok(type_name(args.value("x")?).into()))
        .help("How a value is stored.", "typeof(1L)"),
    builtin("mode", "x", mode)
        .also("storage.mode")
        .help("A value's kind: numeric, character, list and so on.", "mode(1L)"),
    builtin("mode<-", "x, value", set_mode)
        .also("storage.mode<-")
        .help("Converts, keeping attributes.", "x <- diag(2); mode(x) <- 'integer'; x"),
);
fn mode(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    Ok(match args.name() {
        "storage.mode" if !x.is_function() => x.type_of().name(),
        _ if x.call_args("(").is_some() => "(",
        _ => x.type_of().mode(),
    }
    .into())
}

fn set_mode(_: &Interp, args: &mut Args) -> Result {
    let (x, mode) = (args.value("x")?, args.text("value")?);
    match Type::from_mode(mode) {
        _ if x.type_of().mode() == mode => Ok(x.clone()),
        _ if x.is_factor() => bail!("invalid to change the storage mode of a factor"),
        Some(element) => x.coerce(element),
        None => bail!("invalid value"),
    }
}

declare!(
    builtin("is.null", "x", has_type)
        .also("is.logical is.integer is.double is.complex is.character is.raw is.list is.pairlist is.expression is.symbol is.name is.call is.environment is.function is.primitive is.language is.atomic is.recursive is.object isS4")
        .help("Whether a value is of this type.", "is.character('a')"),
    builtin("is.numeric", "x", has_type).also("is.matrix is.array").generic().help("Whether a value is of this kind.", "is.numeric(factor(1))"),
    builtin("is.vector", "x, mode = \"any\"", is_vector).help("Whether it is a vector with no attribute but names.", "is.vector(diag(2))"),
);
fn has_type(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    Ok(match args.name().trim_start_matches("is.") {
        "null" | "pairlist" => x.is_null(),
        "numeric" => x.is_numeric() && !["Date", "POSIXt", "difftime"].iter().any(|class| x.inherits(class)),
        "integer" => x.type_of() == Type::Integer && !x.is_factor(),
        "matrix" => x.is_matrix(),
        "array" => x.attr("dim").is_some(),
        "primitive" => type_name(x) == "builtin",
        "language" => x.is_language(),
        "atomic" => x.is_atomic(),
        "recursive" => x.type_of() >= Type::List && x.type_of() != Type::Symbol,
        "object" => x.is_object(),
        kind => x.type_of().name() == kind || x.type_of().mode() == kind,
    }
    .into())
}

fn is_vector(_: &Interp, args: &mut Args) -> Result {
    let (x, mode) = (args.value("x")?, args.text("mode")?);
    let fits =
        if mode == "any" { x.type_of().is_vector() } else { [x.type_of().name(), x.type_of().mode()].contains(&mode) };
    Ok((fits && x.attributes().iter().all(|(name, _)| name == "names")).into())
}

/// A builtin that R has as R code passes for a closure.
fn type_name(x: &Value) -> &'static str {
    match x {
        Value::Builtin(builtin) if !crate::format::is_primitive(builtin.name) => "closure",
        _ => x.type_of().name(),
    }
}
