//! `for`, `while` and `repeat`.

use super::Interp;
use super::node::{Kind, Node, Variable};
use crate::numeric::check_interrupt;
use crate::value::{Env, Result, Signal, Type, Value, bail};

impl Interp {
    pub(super) fn run_for(&self, variable: &Variable, sequence: &Node, body: &Node, env: &Env) -> Result<()> {
        if let Some((first, last)) = rising_range(sequence, env) {
            return self.run_over(variable, (first..last + 1).map(Value::IntegerScalar), body, env);
        }
        let sequence = match self.execute(sequence, env)? {
            factor if factor.is_factor() => factor.texts()?.into_owned().into(),
            call @ Value::Call(_) => call.coerce(Type::List)?,
            other if other.type_of() > Type::Expression => bail!("invalid for() loop sequence"),
            vector => vector,
        };
        let positions = 0..sequence.len();
        match sequence.range_start() {
            _ if positions.is_empty() => env.assign(variable.name, &variable.slot, Value::Null),
            Some(first) => self.run_over(variable, positions.map(|at| first.wrapping_add(at as i32).into()), body, env),
            None => self.run_over(variable, positions.map(|at| sequence.element(at)), body, env),
        }
    }

    #[inline(always)]
    fn run_over(&self, variable: &Variable, items: impl Iterator<Item = Value>, body: &Node, env: &Env) -> Result<()> {
        for item in items {
            let mut item = Some(item);
            if !env.overwrite_near(variable.name, variable.slot.get(), || item.take().unwrap_or_default()) {
                env.assign(variable.name, &variable.slot, item.into())?;
            }
            if !self.iterate(body, env)? {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn run_while(&self, test: Option<&Node>, body: &Node, env: &Env) -> Result<()> {
        while test.map_or(Ok(true), |test| self.test(test, env))? && self.iterate(body, env)? {}
        Ok(())
    }

    /// Runs the body once, and tells whether the loop goes on.
    #[inline(always)]
    fn iterate(&self, body: &Node, env: &Env) -> Result<bool> {
        check_interrupt()?;
        match self.run(body, env) {
            Ok(()) => Ok(true),
            Err(error) => match error.signal() {
                Signal::Next(frame) if frame == env => Ok(true),
                Signal::Break(frame) if frame == env => Ok(false),
                _ => Err(error),
            },
        }
    }
}

/// The ends of `a:b`, where they are whole numbers that need no vector between them.
#[inline]
fn rising_range(sequence: &Node, env: &Env) -> Option<(i32, i32)> {
    let Kind::Call(site) = &sequence.kind else { return None };
    let (Kind::Variable(function), [first, last]) = (&site.function.kind, &site.args[..]) else { return None };
    if function.name != ":" || function.name.ever_bound() {
        return None;
    }
    let whole = |end: &Node| {
        end.try_scalar(env).map(|end| end.number).filter(|&end| f64::from(end as i32) == end && end.abs() < 2e9)
    };
    Some((whole(&first.node)? as i32, whole(&last.node)? as i32)).filter(|(first, last)| first <= last)
}
