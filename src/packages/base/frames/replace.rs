//! `frame[rows, columns] <- value`, `frame[[column]] <- value` and `frame$column <- value`.

use super::columns::{
    as_column, assign_column_rows, column_names, matrix_columns, recycle_column, resize_column, row_names_of,
};
use super::row_names::repeated;
use crate::eval::prelude::*;
use crate::format::{counted, make_unique};

const NO_MISSING_SUBSCRIPTS: &str = "missing values are not allowed in subscripted assignments of data frames";

declare!(
    builtin("[<-.data.frame", "x, ..., value", replace_cells).in_place(),
    builtin("[[<-.data.frame", "x, ..., value", replace_one).in_place(),
    builtin("$<-.data.frame", "x, name, value", |r, args| {
        let (name, value) = (args.value("name")?.coerce(Type::Text)?, args.take("value")?);
        set_column(r, args.value_mut("x")?, &name, value)?;
        args.take("x")
    })
    .in_place(),
);

/// R's `frame[[index]] <- value`.
pub(super) fn set_column(r: &Interp, frame: &mut Value, index: &Value, value: Value) -> Result<()> {
    let count = frame.len();
    let column = if value.is_null() { value } else { fitted(r, as_column(r, value)?, frame.nrow())? };
    if !index.is_text() && index.as_real().is_some_and(|at| at >= count as f64 + 2.0) {
        bail!("new columns would leave holes after existing columns");
    }
    frame.assign_element(std::slice::from_ref(index), column)?;
    if frame.len() > count && !index.is_text() {
        let mut names = column_names(frame);
        names[count] = format!("V{}", count + 1).into();
        frame.set_attr("names", names);
    }
    Ok(())
}

fn fitted(r: &Interp, value: Value, rows: usize) -> Result {
    match value.nrow() {
        height if height == rows => Ok(value),
        height => match recycle_column(r, &value, rows)? {
            Some(column) => as_column(r, column),
            None => bail!("replacement has {}, data has {rows}", counted(height, "row")),
        },
    }
}

fn replace_one(r: &Interp, args: &mut Args) -> Result {
    let subscripts: Vec<Value> = args.dots().iter().map(|arg| arg.value.clone()).collect();
    let value = args.take("value")?;
    let frame = args.value_mut("x")?;
    match &subscripts[..] {
        [column] => set_column(r, frame, column, value)?,
        [row, column] if row.len() == 1 && column.len() == 1 && !row.is_missing() && !column.is_missing() => {
            let holds_list = frame.subset2(std::slice::from_ref(column), true)?.is_list();
            let cell = if holds_list { Value::list([Value::list([value])]) } else { value };
            assign_cells(r, frame, row, column, &cell)?;
        }
        _ => bail!("only a single element should be replaced"),
    }
    args.take("x")
}

fn replace_cells(r: &Interp, args: &mut Args) -> Result {
    let subscripts: Vec<Value> = args.dots().iter().map(|arg| arg.value.clone()).collect();
    let value = args.take("value")?;
    let frame = args.value_mut("x")?;
    match &subscripts[..] {
        [] => assign_cells(r, frame, &Value::Missing, &Value::Missing, &value)?,
        [cells] if cells.is_matrix() && !cells.is_text() => *frame = assign_by_matrix(r, frame.clone(), cells, &value)?,
        [columns] => assign_cells(r, frame, &Value::Missing, columns, &value)?,
        [rows, columns] => assign_cells(r, frame, rows, columns, &value)?,
        _ => bail!("need 0, 1, or 2 subscripts"),
    }
    args.take("x")
}

/// The rows or columns that an assignment writes to, and the names of those that it adds.
struct Targets {
    positions: Positions,
    new_names: Vec<Text>,
}

impl Targets {
    fn resolve(index: &Value, extent: usize, names: Option<&Value>) -> Result<Targets> {
        let (positions, new_names) = Positions::resolve_growing(index, extent, names)?;
        if positions.has_na() || index.strings().iter().any(Text::is_na) {
            bail!("{NO_MISSING_SUBSCRIPTS}");
        }
        Ok(Targets { positions, new_names })
    }
}

