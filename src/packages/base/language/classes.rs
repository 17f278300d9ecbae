//! Classes and S3 methods.

use crate::eval::prelude::*;
use crate::value::collate;

declare!(
    builtin("class", "x", |_, args| Ok(args.value("x")?.class().into())).help("A value's classes.", "class(iris)"),
    builtin("oldClass", "x", |_, args| Ok(args.value("x")?.attr("class").into()))
        .help("The class attribute.", "oldClass(1)"),
    builtin(".class2", "x", |_, args| {
        let x = args.value("x")?;
        Ok(x.attr("class").cloned().unwrap_or_else(|| x.implicit_classes().as_slice().into()))
    })
    .help("The classes on which a value dispatches.", ".class2(diag(2))"),
    builtin("Ops", "...", |_, args| bail!("'{}' is a group of generics: call one of its members", args.name()))
        .also("Math Summary")
        .help(
            "Groups of generics that one method can serve.",
            "Ops.unit <- function(e1, e2) .Generic; structure(1, class = 'unit') + 1"
        ),
    builtin("data.class", "x", data_class).help("A value's first class, or its mode.", "data.class(1:3)"),
    builtin("unclass", "x", |_, args| Ok(args.take("x")?.with_class(Value::Null)))
        .help("A value without its class.", "unclass(factor('a'))"),
    builtin("class<-", "x, value", set_class)
        .also("oldClass<-")
        .help("Sets the class.", "x <- 1; class(x) <- 'metre'; x"),
);
fn data_class(_: &Interp, args: &mut Args) -> Result {
    let class = args.value("x")?.class().remove(0);
    Ok(if class == "integer" { "numeric".into() } else { class.into() })
}

fn set_class(_: &Interp, args: &mut Args) -> Result {
    let (mut x, class) = (args.take("x")?, args.take("value")?);
    // A basic class is a conversion, not an attribute.
    match class.as_str().filter(|_| args.name() == "class<-" && class.len() == 1) {
        Some("numeric") if matches!(x.type_of(), Type::Integer | Type::Real) => return Ok(x.with_class(Value::Null)),
        Some("function") if x.is_function() => return Ok(x.with_class(Value::Null)),
        Some("matrix" | "array") if x.attr("dim").is_some() => return Ok(x.with_class(Value::Null)),
        Some(name) if let Some(element) = Type::from_mode(name) => return x.with_class(Value::Null).coerce(element),
        _ => x.set_attr_checked("class", class)?,
    }
    Ok(x)
}

declare!(
    builtin("inherits", "x, what, which = FALSE", inherits)
        .help("Whether a value has one of these classes.", "inherits(iris, 'data.frame')"),
    builtin("is", "object, class2", is).also("isa").help("Whether a value is of a class.", "is(1L, 'numeric')"),
    builtin("as", "object, Class, strict = TRUE", convert)
        .help("A value converted to a basic class.", "as(1.5, 'integer')"),
    builtin("show", "object", |r, args| r.call("print", args![args.value("object")?]))
        .invisible()
        .help("Prints.", "show(1:3)"),
);
fn inherits(_: &Interp, args: &mut Args) -> Result {
    let (classes, what) = (args.value("x")?.class(), args.value("what")?);
    if !what.is_text() {
        bail!("'what' must be a character vector or an object with a nameOfClass() method");
    }
    let mut places =
        what.strings().iter().map(|wanted| classes.iter().position(|class| class == wanted).map_or(0, |at| at + 1));
    Ok(if args.flag("which")? { places.collect() } else { places.any(|place| place > 0).into() })
}

fn is(_: &Interp, args: &mut Args) -> Result {
    let object = args.value("object")?;
    let mut classes = object.class();
    if !object.is_object() {
        classes.extend(
            object.implicit_classes().into_iter().map(Text::from).filter(|class| !object.class().contains(class)),
        );
        classes.extend(object.type_of().is_vector().then(|| "vector".into()));
    }
    Ok(if args.has("class2") { classes.contains(&args.text("class2")?.into()).into() } else { classes.into() })
}

