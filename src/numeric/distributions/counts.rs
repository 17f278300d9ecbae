//! Distributions of counts. Each has no mass between the whole numbers.

use super::inverse::discrete_quantile;
use super::normal::standard_invert;
use super::{Distribution, HALF_LINE, Scaled, Split};
use crate::numeric::special::{binomial_term, incomplete_beta, incomplete_gamma, poisson_term};

/// How far from a whole number a count may be and still be taken for it.
const FUZZ: f64 = 1e-7;

pub fn is_count(x: f64) -> bool {
    f64::from(x as i32) == x || (x - x.round()).abs() <= 1e-9 * x.abs().max(1.0)
}

pub(super) fn count_below(x: f64) -> f64 {
    (x + FUZZ).floor()
}

pub(super) fn mass_at(x: f64, mass: impl FnOnce(f64) -> Scaled) -> Scaled {
    if is_count(x) { mass(x.round()) } else { Scaled::ZERO }
}

fn search(distribution: &dyn Distribution, target: Split, mean: f64, variance: f64) -> f64 {
    discrete_quantile(distribution, target, mean + variance.sqrt() * standard_invert(target))
}

#[derive(Clone, Copy, Debug)]
pub struct Binomial {
    pub size: f64,
    pub prob: f64,
}

impl Distribution for Binomial {
    fn is_discrete(&self) -> bool {
        true
    }

    fn is_valid(&self) -> bool {
        self.size >= 0.0 && is_count(self.size) && (0.0..=1.0).contains(&self.prob)
    }

    fn support(&self) -> (f64, f64) {
        (0.0, if self.prob == 0.0 { 0.0 } else { self.size.round() })
    }

    fn height(&self, x: f64) -> Scaled {
        mass_at(x, |count| binomial_term(count, self.size.round() - count, self.prob, 1.0 - self.prob))
    }

    fn split(&self, x: f64) -> Split {
        let count = count_below(x);
        let failures = self.size.round() - count;
        if failures <= 0.0 {
            return Split::ABOVE;
        }
        incomplete_beta(count + 1.0, failures, self.prob, 1.0 - self.prob).mirrored()
    }

    fn invert(&self, target: Split) -> f64 {
        let mean = self.size * self.prob;
        search(self, target, mean, mean * (1.0 - self.prob))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Poisson {
    pub mean: f64,
}

impl Distribution for Poisson {
    fn is_discrete(&self) -> bool {
        true
    }

    fn is_valid(&self) -> bool {
        self.mean >= 0.0
    }

    fn support(&self) -> (f64, f64) {
        if self.mean == 0.0 { (0.0, 0.0) } else { HALF_LINE }
    }

    fn height(&self, x: f64) -> Scaled {
        mass_at(x, |count| poisson_term(count, self.mean))
    }

    fn split(&self, x: f64) -> Split {
        incomplete_gamma(count_below(x) + 1.0, self.mean).mirrored()
    }

    fn invert(&self, target: Split) -> f64 {
        search(self, target, self.mean, self.mean)
    }
}

/// The failures before `size` successes. With one success it is the geometric distribution.
#[derive(Clone, Copy, Debug)]
pub struct NegativeBinomial {
    size: f64,
    mean: f64,
    success: f64,
    failure: f64,
}

impl NegativeBinomial {
    pub fn with_prob(size: f64, prob: f64) -> Self {
        Self { size, mean: size * (1.0 - prob) / prob, success: prob, failure: 1.0 - prob }
    }

    pub fn with_mean(size: f64, mean: f64) -> Self {
        let failure = if mean == 0.0 { 0.0 } else { mean / (size + mean) };
        Self {
            size,
            mean,
            success: if size.is_infinite() || size == 0.0 { 1.0 } else { size / (size + mean) },
            failure,
        }
    }

    fn poisson_limit(&self) -> Option<Poisson> {
        self.size.is_infinite().then_some(Poisson { mean: self.mean })
    }
}

impl Distribution for NegativeBinomial {
    fn is_discrete(&self) -> bool {
        true
    }

    fn is_valid(&self) -> bool {
        self.size >= 0.0 && self.mean >= 0.0 && self.success > 0.0 && self.success <= 1.0
    }

    fn support(&self) -> (f64, f64) {
        if self.mean == 0.0 || self.size == 0.0 { (0.0, 0.0) } else { HALF_LINE }
    }

    fn height(&self, x: f64) -> Scaled {
        match self.poisson_limit() {
            Some(limit) => limit.height(x),
            None if self.size == 0.0 => Scaled::ONE,
            None => mass_at(x, |count| {
                binomial_term(self.size, count, self.success, self.failure) * (self.size / (self.size + count))
            }),
        }
    }

    fn split(&self, x: f64) -> Split {
        match self.poisson_limit() {
            Some(limit) => limit.split(x),
            None => incomplete_beta(self.size, count_below(x) + 1.0, self.success, self.failure),
        }
    }

    fn invert(&self, target: Split) -> f64 {
        search(self, target, self.mean, self.mean / self.success)
    }
}

/// The white balls among those drawn from an urn without replacement.
#[derive(Clone, Copy, Debug)]
pub struct Hypergeometric {
    pub white: f64,
    pub black: f64,
    pub drawn: f64,
}

impl Hypergeometric {
    fn mean(&self) -> f64 {
        self.drawn * self.white / (self.white + self.black)
    }

    /// The mass at `count` and below, summed downwards while the terms matter.
    fn mass_up_to(&self, count: f64) -> Scaled {
        let (mut sum, mut term, mut k) = (1.0, 1.0, count);
        while term > 1e-17 * sum && k > 0.0 {
            term *= k * (self.black - self.drawn + k) / ((self.white - k + 1.0) * (self.drawn - k + 1.0));
            sum += term;
            k -= 1.0;
        }
        self.scaled_density(count) * sum
    }
}

impl Distribution for Hypergeometric {
    fn is_discrete(&self) -> bool {
        true
    }

    fn is_valid(&self) -> bool {
        [self.white, self.black, self.drawn].iter().all(|&n| (0.0..=9e15).contains(&n) && is_count(n))
            && self.drawn <= self.white + self.black
    }

    fn support(&self) -> (f64, f64) {
        ((self.drawn - self.black).max(0.0), self.drawn.min(self.white))
    }

    fn height(&self, x: f64) -> Scaled {
        let Self { white, black, drawn } = *self;
        let total = white + black;
        let term = |taken, among| binomial_term(taken, among - taken, drawn / total, (total - drawn) / total);
        let all = term(drawn, total);
        let per_all = Scaled { factor: 1.0 / all.factor, exponent: -all.exponent };
        mass_at(x, |count| term(count, white) * term(drawn - count, black) * per_all)
    }

    fn split(&self, x: f64) -> Split {
        let count = count_below(x);
        if count + 0.5 <= self.mean() {
            return Split::lower(self.mass_up_to(count));
        }
        let swapped = Self { white: self.black, black: self.white, drawn: self.drawn };
        Split::upper(swapped.mass_up_to(self.drawn - count - 1.0))
    }

    fn invert(&self, target: Split) -> f64 {
        let total = self.white + self.black;
        search(self, target, self.mean(), self.mean() * self.black / total * (1.0 - self.drawn / total))
    }
}
