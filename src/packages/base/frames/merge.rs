//! `merge`: the join of two data frames, in R's order of rows.

use super::bind::{end_to_end, stack_parts};
use super::columns::{column_names, frame_of, row_names_of, select_each};
use super::convert::as_data_frame;
use crate::eval::prelude::*;
use crate::value::NA_POSITION;
use crate::value::{Groups, order};

const FORMALS: &str = "x, y, by = intersect(names(x), names(y)), by.x = by, by.y = by, all = FALSE, all.x = all, all.y = all, \
         sort = TRUE, suffixes = c(\".x\", \".y\"), no.dups = TRUE, incomparables = NULL, ...";

declare!(
    builtin("merge.data.frame", FORMALS, merge),
    builtin("merge", FORMALS, merge).generic().help(
        "Joins two data frames on common columns.",
        "merge(data.frame(k = 1:3, a = 4:6), data.frame(k = 2:3, b = 0))"
    )
);

/// One of the two tables, as its key columns and the rest.
struct Side {
    rows: usize,
    keys: Vec<Value>,
    key_names: Vec<Text>,
    others: Vec<Value>,
    other_names: Vec<Text>,
}

impl Side {
    fn new(frame: &Value, by: &Value) -> Result<Side> {
        // Column zero is the row names.
        let columns = [&[Value::labels(&row_names_of(frame))], frame.items()].concat();
        let mut names = [vec!["row.names".into()], column_names(frame)].concat();
        let chosen: Vec<usize> = match by.view() {
            View::Logical(flags) if flags.len() == frame.len() => {
                (1..=flags.len()).filter(|at| flags[at - 1] == 1).collect()
            }
            View::Text(wanted) => {
                wanted.iter().map(|name| names.iter().position(|own| own == name).unwrap_or(usize::MAX)).collect()
            }
            _ => by.integers()?.iter().map(|&at| at as usize).collect(),
        };
        if chosen.iter().any(|&at| at >= columns.len()) {
            bail!(
                "'by' must specify {}",
                if by.len() == 1 { "a uniquely valid column" } else { "uniquely valid columns" }
            );
        }
        names[0] = "Row.names".into();
        let rest = Positions::Each((1..columns.len()).filter(|at| !chosen.contains(at)).collect());
        let chosen = Positions::Each(chosen);
        Ok(Side {
            rows: frame.nrow(),
            keys: chosen.gather(&columns),
            key_names: chosen.gather(&names),
            others: rest.gather(&columns),
            other_names: rest.gather(&names),
        })
    }
}

/// One key for each row of `x` and then of `y`. Several columns are joined as text, which decides how the result sorts.
fn joint_keys(r: &Interp, x: &Side, y: &Side) -> Result {
    let comparable = |key: &Value| {
        if key.is_factor() { key.texts().map(|labels| labels.into_owned().into()) } else { Ok(key.clone()) }
    };
    let stacked = |(a, b): (&Value, &Value)| match (comparable(a)?, comparable(b)?) {
        (a, b) if a.is_object() && !a.inherits("AsIs") => stack_parts(r, &a.clone(), &[a, b]),
        (a, b) => end_to_end(&[a, b]),
    };
    let columns: Vec<Value> = x.keys.iter().zip(&y.keys).map(stacked).collect::<Result<_>>()?;
    match &columns[..] {
        [only] => Ok(only.clone().without_attributes()),
        _ => r.call("paste", columns.iter().map(Arg::new).chain([Arg::named("sep", "\r")]).collect::<Vec<_>>()),
    }
}

/// The rows in the order of their keys. Shell's sort with Knuth's gaps is not stable, and leaves ties as R's merge does.
fn shell_sorted(keys: &[usize]) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..keys.len()).collect();
    let mut gap = 1;
    while gap <= keys.len() / 9 {
        gap = 3 * gap + 1;
    }
    while gap > 0 {
        for next in gap..rows.len() {
            let mut at = next;
            while at >= gap && keys[rows[at - gap]] > keys[rows[at]] {
                rows.swap(at, at - gap);
                at -= gap;
            }
        }
        gap /= 3;
    }
    rows
}

