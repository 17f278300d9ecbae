//! The summary of a contingency table: Pearson's test that all its factors are independent.

use crate::eval::prelude::*;
use crate::format::{number, p_values};
use crate::packages::base::frames::grid_positions;

declare!(
    builtin("summary.table", "object, ...", summary),
    builtin("print.summary.table", "x, digits = max(1L, getOption(\"digits\") - 3L), ...", print).invisible(),
);

fn summary(r: &Interp, args: &mut Args) -> Result {
    let table = args.value("object")?;
    let (dim, counts) = (table.dim().unwrap_or_default(), table.reals()?);
    let total: f64 = counts.iter().sum();
    let cases = Value::from(total).coerce(table.type_of().max(Type::Integer))?;
    let record = Record::new().with("n.vars", dim.len()).with("n.cases", cases);
    if dim.len() < 2 {
        return Ok(record.class("summary.table"));
    }
    let mut expected = vec![total; counts.len()];
    for (along, &extent) in grid_positions(&dim)?.iter().zip(&dim) {
        let mut margin = vec![0.0; extent];
        along.iter().zip(counts.iter()).for_each(|(level, count)| margin[level] += count);
        along.iter().zip(&mut expected).for_each(|(level, expected)| *expected *= margin[level] / total);
    }
    let statistic: f64 =
        counts.iter().zip(&expected).map(|(count, expected)| (count - expected).powi(2) / expected).sum();
    let freedom = counts.len() as f64 - 1.0 - dim.iter().map(|&extent| extent as f64 - 1.0).sum::<f64>();
    Ok(record
        .with("statistic", statistic)
        .with("parameter", freedom)
        .with("approx.ok", expected.iter().all(|&expected| expected >= 5.0))
        .with("p.value", r.call("pchisq", args![statistic, freedom, "lower.tail" => false])?)
        .with("call", table.attr("call"))
        .class("summary.table"))
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let (x, digits) = (args.value("x")?, args.count("digits")?);
    let figure = |name: &str| x.require(name).map(|value| value.real_or_na());
    if let Some(call) = x.field("call") {
        out!(r, "Call: ");
        r.call("print", args![call])?;
    }
    outln!(r, "Number of cases in table: {} ", number(figure("n.cases")?, 7));
    outln!(r, "Number of factors: {} ", figure("n.vars")?);
    if x.field("statistic").is_some() {
        let statistic = figure("statistic")?;
        let statistic = number(
            crate::numeric::rounding::round(statistic, (digits as f64 - statistic.log10()).max(0.0)),
            r.digits(),
        );
        let p = &p_values(&[figure("p.value")?], digits, 0.0)[0];
        outln!(r, "Test for independence of all factors:");
        outln!(r, "\tChisq = {statistic}, df = {}, p-value = {p}", figure("parameter")?);
        if x.field("approx.ok").is_some_and(Value::is_false) {
            outln!(r, "\tChi-squared approximation may be incorrect");
        }
    }
    args.take("x")
}
