//! Lines of text, and objects as R code.

use super::streams::{Stream, write_text};
use crate::eval::prelude::*;
use crate::files::table::skip_lines;
use crate::format::backquoted;

/// A count of which any negative number means "all".
pub fn limit(args: &Args, name: &str) -> Result<usize> {
    let number = args.real(name)?;
    Ok(if number >= 0.0 { number as usize } else { usize::MAX })
}

/// The lines of a text, however they end.
pub fn split_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(skip_lines(text, 1));
        text = rest;
        (!line.is_empty()).then(|| line.trim_end_matches(['\n', '\r']))
    })
}

declare!(
    builtin(
        "readLines",
        "con = stdin(), n = -1L, ok = TRUE, warn = TRUE, encoding = \"unknown\", skipNul = FALSE",
        read_lines
    )
    .help("The lines of a file, a web address or a connection.", "readLines(textConnection(\"a\\nb\"))"),
    builtin("writeLines", "text, con = stdout(), sep = \"\\n\", useBytes = FALSE", write_lines)
        .invisible()
        .help("Writes each string as a line.", "writeLines(c(\"a\", \"b\"))"),
    builtin(
        "write",
        "x, file = \"data\", ncolumns = if (is.character(x)) 1 else 5, append = FALSE, sep = \" \"",
        write
    )
    .invisible()
    .help("Writes the elements of a vector, so many to a line.", "write(1:10, \"\", ncolumns = 4)"),
);
fn read_lines(r: &Interp, args: &mut Args) -> Result {
    let (most, mut typed) = (limit(args, "n")?, 0);
    let connection = Stream::of(r, args.value("con")?)?.readable(r, |_| {
        typed += 1;
        typed < most
    });
    let (name, warns) = (connection.borrow().description.clone(), args.flag("warn")?);
    let lines: Value = connection.borrow_mut().read_text(|text| {
        let wanted = if most == usize::MAX { text } else { &text[..skip_lines(text, most)] };
        if warns && !wanted.is_empty() && !wanted.ends_with(['\n', '\r']) {
            warn(format!("incomplete final line found on '{name}'"));
        }
        let line = |line: &str| if line.contains('\0') { line.replace('\0', "").into() } else { Text::from(line) };
        Ok((split_lines(wanted).map(line).collect(), wanted.len()))
    })?;
    if most != usize::MAX && lines.len() < most && !args.flag("ok")? {
        bail!("too few lines read in readLines");
    }
    Ok(lines)
}

fn write_lines(r: &Interp, args: &mut Args) -> Result {
    let (lines, separator) = (args.value("text")?, args.text("sep")?);
    if !lines.is_text() {
        bail!("can only write character objects");
    }
    let text: String = lines.strings().iter().flat_map(|line| [line.as_str(), separator]).collect();
    match args.given("con") {
        Some(con) => write_text(r, con, &text, false)?,
        None => r.write(text),
    }
    Ok(Value::Null)
}

fn write(r: &Interp, args: &mut Args) -> Result {
    let (x, per_line, separator) = (args.value("x")?, args.count("ncolumns")?, args.text("sep")?);
    if per_line == 0 {
        bail!("invalid 'ncolumns' argument");
    }
    let separators: Value = std::iter::repeat_n(separator, (per_line - 1).min(x.len())).chain(["\n"]).collect();
    let text = r.capture(|| r.call("cat", args![x, "sep" => separators]))?;
    write_text(r, args.value("file")?, &text, args.flag("append")?).map(|()| Value::Null)
}

declare!(
    builtin("dget", "file, keep.source = FALSE", |r, args| {
        let code = r.call("parse", args!["text" => super::read_text(r, args.value("file")?)?])?;
        code.items().iter().try_fold(Value::Null, |_, expr| r.eval(expr, &Env::new(&Env::global())))
    })
    .help("The object that dput wrote to a file.", "path <- tempfile(); dput(1:3, path); dget(path)"),
    builtin("dump", "list, file = \"dumpdata.R\", append = FALSE, control, envir = parent.frame(), evaluate", dump)
        .lacks("control evaluate")
        .invisible()
        .help("Writes variables as R code that source() reads back.", "x <- c(a = 1); dump(\"x\", \"\")"),
);
fn dump(r: &Interp, args: &mut Args) -> Result {
    let (env, mut text, mut dumped) = (args.env("envir")?, String::new(), Vec::new());
    for name in args.texts("list")?.iter() {
        let Some(value) = r.get(name.as_str(), &env)? else {
            warn(format!("object '{name}' not found"));
            continue;
        };
        let code = r.capture(|| r.call("dput", args![value, "control" => "all"]))?;
        text.extend([&backquoted(name), " <-\n", &code]);
        dumped.push(name.clone());
    }
    write_text(r, args.value("file")?, &text, args.flag("append")?).map(|()| dumped.into())
}
