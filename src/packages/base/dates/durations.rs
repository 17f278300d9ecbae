//! `difftime`: lengths of time, with their unit.

use super::times::{DAY, Times, Zone, undressed};
use crate::eval::prelude::*;
use crate::packages::base::printing::with_first;
use crate::value::{Arithmetic, arithmetic};

const UNITS: [(&str, f64); 5] = [("secs", 1.0), ("mins", 60.0), ("hours", 3600.0), ("days", DAY), ("weeks", 7.0 * DAY)];
const CHOICES: [&str; 6] = ["auto", "secs", "mins", "hours", "days", "weeks"];

pub(super) fn unit_of(duration: &Value) -> &str {
    duration.attr("units").and_then(Value::as_str).unwrap_or("secs")
}

pub(super) fn seconds_in(unit: &str) -> Result<f64> {
    UNITS
        .iter()
        .find(|(name, _)| *name == unit)
        .map(|&(_, seconds)| seconds)
        .ok_or_else(|| Error::new("invalid units specified"))
}

/// The plain numbers of a duration in another unit.
pub(super) fn counted_in(duration: &Value, unit: &str) -> Result {
    let scale = seconds_in(unit_of(duration))? / seconds_in(unit)?;
    arithmetic(Arithmetic::Multiply, undressed(duration), scale.into())
}

pub(super) fn duration(numbers: Value, unit: &str) -> Value {
    numbers.with_class("difftime").with_attr("units", unit)
}

/// Seconds as a duration. The unit "auto" is the largest, up to days, of which even the shortest has one.
pub(super) fn from_seconds(seconds: Value, mut unit: &str) -> Result {
    if unit == "auto" {
        let shortest =
            seconds.reals()?.iter().map(|x| x.abs()).filter(|x| x.is_finite()).reduce(f64::min).unwrap_or(0.0);
        unit = UNITS[..4].iter().rfind(|&&(_, size)| shortest >= size).map_or("secs", |&(name, _)| name);
    }
    Ok(duration(arithmetic(Arithmetic::Divide, seconds, seconds_in(unit)?.into())?, unit))
}

declare!(
    builtin("difftime", "time1, time2, tz, units = \"auto\"", difftime).help(
        "The time from time2 to time1.",
        "difftime(as.Date(\"2020-03-01\"), as.Date(\"2020-01-01\"), units = \"weeks\")"
    ),
    builtin("as.difftime", "tim, format = \"%X\", units = \"auto\", tz = \"UTC\"", as_difftime)
        .help("Durations from numbers or from text.", "as.difftime(90, units = \"mins\")"),
    builtin("units", "x", no_method)
        .generic()
        .help("The unit of a duration.", "units(as.difftime(90, units = \"mins\"))"),
    builtin("units<-", "x, value", no_method)
        .generic()
        .help("Converts a duration to another unit.", "x <- as.difftime(90, units = \"mins\"); units(x) <- \"hours\""),
    builtin("units.difftime", "x", |_, args| Ok(unit_of(args.value("x")?).into())),
    builtin("units<-.difftime", "x, value", |_, args| {
        Ok(duration(counted_in(args.value("x")?, args.text("value")?)?, args.text("value")?))
    }),
    builtin("as.double.difftime", "x, units = \"auto\", ...", |_, args| {
        let (x, unit) = (args.value("x")?, args.choice_of("units", &CHOICES)?);
        Ok(counted_in(x, if unit == "auto" { unit_of(x) } else { unit })?.without_attributes())
    })
    .also("as.numeric.difftime"),
    builtin("format.difftime", "x, ..., with.units = TRUE", format_duration),
    builtin("print.difftime", "x, digits = getOption(\"digits\"), quote = FALSE, right = TRUE, ...", print_duration)
        .invisible(),
);
fn difftime(r: &Interp, args: &mut Args) -> Result {
    let seconds = |name| -> Result {
        let mut request = args![args.value(name)?];
        request.extend(args.given("tz").map(|zone| Arg::named("tz", zone)));
        Ok(undressed(&r.call("as.POSIXct", request)?))
    };
    from_seconds(
        arithmetic(Arithmetic::Subtract, seconds("time1")?, seconds("time2")?)?,
        args.choice_of("units", &CHOICES)?,
    )
}

fn as_difftime(_: &Interp, args: &mut Args) -> Result {
    let (x, unit) = (args.value("tim")?, args.choice_of("units", &CHOICES)?);
    if x.inherits("difftime") {
        Ok(x.clone())
    } else if x.is_text() {
        let times = Times::read(x, &args.texts("format")?, Zone::utc())?;
        from_seconds(
            times.seconds.iter().map(|seconds| seconds.rem_euclid(DAY)).collect::<Value>().with_attributes(times.shape),
            unit,
        )
    } else if unit == "auto" {
        bail!("need explicit units for numeric conversion")
    } else {
        Ok(duration(Value::from(&*args.reals("tim")?).with_attributes(x.attributes().shape()), unit))
    }
}

fn format_duration(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let numbers = r.call("format", with_first(undressed(x), args.dots()))?;
    if !args.flag("with.units")? {
        return Ok(numbers);
    }
    Ok(numbers
        .strings()
        .iter()
        .map(|number| format!("{number} {}", unit_of(x)))
        .collect::<Value>()
        .with_attributes(x.attributes().shape()))
}

fn print_duration(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let style = r.style().digits(crate::packages::base::printing::digits_argument(r, args)?);
    match *x.reals()? {
        [] => r.write("difftime of length 0\n"),
        [length] if x.dim().is_none() => {
            outln!(r, "Time difference of {} {}", crate::format::number(length, style.digits), unit_of(x))
        }
        _ => {
            outln!(r, "Time differences in {}", unit_of(x));
            r.print_with(&undressed(x), &style)?;
        }
    }
    args.take("x")
}
