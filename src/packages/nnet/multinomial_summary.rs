//! Printing and inference for multinomial models.

use super::multinomial::{as_coefficients, coefficients, covariance};
use crate::eval::prelude::*;
use crate::format::{deparse, formatted, number};
use crate::numeric::distributions::{Distribution, Gamma, Tail, normal_quantile};
use crate::packages::base::printing::with_first;
use crate::packages::modelling::{labelled, number_in, standard_errors};

fn case_count(fit: &Value) -> Result<f64> {
    Ok(fit.require("weights")?.reals()?.iter().sum())
}

declare!(
    builtin("coef.multinom", "object, ...", |_, args| as_coefficients(
        args.value("object")?,
        &coefficients(args.value("object")?)?
    )),
    builtin("vcov.multinom", "object, ...", |r, args| covariance(r, args.value("object")?)),
    builtin("nobs.multinom", "object, use.fallback = FALSE, ...", |_, args| Ok(
        case_count(args.value("object")?)?.into()
    )),
    builtin("logLik.multinom", "object, ...", |_, args| {
        let fit = args.value("object")?;
        let likelihood = Value::from(-0.5 * number_in(fit, "deviance")?).with_attr("df", number_in(fit, "edf")?);
        Ok(likelihood.with_attr("nobs", case_count(fit)?).with_class("logLik"))
    }),
    builtin("extractAIC.multinom", "fit, scale, k = 2, ...", |_, args| {
        let (fit, penalty) = (args.value("fit")?, args.real("k")?);
        Ok([number_in(fit, "edf")?, number_in(fit, "deviance")? + penalty * number_in(fit, "edf")?].into())
    }),
    builtin("print.multinom", "x, ...", |r, args| {
        let fit = args.value("x")?;
        outln!(r, "Call:\n{}\n\nCoefficients:", deparse(fit.require("call")?));
        r.call("print", with_first(as_coefficients(fit, &coefficients(fit)?)?, args.dots()))?;
        print_deviance(r, fit)?;
        args.invisibly(fit)
    })
);

fn print_deviance(r: &Interp, fit: &Value) -> Result<()> {
    outln!(
        r,
        "\nResidual Deviance: {} \nAIC: {} ",
        number(number_in(fit, "deviance")?, r.digits()),
        number(number_in(fit, "AIC")?, r.digits())
    );
    Ok(())
}

declare!(builtin(
    "summary.multinom",
    "object, correlation = FALSE, digits = getOption(\"digits\"), Wald.ratios = FALSE, ...",
    summary
));
fn summary(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let (estimates, covariance) = (coefficients(fit)?, covariance(r, fit)?);
    let errors = standard_errors(&covariance)?;
    let ratios: Vec<f64> = estimates.iter().zip(&errors).map(|(estimate, error)| estimate / error).collect();
    let record = Record::from_iter(fit.named_items().map(|(name, item)| (name, item.clone())))
        .with("is.binomial", fit.field("lab").is_none())
        .with("digits", args.value("digits")?)
        .with("coefficients", as_coefficients(fit, &estimates)?)
        .with("standard.errors", as_coefficients(fit, &errors)?)
        .with_some("Wald.ratios", args.flag("Wald.ratios")?.then_some(as_coefficients(fit, &ratios)?))
        .with_some("correlation", args.flag("correlation")?.then(|| r.call("cov2cor", args![covariance])).transpose()?);
    Ok(record.class("summary.multinom"))
}

declare!(builtin("print.summary.multinom", "x, digits = x$digits, ...", print_summary));
fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let (summary, digits) = (args.value("x")?, args.count("digits")?.clamp(1, 22));
    outln!(r, "Call:\n{}", deparse(summary.require("call")?));
    let parts = [
        ("coefficients", "Values", "Coefficients"),
        ("standard.errors", "Std. Err.", "Std. Errors"),
        ("Wald.ratios", "Value/SE", "Value/SE (Wald statistics)"),
    ];
    let parts = parts.iter().filter_map(|&(name, column, title)| Some((summary.field(name)?, column, title)));
    if summary.require("is.binomial")?.is_true() {
        r.write("\nCoefficients:\n");
        r.print_with(
            &r.call("cbind", parts.map(|(values, column, _)| Arg::named(column, values)))?,
            &r.style().digits(digits),
        )?;
    } else {
        for (values, _, title) in parts {
            outln!(r, "\n{title}:");
            r.print_with(values, &r.style().digits(digits))?;
        }
    }
    print_deviance(r, summary)?;
    if let Some(correlation) = summary.field("correlation").filter(|matrix| matrix.nrow() > 1) {
        let (size, values) = (correlation.nrow(), correlation.reals()?);
        let below: Vec<usize> = (0..values.len()).filter(|index| index % size > index / size).collect();
        let (texts, mut cells) = (
            formatted(&below.iter().map(|&index| values[index]).collect(), digits),
            vec![Text::from(""); values.len()],
        );
        below.iter().zip(texts.strings()).for_each(|(&index, text)| cells[index] = text.clone());
        let table = Value::from(cells).with_attributes(correlation.attributes().shape());
        r.write("\nCorrelation of Coefficients:\n");
        r.print_with(&table.subset(&[(-1).into(), (-(size as i32)).into()], false)?, &r.style().unquoted())?;
    }
    args.invisibly(summary)
}

