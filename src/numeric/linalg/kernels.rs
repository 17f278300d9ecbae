//! Operations on single vectors. None fuses a multiplication with an addition, so every processor gives the same bits.

/// Runs `work` compiled for the widest vector instructions that this processor has.
///
/// Only code inlined into `work` benefits: mark the closure, and what it calls, `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Below this length, choosing the instructions costs more than they save.
const SHORT: usize = 16;

#[inline]
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    debug_assert_eq!(x.len(), y.len());
    if x.len() < SHORT { x.iter().zip(y).fold(0.0, |total, (x, y)| total + x * y) } else { long_dot(x, y) }
}

fn long_dot(x: &[f64], y: &[f64]) -> f64 {
    vectorised(
        #[inline(always)]
        || {
            let ((x_blocks, x_rest), (y_blocks, y_rest)) = (x.as_chunks::<16>(), y.as_chunks::<16>());
            let mut lanes = [0.0; 16];
            for (x, y) in x_blocks.iter().zip(y_blocks) {
                lanes = std::array::from_fn(|lane| lanes[lane] + x[lane] * y[lane]);
            }
            let rest = x_rest.iter().zip(y_rest).fold(0.0, |total, (x, y)| total + x * y);
            add_lanes(&lanes) + rest
        },
    )
}

/// Kept out of line so that the compiler leaves the loop that fills `lanes` at full width.
#[inline(never)]
fn add_lanes(lanes: &[f64; 16]) -> f64 {
    let quarters: [f64; 4] = std::array::from_fn(|i| (lanes[i] + lanes[i + 8]) + (lanes[i + 4] + lanes[i + 12]));
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

/// `y += alpha * x`.
#[inline]
pub fn axpy(alpha: f64, x: &[f64], y: &mut [f64]) {
    debug_assert_eq!(x.len(), y.len());
    if x.len() < SHORT { plain_axpy(alpha, x, y) } else { long_axpy(alpha, x, y) }
}

#[inline(always)]
fn plain_axpy(alpha: f64, x: &[f64], y: &mut [f64]) {
    for (y, x) in y.iter_mut().zip(x) {
        *y += alpha * x;
    }
}

fn long_axpy(alpha: f64, x: &[f64], y: &mut [f64]) {
    vectorised(
        #[inline(always)]
        || plain_axpy(alpha, x, y),
    );
}

/// `x *= alpha`.
#[inline]
pub fn scale(alpha: f64, x: &mut [f64]) {
    x.iter_mut().for_each(|x| *x *= alpha);
}

/// The Euclidean length, even where the squares would overflow or underflow.
pub fn norm(x: &[f64]) -> f64 {
    let squares = dot(x, x);
    if (1e-280..1e280).contains(&squares) || squares.is_nan() {
        return squares.sqrt();
    }
    let largest = x.iter().fold(0.0, |largest: f64, x| largest.max(x.abs()));
    if largest == 0.0 || largest.is_infinite() {
        return largest;
    }
    largest * x.iter().map(|x| (x / largest).powi(2)).sum::<f64>().sqrt()
}
