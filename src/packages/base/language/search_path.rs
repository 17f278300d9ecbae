//! Packages, attached tables and data sets.

use crate::eval::prelude::*;
use crate::eval::{Package, did_you_mean};
use crate::packages::datasets;

/// The tables that `attach` has put between the workspace and the packages.
fn attached_tables() -> impl Iterator<Item = Env> {
    Env::global().ancestry().skip(1).take_while(|env| *env != Env::base())
}

fn search_path(r: &Interp) -> Vec<(String, Env)> {
    let name_of = |env: &Env| Value::from(env.clone()).attr("name").and_then(Value::as_str).unwrap_or("").to_string();
    let mut path = vec![(".GlobalEnv".to_string(), Env::global())];
    path.extend(attached_tables().map(|env| (name_of(&env), env)));
    path.extend(r.attached().into_iter().map(|package| (format!("package:{package}"), Env::base())));
    path.insert(path.len() - 1, ("Autoloads".into(), Env::base()));
    path
}

/// The entry of the search path that a name or a number refers to.
pub(super) fn place(r: &Interp, wanted: &Value) -> Result<(String, Env)> {
    let is_wanted = |(at, (name, _)): &(usize, (String, Env))| {
        wanted.as_str() == Some(name) || wanted.as_real() == Some(*at as f64 + 1.0)
    };
    match search_path(r).into_iter().enumerate().find(is_wanted) {
        Some((_, entry)) => Ok(entry),
        None => bail!("no item called {wanted:?} on the search list"),
    }
}

/// A name that may be written with or without quotes.
fn written_name(args: &Args, parameter: &str) -> Result<String> {
    let is_quoted = args.optional("character.only")?.is_some_and(Value::is_true);
    match args.expr(parameter) {
        Value::Symbol(name) if !is_quoted => Ok(name.to_string()),
        _ => args.text(parameter).map(String::from),
    }
}

pub(super) fn package_named(r: &Interp, name: &str) -> Result<&'static Package> {
    r.package(name).ok_or_else(|| {
        let names: Vec<&str> =
            r.packages().iter().filter(|package| !package.is_default).map(|package| package.name).collect();
        let hint = did_you_mean(name, names.iter().copied());
        let hint = hint.unwrap_or_else(|| {
            format!("yhat cannot install packages; beside R's defaults it has {}", names.join(", "))
        });
        Error::new(format!("there is no package called \u{2018}{name}\u{2019}")).with_hint(hint)
    })
}

declare!(
    builtin(
        "library",
        "package, help, pos = 2, lib.loc = NULL, character.only = FALSE, logical.return = FALSE, warn.conflicts, quietly = FALSE, verbose = FALSE, mask.ok",
        library
    )
    .lazy("package help")
    .invisible()
    .help("Attaches a package.", "library(MASS); dim(Boston)"),
    builtin("require", "package, lib.loc = NULL, quietly = FALSE, warn.conflicts, character.only = FALSE, mask.ok", library)
        .lazy("package")
        .invisible()
        .help("Attaches a package, and tells whether it could.", "if (require(nnet)) print('attached')"),
    builtin("requireNamespace", "package, ..., quietly = FALSE", |r, args| args.invisibly(r.package(args.text("package")?).is_some()))
        .help("Whether yhat has a package.", "requireNamespace('lars')"),
    builtin("::", "pkg, name", exported).also(":::").lazy("pkg name").help("A package's function or data, attached or not.", "MASS::ginv(diag(2))"),
    builtin("search", "", |r, _| Ok(search_path(r).into_iter().map(|(name, _)| name).collect())).help("Where variables are looked for.", "search()"),
    builtin(".packages", "all.available = FALSE", |r, args| {
        if args.flag("all.available")? { Ok(package_names(r)) } else { args.invisibly(r.attached()) }
    })
    .help("The attached packages.", "print(.packages())"),
);
fn library(r: &Interp, args: &mut Args) -> Result {
    if !args.has("package") {
        r.note(format!(
            "yhat has the packages {}",
            r.packages().iter().map(|package| package.name).collect::<Vec<_>>().join(", ")
        ));
        return Ok(Value::Null);
    }
    let answers_flag = args.name() == "require" || args.flag("logical.return")?;
    match package_named(r, &written_name(args, "package")?) {
        Ok(package) => r.attach(package),
        Err(error) if answers_flag => {
            warn(error.to_string());
            return Ok(false.into());
        }
        Err(error) => return Err(error),
    }
    Ok(if answers_flag { true.into() } else { r.attached().into() })
}

