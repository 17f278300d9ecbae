//! Ordering by one or several keys. Every kind of key becomes integers that sort alike, and one radix sort does the rest.

use std::cmp::Ordering;

use super::{Element, Groups, NA_INTEGER, Positions, Result, Text, Value, View, bail, collate};
use crate::numeric::sorting::{key, order_by_key};

/// The key of a missing element.
const MISSING: u64 = u64::MAX;

/// Where missing elements go: R's `na.last`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NaPlace {
    #[default]
    Last,
    First,
    Dropped,
}

/// One column to order by. Equal elements have equal keys.
pub struct SortKey(Vec<u64>);

impl SortKey {
    /// The key of an atomic vector: a factor sorts by its codes, and text as in an English locale.
    pub fn of(x: &Value) -> Result<SortKey> {
        SortKey::comparing_text_by(x, collate)
    }

    pub fn comparing_text_by(x: &Value, compare: fn(&str, &str) -> Ordering) -> Result<SortKey> {
        let integer = |&x: &i32| if x == NA_INTEGER { MISSING } else { x.abs_diff(NA_INTEGER).into() };
        Ok(SortKey(match x.view() {
            View::Null => Vec::new(),
            View::Raw(x) => x.iter().map(|&byte| u64::from(byte) + 1).collect(),
            View::Logical(x) | View::Integer(x) => x.iter().map(integer).collect(),
            View::Real(x) => x.iter().map(|&x| key(x)).collect(),
            View::Complex(z) => {
                ranks(x, &|at| z[at].is_na(), &|a, b| (key(z[a].re), key(z[a].im)).cmp(&(key(z[b].re), key(z[b].im))))
            }
            View::Text(texts) => ranks(x, &|at| Text::is_na(&texts[at]), &|a, b| compare(&texts[a], &texts[b])),
            _ => bail!("unimplemented type '{}' in 'orderVector1'", x.type_of().name()),
        }))
    }

    /// The same key, from largest to smallest if `decreasing`.
    pub fn directed(mut self, decreasing: bool) -> SortKey {
        if decreasing {
            self.0.iter_mut().filter(|key| **key != MISSING).for_each(|key| *key = !*key);
        }
        self
    }

    pub fn is_missing(&self, at: usize) -> bool {
        self.0[at] == MISSING
    }

    /// Integers that compare as the elements do.
    pub fn keys(&self) -> &[u64] {
        &self.0
    }
}

/// Compares only the distinct elements, and gives each element the rank of its kind.
fn ranks(x: &Value, is_na: &dyn Fn(usize) -> bool, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<u64> {
    let Groups { ids, firsts } = Groups::of(x);
    let mut sorted: Vec<usize> = firsts.iter().copied().filter(|&at| !is_na(at)).collect();
    sorted.sort_unstable_by(|&a, &b| compare(a, b));
    let mut rank_of_group = vec![MISSING; firsts.len()];
    sorted.iter().zip(1..).for_each(|(&at, rank)| rank_of_group[ids[at] as usize] = rank);
    ids.iter().map(|&id| rank_of_group[id as usize]).collect()
}

/// The positions, from zero, that put the rows in order by the first key, then the second, and so on. Ties keep their
/// order.
pub fn order_by(keys: &[SortKey], missing: NaPlace) -> Result<Vec<usize>> {
    let len = keys.first().map_or(0, |first| first.0.len());
    if keys.iter().any(|key| key.0.len() != len) {
        bail!("argument lengths differ");
    }
    let Some((last, earlier)) = keys.split_last() else { return Ok(Vec::new()) };
    // Adding one wraps the missing key round to the front.
    let shift = u64::from(missing == NaPlace::First);
    let mut rows = order_by_key(len, |at| last.0[at].wrapping_add(shift));
    for key in earlier.iter().rev() {
        let moves = order_by_key(len, |at| key.0[rows[at]].wrapping_add(shift));
        rows = moves.into_iter().map(|at| rows[at]).collect();
    }
    if missing == NaPlace::Dropped {
        rows.retain(|&at| !keys.iter().any(|key| key.is_missing(at)));
    }
    Ok(rows)
}

/// R's `order(a, b, ...)` with its defaults, counting from zero.
pub fn order(columns: &[Value]) -> Result<Vec<usize>> {
    order_by(&columns.iter().map(SortKey::of).collect::<Result<Vec<_>>>()?, NaPlace::Last)
}

/// R's `sort(unique(x))`, with a missing value last if there is one, and for each element its position there from zero:
/// the levels and codes of a factor.
pub fn sorted_groups(x: &Value) -> Result<(Value, Vec<u32>)> {
    let Groups { mut ids, firsts } = Groups::of(x);
    let distinct = x.select(&Positions::Each(firsts)).with_names(Value::Null);
    let sorted = order(std::slice::from_ref(&distinct))?;
    let mut position_of_group = vec![0; sorted.len()];
    sorted.iter().zip(0..).for_each(|(&group, position)| position_of_group[group] = position);
    ids.iter_mut().for_each(|id| *id = position_of_group[*id as usize]);
    Ok((distinct.select(&sorted.into()), ids))
}
