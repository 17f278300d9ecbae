//! Applying a function of one or two numbers to whole vectors, with R's attributes and warnings.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::eval::prelude::*;
use crate::numeric::elementwise::{copy_in_pieces, in_pieces};
use crate::numeric::linalg::vectorised;

pub(super) fn require_numbers(x: &Value) -> Result<()> {
    if !x.type_of().is_number() || x.is_factor() {
        bail!("non-numeric argument to mathematical function");
    }
    Ok(())
}

/// Runs `kernel` over the numbers of `x`, in place if `x` is a temporary.
pub(super) fn transform(mut x: Value, kernel: &(dyn Fn(&mut [f64]) + Sync)) -> Result {
    require_numbers(&x)?;
    if x.type_of() != Type::Real {
        x = x.coerce(Type::Real)?;
    }
    if let Some(Data::Real(numbers)) = x.unshared_data() {
        in_pieces(numbers, kernel);
        return Ok(x);
    }
    Ok(Value::new(Data::Real(copy_in_pieces(&x.reals()?, kernel)), x.attributes().clone()))
}

/// As [`transform`], for a function that is not defined everywhere.
pub(super) fn transform_partial(x: Value, kernel: &(dyn Fn(&mut [f64]) + Sync)) -> Result {
    let undefined = AtomicBool::new(false);
    let count_nan = |piece: &[f64]| piece.iter().filter(|x| x.is_nan()).count();
    let result = transform(x, &|piece| {
        let before = count_nan(piece);
        kernel(piece);
        if count_nan(piece) > before {
            undefined.store(true, Ordering::Relaxed);
        }
    })?;
    if undefined.into_inner() {
        warn("NaNs produced");
    }
    Ok(result)
}

/// A kernel for a function simple enough to become vector instructions.
pub(super) fn lanes(function: impl Fn(f64) -> f64 + Sync) -> impl Fn(&mut [f64]) + Sync {
    move |piece| {
        vectorised(
            #[inline(always)]
            || piece.iter_mut().for_each(|x| *x = function(*x)),
        );
    }
}

/// `function` of each number of the argument `x`. `NA` stays `NA`.
pub(super) fn each_real(args: &mut Args, function: fn(f64) -> f64) -> Result {
    let kernel = |piece: &mut [f64]| piece.iter_mut().filter(|x| !x.is_nan()).for_each(|x| *x = function(*x));
    transform_partial(args.take("x")?, &kernel)
}

pub(super) fn each_complex(z: &Value, function: &dyn Fn(Complex) -> Complex) -> Result {
    let results = z.complexes()?.iter().map(|&z| if z.is_na() { z } else { function(z) }).collect();
    Ok(Value::new(Data::Complex(results), z.attributes().clone()))
}

/// `function` of pairs, recycled. The result has the attributes of the first operand that is as long as it.
pub(super) fn each_pair(a: &Value, b: &Value, function: &dyn Fn(f64, f64) -> f64) -> Result {
    require_numbers(a)?;
    require_numbers(b)?;
    let (first, second, mut undefined) = (a.reals()?, b.reals()?, false);
    let one = |(&x, &y): (&f64, &f64)| {
        if x.is_nan() || y.is_nan() {
            return x + y;
        }
        let result = function(x, y);
        undefined |= result.is_nan();
        result
    };
    let results: Vec<f64> =
        first.iter().cycle().zip(second.iter().cycle()).take(a.len().max(b.len())).map(one).collect();
    if undefined {
        warn("NaNs produced");
    }
    let attributes = [a, b].into_iter().find(|side| side.len() == results.len()).map(|side| side.attributes().clone());
    Ok(Value::new(Data::Real(results), attributes.unwrap_or_default()))
}
