//! Tests of constant variance: the score test of Cook and Weisberg (1983), and Levene's (Brown and Forsythe 1974).

use crate::eval::prelude::*;
use crate::format::{number, p_values};
use crate::formula::{Frame, ModelMatrix, sides};
use crate::numeric::summation::mean;
use crate::packages::graphics::Options;
use crate::packages::modelling::{AnovaTable, Regression, Request, frame_of_fit, number_in};
use crate::packages::stats::diagnostics::{Cases, frame_on_rows_of};
use crate::packages::stats::linear::{chi_squared_test, f_test};

declare!(
    builtin("ncvTest", "model, var.formula, data = NULL, ...", score_test)
        .help("The score test for an error variance that changes.", "ncvTest(lm(dist ~ speed, cars))"),
    builtin("print.chisqTest", "x, digits = getOption(\"digits\"), ...", print_score_test).invisible(),
    builtin("leveneTest", "y, group, center = stats::median, ..., data = NULL", levene)
        .help("Levene's test that groups have equal variances.", "leveneTest(weight ~ group, PlantGrowth)"),
);
fn score_test(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("model")?;
    if !fit.inherits("lm") || fit.inherits("glm") {
        bail!("requires lm object");
    }
    let cases = Cases::of(r, fit)?;
    let squares: Vec<f64> =
        cases.measure_as("residuals", "pearson")?.iter().map(|residual| residual * residual).collect();
    let variance = mean(&squares);
    let (formula, columns) = match args.given("var.formula") {
        Some(formula) => {
            let x = ModelMatrix::new(r, &frame_on_rows_of(r, fit, formula, args.value("data")?)?, &Value::Null)?;
            (formula.clone(), cases.keep(&x.to_value())?.into_reals()?)
        }
        None => (r.eval_text("~fitted.values", &Env::global())?, cases.measure("fitted")?),
    };
    let constant = Regression::on_constant(squares.iter().map(|square| square / variance).collect());
    let (null, varying) = (constant.fit()?, constant.and(&columns).fit()?);
    let (statistic, df) = ((null.sum_of_squares - varying.sum_of_squares) / 2.0, null.df - varying.df);
    let test = Record::new()
        .with("formula", formula)
        .with("formula.name", "Variance")
        .with("ChiSquare", statistic)
        .with("Df", df);
    Ok(test
        .with("p", chi_squared_test(statistic, df))
        .with("test", "Non-constant Variance Score Test")
        .class("chisqTest"))
}

fn print_score_test(r: &Interp, args: &mut Args) -> Result {
    let (test, digits) = (args.value("x")?, args.count("digits")?.clamp(3, 22));
    let right = sides(test.require("formula")?)?.1.deparsed();
    outln!(
        r,
        "{} \n{} formula: ~ {right} ",
        test.require("test")?.label_at(0),
        test.require("formula.name")?.label_at(0)
    );
    let p_value = p_values(&[number_in(test, "p")?], digits - 2, f64::EPSILON).concat();
    outln!(
        r,
        "Chisquare = {}, Df = {}, p = {p_value}",
        number(number_in(test, "ChiSquare")?, digits),
        number_in(test, "Df")?
    );
    args.take("x")
}

/// The response of a frame, and the cells into which its factors cut the rows.
fn crossed(r: &Interp, frame: &Frame) -> Result<(Value, Value)> {
    let (Some(y), factors) = (frame.response(), &frame.columns[frame.terms.predictors()]) else {
        bail!("the formula has no response: write it as y ~ group");
    };
    if factors.iter().any(Value::is_numeric) {
        bail!("Levene's test is not appropriate with quantitative explanatory variables.");
    } else if !frame.terms.terms.iter().any(|term| term.len() == factors.len()) {
        bail!("Model must be completely crossed formula only.");
    }
    Ok((y.clone(), r.call("interaction", factors.iter().map(Arg::new))?))
}

fn levene(r: &Interp, args: &mut Args) -> Result {
    let given = args.value("y")?;
    let (y, group) = if given.inherits("formula") {
        let mut request = Request::from_args(args)?;
        request.options.data = args.given("data").or(args.given("group")).into();
        crossed(r, &request.frame(r, given)?)?
    } else if given.inherits("lm") {
        crossed(r, &frame_of_fit(r, given)?)?
    } else if !given.is_numeric() {
        bail!("{} is not a numeric variable", args.label("y"));
    } else {
        if !args.value("group")?.is_factor() {
            warn(format!("{} coerced to factor.", args.label("group")));
        }
        (given.clone(), args.value("group")?.clone())
    };
    if y.len() != group.len() {
        bail!("variable lengths differ (found for 'group')");
    }
    let (centre, mut groups) = (args.function("center")?, Vec::new());
    for sample in r.call("split", args![y, group])?.items() {
        let known: Vec<f64> = sample.reals()?.iter().copied().filter(|value| !value.is_nan()).collect();
        if !known.is_empty() {
            let middle = Options::dots(args).apply(r, &centre, args![&known[..]])?.real_or_na();
            groups.push(known.iter().map(|value| (value - middle).abs()).collect::<Vec<f64>>());
        }
    }
    let scatter = |values: &[f64]| {
        let middle = mean(values);
        values.iter().map(|value| (value - middle).powi(2)).sum::<f64>()
    };
    let (all, within) = (groups.concat(), groups.iter().map(|group| scatter(group)).sum::<f64>());
    if groups.len() < 2 {
        bail!("Levene's test needs two or more groups");
    }
    let df = [groups.len() - 1, all.len() - groups.len()];
    let (ratio, p_value) = f_test(scatter(&all) - within, df[0] as f64, within / df[1] as f64, df[1] as f64);
    let mut words = if args.has("center") { args.label("center") } else { "median".into() };
    if !args.dots().is_empty() {
        words += &format!(": {}", args.dots().iter().map(|arg| arg.value.deparsed()).collect::<Vec<_>>().join(", "));
    }
    let table = AnovaTable::new(["group", " "])
        .column("Df", df.into_iter().collect::<Value>())
        .column("F value", [ratio, NA_REAL]);
    Ok(table
        .column("Pr(>F)", [p_value, NA_REAL])
        .finish(format!("Levene's Test for Homogeneity of Variance (center = {words})")))
}
