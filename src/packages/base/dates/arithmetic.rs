//! Operators, summaries and rounding on dates, instants and durations.

use super::durations::{counted_in, duration, from_seconds, unit_of};
use super::fields::flattened;
use super::times::{DAY, Times, Zone, dressed_as, undressed};
use crate::eval::prelude::*;
use crate::packages::base::printing::with_first;
use crate::value::Comparison;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Date,
    Instant,
    Duration,
    Plain,
}

impl Kind {
    fn of(x: &Value) -> Kind {
        let classes = [("Date", Kind::Date), ("POSIXt", Kind::Instant), ("difftime", Kind::Duration)];
        classes.into_iter().find(|(class, _)| x.inherits(class)).map_or(Kind::Plain, |(_, kind)| kind)
    }

    fn is_moment(self) -> bool {
        matches!(self, Kind::Date | Kind::Instant)
    }
}

/// The plain numbers of `x` on the scale of `model`: its days, its seconds or its unit. Text is read as a time.
pub(super) fn on_scale_of(r: &Interp, x: &Value, model: &Value) -> Result {
    let is_text = x.is_text() || x.is_factor();
    Ok(undressed(&match (Kind::of(model), Kind::of(x)) {
        (Kind::Date, Kind::Duration) => r.call("round", args![counted_in(x, "days")?])?,
        (_, Kind::Duration) => counted_in(x, unit_of(model))?,
        (Kind::Date, kind) if is_text || kind == Kind::Instant => r.call("as.Date", args![x])?,
        (Kind::Instant, _) if is_text => {
            Times::read_standard(x, Zone::named(r, model.attr("tzone").and_then(Value::as_str).unwrap_or(""))?)?
                .instants()
        }
        (Kind::Instant, Kind::Date | Kind::Instant) => Times::of(r, x)?.instants(),
        _ => x.clone(),
    }))
}

fn not_defined(generic: &str, x: &Value) -> Error {
    let class = ["Date", "POSIXt", "difftime"].into_iter().find(|class| x.inherits(class)).unwrap_or("time");
    Error::new(format!("{generic} not defined for \"{class}\" objects"))
}

declare!(builtin("Ops.Date", "e1, e2", operate).also("Ops.POSIXt Ops.difftime"));
fn operate(r: &Interp, args: &mut Args) -> Result {
    let (operator, a) = (args.generic(), flattened(r, args.value("e1")?)?);
    let Some(b) = args.given("e2").map(|b| flattened(r, b)).transpose()? else {
        return match (operator, Kind::of(&a)) {
            ("+" | "-", Kind::Duration) => Ok(dressed_as(r.call(operator, args![undressed(&a)])?, &a)),
            _ => Err(not_defined(&format!("unary {operator}"), &a)),
        };
    };
    let (left, right) = (Kind::of(&a), Kind::of(&b));
    let in_seconds = duration(0.0.into(), "secs");
    // Both sides are put on the scale of the finer one.
    let model = match (left, right) {
        (Kind::Duration, Kind::Duration) if unit_of(&a) != unit_of(&b) => &in_seconds,
        (Kind::Plain, _) | (Kind::Date, Kind::Instant) | (Kind::Duration, Kind::Date | Kind::Instant) => &b,
        _ => &a,
    };
    let is_comparison = Comparison::from_name(operator).is_some();
    if !is_comparison && (a.is_text() || b.is_text()) {
        bail!("non-numeric argument to binary operator");
    }
    let numbers = r.call(operator, args![on_scale_of(r, &a, model)?, on_scale_of(r, &b, model)?])?;
    match (operator, left, right) {
        _ if is_comparison => Ok(numbers),
        ("-", Kind::Date, Kind::Date) => Ok(duration(numbers.coerce(Type::Real)?, "days")),
        ("-", ..) if left.is_moment() && right.is_moment() => from_seconds(numbers, "auto"),
        ("+", ..) if left.is_moment() && right.is_moment() => Err(not_defined("binary +", model)),
        ("-", ..) if right.is_moment() => bail!("can only subtract from \"{}\" objects", b.class()[0]),
        ("/" | "%/%", Kind::Duration, Kind::Duration) => Ok(numbers),
        ("+" | "-", ..) | ("*" | "/", Kind::Duration, Kind::Plain) | ("*", Kind::Plain, Kind::Duration) => {
            Ok(dressed_as(numbers, model))
        }
        ("%%", Kind::Duration, Kind::Duration | Kind::Plain) => Ok(dressed_as(numbers, model)),
        _ => Err(not_defined(operator, model)),
    }
}

declare!(
    builtin("Summary.Date", "..., na.rm = FALSE", summarise).also("Summary.POSIXct Summary.POSIXlt Summary.difftime"),
    builtin("Math.Date", "x, ...", |_, args| Err(not_defined(args.generic(), args.value("x")?))).also("Math.POSIXt"),
    builtin("Math.difftime", "x, ...", |r, args| {
        let (generic, x) = (args.generic(), args.value("x")?);
        let numbers = r.call(generic, with_first(undressed(x), args.dots()))?;
        match generic {
            "sign" => Ok(numbers),
            "abs" | "floor" | "ceiling" | "trunc" | "round" | "signif" | "cumsum" | "cummax" | "cummin" => {
                Ok(dressed_as(numbers, x))
            }
            _ => Err(not_defined(&format!("'{generic}'"), x)),
        }
    }),
    builtin("diff.Date", "x, lag = 1L, differences = 1L, ...", differences).also("diff.POSIXt diff.difftime"),
    builtin("julian", "x, origin = as.Date(\"1970-01-01\"), ...", julian)
        .help("The days since an origin.", "julian(as.Date(\"2020-01-31\"))"),
);
fn summarise(r: &Interp, args: &mut Args) -> Result {
    let (generic, all) = (args.generic(), r.call("c", args.dots().to_vec())?);
    let all = flattened(r, &all)?;
    if !matches!((generic, Kind::of(&all)), ("min" | "max" | "range", _) | ("sum", Kind::Duration)) {
        return Err(not_defined(generic, &all));
    }
    Ok(dressed_as(r.call(generic, args![undressed(&all), "na.rm" => args.flag("na.rm")?])?, &all))
}

fn differences(r: &Interp, args: &mut Args) -> Result {
    let x = flattened(r, args.value("x")?)?;
    let steps =
        r.call("diff", args![undressed(&x), args.value("lag")?, args.value("differences")?])?.coerce(Type::Real)?;
    match Kind::of(&x) {
        Kind::Date => Ok(duration(steps, "days")),
        Kind::Instant => from_seconds(steps, "auto"),
        _ => Ok(dressed_as(steps, &x)),
    }
}

fn julian(r: &Interp, args: &mut Args) -> Result {
    let (x, origin) = (args.value("x")?, args.value("origin")?);
    let start = Times::of(r, origin)?.seconds.first().copied().unwrap_or(NA_REAL);
    let days: Value = Times::of(r, x)?.seconds.iter().map(|seconds| (seconds - start) / DAY).collect();
    Ok(if x.inherits("Date") { days } else { duration(days, "days") }.with_attr("origin", origin))
}
