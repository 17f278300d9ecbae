//! Calls, and how a closure runs.

use std::rc::Rc;

use super::dispatch::Dispatch;
use super::matching::{Parameters, Slots};
use super::node::{Argument, CallSite, Kind, Node};
use super::{Args, Frame, Interp};
use crate::numeric::check_interrupt;
use crate::value::{
    Arg, Closure, Env, Error, Function, Promise, Result, Signal, Symbol, Value, bail, check_stack, with_room,
};

const DEEPEST_CALL: usize = 5000;

/// The circumstances of a call.
#[derive(Clone, Copy)]
pub(super) struct Invocation<'a> {
    /// `NULL` where Rust code makes the call.
    pub(super) call: &'a Value,
    pub(super) caller: &'a Env,
    pub(super) dispatch: Option<&'a Rc<Dispatch>>,
}

impl<'a> Invocation<'a> {
    #[inline]
    pub(super) fn new(call: &'a Value, caller: &'a Env) -> Self {
        Invocation { call, caller, dispatch: None }
    }
}

pub(super) struct Compiled {
    pub(super) parameters: Parameters,
    pub(super) defaults: Vec<Option<Rc<Node>>>,
    pub(super) body: Node,
}

impl Interp {
    /// Calls a function from Rust.
    pub fn apply(&self, function: &Value, args: impl IntoIterator<Item = Arg>) -> Result {
        self.apply_in(function, args.into_iter().collect(), &Value::Null, &self.current_env())
    }

    /// Calls a function as if `call` were evaluated in `caller`.
    pub fn apply_in(&self, function: &Value, args: Vec<Arg>, call: &Value, caller: &Env) -> Result {
        self.invoke(function, args, &Invocation::new(call, caller))
    }

    /// Calls a builtin by name, with dispatch. The user's own function of that name is not considered.
    pub fn call(&self, name: &str, args: impl IntoIterator<Item = Arg>) -> Result {
        self.apply(&self.required_builtin(name)?, args)
    }

    /// Calls a generic builtin's own body.
    pub fn call_default(&self, name: &str, args: impl IntoIterator<Item = Arg>) -> Result {
        let default = self.builtin(format!("{name}.default").as_str());
        self.apply(&default.map_or_else(|| self.required_builtin(name), Ok)?, args)
    }

    /// Matches arguments to the parameters of a builtin, and hands them to `read` in place of its body.
    pub fn with_arguments<T>(&self, name: &str, all: Vec<Arg>, read: impl FnOnce(&Args) -> Result<T>) -> Result<T> {
        let Value::Builtin(builtin) = &self.required_builtin(name)? else { bail!("'{name}' is not a function") };
        let caller = self.current_env();
        let invocation = Invocation::new(&Value::Null, &caller);
        let mut args = Args::new(self, self.entry(builtin), &invocation, all);
        args.bind()?;
        read(&args)
    }

    fn required_builtin(&self, name: &str) -> Result {
        self.builtin(name).ok_or_else(|| Error::new(format!("could not find function \"{name}\"")))
    }

    #[inline]
    pub(super) fn invoke(&self, function: &Value, args: Vec<Arg>, invocation: &Invocation) -> Result {
        match function {
            Value::Closure(closure) => self.call_closure(closure, args, invocation),
            Value::Builtin(builtin) => self.call_builtin(builtin, args, invocation),
            _ => bail!("attempt to apply non-function"),
        }
    }

    #[inline(never)]
    pub(super) fn call_site(&self, site: &CallSite, call: &Value, env: &Env) -> Result {
        let function = match &site.function.kind {
            Kind::Variable(variable) => self.function(variable, env)?,
            _ => self.execute(&site.function, env)?,
        };
        let invocation = Invocation::new(call, env);
        if let Value::Builtin(builtin) = function {
            return self.call_builtin_at(builtin, site, &invocation);
        }
        let mut args = Vec::with_capacity(site.args.len());
        self.push_promises(&mut args, &site.args, env)?;
        self.invoke(&function, args, &invocation)
    }

    /// Appends the arguments unevaluated, with `...` spread out. A constant needs no promise.
    #[inline]
    pub(super) fn push_promises(&self, args: &mut Vec<Arg>, arguments: &[Argument], env: &Env) -> Result<()> {
        for Argument { name, node } in arguments {
            match node.kind {
                Kind::Dots => args.extend_from_slice(&self.dots(env)?),
                _ => Arg::push(args, *name, delay(node, env), Value::Missing),
            }
        }
        Ok(())
    }

