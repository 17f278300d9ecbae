//! Added-variable plots (Mosteller and Tukey 1977; Wang 1985 for a `glm`) and leverage plots (Sall 1990).

use super::ellipses::add_ellipses;
use super::marks::{Labels, feature, pen, scatter};
use super::page::{Subject, name_given};
use crate::eval::prelude::*;
use crate::numeric::least_squares::Selection;
use crate::numeric::summation::mean;
use crate::packages::graphics::Options;
use crate::packages::grdevices::finite_range;
use crate::packages::modelling::Regression;
use crate::packages::stats::diagnostics::Cloud;
use crate::packages::stats::glm::Setup;

declare!(
    builtin("avPlots", "model, terms = ~., intercept = FALSE, layout = NULL, ask, main, ...", added_variable_page)
        .also("avp")
        .invisible()
        .help(
            "Plots the response against each regressor, both adjusted for the others.",
            "avPlots(lm(mpg ~ wt + hp, mtcars))"
        ),
    builtin("avPlot", "model, variable, ...", |r, args| {
        let (subject, name) = (Subject::of(r, args)?, name_given(args, "variable")?);
        let Some(column) = subject.model.x.names.strings().iter().position(|own| *own == name) else {
            bail!("{name} is not a column of the model matrix.");
        };
        added_variable(&subject, &subject.options.clone().or("main", format!("Added-Variable Plot: {name}")), column)
    })
    .lazy("variable")
    .invisible()
    .help("One added-variable plot.", "avPlot(lm(mpg ~ wt + hp, mtcars), \"wt\")"),
    builtin("leveragePlots", "model, terms = ~., layout = NULL, ask, main, ...", |r, args| {
        let subject = Subject::of(r, args)?;
        let terms = subject.chosen_terms()?;
        subject
            .page("Leverage Plots", terms.len(), &|at, options| leverage(&subject, options, terms[at]))
            .map(|_| 0.0.into())
    })
    .invisible()
    .help("Added-variable plots for whole terms.", "leveragePlots(lm(mpg ~ wt + factor(cyl), mtcars))"),
    builtin("leveragePlot", "model, term.name, ...", |r, args| {
        let subject = Subject::of(r, args)?;
        leverage(
            &subject,
            &subject.options.clone().or("main", "Leverage Plot"),
            subject.term_named(&name_given(args, "term.name")?)?,
        )
    })
    .lazy("term.name")
    .invisible()
    .help("One leverage plot.", "leveragePlot(lm(mpg ~ wt + hp, mtcars), \"wt\")"),
);
fn added_variable_page(r: &Interp, args: &mut Args) -> Result {
    let subject = Subject::of(r, args)?;
    let intercept = (args.flag("intercept")? && subject.model.x.has_intercept).then_some(0);
    let columns: Vec<usize> = intercept
        .into_iter()
        .chain(subject.chosen_terms()?.into_iter().flat_map(|term| subject.columns_of(term)))
        .collect();
    let plots = subject
        .page("Added-Variable Plots", columns.len(), &|at, options| added_variable(&subject, options, columns[at]))?;
    Ok(Value::list(plots).with_names(subject.model.x.names.select(&columns.into())))
}

/// The model as a weighted regression, and the residuals of its fit without a column.
fn without_column(subject: &Subject, column: usize) -> Result<(Regression, Vec<f64>)> {
    let model = &subject.model;
    if !subject.cases.is_glm() {
        let whole = Regression::of(model)?;
        let residuals = whole.without(&[column]).fit()?.residuals;
        return Ok((whole, residuals));
    }
    let (setup, blocks) = (Setup::of_fit(subject.r, &subject.cases.fit, model)?, model.x.blocks());
    let fit = setup
        .fit(&Selection { design: &blocks, columns: (0..model.x.columns()).filter(|&at| at != column).collect() })?;
    let mut refit = subject.cases.fit.clone();
    refit.assign_field("fitted.values", &fit.means[..])?;
    let residuals = subject.r.call("residuals", args![refit, "type" => "pearson"])?.into_reals()?;
    let kind = if subject.options.text("type") == Some("Weisberg") { "prior.weights" } else { "weights" };
    let weights = subject.cases.fit.require(kind)?.reals()?.to_vec();
    Ok((Regression { x: model.x.to_vec(), y: setup.response.clone(), weights: Some(weights) }, residuals))
}

fn added_variable(subject: &Subject, options: &Options, column: usize) -> Result {
    let (whole, y) = without_column(subject, column)?;
    let x = whole.without(&[column]).explaining(whole.column(column)).fit()?.residuals;
    let mut options = options.clone();
    if options.flag("marginal.scale", false) {
        let centred = |values: &[f64]| finite_range(values).map(|end| end - mean(values));
        options = options.or("xlim", centred(whole.column(column))).or("ylim", centred(&whole.y));
    }
    let name = subject.model.x.names.label_at(column);
    let (x, y) = adjusted_plot(subject, &options, &name, Regression { x, y, weights: whole.weights })?;
    Ok(Value::matrix([&x[..], &y].concat(), x.len(), 2)
        .with_dimnames(&subject.cases.labels[..], [name, subject.response_name().clone()]))
}

/// Across: what the term adds to the fitted values. Up: that and the residual.
fn leverage(subject: &Subject, options: &Options, term: usize) -> Result {
    if subject.cases.is_glm() {
        bail!("Leverage plot requires an lm object");
    }
    let whole = Regression::of(&subject.model)?;
    let y = whole.without(&subject.columns_of(term)).fit()?.residuals;
    let x = y.iter().zip(whole.fit()?.residuals).map(|(without, with)| without - with).collect();
    adjusted_plot(subject, options, &subject.labels()[term], Regression { x, y, weights: whole.weights })
        .map(|_| Value::Null)
}

/// Draws a regression through the origin, and gives the coordinates of its cases.
fn adjusted_plot(subject: &Subject, options: &Options, name: &str, line: Regression) -> Result<(Vec<f64>, Vec<f64>)> {
    let (r, slope) = (subject.r, line.fit()?.coefficients[0]);
    let (x, y) = (subject.cases.keep(&line.x.into())?.into_reals()?, subject.cases.keep(&line.y.into())?.into_reals()?);
    let options = options
        .clone()
        .or("xlab", format!("{name} | others"))
        .or("ylab", format!("{} | others", subject.response_name()));
    let cloud = Cloud { x: &x, y: &y };
    scatter(r, &options, cloud)?;
    if slope.is_finite() {
        pen(&options, 0).call(r, "abline", args![0, slope])?;
    }
    add_ellipses(r, &options, &pen(&options, 0), cloud)?;
    let misfit = subject.cases.measure_as("residuals", "pearson")?;
    let settings =
        feature(&options, "id", true).map(|settings| settings.or("method", Value::list([misfit.into(), "x".into()])));
    Labels::new(r, settings, &subject.cases.labels, &[])?.show(r, cloud)?;
    Ok((x, y))
}
