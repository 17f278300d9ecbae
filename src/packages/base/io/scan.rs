//! Fields without a table: `scan`, `count.fields` and `type.convert`.

use super::lines::limit;
use super::streams::{Stream, until_blank};
use crate::eval::prelude::*;
use crate::files::table::{Dialect, Fields, Spelling, skip_lines};
use crate::format::counted;

/// An argument that is one ASCII character, or none.
fn mark(args: &Args, name: &str) -> Result<Option<u8>> {
    match args.optional(name)?.map_or(Ok(""), |_| args.text(name))?.as_bytes() {
        [] => Ok(None),
        &[byte] => Ok(Some(byte)),
        _ => bail!("invalid '{name}' value: must be one byte"),
    }
}

pub fn dialect(args: &Args, strip_white: bool) -> Result<Dialect> {
    let quotes = args.value("quote")?.as_str().unwrap_or_default();
    if !quotes.is_ascii() {
        bail!("invalid quote symbol set");
    }
    Ok(Dialect {
        separator: mark(args, "sep")?,
        quotes: quotes.into(),
        comment: mark(args, "comment.char")?,
        strip_white,
    })
}

pub fn spelling(args: &Args) -> Result<Spelling> {
    Ok(Spelling { decimal: mark(args, "dec")?.unwrap_or(b'.'), missing: args.texts("na.strings")?.into_owned() })
}

declare!(
    builtin(
        "scan",
        r#"file = "", what = double(), nmax = -1L, n = -1L, sep = "", quote = if (identical(sep, "\n")) "" else "'\"",
        dec = ".", skip = 0L, nlines = 0L, na.strings = "NA", flush = FALSE, fill = FALSE, strip.white = FALSE,
        quiet = FALSE, blank.lines.skip = TRUE, multi.line = TRUE, comment.char = "", allowEscapes, fileEncoding = "",
        encoding = "unknown", text, skipNul = FALSE"#,
        scan
    )
    .lacks("allowEscapes")
    .help("Reads fields into a vector, or records into a list.", "scan(text = \"1 2 3\", quiet = TRUE)")
);
fn scan(r: &Interp, args: &mut Args) -> Result {
    let (what, spelling) = (args.value("what")?, spelling(args)?);
    let kinds: Vec<Type> =
        if what.is_list() { what.items().iter().map(Value::type_of).collect() } else { vec![what.type_of()] };
    if what.is_null() || kinds.is_empty() || kinds.iter().any(|&kind| kind > Type::Text) {
        bail!("invalid 'what' specified");
    }
    let (mut has_lines_left, mut wanted) = (until_blank(positive(args, "nlines")?), most_fields(args, kinds.len())?);
    let separator = mark(args, "sep")?.map(char::from);
    let connection = Stream::input(r, args)?.readable(r, |line| {
        wanted =
            wanted.saturating_sub(separator.map_or(line.split_whitespace().count(), |mark| line.split(mark).count()));
        has_lines_left(line) && wanted > 0
    });
    let fields = connection.borrow_mut().read_text(|text| scan_fields(args, text, kinds.len()))?;
    let column = |(at, &kind): (usize, &Type)| {
        let texts = fields
            .iter()
            .skip(at)
            .step_by(kinds.len())
            .map(|field| field.get().map_or(Text::NA, |field| spelling.text(field)));
        Ok(if kind == Type::Null { Value::Null } else { spelling.parse_as(texts.collect(), kind)?.into() })
    };
    let mut columns = kinds.iter().enumerate().map(column).collect::<Result<Vec<_>>>()?;
    if !args.flag("quiet")? {
        let (count, unit) = (fields.len() / kinds.len(), if what.is_list() { "record" } else { "item" });
        r.write_error(format!("Read {}\n", counted(count, unit)));
    }
    Ok(if what.is_list() { Value::from(columns).with_names(what.names_value().cloned()) } else { columns.remove(0) })
}

/// A limit, for which zero too means "all".
fn positive(args: &Args, name: &str) -> Result<usize> {
    limit(args, name).map(|most| if most == 0 { usize::MAX } else { most })
}

fn most_fields(args: &Args, width: usize) -> Result<usize> {
    Ok(positive(args, "nmax")?.saturating_mul(width).min(positive(args, "n")?))
}

