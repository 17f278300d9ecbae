//! Making vectors and lists, and converting between them.

use crate::eval::prelude::*;

declare!(
    builtin("list", "...", |_, args| Ok(Arg::to_list(args.dots())))
        .help("A list of the arguments.", "list(a = 1, b = 'x')"),
    builtin("pairlist", "...", |_, args| Ok(empty_as_null(Arg::to_list(args.dots()))))
        .help("A list of the arguments, or NULL for none.", "pairlist(a = 1)"),
    builtin("as.pairlist", "x", |r, args| as_list(r, args.value("x")?).map(empty_as_null))
        .help("A value's elements as a list, or NULL for none.", "as.pairlist(1:2)"),
    builtin("vector", "mode = \"logical\", length = 0L", |_, args| zeros(args.text("mode")?, args))
        .help("A vector of a mode and length.", "vector('list', 2)"),
    builtin("numeric", "length = 0L", |_, args| zeros(args.name(), args))
        .also("double integer logical character raw")
        .help("A vector of zeros, FALSE or empty strings.", "numeric(3)"),
);
fn empty_as_null(list: Value) -> Value {
    if list.is_empty() { Value::Null } else { list }
}

fn zeros(mode: &str, args: &Args) -> Result {
    let Some(element) = Type::from_mode(mode) else { bail!("vector: cannot make a vector of mode '{mode}'.") };
    if args.value("length")?.len() != 1 {
        bail!("invalid 'length' argument");
    }
    let len = args.count("length")? as f64;
    Ok(Data::zeros(element, if element <= Type::Real { check_length::<f64>(len)? } else { check_length::<Text>(len)? })
        .into())
}

declare!(
    builtin("as.numeric", "x = NULL, ...", as_atomic)
        .also("as.double as.integer as.logical as.character as.complex as.raw")
        .generic()
        .help("A plain vector of this type, without attributes.", "as.numeric(c('1.5', '2'))"),
    builtin("as.vector", "x, mode = \"any\"", |r, args| as_vector(r, args.value("x")?, args.text("mode")?))
        .generic()
        .help("A plain vector.", "as.vector(diag(2))"),
    builtin("as.null", "x, ...", |_, _| Ok(Value::Null)).help("NULL.", "as.null(1)"),
    builtin("as.expression", "x, ...", |r, args| as_vector(r, args.value("x")?, "expression"))
        .help("An expression vector.", "as.expression(quote(a + b))"),
);
fn as_atomic(r: &Interp, args: &mut Args) -> Result {
    let (x, mode) = (args.take("x")?, &args.name()["as.".len()..]);
    if x.is_atomic() && !x.is_factor() && Some(x.type_of()) == Type::from_mode(mode) {
        return Ok(x.without_attributes());
    }
    as_vector(r, &x, mode)
}

/// R's `as.vector` without dispatch.
pub fn as_vector(r: &Interp, x: &Value, mode: &str) -> Result {
    Ok(match Type::from_mode(mode) {
        None if matches!(mode, "symbol" | "name") => super::expressions::as_symbol(x)?,
        None if mode != "any" => bail!("vector: cannot make a vector of mode '{mode}'."),
        None | Some(Type::Text) if x.is_factor() => x.texts()?.into_owned().into(),
        None if x.is_atomic() => x.clone().without_attributes(),
        None if !x.is_data_frame() => x.clone(),
        None | Some(Type::List) => as_list(r, x)?,
        Some(Type::Logical) if x.is_factor() => Value::from(x.texts()?.into_owned()).coerce(Type::Logical)?,
        Some(Type::Expression) if x.is_atomic() => Data::Expression(vec![x.clone()]).into(),
        Some(Type::Expression) => x.coerce(Type::Expression)?,
        Some(element) => x.coerce(element)?.without_attributes(),
    })
}

declare!(
    builtin("as.list", "x, all.names = FALSE, sorted = FALSE, ...", convert_to_list)
        .generic()
        .help("A value's elements as a list.", "as.list(c(a = 1, b = 2))")
);
fn convert_to_list(r: &Interp, args: &mut Args) -> Result {
    match args.value("x")? {
        Value::Env(env) => env_to_list(r, env, args.flag("all.names")?, args.flag("sorted")?),
        x => as_list(r, x),
    }
}

/// R's `as.list` without dispatch, except that a factor and a data frame come out as their methods have them.
pub fn as_list(r: &Interp, x: &Value) -> Result {
    Ok(match x {
        Value::Env(env) => env_to_list(r, env, false, false)?,
        Value::Closure(closure) => {
            Tagged::to_list(&[&closure.function.parameters[..], &[Tagged::unnamed(&closure.function.body)]].concat())
        }
        _ if x.is_data_frame() => x.clone().with_class(Value::Null).with_attr("row.names", Value::Null),
        _ if x.is_list() => x.clone(),
        _ if x.is_factor() => Value::list((0..x.len()).map(|at| x.item(at))).with_names(x.names_value()),
        _ if x.type_of() <= Type::Expression => Value::from(x.view().convert(Type::List)?).with_names(x.names_value()),
        _ => x.coerce(Type::List)?,
    })
}

fn env_to_list(r: &Interp, env: &Env, all_names: bool, sorted: bool) -> Result {
    let names = super::variables::listed_names(env, all_names, sorted);
    let item = |name: Symbol| match env.get(name).unwrap_or_default() {
        Value::Dots(dots) => Ok((name, dots.iter().map(|arg| r.force(&arg.value)).collect::<Result>()?)),
        stored => Ok((name, r.force(&stored)?)),
    };
    let list = names.into_iter().map(item).collect::<Result<Record>>()?.build();
    Ok(if list.is_empty() { list.without_attributes() } else { list })
}
