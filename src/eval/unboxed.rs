//! The unboxed path: expressions and whole functions on single numbers, evaluated without allocation.
//!
//! It has no side effects, so on meeting anything unusual (a vector, an attribute, an `NA`, an overflow, a promise
//! not yet forced) it gives up, and the general path evaluates the expression from the start. For the same reason it
//! may evaluate a function's arguments before the function asks for them.

use smallvec::SmallVec;

use super::call::Compiled;
use super::node::{Argument, Brackets, CallSite, Kind, Node, Variable};
use super::scalar::Scalar;
use super::shortcut::Shortcut;
use crate::numeric::check_interrupt;
use crate::value::{Arg, Arithmetic, Binding, Closure, Data, Env, Symbol, Type, Value, View, check_stack};

/// After this many misses in a row, a node is tried only once in 256 times.
const PATIENCE: u8 = 4;
/// Deeper recursion is left to the general path, which counts its calls.
const DEEPEST_CALL: usize = 200;

/// Where one, two or three subscripts lead.
#[derive(Clone, Copy)]
pub(super) enum Cell {
    Vector(usize),
    Matrix(usize, usize),
    Array([usize; 3]),
}

impl Cell {
    #[inline(always)]
    pub(super) fn position_in(self, object: &Value) -> Option<usize> {
        match self {
            Cell::Vector(at) => Some(at),
            Cell::Matrix(row, column) => {
                let (rows, columns) = object.matrix_dim()?;
                (row < rows && column < columns).then_some(column * rows + row)
            }
            Cell::Array(subscripts) => {
                let View::Integer(dim @ [_, _, _]) = object.attr("dim")?.view() else { return None };
                let step = |before: usize, (&at, &extent): (&usize, &i32)| {
                    (at < extent as usize).then(|| before * extent as usize + at)
                };
                subscripts.iter().zip(dim).rev().try_fold(0, step)
            }
        }
    }
}

/// The variables in sight. They stay borrowed for one whole expression.
pub(super) struct Scope<'a> {
    /// The bindings of `env`; none in an unboxed call, whose `env` is the enclosing one.
    locals: &'a [Binding],
    parameters: &'a [Symbol],
    arguments: &'a [Scalar],
    env: &'a Env,
    /// The number of unboxed calls under way.
    depth: usize,
}

impl Node {
    /// The value, if the unboxed path can give it.
    #[inline(always)]
    pub(super) fn try_scalar(&self, env: &Env) -> Option<Scalar> {
        self.attempt(|| Scope::enter(env, |scope| scope.operand(self)))
    }

    #[inline(always)]
    fn attempt(&self, evaluate: impl FnOnce() -> Option<Scalar>) -> Option<Scalar> {
        if !self.may_be_scalar {
            return None;
        }
        let misses = self.misses.get();
        let scalar = if misses < PATIENCE { evaluate() } else { None };
        self.misses.set(if scalar.is_some() { 0 } else { misses.wrapping_add(1) });
        scalar
    }
}

impl Compiled {
    /// The value of a call, if its arguments are numbers and the unboxed path can give it.
    #[inline]
    pub(super) fn try_scalar(&self, args: &[Arg], enclosing: &Env) -> Option<Scalar> {
        let number = |arg: &Arg| Scalar::of(&arg.value).filter(|_| arg.name.is_none());
        if !self.body.may_be_scalar || args.iter().any(|arg| number(arg).is_none()) || Symbol::syntax_redefined() {
            return None;
        }
        self.body.attempt(|| self.run_unboxed(args.iter().map(number), enclosing, 1))
    }

    #[inline(always)]
    fn run_unboxed(&self, mut given: impl Iterator<Item = Option<Scalar>>, env: &Env, depth: usize) -> Option<Scalar> {
        let mut arguments = SmallVec::<[Scalar; 6]>::new();
        for default in &self.defaults {
            arguments.push(given.next().unwrap_or_else(|| Scalar::of(&default.as_ref()?.expr))?);
        }
        if given.next().is_some() || self.parameters.dots.is_some() {
            return None;
        }
        Scope { locals: &[], parameters: &self.parameters.names, arguments: &arguments, env, depth }.any(&self.body)
    }
}

