//! readxl: spreadsheets as data frames.

use super::base::io::read_bytes;
use crate::eval::did_you_mean;
use crate::eval::prelude::*;
use crate::files::sheet::{Kind, Sheet, Workbook, parse_range};
use crate::files::table::why_text;
use crate::format::make_names;

declare!(
    builtin("excel_sheets", "path", |r, args| {
        read_bytes(r, args.value("path")?, |bytes| Ok(Workbook::new(bytes)?.sheet_names().into()))
    })
    .help("The names of a spreadsheet's sheets.", "if (file.exists(\"trial.xlsx\")) excel_sheets(\"trial.xlsx\")"),
    builtin(
        "read_excel",
        r#"path, sheet = NULL, range = NULL, col_names = TRUE, col_types = NULL, na = "", trim_ws = TRUE, skip = 0,
        n_max = Inf, guess_max, progress, .name_repair = "unique""#,
        read_excel
    )
    .also("read_xlsx read_xls")
    .help("Reads one sheet as a data frame.", "if (file.exists(\"trial.xlsx\")) read_excel(\"trial.xlsx\", sheet = 1)"),
);
fn read_excel(r: &Interp, args: &mut Args) -> Result {
    let range = args.optional("range")?.map(|_| args.text("range")).transpose()?;
    let (sheet_in_range, range) = match range.and_then(|range| range.rsplit_once('!')) {
        Some((sheet, cells)) => (Some(Value::from(sheet.trim_matches('\''))), Some(cells)),
        None => (None, range),
    };
    let choice = sheet_in_range.or(args.optional("sheet")?.cloned()).unwrap_or(1.into());
    let (missing, trim) = (args.texts("na")?.into_owned(), args.flag("trim_ws")?);
    let (sheet, sheet_names) = read_bytes(r, args.value("path")?, |bytes| {
        let mut workbook = Workbook::new(bytes)?;
        let names = workbook.sheet_names();
        Ok((workbook.sheet(sheet_name(&names, &choice)?, missing, trim)?, names))
    })?;

    let has_header = args.value("col_names")?.is_true();
    let (rows, columns) = match range {
        Some(range) => parse_range(range).map(|(rows, columns)| (rows.collect(), columns))?,
        None => {
            let rows = table_rows(r, args, &sheet, has_header)?;
            let columns = sheet.columns_of(&rows);
            (rows, columns)
        }
    };
    if columns.len() <= 1 && sheet_names.len() > 1 && !args.has("sheet") && range.is_none() {
        r.note(format!("the first sheet looks like a cover; 'sheet' chooses among {}.", sheet_names.join(", ")));
    }
    check_length::<Text>(rows.len() as f64 * columns.len() as f64)?;
    let (header, body) = rows.split_at(usize::from(has_header).min(rows.len()));
    let types = column_types(args, columns.len())?;
    let kept: Vec<_> = columns.clone().zip(types).filter(|(_, kind)| kind != "skip").collect();
    let given = args.value("col_names")?.strings();
    if !given.is_empty() && given.len() != columns.len() && given.len() != kept.len() {
        bail!("the sheet has {} columns, but `col_names` has length {}", kept.len(), given.len());
    }
    let name = |(at, &(column, _)): (usize, &(u32, Text))| match header {
        [row] => sheet.text(*row, column).as_ref().into(),
        _ if given.len() == columns.len() => given[(column - columns.start) as usize].clone(),
        _ => given.get(at).cloned().unwrap_or_default(),
    };
    let mut table = Record::new();
    for (name, (column, kind)) in repaired(args, kept.iter().enumerate().map(name).collect())?.into_iter().zip(&kept) {
        let values = sheet.column(body, *column, kind_named(kind)?)?;
        if let Some(cause) =
            why_text(values.strings(), b'.').or_else(|| typed_date(&values)).filter(|_| kind == "guess")
        {
            r.note(format!("column '{name}' is text because {cause}."));
        }
        table.push(name, values);
    }
    Ok(table.data_frame())
}

/// Dates that were typed as text: only the user knows the order of day and month.
fn typed_date(column: &Value) -> Option<String> {
    let first = column.strings().iter().find_map(Text::get)?;
    let parts: Vec<&str> = first.split(['/', '.', '-', ' ']).collect();
    let is_digits = |part: &str| (1..=4).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    matches!(parts[..], [start, _, end] if is_digits(start) && is_digits(end))
        .then(|| format!("its dates, such as {first:?}, are not date cells: as.Date(x, format) converts them"))
}

fn sheet_name<'a>(names: &'a [String], choice: &Value) -> Result<&'a String> {
    let found = match choice.as_str() {
        Some(wanted) => names.iter().find(|name| *name == wanted),
        None => choice.as_real().and_then(|number| names.get((number as usize).checked_sub(1)?)),
    };
    found.ok_or_else(|| {
        let near = choice.as_str().and_then(|wanted| did_you_mean(wanted, names.iter().map(String::as_str)));
        let hint = near.unwrap_or_else(|| format!("the sheets are: {}", names.join(", ")));
        Error::new(format!("Sheet {} not found", choice.deparsed())).with_hint(hint)
    })
}

/// The header and the rows below it, without a title or empty rows.
fn table_rows(r: &Interp, args: &Args, sheet: &Sheet, has_header: bool) -> Result<Vec<u32>> {
    let mut rows = sheet.rows_from(args.count("skip")?.try_into().unwrap_or(u32::MAX));
    let title_rows = if has_header && !args.has("skip") { sheet.title_rows(&rows) } else { 0 };
    if title_rows > 0 {
        r.note(format!("the header is in row {} of the sheet; yhat skipped the title above it.", rows[title_rows] + 1));
    }
    rows.drain(..title_rows);
    rows.truncate((args.real("n_max")? as usize).saturating_add(has_header.into()));
    Ok(rows)
}

fn column_types(args: &Args, columns: usize) -> Result<Vec<Text>> {
    match &*args.texts("col_types")? {
        [] => Ok(vec!["guess".into(); columns]),
        [all] => Ok(vec![all.clone(); columns]),
        each if each.len() == columns => Ok(each.to_vec()),
        each => bail!("the sheet has {columns} columns, but `col_types` has length {}", each.len()),
    }
}

fn kind_named(name: &str) -> Result<Option<Kind>> {
    Ok(Some(match name {
        "guess" => return Ok(None),
        "logical" => Kind::Logical,
        "date" => Kind::Date,
        "numeric" => Kind::Numeric,
        "text" => Kind::Text,
        _ => bail!(
            "`col_types` must be \"skip\", \"guess\", \"logical\", \"numeric\", \"date\" or \"text\", not \"{name}\""
        ),
    }))
}

/// Empty and repeated names get their position, as in `x...3`.
fn repaired(args: &Args, names: Vec<Text>) -> Result<Vec<Text>> {
    let repeated = crate::value::Groups::of(&names.clone().into());
    let (later, earlier) = (repeated.duplicated(false), repeated.duplicated(true));
    let numbered = |(at, name): (usize, &Text)| {
        if name.is_empty() || later[at] || earlier[at] { format!("{name}...{}", at + 1).into() } else { name.clone() }
    };
    let unique: Vec<Text> = names.iter().enumerate().map(numbered).collect();
    Ok(match args.choice_of(".name_repair", &["unique", "unique_quiet", "minimal", "universal"])? {
        "minimal" => names,
        "universal" => make_names(&unique, true),
        _ => unique,
    })
}
