//! Round dates and times for an axis, in UTC.

use jiff::civil::date;

const DAY: f64 = 86_400.0;
const MONTH: f64 = 30.4375 * DAY;

/// About five round instants between two, in seconds since 1970, and the format that suits them.
pub fn date_ticks(from: f64, to: f64, shortest: f64) -> (Vec<f64>, &'static str) {
    let times = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 10_800, 21_600, 43_200].map(f64::from);
    let days = [1.0, 2.0, 7.0, 14.0].map(|days| days * DAY);
    let months =
        [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12_000].map(|months| f64::from(months) * MONTH);
    let misfit = |step: &f64| ((to - from) / step / 5.0).ln().abs();
    let steps = times.into_iter().chain(days).chain(months).filter(|&step| step >= shortest);
    let step = steps.min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(DAY);
    if step < MONTH {
        // Weeks start on Monday, and 1970 began on a Thursday.
        let origin = if step >= 7.0 * DAY { 4.0 * DAY } else { 0.0 };
        let ticks = (0..50).map(|count| origin + (((from - origin) / step).ceil() + f64::from(count)) * step);
        let format = if step >= DAY {
            "%b %d"
        } else if step >= 60.0 {
            "%H:%M"
        } else {
            "%H:%M:%S"
        };
        return (ticks.take_while(|&tick| tick <= to).collect(), format);
    }
    let stride = (step / MONTH).round() as i32;
    let year = (1969.0 + from / (12.0 * MONTH)).clamp(-9000.0, 9000.0) as i32;
    let months =
        (0..50).map(|count| ((12 * year).div_euclid(stride) + count) * stride).filter(|month| month.abs() < 12 * 9999);
    let starts = months.map(|month| date(month.div_euclid(12) as i16, month.rem_euclid(12) as i8 + 1, 1));
    let ticks = starts
        .map(|start| start.duration_since(date(1970, 1, 1)).as_secs_f64())
        .filter(|tick| (from..=to).contains(tick));
    (
        ticks.collect(),
        if stride >= 12 {
            "%Y"
        } else if to - from > 12.0 * MONTH {
            "%b %Y"
        } else {
            "%b"
        },
    )
}
