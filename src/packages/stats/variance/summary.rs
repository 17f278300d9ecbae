//! How an `aov` fit prints, and its table of F tests.

use crate::eval::prelude::*;
use crate::format::{deparse, numbers, plural};
use crate::numeric::rounding::zap_small;
use crate::packages::modelling::*;
use crate::packages::stats::linear::{LinearFit, TermSum, term_sums, variance_table};

declare!(
    builtin("print.aov", "x, intercept = FALSE, tol = sqrt(.Machine$double.eps), ...", print_fit).invisible(),
    builtin("print.aovlist", "x, ...", print_strata).invisible(),
    builtin(
        "summary.aov",
        "object, intercept = FALSE, split, expand.split = TRUE, keep.zero.df = TRUE, ...",
        summarise
    )
    .lacks("keep.zero.df"),
    builtin("summary.aovlist", "object, ...", |r, args| {
        let strata = args.value("object")?.named_items().filter(|(name, _)| *name != "(Intercept)");
        let summarise = |fit: &Value| r.call("summary", [Arg::new(fit)].into_iter().chain(args.dots().iter().cloned()));
        let summaries = strata.map(|(name, fit)| Ok((format!("Error: {name}"), summarise(fit)?)));
        Ok(summaries.collect::<Result<Record>>()?.class("summary.aovlist"))
    }),
    builtin(
        "print.summary.aov",
        "x, digits = max(3L, getOption(\"digits\") - 3L), signif.stars = getOption(\"show.signif.stars\"), ...",
        print_summary
    )
    .invisible(),
    builtin("print.summary.aovlist", "x, ...", |r, args| {
        for (name, summary) in args.value("x")?.named_items() {
            outln!(r, "\n{name}");
            r.call("print", [Arg::new(summary)].into_iter().chain(args.dots().iter().cloned()))?;
        }
        args.take("x")
    })
    .invisible(),
);

fn print_fit(r: &Interp, args: &mut Args) -> Result {
    let (fit, with_intercept) = (LinearFit::read(args.value("x")?)?, args.flag("intercept")?);
    if let Some(call) = fit.value.field("call") {
        outln!(r, "Call:\n   {}\n", deparse(call));
    } else {
        r.write("\n");
    }
    let terms: Vec<TermSum> = term_sums(&fit)?.into_iter().filter(|term| with_intercept || term.index > 0).collect();
    let (count, residual) = (fit.responses(), (fit.df > 0.0).then(|| TermSum::of_residuals(&fit)));
    let columns: Vec<&TermSum> = terms.iter().chain(&residual).collect();
    let sums: Vec<f64> = columns.iter().flat_map(|term| term.products.iter().step_by(count + 1)).copied().collect();
    let sums = zap_small(&sums, r.digits() as f64);
    let sums =
        if terms.is_empty() { sums.iter().map(|&sum| shown(r, sum)).collect() } else { numbers(&sums, r.digits()) };
    let cells: Value =
        sums.chunks(count).zip(&columns).flat_map(|(sums, term)| [sums, &[term.df.to_string()]].concat()).collect();
    let mut row_names = if count == 1 { vec!["Sum of Squares".into()] } else { fit.response_names("resp ") };
    row_names.push("Deg. of Freedom".into());
    let labels: Value = columns.iter().map(|term| term.label.clone()).collect();
    outln!(r, "Terms:");
    print_cells(r, cells.with_dim(&[count + 1, columns.len()]).with_dimnames(row_names, labels), true)?;
    r.write("\n");
    if residual.is_some() {
        let errors: Vec<String> =
            (0..count).map(|at| shown(r, (fit.residual_product(at, at) / fit.df).sqrt())).collect();
        outln!(r, "Residual standard error{}: {}", plural(count), errors.join(" "));
    }
    if !terms.is_empty() {
        print_estimability(r, &fit, args.real("tol")?)?;
    }
    print_omitted(r, fit.value.field("na.action"));
    args.take("x")
}

/// Effects are balanced if their columns are orthogonal.
fn print_estimability(r: &Interp, fit: &LinearFit, tolerance: f64) -> Result<()> {
    if fit.rank < fit.columns {
        outln!(r, "{} out of {} effects not estimable", fit.columns - fit.rank, fit.columns);
    }
    let triangle = fit.triangle()?;
    let diagonal: f64 = (0..fit.rank).map(|at| triangle.column(at)[at].abs()).sum();
    let above: f64 = (0..fit.rank).flat_map(|at| &triangle.column(at)[..at]).map(|entry| entry.abs()).sum();
    outln!(r, "Estimated effects {}", if above > tolerance * diagonal { "may be unbalanced" } else { "are balanced" });
    Ok(())
}

fn print_omitted(r: &Interp, omitted: Option<&Value>) {
    if let Some(message) = omitted.map(describe_missing).filter(|message| !message.is_empty()) {
        outln!(r, "{message}");
    }
}

fn print_strata(r: &Interp, args: &mut Args) -> Result {
    let strata = args.value("x")?;
    print_call(r, "\nCall:", strata.attr("call").unwrap_or(&Value::Null));
    match strata.field("(Intercept)").and_then(|fit| fit.field("coefficients")) {
        Some(means) if means.is_matrix() => {
            outln!(r, "\nGrand Means:");
            print_numbers(r, &means.subset(&[1.into(), Value::Missing], true)?, r.digits(), 1)?;
        }
        Some(mean) => outln!(r, "\nGrand Mean: {}", shown(r, mean.real_or_na())),
        None => {}
    }
    for (number, (name, fit)) in (1..).zip(strata.named_items().filter(|(name, _)| *name != "(Intercept)")) {
        outln!(r, "\nStratum {number}: {name}");
        r.print(fit)?;
    }
    args.take("x")
}

fn summarise(_: &Interp, args: &mut Args) -> Result {
    let (fit, with_intercept) = (LinearFit::read(args.value("object")?)?, args.flag("intercept")?);
    let mut terms = term_sums(&fit)?;
    if let Some(split) = args.optional("split")? {
        terms = super::split::with_parts(&fit, terms, split, args.flag("expand.split")?)?;
    }
    terms.extend((fit.df > 0.0).then(|| TermSum::of_residuals(&fit)));
    let width = terms.iter().map(|term| crate::format::width(&term.label)).max().unwrap_or(0);
    terms.retain(|term| with_intercept || term.index > 0);
    terms.iter_mut().for_each(|term| term.label = format!("{:width$}", term.label).into());
    let table = |response: usize| {
        let mut table = variance_table(&terms, response * (fit.responses() + 1), fit.df > 0.0).finish(Value::Null);
        table.assign_field("Df", table.dollar("Df")?.coerce(Type::Real)?).map(|()| table)
    };
    let tables = Value::from((0..fit.responses()).map(table).collect::<Result<Vec<_>>>()?);
    let names = (fit.responses() > 1)
        .then(|| fit.response_names("").iter().map(|name| format!(" Response {name}")).collect::<Value>());
    Ok(tables
        .with_names(names)
        .with_class(["summary.aov", "listof"])
        .with_attr("na.action", fit.value.field("na.action")))
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let summary = args.value("x")?;
    if let [table] = summary.items() {
        let stars = args.given("signif.stars").and_then(Value::as_flag);
        print_anova(r, table, CoefficientTable { stars, ..CoefficientTable::new(digits_of(r, args)?) })?;
    } else {
        r.call("print.listof", args.supplied())?;
    }
    print_omitted(r, summary.attr("na.action"));
    args.take("x")
}