    fn call_closure(&self, closure: &Rc<Closure>, args: Vec<Arg>, invocation: &Invocation) -> Result {
        check_interrupt()?;
        check_stack()?;
        let depth = self.frames.borrow().len();
        if depth >= DEEPEST_CALL {
            bail!("evaluation nested too deeply: infinite recursion / options(expressions=)?");
        }
        let compiled = self.compiled(&closure.function)?;
        if let Some(scalar) = compiled.try_scalar(&args, &closure.env) {
            self.visible.set(true);
            return Ok(scalar.into_value());
        }
        let env = self.bind(compiled, &args, &closure.env)?;
        if let Some(dispatch) = invocation.dispatch {
            env.set(".Generic", dispatch.generic.as_str());
        }
        let written_call = invocation.call.non_null().unwrap_or(&self.anonymous_call).clone();
        let (closure, own, caller) = (closure.clone(), env.clone(), invocation.caller.clone());
        let (on_exit, dispatch) = (Vec::new(), invocation.dispatch.cloned());
        with_room(&mut self.frames.borrow_mut()).push(Frame {
            written_call,
            closure,
            env: own,
            caller,
            args,
            on_exit,
            dispatch,
        });
        let mut result = returned(self.execute(&compiled.body, &env), &env);
        if self.frames.borrow().last().is_some_and(|frame| !frame.on_exit.is_empty()) {
            result = self.run_on_exit(result, &env);
        }
        self.frames.borrow_mut().truncate(depth);
        self.release_env(env);
        result
    }

    #[inline]
    fn compiled<'a>(&self, function: &'a Function) -> Result<&'a Compiled> {
        if function.compiled.get().is_none() {
            let compiled = Box::new(self.compile_function(function)?);
            function.compiled.get_or_init(|| compiled);
        }
        function.compiled.get().and_then(|any| any.downcast_ref()).ok_or_else(|| Error::new("invalid function"))
    }

    #[cold]
    fn compile_function(&self, function: &Function) -> Result<Compiled> {
        let Some(names) = function.parameters.iter().map(|parameter| parameter.name).collect::<Option<Vec<Symbol>>>()
        else {
            bail!("invalid formal argument list for \"function\"");
        };
        let default = |default: &Value| (!default.is_missing()).then(|| self.compile(default).map(Rc::new)).transpose();
        Ok(Compiled {
            parameters: Parameters::new(names),
            defaults: function.parameters.iter().map(|parameter| default(&parameter.value)).collect::<Result<_>>()?,
            body: self.compile_at(&function.body, true)?,
        })
    }

    /// A frame in which each parameter has its argument or its default.
    #[inline]
    fn bind(&self, compiled: &Compiled, args: &[Arg], enclosing: &Env) -> Result<Env> {
        let mut slots = Slots::default();
        compiled.parameters.assign(args, &mut slots)?;
        let env = self.fresh_env(enclosing);
        for (at, (&name, default)) in compiled.parameters.names.iter().zip(&compiled.defaults).enumerate() {
            let mut own = compiled.parameters.arguments_of(at, args, &slots);
            if Some(at) == compiled.parameters.dots {
                let dots: Vec<Arg> = own.cloned().collect();
                let is_empty = dots.is_empty();
                env.push(name, Value::Dots(Rc::new(dots)), is_empty);
            } else if let Some(arg) = own.find(|arg| !arg.value.is_missing()) {
                env.push(name, arg.to_variable(), false);
            } else {
                env.push(name, default.as_ref().map_or(Value::Missing, |default| delay(default, &env)), true);
            }
        }
        Ok(env)
    }

    #[cold]
    fn run_on_exit(&self, mut result: Result, env: &Env) -> Result {
        let visible = self.visible.get();
        while let Some(expr) =
            self.change_frame(env, |frame| (!frame.on_exit.is_empty()).then(|| frame.on_exit.remove(0))).flatten()
        {
            if let Err(error) = self.eval(&expr, env) {
                result = returned(Err(error), env);
            }
        }
        self.visible.set(visible);
        result
    }

    /// R's `eval`, which a `return` leaves.
    pub fn eval_returning(&self, expr: &Value, env: &Env) -> Result {
        returned(self.eval(expr, env), env)
    }
}

#[inline]
fn delay(node: &Rc<Node>, env: &Env) -> Value {
    match node.kind {
        Kind::Number(_) | Kind::Constant => node.expr.clone(),
        _ => Promise::delay_compiled(node.clone(), env.clone()),
    }
}

/// Catches a `return` from this frame.
#[inline]
fn returned(result: Result, env: &Env) -> Result {
    result.or_else(|error| match error.signal() {
        Signal::Return { frame, value } if frame == env => Ok(value.clone()),
        _ => Err(error),
    })
}
