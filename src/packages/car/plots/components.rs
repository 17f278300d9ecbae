//! Component-plus-residual plots (Larsen and McCleary 1972), and Cook's (1993) CERES plots, which allow for curved
//! relations among the predictors.

use super::marks::{Labels, feature, line_through, pen, scatter};
use super::page::{Subject, name_given};
use super::smoothers::add_smooth;
use crate::eval::prelude::*;
use crate::packages::graphics::Options;
use crate::packages::modelling::Regression;
use crate::packages::stats::descriptive::closure;
use crate::packages::stats::diagnostics::Cloud;
use crate::packages::stats::linear::LinearFit;

declare!(
    builtin("crPlots", "model, terms = ~., layout = NULL, ask, main, ...", all_terms)
        .also("crp")
        .invisible()
        .help("Plots partial residuals against each predictor.", "crPlots(lm(mpg ~ wt + hp, mtcars))"),
    builtin("ceresPlots", "model, terms = ~., layout = NULL, ask, main, ...", all_terms)
        .invisible()
        .help("As crPlots, allowing for curved relations among predictors.", "ceresPlots(lm(mpg ~ wt + hp, mtcars))"),
    builtin("crPlot", "model, variable, order = 1, ...", one_term)
        .also("ceresPlot")
        .lazy("variable")
        .invisible()
        .help("One plot of partial residuals.", "crPlot(lm(mpg ~ wt + hp, mtcars), \"wt\")"),
);
fn all_terms(r: &Interp, args: &mut Args) -> Result {
    let (subject, is_ceres) = (Subject::of(r, args)?, args.name() == "ceresPlots");
    let mut terms = subject.chosen_terms()?;
    if is_ceres {
        let count = terms.len();
        terms.retain(|&term| is_plain_number(&subject, term));
        if terms.len() < count {
            warn("Factors skipped in drawing CERES plots.");
        }
    }
    let title = if is_ceres { "CERES Plots" } else { "Component + Residual Plots" };
    let plots = subject.page(title, terms.len(), &|at, options| component(&subject, options, terms[at], is_ceres))?;
    Ok(if is_ceres {
        0.0.into()
    } else {
        Value::list(plots).with_names(Positions::from(terms).gather(&subject.labels()))
    })
}

fn one_term(r: &Interp, args: &mut Args) -> Result {
    let subject = Subject::of(r, args)?;
    component(
        &subject,
        &subject.options,
        subject.term_named(&name_given(args, "variable")?)?,
        args.name() == "ceresPlot",
    )
}

fn is_plain_number(subject: &Subject, term: usize) -> bool {
    subject.columns_of(term).len() == 1
        && subject.model.frame.terms.terms[term].iter().all(|&at| subject.model.frame.columns[at].is_numeric())
}

fn component(subject: &Subject, options: &Options, term: usize, is_ceres: bool) -> Result {
    let (r, name, response) = (subject.r, &subject.labels()[term], subject.response_name());
    if subject.model.frame.terms.terms.iter().any(|term| term.len() > 1) {
        bail!("{} plots not available for models with interactions.", if is_ceres { "ceres" } else { "C+R" });
    }
    let Some(variable) = subject.variable(term)? else { bail!("{name} is a matrix, and cannot be plotted") };
    let order = options.real("order", 1.0).min(subject.model.x.rows as f64) as i32;
    let y = if is_ceres {
        joined_residuals(subject, term, &smooths_on(subject, term)?)?
    } else if order > 1 && is_plain_number(subject, term) {
        let rows = subject.model.x.rows;
        let x = &subject.model.x.to_vec()[subject.columns_of(term)[0] * rows..][..rows];
        joined_residuals(
            subject,
            term,
            &Vec::from_iter((2..=order).flat_map(|power| x.iter().map(move |x| x.powi(power)))),
        )?
    } else {
        r.call("residuals", args![&subject.cases.fit, "type" => "partial"])?
            .subset(&[Value::Missing, (term + 1).into()], true)?
    };
    let y = subject.cases.keep(&y)?.into_reals()?;
    let heading = format!("{}({response})", if is_ceres { "CERES Residual" } else { "Component+Residual" });
    let options = options.clone().or("xlab", name).or("ylab", heading);
    if variable.is_factor() {
        options.parameters_and("xlab ylab main ylim").call(r, "plot", args![&variable, &y[..]])?;
    } else {
        let cloud = Cloud { x: &variable.reals()?, y: &y };
        scatter(r, &options, cloud)?;
        if options.flag("line", true) {
            pen(&options, 0).with("lty", 2).call(r, "abline", line_through(r, cloud, false)?.map(Arg::new))?;
        }
        add_smooth(r, &options, &pen(&options, 1).with("lty", 1), cloud, false)?;
        Labels::new(r, feature(&options, "id", false), &subject.cases.labels, &["r", "x"])?.show(r, cloud)?;
    }
    Ok(Record::new()
        .with(name, variable)
        .with(response, y)
        .data_frame()
        .with_attr("row.names", &subject.cases.labels[..]))
}

/// The smooths on a term of the other numeric predictors, one after another.
fn smooths_on(subject: &Subject, term: usize) -> Result<Vec<f64>> {
    if !is_plain_number(subject, term) {
        bail!("ceres plots not available for factors");
    }
    let (x, mut smooths) = (subject.model.x.to_vec(), Vec::new());
    let column = |term: usize| &x[subject.columns_of(term)[0] * subject.model.x.rows..][..subject.model.x.rows];
    for other in (0..subject.labels().len()).filter(|&other| other != term && is_plain_number(subject, other)) {
        let variables = Record::new().with("x", column(term)).with("z", column(other));
        smooths.extend_from_slice(&closure(subject.r, "fitted(loess(z ~ x))", variables)?.reals()?);
    }
    Ok(smooths)
}

/// The partial residuals of a numeric term that is joined by more columns.
fn joined_residuals(subject: &Subject, term: usize, columns: &[f64]) -> Result {
    let fit = LinearFit::read(&subject.cases.fit)?;
    let working: Vec<f64> = subject
        .model
        .linear_predictor(&fit.coefficients)?
        .iter()
        .zip(fit.residuals.iter())
        .map(|(a, b)| a + b)
        .collect();
    let y = working
        .iter()
        .enumerate()
        .map(|(row, y)| y - subject.model.offset.as_ref().map_or(0.0, |offset| offset[row]))
        .collect();
    let whole = Regression { x: subject.model.x.to_vec(), y, weights: fit.weights.as_deref().map(<[f64]>::to_vec) };
    let (own, first_added) = (subject.columns_of(term)[0], whole.columns());
    let whole = whole.and(columns);
    let augmented = whole.fit()?;
    let mut partial = augmented.residuals;
    for column in (first_added..whole.columns()).chain([own]).filter(|&at| !augmented.coefficients[at].is_nan()) {
        partial.iter_mut().zip(whole.column(column)).for_each(|(sum, x)| *sum += augmented.coefficients[column] * x);
    }
    Ok(partial.into())
}
