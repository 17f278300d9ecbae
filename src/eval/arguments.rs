//! The arguments of one call of a builtin, matched to its declaration.

use std::cell::{Cell, OnceCell};

use super::call::Invocation;
use super::lookup::missing_argument;
use super::matching::Slots;
use super::{Entry, Interp, Signature, match_call, nearest};
use crate::value::{Arg, Call, Env, Error, Promise, Result, Symbol, Tagged, Value, warn};

pub struct Args<'a> {
    pub(super) r: &'a Interp,
    pub(super) entry: &'a Entry,
    pub(super) signature: &'a Signature,
    invocation: &'a Invocation<'a>,
    /// Those with a parameter, under its full name; then those in `...`.
    pub(super) all: Vec<Arg>,
    matched: usize,
    dots_read: Cell<bool>,
    pub(super) hidden: Cell<bool>,
    computed_defaults: OnceCell<Box<[OnceCell<Value>]>>,
    rebuilt_call: OnceCell<Value>,
}

impl<'a> Args<'a> {
    #[inline]
    pub(super) fn new(r: &'a Interp, entry: &'a Entry, invocation: &'a Invocation<'a>, all: Vec<Arg>) -> Self {
        Args {
            r,
            entry,
            signature: entry.signature(),
            invocation,
            all,
            matched: 0,
            dots_read: Cell::new(false),
            hidden: Cell::new(false),
            computed_defaults: OnceCell::new(),
            rebuilt_call: OnceCell::new(),
        }
    }

    /// Gives each argument its parameter, and evaluates those that are not lazy.
    #[inline]
    pub(super) fn bind(&mut self) -> Result<()> {
        let Signature { parameters, details, keeps_gaps, .. } = self.signature;
        let (mut slots, mut has_gaps) = (Slots::default(), false);
        parameters.assign(&self.all, &mut slots)?;
        for at in 0..self.all.len() {
            let slot = parameters.slot(&slots, at);
            let (arg, detail, in_dots) = (&mut self.all[at], &details[slot], Some(slot) == parameters.dots);
            if !detail.is_lazy && matches!(arg.value, Value::Promise(_)) {
                self.r.evaluate_arg(arg)?;
            }
            if arg.value.is_missing() {
                // A missing variable may be passed on, but not to where its absence would go unnoticed.
                if let Value::Symbol(name) = arg.written
                    && !keeps_gaps
                    && (in_dots || detail.default_text.is_some())
                {
                    return Err(missing_argument(name));
                }
                has_gaps |= in_dots;
            } else if detail.is_lacking && !detail.is_default(&arg.value) {
                let (name, function) = (parameters.names[slot], self.entry.name);
                return Err(Error::new(format!("yhat's {function}() does not support the argument '{name}'")));
            }
            if !in_dots {
                arg.name = Some(parameters.names[slot]);
                if self.matched < at {
                    self.all[self.matched..=at].rotate_right(1);
                }
                self.matched += 1;
            }
        }
        if has_gaps && !keeps_gaps {
            let dots = self.all.split_off(self.matched);
            self.all.extend(dots.into_iter().filter(|arg| !arg.value.is_missing()));
        }
        Ok(())
    }

