//! The smallest and largest values: overall, and element by element.

use std::cmp::Ordering;

use super::sums::common_type;
use crate::eval::prelude::*;
use crate::numeric::linalg::vectorised;
use crate::value::{collate, combine, is_na_real, real_to_integer};

declare!(
    builtin("max", "..., na.rm = FALSE", |_, args| extreme(args.dots(), args.flag("na.rm")?, Ordering::Greater))
        .group("Summary")
        .choice(|numbers| unless_missing(scan(numbers, f64::NEG_INFINITY, |x, best| x > best)))
        .help("The largest of all the values.", "max(c(3, 9), 4)"),
    builtin("min", "..., na.rm = FALSE", |_, args| extreme(args.dots(), args.flag("na.rm")?, Ordering::Less))
        .group("Summary")
        .choice(|numbers| unless_missing(scan(numbers, f64::INFINITY, |x, best| x < best)))
        .help("The smallest of all the values.", "min(c(3, 9), 4)"),
    builtin("range", "..., na.rm = FALSE, finite = FALSE", range)
        .group("Summary")
        .help("The smallest and the largest of all the values.", "range(c(3, 9), 4)"),
);

/// The value that compares as `wanted` to all the others.
fn extreme(dots: &[Arg], drop_missing: bool, wanted: Ordering) -> Result {
    let (name, identity) = if wanted.is_gt() { ("max", f64::NEG_INFINITY) } else { ("min", f64::INFINITY) };
    let element = common_type(dots, Type::Text)?;
    if element == Type::Text {
        return extreme_text(dots, drop_missing, wanted);
    } else if element == Type::Complex {
        bail!("invalid 'type' (complex) of argument");
    }
    let (mut best, mut missing, mut any) = (identity, None, false);
    for arg in dots {
        let numbers = match arg.value.view() {
            // NA is the least integer, so the two ends tell all unless one is missing.
            View::Integer(x) | View::Logical(x)
                if x.len() > 2
                    && let ends = integer_ends(x)
                    && ends[0] != NA_INTEGER =>
            {
                Vec::from(ends.map(f64::from)).into()
            }
            _ => arg.value.reals()?,
        };
        let (found, gaps) = if wanted.is_gt() {
            scan(&numbers, best, |x, best| x > best)
        } else {
            scan(&numbers, best, |x, best| x < best)
        };
        best = found;
        any |= if gaps { numbers.iter().any(|x| !x.is_nan()) } else { !numbers.is_empty() };
        if gaps && !drop_missing {
            missing =
                Some(if missing.iter().chain(numbers.iter()).any(|&x| is_na_real(x)) { NA_REAL } else { f64::NAN });
        }
    }
    if missing.is_none() && !any {
        warn(format!("no non-missing arguments to {name}; returning {}Inf", if wanted.is_gt() { "-" } else { "" }));
        return Ok(identity.into());
    }
    let best = missing.unwrap_or(best);
    Ok(if element == Type::Real { best.into() } else { real_to_integer(best).into() })
}

fn unless_missing((best, has_gaps): (f64, bool)) -> f64 {
    if has_gaps { f64::NAN } else { best }
}

fn integer_ends(numbers: &[i32]) -> [i32; 2] {
    vectorised(
        #[inline(always)]
        || numbers.iter().fold([i32::MAX, i32::MIN], |[least, most], &x| [least.min(x), most.max(x)]),
    )
}

/// The best of `numbers` and `start`, and whether any is missing.
#[inline]
fn scan(numbers: &[f64], start: f64, beats: impl Fn(f64, f64) -> bool) -> (f64, bool) {
    const LANES: usize = 16;
    let step = |(best, gaps): (f64, bool), &x: &f64| (if beats(x, best) { x } else { best }, gaps | x.is_nan());
    if numbers.len() < 4 * LANES {
        return numbers.iter().fold((start, false), step);
    }
    let (blocks, rest) = numbers.as_chunks::<LANES>();
    let (bests, gaps) = vectorised(
        #[inline(always)]
        || {
            let (mut bests, mut gaps) = ([start; LANES], [0_u64; LANES]);
            for block in blocks {
                for ((best, gap), &x) in bests.iter_mut().zip(&mut gaps).zip(block) {
                    *best = if beats(x, *best) { x } else { *best };
                    *gap |= u64::from(x.is_nan());
                }
            }
            (bests, gaps)
        },
    );
    bests.iter().chain(rest).fold((start, gaps.contains(&1)), step)
}

fn extreme_text(dots: &[Arg], drop_missing: bool, wanted: Ordering) -> Result {
    let parts = dots.iter().map(|arg| arg.value.texts()).collect::<Result<Vec<_>>>()?;
    let texts = || parts.iter().flat_map(|part| part.iter());
    if !drop_missing && texts().any(Text::is_na) {
        return Ok(Text::NA.into());
    }
    let best = texts()
        .filter(|text| !Text::is_na(text))
        .reduce(|best, text| if collate(text, best) == wanted { text } else { best });
    if best.is_none() {
        warn("no non-missing arguments, returning NA");
    }
    Ok(best.unwrap_or(&Text::NA).into())
}

