//! `loglin`.

use std::collections::BTreeSet;

use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::proportional_fitting::{Margin, cycle};

const MOST_DIMENSIONS: usize = 20;

declare!(
    builtin(
        "loglin",
        "table, margin, start = rep(1, length(table)), fit = FALSE, eps = 0.1, iter = 20L, param = FALSE, print = TRUE",
        loglin
    )
    .help("Fits a log-linear model with these margins to a table.", "loglin(HairEyeColor, list(1:2, 3))$lrt")
);

/// The dimensions that a margin names or numbers.
fn dimensions_of(margin: &Value, count: usize, names: Option<&Value>) -> Result<Vec<usize>> {
    let chosen = Value::range(0, count).with_names(names).subset(std::slice::from_ref(margin), false)?;
    let dimensions: Vec<usize> = chosen.integers()?.iter().filter_map(|&at| at.try_into().ok()).collect();
    if BTreeSet::from_iter(&dimensions).len() != margin.len() {
        bail!("'margin' must contain names or numbers corresponding to 'table'");
    }
    Ok(dimensions)
}

/// The sets of dimensions that lie within some margin, the empty one included; lower orders first.
fn implied_terms(margins: &[Vec<usize>], count: usize) -> Vec<Vec<usize>> {
    let masks: Vec<usize> = margins.iter().map(|margin| margin.iter().map(|at| 1_usize << at).sum()).collect();
    let implied = (0..1_usize << count).filter(|&term| term == 0 || masks.iter().any(|mask| term & mask == term));
    let mut terms: Vec<Vec<usize>> =
        implied.map(|term| (0..count).filter(|at| (term >> at) & 1 == 1).collect()).collect();
    terms.sort_by_key(Vec::len);
    terms
}

fn loglin(r: &Interp, args: &mut Args) -> Result {
    let table = r.call("as.array", args![args.value("table")?])?;
    let (counts, extents, mut fit) =
        (table.reals()?, table.dim().unwrap_or_default(), args.reals("start")?.into_owned());
    if fit.len() != counts.len() {
        bail!("'start' and 'table' must be same length");
    } else if counts.is_empty() || !counts.iter().chain(&fit).all(|count| (0.0..f64::INFINITY).contains(count)) {
        bail!("'table' and 'start' must hold counts, none missing or negative");
    } else if extents.len() > MOST_DIMENSIONS {
        bail!("a table may have at most {MOST_DIMENSIONS} dimensions");
    }
    let (names, given) =
        (table.attr("dimnames").and_then(Value::names_value), r.call("as.list", args![args.value("margin")?])?);
    let chosen =
        given.items().iter().map(|margin| dimensions_of(margin, extents.len(), names)).collect::<Result<Vec<_>>>()?;
    let margins: Vec<Margin> = chosen.iter().map(|dimensions| Margin::new(&extents, dimensions)).collect();
    // Without any margins, only the total is fitted.
    let margins = if margins.is_empty() { vec![Margin::new(&extents, &[])] } else { margins };
    let (mut gap, mut iterations, tolerance) = (f64::INFINITY, 0, args.real("eps")?);
    while gap >= tolerance && iterations < args.count("iter")? {
        (gap, iterations) = (cycle(&counts, &margins, &mut fit)?, iterations + 1);
    }
    if gap >= tolerance {
        warn("algorithm did not converge");
    }
    if args.flag("print")? {
        outln!(r, "{iterations} iterations: deviation {} ", number(gap, r.digits()));
    }
    let cells = || counts.iter().zip(&fit);
    let ratio: f64 =
        cells().filter(|&(count, mean)| count * mean > 0.0).map(|(count, mean)| count * (count / mean).ln()).sum();
    let terms = implied_terms(&chosen, extents.len());
    let used: usize = terms.iter().map(|term| term.iter().map(|&at| extents[at] - 1).product::<usize>()).sum();
    let named = |names: &Value| Value::list(chosen.iter().map(|margin| names.select(&margin.clone().into())));
    Ok(Record::new()
        .with("lrt", 2.0 * ratio)
        .with("pearson", cells().map(|(count, mean)| (count - mean).powi(2) / mean).sum::<f64>())
        .with("df", (counts.len() - used) as f64)
        .with("margin", names.map_or(given, named))
        .with_some("fit", args.flag("fit")?.then(|| Value::from(&fit[..]).with_attributes(table.attributes().clone())))
        .with_some("param", args.flag("param")?.then(|| parameters(&table, &fit, &terms)))
        .build())
}

/// The effects of each term on the logarithm of the fit, which sum to zero along each dimension.
fn parameters(table: &Value, fit: &[f64], terms: &[Vec<usize>]) -> Record {
    let (extents, dimnames) = (table.dim().unwrap_or_default(), table.attr("dimnames"));
    let name =
        |&at: &usize| dimnames.and_then(Value::names).map_or((at + 1).to_string(), |names| names[at].to_string());
    let mut rest: Vec<f64> = fit.iter().map(|mean| mean.ln()).collect();
    let effects = |term: &Vec<usize>| {
        let means = Value::from(Margin::new(&extents, term).sweep(&mut rest));
        match term[..] {
            [] => ("(Intercept)".to_owned(), means),
            [only] => (name(&only), means.with_names(table.dimnames_at(only))),
            _ => {
                let array = means.with_dim(&term.iter().map(|&at| extents[at]).collect::<Vec<_>>());
                let labels = dimnames.map(|all| all.select(&term.clone().into()));
                (term.iter().map(name).collect::<Vec<_>>().join("."), array.with_attr("dimnames", labels))
            }
        }
    };
    terms.iter().map(effects).collect()
}
