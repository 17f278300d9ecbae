//! Attributes, and the functions that read and set the special ones.

use crate::eval::prelude::*;

/// Sets the attribute after which a replacement function such as `dim<-` is named.
fn set_own_attribute(_: &Interp, args: &mut Args) -> Result {
    let (name, value) = (args.name().trim_end_matches("<-"), args.take("value")?);
    let x = args.value_mut("x")?;
    x.set_attr_checked(name, value)?;
    if name == "dim" && x.attr("dim").is_some() {
        x.set_attr("names", Value::Null);
    }
    args.take("x")
}

fn own_attribute(_: &Interp, args: &mut Args) -> Result {
    Ok(args.value("x")?.attr(args.name()).into())
}

declare!(
    builtin("dim", "x", own_attribute).generic().help("The extents of an array or data frame.", "dim(iris)"),
    builtin("dimnames", "x", own_attribute).generic().help("The names along each dimension.", "dimnames(Titanic)"),
    builtin("levels", "x", own_attribute).generic().help("A factor's levels.", "levels(iris$Species)"),
    builtin("comment", "x", own_attribute).help("A note that is kept with a value and not printed.", "comment(1)"),
    builtin("names<-", "x, value", set_own_attribute)
        .also("dim<- dimnames<- levels<- comment<-")
        .generic()
        .in_place()
        .help("Sets the names, dimensions, their names, the levels or the comment.", "x <- 1:4; dim(x) <- c(2, 2); x"),
    builtin("names", "x", names).generic().help("The names of a value's elements.", "names(cars)"),
);
fn names(_: &Interp, args: &mut Args) -> Result {
    Ok(match args.value("x")? {
        Value::Env(env) => env.names().into_iter().rev().map(Text::from).collect(),
        Value::Call(call) => call.to_list().names_value().into(),
        x => x.names_value().into(),
    })
}

declare!(
    builtin("length", "x", |_, args| Ok(args.value("x")?.len().into()))
        .generic()
        .count(|x| Some(x.len()))
        .help("The number of elements.", "length(letters)"),
    builtin("length<-", "x, value", set_length)
        .generic()
        .help("Cuts a vector, or pads it with NA.", "x <- 1:2; length(x) <- 3; x"),
);
fn set_length(_: &Interp, args: &mut Args) -> Result {
    let (x, len) = (args.value("x")?, check_length::<Text>(args.count("value")? as f64)?);
    if x.is_null() && len == 0 {
        return Ok(Value::Null);
    } else if x.type_of() > Type::Expression {
        bail!("cannot set length of non-(vector or list)");
    }
    let padded = |names: &[Text]| (0..len).map(|at| names.get(at).cloned().unwrap_or_default()).collect::<Value>();
    Ok(x.select(&Positions::Span(0..len)).with_names(x.names().map(padded)))
}

declare!(
    builtin("attr", "x, which, exact = FALSE", attr).help("One attribute.", "attr(scale(1:3), 'scaled:center')"),
    builtin("attr<-", "x, which, value", set_attr)
        .in_place()
        .help("Sets one attribute.", "x <- 1; attr(x, 'unit') <- 'kg'; x"),
);
fn attr(_: &Interp, args: &mut Args) -> Result {
    let (x, which, exact) = (args.value("x")?, args.text("which")?, args.flag("exact")?);
    let mut partial =
        x.attributes().iter().filter(|(name, _)| !exact && name.starts_with(which)).map(|(_, value)| value);
    let own = if which == "names" { x.names_value() } else { x.attr(which) };
    Ok(own.or_else(|| partial.next().filter(|_| partial.next().is_none())).into())
}

fn set_attr(_: &Interp, args: &mut Args) -> Result {
    let (which, value) = (Text::from(args.text("which")?), args.take("value")?);
    args.value_mut("x")?.set_attr_checked(&which, value)?;
    args.take("x")
}

declare!(
    builtin("attributes", "x", attributes).help("All the attributes, as a list.", "attributes(factor('a'))"),
    builtin("attributes<-", "x, value", set_attributes)
        .also("mostattributes<-")
        .help("Replaces all the attributes.", "x <- 1:2; attributes(x) <- list(names = c('a', 'b')); x"),
    builtin("structure", ".Data, ...", structure).help("A value with attributes.", "structure(1:4, dim = c(2, 2))"),
);
fn attributes(_: &Interp, args: &mut Args) -> Result {
    let mut all: Vec<_> = args.value("x")?.attributes().iter().map(|(name, value)| (name, value.clone())).collect();
    all.retain(|(name, _)| *name != crate::value::TRAINING);
    all.sort_by_key(|(name, _)| *name != "names");
    Ok((!all.is_empty()).then(|| Record::from_iter(all)).into())
}

fn set_attributes(_: &Interp, args: &mut Args) -> Result {
    let (x, list) = (args.take("x")?, args.value("value")?);
    if !list.is_list() && !list.is_null() {
        bail!("attributes must be a list or NULL");
    }
    with_all(x.without_attributes(), Arg::from_list(list), args.name() == "mostattributes<-")
}

fn structure(_: &Interp, args: &mut Args) -> Result {
    with_all(args.take(".Data")?, args.take_dots(), false)
}

fn with_all(mut x: Value, mut attributes: Vec<Arg>, skips_misfits: bool) -> Result {
    if x.is_null() && attributes.iter().any(|attribute| !attribute.value.is_null()) {
        x = Value::list([]);
    }
    attributes.sort_by_key(|attribute| !matches!(attribute.label(), "dim" | ".Dim"));
    for attribute in attributes {
        let name = match attribute.label() {
            "" => bail!("attributes must be named"),
            ".Names" => "names",
            ".Dim" => "dim",
            ".Dimnames" => "dimnames",
            ".Label" => "levels",
            ".Tsp" => "tsp",
            name => name,
        };
        if skips_misfits && name == "names" && x.attr("dim").is_some() {
            continue;
        } else if name == "class"
            && x.type_of() == Type::Real
            && attribute.value.strings().iter().any(|class| *class == "factor")
        {
            x = x.coerce(Type::Integer)?;
        }
        x.set_attr_checked(name, attribute.value).or_else(|error| if skips_misfits { Ok(()) } else { Err(error) })?;
    }
    Ok(x)
}
