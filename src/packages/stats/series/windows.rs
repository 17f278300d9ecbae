//! Parts of a series, and series that are shifted or coarsened.

use super::calendar::{Calendar, SLACK, frequency_argument, time_argument, undated};
use crate::eval::prelude::*;
use crate::packages::base::printing::with_first;

/// Every `stride`th row from the one so many `steps` in. Rows outside the series are `NA`.
pub(super) fn rows(x: &Value, steps: f64, len: usize, stride: usize) -> Result {
    check_length::<[f64; 3]>(len as f64 * x.ncol().max(1) as f64)?;
    let number =
        |at: usize| Some(steps + at as f64 * stride as f64 + 1.0).filter(|row| (1.0..=x.nrow() as f64).contains(row));
    let numbers: Value = (0..len).map(|at| number(at).unwrap_or(NA_REAL)).collect();
    Ok(undated(x).select_rows(&Positions::resolve(&numbers, x.nrow(), None)?))
}

/// How many old periods make one of the new frequency.
fn stride(old: f64, new: f64) -> Result<usize> {
    let ratio = old / new;
    if ratio.round() >= 1.0 && (ratio - ratio.round()).abs() < SLACK {
        return Ok(ratio.round() as usize);
    }
    bail!("cannot change frequency from {old} to {new}")
}

declare!(
    builtin("window", WINDOW_FORMALS, window)
        .generic()
        .help("The observations between two times.", "window(UKgas, 1970, c(1971, 2))"),
    builtin("lag", "x, k = 1, ...", lag)
        .generic()
        .help("A series dated k periods earlier. Its values stay in place.", "cbind(Nile, lag(Nile, -1))[1:3, ]"),
    builtin("diff.ts", "x, lag = 1, differences = 1, ...", |r, args| {
        shortened(r, args, "diff", args![args.value("lag")?, args.value("differences")?])
    }),
    builtin("head.ts", "x, n = 6L, ...", |r, args| shortened(r, args, "head", args![args.value("n")?])),
    builtin("tail.ts", "x, n = 6L, ...", |r, args| {
        shortened(r, args, "tail", args![args.value("n")?, "keepnums" => false])
    }),
    builtin("na.omit.ts", "object, ...", without_missing_ends),
    builtin("aggregate.ts", "x, nfrequency = 1, FUN = sum, ndeltat = 1, ...", aggregate).lacks("ndeltat"),
);
const WINDOW_FORMALS: &str = "x, start = NULL, end = NULL, frequency = NULL, deltat = NULL, extend = FALSE, ...";

fn window(_: &Interp, args: &mut Args) -> Result {
    let (x, extend) = (args.value("x")?, args.flag("extend")?);
    let all = Calendar::of(x)?;
    let last_step = all.len as f64 - 1.0;
    let steps = |name: &str| -> Result<Option<f64>> {
        let steps = time_argument(args, name, all.frequency)?.map(|time| all.steps_to(time));
        let is_beyond = |steps: &f64| if name == "start" { *steps < -SLACK } else { *steps > last_step + SLACK };
        if !extend && steps.as_ref().is_some_and(is_beyond) {
            warn(format!("'{name}' value not changed"));
            return Ok(None);
        }
        Ok(steps)
    };
    let first = steps("start")?.map_or(0.0, |steps| (steps - SLACK).ceil());
    let last = steps("end")?.map_or(last_step, |steps| (steps + SLACK).floor());
    if first > last {
        bail!("'start' cannot be after 'end'");
    }
    let frequency = frequency_argument(args)?.unwrap_or(all.frequency);
    let stride = stride(all.frequency, frequency)?;
    let len = check_length::<f64>(((last - first) / stride as f64).floor() + 1.0)?;
    Calendar { frequency, ..all.part(first, len) }.like(x, rows(x, first, len, stride)?)
}

fn lag(_: &Interp, args: &mut Args) -> Result {
    let (x, periods) = (args.value("x")?, f64::from(args.integer("k")?));
    if !x.inherits("ts") {
        warn("lag() changes only the dates of a plain vector; for the values before, use c(NA, head(x, -1))");
    }
    let all = Calendar::of(x)?;
    all.part(-periods, all.len).like(x, x.clone())
}

/// Applies a function that drops observations from the start or, if it is `head`, from the end.
fn shortened(r: &Interp, args: &Args, function: &str, options: Vec<Arg>) -> Result {
    let x = args.value("x")?;
    let (all, rest) = (Calendar::of(x)?, r.call(function, with_first(undated(x), &options))?);
    let dropped = if function == "head" { 0.0 } else { all.len as f64 - rest.nrow() as f64 };
    if rest.is_empty() { Ok(rest) } else { all.part(dropped, rest.nrow()).series(rest) }
}

fn without_missing_ends(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("object")?;
    let all = Calendar::of(x)?;
    let is_complete = |row: &usize| !(*row..x.len()).step_by(all.len).any(|cell| x.view().is_na_at(cell));
    let (kept, omitted): (Vec<usize>, Vec<usize>) = (0..all.len).partition(is_complete);
    match (kept.first(), kept.last()) {
        _ if omitted.is_empty() => Ok(x.clone()),
        (Some(&first), Some(last)) if last - first + 1 == kept.len() => {
            let record = omitted.iter().map(|row| row + 1).collect::<Value>().with_class("omit");
            let values = rows(x, first as f64, kept.len(), 1)?.with_attr("na.action", record);
            all.part(first as f64, kept.len()).series(values)
        }
        (Some(_), _) => bail!("time series contains internal NAs"),
        _ => bail!("all times contain an NA"),
    }
}

fn aggregate(r: &Interp, args: &mut Args) -> Result {
    let (x, function, frequency) = (args.value("x")?, args.function("FUN")?, args.real("nfrequency")?);
    let all = Calendar::of(x)?;
    let size = stride(all.frequency, frequency)?;
    let (len, mut summaries) = (all.len / size, Vec::new());
    for (column, block) in (0..x.ncol()).flat_map(|column| (0..len).map(move |block| (column, block))) {
        let first = column * all.len + block * size;
        let values = x.view().gather(&Positions::Span(first..first + size));
        summaries.push(r.apply(&function, with_first(values, args.dots()))?);
    }
    let mut values = crate::value::concatenate(&summaries)?.without_attributes();
    if values.len() != len * x.ncol() {
        bail!("'FUN' must give one value for each period");
    } else if x.is_matrix() {
        values = values.with_dim(&[len, x.ncol()]).with_dimnames(Value::Null, x.dimnames_at(1));
    }
    Calendar { start: all.start, frequency, len }.series(values)
}
