//! File names as text, the working directory and scratch files.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use crate::eval::prelude::*;
use crate::files::{expand_home, reason};

pub fn path_text(path: &Path) -> Text {
    path.to_string_lossy().as_ref().into()
}

pub fn strings<'a>(args: &'a Args, name: &str) -> Result<&'a [Text]> {
    match args.value(name)? {
        value if value.is_text() => Ok(value.strings()),
        _ => bail!("a character vector argument expected"),
    }
}

fn map_strings(args: &Args, name: &str, change: impl Fn(&str) -> Text) -> Result {
    Ok(strings(args, name)?.iter().map(|text| text.get().map_or(Text::NA, &change)).collect())
}

fn folder_of(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/').map(|(folder, _)| folder.trim_end_matches('/')) {
        Some(folder) if !folder.is_empty() => folder,
        _ if path.starts_with('/') => "/",
        _ if path.is_empty() => "",
        _ => ".",
    }
}

declare!(
    builtin("file.path", "..., fsep = \"/\"", |r, args| {
        if args.dots().iter().any(|part| part.value.is_empty()) {
            return Ok(Data::Text(Vec::new()).into());
        }
        let parts = args.dots().iter().map(|part| Arg::new(&part.value));
        r.call("paste", parts.chain(args!["sep" => args.text("fsep")?]).collect::<Vec<_>>())
    })
    .help("Joins the parts of a path.", "file.path(\"data\", \"trial.csv\")"),
    builtin("basename", "path", |_, args| {
        map_strings(args, "path", |path| {
            path_text(&expand_home(path)).trim_end_matches('/').rsplit('/').next().unwrap_or_default().into()
        })
    })
    .help("The last part of a path.", "basename(\"data/trial.csv\")"),
    builtin("dirname", "path", |_, args| map_strings(args, "path", |path| folder_of(&path_text(&expand_home(path)))
        .into()))
    .help("A path without its last part.", "dirname(\"data/trial.csv\")"),
    builtin("path.expand", "path", |_, args| map_strings(args, "path", |path| path_text(&expand_home(path))))
        .help("A path with ~ spelt out.", "path.expand(\"data\")"),
    builtin("normalizePath", "path, winslash, mustWork = NA", normalize_path)
        .help("The absolute path, with links resolved.", "normalizePath(\".\") == getwd()"),
);
fn normalize_path(_: &Interp, args: &mut Args) -> Result {
    let must_work = args.value("mustWork")?.as_flag();
    let resolve = |(at, name): (usize, &Text)| {
        std::fs::canonicalize(expand_home(name)).map(|path| path_text(&path)).or_else(|error| {
            let complaint = format!("path[{}]=\"{name}\": {}", at + 1, reason(&error));
            match must_work {
                Some(true) => bail!("{complaint}"),
                None => warn(complaint),
                Some(false) => {}
            }
            Ok(path_text(&expand_home(name)))
        })
    };
    strings(args, "path")?.iter().enumerate().map(resolve).collect()
}

fn working_directory() -> Value {
    std::env::current_dir().ok().map(|path| path_text(&path)).into()
}

declare!(
    builtin("getwd", "", |_, _| Ok(working_directory())).help("The working directory.", "dir.exists(getwd())"),
    builtin("setwd", "dir", |_, args| {
        let (folder, old) = (args.text("dir")?, working_directory());
        std::env::set_current_dir(expand_home(folder)).map(|()| old).map_err(|error| {
            let hint =
                format!("'{folder}': {}. If the script comes from another computer, remove this line", reason(&error));
            Error::new("cannot change working directory").with_hint(hint)
        })
    })
    .invisible()
    .help("Changes the working directory, and gives the old one.", "setwd(getwd())"),
    builtin("file.choose", "new = FALSE", |r, _| {
        let typed = r.host().is_interactive().then(|| r.host().read_line("Enter file name: ")).flatten();
        typed.filter(|name| !name.trim().is_empty()).map(|name| path_text(&expand_home(name.trim())).into()).ok_or_else(
            || {
                let hint = "a script cannot ask for a file: write its path in place of file.choose()";
                Error::new("file choice cancelled").with_hint(hint.to_string())
            },
        )
    })
    .help("Asks for a file name at the console.", "if (interactive()) file.choose()"),
);

/// The session's own folder, made on first use and removed at the end.
#[derive(Default)]
struct Scratch {
    folder: OnceCell<PathBuf>,
    names_given: Cell<u32>,
}

fn scratch_folder(r: &Interp) -> Result<PathBuf> {
    let scratch = r.state::<Scratch>();
    if let Some(folder) = scratch.folder.get() {
        return Ok(folder.clone());
    }
    let folder = tempfile::Builder::new().prefix("yhat").tempdir()?.keep();
    // Devices and connections may still have files to finish there.
    r.at_very_end(|r| {
        // Files that are still open there go too, and the script may have removed the folder itself.
        let _ = r.state::<Scratch>().folder.get().map(std::fs::remove_dir_all);
        Ok(())
    });
    Ok(scratch.folder.get_or_init(|| folder).clone())
}

declare!(
    builtin("tempdir", "check = FALSE", |r, _| Ok(path_text(&scratch_folder(r)?).into()))
        .help("A folder that is removed when the session ends.", "dir.exists(tempdir())"),
    builtin("tempfile", "pattern = \"file\", tmpdir = tempdir(), fileext = \"\"", temporary_names)
        .help("A name for a scratch file.", "file.exists(tempfile(fileext = \".csv\"))"),
);
fn temporary_names(r: &Interp, args: &mut Args) -> Result {
    let parts = [strings(args, "tmpdir")?, strings(args, "pattern")?, strings(args, "fileext")?];
    if parts.iter().any(|part| part.is_empty()) {
        bail!("'pattern', 'tmpdir' and 'fileext' cannot be empty");
    }
    let scratch = r.state::<Scratch>();
    let name = |at: usize| loop {
        let [folder, prefix, extension] = parts.map(|part| &part[at % part.len()]);
        let number = scratch.names_given.replace(scratch.names_given.get() + 1);
        let path = expand_home(&format!("{folder}/{prefix}{:x}{number:08x}{extension}", std::process::id()));
        if !path.exists() {
            break path_text(&path);
        }
    };
    Ok((0..parts.iter().map(|part| part.len()).fold(0, usize::max)).map(name).collect())
}
