//! Signalling conditions: handlers, restarts and deferred warnings.

use std::cell::{Cell, RefCell};

use super::{Frame, Interp, args};
use crate::value::{Error, Fault, Record, Result, Signal, Text, Value, take_warnings};

/// R keeps this many warnings of one command.
const MOST_WARNINGS: usize = 50;
const MOST_WARNINGS_SHOWN: usize = 10;
const LONGEST_CALL_SHOWN: usize = 70;

#[derive(Clone)]
pub struct Handler {
    pub class: Text,
    pub function: Value,
}

#[derive(Clone)]
struct HandlerGroup {
    handlers: Vec<Handler>,
    /// Where `tryCatch` waits; calling handlers have no such place.
    target: Option<usize>,
}

#[derive(Clone)]
pub struct Warning {
    pub message: String,
    pub call: Value,
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(call) = self.call.non_null().map(Value::deparsed) {
            let shown = crate::format::truncated(&call, LONGEST_CALL_SHOWN);
            write!(f, "In {shown}{} : ", if shown.len() < call.len() { " ..." } else { "" })?;
        }
        f.write_str(&self.message)
    }
}

impl Warning {
    /// Warnings under R's heading.
    pub fn list(warnings: &[Warning]) -> String {
        match warnings {
            [] => String::new(),
            [only] => format!("Warning message:\n{only}\n"),
            _ => (1..)
                .zip(warnings)
                .fold("Warning messages:\n".into(), |text, (at, each)| format!("{text}{at}: {each}\n")),
        }
    }
}

#[derive(Default)]
pub(super) struct Conditions {
    groups: RefCell<Vec<HandlerGroup>>,
    restarts: RefCell<Vec<(Text, usize)>>,
    last_target: Cell<usize>,
    deferred: RefCell<Vec<Warning>>,
    last_shown: RefCell<Vec<Warning>>,
}

impl Conditions {
    pub(super) fn reset(&self) {
        self.groups.take();
        self.restarts.take();
    }

    fn new_target(&self) -> usize {
        self.last_target.update(|last| last + 1);
        self.last_target.get()
    }
}

/// R's `simpleError` for the kind "error", and likewise for "warning" and "message".
pub fn simple_condition(kind: &str, message: impl Into<Value>, call: Value) -> Value {
    let own = format!("simple{}{}", kind[..1].to_uppercase(), &kind[1..]);
    let classes = if kind == "condition" { vec![&own, kind] } else { vec![&own, kind, "condition"] };
    Record::new().with("message", message).with("call", call).class(classes)
}

/// The value that a jump to `target` carries, as the inner `Err`.
fn landed(result: Result, target: usize) -> Result<Result<Value, Value>> {
    result.map(Ok).or_else(|error| match error.signal() {
        Signal::Jump { target: wanted, value } if *wanted == target => Ok(Err(value.clone())),
        _ => Err(error),
    })
}

impl Interp {
    /// Signals the warnings and the error that evaluating `expr` has left, and notes where an error happened.
    #[cold]
    pub fn signal_outcome(&self, result: Result, expr: &Value) -> Result {
        let call = || if expr.as_call().is_some() { expr.clone() } else { self.current_call() };
        for message in take_warnings() {
            let visible = self.visible.get();
            self.signal_warning(&simple_condition("warning", message, call()))?;
            self.visible.set(visible);
        }
        let Err(mut error) = result else { return result };
        let Some(fault) = error.fault_mut() else { return Err(error) };
        if fault.location.is_none() {
            fault.location = expr.location().cloned();
        }
        if fault.raised {
            return Err(error);
        }
        fault.call = call();
        let condition = simple_condition("error", &fault.message, fault.call.clone());
        Err(self.raise(&condition, std::mem::take(fault)))
    }

    /// Offers an error to the handlers. The result is a jump to one of them, or the error that nobody caught.
    pub fn raise(&self, condition: &Value, fault: Fault) -> Error {
        self.signal(condition).err().unwrap_or_else(|| {
            let trace = self.frames.borrow().iter().map(Frame::call).collect();
            Signal::Fault(Fault { trace, raised: true, ..fault }).into()
        })
    }

    /// R's `signalCondition`. Each handler runs with only those outside its own group in force.
    pub fn signal(&self, condition: &Value) -> Result<()> {
        let groups = &self.conditions.groups;
        let count = groups.borrow().len();
        for depth in (0..count).rev() {
            let group = groups.borrow()[depth].clone();
            for handler in group.handlers.iter().filter(|handler| condition.inherits(&handler.class)) {
                if let Some(target) = group.target {
                    let value = Value::list([handler.function.clone(), condition.clone()]);
                    return Err(Signal::Jump { target, value }.into());
                }
                let hidden = groups.borrow_mut().split_off(depth);
                let outcome = self.apply(&handler.function, args![condition]);
                groups.borrow_mut().extend(hidden);
                outcome?;
            }
        }
        Ok(())
    }

