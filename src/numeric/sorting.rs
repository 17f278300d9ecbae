//! Stable radix sorting, and selection. Throughout, NaN sorts last and the two zeros tie.

use rayon::prelude::*;

/// Lengths from which the work is shared between threads.
const PARALLEL: usize = 1 << 17;
/// Lengths up to which insertion is the fastest sort.
const SHORT: usize = 24;

/// An integer that sorts as `x` does.
#[inline]
pub fn key(x: f64) -> u64 {
    let bits = (x + 0.0).to_bits();
    if x.is_nan() { u64::MAX } else { bits ^ ((bits as i64 >> 63) as u64 | 1 << 63) }
}

trait Keyed: Copy + Default + Send + Sync {
    fn key(self) -> u64;
}

impl Keyed for f64 {
    #[inline]
    fn key(self) -> u64 {
        key(self)
    }
}

impl Keyed for u64 {
    #[inline]
    fn key(self) -> u64 {
        self
    }
}

impl Keyed for (u64, usize) {
    #[inline]
    fn key(self) -> u64 {
        self.0
    }
}

pub fn sort(values: &mut [f64]) {
    sort_keyed(values);
}

/// The positions of `values` from smallest to largest, ties in their original order.
pub fn order(values: &[f64]) -> Vec<usize> {
    order_by_key(values.len(), |at| key(values[at]))
}

/// The positions `0..len` from the smallest key to the largest, ties in their original order.
///
/// Each position shares one word with the leading bits of its key, which halves the memory to move. The few runs that
/// those bits cannot tell apart are then sorted by their whole keys.
pub fn order_by_key(len: usize, key_at: impl Fn(usize) -> u64) -> Vec<usize> {
    let (least, most) = (0..len).map(&key_at).fold((u64::MAX, 0), |(least, most), key| (least.min(key), most.max(key)));
    let (unused_bits, position_bits) =
        (most.wrapping_sub(least).leading_zeros().min(63), usize::BITS - len.leading_zeros());
    let mask = (1 << position_bits) - 1;
    let mut words: Vec<u64> = (0..len).map(|at| ((key_at(at) - least) << unused_bits & !mask) | at as u64).collect();
    sort_keyed(&mut words);
    if unused_bits < position_bits {
        for run in words.chunk_by_mut(|a, b| a ^ b <= mask).filter(|run| run.len() > 1) {
            let positions = run.iter().map(|word| (word & mask) as usize);
            let sorted = sort_pairs(positions.map(|at| (key_at(at), at)).collect());
            run.iter_mut().zip(sorted).for_each(|(word, (_, at))| *word = at as u64);
        }
    }
    words.into_iter().map(|word| (word & mask) as usize).collect()
}

/// Sorts by the first of each pair, keeping the order of ties.
pub fn sort_pairs(mut pairs: Vec<(u64, usize)>) -> Vec<(u64, usize)> {
    sort_keyed(&mut pairs);
    pairs
}

fn sort_keyed<T: Keyed>(items: &mut [T]) {
    if items.len() <= 2 * SHORT {
        insert_each(items);
    } else if !items.is_sorted_by_key(|item| item.key()) {
        radix_sort(items, &mut vec![T::default(); items.len()]);
    }
}

fn insert_each<T: Keyed>(items: &mut [T]) {
    for next in 1..items.len() {
        let (item, mut hole) = (items[next], next);
        while hole > 0 && items[hole - 1].key() > item.key() {
            items[hole] = items[hole - 1];
            hole -= 1;
        }
        items[hole] = item;
    }
}

fn radix_sort<T: Keyed>(items: &mut [T], spare: &mut [T]) {
    let Some(ends) = distribute(items, spare) else { return };
    let parallel = items.len() >= PARALLEL;
    finish(items, spare, &ends, 0, parallel);
}

/// Copies `items` into `buckets`, grouped by the leading bits in which their keys differ, and returns where each group
/// ends. Returns `None` when all the keys are equal.
fn distribute<T: Keyed>(items: &[T], buckets: &mut [T]) -> Option<Vec<usize>> {
    let (least, most) =
        items.iter().fold((u64::MAX, 0), |(least, most), item| (least.min(item.key()), most.max(item.key())));
    let shift = (most - least).checked_ilog2()?.saturating_sub(items.len().ilog2().min(15));
    let bucket = |item: &T| ((item.key() - least) >> shift) as usize;
    let mut next = vec![0; ((most - least) >> shift) as usize + 1];
    items.iter().for_each(|item| next[bucket(item)] += 1);
    next.iter_mut().fold(0, |start, slot| start + std::mem::replace(slot, start));
    for item in items {
        let slot = &mut next[bucket(item)];
        buckets[*slot] = *item;
        *slot += 1;
    }
    Some(next)
}

