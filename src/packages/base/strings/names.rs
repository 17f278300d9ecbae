//! `make.names`, `make.unique` and `abbreviate`.

use super::as_text;
use crate::eval::prelude::*;
use crate::format::{self, make_names, make_unique};

declare!(
    builtin("make.names", "names, unique = FALSE, allow_ = TRUE", |r, args| {
        let mut names = as_text(r, args.value("names")?)?.strings().to_vec();
        if !args.flag("allow_")? {
            names.iter_mut().for_each(|name| *name = name.replace('_', " ").into());
        }
        Ok(make_names(&names, args.flag("unique")?).into())
    })
    .help("Turns text into names that need no backquotes.", "make.names(c(\"body weight\", \"2020\"))"),
    builtin("make.unique", "names, sep = \".\"", |_, args| match args.value("names")?.view() {
        View::Text(names) => Ok(make_unique(names, args.text("sep")?).into()),
        _ => bail!("'names' must be a character vector"),
    })
    .help("Numbers the repeats of each name.", "make.unique(c(\"a\", \"a\"))"),
    builtin(
        "abbreviate",
        "names.arg, minlength = 4L, use.classes, dot = FALSE, strict = FALSE, method, named = TRUE",
        abbreviate
    )
    .lacks("use.classes method")
    .help("Shortens names, keeping them distinct.", "abbreviate(c(\"Statistics\", \"Mathematics\"))"),
);
fn abbreviate(r: &Interp, args: &mut Args) -> Result {
    let (names, dot) = (as_text(r, args.value("names.arg")?)?.without_attributes(), args.flag("dot")?);
    let short = format::abbreviate(names.strings(), args.count("minlength")?, args.flag("strict")?);
    let dotted = |(short, name): (Text, &Text)| if dot && short != *name { format!("{short}.").into() } else { short };
    Ok(short
        .into_iter()
        .zip(names.strings())
        .map(dotted)
        .collect::<Value>()
        .with_names(args.flag("named")?.then_some(&names)))
}
