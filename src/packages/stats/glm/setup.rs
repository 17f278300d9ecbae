//! A response prepared for its family. It can then be fitted on any design, as tests and profiles need.

use super::functions_of;
use crate::eval::prelude::*;
use crate::numeric::glm::{Control, Family, Fit, Problem, Start, Truncation};
use crate::numeric::least_squares::{self, DEFAULT_TOLERANCE, RowBlocks};
use crate::packages::modelling::{Model, number_in, shown};

pub struct Setup<'a> {
    r: &'a Interp,
    pub family: Value,
    pub functions: Box<dyn Family<Error> + 'a>,
    pub response: Vec<f64>,
    pub weights: Vec<f64>,
    pub offset: Vec<f64>,
    /// The binomial numbers of trials.
    pub trials: Value,
    /// The family's own first guess at the means.
    pub guess: Vec<f64>,
    pub control: Control,
    traces: bool,
}

impl<'a> Setup<'a> {
    /// Runs the family's `initialize`. `control` is as `glm.control` gives it.
    pub fn new(
        r: &'a Interp,
        family: &Value,
        y: &Value,
        weights: Option<&[f64]>,
        offset: Option<&[f64]>,
        control: &Value,
    ) -> Result<Self> {
        let (rows, name) = (y.nrow(), family.dollar("family")?);
        let takes_classes = name.as_str().is_some_and(|name| name.ends_with("binomial"));
        if y.is_text() && takes_classes {
            return Err(Error::new("y values must be 0 <= y <= 1").with_hint("make the response a factor".to_string()));
        } else if y.is_text() || (y.is_factor() && !takes_classes) {
            let message = format!("the response must be numeric for the {} family", name.as_str().unwrap_or_default());
            return Err(
                Error::new(message).with_hint("for two classes, use a factor and family = binomial".to_string())
            );
        }
        let env = Env::new(&Env::base());
        env.set("y", y.clone().with_attributes(y.attributes().filtered(|name| name == "dim" || y.is_factor())));
        env.set("weights", weights.map_or_else(|| vec![1.0; rows], <[f64]>::to_vec));
        env.set("nobs", rows);
        env.set("family", family);
        ["start", "etastart", "mustart", "n"].into_iter().for_each(|name| env.set(name, Value::Null));
        let steps = family.require("initialize")?;
        for step in if steps.items().is_empty() { std::slice::from_ref(steps) } else { steps.items() } {
            r.eval(step, &env)?;
        }
        let per_row = |name: &str| match env.get(name).unwrap_or_default().into_reals()? {
            values if values.len() == rows => Ok(values),
            _ => bail!("this family needs one response for each row"),
        };
        let setup = Setup {
            r,
            family: family.clone(),
            functions: functions_of(r, family),
            response: per_row("y")?,
            weights: per_row("weights")?,
            offset: offset.map_or_else(|| vec![0.0; rows], <[f64]>::to_vec),
            trials: env.get("n").into(),
            guess: per_row("mustart")?,
            control: Control {
                epsilon: number_in(control, "epsilon")?,
                most_iterations: number_in(control, "maxit")? as usize,
            },
            traces: control.field("trace").and_then(Value::as_flag).unwrap_or(false),
        };
        env.clear();
        Ok(setup)
    }

    /// The family and control of `fit`, on the rows of `model`.
    pub fn of_fit(r: &'a Interp, fit: &Value, model: &Model) -> Result<Self> {
        let (weights, offset) = (model.weights.as_deref(), model.offset.as_deref());
        Setup::new(r, fit.require("family")?, model.response()?, weights, offset, fit.require("control")?)
    }

    pub fn problem<'b>(&'b self, design: &'b dyn RowBlocks, offset: &'b [f64]) -> Problem<'b, Error> {
        Problem {
            design,
            response: &self.response,
            weights: &self.weights,
            offset,
            family: &*self.functions,
            control: self.control,
        }
    }

    /// Fits from the family's first guess.
    pub fn fit(&self, design: &dyn RowBlocks) -> Result<Fit> {
        self.fit_from(design, &self.offset, Start { predictors: self.functions.link(&self.guess)?, coefficients: None })
    }

    /// Fits, and gives the trace and the warnings.
    pub fn fit_from(&self, design: &dyn RowBlocks, offset: &[f64], start: Start) -> Result<Fit> {
        let fit = self.problem(design, offset).fit(start)?;
        for (iteration, &deviance) in (1..).zip(&fit.history).filter(|_| self.traces) {
            outln!(self.r, "Deviance = {} Iterations - {iteration}", shown(self.r, deviance));
        }
        for truncation in fit.truncations.iter().flatten() {
            warn(match truncation {
                Truncation::Divergence => "step size truncated due to divergence",
                Truncation::OutOfBounds => "step size truncated: out of bounds",
            });
        }
        if !fit.has_converged {
            warn("glm.fit: algorithm did not converge");
        }
        if matches!(fit.truncations.last(), Some(Some(_))) {
            warn("glm.fit: algorithm stopped at boundary value");
        }
        let is_near = |edge: f64| fit.means.iter().any(|mean| (mean - edge).abs() < 10.0 * f64::EPSILON);
        match self.family.field("family").and_then(Value::as_str) {
            Some("binomial") if is_near(0.0) || is_near(1.0) => {
                warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
            }
            Some("poisson") if is_near(0.0) => warn("glm.fit: fitted rates numerically 0 occurred"),
            _ => {}
        }
        Ok(fit)
    }

    /// The residuals on the scale of the linear predictor.
    pub fn working_residuals(&self, fit: &Fit) -> Result<Vec<f64>> {
        let slopes = self.functions.slopes(&fit.predictors)?;
        Ok(self.response.iter().zip(&fit.means).zip(slopes).map(|((y, mean), slope)| (y - mean) / slope).collect())
    }

    pub fn used_rows(&self) -> usize {
        self.weights.iter().filter(|&&weight| weight > 0.0).count()
    }
}

/// Rao's statistic for widening a fit to `design`: what that explains of its working residuals (Pregibon 1982).
pub fn score_statistic(design: &dyn RowBlocks, residuals: &[f64], weights: &[f64]) -> f64 {
    let solution =
        least_squares::Problem { design, response: residuals, weights: Some(weights) }.solve(DEFAULT_TOLERANCE);
    solution.triangle.times(&solution.coefficients).iter().map(|effect| effect * effect).sum()
}
