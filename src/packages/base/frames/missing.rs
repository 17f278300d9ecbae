//! Finding and dropping incomplete rows.

use super::bind::end_to_end;
use super::columns::{column_names, row_names_of, select_column_rows};
use super::matrices::{labelled_matrix, spread_names};
use super::row_names::select_row_names;
use crate::eval::prelude::*;

declare!(
    builtin("is.na.data.frame", "x", |r, args| {
        let frame = args.value("x")?;
        let flags: Vec<Value> =
            frame.items().iter().map(|column| r.call("is.na", args![column])).collect::<Result<_>>()?;
        Ok(labelled_matrix(end_to_end(&flags)?, frame, spread_names(&column_names(frame), &flags), None))
    }),
    builtin("anyNA.data.frame", "x, recursive = FALSE", |_, args| Ok(complete_cases(args.value("x")?)?
        .contains(&false)
        .into())),
    builtin("complete.cases", "...", |_, args| Ok(complete_cases(&Arg::to_list(args.dots()))?.into()))
        .help("Which rows have no missing value.", "sum(complete.cases(airquality))"),
    builtin("na.omit", "object, ...", |r, args| omit(r, args.value("object")?, "omit"))
        .generic()
        .help("Drops the rows that have a missing value.", "nrow(na.omit(airquality))"),
    builtin("na.exclude", "object, ...", |r, args| omit(r, args.value("object")?, "exclude"))
        .generic()
        .help("As na.omit, but a fit's residuals and predictions keep a place for those rows.", "na.exclude(c(1, NA))"),
    builtin("na.fail", "object, ...", |_, args| {
        if complete_cases(args.value("object")?)?.contains(&false) {
            bail!("missing values in object");
        }
        args.take("object")
    })
    .generic()
    .help("Stops if there is a missing value.", "na.fail(1:3)"),
    builtin("na.pass", "object, ...", |_, args| args.take("object")).help("Keeps missing values.", "na.pass(c(1, NA))"),
);

/// For each row of a vector, matrix, data frame or list of those, whether it has no `NA`.
pub fn complete_cases(x: &Value) -> Result<Vec<bool>> {
    let mut complete = None;
    mark_incomplete(x, &mut complete)?;
    complete.ok_or_else(|| Error::new("no input has determined the number of cases"))
}

fn mark_incomplete(x: &Value, complete: &mut Option<Vec<bool>>) -> Result<()> {
    check_stack()?;
    if x.is_data_frame() || x.is_atomic() {
        let flags = complete.get_or_insert_with(|| vec![true; x.nrow()]);
        if flags.len() != x.nrow() {
            bail!("not all arguments have the same length");
        }
        match x.view() {
            View::Real(cells) => clear_where(flags, cells),
            View::Logical(cells) | View::Integer(cells) => clear_where(flags, cells),
            View::Text(cells) => clear_where(flags, cells),
            View::Complex(cells) => clear_where(flags, cells),
            _ => {}
        }
    }
    let holds_cases = |item: &&Value| !x.is_data_frame() || item.is_atomic() || item.is_data_frame();
    x.items().iter().filter(holds_cases).try_for_each(|item| mark_incomplete(item, complete))
}

fn clear_where<T: Element>(complete: &mut [bool], cells: &[T]) {
    for column in cells.chunks(complete.len().max(1)) {
        complete.iter_mut().zip(column).for_each(|(flag, cell)| *flag &= !cell.is_na());
    }
}

fn omit(r: &Interp, x: &Value, class: &str) -> Result {
    if !(x.is_data_frame() || x.is_atomic()) || x.dim().is_some_and(|dim| dim.len() > 2) {
        return Ok(x.clone());
    }
    let complete = complete_cases(x)?;
    if !complete.contains(&false) {
        // The numbers of the rows become their names, as in any other selection.
        let all = Positions::Span(0..complete.len());
        let names = x.is_data_frame().then(|| select_row_names(&row_names_of(x), &all));
        return Ok(names.map_or_else(|| x.clone(), |names| x.clone().with_attr("row.names", names)));
    }
    let (kept, mut dropped): (Vec<usize>, Vec<usize>) = (0..complete.len()).partition(|&row| complete[row]);
    if let Some((rows, columns)) = x.matrix_dim() {
        // R lists a matrix's rows in the order in which it meets their gaps, column by column.
        dropped.sort_by_key(|row| (0..columns).find(|column| x.view().is_na_at(column * rows + row)));
    }
    let labels = x.row_names().or_else(|| x.names_value().cloned());
    let names = labels.map(|labels| dropped.iter().map(|&row| labels.label_at(row)).collect::<Value>());
    let action = dropped.iter().map(|row| row + 1).collect::<Value>().with_names(names).with_class(class);
    Ok(select_column_rows(r, x, &kept.into())?.with_attr("na.action", action))
}
