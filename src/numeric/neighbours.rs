//! Classification by a vote among the nearest neighbours (Ripley 1996, section 6.2).

use super::linalg::{View, vectorised};
use super::random::Stream;

/// Squared distances within this share of the k-th count as equal to it.
const FUZZ: f64 = 1e-4;

fn squared_distances(train: View, point: &[f64]) -> Vec<f64> {
    let mut distances = vec![0.0; train.rows()];
    vectorised(
        #[inline(always)]
        || {
            for (column, own) in point.iter().enumerate() {
                let others = train.column(column);
                distances.iter_mut().zip(others).for_each(|(total, other)| *total += (other - own) * (other - own));
            }
        },
    );
    distances
}

/// The training row nearest to `point` and all that tie with it, as squared distances and rows.
pub fn very_nearest(train: View, point: &[f64]) -> Vec<(f64, usize)> {
    let distances = squared_distances(train, point);
    let reach = distances.iter().copied().fold(f64::INFINITY, f64::min) * (1.0 + FUZZ);
    distances.into_iter().zip(0..).filter(|(distance, _)| *distance <= reach).collect()
}

/// The `k` nearest rows, and those that tie with the last.
pub fn nearest(train: View, point: &[f64], k: usize, left_out: Option<usize>) -> Vec<(f64, usize)> {
    let distances = squared_distances(train, point);
    // The list of candidates grows only for an exact tie, so which near ties stay depends on the order of the rows.
    let (mut found, mut room) = (Vec::<(f64, usize)>::with_capacity(2 * k), k);
    let distance_at = |found: &[(f64, usize)], at: usize| found.get(at).map_or(f64::INFINITY, |known| known.0);
    let mut reach = f64::INFINITY;
    for (row, distance) in distances.into_iter().enumerate() {
        if distance <= reach && Some(row) != left_out {
            found.insert(found.partition_point(|known| known.0 <= distance), (distance, row));
            room += usize::from(distance_at(&found, room) <= distance_at(&found, k - 1));
            found.truncate(room);
            reach = distance_at(&found, k - 1) * (1.0 + FUZZ);
        }
    }
    found.retain(|known| known.0 <= reach);
    found
}

/// Keeps `k` neighbours, drawing among those that tie with the last by reservoir sampling.
pub fn thin(found: &mut Vec<(f64, usize)>, k: usize, stream: &mut Stream) {
    let Some(&(last, _)) = found.get(k - 1) else { return };
    let sure = found.partition_point(|known| known.0 < last * (1.0 - FUZZ));
    let places = (k - sure) as f64;
    for candidate in k..found.len() {
        if (candidate - sure + 1) as f64 * stream.uniform() < places {
            let place = if places > 1.0 { (stream.uniform() * places) as usize } else { 0 };
            found[sure + place] = found[candidate];
        }
    }
    found.truncate(k);
}

/// The class with most votes, if it has at least `needed`. Each class that draws level takes over by lot, and so must
/// the first if the place `is_held` already.
pub fn winner(votes: &[usize], needed: usize, is_held: bool, stream: &mut Stream) -> Option<usize> {
    let (mut best, mut most, mut level) = (None, needed, usize::from(is_held));
    for (class, &count) in votes.iter().enumerate() {
        if count > most || (count == most && level == 0) {
            (best, most, level) = (Some(class), count, 1);
        } else if count == most {
            level += 1;
            if level as f64 * stream.uniform() < 1.0 {
                best = Some(class);
            }
        }
    }
    best
}
