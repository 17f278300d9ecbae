//! `model.tables`: the effects or means of an `aov` fit in each cell of each term.

use crate::eval::prelude::*;
use crate::formula::{Term, Terms};
use crate::numeric::least_squares::DEFAULT_TOLERANCE;
use crate::packages::modelling::{Model, Request, number_in};
use crate::packages::stats::linear::{LinearFit, fit_model};

declare!(
    builtin("model.tables", "x, ...", no_method)
        .generic()
        .help("The effects or means of an aov fit.", "model.tables(aov(yield ~ N * P, npk), 'means')"),
    builtin("model.tables.aov", "x, type = \"effects\", se = FALSE, cterms, ...", |r, args| {
        let fit = LinearFit::read_single(args.value("x")?)?;
        tables(r, args, &fit, &|_| Some(fit.sum_of_squares() / fit.df))
    }),
    builtin("model.tables.aovlist", "x, type = \"effects\", se = FALSE, cterms, ...", tables_of_strata),
);

/// One term's cells. The first factor varies fastest.
pub(super) struct Cells {
    pub label: Text,
    /// The levels of each factor, by name.
    pub levels: Value,
    pub values: Vec<f64>,
    pub counts: Vec<f64>,
}

impl Cells {
    fn shaped(&self, values: &[f64]) -> Value {
        Value::from(values)
            .with_dim(&self.levels.items().iter().map(Value::len).collect::<Vec<_>>())
            .with_attr("dimnames", &self.levels)
    }
}

/// The fitted values split by term, the intercept first: each is the projection on what that term adds.
pub(super) fn projections(fit: &LinearFit, model: &Model) -> Result<Vec<Vec<f64>>> {
    let (qr, effects) = (fit.qr()?, fit.value.require("effects")?.reals()?);
    if qr.rows != model.x.rows || effects.len() != qr.rows || fit.weights.is_some() || fit.columns != model.x.columns()
    {
        bail!("this needs a fit without weights, on the data that it was made with");
    }
    let project = |term: usize| {
        let is_own = |at: usize| at < qr.rank && model.x.assign[qr.pivot[at]] == term;
        let mut own: Vec<f64> = (0..qr.rows).map(|at| if is_own(at) { effects[at] } else { 0.0 }).collect();
        qr.qy(&mut own);
        own
    };
    Ok((0..=model.frame.terms.terms.len()).map(project).collect())
}

/// The grand mean, and the cells of each term that is made of factors. A mean is the term's own effect plus those of
/// its margins.
pub(super) fn cells_of(r: &Interp, fit: &LinearFit, as_means: bool) -> Result<(f64, Vec<Cells>)> {
    let model = Model::of_fit(r, fit.value)?;
    let (terms, projections) = (&model.frame.terms, projections(fit, &model)?);
    let mut all = Vec::new();
    for term in &terms.terms {
        let Some(levels) = term
            .iter()
            .map(|&at| Some((&model.frame.names[at], model.x.levels_of(at)?.clone())))
            .collect::<Option<Record>>()
        else {
            warn(format!("non-factors ignored: {}", terms.label(term)));
            continue;
        };
        let counts_in = |other: &Term| if as_means { other.iter().all(|at| term.contains(at)) } else { other == term };
        let included = [as_means].into_iter().chain(terms.terms.iter().map(counts_in));
        let parts: Vec<&Vec<f64>> =
            projections.iter().zip(included).filter_map(|(part, included)| included.then_some(part)).collect();
        let (cells, count) = cell_numbers(&model, term)?;
        let (mut values, mut counts) = (vec![0.0; count], vec![0.0; count]);
        for (row, &cell) in cells.iter().enumerate() {
            values[cell] += parts.iter().map(|part| part[row]).sum::<f64>();
            counts[cell] += 1.0;
        }
        values
            .iter_mut()
            .zip(&counts)
            .for_each(|(value, &count)| *value = if count > 0.0 { *value / count } else { NA_REAL });
        all.push(Cells { label: terms.label(term), levels: levels.build(), values, counts });
    }
    Ok((crate::numeric::summation::mean(&projections[0]), all))
}

/// The cell of each row, and the number of cells.
fn cell_numbers(model: &Model, term: &Term) -> Result<(Vec<usize>, usize)> {
    let (mut cells, mut stride) = (vec![0; model.x.rows], 1);
    for &at in term {
        let levels = model.x.levels_of(at).unwrap_or(&Value::Null);
        let codes = crate::value::match_values(&model.frame.columns[at].texts()?[..].into(), levels, 1)?;
        let next = check_length::<f64>(stride as f64 * levels.len() as f64)?;
        cells.iter_mut().zip(codes).for_each(|(cell, code)| *cell += stride * (code as usize - 1));
        stride = next;
    }
    Ok((cells, stride))
}

