//! Distances between all pairs of observations, stored as the columns of a lower triangle.

use rayon::prelude::*;

use super::{Points, squared_distance};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metric {
    Euclidean,
    Maximum,
    Manhattan,
    Canberra,
    /// Among the coordinates where either is not zero, the share where only one is.
    Binary,
    Minkowski(f64),
}

impl Metric {
    /// Missing coordinates are left out, and a sum is scaled up to make good for them. `None` if none is left.
    #[inline]
    pub fn between(self, a: &[f64], b: &[f64]) -> Option<f64> {
        let complete = (self == Metric::Euclidean).then(|| squared_distance(a, b).sqrt());
        complete.filter(|distance| !distance.is_nan()).or_else(|| self.over_present(a, b))
    }

    fn over_present(self, a: &[f64], b: &[f64]) -> Option<f64> {
        let pairs = || a.iter().zip(b).filter(|(a, b)| !a.is_nan() && !b.is_nan());
        let gaps = || pairs().map(|(a, b)| (a - b).abs());
        let scaled_sum = |terms: &mut dyn Iterator<Item = f64>| {
            let (sum, used) =
                terms.filter(|term| !term.is_nan()).fold((0.0, 0), |(sum, used), term| (sum + term, used + 1));
            (used > 0).then(|| sum / (f64::from(used) / a.len() as f64))
        };
        match self {
            Metric::Euclidean => scaled_sum(&mut gaps().map(|gap| gap * gap)).map(f64::sqrt),
            Metric::Maximum => gaps().filter(|gap| !gap.is_nan()).reduce(f64::max),
            Metric::Manhattan => scaled_sum(&mut gaps()),
            Metric::Canberra => {
                let relative = |(a, b): (&f64, &f64)| match (a - b).abs() {
                    f64::INFINITY => 1.0,
                    gap => gap / (a.abs() + b.abs()),
                };
                scaled_sum(&mut pairs().map(relative))
            }
            Metric::Minkowski(power) => {
                scaled_sum(&mut gaps().map(|gap| gap.powf(power))).map(|sum| sum.powf(1.0 / power))
            }
            Metric::Binary => {
                let pairs = || pairs().filter(|(a, b)| a.is_finite() && b.is_finite());
                let either = pairs().filter(|&(&a, &b)| a != 0.0 || b != 0.0).count();
                let both = pairs().filter(|&(&a, &b)| a != 0.0 && b != 0.0).count();
                pairs().next().map(|_| (either - both) as f64 / either.max(1) as f64)
            }
        }
    }
}

/// Where the distance between two different observations among `count` is stored.
#[inline]
pub fn pair_index(count: usize, a: usize, b: usize) -> usize {
    let (first, second) = (a.min(b), a.max(b));
    first * count - first * (first + 1) / 2 + second - first - 1
}

pub fn pair_count(count: usize) -> usize {
    count * count.saturating_sub(1) / 2
}

/// All the distances, with `unknown` for the pairs that have no coordinate in common.
pub fn pairwise(points: Points, metric: Metric, unknown: f64) -> Vec<f64> {
    /// Fewer columns than these are not worth another thread.
    const COLUMNS_PER_TASK: usize = 128;
    let count = points.count();
    let mut distances = vec![0.0; pair_count(count)];
    let mut rest = &mut distances[..];
    let columns: Vec<&mut [f64]> = (1..count).filter_map(|first| rest.split_off_mut(..count - first)).collect();
    columns.into_par_iter().enumerate().with_min_len(COLUMNS_PER_TASK).for_each(|(first, column)| {
        for (distance, other) in column.iter_mut().zip(points.iter().skip(first + 1)) {
            *distance = metric.between(points.get(first), other).unwrap_or(unknown);
        }
    });
    distances
}
