//! The summary of a data frame or matrix: its columns' summaries side by side.

use super::vectors::left_aligned;
use crate::eval::prelude::*;
use crate::format::width;
use crate::packages::base::frames::as_data_frame;

/// Columns are summarised in full, and rounded only as they are formatted.
const WORKING_DIGITS: i32 = 12;

declare!(
    builtin("summary.data.frame", "object, maxsum = 7L, digits = max(3L, getOption(\"digits\") - 3L), ...", summary)
        .also("summary.matrix")
);

/// One column of the printed summary.
struct Block {
    heading: String,
    lines: Vec<Text>,
    /// What fills the rows below a block that is shorter than others.
    filler: Text,
}

fn summary(r: &Interp, args: &mut Args) -> Result {
    let object = args.value("object")?;
    let frame = as_data_frame(
        r,
        &if object.is_data_frame() { object.clone() } else { object.clone().with_class(Value::Null) },
    )?;
    let (most, digits) = (args.value("maxsum")?, args.value("digits")?);
    let mut blocks = Vec::with_capacity(frame.len());
    for (name, column) in frame.named_items() {
        let mut arguments = vec![Arg::new(column), Arg::named("maxsum", most), Arg::named("digits", WORKING_DIGITS)];
        arguments.extend_from_slice(args.dots());
        let summary = r.call("summary", arguments)?;
        blocks.push(if summary.is_matrix() {
            Block::of_table(name, &summary)
        } else {
            Block::of_vector(name, &r.call("format", args![summary, "digits" => digits])?)
        });
    }
    let rows = blocks.iter().map(|block| block.lines.len()).max().unwrap_or(0);
    let cells: Value = blocks
        .iter()
        .flat_map(|block| block.lines.iter().chain(std::iter::repeat(&block.filler)).take(rows).cloned())
        .collect();
    let headings: Value = blocks.iter().map(|block| block.heading.as_str()).collect();
    let table = Value::matrix(cells, rows, blocks.len());
    Ok(if blocks.is_empty() { table } else { table.with_dimnames(vec![Text::EMPTY; rows], headings) }
        .with_class("table"))
}

impl Block {
    /// The name is centred over the colons.
    fn of_vector(name: &str, formatted: &Value) -> Block {
        let labels = left_aligned(formatted.names().unwrap_or_default());
        let indent = (2 * labels.first().map_or(0, |label| width(label))).saturating_sub(width(name)) / 2;
        let lines = labels.iter().zip(formatted.strings()).map(|(label, value)| format!("{label}:{value}  ").into());
        Block { heading: format!("{:indent$}{name}", ""), lines: lines.collect(), filler: Text::NA }
    }

    /// A matrix in a data frame is one block, with each of its columns under a centred name.
    fn of_table(name: &str, summary: &Value) -> Block {
        let (cells, rows) = (left_aligned(summary.strings()), summary.nrow());
        let cell_width = cells.first().map_or(0, |cell| width(cell));
        let inner = summary.column_names().unwrap_or_default();
        let headings: Vec<String> = inner
            .strings()
            .iter()
            .map(|inner| format!("{:^cell_width$}", format!("{name}.{}", inner.trim_start())))
            .collect();
        let line =
            |row: usize| cells.iter().skip(row).step_by(rows).map(String::as_str).collect::<Vec<_>>().join("  ").into();
        Block {
            heading: headings.join("  "),
            lines: (0..rows).map(line).collect(),
            filler: "  ".repeat(inner.len().saturating_sub(1)).into(),
        }
    }
}
