//! Random indices, with and without replacement and weights. All are counted from zero.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{SampleKind, Stream};

/// Beyond this population, a sample of at most half of it is drawn by rejecting repeats.
const REJECT_REPEATS_FROM: usize = 10_000_000;
/// With more than this many likely values, weighted draws use the alias method.
const ALIAS_FROM: usize = 200;

impl Stream {
    /// Uniform on `0..population`, which must not be empty.
    #[inline]
    pub fn index(&mut self, population: usize) -> usize {
        if self.sample_kind == SampleKind::Rounding {
            return (population as f64 * self.rounding_uniform(population)) as usize;
        }
        let bits = population.next_power_of_two().trailing_zeros();
        loop {
            let candidate = self.bits(bits);
            if candidate < population {
                return candidate;
            }
        }
    }

    fn rounding_uniform(&mut self, population: usize) -> f64 {
        const LEADING: f64 = (1 << 25) as f64;
        if population > i32::MAX as usize {
            ((LEADING * self.uniform()).floor() + self.uniform()) / LEADING
        } else {
            self.uniform()
        }
    }

    /// So many random bits, taken sixteen to a uniform.
    #[inline]
    fn bits(&mut self, bits: u32) -> usize {
        let mut joined = u64::from(self.word() >> 16);
        for _ in 0..bits / 16 {
            joined = joined << 16 | u64::from(self.word() >> 16);
        }
        (joined & ((1 << bits) - 1)) as usize
    }

    /// Fills `indices` as by [`Self::index`], from a population that loses `shrink` members with each draw.
    /// A rejected candidate is overwritten, because branching on it would often be mispredicted.
    fn fill_indices(&mut self, indices: &mut [usize], mut population: usize, shrink: usize) {
        if self.sample_kind == SampleKind::Rounding {
            return indices.iter_mut().zip(0..).for_each(|(slot, at)| *slot = self.index(population - at * shrink));
        }
        let mut filled = 0;
        while filled < indices.len() {
            // The number of bits changes only when the population halves.
            let bound = population.next_power_of_two();
            while let Some(slot) = indices.get_mut(filled).filter(|_| population > bound / 2) {
                *slot = self.bits(bound.trailing_zeros());
                let accepted = usize::from(*slot < population);
                filled += accepted;
                population -= accepted * shrink;
            }
        }
    }

    /// `sample.int(population, size, replace = TRUE) - 1`.
    pub fn sample_with_replacement(&mut self, population: usize, size: usize) -> Vec<usize> {
        let mut indices = vec![0; size];
        self.fill_indices(&mut indices, population, 0);
        indices
    }

    /// `sample.int(population, size) - 1`, for `size <= population`.
    pub fn sample(&mut self, population: usize, size: usize) -> Vec<usize> {
        if population > REJECT_REPEATS_FROM && size <= population / 2 {
            return self.sample_rejecting_repeats(population, size);
        }
        self.sample_by_swapping(population, size)
    }

