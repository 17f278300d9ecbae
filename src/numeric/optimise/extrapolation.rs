//! The limit of a slowly converging sequence, by Wynn's (1956) epsilon algorithm in the form of his cross rule.

/// The even columns of the table. The first is the sequence itself, and each later one converges faster.
pub(super) struct EpsilonTable {
    columns: Vec<Vec<f64>>,
    estimates: Vec<f64>,
}

impl EpsilonTable {
    pub fn starting_with(term: f64) -> Self {
        Self { columns: vec![vec![term]], estimates: Vec::new() }
    }

    pub fn push(&mut self, term: f64) {
        self.columns[0].push(term);
    }

    /// Takes the next term, and gives the best estimate of the limit with its error.
    pub fn extrapolate(&mut self, term: f64) -> (f64, f64) {
        self.push(term);
        let (mut best, mut least_change) = (term, f64::MAX);
        let floored = |estimate: f64, error: f64| (estimate, error.max(5.0 * f64::EPSILON * estimate.abs()));
        let indistinct = |a: f64, b: f64| (a - b).abs() <= f64::EPSILON * a.abs().max(b.abs());
        for depth in 0.. {
            let [.., north, centre, south] = self.columns[depth][..] else { break };
            let change = (south - centre).abs() + (centre - north).abs();
            if indistinct(south, centre) && indistinct(centre, north) {
                return floored(south, change);
            }
            let west = depth
                .checked_sub(1)
                .and_then(|left| self.columns[left].iter().nth_back(2))
                .copied()
                .unwrap_or(f64::MAX);
            let reciprocal = 1.0 / (centre - west) + 1.0 / (south - centre) - 1.0 / (centre - north);
            if [north, south, west].iter().any(|&other| indistinct(centre, other))
                || (reciprocal * centre).abs() <= 1e-4
            {
                self.forget_beyond(depth);
                break;
            }
            let east = centre + 1.0 / reciprocal;
            self.columns.resize(self.columns.len().max(depth + 2), Vec::new());
            self.columns[depth + 1].push(east);
            if change + (east - south).abs() <= least_change {
                (best, least_change) = (east, change + (east - south).abs());
            }
        }
        let error =
            self.estimates.last_chunk::<3>().map_or(f64::MAX, |last| last.iter().map(|old| (best - old).abs()).sum());
        self.estimates.push(best);
        floored(best, error)
    }

    /// Drops the part of the table that rounding has spoilt, keeping the newest triangle that ends in this column.
    fn forget_beyond(&mut self, depth: usize) {
        self.columns.truncate(depth + 1);
        for (kept, column) in (1..).step_by(2).zip(self.columns.iter_mut().rev()) {
            column.drain(..column.len().saturating_sub(kept));
        }
    }
}
