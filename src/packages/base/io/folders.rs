//! Looking at, making, copying and removing files and folders.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use super::paths::{path_text, strings};
use crate::eval::prelude::*;
use crate::files::{expand_home, read_file, reason, replace_file};
use crate::numeric::check_interrupt;
use crate::value::collate;

fn names_in_dots(args: &Args) -> Result<Vec<Text>> {
    if args.dots().iter().any(|arg| !arg.value.is_text()) {
        bail!("invalid 'file' argument");
    }
    Ok(args.dots().iter().flat_map(|arg| arg.value.strings()).cloned().collect())
}

fn path_of(name: &Text) -> PathBuf {
    expand_home(name.get().unwrap_or_default())
}

/// Tells whether it worked, and warns if not.
fn succeeded(outcome: io::Result<()>, doing: &str, name: &str) -> bool {
    outcome.inspect_err(|error| warn(format!("cannot {doing} '{name}', reason '{}'", reason(error)))).is_ok()
}

fn facts(names: &[Text], fact: impl Fn(Metadata) -> Option<f64>) -> Value {
    names.iter().map(|name| fs::metadata(path_of(name)).ok().and_then(&fact).unwrap_or(NA_REAL)).collect()
}

fn times(names: &[Text], time: fn(&Metadata) -> io::Result<SystemTime>) -> Value {
    let seconds = |about| Some(time(&about).ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs_f64());
    facts(names, seconds).with_class(["POSIXct", "POSIXt"])
}

declare!(
    builtin("file.exists", "...", |_, args| Ok(names_in_dots(args)?
        .iter()
        .map(|name| path_of(name).exists())
        .collect()))
    .help("Whether files or folders exist.", "file.exists(\".\")"),
    builtin("dir.exists", "paths", |_, args| Ok(strings(args, "paths")?
        .iter()
        .map(|name| path_of(name).is_dir())
        .collect()))
    .help("Whether folders exist.", "dir.exists(\".\")"),
    builtin("file.size", "...", |_, args| Ok(facts(&names_in_dots(args)?, |about| Some(about.len() as f64))))
        .help("The sizes of files in bytes.", "file.size(\"absent.csv\")"),
    builtin("file.mtime", "...", |_, args| Ok(times(&names_in_dots(args)?, Metadata::modified)))
        .help("When files were last changed.", "is.na(file.mtime(\".\"))"),
    builtin("file.info", "..., extra_cols = TRUE", |_, args| {
        let names = names_in_dots(args)?;
        let table = Record::new()
            .with("size", facts(&names, |about| Some(about.len() as f64)))
            .with("isdir", facts(&names, |about| Some(about.is_dir().into())).coerce(Type::Logical)?)
            .with("mtime", times(&names, Metadata::modified))
            .with("atime", times(&names, Metadata::accessed));
        Ok(table.data_frame().with_attr("row.names", names))
    })
    .help("The size, kind and times of files.", "file.info(\".\")$isdir"),
    builtin("file.create", "..., showWarnings", |_, args| {
        let create = |name: &Text| succeeded(fs::File::create(path_of(name)).map(drop), "create file", name);
        Ok(names_in_dots(args)?.iter().map(create).collect())
    })
    .lacks("showWarnings")
    .help("Makes empty files.", "file.create(tempfile())"),
    builtin("file.remove", "...", |_, args| {
        let remove = |path: PathBuf| if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) };
        Ok(names_in_dots(args)?.iter().map(|name| succeeded(remove(path_of(name)), "remove file", name)).collect())
    })
    .help("Removes files.", "path <- tempfile(); file.create(path); file.remove(path)"),
    builtin("file.rename", "from, to", |_, args| {
        let (from, to) = (strings(args, "from")?, strings(args, "to")?);
        if from.len() != to.len() {
            bail!("'from' and 'to' are of different lengths");
        }
        Ok(from
            .iter()
            .zip(to)
            .map(|(from, to)| succeeded(fs::rename(path_of(from), path_of(to)), "rename file", from))
            .collect())
    })
    .help("Renames or moves files.", "path <- tempfile(); file.create(path); file.rename(path, tempfile())"),
    builtin("file.copy", "from, to, overwrite = FALSE, recursive, copy.mode, copy.date", copy_files)
        .lacks("recursive copy.mode copy.date")
        .help("Copies files.", "path <- tempfile(); file.create(path); file.copy(path, tempfile())"),
    builtin("dir.create", "path, showWarnings = TRUE, recursive = FALSE, mode", create_folder)
        .lacks("mode")
        .invisible()
        .help("Makes a folder.", "dir.create(tempfile())"),
    builtin("unlink", "x, recursive = FALSE, force = FALSE, expand = TRUE", unlink)
        .invisible()
        .help("Removes files, and with recursive = TRUE folders.", "unlink(tempfile())"),
    builtin("Sys.glob", "paths, dirmark", |_, args| {
        Ok(strings(args, "paths")?
            .iter()
            .flat_map(|pattern| glob(&path_of(pattern)))
            .map(|path| path_text(&path))
            .collect())
    })
    .lacks("dirmark")
    .help("The paths that match wildcards.", "Sys.glob(file.path(tempdir(), \"*.csv\"))"),
);
fn copy_files(_: &Interp, args: &mut Args) -> Result {
    let (from, to, overwrite) = (strings(args, "from")?, strings(args, "to")?, args.flag("overwrite")?);
    let targets: Vec<PathBuf> = match to {
        [folder] if path_of(folder).is_dir() => {
            from.iter().map(|name| path_of(folder).join(path_of(name).file_name().unwrap_or_default())).collect()
        }
        _ if from.len() > to.len() => bail!("more 'from' files than 'to' files"),
        _ => to.iter().map(path_of).collect(),
    };
    let copy = |(from, to): (PathBuf, PathBuf)| {
        let may = from.is_file() && (overwrite || !to.exists());
        may && read_file(&from).and_then(|bytes| replace_file(&to, &bytes)).is_ok()
    };
    Ok(from.iter().cycle().map(path_of).zip(targets).map(copy).collect())
}

