//! Poisson, binomial, multinomial and hypergeometric deviates.

use rand_distr::Distribution as _;
use statrs::consts::SQRT_2PI;
use statrs::function::evaluate::polynomial;

use super::Stream;
use crate::numeric::distributions::{Binomial, Distribution, Hypergeometric, Poisson, Tail};

impl Stream {
    /// Algorithm PD of Ahrens and Dieter (1982): inversion for a small mean, else a corrected normal.
    pub fn poisson(&mut self, mean: f64) -> f64 {
        if mean == 0.0 {
            return 0.0;
        }
        if mean < 10.0 {
            return self.invert_masses((f64::INFINITY, mean), || (-mean).exp(), 35, |count| mean / count);
        }
        let sd = mean.sqrt();
        let count = (mean + sd * self.normal()).floor();
        if count >= (mean - 1.1484).floor() {
            return count;
        }
        if count >= 0.0 {
            let u = self.uniform();
            if 6.0 * mean * mean * u >= (mean - count).powi(3)
                || discrete_normal(mean, count) * (1.0 - u) <= (Poisson { mean }).density(count)
            {
                return count;
            }
        }
        loop {
            let (offset, u) = self.signed_exponential();
            let t = 1.8 + offset;
            let count = (mean + sd * t).floor();
            let shortfall = || Poisson { mean }.density(count) - discrete_normal(mean, count);
            if t > -0.6744 && 0.1069 / mean * u <= shortfall() * offset.abs().exp() {
                return count;
            }
        }
    }

    /// Inversion by walking up from zero, where each mass is `ratio(count)` times the one before.
    fn invert_masses(
        &mut self,
        law: (f64, f64),
        at_zero: impl Fn() -> f64,
        most: usize,
        ratio: impl Fn(f64) -> f64,
    ) -> f64 {
        if self.masses.0 != law {
            self.masses.0 = law;
            self.masses.1.clear();
        }
        loop {
            let (mut left, masses) = (self.uniform(), &mut self.masses.1);
            for count in 0..=most {
                if count == masses.len() {
                    masses.push(masses.last().map_or_else(&at_zero, |before| before * ratio(count as f64)));
                }
                if left < masses[count] {
                    return count as f64;
                }
                left -= masses[count];
            }
        }
    }

    /// Kachitvichyanukul and Schmeiser (1988): inversion for a small mean, else algorithm BTPE.
    pub fn binomial(&mut self, size: f64, prob: f64) -> f64 {
        if size == 0.0 || prob == 0.0 || prob == 1.0 {
            return size * prob;
        }
        if size >= f64::from(i32::MAX) {
            return Binomial { size, prob }.quantile(self.uniform(), Tail::UPPER);
        }
        let rarer = prob.min(1.0 - prob);
        let count = if size * rarer < 30.0 {
            let odds = rarer / (1.0 - rarer);
            let at_zero = || (1.0 - rarer).powi(size as i32);
            self.invert_masses((size, rarer), at_zero, 110, |count| odds * (size + 1.0) / count - odds)
        } else {
            self.binomial_by_rejection(size, rarer)
        };
        if prob > 0.5 { size - count } else { count }
    }

    fn binomial_by_rejection(&mut self, size: f64, p: f64) -> f64 {
        let known = self.envelope.filter(|envelope| envelope.of == (size, p));
        let Envelope {
            mode, radius, lift, rates: (left_rate, right_rate), areas: [body, with_left_tail, area], ..
        } = *self.envelope.insert(known.unwrap_or_else(|| Envelope::new(size, p)));
        let (middle, left, right) = (mode + 0.5, mode + 0.5 - radius, mode + 0.5 + radius);
        loop {
            let (u, v) = (self.uniform() * area, self.uniform());
            let (x, level) = if u <= radius {
                return (middle - radius * v + u).floor();
            } else if u <= body {
                let x = left + (u - radius) / lift;
                (x, v * lift + 1.0 - (middle - x).abs() / radius)
            } else if u <= with_left_tail {
                ((left + v.ln() / left_rate).trunc(), v * (u - body) * left_rate)
            } else {
                (right - v.ln() / right_rate, v * (u - with_left_tail) * right_rate)
            };
            let count = x.floor();
            if level <= 1.0
                && (0.0..=size).contains(&count)
                && lies_under_binomial(Binomial { size, prob: p }, mode, count, level)
            {
                return count;
            }
        }
    }

