//! The unboxed path: expressions on single numbers, evaluated in registers.
//!
//! It has no side effects, so on meeting anything unusual (a vector, an attribute, an `NA`, an overflow, a promise
//! not yet forced) it gives up, and the general path evaluates the expression from the start.

use super::node::{Argument, Brackets, Kind, Node, Variable};
use crate::value::{Arithmetic, Binding, Comparison, Data, Env, NA_INTEGER, Symbol, Type, Value, View};

/// After this many misses in a row, a node is tried only once in 256 times.
const PATIENCE: u8 = 4;

/// A logical or integer that is not `NA`, or any double.
#[derive(Clone, Copy)]
pub(super) struct Scalar {
    pub(super) number: f64,
    element: Type,
}

impl Scalar {
    #[inline(always)]
    pub(super) fn of(value: &Value) -> Option<Scalar> {
        match *value {
            Value::RealScalar(number) => Some(Scalar::real(number)),
            Value::IntegerScalar(number) => Scalar::whole(number, Type::Integer),
            Value::LogicalScalar(flag) => Scalar::whole(flag, Type::Logical),
            _ => None,
        }
    }

    #[inline(always)]
    fn real(number: f64) -> Scalar {
        Scalar { number, element: Type::Real }
    }

    #[inline(always)]
    fn whole(number: i32, element: Type) -> Option<Scalar> {
        (number != NA_INTEGER).then_some(Scalar { number: number.into(), element })
    }

    #[inline(always)]
    fn flag(flag: bool) -> Scalar {
        Scalar { number: u8::from(flag).into(), element: Type::Logical }
    }

    #[inline(always)]
    pub(super) fn truth(self) -> Option<bool> {
        (!self.number.is_nan()).then_some(self.number != 0.0)
    }

