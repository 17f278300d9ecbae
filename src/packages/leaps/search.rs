//! `regsubsets` and `leaps`: the search, and its result as R's list.

use crate::eval::prelude::*;
use crate::numeric::linalg::Matrix;
use crate::numeric::subsets::{self, Factor, Search, Subset};
use crate::packages::modelling::{Model, training_matrix};

/// R's mark for a place in the ranking that no subset took.
pub const VACANT: f64 = 1e35;

declare!(
    builtin("regsubsets", "x, ...", no_method).generic().help(
        "The best subsets of the predictors of each size, by exhaustive or stepwise search.",
        "summary(regsubsets(Fertility ~ ., swiss))"
    ),
    builtin(
        "regsubsets.formula",
        "x, data, weights = NULL, nbest = 1, nvmax = 8, force.in = NULL, force.out = NULL, intercept = TRUE, \
         method = c(\"exhaustive\", \"backward\", \"forward\", \"seqrep\"), really.big = FALSE, nested = (nbest == 1), \
         ..., subset, na.action",
        from_formula
    )
    .lazy("weights subset"),
    builtin(
        "regsubsets.matrix",
        "x, y, weights = NULL, nbest = 1, nvmax = 8, force.in = NULL, force.out = NULL, intercept = TRUE, \
         method = c(\"exhaustive\", \"backward\", \"forward\", \"seqrep\"), really.big = FALSE, nested = (nbest == 1), ...",
        |r, args| {
            let weights = args.optional("weights")?.map(Value::reals).transpose()?;
            let data = Sample { x: args.value("x")?, y: args.value("y")?, weights: weights.as_deref() };
            Ok(regsubsets(r, args, data)?.class("regsubsets"))
        }
    )
    .also("regsubsets.data.frame"),
    builtin(
        "leaps",
        "x, y, wt = NULL, int = TRUE, method = c(\"Cp\", \"adjr2\", \"r2\"), nbest = 10, names = NULL, df = NROW(x), \
         strictly.compatible = TRUE",
        leaps
    )
    .help("The best subsets of the columns of x, with Cp or R-squared.", "leaps(swiss[-1], swiss$Fertility, nbest = 1)"),
);

struct Sample<'a> {
    x: &'a Value,
    y: &'a Value,
    weights: Option<&'a [f64]>,
}

fn from_formula(r: &Interp, args: &mut Args) -> Result {
    let model = Model::new(r, args.value("x")?, crate::packages::modelling::Request::from_args(args)?)?;
    let columns = Value::from_iter((1..=model.x.columns() as i32).skip(usize::from(model.x.has_intercept)));
    let x = r.call("[", args![model.x.to_value(), true, columns, "drop" => false])?;
    let y = match model.response()? {
        classes if classes.is_factor() => classes.clone().without_attributes(),
        _ => model.response_less_offset()?.into_owned().into(),
    };
    let written = args.call().as_call().map(|call| Call::new(Value::symbol("regsubsets.formula"), call.args.to_vec()));
    let fit = regsubsets(r, args, Sample { x: &x, y: &y, weights: model.weights.as_deref() })?;
    // R's fit cannot predict. The attribute lets this one, and leaves the components R's.
    Ok(fit.with("call", written).class("regsubsets").with_attr("design", model.describe(Record::new())))
}

/// Which columns an argument names, by number, name or flag.
fn marked(args: &Args, name: &str, names: &Value) -> Result<Vec<bool>> {
    let mut flags = vec![false; names.len()];
    if let Some(index) = args.optional(name)? {
        for at in Positions::resolve_within(index, names.len(), Some(names))?.iter() {
            *flags.get_mut(at).ok_or_else(|| Error::new(format!("'{name}' names a variable that is not there")))? =
                true;
        }
    }
    Ok(flags)
}