/// Sorts each of the `buckets`, the first of which starts at `offset`, into `items`.
fn finish<T: Keyed>(items: &mut [T], buckets: &mut [T], ends: &[usize], offset: usize, parallel: bool) {
    if parallel && items.len() >= PARALLEL / 2 && ends.len() > 1 {
        let (left_ends, right_ends) = ends.split_at(ends.len() / 2);
        let middle = left_ends[left_ends.len() - 1];
        let (items, buckets) = (items.split_at_mut(middle - offset), buckets.split_at_mut(middle - offset));
        rayon::join(
            || finish(items.0, buckets.0, left_ends, offset, true),
            || finish(items.1, buckets.1, right_ends, middle, true),
        );
        return;
    }
    items.copy_from_slice(buckets);
    // One insertion sort finishes a whole run of short buckets.
    let (mut start, mut run) = (0, 0);
    for end in ends.iter().map(|end| end - offset) {
        if end - start > SHORT {
            insert_each(&mut items[run..start]);
            radix_sort(&mut items[start..end], &mut buckets[start..end]);
            run = end;
        }
        start = end;
    }
    insert_each(&mut items[run..]);
}

/// Rearranges `values` so that each of the ascending `ranks` (from 0) holds what a full sort would put there.
pub fn select(values: &mut [f64], ranks: &[usize]) {
    select_from(values, ranks, 0);
}

fn select_from(values: &mut [f64], ranks: &[usize], offset: usize) {
    let Some(&rank) = ranks.get(ranks.len() / 2) else { return };
    let (below, _, above) = values.select_nth_unstable_by_key(rank - offset, |&x| key(x));
    select_from(below, &ranks[..ranks.partition_point(|&other| other < rank)], offset);
    select_from(above, &ranks[ranks.partition_point(|&other| other <= rank)..], rank + 1);
}

/// What a full sort would put at each of the `ranks` (from 0, in any order).
pub fn order_statistics(values: &[f64], ranks: &[usize]) -> Vec<f64> {
    let (mut candidates, ranks) =
        if values.len() < PARALLEL { (values.to_vec(), ranks.to_vec()) } else { narrow(values, ranks) };
    let mut ascending = ranks.clone();
    ascending.sort_unstable();
    select(&mut candidates, &ascending);
    ranks.iter().map(|&rank| candidates[rank]).collect()
}

/// Keeps only the values whose leading bits match those of a wanted one, and gives the ranks among them.
fn narrow(values: &[f64], ranks: &[usize]) -> (Vec<f64>, Vec<usize>) {
    const BUCKETS: usize = 1 << 16;
    let bucket = |x: f64| (key(x) >> 48) as usize;
    let parts = || values.par_chunks(values.len().div_ceil(8));
    let count = |part: &[f64]| {
        let mut counts = vec![0usize; BUCKETS];
        part.iter().for_each(|&x| counts[bucket(x)] += 1);
        counts
    };
    let counts: Vec<Vec<usize>> = parts().map(count).collect();
    let mut starts = vec![0; BUCKETS + 1];
    for index in 0..BUCKETS {
        starts[index + 1] = starts[index] + counts.iter().map(|counts| counts[index]).sum::<usize>();
    }
    let holder = |rank: usize| starts.partition_point(|&start| start <= rank) - 1;
    let mut wanted = vec![false; BUCKETS];
    ranks.iter().for_each(|&rank| wanted[holder(rank)] = true);
    let mut dropped = vec![0; BUCKETS + 1];
    for index in 0..BUCKETS {
        dropped[index + 1] = dropped[index] + if wanted[index] { 0 } else { starts[index + 1] - starts[index] };
    }
    let kept = parts().flat_map_iter(|part| part.iter().copied().filter(|&x| wanted[bucket(x)])).collect();
    (kept, ranks.iter().map(|&rank| rank - dropped[holder(rank)]).collect())
}
