//! How a linear model and its summary print.

use super::summary::rows_of_estimates;
use crate::eval::prelude::*;
use crate::format::{c_format, p_values};
use crate::numeric::distributions::{Distribution, FisherF};
use crate::packages::modelling::*;

declare!(
    builtin("print.lm", "x, digits = max(3L, getOption(\"digits\") - 3L), ...", print_fit).invisible(),
    builtin(
        "print.summary.lm",
        "x, digits = max(3L, getOption(\"digits\") - 3L), symbolic.cor = x$symbolic.cor, \
         signif.stars = getOption(\"show.signif.stars\"), signif.legend = signif.stars, ...",
        print_summary
    )
    .invisible(),
);

fn print_fit(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    print_call(r, "\nCall:", &fit.dollar("call")?);
    let coefficients = r.call("coef", args![fit])?;
    if coefficients.is_empty() {
        outln!(r, "\nNo coefficients");
    } else {
        outln!(r, "\nCoefficients:");
        print_numbers(r, &coefficients, digits_of(r, args)?, 2)?;
    }
    r.write("\n");
    args.take("x")
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let (summary, digits) = (args.value("x")?, digits_of(r, args)?);
    let [rank, df, _] = summary.require("df")?.reals()?[..] else { bail!("invalid 'summary.lm' object") };
    print_call(r, "\nCall:", &summary.dollar("call")?);
    let weights = summary.field("weights").unwrap_or(&Value::Null).reals()?;
    outln!(r, "\n{}Residuals:", if weights.iter().any(|&weight| weight != weights[0]) { "Weighted " } else { "" });
    let residuals = summary.require("residuals")?;
    if df > 5.0 {
        r.print_with(&residual_quartiles(&residuals.reals()?, digits), &r.style().digits(digits))?;
    } else if df > 0.0 {
        r.print_with(residuals, &r.style().digits(digits))?;
    } else {
        outln!(r, "ALL {rank} residuals are 0: no residual degrees of freedom!");
    }
    r.write("\n");
    print_estimates(r, summary, args)?;
    let sigma = shown_rounded(r, number_in(summary, "sigma")?, digits);
    outln!(r, "\nResidual standard error: {sigma} on {df} degrees of freedom");
    print_missing(r, summary);
    if let [statistic, df1, df2] = summary.field("fstatistic").unwrap_or(&Value::Null).reals()?[..] {
        let short = |value: f64| c_format(&format!("%{}.{digits}g", digits + 1), value);
        let (plain, adjusted) = (number_in(summary, "r.squared")?, number_in(summary, "adj.r.squared")?);
        outln!(r, "Multiple R-squared:  {},\tAdjusted R-squared:  {} ", short(plain), short(adjusted));
        let p_value = p_values(&[FisherF { df1, df2 }.survival(statistic)], digits, f64::EPSILON).concat();
        outln!(
            r,
            "F-statistic: {} on {} and {} DF,  p-value: {p_value}",
            short(statistic),
            shown(r, df1),
            shown(r, df2)
        );
    }
    print_correlation(r, summary, args)?;
    r.write("\n");
    args.take("x")
}

/// The coefficient table of a summary, with a row of `NA` for each aliased coefficient.
pub fn print_estimates(r: &Interp, summary: &Value, args: &Args) -> Result<()> {
    let (aliased, mut table) = (summary.require("aliased")?, summary.require("coefficients")?.clone());
    match aliased.logicals()?.iter().filter(|&&flag| flag != 0).count() {
        _ if aliased.is_empty() => {
            outln!(r, "No Coefficients");
            return Ok(());
        }
        count if count > 0 && table.is_matrix() && table.nrow() + count == aliased.len() => {
            outln!(r, "Coefficients: ({count} not defined because of singularities)");
            table = table
                .select_rows(&rows_of_estimates(aliased)?)
                .with_dimnames(aliased.names_value(), table.column_names());
        }
        _ => outln!(r, "Coefficients:"),
    }
    let style = CoefficientTable {
        stars: args.given("signif.stars").and_then(Value::as_flag),
        legend: args.given("signif.legend").is_none_or(Value::is_true),
        ..CoefficientTable::new(digits_of(r, args)?)
    };
    style.print(r, &table)
}

/// The correlations below the diagonal, if the summary has any.
pub fn print_correlation(r: &Interp, summary: &Value, args: &Args) -> Result<()> {
    let Some(correlation) = summary.field("correlation").filter(|matrix| matrix.ncol() > 1) else { return Ok(()) };
    outln!(r, "\nCorrelation of Coefficients:");
    if args.given("symbolic.cor").or(summary.field("symbolic.cor")).is_some_and(Value::is_true) {
        return r.print(&r.call("symnum", args![correlation, "abbr.colnames" => Value::Null])?);
    }
    print_lower_triangle(r, &r.call("format", args![r.call("round", args![correlation, 2])?, "nsmall" => 2])?)
}

/// The cells below the diagonal of a square matrix of text.
pub fn print_lower_triangle(r: &Interp, texts: &Value) -> Result<()> {
    let size = texts.ncol().max(1);
    let below = texts
        .strings()
        .iter()
        .enumerate()
        .map(|(at, text)| if at % size > at / size { text.clone() } else { Text::EMPTY });
    let cells = below.collect::<Value>().with_attributes(texts.attributes().shape());
    print_cells(r, cells.select_cells(&[Positions::Span(1..size), Positions::Span(0..size - 1)], false), false)
}
