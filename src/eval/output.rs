//! Where printed text goes: the host, or the sinks that divert it.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use super::Interp;
use crate::value::{Error, Result};

/// The world outside: a terminal, a pipe or a report.
pub trait Host {
    fn write(&self, text: &str);
    fn write_error(&self, text: &str);
    fn flush(&self) {}

    /// A line of input without its end, or `None` when there is no more.
    fn read_line(&self, _prompt: &str) -> Option<String> {
        None
    }

    fn is_interactive(&self) -> bool {
        false
    }
}

struct Sink {
    writer: Box<dyn Write>,
    /// Printing cannot fail, so the first failure waits for the sink's removal.
    failure: Option<io::Error>,
}

pub(super) struct Output {
    host: Rc<dyn Host>,
    sinks: RefCell<Vec<Sink>>,
    message_sink: RefCell<Option<Box<dyn Write>>>,
    notes_given: RefCell<Vec<String>>,
}

impl Output {
    pub(super) fn new(host: Rc<dyn Host>) -> Output {
        Output { host, sinks: RefCell::default(), message_sink: RefCell::default(), notes_given: RefCell::default() }
    }
}

#[derive(Clone, Default)]
struct SharedBuffer(Rc<RefCell<Vec<u8>>>);

impl Write for SharedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Interp {
    pub fn host(&self) -> &Rc<dyn Host> {
        &self.output.host
    }

    /// Writes to standard output, or to the latest sink.
    pub fn write(&self, text: impl AsRef<str>) {
        self.write_str(text.as_ref());
    }

    fn write_str(&self, text: &str) {
        match self.output.sinks.borrow_mut().last_mut() {
            Some(sink) if sink.failure.is_none() => sink.failure = sink.writer.write_all(text.as_bytes()).err(),
            Some(_) => {}
            None => self.output.host.write(text),
        }
    }

    /// Writes to standard error, or to the sink for messages.
    pub fn write_error(&self, text: impl AsRef<str>) {
        let text = text.as_ref();
        let diverted = self.output.message_sink.borrow_mut().as_mut().map(|sink| sink.write_all(text.as_bytes()));
        if !matches!(diverted, Some(Ok(()))) {
            self.output.host.write_error(text);
        }
    }

    /// A hint on standard error. It is given once for each top-level command, however often a loop comes by.
    pub fn note(&self, text: impl AsRef<str>) {
        let line = format!("Note: {}\n", text.as_ref().trim_end());
        let mut given = self.output.notes_given.borrow_mut();
        if !given.contains(&line) && given.len() < 50 {
            self.output.host.write_error(&line);
            given.push(line);
        }
    }

    pub(super) fn forget_notes(&self) {
        self.output.notes_given.borrow_mut().clear();
    }

    pub fn push_sink(&self, writer: Box<dyn Write>) {
        self.output.sinks.borrow_mut().push(Sink { writer, failure: None });
    }

    /// Ends the latest diversion, and tells whether there was one. It fails if any of its text was lost.
    pub fn pop_sink(&self) -> Result<bool> {
        let Some(mut sink) = self.output.sinks.borrow_mut().pop() else { return Ok(false) };
        match sink.failure.or_else(|| sink.writer.flush().err()) {
            Some(failure) => Err(Error::new(format!("cannot write the diverted output: {failure}"))),
            None => Ok(true),
        }
    }

    pub fn sink_depth(&self) -> usize {
        self.output.sinks.borrow().len()
    }

    /// Diverts messages, or with `None` ends that. Gives the diversion that it replaces.
    pub fn divert_messages(&self, writer: Option<Box<dyn Write>>) -> Option<Box<dyn Write>> {
        self.output.message_sink.replace(writer)
    }

    /// What `work` prints.
    pub fn capture<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<String> {
        let (buffer, depth) = (SharedBuffer::default(), self.sink_depth());
        self.push_sink(Box::new(buffer.clone()));
        let outcome = work();
        self.output.sinks.borrow_mut().truncate(depth);
        outcome.map(|_| String::from_utf8_lossy(&buffer.0.borrow()).into_owned())
    }
}

macro_rules! out {
    ($r:expr, $($format:tt)*) => { $r.write(format!($($format)*)) };
}
pub(crate) use out;

macro_rules! outln {
    ($r:expr $(,)?) => { $r.write("\n") };
    ($r:expr, $($format:tt)*) => { $r.write(format!($($format)*) + "\n") };
}
pub(crate) use outln;
