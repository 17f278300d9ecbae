//! `== != < > <= >=` and `& | !` on vectors, without dispatch.

use super::recycle::{combine, result_attributes};
use super::{Data, Element, NA_LOGICAL, Result, Text, Type, Value, View, bail, collate, real_to_integer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "==" => Self::Equal,
            "!=" => Self::NotEqual,
            "<" => Self::Less,
            "<=" => Self::LessOrEqual,
            ">" => Self::Greater,
            ">=" => Self::GreaterOrEqual,
            _ => return None,
        })
    }

    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, x: T, y: T) -> bool {
        match self {
            Self::Equal => x == y,
            Self::NotEqual => x != y,
            Self::Less => x < y,
            Self::LessOrEqual => x <= y,
            Self::Greater => x > y,
            Self::GreaterOrEqual => x >= y,
        }
    }

    /// One loop for each operator, so that each vectorises.
    fn on_numbers<T: Element + PartialOrd>(self, a: &[T], b: &[T]) -> Vec<i32> {
        match self {
            Self::Equal => test_pairs(a, b, |x, y| x == y),
            Self::NotEqual => test_pairs(a, b, |x, y| x != y),
            Self::Less => test_pairs(a, b, |x, y| x < y),
            Self::LessOrEqual => test_pairs(a, b, |x, y| x <= y),
            Self::Greater => Self::Less.on_numbers(b, a),
            Self::GreaterOrEqual => Self::LessOrEqual.on_numbers(b, a),
        }
    }
}

#[inline]
fn test_pairs<T: Element>(a: &[T], b: &[T], test: impl Fn(&T, &T) -> bool) -> Vec<i32> {
    combine(a, b, |x, y| if x.is_na() | y.is_na() { NA_LOGICAL } else { test(x, y).into() })
}

/// Language compares as its text, and a list of single values as a vector of them.
fn comparable(value: &Value) -> Result {
    match value {
        Value::Symbol(_) | Value::Missing => value.coerce(Type::Text),
        Value::Call(_) => Ok(super::coerce::deparse(value).into()),
        _ if value.type_of() <= Type::Text => Ok(value.clone()),
        _ if value.type_of().is_vector() => {
            let element = |item: &Value| if item.is_atomic() && item.len() == 1 { item.type_of() } else { Type::Text };
            value.coerce(value.items().iter().map(element).max().unwrap_or(Type::Logical))
        }
        _ => bail!("comparison is possible only for atomic and list types"),
    }
}

/// Integers, or one double that is an integer's equal: `id < 5` need not convert every `id`.
fn is_whole(x: &Value) -> bool {
    match x.view() {
        View::Real(&[only]) => f64::from(real_to_integer(only)) == only && only.abs() < 2e9,
        _ => x.type_of() < Type::Real,
    }
}

pub fn compare(op: Comparison, a: &Value, b: &Value) -> Result {
    let (a, b) = (comparable(a)?, comparable(b)?);
    let attributes = result_attributes(&a, &b, false)?;
    let is_equality = matches!(op, Comparison::Equal | Comparison::NotEqual);
    let flags = match a.type_of().max(b.type_of()) {
        Type::Text if is_equality => test_pairs(&a.texts()?, &b.texts()?, |x, y| op.holds(x == y, true)),
        Type::Text => test_pairs(&a.texts()?, &b.texts()?, |x: &Text, y| op.holds(collate(x, y) as i8, 0)),
        Type::Complex if is_equality => test_pairs(&a.complexes()?, &b.complexes()?, |x, y| op.holds(x == y, true)),
        Type::Complex => bail!("invalid comparison with complex values"),
        _ if a.type_of() == Type::Raw => return compare(op, &a.coerce(Type::Integer)?, &b),
        _ if b.type_of() == Type::Raw => return compare(op, &a, &b.coerce(Type::Integer)?),
        Type::Real if !is_whole(&a) || !is_whole(&b) => op.on_numbers(&a.reals()?, &b.reals()?),
        _ => op.on_numbers(&a.integers()?, &b.integers()?),
    };
    Ok(Value::new(Data::Logical(flags), attributes))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
}

impl Logic {
    /// The value that decides the result alone: `FALSE` for and, `TRUE` for or.
    #[inline]
    pub fn decisive(self) -> i32 {
        (self == Logic::Or).into()
    }

    /// Three-valued logic.
    #[inline]
    pub fn on_flags(self, x: i32, y: i32) -> i32 {
        let decisive = self.decisive();
        if (x == decisive) | (y == decisive) { decisive } else { x.min(y) }
    }
}

pub fn logic(op: Logic, a: &Value, b: &Value) -> Result {
    let attributes = result_attributes(a, b, false)?;
    let data = match (a.view(), b.view()) {
        (View::Raw(a), View::Raw(b)) => Data::Raw(combine(a, b, |x, y| if op == Logic::And { x & y } else { x | y })),
        _ if a.type_of().max(b.type_of()) > Type::Complex => {
            bail!("operations are possible only for numeric, logical or complex types")
        }
        _ => Data::Logical(combine(&a.logicals()?, &b.logicals()?, |&x, &y| op.on_flags(x, y))),
    };
    Ok(Value::new(data, attributes))
}

pub fn not(x: &Value) -> Result {
    let data = match x.view() {
        View::Raw(bytes) => Data::Raw(bytes.iter().map(|byte| !byte).collect()),
        _ if x.is_null() || (x.type_of() > Type::Complex && !x.is_empty()) => bail!("invalid argument type"),
        _ => {
            Data::Logical(x.logicals()?.iter().map(|&flag| if flag == NA_LOGICAL { flag } else { 1 - flag }).collect())
        }
    };
    Ok(Value::new(data, if x.type_of() == Type::Logical { x.attributes().clone() } else { x.attributes().shape() }))
}
