//! Runs compiled code.

use std::rc::Rc;

use super::assignment::store_scalar;
use super::node::{Kind, Node, Variable};
use super::scalar::Scalar;
use super::signature::parse_one;
use super::{Interp, Operator};
use crate::value::{Attributes, Call, Closure, Env, Error, Result, Signal, Symbol, Value, bail, has_warnings};

impl Interp {
    /// Evaluates code. Anything that is not a name or a call is its own value.
    pub fn eval(&self, expr: &Value, env: &Env) -> Result {
        self.execute(&self.compile(expr)?, env)
    }

    /// Evaluates a snippet of R.
    pub fn eval_text(&self, text: &str, env: &Env) -> Result {
        self.eval(&parse_one(text)?, env)
    }

    /// Evaluates a command in the global environment.
    pub fn eval_top_level(&self, expr: &Value) -> Result {
        self.forget_notes();
        self.eval(expr, &Env::global()).map_err(|error| match error.signal() {
            Signal::Return { .. } => Error::new("no function to return from, jumping to top level"),
            Signal::Break(_) | Signal::Next(_) => Error::new("no loop for break/next, jump to top level"),
            _ => error,
        })
    }

    /// Evaluates a call of `if`, `<-` or the like by its built-in meaning, whatever the name is bound to.
    pub fn eval_syntax(&self, call: Call, env: &Env) -> Result {
        let node = self.compile(&call.into())?;
        if matches!(node.kind, Kind::Call(_)) {
            bail!("wrong number or kind of arguments in {}", node.expr.deparsed());
        }
        self.step(&node, env)
    }

    #[inline(always)]
    pub(super) fn execute(&self, node: &Node, env: &Env) -> Result {
        match self.ready_value(node, env) {
            Some(value) => Ok(value),
            None => self.execute_boxed(node, env),
        }
    }

    /// The value of a variable or a scalar expression, if that needs no code to run.
    #[inline(never)]
    fn ready_value(&self, node: &Node, env: &Env) -> Option<Value> {
        self.visible.set(true);
        match &node.kind {
            Kind::Number(number) => Some(number.into_value()),
            Kind::Variable(Variable { name, slot }) => {
                env.read_inherited(*name, slot, |value| value.forced().filter(|value| !value.is_missing()).cloned())?
            }
            _ => node.try_scalar(env).map(Scalar::into_value),
        }
    }

    #[inline(never)]
    pub(super) fn execute_boxed(&self, node: &Node, env: &Env) -> Result {
        let outcome = match &node.kind {
            _ if Symbol::syntax_redefined() => self.step_redefined(node, env),
            Kind::Call(site) => self.call_site(site, &node.expr, env),
            Kind::Arithmetic(op, a, b) => self.binary(Operator::Arithmetic(*op), [a, b], node, env),
            _ => self.step(node, env),
        };
        match outcome {
            Ok(value) if !has_warnings() => Ok(value),
            _ => self.signal_outcome(outcome, &node.expr),
        }
    }

    /// Runs code whose value nobody needs.
    #[inline(always)]
    pub(super) fn run(&self, node: &Node, env: &Env) -> Result<()> {
        if let Kind::Assign(variable, value) = &node.kind
            && let Some(scalar) = value.try_scalar(env)
            && env.change_near(variable.name, variable.slot.get(), |old| scalar.overwrite(old))
        {
            return Ok(());
        }
        self.run_other(node, env)
    }

    #[inline(never)]
    fn run_other(&self, node: &Node, env: &Env) -> Result<()> {
        let outcome = match &node.kind {
            _ if Symbol::syntax_redefined() => return self.execute_boxed(node, env).map(drop),
            Kind::Block(statements) => self.run_all(statements, env),
            Kind::If(test, yes, no) => {
                self.test(test, env).and_then(|truth| match if truth { Some(yes) } else { no.as_ref() } {
                    Some(branch) => self.run(branch, env),
                    None => Ok(()),
                })
            }
            Kind::For(variable, sequence, body) => self.run_for(variable, sequence, body, env),
            Kind::Assign(variable, value) => {
                self.execute(value, env).and_then(|value| env.assign(variable.name, &variable.slot, value))
            }
            Kind::Replace(part)
                if let Some(number) = part.value.try_scalar(env).filter(|_| !part.is_outer)
                    && store_scalar(&part.variable, env, &part.steps, number, env).is_some() =>
            {
                Ok(())
            }
            _ => return self.execute_boxed(node, env).map(drop),
        };
        outcome.or_else(|error| self.signal_outcome(Err(error), &node.expr).map(drop))
    }

