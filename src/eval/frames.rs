//! The stack of closure calls. Builtins have no frames.

use std::rc::Rc;

use super::Interp;
use super::dispatch::Dispatch;
use crate::value::{Arg, Call, Closure, Env, Result, Value, note_survivor};

const MOST_SPARE_ENVS: usize = 64;

#[derive(Clone)]
pub struct Frame {
    pub(super) written_call: Value,
    pub closure: Rc<Closure>,
    pub env: Env,
    pub caller: Env,
    /// As they were passed: `UseMethod` and `NextMethod` hand them on.
    pub args: Vec<Arg>,
    pub on_exit: Vec<Value>,
    pub(super) dispatch: Option<Rc<Dispatch>>,
}

impl Frame {
    /// The call; a method's bears the method's name.
    pub fn call(&self) -> Value {
        match (&self.dispatch, self.written_call.as_call()) {
            (Some(dispatch), Some(call)) => {
                let mut renamed = Call::new(dispatch.method.into(), call.args.clone());
                renamed.location = call.location.clone();
                renamed.into()
            }
            _ => self.written_call.clone(),
        }
    }
}

impl Interp {
    /// The calls under way, outermost first.
    pub fn frames(&self) -> Vec<Frame> {
        self.frames.borrow().clone()
    }

    /// The position, from zero, of the call whose variables are `env`.
    pub fn frame_number(&self, env: &Env) -> Option<usize> {
        self.frames.borrow().iter().rposition(|frame| frame.env == *env)
    }

    /// Reads or changes the call whose variables are `env`. Evaluate nothing inside `change`.
    pub fn change_frame<T>(&self, env: &Env, change: impl FnOnce(&mut Frame) -> T) -> Option<T> {
        self.frames.borrow_mut().iter_mut().rfind(|frame| frame.env == *env).map(change)
    }

    pub fn frame(&self, env: &Env) -> Option<Frame> {
        self.change_frame(env, |frame| frame.clone())
    }

    /// The innermost call, or `NULL` at top level.
    pub fn current_call(&self) -> Value {
        let frames = self.frames.borrow();
        match &*self.context.borrow() {
            Some((depth, call)) if *depth == frames.len() => call.clone(),
            _ => frames.last().map(Frame::call).into(),
        }
    }

    /// Runs `work` so that a condition from it names `call`, which in R would have a frame of its own.
    pub fn in_context(&self, call: Value, work: &dyn Fn() -> Result) -> Result {
        let outer = self.context.replace(Some((self.frames.borrow().len(), call)));
        let result = work();
        self.context.replace(outer);
        result
    }

    pub fn current_env(&self) -> Env {
        self.frames.borrow().last().map_or_else(Env::global, |frame| frame.env.clone())
    }

    #[inline]
    pub fn fresh_env(&self, parent: &Env) -> Env {
        let Some(env) = self.spare_envs.borrow_mut().pop() else { return Env::new(parent) };
        env.set_parent(Some(parent.clone()));
        env
    }

    /// Ends the use of an environment from [`Interp::fresh_env`]: it is reused, or else watched for cycles.
    #[inline]
    pub fn release_env(&self, env: Env) {
        if !env.is_reusable() {
            return note_survivor(&env);
        }
        env.clear();
        let mut spare = self.spare_envs.borrow_mut();
        if spare.len() < MOST_SPARE_ENVS {
            spare.push(env);
        }
    }
}
