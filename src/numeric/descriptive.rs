//! Variances, correlations, ranks and sample quantiles. Inputs have no missing values.

use std::cmp::Ordering;

use super::linalg::{Matrix, View, vectorised};
use super::sorting::{order, order_statistics, select};
use super::summation::{Sum, mean, two_sum};

/// With the divisor `n - 1`.
pub fn covariance(x: &[f64], y: &[f64]) -> f64 {
    let x_mean = mean(x);
    let y_mean = if std::ptr::eq(x, y) { x_mean } else { mean(y) };
    let mut total = Sum::default();
    let mut products = [0.0; 64];
    for (x, y) in x.chunks(products.len()).zip(y.chunks(products.len())) {
        products.iter_mut().zip(x.iter().zip(y)).for_each(|(product, (x, y))| *product = (x - x_mean) * (y - y_mean));
        total = total.merge(Sum::of(&products[..x.len().min(y.len())]));
    }
    total.divided_by(x.len() as f64 - 1.0)
}

/// The covariances of the columns, each rounded once, as R's extended precision mostly has them. Their last bits
/// decide the signs of eigenvectors.
pub fn exact_covariances(x: View) -> Matrix {
    let (count, means) = (x.columns(), Vec::from_iter((0..x.columns()).map(|at| mean(x.column(at)))));
    let (mut sums, mut errors) = (vec![0.0; count * count], vec![0.0; count * count]);
    let (mut heads, mut tails) = (vec![0.0; count], vec![0.0; count]);
    vectorised(
        #[inline(always)]
        || {
            for row in 0..x.rows() {
                (0..count).for_each(|at| (heads[at], tails[at]) = two_sum(x.at(row, at), -means[at]));
                for (at, (sums, errors)) in sums.chunks_exact_mut(count).zip(errors.chunks_exact_mut(count)).enumerate()
                {
                    let (a, a_tail) = (heads[at], tails[at]);
                    for (((sum, error), b), b_tail) in sums[..=at].iter_mut().zip(errors).zip(&heads).zip(&tails) {
                        let (next, lost) = two_sum(*sum, a * b);
                        (*sum, *error) = (next, *error + lost + (a.mul_add(*b, -(a * b)) + (a * b_tail + a_tail * b)));
                    }
                }
            }
        },
    );
    Matrix::from_fn(count, count, |i, j| {
        let at = i.max(j) * count + i.min(j);
        let error = if errors[at].is_finite() { errors[at] } else { 0.0 };
        Sum::from_iter([sums[at], error]).divided_by(x.rows() as f64 - 1.0)
    })
}

pub fn variance(x: &[f64]) -> f64 {
    covariance(x, x)
}

pub fn standard_deviation(x: &[f64]) -> f64 {
    variance(x).sqrt()
}

/// Pearson's; NaN if either side is constant.
pub fn correlation(x: &[f64], y: &[f64]) -> f64 {
    (covariance(x, y) / (standard_deviation(x) * standard_deviation(y))).clamp(-1.0, 1.0)
}

/// The smallest and the largest value.
pub fn extremes(x: &[f64]) -> (f64, f64) {
    x.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &x| (low.min(x), high.max(x)))
}

/// Ranks from one, where ties share their mean rank.
pub struct Ranks {
    pub ranks: Vec<f64>,
    /// The size of each group of two or more equal values.
    pub ties: Vec<f64>,
}

impl Ranks {
    pub fn of(x: &[f64]) -> Self {
        let (mut ranks, mut ties, mut below) = (vec![0.0; x.len()], Vec::new(), 0.0);
        for group in order(x).chunk_by(|&a, &b| x[a] == x[b]) {
            let size = group.len() as f64;
            group.iter().for_each(|&at| ranks[at] = below + 0.5 * (size + 1.0));
            ties.extend((size > 1.0).then_some(size));
            below += size;
        }
        Self { ranks, ties }
    }

    /// The sum of a function of the size of each tie.
    pub fn over_ties(&self, term: fn(f64) -> f64) -> f64 {
        self.ties.iter().map(|&size| term(size)).sum()
    }

    pub fn untied_pairs(&self) -> f64 {
        let pairs = |size: f64| 0.5 * size * (size - 1.0);
        pairs(self.ranks.len() as f64) - self.over_ties(pairs)
    }
}

/// Concordant less discordant pairs, in `n log n` time with a Fenwick tree over the ranks of `y`.
pub fn concordance(x: &[f64], y: &[f64]) -> f64 {
    let slots: Vec<usize> = Ranks::of(y).ranks.iter().map(|&rank| rank as usize).collect();
    let (mut tree, mut seen, mut score) = (vec![0i64; y.len() + 1], 0, 0);
    let seen_up_to = |tree: &[i64], slot: usize| -> i64 {
        std::iter::successors(Some(slot), |&at| (at > 0).then(|| at & (at - 1))).map(|at| tree[at]).sum()
    };
    for group in order(x).chunk_by(|&a, &b| x[a] == x[b]) {
        for slot in group.iter().map(|&at| slots[at]) {
            score += seen_up_to(&tree, slot - 1) - (seen - seen_up_to(&tree, slot));
        }
        for mut slot in group.iter().map(|&at| slots[at]) {
            while slot < tree.len() {
                tree[slot] += 1;
                slot += 1 << slot.trailing_zeros();
            }
            seen += 1;
        }
    }
    score as f64
}

