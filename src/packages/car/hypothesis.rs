//! `linearHypothesis`: Wald's test of linear restrictions on the coefficients.

use super::equations::Equations;
use super::sandwich::requested_covariance;
use crate::eval::prelude::*;
use crate::numeric::linalg::Matrix;
use crate::packages::modelling::{AnovaTable, Estimated, formula_text, inverse_form, residual_df};
use crate::packages::stats::linear::{LinearFit, chi_squared_test, f_test};

declare!(
    builtin(
        "linearHypothesis",
        "model, hypothesis.matrix, rhs = NULL, test, vcov. = NULL, white.adjust = FALSE, singular.ok = FALSE, \
         verbose = FALSE, coef., suppress.vcov.msg = FALSE, error.df, ...",
        linear_hypothesis
    )
    .generic()
    .lacks("coef.")
    .help(
        "Tests linear restrictions on coefficients.",
        "linearHypothesis(lm(mpg ~ wt + qsec, mtcars), \"wt = -5 * qsec\")"
    ),
    builtin("lht", "model, ...", |r, args| r.call("linearHypothesis", args.supplied()))
        .help("Short for linearHypothesis.", "lht(lm(dist ~ speed, cars), \"speed = 4\")"),
    builtin("matchCoefs", "model, pattern, ...", |r, args| {
        let names = Estimated::of(r, args.value("model")?, None, &[])?.all_names;
        r.call("grep", args![args.value("pattern")?, names, "value" => true])
    })
    .help("The names of the coefficients that match a pattern.", "matchCoefs(lm(mpg ~ wt * hp, mtcars), \":\")"),
);
fn linear_hypothesis(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let fit = args.value("model")?;
    let supplied = requested_covariance(r, args, fit)?;
    let mut estimated = Estimated::of(r, fit, supplied.as_ref(), &[])?;
    if fit.inherits("multinom") {
        estimated.names = estimated.names.iter().map(|name| name.replacen(':', ".", 1).into()).collect();
    }
    if estimated.is_aliased() && !args.flag("singular.ok")? {
        bail!("there are aliased coefficients in the model.");
    }
    let equations = Equations::new(args.value("hypothesis.matrix")?, args.optional("rhs")?, &estimated.names)?;
    let (mut values, covariance) = estimated.combined(&equations.weights);
    values.iter_mut().zip(&equations.targets).for_each(|(value, target)| *value -= target);
    if args.flag("verbose")? {
        show_working(r, args, &equations, &estimated.names, (&values, &covariance))?;
    }
    let (statistic, count) = (inverse_form(&values, &covariance)?[(0, 0)], values.len() as f64);
    let is_least_squares = fit.inherits("lm") && !fit.inherits("glm");
    let test = args.choice_of("test", if is_least_squares { &["F", "Chisq"] } else { &["Chisq", "F"] })?;
    let df = if args.has("error.df") { Some(args.real("error.df")?) } else { residual_df(r, fit)? };
    let mut table = AnovaTable::numbered(2);
    if let Some(df) = df {
        table = table.column("Res.Df", [df + count, df]);
    }
    table = if is_least_squares && supplied.is_none() && !fit.inherits("rlm") {
        let own = LinearFit::read_single(fit)?;
        let (residual, gain) = (own.sum_of_squares(), statistic * own.sum_of_squares() / own.df);
        table
            .column("RSS", [residual + gain, residual])
            .column("Df", [NA_REAL, count])
            .column("Sum of Sq", [NA_REAL, gain])
    } else {
        table.column("Df", [NA_REAL, count])
    };
    table = match df.filter(|_| test == "F") {
        Some(df) => {
            let (ratio, p_value) = f_test(statistic, count, 1.0, df);
            table.column("F", [NA_REAL, ratio]).column("Pr(>F)", [NA_REAL, p_value])
        }
        None => table
            .column("Chisq", [NA_REAL, statistic])
            .column("Pr(>Chisq)", [NA_REAL, chi_squared_test(statistic, count)]),
    };
    let mut heading = vec!["\nLinear hypothesis test:".to_string()];
    heading.extend(equations.written(&estimated.names));
    let is_noted = supplied.is_some() && !args.flag("suppress.vcov.msg")?;
    let note = if is_noted { "\nNote: Coefficient covariance matrix supplied.\n" } else { "" };
    heading.extend([
        String::new(),
        format!("Model 1: restricted model\nModel 2: {}", formula_text(r, fit)?),
        note.into(),
    ]);
    let (labels, rows) = (&equations.labels, values.len());
    let value = Value::matrix(values, rows, 1).with_dimnames(labels, Value::Null);
    Ok(table
        .finish(heading)
        .with_attr("value", value)
        .with_attr("vcov", Value::from(covariance).with_dimnames(labels, labels)))
}

fn show_working(
    r: &Interp,
    args: &Args,
    equations: &Equations,
    names: &[Text],
    combined: (&[f64], &Matrix),
) -> Result<()> {
    let (given, labels, is_single) = (args.value("hypothesis.matrix")?, &equations.labels, combined.0.len() == 1);
    let (mut weights, mut targets) = (Value::from(&equations.weights), Value::from(&equations.targets[..]));
    if given.is_text() {
        weights = weights.with_dimnames(labels, names);
        targets = targets.with_names(is_single.then_some("*rhs*"));
    }
    outln!(r, "\nHypothesis matrix:");
    r.print(if given.is_matrix() { given } else { &weights })?;
    outln!(r, "\nRight-hand-side vector:");
    r.print(args.optional("rhs")?.unwrap_or(&targets))?;
    outln!(r, "\nEstimated linear function (hypothesis.matrix %*% coef - rhs)");
    r.print(&Value::from(combined.0).with_names(labels))?;
    if is_single {
        outln!(r, "\n\nEstimated variance of linear function");
        r.print(&combined.1[(0, 0)].into())?;
    } else {
        outln!(r, "\n\nEstimated variance/covariance matrix for linear function");
        r.print(&Value::from(combined.1).with_dimnames(labels, labels))?;
    }
    outln!(r, "");
    Ok(())
}