    #[inline(never)]
    fn run_all(&self, statements: &[Node], env: &Env) -> Result<()> {
        for statement in statements {
            self.run(statement, env)?;
        }
        Ok(())
    }

    #[cold]
    fn step_redefined(&self, node: &Node, env: &Env) -> Result {
        match node.expr.as_call() {
            Some(call) if call.function.as_symbol().is_some_and(Symbol::ever_bound) => {
                self.call_site(&*self.compile_call(call)?, &node.expr, env)
            }
            _ => self.step(node, env),
        }
    }

    fn step(&self, node: &Node, env: &Env) -> Result {
        let value = match &node.kind {
            Kind::Call(site) => return self.call_site(site, &node.expr, env),
            Kind::Block(statements) => match statements.split_last() {
                Some((last, others)) => return self.run_all(others, env).and_then(|()| self.execute(last, env)),
                None => Value::Null,
            },
            Kind::If(test, yes, no) => match (self.test(test, env)?, no) {
                (true, _) => return self.execute(yes, env),
                (false, Some(no)) => return self.execute(no, env),
                (false, None) => return self.hide(Value::Null),
            },
            Kind::Assign(variable, value) => {
                let value = self.execute(value, env)?;
                env.assign(variable.name, &variable.slot, value.clone())?;
                return self.hide(value);
            }
            Kind::Replace(replacement) => return self.replace(replacement, env).and_then(|value| self.hide(value)),
            Kind::For(variable, sequence, body) => {
                return self.run_for(variable, sequence, body, env).and_then(|()| self.hide(Value::Null));
            }
            Kind::While(test, body) => {
                return self.run_while(test.as_deref(), body, env).and_then(|()| self.hide(Value::Null));
            }
            Kind::Break => return Err(Signal::Break(env.clone()).into()),
            Kind::Next => return Err(Signal::Next(env.clone()).into()),
            Kind::Return(value) => return Err(self.leave(value.as_deref(), env)),
            Kind::Invalid(message) => return Err(Error::new(*message)),
            Kind::Dots => return Err(Error::new("'...' used in an incorrect context")),
            Kind::Number(number) => number.into_value(),
            Kind::Constant => self.force(&node.expr)?,
            Kind::Variable(variable) => self.variable(variable, env)?,
            Kind::DotsElement(position) => self.dots_element(*position, env)?,
            Kind::Parentheses(inner) => self.execute(inner, env)?,
            Kind::Arithmetic(op, a, b) => self.binary(Operator::Arithmetic(*op), [a, b], node, env)?,
            Kind::Comparison(op, a, b) => self.binary(Operator::Comparison(*op), [a, b], node, env)?,
            Kind::Logic(op, a, b) => self.binary(Operator::Logic(*op), [a, b], node, env)?,
            Kind::ShortCircuit(op, a, b) => self.short_circuit(*op, [a, b], env)?,
            Kind::Negate(x) => self.unary(crate::value::negate, x, node, env)?,
            Kind::Not(x) => self.unary(|x| crate::value::not(&x), x, node, env)?,
            Kind::Index(brackets, site) => self.index(*brackets, site, &node.expr, env)?,
            Kind::Field(object, name) => self.field(object, *name, &node.expr, env)?,
            Kind::Function(function) => {
                let (function, env) = (function.clone(), env.clone());
                Value::Closure(Rc::new(Closure { function, env, attributes: Attributes::default() }))
            }
        };
        self.visible.set(true);
        Ok(value)
    }

    #[inline]
    fn hide(&self, value: Value) -> Result {
        self.visible.set(false);
        Ok(value)
    }

    fn leave(&self, value: Option<&Node>, env: &Env) -> Error {
        self.visible.set(true);
        match value.map_or(Ok(Value::Null), |value| self.execute(value, env)) {
            Ok(value) => Signal::Return { frame: env.clone(), value }.into(),
            Err(error) => error,
        }
    }

    /// The condition of an `if` or `while`.
    #[inline]
    pub(super) fn test(&self, node: &Node, env: &Env) -> Result<bool> {
        match node.try_scalar(env).and_then(|scalar| scalar.truth()) {
            Some(truth) => Ok(truth),
            None => condition(&self.execute_boxed(node, env)?),
        }
    }
}

fn condition(value: &Value) -> Result<bool> {
    match (value.len(), value.as_flag()) {
        (1, Some(truth)) => Ok(truth),
        (0, _) => bail!("argument is of length zero"),
        (1, None) if value.type_of() == crate::value::Type::Logical => bail!("missing value where TRUE/FALSE needed"),
        (1, None) => bail!("argument is not interpretable as logical"),
        _ => Err(Error::new("the condition has length > 1")
            .with_hint("use any(), all() or, for one answer per element, ifelse()".to_string())),
    }
}
