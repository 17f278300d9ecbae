//! Confidence intervals from the profile likelihood (Venables and Ripley 2002, *Modern Applied Statistics with S*,
//! 8.4): the signed root of the rise in deviance is traced on a grid, and interpolated.

use crate::eval::prelude::*;
use crate::numeric::distributions::normal_quantile;

/// A quadratic deviance would be traced in this many steps on each side; any other gets up to `MOST_STEPS`.
const USUAL_STEPS: f64 = 5.0;
const MOST_STEPS: usize = 9;

/// Fits with one coefficient held at a value, from a start. Gives the rise in scaled deviance and the next start.
type Refit<'a> = &'a dyn Fn(f64, Vec<f64>) -> Result<(f64, Vec<f64>)>;

pub struct ProfileGrid {
    pub estimate: f64,
    pub error: f64,
    /// The signed root at which tracing stops.
    pub reach: f64,
    /// Where the first refit on each side starts.
    pub start: Vec<f64>,
}

impl ProfileGrid {
    pub fn limits(&self, r: &Interp, level: f64, refit: Refit) -> Result<[f64; 2]> {
        let (mut values, mut roots) = (vec![self.estimate], vec![0.0]);
        for sign in [-1.0, 1.0] {
            let mut start = self.start.clone();
            for step in 1..=MOST_STEPS {
                let value = self.estimate + sign * step as f64 * (self.reach / USUAL_STEPS * self.error);
                let rise;
                (rise, start) = refit(value, start)?;
                if rise < -1e-3 {
                    bail!("profiling has found a better solution, so original fit had not converged");
                }
                values.push(value);
                roots.push(sign * rise.max(0.0).sqrt());
                if rise >= self.reach * self.reach {
                    break;
                }
            }
        }
        let cutoffs = [normal_quantile((1.0 - level) / 2.0), normal_quantile((1.0 + level) / 2.0)];
        let curve = r.call("spline", args![values, roots])?;
        let ends = r.call("approx", args![curve.require("y")?, curve.require("x")?, "xout" => cutoffs])?;
        Ok(ends.require("y")?.reals()?[..].try_into().unwrap_or([NA_REAL; 2]))
    }
}