/// The fields of whole records of `width`, and where the text goes on.
fn scan_fields(args: &Args, text: &str, width: usize) -> Result<(Vec<Text>, usize)> {
    let most = most_fields(args, width)?;
    let (dialect, skip_empty) = (dialect(args, args.flag("strip.white")?)?, args.flag("blank.lines.skip")?);
    let (flush, fill, multi_line) = (args.flag("flush")?, args.flag("fill")?, args.flag("multi.line")?);
    let (mut cursor, mut fields) = (Fields::new(text, skip_lines(text, args.count("skip")?), &dialect), Vec::new());
    for line in 0..positive(args, "nlines")? {
        if cursor.is_done() || fields.len() >= most {
            break;
        } else if skip_empty && cursor.skip_empty_line(false) {
            continue;
        }
        let row = cursor.row().map_err(|flaw| flaw.into_error(text))?;
        let room = if flush { width - fields.len() % width } else { usize::MAX }.min(most - fields.len());
        fields.extend(row.iter().take(room).map(|field| Text::from(field.as_ref())));
        if fill {
            fields.resize(fields.len().next_multiple_of(width), Text::EMPTY);
        } else if !multi_line && !fields.len().is_multiple_of(width) {
            bail!("line {} did not have {width} elements", line + 1);
        }
    }
    if !fields.len().is_multiple_of(width) {
        warn("number of items read is not a multiple of the number of columns");
        fields.resize(fields.len().next_multiple_of(width), Text::EMPTY);
    }
    Ok((fields, cursor.at))
}

declare!(
    builtin(
        "count.fields",
        r##"file, sep = "", quote = "\"'", skip = 0, blank.lines.skip = TRUE, comment.char = "#""##,
        count_fields
    )
    .help("The number of fields on each line.", "count.fields(textConnection(c(\"a b\", \"c\")))")
);
fn count_fields(r: &Interp, args: &mut Args) -> Result {
    let (dialect, skip, skip_empty) = (dialect(args, false)?, args.count("skip")?, args.flag("blank.lines.skip")?);
    Stream::of(r, args.value("file")?)?.readable(r, until_blank(usize::MAX)).borrow_mut().read_text(|text| {
        let (mut cursor, mut counts) = (Fields::new(text, skip_lines(text, skip), &dialect), Vec::new());
        while !cursor.is_done() {
            if cursor.skip_empty_line(false) {
                counts.extend((!skip_empty).then_some(0));
                continue;
            }
            let row = cursor.row().map_err(|flaw| flaw.into_error(text))?;
            // A row is counted on the line where it ends.
            counts.extend(row.iter().flat_map(|field| field.matches('\n')).map(|_| NA_INTEGER));
            counts.push(row.len() as i32);
        }
        Ok(((!counts.is_empty()).then_some(counts).into(), text.len()))
    })
}

declare!(
    builtin(
        "type.convert",
        r#"x, na.strings = "NA", as.is, dec = ".", numerals, tryLogical = TRUE, ..."#,
        |r, args| {
            if !args.has("as.is") {
                warn("'as.is' should be specified by the caller; using TRUE");
            }
            let as_is = !args.has("as.is") || args.flag("as.is")?;
            convert(r, args.value("x")?, &spelling(args)?, as_is, args.flag("tryLogical")?)
        }
    )
    .generic()
    .lacks("numerals")
    .help("Text as logical, integer or double, if it can be.", "type.convert(c(\"1\", \"2.5\"), as.is = TRUE)")
);
fn convert(r: &Interp, x: &Value, spelling: &Spelling, as_is: bool, try_logical: bool) -> Result {
    check_stack()?;
    if x.is_list() {
        let items = x.items().iter().map(|item| convert(r, item, spelling, as_is, try_logical));
        return Ok(items.collect::<Result>()?.with_attributes(x.attributes().clone()));
    }
    let texts = r.call("as.character", args![x])?;
    let texts: Vec<Text> =
        texts.strings().iter().map(|text| text.get().map_or(Text::NA, |text| spelling.text(text))).collect();
    let shape = x.attributes().filtered(|name| matches!(name, "dim" | "dimnames"));
    match spelling.simplest(&texts, try_logical) {
        Some(data) => Ok(Value::new(data, shape)),
        None if as_is => Ok(Value::new(Data::Text(texts), shape)),
        None => r.call("factor", args![texts]),
    }
}