impl Scope<'_> {
    #[inline(always)]
    pub(super) fn enter<T>(env: &Env, work: impl FnOnce(&Scope) -> Option<T>) -> Option<T> {
        if Symbol::syntax_redefined() {
            return None;
        }
        work(&Scope { locals: &env.bindings(), parameters: &[], arguments: &[], env, depth: 0 })
    }

    /// Leaves are read in line, so that a call is made for each operator only.
    #[inline(always)]
    fn operand(&self, node: &Node) -> Option<Scalar> {
        if let Kind::Variable(variable) = &node.kind {
            match self.local(variable) {
                Some(value) => Scalar::of(value),
                None => self.number_elsewhere(variable),
            }
        } else if let Kind::Number(number) = node.kind {
            Some(number)
        } else {
            (node.unboxed)(self, node)
        }
    }

    #[inline(never)]
    pub(super) fn any(&self, node: &Node) -> Option<Scalar> {
        self.operand(node)
    }

    /// The variable's value, if it is still in the slot where it was last seen.
    #[inline(always)]
    fn local(&self, variable: &Variable) -> Option<&Value> {
        let binding = self.locals.get(variable.slot.get())?;
        if binding.name == variable.name { binding.value.forced() } else { None }
    }

    #[inline(never)]
    fn number_elsewhere(&self, variable: &Variable) -> Option<Scalar> {
        match self.parameters.iter().rposition(|&name| name == variable.name) {
            Some(at) => self.arguments.get(at).copied(),
            None => self.read_elsewhere(variable, &Scalar::of),
        }
    }

    #[inline(never)]
    fn read_elsewhere(&self, variable: &Variable, read: &dyn Fn(&Value) -> Option<Scalar>) -> Option<Scalar> {
        if self.parameters.contains(&variable.name) {
            return None;
        }
        let found = self.env.read_inherited(variable.name, &variable.slot, |value| read(value.forced()?));
        found.unwrap_or_else(|| read(&variable.name.provided()?))
    }

    /// Reads a variable, or a component of one.
    fn read(&self, place: &Node, read: &dyn Fn(&Value) -> Option<Scalar>) -> Option<Scalar> {
        match &place.kind {
            Kind::Variable(variable) => self.local(variable).map_or_else(|| self.read_elsewhere(variable, read), read),
            Kind::Field(list, name) => self.read(list, &|list| {
                if may_have_methods(list) { None } else { read(list.field(name.as_str())?) }
            }),
            _ => None,
        }
    }

    #[inline(always)]
    fn position(&self, subscript: &Argument) -> Option<usize> {
        if let Kind::Variable(variable) = &subscript.node.kind
            && let Some(Value::IntegerScalar(number)) = self.local(variable)
            && let number @ 1.. = number.whole()
        {
            return Some(number as usize - 1);
        }
        self.any(&subscript.node)?.position()
    }

    #[inline(always)]
    pub(super) fn cell(&self, subscripts: &[Argument]) -> Option<Cell> {
        match subscripts {
            [at] => Some(Cell::Vector(self.position(at)?)),
            [row, column] => Some(Cell::Matrix(self.position(row)?, self.position(column)?)),
            [row, column, layer] => {
                Some(Cell::Array([self.position(row)?, self.position(column)?, self.position(layer)?]))
            }
            _ => None,
        }
    }

    #[inline]
    fn call(&self, closure: &Closure, args: &[Argument]) -> Option<Scalar> {
        let compiled: &Compiled = closure.function.compiled.get()?.downcast_ref()?;
        let may_go_on =
            self.depth < DEEPEST_CALL && check_interrupt().is_ok() && (self.depth % 8 != 7 || check_stack().is_ok());
        if !compiled.body.may_be_scalar || !may_go_on {
            return None;
        }
        compiled.run_unboxed(args.iter().map(|arg| self.any(&arg.node)), &closure.env, self.depth + 1)
    }
}

/// A plain data frame is read as the list that it is.
pub(super) fn may_have_methods(object: &Value) -> bool {
    object.is_object() && (!object.is_data_frame() || object.old_class().len() > 1)
}

