//! The eigenvectors of a small symmetric matrix, rounded step by step as in GNU R.
//!
//! The method is that of multiple relatively robust representations (Dhillon, Parlett and Vömel 2006), with the
//! constants and the order of operations of LAPACK's `dsyevr`, which R calls. It fixes one
//! entry of each vector at +1, and rounding picks the entry. So the signs, the basis of a repeated eigenvalue and with
//! them the draws of `mvrnorm` are R's only if every step rounds alike: the order of the operations here matters.

mod dqds;
mod reduction;
mod representation;
mod shifts;
mod tree;
mod tridiagonal;

use super::{View, dot};
use tridiagonal::Tridiagonal;

/// Past this order R reduces the matrix in blocks, and rounds in another way.
pub const LARGEST_ORDER: usize = 32;

const EPSILON: f64 = f64::EPSILON;

/// An eigenvalue and its vector.
type Pair = (f64, Vec<f64>);

/// Smallest first. `None` if the method fails, as it can on extreme scales and tight clusters.
pub fn eigenpairs(a: View) -> Option<Vec<Pair>> {
    let order = a.rows();
    let (matrix, reflections) = reduction::reduce(a.to_vec(), order);
    let mut pairs = matrix.eigenpairs()?;
    // The exchanges of a selection sort decide the order of equal values.
    for at in 0..order {
        let least = (at..order).reduce(|least, next| if pairs[next].0 < pairs[least].0 { next } else { least })?;
        pairs.swap(at, least);
    }
    if !matrix.is_solved_by(&pairs) {
        return None;
    }
    for (_, vector) in &mut pairs {
        reflections.iter().rev().for_each(|reflection| reflection.apply(vector));
    }
    Some(pairs)
}

impl Tridiagonal {
    fn is_solved_by(&self, pairs: &[Pair]) -> bool {
        let (tolerance, size) = (1000.0 * EPSILON * pairs.len() as f64, self.largest_entry());
        pairs.iter().enumerate().all(|(at, (value, vector))| {
            let is_orthonormal =
                |other: usize| (dot(vector, &pairs[other].1) - f64::from(other == at)).abs() <= tolerance;
            let residual = |row: usize| {
                let before = if row > 0 { self.below[row - 1] * vector[row - 1] } else { 0.0 };
                let after = self.below.get(row).map_or(0.0, |entry| entry * vector[row + 1]);
                before + (self.diagonal[row] - value) * vector[row] + after
            };
            (0..=at).all(is_orthonormal) && (0..vector.len()).all(|row| residual(row).abs() <= tolerance * size)
        })
    }
}