/// The row of `x` and of `y` behind each row of the result: the matches, then the wanted rows that have none.
fn pair_rows(keys: &Value, rows_in_x: usize, unmatchable: &Value, keep: (bool, bool)) -> Result<Vec<(usize, usize)>> {
    let Groups { ids, firsts } = Groups::of(keys);
    let (in_x, in_y) = ids.split_at(rows_in_x);
    let mut counts = vec![(0.0, 0.0); firsts.len()];
    in_x.iter().for_each(|&id| counts[id as usize].0 += 1.0);
    in_y.iter().for_each(|&id| counts[id as usize].1 += 1.0);
    let barred = crate::value::match_values(&keys.select(&firsts.into()), unmatchable, 0)?;
    // Zero for a key without a partner.
    let rank = |&id: &u32| match counts[id as usize] {
        (left, right) if left * right > 0.0 && barred[id as usize] == 0 => id as usize + 1,
        _ => 0,
    };
    let (x_ranks, y_ranks): (Vec<usize>, Vec<usize>) =
        (in_x.iter().map(rank).collect(), in_y.iter().map(rank).collect());
    let (x_rows, y_rows) = (shell_sorted(&x_ranks), shell_sorted(&y_ranks));
    let (x_alone, x_matched) = x_rows.split_at(x_rows.partition_point(|&row| x_ranks[row] == 0));
    let (y_alone, y_matched) = y_rows.split_at(y_rows.partition_point(|&row| y_ranks[row] == 0));

    let mut pairs =
        Vec::with_capacity(check_length::<[usize; 8]>(counts.iter().map(|(left, right)| left * right).sum())?);
    let x_runs = x_matched.chunk_by(|&a, &b| x_ranks[a] == x_ranks[b]);
    for (x_run, y_run) in x_runs.zip(y_matched.chunk_by(|&a, &b| y_ranks[a] == y_ranks[b])) {
        pairs.extend(x_run.iter().flat_map(|&x_row| y_run.iter().map(move |&y_row| (x_row, y_row))));
    }
    pairs.extend(x_alone.iter().filter(|_| keep.0).map(|&row| (row, NA_POSITION)));
    pairs.extend(y_alone.iter().filter(|_| keep.1).map(|&row| (NA_POSITION, row)));
    Ok(pairs)
}

fn merge(r: &Interp, args: &mut Args) -> Result {
    let table = |name: &str| {
        let given = args.value(name)?;
        let frame = as_data_frame(r, given)?;
        Ok::<_, Error>(if given.is_atomic() && given.dim().is_none() && frame.len() == 1 {
            frame.with_names(name)
        } else {
            frame
        })
    };
    let (x, y) = (table("x")?, table("y")?);
    let common: Value = column_names(&x).into_iter().filter(|name| y.position_of(name).is_some()).collect();
    let by = |own: &str| args.given(own).or(args.given("by")).unwrap_or(&common);
    let (x, y) = (Side::new(&x, by("by.x"))?, Side::new(&y, by("by.y"))?);
    if x.keys.len() != y.keys.len() {
        bail!("'by.x' and 'by.y' specify different numbers of columns");
    }
    let (mut pairs, keys) = if x.keys.is_empty() {
        let count = check_length::<[usize; 8]>(x.rows as f64 * y.rows as f64)?;
        ((0..count).map(|at| (at % x.rows, at / x.rows)).collect(), Value::Null)
    } else {
        let keys = joint_keys(r, &x, &y)?;
        (pair_rows(&keys, x.rows, args.value("incomparables")?, (args.flag("all.x")?, args.flag("all.y")?))?, keys)
    };
    let key_rows = |pairs: &[(usize, usize)]| {
        Positions::Each(
            pairs.iter().map(|&(x_row, y_row)| if x_row == NA_POSITION { x.rows + y_row } else { x_row }).collect(),
        )
    };
    let mut key_columns = x.keys.clone();
    if pairs.iter().any(|pair| pair.0 == NA_POSITION) {
        for (own, other) in key_columns.iter_mut().zip(&y.keys) {
            *own = stack_parts(r, own, &[own.clone(), other.clone()])?;
        }
    }
    if args.flag("sort")? && !keys.is_null() {
        // R orders by the columns themselves only if some row has no partner.
        let is_outer = pairs.iter().any(|pair| pair.0.max(pair.1) == NA_POSITION);
        let criteria =
            select_each(r, if is_outer { &key_columns } else { std::slice::from_ref(&keys) }, &key_rows(&pairs))?;
        pairs = order(&criteria)?.iter().map(|&at| pairs[at]).collect();
    }
    let (x_rows, y_rows): (Vec<usize>, Vec<usize>) = pairs.iter().copied().unzip();
    let mut columns = select_each(r, &key_columns, &key_rows(&pairs))?;
    columns.extend(select_each(r, &x.others, &x_rows.into())?);
    columns.extend(select_each(r, &y.others, &y_rows.into())?);
    Ok(frame_of(
        columns,
        merged_names(&x, &y, &args.texts("suffixes")?, args.flag("no.dups")?)?,
        Value::automatic_row_names(pairs.len()),
    ))
}

fn merged_names(x: &Side, y: &Side, suffixes: &[Text], avoid_keys: bool) -> Result<Vec<Text>> {
    let [x_suffix, y_suffix] = suffixes else { bail!("'suffixes' must be two strings") };
    let marked = |name: &Text, clashes: bool, suffix: &Text| {
        if clashes { format!("{name}{suffix}").into() } else { name.clone() }
    };
    let from_x = x.other_names.iter().map(|name| marked(name, y.other_names.contains(name), x_suffix));
    let clashes = |name: &Text| x.other_names.contains(name) || (avoid_keys && x.key_names.contains(name));
    let from_y = y.other_names.iter().map(|name| marked(name, clashes(name), y_suffix));
    Ok(x.key_names.iter().cloned().chain(from_x).chain(from_y).collect())
}
