//! tools: the extensions of file names.

use crate::eval::prelude::*;

/// The stem and the extension, which is letters and digits after the last dot.
fn split_extension(path: &str) -> (&str, &str) {
    let is_extension = |(_, end): &(&str, &str)| !end.is_empty() && end.chars().all(char::is_alphanumeric);
    path.rsplit_once('.').filter(is_extension).unwrap_or((path, ""))
}

fn stem(path: &str) -> &str {
    Some(split_extension(path).0).filter(|stem| !stem.is_empty()).unwrap_or(path)
}

declare!(
    builtin("file_ext", "x", |_, args| Ok(args.texts("x")?.iter().map(|path| split_extension(path).1).collect()))
        .help("The extension of a file name.", "tools::file_ext(\"trial.csv\")"),
    builtin("file_path_sans_ext", "x, compression = FALSE", without_extension)
        .help("A file name without its extension.", "tools::file_path_sans_ext(\"trial.csv\")"),
);
fn without_extension(_: &Interp, args: &mut Args) -> Result {
    let compressed = args.flag("compression")?;
    let shorten = |path: &str| match split_extension(path) {
        (inner, "gz" | "bz2" | "xz") if compressed => Text::from(stem(inner)),
        _ => stem(path).into(),
    };
    Ok(args.texts("x")?.iter().map(|path| path.get().map_or(Text::NA, shorten)).collect())
}
