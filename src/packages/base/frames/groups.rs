//! A function applied to each group: `tapply`, `by` and `rowsum`; and groups of equal rows.

use super::aggregate::formula_variables;
use super::columns::{column_names, frame_of, matrix_columns, select_rows};
use super::convert::as_data_frame;
use super::grid::grid_positions;
use super::split::flattened;
use crate::eval::prelude::*;
use crate::numeric::summation::Sum;
use crate::packages::base::apply::Applied;
use crate::packages::base::factors::{Classification, factor_in_order_of_appearance, factor_keeping_na};
use crate::packages::base::printing::with_first;
use crate::value::Groups;

declare!(
    builtin("tapply", "X, INDEX, FUN = NULL, ..., default = NA, simplify = TRUE", tapply)
        .help("An array of a function's result for each group.", "tapply(mtcars$mpg, mtcars$cyl, mean)"),
    builtin("by", "data, INDICES, FUN, ..., simplify = TRUE", by)
        .generic()
        .help("A function's result for each group of rows.", "by(warpbreaks[1], warpbreaks$tension, colMeans)"),
    builtin("print.by", "x, ..., vsep", print_by).invisible(),
    builtin("rowsum", "x, group, reorder = TRUE, na.rm = FALSE, ...", rowsum)
        .generic()
        .help("Column sums for each group of rows.", "rowsum(mtcars[1:2], mtcars$cyl)"),
    builtin("duplicated.data.frame", "x, incomparables = FALSE, fromLast = FALSE, ...", |_, args| {
        Ok(repeated_rows(args)?.into())
    })
    .lacks("incomparables"),
    builtin("anyDuplicated.data.frame", "x, incomparables = FALSE, fromLast = FALSE, ...", |_, args| {
        let repeated = repeated_rows(args)?;
        let mut rows = (1..=repeated.len()).filter(|row| repeated[row - 1]);
        Ok(if args.flag("fromLast")? { rows.next_back() } else { rows.next() }.unwrap_or(0).into())
    })
    .lacks("incomparables"),
    builtin("unique.data.frame", "x, incomparables = FALSE, fromLast = FALSE, ...", |r, args| {
        let repeated = repeated_rows(args)?;
        select_rows(r, args.value("x")?, &(0..repeated.len()).filter(|&row| !repeated[row]).collect::<Vec<_>>().into())
    })
    .lacks("incomparables"),
);

fn repeated_rows(args: &Args) -> Result<Vec<bool>> {
    let frame = args.value("x")?;
    let inner = |column: &Value| if column.is_data_frame() { column.items().to_vec() } else { vec![column.clone()] };
    let columns: Vec<Value> = frame.items().iter().flat_map(inner).collect();
    Ok(Groups::of_rows(&columns, frame.nrow()).duplicated(args.flag("fromLast")?))
}

fn classify(r: &Interp, x: &Value, index: &Value) -> Result<Classification> {
    if index.inherits("formula") {
        Classification::new(r, &formula_variables(r, index, x)?)
    } else {
        Classification::new(r, index)
    }
}

fn tapply(r: &Interp, args: &mut Args) -> Result {
    let x = flattened(args.value("X")?);
    let classes = classify(r, &x, args.value("INDEX")?)?;
    if args.optional("FUN")?.is_none() {
        return Ok(classes.cells.into());
    }
    let results = classes.apply(r, &x, &Applied::new(r, args, "FUN")?)?;
    classes.to_array(results, args.flag("simplify")?.then_some(args.value("default")?))
}

fn by(r: &Interp, args: &mut Args) -> Result {
    let data = args.value("data")?;
    let title = if data.is_matrix() { "INDICES".into() } else { args.label("INDICES") };
    let data =
        if data.is_matrix() || data.ncol() > 1 || data.is_list() { as_data_frame(r, data)? } else { flattened(data) };
    let mut classes = classify(r, &data, args.value("INDICES")?)?;
    if !args.value("INDICES")?.is_list() && classes.dimnames.names().is_none() {
        classes.dimnames.set_attr("names", title);
    }
    let (table, shape) = if data.is_data_frame() { ("data", Some(Tagged::named("drop", false))) } else { ("dd", None) };
    let rows = [Value::symbol(table), Value::symbol("x"), Value::Missing].map(Tagged::unnamed).into_iter().chain(shape);
    let function = Applied::new(r, args, "FUN")?.written_as(Call::new(Value::symbol("["), rows.collect()).into());
    let results = classes.apply(r, &data, &function)?;
    let array = classes.to_array(results, args.flag("simplify")?.then_some(&Value::NA))?;
    Ok(array.with_attr("call", args.matched_call()).with_class("by"))
}

fn print_by(r: &Interp, args: &mut Args) -> Result {
    let (results, extra) = (args.value("x")?, args.dots());
    let width = r.option("width").as_real().unwrap_or(80.0);
    let rule = if args.has("vsep") { args.text("vsep")?.to_string() } else { "-".repeat((0.75 * width) as usize) };
    let margins = Value::from(results.attr("dimnames"));
    let places: Vec<Vec<usize>> =
        grid_positions(&results.dim().unwrap_or_default())?.iter().map(|along| along.iter().collect()).collect();
    for cell in 0..results.len() {
        if cell > 0 {
            outln!(r, "{rule} ");
        }
        for ((title, levels), along) in margins.named_items().zip(&places) {
            outln!(r, "{title}: {}", levels.label_at(along[cell]));
        }
        r.call("print", with_first(results.element(cell), extra))?;
    }
    Ok(results.clone())
}

fn rowsum(r: &Interp, args: &mut Args) -> Result {
    let (x, group, skip_missing) = (args.value("x")?, args.value("group")?, args.flag("na.rm")?);
    if group.len() != x.nrow() {
        bail!("incorrect length for 'group'");
    }
    let factor =
        if args.flag("reorder")? { factor_keeping_na(r, group)? } else { factor_in_order_of_appearance(group)? };
    let (classes, count) = (Classification::new(r, &factor)?, factor.levels().len());
    let sums = |column: &Value| {
        if !column.is_numeric() || column.len() != group.len() {
            bail!("'x' must be numeric");
        }
        let (values, mut sums) = (column.reals()?, vec![Sum::default(); count]);
        classes
            .rows()
            .filter(|&(row, _)| !skip_missing || !values[row].is_nan())
            .for_each(|(row, cell)| sums[cell].add(values[row]));
        sums.iter().map(|sum| sum.total()).collect::<Value>().coerce(column.type_of())
    };
    if x.is_data_frame() {
        return Ok(frame_of(
            x.items().iter().map(sums).collect::<Result<_>>()?,
            column_names(x),
            factor.levels().into(),
        ));
    }
    let columns: Vec<Value> = matrix_columns(x, x.nrow(), x.ncol()).iter().map(sums).collect::<Result<_>>()?;
    Ok(Value::matrix(super::bind::end_to_end(&columns)?, count, x.ncol())
        .with_dimnames(factor.levels(), x.column_names()))
}
