//! The elements of a vector, owned (`Data`) and borrowed (`View`).

use super::{Positions, Text, Value};

pub type Complex = num_complex::Complex64;

pub const NA_INTEGER: i32 = i32::MIN;
/// Logical vectors hold 0, 1 and this.
pub const NA_LOGICAL: i32 = i32::MIN;
/// The NaN whose low word is 1954.
pub const NA_REAL: f64 = f64::from_bits(0x7FF8_0000_0000_07A2);

/// True for `NA` but not for `NaN`; R's `is.na` is `f64::is_nan`.
#[inline]
pub fn is_na_real(x: f64) -> bool {
    x.is_nan() && x.to_bits() as u32 == NA_REAL.to_bits() as u32
}

/// R's `typeof`. Vector types are in the order of coercion, so the `max` of two holds both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Null,
    Raw,
    Logical,
    Integer,
    Real,
    Complex,
    Text,
    List,
    Expression,
    Symbol,
    Call,
    Closure,
    Builtin,
    Env,
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Type::Null => "NULL",
            Type::Raw => "raw",
            Type::Logical => "logical",
            Type::Integer => "integer",
            Type::Real => "double",
            Type::Complex => "complex",
            Type::Text => "character",
            Type::List => "list",
            Type::Expression => "expression",
            Type::Symbol => "symbol",
            Type::Call => "language",
            Type::Closure => "closure",
            Type::Builtin => "builtin",
            Type::Env => "environment",
        }
    }

    /// R's `mode`.
    pub fn mode(self) -> &'static str {
        match self {
            Type::Integer | Type::Real => "numeric",
            Type::Symbol => "name",
            Type::Call => "call",
            Type::Closure | Type::Builtin => "function",
            other => other.name(),
        }
    }

    /// The vector type that a mode such as "numeric" or "list" names.
    pub fn from_mode(mode: &str) -> Option<Type> {
        use Type::*;
        let named =
            [Raw, Logical, Integer, Real, Complex, Text, List, Expression].into_iter().find(|t| t.name() == mode);
        named.or(match mode {
            "numeric" => Some(Real),
            "pairlist" => Some(List),
            _ => None,
        })
    }

    pub fn is_atomic(self) -> bool {
        (Type::Raw..=Type::Text).contains(&self)
    }

    /// Atomic, a list or an expression vector.
    pub fn is_vector(self) -> bool {
        (Type::Raw..=Type::Expression).contains(&self)
    }

    /// Logical, integer or double.
    pub fn is_number(self) -> bool {
        (Type::Logical..=Type::Real).contains(&self)
    }
}

/// What a vector can hold.
pub trait Element: Clone {
    /// What indexing past the end gives.
    const NA: Self;

    /// R's `is.na`.
    fn is_na(&self) -> bool;
}

impl Element for i32 {
    const NA: Self = NA_INTEGER;

    fn is_na(&self) -> bool {
        *self == NA_INTEGER
    }
}

impl Element for f64 {
    const NA: Self = NA_REAL;

    fn is_na(&self) -> bool {
        self.is_nan()
    }
}

impl Element for Complex {
    const NA: Self = Complex::new(NA_REAL, NA_REAL);

    fn is_na(&self) -> bool {
        self.is_nan()
    }
}

impl Element for u8 {
    const NA: Self = 0;

    fn is_na(&self) -> bool {
        false
    }
}

impl Element for Text {
    const NA: Self = Text::NA;

    fn is_na(&self) -> bool {
        Text::is_na(self)
    }
}

impl Element for Value {
    const NA: Self = Value::Null;

    fn is_na(&self) -> bool {
        self.is_atomic() && self.len() == 1 && self.view().is_na_at(0)
    }
}

/// A tag of its own is quicker to test than one folded into the capacity.
#[derive(Clone)]
#[repr(usize)]
pub enum Data {
    Raw(Vec<u8>),
    Logical(Vec<i32>),
    Integer(Vec<i32>),
    Real(Vec<f64>),
    Complex(Vec<Complex>),
    Text(Vec<Text>),
    List(Vec<Value>),
    Expression(Vec<Value>),
}

