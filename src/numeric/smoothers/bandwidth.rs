//! Bandwidths for a normal kernel, as in Venables and Ripley (2002), section 5.6. Samples have two or more finite values.

use std::f64::consts::PI;

use statrs::consts::SQRT_2PI;

use crate::numeric::Failure;
use crate::numeric::descriptive::{extremes, interquartile_range, standard_deviation};
use crate::numeric::optimise::brent::{minimise, root_between};

fn spread(x: &[f64], quartiles_apart: f64) -> f64 {
    standard_deviation(x).min(interquartile_range(x, 7) / quartiles_apart)
}

fn rate(x: &[f64]) -> f64 {
    (x.len() as f64).powf(-0.2)
}

/// Silverman's (1986) rule of thumb, which is positive even for a constant sample.
pub fn silverman(x: &[f64]) -> f64 {
    let scales = [spread(x, 1.34), standard_deviation(x), x[0].abs()];
    0.9 * scales.into_iter().find(|&scale| scale != 0.0).unwrap_or(1.0) * rate(x)
}

/// Scott's (1992) variant.
pub fn scott(x: &[f64]) -> f64 {
    1.06 * spread(x, 1.34) * rate(x)
}

/// The distances between all pairs of observations, binned.
pub struct Distances<'a> {
    x: &'a [f64],
    bin_width: f64,
    pairs: Vec<f64>,
}

/// Where a bandwidth is sought, and how closely.
#[derive(Clone, Copy)]
pub struct Search {
    pub low: f64,
    pub high: f64,
    pub tolerance: f64,
}

impl<'a> Distances<'a> {
    pub fn new(x: &'a [f64], bins: usize) -> Result<Self, Failure> {
        let (low, high) = extremes(x);
        let bin_width = 1.01 * (high - low) / bins as f64;
        if !bin_width.is_normal() {
            return Err(Failure::invalid("the data are constant, so no bandwidth can be chosen"));
        }
        let mut counts = vec![0.0; bins + 1];
        x.iter()
            .for_each(|x| counts[(((x / bin_width).trunc() - (low / bin_width).trunc()) as usize).min(bins)] += 1.0);
        let mut pairs: Vec<f64> =
            (0..bins).map(|lag| counts.iter().zip(&counts[lag..]).map(|(a, b)| a * b).sum()).collect();
        pairs[0] = 0.5 * (pairs[0] - x.len() as f64);
        Ok(Self { x, bin_width, pairs })
    }

    /// The largest sensible bandwidth for cross-validation, or for Sheather and Jones's method.
    pub fn oversmoothed(&self, robust: bool) -> f64 {
        1.144 * if robust { spread(self.x, 1.349) } else { standard_deviation(self.x) } * rate(self.x)
    }

    /// The sum over pairs of a function of their squared distance in bandwidths.
    fn total(&self, bandwidth: f64, term: fn(f64) -> f64) -> f64 {
        let squares = (0..).map(|bin| (f64::from(bin) * self.bin_width / bandwidth).powi(2));
        squares.take_while(|&square| square < 1000.0).zip(&self.pairs).map(|(square, pairs)| pairs * term(square)).sum()
    }

    /// Minimises the unbiased or the biased cross-validation criterion.
    pub fn cross_validated(&self, biased: bool, search: Search) -> Result<f64, Failure> {
        let n = self.x.len() as f64;
        let mut criterion = |h: f64| {
            let pairs = match biased {
                true => self.total(h, |d| (-d / 4.0).exp() * (d * d - 12.0 * d + 12.0)) / 64.0,
                false => self.total(h, |d| (-d / 4.0).exp() - 8f64.sqrt() * (-d / 2.0).exp()),
            };
            Ok((0.5 + pairs / n) / (n * h * PI.sqrt()))
        };
        minimise(&mut criterion, (search.low, search.high), search.tolerance).map(|best| best.x)
    }

    /// Sheather and Jones (1991): solves their equation if given where to search, and else plugs in directly.
    pub fn sheather_jones(&self, search: Option<Search>) -> Result<f64, Failure> {
        let (n, scale) = (self.x.len() as f64, spread(self.x, 1.349));
        let functional = |h: f64, order: i32, term: fn(f64) -> f64| {
            (2.0 * self.total(h, term) + n * term(0.0)) / (n * (n - 1.0) * h.powi(order + 1) * SQRT_2PI)
        };
        let curvature = |h: f64| functional(h, 4, |d| (-d / 2.0).exp() * (d * d - 6.0 * d + 3.0));
        let third = -functional(1.23 * scale * n.powf(-1.0 / 9.0), 6, |d| {
            (-d / 2.0).exp() * (((d - 15.0) * d + 45.0) * d - 15.0)
        });
        if !third.is_finite() || third <= 0.0 {
            return Err(Failure::invalid("sample is too sparse to find TD"));
        }
        let optimal = |pilot: f64| (1.0 / (2.0 * PI.sqrt() * n) / curvature(pilot)).powf(0.2);
        let Some(mut search) = search else { return Ok(optimal((2.394 / (n * third)).powf(1.0 / 7.0))) };
        let factor = 1.357 * (curvature(1.24 * scale * n.powf(-1.0 / 7.0)) / third).powf(1.0 / 7.0);
        for attempt in 0..100 {
            if let Some(root) =
                root_between(&|h| optimal(factor * h.powf(5.0 / 7.0)) - h, search.low, search.high, search.tolerance)
            {
                return Ok(root);
            }
            if attempt % 2 == 0 { search.high *= 1.2 } else { search.low /= 1.2 }
        }
        Err(Failure::invalid("no solution in the specified range of bandwidths"))
    }
}
