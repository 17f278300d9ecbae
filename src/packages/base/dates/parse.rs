//! Reading dates and times from text.

use jiff::civil::{Date, DateTime, Time};
use jiff::{Span, ZonedDateTime};

use super::times::{Times, Zone};
use crate::eval::prelude::*;

pub(super) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

declare!(
    constant("month.name", || MONTHS.into()).help("The names of the months.", "month.name[1:2]"),
    constant("month.abb", || MONTHS.map(|name| &name[..3]).into())
        .help("The months in three letters.", "month.abb[1:2]")
);

const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// Spells out the conversions that stand for several others.
pub(super) fn expanded(format: &str) -> String {
    const SHORTHANDS: [(&str, &str); 7] = [
        ("%F", "%Y-%m-%d"),
        ("%T", "%H:%M:%S"),
        ("%X", "%H:%M:%S"),
        ("%R", "%H:%M"),
        ("%D", "%m/%d/%y"),
        ("%r", "%I:%M:%S %p"),
        ("%c", "%a %b %e %H:%M:%S %Y"),
    ];
    let expand = |part: &str| SHORTHANDS.iter().fold(part.to_owned(), |part, (short, long)| part.replace(short, long));
    format.split("%%").map(expand).collect::<Vec<_>>().join("%%")
}

/// What the text has said so far.
#[derive(Default)]
struct Reading<'a> {
    rest: &'a str,
    year: Option<i32>,
    month: Option<i32>,
    day: Option<i32>,
    day_of_year: Option<i32>,
    hour: i32,
    minute: i32,
    second: f64,
    is_afternoon: bool,
    offset: Option<i32>,
}

impl Reading<'_> {
    fn number(&mut self, most_digits: usize, range: std::ops::RangeInclusive<i32>) -> Option<i32> {
        let text = self.rest.trim_start_matches(' ');
        let digits;
        (digits, self.rest) = text.split_at(text.bytes().take(most_digits).take_while(u8::is_ascii_digit).count());
        digits.parse().ok().filter(|number| range.contains(number))
    }

    /// The position of the name that comes next, in full or by its first three letters.
    fn name(&mut self, names: &[&str]) -> Option<i32> {
        let spellings = names.iter().zip(0..).flat_map(|(name, at)| [(*name, at), (&name[..name.len().min(3)], at)]);
        let starts =
            |(name, _): &(&str, i32)| self.rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
        let (name, at) = spellings.into_iter().find(starts)?;
        self.rest = &self.rest[name.len()..];
        Some(at)
    }

    fn field(&mut self, conversion: char) -> Option<()> {
        match conversion {
            'Y' => self.year = Some(self.number(4, 0..=9999)?),
            'y' => self.year = Some(self.number(2, 0..=99).map(|year| year + if year < 69 { 2000 } else { 1900 })?),
            'm' => self.month = Some(self.number(2, 1..=12)?),
            'b' | 'B' | 'h' => self.month = Some(self.name(&MONTHS)? + 1),
            'd' | 'e' => self.day = Some(self.number(2, 1..=31)?),
            'j' => self.day_of_year = Some(self.number(3, 1..=366)?),
            'a' | 'A' => self.name(&WEEKDAYS).map(drop)?,
            'H' | 'k' => self.hour = self.number(2, 0..=24)?,
            'I' | 'l' => self.hour = self.number(2, 1..=12)? % 12,
            'p' => self.is_afternoon = self.name(&["AM", "PM"])? == 1,
            'M' => self.minute = self.number(2, 0..=59)?,
            'S' => self.second = self.number(2, 0..=61)?.into(),
            'O' => {
                let (second, len) =
                    fast_float2::parse_partial(self.rest).ok().filter(|(x, _)| (0.0..62.0).contains(x))?;
                (self.second, self.rest) = (second, &self.rest[len..]);
            }
            'z' => self.offset = Some(self.offset()?),
            '%' => self.rest = self.rest.strip_prefix('%')?,
            _ => return None,
        }
        Some(())
    }

    /// `Z`, `+0100` or `-03:30`, in seconds.
    fn offset(&mut self) -> Option<i32> {
        let sign = [0, 1, -1][self.name(&["Z", "+", "-"])? as usize];
        let hours = if sign == 0 { 0 } else { self.number(2, 0..=14)? };
        self.rest = self.rest.trim_start_matches(':');
        Some(sign * (3600 * hours + 60 * self.number(2, 0..=59).unwrap_or(0)))
    }

    /// What the text left out of the date is today's.
    fn seconds(&self, zone: &Zone) -> Option<f64> {
        let today = || ZonedDateTime::now().date();
        let year = self.year.map_or_else(|| today().year(), |year| year as i16);
        let date = match (self.month, self.day, self.day_of_year) {
            (Some(month), Some(day), _) => Date::new(year, month as i8, day as i8),
            (_, _, Some(day)) => Date::new(year, 1, 1).ok()?.with().day_of_year(day as i16).build(),
            (None, day, None) => Date::new(year, today().month(), day.map_or(today().day(), |day| day as i8)),
            (Some(_), None, None) => return None,
        };
        let minutes = 60 * (self.hour + 12 * i32::from(self.is_afternoon && self.hour < 12)) + self.minute;
        let clock =
            DateTime::from_parts(date.ok()?, Time::midnight()).checked_add(Span::new().minutes(minutes)).ok()?;
        let start = match self.offset {
            Some(offset) => Zone::utc().seconds(clock)? - f64::from(offset),
            None => zone.seconds(clock)?,
        };
        Some(start + self.second)
    }
}

/// The instant that the start of the text spells in an expanded format.
pub(super) fn read(text: &str, format: &str, zone: &Zone) -> Option<f64> {
    let (mut reading, mut format) = (Reading { rest: text, ..Reading::default() }, format.chars().peekable());
    while let Some(wanted) = format.next() {
        match wanted {
            '%' => {
                let conversion = format.next()?;
                if conversion == 'O' {
                    format.next_if_eq(&'S')?;
                    format.next_if(char::is_ascii_digit);
                }
                reading.field(conversion)?;
            }
            _ if wanted.is_whitespace() => reading.rest = reading.rest.trim_start(),
            _ => reading.rest = reading.rest.strip_prefix(wanted)?,
        }
    }
    reading.seconds(zone)
}

impl Times {
    /// R's `strptime`: `NA` for what does not fit its format. The formats are recycled.
    pub fn read(x: &Value, formats: &[Text], zone: Zone) -> Result<Times> {
        let formats: Vec<_> = formats.iter().map(|format| expanded(format).replace("%x", "%y/%m/%d")).collect();
        if formats.is_empty() {
            bail!("invalid 'format' argument");
        } else if let Some(code) =
            ["%U", "%W", "%V", "%u", "%w", "%C", "%Z", "%s"].iter().find(|code| formats.concat().contains(**code))
        {
            bail!("{code} is not supported for input");
        }
        let texts = x.texts()?;
        let seconds = texts.iter().zip(formats.iter().cycle()).map(|(text, format)| read(text.get()?, format, &zone));
        Ok(Times {
            seconds: seconds.map(|seconds| seconds.unwrap_or(NA_REAL)).collect(),
            zone,
            shape: x.attributes().shape(),
        })
    }
}
