//! Printing the time series that some data sets are: by the calendar where they are monthly or quarterly.

use super::digits_argument;
use crate::eval::prelude::*;
use crate::format::{formatted, number, numbers};

declare!(builtin("print.ts", "x, digits = NULL, quote = FALSE, ...", print_series).invisible());
fn print_series(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let style = crate::format::Style { quote: args.flag("quote")?, ..r.style().digits(digits_argument(r, args)?) };
    let Some(&[start, end, frequency]) = x.attr("tsp").map(Value::reals).transpose()?.as_deref() else {
        bail!("invalid time series parameters specified");
    };
    let values =
        x.clone().with_attributes(x.attributes().filtered(|name| !matches!(name, "tsp" | "class" | "na.action")));
    // The year and the period within it, counting from zero, of an observation.
    let place = |at: usize| {
        let periods = (start * frequency).round() + at as f64;
        (periods.div_euclid(frequency), periods.rem_euclid(frequency) as usize)
    };
    let periods = match frequency {
        12.0 => r.get("month.abb", &Env::base())?.unwrap_or_default().strings().to_vec(),
        4.0 => (1..=4).map(|quarter| format!("Qtr{quarter}").into()).collect(),
        _ => Vec::new(),
    };
    let (first, last) = (place(0), place(x.nrow().saturating_sub(1)));
    let shown = if periods.is_empty() || x.is_empty() {
        let is_regular = frequency > 1.0 && frequency.fract() == 0.0;
        let time = |time, (year, period): (f64, usize)| match is_regular {
            true => format!("c({year}, {})", period + 1),
            false => number(time, style.digits),
        };
        let (from, to) = (time(start, first), time(end, last));
        outln!(r, "Time Series:\nStart = {from} \nEnd = {to} \nFrequency = {} ", number(frequency, style.digits));
        let times: Vec<_> = (0..x.nrow()).map(|at| start + at as f64 / frequency).collect();
        if x.ncol() > 1 { values.with_dimnames(numbers(&times, style.digits), x.dimnames_at(1)) } else { values }
    } else if x.is_matrix() {
        let label = |(year, period): (f64, usize)| match frequency {
            4.0 => format!("{year} Q{}", period + 1),
            _ => format!("{} {year}", periods[period]),
        };
        values.with_dimnames((0..x.nrow()).map(place).map(label).collect::<Value>(), x.dimnames_at(1))
    } else {
        let columns = if first.0 == last.0 { first.1..last.1 + 1 } else { 0..periods.len() };
        let years = (first.1 + x.len()).div_ceil(periods.len());
        let texts = formatted(&values, style.digits);
        let cell =
            |at: usize| at.checked_sub(first.1).and_then(|at| texts.strings().get(at)).cloned().unwrap_or_default();
        let per_year = periods.len();
        let cells = columns.clone().flat_map(|period| (0..years).map(move |year| year * per_year + period)).map(cell);
        let labels: Value = (0..years).map(|year| (first.0 + year as f64).to_string()).collect();
        Value::matrix(cells.collect::<Value>(), years, columns.len()).with_dimnames(labels, &periods[columns])
    };
    r.print_with(&shown, &style.right())?;
    args.take("x")
}
