//! The exact null distributions of Wilcoxon's rank sum and signed rank statistics.

use super::counts::{count_below, mass_at};
use super::inverse::discrete_quantile;
use super::{Distribution, Scaled, Split};
use crate::numeric::Failure;

const MOST_PAIRS: f64 = 62_500.0;
const MOST_SIGNED_RANKS: f64 = 1000.0;

/// A symmetric distribution on `0..=largest`, held as the number of arrangements that give each value of its lower
/// half. With sizes out of range it has none.
#[derive(Clone, Debug, Default)]
pub struct RankStatistic {
    ways: Vec<f64>,
    ways_up_to: Vec<f64>,
    largest: usize,
    total: f64,
}

impl RankStatistic {
    fn from_ways(ways: Vec<f64>, largest: usize) -> Self {
        let running = ways.iter().scan(0.0, |sum, count| {
            *sum += count;
            Some(*sum)
        });
        let total = (0..=largest).map(|value| ways[value.min(largest - value)]).sum();
        Self { ways_up_to: running.collect(), ways, largest, total }
    }

    /// The number of pairs in which the first of two samples, of sizes `m` and `n`, has the larger value.
    pub fn rank_sum(m: f64, n: f64) -> Result<Self, Failure> {
        let (m, n) = (m.round(), n.round());
        if !(m >= 1.0 && n >= 1.0) {
            return Ok(Self::default());
        }
        if m * n > MOST_PAIRS {
            return Err(Failure::invalid(format!(
                "the exact rank sum distribution is limited to m * n <= {MOST_PAIRS}"
            )));
        }
        let (short, long) = (m.min(n) as usize, m.max(n) as usize);
        let half = short * long / 2;
        // Row i counts partitions into at most i parts, each at most `part`.
        let mut rows = vec![vec![0.0; half + 1]; short + 1];
        rows.iter_mut().for_each(|row| row[0] = 1.0);
        for part in 1..=long.min(half) {
            for i in 1..=short {
                let (fewer, rest) = rows.split_at_mut(i);
                let reachable = &fewer[i - 1][..=half.min((i - 1) * part)];
                rest[0][part..].iter_mut().zip(reachable).for_each(|(ways, without)| *ways += without);
            }
        }
        Ok(Self::from_ways(rows.swap_remove(short), short * long))
    }

    /// The sum of those of the ranks `1..=n` that get a plus sign.
    pub fn signed_rank(n: f64) -> Result<Self, Failure> {
        if n > MOST_SIGNED_RANKS {
            return Err(Failure::invalid(format!(
                "the exact signed rank distribution is limited to n <= {MOST_SIGNED_RANKS}"
            )));
        }
        let n = n.round() as usize;
        if n == 0 {
            return Ok(Self::default());
        }
        let largest = n * (n + 1) / 2;
        let mut ways = vec![0.0; largest / 2 + 1];
        ways[0] = 1.0;
        for rank in 1..=n {
            for sum in (rank..ways.len()).rev() {
                ways[sum] += ways[sum - rank];
            }
        }
        Ok(Self::from_ways(ways, largest))
    }
}

impl Distribution for RankStatistic {
    fn is_discrete(&self) -> bool {
        true
    }

    fn is_valid(&self) -> bool {
        !self.ways.is_empty()
    }

    fn support(&self) -> (f64, f64) {
        (0.0, self.largest as f64)
    }

    fn height(&self, x: f64) -> Scaled {
        mass_at(x, |value| Scaled::plain(self.ways[value.min(self.largest as f64 - value) as usize] / self.total))
    }

    fn split(&self, x: f64) -> Split {
        let value = count_below(x) as usize;
        let Some(mirror) = self.largest.checked_sub(value + 1) else { return Split::ABOVE };
        Split { mass: Scaled::plain(self.ways_up_to[value.min(mirror)] / self.total), lower: value <= mirror }
    }

    fn invert(&self, target: Split) -> f64 {
        discrete_quantile(self, target, 0.5 * self.largest as f64)
    }
}
