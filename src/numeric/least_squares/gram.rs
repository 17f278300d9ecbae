//! The Gram matrix of a tall problem, summed over row blocks that stay in cache.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::Problem;
use super::design::{BLOCK_ROWS, STREAMS, blocks, map_shares, side_by_side};

/// The kernel multiplies this many columns by this many at once.
const TILE: usize = STREAMS;

/// So many columns of a block stay in the second-level cache while all the later ones pass by.
const PANEL: usize = 12 * TILE;

/// A line more than a block, so that the columns don't compete for the same cache sets.
const STRIDE: usize = BLOCK_ROWS + 8;

/// The upper triangle of `A'WA`, where `A` is `[X y]` with `shifts` subtracted from its columns.
pub fn shifted_gram(problem: &Problem, shifts: &[f64]) -> Vec<f64> {
    let shares = map_shares(&mut vec![(); problem.response.len()], shifts.len(), |start, share| {
        Arch::new().dispatch(Share { problem, shifts, rows: start..start + share.len() })
    });
    let add = |mut total: Vec<f64>, share: Vec<f64>| {
        total.iter_mut().zip(share).for_each(|(sum, part)| *sum += part);
        total
    };
    shares.into_iter().reduce(add).unwrap_or_default()
}

struct Share<'a> {
    problem: &'a Problem<'a>,
    shifts: &'a [f64],
    rows: Range<usize>,
}

impl WithSimd for Share<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f64> {
        let Self { problem, shifts, rows } = self;
        let size = shifts.len();
        let mut gram = vec![0.0; size * size];
        let mut storage = vec![0.0; size.next_multiple_of(TILE) * STRIDE + 7];
        let aligned = storage.as_ptr().align_offset(64).min(7);
        let packed = &mut storage[aligned..][..size.next_multiple_of(TILE) * STRIDE];
        let (mut scratch, mut roots) = (vec![0.0; TILE * BLOCK_ROWS], vec![1.0; BLOCK_ROWS]);
        for block in blocks(rows) {
            let count = block.len();
            if let Some(weights) = problem.weights {
                for (root, weight) in roots.iter_mut().zip(&weights[block.clone()]) {
                    *root = weight.sqrt();
                }
            }
            for (tile, targets) in packed.chunks_exact_mut(TILE * STRIDE).enumerate() {
                // The last column also fills the rest of its tile, whose products are not kept.
                let column = |at: usize| (tile * TILE + at).min(size - 1);
                let values = side_by_side(&mut scratch, count, |at, part| problem.block(column(at), block.start, part));
                pack(simd, targets, values, std::array::from_fn(|at| shifts[column(at)]), &roots[..count]);
            }
            let lanes = count.div_ceil(S::F64_LANES);
            if S::REGISTER_COUNT >= 32 {
                add_products::<S, TILE>(simd, packed, lanes, &mut gram, size);
            } else {
                add_products::<S, { TILE / 2 }>(simd, packed, lanes, &mut gram, size);
            }
        }
        gram
    }
}

/// Writes `(value - shift) * root` for a tile of columns, with zeros up to a whole register.
#[inline(always)]
fn pack<S: Simd>(simd: S, targets: &mut [f64], columns: [&[f64]; TILE], shifts: [f64; TILE], roots: &[f64]) {
    let (targets, (roots, last_roots)) = (S::as_mut_simd_f64s(targets).0, S::as_simd_f64s(roots));
    let stride = STRIDE / S::F64_LANES;
    for (lane, &root) in roots.iter().enumerate() {
        for at in 0..TILE {
            let centred = simd.sub_f64s(S::as_simd_f64s(columns[at]).0[lane], simd.splat_f64s(shifts[at]));
            targets[at * stride + lane] = simd.mul_f64s(centred, root);
        }
    }
    for at in (0..TILE).filter(|_| !last_roots.is_empty()) {
        let centred =
            simd.sub_f64s(simd.partial_load_f64s(S::as_simd_f64s(columns[at]).1), simd.splat_f64s(shifts[at]));
        targets[at * stride + roots.len()] = simd.mul_f64s(centred, simd.partial_load_f64s(last_roots));
    }
}

/// Adds the products of all pairs of packed columns, `TILE` by `WIDTH` of them at a time in registers.
#[inline(always)]
fn add_products<S: Simd, const WIDTH: usize>(simd: S, packed: &[f64], lanes: usize, gram: &mut [f64], size: usize) {
    let column = |index: usize| &S::as_simd_f64s(&packed[index * STRIDE..]).0[..lanes];
    let pairs = (0..size).step_by(PANEL).flat_map(|panel| (panel..size).step_by(TILE).map(move |right| (panel, right)));
    for (panel, right) in pairs {
        let rights = [column(right), column(right + 1), column(right + 2), column(right + 3)];
        for left in (panel..size.min(right + TILE).min(panel + PANEL)).step_by(WIDTH) {
            let lefts: [_; WIDTH] = std::array::from_fn(|offset| column(left + offset));
            let mut sums = [[simd.splat_f64s(0.0); WIDTH]; TILE];
            for lane in 0..lanes {
                for (sums, right) in sums.iter_mut().zip(rights) {
                    for (sum, left) in sums.iter_mut().zip(lefts) {
                        *sum = simd.mul_add_e_f64s(left[lane], right[lane], *sum);
                    }
                }
            }
            let mut totals = [[0.0; WIDTH]; TILE];
            for (totals, sums) in totals.iter_mut().zip(sums) {
                for (total, sum) in totals.iter_mut().zip(sums) {
                    *total = simd.reduce_sum_f64s(sum);
                }
            }
            for (target, totals) in gram[right * size..].chunks_exact_mut(size).zip(totals) {
                target[left..].iter_mut().zip(totals).for_each(|(entry, total)| *entry += total);
            }
        }
    }
}
