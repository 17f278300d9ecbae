//! What can be computed on factors: equality, and for ordered ones also order and extremes.

use super::make::look_up;
use super::methods::concatenate_factors;
use crate::eval::prelude::*;
use crate::value::{Comparison, compare, match_values};

declare!(
    builtin("Ops.factor", "e1, e2", operate),
    builtin("Math.factor", "x, ...", |_, args| bail!("‘{}’ not meaningful for factors", args.generic())),
    builtin("Summary.factor", "..., na.rm = FALSE", |_, args| bail!("‘{}’ not meaningful for factors", args.generic())),
    builtin("Summary.ordered", "..., na.rm = FALSE", extremes),
);

fn operate(_: &Interp, args: &mut Args) -> Result {
    let (operator, left) = (args.generic(), args.value("e1")?);
    let right = args.given("e2").unwrap_or(left);
    let are_ordered = [left, right].iter().all(|side| side.inherits("ordered") || !side.is_factor());
    match Comparison::from_name(operator) {
        Some(comparison) if matches!(operator, "==" | "!=") => {
            let verdicts = compare_labels(comparison, left, right)?;
            let plain = [left, right].into_iter().find(|side| !side.is_factor() && side.len() == verdicts.len());
            Ok(verdicts.with_attributes(plain.map(|side| side.attributes().shape()).unwrap_or_default()))
        }
        Some(comparison) if are_ordered => compare_ranks(comparison, left, right),
        _ => {
            warn(match are_ordered {
                true => format!("'{operator}' is not meaningful for ordered factors"),
                false => format!("‘{operator}’ not meaningful for factors"),
            });
            Ok(Value::logical(vec![NA_LOGICAL; left.len().max(right.len())]))
        }
    }
}

fn compare_labels(comparison: Comparison, left: &Value, right: &Value) -> Result {
    let (factor, other) = if left.is_factor() { (left, right) } else { (right, left) };
    if other.is_factor() {
        let shared = match_values(&factor.levels().into(), &other.levels().into(), 0)?;
        if shared.len() != other.levels().len() || shared.contains(&0) {
            bail!("level sets of factors are different");
        }
        return compare_ranks_unchecked(comparison, factor, other);
    } else if other.len() == 1 {
        let by_level = compare(comparison, &factor.levels().into(), &other.clone().without_attributes())?;
        return Ok(Value::logical(look_up(&factor.integers()?, &by_level.logicals()?)));
    }
    compare(comparison, &factor.texts()?.into_owned().into(), other)
}

fn compare_ranks(comparison: Comparison, left: &Value, right: &Value) -> Result {
    if left.is_factor() && right.is_factor() && left.levels() != right.levels() {
        bail!("level sets of factors are different");
    }
    compare_ranks_unchecked(comparison, left, right)
}

/// Compares the places of both sides among the levels of the first that is a factor.
fn compare_ranks_unchecked(comparison: Comparison, left: &Value, right: &Value) -> Result {
    let levels = Value::from(if left.is_factor() { left.levels() } else { right.levels() });
    let ranks = |side: &Value| match_values(side, &levels, NA_INTEGER).map(Value::from);
    compare(comparison, &ranks(left)?, &ranks(right)?)
}

fn extremes(r: &Interp, args: &mut Args) -> Result {
    let (generic, parts) = (args.generic(), Arg::to_list(args.dots()));
    let parts = parts.items();
    let Some(first) = parts.first().filter(|_| matches!(generic, "min" | "max" | "range")) else {
        bail!("'{generic}' not defined for ordered factors");
    };
    if !parts.iter().all(|part| part.inherits("ordered") && part.levels() == first.levels()) {
        bail!("'{generic}' is only meaningful for ordered factors if all arguments have the same level sets");
    }
    let codes = concatenate_factors(first, parts)?.without_attributes();
    let found = r.call(generic, args![codes, "na.rm" => args.value("na.rm")?])?.coerce(Type::Integer)?;
    Ok(found.with_attr("levels", first.levels()).with_class(first.attr("class")))
}
