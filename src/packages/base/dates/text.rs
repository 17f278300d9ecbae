//! Writing dates and instants as text.

use std::fmt::Write;

use jiff::ZonedDateTime;

use super::parse::{MONTHS, expanded};
use super::times::{Times, Zone};
use crate::eval::prelude::*;
use crate::packages::base::printing::with_first;
use crate::value::number_text::special_name;

const MOST_DECIMALS: usize = 6;

fn fraction(seconds: f64) -> f64 {
    seconds - seconds.floor()
}

/// One moment in an expanded format. A conversion that is not known stands for itself.
fn write_moment(moment: &ZonedDateTime, fraction: f64, format: &str) -> String {
    let (mut out, mut format) = (String::new(), format.chars().peekable());
    while let Some(character) = format.next() {
        let Some(conversion) = format.next_if(|_| character == '%') else {
            out.push(character);
            continue;
        };
        let _ = match conversion {
            'Y' => write!(out, "{}", moment.year()),
            'm' => write!(out, "{:02}", moment.month()),
            'd' => write!(out, "{:02}", moment.day()),
            'B' => write!(out, "{}", MONTHS[moment.month() as usize - 1]),
            'x' => write!(out, "{}", moment.strftime("%m/%d/%y")),
            'O' if format.next_if_eq(&'S').is_some() => {
                let decimals = format.next_if(char::is_ascii_digit).map_or(0, |digit| digit as usize - '0' as usize);
                let digits = format!("{:.7}", fraction.min(0.999_999_9));
                write!(
                    out,
                    "{:02}{}",
                    moment.second(),
                    if decimals > 0 { &digits[1..2 + decimals.min(MOST_DECIMALS)] } else { "" }
                )
            }
            '-' => write!(
                out,
                "{}",
                moment
                    .strftime(&format!("%-{}", format.next_if(|letter| "dmHIMSjey".contains(*letter)).unwrap_or('%')))
            ),
            _ if "aAbhCeGgHIjklMnpPsStuUVwWyzZ%".contains(conversion) => {
                write!(out, "{}", moment.strftime(&format!("%{conversion}")))
            }
            _ => write!(out, "%{conversion}"),
        };
    }
    out
}

impl Times {
    /// The formats are recycled, and so are the times.
    pub fn written(&self, formats: &[Text], with_zone: bool) -> Vec<Text> {
        let formats: Vec<_> =
            formats.iter().map(|format| expanded(format) + if with_zone { " %Z" } else { "" }).collect();
        let write = |(&seconds, format): (&f64, &String)| match self.zone.at(seconds) {
            Some(moment) => write_moment(&moment, fraction(seconds), format).into(),
            None => special_name(seconds).filter(|_| seconds.is_infinite()).map_or(Text::NA, Text::from),
        };
        self.seconds
            .iter()
            .cycle()
            .zip(formats.iter().cycle())
            .take(self.seconds.len().max(formats.len()))
            .map(write)
            .collect()
    }

    /// The shortest format that shows these instants, with at most so many decimals.
    fn natural_format(&self, seconds: &[f64], most_decimals: usize) -> Text {
        let suffices = |decimals: &usize| {
            let scale = 10f64.powi(*decimals as i32);
            seconds.iter().all(|&x| x.is_nan() || (fraction(x) - (fraction(x) * scale).round() / scale).abs() < 1e-6)
        };
        let is_midnight =
            |&x: &f64| self.zone.at(x).is_none_or(|moment| moment.time() == jiff::civil::Time::midnight());
        match (0..most_decimals).find(suffices).unwrap_or(most_decimals) {
            0 if seconds.iter().all(is_midnight) => "%Y-%m-%d".into(),
            decimals => format!("%Y-%m-%d %H:%M:%OS{decimals}").into(),
        }
    }
}

