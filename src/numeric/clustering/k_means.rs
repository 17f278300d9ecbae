//! k-means: a partition with a locally least sum of squared distances from the points to their cluster's mean.
//!
//! By Lloyd (1957), MacQueen (1967), or Hartigan and Wong (1979), "Algorithm AS 136: A K-Means Clustering Algorithm".

use super::{Points, squared_distance};
use crate::numeric::{Failure, check_interrupt};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    HartiganWong,
    Lloyd,
    MacQueen,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Converged,
    TooManyIterations,
    /// Rounding made the quick transfers of Hartigan and Wong go round in circles.
    TooManyTransfers,
}

pub struct Partition<'a> {
    points: Points<'a>,
    pub cluster: Vec<usize>,
    /// One after the other, as the points are.
    pub centres: Vec<f64>,
    pub sizes: Vec<usize>,
    pub iterations: usize,
    pub ending: Ending,
}

impl<'a> Partition<'a> {
    /// Hartigan and Wong's method needs at least two centres.
    pub fn fit(
        points: Points<'a>,
        centres: Vec<f64>,
        algorithm: Algorithm,
        max_iterations: usize,
    ) -> Result<Self, Failure> {
        let sizes = vec![0; centres.len() / points.dimension];
        let mut partition =
            Partition { points, cluster: Vec::new(), centres, sizes, iterations: 0, ending: Ending::TooManyIterations };
        let mut transfers = None;
        match algorithm {
            Algorithm::HartiganWong => transfers = Some(Transfers::start(&mut partition)?),
            Algorithm::MacQueen => _ = partition.reassign_all(),
            Algorithm::Lloyd => {}
        }
        for iteration in 1..=max_iterations + 1 {
            check_interrupt()?;
            partition.iterations = iteration;
            let ending = match &mut transfers {
                _ if iteration > max_iterations => break,
                Some(transfers) => transfers.iterate(&mut partition),
                None if algorithm == Algorithm::Lloyd => (!partition.reassign_all()).then_some(Ending::Converged),
                None => (!partition.reassign_in_turn()).then_some(Ending::Converged),
            };
            if let Some(ending) = ending {
                partition.ending = ending;
                break;
            }
        }
        partition.recompute_centres();
        Ok(partition)
    }

    /// Each cluster's sum of squares.
    pub fn within(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.sizes.len()];
        self.cluster.iter().enumerate().for_each(|(point, &cluster)| sums[cluster] += self.distance(point, cluster));
        sums
    }

    #[inline]
    fn distance(&self, point: usize, cluster: usize) -> f64 {
        squared_distance(self.points.get(point), Points { values: &self.centres, ..self.points }.get(cluster))
    }

    /// The first of the nearest centres, other than `except`.
    fn nearest(&self, point: usize, except: Option<usize>) -> usize {
        let candidates = (0..self.sizes.len()).filter(|&cluster| Some(cluster) != except);
        let distances = candidates.map(|cluster| (self.distance(point, cluster), cluster));
        distances.fold((f64::INFINITY, 0), |best, next| if next.0 < best.0 { next } else { best }).1
    }

    fn recompute_centres(&mut self) {
        let dimension = self.points.dimension;
        self.centres.fill(0.0);
        self.sizes.fill(0);
        for (point, &cluster) in self.points.iter().zip(&self.cluster) {
            self.centres[cluster * dimension..].iter_mut().zip(point).for_each(|(sum, x)| *sum += x);
            self.sizes[cluster] += 1;
        }
        for (centre, &size) in self.centres.chunks_exact_mut(dimension).zip(&self.sizes) {
            centre.iter_mut().for_each(|sum| *sum /= size as f64);
        }
    }

    /// Moves a point to another cluster, and both centres with it.
    fn transfer(&mut self, point: usize, to: usize) {
        let (from, dimension) = (std::mem::replace(&mut self.cluster[point], to), self.points.dimension);
        for (cluster, change) in [(from, -1.0), (to, 1.0)] {
            let size = self.sizes[cluster] as f64;
            for (mean, x) in self.centres[cluster * dimension..].iter_mut().zip(self.points.get(point)) {
                *mean = (*mean * size + change * x) / (size + change);
            }
        }
        self.sizes[from] -= 1;
        self.sizes[to] += 1;
    }

    /// Lloyd's step. Tells whether anything moved.
    fn reassign_all(&mut self) -> bool {
        let nearest: Vec<usize> = (0..self.points.count()).map(|point| self.nearest(point, None)).collect();
        let moved = std::mem::replace(&mut self.cluster, nearest) != self.cluster;
        self.recompute_centres();
        moved
    }

    /// MacQueen's step. Tells whether anything moved.
    fn reassign_in_turn(&mut self) -> bool {
        let mut moved = false;
        for point in 0..self.points.count() {
            let nearest = self.nearest(point, None);
            if nearest != self.cluster[point] {
                self.transfer(point, nearest);
                moved = true;
            }
        }
        moved
    }

    /// By how much the sum of squares falls if the point leaves its cluster, which has others.
    fn gain_of_leaving(&self, point: usize) -> f64 {
        let size = self.sizes[self.cluster[point]] as f64;
        self.distance(point, self.cluster[point]) * (size / (size - 1.0))
    }

    /// The sum of squares rises by this times the squared distance when a point joins the cluster.
    fn joining_factor(&self, cluster: usize) -> f64 {
        self.sizes[cluster] as f64 / (self.sizes[cluster] as f64 + 1.0)
    }
}