fn create_folder(_: &Interp, args: &mut Args) -> Result {
    let (name, warns) = (args.text("path")?, args.flag("showWarnings")?);
    let path = expand_home(name);
    if path.exists() {
        if warns {
            warn(format!("'{name}' already exists"));
        }
        return Ok(false.into());
    }
    let outcome = fs::DirBuilder::new().recursive(args.flag("recursive")?).create(path);
    Ok(if warns { succeeded(outcome, "create dir", name) } else { outcome.is_ok() }.into())
}

fn unlink(_: &Interp, args: &mut Args) -> Result {
    let (recursive, expand) = (args.flag("recursive")?, args.flag("expand")?);
    let matches = |name: &str| if expand { glob(&expand_home(name)) } else { vec![name.into()] };
    let names = args.value("x")?.non_null().map_or(Ok(&[][..]), |_| strings(args, "x"))?;
    let remove = |path: PathBuf| match fs::symlink_metadata(&path) {
        Ok(about) if about.is_dir() => {
            // As in R, `.` and `..` stay; so does the home folder, which `~` names by an easy slip.
            let is_spared = matches!(path_text(&path).trim_end_matches('/').rsplit('/').next(), Some("" | "." | ".."))
                || std::env::home_dir().is_some_and(|home| home == path);
            recursive && !is_spared && fs::remove_dir_all(path).is_ok()
        }
        Ok(_) => fs::remove_file(path).is_ok(),
        Err(_) => true,
    };
    let failures = names.iter().filter_map(Text::get).flat_map(matches).map(remove).filter(|removed| !removed).count();
    Ok(i32::from(failures > 0).into())
}

/// The names in a folder, sorted; none if it cannot be read.
fn entries(folder: &Path) -> Vec<String> {
    let listing = fs::read_dir(if folder == Path::new("") { Path::new(".") } else { folder }).into_iter().flatten();
    let mut names: Vec<String> = listing.flatten().map(|entry| entry.file_name().to_string_lossy().into()).collect();
    names.sort_by(|a, b| collate(a, b));
    names
}

/// The existing paths that match `*` and `?`.
fn glob(pattern: &Path) -> Vec<PathBuf> {
    let spelt = path_text(pattern);
    let mut paths = vec![pattern.to_path_buf()];
    if spelt.contains(['*', '?']) {
        paths = pattern.iter().fold(vec![PathBuf::new()], |folders, part| {
            folders.iter().flat_map(|folder| matches_in(folder, &part.to_string_lossy())).collect()
        });
    }
    paths.retain(|path| fs::symlink_metadata(path).is_ok());
    paths
}

