//! Finding variables and functions, and forcing promises.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use super::node::{Kind, Node, Variable};
use super::{Interp, did_you_mean};
use crate::value::{Arg, Env, Error, Promise, Result, Symbol, Value, bail, check_stack};

pub(super) fn missing_argument(name: Symbol) -> Error {
    Error::new(format!("argument \"{name}\" is missing, with no default"))
}

impl Interp {
    /// The value of a lazy argument or a stored variable.
    #[inline]
    pub fn force(&self, value: &Value) -> Result {
        if let Value::Promise(promise) = value { self.force_promise(promise).cloned() } else { Ok(value.clone()) }
    }

    #[inline]
    pub(super) fn force_owned(&self, value: Value) -> Result {
        if let Value::Promise(promise) = &value { self.force_promise(promise).cloned() } else { Ok(value) }
    }

    pub(super) fn force_promise<'a>(&self, promise: &'a Promise) -> Result<&'a Value> {
        if let Some(value) = promise.value() {
            return Ok(value);
        }
        check_stack()?;
        let Some(env) = promise.env().filter(|_| !promise.set_under_evaluation(true)) else {
            bail!("promise already under evaluation: recursive default argument reference or earlier problems?");
        };
        let value = match promise.compiled().and_then(|code| (code as &dyn Any).downcast_ref::<Node>()) {
            Some(node) => self.execute(node, &env),
            None => self.eval(promise.expr(), &env),
        };
        promise.set_under_evaluation(false);
        Ok(promise.fulfil(value?))
    }

    #[inline]
    pub(super) fn variable(&self, variable: &Variable, env: &Env) -> Result {
        match env.read_inherited(variable.name, &variable.slot, |value| value.forced().unwrap_or(value).clone()) {
            Some(Value::Missing) => Err(missing_argument(variable.name)),
            Some(value) => self.force_owned(value),
            None => self.provided(variable.name).ok_or_else(|| self.object_not_found(variable.name, env)),
        }
    }

    /// An argument's value, or `Value::Missing` if it is empty or names a parameter that has no value.
    #[inline]
    pub(super) fn execute_or_missing(&self, node: &Node, env: &Env) -> Result {
        if let Kind::Variable(variable) = &node.kind
            && let Some(slot) = env.slot_near(variable.name, &variable.slot)
        {
            match &env.bindings()[slot].value {
                value if lacks_value(value) => return Ok(Value::Missing),
                Value::Promise(_) => {}
                value => return Ok(value.clone()),
            }
        }
        self.execute(node, env)
    }

    /// Replaces an argument's promise by its value.
    pub(super) fn evaluate_arg(&self, arg: &mut Arg) -> Result<()> {
        let value = if lacks_value(&arg.value) { Value::Missing } else { self.force(&arg.value)? };
        *arg = Arg { name: arg.name, value, written: arg.expr().clone() };
        Ok(())
    }

    /// The value of a variable, here, in an enclosing environment or in an attached package.
    pub fn get(&self, name: impl Into<Symbol>, env: &Env) -> Result<Option<Value>> {
        let name = name.into();
        match env.read_inherited(name, &Cell::default(), Value::clone) {
            Some(Value::Missing) => Err(missing_argument(name)),
            Some(value) => self.force_owned(value).map(Some),
            None => Ok(env.ancestry().any(|env| env == Env::base()).then(|| self.provided(name)).flatten()),
        }
    }

    /// The nearest function of this name; variables that are not functions are passed over.
    pub fn find_function(&self, name: impl Into<Symbol>, env: &Env) -> Result {
        self.function(&Variable::new(name.into()), env)
    }

    #[inline]
    pub(super) fn function(&self, variable: &Variable, env: &Env) -> Result {
        let name = variable.name;
        if name.ever_bound()
            && let Some(function) = self.bound_function(variable, env)?
        {
            return Ok(function);
        }
        match self.provided(name) {
            Some(function @ Value::Builtin(_)) => Ok(function),
            Some(_) => self.builtin(name).filter(Value::is_function).ok_or_else(|| self.function_not_found(name, env)),
            None => Err(self.function_not_found(name, env)),
        }
    }

    /// The nearest function that R code has bound to this name.
    pub(super) fn bound_function(&self, variable: &Variable, env: &Env) -> Result<Option<Value>> {
        match env.read_inherited(variable.name, &variable.slot, |value| value.forced().unwrap_or(value).clone()) {
            Some(function) if function.is_function() => return Ok(Some(function)),
            Some(_) => {}
            None => return Ok(None),
        }
        for value in env.ancestry().filter_map(|env| env.get(variable.name)) {
            match self.force_owned(value)? {
                Value::Missing => return Err(missing_argument(variable.name)),
                function if function.is_function() => return Ok(Some(function)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The arguments in the nearest `...`.
    pub fn dots(&self, env: &Env) -> Result<Rc<Vec<Arg>>> {
        match env.read_inherited(self.syntax.dots, &Cell::default(), Value::clone) {
            Some(Value::Dots(dots)) => Ok(dots),
            Some(_) => Ok(Rc::default()),
            None => bail!("'...' used in an incorrect context"),
        }
    }

    /// `..1`, counting from one.
    pub fn dots_element(&self, position: usize, env: &Env) -> Result {
        match self.dots(env)?.get(position.wrapping_sub(1)) {
            Some(arg) => self.force(&arg.value),
            None => {
                bail!("the ... list contains fewer than {position} element{}", if position == 1 { "" } else { "s" })
            }
        }
    }

    #[cold]
    pub fn object_not_found(&self, name: Symbol, env: &Env) -> Error {
        let variables: Vec<Symbol> = env.ancestry().flat_map(|env| env.names()).collect();
        let packaged = || {
            let package = self.packages().iter().find(|package| self.exported(package, name).is_some())?;
            Some(format!("`{name}` is in the package {0}: call library({0}) first", package.name))
        };
        let as_column = || {
            let has_column = |value: &Value| value.is_data_frame() && value.field(name.as_str()).is_some();
            let table = Env::global().bindings().iter().find(|binding| has_column(&binding.value))?.name;
            Some(format!("`{name}` is a column of `{table}`: write {table}${name}, or pass data = {table}"))
        };
        let misspelt = || did_you_mean(name.as_str(), variables.iter().map(|name| name.as_str()));
        Error::new(format!("object '{name}' not found")).with_hint(as_column().or_else(misspelt).or_else(packaged))
    }

    #[cold]
    fn function_not_found(&self, name: Symbol, env: &Env) -> Error {
        let reason = match self.builtin(name) {
            Some(Value::Builtin(builtin)) => Some(format!("call library({}) first", builtin.package)),
            _ => (self.registry.library.explain_absence)(name.as_str()),
        };
        if let Some(reason) = reason {
            return Error::new(format!("could not find function \"{name}\": {reason}"));
        }
        let known = env.ancestry().flat_map(|env| env.names()).chain(self.entries().iter().map(|entry| entry.name));
        let hint = did_you_mean(name.as_str(), known.map(Symbol::as_str));
        let hint = hint.unwrap_or_else(|| "it is neither defined by the script nor built into yhat".into());
        Error::new(format!("could not find function \"{name}\"")).with_hint(hint)
    }
}

/// Whether a stored variable is a parameter without argument or default, perhaps passed down several calls.
#[inline]
fn lacks_value(value: &Value) -> bool {
    match value {
        Value::Missing => true,
        Value::Promise(promise) => promise.value().is_none() && leads_to_nothing(promise),
        _ => false,
    }
}

fn leads_to_nothing(promise: &Promise) -> bool {
    let source = |promise: &Promise| promise.env()?.get(promise.expr().as_symbol()?);
    // A default may name itself, so the chain is cut.
    let chain = std::iter::successors(source(promise), |value| match value {
        Value::Promise(promise) => source(promise),
        _ => None,
    });
    chain.take(100).any(|value| value.is_missing())
}
