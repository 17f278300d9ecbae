//! Tests for missing and infinite values.

use super::objects::replaced;
use crate::eval::prelude::*;
use crate::value::is_na_real;

declare!(
    builtin("is.na", "x", |_, args| is_na(args.value("x")?))
        .generic()
        .help("Whether each element is NA or NaN.", "is.na(c(1, NA, NaN))"),
    builtin("is.na<-", "x, value", |r, args| replaced(r, args.take("x")?, args.take("value")?, Value::NA))
        .generic()
        .help("Makes the elements at the given positions missing.", "x <- 1:3; is.na(x) <- 2; x"),
    builtin("anyNA", "x, recursive = FALSE", |_, args| Ok(any_na(args.value("x")?, args.flag("recursive")?)?.into()))
        .generic()
        .help("Whether any element is missing.", "anyNA(c(1, NA))"),
    builtin("is.nan", "x", |_, args| test_numbers(args.value("x")?, |x| x.is_nan() && !is_na_real(x), false))
        .generic()
        .help("Whether each element is NaN, as against NA.", "is.nan(c(0 / 0, NA))"),
    builtin("is.finite", "x", |_, args| test_numbers(args.value("x")?, f64::is_finite, true))
        .generic()
        .help("Whether each element is a number that is neither missing nor infinite.", "is.finite(c(1, NA, Inf))"),
    builtin("is.infinite", "x", |_, args| test_numbers(args.value("x")?, f64::is_infinite, false))
        .generic()
        .help("Whether each element is Inf or -Inf.", "is.infinite(c(1, NA, Inf))"),
);

fn is_na(x: &Value) -> Result {
    let flags: Value = match x.view() {
        View::Real(&[only]) => only.is_nan().into(),
        View::Real(x) => x.iter().map(|x| x.is_nan()).collect(),
        View::Logical(x) | View::Integer(x) => x.iter().map(|&x| x == NA_INTEGER).collect(),
        View::Other => {
            warn(format!("is.na() applied to non-(list or vector) of type '{}'", x.type_of().name()));
            return Ok(vec![false; x.len()].into());
        }
        view => (0..view.len()).map(|at| view.is_na_at(at)).collect(),
    };
    Ok(flags.with_attributes(x.attributes().shape()))
}

fn any_na(x: &Value, recursive: bool) -> Result<bool> {
    check_stack()?;
    Ok(match x.view() {
        View::Real(x) => x.chunks(256).any(|block| block.iter().fold(false, |any, x| any | x.is_nan())),
        View::Logical(x) | View::Integer(x) => x.contains(&NA_INTEGER),
        View::List(items) if recursive || x.is_data_frame() => {
            items.iter().try_fold(false, |found, item| Ok::<_, Error>(found || any_na(item, recursive)?))?
        }
        view => (0..view.len()).any(|at| view.is_na_at(at)),
    })
}

/// A complex number passes if either part does, or with `both_parts` if both do.
fn test_numbers(x: &Value, test: impl Fn(f64) -> bool, both_parts: bool) -> Result {
    let flags: Value = match x.view() {
        View::Complex(z) => {
            z.iter().map(|z| if both_parts { test(z.re) && test(z.im) } else { test(z.re) || test(z.im) }).collect()
        }
        View::Text(_) | View::Raw(_) => vec![false; x.len()].into(),
        View::List(_) | View::Expression(_) | View::Other => {
            bail!("default method not implemented for type '{}'", x.type_of().name())
        }
        _ => x.reals()?.iter().map(|&x| test(x)).collect(),
    };
    Ok(flags.with_attributes(x.attributes().shape()))
}
