//! Making dates and instants from the clock, from text and from numbers.

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::times::{DAY, INSTANT_CLASS, Times, Zone};
use crate::eval::prelude::*;

fn now() -> f64 {
    Timestamp::now().as_duration().as_secs_f64()
}

declare!(
    builtin("Sys.time", "", |_, _| Ok(Value::from(now()).with_class(INSTANT_CLASS)))
        .help("The present instant.", "start <- Sys.time(); Sys.time() - start"),
    builtin("Sys.Date", "", |r, _| Ok(Times::of(r, &now().into())?.dates())).help("Today's date.", "Sys.Date()"),
    builtin("date", "", |r, _| Ok(Times::of(r, &now().into())?.written(&["%c".into()], false).into()))
        .help("The present date and time as text.", "date()"),
    builtin("Sys.timezone", "location = TRUE", |r, _| Ok(Zone::named(r, "")?
        .official_name()
        .map_or(Text::NA, Text::from)
        .into()))
    .help("The name of the local time zone.", "Sys.timezone()"),
    builtin("OlsonNames", "", |_, _| {
        let mut names: Vec<_> = jiff::tz::db().available().map(|name| name.to_string()).collect();
        names.sort_by(|a, b| crate::value::collate(a, b));
        Ok(names.into())
    })
    .help("The names of the time zones.", "head(OlsonNames())"),
);

/// Reads text by the argument `format`, else by the first of `tryFormats` that fits, else in the standard spelling.
fn read_text(args: &Args, zone: Zone) -> Result<Times> {
    let x = args.value("x")?;
    let read = match (args.given("format"), args.given("tryFormats")) {
        (Some(format), _) => return Times::read(x, format.strings(), zone),
        (None, None) => Times::read_standard(x, zone.clone()),
        (None, Some(formats)) => {
            let first = x.texts()?.iter().position(|text| text.get().is_some_and(|text| !text.is_empty()));
            let fits = |read: &Result<Times>| {
                read.as_ref().map_or(true, |times| first.is_none_or(|at| !times.seconds[at].is_nan()))
            };
            let mut attempts = formats.strings().chunks(1).map(|format| Times::read(x, format, zone.clone()));
            attempts
                .find(fits)
                .unwrap_or_else(|| Err(Error::new("character string is not in a standard unambiguous format")))
        }
    };
    match read {
        Err(_) if args.flag("optional")? => {
            Ok(Times { seconds: vec![NA_REAL; x.len()], zone, shape: Attributes::default() })
        }
        read => read,
    }
}

/// The seconds from which numbers count. Old scripts give the origin second, where the format stands.
fn origin(r: &Interp, args: &Args) -> Result<f64> {
    let times = match args.given("origin").or(args.given("format").filter(|_| args.name() == "as.Date")) {
        None => return Ok(0.0),
        Some(origin) if origin.is_text() => Times::read_standard(origin, Zone::utc())?,
        Some(origin) => Times::of(r, origin)?,
    };
    Ok(times.seconds.first().copied().unwrap_or(NA_REAL))
}

declare!(
    builtin("as.Date", "x, format, tryFormats, optional = FALSE, origin, tz, ...", as_date)
        .generic()
        .help("Dates from text, instants or counts of days.", "as.Date(\"31/01/2020\", format = \"%d/%m/%Y\")"),
    builtin("as.POSIXct", INSTANT_FORMALS, |r, args| Ok(as_times(r, args)?.instants()))
        .generic()
        .help("Instants, held as seconds since 1970.", "as.POSIXct(\"2020-01-31 12:30\", tz = \"UTC\")"),
    builtin("as.POSIXlt", INSTANT_FORMALS, |r, args| Ok(as_times(r, args)?.fields()))
        .generic()
        .help("Instants, held as calendar fields.", "as.POSIXlt(\"2020-01-31\")$wday"),
    builtin("strptime", "x, format, tz = \"\"", |r, args| {
        let x = crate::packages::base::strings::as_text(r, args.value("x")?)?;
        Ok(Times::read(&x, &args.texts("format")?, Zone::named(r, args.text("tz")?)?)?.fields())
    })
    .help("Reads instants from text by a format.", "strptime(\"31.01.2020 12:30\", \"%d.%m.%Y %H:%M\")"),
    builtin("ISOdate", "year, month, day, hour = 12, min = 0, sec = 0, tz = \"GMT\"", from_parts)
        .help("Instants from numbers, at noon unless told.", "ISOdate(2020, 1, 31)"),
    builtin("ISOdatetime", "year, month, day, hour, min, sec, tz = \"\"", from_parts)
        .help("Instants from numbers.", "ISOdatetime(2020, 1, 31, 12, 30, 0, \"UTC\")"),
);
const INSTANT_FORMALS: &str = "x, tz = \"\", format, tryFormats, optional = FALSE, origin, ...";

fn as_date(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    Ok(match x {
        _ if x.inherits("Date") => x.clone(),
        _ if x.is_text() || x.is_factor() => read_text(args, Zone::utc())?.dates(),
        _ if x.inherits("POSIXct") => {
            let times = Times::of(r, x)?;
            let own = if times.zone.name.is_empty() { Zone::utc() } else { times.zone.clone() };
            Times { zone: Zone::given(r, args)?.unwrap_or(own), ..times }.dates()
        }
        _ if x.type_of().is_number() => {
            let start = origin(r, args)? / DAY;
            let days: Value = x.reals()?.iter().map(|days| days + start).collect();
            days.with_attributes(x.attributes().shape()).with_class("Date")
        }
        _ => Times::of(r, x)?.dates(),
    })
}

fn as_times(r: &Interp, args: &Args) -> Result<Times> {
    let x = args.value("x")?;
    if x.is_text() || x.is_factor() {
        return read_text(args, Zone::named(r, args.text("tz")?)?);
    }
    let mut times = Times::of(r, x)?;
    if !x.is_object() {
        let start = origin(r, args)?;
        times.seconds.iter_mut().for_each(|seconds| *seconds += start);
    }
    if let Some(zone) = Zone::given(r, args)?.filter(|zone| !zone.name.is_empty()) {
        // Fields keep the time that the clock shows; everything else keeps the instant.
        times = if x.inherits("POSIXlt") { Times::from_fields(x, zone)? } else { Times { zone, ..times } };
    }
    Ok(times)
}

fn from_parts(r: &Interp, args: &mut Args) -> Result {
    let parts =
        ["year", "month", "day", "hour", "min", "sec"].map(|name| args.value(name)?.coerce(Type::Real)?.into_reals());
    let (parts, zone) = (parts.into_iter().collect::<Result<Vec<_>>>()?, Zone::named(r, args.text("tz")?)?);
    let len = if parts.iter().any(Vec::is_empty) { 0 } else { parts.iter().map(Vec::len).max().unwrap_or(0) };
    let instant = |at: usize| {
        let part = |index: usize| Some(parts[index][at % parts[index].len()]).filter(|x| x.is_finite());
        let clock =
            DateTime::new(part(0)? as i16, part(1)? as i8, part(2)? as i8, part(3)? as i8, part(4)? as i8, 0, 0);
        Some(zone.seconds(clock.ok()?)? + part(5)?)
    };
    let seconds = (0..len).map(|at| instant(at).unwrap_or(NA_REAL)).collect();
    Ok(Times { seconds, zone, shape: Attributes::default() }.instants())
}