/// What Hartigan and Wong's method remembers so as to skip comparisons whose outcome cannot have changed.
struct Transfers {
    /// For each point, the cluster that it would most cheaply move to.
    runner_up: Vec<usize>,
    /// For each cluster, the step of the optimal-transfer stage before which it counts as recently changed.
    live_until: Vec<usize>,
    /// Steps of the optimal-transfer stage since the last move.
    quiet_steps: usize,
}

impl Transfers {
    fn start(partition: &mut Partition) -> Result<Transfers, Failure> {
        let count = partition.points.count();
        let runner_up =
            (0..count).map(|point| partition.nearest(point, Some(partition.nearest(point, None)))).collect();
        partition.reassign_all();
        if partition.sizes.contains(&0) {
            return Err(Failure::invalid("empty cluster: try a better set of initial centers"));
        }
        Ok(Transfers { runner_up, live_until: vec![count + 1; partition.sizes.len()], quiet_steps: 0 })
    }

    fn iterate(&mut self, partition: &mut Partition) -> Option<Ending> {
        let Some(changed_at) = self.optimal_transfers(partition) else { return Some(Ending::Converged) };
        if !self.quick_transfers(partition, changed_at) {
            return Some(Ending::TooManyTransfers);
        }
        // With two clusters the runner-up is the only other choice.
        (partition.sizes.len() == 2).then_some(Ending::Converged)
    }

    /// Moves each point to the best of all clusters. Gives the step at which each cluster last changed, or `None` once a
    /// whole round of points has passed without a move.
    fn optimal_transfers(&mut self, partition: &mut Partition) -> Option<Vec<usize>> {
        let (count, clusters) = (partition.points.count(), partition.sizes.len());
        let mut changed_at = vec![0; clusters];
        for (point, step) in (0..count).zip(1..) {
            self.quiet_steps += 1;
            let (own, runner_up) = (partition.cluster[point], self.runner_up[point]);
            if partition.sizes[own] > 1 {
                let (mut best, mut cost) =
                    (runner_up, partition.distance(point, runner_up) * partition.joining_factor(runner_up));
                let is_live = |cluster: usize| step < self.live_until[cluster];
                for other in (0..clusters)
                    .filter(|&other| other != own && other != runner_up && (is_live(own) || is_live(other)))
                {
                    let (distance, factor) = (partition.distance(point, other), partition.joining_factor(other));
                    if distance < cost / factor {
                        (best, cost) = (other, distance * factor);
                    }
                }
                self.runner_up[point] = best;
                if cost < partition.gain_of_leaving(point) {
                    self.exchange(partition, point);
                    (self.live_until[own], self.live_until[best]) = (count + step, count + step);
                    (changed_at[own], changed_at[best]) = (step, step);
                }
            }
            if self.quiet_steps == count {
                return None;
            }
        }
        self.live_until.iter_mut().for_each(|step| *step = step.saturating_sub(count));
        Some(changed_at)
    }

    /// Swaps points between their cluster and its runner-up until none gains. Tells whether that came to an end.
    fn quick_transfers(&mut self, partition: &mut Partition, mut recent_until: Vec<usize>) -> bool {
        const MOST_ROUNDS: usize = 50;
        let (count, mut last_move) = (partition.points.count(), 0);
        for (point, step) in (0..count).cycle().zip(1..MOST_ROUNDS * count) {
            let (own, other) = (partition.cluster[point], self.runner_up[point]);
            if partition.sizes[own] > 1
                && step < recent_until[own].max(recent_until[other])
                && partition.distance(point, other) < partition.gain_of_leaving(point) / partition.joining_factor(other)
            {
                self.exchange(partition, point);
                (self.live_until[own], self.live_until[other]) = (count + 1, count + 1);
                (recent_until[own], recent_until[other]) = (step + count, step + count);
                last_move = step;
            }
            if step - last_move == count {
                return true;
            }
        }
        false
    }

    fn exchange(&mut self, partition: &mut Partition, point: usize) {
        let to = std::mem::replace(&mut self.runner_up[point], partition.cluster[point]);
        partition.transfer(point, to);
        self.quiet_steps = 0;
    }
}
