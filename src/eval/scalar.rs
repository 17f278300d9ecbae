//! One number in registers, with R's rules for its type.

use crate::value::{Arithmetic, Comparison, Data, NA_INTEGER, Type, Value, Word};

/// A logical or integer that is not `NA`, or any double.
#[derive(Clone, Copy)]
pub(super) struct Scalar {
    pub(super) number: f64,
    pub(super) element: Type,
}

impl Scalar {
    #[inline(always)]
    pub(super) fn of(value: &Value) -> Option<Scalar> {
        match *value {
            Value::RealScalar(number) => Some(Scalar::real(number.real())),
            Value::IntegerScalar(number) => Scalar::whole(number.whole(), Type::Integer),
            Value::LogicalScalar(flag) => Scalar::whole(flag.whole(), Type::Logical),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn real(number: f64) -> Scalar {
        Scalar { number, element: Type::Real }
    }

    #[inline(always)]
    pub(super) fn whole(number: i32, element: Type) -> Option<Scalar> {
        (number != NA_INTEGER).then_some(Scalar { number: number.into(), element })
    }

    #[inline(always)]
    pub(super) fn flag(flag: bool) -> Scalar {
        Scalar { number: u8::from(flag).into(), element: Type::Logical }
    }

    #[inline(always)]
    pub(super) fn truth(self) -> Option<bool> {
        (!self.number.is_nan()).then_some(self.number != 0.0)
    }

    #[inline(always)]
    pub(super) fn into_value(self) -> Value {
        match self.element {
            Type::Real => self.number.into(),
            Type::Integer => (self.number as i32).into(),
            _ => Value::flag(self.number as i32),
        }
    }

    #[inline(always)]
    pub(super) fn arithmetic(self, op: Arithmetic, other: Scalar) -> Option<Scalar> {
        let number = op.on_reals(self.number, other.number);
        if self.element == Type::Real || other.element == Type::Real || !op.keeps_integers() {
            return Some(Scalar::real(number));
        }
        (number.abs() <= i32::MAX.into()).then_some(Scalar { number: number + 0.0, element: Type::Integer })
    }

    #[inline(always)]
    pub(super) fn compare(self, op: Comparison, other: Scalar) -> Option<Scalar> {
        (!self.number.is_nan() && !other.number.is_nan()).then(|| Scalar::flag(op.holds(self.number, other.number)))
    }

    /// As a subscript: the position from zero, if it is a number of at least one.
    #[inline(always)]
    pub(super) fn position(self) -> Option<usize> {
        let number = self.number as i64;
        (number >= 1 && self.element != Type::Logical).then(|| number as usize - 1)
    }

    /// Takes a variable's place. Where that held a double already, nothing need be dropped.
    #[inline(always)]
    pub(super) fn overwrite(self, variable: &mut Value) {
        match variable {
            Value::RealScalar(old) if self.element == Type::Real => *old = Word::of_real(self.number),
            _ => *variable = self.into_value(),
        }
    }

    /// Writes over an element, if that needs no change of type or length.
    #[inline]
    pub(super) fn store(self, data: &mut Data, at: usize) -> Option<()> {
        match (data, self.element) {
            (Data::Real(items), _) => *items.get_mut(at)? = self.number,
            (Data::Integer(items), Type::Integer | Type::Logical) | (Data::Logical(items), Type::Logical) => {
                *items.get_mut(at)? = self.number as i32;
            }
            _ => return None,
        }
        Some(())
    }
}