fn matches_in(folder: &Path, wildcard: &str) -> Vec<PathBuf> {
    if !wildcard.contains(['*', '?']) {
        return vec![folder.join(wildcard)];
    }
    let pattern = fancy_regex::escape(wildcard).replace("\\*", ".*").replace("\\?", ".");
    let Ok(pattern) = fancy_regex::Regex::new(&format!("^{pattern}$")) else { return Vec::new() };
    let is_shown = |name: &String| wildcard.starts_with('.') || !name.starts_with('.');
    let names =
        entries(folder).into_iter().filter(is_shown).filter(|name| pattern.is_match(name.as_str()).unwrap_or(false));
    names.map(|name| folder.join(name)).collect()
}

/// What is in a folder, or below it, by its path from there and with whether it is a folder.
fn walk(root: &Path, recursive: bool, hidden: bool) -> Result<Vec<(String, bool)>> {
    let (mut found, mut waiting) = (Vec::new(), vec![String::new()]);
    while let Some(prefix) = waiting.pop() {
        check_interrupt()?;
        for name in entries(&root.join(&prefix)).iter().filter(|name| hidden || !name.starts_with('.')) {
            let name = format!("{prefix}{name}");
            let path = root.join(&name);
            if recursive && path.is_dir() && !path.is_symlink() {
                waiting.push(format!("{name}/"));
            }
            found.push((name, path.is_dir()));
        }
    }
    Ok(found)
}

fn sorted(mut names: Vec<String>) -> Value {
    names.sort_by(|a, b| collate(a, b));
    names.into()
}

declare!(
    builtin(
        "list.files",
        "path = \".\", pattern = NULL, all.files = FALSE, full.names = FALSE, recursive = FALSE, ignore.case = FALSE, \
         include.dirs = FALSE, no.. = FALSE",
        list_files
    )
    .also("dir")
    .help("The names of the files in a folder.", "list.files(tempdir(), \"[.]csv$\")"),
    builtin("list.dirs", "path = \".\", full.names = TRUE, recursive = TRUE", list_folders)
        .help("The folders in a folder.", "list.dirs(tempdir(), full.names = FALSE)"),
);
fn list_files(r: &Interp, args: &mut Args) -> Result {
    let (recursive, hidden, full) = (args.flag("recursive")?, args.flag("all.files")?, args.flag("full.names")?);
    let (with_folders, mut listed) = (!recursive || args.flag("include.dirs")?, Vec::new());
    for root in strings(args, "path")?.iter().map(path_of).filter(|root| root.is_dir()) {
        let found = walk(&root, recursive, hidden)?.into_iter().filter(|&(_, is_folder)| with_folders || !is_folder);
        let mut names: Vec<String> = found.map(|(name, _)| name).collect();
        if hidden && !recursive && !args.flag("no..")? {
            names.extend([".".into(), "..".into()]);
        }
        if let Some(pattern) = args.optional("pattern")?.and_then(Value::as_str) {
            // Users write "*.csv", and R lets a star with nothing before it pass.
            let last_parts: Value = names.iter().filter_map(|name| name.rsplit('/').next()).collect();
            let search = args![pattern.trim_start_matches('*'), last_parts, "ignore.case" => args.flag("ignore.case")?];
            let matches = r.call("grepl", search)?;
            names = names
                .into_iter()
                .zip(matches.logicals()?.iter())
                .filter(|pair| *pair.1 == 1)
                .map(|pair| pair.0)
                .collect();
        }
        listed.extend(names.into_iter().map(|name| if full { format!("{}/{name}", root.display()) } else { name }));
    }
    Ok(sorted(listed))
}

fn list_folders(_: &Interp, args: &mut Args) -> Result {
    let (recursive, full, mut listed) = (args.flag("recursive")?, args.flag("full.names")?, Vec::new());
    for root in strings(args, "path")?.iter().map(path_of).filter(|root| root.is_dir()) {
        listed.extend(recursive.then(|| if full { root.display().to_string() } else { String::new() }));
        let names = walk(&root, recursive, true)?.into_iter().filter_map(|(name, is_folder)| is_folder.then_some(name));
        listed.extend(names.map(|name| if full { format!("{}/{name}", root.display()) } else { name }));
    }
    Ok(sorted(listed))
}
