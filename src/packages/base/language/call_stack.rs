//! What a function can ask about its own call and its callers.

use crate::eval::prelude::*;
use crate::eval::{Frame, match_call};

/// The frame that `which` names: counting from the first if it is positive, else back from the caller's.
fn chosen_frame(r: &Interp, args: &Args) -> Result<Option<Frame>> {
    let which = args.integer("which")?;
    if which == 0 {
        return Ok(r.frame(args.caller()));
    }
    let own = r.frame_number(args.caller()).map_or(0, |at| at as i32 + 1);
    match if which > 0 { which } else { own + which } {
        0 => Ok(None),
        number => r
            .frames()
            .into_iter()
            .nth(number as usize - 1)
            .map(Some)
            .ok_or_else(|| Error::new("not that many frames on the stack")),
    }
}

/// The environment `generations` calls up from `env`.
pub(super) fn parent_frame(r: &Interp, env: &Env, generations: usize) -> Env {
    let callers = std::iter::successors(Some(env.clone()), |env| r.change_frame(env, |frame| frame.caller.clone()));
    callers.take(10_000).nth(generations).unwrap_or_else(Env::global)
}

fn number_of(r: &Interp, env: &Env) -> Value {
    r.frame_number(env).map_or(0, |at| at + 1).into()
}

declare!(
    builtin("sys.call", "which = 0L", |r, args| Ok(chosen_frame(r, args)?.map(|frame| frame.call()).into()))
        .help("The call of the running function.", "(function(x) sys.call())(1 + 2)"),
    builtin("sys.function", "which = 0L", |r, args| Ok(chosen_frame(r, args)?
        .map(|frame| Value::Closure(frame.closure))
        .into()))
    .help("The running function.", "(function() sys.function())()"),
    builtin("sys.frame", "which = 0L", |r, args| {
        let frame = if args.integer("which")? == 0 { None } else { chosen_frame(r, args)? };
        Ok(frame.map_or_else(Env::global, |frame| frame.env).into())
    })
    .help("The environment of a call under way.", "sys.frame(0)"),
    builtin("sys.calls", "", |r, _| Ok(Value::list(r.frames().iter().map(Frame::call))))
        .help("The calls under way.", "(function() sys.calls())()"),
    builtin("sys.frames", "", |r, _| Ok(Value::list(r.frames().into_iter().map(|frame| frame.env.into()))))
        .help("The environments of the calls under way.", "length(sys.frames())"),
    builtin("sys.nframe", "", |r, args| Ok(number_of(r, args.caller())))
        .help("How deep the running function is.", "sys.nframe()"),
    builtin("sys.parent", "n = 1L", |r, args| Ok(number_of(r, &parent_frame(r, args.caller(), args.count("n")?))))
        .help("The number of the caller's frame.", "sys.parent()"),
    builtin("parent.frame", "n = 1", |r, args| Ok(parent_frame(r, args.caller(), args.count("n")?).into()))
        .help("The environment from which the running function was called.", "(function() parent.frame())()"),
    builtin("nargs", "", |r, args| Ok(r.change_frame(args.caller(), |frame| frame.args.len()).unwrap_or(0).into()))
        .help("The number of arguments passed.", "(function(...) nargs())(1, 2)"),
    builtin("Recall", "...", |r, args| match r.frame(args.caller()) {
        Some(frame) => r.apply_in(&Value::Closure(frame.closure), args.take_dots(), args.call(), args.caller()),
        None => bail!("Recall called from outside a closure"),
    })
    .lazy("...")
    .transparent()
    .help("Calls the running function again.", "(function(n) if (n < 2) 1 else n * Recall(n - 1))(5)"),
);

declare!(
    builtin("...length", "", |r, args| Ok(r.dots(args.caller())?.len().into()))
        .help("The number of arguments in `...`.", "(function(...) ...length())(1, 2)"),
    builtin("...elt", "n", |r, args| r.dots_element(args.count("n")?, args.caller()))
        .help("One argument in `...`.", "(function(...) ...elt(2))(1, 2)"),
    builtin("...names", "", |r, args| Ok(Arg::to_list(&r.dots(args.caller())?).names_value().into()))
        .help("The names in `...`.", "(function(...) ...names())(a = 1)"),
    builtin("missing", "x", missing).lazy("x").help("Whether an argument was left out.", "(function(x) missing(x))()"),
    builtin("hasArg", "name", has_argument)
        .lazy("name")
        .help("Whether an argument was passed, perhaps in `...`.", "(function(...) hasArg(n))(n = 1)"),
);
fn missing(r: &Interp, args: &mut Args) -> Result {
    let name = super::expressions::as_symbol(&args.expr("x")).ok().and_then(|name| name.as_symbol());
    match name.map(|name| (name, name.dots_position())) {
        Some((_, Some(position))) => Ok((r.dots(args.caller())?.len() < position).into()),
        Some((name, _)) if let Some(is_missing) = is_missing(name, args.caller()) => Ok(is_missing.into()),
        _ => bail!("'missing({})' did not find an argument", args.label("x")),
    }
}

