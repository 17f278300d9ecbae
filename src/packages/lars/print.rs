//! Printing and summarising a path.

use super::fit::mallows;
use crate::eval::prelude::*;
use crate::format::{deparse, deparse_lines, number};
use crate::packages::modelling::{AnovaTable, labelled};

declare!(builtin("print.lars", "x, ...", print));
fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let explained =
        fit.require("R2")?.reals()?.last().map_or(f64::NAN, |share| (share * 1000.0).round_ties_even() / 1000.0);
    outln!(r, "\nCall:\n{}\nR-squared: {} ", deparse(fit.require("call")?), number(explained, r.digits()));
    outln!(r, "Sequence of {} moves:", fit.require("type")?.as_str().unwrap_or_default());
    let (mut moves, mut names) = (Vec::new(), Vec::new());
    for (step, actions) in (1..).zip(fit.require("actions")?.items()) {
        for (index, &column) in actions.integers()?.iter().enumerate() {
            moves.extend([column, step]);
            names.push(actions.names().map_or(Text::from(""), |names| names[index].clone()));
        }
    }
    r.print(&labelled(Value::matrix(moves, 2, names.len()), ["Var", "Step"], names))?;
    args.invisibly(fit)
}

declare!(builtin("summary.lars", "object, sigma2 = NULL, ...", summary));
fn summary(_: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let (squares, df) = (fit.require("RSS")?.reals()?, fit.require("df")?.reals()?);
    let rows = fit.require("Cp")?.attr("n").and_then(Value::as_real).unwrap_or(0.0) as usize;
    let variance = args.optional("sigma2")?.map(|_| args.real("sigma2")).transpose()?;
    let mut headings = vec![format!("LARS/{}", fit.require("type")?.as_str().unwrap_or_default())];
    headings.extend(deparse_lines(fit.require("call")?, 60).iter().map(|line| format!("Call: {line}")));
    let table = AnovaTable::new(Value::from_iter((0..df.len()).map(Text::from)));
    Ok(table
        .column("Df", &df[..])
        .column("Rss", &squares[..])
        .column("Cp", mallows(&squares, &df, rows, variance))
        .finish(headings))
}
