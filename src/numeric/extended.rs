//! Sums rounded as in the 64-bit significand of x87 arithmetic, in which R accumulates. Where a sum cancels, as that of
//! residuals or of a centred column does, the rounding is all that is printed.

use super::summation;

const BITS: u32 = 64;
/// The room that an `i128` has below a significand and its carry.
const GUARD: i32 = 62;
/// Longer vectors keep the faster and more accurate sum.
const LONGEST: usize = 10_000;

/// `significand * 2^exponent`, where the significand is zero or has exactly `BITS` bits.
#[derive(Clone, Copy, Default)]
struct Extended {
    significand: i128,
    exponent: i32,
}

impl Extended {
    /// To nearest, and ties to even.
    fn rounded(exact: i128, exponent: i32) -> Self {
        let size = exact.unsigned_abs();
        let excess = (u128::BITS - size.leading_zeros()) as i32 - BITS as i32;
        if excess <= 0 {
            return Self { significand: exact << -excess, exponent: exponent + excess };
        }
        let (kept, dropped, half) = (size >> excess, size & ((1 << excess) - 1), 1 << (excess - 1));
        let kept = kept + u128::from(dropped > half || dropped == half && kept % 2 == 1);
        Self::rounded(exact.signum() * kept as i128, exponent + excess)
    }

    fn of(x: f64) -> Self {
        let (fraction, exponent) = libm::frexp(x);
        Self::rounded(libm::ldexp(fraction, 53) as i128, exponent - 53)
    }

    fn plus(self, other: Self) -> Self {
        if self.significand == 0 || other.significand == 0 {
            return if self.significand == 0 { other } else { self };
        }
        let (large, small) = if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        let (gap, widened) = ((large.exponent - small.exponent).min(127), small.significand << GUARD);
        // A last bit stands for whatever is shifted out.
        let aligned = (widened >> gap) | i128::from((widened >> gap) << gap != widened);
        Self::rounded((large.significand << GUARD) + aligned, large.exponent - GUARD)
    }

    fn over(self, count: usize) -> Self {
        let (size, count) = (self.significand.abs() << GUARD, count as i128);
        Self::rounded(
            self.significand.signum() * ((size / count) | i128::from(size % count != 0)),
            self.exponent - GUARD,
        )
    }

    fn value(self) -> f64 {
        libm::ldexp(self.significand as f64, self.exponent)
    }
}

fn total(terms: impl Iterator<Item = Extended>) -> Extended {
    terms.fold(Extended::default(), Extended::plus)
}

fn terms(values: &[f64]) -> impl Iterator<Item = Extended> {
    values.iter().map(|&x| Extended::of(x))
}

/// `accurate`, unless it is so much smaller than the values that the rounding of `rounded` shows.
#[inline]
fn unless_cancelled(values: &[f64], accurate: f64, rounded: impl FnOnce() -> Extended) -> f64 {
    let has_cancelled = values.iter().take(4).any(|x| accurate.abs() < 1e-9 * x.abs());
    if has_cancelled && values.len() <= LONGEST { rounded().value() } else { accurate }
}

#[inline]
pub fn sum(values: &[f64]) -> f64 {
    unless_cancelled(values, summation::sum(values), || total(terms(values)))
}

/// As `colMeans` has it.
#[inline]
pub fn mean_in_one_pass(values: &[f64]) -> f64 {
    unless_cancelled(values, summation::mean(values), || total(terms(values)).over(values.len()))
}

/// As `mean` has it: corrected by the mean of the deviations.
#[inline]
pub fn mean(values: &[f64]) -> f64 {
    unless_cancelled(values, summation::mean(values), || {
        let first = total(terms(values)).over(values.len());
        let deviations = terms(values).map(|x| x.plus(Extended { significand: -first.significand, ..first }));
        first.plus(total(deviations).over(values.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::random::Stream;

    #[test]
    fn a_cancelling_sum_is_within_the_rounding_of_64_bits() {
        let mut stream = Stream::seeded(1);
        for len in 2..200 {
            let mut values: Vec<f64> = (0..len).map(|_| (stream.uniform() - 0.5).powi(9) * 1e3).collect();
            values.push(-summation::sum(&values));
            let bound = values.len() as f64 * 0.5_f64.powi(64) * values.iter().map(|x| x.abs()).sum::<f64>();
            assert!((total(terms(&values)).value() - summation::sum(&values)).abs() <= bound);
        }
    }

    #[test]
    fn eleven_bits_more_than_a_double_are_kept() {
        assert_eq!(sum(&[1.0, 0.5_f64.powi(63), -1.0]), 0.5_f64.powi(63));
        assert_eq!(sum(&[1.0, 0.5_f64.powi(64), -1.0]), 0.0);
    }
}
