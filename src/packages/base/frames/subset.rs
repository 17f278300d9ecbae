//! `subset`, `transform` and `within`: code that sees a data frame's columns as variables.

use super::columns::column_names;
use super::construct::Construction;
use super::extract::select_cells;
use super::replace::set_column;
use crate::eval::prelude::*;

declare!(
    builtin("subset", "x, subset, select, drop = FALSE, ...", subset)
        .generic()
        .lazy("subset select ...")
        .help("The rows that meet a condition, and the chosen columns.", "subset(mtcars, cyl == 6, select = mpg:hp)"),
    builtin("subset.data.frame", "x, subset, select, drop = FALSE, ...", subset).lazy("subset select ..."),
    builtin("transform", "`_data`, ...", transform)
        .generic()
        .lazy("...")
        .help("A data frame with columns added or replaced.", "head(transform(cars, time = dist / speed))"),
    builtin("within", "data, expr, ...", within)
        .generic()
        .lazy("expr")
        .help("A data frame or list as changed by assignments.", "head(within(cars, time <- dist / speed))"),
);

fn subset(r: &Interp, args: &mut Args) -> Result {
    let (x, caller) = (args.value("x")?, args.caller());
    for extra in args.dots() {
        let name = extra.label();
        if x.position_of(name).is_some() {
            // R only warns, and returns every row.
            return Err(Error::new(format!("unused argument ({name} = {})", extra.expr().deparsed()))
                .with_hint(format!("to choose rows, compare with two equals signs: {name} == ...")));
        }
        warn(format!("extra argument ‘{name}’ will be disregarded"));
    }
    let rows = if args.has("subset") {
        let condition = if x.is_data_frame() {
            r.eval(&args.expr("subset"), &Env::from_list(x, caller))?
        } else {
            args.value("subset")?.clone()
        };
        if condition.type_of() != Type::Logical {
            bail!("'subset' must be logical");
        }
        condition.logicals()?.iter().map(|&flag| flag == 1).collect()
    } else {
        Value::from(x.nrow() > 0)
    };
    if !x.is_data_frame() && !x.is_matrix() {
        return r.call("[", args![x, rows]);
    }
    let columns = if args.has("select") { chosen_columns(r, args, x)? } else { Value::range(1, x.ncol()) };
    let drop = args.flag("drop")?;
    if x.is_matrix() { x.subset(&[rows, columns], drop) } else { select_cells(r, x, &rows, &columns, Some(drop)) }
}

/// The `select` argument, in which a column's name stands for its number.
pub(super) fn chosen_columns(r: &Interp, args: &Args, x: &Value) -> Result {
    let names = x.column_names().or_else(|| x.names_value().cloned()).unwrap_or_default();
    let numbers = Value::list((1..=names.len()).map(Value::from)).with_names(names);
    r.eval(&args.expr("select"), &Env::from_list(&numbers, args.caller()))
}

fn transform(r: &Interp, args: &mut Args) -> Result {
    let (mut frame, construction) = (args.take("_data")?, Construction { check_names: false, ..Construction::DEFAULT });
    if frame.is_matrix() && !frame.is_object() {
        frame = r.call("as.data.frame", args![frame])?;
    } else if !frame.is_data_frame() {
        frame = construction.build(r, &[Arg::new(frame).written_as(Value::symbol("_data"))])?;
    }
    let env = Env::from_list(&frame, args.caller());
    let mut added = Vec::new();
    for change in args.dots() {
        let (name, value) = (change.label(), r.eval(change.expr(), &env)?);
        if name.is_empty() {
            bail!("every change in transform() needs a name: '{}' has none", change.expr().deparsed());
        } else if frame.position_of(name).is_some() {
            set_column(r, &mut frame, &name.into(), value)?;
        } else if !value.is_null() {
            added.push(Arg::named(name, value));
        }
    }
    if added.is_empty() {
        return Ok(frame);
    }
    added.insert(0, Arg::new(frame));
    construction.build(r, &added)
}

fn within(r: &Interp, args: &mut Args) -> Result {
    let mut data = args.take("data")?;
    if !data.is_list() {
        bail!("no applicable method for 'within' applied to an object of class \"{}\"", data.class()[0]);
    }
    let env = Env::from_list(&data, args.caller());
    r.eval(&args.expr("expr"), &env)?;
    // As in R, new variables come last made, first.
    let mut names = column_names(&data);
    let made: Vec<Text> = env.names().into_iter().rev().map(Text::from).filter(|name| !names.contains(name)).collect();
    names.extend(made);
    for name in names.iter().filter(|name| !name.is_empty()) {
        let value = env.get(name.as_str()).map(|value| r.force(&value)).transpose()?.into();
        if data.is_data_frame() {
            set_column(r, &mut data, &name.into(), value)?
        } else {
            data.assign_field(name, value)?
        }
    }
    Ok(data)
}
