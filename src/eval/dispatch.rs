//! S3 dispatch.

use std::rc::Rc;

use super::call::Invocation;
use super::matching::Parameters;
use super::node::Variable;
use super::{Frame, Interp};
use crate::value::{Arg, Env, Error, Result, Signal, Symbol, Value, bail};

/// How a method was reached, so that `NextMethod` can go on from there.
pub(super) struct Dispatch {
    pub(super) generic: Symbol,
    pub(super) method: Symbol,
    group: Option<Symbol>,
    classes: Value,
    next_class: usize,
}

pub(super) struct Method {
    pub(super) function: Value,
    pub(super) dispatch: Rc<Dispatch>,
}

impl Method {
    pub(super) fn is_same_function(&self, other: &Method) -> bool {
        match (&self.function, &other.function) {
            (Value::Closure(a), Value::Closure(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

fn dispatch_classes(object: &Value) -> Value {
    object.attr("class").cloned().unwrap_or_else(|| object.implicit_classes().as_slice().into())
}

pub(super) fn no_applicable_method(generic: &str, object: &Value) -> Error {
    let class = match dispatch_classes(object).strings() {
        [only] => only.to_string(),
        several => format!("c('{}')", several.iter().map(|class| class.as_str()).collect::<Vec<_>>().join("', '")),
    };
    Error::new(format!("no applicable method for '{generic}' applied to an object of class \"{class}\""))
}

impl Interp {
    /// The method that `object` dispatches to, other than the default.
    pub fn method_for(&self, generic: &str, object: &Value) -> Option<Value> {
        self.find_method(Symbol::existing(generic)?, None, object, &self.current_env()).map(|method| method.function)
    }

    /// The function `generic.class`: the user's, or that of any package.
    pub fn method_named(&self, name: Symbol, env: &Env) -> Option<Value> {
        let own = |env: &Env| self.bound_function(&Variable::new(name), env).ok().flatten();
        let bound = name.ever_bound().then(|| own(env).or_else(|| own(&Env::global()))).flatten();
        bound.or_else(|| self.builtin(name).filter(Value::is_function))
    }

    pub(super) fn find_method(
        &self,
        generic: Symbol,
        group: Option<Symbol>,
        object: &Value,
        env: &Env,
    ) -> Option<Method> {
        match object.attr("class") {
            Some(classes) => self.method_among(generic, group, classes, 0, env),
            None if object.implicit_classes().iter().all(|class| generic.method_for(class).is_none()) => None,
            None => self.method_among(generic, group, &dispatch_classes(object), 0, env),
        }
    }

    fn method_among(
        &self,
        generic: Symbol,
        group: Option<Symbol>,
        classes: &Value,
        first: usize,
        env: &Env,
    ) -> Option<Method> {
        classes.strings().iter().enumerate().skip(first).find_map(|(at, class)| {
            let mut names = std::iter::once(generic).chain(group).filter_map(|owner| owner.method_for(class));
            let (method, function) = names.find_map(|name| Some((name, self.method_named(name, env)?)))?;
            let dispatch = Dispatch { generic, method, group, classes: classes.clone(), next_class: at + 1 };
            Some(Method { function, dispatch: Rc::new(dispatch) })
        })
    }

    /// `generic.default`, where the user or a package defines that name itself.
    pub(super) fn default_method(&self, generic: Symbol, env: &Env) -> Option<Method> {
        self.method_among(generic, None, &"default".into(), 0, env)
    }

    /// The default method, which for a generic builtin is its own body.
    fn last_resort(&self, generic: Symbol, env: &Env) -> Option<Method> {
        self.default_method(generic, env).or_else(|| {
            let method = Symbol::new(&format!("{generic}.default"));
            let dispatch = Dispatch { generic, method, group: None, classes: Value::Null, next_class: 0 };
            Some(Method {
                function: self.builtin(method).or_else(|| self.builtin(generic))?,
                dispatch: Rc::new(dispatch),
            })
        })
    }

    pub(super) fn call_method(&self, method: &Method, args: Vec<Arg>, invocation: &Invocation) -> Result {
        self.invoke(&method.function, args, &Invocation { dispatch: Some(&method.dispatch), ..*invocation })
    }

    /// R's `UseMethod`, called in `env`. It returns from that frame, so the result is always a jump or an error.
    pub fn use_method(&self, generic: Symbol, object: Option<Value>, env: &Env) -> Result {
        let Some(frame) = self.frame(env) else { bail!("UseMethod called from outside a function") };
        let object = object.map_or_else(|| self.dispatch_object(&frame), Ok)?;
        let Some(method) = self
            .find_method(generic, None, &object, env)
            .or_else(|| self.find_method(generic, None, &object, &frame.caller))
            .or_else(|| self.default_method(generic, &frame.caller))
            .or_else(|| self.last_resort(generic, env))
        else {
            return Err(no_applicable_method(generic.as_str(), &object));
        };
        let value = self.call_method(&method, frame.args, &Invocation::new(&frame.written_call, &frame.caller))?;
        Err(Signal::Return { frame: frame.env, value }.into())
    }

    fn dispatch_object(&self, frame: &Frame) -> Result {
        let names = frame.closure.function.parameters.iter().filter_map(|parameter| parameter.name).collect();
        let at = Parameters::new(names).dispatch_position(frame.args.iter().map(|arg| arg.name));
        frame.args.get(at).map_or(Ok(Value::Null), |arg| self.force(&arg.value))
    }

    /// R's `NextMethod`, called in `env`. A named argument in `extra` replaces the one of that name.
    pub fn next_method(&self, generic: Option<Symbol>, extra: Vec<Arg>, env: &Env) -> Result {
        let Some(frame) = env.ancestry().find_map(|env| self.frame(&env)) else {
            bail!("NextMethod called from outside a method dispatch");
        };
        let dispatch = frame.dispatch.clone().map_or_else(|| self.infer_dispatch(&frame, generic).map(Rc::new), Ok)?;
        let Dispatch { generic, group, ref classes, next_class, .. } = *dispatch;
        let next =
            self.method_among(generic, group, classes, next_class, env).or_else(|| self.last_resort(generic, env));
        let Some(method) = next else { bail!("no more methods for NextMethod") };
        let mut args = frame.args;
        for arg in extra {
            match args.iter_mut().find(|old| arg.name.is_some() && old.name == arg.name) {
                Some(old) => *old = arg,
                None => args.push(arg),
            }
        }
        self.call_method(&method, args, &Invocation::new(&frame.written_call, &frame.caller))
    }

    /// A method that was called by its own name goes on from the class in that name.
    fn infer_dispatch(&self, frame: &Frame, generic: Option<Symbol>) -> Result<Dispatch> {
        let name = frame.written_call.as_call().and_then(|call| call.name()).unwrap_or("");
        let classes = dispatch_classes(&self.dispatch_object(frame)?);
        let stem = |class: &str| name.strip_suffix(class)?.strip_suffix('.');
        let found = classes.strings().iter().enumerate().find_map(|(at, class)| Some((stem(class)?, at + 1)));
        let (stem, next_class) = found.or(name.split_once('.').map(|(stem, _)| (stem, 0))).unwrap_or((name, 0));
        Ok(Dispatch {
            generic: generic.unwrap_or(Symbol::new(stem)),
            method: Symbol::new(name),
            group: None,
            classes,
            next_class,
        })
    }
}
