//! Stem-and-leaf displays (Tukey, *Exploratory Data Analysis*, 1977).

use crate::eval::prelude::*;

const MOST_LINES: f64 = 1e5;

declare!(
    builtin("stem", "x, scale = 1, width = 80, atom = 1e-08", stem)
        .invisible()
        .help("Prints a stem-and-leaf display.", "stem(precip)")
);
fn stem(r: &Interp, args: &mut Args) -> Result {
    if !args.value("x")?.is_numeric() {
        bail!("'x' must be numeric");
    }
    let mut x: Vec<f64> = args.reals("x")?.iter().copied().filter(|value| value.is_finite()).collect();
    x.sort_by(f64::total_cmp);
    let (Some(&low), Some(&high)) = (x.first(), x.last()) else { bail!("no finite and non-missing values") };
    let (scale, width) = (args.real("scale")?, args.count("width")?);
    if scale <= 0.0 || scale.is_nan() {
        bail!("'scale' must be positive");
    }
    let range = args.real("atom")? + if high > low { high - low } else { low.abs() } / scale;
    let (power, line) = units(range, x.len(), high > low);
    let leaves_in = |value: f64| value * 10f64.powi(power);
    // Lines are numbered from 0 upwards for positive values and from -1 downwards for negative ones.
    let line_of = |value: f64| {
        let away = (leaves_in(value).abs().round() / line).floor();
        if value < 0.0 { -1.0 - away } else { away }
    };
    let (first, last) = (line_of(low), line_of(high));
    if last - first > MOST_LINES {
        bail!("the display would have more than {MOST_LINES} lines");
    }
    let label = |number: f64| {
        format!("{}{}", if number < 0.0 { "-" } else { "" }, (number.max(-1.0 - number) * line / 10.0).floor())
    };
    let below = if first < 0.0 { (-first * line).to_string().len() } else { 0 };
    let digits = if last < 0.0 { below } else { below.max(label(last).len()) };
    match 1 - power {
        0 => outln!(r, "\n  The decimal point is at the |\n"),
        shift => outln!(
            r,
            "\n  The decimal point is {} digit(s) to the {} of the |\n",
            shift.abs(),
            if shift > 0 { "right" } else { "left" }
        ),
    }
    let mut rest = &x[..];
    for number in (0..=(last - first) as usize).map(|step| first + step as f64) {
        let values;
        (values, rest) = rest.split_at(rest.partition_point(|&value| line_of(value) <= number));
        let leaves = values.iter().map(|&value| char::from(b'0' + (leaves_in(value).abs().round() % 10.0) as u8));
        let shown: String = leaves.take(width.saturating_sub(12)).collect();
        let more = if values.len() > width { format!("+{}", values.len() - width) } else { String::new() };
        outln!(r, "  {:>digits$} | {shown}{more}", label(number));
    }
    r.write("\n");
    Ok(Value::Null)
}

/// The power of ten that turns values into leaves, and how many leaves wide a line is. More values get more lines.
fn units(range: f64, count: usize, varies: bool) -> (i32, f64) {
    let power = 1 - range.log10().floor() as i32;
    if !varies {
        return (power, 10.0);
    }
    let by_range = ((range * 10f64.powi(power) / 25.0) as usize).min(2);
    let by_count = usize::from(count <= 25) + usize::from(count <= 100);
    let (finer, line) = [(1, 10.0), (1, 20.0), (0, 5.0), (0, 10.0), (0, 20.0)][by_range + by_count];
    (power + finer, line)
}
