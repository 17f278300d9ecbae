//! Gauss-Newton iterations, with step halving or Marquardt's (1963) damping, which stop on the relative offset
//! criterion (Bates and Watts 1981).

use super::model::Model;
use crate::eval::prelude::*;
use crate::format::c_format;
use crate::numeric::check_interrupt;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
use crate::numeric::linalg::dot;

/// What `nls.control` holds.
#[derive(Clone, Copy)]
pub(super) struct Control {
    most_iterations: usize,
    tolerance: f64,
    least_factor: f64,
    scale_offset: f64,
    central: bool,
}

impl Control {
    pub fn of(list: &Value) -> Self {
        let number = |name: &str, default: f64| list.field(name).and_then(Value::as_real).unwrap_or(default);
        Self {
            most_iterations: number("maxiter", 50.0) as usize,
            tolerance: number("tol", 1e-5),
            least_factor: number("minFactor", 1.0 / 1024.0).max(f64::MIN_POSITIVE),
            scale_offset: number("scaleOffset", 0.0),
            central: number("nDcentral", 0.0) != 0.0,
        }
    }
}

/// The model's linear approximation at some parameters. Residuals and gradient are weighted.
pub(super) struct Linearised {
    pub parameters: Vec<f64>,
    pub fitted: Value,
    pub residuals: Vec<f64>,
    pub gradient: Vec<f64>,
    /// The gradient without the parameters that press against a bound, and its decomposition.
    movable: Vec<f64>,
    qr: Qr<'static>,
    is_singular: bool,
    pub deviance: f64,
}

impl Linearised {
    fn relative_offset(&self, control: Control) -> f64 {
        let mut rotated = self.residuals.clone();
        self.qr.qty(&mut rotated);
        let (tangent, normal) = rotated.split_at(self.qr.rank);
        (dot(tangent, tangent) / (normal.len() as f64 * control.scale_offset.powi(2) + dot(normal, normal))).sqrt()
    }
}

pub(super) struct Outcome {
    pub point: Linearised,
    pub iterations: usize,
    /// The relative offset when it was last tested.
    pub offset: f64,
    /// R's code and message, if the iterations did not converge.
    pub failure: Option<(i32, String)>,
}

pub(super) struct GaussNewton<'a> {
    pub model: &'a Model<'a>,
    /// The parameters that may move.
    pub free: Vec<usize>,
    pub control: Control,
}

impl GaussNewton<'_> {
    fn linearise(&self, parameters: Vec<f64>) -> Result<Linearised> {
        let fitted = self.model.finite_values(&parameters)?;
        let residuals = self.model.residuals(&fitted)?;
        let gradient = self.model.gradient(&parameters, &fitted, &self.free, self.control.central)?;
        let (mut movable, mut count) = (Vec::with_capacity(gradient.len()), 0);
        for (&at, column) in self.free.iter().zip(gradient.chunks(residuals.len())) {
            let (lowest, highest) = self.model.bounds_of(at);
            let is_blocked = parameters[at] == if dot(column, &residuals) < 0.0 { lowest } else { highest };
            movable.extend(column.iter().map(|&slope| if is_blocked { 0.0 } else { slope }));
            count += usize::from(!is_blocked);
        }
        let qr = Qr::new(movable.clone(), residuals.len(), self.free.len(), DEFAULT_TOLERANCE);
        let is_singular = qr.rank < count;
        Ok(Linearised {
            parameters,
            fitted,
            deviance: dot(&residuals, &residuals),
            residuals,
            gradient,
            movable,
            qr,
            is_singular,
        })
    }

    /// The point that a step reaches within the bounds, and its deviance.
    fn stepped(&self, from: &Linearised, increment: &[f64], factor: f64) -> Result<(Vec<f64>, f64)> {
        let mut trial = from.parameters.clone();
        for (&at, change) in self.free.iter().zip(increment) {
            let (lowest, highest) = self.model.bounds_of(at);
            trial[at] = (trial[at] + factor * change).max(lowest).min(highest);
        }
        let trial = self.model.projected(trial)?;
        let residuals = self.model.residuals(&self.model.finite_values(&trial)?)?;
        Ok((trial, dot(&residuals, &residuals)))
    }

    /// Damps the steps instead of halving them, which copes with poor starts and exact fits. It goes on for as long
    /// as the deviance falls.
    pub fn run_damped(&self, start: Vec<f64>, observe: &dyn Fn(&Linearised, f64)) -> Result<Outcome> {
        let mut point = self.linearise(self.model.projected(start)?)?;
        if point.is_singular {
            bail!("singular gradient matrix at initial parameter estimates");
        }
        let (mut damping, mut iterations, mut sizes) = (1e-6, 0, vec![0.0; self.free.len()]);
        let most = 20 * self.control.most_iterations.min(1000);
        while point.relative_offset(self.control) > 1e-7 && damping < 1e12 && iterations < most {
            check_interrupt()?;
            let (rows, count) = (point.residuals.len(), sizes.len());
            let mut design = Vec::new();
            for (at, column) in point.movable.chunks(rows).enumerate() {
                sizes[at] = dot(column, column).max(sizes[at]);
                design.extend(
                    column
                        .iter()
                        .copied()
                        .chain((0..count).map(|row| f64::from(row == at) * (damping * sizes[at]).sqrt())),
                );
            }
            let target = [&point.residuals[..], &vec![0.0; count]].concat();
            let increment = Qr::new(design, rows + count, count, 1e-12).coefficients(&target, 0.0);
            match self.stepped(&point, &increment, 1.0) {
                Ok((trial, deviance)) if deviance < point.deviance => {
                    observe(&point, point.relative_offset(self.control));
                    (point, damping, iterations) = (self.linearise(trial)?, (damping / 5.0).max(1e-20), iterations + 1);
                }
                _ => damping *= 4.0,
            }
        }
        let failure = (iterations == most).then(|| (10, "iteration limit reached without convergence (10)".into()));
        Ok(Outcome { offset: point.relative_offset(self.control), point, iterations, failure })
    }

    /// `observe` hears of each point reached and its relative offset.
    pub fn run(&self, start: Vec<f64>, observe: &dyn Fn(&Linearised, f64)) -> Result<Outcome> {
        let mut point = self.linearise(self.model.projected(start)?)?;
        if point.is_singular {
            bail!("singular gradient matrix at initial parameter estimates");
        }
        let (mut factor, mut iterations, control) = (1.0, 0, self.control);
        let mut offset = f64::NAN;
        let failure = 'iterations: loop {
            let latest = point.relative_offset(control);
            observe(&point, latest);
            if iterations >= control.most_iterations {
                break Some((3, format!("number of iterations exceeded maximum of {iterations}")));
            }
            offset = latest;
            if offset <= control.tolerance {
                break None;
            } else if point.is_singular {
                break Some((1, "singular gradient".into()));
            }
            let increment = point.qr.coefficients(&point.residuals, 0.0);
            loop {
                check_interrupt()?;
                if factor < control.least_factor {
                    let (factor, least) = (c_format("%g", factor), c_format("%g", control.least_factor));
                    break 'iterations Some((2, format!("step factor {factor} reduced below 'minFactor' of {least}")));
                }
                let (trial, deviance) = self.stepped(&point, &increment, factor)?;
                if deviance <= point.deviance {
                    (point, factor, iterations) = (self.linearise(trial)?, f64::min(2.0 * factor, 1.0), iterations + 1);
                    break;
                }
                factor *= 0.5;
            }
        };
        Ok(Outcome { offset, point, iterations, failure })
    }
}
