//! `read.ftable`: a flat table from the text that `write.ftable` writes, or that people type in its likeness.

use crate::eval::prelude::*;
use crate::packages::base::io::read_text;

declare!(
    builtin("read.ftable", r#"file, sep = "", quote = "\"", row.var.names, col.vars, skip = 0"#, read_flat)
        .help("Reads a flat table.", "read.ftable(textConnection('Sex\\nHair M F\\nBlack 1 2\\nRed 5 6'))")
);

fn read_flat(r: &Interp, args: &mut Args) -> Result {
    let (sep, quote) = (args.value("sep")?, args.value("quote")?);
    let fields = |line: &str| {
        let options = args!["text" => line, "what" => "", "sep" => sep, "quote" => quote, "quiet" => true];
        Ok(r.call("scan", options)?.strings().iter().filter(|field| !field.is_empty()).cloned().collect())
    };
    let text = read_text(r, args.value("file")?)?;
    let lines = text.lines().skip(args.count("skip")?).filter(|line| !line.trim().is_empty());
    let lines = lines.map(fields).collect::<Result<Vec<Vec<Text>>>>()?;
    let (titles, columns, body) = match args.given("col.vars") {
        Some(columns) => (args.texts("row.var.names")?.into_owned(), columns.clone(), &lines[..]),
        None => header(&lines)?,
    };
    let width = columns.items().iter().map(Value::len).fold(1, usize::saturating_mul);
    let (mut levels, mut cells) = (vec![Vec::new(); titles.len()], Vec::new());
    for line in body {
        // A label is left out where it is that of the line above, so those that are there belong to the last variables.
        let Some(labels) = line.len().checked_sub(width).filter(|&labels| labels <= titles.len()) else {
            bail!("each row of the flat table needs {width} counts after its labels");
        };
        levels[titles.len() - labels..].iter_mut().zip(line).for_each(|(seen, label)| seen.push(label.clone()));
        cells.extend_from_slice(&line[labels..]);
    }
    let rows = titles.into_iter().zip(levels).map(|(title, seen)| (title, distinct(seen))).collect::<Record>().build();
    if rows.items().iter().map(Value::len).fold(1, usize::saturating_mul) != body.len() {
        bail!("the flat table needs one row for each combination of labels");
    }
    let cells = r.call("t", args![Value::matrix(Value::from(cells).coerce(Type::Real)?, width, body.len())])?;
    Ok(cells.with_attr("row.vars", rows).with_attr("col.vars", columns).with_class("ftable"))
}

fn distinct(labels: Vec<Text>) -> Value {
    crate::value::unique(&labels.into())
}

type Lines = [Vec<Text>];

/// The names of the row variables, the column variables with their levels, and the lines that follow.
fn header(lines: &Lines) -> Result<(Vec<Text>, Value, &Lines)> {
    let longest = lines.iter().map(Vec::len).max().unwrap_or(0);
    let is_count = |field: &Text| field.is_na() || field.parse::<f64>().is_ok();
    // The first row of counts has every label, so no line is longer.
    let first_row = (2..lines.len()).find(|&at| lines[at].len() == longest && lines[at].last().is_some_and(is_count));
    let Some((head, body)) = first_row.map(|at| lines.split_at(at)) else {
        bail!("cannot find the flat table's header")
    };
    match head {
        [title, names] if title.len() == 1 => {
            let labels = body[0].iter().rposition(|field| !is_count(field)).map_or(1, |last| last + 1);
            let (titles, levels) = names.split_at(labels.min(names.len()));
            Ok((titles.to_vec(), Record::new().with(&title[0], levels).build(), body))
        }
        _ => {
            let variable =
                |line: &Vec<Text>| line.split_first().map(|(title, labels)| (title.clone(), distinct(labels.to_vec())));
            let columns: Record = head[..head.len() - 1].iter().filter_map(variable).collect();
            Ok((head[head.len() - 1].clone(), columns.build(), body))
        }
    }
}