fn regsubsets(r: &Interp, args: &Args, data: Sample) -> Result<Record> {
    args.check_dots(&[])?;
    let (x, y) = (training_matrix(r, data.x, "x")?, training_matrix(r, data.y, "y")?);
    let (dense, y, lead) = (x.dense()?, y.reals()?, usize::from(args.flag("intercept")?));
    let (rows, size) = (dense.rows, dense.columns + lead);
    if y.len() != rows || data.weights.is_some_and(|weights| weights.len() != rows) {
        bail!("y and x different lengths");
    } else if data.weights.is_some_and(|weights| weights.iter().any(|weight| !(0.0..f64::INFINITY).contains(weight))) {
        bail!("weights must be finite and not negative");
    }
    check_length::<f64>((size as f64).powi(2))?;
    let lettered =
        |at: usize| if dense.columns <= 26 { char::from(b'a' + at as u8).to_string() } else { (at + 1).to_string() };
    let names = x.dimnames_at(1).cloned().unwrap_or_else(|| (0..dense.columns).map(lettered).map(Text::from).collect());
    let forced_in = [vec![true; lead], marked(args, "force.in", &names)?].concat();
    let forced_out = [vec![false; lead], marked(args, "force.out", &names)?].concat();
    if forced_in.iter().zip(&forced_out).any(|(inside, outside)| inside & outside) {
        bail!("Can't force the same variable in and out");
    }
    let root = |row: usize| data.weights.map_or(1.0, |weights| weights[row].sqrt());
    let view = dense.view();
    let design =
        Matrix::from_fn(rows, size, |row, at| root(row) * if at < lead { 1.0 } else { view.at(row, at - lead) });
    let mut factor = Factor::new((&design).into(), &Vec::from_iter((0..rows).map(|row| root(row) * y[row])));
    let null_squares = factor.squares(lead);

    let mut order: Vec<usize> = (0..size).collect();
    order.sort_by_key(|&at| (!forced_in[at], forced_out[at]));
    factor.arrange(&order);
    let (first, last) =
        (forced_in.iter().filter(|flag| **flag).count(), forced_out.iter().filter(|flag| !**flag).count());
    if (0..first).any(|at| factor.is_dependent(at)) {
        bail!("Linear dependency in force.in variables");
    }
    let mut largest =
        if args.optional("nvmax")?.is_some() { args.real("nvmax")?.min(size as f64) as usize + lead } else { size };
    let rank = factor.defer_dependent(last);
    if rank < last {
        warn(format!("{}  linear dependencies found", last - rank));
    }
    if factor.order != order {
        r.write("Reordering variables and trying again:\n");
        largest += lead;
    }
    let largest = largest.min(rank + size - last);
    let (method, title) = match args.choice("method")? {
        "exhaustive" => (Search::Exhaustive, "exhaustive"),
        "backward" => (Search::Backward, "backward"),
        "forward" => (Search::Forward, "forward"),
        _ => (Search::Replacement, "'sequential replacement'"),
    };
    let kept = args.count("nbest")?;
    if kept == 0 || largest <= first {
        bail!("'nbest' and 'nvmax' leave no subset to look for");
    } else if method == Search::Exhaustive && (size > 50 || kept > 40) && !args.flag("really.big")? {
        bail!("Exhaustive search will be S L O W, must specify really.big=T");
    }
    check_length::<i32>(kept as f64 * (largest as f64).powi(2))?;
    let order = std::mem::replace(&mut factor.order, (0..size).collect());
    let found = subsets::search(factor.block(first, last), method, largest - first, kept, args.flag("nested")?)?;

    let label = |at: usize, intercept: &str| if at < lead { intercept.into() } else { names.label_at(at - lead) };
    let flags = |flags: &[bool]| {
        Value::from_iter(order.iter().map(|&at| flags[at]))
            .with_names(Value::from_iter(order.iter().map(|&at| label(at, ""))))
    };
    let mut full = factor.clone();
    let full_rank = full.defer_dependent(size);
    let (mut squares, members) = ranking_tables(&found, first, largest, kept);
    (0..first).for_each(|at| squares[(at, 0)] = factor.squares(at + 1));
    Ok(decomposition(&factor)
        .with("first", first as i32 + 1)
        .with("last", last as i32)
        .with("vorder", Value::range(1, size))
        .with("tol", Value::from_iter((0..size).map(|at| factor.tolerance(at))))
        .with("rss", Value::from_iter((1..=size).map(|count| factor.squares(count))))
        .with("bound", Value::from_iter((0..size).map(|at| squares.get((at, kept - 1)).map_or(0.0, |worst| *worst))))
        .with("nvmax", largest as i32)
        .with("ress", squares)
        .with("ir", largest as i32)
        .with("nbest", kept as i32)
        .with("lopt", &members)
        .with("il", members.nrow() as i32)
        .with("ier", 0)
        .with("xnames", Value::from_iter(order.iter().map(|&at| label(at, "(Intercept)"))))
        .with("method", title)
        .with("force.in", flags(&forced_in))
        .with("force.out", flags(&forced_out))
        .with("sserr", if full_rank == rows { 0.0 } else { full.squares(full_rank) })
        .with("intercept", lead == 1)
        .with("lindep", Value::from_iter((0..size).map(|at| (rank..last).contains(&at))))
        .with("nullrss", null_squares)
        .with("nn", rows as i32))
}