/// Where each term lies within one stratum, its effects are those of the fit without an `Error` term.
fn tables_of_strata(r: &Interp, args: &mut Args) -> Result {
    let strata = args.value("x")?;
    let (Some(call), Some(terms)) = (strata.attr("call"), strata.attr("terms")) else {
        bail!("not a valid \"aovlist\" object")
    };
    let terms = Terms::of(terms, &Value::Null)?;
    let errors: Vec<usize> = terms.calls_of("Error").collect();
    let fixed: Vec<&Term> = terms.terms.iter().filter(|term| !term.iter().any(|at| errors.contains(at))).collect();
    let mut homes: Vec<(Text, (usize, f64))> = Vec::new();
    for (number, stratum) in strata.items().iter().enumerate() {
        let (rank, assign) = (number_in(stratum, "rank")? as usize, Value::from(stratum.field("assign")).into_reals()?);
        let pivot = Value::from(stratum.field("qr").and_then(|qr| qr.field("pivot"))).into_reals()?;
        let squares: f64 = stratum.require("residuals")?.reals()?.iter().map(|residual| residual * residual).sum();
        let home = (number, squares / number_in(stratum, "df.residual")?);
        let present = pivot.iter().take(rank).filter_map(|&at| assign.get((at as usize).wrapping_sub(1)));
        for label in
            present.filter_map(|&term| fixed.get((term as usize).wrapping_sub(1))).map(|term| terms.label(term))
        {
            if homes.iter().any(|(known, (other, _))| *known == label && *other != number) {
                bail!(
                    "yhat gives no tables for '{label}', which is estimated in several strata: the design is unbalanced"
                );
            }
            homes.push((label, home));
        }
    }
    let formula = terms.formula_of(fixed.iter().map(|term| terms.code(term)));
    let model = Model::new(r, &formula, Request::from_call(r, call, &terms.env())?)?;
    let fit = fit_model(r, &model, DEFAULT_TOLERANCE, true)?;
    tables(r, args, &LinearFit::read_single(&fit)?, &|label| {
        homes.iter().find(|(known, _)| known == label).map(|(_, (_, variance))| *variance)
    })
}

/// `variance` gives the error variance that applies to a term.
fn tables(r: &Interp, args: &Args, fit: &LinearFit, variance: &dyn Fn(&Text) -> Option<f64>) -> Result {
    let kind = args.choice_of("type", &["effects", "means"])?;
    let (grand_mean, mut terms) = cells_of(r, fit, kind == "means")?;
    if let Some(wanted) = args.given("cterms") {
        terms.retain(|term| wanted.strings().contains(&term.label));
    }
    let mut tables = Record::new().with_some("Grand mean", (kind == "means").then_some(grand_mean));
    terms.iter().for_each(|term| tables.push(&term.label, term.shaped(&term.values).with_class("mtable")));
    let replication = |term: &Cells| term.counts.iter().all(|&count| count == term.counts[0]).then_some(term.counts[0]);
    let (balanced, labels): (Option<Vec<f64>>, Value) =
        (terms.iter().map(replication).collect(), terms.iter().map(|term| term.label.clone()).collect());
    let counts = match &balanced {
        Some(counts) => Value::from(&counts[..]).coerce(Type::Integer)?,
        None => {
            terms.iter().map(|term| replication(term).map_or_else(|| term.shaped(&term.counts), Value::from)).collect()
        }
    };
    let mut result = Record::new().with("tables", tables).with("n", counts.with_names(&labels));
    match balanced {
        _ if !args.flag("se")? => {}
        Some(counts) => {
            let cells = if kind == "means" { 2.0 } else { 1.0 };
            let variances = terms.iter().map(|term| cells * variance(&term.label).unwrap_or(NA_REAL));
            let errors = Value::list(variances.zip(counts).map(|(variance, count)| (variance / count).sqrt().into()));
            result.push("se", errors.with_names(labels).with_attr("type", kind).with_class("mtable"));
        }
        None => drop(r.call("message", args!["Design is unbalanced - use se.contrast() for se's"])?),
    }
    Ok(result.build().with_attr("type", kind).with_class(["tables_aov", "list.of"]))
}
