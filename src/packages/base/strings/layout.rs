//! Quoting, escaping and wrapping text for display.

use super::as_text;
use super::vectorise::cyclic;
use crate::eval::prelude::*;
use crate::format::{Justify, escaped, padded, quoted, width, wrap};
use crate::packages::base::printing::{justification, width_argument};

declare!(
    builtin("sQuote", "x, q = getOption(\"useFancyQuotes\")", |r, args| quote(r, args, 0))
        .help("Puts text in single quotes.", "sQuote(\"x\")"),
    builtin("dQuote", "x, q = getOption(\"useFancyQuotes\")", |r, args| quote(r, args, 2))
        .help("Puts text in double quotes.", "dQuote(\"x\", FALSE)"),
    builtin("shQuote", "string, type = c(\"sh\", \"csh\", \"cmd\")", sh_quote)
        .help("Quotes text so that a shell takes it as one word.", "shQuote(\"my file\")"),
);
/// `first` is the place of the opening mark among the four: single before double.
fn quote(r: &Interp, args: &Args, first: usize) -> Result {
    let style = args.value("q")?;
    let marks = match style.strings() {
        [a, b, c, d, ..] => [a, b, c, d].map(Text::as_str),
        [name] if *name == "TeX" => ["`", "'", "``", "''"],
        _ if style.is_false() => ["'", "'", "\"", "\""],
        _ => ["‘", "’", "“", "”"],
    };
    Ok(as_text(r, args.value("x")?)?
        .strings()
        .iter()
        .map(|text| format!("{}{text}{}", marks[first], marks[first + 1]))
        .collect())
}

fn sh_quote(r: &Interp, args: &mut Args) -> Result {
    let (x, shell) = (as_text(r, args.value("string")?)?, args.choice("type")?);
    let has_apostrophe = x.strings().iter().any(|text| text.contains('\''));
    let double = |text: &str, special: &str| {
        let marked =
            text.chars().flat_map(|letter| special.contains(letter).then_some('\\').into_iter().chain([letter]));
        format!("\"{}\"", marked.collect::<String>())
    };
    let word = |text: &Text| match shell {
        "cmd" => double(text, "\""),
        "sh" if has_apostrophe => double(text, "\"$`\\"),
        _ => format!("'{}'", text.replace('\'', "'\\''")),
    };
    Ok(x.strings().iter().map(word).collect())
}

declare!(
    builtin("encodeString", "x, width = 0L, quote = \"\", na.encode = TRUE, justify = \"left\"", encode_string)
        .help("Text with the escapes that print shows.", "encodeString(\"a\\tb\", quote = '\"')")
);
fn encode_string(r: &Interp, args: &mut Args) -> Result {
    let (x, mark, encode_na) =
        (as_text(r, args.value("x")?)?, args.text("quote")?.chars().next(), args.flag("na.encode")?);
    let encode = |text: &Text| match (text.get(), mark) {
        (Some(text), Some(mark)) => Some(quoted(text, mark)),
        (Some(text), None) => Some(escaped(text).into()),
        (None, _) => encode_na.then(|| if mark.is_some() { "NA" } else { "<NA>" }.into()),
    };
    let texts: Vec<Option<String>> = x.strings().iter().map(encode).collect();
    let columns = match args.value("width")?.as_real().filter(|columns| !columns.is_nan()) {
        Some(_) => width_argument(args, "width")?,
        None => texts.iter().flatten().map(|text| width(text)).max(),
    };
    let (columns, justify) = justification(args)?.map_or((0, Justify::Left), |justify| (columns.unwrap_or(0), justify));
    let texts = texts.iter().map(|text| text.as_ref().map_or(Text::NA, |text| padded(text, columns, justify).into()));
    Ok(texts.collect::<Value>().with_attributes(args.value("x")?.attributes().shape()))
}

declare!(
    builtin(
        "strwrap",
        "x, width = 0.9 * getOption(\"width\"), indent = 0, exdent = 0, prefix = \"\", simplify = TRUE, initial = prefix",
        strwrap
    )
    .help("Breaks paragraphs into lines.", "strwrap(\"one two three four\", 10)"),
    builtin("formatDL", "x, y, style = c(\"table\", \"list\"), width = 0.9 * getOption(\"width\"), indent = NULL", format_dl)
        .help("Lays out items beside their descriptions.", "formatDL(c(\"a\", \"b\"), c(\"first\", \"second\"))"),
);
fn strwrap(r: &Interp, args: &mut Args) -> Result {
    let (indent, exdent) = (width_argument(args, "indent")?.unwrap_or(0), width_argument(args, "exdent")?.unwrap_or(0));
    let limit = args.real("width")?.ceil() as usize;
    let (mut initial, prefix) = (Some(args.text("initial")?), args.text("prefix")?);
    let lines = |text: &Text| {
        // A prefix takes room, so each line is first indented by its width.
        let first = initial.take().unwrap_or(prefix);
        let wrapped = wrap(text, limit, indent + width(first), exdent + width(prefix));
        let marks = std::iter::once(first).chain(std::iter::repeat(prefix));
        let marked = |(line, mark): (&String, &str)| {
            let room = line.bytes().take(width(mark)).take_while(|&byte| byte == b' ').count();
            format!("{mark}{}", &line[room..])
        };
        wrapped.iter().zip(marks).map(marked).collect()
    };
    let paragraphs: Vec<Vec<String>> = as_text(r, args.value("x")?)?.strings().iter().map(lines).collect();
    Ok(if args.flag("simplify")? {
        paragraphs.concat().into()
    } else {
        paragraphs.into_iter().map(Value::from).collect()
    })
}

fn format_dl(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let (items, descriptions) = match (args.optional("y")?, x.items()) {
        (Some(y), _) => (as_text(r, x)?, as_text(r, y)?),
        (None, [items, descriptions]) if items.len() == descriptions.len() && x.names().is_none() => {
            (as_text(r, items)?, as_text(r, descriptions)?)
        }
        (None, _) => (x.names_value().into(), as_text(r, x)?),
    };
    if items.len() != descriptions.len() {
        bail!("'x' and 'y' must have the same length");
    }
    let (limit, is_table) = (width_argument(args, "width")?.unwrap_or(0), args.choice("style")? == "table");
    let indent = width_argument(args, "indent")?.unwrap_or((limit / if is_table { 3 } else { 9 }).max(3));
    let entry = |(at, item): (usize, &Text)| {
        let description = cyclic(descriptions.strings(), at);
        if !is_table {
            return wrap(&format!("{item}: {description}"), limit, 0, indent).join("\n");
        }
        let lines = wrap(description, limit, indent, indent).join("\n");
        match width(item) + 3 > indent {
            true => format!("{item}\n{lines}"),
            false => padded(item, indent, Justify::Left) + lines.trim_start(),
        }
    };
    Ok(items.strings().iter().enumerate().map(entry).collect())
}
