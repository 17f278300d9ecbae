//! The distribution of the studentized range, as a double integral (Copenhaver and Holland 1988).

use super::inverse::continuous_quantile;
use super::mixture::{ln_scale_mixture, ln_smooth_integral, split_by_tails};
use super::{Distribution, HALF_LINE, Normal, Scaled, Split, Student, Tail};
use crate::numeric::special::ln_one_minus_exp;

/// The largest of `ranges` ranges, each of `means` standard normals, over an estimate of their standard deviation.
#[derive(Clone, Copy, Debug)]
pub struct StudentizedRange {
    pub means: f64,
    pub df: f64,
    pub ranges: f64,
}

fn ln_below(z: f64) -> f64 {
    Normal::STANDARD.probability(z, Tail::LOWER.ln())
}

/// The logarithm of `1 - (1 - p)^power`, given that of `p`.
fn ln_at_least_one(ln_p: f64, power: f64) -> f64 {
    if ln_p < -50.0 { ln_p + power.ln() } else { ln_one_minus_exp(power * ln_one_minus_exp(ln_p.min(0.0))) }
}

/// The logarithm of the normal mass within `width` below `top`.
fn ln_band(top: f64, width: f64) -> f64 {
    let middle = -(top - 0.5 * width).abs();
    if width < 1e-3 {
        return Normal::STANDARD.ln_density(middle)
            + width.ln()
            + ((middle * middle - 1.0) * width * width / 24.0).ln_1p();
    }
    let upper = ln_below(middle + 0.5 * width);
    upper + ln_one_minus_exp(ln_below(middle - 0.5 * width) - upper)
}

impl StudentizedRange {
    /// The logarithm of an integral over the position of the largest normal of one range.
    fn ln_over_maximum(&self, start: f64, ln_term: impl Fn(f64) -> f64) -> f64 {
        let step = (0.7 / self.means.sqrt()).clamp(0.02, 0.35);
        self.means.ln() + ln_smooth_integral(&|top| Normal::STANDARD.ln_density(top) + ln_term(top), start, step)
    }

    /// The logarithm of the probability that a range is at most `width`.
    fn ln_within(&self, width: f64) -> f64 {
        self.ln_over_maximum((0.5 * width).min(2.0), |top| (self.means - 1.0) * ln_band(top, width))
    }

    /// The logarithm of the probability that a range exceeds `width`.
    fn ln_beyond(&self, width: f64) -> f64 {
        let others = self.means - 1.0;
        self.ln_over_maximum(0.5 * width, |top| {
            let below_top = ln_below(top);
            others * below_top + ln_at_least_one(ln_below(top - width) - below_top, others)
        })
    }

    fn ln_average(&self, q: f64, ln_term: &dyn Fn(f64) -> f64) -> f64 {
        ln_scale_mixture(self.df, (30.0 / q).min(1.0), ln_term)
    }
}

impl Distribution for StudentizedRange {
    fn is_valid(&self) -> bool {
        self.means >= 2.0 && self.df >= 2.0 && self.ranges >= 1.0 && (self.means + self.ranges).is_finite()
    }

    fn support(&self) -> (f64, f64) {
        HALF_LINE
    }

    fn height(&self, q: f64) -> Scaled {
        let others = self.means - 1.0;
        let ln_range_density = |width: f64| {
            let between = |top| Normal::STANDARD.ln_density(top - width) + (others - 1.0) * ln_band(top, width);
            let rest = if self.ranges == 1.0 { 0.0 } else { (self.ranges - 1.0) * self.ln_within(width) };
            (self.ranges * others).ln() + self.ln_over_maximum(0.5 * width, between) + rest
        };
        Scaled::exp(self.ln_average(q, &|s| ln_range_density(q * s) + s.ln()))
    }

    fn split(&self, q: f64) -> Split {
        if q == 0.0 {
            return Split::BELOW;
        }
        split_by_tails(q < 1.0 + self.means.ln(), |lower| match lower {
            true => self.ln_average(q, &|s| self.ranges * self.ln_within(q * s)),
            false => self.ln_average(q, &|s| ln_at_least_one(self.ln_beyond(q * s), self.ranges)),
        })
    }

    fn invert(&self, target: Split) -> f64 {
        // Bonferroni's bound over all pairs is close.
        let ordered_pairs = self.ranges * self.means * (self.means - 1.0);
        let t = Student::new(self.df).quantile(target.get(Tail::UPPER) / ordered_pairs, Tail::UPPER);
        continuous_quantile(self, target, std::f64::consts::SQRT_2 * t)
    }
}
