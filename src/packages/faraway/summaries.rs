//! Short summaries of fits, and the logit.

use crate::eval::prelude::*;
use crate::packages::modelling::{CoefficientTable, Model, Regression, number_in, training_matrix};
use crate::packages::stats::diagnostics::largest;

declare!(
    builtin("vif", "object", vif)
        .help("The variance inflation factor of each column.", "faraway::vif(lm(mpg ~ wt + hp, mtcars))"),
    builtin("logit", "x", |_, args| {
        if args.reals("x")?.iter().any(|x| *x <= 0.0 || *x >= 1.0) {
            warn("values outside (0, 1) have no logit");
        }
        each(args, |x| if x > 0.0 && x < 1.0 { (x / (1.0 - x)).ln() } else { NA_REAL })
    })
    .help("The log odds.", "faraway::logit(0.9)"),
    builtin("ilogit", "x", |_, args| each(args, |x| 1.0 / (1.0 + (-x).exp())))
        .help("The inverse of the logit.", "ilogit(2)"),
    builtin("sumary", "object, ...", sumary)
        .invisible()
        .help("A short summary of a fit.", "sumary(lm(dist ~ speed, cars))"),
    builtin("maxadjr", "l, best = 3", |r, args| {
        let (search, names) = (args.value("l")?, subset_names(args.value("l")?, ",")?);
        let merits = search.require("adjr2")?.reals()?;
        let lowest = merits.iter().copied().fold(0.0, f64::min);
        let best = Positions::from(largest(
            &merits.iter().map(|merit| merit - lowest).collect::<Vec<_>>(),
            args.count("best")?,
        ));
        r.call("round", args![Value::from(best.gather(&merits)).with_names(best.gather(&names)), 3])
    })
    .help(
        "The subsets with the highest adjusted R-squared.",
        "maxadjr(leaps::leaps(mtcars[2:5], mtcars$mpg, method = \"adjr2\"))"
    ),
);

fn each(args: &Args, function: fn(f64) -> f64) -> Result {
    Ok(args
        .reals("x")?
        .iter()
        .map(|&x| function(x))
        .collect::<Value>()
        .with_attributes(args.value("x")?.attributes().shape()))
}

/// The numbers of the predictors in each subset that `leaps` found.
pub(super) fn subset_names(search: &Value, separator: &str) -> Result<Vec<Text>> {
    let which = search.require("which")?;
    let (flags, rows) = (which.logicals()?, which.nrow());
    let members = |row: usize| {
        (0..which.ncol()).filter(|at| flags[at * rows + row] == 1).map(|at| (at + 1).to_string()).collect::<Vec<_>>()
    };
    Ok((0..rows).map(|row| members(row).join(separator).into()).collect())
}

fn vif(r: &Interp, args: &mut Args) -> Result {
    let object = args.value("object")?;
    let (x, names, weights) = if object.inherits("lm") {
        let model = Model::of_fit(r, object)?;
        let x = model
            .x
            .to_value()
            .subset(&[Value::Missing, if model.x.has_intercept { (-1).into() } else { true.into() }], false)?;
        (x.clone(), x.column_names(), object.field("weights").cloned().map(Value::into_reals).transpose()?)
    } else {
        (training_matrix(r, object, "object")?, object.column_names(), None)
    };
    let constant = Regression { weights, ..Regression::on_constant(vec![0.0; x.nrow()]) };
    let whole = constant.clone().and(&x.reals()?);
    let inflation = |at: usize| {
        let column = whole.column(at);
        Ok(constant.explaining(column).fit()?.sum_of_squares
            / whole.without(&[at]).explaining(column).fit()?.sum_of_squares)
    };
    Ok((1..whole.columns()).map(inflation).collect::<Result<Value>>()?.with_names(names))
}

fn sumary(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    if !fit.inherits("lm") {
        bail!("sumary() is for fits of lm and glm");
    }
    let summary = r.call(if fit.inherits("glm") { "summary.glm" } else { "summary.lm" }, args![fit])?;
    let (table, number) = (summary.require("coefficients")?, |name: &str| number_in(&summary, name));
    let (columns, aliased) = (table.nrow(), fit.require("coefficients")?.len().saturating_sub(table.nrow()));
    if aliased > 0 {
        outln!(r, "\nCoefficients: ({aliased} not defined because of singularities)");
    }
    CoefficientTable { stars: Some(false), ..CoefficientTable::new(r.digits().saturating_sub(2).max(3)) }
        .print(r, table)?;
    let (rows, places) = (number_in(fit, "df.residual")? + columns as f64, r.digits().saturating_sub(2));
    if fit.inherits("glm") {
        outln!(r, "");
        if number("dispersion")? != 1.0 {
            outln!(r, "Dispersion parameter = {:.places$}", number("dispersion")?);
        }
        let (deviance, null) = (number("deviance")?, number("null.deviance")?);
        outln!(
            r,
            "n = {rows} p = {columns}\nDeviance = {deviance:.places$} Null Deviance = {null:.places$} (Difference = {:.places$}) ",
            null - deviance
        );
    } else {
        let share = crate::format::number(crate::numeric::rounding::round(number("r.squared")?, 2.0), 7);
        outln!(r, "\nn = {rows}, p = {columns}, Residual SE = {:.places$}, R-Squared = {share}", number("sigma")?);
    }
    Ok(summary)
}
