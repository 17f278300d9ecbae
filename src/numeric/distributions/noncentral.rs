//! Non-central distributions, as mixtures of positive terms so that both tails keep their relative accuracy.

use super::inverse::continuous_quantile;
use super::mixture::{ln_poisson_mixture, ln_scale_mixture, split_by_tails};
use super::normal::standard_invert;
use super::{Beta, Distribution, FisherF, Gamma, HALF_LINE, Normal, REAL_LINE, Scaled, Split, Tail};

/// A central distribution whose first shape grows by a Poisson count with mean `ncp / 2`.
pub trait Central: Distribution + Sized {
    /// The member with that count, and the factor that puts `x` on its scale.
    fn raised(&self, count: f64) -> (Self, f64);
}

impl Central for Gamma {
    fn raised(&self, count: f64) -> (Self, f64) {
        (Self { shape: self.shape + count, ..*self }, 1.0)
    }
}

impl Central for Beta {
    fn raised(&self, count: f64) -> (Self, f64) {
        (Self { a: self.a + count, ..*self }, 1.0)
    }
}

impl Central for FisherF {
    fn raised(&self, count: f64) -> (Self, f64) {
        (Self { df1: self.df1 + 2.0 * count, ..*self }, 1.0 / (1.0 + 2.0 * count / self.df1))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Noncentral<D> {
    pub central: D,
    pub ncp: f64,
}

pub type NoncentralChiSquared = Noncentral<Gamma>;
pub type NoncentralBeta = Noncentral<Beta>;
pub type NoncentralF = Noncentral<FisherF>;

impl<D: Central> Distribution for Noncentral<D> {
    fn is_valid(&self) -> bool {
        self.central.is_valid() && self.ncp >= 0.0 && self.ncp.is_finite()
    }

    fn support(&self) -> (f64, f64) {
        self.central.support()
    }

    fn height(&self, x: f64) -> Scaled {
        if self.ncp == 0.0 || x == HALF_LINE.0 {
            return self.central.height(x) * Scaled::exp(-0.5 * self.ncp);
        }
        Scaled::exp(ln_poisson_mixture(0.5 * self.ncp, &|count| {
            let (member, factor) = self.central.raised(count);
            (member.scaled_density(x * factor) * factor).ln()
        }))
    }

    fn split(&self, x: f64) -> Split {
        if x == 0.0 && self.central.cdf(f64::MIN_POSITIVE) == 1.0 {
            // With no degrees of freedom, a Poisson count of zero leaves its mass at the origin.
            return Split::lower(Scaled::exp(-0.5 * self.ncp));
        } else if self.ncp == 0.0 {
            return self.central.split(x);
        }
        let member_split = |count| {
            let (member, factor) = self.central.raised(count);
            member.split(x * factor)
        };
        split_by_tails(member_split(0.5 * self.ncp).get(Tail::LOWER) < 0.5, |lower| {
            ln_poisson_mixture(0.5 * self.ncp, &|count| member_split(count).get(Tail { lower, log: true }))
        })
    }

    fn invert(&self, target: Split) -> f64 {
        let (typical, factor) = self.central.raised(0.5 * self.ncp);
        let start = typical.invert(target) / factor;
        if self.ncp == 0.0 { start } else { continuous_quantile(self, target, start) }
    }
}

/// A normal with mean `ncp` over an independent estimate of its standard deviation.
#[derive(Clone, Copy, Debug)]
pub struct NoncentralStudent {
    pub df: f64,
    pub ncp: f64,
}

impl NoncentralStudent {
    fn numerator(&self) -> Normal {
        Normal { mean: self.ncp, sd: 1.0 }
    }

    fn ln_average(&self, t: f64, ln_term: &dyn Fn(f64) -> f64) -> f64 {
        ln_scale_mixture(self.df, if t.abs() > 1e100 { 1.0 / t.abs() } else { 1.0 }, ln_term)
    }
}

impl Distribution for NoncentralStudent {
    fn is_valid(&self) -> bool {
        self.df > 0.0 && !self.ncp.is_nan()
    }

    fn support(&self) -> (f64, f64) {
        REAL_LINE
    }

    fn height(&self, t: f64) -> Scaled {
        Scaled::exp(self.ln_average(t, &|s| self.numerator().ln_density(t * s) + s.ln()))
    }

    fn split(&self, t: f64) -> Split {
        split_by_tails(t < self.ncp, |lower| {
            self.ln_average(t, &|s| self.numerator().probability(t * s, Tail { lower, log: true }))
        })
    }

    fn invert(&self, target: Split) -> f64 {
        let spread = (1.0 + 0.5 * self.ncp * self.ncp / self.df).sqrt();
        continuous_quantile(self, target, self.ncp + spread * standard_invert(target))
    }
}
