//! The models that differ from a fit by one term.

use super::scope::{TermSet, changed_formula, terms_of};
use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Problem, Selection, Submodels};
use crate::packages::modelling::{Model, Request};
use crate::packages::stats::formulas::{call_of, with_argument};
use crate::packages::stats::glm::{Setup, score_statistic};
use crate::packages::stats::linear::LinearFit;

/// The fit itself comes first, then one model for each term.
#[derive(Default)]
pub(super) struct Candidates {
    /// The numbers of parameters.
    pub sizes: Vec<f64>,
    pub deviances: Vec<f64>,
    /// Rao's statistics, if they were asked for.
    pub scores: Vec<f64>,
    pub rows: usize,
}

/// One design that holds all the candidates, and the columns of each.
pub(super) struct Designs {
    model: Model,
    columns: Vec<Vec<usize>>,
    is_adding: bool,
}

impl Designs {
    pub fn new(r: &Interp, fit: &Value, labels: &[Text], is_adding: bool) -> Result<Designs> {
        let terms = terms_of(r, fit)?;
        let model = if is_adding {
            let change: String = labels.iter().map(|label| format!("+ {label}")).collect();
            Model::new(
                r,
                &changed_formula(r, &terms, &change)?,
                Request::from_call(r, fit.require("call")?, &terms.env())?,
            )?
        } else {
            Model::of_fit(r, fit)?
        };
        let rows = LinearFit::read_single(fit)?.rows;
        if model.x.rows < rows {
            warn(format!("using the {}/{rows} rows from a combined fit", model.x.rows));
        }
        let (all, own) = (TermSet::new(&model.frame.terms), TermSet::new(&terms));
        let is_own: Vec<bool> =
            [true].into_iter().chain((0..all.labels.len()).map(|at| own.position(&all, at).is_some())).collect();
        let with_changed = |changed: Option<usize>| -> Vec<usize> {
            let is_in = |term: usize| if Some(term) == changed { is_adding } else { is_own[term] };
            (0..model.x.columns()).filter(|&at| is_in(model.x.assign[at])).collect()
        };
        let mut columns = vec![with_changed(None)];
        for label in labels {
            let position = match all.labels.iter().position(|own| own == label) {
                Some(at) => Some(at),
                None => {
                    let term = TermSet::of(r, &r.call("reformulate", args![label])?)?;
                    (term.labels.len() == 1).then(|| all.position(&term, 0)).flatten()
                }
            };
            let Some(at) = position else { bail!("scope is not a subset of term labels") };
            columns.push(with_changed(Some(at + 1)));
        }
        Ok(Designs { model, columns, is_adding })
    }

    pub fn least_squares(&self) -> Result<Candidates> {
        let (model, mut response) = (&self.model, self.model.numeric_response()?.into_owned());
        response.iter_mut().zip(model.offset.iter().flatten()).for_each(|(y, offset)| *y -= offset);
        let problem = Problem { design: &model.x.blocks(), response: &response, weights: model.weights.as_deref() };
        let (submodels, mut candidates) =
            (Submodels::new(&problem, DEFAULT_TOLERANCE), Candidates { rows: model.x.rows, ..Candidates::default() });
        for columns in &self.columns {
            check_interrupt()?;
            let (rank, sum_of_squares) = submodels.fit(columns);
            candidates.sizes.push(rank as f64);
            candidates.deviances.push(sum_of_squares);
        }
        Ok(candidates)
    }

    pub fn generalised(&self, r: &Interp, fit: &Value, with_scores: bool) -> Result<Candidates> {
        let (setup, design) = (Setup::of_fit(r, fit, &self.model)?, self.model.x.blocks());
        let selection = |at: usize| Selection { design: &design, columns: self.columns[at].clone() };
        let (base, mut candidates) =
            (setup.fit(&selection(0))?, Candidates { rows: self.model.x.rows, ..Candidates::default() });
        for at in 0..self.columns.len() {
            let changed = (at > 0).then(|| setup.fit(&selection(at))).transpose()?;
            let own = changed.as_ref().unwrap_or(&base);
            candidates.sizes.push(own.solution.triangle.rank as f64);
            candidates.deviances.push(own.deviance);
            if with_scores {
                let (smaller, larger) = if self.is_adding { (&base, at) } else { (own, 0) };
                candidates.scores.push(score_statistic(
                    &selection(larger),
                    &setup.working_residuals(smaller)?,
                    &smaller.working_weights,
                ));
            }
        }
        Ok(candidates)
    }
}

/// A fit of any class after a change such as `- x`, by its own call evaluated in `env`.
pub(super) fn refit(r: &Interp, fit: &Value, change: &str, env: &Env) -> Result {
    let formula = changed_formula(r, &terms_of(r, fit)?, change)?;
    let changed = r.eval(&with_argument(call_of(r, fit)?, Tagged::named("formula", formula)).into(), env)?;
    if rows_of(r, &changed)? != rows_of(r, fit)? {
        bail!("number of rows in use has changed: remove missing values?");
    }
    Ok(changed)
}

pub(super) fn rows_of(r: &Interp, fit: &Value) -> Result<f64> {
    Ok(r.call("nobs", args![fit])?.real_or_na())
}

/// A fit's number of parameters, and its criterion with the penalty `k` for each.
pub(super) fn criterion(r: &Interp, fit: &Value, scale: f64, k: f64) -> Result<(f64, f64)> {
    match r.call("extractAIC", args![fit, scale, "k" => k])?.reals()?[..] {
        [size, criterion] => Ok((size, criterion)),
        _ => bail!("extractAIC must give the degrees of freedom and the criterion"),
    }
}
