//! R's values: vectors with attributes, language objects, functions and environments, with the coercion, indexing
//! and arithmetic that need no evaluator.

mod arithmetic;
mod assign;
mod attribute_checks;
mod attributes;
mod build;
mod coerce;
mod collate;
mod combine;
mod comparison;
mod cycles;
mod data;
mod dense;
mod environment;
mod error;
mod function;
mod index;
mod language;
mod limits;
mod matching;
pub mod number_text;
mod ordering;
mod recycle;
mod subscript;
mod symbol;
mod text;
mod vector;
mod word;

use std::rc::Rc;

pub use arithmetic::{Arithmetic, arithmetic, negate};
pub use attributes::{Attributes, TRAINING};
pub use build::Record;
pub use coerce::{integer_to_real, real_to_integer, set_deparser};
pub use collate::collate;
pub use combine::{combine, concatenate, simplify, unlist};
pub use comparison::{Comparison, Logic, compare, logic, not};
pub use cycles::{collect_cycles, note_survivor};
pub(crate) use data::map_view;
pub use data::{Complex, Data, Element, NA_INTEGER, NA_LOGICAL, NA_REAL, Type, View, is_na_real};
pub use dense::Dense;
pub use environment::{Binding, Env};
pub(crate) use error::bail;
pub use error::{Error, Fault, Result, Signal, has_warnings, take_warnings, warn};
pub use function::{Arg, Builtin, Closure, Code, Function, Promise};
pub use language::{Call, Location, Source, Tagged};
pub use limits::{check_length, check_stack};
pub use matching::{Groups, match_values, unique};
pub use ordering::{NaPlace, SortKey, order, order_by, sorted_groups};
pub use subscript::{NA_POSITION, Positions};
pub use symbol::Symbol;
pub use text::Text;
pub use vector::Vector;
pub use word::{Word, with_room};

/// Any R value, in sixteen bytes. Cloning is cheap, and a shared vector is copied when it is first changed.
///
/// One number without attributes may be held unboxed or in a `Vector`: read vectors through [`Value::view`].
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    /// The empty symbol: the gap in `x[, 1]`, or a parameter without a default.
    Missing,
    LogicalScalar(Word),
    IntegerScalar(Word),
    RealScalar(Word),
    Symbol(Symbol),
    Builtin(&'static Builtin),
    Vector(Rc<Vector>),
    Call(Rc<Call>),
    Closure(Rc<Closure>),
    Env(Env),
    /// Only in variables and argument lists; evaluation never returns one.
    Promise(Rc<Promise>),
    /// The value of the variable `...`.
    Dots(Rc<Vec<Arg>>),
}

impl Value {
    pub const NA: Value = Value::flag(NA_LOGICAL);

    /// One logical from 0, 1 or `NA_LOGICAL`.
    #[inline(always)]
    pub const fn flag(flag: i32) -> Value {
        Value::LogicalScalar(Word::of_whole(flag))
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        match self {
            Value::Null => View::Null,
            Value::LogicalScalar(x) => View::Logical(x.as_wholes()),
            Value::IntegerScalar(x) => View::Integer(x.as_wholes()),
            Value::RealScalar(x) => View::Real(x.as_reals()),
            Value::Vector(vector) => vector.data().view(),
            _ => View::Other,
        }
    }

    #[inline]
    pub fn type_of(&self) -> Type {
        match self {
            Value::Null => Type::Null,
            Value::LogicalScalar(_) => Type::Logical,
            Value::IntegerScalar(_) => Type::Integer,
            Value::RealScalar(_) => Type::Real,
            Value::Vector(vector) => vector.type_of(),
            Value::Missing | Value::Symbol(_) | Value::Promise(_) | Value::Dots(_) => Type::Symbol,
            Value::Call(_) => Type::Call,
            Value::Closure(_) => Type::Closure,
            Value::Builtin(_) => Type::Builtin,
            Value::Env(_) => Type::Env,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Value::Null => 0,
            Value::Vector(vector) => vector.len(),
            Value::Call(call) => call.args.len() + 1,
            Value::Env(env) => env.len(),
            Value::Dots(dots) => dots.len(),
            _ => 1,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Value::Missing)
    }

    /// A vector that is not a list. `NULL` is not atomic.
    pub fn is_atomic(&self) -> bool {
        self.type_of().is_atomic()
    }

    /// A list, which includes data frames and fits but not expression vectors.
    pub fn is_list(&self) -> bool {
        self.type_of() == Type::List
    }

    pub fn is_text(&self) -> bool {
        self.type_of() == Type::Text
    }

    /// Integer or double, and not a factor.
    pub fn is_numeric(&self) -> bool {
        matches!(self.type_of(), Type::Integer | Type::Real) && !self.is_factor()
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Value::Closure(_) | Value::Builtin(_))
    }

    /// A name, a call or an expression vector.
    pub fn is_language(&self) -> bool {
        matches!(self.type_of(), Type::Symbol | Type::Call | Type::Expression)
    }

    /// The elements of a list or expression vector; empty for anything else.
    pub fn items(&self) -> &[Value] {
        match self.view() {
            View::List(items) | View::Expression(items) => items,
            _ => &[],
        }
    }

    /// The first string of a character vector, unless it is `NA`.
    pub fn as_str(&self) -> Option<&str> {
        self.strings().first()?.get()
    }

    /// The strings of a character vector; empty for anything else. See [`Value::texts`] to coerce.
    pub fn strings(&self) -> &[Text] {
        match self.view() {
            View::Text(texts) => texts,
            _ => &[],
        }
    }

    pub fn as_symbol(&self) -> Option<Symbol> {
        if let Value::Symbol(symbol) = self { Some(*symbol) } else { None }
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let Value::Call(call) = self { Some(call) } else { None }
    }

    pub fn as_env(&self) -> Option<&Env> {
        if let Value::Env(env) = self { Some(env) } else { None }
    }

    /// R's `deparse`, on one line.
    pub fn deparsed(&self) -> String {
        coerce::deparse(self)
    }

    /// `None` in place of `NULL`.
    pub fn non_null(&self) -> Option<&Value> {
        (!self.is_null()).then_some(self)
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&coerce::deparse(self))
    }
}