fn convert(r: &Interp, args: &mut Args) -> Result {
    let (object, class) = (args.value("object")?, args.text("Class")?);
    match r.builtin(format!("as.{class}").as_str()) {
        _ if object.class()[0] == class || (class == "numeric" && object.is_numeric()) => Ok(object.clone()),
        Some(converter) => r.apply(&converter, args![object]),
        None => bail!("cannot convert to the class \"{class}\": yhat does not support S4 classes"),
    }
}

declare!(
    builtin("UseMethod", "generic, object", |r, args| {
        r.use_method(Symbol::new(args.text("generic")?), args.given("object").cloned(), args.caller())
    })
    .help(
        "Passes a call to the method for its first argument's class.",
        "area <- function(x) UseMethod('area'); area.default <- function(x) x^2; area(3)"
    ),
    builtin("NextMethod", "generic = NULL, object = NULL, ...", next_method).lazy("object ...").transparent().help(
        "Passes a method's call on to the next class.",
        "print.loud <- function(x) NextMethod(); structure(1, class = 'loud')"
    ),
);
fn next_method(r: &Interp, args: &mut Args) -> Result {
    let generic = args.optional("generic")?.and_then(Value::as_str).map(Symbol::new);
    r.next_method(generic, args.dots().iter().filter(|arg| arg.name.is_some()).cloned().collect(), args.caller())
}

declare!(
    builtin("methods", "generic.function, class", methods)
        .help("The methods of a generic, or for a class.", "methods(class = 'lm')"),
    builtin("print.MethodsFunction", "x, ...", print_methods).invisible(),
    builtin("getS3method", "f, class, optional = FALSE", get_method).help("One method.", "getS3method('print', 'lm')"),
    builtin("registerS3method", "genname, class, method, envir = parent.frame()", register_method)
        .also(".S3method")
        .invisible()
        .help("Makes a function a method.", "registerS3method('print', 'quiet', function(x, ...) invisible(x))"),
);
fn methods(r: &Interp, args: &mut Args) -> Result {
    let mut names = match args.given("generic.function") {
        Some(generic) => {
            Symbol::new(&generic.as_str().map_or_else(|| args.label("generic.function"), String::from)).methods()
        }
        None => {
            let suffix = format!(".{}", args.text("class")?);
            let all = r.entries().iter().map(|entry| entry.name).chain(Env::global().names());
            all.filter(|name| name.as_str().ends_with(&suffix)).collect()
        }
    };
    names.retain(|&name| r.method_named(name, args.caller()).is_some());
    names.sort_by(|a, b| collate(a.as_str(), b.as_str()));
    names.dedup();
    let class = args.given("class").filter(|_| !args.has("generic.function")).and_then(Value::as_str);
    let generic_of = |name: &Symbol| Some(name.as_str().strip_suffix(class?)?.trim_end_matches('.'));
    let is_function = |name: &str| r.find_function(Symbol::new(name), args.caller()).is_ok();
    names.retain(|name| generic_of(name).is_none_or(|generic| !generic.is_empty() && is_function(generic)));
    let generics = class.map(|_| names.iter().filter_map(generic_of).collect::<Value>());
    Ok(names
        .into_iter()
        .map(Text::from)
        .collect::<Value>()
        .with_attr("generics", generics)
        .with_class("MethodsFunction"))
}

fn print_methods(r: &Interp, args: &mut Args) -> Result {
    let methods = args.value("x")?;
    if methods.is_empty() {
        r.write("no methods found\n");
    } else {
        r.print_with(&methods.attr("generics").unwrap_or(methods).clone().without_attributes(), &r.style().unquoted())?;
        r.write("see '?methods' for accessing help and source code\n");
    }
    args.take("x")
}

fn get_method(r: &Interp, args: &mut Args) -> Result {
    let name = format!("{}.{}", args.text("f")?, args.text("class")?);
    match r.method_named(Symbol::new(&name), args.caller()) {
        None if !args.flag("optional")? => bail!("S3 method '{name}' not found"),
        method => Ok(method.into()),
    }
}

fn register_method(_: &Interp, args: &mut Args) -> Result {
    Env::base().set(format!("{}.{}", args.text("genname")?, args.text("class")?).as_str(), args.function("method")?);
    Ok(Value::Null)
}
