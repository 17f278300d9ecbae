//! Exponential, gamma and beta deviates, and those made from them.

use std::f64::consts::{E, LN_2};

use statrs::function::evaluate::polynomial;

use super::Stream;

/// `ln 4`, to the digits of Cheng's paper.
const LN_4: f64 = 1.386_294_4;

impl Stream {
    /// Standard exponential: algorithm SA of Ahrens and Dieter (1972).
    pub fn exponential(&mut self) -> f64 {
        // Added up one at a time, as the paper's loop does. A uniform has at most 33 leading zeros.
        const MULTIPLES_OF_LN_2: [f64; 34] = {
            let (mut multiples, mut index) = ([0.0; 34], 1);
            while index < multiples.len() {
                multiples[index] = multiples[index - 1] + LN_2;
                index += 1;
            }
            multiples
        };
        let uniform = self.uniform();
        let zeros = 1022 - ((uniform.to_bits() - 1) >> 52);
        let fraction = f64::from_bits(uniform.to_bits() + ((zeros + 1) << 52)) - 1.0;
        let whole = MULTIPLES_OF_LN_2[zeros as usize];
        if fraction <= LN_2 {
            return whole + fraction;
        }
        // The least of k uniforms, where k has probability (ln 2)^k / k!.
        const CUMULATIVE: [f64; 15] = {
            let (mut sums, mut term, mut index) = ([LN_2; 15], LN_2, 1);
            while index < sums.len() {
                term *= LN_2 / (index + 1) as f64;
                sums[index] = sums[index - 1] + term;
                index += 1;
            }
            sums
        };
        let more = CUMULATIVE.iter().take_while(|&&reached| fraction > reached);
        let first = self.uniform();
        let least = more.fold(first, |least, _| least.min(self.uniform()));
        whole + least * LN_2
    }

    /// An exponential with a random sign, and the uniform on (0, 1) left over from choosing the sign.
    pub(super) fn signed_exponential(&mut self) -> (f64, f64) {
        let size = self.exponential();
        let side = 2.0 * self.uniform() - 1.0;
        (size.copysign(side), side.abs())
    }

    /// Gamma with unit scale.
    pub fn gamma(&mut self, shape: f64) -> f64 {
        if shape == 0.0 {
            0.0
        } else if shape < 1.0 {
            self.gamma_below_one(shape)
        } else {
            self.gamma_root(shape).powi(2)
        }
    }

    /// Algorithm GS of Ahrens and Dieter (1974).
    fn gamma_below_one(&mut self, shape: f64) -> f64 {
        let area = 1.0 + shape / E;
        loop {
            let p = area * self.uniform();
            let x = if p < 1.0 { (p.ln() / shape).exp() } else { -((area - p) / shape).ln() };
            if self.exponential() >= if p < 1.0 { x } else { (1.0 - shape) * x.ln() } {
                return x;
            }
        }
    }

    /// The square root of a gamma deviate, which is nearly normal: algorithm GD of Ahrens and Dieter (1982).
    fn gamma_root(&mut self, shape: f64) -> f64 {
        let centre = (shape - 0.5).sqrt();
        let t = self.normal();
        let root = centre + 0.5 * t;
        if t >= 0.0 {
            return root;
        }
        let u = self.uniform();
        let squeezed = (5.656_854 - 12.0 * centre) * u <= t * t * t;
        if squeezed || (root > 0.0 && (1.0 - u).ln() <= ln_gamma_to_normal(shape, t)) {
            return root;
        }
        let (location, spread, height) = if shape <= 3.686 {
            (0.463 + centre + 0.178 * (shape - 0.5), 1.235, 0.195 / centre - 0.079 + 0.16 * centre)
        } else if shape <= 13.022 {
            (1.654 + 0.0076 * (shape - 0.5), 1.68 / centre + 0.275, 0.062 / centre + 0.024)
        } else {
            (1.77, 0.75, 0.1515 / centre)
        };
        loop {
            let (offset, u) = self.signed_exponential();
            let t = location + spread * offset;
            if t >= -0.718_744_837_717_19
                && height * u <= ln_gamma_to_normal(shape, t).exp_m1() * (offset.abs() - 0.5 * t * t).exp()
            {
                return centre + 0.5 * t;
            }
        }
    }

