//! `deparse` and `dput`.

use crate::eval::prelude::*;
use crate::format::Deparser;
use crate::packages::base::io::write_text;

const CUTOFFS: std::ops::RangeInclusive<usize> = 20..=500;

/// The deparser that the argument `control` asks for.
fn controlled(args: &Args, cutoff: usize, backtick: bool) -> Result<Deparser> {
    let usual = Deparser { cutoff, backtick, ..Deparser::default() };
    let Some(control) = args.given("control") else { return Ok(usual) };
    let mut deparser = Deparser { types: false, names: false, attributes: false, ..usual };
    for option in control.texts()?.iter() {
        match option.as_str() {
            "all" | "exact" => deparser = Deparser { quote_code: true, exact: true, ..usual },
            "keepInteger" | "keepNA" => deparser.types = true,
            "niceNames" => deparser.names = true,
            "showAttributes" => deparser.attributes = true,
            "quoteExpressions" => deparser.quote_code = true,
            "digits17" => deparser.exact = true,
            // No source is kept, and promises are never seen.
            "useSource" | "delayPromises" | "warnIncomplete" => {}
            _ => bail!("the deparse option '{option}' is not supported"),
        }
    }
    Ok(deparser)
}

fn lines(args: &Args) -> Result<Vec<String>> {
    let mut cutoff = args.count("width.cutoff")?;
    if !CUTOFFS.contains(&cutoff) {
        warn("invalid 'cutoff' value for 'deparse', using default");
        cutoff = Deparser::default().cutoff;
    }
    let backtick = args.given("backtick").is_some_and(Value::is_true);
    let mut lines = controlled(args, cutoff, backtick)?.lines(args.value("expr")?)?;
    if let Ok(most @ 1..) = usize::try_from(args.integer("nlines")?) {
        lines.truncate(most);
    }
    Ok(lines)
}

declare!(
    builtin("deparse", "expr, width.cutoff = 60L, backtick, control, nlines = -1L", |_, args| Ok(lines(args)?.into()))
        .help("A value or call as lines of R source.", "deparse(quote(y ~ x + 1))"),
    builtin("deparse1", "expr, collapse = \" \", width.cutoff = 500L, backtick, control, nlines = -1L", |_, args| {
        Ok(lines(args)?.join(args.text("collapse")?).into())
    })
    .help("A value or call as one string of R source.", "deparse1(quote(y ~ x + 1))"),
    builtin("dput", "x, file = \"\", control", |r, args| {
        let lines = controlled(args, Deparser::default().cutoff, true)?.lines(args.value("x")?)?;
        write_text(r, args.value("file")?, &(lines.join("\n") + "\n"), false)?;
        args.take("x")
    })
    .invisible()
    .help("Writes the R source that recreates a value.", "dput(c(a = 1, b = 2))"),
);