    /// Signals a condition that the restart of this name may silence, and tells whether none did.
    pub fn signal_unless_muffled(&self, condition: &Value, restart: &str) -> Result<bool> {
        if self.conditions.groups.borrow().is_empty() {
            return Ok(true);
        }
        Ok(self.with_restart(restart, &|| self.signal(condition).map(|()| Value::Null))?.is_ok())
    }

    pub fn signal_warning(&self, condition: &Value) -> Result<()> {
        if !self.signal_unless_muffled(condition, "muffleWarning")? {
            return Ok(());
        }
        let message = condition.field("message").and_then(Value::as_str).unwrap_or("").to_string();
        let call = Value::from(condition.field("call"));
        match self.option("warn").as_real().unwrap_or(0.0) {
            ..0.0 => {}
            2.0.. => {
                let message = format!("(converted from warning) {message}");
                let condition = simple_condition("error", &message, call.clone());
                return Err(self.raise(&condition, Fault { message, call, ..Fault::default() }));
            }
            1.0.. => self.write_error(Warning::list(&[Warning { message, call }])),
            _ if self.conditions.deferred.borrow().len() >= MOST_WARNINGS => {}
            _ => self.conditions.deferred.borrow_mut().push(Warning { message, call }),
        }
        Ok(())
    }

    /// Shows the warnings that have waited for the end of the top-level command.
    pub fn show_deferred_warnings(&self) {
        let warnings = self.conditions.deferred.take();
        match &warnings[..] {
            [] => return,
            [first, ..] if warnings.len() > MOST_WARNINGS_SHOWN => {
                let more = if warnings.len() == MOST_WARNINGS { " or more" } else { "" };
                let count = format!("There were {}{more} warnings", warnings.len());
                self.write_error(format!("{count} (use warnings() to see them). The first:\n{first}\n"));
            }
            few => self.write_error(Warning::list(few)),
        }
        self.conditions.last_shown.replace(warnings);
    }

    /// The warnings of the last command that gave any.
    pub fn last_warnings(&self) -> Vec<Warning> {
        self.conditions.last_shown.borrow().clone()
    }

    /// R's `withCallingHandlers`.
    pub fn with_calling_handlers(&self, handlers: Vec<Handler>, work: &dyn Fn() -> Result) -> Result {
        self.with_group(HandlerGroup { handlers, target: None }, work)
    }

    /// R's `tryCatch`: the value of `work`, or as the inner `Err` a list of the handler and the condition.
    pub fn with_exiting_handlers(
        &self,
        handlers: Vec<Handler>,
        work: &dyn Fn() -> Result,
    ) -> Result<Result<Value, Value>> {
        let target = self.conditions.new_target();
        landed(self.with_group(HandlerGroup { handlers, target: Some(target) }, work), target)
    }

    /// The value of `work`, or as the inner `Err` the condition of the error that stopped it.
    pub fn catch_error(&self, work: &dyn Fn() -> Result) -> Result<Result<Value, Value>> {
        let handlers = vec![Handler { class: "error".into(), function: Value::Null }];
        Ok(self.with_exiting_handlers(handlers, work)?.map_err(|caught| caught.element(1)))
    }

    fn with_group(&self, group: HandlerGroup, work: &dyn Fn() -> Result) -> Result {
        let earlier = take_warnings();
        let depth = self.conditions.groups.borrow().len();
        self.conditions.groups.borrow_mut().push(group);
        let result = self.signal_outcome(work(), &Value::Null);
        self.conditions.groups.borrow_mut().truncate(depth);
        earlier.into_iter().for_each(crate::value::warn);
        result
    }

    /// The value of `work`, or as the inner `Err` the arguments with which the restart was invoked.
    pub fn with_restart(&self, name: &str, work: &dyn Fn() -> Result) -> Result<Result<Value, Value>> {
        let target = self.conditions.new_target();
        self.conditions.restarts.borrow_mut().push((name.into(), target));
        let result = work();
        self.conditions.restarts.borrow_mut().pop();
        landed(result, target)
    }

    /// The jump that invokes the nearest restart of this name.
    pub fn restart(&self, name: &str, arguments: Value) -> Option<Error> {
        let target = self.conditions.restarts.borrow().iter().rfind(|(own, _)| *own == name)?.1;
        Some(Signal::Jump { target, value: arguments }.into())
    }
}
