//! `aggregate`: a data frame of summaries, with one row for each group.

use super::columns::{column_names, frame_of, select_column_rows, select_each};
use super::convert::as_data_frame;
use super::grid::grid_positions;
use super::missing::complete_cases;
use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions};
use crate::packages::base::apply::Applied;
use crate::packages::base::factors::{Classification, as_factor};
use crate::value::{Groups, order, unlist};

declare!(
    builtin("aggregate", "x, by, FUN, ..., simplify = TRUE, drop = TRUE", aggregate)
        .generic()
        .help("A summary of each column for each group.", "aggregate(mpg ~ cyl, mtcars, mean)"),
    builtin("aggregate.data.frame", "x, by, FUN, ..., simplify = TRUE, drop = TRUE", aggregate),
    builtin(
        "aggregate.formula",
        "x, data = NULL, FUN, ..., subset, na.action = na.omit, simplify = TRUE, drop = TRUE",
        |r, args| {
            let options = FrameOptions {
                data: Frame::checked_data(r, args.value("data")?)?,
                subset: if args.has("subset") { args.expr("subset") } else { Value::Null },
                na_action: Some(args.value("na.action")?.clone()),
                ..FrameOptions::default()
            };
            by_formula(r, args, args.value("x")?, &options)
        }
    )
    .lazy("subset"),
);

/// The variables of a formula such as `~ a + b` as a named list, with their missing values.
pub(super) fn formula_variables(r: &Interp, formula: &Value, data: &Value) -> Result {
    let data = if data.is_list() { data.clone() } else { Value::Null };
    let frame =
        Frame::build(r, formula, &FrameOptions { data, na_action: Some(Value::Null), ..FrameOptions::default() })?;
    Ok(Value::from(frame.columns).with_names(frame.names))
}

fn aggregate(r: &Interp, args: &mut Args) -> Result {
    if args.value("x")?.inherits("ts") && !args.has("by") {
        bail!("yhat does not support time series: give 'by' to aggregate the values by group");
    }
    let (data, by) = (as_data_frame(r, args.value("x")?)?, args.value("by")?);
    if by.inherits("formula") {
        return by_formula(r, args, by, &FrameOptions { data, ..FrameOptions::default() });
    } else if !by.is_list() {
        bail!("'by' must be a list");
    }
    let name =
        |(at, (name, _)): (usize, (&str, _))| if name.is_empty() { format!("Group.{}", at + 1) } else { name.into() };
    let keys = Value::from(by.items()).with_names(by.named_items().enumerate().map(name).collect::<Value>());
    summarise_groups(r, args, &data, &keys)
}

fn by_formula(r: &Interp, args: &Args, formula: &Value, options: &FrameOptions) -> Result {
    let Some([left, right]) = formula.call_args("~") else {
        bail!("'formula' must have both left and right hand sides")
    };
    if left.value.as_symbol().is_some_and(|symbol| symbol == ".") {
        // `. ~ group` summarises every other column.
        let used = r.call("all.vars", args![&right.value])?;
        let others = column_names(&options.data).into_iter().filter(|name| !used.strings().contains(name));
        let response = Value::call("cbind", others.map(|name| Value::symbol(&name)));
        let spelled_out =
            Value::call("~", [response, right.value.clone()]).with_attributes(formula.attributes().clone());
        return by_formula(r, args, &spelled_out, options);
    }
    let frame = Frame::build(r, formula, options)?;
    let data = match &frame.columns[0] {
        response if response.is_matrix() => {
            as_data_frame(r, &response.clone().with_dimnames(Value::Null, response.column_names()))?
        }
        response => Record::new().with(&frame.names[0], response).data_frame(),
    };
    summarise_groups(r, args, &data, &Value::from(&frame.columns[1..]).with_names(&frame.names[1..]))
}

