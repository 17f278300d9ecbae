//! `POSIXlt`: instants as a list of calendar fields.

use jiff::civil::date;
use jiff::{Span, ZonedDateTime};

use super::times::{Times, Zone};
use crate::eval::prelude::*;

const YEAR_ZERO: i32 = 1900;

impl Times {
    /// Fields may be out of their range, as after `x$mday <- x$mday + 40`, and of different lengths.
    pub fn from_fields(x: &Value, zone: Zone) -> Result<Times> {
        let fields = ["year", "mon", "mday", "hour", "min", "sec"].map(|name| x.require(name)?.reals());
        let fields = fields.into_iter().collect::<Result<Vec<_>>>()?;
        let offsets = x.field("gmtoff").map(Value::reals).transpose()?.unwrap_or_default();
        let instant = |at: usize| {
            let field = |index: usize| {
                fields[index].get(at.checked_rem(fields[index].len())?).copied().filter(|x| x.is_finite())
            };
            let months = Span::new().try_months((12.0 * field(0)? + field(1)?) as i64).ok()?;
            let minutes =
                Span::new().try_minutes((((field(2)? - 1.0) * 24.0 + field(3)?) * 60.0 + field(4)?) as i64).ok()?;
            let clock =
                date(YEAR_ZERO as i16, 1, 1).at(0, 0, 0, 0).checked_add(months).ok()?.checked_add(minutes).ok()?;
            // The offset tells the two hours apart that show the same time when clocks go back.
            let by_offset = offsets.get(at).and_then(|offset| Some(Zone::utc().seconds(clock)? - offset));
            let shows_clock = |seconds: &f64| zone.at(*seconds).is_some_and(|moment| moment.datetime() == clock);
            Some(by_offset.filter(shows_clock).or_else(|| zone.seconds(clock))? + field(5)?)
        };
        let len = fields.iter().map(|field| field.len()).max().unwrap_or(0);
        let seconds = (0..len).map(|at| instant(at).unwrap_or(NA_REAL)).collect();
        Ok(Times { seconds, zone, shape: x.require("year")?.attributes().shape() })
    }

    pub fn fields(self) -> Value {
        let moments: Vec<_> = self.seconds.iter().map(|&seconds| self.zone.at(seconds)).collect();
        let each = |missing: i32, field: &dyn Fn(&ZonedDateTime) -> i32| -> Value {
            moments.iter().map(|moment| moment.as_ref().map_or(missing, field)).collect()
        };
        let field = |field: &dyn Fn(&ZonedDateTime) -> i32| each(NA_INTEGER, field);
        let seconds = moments.iter().zip(&self.seconds).map(|(moment, seconds)| {
            moment.as_ref().map_or(NA_REAL, |moment| f64::from(moment.second()) + (seconds - seconds.floor()))
        });
        let zones = moments
            .iter()
            .map(|moment| moment.as_ref().map_or(String::new(), |moment| moment.strftime("%Z").to_string()));
        Record::new()
            .with("sec", seconds.collect::<Value>())
            .with("min", field(&|moment| moment.minute().into()))
            .with("hour", field(&|moment| moment.hour().into()))
            .with("mday", field(&|moment| moment.day().into()))
            .with("mon", field(&|moment| i32::from(moment.month()) - 1))
            .with("year", field(&|moment| i32::from(moment.year()) - YEAR_ZERO).with_attributes(self.shape))
            .with("wday", field(&|moment| moment.weekday().to_sunday_zero_offset().into()))
            .with("yday", field(&|moment| i32::from(moment.day_of_year()) - 1))
            .with(
                "isdst",
                each(-1, &|moment| moment.time_zone().to_offset_info(moment.timestamp()).dst().is_dst().into()),
            )
            .with("zone", zones.collect::<Value>())
            .with("gmtoff", field(&|moment| moment.offset().seconds()))
            .class(["POSIXlt", "POSIXt"])
            .with_attr("tzone", self.zone.name)
            .with_attr("balanced", true)
    }
}

/// A `POSIXlt` as a `POSIXct`; anything else as it is.
pub(super) fn flattened(r: &Interp, x: &Value) -> Result {
    Ok(if x.inherits("POSIXlt") { Times::of(r, x)?.instants() } else { x.clone() })
}

declare!(builtin("[.POSIXlt", "x, ...", through_instants).also(
    "[[.POSIXlt [<-.POSIXlt [[<-.POSIXlt c.POSIXlt rep.POSIXlt rev.POSIXlt sort.POSIXlt unique.POSIXlt mean.POSIXlt \
         length.POSIXlt is.na.POSIXlt anyNA.POSIXlt duplicated.POSIXlt xtfrm.POSIXlt as.double.POSIXlt as.list.POSIXlt \
         names.POSIXlt names<-.POSIXlt"
));
/// Does the job on the `POSIXct`, and turns a result of that class back.
fn through_instants(r: &Interp, args: &mut Args) -> Result {
    let generic = args.name().trim_end_matches(".POSIXlt");
    let result = r.call(generic, [&[Arg::new(flattened(r, args.value("x")?)?)], args.dots()].concat())?;
    Ok(if result.inherits("POSIXct") { Times::of(r, &result)?.fields() } else { result })
}
