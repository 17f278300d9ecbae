//! Joining vectors, and small changes to a whole one.

use super::objects::{iterable, join, length_of, pick, replaced};
use crate::eval::prelude::*;
use crate::value::{combine, integer_to_real, unlist};

declare!(
    builtin("c", "..., recursive = FALSE, use.names = TRUE", c)
        .generic()
        .help("Joins its arguments into one vector.", "c(a = 1, 2:3)")
);
fn c(_: &Interp, args: &mut Args) -> Result {
    if let Some(numbers) = plain_doubles(args.dots()) {
        return Ok(Data::Real(numbers).into());
    }
    let dots = args.dots();
    let tags = dots
        .iter()
        .any(|arg| arg.name.is_some())
        .then(|| dots.iter().map(|arg| Text::from(arg.label())).collect::<Vec<_>>());
    let parts: Vec<Value> = dots.iter().map(|arg| arg.value.clone()).collect();
    combine(&parts, tags.as_deref(), args.flag("recursive")?, args.flag("use.names")?)
}

/// The commonest call of `c`: doubles, perhaps among single integers, and no names.
fn plain_doubles(dots: &[Arg]) -> Option<Vec<f64>> {
    let (mut len, mut any_double) = (0, false);
    for arg in dots {
        let double = arg.value.type_of() == Type::Real;
        if arg.name.is_some() || arg.value.has_attributes() || !(double || matches!(arg.value, Value::IntegerScalar(_)))
        {
            return None;
        }
        (len, any_double) = (len + arg.value.len(), any_double | double);
    }
    let mut numbers = Vec::with_capacity(check_length::<f64>(len as f64).ok().filter(|_| any_double)?);
    for arg in dots {
        match arg.value.view() {
            View::Real(&[only]) => numbers.push(only),
            View::Real(x) => numbers.extend_from_slice(x),
            View::Integer(x) => numbers.push(integer_to_real(x[0])),
            _ => {}
        }
    }
    Some(numbers)
}

declare!(
    builtin("unlist", "x, recursive = TRUE, use.names = TRUE", |_, args| {
        unlist(args.value("x")?, args.flag("recursive")?, args.flag("use.names")?)
    })
    .generic()
    .help("Flattens a list into a vector.", "unlist(list(a = 1:2, b = list(c = 3)))"),
    builtin("rev", "x", rev).generic().help("The elements in reverse order.", "rev(1:5)"),
    builtin("append", "x, values, after = length(x)", append)
        .help("Inserts values into x after a position.", "append(1:5, 0, after = 2)"),
    builtin("replace", "x, list, values", |r, args| {
        replaced(r, args.take("x")?, args.take("list")?, args.take("values")?)
    })
    .help("A copy of x with the elements at the given positions replaced.", "replace(1:5, 2, 0L)"),
);

fn rev(r: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    match length_of(r, &x)? {
        0 => Ok(x),
        len => pick(r, &x, Positions::Each((0..len).rev().collect())),
    }
}

fn append(r: &Interp, args: &mut Args) -> Result {
    let (x, values) = (args.value("x")?, args.value("values")?.clone());
    let len = length_of(r, x)?;
    match if args.has("after") { args.count("after")? } else { len } {
        0 => join(r, &[values, x.clone()]),
        after if after >= len => join(r, &[x.clone(), values]),
        after => join(r, &[pick(r, x, Positions::Span(0..after))?, values, pick(r, x, Positions::Span(after..len))?]),
    }
}

declare!(
    builtin("setNames", "object = nm, nm", set_names)
        .help("The object with these names.", "setNames(1:2, c('a', 'b'))"),
    builtin("unname", "obj, force = FALSE", unname).help("The object without names or dimnames.", "unname(c(a = 1))"),
    builtin("lengths", "x, use.names = TRUE", lengths)
        .generic()
        .help("The length of each element of a list.", "lengths(list(a = 1:3, b = NULL))"),
);

fn set_names(r: &Interp, args: &mut Args) -> Result {
    let names = args.value("nm")?.clone();
    let mut object = args.take("object")?;
    if object.is_object() || object.is_null() {
        return r.call("names<-", args![object, "value" => names]);
    }
    object.set_names(&names)?;
    Ok(object)
}

fn unname(_: &Interp, args: &mut Args) -> Result {
    let mut object = args.take("obj")?;
    object.set_names(&Value::Null)?;
    Ok(object.with_attr("dimnames", Value::Null))
}

fn lengths(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    if x.type_of() > Type::Expression {
        bail!("'x' must be a list or atomic vector");
    }
    let items = iterable(r, x.clone())?;
    let counts = (0..items.len()).map(|at| length_of(r, &items.element(at))).collect::<Result<Value>>()?;
    let use_names = args.flag("use.names")?;
    Ok(counts.with_attributes(x.attributes().shape().filtered(|name| use_names || name == "dim")))
}

declare!(
    builtin("modifyList", "x, val, keep.null = FALSE", |_, args| {
        let keep_null = args.flag("keep.null")?;
        modify_list(args.take("x")?, args.value("val")?, keep_null)
    })
    .help(
        "A list with the named components of val put in, recursively.",
        "modifyList(list(a = 1, b = 2), list(b = 3))"
    )
);
fn modify_list(mut list: Value, changes: &Value, keep_null: bool) -> Result {
    check_stack()?;
    if !list.is_list() || !changes.is_list() {
        bail!("is.list({}) is not TRUE", if list.is_list() { "val" } else { "x" });
    }
    for (name, change) in changes.named_items().filter(|(name, _)| !name.is_empty()) {
        match list.field(name).filter(|old| old.is_list() && change.is_list()) {
            Some(old) => list.assign_field(name, modify_list(old.clone(), change, keep_null)?)?,
            None if keep_null => list.assign_subset(&[name.into()], &Value::list([change.clone()]))?,
            None => list.assign_field(name, change)?,
        }
    }
    Ok(list)
}