    /// The name under which the builtin was declared and called.
    pub fn name(&self) -> &'static str {
        self.entry.name.as_str()
    }

    /// In a method, the generic that dispatched to it: `+` in `Ops.factor`, or `Ops` if it was called by name.
    pub fn generic(&self) -> &'static str {
        let group = || self.name().split('.').next().filter(|stem| matches!(*stem, "Ops" | "Math" | "Summary"));
        self.invocation.dispatch.map_or_else(|| group().unwrap_or(self.name()), |dispatch| dispatch.generic.as_str())
    }

    /// The environment in which the call was evaluated.
    pub fn caller(&self) -> &'a Env {
        self.invocation.caller
    }

    #[inline]
    fn position(&self, name: &str) -> Option<usize> {
        self.all[..self.matched]
            .iter()
            .position(|arg| arg.name.is_some_and(|own| own == name) && !arg.value.is_missing())
    }

    pub(super) fn first(&self) -> Option<&Value> {
        let at = self.signature.names().first().and_then(|name| self.position(name.as_str())).unwrap_or(0);
        self.all.get(at).and_then(|arg| arg.value.forced())
    }

    /// Whether the caller supplied it: the opposite of R's `missing`.
    #[inline]
    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// The argument, if the caller supplied it. A lazy one is still a promise.
    #[inline]
    pub fn given(&self, name: &str) -> Option<&Value> {
        self.position(name).map(|at| &self.all[at].value)
    }

    /// The argument as it was passed, to hand on with its label.
    pub fn arg(&self, name: &str) -> Option<&Arg> {
        self.position(name).map(|at| &self.all[at])
    }

    /// The argument, or its default.
    pub fn value(&self, name: &str) -> Result<&Value> {
        match self.given(name) {
            Some(Value::Promise(promise)) => self.r.force_promise(promise),
            Some(value) => Ok(value),
            None => self.default(name),
        }
    }

    /// As [`Args::value`], but `None` for `NULL` and for a missing argument without a default.
    pub fn optional(&self, name: &str) -> Result<Option<&Value>> {
        let has_default =
            || self.signature.position(name).is_some_and(|at| self.signature.details[at].default_text.is_some());
        if self.has(name) || has_default() { self.value(name).map(Value::non_null) } else { Ok(None) }
    }

    /// Moves the argument out, so that an unshared vector can be changed or reused.
    pub fn take(&mut self, name: &str) -> Result {
        match self.position(name).map(|at| &mut self.all[at].value) {
            Some(value) if !matches!(value, Value::Promise(_)) => Ok(std::mem::replace(value, Value::Missing)),
            _ => self.value(name).cloned(),
        }
    }

    pub fn value_mut(&mut self, name: &str) -> Result<&mut Value> {
        match self.position(name) {
            Some(at) => Ok(&mut self.all[at].value),
            None => Err(missing_argument(Symbol::new(name))),
        }
    }

    pub(super) fn default(&self, name: &str) -> Result<&Value> {
        let Some(at) = self.signature.position(name) else {
            return Err(Error::new(format!("{}() has no parameter '{name}'", self.name())));
        };
        let detail = &self.signature.details[at];
        if let Some(value) = detail.fixed_default.get() {
            return Ok(value);
        }
        let expr = detail.default()?;
        if expr.is_missing() {
            let passed_on = self.all.iter().find(|arg| arg.label() == name).and_then(|arg| arg.written.as_symbol());
            return Err(missing_argument(passed_on.unwrap_or(self.signature.names()[at])));
        } else if is_fixed(expr) {
            let value = self.r.eval(expr, &Env::base())?;
            return Ok(detail.fixed_default.get_or_init(|| value));
        }
        let cells =
            self.computed_defaults.get_or_init(|| self.signature.details.iter().map(|_| OnceCell::new()).collect());
        if let Some(value) = cells[at].get() {
            return Ok(value);
        }
        let value = if detail.default_text == Some("parent.frame()") {
            self.caller().clone().into()
        } else {
            self.compute(expr)?
        };
        Ok(cells[at].get_or_init(|| value))
    }

    /// Evaluates a default that may refer to the other parameters.
    fn compute(&self, expr: &Value) -> Result {
        let env = self.r.fresh_env(&Env::base());
        for (&name, detail) in self.signature.names().iter().zip(&self.signature.details) {
            match self.arg(name.as_str()) {
                Some(arg) => env.push(name, arg.to_variable(), false),
                None if name.is_dots() => env.push(name, Value::Dots(self.all[self.matched..].to_vec().into()), false),
                None if detail.default()?.is_language() && detail.default_text.is_some() => {
                    env.push(name, Promise::delay(detail.default()?.clone(), env.clone()), true);
                }
                None => env.push(name, detail.default()?.clone(), true),
            }
        }
        let value = self.r.eval(expr, &env);
        self.r.release_env(env);
        value
    }

    /// The arguments in `...`.
    #[inline]
    pub fn dots(&self) -> &[Arg] {
        self.dots_read.set(true);
        &self.all[self.matched..]
    }

    pub fn take_dots(&mut self) -> Vec<Arg> {
        if self.matched == 0 { std::mem::take(&mut self.all) } else { self.all.split_off(self.matched) }
    }

    /// The argument in `...` with exactly this name.
    pub fn dot(&self, name: &str) -> Option<&Value> {
        self.dots().iter().find(|arg| arg.label() == name).map(|arg| &arg.value)
    }

    /// Everything that the caller supplied, named in full.
    pub fn supplied(&self) -> Vec<Arg> {
        let named = self.signature.names().iter().filter_map(|name| self.arg(name.as_str()));
        named.chain(self.dots()).cloned().collect()
    }

    /// Holds `...` against the names that the body reads from it. Any other argument stops the call if it looks like
    /// a slip for a real one, and otherwise warns.
    pub fn check_dots(&self, known: &[&str]) -> Result<()> {
        for arg in self.dots().iter().filter(|arg| !known.contains(&arg.label())) {
            let real = || self.signature.names().iter().map(|name| name.as_str()).chain(known.iter().copied());
            let extended = || real().find(|name| name.len() > 3 && arg.label().starts_with(name) && !self.has(name));
            if let Some(meant) = arg.name.and_then(|name| nearest(name.as_str(), real()).or_else(extended)) {
                let message = format!("unknown argument '{}': did you mean '{meant}'?", arg.label());
                return Err(Error::new(message));
            }
            warn(format!("extra argument {} will be disregarded", describe(arg)));
        }
        Ok(())
    }

    /// Tells the user of arguments that the body never looked at.
    #[inline]
    pub(super) fn note_unread_dots(&self) {
        if !self.dots_read.get() && self.all.len() > self.matched {
            for arg in self.dots() {
                self.r.note(format!("{}() did not use the argument {}", self.name(), describe(arg)));
            }
        }
    }

    /// R's `substitute(name)`: what the caller wrote, or the default.
    pub fn expr(&self, name: &str) -> Value {
        let passed = self.all[..self.matched].iter().find(|arg| arg.label() == name && !arg.expr().is_missing());
        let default = || self.signature.details[self.signature.position(name)?].default().ok();
        passed.map(Arg::expr).or_else(default).cloned().unwrap_or(Value::Missing)
    }

    /// R's `deparse1(substitute(name))`.
    pub fn label(&self, name: &str) -> String {
        match self.expr(name) {
            Value::Symbol(symbol) => symbol.as_str().into(),
            expr => expr.deparsed(),
        }
    }

    /// R's `sys.call()`.
    pub fn call(&self) -> &Value {
        self.invocation.call.non_null().unwrap_or_else(|| self.rebuilt_call.get_or_init(|| self.matched_call()))
    }

    /// R's `match.call()`. As in R, a method's call bears the method's name.
    pub fn matched_call(&self) -> Value {
        let written = self.invocation.call.as_call();
        let function = match written {
            _ if self.entry.declaration.is_generic => Value::symbol(&format!("{}.default", self.name())),
            Some(call) if self.invocation.dispatch.is_none() => call.function.clone(),
            _ => self.entry.name.into(),
        };
        let is_from_dots = |arg: &Tagged| arg.value.as_symbol().is_some_and(|name| name.as_str().starts_with(".."));
        let passes_dots = |call: &&Call| call.args.iter().any(is_from_dots);
        if let Some(call) = written.filter(passes_dots)
            && let Ok(matched) =
                match_call(self.signature.names(), &Call::new(function.clone(), call.args.clone()), self.caller(), true)
        {
            return matched;
        }
        let (named, dots) = self.all.split_at(self.matched);
        let mut args = Vec::with_capacity(self.all.len());
        for &name in self.signature.names() {
            let own = if name.is_dots() { dots } else { named };
            let own = own.iter().filter(|arg| (name.is_dots() || arg.name == Some(name)) && !arg.expr().is_missing());
            args.extend(own.map(|arg| Tagged { name: arg.name, value: arg.expr().clone() }));
        }
        Call::new(function, args).into()
    }

    /// A result that is not printed at top level.
    pub fn invisibly(&self, value: impl Into<Value>) -> Result {
        self.hidden.set(true);
        Ok(value.into())
    }
}

fn describe(arg: &Arg) -> String {
    format!("\u{2018}{}\u{2019}", arg.name.map_or_else(|| arg.expr().deparsed(), |name| name.to_string()))
}

/// Whether a default is made of constants alone.
fn is_fixed(expr: &Value) -> bool {
    match expr {
        Value::Symbol(_) => false,
        Value::Call(call) => {
            matches!(
                call.name(),
                Some("c" | "list" | "-" | "+" | "*" | "/" | "^" | ":" | "(" | "character" | "numeric")
            ) && call.args.iter().all(|arg| is_fixed(&arg.value))
        }
        _ => true,
    }
}
