//! Links and variance functions.

use std::f64::consts::PI;

use crate::numeric::distributions::{normal_cdf, normal_density, normal_quantile};
use crate::numeric::least_squares::map_shares;

const EPSILON: f64 = f64::EPSILON;

/// What fitting needs of a family, for all rows at once. `E` is how a family that runs a user's code fails.
pub trait Family<E> {
    fn link(&self, means: &[f64]) -> Result<Vec<f64>, E>;

    fn means(&self, predictors: &[f64]) -> Result<Vec<f64>, E>;

    /// The derivatives of the means by the linear predictors.
    fn slopes(&self, predictors: &[f64]) -> Result<Vec<f64>, E>;

    fn variances(&self, means: &[f64]) -> Result<Vec<f64>, E>;

    /// Each row's share of the deviance.
    fn deviances(&self, response: &[f64], means: &[f64], weights: &[f64]) -> Result<Vec<f64>, E>;

    fn is_valid(&self, predictors: &[f64], means: &[f64]) -> Result<bool, E>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Identity,
    Log,
    Logit,
    Probit,
    Cauchit,
    ComplementaryLogLog,
    SquareRoot,
    Inverse,
    InverseSquare,
}

impl Link {
    fn predictor(self, mean: f64) -> f64 {
        match self {
            Link::Identity => mean,
            Link::Log => mean.ln(),
            Link::Logit => (mean / (1.0 - mean)).ln(),
            Link::Probit => normal_quantile(mean),
            Link::Cauchit => (PI * (mean - 0.5)).tan(),
            Link::ComplementaryLogLog => (-(-mean).ln_1p()).ln(),
            Link::SquareRoot => mean.sqrt(),
            Link::Inverse => mean.recip(),
            Link::InverseSquare => (mean * mean).recip(),
        }
    }

    /// Means stay a rounding error away from the edge of their range, so that no variance vanishes.
    fn mean(self, predictor: f64) -> f64 {
        let inside = |probability: f64| probability.clamp(EPSILON, 1.0 - EPSILON);
        match self {
            Link::Identity => predictor,
            Link::Log => predictor.exp().clamp(EPSILON, f64::INFINITY),
            Link::Logit if predictor.abs() > 30.0 => inside(f64::from(predictor > 0.0)),
            Link::Logit => {
                let odds = predictor.exp();
                odds / (1.0 + odds)
            }
            Link::Probit => inside(normal_cdf(predictor)),
            Link::Cauchit => inside(1f64.atan2(-predictor) / PI),
            Link::ComplementaryLogLog => inside(-(-predictor.exp()).exp_m1()),
            Link::SquareRoot => predictor * predictor,
            Link::Inverse => predictor.recip(),
            Link::InverseSquare => predictor.sqrt().recip(),
        }
    }

    fn slope(self, predictor: f64) -> f64 {
        match self {
            Link::Identity => 1.0,
            Link::Log => predictor.exp().max(EPSILON),
            Link::Logit if predictor.abs() > 30.0 => EPSILON,
            Link::Logit => {
                let odds = predictor.exp();
                odds / ((1.0 + odds) * (1.0 + odds))
            }
            Link::Probit => normal_density(predictor).max(EPSILON),
            Link::Cauchit => (PI * (1.0 + predictor * predictor)).recip().max(EPSILON),
            Link::ComplementaryLogLog => (predictor - predictor.exp()).exp().max(EPSILON),
            Link::SquareRoot => 2.0 * predictor,
            Link::Inverse => -(predictor * predictor).recip(),
            Link::InverseSquare => -0.5 / (predictor * predictor.sqrt()),
        }
    }

    fn allows(self, predictor: f64) -> bool {
        match self {
            Link::SquareRoot | Link::InverseSquare => predictor.is_finite() && predictor > 0.0,
            Link::Inverse => predictor.is_finite() && predictor != 0.0,
            _ => true,
        }
    }
}

/// How the variance depends on the mean, which decides the deviance too.
#[derive(Clone, Copy, PartialEq)]
pub enum Variance {
    Constant,
    Binomial,
    Linear,
    Quadratic,
    Cubic,
}

impl Variance {
    fn at(self, mean: f64) -> f64 {
        match self {
            Variance::Constant => 1.0,
            Variance::Binomial => mean * (1.0 - mean),
            Variance::Linear => mean,
            Variance::Quadratic => mean * mean,
            Variance::Cubic => mean * mean * mean,
        }
    }

    fn deviance(self, y: f64, mean: f64) -> f64 {
        let divergence = |y: f64, mean: f64| if y == 0.0 { 0.0 } else { y * (y / mean).ln() };
        match self {
            Variance::Constant => (y - mean).powi(2),
            Variance::Binomial => 2.0 * (divergence(y, mean) + divergence(1.0 - y, 1.0 - mean)),
            Variance::Linear => 2.0 * (divergence(y, mean) - (y - mean)),
            // A zero has no finite deviance. R takes its logarithm for 0.
            Variance::Quadratic if y == 0.0 => (2.0 * (mean.ln() - 1.0)).max(0.0),
            Variance::Quadratic => 2.0 * ((y - mean) / mean - (y / mean).ln()),
            Variance::Cubic => (y - mean).powi(2) / (y * mean * mean),
        }
    }

    fn allows(self, mean: f64) -> bool {
        match self {
            Variance::Constant | Variance::Cubic => true,
            Variance::Binomial => mean > 0.0 && mean < 1.0,
            Variance::Linear | Variance::Quadratic => mean > 0.0 && mean.is_finite(),
        }
    }
}

/// A family that needs no user's code.
#[derive(Clone, Copy)]
pub struct Standard {
    pub link: Link,
    pub variance: Variance,
}

/// A value for each row, on all cores if there are many.
fn per_row(rows: usize, value: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
    /// An exponential takes about as long as this many columns of a design.
    const COST: usize = 16;
    let mut values = vec![0.0; rows];
    map_shares(&mut values, COST, |start, share| {
        share.iter_mut().zip(start..).for_each(|(cell, row)| *cell = value(row))
    });
    values
}

impl<E> Family<E> for Standard {
    fn link(&self, means: &[f64]) -> Result<Vec<f64>, E> {
        Ok(per_row(means.len(), |row| self.link.predictor(means[row])))
    }

    fn means(&self, predictors: &[f64]) -> Result<Vec<f64>, E> {
        Ok(per_row(predictors.len(), |row| {
            if predictors[row].is_nan() { predictors[row] } else { self.link.mean(predictors[row]) }
        }))
    }

    fn slopes(&self, predictors: &[f64]) -> Result<Vec<f64>, E> {
        Ok(per_row(predictors.len(), |row| self.link.slope(predictors[row])))
    }

    fn variances(&self, means: &[f64]) -> Result<Vec<f64>, E> {
        Ok(means.iter().map(|&mean| self.variance.at(mean)).collect())
    }

    fn deviances(&self, response: &[f64], means: &[f64], weights: &[f64]) -> Result<Vec<f64>, E> {
        Ok(per_row(response.len(), |row| weights[row] * self.variance.deviance(response[row], means[row])))
    }

    fn is_valid(&self, predictors: &[f64], means: &[f64]) -> Result<bool, E> {
        Ok(predictors.iter().all(|&value| self.link.allows(value))
            && means.iter().all(|&mean| self.variance.allows(mean)))
    }
}
