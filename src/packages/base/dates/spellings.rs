//! Dates without a format, in the spellings that people type.
//!
//! R reads "13/2/2020" as a day in the year 13, and makes `NA` of any spelling but that of the first date.

use super::parse::read;
use super::times::{Times, Zone};
use crate::eval::prelude::*;

const YEAR_FIRST: [&str; 2] = ["%Y-%m-%d", "%Y/%m/%d"];
const WITH_MONTH_NAME: [&str; 4] = ["%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"];
/// Nobody writes the month first between dots.
const DAY_FIRST: &[&str] = &["%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y"];
const MONTH_FIRST: &[&str] = &["%m/%d/%Y", "%m-%d-%Y"];
const CLOCKS: [&str; 7] = [" %I:%M:%OS %p", " %I:%M %p", " %H:%M:%OS", "T%H:%M:%OS", " %H:%M", "T%H:%M", ""];
/// An earlier instant comes of a year that was cut to two digits, which could as well be the day.
const YEAR_1000: f64 = -30_610_224_000.0;

fn with_clocks(dates: &[&str]) -> Vec<String> {
    dates.iter().flat_map(|date| CLOCKS.map(|clock| format!("{date}{clock}"))).collect()
}

fn starts_with_year(text: &str) -> bool {
    text.bytes().take_while(u8::is_ascii_digit).count() == 4 && text[4..].starts_with(['-', '/'])
}

/// The instants, if dates in numbers have this `order`; or else the first text that is no date.
fn reading<'t>(texts: &[&'t str], order: &[&str], zone: &Zone) -> Result<Vec<f64>, &'t str> {
    let (standard, others) = (with_clocks(&YEAR_FIRST), with_clocks(&[order, &WITH_MONTH_NAME].concat()));
    let mut any_read = false;
    let instant = |&text: &&'t str| {
        let is_standard = starts_with_year(text);
        let formats = if is_standard { &standard } else { &others };
        // Most dates have no time of day, and need not try the formats that have.
        let fitting = formats.iter().filter(|format| text.contains(':') || !format.contains(':'));
        let instant = fitting.filter_map(|format| read(text, format, zone)).find(|&at| is_standard || at >= YEAR_1000);
        let is_other_spelling = !is_standard && text.contains(|letter: char| letter.is_ascii_digit());
        if instant.is_none() && !text.is_empty() && (!any_read || is_other_spelling) {
            return Err(text);
        }
        any_read |= instant.is_some();
        Ok(instant.unwrap_or(NA_REAL))
    };
    texts.iter().map(instant).collect()
}

impl Times {
    /// Reads the dates in the one order of day and month that suits them all.
    pub fn read_standard(x: &Value, zone: Zone) -> Result<Times> {
        let texts = x.texts()?;
        let texts: Vec<&str> = texts.iter().map(|text| text.get().unwrap_or("").trim()).collect();
        let day_first = reading(&texts, DAY_FIRST, &zone);
        let has_choice = texts.iter().any(|text| !text.is_empty() && !starts_with_year(text));
        let seconds = match (day_first, has_choice.then(|| reading(&texts, MONTH_FIRST, &zone).ok()).flatten()) {
            (Ok(one), Some(other))
                if let Some(at) = one.iter().zip(&other).position(|(a, b)| a.total_cmp(b).is_ne()) =>
            {
                let doubt = format!("the date \"{}\" could have its day or its month first", texts[at]);
                return Err(Error::new(doubt).with_hint(r#"give format = "%d/%m/%Y" or "%m/%d/%Y""#.to_string()));
            }
            (Ok(seconds), _) | (_, Some(seconds)) => seconds,
            (Err(text), None) => {
                let hint = format!(r#"say how "{text}" is written, as in format = "%d/%m/%y""#);
                return Err(Error::new("character string is not in a standard unambiguous format").with_hint(hint));
            }
        };
        Ok(Times { seconds, zone, shape: x.attributes().shape() })
    }
}
