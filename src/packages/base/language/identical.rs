//! Exact equality.

use crate::eval::prelude::*;
use crate::value::is_na_real;

declare!(
    builtin(
        "identical",
        "x, y, num.eq = TRUE, single.NA = TRUE, attrib.as.set = TRUE, ignore.bytecode = TRUE, ignore.environment = FALSE, ignore.srcref = TRUE",
        |_, args| Ok(identical(args.value("x")?, args.value("y")?)?.into())
    )
    .lacks("num.eq single.NA attrib.as.set ignore.environment")
    .help("Whether two values are exactly the same.", "identical(1L, 1)")
);

pub fn identical(a: &Value, b: &Value) -> Result<bool> {
    check_stack()?;
    if a.type_of() != b.type_of() || a.len() != b.len() {
        return Ok(false);
    }
    let same_real = |x: f64, y: f64| x == y || (x.is_nan() && y.is_nan() && is_na_real(x) == is_na_real(y));
    let same_contents = match (a, b, a.view(), b.view()) {
        (.., View::Null, _) => true,
        (.., View::Raw(x), View::Raw(y)) => x == y,
        (.., View::Logical(x) | View::Integer(x), View::Logical(y) | View::Integer(y)) => x == y,
        (.., View::Real(x), View::Real(y)) => x.iter().zip(y).all(|(&x, &y)| same_real(x, y)),
        (.., View::Complex(x), View::Complex(y)) => {
            x.iter().zip(y).all(|(x, y)| same_real(x.re, y.re) && same_real(x.im, y.im))
        }
        (.., View::Text(x), View::Text(y)) => x == y,
        (.., View::List(x) | View::Expression(x), View::List(y) | View::Expression(y)) => {
            all_identical(&mut x.iter().zip(y))?
        }
        (Value::Call(x), Value::Call(y), ..) => identical(&x.function, &y.function)? && same_tagged(&x.args, &y.args)?,
        (Value::Closure(x), Value::Closure(y), ..) => {
            x.env == y.env
                && same_tagged(&x.function.parameters, &y.function.parameters)?
                && identical(&x.function.body, &y.function.body)?
        }
        (Value::Env(x), Value::Env(y), ..) => return Ok(x == y),
        (Value::Builtin(x), Value::Builtin(y), ..) => std::ptr::eq(*x, *y),
        _ => a.as_symbol() == b.as_symbol(),
    };
    let (own, other) = (a.attributes(), b.attributes());
    Ok(same_contents
        && own.len() == other.len()
        && own.iter().all(|(name, _)| other.get(name).is_some())
        && all_identical(&mut own.iter().filter_map(|(name, value)| Some((value, other.get(name)?))))?)
}

fn all_identical(pairs: &mut dyn Iterator<Item = (&Value, &Value)>) -> Result<bool> {
    pairs.map(|(a, b)| identical(a, b)).find(|outcome| !matches!(outcome, Ok(true))).unwrap_or(Ok(true))
}

fn same_tagged(a: &[Tagged], b: &[Tagged]) -> Result<bool> {
    Ok(a.iter().map(|arg| arg.name).eq(b.iter().map(|arg| arg.name))
        && all_identical(&mut a.iter().zip(b).map(|(a, b)| (&a.value, &b.value)))?)
}
