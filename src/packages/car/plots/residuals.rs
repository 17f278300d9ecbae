//! Residuals against each predictor with tests for curvature (Tukey 1949), and marginal model plots (Cook and Weisberg 1997).

use super::marks::{Labels, PALETTE, feature, pen, scatter};
use super::page::{Subject, name_given};
use super::smoothers::add_smooth;
use crate::eval::prelude::*;
use crate::numeric::descriptive::{even_grid, extremes};
use crate::numeric::distributions::{Student, normal_cdf};
use crate::numeric::linalg::View as MatrixView;
use crate::numeric::summation::mean;
use crate::packages::graphics::Options;
use crate::packages::modelling::{CoefficientTable, Regression, number_in};
use crate::packages::stats::diagnostics::Cloud;
use crate::packages::stats::glm::{Setup, dispersion_of};
use crate::packages::stats::linear::{LinearFit, chi_squared_test};

declare!(
    builtin(
        "residualPlots",
        "model, terms = ~., layout = NULL, ask, main = \"\", fitted = TRUE, AsIs = TRUE, plot = TRUE, tests = TRUE, groups, ...",
        residual_page
    )
    .lacks("AsIs groups")
    .invisible()
    .help("Plots residuals against each predictor, and tests for curvature.", "residualPlots(lm(mpg ~ wt + hp, mtcars))"),
    builtin("residualPlot", "model, variable = \"fitted\", type = \"pearson\", groups, plot = TRUE, ...", |r, args| {
        let (subject, name) = (Subject::of(r, args)?, name_given(args, "variable")?);
        let term = (name != "fitted").then(|| subject.term_named(&name)).transpose()?;
        if args.flag("plot")? {
            residual_panel(&subject, &subject.options, term)?;
        }
        Ok(Value::from(curvature(&subject, term)?).with_names(["Test", "Pvalue"]))
    })
    .lacks("groups")
    .invisible()
    .help("Plots residuals against fitted values or one predictor.", "residualPlot(lm(dist ~ speed, cars))"),
    builtin("mmps", "model, terms = ~., fitted = TRUE, layout = NULL, ask, main, groups, ...", marginal_page)
        .also("marginalModelPlots")
        .lacks("groups")
        .invisible()
        .help("Compares smooths of the data and of the fit along each predictor.", "mmps(lm(mpg ~ wt + hp, mtcars))"),
    builtin("mmp", "model, variable, sd = FALSE, groups = NULL, ...", |r, args| {
        let subject = Subject::of(r, args)?;
        let (name, x) = match args.given("variable") {
            Some(variable) => (args.label("variable").into(), subject.cases.keep(variable)?),
            None => horizontal(&subject, None)?,
        };
        marginal_panel(&subject, &subject.options, &name, &x.reals()?)
    })
    .also("marginalModelPlot")
    .lacks("groups")
    .invisible()
    .help("One marginal model plot.", "mmp(lm(mpg ~ wt + hp, mtcars), mtcars$wt)"),
);

/// The chosen main effects, and `None` for the fitted values.
fn panels(subject: &Subject) -> Result<Vec<Option<usize>>> {
    let is_main = |term: &usize| subject.model.frame.terms.terms[*term].len() == 1;
    Ok(subject
        .chosen_terms()?
        .into_iter()
        .filter(is_main)
        .map(Some)
        .chain(subject.options.flag("fitted", true).then_some(None))
        .collect())
}

/// The name and values of what a panel has along the bottom.
fn horizontal(subject: &Subject, term: Option<usize>) -> Result<(Text, Value)> {
    let Some(term) = term else {
        let name = if subject.cases.is_glm() { "Linear Predictor" } else { "Fitted values" };
        return Ok((name.into(), subject.cases.measure("predict")?.into()));
    };
    let name = subject.labels()[term].clone();
    let Some(variable) = subject.variable(term)? else {
        bail!("{name} is not a single variable, and cannot be plotted")
    };
    Ok((name, variable))
}

fn residual_page(r: &Interp, args: &mut Args) -> Result {
    let subject = Subject::of(r, args)?;
    let mut panels = panels(&subject)?;
    if args.flag("plot")? {
        subject.page("", panels.len(), &|at, options| residual_panel(&subject, options, panels[at]))?;
    }
    panels.retain(|term| term.is_some() || !subject.cases.is_glm());
    let tests: Vec<[f64; 2]> = panels.iter().map(|&term| curvature(&subject, term)).collect::<Result<_>>()?;
    let names: Value =
        panels.iter().map(|term| term.map_or("Tukey test".into(), |term| subject.labels()[term].clone())).collect();
    let cells: Value = (0..2).flat_map(|part| tests.iter().map(move |test| test[part])).collect();
    let table = Value::matrix(cells, tests.len(), 2).with_dimnames(names, ["Test stat", "Pr(>|Test stat|)"]);
    if args.flag("tests")? && !tests.is_empty() {
        let style = CoefficientTable::new(r.digits().saturating_sub(2).max(3));
        CoefficientTable { has_p_values: Some(true), missing: Text::EMPTY, ..style }.print(r, &table)?;
    }
    Ok(table)
}

