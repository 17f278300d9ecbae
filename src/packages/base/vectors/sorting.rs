//! `sort`, `order` and the keys that they sort by.

use super::objects::{one_based, pick};
use crate::eval::prelude::*;
use crate::numeric::sorting;
use crate::value::{NaPlace, SortKey, order_by};

/// What stands for a classed vector when it is sorted.
pub(super) fn sortable(r: &Interp, x: &Value) -> Result {
    if x.is_object() && !x.is_factor() { r.call("xtfrm", args![x]) } else { Ok(x.clone()) }
}

pub(super) fn na_place(na_last: &Value) -> NaPlace {
    match na_last.as_flag() {
        Some(true) => NaPlace::Last,
        Some(false) => NaPlace::First,
        None => NaPlace::Dropped,
    }
}

/// The radix method, when it is asked for by name, sorts text by its bytes.
fn key_of(r: &Interp, args: &Args, x: &Value) -> Result<SortKey> {
    let x = sortable(r, x)?;
    match args.given("method").and_then(Value::as_str) {
        Some("radix") => SortKey::comparing_text_by(&x, str::cmp),
        _ => SortKey::of(&x),
    }
}

fn ordering(r: &Interp, args: &Args, columns: &[&Value]) -> Result<Vec<usize>> {
    let decreasing = args.value("decreasing")?.logicals()?;
    if decreasing.is_empty() || decreasing.contains(&NA_LOGICAL) {
        bail!("'decreasing' elements must be TRUE or FALSE");
    }
    let keys =
        columns.iter().zip(decreasing.iter().cycle()).map(|(x, &down)| Ok(key_of(r, args, x)?.directed(down == 1)));
    order_by(&keys.collect::<Result<Vec<_>>>()?, na_place(args.value("na.last")?))
}

declare!(
    builtin("order", "..., na.last = TRUE, decreasing = FALSE, method = c(\"auto\", \"shell\", \"radix\")", order)
        .help("The permutation that sorts by the first vector, breaking ties by the next.", "order(c(3, 1, 2))"),
    builtin("sort.list", "x, partial = NULL, na.last = TRUE, decreasing = FALSE, method = \"auto\"", |r, args| {
        Ok(one_based(ordering(r, args, &[atomic(args.value("x")?)?])?))
    })
    .lacks("partial")
    .help("The permutation that sorts one vector.", "sort.list(c(3, 1, 2))"),
    builtin(
        "sort",
        "x, decreasing = FALSE, na.last = NA, partial = NULL, method = \"auto\", index.return = FALSE, ...",
        sort
    )
    .generic()
    .help("The elements in order, without the missing ones.", "sort(c(3, 1, 2), decreasing = TRUE)"),
    builtin(
        "sort.int",
        "x, partial = NULL, na.last = NA, decreasing = FALSE, method = \"auto\", index.return = FALSE",
        sort
    )
    .help("As sort, without dispatch.", "sort.int(c(3, 1, 2), index.return = TRUE)"),
);

fn order(r: &Interp, args: &mut Args) -> Result {
    let columns: Vec<&Value> = args.dots().iter().map(|arg| &arg.value).collect();
    if let Some(at) = columns.iter().position(|column| !column.type_of().is_vector()) {
        bail!("argument {} is not a vector", at + 1);
    }
    Ok(if columns.is_empty() { Value::Null } else { one_based(ordering(r, args, &columns)?) })
}

fn atomic(x: &Value) -> Result<&Value> {
    if x.type_of() > Type::Text && !x.is_object() {
        bail!("'x' must be atomic");
    }
    Ok(x)
}

/// A partial sort is free to sort everything, and does.
fn sort(r: &Interp, args: &mut Args) -> Result {
    let (x, with_index) = (atomic(args.value("x")?)?, args.flag("index.return")?);
    if x.is_null() {
        return Ok(Value::Null);
    } else if x.type_of() == Type::Real && !x.has_attributes() && !with_index && !args.has("na.last") {
        let decreasing = args.flag("decreasing")?;
        let mut numbers = args.take("x")?.into_reals()?;
        sorting::sort(&mut numbers);
        numbers.truncate(numbers.partition_point(|x| !x.is_nan()));
        if decreasing {
            numbers.reverse();
        }
        return Ok(numbers.into());
    }
    let positions = ordering(r, args, &[x])?;
    let index = with_index.then(|| index_among_kept(&positions, x.len()));
    let sorted = pick(r, x, positions.into())?;
    let sorted = if args.optional("partial")?.is_some() { sorted.with_names(Value::Null) } else { sorted };
    Ok(match index {
        Some(index) => Record::new().with("x", sorted).with("ix", index).build(),
        None => sorted,
    })
}

/// `index.return` counts only the elements that were not dropped.
fn index_among_kept(positions: &[usize], len: usize) -> Value {
    let mut kept_before = vec![0; len];
    positions.iter().for_each(|&at| kept_before[at] = 1);
    kept_before.iter_mut().fold(0, |count, slot| count + std::mem::replace(slot, count));
    one_based(positions.iter().map(|&at| kept_before[at]))
}

declare!(
    builtin("xtfrm", "x", xtfrm).generic().help("Numbers that sort as x does.", "xtfrm(factor(c('b', 'a')))"),
    builtin("is.unsorted", "x, na.rm = FALSE, strictly = FALSE", is_unsorted)
        .help("Whether some element is smaller than the one before it.", "is.unsorted(c(1, 3, 2))"),
    builtin("sort_by", "x, y, ...", sort_by)
        .generic()
        .help("Sorts x by other vectors.", "sort_by(c('a', 'b'), c(2, 1))"),
);

fn xtfrm(r: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    match x.type_of() {
        _ if x.is_data_frame() => bail!("cannot xtfrm data frames"),
        _ if x.is_factor() => Ok(x.without_attributes()),
        Type::Integer | Type::Real => Ok(x.with_class(Value::Null)),
        _ => r.call("rank", args![x.without_attributes(), "na.last" => "keep", "ties.method" => "min"]),
    }
}

fn is_unsorted(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    if x.len() <= 1 {
        return Ok(false.into());
    } else if !x.is_atomic() && !x.is_object() {
        return Ok(Value::NA);
    }
    let (key, strictly) = (SortKey::of(&sortable(r, x)?)?, args.flag("strictly")?);
    let present: Vec<u64> =
        key.keys().iter().enumerate().filter(|&(at, _)| !key.is_missing(at)).map(|(_, &key)| key).collect();
    if present.len() < key.keys().len() && !args.flag("na.rm")? {
        return Ok(Value::NA);
    }
    Ok((!present.is_sorted_by(|a, b| a < b || a == b && !strictly)).into())
}

fn sort_by(r: &Interp, args: &mut Args) -> Result {
    let (x, mut by) = (args.take("x")?, args.take("y")?);
    if by.inherits("formula") {
        by = r.call("model.frame", args![by, &x, "na.action" => Value::Null])?;
    }
    let keys = if by.is_list() { by.items() } else { std::slice::from_ref(&by) };
    let positions = r.call("order", keys.iter().map(Arg::new).chain(args.take_dots()))?;
    match x.is_data_frame() {
        true => r.call("[", args![x, positions, Value::Missing, "drop" => false]),
        false => r.call("[", args![x, positions]),
    }
}
