//! How a builtin runs: dispatch, evaluation of the arguments, the body.

use super::call::Invocation;
use super::declaration::{Definition, Visibility};
use super::dispatch::Method;
use super::node::{Argument, CallSite};
use super::{Args, Entry, Interp};
use crate::value::{Arg, Builtin, Env, Result, Value, bail, check_stack};

impl Interp {
    /// A call in compiled code. Unless something needs them unevaluated, its arguments get no promises.
    #[inline]
    pub(super) fn call_builtin_at(&self, builtin: &Builtin, site: &CallSite, invocation: &Invocation) -> Result {
        let (entry, env) = (self.entry(builtin), invocation.caller);
        if let (Some(shortcut), [Argument { name: None, node }], false) =
            (entry.declaration.shortcut, &site.args[..], site.has_dots)
        {
            let value = self.execute_or_missing(node, env)?;
            if !entry.name.has_methods_for_plain_values()
                && let Some(number) = shortcut.of_value(&value)
            {
                self.visible.set(true);
                return Ok(number.into_value());
            }
            let mut args = Vec::with_capacity(1);
            Arg::push(&mut args, None, value, node.expr.clone());
            return self.call_builtin(builtin, args, invocation);
        }
        let signature = entry.signature();
        let dispatches = entry.declaration.is_generic && !builtin.is_default_method && !site.args.is_empty();
        let dispatches_later =
            || site.args.len() > 1 && signature.parameters.dispatch_position(site.args.iter().map(|arg| arg.name)) > 0;
        let mut args = Vec::with_capacity(site.args.len());
        if site.has_dots || signature.has_lazy || (dispatches && (dispatches_later() || self.is_operator(entry))) {
            self.push_promises(&mut args, &site.args, env)?;
            return self.call_builtin(builtin, args, invocation);
        }
        for argument in &site.args {
            let value = self.execute_or_missing(&argument.node, env)?;
            if dispatches
                && args.is_empty()
                && let Some(method) = self.builtin_method(entry, &value, env)
            {
                return self.call_method_at(&method, value, site, invocation);
            }
            Arg::push(&mut args, argument.name, value, argument.node.expr.clone());
        }
        self.run_body(&mut Args::new(self, entry, invocation, args))
    }

    #[inline]
    pub(super) fn push_evaluated(&self, args: &mut Vec<Arg>, arguments: &[Argument], env: &Env) -> Result<()> {
        for Argument { name, node } in arguments {
            let value = self.execute_or_missing(node, env)?;
            Arg::push(args, *name, value, node.expr.clone());
        }
        Ok(())
    }

    /// Calls a method with a site's arguments, the first of which has been evaluated to `object`.
    pub(super) fn call_method_at(
        &self,
        method: &Method,
        object: Value,
        site: &CallSite,
        invocation: &Invocation,
    ) -> Result {
        let mut args = Vec::with_capacity(site.args.len());
        args.push(Arg { name: site.args[0].name, value: object, written: site.args[0].node.expr.clone() });
        match method.function {
            Value::Builtin(builtin) if !self.entry(builtin).signature().has_lazy => {
                self.push_evaluated(&mut args, &site.args[1..], invocation.caller)?;
            }
            _ => self.push_promises(&mut args, &site.args[1..], invocation.caller)?,
        }
        self.call_method(method, args, invocation)
    }

    pub(super) fn call_builtin(&self, builtin: &Builtin, mut args: Vec<Arg>, invocation: &Invocation) -> Result {
        let (entry, env) = (self.entry(builtin), invocation.caller);
        if entry.declaration.is_generic && !builtin.is_default_method && !args.is_empty() {
            let method = if self.is_operator(entry) {
                args.iter_mut().try_for_each(|arg| self.evaluate_arg(arg))?;
                self.operator_method(entry.name, &args.iter().map(|arg| &arg.value).collect::<Vec<_>>(), env)
            } else {
                let at = entry.signature().parameters.dispatch_position(args.iter().map(|arg| arg.name));
                if matches!(args[at].value, Value::Promise(_)) {
                    self.evaluate_arg(&mut args[at])?;
                }
                self.builtin_method(entry, &args[at].value, env)
            };
            if let Some(method) = method {
                return self.call_method(&method, args, invocation);
            }
        }
        self.run_body(&mut Args::new(self, entry, invocation, args))
    }

    #[inline]
    fn is_operator(&self, entry: &Entry) -> bool {
        entry.signature().group == Some(self.syntax.operators)
    }

    #[inline]
    pub(super) fn builtin_method(&self, entry: &Entry, object: &Value, env: &Env) -> Option<Method> {
        let signature = entry.signature();
        let plain_methods = signature.dispatches_on_plain_values && entry.name.has_methods_for_plain_values();
        if !plain_methods && !object.is_object() {
            return None;
        }
        let default = || plain_methods.then(|| self.default_method(entry.name, env)).flatten();
        self.find_method(entry.name, signature.group, object, env).or_else(default)
    }

    #[inline]
    pub(super) fn run_body(&self, args: &mut Args) -> Result {
        let declaration = args.entry.declaration;
        let Definition::Function(body) = declaration.definition else { bail!("attempt to apply non-function") };
        check_stack()?;
        args.bind()?;
        self.visible.set(true);
        let value = body(self, args)?;
        args.note_unread_dots();
        if declaration.visibility != Visibility::Transparent || args.hidden.get() {
            self.visible.set(declaration.visibility == Visibility::Visible && !args.hidden.get());
        }
        Ok(value)
    }
}
