//! Diverting what is printed.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use super::streams::{STDERR, Shared, Stream, write_text};
use crate::eval::Host;
use crate::eval::prelude::*;
use crate::files::Connection;

/// The connections that `sink` diverts output to, and whether it opened them itself.
#[derive(Default)]
struct Sinks(RefCell<Vec<(Option<Shared>, bool)>>);

struct Diversion {
    stream: Stream,
    host: Rc<dyn Host>,
    /// The console gets a copy.
    split: bool,
}

impl Write for Diversion {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        match &self.stream {
            Stream::Other(connection) => {
                connection.borrow_mut().write_text(&text, true).map_err(|error| io::Error::other(error.to_string()))?;
            }
            Stream::Console(STDERR) => self.host.write_error(&text),
            Stream::Console(_) => self.host.write(&text),
        }
        if self.split {
            self.host.write(&text);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn is_sink(r: &Interp, connection: &Shared) -> bool {
    r.state::<Sinks>().0.borrow().iter().filter_map(|(sink, _)| sink.as_ref()).any(|sink| Rc::ptr_eq(sink, connection))
}

/// Ends the latest `sink`, and tells whether there was one.
fn end_latest(r: &Interp) -> Result<bool> {
    let Some((connection, opened_here)) = r.state::<Sinks>().0.borrow_mut().pop() else { return Ok(false) };
    r.pop_sink()?;
    connection.filter(|_| opened_here).map_or(Ok(()), |connection| connection.borrow_mut().close())?;
    Ok(true)
}

pub fn end_all(r: &Interp) -> Result<()> {
    r.divert_messages(None);
    while end_latest(r)? {}
    Ok(())
}

declare!(
    builtin("sink", "file = NULL, append = FALSE, type = c(\"output\", \"message\"), split = FALSE", sink)
        .invisible()
        .help("Diverts what is printed to a file; sink() ends that.", "sink(tempfile()); print(1); sink()"),
    builtin("sink.number", "type = \"output\"", |r, _| Ok(r.state::<Sinks>().0.borrow().len().into()))
        .lacks("type")
        .help("How many sinks are in use.", "sink.number()"),
);
fn sink(r: &Interp, args: &mut Args) -> Result {
    let for_messages = args.choice("type")? == "message";
    let Some(file) = args.optional("file")? else {
        if for_messages {
            r.divert_messages(None);
        } else if !end_latest(r)? {
            warn("no sink to remove");
        }
        return Ok(Value::Null);
    };
    let (stream, split) = (Stream::of(r, file)?, args.flag("split")?);
    let connection = if let Stream::Other(connection) = &stream { Some(connection.clone()) } else { None };
    let closed = connection.as_ref().filter(|connection| !connection.borrow().is_open());
    let opened_here = closed.is_some();
    if let Some(closed) = closed {
        closed.borrow_mut().open(if args.flag("append")? { "a" } else { "w" })?;
    } else if connection.as_ref().is_some_and(|connection| !connection.borrow().is_writing()) {
        bail!("cannot write to this connection");
    }
    let diversion = Box::new(Diversion { stream, host: r.host().clone(), split });
    if for_messages {
        r.divert_messages(Some(diversion));
    } else {
        r.push_sink(diversion);
        r.state::<Sinks>().0.borrow_mut().push((connection, opened_here));
        r.at_exit(end_all);
    }
    Ok(Value::Null)
}

declare!(
    builtin(
        "capture.output",
        "..., file = NULL, append = FALSE, type = c(\"output\", \"message\"), split = FALSE",
        capture_output
    )
    .lazy("...")
    .help("What the expressions print, as lines of text.", "capture.output(1 + 1, print(\"a\"))")
);
fn capture_output(r: &Interp, args: &mut Args) -> Result {
    let run = || {
        args.dots().iter().try_for_each(|arg| {
            r.set_visible(true);
            let value = r.force(&arg.value)?;
            if r.is_visible() { r.call("print", args![value]).map(drop) } else { Ok(()) }
        })
    };
    let text = if args.choice("type")? == "output" { r.capture(run)? } else { capture_messages(r, run)? };
    if args.flag("split")? {
        r.write(&text);
    }
    match args.optional("file")? {
        None => Ok(text.split_terminator('\n').collect()),
        Some(file) => args.invisibly(write_text(r, file, &text, args.flag("append")?).map(|()| Value::Null)?),
    }
}

fn capture_messages(r: &Interp, run: impl FnOnce() -> Result<()>) -> Result<String> {
    let mut collector = Connection::over_text("messages", String::new());
    collector.open("w")?;
    let collector: Shared = Rc::new(collector.into());
    let diversion = Diversion { stream: Stream::Other(collector.clone()), host: r.host().clone(), split: false };
    let earlier = r.divert_messages(Some(Box::new(diversion)));
    let outcome = run();
    r.divert_messages(earlier);
    outcome?;
    Ok(String::from_utf8_lossy(collector.borrow().collected()?).into_owned())
}