/// The factor as R's package shows it: `X = Q sqrt(d) rbar`, with `rbar` unit triangular and packed by rows.
fn decomposition(factor: &Factor) -> Record {
    let size = factor.size();
    let scaled = |row: usize, column: usize| {
        if factor.is_dependent(row) { 0.0 } else { factor.row(row)[column] / factor.row(row)[row] }
    };
    let above = (0..size).flat_map(|row| (row + 1..size).map(move |column| (row, column)));
    Record::new()
        .with("np", size as i32)
        .with("nrbar", (size * (size - 1) / 2) as i32)
        .with("d", Value::from_iter((0..size).map(|at| factor.row(at)[at].powi(2))))
        .with("rbar", Value::from_iter(above.map(|(row, column)| scaled(row, column))))
        .with("thetab", Value::from_iter((0..size).map(|row| scaled(row, size))))
}

/// Each subset's sum of squares, by size and place; and its members, the sizes one after another in each place's column.
fn ranking_tables(found: &[Vec<Subset>], forced: usize, largest: usize, kept: usize) -> (Matrix, Value) {
    let height = largest * (largest + 1) / 2;
    let (mut squares, mut members) = (Matrix::from_element(largest, kept, VACANT), vec![0; height * kept]);
    for (before, ranked) in (forced..).zip(found) {
        for (place, subset) in ranked.iter().enumerate() {
            squares[(before, place)] = subset.squares;
            let cells = members[place * height + before * (before + 1) / 2..].iter_mut();
            cells.zip((0..forced).chain(subset.members.iter().copied())).for_each(|(cell, at)| *cell = at as i32 + 1);
        }
    }
    (squares, Value::matrix(Data::Integer(members), height, kept))
}

fn leaps(r: &Interp, args: &mut Args) -> Result {
    let (x, intercept) = (training_matrix(r, args.value("x")?, "x")?, args.flag("int")?);
    if x.ncol() > 31 && args.flag("strictly.compatible")? {
        bail!("leaps does not allow more than 31 variables; use regsubsets()");
    }
    let codes = ('1'..='9').chain('A'..='Z').map(String::from).chain((36..).map(|at: usize| at.to_string()));
    let names = args.optional("names")?.cloned().unwrap_or_else(|| codes.take(x.ncol()).map(Text::from).collect());
    if names.len() != x.ncol() {
        bail!("'names' must have one name for each column of 'x'");
    }
    let fit = r.call(
        "regsubsets.matrix",
        args![x.with_dimnames(Value::Null, &names), args.value("y")?, "weights" => args.value("wt")?, "intercept" => intercept,
            "nbest" => args.value("nbest")?, "nvmax" => Value::Null, "really.big" => true],
    )?;
    if fit.require("lindep")?.logicals()?.contains(&1) {
        bail!("leaps requires full-rank design matrix; use regsubsets()");
    }
    let (summary, method) =
        (r.call("summary.regsubsets", args![&fit, "df" => args.given("df")])?, args.choice("method")?);
    let which = summary.require("which")?;
    let predictors = Value::range(1 + i32::from(intercept), names.len());
    let measure = match method {
        "Cp" => "cp",
        "r2" => "rsq",
        other => other,
    };
    Ok(Record::new()
        .with("which", r.call("[", args![which, true, predictors, "drop" => false])?)
        .with("label", fit.require("xnames")?)
        .with("size", r.call("rowSums", args![which])?.without_attributes())
        .with(method, summary.require(measure)?)
        .build())
}
