//! Resampling plans and confidence limits (Davison and Hinkley 1997, chapters 3, 5 and 9).

use super::distributions::{normal_cdf, normal_quantile};
use super::least_squares::{DEFAULT_TOLERANCE, Qr};
use super::random::Stream;

#[derive(Clone, Copy, PartialEq)]
pub enum Plan {
    Ordinary,
    /// Each row appears as often as there are replicates.
    Balanced,
    Permutation,
}

/// The rows of each replicate, counted from 1, one replicate after another. Rows are drawn within their stratum.
pub fn resamples(plan: Plan, strata: &[Vec<usize>], replicates: usize, stream: &mut Stream) -> Vec<i32> {
    let rows: usize = strata.iter().map(Vec::len).sum();
    let mut drawn = vec![0; rows * replicates];
    for members in strata {
        let size = members.len();
        let mut put = |replicate: usize, place: usize, pick: usize| {
            drawn[replicate * rows + members[place]] = members[pick] as i32 + 1
        };
        match plan {
            _ if size == 1 => (0..replicates).for_each(|replicate| put(replicate, 0, 0)),
            Plan::Ordinary => {
                for place in 0..size {
                    (0..replicates).for_each(|replicate| put(replicate, place, stream.index(size)));
                }
            }
            Plan::Balanced => {
                let shuffled = stream.sample(size * replicates, size * replicates);
                shuffled.iter().enumerate().for_each(|(at, pick)| put(at / size, at % size, pick % size));
            }
            Plan::Permutation => {
                for replicate in 0..replicates {
                    stream
                        .sample(size, size)
                        .into_iter()
                        .enumerate()
                        .for_each(|(place, pick)| put(replicate, place, pick));
                }
            }
        }
    }
    drawn
}

/// How often each row is in one resample.
pub fn frequencies(resample: &[i32]) -> Vec<f64> {
    let mut counts = vec![0.0; resample.len()];
    resample.iter().for_each(|&row| counts[row as usize - 1] += 1.0);
    counts
}

/// Each row's influence, by regressing the replicates on its share of their stratum. `NaN` if they are too few.
pub fn regression_influence(counts: &[Vec<f64>], replicates: &[f64], strata: &[Vec<usize>]) -> Vec<f64> {
    let free: Vec<(usize, f64)> =
        strata.iter().flat_map(|own| own.iter().skip(1).map(|&row| (row, own.len() as f64))).collect();
    let mut design = vec![1.0; counts.len()];
    free.iter().for_each(|&(row, size)| design.extend(counts.iter().map(|own| own[row] / size)));
    let slopes = Qr::new(design, counts.len(), free.len() + 1, DEFAULT_TOLERANCE).coefficients(replicates, f64::NAN);
    let mut influence = vec![0.0; free.len() + strata.len()];
    free.iter().zip(&slopes[1..]).for_each(|(&(row, _), slope)| influence[row] = *slope);
    for own in strata {
        let mean = own.iter().map(|&row| influence[row]).sum::<f64>() / own.len() as f64;
        own.iter().for_each(|&row| influence[row] -= mean);
    }
    influence
}

/// The rank `(R + 1) * level` and the replicate there, interpolated on the normal scale. `sorted` is not empty.
pub fn percentile(sorted: &[f64], level: f64) -> (f64, f64) {
    let places = sorted.len() as f64 + 1.0;
    let rank = places * level;
    let below = rank as usize;
    if below == 0 || below >= sorted.len() {
        return (rank, sorted[below.clamp(1, sorted.len()) - 1]);
    }
    let [low, high] = [below, below + 1].map(|at| normal_quantile(at as f64 / places));
    (rank, sorted[below - 1] + (normal_quantile(level) - low) / (high - low) * (sorted[below] - sorted[below - 1]))
}

/// The bias correction and acceleration of Efron (1987).
pub struct Adjustment {
    pub bias: f64,
    pub acceleration: f64,
}

impl Adjustment {
    pub fn new(replicates: &[f64], original: f64, influence: &[f64]) -> Self {
        let below = replicates.iter().filter(|&&value| value < original).count() as f64;
        let moment = |power| influence.iter().map(|value| value.powi(power)).sum::<f64>();
        Self {
            bias: normal_quantile(below / replicates.len() as f64),
            acceleration: moment(3) / (6.0 * moment(2).powf(1.5)),
        }
    }

    pub fn level(&self, nominal: f64) -> f64 {
        let shifted = self.bias + normal_quantile(nominal);
        normal_cdf(self.bias + shifted / (1.0 - self.acceleration * shifted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resamples_keep_to_their_strata_and_the_influence_on_a_mean_is_the_deviation() {
        let (strata, x) = ([vec![0, 2, 4], vec![1, 3]], [1.0, 4.0, 2.0, 8.0, 6.0]);
        for plan in [Plan::Ordinary, Plan::Balanced, Plan::Permutation] {
            let drawn = resamples(plan, &strata, 30, &mut Stream::seeded(3));
            assert!(drawn.chunks(5).all(|own| own.iter().zip(1..).all(|(row, place)| row % 2 == place % 2)));
            assert!(plan == Plan::Ordinary || drawn.iter().filter(|&&row| row == 1).count() == 30);
        }
        let all = [Vec::from_iter(0..5)];
        let counts: Vec<Vec<f64>> =
            resamples(Plan::Ordinary, &all, 30, &mut Stream::seeded(4)).chunks(5).map(frequencies).collect();
        let means: Vec<f64> = counts.iter().map(|own| crate::numeric::linalg::dot(own, &x) / 5.0).collect();
        assert!(
            regression_influence(&counts, &means, &all).iter().zip(x).all(|(own, x)| (own - (x - 4.2)).abs() < 1e-10)
        );
    }
}
