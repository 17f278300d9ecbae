//! Element-wise operations on two vectors: recycling, and the attributes of the result.

use std::rc::Rc;

use super::{Attributes, Element, Error, Result, Value, bail, warn};

pub(super) fn recycled<T: Element>(items: &[T], len: usize) -> Vec<T> {
    match items {
        [] => vec![T::NA; len],
        [only] => vec![only.clone(); len],
        _ => {
            let mut repeated = Vec::with_capacity(len);
            while repeated.len() < len {
                repeated.extend_from_slice(&items[..items.len().min(len - repeated.len())]);
            }
            repeated
        }
    }
}

/// Applies `operation` to pairs, recycling the shorter side. Each loop is simple enough to vectorise.
#[inline]
pub(super) fn combine<T, U>(a: &[T], b: &[T], operation: impl Fn(&T, &T) -> U) -> Vec<U> {
    match (a, b) {
        ([], _) | (_, []) => Vec::new(),
        (_, [y]) => a.iter().map(|x| operation(x, y)).collect(),
        ([x], _) => b.iter().map(|y| operation(x, y)).collect(),
        _ => {
            let mut result = Vec::with_capacity(a.len().max(b.len()));
            let chunk = a.len().min(b.len());
            for start in (0..a.len().max(b.len())).step_by(chunk) {
                let (a, b) = if a.len() > chunk { (&a[start..], b) } else { (a, &b[start..]) };
                result.extend(a.iter().zip(b).map(|(x, y)| operation(x, y)));
            }
            result
        }
    }
}

/// As [`combine`], writing over `target`, which is the longer side.
#[inline]
pub(super) fn update(target: &mut [f64], other: &[f64], operation: impl Fn(f64, f64) -> f64) {
    if let [y] = *other {
        target.iter_mut().for_each(|x| *x = operation(*x, y));
    } else {
        for chunk in target.chunks_mut(other.len()) {
            chunk.iter_mut().zip(other).for_each(|(x, &y)| *x = operation(*x, y));
        }
    }
}

/// Checks that the operands fit together, and gives the result's attributes: all of both for arithmetic, and
/// only the shape for a comparison.
#[inline]
pub(super) fn result_attributes(a: &Value, b: &Value, keep_all: bool) -> Result<Attributes> {
    let (a_len, b_len) = (a.len(), b.len());
    let fits_into = |side: &Value, own: usize, other: usize| !side.has_attributes() && (own == 1 || own == other);
    let model = if fits_into(b, b_len, a_len) || a_len == b_len && a.attributes().is_shared_with(b.attributes()) {
        a
    } else if fits_into(a, a_len, b_len) {
        b
    } else {
        return checked_attributes(a, b, keep_all);
    };
    Ok(if keep_all { model.attributes().clone() } else { model.attributes().shape() })
}

fn checked_attributes(a: &Value, b: &Value, keep_all: bool) -> Result<Attributes> {
    let (shorter, longer) = (a.len().min(b.len()), a.len().max(b.len()));
    let len = if shorter == 0 { 0 } else { longer };
    let mut attributes = Attributes::default();
    if a.has_attributes() || b.has_attributes() {
        if let (Some(first), Some(second)) = (a.dim(), b.dim())
            && first != second
        {
            let hint = format!("the left side is {} and the right side is {}", describe(&first), describe(&second));
            return Err(Error::new("non-conformable arrays").with_hint(hint));
        }
        for array in [a, b].into_iter().filter(|side| side.attr("dim").is_some() && side.len() < len) {
            if array.len() > 1 || !keep_all {
                bail!("dims [product {}] do not match the length of object [{len}]", array.len());
            }
            warn(
                "Recycling array of length 1 in array-vector arithmetic is deprecated.\n  Use c() or as.vector() instead.",
            );
        }
        attributes = merged_attributes([a, b].map(|side| (side.len() == len).then(|| side.attributes())), keep_all);
        // Beside an array of one element, R keeps names only where it writes the result over a temporary.
        let is_temporary = |side: &&Value| matches!(side, Value::Vector(vector) if Rc::strong_count(vector) == 1);
        let (long, short) = if a.len() < len { (b, a) } else { (a, b) };
        if short.len() < len && short.attr("dim").is_some() && !is_temporary(&long) {
            attributes.set("names", Value::Null);
        }
    }
    if shorter > 1 && longer % shorter != 0 {
        warn("longer object length is not a multiple of shorter object length");
    }
    Ok(attributes)
}

fn merged_attributes(sides: [Option<&Attributes>; 2], keep_all: bool) -> Attributes {
    match sides.map(|side| side.filter(|attributes| !attributes.is_empty())) {
        [None, None] => Attributes::default(),
        [Some(only), None] | [None, Some(only)] => {
            if keep_all {
                only.clone()
            } else {
                only.shape()
            }
        }
        [Some(first), Some(second)] => {
            let mut merged = first.clone();
            for (name, value) in second.iter().filter(|(name, _)| first.get(name).is_none()) {
                merged.set(name, value.clone());
            }
            if merged.get("dim").is_some() {
                merged.set("names", Value::Null);
            }
            if keep_all { merged } else { merged.shape() }
        }
    }
}

fn describe(dim: &[usize]) -> String {
    dim.iter().map(usize::to_string).collect::<Vec<_>>().join(" x ")
}
