//! `for`, `while` and `repeat`.

use super::Interp;
use super::node::{Node, Variable};
use crate::numeric::check_interrupt;
use crate::value::{Env, Result, Signal, Type, Value, bail};

impl Interp {
    pub(super) fn run_for(&self, variable: &Variable, sequence: &Node, body: &Node, env: &Env) -> Result<()> {
        let sequence = match self.execute(sequence, env)? {
            factor if factor.is_factor() => factor.texts()?.into_owned().into(),
            call @ Value::Call(_) => call.coerce(Type::List)?,
            other if other.type_of() > Type::Expression => bail!("invalid for() loop sequence"),
            vector => vector,
        };
        let start = sequence.range_start();
        if sequence.is_empty() {
            env.assign(variable.name, &variable.slot, Value::Null)?;
        }
        for at in 0..sequence.len() {
            let item = || start.map_or_else(|| sequence.element(at), |first| first.wrapping_add(at as i32).into());
            if !env.overwrite_near(variable.name, variable.slot.get(), item) {
                env.assign(variable.name, &variable.slot, item())?;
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