    pub fn chi_squared(&mut self, df: f64) -> f64 {
        2.0 * self.gamma(0.5 * df)
    }

    pub fn noncentral_chi_squared(&mut self, df: f64, ncp: f64) -> f64 {
        let count = self.poisson(0.5 * ncp);
        self.chi_squared(2.0 * count) + self.chi_squared(df)
    }

    /// A chi-squared over its degrees of freedom, which may be infinite.
    pub fn mean_square(&mut self, df: f64) -> f64 {
        if df.is_infinite() { 1.0 } else { self.chi_squared(df) / df }
    }

    pub fn student(&mut self, df: f64) -> f64 {
        self.normal() / self.mean_square(df).sqrt()
    }

    /// Beta, by rejection from a log-logistic (Cheng 1978).
    pub fn beta(&mut self, a: f64, b: f64) -> f64 {
        let (small, large) = (a.min(b), a.max(b));
        let (of_small, of_large) =
            if small > 1.0 { (self.cheng_bb(small, large), large) } else { (small, self.cheng_bc(small, large)) };
        (if a == small { of_small } else { of_large }) / (of_small + of_large)
    }

    /// Algorithm BB: the weight `w` for which `w / (w + large)` is a beta with shapes `small` and `large`.
    fn cheng_bb(&mut self, small: f64, large: f64) -> f64 {
        let total = small + large;
        let spread = ((total - 2.0) / (2.0 * small * large - total)).sqrt();
        loop {
            let (first, second) = (self.uniform(), self.uniform());
            let (logistic, weight) = log_logistic(first, spread, small);
            let level = (first * first * second).ln();
            let bound = (small + 1.0 / spread) * logistic - LN_4;
            if bound + total * (total / (large + weight)).ln() >= level {
                return weight;
            }
        }
    }

    /// Algorithm BC: the weight `w` for which `w / (w + small)` is a beta with shapes `large` and `small`.
    fn cheng_bc(&mut self, small: f64, large: f64) -> f64 {
        let (total, spread, gap) = (small + large, 1.0 / small, 1.0 + large - small);
        let left_limit = gap * (0.013_888_9 + 0.041_666_7 * small) / (large * spread - 0.777_778);
        let right_limit = 0.25 + (0.5 + 0.25 / gap) * small;
        loop {
            let (first, second) = (self.uniform(), self.uniform());
            let level = first * first * second;
            let hopeless =
                if first < 0.5 { 0.25 * second + level - first * second >= left_limit } else { level >= right_limit };
            if hopeless {
                continue;
            }
            let (logistic, weight) = log_logistic(first, spread, large);
            let certain = first >= 0.5 && level <= 0.25;
            if certain || total * ((total / (small + weight)).ln() + logistic) - LN_4 >= level.ln() {
                return weight;
            }
        }
    }
}

/// A logistic deviate and `scale` times its exponential, kept finite.
fn log_logistic(uniform: f64, spread: f64, scale: f64) -> (f64, f64) {
    let logistic = spread * (uniform / (1.0 - uniform)).ln();
    (logistic, (scale * logistic.exp()).min(f64::MAX))
}

/// The logarithm of the ratio of the transformed gamma density to the normal one at `t`, with GD's approximations.
fn ln_gamma_to_normal(shape: f64, t: f64) -> f64 {
    const AT_ZERO: [f64; 8] = [0.0, 0.04166669, 0.02083148, 0.00801191, 0.00144121, -7.388e-5, 2.4511e-4, 2.424e-4];
    const NEAR_ZERO: [f64; 8] = [0.0, 0.3333333, -0.250003, 0.2000062, -0.1662921, 0.1423657, -0.1367177, 0.1233795];
    let centre = (shape - 0.5).sqrt();
    let relative = t / (2.0 * centre);
    let change = if relative.abs() <= 0.25 {
        0.5 * t * t * polynomial(relative, &NEAR_ZERO)
    } else {
        0.25 * t * t - centre * t + (2.0 * shape - 1.0) * relative.ln_1p()
    };
    polynomial(1.0 / shape, &AT_ZERO) + change
}
