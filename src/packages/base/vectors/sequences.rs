//! Regular sequences.

use super::objects::length_of;
use crate::eval::{prelude::*, range};

/// A sequence by steps still reaches its end when rounding leaves it this share of a step short.
const STEP_FUZZ: f64 = 1e-10;

declare!(
    builtin("seq", "from = 1, to = 1, by, length.out = NULL, along.with = NULL, ...", |r, args| sequence(
        r, args, false
    ))
    .generic()
    .help("A regular sequence, by its step or its length.", "seq(0, 1, by = 0.25)"),
    builtin("seq.int", "from = 1, to = 1, by, length.out = NULL, along.with = NULL, ...", |r, args| sequence(
        r, args, true
    ))
    .help("As seq, giving integers where a sequence of given length is whole.", "seq.int(2, 10, length.out = 5)"),
    builtin("seq_len", "length.out", seq_len).help("The integers from 1 to n, or none if n is 0.", "seq_len(4)"),
    builtin("seq_along", "along.with", |r, args| Ok(Value::range(1, length_of(r, args.value("along.with")?)?)))
        .help("The positions of a vector's elements.", "seq_along(c('a', 'b'))"),
    builtin("sequence", "nvec, from = 1L, by = 1L, ...", joined_sequences)
        .generic()
        .help("Sequences of the given lengths, joined.", "sequence(c(2, 3))"),
);

fn counting(len: f64) -> Result {
    if len > f64::from(i32::MAX) {
        bail!("result would be too long a vector");
    }
    Ok(Value::range(1, check_length::<i32>(len)?))
}

fn seq_len(_: &Interp, args: &mut Args) -> Result {
    let len = args.value("length.out")?;
    if len.len() != 1 {
        warn("first element used of 'length.out' argument");
    }
    match len.coerce(Type::Real)?.as_real() {
        Some(len) if len >= 0.0 => counting(len.trunc()),
        _ => bail!("argument must be coercible to non-negative integer"),
    }
}

fn finite_number(args: &Args, name: &str) -> Result<Option<f64>> {
    let Some(value) = args.given(name) else { return Ok(None) };
    if value.len() != 1 {
        bail!("'{name}' must be of length 1");
    }
    match value.coerce(Type::Real)?.as_real() {
        Some(number) if number.is_finite() || name == "by" => Ok(Some(number)),
        _ => bail!("'{name}' must be a finite number"),
    }
}

fn wanted_length(r: &Interp, args: &Args) -> Result<Option<f64>> {
    if let Some(along) = args.given("along.with") {
        return Ok(Some(length_of(r, along)? as f64));
    }
    let Some(len) = args.given("length.out").and_then(Value::non_null) else { return Ok(None) };
    if len.len() > 1 {
        warn("first element used of 'length.out' argument");
    }
    match len.as_real() {
        Some(len) if len >= 0.0 && len.is_finite() => Ok(Some(len.ceil())),
        _ => bail!("'length.out' must be a non-negative number"),
    }
}

fn sequence(r: &Interp, args: &Args, prefer_integers: bool) -> Result {
    let len = wanted_length(r, args)?;
    if let (Some(only), false, false, None) = (args.given("from"), args.has("to"), args.has("by"), len) {
        return match only.len() == 1 && only.is_numeric() {
            true => range(1.0, finite_number(args, "from")?.unwrap_or(1.0)),
            false => counting(length_of(r, only)? as f64),
        };
    }
    let (from, to, by) = (finite_number(args, "from")?, finite_number(args, "to")?, finite_number(args, "by")?);
    let numbers = match (len, from, to, by) {
        (None, _, _, None) => return range(from.unwrap_or(1.0), to.unwrap_or(1.0)),
        (None, _, _, Some(by)) => by_steps(from.unwrap_or(1.0), to.unwrap_or(1.0), by)?,
        (Some(len @ 0.0), ..) | (Some(len), None, None, None) => return counting(len),
        (Some(_), Some(_), Some(_), Some(_)) => bail!("too many arguments"),
        (Some(len), Some(from), Some(to), None) => evenly_spaced(from, to, len)?,
        (Some(len), None, Some(to), by) => tabulated(len, |step| to - (len - 1.0 - step) * by.unwrap_or(1.0))?,
        (Some(len), from, None, by) => tabulated(len, |step| from.unwrap_or(1.0) + step * by.unwrap_or(1.0))?,
    };
    // Integers give integers if no step, and no end, has to be worked out by a default or a division.
    let integers =
        ["from", "to", "by"].map(|name| args.given(name).is_some_and(|value| value.type_of() == Type::Integer));
    let all_integers = match len {
        None => integers == [true; 3],
        Some(len) => {
            matches!(integers, [true, _, true] | [_, true, true]) || integers == [true, true, false] && len <= 2.0
        }
    };
    let whole = |x: &f64| x.fract() == 0.0 && x.abs() <= f64::from(i32::MAX);
    if (all_integers || prefer_integers && len.is_some()) && numbers.iter().all(whole) {
        return Ok(numbers.iter().map(|&x| x as i32).collect());
    }
    Ok(numbers.into())
}

fn tabulated(len: f64, at_step: impl Fn(f64) -> f64) -> Result<Vec<f64>> {
    Ok((0..check_length::<f64>(len)?).map(|step| at_step(step as f64)).collect())
}

fn by_steps(from: f64, to: f64, by: f64) -> Result<Vec<f64>> {
    let steps = if (to - from).is_finite() { (to - from) / by } else { to / by - from / by };
    if from == to {
        return Ok(vec![from]);
    } else if !steps.is_finite() {
        bail!("invalid '(to - from)/by'");
    } else if steps < 0.0 {
        bail!("wrong sign in 'by' argument");
    } else if steps > f64::from(i32::MAX) {
        bail!("'by' argument is much too small");
    } else if (to - from).abs() / to.abs().max(from.abs()) < 100.0 * f64::EPSILON {
        return Ok(vec![from]);
    }
    let (least, most) = (from.min(to), from.max(to));
    tabulated((steps + STEP_FUZZ).floor() + 1.0, |step| (from + step * by).clamp(least, most))
}

fn evenly_spaced(from: f64, to: f64, len: f64) -> Result<Vec<f64>> {
    let by = (to - from) / (len - 1.0);
    let mut numbers = tabulated(len, |step| from + step * by)?;
    numbers[len as usize - 1] = to;
    numbers[0] = from;
    Ok(numbers)
}

fn joined_sequences(_: &Interp, args: &mut Args) -> Result {
    let (counts, from, by) = (args.integers("nvec")?, args.integers("from")?, args.integers("by")?);
    if counts.iter().any(|&count| count < 0) {
        bail!("'nvec' must be a vector of non-negative integers");
    } else if from.contains(&NA_INTEGER) || by.contains(&NA_INTEGER) {
        bail!("'from' and 'by' must not contain NAs");
    }
    let runs = counts.iter().cycle().zip(from.iter().cycle()).zip(by.iter().cycle());
    let runs = runs.take(counts.len().max(from.len()).max(by.len()));
    check_length::<i32>(runs.clone().map(|((&count, _), _)| f64::from(count)).sum())?;
    let run = |((&count, &from), &by): ((&i32, &i32), &i32)| {
        (0..count)
            .map(move |step| step.checked_mul(by).and_then(|offset| from.checked_add(offset)).unwrap_or(NA_INTEGER))
    };
    Ok(runs.flat_map(run).collect())
}
