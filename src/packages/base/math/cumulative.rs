//! Running sums, products and extremes.

use crate::eval::prelude::*;
use crate::numeric::summation::{Product, Sum};

declare!(
    builtin("cumsum", "x", cumsum).group("Math").help("The running sums.", "cumsum(1:5)"),
    builtin("cumprod", "x", cumprod).group("Math").help("The running products.", "cumprod(1:5)"),
    builtin("cummax", "x", |_, args| running_extreme(args.take("x")?, f64::max))
        .group("Math")
        .help("The largest value so far.", "cummax(c(1, 3, 2, 5))"),
    builtin("cummin", "x", |_, args| running_extreme(args.take("x")?, f64::min))
        .group("Math")
        .help("The smallest value so far.", "cummin(c(5, 3, 4, 1))"),
);

fn is_whole(x: &Value) -> bool {
    matches!(x.type_of(), Type::Logical | Type::Integer)
}

/// Replaces each number by what `step` gives for it. From the first missing one on, all are missing.
fn running(x: Value, mut step: impl FnMut(f64) -> f64) -> Result {
    let names = x.names_value().cloned();
    let mut numbers = if x.type_of().is_number() { x } else { x.coerce(Type::Real)? }.into_reals()?;
    let complete = numbers.iter().position(|x| x.is_nan()).unwrap_or(numbers.len());
    let (present, rest) = numbers.split_at_mut(complete);
    present.iter_mut().for_each(|x| *x = step(*x));
    if let Some(&missing) = rest.first() {
        rest.fill(missing);
    }
    Ok(Value::from(numbers).with_names(names))
}

fn running_complex(z: &Value, start: Complex, step: fn(Complex, Complex) -> Complex) -> Result {
    let advance = |so_far: &mut Complex, &next: &Complex| {
        *so_far = step(*so_far, next);
        Some(*so_far)
    };
    Ok(z.complexes()?.iter().scan(start, advance).collect::<Value>().with_names(z.names_value()))
}

fn cumsum(_: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    if x.type_of() == Type::Complex {
        return running_complex(&x, Complex::ZERO, |a, b| a + b);
    } else if !is_whole(&x) {
        let mut sum = Sum::default();
        return running(x, |x| {
            sum.add(x);
            sum.total()
        });
    }
    let mut sum = 0_i32;
    let advance = |&x: &i32| {
        if sum != NA_INTEGER {
            sum = if x == NA_INTEGER { x } else { sum.checked_add(x).unwrap_or(NA_INTEGER) };
            if sum == NA_INTEGER && x != NA_INTEGER {
                warn("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'");
            }
        }
        sum
    };
    Ok(x.integers()?.iter().map(advance).collect::<Value>().with_names(x.names_value()))
}

fn cumprod(_: &Interp, args: &mut Args) -> Result {
    let (x, mut product) = (args.take("x")?, Product::ONE);
    if x.type_of() == Type::Complex {
        return running_complex(&x, Complex::ONE, |a, b| a * b);
    }
    running(x, |x| {
        product.multiply(x);
        product.total()
    })
}

fn running_extreme(x: Value, better: impl Fn(f64, f64) -> f64) -> Result {
    if x.type_of() == Type::Complex {
        bail!("'cummax' and 'cummin' are not defined for complex numbers");
    }
    let (element, mut best) = (if is_whole(&x) { Type::Integer } else { Type::Real }, f64::NAN);
    let bests = running(x, |x| {
        best = better(best, x);
        best
    });
    bests?.coerce(element)
}
