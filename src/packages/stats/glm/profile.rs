//! Confidence intervals for a `glm` from its profile likelihood.

use super::{Setup, dispersion_of, has_fixed_dispersion};
use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, Student, Tail, normal_quantile};
use crate::numeric::glm::Start;
use crate::numeric::least_squares::{RowBlocks, Selection};
use crate::packages::modelling::{Model, ProfileGrid, interval_table, number_in};
use crate::packages::stats::formulas::{chosen_coefficients, confidence_level};
use crate::packages::stats::linear::{Estimates, LinearFit};

declare!(
    builtin("confint.glm", "object, parm, level = 0.95, trace = FALSE, test = \"LRT\", ...", intervals)
        .lacks("trace test")
);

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
    let reach = if has_fixed_dispersion(fit.value) && !fit.value.inherits("negbin") {
        normal_quantile(beyond)
    } else {
        Student::new(fit.df).quantile(beyond, Tail::LOWER)
    };
    let (design, setup) = (model.x.blocks(), Setup::of_fit(r, fit.value, &model)?);
    let profile = Profile { fit: &fit, setup, design: &design, estimates: Estimates::of(&fit)?, reach };
    let mut limits = vec![NA_REAL; 2 * chosen.len()];
    for (row, column) in chosen.iter().enumerate() {
        let Some(at) = profile.estimates.positions.iter().position(|&own| own == column) else { continue };
        [limits[row], limits[chosen.len() + row]] = profile.limits(r, at, level)?;
    }
    r.call("drop", args![interval_table(r, names, limits, level)?])
}

impl Profile<'_> {
    /// The interval of the estimate at position `at`.
    fn limits(&self, r: &Interp, at: usize, level: f64) -> Result<[f64; 2]> {
        let (column, dispersion) = (self.estimates.positions[at], dispersion_of(self.fit));
        let columns = self.estimates.positions.iter().copied().filter(|&other| other != column).collect();
        let (others, mut scratch) = (Selection { design: self.design, columns }, vec![0.0; self.fit.rows]);
        let (held, least) = (self.design.block(column, 0, &mut scratch), number_in(self.fit.value, "deviance")?);
        let mut start = self.fit.value.require("linear.predictors")?.reals()?.into_owned();
        start.resize(self.fit.rows, 0.0);
        let (estimate, error) = (self.fit.coefficients[column], self.estimates.errors(dispersion)[at]);
        ProfileGrid { estimate, error, reach: self.reach, start }.limits(r, level, &|value, predictors| {
            let offset: Vec<f64> = self.setup.offset.iter().zip(held).map(|(offset, x)| offset + value * x).collect();
            let partial = self.setup.fit_from(&others, &offset, Start { predictors, coefficients: None })?;
            Ok(((partial.deviance - least) / dispersion, partial.predictors))
        })
    }
}
