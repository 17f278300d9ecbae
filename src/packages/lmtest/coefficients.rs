//! Tests and intervals for each coefficient, with a covariance matrix of the user's choice.

use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, Student, Tail};
use crate::packages::modelling::{CoefficientTable, Estimated, coefficient_table, interval_table, residual_df};

declare!(
    builtin("coeftest", "x, vcov. = NULL, df = NULL, ..., save = FALSE", coeftest).generic().lacks("save").help(
        "Tests each coefficient, with any covariance matrix.",
        "coeftest(lm(dist ~ speed, cars), vcov. = car::hccm)"
    ),
    builtin("coefci", "x, parm = NULL, level = 0.95, vcov. = NULL, df = NULL, ...", |r, args| intervals(
        r,
        args,
        &tests(r, args)?
    ))
    .generic()
    .help("Wald intervals, with any covariance matrix.", "coefci(lm(dist ~ speed, cars), vcov. = car::hccm)"),
    builtin("confint.coeftest", "object, parm = NULL, level = 0.95, ...", |r, args| intervals(
        r,
        args,
        args.value("object")?
    )),
    builtin("coef.coeftest", "object, ...", |_, args| {
        let table = args.value("object")?;
        Ok(table.subset(&[Value::Missing, 1.into()], true)?.without_attributes().with_names(table.dimnames_at(0)))
    }),
    builtin("nobs.coeftest", "object, ...", |_, args| Ok(args.value("object")?.attr("nobs").into())),
    builtin("logLik.coeftest", "object, ...", |_, args| Ok(args.value("object")?.attr("logLik").into())),
    builtin("df.residual.coeftest", "object, ...", |_, args| {
        Ok(args.value("object")?.attr("df").filter(|df| df.as_real().is_some_and(|df| df > 0.0)).into())
    }),
    builtin("print.coeftest", "x, digits = max(3, getOption(\"digits\") - 2), signif.stars = NULL, ...", |r, args| {
        let (table, stars) = (args.value("x")?, args.optional("signif.stars")?.and_then(Value::as_flag));
        outln!(r, "\n{}:\n", table.attr("method").and_then(Value::as_str).unwrap_or("Test of coefficients"));
        CoefficientTable { stars, ..CoefficientTable::new(args.count("digits")?.clamp(1, 22)) }.print(r, table)?;
        outln!(r, "");
        args.take("x")
    })
    .invisible(),
);

/// By t if there are finite degrees of freedom, which a `glm` has only when the user gives them.
fn tests(r: &Interp, args: &Args) -> Result {
    let fit = args.value("x")?;
    let estimated = Estimated::of(r, fit, args.optional("vcov.")?, args.dots())?;
    let df = match args.optional("df")? {
        Some(df) => df.clone(),
        None if fit.inherits("glm") => f64::INFINITY.into(),
        None => residual_df(r, fit)?.map_or(0.0.into(), |df| (df as i32).into()),
    };
    let finite = df.as_real().filter(|df| df.is_finite() && *df > 0.0);
    let (estimates, errors) = (estimated.completed(&estimated.estimates), estimated.completed(&estimated.errors()));
    let table = coefficient_table(estimated.all_names, &estimates, &errors, finite).with_class("coeftest");
    Ok(table
        .with_attr("method", format!("{} test of coefficients", if finite.is_some() { "t" } else { "z" }))
        .with_attr("df", df))
}

fn coeftest(r: &Interp, args: &mut Args) -> Result {
    let (mut table, fit) = (tests(r, args)?, args.value("x")?);
    for name in ["nobs", "logLik"].into_iter().filter(|_| r.method_for("logLik", fit).is_some()) {
        table.set_attr(name, r.call(name, args![fit])?);
    }
    Ok(table)
}

fn intervals(r: &Interp, args: &Args, table: &Value) -> Result {
    let (level, df) = (args.real("level")?, table.attr("df").and_then(Value::as_real).filter(|df| *df > 0.0));
    let multiple = Student::new(df.unwrap_or(f64::INFINITY)).quantile((1.0 + level) / 2.0, Tail::LOWER);
    let table = table.subset(&[args.optional("parm")?.cloned().unwrap_or(Value::Missing), [1.0, 2.0].into()], false)?;
    let (cells, rows) = (table.reals()?, table.nrow());
    let limit = |sign: f64| (0..rows).map(|row| cells[row] + sign * multiple * cells[rows + row]).collect::<Vec<_>>();
    interval_table(r, table.dimnames_at(0), [limit(-1.0), limit(1.0)].concat(), level)
}
