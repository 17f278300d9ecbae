//! `for`, `while` and `repeat`.

use std::ops::RangeInclusive;

use super::Interp;
use super::kernel::{Accelerator, Loop};
use super::node::{Kind, Node, Variable};
use crate::numeric::check_interrupt;
use crate::value::{Env, Result, Signal, Type, Value, Word, bail};

/// How long a `while` loop will run is not known, so it must first show that it is not short.
const WHILE_WARM_UP: usize = 32;

impl Interp {
    pub(super) fn run_for(&self, variable: &Variable, sequence: &Node, body: &Node, env: &Env) -> Result<()> {
        if let Some((first, last)) = rising_range(sequence, env) {
            return self.count(variable, first..=last, body, env);
        }
        let sequence = match self.execute(sequence, env)? {
            factor if factor.is_factor() => factor.texts()?.into_owned().into(),
            call @ Value::Call(_) => call.coerce(Type::List)?,
            other if other.type_of() > Type::Expression => bail!("invalid for() loop sequence"),
            vector => vector,
        };
        if sequence.is_empty() {
            return env.assign(variable.name, &variable.slot, Value::Null);
        } else if let Some(first) = sequence.range_start() {
            return self.count(variable, first..=first.wrapping_add((sequence.len() - 1) as i32), body, env);
        }
        for at in 0..sequence.len() {
            env.assign(variable.name, &variable.slot, sequence.element(at))?;
            if !self.iterate(body, env)? {
                break;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn count(&self, variable: &Variable, numbers: RangeInclusive<i32>, body: &Node, env: &Env) -> Result<()> {
        let (first, total) = (*numbers.start(), numbers.count());
        let (kind, mut accelerator, mut done) = (Loop::For(variable, first), Accelerator::after(1), 0);
        while done < total {
            let number = first.wrapping_add(done as i32);
            let advance = |counter: &mut Value| match counter {
                Value::IntegerScalar(old) => *old = Word::of_whole(number),
                _ => *counter = number.into(),
            };
            if !env.change_near(variable.name, variable.slot.get(), advance) {
                env.assign(variable.name, &variable.slot, number.into())?;
            }
            done =
                if self.iterate(body, env)? { accelerator.advance(&kind, body, env, done + 1, total) } else { total };
        }
        Ok(())
    }

    pub(super) fn run_while(&self, test: Option<&Node>, body: &Node, env: &Env) -> Result<()> {
        let (kind, mut accelerator, mut done) = (Loop::While(test), Accelerator::after(WHILE_WARM_UP), 0);
        while done < usize::MAX && test.map_or(Ok(true), |test| self.test(test, env))? && self.iterate(body, env)? {
            done = accelerator.advance(&kind, body, env, done + 1, usize::MAX);
        }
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
