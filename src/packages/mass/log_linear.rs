//! `loglm`: formulas for `loglin`, and tests of the fit.

use crate::eval::prelude::*;
use crate::format::deparse_line;
use crate::formula::{Terms, make_formula, sum_of};
use crate::numeric::rounding::round;
use crate::packages::modelling::number_in;
use crate::packages::stats::linear::{chi_squared_test, decreases};

declare!(
    builtin(
        "loglm",
        "formula, data, subset, na.action, ..., start, fitted = FALSE, keep.frequencies = fitted, param = TRUE, \
         eps = 1/10, iter = 40, print = FALSE",
        fit
    )
    .lacks("subset na.action start")
    .help("A log-linear model of a table of counts.", "loglm(~ Hair * Eye + Sex, HairEyeColor)"),
    builtin("print.loglm", "x, ...", print_fit).invisible(),
    builtin("coef.loglm", "object, ...", |r, args| complete(r, args)?.dollar("param")),
    builtin("fitted.loglm", "object, ...", |r, args| complete(r, args)?.dollar("fitted")),
    builtin("residuals.loglm", r#"object, type = c("deviance", "pearson", "response"), ..."#, residuals),
    builtin("extractAIC.loglm", "fit, scale, k = 2, ...", |_, args| {
        let fit = args.value("fit")?;
        let size = number_in(fit, "nobs")? - number_in(fit, "df")?;
        Ok([size, number_in(fit, "deviance")? + args.real("k")? * size].into())
    }),
    builtin("anova.loglm", "object, ...", |_, args| {
        let others = args.dots().iter().map(|arg| arg.value.clone());
        let mut fits: Vec<Value> = [args.value("object")?.clone()].into_iter().chain(others).collect();
        let df = |fit: &Value| number_in(fit, "df").unwrap_or(NA_REAL);
        fits.sort_by(|a, b| df(b).total_cmp(&df(a)));
        Ok(if fits.len() == 1 { fits.remove(0) } else { Value::list(fits).with_class("anova.loglm") })
    }),
    builtin("print.anova.loglm", "x, ...", print_comparison).invisible(),
);

/// The right side of a formula, with names in place of the numbers of dimensions, and all of them in place of a dot.
fn with_names(code: &Value, names: &[Text]) -> Value {
    let symbol = |name: &Text| Value::symbol(name);
    match code.as_call() {
        Some(call) => {
            let operands = if call.name() == Some("^") { 1 } else { call.args.len() };
            let renamed = |(at, arg): (usize, &Tagged)| {
                Tagged::unnamed(if at < operands { with_names(&arg.value, names) } else { arg.value.clone() })
            };
            Call::new(call.function.clone(), call.args.iter().enumerate().map(renamed).collect()).into()
        }
        None if code.as_symbol().is_some_and(|name| name == ".") => {
            Value::call("(", [sum_of(names.iter().map(symbol)).unwrap_or_default()])
        }
        None if code.is_numeric() => {
            let named = code.as_real().and_then(|number| names.get((number as usize).checked_sub(1)?));
            named.map_or_else(|| code.clone(), symbol)
        }
        None => code.clone(),
    }
}

/// The table that `data` is, or that the formula's response makes with its other variables.
fn table_of(r: &Interp, args: &Args) -> Result {
    let data: Value = args.optional("data")?.into();
    if data.dim().is_some() && !data.is_data_frame() {
        return Ok(data);
    }
    let terms = Terms::of(args.value("formula")?, &data)?;
    let Some(counts) = terms.response() else { bail!("'data' must be a table, or the formula must name the counts") };
    let classes = sum_of(terms.variables[terms.predictors()].iter().cloned()).unwrap_or_default();
    let tabulate = |counts| r.call("xtabs", args![make_formula(counts, classes.clone(), &terms.env()), &data]);
    if tabulate(None)?.reals()?.contains(&0.0) {
        bail!("some cells have no row, and yhat's loglm() lacks structural zeros: give them counts of 0");
    }
    tabulate(Some(counts))
}

fn fit(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let (formula, table) = (args.value("formula")?, table_of(r, args)?);
    let Some(right) = formula.call_args("~").and_then(<[Tagged]>::last) else { bail!("invalid formula") };
    let given = table.attr("dimnames").and_then(Value::names).unwrap_or_default();
    let name =
        |at: usize| given.get(at).filter(|name| !name.is_empty()).cloned().unwrap_or(format!(".v{}", at + 1).into());
    let names: Vec<Text> = (0..table.dim().map_or(0, |dim| dim.len())).map(name).collect();
    let terms = Terms::of(&make_formula(None, with_names(&right.value, &names), args.caller()), &Value::Null)?;
    let dimension = |&variable: &usize| match names.iter().position(|name| *name == terms.column_name(variable)) {
        Some(at) => Ok(at + 1),
        None => Err(Error::new(format!("the table has no dimension '{}'", terms.column_name(variable)))),
    };
    let is_within =
        |small: &[usize], large: &[usize]| small.len() < large.len() && small.iter().all(|at| large.contains(at));
    let highest = terms.terms.iter().filter(|term| !terms.terms.iter().any(|other| is_within(term, other)));
    let margins = highest.map(|term| Ok(term.iter().map(dimension).collect::<Result<Vec<usize>>>()?.into()));
    let mut given = args![&table, Value::list(margins.collect::<Result<Vec<Value>>>()?), "fit" => args.flag("fitted")?];
    for name in ["param", "eps", "iter", "print"] {
        given.push(Arg::named(name, args.value(name)?));
    }
    let model = r.call("loglin", given)?;
    let parts = model.named_items().map(|(name, part)| (if name == "fit" { "fitted" } else { name }, part.clone()));
    let fit = (parts.collect::<Record>().with("call", args.matched_call()).with("formula", formula))
        .with_some("frequencies", args.flag("keep.frequencies")?.then_some(&table))
        .with("deviance", model.field("lrt"))
        .with("nobs", table.len())
        .with("terms", &terms.value);
    Ok(fit.class("loglm"))
}

/// The fit with all its optional parts, fitted again if it lacks any.
fn complete(r: &Interp, args: &Args) -> Result {
    let fit = args.value("object")?;
    let parts = ["fitted", "frequencies", "param"];
    let Some(call) = fit.require("call")?.as_call().filter(|_| parts.iter().any(|part| fit.field(part).is_none()))
    else {
        return Ok(fit.clone());
    };
    let kept = call.args.iter().filter(|arg| !matches!(arg.label(), "fitted" | "keep.frequencies" | "param")).cloned();
    r.eval(
        &Call::new(call.function.clone(), kept.chain([Tagged::named("fitted", true)]).collect()).into(),
        args.caller(),
    )
}

fn residuals(r: &Interp, args: &mut Args) -> Result {
    let (fit, kind) = (complete(r, args)?, args.choice("type")?);
    let (observed, expected) = (fit.require("frequencies")?.reals()?, fit.require("fitted")?);
    let residual = |(&count, &mean): (&f64, &f64)| match kind {
        _ if mean == 0.0 => 0.0,
        "response" => count - mean,
        "pearson" => (count - mean) / mean.sqrt(),
        _ => {
            let surprise = if count > 0.0 { count * (count / mean).ln() } else { 0.0 };
            (2.0 * (surprise - count + mean)).abs().sqrt().copysign(count - mean)
        }
    };
    Ok(observed
        .iter()
        .zip(expected.reals()?.iter())
        .map(residual)
        .collect::<Value>()
        .with_attributes(expected.attributes().shape())
        .with_attr("class", fit.require("frequencies")?.attr("class")))
}

fn print_fit(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let (statistics, df) = ([number_in(fit, "lrt")?, number_in(fit, "pearson")?], number_in(fit, "df")?);
    let p_values = statistics.map(|statistic| if df > 0.0 { chi_squared_test(statistic, df) } else { 1.0 });
    // R takes the lower tail from one, so that the smallest values show as zero.
    let table = Value::matrix([statistics, [df; 2], p_values.map(|p| 1.0 - (1.0 - p))].concat(), 2, 3);
    outln!(r, "Call:");
    r.print(fit.require("call")?)?;
    outln!(r, "\nStatistics:");
    r.print(&table.with_dimnames(["Likelihood Ratio", "Pearson"], ["X^2", "df", "P(> X^2)"]))?;
    args.take("x")
}

fn print_comparison(r: &Interp, args: &mut Args) -> Result {
    let fits = args.value("x")?.items();
    outln!(r, "LR tests for hierarchical log-linear models\n");
    for (number, fit) in (1..).zip(fits) {
        outln!(r, "Model {number}:\n {} ", deparse_line(fit.require("formula")?));
    }
    let column =
        |name: &str| fits.iter().map(|fit| number_in(fit, name)).chain([Ok(0.0)]).collect::<Result<Vec<f64>>>();
    let (deviances, df) = (column("deviance")?, column("df")?);
    let (falls, df_falls) = (decreases(&deviances), decreases(&df));
    let p_values = falls.iter().zip(&df_falls).map(|(&fall, &df)| round(chi_squared_test(fall, df), 5.0)).collect();
    let rows: Value = (1..=fits.len()).map(|number| format!("Model {number}")).chain(["Saturated".into()]).collect();
    let table = Value::matrix([deviances, df, falls, df_falls, p_values].concat(), rows.len(), 5);
    r.write("\n");
    let table = table.with_dimnames(rows, ["Deviance", "df", "Delta(Dev)", "Delta(df)", "P(> Delta(Dev)"]);
    r.print_with(&table, &r.style().na(""))?;
    args.take("x")
}
