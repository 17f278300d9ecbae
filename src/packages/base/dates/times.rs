//! All three classes of time as one thing: seconds since 1970 in a zone.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use crate::eval::prelude::*;

pub(super) const DAY: f64 = 86_400.0;
pub(super) const INSTANT_CLASS: [&str; 2] = ["POSIXct", "POSIXt"];

#[derive(Clone)]
pub(super) struct Zone {
    /// Empty for the local zone.
    pub name: Text,
    rules: TimeZone,
}

impl Zone {
    pub fn utc() -> Zone {
        Zone { name: "UTC".into(), rules: TimeZone::UTC }
    }

    pub fn named(r: &Interp, name: &str) -> Result<Zone> {
        let rules = match name {
            "" => match r.call("Sys.getenv", args!["TZ"])?.as_str() {
                None | Some("") => TimeZone::system(),
                Some(local) => Zone::named(r, local)?.rules,
            },
            "UTC" => TimeZone::UTC,
            _ => TimeZone::get(name).or_else(|_| TimeZone::posix(name)).map_err(|_| {
                Error::new(format!("unknown timezone '{name}'"))
                    .with_hint("zones have names such as \"Europe/Paris\"".to_owned())
            })?,
        };
        Ok(Zone { name: name.into(), rules })
    }

    /// The argument `tz`, if it names a zone.
    pub fn given(r: &Interp, args: &Args) -> Result<Option<Zone>> {
        args.given("tz").and_then(Value::as_str).map(|name| Zone::named(r, name)).transpose()
    }

    pub fn official_name(&self) -> Option<&str> {
        self.rules.iana_name()
    }

    /// The clock and calendar at the whole second; `None` for `NA` and beyond the year 9999.
    pub fn at(&self, seconds: f64) -> Option<ZonedDateTime> {
        let whole = seconds.is_finite().then_some(seconds.floor() as i64)?;
        Some(Timestamp::from_second(whole).ok()?.to_zoned_datetime(self.rules.clone()))
    }

    /// The instant at which clocks here show this.
    pub fn seconds(&self, clock: DateTime) -> Option<f64> {
        Some(self.rules.to_timestamp(clock).ok()?.as_second() as f64)
    }
}

#[derive(Clone)]
pub(super) struct Times {
    pub seconds: Vec<f64>,
    pub zone: Zone,
    /// Names and dimensions.
    pub shape: Attributes,
}

impl Times {
    /// Reads a `Date`, `POSIXct` or `POSIXlt`, or text in the standard spelling, which is taken as local time.
    pub fn of(r: &Interp, x: &Value) -> Result<Times> {
        let zone = || Zone::named(r, x.attr("tzone").and_then(Value::as_str).unwrap_or(""));
        let shape = x.attributes().shape();
        if x.inherits("Date") {
            Ok(Times { seconds: x.reals()?.iter().map(|days| days * DAY).collect(), zone: Zone::utc(), shape })
        } else if x.inherits("POSIXlt") {
            Times::from_fields(x, zone()?)
        } else if x.is_text() || x.is_factor() {
            Times::read_standard(x, zone()?)
        } else if x.type_of().is_number() || x.is_null() {
            Ok(Times { seconds: x.reals()?.into_owned(), zone: zone()?, shape })
        } else {
            bail!("do not know how to convert an object of class “{}” to a date or time", x.class()[0])
        }
    }

    pub fn instants(self) -> Value {
        Value::from(self.seconds)
            .with_attributes(self.shape)
            .with_class(INSTANT_CLASS)
            .with_attr("tzone", self.zone.name)
    }

    /// The days that calendars in the zone show.
    pub fn dates(self) -> Value {
        let day = |&seconds: &f64| {
            let offset = self.zone.at(seconds).map_or(0, |moment| moment.offset().seconds());
            ((seconds + f64::from(offset)) / DAY).floor()
        };
        self.seconds.iter().map(day).collect::<Value>().with_attributes(self.shape).with_class("Date")
    }

    /// As dates if `model` is, and else as instants.
    pub fn like(self, model: &Value) -> Value {
        if model.inherits("Date") { self.dates() } else { self.instants() }
    }
}

/// Gives numbers the class, zone and units of `model`.
pub(super) fn dressed_as(mut numbers: Value, model: &Value) -> Value {
    for (name, attribute) in model.attributes().iter().filter(|(name, _)| matches!(*name, "class" | "tzone" | "units"))
    {
        numbers.set_attr(name, attribute);
    }
    numbers
}

/// The numbers of a date, instant or duration, with their names.
pub(super) fn undressed(x: &Value) -> Value {
    x.clone().with_attributes(x.attributes().shape())
}
