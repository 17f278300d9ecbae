//! A user's function as the numerical methods see it.

use crate::eval::prelude::*;
use crate::numeric::linalg::Matrix;
use crate::numeric::optimise::bfgs::{Objective, progress_report};

/// A function with the further arguments that the user gave in `...`.
pub(super) struct Callback<'a> {
    r: &'a Interp,
    function: Value,
    further: &'a [Arg],
    /// Given to each vector of parameters.
    names: Value,
}

impl<'a> Callback<'a> {
    pub fn new(r: &'a Interp, args: &'a Args, name: &str, names: Option<&Value>) -> Result<Self> {
        Ok(Self { r, function: args.function(name)?, further: args.dots(), names: names.into() })
    }

    pub fn optional(r: &'a Interp, args: &'a Args, name: &str, names: Option<&Value>) -> Result<Option<Self>> {
        args.optional(name)?.map(|_| Self::new(r, args, name, names)).transpose()
    }

    pub fn call(&self, x: impl Into<Value>) -> Result {
        let x = if self.names.is_null() { x.into() } else { x.into().with_names(&self.names) };
        self.r.apply(&self.function, std::iter::once(Arg::new(x)).chain(self.further.iter().cloned()))
    }

    /// The value, which must be one number.
    pub fn number(&self, x: impl Into<Value>) -> Result<f64> {
        match self.call(x)? {
            value if value.len() == 1 && !value.is_text() => Ok(value.real_or_na()),
            value if value.len() == 1 => bail!("the function must return a number, not {}", value.class()[0]),
            value => bail!("objective function evaluates to length {} not 1", value.len()),
        }
    }
}

/// A value fit to be compared: one that is not finite becomes the largest there is.
pub(super) fn finite_or_largest(value: f64) -> f64 {
    if !value.is_finite() {
        warn("NA/Inf replaced by maximum positive value");
    }
    if value.is_finite() { value } else { f64::MAX }
}

/// An argument or setting with one number for each of `count` parameters.
pub(super) fn per_parameter(value: &Value, count: usize) -> Result<Vec<f64>> {
    let values: Vec<f64> = value.reals()?.iter().copied().cycle().take(count).collect();
    if values.len() != count {
        bail!("a bound or scale has no values");
    }
    Ok(values)
}

/// A function of parameters divided by `units`, whose value is divided by `value_unit`.
pub(super) struct Scaled<'a> {
    pub function: Callback<'a>,
    pub gradient: Option<Callback<'a>>,
    pub units: Vec<f64>,
    pub value_unit: f64,
    /// The steps of finite differences, which stay within the bounds.
    pub steps: Vec<f64>,
    pub bounds: Vec<(f64, f64)>,
    /// How many iterations lie between lines of trace, if there is one.
    pub report_every: Option<usize>,
}

impl Scaled<'_> {
    pub fn scaled(&self, parameters: &[f64]) -> Vec<f64> {
        parameters.iter().zip(&self.units).map(|(x, unit)| x / unit).collect()
    }

    pub fn unscaled(&self, point: &[f64]) -> Vec<f64> {
        point.iter().zip(&self.units).map(|(x, unit)| x * unit).collect()
    }

    /// In the user's units, by central differences of the gradient.
    pub fn hessian(&mut self, parameters: &[f64]) -> Result<Matrix> {
        let (count, mut point) = (parameters.len(), self.scaled(parameters));
        self.bounds.fill((f64::NEG_INFINITY, f64::INFINITY));
        let (mut hessian, mut ahead, mut behind) = (Matrix::zeros(count, count), vec![0.0; count], vec![0.0; count]);
        for column in 0..count {
            let step = self.steps[column] / self.units[column];
            point[column] += step;
            self.gradient(&point, &mut ahead)?;
            point[column] -= 2.0 * step;
            self.gradient(&point, &mut behind)?;
            point[column] += step;
            for row in 0..count {
                hessian[(row, column)] =
                    self.value_unit * (ahead[row] - behind[row]) / (2.0 * step * self.units[column] * self.units[row]);
            }
        }
        Ok((&hessian + hessian.transpose()) * 0.5)
    }
}

impl Objective for Scaled<'_> {
    type Error = Error;

    fn value(&mut self, point: &[f64]) -> Result<f64> {
        if !point.iter().all(|x| x.is_finite()) {
            bail!("non-finite value supplied by optim");
        }
        Ok(self.function.number(self.unscaled(point))? / self.value_unit)
    }

    fn gradient(&mut self, point: &[f64], gradient: &mut [f64]) -> Result<()> {
        if let Some(function) = &self.gradient {
            let slopes = function.call(self.unscaled(point))?.into_reals()?;
            if slopes.len() != point.len() {
                bail!("gradient in optim evaluated to length {} not {}", slopes.len(), point.len());
            }
            gradient.iter_mut().zip(self.unscaled(&slopes)).for_each(|(slot, slope)| *slot = slope / self.value_unit);
            return Ok(());
        }
        let mut moved = point.to_vec();
        for (at, slope) in gradient.iter_mut().enumerate() {
            let (step, (lowest, highest)) = (self.steps[at], self.bounds[at]);
            let (ahead, behind) = (step.min(highest - point[at]), step.min(point[at] - lowest));
            let mut value_at = |x: f64| {
                moved[at] = x.max(lowest).min(highest);
                self.value(&moved)
            };
            *slope = if lowest == highest {
                0.0
            } else {
                (value_at(point[at] + step)? - value_at(point[at] - step)?) / (ahead + behind)
            };
            moved[at] = point[at];
            if !slope.is_finite() {
                bail!("non-finite finite-difference value [{}]", at + 1);
            }
        }
        Ok(())
    }

    fn trace(&mut self, text: std::fmt::Arguments) {
        if self.report_every.is_some() {
            self.function.r.write(text.to_string());
        }
    }

    fn report(&mut self, iteration: usize, value: f64) {
        if let Some(line) = self.report_every.and_then(|period| progress_report(iteration, value, period)) {
            self.function.r.write(line);
        }
    }
}