    #[inline(always)]
    pub(super) fn into_value(self) -> Value {
        match self.element {
            Type::Real => Value::RealScalar(self.number),
            Type::Integer => Value::IntegerScalar(self.number as i32),
            _ => Value::LogicalScalar(self.number as i32),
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

/// Where a subscript or two lead in a vector or matrix.
#[derive(Clone, Copy)]
pub(super) struct Cell(usize, Option<usize>);

impl Cell {
    #[inline(always)]
    pub(super) fn position_in(self, object: &Value) -> Option<usize> {
        let Some(column) = self.1 else { return Some(self.0) };
        let (rows, columns) = object.matrix_dim()?;
        (self.0 < rows && column < columns).then_some(column * rows + self.0)
    }
}

/// An environment whose variables stay borrowed for one whole expression.
pub(super) struct Scope<'a> {
    env: &'a Env,
    locals: &'a [Binding],
}

impl Node {
    /// The value, if the unboxed path can give it.
    #[inline(always)]
    pub(super) fn try_scalar(&self, env: &Env) -> Option<Scalar> {
        if !self.may_be_scalar {
            return None;
        }
        let misses = self.misses.get();
        let scalar = if misses < PATIENCE { Scope::enter(env, |scope| scope.operand(self)) } else { None };
        self.misses.set(if scalar.is_some() { 0 } else { misses.wrapping_add(1) });
        scalar
    }
}

impl Scope<'_> {
    #[inline(always)]
    pub(super) fn enter<T>(env: &Env, work: impl FnOnce(&Scope) -> Option<T>) -> Option<T> {
        if Symbol::syntax_redefined() { None } else { work(&Scope { env, locals: &env.bindings() }) }
    }

    #[inline(always)]
    fn operand(&self, node: &Node) -> Option<Scalar> {
        match &node.kind {
            Kind::Variable(variable) => self.read(variable, Scalar::of),
            Kind::Number(number) => Some(*number),
            Kind::Arithmetic(op, a, b) => self.arithmetic(*op, a, b),
            Kind::Index(brackets, site) => self.element(*brackets, &site.args),
            _ => self.compound(node),
        }
    }

    #[inline(always)]
    fn read(&self, variable: &Variable, read: impl Fn(&Value) -> Option<Scalar>) -> Option<Scalar> {
        match self.locals.get(variable.slot.get()) {
            Some(binding) if binding.name == variable.name => read(binding.value.forced()?),
            _ => self.read_elsewhere(variable, &read),
        }
    }

    #[inline(never)]
    fn read_elsewhere(&self, variable: &Variable, read: &dyn Fn(&Value) -> Option<Scalar>) -> Option<Scalar> {
        let found = self.env.read_inherited(variable.name, &variable.slot, |value| read(value.forced()?));
        found.unwrap_or_else(|| read(&variable.name.provided()?))
    }

    #[inline(never)]
    fn arithmetic(&self, op: Arithmetic, a: &Node, b: &Node) -> Option<Scalar> {
        self.operand(a)?.arithmetic(op, self.operand(b)?)
    }

    #[inline(never)]
    fn compound(&self, node: &Node) -> Option<Scalar> {
        let value = |node| self.any(node);
        match &node.kind {
            Kind::Comparison(op, a, b) => self.operand(a)?.compare(*op, self.operand(b)?),
            Kind::Logic(op, a, b) => {
                let flags = (value(a)?.truth()?.into(), value(b)?.truth()?.into());
                Some(Scalar::flag(op.on_flags(flags.0, flags.1) != 0))
            }
            Kind::ShortCircuit(op, a, b) => {
                let first = value(a)?.truth()?;
                Some(Scalar::flag(if i32::from(first) == op.decisive() { first } else { value(b)?.truth()? }))
            }
            Kind::Negate(x) => {
                value(x)?.arithmetic(Arithmetic::Multiply, Scalar { number: -1.0, element: Type::Integer })
            }
            Kind::Not(x) => Some(Scalar::flag(!value(x)?.truth()?)),
            Kind::Parentheses(x) => value(x),
            Kind::Field(object, name) => self.read_field(object, *name, &Scalar::of),
            Kind::Call(site) => {
                let Kind::Variable(function) = &site.function.kind else { return None };
                let x = self
                    .operand(&site.args[0].node)
                    .filter(|x| x.element == Type::Real && !function.name.ever_bound())?;
                Some(Scalar::real(site.on_scalar?(x.number))).filter(|y| !y.number.is_nan())
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn any(&self, node: &Node) -> Option<Scalar> {
        self.operand(node)
    }

    fn read_field(&self, object: &Node, name: Symbol, read: &dyn Fn(&Value) -> Option<Scalar>) -> Option<Scalar> {
        let Kind::Variable(variable) = &object.kind else { return None };
        self.read(variable, |list| {
            let may_dispatch = list.is_object() && (!list.is_data_frame() || list.old_class().len() > 1);
            if may_dispatch { None } else { read(list.field(name.as_str())?) }
        })
    }

    #[inline(always)]
    pub(super) fn cell(&self, subscripts: &[Argument]) -> Option<Cell> {
        let position = |subscript: &Argument| match &subscript.node.kind {
            Kind::Variable(variable) => self.read(variable, Scalar::of)?.position(),
            _ => self.any(&subscript.node)?.position(),
        };
        match subscripts {
            [at] => Some(Cell(position(at)?, None)),
            [row, column] => Some(Cell(position(row)?, Some(position(column)?))),
            _ => None,
        }
    }

    #[inline(never)]
    fn element(&self, brackets: Brackets, args: &[Argument]) -> Option<Scalar> {
        let (object, subscripts) = args.split_first()?;
        let cell = self.cell(subscripts)?;
        match &object.node.kind {
            Kind::Variable(variable) => self.read(variable, |object| element_of(object, cell, brackets)),
            Kind::Field(list, name) => self.read_field(list, *name, &|object| element_of(object, cell, brackets)),
            _ => None,
        }
    }
}

#[inline(always)]
fn element_of(object: &Value, cell: Cell, brackets: Brackets) -> Option<Scalar> {
    let Value::Vector(vector) = object else { return None };
    let is_bare = match vector.attributes.len() {
        0 => true,
        1 if cell.1.is_some() => true,
        _ => !object.is_object() && (brackets == Brackets::Double || !has_names_for(object, cell)),
    };
    let at = cell.position_in(object).filter(|_| is_bare)?;
    match vector.data().view() {
        View::Real(items) => Some(Scalar::real(*items.get(at)?)),
        View::Integer(items) => Scalar::whole(*items.get(at)?, Type::Integer),
        View::Logical(items) => Scalar::whole(*items.get(at)?, Type::Logical),
        View::List(items) if brackets == Brackets::Double => Scalar::of(items.get(at)?),
        _ => None,
    }
}

/// One cell of a matrix keeps a name if only the rows, or only the columns, have names.
fn has_names_for(object: &Value, cell: Cell) -> bool {
    match cell.1 {
        Some(_) => object.dimnames_at(0).is_some() != object.dimnames_at(1).is_some(),
        None => object.names_value().is_some(),
    }
}
