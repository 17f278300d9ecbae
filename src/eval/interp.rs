//! The interpreter's state.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::conditions::Conditions;
use super::output::Output;
use super::registry::Registry;
use super::{Frame, Host, Library, compile};
use crate::value::{Env, Record, Result, Value, number_text};

type Finaliser = fn(&Interp) -> Result<()>;

/// One R session. Symbols and the global environment belong to the thread, so a thread has at most one.
pub struct Interp {
    pub(super) visible: Cell<bool>,
    pub(super) frames: RefCell<Vec<Frame>>,
    /// The call that [`Interp::in_context`] names, and the number of frames around it.
    pub(super) context: RefCell<Option<(usize, Value)>>,
    pub(super) spare_envs: RefCell<Vec<Env>>,
    pub(super) registry: Registry,
    pub(super) conditions: Conditions,
    pub(super) output: Output,
    pub(super) syntax: compile::SyntaxNames,
    /// The call that a closure sees when a builtin calls it.
    pub(super) anonymous_call: Value,
    options: RefCell<BTreeMap<String, Value>>,
    states: RefCell<Vec<Rc<dyn Any>>>,
    finalisers: RefCell<Vec<Finaliser>>,
}

impl Interp {
    pub fn new(library: &'static Library, host: Rc<dyn Host>) -> Interp {
        let element = Value::call("[[", [Value::symbol("X"), Value::symbol("i")]);
        Interp {
            visible: Cell::new(true),
            frames: RefCell::default(),
            context: RefCell::default(),
            spare_envs: RefCell::default(),
            registry: Registry::new(library),
            conditions: Conditions::default(),
            output: Output::new(host),
            syntax: compile::SyntaxNames::mark(),
            anonymous_call: Value::call("FUN", [element, Value::symbol("...")]),
            options: RefCell::default(),
            states: RefCell::default(),
            finalisers: RefCell::default(),
        }
    }

    /// Whether the value last computed would be printed at top level.
    pub fn is_visible(&self) -> bool {
        self.visible.get()
    }

    pub fn set_visible(&self, visible: bool) {
        self.visible.set(visible);
    }

    /// R's `getOption`.
    pub fn option(&self, name: &str) -> Value {
        self.options.borrow().get(name).into()
    }

    /// Sets an option; `NULL` removes it.
    pub fn set_option(&self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if name == "scipen" {
            number_text::set_scipen(value.as_real().unwrap_or(0.0).clamp(-9.0, 9999.0) as i32);
        }
        let mut options = self.options.borrow_mut();
        if value.is_null() {
            options.remove(name)
        } else {
            options.insert(name.into(), value)
        };
    }

    pub fn options(&self) -> Record {
        self.options.borrow().iter().map(|(name, value)| (name, value.clone())).collect()
    }

    /// A package's own state, made on first use.
    pub fn state<T: Default + 'static>(&self) -> Rc<T> {
        let existing = self.states.borrow().iter().find(|state| state.is::<T>()).cloned();
        existing.and_then(|state| state.downcast().ok()).unwrap_or_else(|| {
            let state = Rc::new(T::default());
            self.states.borrow_mut().push(state.clone());
            state
        })
    }

    /// Registers work for the end of the program, such as closing a device.
    pub fn at_exit(&self, finaliser: Finaliser) {
        self.finalisers.borrow_mut().push(finaliser);
    }

    /// As [`Interp::at_exit`], but after all other such work.
    pub fn at_very_end(&self, finaliser: Finaliser) {
        self.finalisers.borrow_mut().insert(0, finaliser);
    }

    /// Does all the work registered with [`Interp::at_exit`], and gives the first failure.
    pub fn shut_down(&self) -> Result<()> {
        let mut outcomes: Vec<_> = self.finalisers.take().into_iter().rev().map(|finaliser| finaliser(self)).collect();
        while self.sink_depth() > 0 {
            outcomes.push(self.pop_sink().map(drop));
        }
        outcomes.into_iter().collect()
    }

    /// Forgets the calls and handlers that a panic left behind.
    pub fn recover(&self) {
        self.frames.take();
        self.context.take();
        self.conditions.reset();
    }
}
