//! `head` and `tail`.

use std::ops::Range;

use crate::eval::prelude::*;

declare!(
    builtin("head", "x, n = 6L, ...", |r, args| end_of(r, args, false))
        .generic()
        .help("The first n elements or rows; with a negative n, all but the last.", "head(cars, 3)"),
    builtin("tail", "x, n = 6L, keepnums = TRUE, addrownums, ...", |r, args| end_of(r, args, true))
        .generic()
        .lacks("addrownums")
        .help("The last n elements or rows; with a negative n, all but the first.", "tail(cars, 3)"),
    builtin("head.matrix", "x, n = 6L, ...", |r, args| end_of(r, args, false)),
);

fn span(count: f64, extent: usize, from_end: bool) -> Range<usize> {
    let len = match count {
        _ if count.is_nan() => extent,
        _ if count < 0.0 => (extent as f64 + count) as usize,
        _ => extent.min(count as usize),
    };
    if from_end { extent - len..extent } else { 0..len }
}

fn subscript(span: &Range<usize>) -> Value {
    Value::range(span.start as i32 + 1, span.len())
}

fn end_of(r: &Interp, args: &Args, from_end: bool) -> Result {
    let (mut x, counts) = (args.value("x")?.clone(), args.reals("n")?);
    let is_code = x.is_function();
    if is_code {
        let lines = r.call("deparse", args![x])?;
        let numbers = Value::labels(&Value::range(1, lines.len()));
        x = lines.with_dim(&[numbers.len(), 1]).with_dimnames(numbers, "");
    } else if x.inherits("ftable") {
        let cells = r.call("format", args![x])?;
        let blanks = |count: usize| vec![Text::EMPTY; count];
        x = cells.clone().with_dimnames(blanks(cells.nrow()), blanks(cells.ncol())).with_class("noquote");
    }
    let extents: Vec<usize> = match x.dim() {
        _ if x.is_data_frame() => vec![x.nrow(), x.len()],
        Some(dim) => dim.to_vec(),
        None if x.is_object() => vec![r.call("length", args![&x])?.as_real().unwrap_or(0.0) as usize],
        None => vec![x.len()],
    };
    if counts.iter().all(|count| count.is_nan()) {
        bail!("invalid 'n' - must contain at least one non-missing element, got none.");
    } else if counts.len() > extents.len() {
        bail!("invalid 'n' - length(n) must be <= length(dim(x)), got {} > {}", counts.len(), extents.len());
    }
    let count = |at: usize| counts.get(at).copied().unwrap_or(NA_REAL);
    let spans: Vec<_> = extents.iter().enumerate().map(|(at, &extent)| span(count(at), extent, from_end)).collect();
    let is_array = x.attr("dim").is_some();
    let mut arguments = vec![Arg::new(&x)];
    for (at, span) in spans.iter().enumerate() {
        arguments.push(Arg::new(if count(at).is_nan() { Value::Missing } else { subscript(span) }));
    }
    if is_array || x.is_data_frame() {
        arguments.push(Arg::named("drop", false));
    }
    let mut part = r.call("[", arguments)?;
    if from_end && is_array && extents.len() > 1 && args.flag("keepnums")? {
        number_unnamed_margins(&mut part, &spans, |at| !count(at).is_nan());
    }
    Ok(if is_code { part.with_class("noquote") } else { part })
}

/// Labels such as `[10,]`, which show where in the array the tail stood.
fn number_unnamed_margins(part: &mut Value, spans: &[Range<usize>], is_cut: impl Fn(usize) -> bool) {
    let labels = |(at, span): (usize, &Range<usize>)| match part.dimnames_at(at) {
        None if is_cut(at) && !span.is_empty() => {
            let width = span.end.to_string().len() + 3;
            let label = |number: usize| match at {
                0 => format!("{:>width$}", format!("[{number},]")),
                1 => format!("[,{number}]"),
                _ => number.to_string(),
            };
            (span.start + 1..=span.end).map(label).collect()
        }
        own => Value::from(own),
    };
    let titles = part.attr("dimnames").and_then(Value::names_value).cloned();
    let dimnames = Value::list(spans.iter().enumerate().map(labels)).with_names(titles);
    part.set_attr("dimnames", dimnames);
}
