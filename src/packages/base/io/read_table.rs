//! `read.table` and its family.

use super::lines::{limit, split_lines};
use super::scan::{dialect, spelling};
use super::streams::{Stream, until_blank};
use crate::eval::prelude::*;
use crate::files::table::{Layout, Reading, Request, RowRules, Spelling, skip_lines, why_text};
use crate::format::make_names;
use crate::value::Groups;

/// A reader whose leading formals are these; the rest are common to all.
macro_rules! reader {
    ($name:literal, $leading:literal, $summary:literal, $example:literal) => {
        builtin(
            $name,
            concat!(
                $leading,
                r#", numerals, row.names, col.names, as.is = !stringsAsFactors, tryLogical = TRUE, na.strings = "NA",
                colClasses = NA, nrows = -1, skip = 0, check.names = TRUE, strip.white = FALSE, blank.lines.skip = TRUE,
                allowEscapes, flush = FALSE, stringsAsFactors = FALSE, fileEncoding = "", encoding = "unknown", text,
                skipNul = FALSE"#
            ),
            read_table,
        )
        .lacks("numerals allowEscapes")
        .help($summary, $example)
    };
}

declare!(
    reader!(
        "read.table",
        r##"file, header = FALSE, sep = "", quote = "\"'", dec = ".", fill = !blank.lines.skip, comment.char = "#""##,
        "Reads a table whose fields are separated by spaces.",
        r#"read.table(text = "dose gain\n1 2.5\n2 4", header = TRUE)"#
    ),
    reader!(
        "read.csv",
        r#"file, header = TRUE, sep = ",", quote = "\"", dec = ".", fill = TRUE, comment.char = """#,
        "Reads a table whose fields are separated by commas.",
        r#"read.csv(text = "dose,gain\n1,2.5\n2,4")"#
    ),
    reader!(
        "read.csv2",
        r#"file, header = TRUE, sep = ";", quote = "\"", dec = ",", fill = TRUE, comment.char = """#,
        "Reads a table with semicolons and decimal commas.",
        r#"read.csv2(text = "dose;gain\n1;2,5\n2;4")"#
    ),
    reader!(
        "read.delim",
        r#"file, header = TRUE, sep = "\t", quote = "\"", dec = ".", fill = TRUE, comment.char = """#,
        "Reads a table whose fields are separated by tabs.",
        r#"read.delim(text = "dose\tgain\n1\t2.5\n2\t4")"#
    ),
    reader!(
        "read.delim2",
        r#"file, header = TRUE, sep = "\t", quote = "\"", dec = ",", fill = TRUE, comment.char = """#,
        "Reads a table with tabs and decimal commas.",
        r#"read.delim2(text = "dose\tgain\n1\t2,5\n2\t4")"#
    ),
);
fn read_table(r: &Interp, args: &mut Args) -> Result {
    let stream = Stream::input(r, args)?;
    // Defaults may run R code, which must not find the connection in use.
    let request = request(args)?;
    let above = request.skip.unwrap_or(0).saturating_add(request.header.unwrap_or(false).into());
    let connection = stream.readable(r, until_blank(request.most_rows.saturating_add(above)));
    let source = connection.borrow().description.clone();
    let table = connection.borrow_mut().read_text(|text| {
        refuse_other_formats(text, &source)?;
        if memchr::memchr(0, text.as_bytes()).is_some() {
            return Ok((Table::read(args, &text.replace('\0', ""), &request)?.0, text.len()));
        }
        Table::read(args, text, &request)
    })?;
    if !table.layout.departures.is_empty() {
        r.note(format!("'{source}' has {}.", table.layout.departures.join(" and ")));
    }
    table.into_data_frame(r, args)
}

fn request(args: &Args) -> Result<Request> {
    Ok(Request {
        dialect: dialect(args, args.flag("strip.white")?)?,
        spelling: spelling(args)?,
        separator_given: args.has("sep"),
        decimal_given: args.has("dec"),
        skip: args.has("skip").then(|| args.count("skip")).transpose()?,
        header: (args.has("header") || args.name() != "read.table").then(|| args.flag("header")).transpose()?,
        most_rows: Some(limit(args, "nrows")?).filter(|&most| most > 0).unwrap_or(usize::MAX),
    })
}

