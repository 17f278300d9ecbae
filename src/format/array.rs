//! The layout of vectors, matrices and arrays, without their other attributes.

use std::fmt::Write;

use super::cells::label;
use super::grid::Grid;
use super::{Cells, Justify, Style, push_padded, push_spaces};
use crate::value::{Type, Value};

pub(super) fn write_array(out: &mut String, x: &Value, style: &Style) {
    match x.dim().as_deref() {
        Some(&[0, 0]) => out.push_str("<0 x 0 matrix>\n"),
        Some(&[rows, columns]) => write_matrix(out, x, rows, columns, style),
        Some(dim @ [_, _, _, ..]) => write_slices(out, x, dim, style),
        _ => write_vector(out, x, style),
    }
}

/// How many of `len` elements are shown: a note is not worth it for one.
pub(super) fn shown(len: usize, style: &Style) -> usize {
    if len <= style.max.saturating_add(1) { len } else { style.max }
}

/// The note that ends a shortened print, for counts such as `(3, "row")`. It has no line end.
fn omission(counts: &[(usize, &str)]) -> Option<String> {
    let phrase = |&(count, noun): &(usize, &str)| match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "entry") => format!("{count} entries"),
        _ => format!("{count} {noun}s"),
    };
    let phrases: Vec<_> = counts.iter().filter(|(count, _)| *count > 0).map(phrase).collect();
    let note = || format!(" [ reached 'max' / getOption(\"max.print\") -- omitted {} ]", phrases.join(" and "));
    (!phrases.is_empty()).then(note)
}

pub(super) fn write_omission(out: &mut String, counts: &[(usize, &str)]) {
    out.extend(omission(counts).map(|note| note + "\n"));
}

fn write_vector(out: &mut String, x: &Value, style: &Style) {
    if x.is_empty() {
        let named = if x.attr("names").is_some() { "named " } else { "" };
        let kind = if x.type_of() == Type::Real { "numeric" } else { x.type_of().name() };
        return out.extend([named, kind, "(0)\n"]);
    }
    let count = shown(x.len(), style);
    let cells = Cells::of(x.view(), 0..count, style);
    match x.names_value() {
        Some(names) => {
            if let Some([title]) = x.attr("dimnames").and_then(Value::names) {
                out.extend([title.as_str(), "\n"]);
            }
            let labels = Cells::new((0..count).map(|at| label(&names.label_at(at))).collect());
            write_named(out, &labels, &cells, style, x.type_of() != Type::Complex);
        }
        None => {
            write_indexed(out, &cells, if x.is_text() && !style.right { Justify::Left } else { Justify::Right }, style)
        }
    }
    write_omission(out, &[(x.len() - count, "entry")]);
}

fn write_indexed(out: &mut String, cells: &Cells, justify: Justify, style: &Style) {
    let margin = format!("[{}]", cells.texts.len()).len();
    let per_line = (style.width.saturating_sub(margin) / (cells.width + style.gap).max(1)).max(1);
    for (line, texts) in cells.texts.chunks(per_line).enumerate() {
        push_padded(out, &format!("[{}]", line * per_line + 1), margin, Justify::Right);
        for text in texts {
            push_spaces(out, style.gap);
            push_padded(out, text, cells.width, justify);
        }
        out.push('\n');
    }
}

/// Lines end in a gap. Those of complex numbers do not, and are not padded to the width of the names.
fn write_named(out: &mut String, names: &Cells, cells: &Cells, style: &Style, cells_line_up: bool) {
    let width = names.width.max(cells.width);
    let per_line = (style.width / (width + style.gap).max(1)).max(1);
    let cell_width = if cells_line_up { width } else { cells.width };
    for (names, cells) in names.texts.chunks(per_line).zip(cells.texts.chunks(per_line)) {
        for (line, width, ends_in_gap) in [(names, width, true), (cells, cell_width, cells_line_up)] {
            for text in line {
                push_padded(out, text, width, Justify::Right);
                push_spaces(out, style.gap);
            }
            out.truncate(out.len() - if ends_in_gap { 0 } else { style.gap });
            out.push('\n');
        }
    }
}

fn write_matrix(out: &mut String, x: &Value, rows: usize, columns: usize, style: &Style) {
    let shown_columns = if rows > 0 { columns.min(style.max.max(1)) } else { columns };
    let shown_rows = rows.min(style.max.checked_div(columns).unwrap_or(rows).max(1));
    Grid::new(x, style).write(out, 0, shown_rows, shown_columns);
    write_omission(out, &[(rows - shown_rows, "row"), (columns - shown_columns, "column")]);
}

fn write_slices(out: &mut String, x: &Value, dim: &[usize], style: &Style) {
    let (rows, columns, slices) = (dim[0], dim[1], dim[2..].iter().product::<usize>());
    let grid = Grid::new(x, style);
    if slices == 0 {
        let extents: Vec<_> = dim.iter().map(usize::to_string).collect();
        let _ = writeln!(out, "<{} array of {}>", extents.join(" x "), x.type_of().name());
        let outline = Value::matrix(vec![""; rows * columns], rows, columns);
        let outline = outline.with_attr("dimnames", x.attr("dimnames"));
        let mut text = String::new();
        Grid::new(&outline, &style.clone().unquoted().right()).write(&mut text, 0, rows, columns);
        return out.extend(text.lines().flat_map(|line| [line.trim_end(), "\n"]).chain(["\n"]));
    }
    let all_rows = style.max.checked_div(columns).unwrap_or(usize::MAX).max(1);
    let shown_slices = if rows == 0 { slices } else { slices.min(all_rows.div_ceil(rows)) };
    for slice in 0..shown_slices {
        out.push_str(", ");
        let mut rest = slice;
        for (dimension, extent) in dim.iter().enumerate().skip(2) {
            let title = x.attr("dimnames").and_then(Value::names).and_then(|titles| titles.get(dimension));
            let _ = match (x.dimnames_at(dimension).map(|names| names.label_at(rest % extent)), title) {
                (Some(name), Some(title)) => write!(out, ", {title} = {name}"),
                (Some(name), None) => write!(out, ", {name}"),
                (None, _) => write!(out, ", {}", rest % extent + 1),
            };
            rest /= extent;
        }
        out.push_str("\n\n");
        grid.write(out, slice * rows * columns, rows.min(all_rows - slice * rows), columns);
        out.push('\n');
    }
    let cut_rows = (shown_slices * rows).saturating_sub(all_rows);
    let counts = if shown_slices < slices { (slices - shown_slices, "slice") } else { (cut_rows, "row") };
    out.extend(omission(&[counts]).map(|note| note + " \n"));
}
