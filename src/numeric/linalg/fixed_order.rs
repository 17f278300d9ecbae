//! Operations on short vectors that round, on every processor, as R does with OpenBLAS's AVX-512 kernels.

use super::norm;
use crate::numeric::summation::Sum;

/// The Euclidean length, correctly rounded.
pub fn length(x: &[f64]) -> f64 {
    let root = norm(x);
    if !(1e-140..1e140).contains(&root) {
        return root;
    }
    let (mut excess, square) = (Sum::of_squares(x), root * root);
    excess.add(-square);
    excess.add(-root.mul_add(root, -square));
    root + excess.total() / (2.0 * root)
}

/// Blocks of 32 terms go to as many running sums, a block of 16 to half as many, and the rest to the total.
#[inline(always)]
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    let ((x_blocks, x_rest), (y_blocks, y_rest)) = (x.as_chunks::<32>(), y.as_chunks::<32>());
    let mut wide = [0.0; 32];
    x_blocks.iter().zip(y_blocks).for_each(|(x, y)| add_to_lanes(&mut wide, x, y));
    let mut lanes: [f64; 16] = std::array::from_fn(|at| wide[at / 4 * 8 + at % 4] + wide[at / 4 * 8 + at % 4 + 4]);
    let taken = x_rest.len() / 16 * 16;
    add_to_lanes(&mut lanes, &x_rest[..taken], &y_rest[..taken]);
    let quarter = |at: usize| lanes[at] + lanes[at + 4] + lanes[at + 8] + lanes[at + 12];
    add_products((quarter(0) + quarter(2)) + (quarter(1) + quarter(3)), &x_rest[taken..], &y_rest[taken..], 4)
}

#[inline(always)]
pub fn add_to_lanes(lanes: &mut [f64], x: &[f64], y: &[f64]) {
    for ((lane, x), y) in lanes.iter_mut().zip(x).zip(y) {
        *lane = x.mul_add(*y, *lane);
    }
}

/// Products in whole runs of `run` are rounded before they are added, and the rest are fused.
#[inline(always)]
pub fn add_products(mut sum: f64, x: &[f64], y: &[f64], run: usize) -> f64 {
    let rounded = x.len() / run * run;
    for (at, (x, y)) in x.iter().zip(y).enumerate() {
        sum = if at < rounded { sum + x * y } else { x.mul_add(*y, sum) };
    }
    sum
}

/// `y += alpha * x`.
#[inline(always)]
pub fn axpy(alpha: f64, x: &[f64], y: &mut [f64]) {
    for (y, x) in y.iter_mut().zip(x) {
        *y = alpha.mul_add(*x, *y);
    }
}
