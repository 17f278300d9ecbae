//! Stepping through the calendar: `seq`, `cut`, `trunc` and `round`.

use jiff::Span;
use jiff::civil::{DateTime, date};

use super::arithmetic::on_scale_of;
use super::durations::counted_in;
use super::fields::flattened;
use super::times::{DAY, Times, Zone, dressed_as, undressed};
use crate::eval::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Seconds(i32),
    /// Days on the calendar, which may have 23 or 25 hours.
    Days(i32),
    Months(i32),
}

const UNITS: [(&str, Unit); 9] = [
    ("secs", Unit::Seconds(1)),
    ("mins", Unit::Seconds(60)),
    ("hours", Unit::Seconds(3600)),
    ("days", Unit::Days(1)),
    ("DSTdays", Unit::Days(1)),
    ("weeks", Unit::Days(7)),
    ("months", Unit::Months(1)),
    ("quarters", Unit::Months(3)),
    ("years", Unit::Months(12)),
];

/// A length of time such as "2 weeks".
#[derive(Clone, Copy)]
struct Period {
    count: i32,
    unit: Unit,
}

impl Period {
    fn parse(text: &str, argument: &str) -> Result<Period> {
        let (count, name) = text.split_once(' ').unwrap_or(("1", text));
        let name = if name == "m" { "months" } else { name };
        let mut units = UNITS.iter().filter(|(full, _)| full.starts_with(name));
        match (count.parse(), units.next(), units.next()) {
            (Ok(count), Some(&(_, unit)), None) => Ok(Period { count, unit }),
            _ => bail!("invalid string for '{argument}'"),
        }
    }

    /// So many periods after `start`. A day that the month lacks runs over into the next one.
    fn after(self, start: f64, periods: usize, zone: &Zone) -> Option<f64> {
        let steps = |size: i32| (periods as i64).checked_mul(i64::from(self.count) * i64::from(size));
        let (months, days) = match self.unit {
            Unit::Seconds(size) => return Some(start + steps(size)? as f64),
            Unit::Days(size) => (0, steps(size)?),
            Unit::Months(size) => (steps(size)?, 0),
        };
        let clock = zone.at(start)?.datetime();
        let month = clock.first_of_month().checked_add(Span::new().try_months(months).ok()?).ok()?;
        let moved = month.checked_add(Span::new().try_days(days + i64::from(clock.day()) - 1).ok()?).ok()?;
        Some(zone.seconds(moved)? + (start - start.floor()))
    }

    /// The start of the unit in which an instant lies.
    fn start_of(self, seconds: f64, zone: &Zone, weeks_start_on_monday: bool) -> Option<f64> {
        let moment = zone.at(seconds)?;
        let day = match self.unit {
            Unit::Seconds(size) => {
                return Some(
                    seconds.floor() - f64::from((60 * i32::from(moment.minute()) + i32::from(moment.second())) % size),
                );
            }
            Unit::Days(size) => {
                let weekday =
                    i32::from(moment.weekday().to_sunday_zero_offset()) + 7 - i32::from(weeks_start_on_monday);
                moment.date().checked_sub(Span::new().days(weekday % size)).ok()?
            }
            Unit::Months(size) => date(moment.year(), moment.month() - (moment.month() - 1) % size as i8, 1),
        };
        zone.seconds(DateTime::from(day))
    }
}