fn range(_: &Interp, args: &mut Args) -> Result {
    let mut values = match args.dots() {
        [only] if only.value.is_atomic() => only.value.clone(),
        dots => combine(&dots.iter().map(|arg| arg.value.clone()).collect::<Vec<_>>(), None, true, false)?,
    };
    let finite = args.flag("finite")?;
    if let (View::Real(numbers), true) = (values.view(), finite) {
        values = numbers.iter().copied().filter(|x| x.is_finite()).collect();
    }
    let (values, drop_missing) = ([Arg::new(values)], finite || args.flag("na.rm")?);
    let ends = [extreme(&values, drop_missing, Ordering::Less)?, extreme(&values, drop_missing, Ordering::Greater)?];
    combine(&ends, None, false, false)
}

declare!(
    builtin("pmax", "..., na.rm = FALSE", |r, args| parallel(r, args, Ordering::Greater))
        .also("pmax.int")
        .help("The largest at each position.", "pmax(c(-1, 2), 0)"),
    builtin("pmin", "..., na.rm = FALSE", |r, args| parallel(r, args, Ordering::Less))
        .also("pmin.int")
        .help("The smallest at each position.", "pmin(c(-1, 2), 0)"),
);

fn parallel(r: &Interp, args: &Args, wanted: Ordering) -> Result {
    let (dots, drop_missing) = (args.dots(), args.flag("na.rm")?);
    let Some((first, others)) = dots.split_first() else { bail!("no arguments") };
    if dots.iter().any(|arg| arg.value.is_factor() || arg.value.is_data_frame()) {
        return others
            .iter()
            .try_fold(first.value.clone(), |best, other| by_dispatch(r, best, &other.value, wanted, drop_missing));
    }
    let element = common_type(dots, Type::Text).map_err(|_| Error::new("invalid input type"))?;
    let lengths = || dots.iter().map(|arg| arg.value.len());
    let len = if lengths().any(|len| len == 0) { 0 } else { lengths().max().unwrap_or(0) };
    if len > 0 && lengths().any(|own| !len.is_multiple_of(own)) {
        warn("an argument will be fractionally recycled");
    }
    let mut best = first.value.coerce(element)?.view().recycle(len);
    for other in others.iter().filter(|_| len > 0) {
        match (&mut best, other.value.coerce(element)?.view()) {
            (Data::Real(best), View::Real(other)) if wanted.is_gt() => {
                improve(best, other, drop_missing, |x, best| x > best)
            }
            (Data::Real(best), View::Real(other)) => improve(best, other, drop_missing, |x, best| x < best),
            (Data::Integer(best), View::Integer(other)) => {
                improve(best, other, drop_missing, |x, best| x.cmp(best) == wanted)
            }
            (Data::Text(best), View::Text(other)) => {
                improve(best, other, drop_missing, |x, best| collate(x, best) == wanted)
            }
            _ => bail!("invalid input type"),
        }
    }
    let fits = first.value.len() == len;
    Ok(Value::new(
        best,
        first.value.attributes().filtered(|name| fits || !matches!(name, "names" | "dim" | "dimnames")),
    ))
}

fn improve<T: Element>(best: &mut [T], other: &[T], drop_missing: bool, beats: impl Fn(&T, &T) -> bool) {
    let step = |best: &mut T, x: &T| {
        let replace = if x.is_na() | best.is_na() { x.is_na() != drop_missing } else { beats(x, best) };
        *best = if replace { x.clone() } else { best.clone() };
    };
    match other {
        [only] => best.iter_mut().for_each(|best| step(best, only)),
        _ => {
            best.chunks_mut(other.len()).for_each(|part| part.iter_mut().zip(other).for_each(|(best, x)| step(best, x)))
        }
    }
}

/// For factors and data frames, whose own methods compare and assign.
fn by_dispatch(r: &Interp, best: Value, other: &Value, wanted: Ordering, drop_missing: bool) -> Result {
    let beaten = r.call(if wanted.is_gt() { "<" } else { ">" }, args![&best, other])?;
    let gap = r.call("is.na", args![if drop_missing { &best } else { other }])?;
    let replace = r.call("|", args![beaten, gap])?;
    let replace =
        Value::from_iter(replace.logicals()?.iter().map(|&flag| flag == 1)).with_attr("dim", replace.attr("dim"));
    let source =
        if other.is_data_frame() { other.clone() } else { r.call("rep", args![other, "length.out" => replace.len()])? };
    r.call("[<-", args![best, &replace, "value" => r.call("[", args![source, &replace])?])
}
