//! Densities, probabilities and quantiles, accurate far into both tails and on the log scale.
//!
//! A distribution is a small struct with public parameters, as in `Student::new(7.0).quantile(0.975, Tail::LOWER)`.
//! Parameters out of range give NaN.

mod beta;
mod counts;
mod elementary;
mod gamma;
mod inverse;
mod mixture;
mod noncentral;
mod normal;
mod ranks;
mod student;
mod tukey;

pub use beta::{Beta, FisherF};
pub use counts::{Binomial, Hypergeometric, NegativeBinomial, Poisson, is_count};
pub use elementary::{Cauchy, Exponential, Laplace, Logistic, Uniform, Weibull};
pub use gamma::Gamma;
pub use noncentral::{NoncentralBeta, NoncentralChiSquared, NoncentralF, NoncentralStudent};
pub use normal::{LogNormal, Normal, normal_cdf, normal_density, normal_quantile, normal_quantiles};
pub use ranks::RankStatistic;
pub use student::Student;
pub use tukey::StudentizedRange;

pub use super::special::{Scaled, Split, Tail};

/// Implementors supply the first five methods, which may assume valid parameters and no NaN; callers use the rest.
pub trait Distribution {
    fn is_valid(&self) -> bool;

    /// The quantiles at zero and one.
    fn support(&self) -> (f64, f64);

    /// The density or mass at a finite `x` within the support.
    fn height(&self, x: f64) -> Scaled;

    /// The mass up to and beyond a finite `x` within the support.
    fn split(&self, x: f64) -> Split;

    /// Where to cut so that the side held by `target` has its mass, which is positive and at most a half.
    fn invert(&self, target: Split) -> f64;

    /// Whether all the mass lies on whole numbers.
    fn is_discrete(&self) -> bool {
        false
    }

    fn scaled_density(&self, x: f64) -> Scaled {
        let (lowest, highest) = self.support();
        if x.is_nan() || !self.is_valid() {
            Scaled::plain(f64::NAN)
        } else if x < lowest || x > highest || x.is_infinite() {
            Scaled::ZERO
        } else {
            self.height(x)
        }
    }

    fn density(&self, x: f64) -> f64 {
        self.scaled_density(x).value()
    }

    fn ln_density(&self, x: f64) -> f64 {
        self.scaled_density(x).ln()
    }

    fn probability(&self, x: f64, tail: Tail) -> f64 {
        let (lowest, highest) = self.support();
        if x.is_nan() || !self.is_valid() {
            f64::NAN
        } else if x >= highest {
            Split::ABOVE.get(tail)
        } else if x < lowest || x.is_infinite() {
            Split::BELOW.get(tail)
        } else {
            self.split(x).get(tail)
        }
    }

    fn quantile(&self, p: f64, tail: Tail) -> f64 {
        // A probability near one has lost digits of its complement, and must still lead back to its count.
        let slack = if tail.lower { -2.0 * f64::EPSILON } else { 2.0 * f64::EPSILON };
        let is_blurred = self.is_discrete() && p > 0.5 && p + 2.0 * f64::EPSILON < 1.0;
        match Split::stated(if is_blurred { p + slack } else { p }, tail) {
            Some(target) if self.is_valid() => {
                let (lowest, highest) = self.support();
                if target.mass.factor > 0.0 && target.mass.exponent.is_finite() {
                    self.invert(target)
                } else if target.lower {
                    lowest
                } else {
                    highest
                }
            }
            _ => f64::NAN,
        }
    }

    /// `P(X <= x)`.
    fn cdf(&self, x: f64) -> f64 {
        self.probability(x, Tail::LOWER)
    }

    /// `P(X > x)`.
    fn survival(&self, x: f64) -> f64 {
        self.probability(x, Tail::UPPER)
    }
}

const REAL_LINE: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);
const HALF_LINE: (f64, f64) = (0.0, f64::INFINITY);

/// The density of a mass concentrated at `point`.
fn spike(x: f64, point: f64) -> Scaled {
    Scaled::plain(if x == point { f64::INFINITY } else { 0.0 })
}

/// The density at zero of a distribution that behaves there like `constant * x^(shape - 1)`.
fn height_at_origin(shape: f64, constant: f64) -> Scaled {
    if shape == 1.0 { Scaled::plain(constant) } else { Scaled::plain(if shape < 1.0 { f64::INFINITY } else { 0.0 }) }
}

/// Gives the distance from the centre of a symmetric distribution the sign of the side that `target` holds.
fn towards(target: Split, distance: f64) -> f64 {
    if target.lower { 0.0 - distance } else { distance }
}