/// The statistic and p-value for adding the square of a predictor, or of the fitted values.
fn curvature(subject: &Subject, term: Option<usize>) -> Result<[f64; 2]> {
    let (model, fit) = (&subject.model, &subject.cases.fit);
    let column = |term: usize| &model.frame.columns[model.frame.terms.terms[term][0]];
    let values = match term.map(column) {
        Some(column) if column.is_numeric() && column.ncol() == 1 => column.reals()?,
        None if !subject.cases.is_glm() => fit.require("fitted.values")?.reals()?,
        _ => return Ok([NA_REAL; 2]),
    };
    let centre = if model.x.has_intercept && model.offset.is_none() { mean(&values) } else { 0.0 };
    let squares: Vec<f64> = values.iter().map(|value| (value - centre).powi(2)).collect();
    if subject.cases.is_glm() {
        let x = [model.x.to_vec(), squares].concat();
        let wider =
            Setup::of_fit(subject.r, fit, model)?.fit(&MatrixView::new(&x, model.x.rows, model.x.columns() + 1))?;
        let statistic = (number_in(fit, "deviance")? - wider.deviance).max(0.0) / dispersion_of(&LinearFit::read(fit)?);
        return Ok([statistic, chi_squared_test(statistic, 1.0)]);
    }
    let wider = Regression::of(model)?.and(&squares).fit()?;
    let statistic = wider.t_value(model.x.columns());
    Ok([
        statistic,
        if term.is_some() { Student::new(wider.df).two_sided(statistic) } else { 2.0 * normal_cdf(-statistic.abs()) },
    ])
}

fn residual_panel(subject: &Subject, options: &Options, term: Option<usize>) -> Result {
    let (r, cases, (name, variable)) = (subject.r, &subject.cases, horizontal(subject, term)?);
    let kind = options.text("type").unwrap_or("pearson");
    let y = if matches!(kind, "rstudent" | "rstandard") {
        cases.measure(kind)?
    } else {
        cases.measure_as("residuals", kind)?
    };
    let heading = format!("{} residuals", if kind == "pearson" { "Pearson" } else { kind });
    let options = options.clone().or("xlab", name).or("ylab", heading).or("smooth", cases.is_glm());
    if variable.is_factor() {
        options.parameters_and("xlab ylab main ylim").call(r, "plot", args![variable, y])?;
        return r.call("abline", args!["h" => 0, "lty" => 2]);
    }
    let x = variable.into_reals()?;
    let (cloud, pen) = (Cloud { x: &x, y: &y }, pen(&options.clone().or("col.lines", options.get("col.quad")), 0));
    scatter(r, &options, cloud)?;
    r.call("abline", args!["h" => 0, "lty" => 2])?;
    if options.flag("quadratic", !cases.is_glm()) && y.iter().all(|value| value.is_finite()) {
        let (centre, (low, high)) = (mean(&x), extremes(&x));
        let powers: Vec<f64> =
            [1, 2].into_iter().flat_map(|power| x.iter().map(move |x| (x - centre).powi(power))).collect();
        let (parabola, grid) =
            (Regression::on_constant(y.clone()).and(&powers).fit()?.coefficients, even_grid(low, high, 100));
        let height = |x: &f64| parabola[0] + (x - centre) * (parabola[1] + (x - centre) * parabola[2]);
        Cloud { x: &grid, y: &grid.iter().map(height).collect::<Vec<_>>() }.draw(r, "lines", &pen)?;
    }
    add_smooth(r, &options, &pen.with("lty", 1), cloud, false)?;
    Labels::new(r, feature(&options, "id", false), &cases.labels, &["r"])?.show(r, cloud).map(|_| Value::Null)
}

fn marginal_page(r: &Interp, args: &mut Args) -> Result {
    let subject = Subject::of(r, args)?;
    let mut variables: Vec<(Text, Value)> =
        panels(&subject)?.into_iter().map(|term| horizontal(&subject, term)).collect::<Result<_>>()?;
    if variables.iter().any(|(_, variable)| variable.is_factor()) {
        warn("Interactions and/or factors skipped");
        variables.retain(|(_, variable)| !variable.is_factor());
    }
    let panel =
        |at: usize, options: &Options| marginal_panel(&subject, options, &variables[at].0, &variables[at].1.reals()?);
    subject.page("Marginal Model Plots", variables.len(), &panel).map(|_| Value::Null)
}

fn marginal_panel(subject: &Subject, options: &Options, name: &str, x: &[f64]) -> Result {
    let (r, fitted) = (subject.r, subject.cases.measure("fitted")?);
    let y: Vec<f64> =
        subject.cases.measure_as("residuals", "response")?.iter().zip(&fitted).map(|(a, b)| a + b).collect();
    let options =
        options.clone().or("xlab", name).or("ylab", subject.response_name()).or("col.line", [PALETTE[1], PALETTE[7]]);
    scatter(r, &options, Cloud { x, y: &y })?;
    // The smooths estimate means, so they must not resist outliers.
    let settings = feature(&options, "smooth", true)
        .map(|settings| settings.or("iterations", 1).iter().cloned().collect::<Vec<_>>());
    let smooth = Options::default().with("smooth", settings.map_or(false.into(), |settings| Arg::to_list(&settings)));
    for (at, y) in [&y, &fitted].into_iter().enumerate() {
        let pen = Options::default().with("col", options.item("col.line", at)).with("lty", at + 1);
        add_smooth(r, &smooth, &pen, Cloud { x, y }, options.flag("sd", false))?;
    }
    if options.flag("key", true) {
        let look = args!["lty" => [1.0, 2.0], "lwd" => 2, "col" => options.get("col.line"), "bty" => "n", "horiz" => true, "xpd" => Value::NA];
        r.call(
            "legend",
            args!["bottom", "legend" => ["Data", "Model"], "inset" => [0.0, 0.98]].into_iter().chain(look),
        )?;
    }
    Labels::new(r, feature(&options, "id", false), &subject.cases.labels, &["y"])?
        .show(r, Cloud { x, y: &y })
        .map(|_| Value::Null)
}
