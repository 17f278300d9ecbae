//! `lapply` and its relatives.

use super::Applied;
use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::packages::base::vectors::objects::iterable;
use crate::value::{simplify, unlist};

/// Text without names is named by itself.
pub(super) fn result_names(x: &Value, items: &Value) -> Option<Value> {
    items.names_value().cloned().or_else(|| x.is_text().then(|| x.clone().without_attributes()))
}

/// The list as the `simplify` argument of `sapply` or `mapply` asks for it.
pub(super) fn simplified(results: Value, how: &Value) -> Result {
    if how.as_flag() == Some(false) { Ok(results) } else { simplify(results, how.as_str() == Some("array")) }
}

declare!(
    builtin("lapply", "X, FUN, ...", lapply)
        .lazy("...")
        .help("A list of the function's result for each element.", "lapply(list(a = 1:3, b = 4:6), mean)"),
    builtin("sapply", "X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE", sapply)
        .lazy("...")
        .help("As lapply, giving a vector or matrix if the results have one length.", "sapply(1:3, function(n) n^2)"),
    builtin("vapply", "X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE", vapply)
        .lazy("...")
        .help("As sapply, checking each result against a template.", "vapply(list(1:3, 4:6), mean, numeric(1))"),
    builtin("replicate", "n, expr, simplify = \"array\"", replicate)
        .lazy("expr")
        .help("Evaluates an expression n times and collects the results.", "replicate(3, sum(runif(2)))"),
    builtin("simplify2array", "x, higher = TRUE, except = c(0L, 1L)", |_, args| {
        let higher = args.flag("higher")?;
        simplify(args.take("x")?, higher)
    })
    .lacks("except")
    .help("A list of results of one length as a vector, matrix or array.", "simplify2array(list(1:2, 3:4))"),
    builtin("eapply", "env, FUN, ..., all.names = FALSE, USE.NAMES = TRUE", eapply)
        .lazy("...")
        .help("As lapply, over an environment's variables.", "e <- new.env(); e$a <- 1:3; eapply(e, mean)"),
);

fn lapply(r: &Interp, args: &mut Args) -> Result {
    let items = iterable(r, args.take("X")?)?;
    Ok(Value::from(Applied::new(r, args, "FUN")?.map(&items)?).with_names(items.names_value()))
}

fn sapply(r: &Interp, args: &mut Args) -> Result {
    let x = args.take("X")?;
    let items = iterable(r, x.clone())?;
    let names = if args.flag("USE.NAMES")? { result_names(&x, &items) } else { items.names_value().cloned() };
    simplified(Value::from(Applied::new(r, args, "FUN")?.map(&items)?).with_names(names), args.value("simplify")?)
}

fn vapply(r: &Interp, args: &mut Args) -> Result {
    let x = args.take("X")?;
    let (items, template) = (iterable(r, x.clone())?, args.value("FUN.VALUE")?);
    let (element, len) = (template.type_of(), template.len());
    if !element.is_vector() {
        bail!("'FUN.VALUE' must be a vector");
    }
    let applied = Applied::new(r, args, "FUN")?;
    let labels =
        |value: &Value| if template.dim().is_some() { value.attr("dimnames") } else { value.names_value() }.cloned();
    let (mut data, mut inner_names) =
        (Data::with_capacity(element, len.saturating_mul(items.len()))?, labels(template));
    for at in 0..items.len() {
        let result = applied.call(items.element(at))?;
        let own = result.type_of();
        if result.len() != len {
            bail!("values must be length {len},\n but FUN(X[[{}]]) result is length {}", at + 1, result.len());
        } else if own != element && !(own.is_number() && own < element && element <= Type::Complex) {
            bail!(
                "values must be type '{}',\n but FUN(X[[{}]]) result is type '{}'",
                element.name(),
                at + 1,
                own.name()
            );
        } else if at == 0 && inner_names.is_none() {
            inner_names = labels(&result);
        }
        data.append(&result)?;
    }
    let use_names = args.flag("USE.NAMES")?;
    let (names, inner_names) = (result_names(&x, &items).filter(|_| use_names), inner_names.filter(|_| use_names));
    let results = Value::from(data);
    Ok(match template.dim() {
        _ if len == 1 => results.with_names(names),
        None => {
            results.with_dim(&[len, items.len()]).with_dimnames(inner_names, names.filter(|names| !names.is_empty()))
        }
        Some(dim) => {
            let labelled = inner_names.is_some() || names.is_some();
            let mut dimnames = inner_names.map_or_else(|| vec![Value::Null; dim.len()], |inner| inner.items().to_vec());
            dimnames.push(names.into());
            let mut results = results.with_dim(&[&dim[..], &[items.len()]].concat());
            results.set_attr_checked("dimnames", labelled.then_some(dimnames).into())?;
            results
        }
    })
}

/// The expression becomes a function's body, so that it is compiled once and its assignments stay local.
fn replicate(r: &Interp, args: &mut Args) -> Result {
    let count = check_length::<Value>(args.count("n")? as f64)?;
    let function = Value::closure(Vec::new(), args.expr("expr"), args.caller().clone());
    let mut results = Vec::with_capacity(count);
    for _ in 0..count {
        check_interrupt()?;
        results.push(r.apply(&function, [])?);
    }
    simplified(results.into(), args.value("simplify")?)
}

fn eapply(r: &Interp, args: &mut Args) -> Result {
    let items = r.call("as.list", args![args.env("env")?, "all.names" => args.flag("all.names")?])?;
    let use_names = args.flag("USE.NAMES")?;
    Ok(Value::from(Applied::new(r, args, "FUN")?.map(&items)?).with_names(items.names_value().filter(|_| use_names)))
}

declare!(
    builtin(
        "rapply",
        "object, f, classes = \"ANY\", deflt = NULL, how = c(\"unlist\", \"replace\", \"list\"), ...",
        rapply
    )
    .lazy("...")
    .help(
        "Applies a function to the leaves of a nested list.",
        "rapply(list(1, list(2, 'a')), sqrt, 'numeric', how = 'replace')"
    )
);
fn rapply(r: &Interp, args: &mut Args) -> Result {
    let (object, how, classes) = (args.value("object")?, args.choice("how")?, args.texts("classes")?);
    if !matches!(object.type_of(), Type::List | Type::Expression) {
        bail!("'object' must be a list or expression");
    }
    let (applied, replace) = (Applied::new(r, args, "f")?, how == "replace");
    let on_leaf = |leaf: &Value| {
        let own = leaf.class();
        match classes.iter().any(|class| *class == "ANY" || own.contains(class)) {
            true => applied.call(leaf.clone()),
            false if replace => Ok(leaf.clone()),
            false => args.value("deflt").cloned(),
        }
    };
    let results = map_leaves(object, replace, &on_leaf)?;
    if how == "unlist" { unlist(&results, true, true) } else { Ok(results) }
}

fn map_leaves(tree: &Value, keep_attributes: bool, on_leaf: &dyn Fn(&Value) -> Result) -> Result {
    check_stack()?;
    if !matches!(tree.type_of(), Type::List | Type::Expression) {
        return on_leaf(tree);
    }
    let branches =
        tree.items().iter().map(|item| map_leaves(item, keep_attributes, on_leaf)).collect::<Result<Value>>()?;
    let branches = branches.with_attributes(tree.attributes().filtered(|name| keep_attributes || name == "names"));
    branches.coerce(if keep_attributes { tree.type_of() } else { Type::List })
}
