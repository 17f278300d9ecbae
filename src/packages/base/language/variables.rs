//! Variables by name: `get`, `assign`, `ls` and `rm`.

use super::environments::as_environment;
use crate::eval::prelude::*;
use crate::value::{Promise, collate};

/// The environment that `envir` or else `pos` names; by default the caller's.
fn home(r: &Interp, args: &Args) -> Result<Env> {
    match ["envir", "pos", "where", "name"].iter().find_map(|name| args.given(name)) {
        Some(place) => as_environment(r, place, args.caller()),
        None => Ok(args.caller().clone()),
    }
}

fn variable_name(args: &Args) -> Result<Symbol> {
    let x = args.value("x")?;
    x.as_symbol().or_else(|| Symbol::tag(x.as_str()?)).ok_or_else(|| Error::new("invalid first argument"))
}

fn find(r: &Interp, name: Symbol, args: &Args) -> Result<Option<Value>> {
    let (env, mode, inherits) = (home(r, args)?, args.text("mode")?, args.flag("inherits")?);
    let fits = |value: &Value| mode == "any" || [value.type_of().mode(), value.type_of().name()].contains(&mode);
    for env in env.ancestry().take(if inherits { usize::MAX } else { 1 }) {
        if (env.slot_of(name).is_some() || env == Env::base())
            && let Some(value) = r.get(name, &env)?.filter(fits)
        {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

declare!(
    builtin("get", "x, pos = -1L, envir = as.environment(pos), mode = \"any\", inherits = TRUE", get)
        .help("A variable's value by its name.", "get('pi')"),
    builtin("get0", "x, envir = parent.frame(), mode = \"any\", inherits = TRUE, ifnotfound = NULL", |r, args| {
        find(r, variable_name(args)?, args)?.map_or_else(|| args.take("ifnotfound"), Ok)
    })
    .help("A variable's value, or a fallback.", "get0('nothing', ifnotfound = 0)"),
    builtin("mget", "x, envir = parent.frame(), mode = \"any\", ifnotfound, inherits = FALSE", get_several)
        .help("Several variables as a list.", "a <- 1; b <- 2; mget(c('a', 'b'))"),
    builtin("exists", "x, where = -1, envir = as.environment(where), frame, mode = \"any\", inherits = TRUE", exists)
        .lacks("frame")
        .help("Whether a variable exists.", "exists('pi')"),
);
fn get(r: &Interp, args: &mut Args) -> Result {
    let name = variable_name(args)?;
    match find(r, name, args)? {
        Some(value) => Ok(value),
        None if args.has("mode") => bail!("object '{name}' of mode '{}' was not found", args.text("mode")?),
        None => Err(r.object_not_found(name, &home(r, args)?)),
    }
}

fn get_several(r: &Interp, args: &mut Args) -> Result {
    let fallbacks = args.given("ifnotfound").filter(|fallbacks| !fallbacks.is_empty());
    let one = |(at, name): (usize, &Text)| match find(r, Symbol::new(name), args)?
        .or_else(|| fallbacks.map(|each| each.element(at % each.len())))
    {
        Some(value) => Ok((name.clone(), value)),
        None => bail!("value for \u{2018}{name}\u{2019} not found"),
    };
    args.texts("x")?.iter().enumerate().map(one).collect::<Result<Record>>().map(Record::build)
}

fn exists(r: &Interp, args: &mut Args) -> Result {
    let name = variable_name(args)?;
    let is_local = !args.has("mode") && home(r, args)?.slot_of(name).is_some();
    Ok((is_local || find(r, name, args)?.is_some()).into())
}

declare!(
    builtin("assign", "x, value, pos = -1, envir = as.environment(pos), inherits = FALSE, immediate = TRUE", assign)
        .invisible()
        .help("Sets a variable by its name.", "assign(paste0('x', 1), 5); x1"),
    builtin("delayedAssign", "x, value, eval.env = parent.frame(), assign.env = parent.frame()", |_, args| {
        args.env("assign.env")?.set(variable_name(args)?, Promise::delay(args.expr("value"), args.env("eval.env")?));
        Ok(Value::Null)
    })
    .lazy("value")
    .invisible()
    .help("Sets a variable to be computed on first use.", "delayedAssign('x', 1 + 1); x"),
);
fn assign(r: &Interp, args: &mut Args) -> Result {
    let (name, mut env, value) = (variable_name(args)?, home(r, args)?, args.take("value")?);
    if args.flag("inherits")? {
        env = env.ancestry().find(|env| env.slot_of(name).is_some()).unwrap_or_else(Env::global);
    } else if env == Env::empty() {
        bail!("cannot assign values in the empty environment");
    }
    env.assign(name, &Default::default(), value.clone())?;
    Ok(value)
}

pub(super) fn listed_names(env: &Env, all_names: bool, sorted: bool) -> Vec<Symbol> {
    let mut names = env.names();
    names.retain(|name| all_names || !name.as_str().starts_with('.'));
    if sorted {
        names.sort_by(|a, b| collate(a.as_str(), b.as_str()));
    }
    names
}

declare!(
    builtin(
        "ls",
        "name, pos = -1L, envir = as.environment(pos), all.names = FALSE, pattern, sorted = TRUE",
        list_variables
    )
    .also("objects")
    .help("The names of the variables.", "a <- 1; ls()"),
    builtin("rm", "..., list = character(), pos = -1, envir = as.environment(pos), inherits = FALSE", remove)
        .also("remove")
        .lazy("...")
        .invisible()
        .help("Removes variables.", "a <- 1; rm(list = ls())"),
);
fn list_variables(r: &Interp, args: &mut Args) -> Result {
    let package = args.given("name").and_then(Value::as_str).and_then(|name| name.strip_prefix("package:"));
    let names: Value = match package {
        Some(package) => {
            let builtins =
                r.entries().iter().filter(|entry| entry.package.name == package).map(|entry| entry.name.as_str());
            let mut names: Vec<&str> = builtins.chain(crate::packages::datasets::names(package)).collect();
            names.sort_by(|a, b| collate(a, b));
            names.into()
        }
        None => listed_names(&home(r, args)?, args.flag("all.names")?, args.flag("sorted")?)
            .into_iter()
            .map(Text::from)
            .collect(),
    };
    match args.given("pattern") {
        Some(pattern) => r.call("grep", args![pattern, names, "value" => true]),
        None => Ok(names),
    }
}

fn remove(r: &Interp, args: &mut Args) -> Result {
    let (env, reach) = (home(r, args)?, if args.flag("inherits")? { usize::MAX } else { 1 });
    let mut names: Vec<Symbol> = args.texts("list")?.iter().map(|name| Symbol::new(name)).collect();
    for arg in args.dots() {
        match arg.expr().as_symbol().or_else(|| arg.expr().as_str().map(Symbol::new)) {
            Some(name) => names.push(name),
            None => bail!("... must contain names or character strings"),
        }
    }
    if env.is_locked() {
        bail!("cannot remove bindings from a locked environment");
    }
    for name in names {
        if !env.ancestry().take(reach).any(|env| env.remove(name)) {
            warn(format!("object '{name}' not found"));
        }
    }
    Ok(Value::Null)
}
