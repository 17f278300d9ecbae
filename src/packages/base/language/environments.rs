//! Environments as values.

use std::rc::Rc;

use crate::eval::prelude::*;
use crate::value::note_survivor;

/// An environment that R code will hold, and so may tie into a cycle.
pub(super) fn watched(env: Env) -> Env {
    note_survivor(&env);
    env
}

declare!(
    builtin("globalenv", "", |_, _| Ok(Env::global().into())).help("The workspace.", "globalenv()"),
    builtin("topenv", "envir = parent.frame()", |_, _| Ok(Env::global().into())).help("The workspace.", "topenv()"),
    builtin("emptyenv", "", |_, _| Ok(Env::empty().into())).help("The environment without a parent.", "emptyenv()"),
    builtin("baseenv", "", |_, _| Ok(Env::base().into())).help("The environment of the builtins.", "baseenv()"),
    constant(".GlobalEnv", || Env::global().into()).help("The workspace.", ".GlobalEnv"),
    builtin("new.env", "hash = TRUE, parent = parent.frame(), size = 29L", |_, args| Ok(watched(Env::new(
        &args.env("parent")?
    ))
    .into()))
    .help("A new environment.", "e <- new.env(); e$count <- 1; ls(e)"),
    builtin("environment", "fun = NULL", environment)
        .help("The current environment, or a function's or formula's.", "environment(y ~ x)"),
    builtin("environment<-", "fun, value", set_environment)
        .help("Sets a function's or formula's environment.", "f <- y ~ x; environment(f) <- emptyenv()"),
    builtin("environmentName", "env", environment_name).help("An environment's name.", "environmentName(globalenv())"),
);
fn environment(_: &Interp, args: &mut Args) -> Result {
    Ok(match args.value("fun")? {
        Value::Null => args.caller().clone().into(),
        Value::Closure(closure) => closure.env.clone().into(),
        Value::Builtin(_) => Env::base().into(),
        other => other.attr(".Environment").into(),
    })
}

fn set_environment(_: &Interp, args: &mut Args) -> Result {
    match args.take("fun")? {
        Value::Closure(mut closure) => {
            Rc::make_mut(&mut closure).env = args.env("value")?;
            Ok(Value::Closure(closure))
        }
        other => Ok(other.with_attr(".Environment", args.take("value")?)),
    }
}

fn environment_name(_: &Interp, args: &mut Args) -> Result {
    let env = args.value("env")?;
    let name = |own: &Env| own.special_name().or_else(|| env.attr("name")?.as_str()).unwrap_or("");
    Ok(env.as_env().map(name).into_iter().collect())
}

declare!(
    builtin("parent.env", "env", parent).help("The enclosing environment.", "parent.env(new.env())"),
    builtin("parent.env<-", "env, value", set_parent)
        .help("Sets the enclosing environment.", "e <- new.env(); parent.env(e) <- emptyenv()"),
    builtin("as.environment", "x", |r, args| Ok(as_environment(r, args.value("x")?, args.caller())?.into()))
        .help("A list, or a place on the search path, as an environment.", "ls(as.environment(list(a = 1)))"),
    builtin("list2env", "x, envir = NULL, parent = parent.frame(), hash = TRUE, size = 29L", list_to_env)
        .help("Copies a list's components to an environment.", "ls(list2env(list(a = 1, b = 2)))"),
);
fn parent(_: &Interp, args: &mut Args) -> Result {
    args.env("env")?.parent().map(Value::from).ok_or_else(|| Error::new("the empty environment has no parent"))
}

fn set_parent(_: &Interp, args: &mut Args) -> Result {
    let (env, parent) = (args.env("env")?, args.env("value")?);
    if env.special_name().is_some() || parent.ancestry().any(|ancestor| ancestor == env) {
        bail!("cannot set the parent of this environment to that one");
    }
    env.set_parent(Some(parent));
    Ok(env.into())
}

/// R's `as.environment`, where -1 is the caller's. Every package's place on the search path is the base environment.
pub(super) fn as_environment(r: &Interp, x: &Value, caller: &Env) -> Result<Env> {
    match x {
        Value::Env(env) => Ok(env.clone()),
        _ if x.is_list() => Ok(watched(Env::from_list(x, &Env::empty()))),
        _ if x.as_real() == Some(-1.0) => Ok(caller.clone()),
        _ => super::search_path::place(r, x).map(|(_, env)| env),
    }
}

fn list_to_env(_: &Interp, args: &mut Args) -> Result {
    let list = args.value("x")?;
    if !list.is_list() || list.named_items().any(|(name, _)| name.is_empty()) {
        bail!("names(x) must be a character vector of the same length as x");
    }
    let env =
        if args.optional("envir")?.is_some() { args.env("envir")? } else { watched(Env::new(&args.env("parent")?)) };
    list.named_items().try_for_each(|(name, item)| env.assign(name.into(), &Default::default(), item.clone()))?;
    Ok(env.into())
}

declare!(
    builtin("lockBinding", "sym, env", lock_binding)
        .also("unlockBinding bindingIsLocked")
        .help("Keeps a variable from changing.", "x <- 1; lockBinding('x', environment())"),
    builtin("lockEnvironment", "env, bindings = FALSE", lock_environment)
        .invisible()
        .help("Keeps variables from being added.", "lockEnvironment(new.env())"),
    builtin("environmentIsLocked", "env", |_, args| Ok(args.env("env")?.is_locked().into()))
        .help("Whether it is locked.", "environmentIsLocked(new.env())"),
);
fn lock_binding(_: &Interp, args: &mut Args) -> Result {
    let (env, name) = (args.env("env")?, super::expressions::as_symbol(args.value("sym")?)?);
    let Some(slot) = name.as_symbol().and_then(|name| env.slot_of(name)) else { bail!("no binding for \"{name:?}\"") };
    if args.name() == "bindingIsLocked" {
        return Ok(env.bindings()[slot].locked.into());
    }
    env.change_slot(slot, |binding| binding.locked = args.name() == "lockBinding");
    args.invisibly(Value::Null)
}

fn lock_environment(_: &Interp, args: &mut Args) -> Result {
    let env = args.env("env")?;
    env.lock();
    if args.flag("bindings")? {
        (0..env.len()).for_each(|slot| env.change_slot(slot, |binding| binding.locked = true));
    }
    Ok(Value::Null)
}
