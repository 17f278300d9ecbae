//! Functions, and the arguments and promises that calls pass them.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::{Attributes, Call, Env, Location, Symbol, Tagged, Text, Value};

/// An expression as the evaluator has compiled it. This layer only holds it.
pub trait Code: Any {
    fn expr(&self) -> &Value;
}

/// A function written in Rust. `id` leads the evaluator to its declaration.
pub struct Builtin {
    pub name: &'static str,
    pub package: &'static str,
    /// The parameters as R source, without the parentheses.
    pub formals: &'static str,
    pub id: usize,
    /// A generic's own body, under the name `generic.default`.
    pub is_default_method: bool,
}

/// What all the closures made by one `function` expression share.
pub struct Function {
    /// Each has a name; `Value::Missing` stands for no default.
    pub parameters: Vec<Tagged>,
    pub body: Value,
    pub location: Option<Location>,
    pub compiled: OnceCell<Box<dyn Any>>,
}

#[derive(Clone)]
pub struct Closure {
    pub function: Rc<Function>,
    pub env: Env,
    pub attributes: Attributes,
}

impl Value {
    /// The value of a stored variable, unless it is a promise that has not been forced.
    #[inline(always)]
    pub fn forced(&self) -> Option<&Value> {
        if let Value::Promise(promise) = self { promise.value() } else { Some(self) }
    }

    pub fn closure(parameters: Vec<Tagged>, body: Value, env: Env) -> Value {
        let function = Rc::new(Function { parameters, body, location: None, compiled: OnceCell::new() });
        Value::Closure(Rc::new(Closure { function, env, attributes: Attributes::default() }))
    }

    /// `function(...) package::name(...)`.
    pub fn forwarding_to(package: &str, name: &str) -> Value {
        let function = Value::call("::", [Value::symbol(package), Value::symbol(name)]);
        let body = Call::new(function, vec![Tagged::unnamed(Value::symbol("..."))]);
        Value::closure(vec![Tagged::named("...", Value::Missing)], body.into(), Env::base())
    }
}

/// An argument that is evaluated once, when it is first needed.
pub struct Promise {
    pub(super) code: PromiseCode,
    pub(super) env: RefCell<Option<Env>>,
    value: OnceCell<Value>,
    under_evaluation: Cell<bool>,
}

pub(super) enum PromiseCode {
    Compiled(Rc<dyn Code>),
    Plain(Value),
}

impl Promise {
    #[inline]
    fn value_of(code: PromiseCode, env: Option<Env>, value: OnceCell<Value>) -> Value {
        Value::Promise(Rc::new(Promise { code, env: RefCell::new(env), value, under_evaluation: Cell::new(false) }))
    }

    pub fn delay(expr: Value, env: Env) -> Value {
        Promise::value_of(PromiseCode::Plain(expr), Some(env), OnceCell::new())
    }

    #[inline]
    pub fn delay_compiled(code: Rc<dyn Code>, env: Env) -> Value {
        Promise::value_of(PromiseCode::Compiled(code), Some(env), OnceCell::new())
    }

    /// A value that `substitute` sees as `expr`.
    pub fn kept(expr: Value, value: Value) -> Value {
        Promise::value_of(PromiseCode::Plain(expr), None, value.into())
    }

    pub fn expr(&self) -> &Value {
        match &self.code {
            PromiseCode::Compiled(code) => code.expr(),
            PromiseCode::Plain(expr) => expr,
        }
    }

    #[inline]
    pub fn compiled(&self) -> Option<&dyn Code> {
        if let PromiseCode::Compiled(code) = &self.code { Some(&**code) } else { None }
    }

    /// Where it will be evaluated; `None` once it has been.
    #[inline]
    pub fn env(&self) -> Option<Env> {
        self.env.borrow().clone()
    }

    #[inline]
    pub fn value(&self) -> Option<&Value> {
        self.value.get()
    }

    /// Stores the value and lets go of the environment.
    #[inline]
    pub fn fulfil(&self, value: Value) -> &Value {
        self.env.take();
        self.value.get_or_init(|| value)
    }

    /// Marks the start or end of its evaluation, and tells whether one was under way.
    #[inline]
    pub fn set_under_evaluation(&self, under_way: bool) -> bool {
        self.under_evaluation.replace(under_way)
    }
}

/// An argument on its way to a function.
#[derive(Clone)]
pub struct Arg {
    pub name: Option<Symbol>,
    /// A promise only where the receiver is a closure or has declared the parameter lazy.
    pub value: Value,
    /// What the caller wrote, if `value` does not tell; otherwise `Value::Missing`.
    pub written: Value,
}

impl Arg {
    pub fn new(value: impl Into<Value>) -> Arg {
        Arg { name: None, value: value.into(), written: Value::Missing }
    }

    /// An empty name is none.
    pub fn named(name: &str, value: impl Into<Value>) -> Arg {
        Arg { name: Symbol::tag(name), value: value.into(), written: Value::Missing }
    }

    /// The same argument, which the receiver will label as `expr`.
    pub fn written_as(self, expr: Value) -> Arg {
        Arg { written: expr, ..self }
    }

    /// Appends an argument where calls are made in loops.
    #[inline(always)]
    pub fn push(args: &mut Vec<Arg>, name: Option<Symbol>, value: Value, written: Value) {
        super::with_room(args).push(Arg { name, value, written });
    }

    /// The name, or the empty string.
    pub fn label(&self) -> &'static str {
        self.name.map_or("", Symbol::as_str)
    }

    /// R's `substitute` of the argument.
    pub fn expr(&self) -> &Value {
        match (&self.written, &self.value) {
            (Value::Missing, Value::Promise(promise)) => promise.expr(),
            (Value::Missing, value) => value,
            (written, _) => written,
        }
    }

    /// The value as a closure's parameter holds it, so that `substitute` finds what was written.
    #[inline]
    pub fn to_variable(&self) -> Value {
        match self.written {
            Value::Symbol(_) | Value::Call(_) if !matches!(self.value, Value::Promise(_) | Value::Missing) => {
                Promise::kept(self.written.clone(), self.value.clone())
            }
            _ => self.value.clone(),
        }
    }

    /// The values as a list, with names if any has one.
    pub fn to_list(args: &[Arg]) -> Value {
        let names = args
            .iter()
            .any(|arg| arg.name.is_some())
            .then(|| args.iter().map(|arg| arg.name.map_or(Text::EMPTY, Text::from)).collect::<Value>());
        Value::list(args.iter().map(|arg| arg.value.clone())).with_names(names)
    }

    /// The items of a list as arguments.
    pub fn from_list(list: &Value) -> Vec<Arg> {
        list.named_items().map(|(name, item)| Arg::named(name, item)).collect()
    }
}
