//! Student's t distribution.

use std::f64::consts::{FRAC_1_PI, FRAC_PI_2};

use super::inverse::quantile_within;
use super::normal::{standard_invert, standard_split};
use super::{Distribution, HALF_LINE, Normal, REAL_LINE, Scaled, Split, normal_quantile, towards};
use crate::numeric::special::{incomplete_beta, ln_beta};

/// From here on the distribution is the normal to full precision.
const NORMAL_FROM: f64 = 1e25;
/// The finite series is short up to this many degrees of freedom, and accurate down to this tail mass.
const SERIES_DF: f64 = 100.0;
const SERIES_MASS: f64 = 2e-3;

#[derive(Clone, Copy, Debug)]
pub struct Student {
    df: f64,
    /// The logarithm of the density at zero.
    ln_peak: f64,
}

impl Student {
    pub fn new(df: f64) -> Self {
        Self { df, ln_peak: -ln_beta(0.5 * df, 0.5) - 0.5 * df.ln() }
    }

    /// The probability of a statistic at least as far from zero as `t`.
    pub fn two_sided(&self, t: f64) -> f64 {
        2.0 * self.cdf(-t.abs())
    }

    /// `ln(1 + t^2 / df)`, where the square may overflow.
    fn ln_spread(&self, t: f64) -> f64 {
        if t.abs() < 1e100 { (t * t / self.df).ln_1p() } else { 2.0 * t.abs().ln() - self.df.ln() }
    }

    /// The mass beyond a positive `t`.
    fn mass_beyond(&self, t: f64) -> Scaled {
        let (df, square) = (self.df, t * t);
        if t >= 1e100 {
            return Scaled::exp(self.ln_peak - 0.5 * df * self.ln_spread(t)) * (1.0 / df.sqrt());
        }
        if df <= SERIES_DF && df == f64::from(df as u32) {
            let mass = self.finite_series(t);
            if mass > SERIES_MASS {
                return Scaled::plain(mass);
            }
        }
        let both = incomplete_beta(0.5 * df, 0.5, df / (df + square), square / (df + square));
        let outside = if both.lower { both.mass } else { Scaled::plain(1.0 - both.mass.value()) };
        outside * 0.5
    }

    /// The mass beyond `t` for whole degrees of freedom (Abramowitz and Stegun 26.7.3 and 26.7.4).
    fn finite_series(&self, t: f64) -> f64 {
        let df = self.df as u32;
        let cosine_squared = self.df / (self.df + t * t);
        let (mut sum, mut term) = (0.0, 1.0);
        for k in (2 + df % 2..=df).step_by(2).map(f64::from) {
            sum += term;
            term *= cosine_squared * ((k - 1.0) / k);
        }
        let tangent = t / self.df.sqrt();
        if df.is_multiple_of(2) {
            0.5 - 0.5 * tangent * cosine_squared.sqrt() * sum
        } else {
            0.5 - FRAC_1_PI * (tangent.atan() + tangent * cosine_squared * sum)
        }
    }

    /// Hill's (1970) approximation, algorithm 396, to the positive quantile with this mass beyond it.
    fn approximate_quantile(&self, mass: f64) -> f64 {
        let n = self.df;
        let a = 1.0 / (n - 0.5);
        let b = 48.0 / (a * a);
        let mut c = ((20700.0 * a / b - 98.0) * a - 16.0) * a + 96.36;
        let d = ((94.5 / (b + c) - 3.0) / b + 1.0) * (a * FRAC_PI_2).sqrt() * n;
        let power = (2.0 * d * mass).powf(2.0 / n);
        let ratio = if power > 0.05 + a {
            let z = normal_quantile(mass);
            let square = z * z;
            if n < 5.0 {
                c += 0.3 * (n - 4.5) * (z + 0.6);
            }
            c += (((0.05 * d * z - 5.0) * z - 7.0) * z - 2.0) * z + b;
            let deviate = (((((0.4 * square + 6.3) * square + 36.0) * square + 94.5) / c - square - 3.0) / b + 1.0) * z;
            (a * deviate * deviate).exp_m1()
        } else {
            let inner = ((n + 6.0) / (n * power) - 0.089 * d - 0.822) * (n + 2.0) * 3.0;
            ((1.0 / inner + 0.5 / (n + 4.0)) * power - 1.0) * (n + 1.0) / (n + 2.0) + 1.0 / power
        };
        (n * ratio).sqrt()
    }

    /// One third-order Taylor step from `t` to the quantile (Hill 1981), if `t` is so close that one is enough.
    fn polish(&self, t: f64, mass: f64) -> Option<f64> {
        let step = (self.mass_beyond(t).value() - mass) / self.height(t).value();
        let spread = 1.0 / (self.df + t * t);
        let decay = (self.df + 1.0) * t * spread;
        let decay_slope = (self.df + 1.0) * (self.df - t * t) * spread * spread;
        let polished = t + step * (1.0 + step * (0.5 * decay + step * (2.0 * decay * decay + decay_slope) / 6.0));
        (step.abs() * decay.max(1.0 / t) < 1e-4).then_some(polished)
    }
}

impl Distribution for Student {
    fn is_valid(&self) -> bool {
        self.df > 0.0
    }

    fn support(&self) -> (f64, f64) {
        REAL_LINE
    }

    fn height(&self, t: f64) -> Scaled {
        if self.df > NORMAL_FROM {
            return Normal::STANDARD.height(t);
        }
        Scaled::exp(self.ln_peak - 0.5 * (self.df + 1.0) * self.ln_spread(t))
    }

    fn split(&self, t: f64) -> Split {
        if self.df > NORMAL_FROM {
            standard_split(t)
        } else {
            Split { mass: self.mass_beyond(t.abs()), lower: t < 0.0 }
        }
    }

    fn invert(&self, target: Split) -> f64 {
        let mass = target.mass.value();
        if self.df > NORMAL_FROM || mass == 0.5 {
            return standard_invert(target);
        }
        let start = self.approximate_quantile(mass);
        let polished = if mass > 1e-100 && start < 1e50 { self.polish(start, mass) } else { None };
        towards(target, polished.unwrap_or_else(|| quantile_within(self, HALF_LINE, Split::upper(target.mass), start)))
    }
}
