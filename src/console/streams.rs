//! The process's own standard streams as the interpreter's host.

use std::cell::RefCell;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};

use crate::eval::Host;

pub struct Streams {
    output: RefCell<BufWriter<Stdout>>,
    is_terminal: bool,
}

impl Streams {
    pub fn new() -> Streams {
        Streams { output: RefCell::new(BufWriter::new(io::stdout())), is_terminal: io::stdout().is_terminal() }
    }
}

/// With nowhere to print there is no point in going on. A reader that has seen enough, such as `head`, is no fault.
fn stop_on_failure(outcome: io::Result<()>) {
    match outcome {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            _ = writeln!(io::stderr(), "Error: cannot write the output: {error}");
            std::process::exit(1);
        }
    }
}

impl Host for Streams {
    fn write(&self, text: &str) {
        stop_on_failure(self.output.borrow_mut().write_all(text.as_bytes()));
        if self.is_terminal {
            self.flush();
        }
    }

    fn write_error(&self, text: &str) {
        self.flush();
        _ = io::stderr().write_all(text.as_bytes());
    }

    fn flush(&self) {
        stop_on_failure(self.output.borrow_mut().flush());
    }

    fn read_line(&self, prompt: &str) -> Option<String> {
        self.write(prompt);
        self.flush();
        io::stdin().lines().next()?.ok()
    }
}
