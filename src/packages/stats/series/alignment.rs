//! Series side by side, matched by time rather than by position.

use super::calendar::{Calendar, SLACK, undated};
use super::windows::rows;
use crate::eval::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Span {
    Any,
    Every,
}

/// The times at which any or every series is observed, and the plain values of each then.
pub(super) fn aligned(parts: &[&Value], span: Span) -> Result<(Calendar, Vec<Value>)> {
    let dated = parts.iter().filter(|part| part.attr("tsp").is_some());
    let calendars = dated.map(|part| Calendar::of(part)).collect::<Result<Vec<_>>>()?;
    let Some(model) = calendars.first() else { bail!("no time series supplied") };
    let offset = |own: &Calendar| model.steps_to(own.start).round();
    if calendars.iter().any(|own| (own.frequency - model.frequency).abs() > SLACK) {
        bail!("not all series have the same frequency");
    } else if calendars.iter().any(|own| (model.steps_to(own.start) - offset(own)).abs() > SLACK * model.frequency) {
        bail!("not all series have the same phase");
    }
    let bounds = calendars.iter().map(|own| (offset(own), offset(own) + own.len as f64));
    let (first, end) = bounds.fold((0.0, model.len as f64), |(first, end): (f64, f64), own| match span {
        Span::Any => (first.min(own.0), end.max(own.1)),
        Span::Every => (first.max(own.0), end.min(own.1)),
    });
    if first >= end {
        bail!("non-intersecting series");
    }
    let len = check_length::<f64>(end - first)?;
    let values = |part: &&Value| match Calendar::of(part)? {
        own if part.attr("tsp").is_some() => rows(part, first - offset(&own), len, 1),
        own if own.len == len => Ok(undated(part)),
        Calendar { len: 1, .. } => rows(part, 0.0, len, 0),
        _ => bail!("non-time series not of the correct length"),
    };
    Ok((model.part(first, len), parts.iter().map(values).collect::<Result<_>>()?))
}

declare!(
    builtin("ts.union", "..., dframe = FALSE", |r, args| bind(r, args, Span::Any, args.flag("dframe")?))
        .help("Series side by side, with NA where one is not observed.", "head(ts.union(Nile, last = lag(Nile, -1)))"),
    builtin("ts.intersect", "..., dframe = FALSE", |r, args| bind(r, args, Span::Every, args.flag("dframe")?)).help(
        "Series side by side, at the times that they share.",
        "lm(now ~ last, ts.intersect(now = Nile, last = lag(Nile, -1), dframe = TRUE))"
    ),
    builtin("cbind.ts", "..., deparse.level = 1", |r, args| {
        match args.dots().iter().any(|part| part.value.is_data_frame()) {
            true => r.call("cbind.data.frame", args.take_dots()),
            false => bind(r, args, Span::Any, false),
        }
    }),
    builtin("Ops.ts", "e1, e2", operate),
);

fn bind(r: &Interp, args: &Args, span: Span, as_frame: bool) -> Result {
    let parts: Vec<&Arg> = args.dots().iter().filter(|part| !part.value.is_null()).collect();
    if let (&[only], false) = (&parts[..], as_frame) {
        return Ok(only.value.clone());
    }
    let (calendar, values) = aligned(&parts.iter().map(|part| &part.value).collect::<Vec<_>>(), span)?;
    let mut columns = Vec::new();
    for (part, values) in parts.iter().zip(&values) {
        let label = if part.name.is_some() { part.label().into() } else { part.expr().deparsed() };
        for column in 0..values.ncol() {
            let name = match values.dimnames_at(1) {
                _ if values.ncol() == 1 => label.clone(),
                Some(names) => format!("{label}.{}", names.label_at(column)),
                None => format!("{label}.{}", column + 1),
            };
            let cells = Positions::Span(column * calendar.len..(column + 1) * calendar.len);
            columns.push(Arg::named(&name, values.view().gather(&cells)));
        }
    }
    if !as_frame {
        return calendar.series(r.call("cbind", columns)?);
    }
    let dated = |column: Arg| Ok(Arg::named(column.label(), calendar.series(column.value)?));
    r.call("data.frame", columns.into_iter().map(dated).collect::<Result<Vec<_>>>()?)
}

fn operate(r: &Interp, args: &mut Args) -> Result {
    let operands: Vec<&Value> = ["e1", "e2"].into_iter().filter_map(|name| args.given(name)).collect();
    let is_series = |operand: &Value| operand.inherits("ts") && operand.attr("tsp").is_some();
    let (calendar, values) = match operands.iter().filter(|operand| is_series(operand)).collect::<Vec<_>>()[..] {
        [] => return r.call_default(args.generic(), operands.into_iter().map(Arg::new)),
        [only] => (Calendar::of(only)?, operands.iter().map(|operand| undated(operand)).collect()),
        _ => aligned(&operands, Span::Every)?,
    };
    let result = r.call(args.generic(), values.into_iter().map(Arg::new))?;
    if result.nrow() != calendar.len {
        bail!("time-series/vector length mismatch");
    }
    calendar.series(result)
}