fn exported(r: &Interp, args: &mut Args) -> Result {
    let (package, name) = (package_named(r, &written_name(args, "pkg")?)?, Symbol::new(&written_name(args, "name")?));
    r.exported(package, name).ok_or_else(|| Error::new(format!("yhat's package {} has no '{name}'", package.name)))
}

declare!(
    builtin("find", "what, mode = \"any\", numeric = FALSE, simple.words = TRUE", find)
        .lacks("mode numeric simple.words")
        .help("The places on the search path that have a name.", "find('lm')"),
    builtin("loadedNamespaces", "", |r, _| Ok(r.attached().into()))
        .help("The attached packages.", "'stats' %in% loadedNamespaces()"),
    builtin("isNamespaceLoaded", "name", |r, args| Ok(r.attached().contains(&args.text("name")?).into()))
        .help("Whether a package is attached.", "isNamespaceLoaded('stats')"),
    builtin("loadNamespace", "package", |r, args| package_named(r, args.text("package")?).map(|_| Env::base().into()))
        .invisible()
        .help("Stops unless yhat has a package.", "loadNamespace('MASS')"),
    builtin("getFromNamespace", "x, ns", |r, args| r.call("::", args![args.text("ns")?, args.text("x")?])).help(
        "As `:::`, with the names in strings.",
        "getFromNamespace('predict.lm', 'stats')(lm(dist ~ speed, cars))"
    ),
    builtin("getExportedValue", "ns, name", |r, args| r.call("::", args![args.text("ns")?, args.text("name")?]))
        .help("As `::`, with the names in strings.", "getExportedValue('stats', 'sd')(1:3)"),
);
fn find(r: &Interp, args: &mut Args) -> Result {
    let name = Symbol::new(args.text("what")?);
    let has_it = |(place, env): &(String, Env)| match place.strip_prefix("package:").and_then(|name| r.package(name)) {
        Some(package) => {
            r.entries().iter().any(|entry| entry.name == name && entry.package.name == package.name)
                || datasets::names(package.name).contains(&name.as_str())
        }
        None => *env != Env::base() && env.slot_of(name).is_some(),
    };
    Ok(search_path(r).into_iter().filter(has_it).map(|(place, _)| place).collect())
}

fn package_names(r: &Interp) -> Value {
    r.packages().iter().map(|package| package.name).collect()
}

declare!(
    builtin("install.packages", "pkgs = character(), ...", install)
        .also("update.packages remove.packages")
        .lazy("...")
        .invisible()
        .help("Does nothing: yhat's packages are built in.", "install.packages('quantreg')"),
    builtin("installed.packages", "...", |r, _| {
        Ok(package_names(r).with_dim(&[r.packages().len(), 1]).with_dimnames(package_names(r), "Package"))
    })
    .help("The packages that yhat has.", "'lars' %in% rownames(installed.packages())"),
);
fn install(r: &Interp, args: &mut Args) -> Result {
    args.dots();
    for name in args.texts("pkgs")?.iter() {
        match package_named(r, name) {
            Ok(_) => r.note(format!("{name} is built into yhat, so there is nothing to do")),
            Err(_) => warn(format!("package \u{2018}{name}\u{2019} is not available: yhat cannot install packages")),
        }
    }
    Ok(Value::Null)
}

