//! Roots, exponentials, logarithms and trigonometry.

use std::f64::consts::PI;

use super::mapping::{each_complex, each_pair, each_real, lanes, transform, transform_partial};
use crate::eval::prelude::*;
use crate::numeric::elementwise::{exp_on_one_thread, log_on_one_thread};
use crate::value::{Arithmetic, arithmetic};

/// A member of the Math group that extends to complex numbers.
macro_rules! analytic {
    ($name:literal, $real:expr, $complex:expr) => {
        builtin($name, "x", |_, args| real_or_complex(args, $real, $complex)).group("Math").scalar($real)
    };
}

fn real_or_complex(args: &mut Args, real: fn(f64) -> f64, complex: fn(Complex) -> Complex) -> Result {
    if args.value("x")?.type_of() == Type::Complex {
        each_complex(args.value("x")?, &complex)
    } else {
        each_real(args, real)
    }
}

declare!(
    builtin("abs", "x", abs).group("Math").scalar_double(f64::abs).help("The absolute value.", "abs(-2:2)"),
    builtin("sign", "x", |_, args| transform(args.take("x")?, &lanes(sign)))
        .group("Math")
        .scalar_double(sign)
        .help("-1, 0 or 1, as each number is negative, zero or positive.", "sign(-2:2)"),
    builtin("sqrt", "x", sqrt).group("Math").scalar(f64::sqrt).help("The square root.", "sqrt(c(4, 9))"),
    builtin("exp", "x", exp).group("Math").scalar(f64::exp).help("The exponential function.", "exp(1)"),
    builtin("log", "x, base = exp(1)", log)
        .also("logb")
        .group("Math")
        .scalar(f64::ln)
        .help("The logarithm, natural unless a base is given.", "log(8, base = 2)"),
    analytic!("log2", f64::log2, Complex::log2).help("The logarithm to base 2.", "log2(8)"),
    analytic!("log10", f64::log10, Complex::log10).help("The logarithm to base 10.", "log10(1000)"),
    analytic!("log1p", f64::ln_1p, |z| (z + 1.0).ln()).help("log(1 + x), accurate for small x.", "log1p(1e-20)"),
    analytic!("expm1", f64::exp_m1, |z| z.exp() - 1.0).help("exp(x) - 1, accurate for small x.", "expm1(1e-20)"),
);

fn abs(_: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    let data = match x.view() {
        View::Logical(numbers) | View::Integer(numbers) => {
            Data::Integer(numbers.iter().map(|x| x.wrapping_abs()).collect())
        }
        View::Complex(numbers) => Data::Real(numbers.iter().map(|z| z.norm()).collect()),
        _ => return transform(x, &lanes(f64::abs)),
    };
    Ok(Value::new(data, x.attributes().clone()))
}

#[inline(always)]
fn sign(x: f64) -> f64 {
    if x.abs() > 0.0 { 1.0_f64.copysign(x) } else { x + 0.0 }
}

fn sqrt(_: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    if x.type_of() == Type::Complex {
        each_complex(&x, &Complex::sqrt)
    } else {
        transform_partial(x, &lanes(f64::sqrt))
    }
}

fn exp(_: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    if x.type_of() == Type::Complex { each_complex(&x, &Complex::exp) } else { transform(x, &exp_on_one_thread) }
}

fn natural_log(x: Value) -> Result {
    if x.type_of() == Type::Complex { each_complex(&x, &Complex::ln) } else { transform_partial(x, &log_on_one_thread) }
}

fn log(_: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    let Some(base) = args.given("base") else { return natural_log(x) };
    if x.type_of() == Type::Complex || base.type_of() == Type::Complex {
        let [x, base] = [&x, base].map(|side| natural_log(side.coerce(Type::Complex)?));
        return arithmetic(Arithmetic::Divide, x?, base?);
    }
    each_pair(&x, base, &|x, base| match base {
        10.0 => x.log10(),
        2.0 => x.log2(),
        _ => x.ln() / base.ln(),
    })
}

declare!(
    analytic!("sin", f64::sin, Complex::sin).help("The sine of an angle in radians.", "sin(pi / 6)"),
    analytic!("cos", f64::cos, Complex::cos).help("The cosine of an angle in radians.", "cos(pi / 3)"),
    analytic!("tan", f64::tan, Complex::tan).help("The tangent of an angle in radians.", "tan(pi / 4)"),
    analytic!("asin", f64::asin, Complex::asin).help("The inverse sine.", "asin(1)"),
    analytic!("acos", f64::acos, Complex::acos).help("The inverse cosine.", "acos(0)"),
    analytic!("atan", f64::atan, Complex::atan).help("The inverse tangent.", "atan(1)"),
    analytic!("sinh", f64::sinh, Complex::sinh).help("The hyperbolic sine.", "sinh(1)"),
    analytic!("cosh", f64::cosh, Complex::cosh).help("The hyperbolic cosine.", "cosh(1)"),
    analytic!("tanh", f64::tanh, Complex::tanh).help("The hyperbolic tangent.", "tanh(1)"),
    analytic!("asinh", libm::asinh, Complex::asinh).help("The inverse hyperbolic sine.", "asinh(1)"),
    analytic!("acosh", libm::acosh, Complex::acosh).help("The inverse hyperbolic cosine.", "acosh(2)"),
    analytic!("atanh", libm::atanh, Complex::atanh).help("The inverse hyperbolic tangent.", "atanh(0.5)"),
    analytic!("sinpi", sin_pi, |z| (z * PI).sin()).help("sin(pi * x), exact at multiples of a half.", "sinpi(1)"),
    analytic!("cospi", cos_pi, |z| (z * PI).cos()).help("cos(pi * x), exact at multiples of a half.", "cospi(0.5)"),
    analytic!("tanpi", tan_pi, |z| (z * PI).tan()).help("tan(pi * x), exact at multiples of a quarter.", "tanpi(0.25)"),
    builtin("atan2", "y, x", |_, args| each_pair(args.value("y")?, args.value("x")?, &f64::atan2))
        .help("The angle of the point (x, y).", "atan2(1, -1)"),
);

fn sin_pi(x: f64) -> f64 {
    if x.fract() == 0.0 { 0.0 } else { (PI * libm::remainder(x, 2.0)).sin() }
}

fn cos_pi(x: f64) -> f64 {
    if x.fract().abs() == 0.5 { 0.0 } else { (PI * libm::remainder(x, 2.0)).cos() }
}

fn tan_pi(x: f64) -> f64 {
    let turn = libm::remainder(x, 1.0);
    match turn.abs() {
        0.5 => f64::NAN,
        0.25 => 4.0 * turn,
        _ => (PI * turn).tan() + 0.0,
    }
}
