//! Taking functions apart, making them and calling them.

use crate::eval::prelude::*;
use crate::value::Promise;

/// The formals of a closure or a builtin.
pub(super) fn parameters(r: &Interp, function: &Value) -> Result<Vec<Tagged>> {
    match function {
        Value::Closure(closure) => Ok(closure.function.parameters.clone()),
        Value::Builtin(builtin) => r.entry(builtin).signature().formals(),
        _ => Ok(Vec::new()),
    }
}

/// The argument as a function: a string names one, and by default it is the running one.
fn subject(r: &Interp, args: &Args, name: &str) -> Result {
    match args.given(name) {
        Some(value) if value.is_text() => args.function(name),
        Some(value) => Ok(value.clone()),
        None => Ok(r.frame(args.caller()).map(|frame| Value::Closure(frame.closure)).into()),
    }
}

declare!(
    builtin("formals", "fun, envir", |r, args| Ok(Tagged::to_list(&parameters(r, &subject(r, args, "fun")?)?))
        .map(|list| { if list.is_empty() { Value::Null } else { list } }))
    .help("A function's parameters with their defaults.", "formals(function(x, n = 2) x^n)"),
    builtin("formalArgs", "def", |r, args| Ok(Tagged::to_list(&parameters(r, &subject(r, args, "def")?)?)
        .names_value()
        .into()))
    .help("The names of a function's parameters.", "formalArgs(lm)"),
    builtin("args", "name", |r, args| match subject(r, args, "name")? {
        function if function.is_function() => Ok(Value::closure(parameters(r, &function)?, Value::Null, Env::global())),
        _ => Ok(Value::Null),
    })
    .help("How a function is called.", "args(qexp)"),
    builtin("body", "fun", |r, args| match subject(r, args, "fun")? {
        Value::Closure(closure) => Ok(closure.function.body.clone()),
        _ => Ok(Value::Null),
    })
    .help("A function's code.", "body(function(x) x + 1)"),
    builtin("body<-", "fun, envir, value", replace_part)
        .also("formals<-")
        .help("Replaces a function's code or parameters.", "f <- function(x) 0; body(f) <- quote(x^2); f(3)"),
    builtin("as.function", "x, envir = parent.frame(), ...", as_function)
        .generic()
        .help("A function from a list of parameters and a body.", "as.function(alist(x = , x + 1))(2)"),
);
fn replace_part(r: &Interp, args: &mut Args) -> Result {
    let Value::Closure(closure) = args.value("fun")? else { bail!("'fun' is not a function written in R") };
    let (function, value) = (&closure.function, args.value("value")?);
    let env = if args.has("envir") { args.env("envir")? } else { closure.env.clone() };
    Ok(match args.name() {
        "body<-" if value.type_of() == Type::Expression && !value.is_empty() => {
            Value::closure(function.parameters.clone(), value.element(0), env)
        }
        "body<-" => Value::closure(function.parameters.clone(), value.clone(), env),
        _ => Value::closure(Tagged::from_list(&super::as_list(r, value)?), function.body.clone(), env),
    })
}

fn as_function(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let mut parts = Tagged::from_list(x);
    match parts.pop() {
        Some(body) => Ok(Value::closure(parts, body.value, args.env("envir")?)),
        None if x.is_function() => Ok(x.clone()),
        None => bail!("list argument expected"),
    }
}

declare!(
    builtin("match.fun", "FUN, descend = TRUE", |_, args| args.function("FUN"))
        .help("A function, given itself or its name.", "match.fun('+')(1, 2)"),
    builtin("do.call", "what, args, quote = FALSE, envir = parent.frame()", do_call)
        .transparent()
        .help("Calls a function with a list of arguments.", "do.call(rbind, list(1:2, 3:4))"),
    builtin("cmpfun", "f, options = NULL", |_, args| args.take("f"))
        .help("The function itself: yhat compiles every function.", "cmpfun(function(x) x)(1)"),
);
fn do_call(r: &Interp, args: &mut Args) -> Result {
    let (what, list, env, quote) = (args.value("what")?, args.value("args")?, args.env("envir")?, args.flag("quote")?);
    if !list.is_list() {
        bail!("second argument must be a list");
    }
    let name = what.as_symbol().or_else(|| what.as_str().map(Symbol::new));
    let function = match name {
        Some(name) => r.find_function(name, &env)?,
        None if what.is_function() => what.clone(),
        None => bail!("'what' must be a function or character string"),
    };
    let mut passed = Arg::from_list(list);
    for arg in passed.iter_mut().filter(|arg| matches!(arg.value, Value::Symbol(_) | Value::Call(_))) {
        let code = if quote { Value::call("quote", [arg.value.clone()]) } else { arg.value.clone() };
        arg.value = Promise::delay(code, env.clone());
    }
    let call = Call::new(name.map_or_else(|| function.clone(), Value::Symbol), Tagged::from_list(list)).into();
    r.signal_outcome(r.apply_in(&function, passed, &call, &env), &call)
}
