//! `model.tables`: the effects or means of an `aov` fit in each cell of each term.

use crate::eval::prelude::*;
use crate::formula::Term;
use crate::packages::modelling::Model;
use crate::packages::stats::linear::LinearFit;

declare!(
    builtin("model.tables", "x, ...", no_method)
        .generic()
        .help("The effects or means of an aov fit.", "model.tables(aov(yield ~ N * P, npk), 'means')"),
    builtin("model.tables.aov", "x, type = \"effects\", se = FALSE, cterms, ...", tables),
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
fn projections(fit: &LinearFit, model: &Model) -> Result<Vec<Vec<f64>>> {
    let (qr, effects) = (fit.qr()?, fit.value.require("effects")?.reals()?);
    if qr.rows != model.x.rows || effects.len() != qr.rows || fit.weights.is_some() || fit.columns != model.x.columns()
    {
        bail!("tables of means need a fit without weights, on the data that it was made with");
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

fn tables(r: &Interp, args: &mut Args) -> Result {
    let (fit, kind) = (LinearFit::read_single(args.value("x")?)?, args.choice_of("type", &["effects", "means"])?);
    let (grand_mean, mut terms) = cells_of(r, &fit, kind == "means")?;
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
            let variance = fit.sum_of_squares() / fit.df * if kind == "means" { 2.0 } else { 1.0 };
            let errors = Value::list(counts.iter().map(|count| (variance / count).sqrt().into()));
            result.push("se", errors.with_names(labels).with_attr("type", kind).with_class("mtable"));
        }
        None => drop(r.call("message", args!["Design is unbalanced - use se.contrast() for se's"])?),
    }
    Ok(result.build().with_attr("type", kind).with_class(["tables_aov", "list.of"]))
}