/// Kendall's tau-b.
pub fn kendall(x: &[f64], y: &[f64]) -> f64 {
    concordance(x, y) / (Ranks::of(x).untied_pairs() * Ranks::of(y).untied_pairs()).sqrt()
}

/// The median of the absolute values.
pub fn median_size(x: &[f64]) -> f64 {
    median(&x.iter().map(|value| value.abs()).collect::<Vec<_>>())
}

/// NaN for no values.
pub fn median(x: &[f64]) -> f64 {
    const ON_STACK: usize = 64;
    let middle = [x.len().saturating_sub(1) / 2, x.len() / 2];
    match x.len() {
        0 => f64::NAN,
        len @ ..=ON_STACK => {
            let copy = &mut [0.0; ON_STACK][..len];
            copy.copy_from_slice(x);
            select(copy, &middle);
            copy[middle[0]].midpoint(copy[middle[1]])
        }
        _ => {
            let values = order_statistics(x, &middle);
            values[0].midpoint(values[1])
        }
    }
}

/// Sample quantiles by one of the nine definitions of Hyndman and Fan (1996); R's default is the seventh. `x` is not
/// empty and the probabilities lie in `[0, 1]`.
pub fn quantiles(x: &[f64], probabilities: &[f64], definition: usize) -> Vec<f64> {
    let places: Vec<_> = probabilities.iter().map(|&p| quantile_place(x.len() as f64, p, definition)).collect();
    let from_zero = |rank: f64| (rank.clamp(1.0, x.len() as f64) - 1.0) as usize;
    let ranks: Vec<_> = places.iter().flat_map(|&(rank, _)| [from_zero(rank), from_zero(rank + 1.0)]).collect();
    let blend = |(pair, &(_, share)): (&[f64], &(f64, f64))| match (pair[0], pair[1]) {
        (low, high) if share <= 0.0 || low == high => low,
        (_, high) if share == 1.0 => high,
        (low, high) => (1.0 - share) * low + share * high,
    };
    order_statistics(x, &ranks).chunks(2).zip(&places).map(blend).collect()
}

/// The rank, from one, of the order statistic at or below a quantile, and the weight of the next.
fn quantile_place(n: f64, p: f64, definition: usize) -> (f64, f64) {
    let fuzz = if definition == 7 { 0.0 } else { 4.0 * f64::EPSILON };
    let between = |a: f64, b: f64| a + p * (n + 1.0 - a - b);
    let place = match definition {
        1 | 2 | 4 => n * p,
        3 => n * p - 0.5,
        5 => between(0.5, 0.5),
        6 => between(0.0, 0.0),
        8 => between(1.0 / 3.0, 1.0 / 3.0),
        9 => between(0.375, 0.375),
        _ => between(1.0, 1.0),
    };
    let rank = (place * (1.0 + fuzz)).floor();
    let share = match (definition, place.total_cmp(&rank)) {
        (1..=3, Ordering::Greater) => 1.0,
        (2, _) => 0.5,
        (3, _) => rank.rem_euclid(2.0),
        _ if place - rank < fuzz => 0.0,
        _ => place - rank,
    };
    (rank, share)
}

pub fn interquartile_range(x: &[f64], definition: usize) -> f64 {
    let quartiles = quantiles(x, &[0.25, 0.75], definition);
    quartiles[1] - quartiles[0]
}

/// Tukey's minimum, hinges, median and maximum of at least one value.
pub fn five_numbers(x: &[f64]) -> Vec<f64> {
    let (last, hinge) = (x.len() - 1, (x.len() - 1) / 2);
    // Each place is doubled, so that one halfway between two values is whole.
    let places = [0, hinge, last, 2 * last - hinge, 2 * last];
    let ranks: Vec<_> = places.iter().flat_map(|place| [place / 2, place.div_ceil(2)]).collect();
    order_statistics(x, &ranks).chunks(2).map(|pair| pair[0].midpoint(pair[1])).collect()
}

/// `count` points from `from` to `to`, as R's `seq(from, to, length.out = count)`.
pub fn even_grid(from: f64, to: f64, count: usize) -> Vec<f64> {
    let step = (to - from) / (count as f64 - 1.0);
    let point = |at: usize| {
        if at == 0 {
            from
        } else if at + 1 == count {
            to
        } else {
            from + at as f64 * step
        }
    };
    (0..count).map(point).collect()
}
