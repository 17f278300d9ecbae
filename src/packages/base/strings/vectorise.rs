//! What the string functions share: coercion, recycling and the passing on of `NA`.

use crate::eval::prelude::*;

/// R's `as.character`, with dispatch, except that text keeps its attributes.
pub fn as_text(r: &Interp, x: &Value) -> Result {
    match x {
        _ if x.is_text() => Ok(x.clone()),
        _ if x.is_object() && !x.is_factor() => r.call("as.character", args![x]),
        _ => Ok(x.texts()?.into_owned().into()),
    }
}

/// Changes each string that is not `NA`, given its position, and keeps the attributes.
pub(super) fn map_text(x: &Value, change: &mut dyn FnMut(usize, &str) -> Result<Text>) -> Result {
    let mut changed = Vec::with_capacity(x.len());
    for (at, text) in x.strings().iter().enumerate() {
        changed.push(text.get().map_or(Ok(Text::NA), |text| change(at, text))?);
    }
    Ok(Value::new(Data::Text(changed), x.attributes().clone()))
}

/// The length of the result for arguments of these lengths: zero if any is.
pub(super) fn recycled_length(lengths: impl IntoIterator<Item = usize>) -> usize {
    lengths.into_iter().reduce(|a, b| if a.min(b) == 0 { 0 } else { a.max(b) }).unwrap_or(0)
}

/// The text repeated to `len`; it keeps its attributes if that is its length already.
pub(super) fn recycled(x: Value, len: usize) -> Value {
    if x.len() == len { x } else { x.view().recycle(len).into() }
}

/// The element for position `at` of a vector that is recycled and not empty.
#[inline]
pub(super) fn cyclic<T>(items: &[T], at: usize) -> &T {
    items.get(at).unwrap_or_else(|| &items[if items.len() == 1 { 0 } else { at % items.len() }])
}
