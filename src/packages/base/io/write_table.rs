//! `write.table` and its family.

use std::borrow::Cow;

use super::streams::Stream;
use crate::eval::prelude::*;
use crate::files::expand_home;
use crate::files::table::{Cells, Style};

declare!(
    builtin(
        "write.table",
        r#"x, file = "", append = FALSE, quote = TRUE, sep = " ", eol = "\n", na = "NA", dec = ".", row.names = TRUE,
        col.names = TRUE, qmethod = c("escape", "double"), fileEncoding = """#,
        write_table
    )
    .invisible()
    .help("Writes a data frame or matrix as text.", "write.table(head(cars, 2), quote = FALSE)"),
    builtin(
        "write.csv",
        r#"x, file = "", append, quote = TRUE, sep, eol = "\n", na = "NA", dec, row.names = TRUE, col.names, qmethod,
        fileEncoding = """#,
        write_csv
    )
    .also("write.csv2")
    .invisible()
    .help(
        "Writes a table with commas, or as write.csv2 with semicolons and decimal commas.",
        "write.csv(head(cars, 2), row.names = FALSE)"
    ),
);
fn write_table(r: &Interp, args: &mut Args) -> Result {
    let inner_quote = if args.choice("qmethod")? == "double" { "\"\"" } else { "\\\"" };
    let (line_end, missing) = (args.text("eol")?, args.text("na")?);
    let style = Style { separator: args.text("sep")?, line_end, missing, decimal: args.text("dec")?, inner_quote };
    write(r, args, &style, args.value("col.names")?, args.flag("append")?)
}

fn write_csv(r: &Interp, args: &mut Args) -> Result {
    for fixed in ["col.names", "sep", "dec", "qmethod"].iter().filter(|name| args.has(name)) {
        warn(format!("attempt to set '{fixed}' ignored"));
    }
    // R ignores this too, and so overwrites the rows that were to be added to.
    let has_rows = |file| expand_home(file).metadata().is_ok_and(|about| about.len() > 0);
    if args.has("append") && args.flag("append")? && args.text("file").is_ok_and(has_rows) {
        let hint = "use write.table(x, file, sep = \",\", append = TRUE, col.names = FALSE)";
        return Err(Error::new(format!("{}() cannot append", args.name())).with_hint(hint.to_string()));
    }
    let (separator, decimal) = if args.name() == "write.csv2" { (";", ",") } else { (",", ".") };
    let style =
        Style { separator, line_end: args.text("eol")?, missing: args.text("na")?, decimal, inner_quote: "\"\"" };
    write(r, args, &style, &if args.value("row.names")?.is_false() { true.into() } else { Value::NA }, false)
}

fn write(r: &Interp, args: &Args, style: &Style, column_names: &Value, append: bool) -> Result {
    let x = args.value("x")?;
    let x = if x.is_data_frame() || x.is_matrix() {
        x.clone()
    } else {
        r.call("data.frame", [Arg::new(x).written_as(Value::symbol("x"))])?
    };
    let (rows, quote) = (x.nrow(), args.value("quote")?);
    let quotes_names = !quote.is_false() && !quote.is_empty();
    let row_names = match args.value("row.names")? {
        names if names.is_text() && names.len() == rows => Some(names.clone()),
        flag if flag.is_false() => None,
        flag if flag.is_true() => Some(x.row_names().unwrap_or_else(|| Value::range(1, rows))),
        _ => bail!("invalid 'row.names' specification"),
    };
    let mut blocks = Vec::new();
    collect_blocks(r, &x, None, &mut blocks)?;

    let mut columns = Vec::new();
    if let Some(names) = &row_names {
        columns.push(Cells::Texts { texts: names.texts()?, quoted: quotes_names });
    }
    let (chosen, mut names) = (if quote.is_numeric() { Some(quote.integers()?) } else { None }, Vec::new());
    for block in &blocks {
        for (at, name) in block.names.iter().enumerate() {
            names.push(name.clone());
            let quoted =
                chosen.as_ref().map_or(quotes_names && block.is_text, |chosen| chosen.contains(&(names.len() as i32)));
            columns.push(cells(&block.values, at, rows, quoted));
        }
    }

    let header = match column_names {
        given if given.is_text() && given.len() == names.len() => Some(given.strings().to_vec()),
        flag if flag.is_true() => Some(names),
        flag if flag.is_false() => None,
        flag if flag.type_of() != Type::Logical => bail!("invalid 'col.names' specification"),
        _ if row_names.is_none() => bail!("'col.names = NA' makes no sense when 'row.names = FALSE'"),
        _ => Some([vec![Text::EMPTY], names].concat()),
    };
    if append && header.is_some() {
        warn("appending column names to file");
    }
    let (header, body) = (header.map(|names| style.header(&names, quotes_names)), style.rows(&columns, rows));
    let mut texts = header.map(Ok).into_iter().chain(body);
    match Stream::encoded(r, args)? {
        Stream::Other(connection) => connection.borrow_mut().write_texts(&mut texts, append)?,
        console => texts.try_for_each(|text| console.write(r, &text?, append))?,
    }
    Ok(Value::Null)
}

/// Columns that lie in one vector of logicals, numbers or strings.
struct Block {
    names: Vec<Text>,
    values: Value,
    /// It was text or a factor, rather than something that is only written as text.
    is_text: bool,
}

/// Flattens a table. The columns of a matrix or data frame within it are named `outer.inner`.
fn collect_blocks(r: &Interp, x: &Value, outer: Option<&str>, blocks: &mut Vec<Block>) -> Result<()> {
    check_stack()?;
    let inner = x.column_names();
    let name = |at: usize| -> Text {
        match (outer, inner.as_ref().and_then(|names| names.strings().get(at))) {
            (Some(outer), _) if x.ncol() == 1 => outer.into(),
            (Some(outer), Some(inner)) => format!("{outer}.{inner}").into(),
            (Some(outer), None) => format!("{outer}.{}", at + 1).into(),
            (None, inner) => inner.cloned().unwrap_or_else(|| format!("V{}", at + 1).into()),
        }
    };
    if x.is_data_frame() {
        return x
            .items()
            .iter()
            .enumerate()
            .try_for_each(|(at, column)| collect_blocks(r, column, Some(&name(at)), blocks));
    } else if !x.is_atomic() && x.items().iter().any(|item| item.len() != 1) && !x.inherits("POSIXlt") {
        bail!("unimplemented type 'list' in 'EncodeElement'");
    }
    let is_plain = x.type_of().is_number() && (!x.is_object() || x.is_matrix());
    let values = if is_plain || x.is_text() { x.clone() } else { r.call("as.character", args![x])? };
    blocks.push(Block { names: (0..x.ncol()).map(name).collect(), values, is_text: x.is_text() || x.is_factor() });
    Ok(())
}

fn cells(values: &Value, column: usize, rows: usize, quoted: bool) -> Cells<'_> {
    let start = (column * rows).min(values.len());
    match values.view() {
        View::Logical(flags) => Cells::Flags(&flags[start..]),
        View::Integer(numbers) => Cells::Integers(&numbers[start..]),
        View::Real(numbers) => Cells::Reals(&numbers[start..]),
        _ => Cells::Texts { texts: Cow::Borrowed(values.strings().get(start..).unwrap_or_default()), quoted },
    }
}
