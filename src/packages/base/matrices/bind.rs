//! `cbind` and `rbind`.

use crate::eval::prelude::*;
use crate::numeric::linalg::transpose_values;
use crate::value::map_view;

declare!(
    builtin("cbind", "..., deparse.level = 1", |r, args| bind(r, args, Direction::Columns))
        .help("Puts vectors, matrices or data frames side by side.", "cbind(1, x = 1:3)"),
    builtin("rbind", "..., deparse.level = 1", |r, args| bind(r, args, Direction::Rows))
        .help("Puts vectors, matrices or data frames one below the other.", "rbind(a = 1:2, b = 3:4)"),
);

/// What is being added. A "line" below is one of these, and its length is the same for all.
#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Rows,
    Columns,
}

impl Direction {
    /// Turns (rows, columns) into (along a line, across the lines), and back.
    fn orient<T>(self, (rows, columns): (T, T)) -> (T, T) {
        if self == Direction::Columns { (rows, columns) } else { (columns, rows) }
    }
}

fn bind(r: &Interp, args: &mut Args, direction: Direction) -> Result {
    let generic = if direction == Direction::Columns { "cbind" } else { "rbind" };
    let method =
        args.dots().iter().filter(|arg| arg.value.is_object()).find_map(|arg| r.method_for(generic, &arg.value));
    if let Some(method) = method {
        let level = args.given("deparse.level").map(|level| Arg::named("deparse.level", level));
        return r.apply(&method, args.take_dots().into_iter().chain(level));
    }
    let dots = args.dots();
    let element = dots.iter().map(|arg| arg.value.type_of().min(Type::List)).max().unwrap_or(Type::Null);
    if element == Type::Null {
        return Ok(Value::Null);
    }
    let length = line_length(dots, direction)?;
    let parts: Vec<&Arg> =
        dots.iter().filter(|arg| length == 0 || arg.value.is_matrix() || !arg.value.is_empty()).collect();
    let count = parts.iter().map(|part| line_count(&part.value, direction)).sum();
    let cells = check_length::<f64>(length as f64 * count as f64)?;
    let blocks = parts.iter().map(|part| block(&part.value, element, length));
    let data = match direction {
        Direction::Columns => side_by_side(blocks, element, cells)?,
        Direction::Rows => stacked(blocks.collect::<Result<_>>()?, element, count, length)?,
    };
    let (rows, columns) = direction.orient((length, count));
    let names = (names_along(&parts, length, direction), names_across(&parts, direction, args.real("deparse.level")?));
    let (row_names, column_names) = direction.orient(names);
    let matrix = Value::matrix(data, rows, columns);
    // Empty vectors leave the mark of their empty names.
    if length == 0 && parts.iter().any(|part| !part.value.is_matrix()) {
        return Ok(matrix.with_attr("dimnames", Value::list([row_names.into(), column_names.into()])));
    }
    Ok(matrix.with_dimnames(row_names, column_names))
}

fn line_count(part: &Value, direction: Direction) -> usize {
    part.matrix_dim().map_or(1, |dim| direction.orient(dim).1)
}

/// The matrices decide the length of a line, or else the longest vector does.
fn line_length(dots: &[Arg], direction: Direction) -> Result<usize> {
    let side = direction.orient(("rows", "columns")).0;
    let mut of_matrices =
        dots.iter().zip(1..).filter_map(|(arg, at)| Some((direction.orient(arg.value.matrix_dim()?).0, at)));
    let length =
        of_matrices.next().map_or_else(|| dots.iter().map(|arg| arg.value.len()).max().unwrap_or(0), |first| first.0);
    if let Some((own, at)) = of_matrices.find(|&(own, _)| own != length) {
        let error = Error::new(format!("number of {side} of matrices must match (see arg {at})"));
        return Err(error.with_hint(format!("it has {own} {side}, and the first matrix has {length}")));
    }
    let misfit = |x: &Value| !x.is_matrix() && !x.is_empty() && (x.len() > length || !length.is_multiple_of(x.len()));
    if let Some(at) = dots.iter().position(|arg| misfit(&arg.value)) {
        warn(format!("number of {side} of result is not a multiple of vector length (arg {})", at + 1));
    }
    Ok(length)
}

/// A matrix, or a vector recycled to one line, in the result's type.
fn block(part: &Value, element: Type, length: usize) -> Result {
    let part = if part.type_of() > Type::Expression { Value::list([part.clone()]) } else { part.coerce(element)? };
    Ok(if part.is_matrix() || part.len() == length { part } else { part.view().recycle(length).into() })
}

fn side_by_side(blocks: impl Iterator<Item = Result>, element: Type, cells: usize) -> Result<Data> {
    let mut data = Data::with_capacity(element, cells)?;
    for block in blocks {
        data.append(&block?)?;
    }
    Ok(data)
}

fn stacked(blocks: Vec<Value>, element: Type, rows: usize, columns: usize) -> Result<Data> {
    if !blocks.iter().any(Value::is_matrix) {
        let by_rows = side_by_side(blocks.into_iter().map(Ok), element, rows * columns)?;
        return Ok(map_view!(by_rows.view(), |cells| transpose_values(cells, columns, rows)));
    }
    let mut data = Data::with_capacity(element, rows * columns)?;
    for column in 0..columns {
        for block in &blocks {
            let height = block.len() / columns;
            data.extend(block.view().slice(column * height..(column + 1) * height));
        }
    }
    Ok(data)
}

/// From the first matrix, or vector of full length, that names the elements of a line.
fn names_along(parts: &[&Arg], length: usize, direction: Direction) -> Option<Value> {
    parts.iter().find_map(|part| match &part.value {
        matrix if matrix.is_matrix() => matrix.dimnames_at(direction.orient((0, 1)).0).cloned(),
        vector => vector.names_value().filter(|_| vector.len() == length && length > 0).cloned(),
    })
}

fn shortened(code: &Value) -> String {
    const LONGEST: usize = 10;
    let text = code.deparsed();
    text.char_indices().nth(LONGEST).map_or_else(|| text.clone(), |(end, _)| format!("{}...", &text[..end]))
}

/// A matrix's own names, and for a vector its tag or the code that the caller wrote.
fn names_across(parts: &[&Arg], direction: Direction, deparse_level: f64) -> Option<Value> {
    let own = |part: &Arg| -> Option<Value> {
        match (part.name, part.expr()) {
            _ if part.value.is_matrix() => part.value.dimnames_at(direction.orient((0, 1)).1).cloned(),
            (Some(tag), _) => Some(tag.as_str().into()),
            (None, Value::Symbol(name)) if deparse_level >= 1.0 => Some(name.as_str().into()),
            (None, code) => (deparse_level >= 2.0).then(|| shortened(code).into()),
        }
    };
    parts.iter().find_map(|part| own(part))?;
    let mut names = Vec::new();
    for part in parts {
        match own(part) {
            Some(own) => names.extend_from_slice(own.strings()),
            None => names.resize(names.len() + line_count(&part.value, direction), Text::EMPTY),
        }
    }
    Some(names.into())
}
