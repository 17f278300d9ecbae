//! `ftable`: a table of any number of dimensions as one matrix with nested labels.

use super::convert::as_table;
use super::margins::{chosen_dimensions, projection, sum_to_margin};
use super::tabulate::{tabulate, titled_variables};
use crate::eval::prelude::*;
use crate::format::{Justify, numbers, padded, width};
use crate::formula::{Frame, FrameOptions};

declare!(
    builtin("ftable", "..., exclude, dnn, row.vars = NULL, col.vars = NULL", ftable)
        .help("A table of many dimensions laid out flat.", "ftable(Titanic, row.vars = 1:2)"),
    builtin("as.table.ftable", "x, ...", |_, args| unflatten(args.value("x")?)),
    builtin("as.data.frame.ftable", "x, row.names = NULL, optional = FALSE, ...", |r, args| {
        r.call("as.data.frame", args![unflatten(args.value("x")?)?])
    }),
    builtin("format.ftable", "x, quote = TRUE, digits = getOption(\"digits\"), method, ...", |_, args| {
        let columns = layout(args.value("x")?, args.flag("quote")?, args.count("digits")?)?;
        Ok(Value::matrix(columns.concat(), columns[0].len(), columns.len()))
    })
    .lacks("method"),
    builtin(
        "write.ftable",
        "x, file = \"\", quote = TRUE, append = FALSE, digits = getOption(\"digits\")",
        |r, args| {
            let text = lines(&layout(args.value("x")?, args.flag("quote")?, args.count("digits")?)?);
            crate::packages::base::io::write_text(r, args.value("file")?, &text, args.flag("append")?)?;
            args.take("x")
        }
    )
    .invisible()
    .help("Writes a flat table as text.", "write.ftable(ftable(Titanic))"),
    builtin("print.ftable", "x, digits = getOption(\"digits\"), method, ...", |r, args| {
        r.write(lines(&layout(args.value("x")?, false, args.count("digits")?)?));
        args.take("x")
    })
    .lacks("method")
    .invisible(),
);

fn ftable(r: &Interp, args: &mut Args) -> Result {
    let excluded = args.given("exclude").map(Value::texts).transpose()?;
    let use_na = if excluded.as_ref().is_some_and(|excluded| !excluded.contains(&Text::NA)) { "ifany" } else { "no" };
    let table_of = |arguments: &[Arg]| match arguments {
        [only] if only.value.inherits("ftable") => unflatten(&only.value),
        [only] if only.value.dim().is_some() => as_table(&only.value),
        _ => tabulate(r, &titled_variables(arguments, args.given("dnn"), 1)?, excluded.as_deref(), use_na),
    };
    let (formulas, others): (Vec<Arg>, Vec<Arg>) =
        args.dots().iter().cloned().partition(|arg| arg.value.inherits("formula"));
    let Some(formula) = formulas.first().map(|arg| &arg.value) else {
        return flatten(&table_of(&others)?, args.optional("row.vars")?, args.optional("col.vars")?);
    };
    // columns ~ rows
    let Some([left, right]) = formula.call_args("~") else {
        bail!("'formula' must have both left and right hand sides")
    };
    let named = |side: &Tagged| {
        r.call("all.vars", args![&side.value]).map(|names| Some(names).filter(|names| names.as_str() != Some(".")))
    };
    let table = match others.first().map(|data| &data.value) {
        Some(data) if data.dim().is_some() => table_of(&others[..1])?,
        data => {
            let all = Value::call("~", [Value::call("+", [right.value.clone(), left.value.clone()])]);
            let options = FrameOptions { data: data.into(), ..FrameOptions::default() };
            table_of(&[Arg::new(
                Frame::build(r, &all.with_attributes(formula.attributes().clone()), &options)?.to_value(),
            )])?
        }
    };
    flatten(&table, named(right)?.as_ref(), named(left)?.as_ref())
}

/// The order of the dimensions in the flat matrix's cells, where the last of the rows varies fastest.
fn storage_order(rows: &[usize], columns: &[usize]) -> Vec<usize> {
    rows.iter().rev().chain(columns.iter().rev()).copied().collect()
}