declare!(
    builtin("attach", "what, pos = 2L, name = deparse1(substitute(what)), warn.conflicts = TRUE", attach)
        .lacks("pos")
        .invisible()
        .help("Makes a table's columns visible as variables.", "attach(cars); mean(speed); detach(cars)"),
    builtin("detach", "name, pos = 2L, unload = FALSE, character.only = FALSE, force = FALSE", detach)
        .lazy("name")
        .invisible()
        .help("Undoes `attach` or `library`.", "library(MASS); detach('package:MASS')"),
);
fn attach(r: &Interp, args: &mut Args) -> Result {
    let (what, workspace) = (args.value("what")?, Env::global());
    let env = Env::from_list(&super::as_list(r, what)?, &workspace.parent().unwrap_or_else(Env::base));
    match what.as_str() {
        Some(path) => _ = r.call("load", args![path, "envir" => env.clone()])?,
        None if what.is_list() || what.is_null() || what.as_env().is_some() => {}
        None => bail!("'attach' only works for lists, data frames and environments"),
    }
    let name = if args.has("name") { args.text("name")?.into() } else { args.label("what") };
    let masked: Vec<&str> =
        env.names().into_iter().filter(|&name| workspace.slot_of(name).is_some()).map(Symbol::as_str).collect();
    if !masked.is_empty() && args.flag("warn.conflicts")? {
        r.note(format!("variables in the workspace hide these columns of {name}: {}", masked.join(", ")));
    }
    workspace.set_parent(Some(env.clone()));
    Ok(Value::from(env).with_attr("name", name))
}

fn detach(r: &Interp, args: &mut Args) -> Result {
    let wanted = match args.expr("name") {
        Value::Missing => args.take("pos")?,
        code if code.is_language() && !args.flag("character.only")? => args.label("name").into(),
        _ => args.take("name")?,
    };
    let (name, env) = place(r, &wanted).map_err(|_| Error::new("invalid 'name' argument"))?;
    match name.strip_prefix("package:").and_then(|name| r.package(name)) {
        Some(package) if package.is_default => {}
        Some(package) => r.detach(package.name),
        None if env.special_name().is_some() => bail!("invalid 'pos' argument"),
        None => {
            let before = Env::global().ancestry().find(|before| before.parent().as_ref() == Some(&env));
            before.inspect(|before| before.set_parent(env.parent()));
        }
    }
    Ok(env.into())
}

declare!(
    builtin("data", "..., list = character(), package = NULL, lib.loc = NULL, verbose = FALSE, envir = .GlobalEnv, overwrite = TRUE", data)
        .lazy("...")
        .help("Copies built-in data sets to the workspace, or lists them.", "data(diabetes, package = 'lars'); names(diabetes)")
);
fn data(r: &Interp, args: &mut Args) -> Result {
    let mut sets = args.texts("list")?.into_owned();
    sets.extend(
        args.dots()
            .iter()
            .map(|arg| Text::from(arg.expr().as_str().map_or_else(|| arg.expr().deparsed(), String::from))),
    );
    let packages = match args.optional("package")? {
        Some(names) => names.texts()?.iter().map(|name| Ok(package_named(r, name)?.name)).collect::<Result<_>>()?,
        None => r.attached(),
    };
    if sets.is_empty() {
        return Ok(crate::packages::utils::catalogue::of_data_sets(&packages, args.has("package")));
    }
    let env = args.env("envir")?;
    for set in &sets {
        match (packages.iter().find_map(|package| datasets::load(package, set)), datasets::packages_with(set).first()) {
            (Some(objects), _) => objects.into_iter().for_each(|(name, value)| env.set(name.as_str(), value)),
            (None, Some(package)) => {
                warn(format!("data set \u{2018}{set}\u{2019} not found: it is in the package {package}"))
            }
            (None, None) => warn(format!("data set \u{2018}{set}\u{2019} not found")),
        }
    }
    args.invisibly(sets)
}
