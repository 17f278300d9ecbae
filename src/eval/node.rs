//! Compiled code: a tree in which syntax is resolved and each variable remembers its slot.

use std::cell::Cell;
use std::rc::Rc;

use super::scalar::Scalar;
use super::shortcut::Shortcut;
use super::unboxed::Evaluator;
use crate::value::{Arithmetic, Code, Comparison, Function, Logic, Symbol, Value};

pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) expr: Value,
    /// Made only of parts that the unboxed path knows, none of which has a side effect.
    pub(super) may_be_scalar: bool,
    pub(super) unboxed: Evaluator,
    /// How often in a row the unboxed path has failed or been skipped here.
    pub(super) misses: Cell<u8>,
}

impl Code for Node {
    fn expr(&self) -> &Value {
        &self.expr
    }
}

#[repr(u8)]
pub(super) enum Kind {
    Number(Scalar),
    Variable(Variable),
    Arithmetic(Arithmetic, Box<Node>, Box<Node>),
    Comparison(Comparison, Box<Node>, Box<Node>),
    /// `&` and `|`.
    Logic(Logic, Box<Node>, Box<Node>),
    /// `&&` and `||`.
    ShortCircuit(Logic, Box<Node>, Box<Node>),
    Negate(Box<Node>),
    Not(Box<Node>),
    Parentheses(Box<Node>),
    /// `x[i]` or `x[[i]]` with plain subscripts; the first argument is `x`.
    Index(Brackets, Box<CallSite>),
    Field(Box<Node>, Symbol),
    Call(Box<CallSite>),
    /// The value is the node's `expr`.
    Constant,
    /// `..1`, counting from one.
    DotsElement(usize),
    /// `...` among a call's arguments.
    Dots,
    Block(Vec<Node>),
    If(Box<Node>, Box<Node>, Option<Box<Node>>),
    For(Variable, Box<Node>, Box<Node>),
    /// `repeat` has no condition.
    While(Option<Box<Node>>, Box<Node>),
    Break,
    Next,
    Return(Option<Box<Node>>),
    Function(Rc<Function>),
    Assign(Variable, Box<Node>),
    /// `<<-`, and any assignment to a part of a variable.
    Replace(Box<Replacement>),
    /// Code that is an error to run.
    Invalid(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Brackets {
    Single,
    Double,
}

pub(super) struct Variable {
    pub(super) name: Symbol,
    pub(super) slot: Cell<usize>,
}

impl Variable {
    pub(super) fn new(name: Symbol) -> Variable {
        Variable { name, slot: Cell::new(0) }
    }
}

pub(super) struct CallSite {
    pub(super) function: Node,
    pub(super) args: Vec<Argument>,
    pub(super) has_dots: bool,
    /// How the unboxed path could make the call.
    pub(super) shortcut: Option<Shortcut>,
}

pub(super) struct Argument {
    pub(super) name: Option<Symbol>,
    pub(super) node: Rc<Node>,
}

/// `names(x$a)[2] <- value` has the steps `$a`, `names` and `[2]`.
pub(super) struct Replacement {
    pub(super) variable: Variable,
    pub(super) is_outer: bool,
    pub(super) steps: Vec<Step>,
    pub(super) value: Node,
}

pub(super) struct Step {
    pub(super) access: Access,
    pub(super) getter: Symbol,
    pub(super) setter: Symbol,
    /// All but the object.
    pub(super) args: Vec<Argument>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Index(Brackets),
    Field(Symbol),
    Call,
}
