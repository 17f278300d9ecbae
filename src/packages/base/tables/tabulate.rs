//! `table` and `xtabs`: counts and sums for each combination of factors.

use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions};
use crate::numeric::summation::Sum;
use crate::packages::base::factors::{Classification, add_na_level, drop_levels, exclude_levels, factor_keeping_na};

declare!(
    builtin("table", "..., exclude, useNA = c(\"no\", \"ifany\", \"always\"), dnn, deparse.level = 1", table)
        .help("Counts of each combination of values.", "table(cylinders = mtcars$cyl, manual = mtcars$am)"),
    builtin(
        "xtabs",
        "formula = ~., data = NULL, subset, sparse = FALSE, na.action, na.rm = FALSE, addNA = FALSE, exclude, \
         drop.unused.levels = FALSE",
        xtabs
    )
    .lazy("subset")
    .lacks("sparse")
    .help(
        "A table from a formula, of counts or of the sums of its left side.",
        "xtabs(breaks ~ wool + tension, warpbreaks)"
    ),
    builtin("is.table", "x", |_, args| Ok(args.value("x")?.inherits("table").into()))
        .help("Whether x is a table.", "is.table(Titanic)"),
);

/// The variable as a factor of the values that are to be counted.
fn countable(r: &Interp, variable: &Value, excluded: Option<&[Text]>, use_na: &str) -> Result {
    let factor = match variable.is_factor() {
        true if use_na == "no" => variable.clone(),
        true => add_na_level(variable, true)?,
        false => factor_keeping_na(r, variable)?,
    };
    let missing = [Text::NA, "NaN".into()];
    let by_default = match variable.type_of() {
        _ if use_na != "no" || variable.is_factor() => &[],
        Type::Real => &missing[..],
        _ => &missing[..1],
    };
    let factor = exclude_levels(&factor, excluded.unwrap_or(by_default))?;
    if use_na == "always" && !factor.levels().iter().any(Text::is_na) {
        let levels = [factor.levels(), &[Text::NA]].concat();
        return Ok(factor.with_attr("levels", levels));
    }
    Ok(factor)
}

/// The arguments as a list, named after the dimensions that they make.
pub(super) fn titled_variables(arguments: &[Arg], titles: Option<&Value>, deparse_level: i32) -> Result {
    let title = |argument: &Arg| match argument.expr() {
        _ if argument.name.is_some() => argument.label().to_string(),
        Value::Symbol(symbol) if deparse_level > 0 => symbol.as_str().to_string(),
        code if deparse_level > 1 => code.deparsed(),
        _ => String::new(),
    };
    let mut variables = match arguments {
        [only] if only.value.is_list() && !only.value.inherits("POSIXlt") => {
            let numbered = || match only.value.len() {
                1 => title(only).into(),
                len => (1..=len).map(|at| format!("{}.{at}", title(only))).collect(),
            };
            Value::from(only.value.items()).with_names(only.value.names_value().cloned().unwrap_or_else(numbered))
        }
        _ => Arg::to_list(arguments).with_names(arguments.iter().map(title).collect::<Value>()),
    };
    if let Some(titles) = titles {
        variables.set_names(titles)?;
    }
    Ok(variables)
}

pub(super) fn tabulate(r: &Interp, variables: &Value, excluded: Option<&[Text]>, use_na: &str) -> Result {
    let factors = variables.items().iter().map(|variable| countable(r, variable, excluded, use_na));
    let classes = Classification::new(r, &factors.collect::<Result<Value>>()?.with_names(variables.names_value()))?;
    Ok(classes.shaped(classes.counts().into()).with_class("table"))
}

fn table(r: &Interp, args: &mut Args) -> Result {
    let variables = titled_variables(args.dots(), args.given("dnn"), args.integer("deparse.level")?)?;
    let excluded = args.given("exclude").map(Value::texts).transpose()?;
    let keeps_na = !args.has("useNA") && excluded.as_ref().is_some_and(|excluded| !excluded.contains(&Text::NA));
    tabulate(r, &variables, excluded.as_deref(), if keeps_na { "ifany" } else { args.choice("useNA")? })
}

fn xtabs(r: &Interp, args: &mut Args) -> Result {
    let mut data = args.value("data")?.clone();
    if data.inherits("table") {
        data = r.call("as.data.frame", args![data])?;
    }
    let formula = match args.value("formula")? {
        frame if frame.is_data_frame() => {
            data = frame.clone();
            r.call("formula", args![frame])?
        }
        formula => r.call("as.formula", args![formula, "env" => args.caller().clone()])?,
    };
    let options = FrameOptions {
        data: Frame::checked_data(r, &data)?,
        subset: if args.has("subset") { args.expr("subset") } else { Value::Null },
        na_action: Some(args.given("na.action").into()),
        ..FrameOptions::default()
    };
    let frame = Frame::build(r, &formula, &options)?;
    let (excluded, use_na) =
        (args.given("exclude").map(Value::texts).transpose()?, if args.flag("addNA")? { "ifany" } else { "no" });
    let mut factors = Record::new();
    for (name, column) in frame.names.iter().zip(&frame.columns).skip(frame.response().is_some().into()) {
        let factor = countable(r, column, excluded.as_deref(), use_na)?;
        factors.push(name, if args.flag("drop.unused.levels")? { drop_levels(&factor)? } else { factor });
    }
    let classes = Classification::new(r, &factors.build())?;
    let cells = match frame.response() {
        Some(weights) => sum_by_cell(classes, weights, args.flag("na.rm")?)?,
        None => classes.shaped(classes.counts().into()),
    };
    Ok(cells.with_class(["xtabs", "table"]).with_attr("call", args.matched_call()))
}

/// The columns of a matrix of weights make one more dimension.
fn sum_by_cell(mut classes: Classification, weights: &Value, skip_missing: bool) -> Result {
    if weights.is_factor() {
        bail!("‘sum’ not meaningful for factors");
    }
    let size: usize = classes.extents().iter().product();
    let mut sums = vec![Sum::default(); size * weights.ncol()];
    for (column, sums) in weights.reals()?.chunks(weights.nrow().max(1)).zip(sums.chunks_mut(size.max(1))) {
        classes
            .rows()
            .filter(|&(row, _)| !skip_missing || !column[row].is_nan())
            .for_each(|(row, cell)| sums[cell].add(column[row]));
    }
    if weights.is_matrix() {
        let labels = weights.column_names().unwrap_or_else(|| Value::labels(&Value::range(1, weights.ncol())));
        let added = Value::from(classes.dimnames.len() + 1);
        classes.dimnames.assign_element(&[added], labels)?;
    }
    let totals = sums.iter().map(|sum| sum.total()).collect::<Value>().coerce(weights.type_of().max(Type::Integer))?;
    Ok(classes.shaped(totals))
}
