//! Arithmetic, comparison and the mathematical functions on data frames, column by column.

use super::bind::end_to_end;
use super::columns::{column_names, frame_of, matrix_columns, row_names_of};
use super::matrices::{as_matrix, labelled_matrix, spread_names};
use crate::eval::prelude::*;
use crate::packages::base::printing::with_first;

declare!(
    builtin("Ops.data.frame", "e1, e2", operate),
    builtin("Math.data.frame", "x, ...", apply_math),
    builtin("Summary.data.frame", "..., na.rm = FALSE", summarise),
);

fn operate(r: &Interp, args: &mut Args) -> Result {
    let operator = args.generic();
    let operands: Vec<&Value> = ["e1", "e2"].iter().filter_map(|name| args.given(name)).collect();
    let Some(&frame) = operands.iter().find(|operand| operand.is_data_frame()) else {
        bail!("‘{operator}’ was not given a data frame");
    };
    let split: Vec<Vec<Value>> =
        operands.iter().map(|operand| by_column(operand, frame, operator)).collect::<Result<_>>()?;
    let compute = |at: usize| r.call(operator, split.iter().map(|columns| Arg::new(&columns[at])).collect::<Vec<_>>());
    let columns: Vec<Value> = (0..frame.len()).map(compute).collect::<Result<_>>()?;
    let named = operands.iter().copied().find(|operand| operand.is_data_frame() && !operand.has_automatic_row_names());
    let named = named.unwrap_or(frame);
    if matches!(operator, "+" | "-" | "*" | "/" | "^" | "%%" | "%/%") {
        return Ok(frame_of(columns, column_names(frame), row_names_of(named)));
    }
    Ok(labelled_matrix(end_to_end(&columns)?, named, spread_names(&column_names(frame), &columns), None))
}

/// The part of an operand that meets each column of the frame. A vector runs down the columns as in a matrix.
fn by_column(operand: &Value, frame: &Value, operator: &str) -> Result<Vec<Value>> {
    let (rows, columns) = (frame.nrow(), frame.len());
    if operand.is_data_frame() && (operand.nrow(), operand.len()) != (rows, columns) {
        bail!("‘{operator}’ only defined for equally-sized data frames");
    }
    match operand.items() {
        [only] => Ok(vec![only.clone(); columns]),
        items if operand.is_list() && items.len() == columns => Ok(items.to_vec()),
        items if operand.is_list() => bail!("list of length {} not meaningful", items.len()),
        _ if operand.len() == 1 && operand.is_object() => Ok(vec![operand.clone(); columns]),
        _ if operand.len() == 1 => Ok(vec![operand.clone().without_attributes(); columns]),
        _ if operand.is_factor() => by_column(&operand.texts()?.into_owned().into(), frame, operator),
        _ => Ok(matrix_columns(&operand.view().recycle(rows * columns).into(), rows, columns)),
    }
}

fn is_numeric_alike(column: &Value) -> bool {
    (Type::Logical..=Type::Complex).contains(&column.type_of()) && !column.is_factor()
}

fn apply_math(r: &Interp, args: &mut Args) -> Result {
    let mut frame = args.take("x")?;
    let others: Vec<&str> =
        frame.named_items().filter(|(_, column)| !is_numeric_alike(column)).map(|(name, _)| name).collect();
    if !others.is_empty() {
        bail!("non-numeric-alike variable(s) in data frame: {}", others.join(", "));
    }
    for column in frame.items_mut().into_iter().flatten() {
        *column = r.call(args.generic(), with_first(std::mem::take(column), args.dots()))?;
    }
    Ok(frame)
}

fn summarise(r: &Interp, args: &mut Args) -> Result {
    let mut arguments = args.dots().to_vec();
    for argument in arguments.iter_mut().filter(|argument| argument.value.is_data_frame()) {
        argument.value = as_matrix(r, &argument.value)?;
        if !is_numeric_alike(&argument.value) {
            bail!("only defined on a data frame with all numeric-alike variables");
        }
    }
    arguments.push(Arg::named("na.rm", args.value("na.rm")?));
    r.call(args.generic(), arguments)
}
