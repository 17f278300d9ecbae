//! Round break points that cover a range: multiples of 1, 2 or 5 times a power of ten.

/// The tuning of R's `pretty`.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The number of intervals wanted.
    pub intervals: usize,
    pub min_intervals: usize,
    /// Shrinks the interval chosen for a range of almost no width.
    pub shrink: f64,
    /// Larger values favour larger units.
    pub high_bias: f64,
    /// Larger values favour 5 over 2.
    pub five_bias: f64,
    /// 1 widens a proper range by a rounding error first, and 2 widens any range.
    pub widen: u8,
}

impl Options {
    /// The defaults of `pretty(x, n)`.
    pub fn new(intervals: usize) -> Self {
        Self { intervals, min_intervals: intervals / 3, shrink: 0.75, high_bias: 1.5, five_bias: 2.75, widen: 0 }
    }

    /// What the axes of a plot use.
    pub fn for_axis(intervals: usize) -> Self {
        Self { intervals, min_intervals: 1, shrink: 0.25, high_bias: 0.8, five_bias: 1.7, widen: 2 }
    }
}

/// The points `first * unit, ..., last * unit`, where `first` and `last` are whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub first: f64,
    pub last: f64,
    pub unit: f64,
}

/// A bound within this many units of a grid point counts as on it.
const SLACK: f64 = 1e-10;

/// The break points for a finite range with `low <= high`.
pub fn pretty(low: f64, high: f64, options: &Options) -> Vec<f64> {
    let Grid { first, last, unit } = grid(low, high, options);
    let (start, end, intervals) = ((first * unit).min(low), (last * unit).max(high), (last - first) as usize);
    let step = (end - start) / intervals as f64;
    let point = |index| if index == intervals { end } else { start + index as f64 * step };
    (0..=intervals).map(point).map(|x| if intervals > 0 && x.abs() < 1e-14 * step { 0.0 } else { x }).collect()
}

pub fn grid(low: f64, high: f64, options: &Options) -> Grid {
    let (wanted, narrow) = wanted_width(low, high, options);
    let unit = round_unit(wanted.clamp(f64::MIN_POSITIVE, f64::MAX / 1.25), options);
    let (mut first, mut last) = ((low / unit + 1e-7).floor(), (high / unit - 1e-7).ceil());
    let margin = if options.widen > u8::from(narrow) { f64::EPSILON } else { 0.0 };
    if first * unit > low * (1.0 - margin) + SLACK * unit {
        first -= 1.0;
    }
    if last * unit < high * (1.0 + margin) - SLACK * unit {
        last += 1.0;
    }
    let missing = options.min_intervals as f64 - (last - first);
    if missing > 0.0 {
        // An odd one out goes towards zero.
        let (fewer, more) = ((missing / 2.0).floor(), (missing / 2.0).ceil());
        (first, last) =
            if first >= 0.0 && last >= 0.0 { (first - more, last + fewer) } else { (first - fewer, last + more) };
    }
    Grid { first, last, unit }
}

/// The ideal width of an interval, and whether the range is too narrow to take it from.
fn wanted_width(low: f64, high: f64, options: &Options) -> (f64, bool) {
    let (size, intervals) = (low.abs().max(high.abs()), options.intervals.max(1) as f64);
    let Options { high_bias, five_bias, .. } = *options;
    let resolution =
        1.0 + if five_bias >= 1.5 * high_bias + 0.5 { 1.0 / (1.0 + high_bias) } else { 1.5 / (1.0 + five_bias) };
    if size > 0.0 && high - low >= size * (3.0 * resolution * intervals * f64::EPSILON) {
        let width = (high - low) / intervals;
        return (if width.is_finite() { width } else { high / intervals - low / intervals }, false);
    }
    let width = match size {
        0.0 => 1.0,
        ..=10.0 => size,
        _ => 9.0 + size / 10.0,
    };
    (width * options.shrink / options.min_intervals.max(1) as f64, true)
}

fn round_unit(wanted: f64, options: &Options) -> f64 {
    let base = 10f64.powf(wanted.log10().floor());
    let steps = [(2.0, options.high_bias), (5.0, options.five_bias), (10.0, options.high_bias)];
    let nearer = |unit: f64, (factor, bias): (f64, f64)| {
        (factor * base - wanted < bias * (wanted - unit)).then_some(factor * base).ok_or(unit)
    };
    steps.into_iter().try_fold(base, nearer).unwrap_or_else(|unit| unit)
}
