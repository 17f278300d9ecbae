//! Calls as data, and their making from a syntax tree.

use std::rc::Rc;

use super::{
    Attributes, Complex, Element, NA_INTEGER, NA_REAL, Record, Result, Symbol, Text, Value, bail, check_stack,
};
use crate::syntax::{Argument, Expr, Kind, Span};

/// A script or a line of input, kept so that an error can show it.
pub struct Source {
    pub name: String,
    pub text: String,
}

#[derive(Clone)]
pub struct Location {
    pub source: Rc<Source>,
    pub span: Span,
}

impl Location {
    /// The line where it starts, counting from one.
    pub fn line(&self) -> usize {
        self.source.text[..self.span.range().start].matches('\n').count() + 1
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.start as usize..self.span.end as usize]
    }
}

/// An argument as written in a call, or a parameter with its default.
#[derive(Clone)]
pub struct Tagged {
    pub name: Option<Symbol>,
    pub value: Value,
}

impl Tagged {
    /// An empty name is none.
    pub fn named(name: &str, value: impl Into<Value>) -> Tagged {
        Tagged { name: Symbol::tag(name), value: value.into() }
    }

    pub fn unnamed(value: impl Into<Value>) -> Tagged {
        Tagged { name: None, value: value.into() }
    }

    /// The name, or the empty string.
    pub fn label(&self) -> &'static str {
        self.name.map_or("", Symbol::as_str)
    }

    /// The items of a list.
    pub fn from_list(list: &Value) -> Vec<Tagged> {
        list.named_items().map(|(name, item)| Tagged::named(name, item)).collect()
    }

    /// A list, with names if any item has one.
    pub fn to_list(items: &[Tagged]) -> Value {
        let any_named = items.iter().any(|item| item.name.is_some());
        let names = any_named.then(|| items.iter().map(Tagged::label).collect::<Value>());
        Value::list(items.iter().map(|item| item.value.clone())).with_names(names)
    }
}

/// A call such as `f(x, n = 2)`. A function literal is a call of `function` on a named list of defaults and a body.
#[derive(Clone)]
pub struct Call {
    pub function: Value,
    pub args: Vec<Tagged>,
    pub attributes: Attributes,
    pub location: Option<Location>,
}

impl Call {
    pub fn new(function: Value, args: Vec<Tagged>) -> Call {
        Call { function, args, attributes: Attributes::default(), location: None }
    }

    /// The function's name, if it is called by one.
    pub fn name(&self) -> Option<&'static str> {
        self.function.as_symbol().map(Symbol::as_str)
    }

    /// The argument with exactly this name.
    pub fn arg(&self, name: &str) -> Option<&Value> {
        self.args.iter().find(|arg| arg.label() == name).map(|arg| &arg.value)
    }

    /// R's `as.list`: the function, then the arguments.
    pub fn to_list(&self) -> Value {
        Tagged::to_list(&[&[Tagged::unnamed(&self.function)], &self.args[..]].concat())
    }

    /// R's `as.call`.
    pub fn from_list(list: &Value) -> Result<Call> {
        let mut args = Tagged::from_list(list);
        if args.is_empty() {
            bail!("invalid argument list");
        }
        Ok(Call::new(args.remove(0).value, args))
    }
}

impl Drop for Call {
    /// Calls may nest deeper than any stack.
    fn drop(&mut self) {
        super::limits::with_enough_stack(|| self.args.clear());
    }
}

impl From<Call> for Value {
    fn from(call: Call) -> Self {
        Value::Call(Rc::new(call))
    }
}

impl Value {
    /// A call with unnamed arguments: `Value::call("+", [a, b])`.
    pub fn call(function: &str, args: impl IntoIterator<Item = Value>) -> Value {
        Call::new(Value::symbol(function), args.into_iter().map(Tagged::unnamed).collect()).into()
    }

    /// The arguments, if this is a call of the function with that name.
    pub fn call_args(&self, function: &str) -> Option<&[Tagged]> {
        self.as_call().filter(|call| call.name() == Some(function)).map(|call| &call.args[..])
    }

    pub fn location(&self) -> Option<&Location> {
        self.as_call()?.location.as_ref()
    }

    /// The language object for parsed code. Its calls remember their place in `source`, if that is given.
    pub fn from_syntax(expr: &Expr, source: Option<&Rc<Source>>) -> Result<Value> {
        check_stack()?;
        let lower = |argument: &Argument| -> Result<Tagged> {
            let value =
                argument.value.as_ref().map_or(Ok(Value::Missing), |value| Value::from_syntax(value, source))?;
            Ok(Tagged { name: argument.name.as_deref().and_then(Symbol::tag), value })
        };
        let mut call = match &expr.kind {
            Kind::Null => return Ok(Value::Null),
            Kind::Logical(flag) => return Ok(flag.map_or(Value::NA, Value::from)),
            Kind::Integer(number) => return Ok(number.unwrap_or(NA_INTEGER).into()),
            Kind::Real(number) => return Ok(number.unwrap_or(NA_REAL).into()),
            Kind::Imaginary(number) => return Ok(number.map_or(Complex::NA, |im| Complex::new(0.0, im)).into()),
            Kind::Text(text) => return Ok(text.as_ref().map_or(Text::NA, Text::from).into()),
            Kind::Name(name) => return Ok(Value::symbol(name)),
            Kind::Call { function, arguments } => {
                Call::new(Value::from_syntax(function, source)?, arguments.iter().map(lower).collect::<Result<_>>()?)
            }
            Kind::Function { parameters, body } => {
                let defaults = parameters.iter().map(|parameter| lower(parameter).map(|p| (p.label(), p.value)));
                let formals = (!parameters.is_empty()).then(|| defaults.collect::<Result<Record>>()).transpose()?;
                let parts = vec![Tagged::unnamed(formals), Tagged::unnamed(Value::from_syntax(body, source)?)];
                Call::new(Value::symbol("function"), parts)
            }
        };
        call.location = source.map(|source| Location { source: source.clone(), span: expr.span });
        Ok(call.into())
    }
}