/// A parameter is also missing if its argument is the name of a missing parameter of the caller.
fn is_missing(name: Symbol, env: &Env) -> Option<bool> {
    let bindings = env.bindings();
    let binding = &bindings[env.slot_of(name)?];
    let passed_on = || {
        let Value::Promise(promise) = &binding.value else { return None };
        is_missing(promise.expr().as_symbol()?, &promise.env().filter(|source| source != env)?)
    };
    Some(binding.defaulted || binding.value.is_missing() || passed_on() == Some(true))
}

fn has_argument(r: &Interp, args: &mut Args) -> Result {
    let name = super::expressions::as_symbol(&args.expr("name"))?.as_symbol();
    let in_dots = || r.dots(args.caller()).is_ok_and(|dots| dots.iter().any(|arg| arg.name == name));
    Ok(name.and_then(|name| is_missing(name, args.caller())).map_or_else(in_dots, |is_missing| !is_missing).into())
}

declare!(
    builtin("on.exit", "expr = NULL, add = FALSE, after = TRUE", on_exit)
        .lazy("expr")
        .invisible()
        .help("Code to run when the function ends, even by an error.", "(function() { on.exit(print('bye')); 1 })()")
);
fn on_exit(r: &Interp, args: &mut Args) -> Result {
    let (expr, add, after) = (args.expr("expr"), args.flag("add")?, args.flag("after")?);
    r.change_frame(args.caller(), |frame| {
        if !add {
            frame.on_exit.clear();
        }
        frame.on_exit.insert(if after { frame.on_exit.len() } else { 0 }, expr);
    });
    Ok(Value::Null)
}

declare!(
    builtin("match.call", "definition, call, expand.dots = TRUE, envir", match_own_call)
        .help("The running function's call, with its arguments named.", "(function(x, y) match.call())(2, x = 1)"),
    builtin("match.arg", "arg, choices, several.ok = FALSE", match_arg)
        .help("The choice that an argument abbreviates.", "match.arg('med', c('mean', 'median'))"),
);
fn match_own_call(r: &Interp, args: &mut Args) -> Result {
    let frame = args.caller().ancestry().find_map(|env| r.frame(&env));
    let definition =
        args.optional("definition")?.cloned().or_else(|| Some(Value::Closure(frame.as_ref()?.closure.clone())));
    let call = args
        .given("call")
        .map(|call| call.items().first().unwrap_or(call).clone())
        .or_else(|| frame.as_ref().map(Frame::call));
    let (Some(definition), Some(Value::Call(call))) = (definition, call) else {
        bail!("match.call() was called from outside a function");
    };
    let names: Vec<Symbol> =
        super::functions::parameters(r, &definition)?.iter().filter_map(|formal| formal.name).collect();
    match frame {
        // A call that a builtin made shows only a placeholder, so its real arguments serve.
        Some(frame) if !args.has("call") && call.location.is_none() && call.name() == Some("FUN") => {
            let passed = frame.args.iter().map(|arg| Tagged { name: arg.name, value: arg.expr().clone() }).collect();
            match_call(&names, &Call::new(call.function.clone(), passed), &frame.caller, args.flag("expand.dots")?)
        }
        _ => {
            match_call(&names, &call, &frame.map_or_else(Env::global, |frame| frame.caller), args.flag("expand.dots")?)
        }
    }
}

fn match_arg(r: &Interp, args: &mut Args) -> Result {
    let choices = match (args.given("choices"), r.frame(args.caller())) {
        (Some(choices), _) => choices.clone(),
        (None, frame) => {
            let (name, parameters) =
                (args.expr("arg").as_symbol(), frame.map(|frame| frame.closure.function.parameters.clone()));
            let default = parameters.unwrap_or_default().into_iter().find(|parameter| parameter.name == name);
            r.eval(&default.map(|parameter| parameter.value).into(), args.caller())?
        }
    };
    let (arg, choices) = (args.value("arg")?, choices.texts()?);
    if !arg.is_text() && !arg.is_null() {
        bail!("'arg' must be NULL or a character vector");
    }
    let names: Vec<&str> = choices.iter().map(Text::as_str).collect();
    if args.flag("several.ok")? && !arg.is_null() {
        let chosen: Value = arg
            .strings()
            .iter()
            .filter(|wanted| !wanted.is_empty())
            .filter_map(|wanted| crate::eval::abbreviated(wanted, &names))
            .collect();
        return if chosen.is_empty() { args.choice_of("arg", &names).map(Value::from) } else { Ok(chosen) };
    } else if arg.len() != 1 && !arg.is_null() && arg.strings() != &*choices {
        bail!("'arg' must be of length 1");
    }
    args.choice_of("arg", &names).map(Value::from)
}
