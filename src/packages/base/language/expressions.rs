//! Computing on the language: quoting, substituting, and building calls.

use crate::eval::prelude::*;

fn written(args: &Args) -> Vec<Tagged> {
    args.dots().iter().map(|arg| Tagged { name: arg.name, value: arg.expr().clone() }).collect()
}

declare!(
    builtin("quote", "expr", |_, args| Ok(args.expr("expr")))
        .lazy("expr")
        .help("Its argument, unevaluated.", "quote(x + 1)"),
    builtin("alist", "...", |_, args| Ok(Tagged::to_list(&written(args))))
        .lazy("...")
        .help("A list of unevaluated arguments.", "alist(x = , y = a + b)"),
    builtin("expression", "...", |_, args| Tagged::to_list(&written(args)).coerce(Type::Expression))
        .lazy("...")
        .help("A vector of unevaluated code.", "expression(beta[0], x^2)"),
    builtin("call", "name, ...", |_, args| {
        let parts = args.dots().iter().map(|arg| Tagged { name: arg.name, value: arg.value.clone() }).collect();
        Ok(Call::new(Value::symbol(args.text("name")?), parts).into())
    })
    .help("A call of the named function.", "eval(call('round', 10.55, 1))"),
    builtin("as.call", "x", |_, args| match args.value("x")? {
        call @ Value::Call(_) => Ok(call.clone()),
        list => Call::from_list(list).map(Value::from),
    })
    .help("A call from a list of the function and its arguments.", "as.call(list(as.name('sum'), 1, 2))"),
    builtin("as.name", "x", |_, args| as_symbol(args.value("x")?))
        .also("as.symbol")
        .help("A string as a name.", "as.name('x')"),
);

pub(super) fn as_symbol(x: &Value) -> Result {
    match x {
        Value::Symbol(_) => Ok(x.clone()),
        _ if !x.is_atomic() || x.is_empty() => {
            bail!("'{}' object cannot be coerced to type 'symbol'", x.type_of().name())
        }
        _ => Symbol::tag(&x.texts()?[0])
            .map(Value::from)
            .ok_or_else(|| Error::new("attempt to use zero-length variable name")),
    }
}

/// Rebuilds code. `replace` gives the parts that take the place of one, or `None` to look inside it.
fn rewrite(expr: &Value, replace: &dyn Fn(&Value) -> Result<Option<Replacement>>) -> Result {
    check_stack()?;
    match (replace(expr)?, expr) {
        (Some(Replacement::One(value)), _) => Ok(value),
        (_, Value::Call(call)) => {
            let mut rebuilt = Call::new(rewrite(&call.function, replace)?, Vec::new());
            rebuilt.attributes = call.attributes.clone();
            for Tagged { name, value } in &call.args {
                match replace(value)? {
                    Some(Replacement::Several(parts)) => rebuilt.args.extend(parts),
                    Some(Replacement::One(value)) => rebuilt.args.push(Tagged { name: *name, value }),
                    None => rebuilt.args.push(Tagged { name: *name, value: rewrite(value, replace)? }),
                }
            }
            Ok(rebuilt.into())
        }
        _ => Ok(expr.clone()),
    }
}

enum Replacement {
    One(Value),
    Several(Vec<Tagged>),
}

/// R's `substitute`: each variable of `env` gives way to its value, or to the code that was passed for it.
pub fn substitute(expr: &Value, env: &Env) -> Result {
    rewrite(expr, &|part| {
        Ok(match part.as_symbol().and_then(|name| env.get(name)) {
            Some(Value::Promise(promise)) => Some(Replacement::One(promise.expr().clone())),
            Some(Value::Dots(dots)) => Some(Replacement::Several(
                dots.iter().map(|arg| Tagged { name: arg.name, value: arg.expr().clone() }).collect(),
            )),
            value => value.map(Replacement::One),
        })
    })
}

declare!(
    builtin("substitute", "expr, env", substitute_in)
        .lazy("expr")
        .help("Code with variables replaced; in a function, what the caller wrote.", "substitute(a + b, list(a = 1))"),
    builtin("bquote", "expr, where = parent.frame(), splice = FALSE", backquote)
        .lazy("expr")
        .help("Quotes code, but evaluates the parts in `.()`.", "n <- 3; bquote(x^.(n))"),
);
fn substitute_in(_: &Interp, args: &mut Args) -> Result {
    let env = match args.given("env") {
        Some(list) if list.is_list() || list.is_null() => Env::from_list(list, &Env::empty()),
        Some(_) => args.env("env")?,
        None => args.caller().clone(),
    };
    if env == Env::global() { Ok(args.expr("expr")) } else { substitute(&args.expr("expr"), &env) }
}

fn backquote(r: &Interp, args: &mut Args) -> Result {
    let (env, splices) = (super::evaluation_env(r, args.value("where")?, args.caller())?, args.flag("splice")?);
    unquote(r, &args.expr("expr"), &env, splices)
}

fn unquote(r: &Interp, expr: &Value, env: &Env, splices: bool) -> Result {
    rewrite(expr, &|part| {
        Ok(match (part.call_args("."), part.call_args("..")) {
            (Some([inner]), _) => Some(Replacement::One(r.eval(&inner.value, env)?)),
            // The only list in quoted code holds a function's parameters.
            _ if part.is_list() => {
                let defaults = part.items().iter().map(|default| unquote(r, default, env, splices));
                let defaults = Value::list(defaults.collect::<Result<Vec<_>>>()?);
                Some(Replacement::One(defaults.with_attributes(part.attributes().clone())))
            }
            (_, Some([inner])) if splices => {
                Some(Replacement::Several(Tagged::from_list(&super::as_list(r, &r.eval(&inner.value, env)?)?)))
            }
            _ => None,
        })
    })
}

declare!(
    builtin("all.vars", "expr, functions = FALSE, max.names = -1L, unique = TRUE", list_names)
        .help("The variables that code mentions.", "all.vars(y ~ log(x) + z)"),
    builtin("all.names", "expr, functions = TRUE, max.names = -1L, unique = FALSE", list_names)
        .help("The names that code mentions.", "all.names(quote(sin(x)))"),
);
fn list_names(_: &Interp, args: &mut Args) -> Result {
    let mut names = all_names(args.value("expr")?, args.flag("functions")?);
    if args.flag("unique")? {
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|&name| seen.insert(name));
    }
    Ok(names.into_iter().take(args.integer("max.names")? as usize).map(Text::from).collect())
}

/// The names in code, in order and with repeats.
pub fn all_names(expr: &Value, with_functions: bool) -> Vec<Symbol> {
    let (mut names, mut pending) = (Vec::new(), vec![expr]);
    while let Some(part) = pending.pop() {
        match part {
            Value::Symbol(name) => names.push(*name),
            Value::Call(call) => {
                pending.extend(call.args.iter().rev().map(|arg| &arg.value));
                pending.extend(with_functions.then_some(&call.function));
            }
            _ if part.type_of() == Type::Expression => pending.extend(part.items().iter().rev()),
            _ => {}
        }
    }
    names
}