declare!(builtin("confint.multinom", "object, parm, level = 0.95, ...", confint));
fn confint(r: &Interp, args: &mut Args) -> Result {
    let (fit, level) = (args.value("object")?, args.real("level")?);
    let (estimates, errors, names) =
        (coefficients(fit)?, standard_errors(&covariance(r, fit)?)?, fit.require("vcoefnames")?);
    let (tails, mut bounds) = ([(1.0 - level) / 2.0, (1.0 + level) / 2.0], Vec::new());
    for (estimates, errors) in estimates.chunks(names.len().max(1)).zip(errors.chunks(names.len().max(1))) {
        bounds.extend(tails.iter().flat_map(|&tail| {
            estimates.iter().zip(errors).map(move |(estimate, error)| estimate + normal_quantile(tail) * error)
        }));
    }
    let headings: Value = tails.iter().map(|tail| format!("{} %", number((1000.0 * tail).round() / 10.0, 7))).collect();
    let (chosen, classes) =
        (args.given("parm").cloned().unwrap_or(Value::Missing), bounds.len() / (2 * names.len().max(1)));
    match fit.field("lab").and_then(|labels| labels.strings().get(1..)) {
        Some(labels) => {
            let table = Value::from(bounds)
                .with_dim(&[names.len(), 2, classes])
                .with_attr("dimnames", [names.clone(), headings, labels.into()]);
            table.subset(&[chosen, Value::Missing, Value::Missing], false)
        }
        None => {
            labelled(Value::matrix(bounds, names.len(), 2), names, headings).subset(&[chosen, Value::Missing], false)
        }
    }
}

declare!(builtin("anova.multinom", "object, ..., test = c(\"Chisq\", \"none\")", anova));
fn anova(_: &Interp, args: &mut Args) -> Result {
    let fits = [args.value("object")?].into_iter().chain(args.dots().iter().map(|arg| &arg.value));
    let (mut rows, mut response, cases) =
        (Vec::new(), String::new(), args.value("object")?.require("fitted.values")?.nrow());
    for fit in fits {
        let fitted = fit.require("fitted.values")?;
        let Some([left, right]) = fit.require("terms")?.call_args("~").filter(|_| fit.inherits("multinom")) else {
            bail!("not all objects are of class \"multinom\"");
        };
        if fitted.nrow() != cases {
            bail!("models were not all fitted to the same size of dataset");
        }
        response = format!("Response: {}", left.value.deparsed());
        rows.push((
            right.value.deparsed(),
            (cases * fitted.ncol().saturating_sub(1).max(1)) as f64 - number_in(fit, "edf")?,
            number_in(fit, "deviance")?,
        ));
    }
    if rows.len() < 2 {
        bail!("anova is not implemented for a single \"multinom\" object");
    }
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    let changes = |change: fn(f64, f64) -> f64| {
        Value::from_iter(
            [NA_REAL]
                .into_iter()
                .chain(rows.windows(2).map(|pair| change(pair[0].1 - pair[1].1, pair[0].2 - pair[1].2))),
        )
    };
    let mut table = Record::new()
        .with("Model", Value::from_iter(rows.iter().map(|row| row.0.as_str())))
        .with("Resid. df", Value::from_iter(rows.iter().map(|row| row.1)))
        .with("Resid. Dev", Value::from_iter(rows.iter().map(|row| row.2)))
        .with(
            "Test",
            Value::from_iter(
                (0..rows.len()).map(|row| if row == 0 { String::new() } else { format!("{row} vs {}", row + 1) }),
            ),
        )
        .with("   Df", changes(|df, _| df))
        .with("LR stat.", changes(|_, ratio| ratio));
    if args.choice("test")? == "Chisq" {
        table.push("Pr(Chi)", changes(|df, ratio| Gamma::chi_squared(df).probability(ratio, Tail::UPPER)));
    }
    let heading = ["Likelihood ratio tests of Multinomial Models\n", &response];
    Ok(table.data_frame().with_class(["Anova", "data.frame"]).with_attr("heading", heading))
}
