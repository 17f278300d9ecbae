//! `+ - * / ^ %% %/%` on vectors, without dispatch.

use std::cell::Cell;

use super::recycle::{combine, result_attributes, update};
use super::{Attributes, Complex, Data, NA_INTEGER, Result, Type, Value, View, bail, check_length, warn};
use crate::numeric::elementwise::{PairedWork, copy_in_pieces, in_paired_pieces, in_pieces};

/// From this length, vectors outgrow one core's cache and the work is shared between threads.
const LONG: usize = 1 << 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Modulo,
    Quotient,
}

impl Arithmetic {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "^" => Self::Power,
            "%%" => Self::Modulo,
            "%/%" => Self::Quotient,
            _ => return None,
        })
    }

    /// Whether two integers give an integer.
    #[inline]
    pub fn keeps_integers(self) -> bool {
        !matches!(self, Self::Divide | Self::Power)
    }

    #[inline(always)]
    pub fn on_reals(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Power if y == 2.0 => x * x,
            Self::Power => power(x, y),
            Self::Modulo => modulo(x, y),
            Self::Quotient => quotient(x, y),
        }
    }

    fn on_complexes(self, x: Complex, y: Complex) -> Complex {
        match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Power if x == Complex::ZERO && y.im == 0.0 => power(0.0, y.re).into(),
            Self::Power if x == Complex::ZERO => Complex::new(f64::NAN, f64::NAN),
            Self::Power if y.im == 0.0 && y.re.fract() == 0.0 && y.re.abs() <= 65536.0 => x.powi(y.re as i32),
            Self::Power => x.powc(y),
            _ => complex_quotient(x, y),
        }
    }
}

/// Smith's method (1962), which squares nothing and so does not overflow.
fn complex_quotient(x: Complex, y: Complex) -> Complex {
    if y == Complex::ZERO {
        x * f64::INFINITY.copysign(y.re)
    } else if y.re.abs() < y.im.abs() {
        let ratio = y.re / y.im;
        Complex::new(x.re * ratio + x.im, x.im * ratio - x.re) / (y.re * ratio + y.im)
    } else {
        let ratio = y.im / y.re;
        Complex::new(x.re + x.im * ratio, x.im - x.re * ratio) / (y.re + y.im * ratio)
    }
}

fn power(x: f64, y: f64) -> f64 {
    match (x, y) {
        (1.0, _) | (_, 0.0) => 1.0,
        _ if x.is_nan() || y.is_nan() => x + y,
        _ if x < 0.0 && (y.is_infinite() || y.fract() != 0.0) => f64::NAN,
        _ => x.powf(y),
    }
}

/// The remainder with the sign of the divisor.
#[inline]
fn modulo(x: f64, y: f64) -> f64 {
    let (whole_x, whole_y) = (x as i32, y as i32);
    let remainder = if whole_y > 0 && f64::from(whole_x) == x && f64::from(whole_y) == y {
        f64::from(whole_x % whole_y)
    } else if x.is_nan() || y.is_nan() {
        x + y
    } else {
        x % y
    };
    if remainder != 0.0 && (remainder < 0.0) != (y < 0.0) { remainder + y } else { remainder + 0.0 }
}

fn quotient(x: f64, y: f64) -> f64 {
    let ratio = x / y;
    if y.is_infinite() && x.is_finite() {
        return if x != 0.0 && (x < 0.0) != (y < 0.0) { -1.0 } else { 0.0 };
    }
    if ratio.is_finite() && ratio.abs() < 4e15 { ((x - modulo(x, y)) / y).round() } else { ratio }
}

/// `a op b`. The operands are taken by value so that a temporary's memory can hold the result.
pub fn arithmetic(op: Arithmetic, a: Value, b: Value) -> Result {
    let types = [a.type_of(), b.type_of()];
    if types.iter().any(|&side| side > Type::Complex || side == Type::Raw) {
        bail!("non-numeric argument to binary operator");
    }
    let attributes = result_attributes(&a, &b, true)?;
    check_length::<f64>(a.len().max(b.len()) as f64)?;
    let result = match types[0].max(types[1]) {
        Type::Complex if matches!(op, Arithmetic::Modulo | Arithmetic::Quotient) => {
            bail!("invalid operation on complex numbers")
        }
        Type::Complex => combine(&a.complexes()?, &b.complexes()?, |&x, &y| op.on_complexes(x, y)).into(),
        Type::Null | Type::Logical | Type::Integer if op.keeps_integers() => {
            on_integers(op, &a.integers()?, &b.integers()?)
        }
        _ => match op {
            Arithmetic::Add => on_reals(a, b, |x, y| x + y)?,
            Arithmetic::Subtract => on_reals(a, b, |x, y| x - y)?,
            Arithmetic::Multiply => on_reals(a, b, |x, y| x * y)?,
            Arithmetic::Divide => on_reals(a, b, |x, y| x / y)?,
            Arithmetic::Power if b.len() == 1 && b.as_real() == Some(2.0) => on_reals(a, b, |x, _| x * x)?,
            _ => on_reals(a, b, |x, y| op.on_reals(x, y))?,
        },
    };
    Ok(if attributes.is_shared_with(result.attributes()) { result } else { result.with_attributes(attributes) })
}

