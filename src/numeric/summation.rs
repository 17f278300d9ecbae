//! Sums and means carried in twice the working precision (Ogita, Rump and Oishi 2005), which is at least the accuracy
//! of the extended precision that R accumulates in.

use rayon::prelude::*;

use super::linalg::vectorised;

/// A running sum and the rounding error that it has collected.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum {
    rounded: f64,
    error: f64,
}

/// `a + b` and the error of rounding it.
#[inline(always)]
pub fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

impl Sum {
    #[inline]
    pub fn of(values: &[f64]) -> Self {
        const PART: usize = 1 << 17;
        match values.len() {
            ..48 => values.iter().copied().collect(),
            length if length < 4 * PART => Self::in_lanes(values),
            _ => values
                .par_chunks(PART)
                .map(Self::in_lanes)
                .collect::<Vec<_>>()
                .into_iter()
                .fold(Self::default(), Self::merge),
        }
    }

    fn in_lanes(values: &[f64]) -> Self {
        const LANES: usize = 8;
        let (blocks, rest) = values.as_chunks::<LANES>();
        let (sums, errors) = vectorised(
            #[inline(always)]
            || {
                let (mut sums, mut errors) = ([0.0; LANES], [0.0; LANES]);
                blocks.iter().for_each(|block| add_each(&mut sums, &mut errors, block));
                (sums, errors)
            },
        );
        let lanes = sums.into_iter().zip(errors).map(|(rounded, error)| Self { rounded, error });
        lanes.fold(rest.iter().copied().collect(), Self::merge)
    }

    /// The sum of the exact squares.
    pub fn of_squares(values: &[f64]) -> Self {
        const LANES: usize = 8;
        let ((blocks, rest), mut last) = (values.as_chunks::<LANES>(), [0.0; LANES]);
        last.iter_mut().zip(rest).for_each(|(slot, value)| *slot = *value);
        let (sums, errors) = vectorised(
            #[inline(always)]
            || {
                let (mut sums, mut errors) = ([0.0; LANES], [0.0; LANES]);
                for block in blocks.iter().chain([&last]) {
                    add_each(&mut sums, &mut errors, &block.map(|x| x * x));
                    errors.iter_mut().zip(block).for_each(|(error, x)| *error += x.mul_add(*x, -x * x));
                }
                (sums, errors)
            },
        );
        sums.into_iter().zip(errors).map(|(rounded, error)| Self { rounded, error }).fold(Self::default(), Self::merge)
    }

    #[inline]
    pub fn add(&mut self, value: f64) {
        let (rounded, error) = two_sum(self.rounded, value);
        *self = Self { rounded, error: self.error + error };
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.add(other.rounded);
        Self { error: self.error + other.error, ..self }
    }

    #[inline]
    pub fn total(self) -> f64 {
        if self.error.is_finite() { self.rounded + self.error } else { self.rounded }
    }

    #[inline]
    pub fn divided_by(self, count: f64) -> f64 {
        let quotient = self.rounded / count;
        let correction = (quotient.mul_add(-count, self.rounded) + self.error) / count;
        if correction.is_finite() { quotient + correction } else { quotient }
    }
}

impl FromIterator<f64> for Sum {
    #[inline]
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut sum = Self::default();
        values.into_iter().for_each(|value| sum.add(value));
        sum
    }
}

#[inline(always)]
fn add_each(sums: &mut [f64], errors: &mut [f64], values: &[f64]) {
    for ((sum, errors), value) in sums.iter_mut().zip(errors).zip(values) {
        let (rounded, error) = two_sum(*sum, *value);
        *sum = rounded;
        *errors += error;
    }
}

/// The sum of each row of a column-major matrix.
pub fn row_sums(values: &[f64], rows: usize) -> impl Iterator<Item = Sum> {
    let (mut sums, mut errors) = (vec![0.0; rows], vec![0.0; rows]);
    vectorised(
        #[inline(always)]
        || {
            for column in values.chunks_exact(rows.max(1)) {
                add_each(&mut sums, &mut errors, column);
            }
        },
    );
    sums.into_iter().zip(errors).map(|(rounded, error)| Sum { rounded, error })
}

#[inline]
pub fn sum(values: &[f64]) -> f64 {
    let total = Sum::of(values).total();
    if total.is_finite() { total } else { beyond_range(values, 1.0) }
}

#[inline]
pub fn mean(values: &[f64]) -> f64 {
    let mean = Sum::of(values).divided_by(values.len() as f64);
    if mean.is_finite() { mean } else { beyond_range(values, values.len() as f64) }
}

/// Gives the NaN with the largest payload, so that R's NA wins; or else sums again where nothing can overflow.
#[cold]
fn beyond_range(values: &[f64], count: f64) -> f64 {
    const SCALE: f64 = (1u64 << 60) as f64;
    let missing = values.iter().copied().filter(|x| x.is_nan()).max_by_key(|x| x.to_bits() as u32);
    missing.unwrap_or_else(|| values.iter().map(|x| x / SCALE).collect::<Sum>().divided_by(count) * SCALE)
}

pub fn product(values: &[f64]) -> f64 {
    let mut product = Product::ONE;
    // The vector instructions bring a fused multiply-add with them.
    vectorised(
        #[inline(always)]
        || {
            for &value in values {
                product.multiply(value);
            }
        },
    );
    product.total()
}

/// A running product in twice the working precision, with an exponent of its own so that no partial product overflows.
#[derive(Clone, Copy, Debug)]
pub struct Product {
    rounded: f64,
    error: f64,
    exponent: i32,
}

impl Product {
    pub const ONE: Self = Self { rounded: 1.0, error: 0.0, exponent: 0 };

    #[inline(always)]
    pub fn multiply(&mut self, factor: f64) {
        const MODERATE: std::ops::Range<f64> = 1e-100..1e100;
        let (factor, exponent) = if MODERATE.contains(&factor.abs()) { (factor, 0) } else { libm::frexp(factor) };
        let rounded = self.rounded * factor;
        let error = self.error.mul_add(factor, self.rounded.mul_add(factor, -rounded));
        *self = Self { rounded, error, exponent: self.exponent.saturating_add(exponent) };
        if !MODERATE.contains(&rounded.abs()) {
            let (rounded, shift) = libm::frexp(rounded);
            *self = Self { rounded, error: libm::ldexp(error, -shift), exponent: self.exponent.saturating_add(shift) };
        }
    }

    pub fn total(self) -> f64 {
        let mantissa = if self.error.is_finite() { self.rounded + self.error } else { self.rounded };
        match self.exponent {
            0 => mantissa,
            // Zero by any rounding, which `ldexp` would reach through slow subnormal numbers.
            ..-2000 => mantissa * 0.0,
            exponent => libm::ldexp(mantissa, exponent),
        }
    }
}
