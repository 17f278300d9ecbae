//! The registers and arrays that stand for a loop's variables.

use super::Operand;
use super::machine::Register;
use crate::eval::scalar::Scalar;
use crate::value::{Env, Symbol, Type, Value};

pub(super) struct Number {
    pub(super) name: Symbol,
    home: Option<Env>,
    pub(super) operand: Operand,
    pub(super) is_written: bool,
}

pub(super) struct Vector {
    pub(super) name: Symbol,
    /// `None` for a list's component or a package's data, which the loop cannot change.
    home: Option<Env>,
    pub(super) value: Value,
    pub(super) is_written: bool,
}

#[derive(Default)]
pub(super) struct Variables {
    /// What each register holds at the start.
    pub(super) initial: Vec<f64>,
    pub(super) numbers: Vec<Number>,
    pub(super) arrays: Vec<Vector>,
}

/// A variable's environment and value, unless finding that out would run code.
pub(super) fn find(name: Symbol, env: &Env) -> Option<(Option<Env>, Value)> {
    match env.ancestry().find_map(|home| Some((home.get(name)?, home))) {
        Some((stored, home)) => Some((Some(home), stored.forced()?.clone())),
        None => Some((None, name.provided()?)),
    }
}

fn is_assignable(name: Symbol, env: &Env) -> bool {
    env.slot_of(name).is_some_and(|slot| !env.bindings()[slot].locked)
}

impl Variables {
    pub(super) fn constant(&mut self, scalar: Scalar) -> Option<Operand> {
        let register = Register::try_from(self.initial.len()).ok()?;
        self.initial.push(scalar.number);
        Some(Operand { register, element: scalar.element })
    }

    pub(super) fn temporary(&mut self, element: Type) -> Option<Operand> {
        self.constant(Scalar { number: 0.0, element })
    }

    pub(super) fn number(&mut self, name: Symbol, env: &Env, is_written: bool) -> Option<Operand> {
        let (home, value) = find(name, env).filter(|_| !is_written || is_assignable(name, env))?;
        if let Some(known) = self.numbers.iter_mut().find(|known| known.name == name && known.home == home) {
            known.is_written |= is_written;
            return Some(known.operand);
        }
        let operand = self.constant(Scalar::of(&value)?)?;
        self.numbers.push(Number { name, home, operand, is_written });
        Some(operand)
    }

    /// The number of the array that a variable holds.
    pub(super) fn array(&mut self, name: Symbol, env: &Env, is_written: bool) -> Option<u8> {
        let (home, value) = find(name, env).filter(|_| !is_written || is_assignable(name, env))?;
        match self.arrays.iter().position(|known| known.name == name && known.home == home && home.is_some()) {
            Some(at) => {
                self.arrays[at].is_written |= is_written;
                at.try_into().ok()
            }
            None => self.add(Vector { name, home, value, is_written }),
        }
    }

    pub(super) fn component(&mut self, name: Symbol, value: Value) -> Option<u8> {
        self.add(Vector { name, home: None, value, is_written: false })
    }

    fn add(&mut self, array: Vector) -> Option<u8> {
        let is_plain =
            matches!(array.value, Value::Vector(_)) && array.value.type_of().is_number() && !array.value.is_object();
        // A range that is not stored may be far longer than the loop.
        let is_costly = array.value.range_start().is_some() && array.value.len() > 1 << 24;
        let is_plain = is_plain && i32::try_from(array.value.len()).is_ok();
        let at = self.arrays.len().try_into().ok().filter(|_| is_plain && !is_costly)?;
        self.arrays.push(array);
        Some(at)
    }
}
