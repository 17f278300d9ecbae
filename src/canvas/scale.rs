//! One direction of a plot's coordinates: its limits, whether it is logarithmic, and its ticks.

use crate::numeric::pretty::{Grid, Options, grid};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// The coordinates of the two edges of the plot region; their logarithms if `log`.
    pub limits: [f64; 2],
    pub log: bool,
    /// R's `xaxp`: the outer ticks and the number of intervals. On a log scale the last is 1, 2 or 3 for that many
    /// ticks to a power of ten, or minus the number of even intervals.
    pub ticks: [f64; 3],
}

impl Default for Scale {
    fn default() -> Scale {
        Scale { limits: [0.0, 1.0], log: false, ticks: [0.0, 1.0, 5.0] }
    }
}

impl Scale {
    /// A scale that shows a finite `range`, with 4% to spare at each end if `padded`.
    pub fn covering(range: [f64; 2], log: bool, padded: bool, intervals: usize) -> Scale {
        let [mut from, mut to] = if log { range.map(|end| end.log10().max(-307.0)) } else { range };
        let size = from.abs().max(to.abs());
        if size == 0.0 {
            (from, to) = (-1.0, 1.0);
        } else if (to - from).abs() < size * 16.0 * f64::EPSILON {
            let room = size * if from == to { 0.4 } else { 0.01 };
            (from, to) = (from - room, to + room);
        }
        let spare = if padded { 0.04 * (to - from) } else { 0.0 };
        Scale::between([from - spare, to + spare].map(|end| end.clamp(f64::MIN / 2.0, f64::MAX / 2.0)), log, intervals)
    }

    /// A scale with exactly these limits and about this many intervals between ticks.
    pub fn between(limits: [f64; 2], log: bool, intervals: usize) -> Scale {
        let (low, high) = (limits[0].min(limits[1]), limits[0].max(limits[1]));
        let mut ticks = if log { log_ticks(low, high, intervals) } else { even_ticks(low, high, intervals) };
        if limits[0] > limits[1] {
            ticks.swap(0, 1);
        }
        Scale { limits, log, ticks }
    }

    pub fn span(&self) -> f64 {
        self.limits[1] - self.limits[0]
    }

    /// How far along the plot region a coordinate lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (if self.log { value.log10() } else { value } - self.limits[0]) / self.span()
    }

    /// The inverse of [`Scale::share`].
    pub fn value(&self, share: f64) -> f64 {
        let value = self.limits[0] + share * self.span();
        if self.log { 10f64.powf(value) } else { value }
    }

    /// Where the ticks go. A scale of many powers of ten gets about `intervals` of them.
    pub fn tick_values(&self, intervals: usize) -> Vec<f64> {
        let [first, last, kind] = self.ticks;
        if !self.log || kind < 0.0 {
            let count = kind.abs().round().clamp(1.0, 1e4);
            let tick = |index| first + f64::from(index) / count * (last - first);
            let negligible = (last - first).abs() / (100.0 * count);
            return (0..=count as u32).map(tick).map(|at| if at.abs() < negligible { 0.0 } else { at }).collect();
        }
        let [lowest, highest] =
            [first.min(last), first.max(last)].map(|tick| tick.log10().round().clamp(-307.0, 308.0) as i32);
        let (multiples, start, stride): (&[f64], _, _) = match kind as u8 {
            1 => (&[1.0], lowest, ((highest - lowest) as usize / intervals.max(1)).max(1)),
            2 => (&[1.0, 5.0], lowest - 1, 1),
            _ => (&[1.0, 2.0, 5.0], lowest - 1, 1),
        };
        let (from, to) = (self.value(0.0), self.value(1.0));
        let shown = from.min(to).min(first.min(last)) * (1.0 - 1e-12)..=from.max(to) * (1.0 + 1e-12);
        let powers = (start..=308).step_by(stride).map(|power| 10f64.powf(f64::from(power)));
        let ticks = powers.flat_map(|power| multiples.iter().map(move |multiple| multiple * power));
        let mut ticks: Vec<f64> =
            ticks.take_while(|tick| tick <= shown.end()).filter(|tick| shown.contains(tick)).collect();
        if first > last {
            ticks.reverse();
        }
        ticks
    }
}

fn even_ticks(low: f64, high: f64, intervals: usize) -> [f64; 3] {
    let Grid { mut first, mut last, unit } = grid(low, high, &Options::for_axis(intervals));
    if last > first && first * unit < low - 1e-10 * unit {
        first += 1.0;
    }
    if last > first + 1.0 && last * unit > high + 1e-10 * unit {
        last -= 1.0;
    }
    [first * unit, last * unit, last - first]
}

fn log_ticks(low: f64, high: f64, intervals: usize) -> [f64; 3] {
    let (low, high) = (low.clamp(-307.0, 308.0), high.clamp(-307.0, 308.0));
    let (mut first, mut last) = (low.ceil(), high.floor());
    if last <= first && high - low > 1.0 {
        (first, last) = ((low - 0.5).ceil(), (high + 0.5).floor());
    }
    if last <= first {
        let [first, last, count] = even_ticks(10f64.powf(low), 10f64.powf(high), intervals);
        return [first, last, -count];
    }
    [10f64.powf(first), 10f64.powf(last), (5.0 - (last - first)).clamp(1.0, 3.0)]
}