/// Changes the frame only if all goes well.
fn assign_cells(r: &Interp, frame: &mut Value, row_index: &Value, column_index: &Value, value: &Value) -> Result<()> {
    let labels = row_index.is_text().then(|| Value::labels(&row_names_of(frame)));
    let rows = Targets::resolve(row_index, frame.nrow(), labels.as_ref())?;
    let columns = Targets::resolve(column_index, frame.len(), frame.names_value())?;
    if row_index.type_of() == Type::Logical && rows.positions.end() > frame.nrow() {
        bail!("non-existent rows not allowed");
    } else if columns.positions.is_empty() {
        return Ok(());
    }
    let whole_columns = row_index.is_missing();
    let parts = split_value(r, value, rows.positions.len(), columns.positions.len(), whole_columns)?;
    let assignments = columns.positions.iter().zip(parts.iter().cycle());
    let is_plain = |x: &Value| x.type_of() > Type::Raw && x.is_atomic() && !x.has_attributes();
    let cannot_fail = !whole_columns
        && rows.positions.end() <= frame.nrow()
        && assignments.clone().all(|(at, part)| frame.items().get(at).is_some_and(is_plain) && is_plain(part));
    if cannot_fail && let Some(items) = frame.items_mut() {
        return assignments.into_iter().try_for_each(|(at, part)| items[at].store(&rows.positions, Vec::new(), part));
    }

    let mut changed = frame.clone();
    add_rows(r, &mut changed, &rows)?;
    let (height, mut items) = (changed.nrow(), changed.items().to_vec());
    let mut names = names_with_new_columns(frame, &columns, value)?;
    items.resize(names.len(), Value::Null);
    for (at, part) in assignments {
        if whole_columns {
            items[at] = as_column(r, part.clone())?;
            continue;
        } else if items[at].is_null() {
            items[at] = as_column(r, resize_column(r, &resize_column(r, part, 0)?, height)?)?;
        }
        assign_column_rows(r, &mut items[at], &rows.positions, part)?;
    }
    (names, items) = names.into_iter().zip(items).filter(|(_, column)| !column.is_null()).unzip();
    *frame = Value::from(items).with_attributes(changed.attributes().clone()).with_names(names);
    Ok(())
}

/// The value as one part for each column, to be recycled over them.
fn split_value(r: &Interp, value: &Value, rows: usize, columns: usize, whole_columns: bool) -> Result<Vec<Value>> {
    let fit = |part: &Value| match part.nrow() {
        _ if part.is_null() && whole_columns => Ok(Value::Null),
        0 | 1 if rows == 0 && !whole_columns => Ok(part.clone()),
        1 if !whole_columns => Ok(part.clone()),
        _ => fitted(r, part.clone(), rows),
    };
    if value.is_list() && !value.inherits("POSIXlt") && !value.is_empty() {
        if value.len() > columns {
            warn(format!("provided {} variables to replace {columns} variables", value.len()));
        }
        let fit_element = |(at, part): (usize, &Value)| match part.nrow() {
            height if height > rows && !part.is_matrix() => {
                if rows > 0 {
                    warn(format!(
                        "replacement element {} has {} to replace {rows} rows",
                        at + 1,
                        counted(height, "row")
                    ));
                }
                resize_column(r, part, rows)
            }
            height => fit(part).map_err(|_| {
                Error::new(format!("replacement element {} has {}, need {rows}", at + 1, counted(height, "row")))
            }),
        };
        return value.items().iter().take(columns).enumerate().map(fit_element).collect();
    } else if value.is_list() && value.is_empty() {
        return Ok(vec![fit(&Value::Null)?]);
    } else if columns == 1 || value.len() == 1 || value.is_null() || value.inherits("POSIXlt") {
        return Ok(vec![fit(&as_column(r, value.clone())?)?]);
    }
    let needed = rows * columns;
    if needed > 0 && (value.is_empty() || !needed.is_multiple_of(value.len())) {
        bail!("replacement has {}, need {needed}", counted(value.len(), "item"));
    }
    let cells: Value = if value.is_factor() { value.texts()?.into_owned().into() } else { value.clone() };
    Ok(matrix_columns(&cells.view().recycle(needed).into(), rows, columns))
}

