//! The profile likelihood of a `glm`, and confidence intervals from it.

use std::cell::RefCell;

use super::{Setup, dispersion_of, has_fixed_dispersion};
use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, Student, Tail, normal_quantile};
use crate::numeric::glm::Start;
use crate::numeric::least_squares::{RowBlocks, Selection};
use crate::packages::modelling::{Model, ProfileGrid, Trace, interval_table, number_in, profile_limits};
use crate::packages::stats::formulas::{chosen_coefficients, confidence_level};
use crate::packages::stats::linear::{Estimates, LinearFit};

declare!(
    builtin("confint.glm", "object, parm, level = 0.95, trace = FALSE, test = \"LRT\", ...", intervals).lacks("test"),
    builtin("profile.glm", "fitted, which, alpha = 0.01, maxsteps, del, trace, test, ...", profile)
        .lacks("maxsteps del trace test"),
);

struct Profile<'a> {
    fit: &'a LinearFit<'a>,
    setup: Setup<'a>,
    design: &'a dyn RowBlocks,
    estimates: Estimates,
    /// The signed root at which tracing stops.
    reach: f64,
}

/// The trace of each chosen coefficient that is not aliased, out to a two-sided `significance`.
fn traces(r: &Interp, fit: &LinearFit, chosen: &Positions, significance: f64) -> Result<Vec<Option<Trace>>> {
    let (model, beyond) = (Model::of_fit(r, fit.value)?, 1.0 - significance / 2.0);
    if (model.x.rows, model.x.columns()) != (fit.rows, fit.columns) {
        bail!("the data of this fit have changed");
    }
    let reach = if has_fixed_dispersion(fit.value) && !fit.value.inherits("negbin") {
        normal_quantile(beyond)
    } else {
        Student::new(fit.df).quantile(beyond, Tail::LOWER)
    };
    let (design, setup) = (model.x.blocks(), Setup::of_fit(r, fit.value, &model)?);
    let profile = Profile { fit, setup, design: &design, estimates: Estimates::of(fit)?, reach };
    let position = |column| profile.estimates.positions.iter().position(|&own| own == column);
    chosen.iter().map(|column| position(column).map(|at| profile.trace(at)).transpose()).collect()
}

fn intervals(r: &Interp, args: &mut Args) -> Result {
    let (fit, level) = (LinearFit::read_single(args.value("object")?)?, confidence_level(args, "level")?);
    let (chosen, names) = chosen_coefficients(args, fit.columns, fit.names().non_null())?;
    if args.flag("trace")? {
        warn("yhat prints no trace of the profiling");
    }
    r.call("message", args!["Waiting for profiling to be done..."])?;
    let mut limits = vec![NA_REAL; 2 * chosen.len()];
    for (row, (column, trace)) in chosen.iter().zip(traces(r, &fit, &chosen, (1.0 - level) / 4.0)?).enumerate() {
        if let Some(trace) = trace {
            [limits[row], limits[chosen.len() + row]] = profile_limits(r, level, trace.along(column))?;
        }
    }
    r.call("drop", args![interval_table(r, names, limits, level)?])
}

fn profile(r: &Interp, args: &mut Args) -> Result {
    let fit = LinearFit::read_single(args.value("fitted")?)?;
    let chosen =
        Positions::resolve(args.given("which").unwrap_or(&Value::Missing), fit.columns, fit.names().non_null())?;
    let heading = if has_fixed_dispersion(fit.value) { "z" } else { "tau" };
    let table = |trace: Option<Trace>| Value::from(trace.map(|trace| trace.table(heading, &fit.names())));
    let tables = Value::list(traces(r, &fit, &chosen, confidence_level(args, "alpha")?)?.into_iter().map(table));
    let tables = tables.with_names(fit.names().select(&chosen)).with_attr("original.fit", fit.value);
    Ok(tables.with_attr("summary", r.call("summary", args![fit.value])?).with_class(["profile.glm", "profile"]))
}

impl Profile<'_> {
    /// For the estimate at position `at`.
    fn trace(&self, at: usize) -> Result<Trace> {
        let (column, dispersion) = (self.estimates.positions[at], dispersion_of(self.fit));
        let columns = self.estimates.positions.iter().copied().filter(|&other| other != column).collect();
        let (others, mut scratch) = (Selection { design: self.design, columns }, vec![0.0; self.fit.rows]);
        let (held, least) = (self.design.block(column, 0, &mut scratch), number_in(self.fit.value, "deviance")?);
        let mut start = self.fit.value.require("linear.predictors")?.reals()?.into_owned();
        start.resize(self.fit.rows, 0.0);
        let (estimate, error) = (self.fit.coefficients[column], self.estimates.errors(dispersion)[at]);
        let trace = RefCell::new(Trace::at(self.fit.coefficients.to_vec()));
        ProfileGrid { estimate, error, reach: self.reach, start }.walk(&|value, predictors| {
            let offset: Vec<f64> = self.setup.offset.iter().zip(held).map(|(offset, x)| offset + value * x).collect();
            let partial = self.setup.fit_from(&others, &offset, Start { predictors, coefficients: None })?;
            let (rise, mut coefficients) = ((partial.deviance - least) / dispersion, self.fit.coefficients.to_vec());
            let refitted = partial.solution.triangle.unpivot(&partial.solution.coefficients, NA_REAL);
            others.columns.iter().zip(refitted).for_each(|(&other, estimate)| coefficients[other] = estimate);
            coefficients[column] = value;
            trace.borrow_mut().extend(value - estimate, rise.max(0.0).sqrt(), coefficients);
            Ok((rise, partial.predictors))
        })?;
        Ok(trace.into_inner())
    }
}
