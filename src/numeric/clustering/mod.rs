//! Distances between observations, and the ways of grouping observations by them.

pub mod distance;
pub mod hierarchy;
pub mod k_means;
#[cfg(test)]
mod tests;

/// Observations of equal length, one after the other.
#[derive(Clone, Copy)]
pub struct Points<'a> {
    pub values: &'a [f64],
    /// At least one.
    pub dimension: usize,
}

impl<'a> Points<'a> {
    pub fn count(self) -> usize {
        self.values.len() / self.dimension
    }

    #[inline]
    pub fn get(self, at: usize) -> &'a [f64] {
        &self.values[at * self.dimension..][..self.dimension]
    }

    pub fn iter(self) -> impl Iterator<Item = &'a [f64]> {
        self.values.chunks_exact(self.dimension)
    }
}

#[inline]
fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}
