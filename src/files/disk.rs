//! Reading whole files, and replacing them so that a failure loses nothing.

use std::borrow::Cow;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::compression::read_all;
use crate::value::{Error, Result, warn};

/// A path with `~` spelt out.
pub fn expand_home(path: &str) -> PathBuf {
    match (path.strip_prefix('~'), std::env::home_dir()) {
        (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with('/') => {
            format!("{}{rest}", home.display()).into()
        }
        _ => path.into(),
    }
}

/// The system's words for a failure, without its number.
pub fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_string()
}

/// As in R, a warning gives the cause.
fn cannot_open(path: &Path, error: &io::Error) -> Error {
    warn(format!("cannot open file '{}': {}", path.display(), reason(error)));
    Error::new("cannot open the connection")
}

/// Where a file that is not there was looked for, and what may have been meant.
fn whereabouts(path: &Path) -> Option<String> {
    let (name, here) = (path.file_name()?.to_str()?, std::env::current_dir().ok()?);
    let folder = path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new(""));
    let others = fs::read_dir(here.join(folder)).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let distances =
        others.take(5000).map(|other| (strsim::levenshtein(&other.to_lowercase(), &name.to_lowercase()), other));
    Some(match distances.min().filter(|(distance, other)| *distance <= 2 || other.starts_with(name)) {
        Some((_, other)) => {
            format!("'{}' does not exist; did you mean '{}'?", path.display(), folder.join(other).display())
        }
        None => format!("'{}' does not exist; the working directory is {}", path.display(), here.display()),
    })
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let opened = if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { File::open(path) };
    let mut file = opened.map_err(|error| {
        cannot_open(path, &error)
            .with_hint((error.kind() == io::ErrorKind::NotFound).then(|| whereabouts(path)).flatten())
    })?;
    let size = file.metadata()?.len();
    read_all(&mut file, size as usize)
}

pub(super) fn open_for_writing(path: &Path, append: bool) -> Result<File> {
    let opened = OpenOptions::new().write(true).create(true).append(append).truncate(!append).open(path);
    opened.map_err(|error| cannot_open(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot write to '{}': {}", path.display(), reason(error)))
}

/// Bytes that are made as they are written.
pub(super) type Pieces<'a, 'b> = &'a mut dyn Iterator<Item = Result<Cow<'b, [u8]>>>;

pub(super) fn write_pieces(file: &mut File, path: &Path, pieces: Pieces) -> Result<()> {
    for piece in pieces {
        file.write_all(&piece?).map_err(|error| cannot_write(path, &error))?;
    }
    Ok(())
}

/// Writes to a new file beside the old, which it replaces only when all is there.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file_in_pieces(path, &mut std::iter::once(Ok(bytes.into())))
}

pub(super) fn replace_file_in_pieces(path: &Path, pieces: Pieces) -> Result<()> {
    let failed = |error: io::Error| cannot_write(path, &error);
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let old = fs::symlink_metadata(&target).ok();
    if path.starts_with("/dev") || old.as_ref().is_some_and(|old| !old.is_file()) {
        return write_pieces(&mut open_for_writing(path, false)?, path, pieces);
    } else if old.is_some() {
        // Renaming would get round a file's being read-only.
        open_for_writing(path, true)?;
    }
    let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(cannot_open(path, &io::Error::other("No such file or directory"))
            .with_hint(format!("there is no folder '{}'; dir.create() makes one", folder.display())));
    }
    let draft = tempfile::Builder::new().prefix(".yhat").make_in(folder, |draft| File::create_new(draft));
    let mut draft = draft.map_err(|error| cannot_open(path, &error))?;
    write_pieces(draft.as_file_mut(), path, pieces)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions()).map_err(failed)?;
    }
    draft.persist(&target).map(drop).map_err(|refusal| failed(refusal.error))
}
