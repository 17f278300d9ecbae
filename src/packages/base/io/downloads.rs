//! Downloading and unpacking.

use std::path::Path;

use super::streams::timeout;
use crate::eval::prelude::*;
use crate::files::{Archive, expand_home, fetch, replace_file};

declare!(
    builtin("download.file", "url, destfile, method, quiet = FALSE, mode = \"w\", cacheOK, extra, headers", download)
        .lacks("extra headers")
        .invisible()
        .help(
            "Saves what is at a web address. A failure leaves the old file as it was.",
            "path <- tempfile(); writeLines(\"a\", path); download.file(paste0(\"file://\", path), tempfile(), quiet = TRUE)"
        )
);
fn download(r: &Interp, args: &mut Args) -> Result {
    let (address, destination) = (args.text("url")?, args.text("destfile")?);
    if args.text("mode")?.starts_with('a') {
        bail!("download.file() cannot append in yhat");
    }
    let bytes = fetch(address, timeout(r))?;
    replace_file(&expand_home(destination), &bytes)?;
    if !args.flag("quiet")? {
        r.write_error(format!("downloaded {} bytes from '{address}'\n", bytes.len()));
    }
    Ok(0.into())
}

declare!(
    builtin(
        "unzip",
        "zipfile, files = NULL, list = FALSE, overwrite = TRUE, junkpaths = FALSE, exdir = \".\", unzip, setTimes",
        unzip
    )
    .lacks("setTimes")
    .help("Unpacks or lists a zip archive.", "if (file.exists(\"data.zip\")) unzip(\"data.zip\", list = TRUE)")
);
fn unzip(_: &Interp, args: &mut Args) -> Result {
    let mut archive = Archive::open(&expand_home(args.text("zipfile")?))?;
    let (mut members, wanted) = (archive.members()?, args.texts("files")?);
    if args.flag("list")? {
        let names: Value = members.iter().map(|member| member.name.as_str()).collect();
        let sizes: Value = members.iter().map(|member| member.size as f64).collect();
        return Ok(Record::new().with("Name", names).with("Length", sizes).data_frame());
    }
    members.retain(|member| wanted.is_empty() || wanted.iter().any(|name| *name == member.name.as_str()));
    if members.len() < wanted.len() {
        warn("requested file not found in the zip file");
    }
    let (folder, mut written) = (expand_home(args.text("exdir")?), Vec::new());
    for member in members.iter().filter(|member| !member.name.ends_with('/')) {
        let Some(inner) = &member.safe_path else { bail!("'{}' would be unpacked outside 'exdir'", member.name) };
        let path = folder
            .join(inner.file_name().filter(|_| args.flag("junkpaths").unwrap_or(false)).map_or(&**inner, Path::new));
        if path.exists() && !args.flag("overwrite")? {
            warn(format!("not overwriting file '{}'", path.display()));
            continue;
        }
        std::fs::create_dir_all(path.parent().unwrap_or(&folder))?;
        replace_file(&path, &archive.read(&member.name)?)?;
        written.push(path.display().to_string());
    }
    args.invisibly(written)
}
