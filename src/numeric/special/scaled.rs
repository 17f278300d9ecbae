//! Probabilities that stay accurate on either tail and on the log scale.

use std::f64::consts::LN_2;
use std::ops::Mul;

/// The non-negative number `factor * exp(exponent)`, which has a logarithm even where it underflows.
#[derive(Clone, Copy, Debug)]
pub struct Scaled {
    pub factor: f64,
    pub exponent: f64,
}

impl Scaled {
    pub const ZERO: Self = Self::plain(0.0);
    pub const ONE: Self = Self::plain(1.0);

    pub const fn plain(factor: f64) -> Self {
        Self { factor, exponent: 0.0 }
    }

    pub const fn exp(exponent: f64) -> Self {
        Self { factor: 1.0, exponent }
    }

    pub fn value(self) -> f64 {
        if self.exponent == 0.0 {
            self.factor
        } else if self.exponent.abs() > 700.0 {
            self.ln().exp()
        } else {
            self.factor * self.exponent.exp()
        }
    }

    pub fn ln(self) -> f64 {
        self.factor.ln() + self.exponent
    }
}

impl Mul<f64> for Scaled {
    type Output = Self;

    fn mul(self, by: f64) -> Self {
        Self { factor: self.factor * by, ..self }
    }
}

impl Mul for Scaled {
    type Output = Self;

    fn mul(self, by: Self) -> Self {
        Self { factor: self.factor * by.factor, exponent: self.exponent + by.exponent }
    }
}

/// How a probability is stated: R's `lower.tail` and `log.p`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tail {
    pub lower: bool,
    pub log: bool,
}

impl Tail {
    pub const LOWER: Self = Self { lower: true, log: false };
    pub const UPPER: Self = Self { lower: false, log: false };

    pub const fn ln(self) -> Self {
        Self { log: true, ..self }
    }

    pub const fn opposite(self) -> Self {
        Self { lower: !self.lower, ..self }
    }
}

/// A unit mass cut in two, held as the side that is known accurately.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub mass: Scaled,
    pub lower: bool,
}

impl Split {
    /// The cut lies below all of the mass.
    pub const BELOW: Self = Self::lower(Scaled::ZERO);
    /// The cut lies above all of the mass.
    pub const ABOVE: Self = Self::upper(Scaled::ZERO);

    pub const fn lower(mass: Scaled) -> Self {
        Self { mass, lower: true }
    }

    pub const fn upper(mass: Scaled) -> Self {
        Self { mass, lower: false }
    }

    /// The cut at `x` of a mass concentrated at `point`.
    pub fn at_point(x: f64, point: f64) -> Self {
        if x < point { Self::BELOW } else { Self::ABOVE }
    }

    /// The cut that a probability states, held as its smaller side. `None` if `p` is no probability.
    pub fn stated(p: f64, tail: Tail) -> Option<Self> {
        let (mass, lower) = match tail.log {
            true if p <= -LN_2 => (Scaled::exp(p), tail.lower),
            true if p <= 0.0 => (Scaled::plain(-p.exp_m1()), !tail.lower),
            false if (0.0..=0.5).contains(&p) => (Scaled::plain(p), tail.lower),
            false if (0.5..=1.0).contains(&p) => (Scaled::plain(1.0 - p), !tail.lower),
            _ => return None,
        };
        Some(Self { mass, lower })
    }

    pub const fn mirrored(self) -> Self {
        Self { lower: !self.lower, ..self }
    }

    pub fn get(self, tail: Tail) -> f64 {
        // A mass near one that is held as a logarithm still knows its complement.
        let by_logarithm = self.mass.factor == 1.0;
        match (tail.lower == self.lower, tail.log) {
            (true, false) => self.mass.value(),
            (true, true) => self.mass.ln(),
            (false, false) if by_logarithm => 0.0 - self.mass.exponent.exp_m1(),
            (false, true) if by_logarithm => ln_one_minus_exp(self.mass.exponent),
            (false, false) => 1.0 - self.mass.value(),
            (false, true) => (0.0 - self.mass.value()).ln_1p(),
        }
    }
}

/// `ln(1 - exp(x))` for `x <= 0` (Mächler 2012).
pub fn ln_one_minus_exp(x: f64) -> f64 {
    if x > -LN_2 { (-x.exp_m1()).ln() } else { (0.0 - x.exp()).ln_1p() }
}