fn refuse_other_formats(text: &str, source: &str) -> Result<()> {
    let start: String = text.trim_start().chars().take(300).collect();
    let (format, reader) = match start.as_str() {
        start if start.starts_with("PK\u{3}\u{4}") => {
            ("a spreadsheet or zip archive", "readxl::read_excel() or unzip()")
        }
        start if start.starts_with("RDX") && start.contains('\0') => ("a saved workspace", "load()"),
        start if start.starts_with("X\n\0") => ("a saved object", "readRDS()"),
        start if start.contains("\0\0\0\0\0\0\0\0") && start.contains(['\u{1}', '\u{11}']) => {
            ("a binary file", "the reader for its format")
        }
        start if start.to_lowercase().starts_with("<!doctype html") => ("a web page", "the address of the raw file"),
        _ => return Ok(()),
    };
    Err(Error::new(format!("'{source}' is {format}, not a table of text")).with_hint(format!("use {reader}")))
}

/// A table as it was read, before its columns get their classes.
struct Table {
    layout: Layout,
    names: Vec<Text>,
    /// From `colClasses`; `NA` leaves it to the values.
    classes: Vec<Text>,
    columns: Vec<Data>,
    rows: usize,
}

impl Table {
    fn read(args: &Args, text: &str, request: &Request) -> Result<(Table, usize)> {
        let mut layout = Layout::survey(text, request)?;
        let (fill, flush, skip_empty) = (args.flag("fill")?, args.flag("flush")?, args.flag("blank.lines.skip")?);
        let rules = RowRules { most_rows: request.most_rows, fill, flush, skip_empty };
        let may_widen = fill && !flush && layout.header.is_none() && !args.has("col.names");
        let attempt = |layout: &Layout| {
            let names = column_names(args, layout)?;
            let classes = column_classes(args, &names)?;
            let reading = |(at, class): (usize, &Text)| match class.get() {
                Some("NULL") => Reading::Skip,
                None | Some("numeric" | "double" | "integer") if at > 0 || !layout.has_row_names => Reading::Guess,
                _ => Reading::Text,
            };
            let read = layout.read(text, &classes.iter().enumerate().map(reading).collect::<Vec<_>>(), &rules)?;
            Ok::<_, Error>((names, classes, read))
        };
        let mut outcome = attempt(&layout);
        // Without a header, nothing says that a long row is wrong.
        if may_widen && outcome.as_ref().is_err_and(|error| error.fault().is_some()) {
            layout.width = layout.widest_row(text).max(layout.width);
            outcome = attempt(&layout);
        }
        let (names, classes, read) = outcome?;
        Ok((Table { layout, names, classes, columns: read.columns, rows: read.rows }, read.end))
    }

    fn into_data_frame(self, r: &Interp, args: &Args) -> Result {
        let (spelling, as_is) = (&self.layout.spelling, kept_as_text(args, &self.names)?);
        let mut columns = Vec::new();
        for (at, (data, class)) in self.columns.into_iter().zip(&self.classes).enumerate() {
            let column = match (data, class.get()) {
                (_, Some("NULL")) => continue,
                (data, Some(class)) => with_class(r, data, class, spelling)?,
                (Data::Text(texts), None) if at > 0 || !self.layout.has_row_names => {
                    match spelling.simplest(&texts, args.flag("tryLogical")?) {
                        Some(data) => data.into(),
                        None if let Some(numbers) = spelling.grouped_numbers(&texts) => {
                            r.note(format!(
                                "column '{}' has marks between its thousands; reading it as numbers.",
                                self.names[at]
                            ));
                            numbers.into()
                        }
                        None => {
                            explain_text(r, &self.names[at], &texts, &self.layout);
                            if as_is[at] { texts.into() } else { r.call("factor", args![texts])? }
                        }
                    }
                }
                (data, None) => data.into(),
            };
            columns.push((self.names[at].clone(), column));
        }
        let row_names = take_row_names(r, args, &mut columns, self.layout.has_row_names)?;
        let mut table = columns.into_iter().collect::<Record>().class("data.frame");
        match row_names {
            Some(names) if names.len() != self.rows => bail!("invalid 'row.names' length"),
            Some(names) => table.set_attr_checked("row.names", names)?,
            None => table.set_attr("row.names", Value::automatic_row_names(self.rows)),
        }
        Ok(table)
    }
}

