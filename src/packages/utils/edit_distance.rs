//! `adist`: Levenshtein's distance between strings.

use crate::eval::prelude::*;
use crate::numeric::check_interrupt;

declare!(
    builtin(
        "adist",
        "x, y = NULL, costs = NULL, counts = FALSE, fixed = TRUE, partial = !fixed, ignore.case = FALSE",
        distances
    )
    .lacks("costs counts fixed partial")
    .help(
        "How many characters must be added, dropped or changed to turn each x into each y.",
        "adist('lasso', 'loess')"
    )
);
fn distances(_: &Interp, args: &mut Args) -> Result {
    let (x, ignores_case) = (args.value("x")?, args.flag("ignore.case")?);
    let y = args.optional("y")?.unwrap_or(x);
    let letters = |text: &Text| {
        text.get().map(|text| if ignores_case { text.to_lowercase() } else { text.into() }.chars().collect())
    };
    let spelt = |side: &Value| Ok::<Vec<Option<Vec<char>>>, Error>(side.texts()?.iter().map(letters).collect());
    let (rows, columns) = (spelt(x)?, spelt(y)?);
    let mut cells = Vec::with_capacity(check_length::<f64>(rows.len() as f64 * columns.len() as f64)?);
    for to in &columns {
        check_interrupt()?;
        cells.extend(rows.iter().map(|from| from.as_ref().zip(to.as_ref()).map_or(NA_REAL, |(a, b)| edits(a, b))));
    }
    Ok(Value::matrix(cells, rows.len(), columns.len()).with_dimnames(x.names_value(), y.names_value()))
}

fn edits(from: &[char], to: &[char]) -> f64 {
    // From the part of `from` read so far to each beginning of `to`.
    let mut costs: Vec<usize> = (0..=to.len()).collect();
    for old in from {
        let mut diagonal = costs[0];
        costs[0] += 1;
        for (at, new) in to.iter().enumerate() {
            let best = (diagonal + usize::from(old != new)).min(costs[at].min(costs[at + 1]) + 1);
            diagonal = std::mem::replace(&mut costs[at + 1], best);
        }
    }
    costs[to.len()] as f64
}
