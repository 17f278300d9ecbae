//! Sums, products and means.

use std::borrow::Cow;

use crate::eval::prelude::*;
use crate::numeric::extended::{mean, sum};
use crate::numeric::sorting::select;
use crate::numeric::summation::product;

/// The widest type among the arguments, none of which may be wider than `widest`.
pub(super) fn common_type(dots: &[Arg], widest: Type) -> Result<Type> {
    dots.iter().try_fold(Type::Integer, |common, arg| match arg.value.type_of() {
        own if own > widest || own == Type::Raw => bail!("invalid 'type' ({}) of argument", own.name()),
        own => Ok(common.max(own)),
    })
}

fn present<T: Element>(items: Cow<'_, [T]>, drop_missing: bool) -> Cow<'_, [T]> {
    if drop_missing && items.iter().any(T::is_na) {
        items.iter().filter(|item| !item.is_na()).cloned().collect()
    } else {
        items
    }
}

/// The exact sum and count of the integers that are not `NA`.
fn integer_sum(numbers: &[i32]) -> (i64, usize) {
    let missing = numbers.iter().filter(|&&x| x == NA_INTEGER).count();
    let total = numbers.iter().map(|&x| i64::from(x)).sum::<i64>() - missing as i64 * i64::from(NA_INTEGER);
    (total, numbers.len() - missing)
}

fn complex_parts(numbers: &[Complex], summary: fn(&[f64]) -> f64) -> Complex {
    let (real, imaginary): (Vec<f64>, Vec<f64>) = numbers.iter().map(|z| (z.re, z.im)).unzip();
    Complex::new(summary(&real), summary(&imaginary))
}

declare!(
    builtin("sum", "..., na.rm = FALSE", sum_all)
        .group("Summary")
        .summary(|numbers| sum(numbers) + 0.0)
        .help("The sum of all the values.", "sum(1:10)"),
    builtin("prod", "..., na.rm = FALSE", multiply_all)
        .group("Summary")
        .help("The product of all the values.", "prod(1:5)"),
    builtin("mean", "x, trim = 0, na.rm = FALSE, ...", arithmetic_mean)
        .generic()
        .summary(mean)
        .help("The mean, perhaps without a share of the values at each end.", "mean(c(1, 2, 3, 100), trim = 0.25)"),
);

fn sum_all(_: &Interp, args: &mut Args) -> Result {
    let (dots, drop_missing) = (args.dots(), args.flag("na.rm")?);
    match common_type(dots, Type::Complex)? {
        Type::Real => {
            let parts = dots.iter().map(|arg| Ok(sum(&present(arg.value.reals()?, drop_missing))));
            Ok(parts.sum::<Result<f64>>()?.into())
        }
        Type::Complex => {
            let parts = dots.iter().map(|arg| Ok(complex_parts(&present(arg.value.complexes()?, drop_missing), sum)));
            Ok(parts.sum::<Result<Complex>>()?.into())
        }
        _ => {
            let mut total = 0_i128;
            for arg in dots {
                let (part, count) = integer_sum(&arg.value.integers()?);
                if count < arg.value.len() && !drop_missing {
                    return Ok(NA_INTEGER.into());
                }
                total += i128::from(part);
            }
            Ok(if total.abs() <= i32::MAX.into() { (total as i32).into() } else { (total as f64).into() })
        }
    }
}

fn multiply_all(_: &Interp, args: &mut Args) -> Result {
    let (dots, drop_missing) = (args.dots(), args.flag("na.rm")?);
    if common_type(dots, Type::Complex)? == Type::Complex {
        let parts =
            dots.iter().map(|arg| Ok(present(arg.value.complexes()?, drop_missing).iter().product::<Complex>()));
        return Ok(parts.product::<Result<Complex>>()?.into());
    }
    let of_one = |arg: &Arg| Ok(product(&present(arg.value.reals()?, drop_missing)));
    Ok(dots.iter().map(of_one).product::<Result<f64>>()?.into())
}

fn arithmetic_mean(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    if !(Type::Logical..=Type::Complex).contains(&x.type_of()) || x.is_factor() {
        warn("argument is not numeric or logical: returning NA");
        return Ok(NA_REAL.into());
    }
    let trim = match args.given("trim") {
        Some(trim) if !trim.is_numeric() || trim.len() != 1 => bail!("'trim' must be numeric of length one"),
        trim => trim.and_then(Value::as_real).unwrap_or(0.0),
    };
    let drop_missing = args.given("na.rm").is_some_and(Value::is_true);
    Ok(match x.view() {
        View::Complex(_) if trim > 0.0 => bail!("trimmed means are not defined for complex data"),
        View::Complex(z) => complex_parts(&present(z.into(), drop_missing), mean).into(),
        _ if trim > 0.0 => trimmed_mean(present(x.reals()?, drop_missing).into_owned(), trim).into(),
        View::Logical(numbers) | View::Integer(numbers) => match integer_sum(numbers) {
            (_, count) if count < numbers.len() && !drop_missing => NA_REAL.into(),
            (total, count) => (total as f64 / count as f64).into(),
        },
        _ => mean(&present(x.reals()?, drop_missing)).into(),
    })
}

fn trimmed_mean(mut numbers: Vec<f64>, trim: f64) -> f64 {
    let len = numbers.len();
    if numbers.iter().any(|x| x.is_nan()) {
        return NA_REAL;
    } else if len == 0 {
        return f64::NAN;
    }
    let cut = ((len as f64 * trim) as usize).min((len - 1) / 2);
    select(&mut numbers, &[cut, len - 1 - cut]);
    mean(&numbers[cut..len - cut])
}
