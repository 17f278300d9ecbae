//! Powers of predictors, by the constructed variables `x log x` of Box and Tidwell (1962).

use crate::eval::prelude::*;
use crate::format::{number, p_values};
use crate::formula::{environment_of, make_formula, sides};
use crate::numeric::distributions::Student;
use crate::packages::modelling::{AnovaTable, CoefficientTable, Model, Regression, Request, number_in};
use crate::packages::stats::linear::f_test;

declare!(
    builtin("boxTidwell", "y, x1, x2 = NULL, max.iter = 25, tol = 0.001, verbose = FALSE, ...", |r, args| {
        let (x, others) = (
            r.call("as.matrix", args![args.value("x1")?])?,
            r.call("as.matrix", args![args.optional("x2")?.unwrap_or(&0.into())])?,
        );
        let mut rest = Regression::on_constant(args.reals("y")?.to_vec());
        if args.optional("x2")?.is_some() {
            rest = rest.and(&others.reals()?);
        }
        estimate(args, &x.reals()?, x.dimnames_at(1).into(), &rest)
    })
    .generic()
    .lacks("verbose")
    .help("Estimates powers for predictors.", "boxTidwell(mpg ~ wt + hp, data = mtcars)"),
    builtin(
        "boxTidwell.formula",
        "formula, other.x = NULL, data = NULL, subset, na.action, verbose = FALSE, tol = 0.001, max.iter = 25, ...",
        from_formula
    )
    .lazy("subset")
    .lacks("verbose"),
    builtin("print.boxTidwell", "x, digits = getOption(\"digits\") - 2, ...", print).invisible(),
);
fn from_formula(r: &Interp, args: &mut Args) -> Result {
    let formula = args.value("formula")?;
    let (response, mut right) = sides(formula).map(|(response, right)| (response, right.clone()))?;
    if let Some(others) = args.optional("other.x")? {
        right = Value::call("+", [right, sides(others)?.1.clone()]);
    }
    let model = Model::new(r, &make_formula(response, right, &environment_of(formula)), Request::from_args(args)?)?;
    let (powered, labels) =
        (crate::formula::Terms::of(formula, args.value("data")?)?.labels(), model.frame.terms.labels());
    let is_powered =
        |at: &usize| model.x.assign[*at].checked_sub(1).is_some_and(|term| powered.contains(&labels[term]));
    let (columns, whole) = ((0..model.x.columns()).filter(is_powered).collect::<Vec<_>>(), Regression::of(&model)?);
    let x: Vec<f64> = columns.iter().flat_map(|&at| whole.column(at)).copied().collect();
    estimate(args, &x, model.x.names.select(&columns.clone().into()), &whole.without(&columns))
}

fn estimate(args: &Args, x: &[f64], names: Value, rest: &Regression) -> Result {
    if x.is_empty() || x.iter().any(|&value| value <= 0.0) {
        bail!("the variables to be transformed must have only positive values");
    }
    let (rows, first) = (rest.y.len().max(1), rest.columns());
    let (count, tolerance) = (x.len() / rows, args.real("tol")?);
    // The fits without and with the constructed variables, and the powers that they suggest.
    let step = |powers: &[f64]| -> Result<_> {
        let powered: Vec<f64> =
            x.chunks(rows).zip(powers).flat_map(|(x, &power)| x.iter().map(move |x| x.powf(power))).collect();
        let plain = rest.clone().and(&powered);
        let (short, long) = (plain.fit()?, plain.and(&powered.iter().map(|x| x * x.ln()).collect::<Vec<_>>()).fit()?);
        let next =
            |at: usize| powers[at] * (1.0 + long.coefficients[first + count + at] / short.coefficients[first + at]);
        Ok(((0..count).map(next).collect::<Vec<f64>>(), short, long))
    };
    let (mut powers, short, long) = step(&vec![1.0; count])?;
    let mut iterations = 0.0;
    loop {
        iterations += 1.0;
        let next = step(&powers)?.0;
        let last = std::mem::replace(&mut powers, next);
        if powers.iter().zip(last).all(|(power, last)| ((power - last) / (power + tolerance)).abs() <= tolerance) {
            break;
        } else if iterations > args.real("max.iter")?.min(1e4) {
            warn("maximum iterations exceeded");
            break;
        }
    }
    let scores: Vec<f64> = (0..count).map(|at| long.t_value(first + count + at)).collect();
    let p_values = scores.iter().map(|&score| Student::new(long.df).two_sided(score)).collect();
    let table = Value::matrix([powers, scores, p_values].concat(), count, 3).with_dimnames(
        if count == 1 { "".into() } else { names },
        ["MLE of lambda", "Score Statistic (t)", "Pr(>|t|)"],
    );
    let (ratio, p_value) = f_test(short.sum_of_squares - long.sum_of_squares, count as f64, long.variance(), long.df);
    let joint = AnovaTable::numbered(2).column("Res.Df", [short.df, long.df]).column("Df", [NA_REAL, count as f64]);
    let joint = joint.column("F", [NA_REAL, ratio]).column("Pr(>F)", [NA_REAL, p_value]).finish(Value::Null);
    Ok(Record::new()
        .with("result", table)
        .with("iterations", iterations)
        .with_some("F", (count > 1).then_some(joint))
        .class("boxTidwell"))
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("x")?, args.count("digits")?.clamp(2, 22));
    CoefficientTable { has_p_values: Some(true), ..CoefficientTable::new(digits) }.print(r, fit.require("result")?)?;
    outln!(r, "\niterations =  {} ", number_in(fit, "iterations")?);
    if let Some(joint) = fit.field("F") {
        let last = |name: &str| -> Result<f64> { Ok(joint.require(name)?.reals()?.last().copied().unwrap_or(NA_REAL)) };
        let (ratio, p_value) =
            (number(last("F")?, digits), p_values(&[last("Pr(>F)")?], digits - 1, f64::EPSILON).concat());
        outln!(r, "\nScore test for null hypothesis that all lambdas = 1:");
        outln!(r, "F = {ratio}, df = {} and {}, Pr(>F) = {p_value}\n", last("Df")?, last("Res.Df")?);
    }
    args.take("x")
}