/// Says why a column that looks like numbers is text.
fn explain_text(r: &Interp, name: &str, texts: &[Text], layout: &Layout) {
    let Some(cause) = why_text(texts, layout.spelling.decimal) else { return };
    if layout.header.is_none() && layout.spelling.simplest(&texts[1..], false).is_some() {
        r.note("the first row has words above numbers; if it names the columns, give header = TRUE.");
    } else {
        r.note(format!("column '{name}' is text because {cause}."));
    }
}

fn column_names(args: &Args, layout: &Layout) -> Result<Vec<Text>> {
    let mut names = match (args.given("col.names"), &layout.header) {
        (Some(given), header) => {
            if header.as_ref().is_some_and(|header| header.len() != given.len()) {
                warn("header and 'col.names' are of different lengths");
            }
            if given.is_empty()
                || (given.len() + usize::from(layout.has_row_names) < layout.width && !args.flag("flush")?)
            {
                bail!("more columns than column names");
            }
            given.texts()?.into_owned()
        }
        (None, Some(header)) => header.clone(),
        (None, None) => (1..=layout.width).map(|number| format!("V{number}").into()).collect(),
    };
    if args.flag("check.names")? {
        names = make_names(&names, true);
    }
    if layout.has_row_names && names.len() < layout.width {
        names.insert(0, "row.names".into());
    }
    Ok(names)
}

fn column_classes(args: &Args, names: &[Text]) -> Result<Vec<Text>> {
    let (given, classes) = (args.value("colClasses")?, args.texts("colClasses")?);
    let Some(keys) = given.names() else {
        return Ok(classes.iter().cloned().cycle().chain(std::iter::repeat(Text::NA)).take(names.len()).collect());
    };
    if keys.iter().any(|key| !names.contains(key)) {
        warn("not all columns named in 'colClasses' exist");
    }
    Ok(names
        .iter()
        .map(|name| keys.iter().position(|key| key == name).map_or(Text::NA, |at| classes[at].clone()))
        .collect())
}

/// For each column, whether text stays text rather than becoming a factor.
fn kept_as_text(args: &Args, names: &[Text]) -> Result<Vec<bool>> {
    let as_is = args.value("as.is")?;
    Ok(match as_is.view() {
        View::Logical(flags) if !flags.is_empty() => {
            flags.iter().cycle().take(names.len()).map(|&flag| flag != 0).collect()
        }
        View::Text(kept) => names.iter().map(|name| kept.contains(name)).collect(),
        _ => {
            let kept = args.integers("as.is")?;
            (1..=names.len() as i32).map(|number| kept.contains(&number)).collect()
        }
    })
}

fn with_class(r: &Interp, data: Data, class: &str, spelling: &Spelling) -> Result {
    let basic = Type::from_mode(class).filter(|element| element.is_atomic());
    match (data, basic) {
        (Data::Text(texts), Some(element)) => Ok(spelling.parse_as(texts, element)?.into()),
        (Data::Real(numbers), Some(Type::Integer)) => {
            match numbers.iter().find(|&&x| !x.is_nan() && f64::from(x as i32) != x) {
                Some(fraction) => bail!("scan() expected 'an integer', got '{fraction}'"),
                None => Value::from(numbers).coerce(Type::Integer),
            }
        }
        (data, Some(element)) => Value::from(data).coerce(element),
        (data, None) => match class {
            "factor" => r.call("factor", args![data]),
            "Date" => r.call("as.Date", args![data]),
            "POSIXct" => r.call("as.POSIXct", args![data]),
            _ => bail!("no method or default for coercing \u{201c}character\u{201d} to \u{201c}{class}\u{201d}"),
        },
    }
}

