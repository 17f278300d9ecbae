//! Confidence intervals from the profile likelihood (Venables and Ripley 2002, *Modern Applied Statistics with S*,
//! 8.4): the signed root of the rise in deviance is traced on a grid, and interpolated.

use std::collections::VecDeque;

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
        profile_limits(r, level, self.walk(refit)?)
    }

    /// The values at which the coefficient was held, and the signed root at each.
    pub fn walk(&self, refit: Refit) -> Result<(Vec<f64>, Vec<f64>)> {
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
        Ok((values, roots))
    }
}

/// Where the signed roots reach the normal quantiles of a confidence `level`.
pub fn profile_limits(r: &Interp, level: f64, (values, roots): (Vec<f64>, Vec<f64>)) -> Result<[f64; 2]> {
    let cutoffs = [normal_quantile((1.0 - level) / 2.0), normal_quantile((1.0 + level) / 2.0)];
    let curve = r.call("spline", args![values, roots])?;
    let ends = r.call("approx", args![curve.require("y")?, curve.require("x")?, "xout" => cutoffs])?;
    Ok(ends.require("y")?.reals()?[..].try_into().unwrap_or([NA_REAL; 2]))
}

/// Signed roots of the rise in scaled deviance, in increasing order, each with the parameters that give it.
pub struct Trace(VecDeque<(f64, Vec<f64>)>);

impl Trace {
    pub fn at(estimates: Vec<f64>) -> Trace {
        Trace([(0.0, estimates)].into())
    }

    /// Adds a point at the end that `direction` points to.
    pub fn extend(&mut self, direction: f64, root: f64, parameters: Vec<f64>) {
        if direction < 0.0 { self.0.push_front((-root, parameters)) } else { self.0.push_back((root, parameters)) }
    }

    /// The values of one parameter, and the roots.
    pub fn along(&self, parameter: usize) -> (Vec<f64>, Vec<f64>) {
        self.0.iter().map(|(root, parameters)| (parameters[parameter], *root)).unzip()
    }

    /// A data frame of the roots, under `heading`, and of a matrix of the parameters, which have these `names`.
    pub fn table(&self, heading: &str, names: &Value) -> Value {
        let (rows, values): (_, Value) = (self.0.len(), (0..names.len()).flat_map(|at| self.along(at).0).collect());
        let parameters = Value::matrix(values, rows, names.len()).with_dimnames(Value::Null, names);
        Record::new().with(heading, self.along(0).1).with("par.vals", parameters).data_frame()
    }
}
