//! What the commonest builtins do to plain numbers, so that a call can skip the matching of arguments.

use super::scalar::Scalar;
use super::unboxed::may_have_methods;
use crate::value::{Type, Value, View};

/// Each way gives `None` where only the builtin's body knows the answer, or has a warning to give.
#[derive(Clone, Copy)]
pub(super) enum Shortcut {
    /// With the narrowest type for which the result is a double.
    Map(fn(f64) -> f64, Type),
    Summary(fn(&[f64]) -> f64),
    Choice(fn(&[f64]) -> f64),
    Count(fn(&Value) -> Option<usize>),
    /// The function is the user's, and may turn out to run unboxed.
    Closure,
}

impl Shortcut {
    #[inline(always)]
    pub(super) fn of_number(self, x: Scalar) -> Option<Scalar> {
        match self {
            Shortcut::Map(map, narrowest) if x.element >= narrowest => known(map(x.number)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn of_pair(self, x: Scalar, y: Scalar) -> Option<Scalar> {
        let Shortcut::Choice(choose) = self else { return None };
        Some(Scalar { element: x.element.max(y.element).max(Type::Integer), ..known(choose(&[x.number, y.number]))? })
    }

    #[inline]
    pub(super) fn of_value(self, x: &Value) -> Option<Scalar> {
        match self {
            Shortcut::Count(count) if !may_have_methods(x) => Scalar::of(&count(x)?.into()),
            Shortcut::Summary(summarise) | Shortcut::Choice(summarise) if !x.is_object() => match x.view() {
                View::Real(numbers @ [_, ..]) => known(summarise(numbers)),
                _ => None,
            },
            _ => self.of_number(Scalar::of(x)?),
        }
    }
}

#[inline(always)]
fn known(number: f64) -> Option<Scalar> {
    (!number.is_nan()).then_some(Scalar::real(number))
}