fn flatten(table: &Value, rows: Option<&Value>, columns: Option<&Value>) -> Result {
    let dim = table.dim().unwrap_or_default();
    let rest = |taken: Vec<usize>| ((0..dim.len()).filter(|at| !taken.contains(at)).collect::<Vec<_>>(), taken);
    let (rows, columns) = match (rows, columns) {
        (Some(rows), Some(columns)) => (chosen_dimensions(table, rows)?, chosen_dimensions(table, columns)?),
        (Some(rows), None) => {
            let (columns, rows) = rest(chosen_dimensions(table, rows)?);
            (rows, columns)
        }
        (None, Some(columns)) => rest(chosen_dimensions(table, columns)?),
        (None, None) => rest(vec![dim.len() - 1]),
    };
    let cells = sum_to_margin(table, &storage_order(&rows, &columns))?.without_attributes();
    let size = |chosen: &[usize]| chosen.iter().map(|&at| dim[at]).product();
    let matrix = Value::matrix(cells, size(&rows), size(&columns)).with_class("ftable");
    let labels = |chosen: Vec<usize>| table.attr("dimnames").map(|all| all.select(&chosen.into()));
    Ok(matrix.with_attr("row.vars", labels(rows)).with_attr("col.vars", labels(columns)))
}

/// The variables of the rows and of the columns, checked against the cells.
fn variables(flat: &Value) -> Result<(Value, Value)> {
    let (rows, columns) = (Value::from(flat.attr("row.vars")), Value::from(flat.attr("col.vars")));
    let size = |variables: &Value| variables.items().iter().map(Value::len).product::<usize>();
    if flat.matrix_dim() != Some((size(&rows), size(&columns))) {
        bail!("'x' must be an \"ftable\" object");
    }
    Ok((rows, columns))
}

fn unflatten(flat: &Value) -> Result {
    let (rows, columns) = variables(flat)?;
    let count = rows.len();
    let dimnames = crate::value::concatenate(&[rows, columns])?;
    let (dim, all): (Vec<usize>, Vec<usize>) = dimnames.items().iter().map(Value::len).zip(0_usize..).unzip();
    let places = projection(&dim, &storage_order(&all[..count], &all[count..]))?;
    Ok(flat.select(&places.into()).with_dim(&dim).with_attr("dimnames", dimnames).with_class("table"))
}

/// For each variable, its label at each of the nested positions; blank where it stays the same.
fn nested_labels(variables: &Value, count: usize, show: &dyn Fn(&str) -> String) -> Vec<Vec<String>> {
    let mut run = count;
    let labels = |levels: &Value| {
        run /= levels.len().max(1);
        let label = |at: usize| {
            if at.is_multiple_of(run) { show(&levels.label_at(at / run % levels.len())) } else { String::new() }
        };
        (0..count).map(label).collect()
    };
    variables.items().iter().map(labels).collect()
}

/// The printed columns, each padded to one width.
fn layout(flat: &Value, quote: bool, digits: usize) -> Result<Vec<Vec<String>>> {
    let (rows, columns) = variables(flat)?;
    let show = |text: &str| if quote { format!("\"{text}\"") } else { text.to_string() };
    let aligned = |cells: Vec<String>, justify: Justify| {
        let widest = cells.iter().map(|cell| width(cell)).max().unwrap_or(0);
        cells.iter().map(|cell| padded(cell, widest, justify)).collect::<Vec<_>>()
    };
    let blanks = |count: usize| vec![String::new(); count];
    let mut printed = Vec::new();
    for ((title, _), labels) in rows.named_items().zip(nested_labels(&rows, flat.nrow(), &show)) {
        printed.push(aligned([blanks(columns.len()), vec![show(title)], labels].concat(), Justify::Left));
    }
    let titles = columns.named_items().map(|(title, _)| show(title)).collect();
    printed.push(aligned([titles, blanks(flat.nrow() + 1)].concat(), Justify::Left));
    let (headings, cells) = (nested_labels(&columns, flat.ncol(), &show), numbers(&flat.reals()?, digits));
    for (at, cells) in cells.chunks(flat.nrow().max(1)).enumerate() {
        let heading = headings.iter().map(|labels| labels[at].clone()).collect();
        printed.push(aligned([heading, blanks(1), cells.to_vec()].concat(), Justify::Right));
    }
    Ok(printed)
}

fn lines(columns: &[Vec<String>]) -> String {
    let line = |at: usize| columns.iter().map(|column| column[at].as_str()).collect::<Vec<_>>().join(" ") + "\n";
    (0..columns.first().map_or(0, Vec::len)).map(line).collect()
}
