//! The normal and log-normal distributions.
//!
//! Quantiles are Wichura's (1988) algorithm AS 241, which also defines R's stream of normal deviates.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use statrs::consts::{LN_SQRT_2PI, SQRT_2PI};

use super::{Distribution, HALF_LINE, REAL_LINE, Scaled, Split, Tail, spike, towards};

/// A ratio of polynomials, with the highest powers first.
struct Rational([f64; 8], [f64; 8]);

impl Rational {
    #[inline(always)]
    fn parts(&self, x: f64) -> (f64, f64) {
        let horner = |c: &[f64; 8]| c[1..].iter().fold(c[0], |sum, coefficient| sum * x + coefficient);
        (horner(&self.0), horner(&self.1))
    }
}

const CENTRE_HALF_WIDTH: f64 = 0.425;
#[rustfmt::skip]
const CENTRE: Rational = Rational(
    [2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987,
     13731.69376550946, 1971.5909503065513, 133.14166789178438, 3.3871328727963665],
    [5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597,
     5394.196021424751, 687.1870074920579, 42.31333070160091, 1.0],
);
#[rustfmt::skip]
const NEAR_TAIL: Rational = Rational(
    [0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684,
     3.6478483247632045, 5.769497221460691, 4.630337846156546, 1.4234371107496835],
    [1.0507500716444169e-9, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008,
     0.6897673349851, 1.6763848301838038, 2.053191626637759, 1.0],
);
#[rustfmt::skip]
const FAR_TAIL: Rational = Rational(
    [2.0103343992922881e-7, 2.7115555687434876e-5, 0.0012426609473880784, 0.026532189526576124,
     0.29656057182850487, 1.7848265399172913, 5.463784911164114, 6.657904643501103],
    [2.0442631033899397e-15, 1.421511758316446e-7, 1.8463183175100548e-5, 0.0007868691311456133,
     0.014875361290850615, 0.1369298809227358, 0.599832206555888, 1.0],
);

#[inline(always)]
fn central_quantile(offset: f64) -> f64 {
    let (numerator, denominator) = CENTRE.parts(0.180625 - offset * offset);
    offset * numerator / denominator
}

/// The positive deviate beyond which the mass has this logarithm.
#[inline]
fn tail_quantile(ln_mass: f64) -> f64 {
    let root = (-ln_mass).sqrt();
    if root > 27.0 {
        // Beyond AS 241's range the tail's asymptotic form is a fast fixed-point iteration.
        let refine = |z: f64, _| SQRT_2 * (mills_ratio(z).ln() - LN_SQRT_2PI - ln_mass).sqrt();
        return (0..6).fold(root * SQRT_2, refine);
    }
    let (numerator, denominator) = if root <= 5.0 { NEAR_TAIL.parts(root - 1.6) } else { FAR_TAIL.parts(root - 5.0) };
    numerator / denominator
}

/// The upper tail over the density, for `z` of 30 or more.
fn mills_ratio(z: f64) -> f64 {
    1.0 / (1..=10).rev().fold(z, |rest, k| z + f64::from(k) / rest)
}

/// The standard normal quantile.
#[inline]
pub fn normal_quantile(p: f64) -> f64 {
    let offset = p - 0.5;
    if offset.abs() <= CENTRE_HALF_WIDTH {
        central_quantile(offset)
    } else if p == 0.0 || p == 1.0 {
        f64::INFINITY.copysign(offset)
    } else {
        tail_quantile(p.min(1.0 - p).ln()).copysign(offset)
    }
}

/// Replaces each probability by its [`normal_quantile`], in passes that have no unpredictable branch.
pub fn normal_quantiles(probabilities: &mut [f64]) {
    const BLOCK: usize = 64;
    for block in probabilities.chunks_mut(BLOCK) {
        let (mut tails, mut count) = ([(0, 0.0); BLOCK], 0);
        for (position, &p) in block.iter().enumerate() {
            tails[count] = (position, p);
            count += usize::from((p - 0.5).abs() > CENTRE_HALF_WIDTH);
        }
        for p in block.iter_mut() {
            *p = central_quantile(*p - 0.5);
        }
        for &(position, p) in &tails[..count] {
            block[position] = normal_quantile(p);
        }
    }
}

/// The standard normal distribution function.
#[inline]
pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z * FRAC_1_SQRT_2)
}

/// The standard normal density.
#[inline]
pub fn normal_density(z: f64) -> f64 {
    standard_height(z).value()
}

fn standard_height(z: f64) -> Scaled {
    // The reciprocal of the rounded `SQRT_2PI` is a unit off in the last place.
    Scaled { factor: 0.398_942_280_401_432_7, exponent: -0.5 * z * z }
}

pub(super) fn standard_split(z: f64) -> Split {
    let distance = z.abs();
    let mass = if distance < 37.0 {
        Scaled::plain(normal_cdf(-distance))
    } else {
        Scaled { factor: mills_ratio(distance) / SQRT_2PI, exponent: -0.5 * z * z }
    };
    Split { mass, lower: z < 0.0 }
}

pub(super) fn standard_invert(target: Split) -> f64 {
    let offset = 0.5 - target.mass.value();
    towards(
        target,
        if offset <= CENTRE_HALF_WIDTH { central_quantile(offset) } else { tail_quantile(target.mass.ln()) },
    )
}

#[derive(Clone, Copy, Debug)]
pub struct Normal {
    pub mean: f64,
    pub sd: f64,
}

impl Normal {
    pub const STANDARD: Self = Self { mean: 0.0, sd: 1.0 };
}

impl Distribution for Normal {
    fn is_valid(&self) -> bool {
        self.sd >= 0.0 && !self.mean.is_nan()
    }

    fn support(&self) -> (f64, f64) {
        REAL_LINE
    }

    fn height(&self, x: f64) -> Scaled {
        if self.sd == 0.0 { spike(x, self.mean) } else { standard_height((x - self.mean) / self.sd) * (1.0 / self.sd) }
    }

    fn split(&self, x: f64) -> Split {
        if self.sd == 0.0 { Split::at_point(x, self.mean) } else { standard_split((x - self.mean) / self.sd) }
    }

    fn invert(&self, target: Split) -> f64 {
        self.mean + self.sd * standard_invert(target)
    }

    fn probability(&self, x: f64, tail: Tail) -> f64 {
        let z = (x - self.mean) / self.sd;
        if !self.is_valid() || (x - self.mean).is_nan() {
            f64::NAN
        } else if !z.is_finite() {
            Split::at_point(x, self.mean).get(tail)
        } else if tail.log {
            standard_split(z).get(tail)
        } else {
            normal_cdf(if tail.lower { z } else { -z })
        }
    }
}

/// The distribution whose logarithm is the given normal.
#[derive(Clone, Copy, Debug)]
pub struct LogNormal(pub Normal);

impl Distribution for LogNormal {
    fn is_valid(&self) -> bool {
        self.0.is_valid()
    }

    fn support(&self) -> (f64, f64) {
        HALF_LINE
    }

    fn height(&self, x: f64) -> Scaled {
        if x == 0.0 { Scaled::ZERO } else { self.0.height(x.ln()) * (1.0 / x) }
    }

    fn split(&self, x: f64) -> Split {
        if x == 0.0 { Split::BELOW } else { self.0.split(x.ln()) }
    }

    fn invert(&self, target: Split) -> f64 {
        self.0.invert(target).exp()
    }
}