pub(super) type Evaluator = fn(&Scope, &Node) -> Option<Scalar>;

/// The routine for a kind of node, chosen once so that a loop need not ask again. `None` if the node has a part that
/// the unboxed path does not know.
pub(super) fn evaluator(kind: &Kind, is_tail: bool) -> Option<Evaluator> {
    let all = |args: &[Argument]| args.iter().all(|arg| arg.name.is_none() && arg.node.may_be_scalar);
    let (is_known, evaluator): (bool, Evaluator) = match kind {
        Kind::Number(_) | Kind::Variable(_) => (true, |scope, node| scope.operand(node)),
        Kind::Arithmetic(op, a, b) => (
            a.may_be_scalar && b.may_be_scalar,
            match op {
                Arithmetic::Add => |scope, node| arithmetic(scope, node, |_| Arithmetic::Add),
                Arithmetic::Subtract => |scope, node| arithmetic(scope, node, |_| Arithmetic::Subtract),
                Arithmetic::Multiply => |scope, node| arithmetic(scope, node, |_| Arithmetic::Multiply),
                Arithmetic::Divide => |scope, node| arithmetic(scope, node, |_| Arithmetic::Divide),
                Arithmetic::Power => |scope, node| arithmetic(scope, node, |_| Arithmetic::Power),
                _ => |scope, node| arithmetic(scope, node, std::convert::identity),
            },
        ),
        Kind::Comparison(_, a, b) => (a.may_be_scalar && b.may_be_scalar, comparison),
        Kind::Logic(_, a, b) | Kind::ShortCircuit(_, a, b) => (a.may_be_scalar && b.may_be_scalar, other),
        Kind::Negate(x) | Kind::Not(x) | Kind::Parentheses(x) => (x.may_be_scalar, other),
        Kind::Block(statements) => {
            let (last, others) = statements.split_last()?;
            let is_definition =
                |node: &Node| matches!(&node.kind, Kind::Assign(_, value) if is_tail && value.may_be_scalar);
            (last.may_be_scalar && others.iter().all(is_definition), block)
        }
        Kind::If(test, yes, Some(no)) => (test.may_be_scalar && yes.may_be_scalar && no.may_be_scalar, choice),
        Kind::Field(list, _) => (is_place(list), |scope, node| scope.read(node, &Scalar::of)),
        Kind::Index(_, site) => {
            (matches!(site.args.len(), 2..=4) && is_place(&site.args[0].node) && all(&site.args[1..]), element)
        }
        Kind::Call(site) => match (site.shortcut?, &site.args[..]) {
            (Shortcut::Summary(_) | Shortcut::Choice(_) | Shortcut::Count(_), [x]) => {
                (x.name.is_none() && is_place(&x.node), call)
            }
            _ => (all(&site.args), call),
        },
        _ => return None,
    };
    is_known.then_some(evaluator)
}

fn is_place(node: &Node) -> bool {
    matches!(node.kind, Kind::Variable(_) | Kind::Field(..)) && node.may_be_scalar
}

#[inline(always)]
fn arithmetic(scope: &Scope, node: &Node, operator: impl Fn(Arithmetic) -> Arithmetic) -> Option<Scalar> {
    let Kind::Arithmetic(op, a, b) = &node.kind else { return None };
    scope.operand(a)?.arithmetic(operator(*op), scope.operand(b)?)
}

fn comparison(scope: &Scope, node: &Node) -> Option<Scalar> {
    let Kind::Comparison(op, a, b) = &node.kind else { return None };
    scope.operand(a)?.compare(*op, scope.operand(b)?)
}

fn choice(scope: &Scope, node: &Node) -> Option<Scalar> {
    let Kind::If(test, yes, Some(no)) = &node.kind else { return None };
    scope.operand(if scope.operand(test)?.truth()? { yes } else { no })
}