declare!(
    builtin("format.Date", FORMALS, format_times).also("format.POSIXct format.POSIXlt"),
    builtin("strftime", FORMALS, format_times)
        .help("Writes dates or instants by a format.", "strftime(as.Date(\"2020-01-31\"), \"%d %B %Y\")"),
    builtin("as.character.Date", FORMALS, as_character).also("as.character.POSIXt"),
    builtin("print.Date", "x, tz = \"\", usetz = TRUE, ...", print_times)
        .also("print.POSIXct print.POSIXlt")
        .invisible(),
);
const FORMALS: &str = "x, format = \"\", tz = \"\", usetz = FALSE, digits = getOption(\"digits.secs\"), ...";

/// The argument `x`, seen from the zone `tz`. Dates and fields have no other zone than their own.
fn times_argument(r: &Interp, args: &Args) -> Result<Times> {
    args.dots();
    let x = args.value("x")?;
    let mut times = Times::of(r, x)?;
    if let Some(zone) = Zone::given(r, args)?.filter(|zone| x.inherits("POSIXct") && !zone.name.is_empty()) {
        times.zone = zone;
    }
    Ok(times)
}

fn format_times(r: &Interp, args: &mut Args) -> Result {
    let (times, formats) = (times_argument(r, args)?, args.texts("format")?);
    let decimals = args.value("digits")?.as_real().map_or(0, |digits| (digits as usize).min(MOST_DECIMALS));
    let chosen = |format: &Text| match format.as_str() {
        "" if args.given("x").is_some_and(|x| x.inherits("Date")) => "%Y-%m-%d".into(),
        "" => times.natural_format(&times.seconds, decimals),
        _ => format.strip_suffix("%OS").map_or(format.clone(), |start| format!("{start}%OS{decimals}").into()),
    };
    let texts = Value::from(times.written(&formats.iter().map(chosen).collect::<Vec<_>>(), args.flag("usetz")?));
    Ok(if texts.len() == times.seconds.len() { texts.with_attributes(times.shape) } else { texts })
}

/// Unlike `format`, it gives each instant its own format, with any fraction of a second.
fn as_character(r: &Interp, args: &mut Args) -> Result {
    if args.has("format") || args.value("x")?.inherits("Date") {
        return Ok(format_times(r, args)?.without_attributes());
    }
    let times = times_argument(r, args)?;
    let formats: Vec<_> = times.seconds.chunks(1).map(|one| times.natural_format(one, MOST_DECIMALS)).collect();
    Ok(times.written(&formats, false).into())
}

fn print_times(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let with_zone = args.flag("usetz")? && !x.inherits("Date");
    match r.call("format", args![x, "tz" => args.value("tz")?, "usetz" => with_zone])? {
        texts if texts.is_empty() => outln!(r, "{} of length 0", x.class()[0]),
        texts => drop(r.call("print", with_first(texts, args.dots()))?),
    }
    args.take("x")
}

declare!(
    builtin("weekdays", "x, abbreviate = FALSE", |r, args| names_of(r, args, ["%A", "%a"]))
        .help("The day of the week.", "weekdays(as.Date(\"2020-01-31\"))"),
    builtin("months", "x, abbreviate = FALSE", |r, args| names_of(r, args, ["%B", "%b"]))
        .help("The name of the month.", "months(as.Date(\"2020-01-31\"))"),
    builtin("quarters", "x, ...", |r, args| {
        let times = dated_argument(r, args)?;
        let quarter = |&seconds: &f64| {
            times.zone.at(seconds).map_or(Text::NA, |moment| format!("Q{}", (moment.month() + 2) / 3).into())
        };
        Ok(times.seconds.iter().map(quarter).collect())
    })
    .help("The quarter of the year, from Q1 to Q4.", "quarters(as.Date(\"2020-01-31\"))"),
);
fn dated_argument(r: &Interp, args: &Args) -> Result<Times> {
    let x = args.value("x")?;
    if !x.inherits("Date") && !x.inherits("POSIXt") {
        bail!("no applicable method for '{}' applied to an object of class \"{}\"", args.name(), x.class()[0]);
    }
    Times::of(r, x)
}

fn names_of(r: &Interp, args: &Args, formats: [&str; 2]) -> Result {
    let times = dated_argument(r, args)?;
    Ok(Value::from(times.written(&[formats[usize::from(args.flag("abbreviate")?)].into()], false))
        .with_attributes(times.shape))
}