/// The row names, if there are any; a column that holds them is taken out.
fn take_row_names(r: &Interp, args: &Args, columns: &mut Vec<(Text, Value)>, implicit: bool) -> Result<Option<Value>> {
    let position = match args.given("row.names") {
        None if implicit => Some(0),
        None | Some(Value::Null) => return Ok(None),
        Some(name) if name.len() == 1 && name.is_text() => {
            columns.iter().position(|(own, _)| name.as_str() == own.get())
        }
        Some(number) if number.len() == 1 && number.is_numeric() => args.count("row.names")?.checked_sub(1),
        Some(names) if names.is_text() || names.is_numeric() => return checked_row_names(r, names.clone()).map(Some),
        Some(_) => None,
    };
    match position.filter(|&at| at < columns.len()) {
        Some(at) => checked_row_names(r, columns.remove(at).1).map(Some),
        None => bail!("invalid 'row.names' specification"),
    }
}

fn checked_row_names(r: &Interp, names: Value) -> Result {
    let is_plain = matches!(names.type_of(), Type::Integer | Type::Text) && !names.is_object();
    let names = if is_plain { names } else { r.call("as.character", args![names])? };
    if let Some(at) = Groups::of(&names).duplicated(false).iter().position(|&again| again) {
        let hint = format!(
            "row {} repeats the name '{}'; row.names = NULL keeps them as a column",
            at + 1,
            names.label_at(at)
        );
        return Err(Error::new("duplicate 'row.names' are not allowed").with_hint(hint));
    } else if (0..names.len()).any(|at| names.view().is_na_at(at)) {
        bail!("missing values in 'row.names' are not allowed");
    }
    Ok(names)
}

declare!(
    builtin(
        "read.fwf",
        r#"file, widths, header = FALSE, sep = "\t", skip = 0L, row.names, col.names, n = -1L, buffersize,
        fileEncoding = "", ..."#,
        read_fixed_widths
    )
    .help(
        "Reads a table whose columns have fixed widths.",
        "read.fwf(textConnection(c(\"12345\", \"67890\")), c(2, 3))"
    )
);
fn read_fixed_widths(r: &Interp, args: &mut Args) -> Result {
    if args.value("widths")?.is_list() {
        bail!("records of several lines are not supported: 'widths' must be a vector");
    }
    let (widths, separator) = (args.integers("widths")?, args.text("sep")?);
    let (skip, most, has_header) = (args.count("skip")?, limit(args, "n")?, args.flag("header")?);
    let separated = |line: &str| {
        let mut rest = line.chars();
        let cut = |&width: &i32| {
            let field: String = rest.by_ref().take(width.unsigned_abs() as usize).collect();
            (width >= 0).then(|| if field.is_empty() { "NA".into() } else { field })
        };
        widths.iter().filter_map(cut).collect::<Vec<_>>().join(separator)
    };
    let lines: Value =
        Stream::encoded(r, args)?.readable(r, until_blank(usize::MAX)).borrow_mut().read_text(|text| {
            let end = skip_lines(text, skip.saturating_add(most).saturating_add(has_header.into()));
            let line =
                |(at, line): (usize, &str)| if has_header && at == 0 { line.to_string() } else { separated(line) };
            Ok((split_lines(&text[..end]).skip(skip).enumerate().map(line).collect(), end))
        })?;
    let mut passed = args!["text" => lines, "header" => has_header, "sep" => separator, "skip" => 0];
    passed.extend(["row.names", "col.names"].iter().filter_map(|name| Some(Arg::named(name, args.given(name)?))));
    passed.extend(args.dots().iter().cloned());
    r.call("read.table", passed)
}
