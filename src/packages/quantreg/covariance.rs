//! The covariance of a quantile regression's coefficients.

use super::bootstrap;
use super::sample::{Sample, checked_tau};
use super::solver::{Method, Options, solve};
use crate::eval::prelude::*;
use crate::numeric::linalg::{Matrix, gram, product};
use crate::numeric::quantile::{self, difference_densities, kernel_densities, sparsity};
use crate::numeric::summation::mean;
use crate::packages::modelling::labelled;

/// One quantile of a fit.
pub struct Estimate<'a> {
    pub sample: &'a Sample,
    pub coefficients: Vec<f64>,
    pub tau: f64,
    /// What fits the neighbouring quantiles.
    pub method: Method,
}

impl<'a> Estimate<'a> {
    /// One for each tau of a fit to `sample`.
    pub fn all_of(fit: &Value, sample: &'a Sample) -> Result<Vec<Self>> {
        let (taus, coefficients) = (fit.require("tau")?.reals()?, fit.require("coefficients")?.reals()?);
        if taus.is_empty() || coefficients.len() < taus.len() * sample.columns() {
            bail!("the fit's coefficients do not match its formula");
        }
        if fit.field("lambda").is_some() {
            bail!("yhat has no standard errors or intervals for a penalised quantile regression");
        }
        let is_simplex = fit.field("method").and_then(Value::as_str) == Some("br");
        let method = if is_simplex { Method::Simplex } else { Method::InteriorPoint };
        let estimate = |(&tau, own): (&f64, &[f64])| {
            Ok(Self { sample, coefficients: own.to_vec(), tau: checked_tau(tau)?, method })
        };
        taus.iter().zip(coefficients.chunks_exact(sample.columns())).map(estimate).collect()
    }

    /// The matrix, and the components that `summary(covariance = TRUE)` shows beside it.
    pub fn covariance(&self, r: &Interp, se: &str, hall_sheather: bool, options: Options) -> Result<(Matrix, Record)> {
        let (sample, tau) = (self.sample, self.tau);
        match se {
            "iid" => {
                let bandwidth = quantile::bandwidth(tau, sample.rows() as f64, hall_sheather.then_some(0.05));
                let sparsity = sparsity(&sample.residuals(&self.coefficients), sample.columns(), bandwidth)?;
                let matrix = sample.inverse_gram(None)? * (sparsity * sparsity * tau * (1.0 - tau));
                Ok((matrix, Record::new().with("scale", 1.0 / sparsity)))
            }
            "boot" => {
                let replicates = bootstrap::replicate(r, sample, tau, options)?;
                Ok((replicates.covariance(), replicates.into_record()))
            }
            _ => {
                let sandwich = self.sandwich(r, se, hall_sheather)?;
                let matrix = sandwich.between(&sandwich) * (tau * (1.0 - tau));
                let meat = labelled(sandwich.meat, &sample.names, &sample.names);
                Ok((
                    matrix,
                    Record::new().with("Hinv", sandwich.bread).with("J", meat).with("scale", sandwich.mean_density),
                ))
            }
        }
    }

    pub fn sandwich(&self, r: &Interp, se: &str, hall_sheather: bool) -> Result<Sandwich> {
        let (sample, tau) = (self.sample, self.tau);
        let densities = match se {
            "nid" => local_densities(r, sample, tau, self.method, hall_sheather)?,
            "ker" => kernel_densities(
                &sample.residuals(&self.coefficients),
                tau,
                inner_bandwidth(sample, tau, hall_sheather),
            ),
            _ => bail!(
                "se = \"{se}\" is not available here: yhat has \"rank\", \"iid\", \"nid\", \"ker\" and \"boot\" for summaries"
            ),
        };
        Sandwich::new(sample, &densities)
    }
}

/// The asymptotic covariance is `tau (1 - tau) bread meat bread`.
pub struct Sandwich {
    /// `(X'FX)^-1`, with the densities on the diagonal of `F`.
    pub bread: Matrix,
    meat: Matrix,
    mean_density: f64,
}

impl Sandwich {
    pub fn new(sample: &Sample, densities: &[f64]) -> Result<Self> {
        let bread =
            densities.iter().all(|density| density.is_finite()).then(|| sample.inverse_gram(Some(densities)).ok());
        let Some(bread) = bread.flatten() else {
            bail!("the density of the errors can't be estimated from these data: try se = \"boot\"");
        };
        Ok(Self { bread, meat: gram(&sample.x), mean_density: mean(densities) })
    }

    /// With the other slice of bread from another quantile of the same sample.
    pub fn between(&self, other: &Self) -> Matrix {
        product(&product(&self.bread, &self.meat), &other.bread)
    }
}

/// The bandwidth, halved until both neighbouring quantiles exist.
fn inner_bandwidth(sample: &Sample, tau: f64, hall_sheather: bool) -> f64 {
    let mut bandwidth = quantile::bandwidth(tau, sample.rows() as f64, hall_sheather.then_some(0.05));
    while bandwidth >= tau.min(1.0 - tau) {
        bandwidth /= 2.0;
    }
    bandwidth
}

pub fn local_densities(r: &Interp, sample: &Sample, tau: f64, method: Method, hall_sheather: bool) -> Result<Vec<f64>> {
    let bandwidth = inner_bandwidth(sample, tau, hall_sheather);
    let fit = |tau: f64| solve(r, sample, tau, method, Options(&[])).map(|solution| solution.coefficients);
    let (densities, crossings) =
        difference_densities(sample.view(), &fit(tau - bandwidth)?, &fit(tau + bandwidth)?, bandwidth);
    if crossings > 0 {
        warn(format!("{crossings} non-positive fis"));
    }
    Ok(densities)
}

declare!(
    builtin("bandwidth.rq", "p, n, hs = TRUE, alpha = 0.05", |_, args| {
        let (rows, alpha) = (args.real("n")?, args.flag("hs")?.then_some(args.real("alpha")?));
        Ok(args.reals("p")?.iter().map(|&tau| quantile::bandwidth(tau, rows, alpha)).collect())
    })
    .help("The bandwidth for estimating the density at a quantile.", "bandwidth.rq(0.5, 100)")
);
