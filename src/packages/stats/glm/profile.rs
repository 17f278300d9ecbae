//! Confidence intervals from the profile likelihood (Venables and Ripley 2002, *Modern Applied Statistics with S*,
//! 8.4): the signed root of the rise in deviance is traced on a grid, and interpolated.

use super::{Setup, dispersion_of, has_fixed_dispersion};
use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, Student, Tail, normal_quantile};
use crate::numeric::glm::Start;
use crate::numeric::least_squares::{RowBlocks, Selection};
use crate::packages::modelling::{Model, interval_table, number_in};
use crate::packages::stats::formulas::{chosen_coefficients, confidence_level};
use crate::packages::stats::linear::{Estimates, LinearFit};

declare!(
    builtin("confint.glm", "object, parm, level = 0.95, trace = FALSE, test = \"LRT\", ...", intervals)
        .lacks("trace test")
);

/// A quadratic deviance would be traced in this many steps on each side; any other gets up to `MOST_STEPS`.
const USUAL_STEPS: f64 = 5.0;
const MOST_STEPS: usize = 9;

struct Profile<'a> {
    fit: &'a LinearFit<'a>,
    setup: Setup<'a>,
    design: &'a dyn RowBlocks,
    estimates: Estimates,
    /// The signed root at which tracing stops.
    reach: f64,
}

fn intervals(r: &Interp, args: &mut Args) -> Result {
    let (fit, level) = (LinearFit::read_single(args.value("object")?)?, confidence_level(args, "level")?);
    let (chosen, names) = chosen_coefficients(args, fit.columns, fit.names().non_null())?;
    r.call("message", args!["Waiting for profiling to be done..."])?;
    let (model, beyond) = (Model::of_fit(r, fit.value)?, 1.0 - (1.0 - level) / 8.0);
    if (model.x.rows, model.x.columns()) != (fit.rows, fit.columns) {
        bail!("the data of this fit have changed");
    }
    let reach = if has_fixed_dispersion(fit.value) {
        normal_quantile(beyond)
    } else {
        Student::new(fit.df).quantile(beyond, Tail::LOWER)
    };
    let (design, setup) = (model.x.blocks(), Setup::of_fit(r, fit.value, &model)?);
    let profile = Profile { fit: &fit, setup, design: &design, estimates: Estimates::of(&fit)?, reach };
    let cutoffs = [normal_quantile((1.0 - level) / 2.0), normal_quantile((1.0 + level) / 2.0)];
    let mut limits = vec![NA_REAL; 2 * chosen.len()];
    for (row, column) in chosen.iter().enumerate() {
        let Some(at) = profile.estimates.positions.iter().position(|&own| own == column) else { continue };
        let (values, roots) = profile.trace(at)?;
        let curve = r.call("spline", args![values, roots])?;
        let ends = r.call("approx", args![curve.require("y")?, curve.require("x")?, "xout" => cutoffs])?;
        if let [lower, upper] = ends.require("y")?.reals()?[..] {
            (limits[row], limits[chosen.len() + row]) = (lower, upper);
        }
    }
    r.call("drop", args![interval_table(r, names, limits, level)?])
}

impl Profile<'_> {
    /// Values of the estimate at position `at`, and the signed root of the rise in scaled deviance at each.
    fn trace(&self, at: usize) -> Result<(Vec<f64>, Vec<f64>)> {
        let (column, dispersion) = (self.estimates.positions[at], dispersion_of(self.fit));
        let (estimate, stride) =
            (self.fit.coefficients[column], self.reach / USUAL_STEPS * self.estimates.errors(dispersion)[at]);
        let columns = self.estimates.positions.iter().copied().filter(|&other| other != column).collect();
        let (others, mut scratch) = (Selection { design: self.design, columns }, vec![0.0; self.fit.rows]);
        let (held, least) = (self.design.block(column, 0, &mut scratch), number_in(self.fit.value, "deviance")?);
        let (mut values, mut roots) = (vec![estimate], vec![0.0]);
        for sign in [-1.0, 1.0] {
            let mut predictors = self.fit.value.require("linear.predictors")?.reals()?.into_owned();
            predictors.resize(self.fit.rows, 0.0);
            for step in 1..=MOST_STEPS {
                let value = estimate + sign * step as f64 * stride;
                let offset: Vec<f64> =
                    self.setup.offset.iter().zip(held).map(|(offset, x)| offset + value * x).collect();
                let partial = self.setup.fit_from(&others, &offset, Start { predictors, coefficients: None })?;
                let rise = (partial.deviance - least) / dispersion;
                if rise < -1e-3 {
                    bail!("profiling has found a better solution, so original fit had not converged");
                }
                values.push(value);
                roots.push(sign * rise.max(0.0).sqrt());
                predictors = partial.predictors;
                if rise >= self.reach * self.reach {
                    break;
                }
            }
        }
        Ok((values, roots))
    }
}