    pub fn sample_rejecting_repeats(&mut self, population: usize, size: usize) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        std::iter::repeat_with(|| self.index(population)).filter(|&index| seen.insert(index)).take(size).collect()
    }

    /// Each draw takes a member from a pool and moves the pool's last member into the gap.
    pub fn sample_by_swapping(&mut self, population: usize, size: usize) -> Vec<usize> {
        let mut draws = vec![0; size];
        self.fill_indices(&mut draws, population, 1);
        let with_last = draws.iter_mut().zip((0..population).rev());
        match u32::try_from(population) {
            Ok(count) if size > population / 64 => {
                let mut pool: Vec<u32> = (0..count).collect();
                for (draw, last) in with_last {
                    let moved = pool[last];
                    *draw = std::mem::replace(&mut pool[*draw], moved) as usize;
                }
            }
            _ => {
                let mut changed = FxHashMap::default();
                for (draw, last) in with_last {
                    let moved = changed.get(&last).copied().unwrap_or(last);
                    *draw = changed.insert(*draw, moved).unwrap_or(*draw);
                }
            }
        }
        draws
    }

    /// Draws with replacement from probabilities that sum to one.
    pub fn weighted_with_replacement(&mut self, probabilities: &[f64], size: usize) -> Vec<usize> {
        let count = probabilities.len() as f64;
        if probabilities.iter().filter(|&&p| count * p > 0.1).count() > ALIAS_FROM {
            let table = alias_table(probabilities);
            let draw = |_| {
                let (cell, spot) = match self.sample_kind {
                    SampleKind::Rejection => (self.index(table.len()), self.uniform()),
                    SampleKind::Rounding => {
                        let spot = self.uniform() * count;
                        (spot as usize, spot.fract())
                    }
                };
                if spot < table[cell].0 { cell } else { table[cell].1 }
            };
            return (0..size).map(draw).collect();
        }
        let mut members = by_falling_probability(probabilities);
        let mut total = 0.0;
        for (p, _) in &mut members {
            total += *p;
            *p = total;
        }
        let draw = |_| {
            let u = self.uniform();
            members[members.partition_point(|&(reached, _)| reached < u).min(members.len() - 1)].1
        };
        (0..size).map(draw).collect()
    }

    /// Draws without replacement from probabilities that sum to one, of which at least `size` are positive.
    pub fn weighted(&mut self, probabilities: &[f64], size: usize) -> Vec<usize> {
        let mut members = by_falling_probability(probabilities);
        members.retain(|&(p, _)| p > 0.0);
        let mut mass_left = 1.0;
        let draw = |_| {
            let (goal, mut reached) = (mass_left * self.uniform(), 0.0);
            let found = members.iter().position(|(p, _)| {
                reached += p;
                goal <= reached
            });
            let (p, index) = members.remove(found.unwrap_or(members.len() - 1));
            mass_left -= p;
            // Subtraction leaves only rounding noise once the heavy members are gone.
            if mass_left < 1e-9 {
                mass_left = members.iter().map(|(p, _)| p).sum();
            }
            index
        };
        (0..size).map(draw).collect()
    }
}

/// Heapsort (Williams 1964). The order in which it leaves ties is part of the stream.
fn by_falling_probability(probabilities: &[f64]) -> Vec<(f64, usize)> {
    fn sift_down(heap: &mut [(f64, usize)], mut parent: usize) {
        loop {
            let left = 2 * parent + 1;
            let child = left + usize::from(left + 1 < heap.len() && heap[left].0 > heap[left + 1].0);
            if child >= heap.len() || heap[parent].0 <= heap[child].0 {
                return;
            }
            heap.swap(parent, child);
            parent = child;
        }
    }
    let mut members: Vec<_> = probabilities.iter().copied().zip(0..).collect();
    for parent in (0..members.len() / 2).rev() {
        sift_down(&mut members, parent);
    }
    for end in (1..members.len()).rev() {
        members.swap(0, end);
        sift_down(&mut members[..end], 0);
    }
    members
}

/// Walker's alias method (Ripley 1987): for each cell, the share that it keeps and who gets the rest.
fn alias_table(probabilities: &[f64]) -> Vec<(f64, usize)> {
    let count = probabilities.len();
    let mut table: Vec<_> = probabilities.iter().map(|p| p * count as f64).zip(0..).collect();
    let (mut queue, rich): (Vec<_>, Vec<_>) = (0..count).partition(|&cell| table[cell].0 < 1.0);
    let mut donor = queue.len();
    queue.extend(rich.iter().rev());
    // A donor that falls below one is next in line to be topped up itself.
    for turn in 0..count - 1 {
        if turn >= donor || donor >= count {
            break;
        }
        let (poor, rich) = (queue[turn], queue[donor]);
        table[poor].1 = rich;
        table[rich].0 += table[poor].0 - 1.0;
        donor += usize::from(table[rich].0 < 1.0);
    }
    table
}
