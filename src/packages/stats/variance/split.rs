//! The `split` of `summary.aov`: a term's sum of squares, divided among groups of its contrasts.

use crate::eval::prelude::*;
use crate::formula::Terms;
use crate::packages::stats::linear::{LinearFit, TermSum};

/// A name, and positions among the columns of a term.
type Group = (String, Vec<usize>);

/// The terms, each followed by its parts. If `expand`, an interaction is divided as its factors are.
pub(super) fn with_parts(fit: &LinearFit, sums: Vec<TermSum>, split: &Value, expand: bool) -> Result<Vec<TermSum>> {
    let terms = Terms::of(fit.value.require("terms")?, &Value::Null)?;
    let labels = terms.labels();
    if let Some((name, _)) = split.named_items().find(|(name, _)| !labels.iter().any(|label| label == name)) {
        bail!("unknown name ‘{name}’ in the 'split' list");
    }
    let effects = (0..fit.responses()).map(|at| fit.leading_effects(at)).collect::<Result<Vec<_>>>()?;
    let (mut rows, mut start) = (Vec::new(), 0);
    for sum in &sums {
        let groups = match (split.field(&sum.label), terms.terms.get(sum.index.wrapping_sub(1))) {
            (Some(own), _) => groups_in(own)?,
            (None, Some(term)) if expand => crossed(term.iter().map(|&at| &terms.variable_labels[at]), split, &sums)?,
            _ => Vec::new(),
        };
        rows.push(sum.clone());
        for (name, positions) in groups.into_iter().filter(|(name, _)| !name.is_empty()) {
            let columns: Vec<usize> = positions.into_iter().filter(|&at| at < sum.df).map(|at| start + at).collect();
            rows.push(TermSum::of_effects(sum.index, format!("  {}: {name}", sum.label).into(), &effects, &columns));
        }
        start += sum.df;
    }
    Ok(rows)
}

fn groups_in(list: &Value) -> Result<Vec<Group>> {
    let group = |(at, (name, positions)): (usize, (&str, &Value))| {
        let name = if name.is_empty() { format!("C{}", at + 1) } else { name.to_string() };
        Ok((name, positions.integers()?.iter().filter(|&&at| at > 0).map(|&at| at as usize - 1).collect()))
    };
    list.named_items().enumerate().map(group).collect()
}

/// Every combination of the groups of an interaction's factors. A factor that is not split is one nameless group.
fn crossed<'a>(factors: impl Iterator<Item = &'a Text>, split: &Value, sums: &[TermSum]) -> Result<Vec<Group>> {
    let (mut groups, mut stride) = (vec![(String::new(), vec![0])], 1);
    for factor in factors {
        let Some(df) = sums.iter().find(|sum| sum.label == *factor).map(|sum| sum.df) else { return Ok(Vec::new()) };
        let own = split.field(factor).map_or_else(|| Ok(vec![(String::new(), (0..df).collect())]), groups_in)?;
        let combine = |(earlier, later): (&Group, &Group)| {
            let dot = if earlier.0.is_empty() || later.0.is_empty() { "" } else { "." };
            let positions = later.1.iter().flat_map(|step| earlier.1.iter().map(move |at| at + step * stride));
            (format!("{}{dot}{}", earlier.0, later.0), positions.collect())
        };
        groups = own.iter().flat_map(|later| groups.iter().map(move |earlier| (earlier, later))).map(combine).collect();
        stride *= df;
    }
    Ok(groups)
}