/// At the end of an unboxed call nothing can see a local variable afterwards, so it is just one more parameter.
fn block(scope: &Scope, node: &Node) -> Option<Scalar> {
    let Kind::Block(statements) = &node.kind else { return None };
    let (last, definitions) = statements.split_last()?;
    if definitions.is_empty() {
        return scope.any(last);
    } else if scope.depth == 0 {
        return None;
    }
    let (mut names, mut numbers) =
        (SmallVec::<[_; 8]>::from(scope.parameters), SmallVec::<[_; 8]>::from(scope.arguments));
    for definition in definitions {
        let Kind::Assign(variable, value) = &definition.kind else { return None };
        numbers.push(Scope { parameters: &names, arguments: &numbers, ..*scope }.any(value)?);
        names.push(variable.name);
    }
    Scope { parameters: &names, arguments: &numbers, ..*scope }.any(last)
}

fn other(scope: &Scope, node: &Node) -> Option<Scalar> {
    let truth = |node| scope.any(node)?.truth();
    match &node.kind {
        Kind::Logic(op, a, b) => Some(Scalar::flag(op.on_flags(truth(a)?.into(), truth(b)?.into()) != 0)),
        Kind::ShortCircuit(op, a, b) => {
            let first = truth(a)?;
            Some(Scalar::flag(if i32::from(first) == op.decisive() { first } else { truth(b)? }))
        }
        Kind::Negate(x) => scope.any(x)?.arithmetic(Arithmetic::Multiply, Scalar::whole(-1, Type::Integer)?),
        Kind::Not(x) => Some(Scalar::flag(!truth(x)?)),
        Kind::Parentheses(x) => scope.any(x),
        _ => None,
    }
}

fn call(scope: &Scope, node: &Node) -> Option<Scalar> {
    let Kind::Call(site) = &node.kind else { return None };
    let CallSite { function: Node { kind: Kind::Variable(function), .. }, args, shortcut, .. } = &**site else {
        return None;
    };
    if function.name.ever_bound() {
        let call = |value: &Value| {
            if let Value::Closure(closure) = value.forced()? { scope.call(closure, args) } else { None }
        };
        return scope.env.read_inherited(function.name, &function.slot, call)?;
    }
    match ((*shortcut)?, &args[..]) {
        (map @ Shortcut::Map(..), [x]) => map.of_number(scope.operand(&x.node)?),
        (choice @ Shortcut::Choice(_), [x, y]) => choice.of_pair(scope.any(&x.node)?, scope.any(&y.node)?),
        (other, [x]) if !function.name.has_methods_for_plain_values() => scope.read(&x.node, &|x| other.of_value(x)),
        _ => None,
    }
}

fn element(scope: &Scope, node: &Node) -> Option<Scalar> {
    let Kind::Index(brackets, site) = &node.kind else { return None };
    let (object, subscripts) = site.args.split_first()?;
    let cell = scope.cell(subscripts)?;
    if let Kind::Variable(variable) = &object.node.kind
        && let Some(object) = scope.local(variable)
    {
        return element_of(object, cell, *brackets);
    }
    scope.read(&object.node, &|object| element_of(object, cell, *brackets))
}

#[inline(always)]
fn element_of(object: &Value, cell: Cell, brackets: Brackets) -> Option<Scalar> {
    let Value::Vector(vector) = object else { return None };
    // Several subscripts need `dim`, so they allow for one attribute.
    let has_column = !matches!(cell, Cell::Vector(_));
    if vector.attributes.len() > usize::from(has_column) && keeps_attributes(object, has_column, brackets) {
        return None;
    }
    let at = cell.position_in(object)?;
    if let Data::Real(items) = vector.data() {
        return Some(Scalar::real(*items.get(at)?));
    }
    match vector.data() {
        Data::Integer(items) => Scalar::whole(*items.get(at)?, Type::Integer),
        Data::Logical(items) => Scalar::whole(*items.get(at)?, Type::Logical),
        Data::List(items) if brackets == Brackets::Double => Scalar::of(items.get(at)?),
        _ => None,
    }
}

/// One cell of an array keeps a name if just one dimension has names.
#[inline(never)]
pub(super) fn keeps_attributes(object: &Value, has_column: bool, brackets: Brackets) -> bool {
    let has_name = || match has_column {
        true => (0..3).filter(|&along| object.dimnames_at(along).is_some()).count() == 1,
        false => object.names_value().is_some(),
    };
    object.is_object() || (brackets == Brackets::Single && has_name())
}