fn on_reals(a: Value, b: Value, operation: impl Fn(f64, f64) -> f64 + Sync) -> Result {
    let (mut a, mut b) = (as_doubles(a)?, as_doubles(b)?);
    let (a_len, b_len) = (a.len(), b.len());
    if a_len.max(b_len) >= LONG && (a_len == b_len || a_len.min(b_len) == 1) {
        return if a_len > b_len || a_len == b_len && b.unshared_data().is_none() {
            on_long_reals(a, &b, &|target, other| update(target, other, &operation))
        } else {
            on_long_reals(b, &a, &|target, other| update(target, other, |y, x| operation(x, y)))
        };
    } else if (1..=a_len).contains(&b_len)
        && let Some(Data::Real(target)) = a.unshared_data()
    {
        update(target, &b.reals()?, operation);
        return Ok(a);
    } else if (1..=b_len).contains(&a_len)
        && let Some(Data::Real(target)) = b.unshared_data()
    {
        update(target, &a.reals()?, |y, x| operation(x, y));
        return Ok(b);
    }
    Ok(Value::of_reals(combine(&a.reals()?, &b.reals()?, |&x, &y| operation(x, y)), Attributes::default()))
}

/// Runs `work` on all cores over `long`, or a copy if it is shared. `other` is as long, or a single number.
fn on_long_reals(mut long: Value, other: &Value, work: PairedWork) -> Result {
    let other = other.reals()?;
    match (long.unshared_data(), &other[..]) {
        (Some(Data::Real(target)), [_]) => in_pieces(target, &|piece| work(piece, &other)),
        (Some(Data::Real(target)), _) => in_paired_pieces(target, &other, work),
        (_, [_]) => return Ok(copy_in_pieces(&long.reals()?, &|piece| work(piece, &other)).into()),
        _ => {
            let mut copy = copy_in_pieces(&long.reals()?, &|_| ());
            in_paired_pieces(&mut copy, &other, work);
            return Ok(copy.into());
        }
    }
    Ok(long)
}

#[inline(always)]
fn as_doubles(value: Value) -> Result {
    match value.view() {
        View::Integer(&[only]) => Ok(super::integer_to_real(only).into()),
        View::Real(numbers) if numbers.len() != 1 => Ok(value),
        View::Real(&[only]) => Ok(only.into()),
        _ => Ok(Data::Real(value.into_reals()?).into()),
    }
}

fn on_integers(op: Arithmetic, a: &[i32], b: &[i32]) -> Value {
    let overflowed = Cell::new(false);
    let narrow = |x: i32, y: i32, wide: i64| {
        let (missing, fits) = (x == NA_INTEGER || y == NA_INTEGER, wide.abs() <= i32::MAX.into());
        overflowed.set(overflowed.get() | (!missing & !fits));
        if missing || !fits { NA_INTEGER } else { wide as i32 }
    };
    let result = match op {
        Arithmetic::Add => combine(a, b, |&x, &y| narrow(x, y, i64::from(x) + i64::from(y))),
        Arithmetic::Subtract => combine(a, b, |&x, &y| narrow(x, y, i64::from(x) - i64::from(y))),
        Arithmetic::Multiply => combine(a, b, |&x, &y| narrow(x, y, i64::from(x) * i64::from(y))),
        _ => combine(
            a,
            b,
            |&x, &y| if y == 0 { NA_INTEGER } else { narrow(x, y, op.on_reals(x.into(), y.into()) as i64) },
        ),
    };
    if overflowed.get() {
        warn("NAs produced by integer overflow");
    }
    Data::Integer(result).into()
}

/// Unary minus.
pub fn negate(mut x: Value) -> Result {
    if let Some(Data::Real(target)) = x.unshared_data() {
        in_pieces(target, &|piece| piece.iter_mut().for_each(|x| *x = -*x));
        return Ok(x);
    }
    let data = match x.view() {
        View::Logical(x) | View::Integer(x) => Data::Integer(x.iter().map(|x| x.wrapping_neg()).collect()),
        View::Real(x) => Data::Real(x.iter().map(|x| -x).collect()),
        View::Complex(x) => Data::Complex(x.iter().map(|z| -z).collect()),
        _ => bail!("invalid argument to unary operator"),
    };
    Ok(Value::new(data, x.attributes().clone()))
}