declare!(builtin("seq.Date", "from, to, by, length.out = NULL, along.with = NULL, ...", sequence).also("seq.POSIXt"));
fn sequence(r: &Interp, args: &mut Args) -> Result {
    let model = flattened(r, args.given("from").map_or_else(|| args.value("to"), Ok)?)?;
    let end = |name| args.given(name).map(|end| on_scale_of(r, end, &model)).transpose();
    let (from, to, is_date) = (end("from")?, end("to")?, model.inherits("Date"));
    let length = match args.optional("along.with")? {
        Some(along) => Some(along.len()),
        None => {
            args.optional("length.out")?.map(|_| check_length::<f64>(args.real("length.out")?.ceil())).transpose()?
        }
    };
    let Some(by) = args.given("by").and_then(Value::as_str) else {
        let by = match args.given("by") {
            Some(by) if by.inherits("difftime") => Some(counted_in(by, if is_date { "days" } else { "secs" })?),
            by => by.cloned(),
        };
        let request = [("from", from), ("to", to), ("by", by), ("length.out", length.map(Value::from))];
        let request = request.into_iter().filter_map(|(name, value)| Some(Arg::named(name, value?)));
        return Ok(dressed_as(r.call("seq", request)?, &model));
    };
    let (mut period, times) = (Period::parse(by, "by")?, Times::of(r, &model)?);
    if let (Unit::Days(days), false) = (period.unit, by.contains("DST")) {
        period.unit = Unit::Seconds(days * DAY as i32);
    }
    let [start] = times.seconds[..] else { bail!("'from' must be of length 1") };
    let zone = &times.zone;
    let step = |period: Period| (0..).map_while(move |at| period.after(start, at, zone));
    let seconds = match (from.is_some(), to.and_then(|to| to.as_real()), length) {
        (true, None, Some(length)) => step(period).take(length).collect(),
        (false, _, Some(length)) => {
            let backwards: Vec<_> =
                step(Period { count: period.count.saturating_neg(), ..period }).take(length).collect();
            backwards.into_iter().rev().collect()
        }
        (true, Some(to), None) => {
            let last = if is_date { to * DAY } else { to };
            let steps = (last - start) / (period.after(start, 1, &Zone::utc()).unwrap_or(NA_REAL) - start);
            if steps < 0.0 || !steps.is_finite() {
                bail!("wrong sign in 'by' argument");
            }
            check_length::<f64>(steps)?;
            step(period).take_while(|at| (last - at) * f64::from(period.count) >= 0.0).collect()
        }
        _ => bail!("exactly three of 'to', 'from', 'by' and 'length.out' / 'along.with' must be specified"),
    };
    Ok(Times { seconds, shape: Attributes::default(), ..times }.like(&model))
}

declare!(
    builtin("cut.Date", "x, breaks, labels = NULL, start.on.monday = TRUE, right = FALSE, ...", cut).also("cut.POSIXt"),
    builtin("trunc.Date", "x, units = \"days\", ...", |r, args| to_unit(r, args, false)),
    builtin("round.Date", "x, ...", |r, args| Ok(r
        .call("round", args![undressed(args.value("x")?)])?
        .with_class("Date"))),
    builtin("trunc.POSIXt", "x, units = \"secs\", ...", |r, args| to_unit(r, args, false)),
    builtin("round.POSIXt", "x, units = \"secs\"", |r, args| to_unit(r, args, true)),
);
fn cut(r: &Interp, args: &mut Args) -> Result {
    let (x, breaks) = (flattened(r, args.value("x")?)?, args.value("breaks")?);
    let mut times = Times::of(r, &x)?;
    let finite = || times.seconds.iter().copied().filter(|seconds| seconds.is_finite());
    let breaks = if let Some(text) = breaks.as_str().filter(|_| breaks.len() == 1) {
        let (period, last) = (Period::parse(text, "breaks")?, finite().fold(f64::MIN, f64::max));
        let first = period.start_of(finite().fold(f64::MAX, f64::min), &times.zone, args.flag("start.on.monday")?);
        let Some(first) = first.filter(|_| period.count > 0) else { bail!("invalid specification of 'breaks'") };
        check_length::<Value>((last - first) / (period.after(first, 1, &times.zone).unwrap_or(NA_REAL) - first))?;
        let starts = || (0..).map_while(|at| period.after(first, at, &times.zone));
        times.seconds = starts().take(starts().take_while(|&start| start <= last).count() + 1).collect();
        undressed(&Times { shape: Attributes::default(), ..times }.like(&x))
    } else {
        r.call("sort", args![on_scale_of(r, breaks, &x)?])?
    };
    let mut request = args![undressed(&x), &breaks, "labels" => args.value("labels")?, "right" => args.flag("right")?];
    request.extend_from_slice(args.dots());
    let classes = r.call("cut", request)?;
    if args.optional("labels")?.is_some() {
        return Ok(classes);
    }
    // An interval is named by its start or, where only their number was given, by the first of its members.
    let starts = match breaks.len() {
        1 => {
            x.subset(&[r.call("match", args![Value::range(1, classes.levels().len()), undressed(&classes)])?], true)?
        }
        len => breaks.subset(&[Value::range(1, len - 1)], true)?,
    };
    Ok(classes.with_attr("levels", r.call("format", args![dressed_as(starts.without_attributes(), &x)])?))
}

fn to_unit(r: &Interp, args: &Args, to_nearest: bool) -> Result {
    let (x, period) = (args.value("x")?, Period::parse(args.text("units")?, "units")?);
    let mut times = Times::of(r, x)?;
    for seconds in &mut times.seconds {
        let Some(start) = period.start_of(*seconds, &times.zone, true) else { continue };
        let next = period.after(start, 1, &times.zone).filter(|next| to_nearest && next - *seconds <= *seconds - start);
        *seconds = next.unwrap_or(start);
    }
    Ok(if x.inherits("Date") { times.dates() } else { times.fields() })
}