    /// Counts for each class, as a chain of binomials. The probabilities sum to one.
    pub fn multinomial(&mut self, size: f64, probabilities: &[f64]) -> Vec<f64> {
        let (mut left, mut mass_left) = (size, probabilities.iter().sum::<f64>());
        let mut counts = Vec::with_capacity(probabilities.len());
        for &p in &probabilities[..probabilities.len().saturating_sub(1)] {
            let count = if p == 0.0 {
                0.0
            } else {
                self.binomial(left, if p < mass_left * (1.0 - 1e-15) { p / mass_left } else { 1.0 })
            };
            counts.push(count);
            left -= count;
            mass_left -= p;
        }
        counts.push(left);
        counts
    }

    /// Has R's distribution but not R's stream.
    pub fn hypergeometric(&mut self, urn: Hypergeometric) -> f64 {
        let (lowest, highest) = urn.support();
        if lowest == highest {
            return lowest;
        }
        // Setting up `rand_distr`'s sampler takes time in proportion to the urn.
        let sampler = (urn.white + urn.black < 1e5).then(|| {
            rand_distr::Hypergeometric::new((urn.white + urn.black) as u64, urn.white as u64, urn.drawn as u64)
        });
        match sampler {
            Some(Ok(sampler)) => sampler.sample(self) as f64,
            _ => urn.quantile(self.uniform(), Tail::LOWER),
        }
    }
}

/// What BTPE draws under: a triangle, two parallelograms above it, and two exponential tails.
#[derive(Clone, Copy, Debug)]
pub(super) struct Envelope {
    /// The binomial's size and probability.
    of: (f64, f64),
    mode: f64,
    radius: f64,
    lift: f64,
    rates: (f64, f64),
    /// Without the tails, with the left one, and with both.
    areas: [f64; 3],
}

impl Envelope {
    fn new(size: f64, p: f64) -> Self {
        let q = 1.0 - p;
        let (peak, variance) = (size * p + p, size * p * q);
        let (mode, radius) = (peak.floor(), (2.195 * variance.sqrt() - 4.6 * q).floor() + 0.5);
        let (left, right, lift) = (mode + 0.5 - radius, mode + 0.5 + radius, 0.134 + 20.5 / (15.3 + mode));
        let rate = |slope: f64| slope * (1.0 + 0.5 * slope);
        let rates = (rate((peak - left) / (peak - left * p)), rate((right - peak) / (right * q)));
        let body = radius * (1.0 + 2.0 * lift);
        let with_left_tail = body + lift / rates.0;
        Self {
            of: (size, p),
            mode,
            radius,
            lift,
            rates,
            areas: [body, with_left_tail, with_left_tail + lift / rates.1],
        }
    }
}

/// The probability that a normal with this mean and variance falls in `count..count + 1`, by PD's Hermite series.
fn discrete_normal(mean: f64, count: f64) -> f64 {
    let first = 1.0 / (24.0 * mean);
    let second = 0.3 * first * first;
    let third = first * second / 7.0;
    let series =
        [1.0 - first + 3.0 * second - 15.0 * third, first - 6.0 * second + 45.0 * third, second - 15.0 * third, third];
    let square = (count + 0.5 - mean).powi(2) / mean;
    polynomial(square, &series) * (-0.5 * square).exp() / (SQRT_2PI * mean.sqrt())
}

/// Whether `level` is at most the mass at `count` relative to that at the mode.
fn lies_under_binomial(binomial: Binomial, mode: f64, count: f64, level: f64) -> bool {
    let Binomial { size, prob } = binomial;
    let (distance, variance) = ((count - mode).abs(), size * prob * (1.0 - prob));
    if distance <= 20.0 || distance >= 0.5 * variance - 1.0 {
        let odds = prob / (1.0 - prob);
        let steps = (1..=distance as u32).map(|step| count.min(mode) + f64::from(step));
        let ratio: f64 = steps.map(|k| odds * (size + 1.0) / k - odds).product();
        return level <= if count > mode { ratio } else { 1.0 / ratio };
    }
    let normal = -distance * distance / (2.0 * variance);
    let margin = distance / variance * ((distance * (distance / 3.0 + 0.625) + 1.0 / 6.0) / variance + 0.5);
    let ln_level = level.ln();
    if (ln_level - normal).abs() > margin {
        return ln_level < normal;
    }
    // The paper's form of Stirling's series adds all four corrections.
    let correction = |x: f64| polynomial(1.0 / (x * x), &[13860.0, -462.0, 132.0, -99.0, 140.0]) / x / 166_320.0;
    let (at_mode, past_mode, at_count, past_count) = (mode + 1.0, size + 1.0 - mode, count + 1.0, size + 1.0 - count);
    ln_level
        <= (mode + 0.5) * (at_mode / at_count).ln()
            + (size - mode + 0.5) * (past_mode / past_count).ln()
            + (count - mode) * (past_count * prob / (at_count * (1.0 - prob))).ln()
            + [at_mode, past_mode, at_count, past_count].map(correction).iter().sum::<f64>()
}
