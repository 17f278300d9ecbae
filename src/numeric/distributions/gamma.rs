//! The gamma distribution, of which the chi-squared is a case.

use super::inverse::continuous_quantile;
use super::normal::standard_invert;
use super::{Distribution, HALF_LINE, Scaled, Split, Tail, height_at_origin, spike};
use crate::numeric::special::{incomplete_gamma, ln_gamma, poisson_term};

#[derive(Clone, Copy, Debug)]
pub struct Gamma {
    pub shape: f64,
    pub scale: f64,
}

impl Gamma {
    pub fn chi_squared(df: f64) -> Self {
        Self { shape: 0.5 * df, scale: 2.0 }
    }

    /// The larger of Wilson and Hilferty's cube and the bound that the series at zero gives.
    pub(super) fn approximate_quantile(&self, target: Split) -> f64 {
        let variance = 1.0 / (9.0 * self.shape);
        let cube = self.shape * (1.0 - variance + standard_invert(target) * variance.sqrt()).powi(3);
        let near_zero = ((target.get(Tail::LOWER.ln()) + ln_gamma(self.shape + 1.0)) / self.shape).exp();
        self.scale * cube.max(near_zero)
    }
}

impl Distribution for Gamma {
    fn is_valid(&self) -> bool {
        self.shape >= 0.0 && self.scale > 0.0
    }

    fn support(&self) -> (f64, f64) {
        HALF_LINE
    }

    fn height(&self, x: f64) -> Scaled {
        if self.shape == 0.0 {
            spike(x, 0.0)
        } else if x == 0.0 || self.shape.is_infinite() {
            height_at_origin(self.shape, 1.0 / self.scale)
        } else if self.shape < 1.0 {
            poisson_term(self.shape, x / self.scale) * Scaled::exp(self.shape.ln() - x.ln())
        } else {
            poisson_term(self.shape - 1.0, x / self.scale) * (1.0 / self.scale)
        }
    }

    fn split(&self, x: f64) -> Split {
        if self.shape.is_infinite() { Split::BELOW } else { incomplete_gamma(self.shape, x / self.scale) }
    }

    fn invert(&self, target: Split) -> f64 {
        if self.shape == 0.0 { 0.0 } else { continuous_quantile(self, target, self.approximate_quantile(target)) }
    }
}
