//! Saving and loading objects.

use std::cell::Cell;

use super::streams::{Stream, read_bytes};
use crate::eval::prelude::*;
use crate::files::Compression;
use crate::files::serial::{Version, read_value, read_workspace, write_value, write_workspace};

fn version(args: &Args) -> Result<Version> {
    if args.flag("ascii")? {
        bail!("yhat saves in binary form only: leave out 'ascii', or use dput()");
    }
    match args.optional("version")?.and_then(Value::as_real) {
        Some(2.0) => Ok(Version::Two),
        Some(3.0) | None => Ok(Version::Three),
        Some(other) => bail!("version {other} not supported"),
    }
}

fn store(r: &Interp, args: &Args, bytes: &[u8]) -> Result {
    let compression = match args.value("compress")?.as_str() {
        Some("gzip") => Compression::Gzip,
        Some("bzip2") => Compression::Bzip2,
        Some("xz") => Compression::Xz,
        _ if args.flag("compress")? => Compression::Gzip,
        _ => Compression::None,
    };
    let connection = Stream::compressed(r, args.value("file")?, compression)?.binary()?;
    connection.borrow_mut().write_bytes(bytes, false).map(|()| Value::Null)
}

fn save_variables(r: &Interp, args: &Args, names: Vec<Text>, env: &Env) -> Result {
    let variable = |name: &Text| match r.get(name.as_str(), env)? {
        Some(value) if !name.is_empty() => Ok(Tagged::named(name, value)),
        _ => bail!("object \u{2018}{name}\u{2019} not found"),
    };
    store(r, args, &write_workspace(&names.iter().map(variable).collect::<Result<Vec<_>>>()?, version(args)?)?)
}

declare!(
    builtin(
        "save",
        "..., list = character(), file, ascii = FALSE, version = NULL, envir = parent.frame(), compress = TRUE, \
         compression_level, eval.promises, precheck = TRUE",
        save
    )
    .lazy("...")
    .lacks("compression_level eval.promises")
    .invisible()
    .help("Saves variables in an .RData file.", "x <- 1:3; save(x, file = tempfile())"),
    builtin(
        "save.image",
        "file = \".RData\", version = NULL, ascii = FALSE, compress = TRUE, safe = TRUE",
        |r, args| {
            save_variables(r, args, Env::global().names().into_iter().map(Text::from).collect(), &Env::global())
        }
    )
    .invisible()
    .help("Saves the whole workspace.", "save.image(tempfile())"),
    builtin("load", "file, envir = parent.frame(), verbose = FALSE", load).invisible().help(
        "Loads the variables in an .RData file, and gives their names.",
        "x <- 1:3; path <- tempfile(); save(x, file = path); print(load(path))"
    ),
);
fn save(r: &Interp, args: &mut Args) -> Result {
    if !args.has("file") {
        return Err(Error::new("'file' must be specified").with_hint("name it: file = \"data.RData\"".to_string()));
    }
    let written = args.dots().iter().map(|arg| arg.expr().as_str().map_or_else(|| arg.expr().deparsed(), String::from));
    let written = written.map(|name| Text::from(name.trim_matches('`')));
    let names: Vec<Text> = args.texts("list")?.iter().cloned().chain(written).collect();
    if names.is_empty() && !args.has("list") {
        bail!("nothing specified to be save()d");
    }
    save_variables(r, args, names, &args.env("envir")?)
}

fn load(r: &Interp, args: &mut Args) -> Result {
    let env = args.env("envir")?;
    let objects = read_bytes(r, args.value("file")?, |bytes| read_workspace(bytes, &|name| r.builtin(name)))?;
    if args.flag("verbose")? {
        outln!(r, "Loading objects:");
        objects.iter().for_each(|(name, _)| outln!(r, "  {name}"));
    }
    objects.into_iter().map(|(name, value)| env.assign(name, &Cell::new(0), value).map(|()| Text::from(name))).collect()
}

declare!(
    builtin("saveRDS", "object, file = \"\", ascii = FALSE, version = NULL, compress = TRUE, refhook", |r, args| {
        store(r, args, &write_value(args.value("object")?, version(args)?)?)
    })
    .lacks("refhook")
    .invisible()
    .help("Saves one object in an .rds file.", "saveRDS(cars, tempfile())"),
    builtin("readRDS", "file, refhook", |r, args| restore(r, args.value("file")?))
        .lacks("refhook")
        .help("The object in an .rds file.", "path <- tempfile(); saveRDS(1:3, path); readRDS(path)"),
    builtin("serialize", "object, connection, ascii = FALSE, xdr, version = NULL, refhook", |r, args| {
        let bytes = write_value(args.value("object")?, version(args)?)?;
        match args.value("connection")? {
            Value::Null => Ok(Data::Raw(bytes).into()),
            to => Stream::of(r, to)?.binary()?.borrow_mut().write_bytes(&bytes, false).map(|()| Value::Null),
        }
    })
    .lacks("xdr refhook")
    .help("An object as bytes.", "serialize(1L, NULL)"),
    builtin("unserialize", "connection, refhook", |r, args| match args.value("connection")?.view() {
        View::Raw(bytes) => read_value(bytes, &|name| r.builtin(name)).map(|(value, _)| value),
        _ => restore(r, args.value("connection")?),
    })
    .lacks("refhook")
    .help("The object that serialize turned into bytes.", "unserialize(serialize(1:3, NULL))"),
);
fn restore(r: &Interp, file: &Value) -> Result {
    let connection = Stream::of(r, file)?.binary()?;
    connection.borrow_mut().unpacks = true;
    connection.borrow_mut().read_bytes(|bytes| read_value(bytes, &|name| r.builtin(name)))
}