fn add_rows(r: &Interp, frame: &mut Value, rows: &Targets) -> Result<()> {
    let (old, new) = (frame.nrow(), check_length::<f64>(rows.positions.end() as f64)?);
    if new <= old {
        return Ok(());
    }
    let mut labels = row_names_of(frame);
    let is_numbered = labels.range_start() == Some(1)
        || labels.type_of() == Type::Integer && labels.integers()?.iter().zip(1..).all(|(&label, row)| label == row);
    if (old == 0 || is_numbered) && rows.new_names.is_empty() {
        labels = Value::range(1, new);
    } else {
        let added =
            if rows.new_names.is_empty() { (old + 1..=new).collect() } else { Value::from(rows.new_names.clone()) };
        labels.store(&Positions::Span(old..new), Vec::new(), &added)?;
        if !repeated(&labels.texts()?).is_empty() {
            labels = make_unique(&labels.texts()?, ".").into();
        }
    }
    for column in frame.items_mut().into_iter().flatten() {
        *column = resize_column(r, column, new)?;
    }
    frame.set_attr("row.names", labels);
    Ok(())
}

fn names_with_new_columns(frame: &Value, columns: &Targets, value: &Value) -> Result<Vec<Text>> {
    let mut names = column_names(frame);
    names.extend_from_slice(&columns.new_names);
    let offered = value.names().filter(|_| value.is_list()).unwrap_or_default();
    for (nth, at) in columns.positions.iter().enumerate() {
        if at > names.len() {
            bail!("new columns would leave holes after existing columns");
        } else if at == names.len() {
            names.push(offered.get(nth).cloned().unwrap_or_else(|| format!("V{}", at + 1).into()));
        }
    }
    Ok(if names.len() > frame.len() { make_unique(&names, ".") } else { names })
}

/// `frame[is.na(frame)] <- 0`, or the same with a matrix of row and column numbers.
fn assign_by_matrix(r: &Interp, mut frame: Value, index: &Value, value: &Value) -> Result {
    let (height, width) = (frame.nrow(), frame.len());
    let cells: Vec<usize> = if index.type_of() == Type::Logical && index.matrix_dim() == Some((height, width)) {
        index.logicals()?.iter().enumerate().filter(|(_, flag)| **flag == 1).map(|(at, _)| at).collect()
    } else if index.is_numeric() && index.ncol() == 2 {
        let numbered = Value::matrix(Value::range(0, height * width), height, width);
        let chosen = numbered.subset(std::slice::from_ref(index), true)?;
        let cell = |&at: &i32| usize::try_from(at).map_err(|_| Error::new(NO_MISSING_SUBSCRIPTS));
        chosen.integers()?.iter().map(cell).collect::<Result<_>>()?
    } else {
        bail!("unsupported matrix index in replacement");
    };
    if !cells.is_empty() && (value.is_empty() || !cells.len().is_multiple_of(value.len())) {
        bail!("'value' is the wrong length");
    }
    let mut by_column = vec![(Vec::new(), Vec::new()); width];
    for (nth, cell) in cells.into_iter().enumerate() {
        by_column[cell / height].0.push(cell % height);
        by_column[cell / height].1.push(nth % value.len());
    }
    for (column, (rows, sources)) in frame.items_mut().into_iter().flatten().zip(by_column) {
        if !rows.is_empty() {
            assign_column_rows(r, column, &rows.into(), &value.select(&sources.into()))?;
        }
    }
    Ok(frame)
}