fn summarise_groups(r: &Interp, args: &Args, data: &Value, keys: &Value) -> Result {
    let (function, simplify) = (Applied::new(r, args, "FUN")?, args.flag("simplify")?);
    if data.nrow() == 0 {
        bail!("no rows to aggregate");
    } else if keys.items().iter().any(|key| key.len() != data.nrow()) {
        bail!("arguments must have same length");
    }
    let (mut columns, members) = if args.flag("drop")? || keys.is_empty() {
        present_groups(r, keys, data.nrow())?
    } else {
        all_groups(r, keys)?
    };
    for column in data.items() {
        let summarise = |rows: &Positions| match rows.len() {
            0 => Ok(None),
            _ => function.call(select_column_rows(r, column, rows)?).map(Some),
        };
        let results: Vec<Option<Value>> = members.iter().map(summarise).collect::<Result<_>>()?;
        columns.push(if simplify { simplified(results)? } else { Value::list(results.into_iter().map(Value::from)) });
    }
    Ok(frame_of(columns, [column_names(keys), column_names(data)].concat(), Value::automatic_row_names(members.len())))
}

/// The keys and the rows of each combination that occurs, with the first key varying fastest.
fn present_groups(r: &Interp, keys: &Value, rows: usize) -> Result<(Vec<Value>, Vec<Positions>)> {
    let codes: Vec<Value> = keys.items().iter().rev().map(|key| as_factor(r, key)).collect::<Result<_>>()?;
    let Groups { ids, firsts } = Groups::of_rows(&codes, rows);
    let mut members = vec![Vec::new(); firsts.len()];
    ids.iter().enumerate().for_each(|(row, &id)| members[id as usize].push(row));
    let distinct = select_each(r, &codes, &firsts.clone().into())?;
    let mut sorted = vec![0];
    if !distinct.is_empty() {
        let complete = complete_cases(&distinct.clone().into())?;
        sorted = order(&distinct)?.into_iter().filter(|&group| complete[group]).collect();
    }
    let labels = select_each(r, keys.items(), &sorted.iter().map(|&group| firsts[group]).collect::<Vec<_>>().into())?;
    let labels = labels.into_iter().map(|label| label.with_names(Value::Null)).collect();
    Ok((labels, sorted.iter().map(|&group| std::mem::take(&mut members[group]).into()).collect()))
}

/// The same for every combination of the keys' values.
fn all_groups(r: &Interp, keys: &Value) -> Result<(Vec<Value>, Vec<Positions>)> {
    let classes = Classification::new(r, keys)?;
    let mut labels = Vec::new();
    for ((key, levels), along) in
        keys.items().iter().zip(classes.dimnames.items()).zip(grid_positions(&classes.extents())?)
    {
        let values = if key.is_factor() {
            Value::range(1, levels.len()).with_attr("levels", levels).with_class(key.attr("class"))
        } else {
            let firsts =
                Classification::new(r, key)?.members().iter().flat_map(|rows| rows.iter().next()).collect::<Vec<_>>();
            select_column_rows(r, key, &firsts.into())?
        };
        labels.push(select_column_rows(r, &values, &along)?);
    }
    Ok((labels, classes.members()))
}

/// A vector if each result is one value, a matrix if all have another common length, and else a list.
fn simplified(results: Vec<Option<Value>>) -> Result {
    let first = results.iter().flatten().next().cloned().unwrap_or(Value::NA);
    let (width, rows) = (first.len(), results.len());
    if width == 0 || results.iter().flatten().any(|result| result.len() != width) {
        return Ok(Value::list(results.into_iter().map(Value::from)));
    }
    let filled = results.into_iter().map(|result| result.unwrap_or_else(|| Value::logical(vec![NA_LOGICAL; width])));
    let cells = unlist(&Value::list(filled), false, false)?;
    if width == 1 {
        let keeps_class = first.is_object() && !first.is_factor() && first.is_atomic() && first.dim().is_none();
        return Ok(if keeps_class {
            cells.with_attributes(first.attributes().filtered(|name| name != "names"))
        } else {
            cells
        });
    }
    let by_column: Vec<usize> = (0..rows * width).map(|at| at % rows * width + at / rows).collect();
    Ok(Value::matrix(cells.select(&by_column.into()), rows, width).with_dimnames(Value::Null, first.names_value()))
}
