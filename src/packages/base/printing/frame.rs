//! Formatting and printing data frames.

use super::with_first;
use crate::eval::prelude::*;
use crate::format::plural;

/// Formats each column, and spreads those that are matrices or data frames over several.
fn formatted_columns(r: &Interp, frame: &Value, options: &[Arg]) -> Result<Vec<(Text, Vec<Text>)>> {
    let (rows, mut columns, mut options) = (frame.nrow(), Vec::new(), options.to_vec());
    if options.iter().all(|option| option.label() != "justify") {
        options.push(Arg::named("justify", "none"));
    }
    for (at, (name, column)) in frame.named_items().enumerate() {
        let formatted = r.call("format", with_first(column, &options))?;
        if !formatted.is_data_frame() && formatted.dim().is_none_or(|dim| dim.len() < 2) {
            let mut cells = formatted.texts()?.into_owned();
            if cells.len() != rows {
                warn("corrupt data frame: columns will be truncated or padded with NAs");
                cells.resize(rows, Text::NA);
            }
            columns.push((frame.names().and_then(|names| names.get(at)).cloned().unwrap_or_default(), cells));
            continue;
        }
        let parts: Vec<Vec<Text>> = match formatted.is_data_frame() {
            true => formatted.items().iter().map(|part| part.strings().to_vec()).collect(),
            false => formatted.texts()?.chunks(rows.max(1)).map(<[Text]>::to_vec).collect(),
        };
        let (names, count) = (formatted.column_names().filter(|names| names.len() == parts.len()), parts.len());
        for (at, mut cells) in parts.into_iter().enumerate() {
            let heading = match names.as_ref().map(|names| names.label_at(at)).filter(|own| !own.is_empty()) {
                own if count == 1 => own.unwrap_or(name.into()),
                own => format!("{name}.{}", own.unwrap_or((at + 1).into())).into(),
            };
            cells.resize(rows, Text::NA);
            columns.push((heading, cells));
        }
    }
    Ok(columns)
}

declare!(builtin("format.data.frame", "x, ...", format_data_frame));
fn format_data_frame(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let columns = formatted_columns(r, x, args.dots())?.into_iter();
    let record: Record = columns.map(|(name, cells)| (name, Value::from(cells).with_class("AsIs"))).collect();
    Ok(record.class("data.frame").with_attr("row.names", x.row_names()))
}

declare!(
    builtin(
        "print.data.frame",
        "x, ..., digits = NULL, quote = FALSE, right = TRUE, row.names = TRUE, max = NULL",
        print_data_frame
    )
    .invisible()
);
fn print_data_frame(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let rows = x.attr("row.names").map_or(0, Value::len);
    let mut passed = args.dots().to_vec();
    if x.is_empty() {
        outln!(r, "data frame with 0 columns and {rows} row{}", plural(rows));
    } else if rows == 0 {
        r.print_with(&x.names_value().into(), &r.style().unquoted())?;
        r.write("<0 rows> (or 0-length row.names)\n");
    } else {
        let most = args.optional("max")?.and_then(Value::as_real).map_or(r.style().max, |max| max as usize);
        let shown = rows.min(most / x.len());
        let mut head = x.clone().with_class("data.frame");
        if shown < rows {
            head = r.call("[", args![head, Value::range(1, shown), Value::Missing, "drop" => false])?;
        }
        let options = args!["digits" => args.value("digits")?, "na.encode" => false];
        let (names, columns): (Vec<_>, Vec<_>) = formatted_columns(r, &head, &options)?.into_iter().unzip();
        let labels = match args.value("row.names")? {
            flag if flag.is_true() => head.row_names().into(),
            flag if flag.is_false() => Value::from(vec![""; shown]),
            labels if labels.len() == rows => labels.texts()?[..shown].into(),
            _ => bail!("'row.names' must be TRUE, FALSE or one name for each row"),
        };
        let cells = Value::matrix(columns.concat(), shown, names.len()).with_dimnames(labels, names);
        passed.extend(args!["quote" => args.flag("quote")?, "right" => args.flag("right")?, "max" => cells.len()]);
        r.call_default("print", with_first(cells, &passed))?;
        if shown < rows {
            outln!(
                r,
                " [ reached 'max' / getOption(\"max.print\") -- omitted {} row{} ]",
                rows - shown,
                plural(rows - shown)
            );
        }
    }
    args.take("x")
}
