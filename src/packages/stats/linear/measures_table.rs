//! `influence.measures`: all the deletion diagnostics in one table, with the rows that stand out marked.

use super::deletion::{Deletion, Row};
use crate::eval::prelude::*;
use crate::format::{deparse, numbers};
use crate::numeric::distributions::{Distribution, FisherF};
use crate::numeric::rounding::round;
use crate::packages::modelling::{digits_of, print_cells};
use crate::value::is_na_real;

declare!(
    builtin("influence.measures", "model, infl", measures)
        .help("The deletion diagnostics of each row of a fit.", "summary(influence.measures(lm(dist ~ speed, cars)))"),
    builtin("print.infl", "x, digits = max(3L, getOption(\"digits\") - 4L), ...", print_measures).invisible(),
    builtin("summary.infl", "object, digits = max(2L, getOption(\"digits\") - 5L), ...", summarise).invisible(),
);

fn measures(r: &Interp, args: &mut Args) -> Result {
    let deletion = Deletion::new(r, args, true)?;
    let (changes, leverages) = (deletion.scaled_changes()?, deletion.part("hat")?.reals()?);
    let (rank, rows) = (deletion.fit.rank as f64, leverages.iter().filter(|&&leverage| leverage > 0.0).count() as f64);
    if rows <= rank {
        bail!("too few cases i with h_ii > 0), n < k");
    }
    let cooks = FisherF { df1: rank, df2: rows - rank };
    let (mut values, mut flags) = (Vec::new(), Vec::new());
    let mut add = |column: &[f64], stands_out: &dyn Fn(f64) -> bool| {
        values.extend_from_slice(column);
        flags.extend(column.iter().map(|&value| if value.is_nan() { NA_LOGICAL } else { stands_out(value).into() }));
    };
    add(&changes.reals()?, &|change| change.abs() > 1.0);
    add(&deletion.map(&Row::change_in_fit)?.reals()?, &|change| change.abs() > 3.0 * (rank / (rows - rank)).sqrt());
    // A row that was excluded changes nothing.
    let ratios = deletion
        .covariance_ratios()?
        .into_reals()?
        .into_iter()
        .map(|ratio| if is_na_real(ratio) { 1.0 } else { ratio });
    add(&ratios.collect::<Vec<_>>(), &|ratio| (1.0 - ratio).abs() > 3.0 * rank / (rows - rank));
    add(&deletion.cooks_distances()?.reals()?, &|distance| cooks.cdf(distance) > 0.5);
    add(&leverages, &|leverage| leverage > 3.0 * rank / rows);
    let names = changes.column_names().unwrap_or_default();
    let names: Value = names.strings().iter().map(|name| if *name == "(Intercept)" { "1_" } else { name }).collect();
    let short = r.call("abbreviate", args![names])?;
    let others = ["dffit", "cov.r", "cook.d", "hat"].map(String::from);
    let names: Value = short.strings().iter().map(|name| format!("dfb.{name}")).chain(others).collect();
    let shaped =
        |cells: Value| cells.with_dim(&[leverages.len(), names.len()]).with_dimnames(changes.row_names(), &names);
    let measures = Record::new().with("infmat", shaped(values.into())).with("is.inf", shaped(Value::logical(flags)));
    Ok(measures.with("call", deletion.fit.value.field("call")).class("infl"))
}

/// For each row, whether any measure stands out.
fn marked_rows(measures: &Value) -> Result<Vec<bool>> {
    let flags = measures.require("is.inf")?;
    let (rows, cells) = (flags.nrow(), flags.logicals()?);
    Ok((0..rows).map(|row| cells[row..].iter().step_by(rows).any(|&flag| flag == 1)).collect())
}

fn heading(measures: &Value) -> Result<String> {
    Ok(format!("\t {} :\n", deparse(&measures.dollar("call")?).replace('\n', " ")))
}

fn print_measures(r: &Interp, args: &mut Args) -> Result {
    let measures = args.value("x")?;
    outln!(r, "Influence measures of\n{}", heading(measures)?);
    let marks: Value = marked_rows(measures)?.into_iter().map(|marked| if marked { "*" } else { " " }).collect();
    let table = r.call("data.frame", args![measures.require("infmat")?, "inf" => marks])?;
    let digits = if args.has("digits") { args.count("digits")? } else { (digits_of(r, args)? - 1).max(3) };
    r.call("print", args![table, "digits" => digits])?;
    args.take("x")
}

fn summarise(r: &Interp, args: &mut Args) -> Result {
    let (measures, digits) = (args.value("object")?, args.count("digits")?);
    outln!(r, "Potentially influential observations of\n{}", heading(measures)?.trim_end_matches('\n'));
    let marked = marked_rows(measures)?;
    let rows = Positions::from((0..marked.len()).filter(|&row| marked[row]).collect::<Vec<_>>());
    if rows.is_empty() {
        outln!(r, "NONE");
        return Ok(Vec::<f64>::new().into());
    }
    let (table, flags) =
        (measures.require("infmat")?.select_rows(&rows), measures.require("is.inf")?.select_rows(&rows));
    let rounded: Vec<f64> = table.reals()?.iter().map(|&value| round(value, digits as f64)).collect();
    let cell = |(text, &flag): (String, &i32)| if flag == 1 { text + "_*" } else { text };
    let cells: Value = numbers(&rounded, r.digits()).into_iter().zip(flags.logicals()?.iter()).map(cell).collect();
    r.write("\n");
    print_cells(r, cells.with_attributes(table.attributes().shape()), false)?;
    Ok(table)
}
