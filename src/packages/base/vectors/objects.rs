//! The basic operations on a vector that may have a class: direct if it has none, and by dispatch if it has.

use crate::eval::prelude::*;
use crate::value::concatenate;

/// Positions from zero as R counts them.
pub fn one_based(positions: impl IntoIterator<Item = usize>) -> Value {
    positions.into_iter().map(|at| at as i32 + 1).collect()
}

/// `x[positions + 1]`.
pub fn pick(r: &Interp, x: &Value, positions: Positions) -> Result {
    if x.is_object() || x.attr("dim").is_some_and(|dim| dim.len() == 1) || !x.type_of().is_vector() {
        r.call("[", args![x, one_based(positions.iter())])
    } else {
        Ok(x.select(&positions))
    }
}

/// `x[indices] <- value`.
pub fn replaced(r: &Interp, mut x: Value, index: Value, value: Value) -> Result {
    if x.is_object() {
        return r.call("[<-", args![x, index, "value" => value]);
    }
    x.assign_subset(&[index], &value)?;
    Ok(x)
}

/// `c(a, b, ...)`.
pub fn join(r: &Interp, parts: &[Value]) -> Result {
    if parts.first().is_some_and(Value::is_object) {
        r.call("c", parts.iter().map(Arg::new))
    } else {
        concatenate(parts)
    }
}

/// `length(x)`.
pub fn length_of(r: &Interp, x: &Value) -> Result<usize> {
    if !x.is_object() {
        return Ok(x.len());
    }
    Ok(r.call("length", args![x])?.as_real().unwrap_or(0.0) as usize)
}

/// What `lapply` runs over: a vector as it is, and anything else through `as.list`.
pub fn iterable(r: &Interp, x: Value) -> Result {
    if x.is_object() || x.type_of() > Type::Expression { r.call("as.list", args![x]) } else { Ok(x) }
}

/// `as.vector(x)`, for the functions that take a class's plain values: a factor gives its labels.
pub fn plain_vector(r: &Interp, x: Value) -> Result {
    if x.is_object() { r.call("as.vector", args![x]) } else { Ok(x) }
}

/// `as.matrix(x)` of a data frame, and anything else as it is.
pub fn frame_as_matrix(r: &Interp, x: Value) -> Result {
    if x.is_data_frame() { r.call("as.matrix", args![x]) } else { Ok(x) }
}

/// `as.matrix(x)`.
pub fn as_matrix(r: &Interp, x: Value) -> Result {
    if x.is_matrix() && !x.is_object() { Ok(x) } else { r.call("as.matrix", args![x]) }
}

/// `dim(x)`, which a data frame has too.
pub fn dim_of(r: &Interp, x: &Value) -> Result<Option<Vec<usize>>> {
    if !x.is_object() {
        return Ok(x.dim().map(|dim| dim.to_vec()));
    }
    let dim = r.call("dim", args![x])?;
    dim.non_null().map(|dim| Ok(dim.reals()?.iter().map(|&extent| extent as usize).collect())).transpose()
}