#[derive(Clone, Copy)]
pub enum View<'a> {
    Null,
    Raw(&'a [u8]),
    Logical(&'a [i32]),
    Integer(&'a [i32]),
    Real(&'a [f64]),
    Complex(&'a [Complex]),
    Text(&'a [Text]),
    List(&'a [Value]),
    Expression(&'a [Value]),
    /// Not a vector.
    Other,
}

/// `map_view!(x.view(), |items| a_vec)` runs one body for every element type and gives `Data` of the same type.
/// What is not a vector counts as an empty list.
macro_rules! map_view {
    ($view:expr, |$items:ident| $body:expr) => {{
        use $crate::value::{Data, View};
        match $view {
            View::Raw($items) => Data::Raw($body),
            View::Logical($items) => Data::Logical($body),
            View::Integer($items) => Data::Integer($body),
            View::Real($items) => Data::Real($body),
            View::Complex($items) => Data::Complex($body),
            View::Text($items) => Data::Text($body),
            View::List($items) => Data::List($body),
            View::Expression($items) => Data::Expression($body),
            View::Null | View::Other => Data::List(Vec::new()),
        }
    }};
}
pub(crate) use map_view;

/// Runs one body on the elements of `Data` and of a `View` of the same type.
macro_rules! zip_same_type {
    ($data:expr, $view:expr, |$target:ident, $source:ident| $body:expr) => {
        match ($data, $view) {
            (Data::Raw($target), View::Raw($source)) => $body,
            (Data::Logical($target) | Data::Integer($target), View::Logical($source) | View::Integer($source)) => $body,
            (Data::Real($target), View::Real($source)) => $body,
            (Data::Complex($target), View::Complex($source)) => $body,
            (Data::Text($target), View::Text($source)) => $body,
            (Data::List($target) | Data::Expression($target), View::List($source) | View::Expression($source)) => $body,
            (_, View::Null) => {}
            _ => unreachable!("the caller coerces both sides to one type"),
        }
    };
}

impl Data {
    /// R's `vector(mode, length)`: zeros, empty strings or `NULL`s. A type that is no vector gives a list.
    pub fn zeros(element: Type, len: usize) -> Data {
        match element {
            Type::Raw => Data::Raw(vec![0; len]),
            Type::Logical => Data::Logical(vec![0; len]),
            Type::Integer => Data::Integer(vec![0; len]),
            Type::Real => Data::Real(vec![0.0; len]),
            Type::Complex => Data::Complex(vec![Complex::ZERO; len]),
            Type::Text => Data::Text(vec![Text::EMPTY; len]),
            Type::Expression => Data::Expression(vec![Value::Null; len]),
            _ => Data::List(vec![Value::Null; len]),
        }
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        match self {
            Data::Raw(x) => View::Raw(x),
            Data::Logical(x) => View::Logical(x),
            Data::Integer(x) => View::Integer(x),
            Data::Real(x) => View::Real(x),
            Data::Complex(x) => View::Complex(x),
            Data::Text(x) => View::Text(x),
            Data::List(x) => View::List(x),
            Data::Expression(x) => View::Expression(x),
        }
    }

    #[inline]
    pub fn type_of(&self) -> Type {
        match self {
            Data::Raw(_) => Type::Raw,
            Data::Logical(_) => Type::Logical,
            Data::Integer(_) => Type::Integer,
            Data::Real(_) => Type::Real,
            Data::Complex(_) => Type::Complex,
            Data::Text(_) => Type::Text,
            Data::List(_) => Type::List,
            Data::Expression(_) => Type::Expression,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.view().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Cuts the vector, or pads it with `NA`.
    pub fn resize(&mut self, len: usize) {
        match self {
            Data::Raw(x) => x.resize(len, 0),
            Data::Logical(x) | Data::Integer(x) => x.resize(len, NA_INTEGER),
            Data::Real(x) => x.resize(len, NA_REAL),
            Data::Complex(x) => x.resize(len, Complex::NA),
            Data::Text(x) => x.resize(len, Text::NA),
            Data::List(x) | Data::Expression(x) => x.resize(len, Value::Null),
        }
    }

    /// Appends elements that are already of this type.
    pub fn extend(&mut self, more: View) {
        zip_same_type!(self, more, |target, source| target.extend_from_slice(source));
    }

    /// Writes `values`, already of this type, to positions within the vector. They are recycled, and `NA`
    /// positions are skipped.
    pub fn scatter(&mut self, positions: &Positions, values: View) {
        zip_same_type!(self, values, |target, source| positions.scatter(target, source));
    }
}

impl View<'_> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            View::Null | View::Other => 0,
            View::Raw(x) => x.len(),
            View::Logical(x) | View::Integer(x) => x.len(),
            View::Real(x) => x.len(),
            View::Complex(x) => x.len(),
            View::Text(x) => x.len(),
            View::List(x) | View::Expression(x) => x.len(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The elements in a range that lies within the vector.
    pub fn slice(self, range: std::ops::Range<usize>) -> Self {
        match self {
            View::Null | View::Other => self,
            View::Raw(x) => View::Raw(&x[range]),
            View::Logical(x) => View::Logical(&x[range]),
            View::Integer(x) => View::Integer(&x[range]),
            View::Real(x) => View::Real(&x[range]),
            View::Complex(x) => View::Complex(&x[range]),
            View::Text(x) => View::Text(&x[range]),
            View::List(x) => View::List(&x[range]),
            View::Expression(x) => View::Expression(&x[range]),
        }
    }

    pub fn to_data(self) -> Data {
        map_view!(self, |items| items.to_vec())
    }

    /// The elements at `positions`, with `NA` for those past the end.
    pub fn gather(self, positions: &Positions) -> Data {
        map_view!(self, |items| positions.gather(items))
    }

    /// The elements repeated to `len`, or `NA`s if there are none.
    pub fn recycle(self, len: usize) -> Data {
        map_view!(self, |items| super::recycle::recycled(items, len))
    }

    /// R's `is.na` of one element.
    pub fn is_na_at(self, at: usize) -> bool {
        match self {
            View::Null | View::Other | View::Raw(_) | View::Expression(_) => false,
            View::Logical(x) | View::Integer(x) => x[at].is_na(),
            View::Real(x) => x[at].is_na(),
            View::Complex(x) => x[at].is_na(),
            View::Text(x) => x[at].is_na(),
            View::List(x) => x[at].is_na(),
        }
    }

    /// One element without attributes, counting from zero: the item itself for a list.
    #[inline]
    pub fn element(self, at: usize) -> Value {
        match self {
            View::Null | View::Other => Value::Null,
            View::Logical(x) => Value::flag(x[at]),
            View::Integer(x) => x[at].into(),
            View::Real(x) => x[at].into(),
            View::Raw(x) => Data::Raw(vec![x[at]]).into(),
            View::Complex(x) => x[at].into(),
            View::Text(x) => x[at].clone().into(),
            View::List(x) | View::Expression(x) => x[at].clone(),
        }
    }
}
