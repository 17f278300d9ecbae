//! The table that `boot.ci` prints.

use crate::eval::prelude::*;
use crate::format::number;
use crate::packages::modelling::{number_in, print_call};

/// Each kind's component, column heading and name.
const KINDS: [(&str, &str, &str); 5] = [
    ("normal", "      Normal        ", "Normal"),
    ("basic", "      Basic         ", "Basic"),
    ("student", "    Studentized     ", "Studentized"),
    ("percent", "     Percentile     ", "Percentile"),
    ("bca", "       BCa          ", "BCa"),
];

struct Column {
    heading: &'static str,
    name: &'static str,
    levels: Vec<f64>,
    ranks: Vec<f64>,
    /// The lower ones, and then the upper.
    limits: Vec<f64>,
}

declare!(builtin("print.bootci", "x, hinv = NULL, ...", print).invisible());
fn print(r: &Interp, args: &mut Args) -> Result {
    let (result, mut columns) = (args.value("x")?, Vec::new());
    for (component, heading, name) in KINDS {
        let Some(table) = result.field(component).filter(|table| table.ncol() >= 3) else { continue };
        let (cells, rows) = (table.reals()?, table.nrow());
        let (leading, limits) = cells.split_at(cells.len() - 2 * rows);
        let limits = args
            .optional("hinv")?
            .map_or(Ok(limits.to_vec()), |inverse| r.apply(inverse, args![limits])?.into_reals())?;
        columns.push(Column {
            heading,
            name,
            levels: leading[..rows].to_vec(),
            ranks: leading[rows..].to_vec(),
            limits,
        });
    }
    let (count, call) = (number_in(result, "R")?, result.require("call")?);
    outln!(r, "BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS\nBased on {count} bootstrap replicates\n");
    print_call(r, "CALL : ", call);
    r.write("\nIntervals : ");
    let all = columns.iter().flat_map(|column| &column.limits);
    let whole_digits = number_in(result, "t0")?.abs().log10().ceil().max(0.0);
    let decimals = (4.0 - whole_digits).max(0.0) as usize;
    let width = all
        .map(|limit| format!("{limit:.decimals$}").len())
        .fold(if decimals >= 3 { decimals + 3 } else { 0 }, usize::max);
    for line in columns.chunks(if columns.len() == 4 { 2 } else { 3 }) {
        outln!(r, "\nLevel{}", String::from_iter(line.iter().map(|column| column.heading)));
        for (at, level) in line[0].levels.iter().enumerate() {
            out!(r, "{}%", number(100.0 * level, 15));
            for column in line {
                let [lower, upper] =
                    [at, at + column.levels.len()].map(|at| column.limits.get(at).copied().unwrap_or(f64::NAN));
                out!(r, "   ({lower:width$.decimals$}, {upper:width$.decimals$} )");
            }
            r.write(if at + 1 < line[0].levels.len() { "   \n" } else { "  \n" });
        }
    }
    let mentions = |name: &str| call.as_call().is_some_and(|call| call.arg(name).is_some());
    r.write(match (mentions("h"), mentions("hinv") || args.optional("hinv")?.is_some()) {
        (false, false) => "Calculations and Intervals on Original Scale\n",
        (true, false) => "Calculations and Intervals on  Transformed Scale\n",
        (true, true) => "Calculations on Transformed Scale;  Intervals on Original Scale\n",
        (false, true) => "Calculations on Original Scale but Intervals Transformed\n",
    });
    for Column { name, ranks, .. } in &columns {
        let reaches = |depth: f64| ranks.iter().any(|&rank| rank <= depth || rank >= count + 1.0 - depth);
        if reaches(1.0) {
            outln!(r, "Warning : {name} Intervals used Extreme Quantiles");
        }
        if reaches(10.0) {
            outln!(
                r,
                "Some {} intervals may be unstable",
                if *name == "BCa" { name.to_string() } else { name.to_lowercase() }
            );
        }
    }
    args.take("x")
}
