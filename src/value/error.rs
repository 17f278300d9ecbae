//! Everything that unwinds evaluation, and the queue of warnings.

use std::cell::{Cell, RefCell};
use std::fmt;

use super::{Env, Location, Value};
use crate::numeric::Failure;

pub type Result<T = Value, E = Error> = std::result::Result<T, E>;

/// An R error, or a jump such as `return` that passes through Rust code in the same way. Hand it on with `?`.
pub struct Error(Box<Signal>);

pub enum Signal {
    Fault(Fault),
    Return {
        frame: Env,
        value: Value,
    },
    Break(Env),
    Next(Env),
    /// To the `tryCatch` or restart with this number.
    Jump {
        target: usize,
        value: Value,
    },
    Interrupt,
    Quit(i32),
}

/// An R error. Code that fails gives the message; the evaluator adds the rest as it raises it.
#[derive(Default)]
pub struct Fault {
    pub message: String,
    /// The likely fix. It is shown to the user, but is not part of `conditionMessage`.
    pub hint: Option<String>,
    pub call: Value,
    pub location: Option<Location>,
    /// The calls that led here, outermost first.
    pub trace: Vec<Value>,
    /// Whether the handlers have seen it.
    pub raised: bool,
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Error {
        Signal::Fault(Fault { message: message.into(), ..Fault::default() }).into()
    }

    /// Adds the likely fix, given as text or as an `Option` of it.
    pub fn with_hint(mut self, hint: impl Into<Option<String>>) -> Error {
        if let Some(fault) = self.fault_mut() {
            fault.hint = hint.into();
        }
        self
    }

    pub fn signal(&self) -> &Signal {
        &self.0
    }

    /// The R error, unless this is a jump.
    pub fn fault(&self) -> Option<&Fault> {
        if let Signal::Fault(fault) = &*self.0 { Some(fault) } else { None }
    }

    pub fn fault_mut(&mut self) -> Option<&mut Fault> {
        if let Signal::Fault(fault) = &mut *self.0 { Some(fault) } else { None }
    }
}

impl From<Signal> for Error {
    fn from(signal: Signal) -> Self {
        Error(Box::new(signal))
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Invalid(message) => Error::new(message),
            Failure::Interrupted => Signal::Interrupt.into(),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Error::new(error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.fault().map_or("evaluation was cut short", |fault| &fault.message))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Returns an R error with a formatted message.
macro_rules! bail {
    ($($format:tt)*) => {
        return Err($crate::value::Error::new(format!($($format)*)))
    };
}
pub(crate) use bail;

thread_local! {
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    static HAS_WARNINGS: Cell<bool> = const { Cell::new(false) };
}

/// Gives an R warning. The evaluator signals it, with the call, when the operation under way returns.
#[cold]
pub fn warn(message: impl Into<String>) {
    WARNINGS.with_borrow_mut(|warnings| warnings.push(message.into()));
    HAS_WARNINGS.set(true);
}

#[inline]
pub fn has_warnings() -> bool {
    HAS_WARNINGS.get()
}

/// Empties the queue of warnings that have not been signalled yet.
pub fn take_warnings() -> Vec<String> {
    HAS_WARNINGS.set(false);
    WARNINGS.take()
}
