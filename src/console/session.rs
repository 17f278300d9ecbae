//! Runs commands as R's top level does: evaluate, print, then give the warnings.

use std::io::IsTerminal;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::rc::Rc;

use super::diagnostics::{colour_is_allowed, describe_error};
use crate::eval::{Host, Interp, args};
use crate::numeric::set_interrupted;
use crate::packages::LIBRARY;
use crate::packages::base::io::ScriptInput;
use crate::packages::base::language::set_default_options;
use crate::syntax::{Expr, parse};
use crate::value::{Env, Error, Fault, Location, Result, Signal, Source, Value};

/// Is given each command, with its place, to run.
type Observer<'a> = dyn FnMut(&dyn Fn() -> Result<()>, &Location) -> Result<()> + 'a;

pub struct Session {
    pub r: Interp,
}

impl Session {
    pub fn new(host: Rc<dyn Host>) -> Session {
        crate::value::set_deparser(crate::format::deparse_line);
        let r = Interp::new(&LIBRARY, host);
        set_default_options(&r);
        Session { r }
    }

    /// Runs a script up to its first error. As in R, the commands before a syntax error do run.
    pub fn run(&self, name: &str, text: String) -> Result<()> {
        self.run_observed(name, text, &mut |command, _| command())
    }

    /// As [`Session::run`], but through an observer.
    pub fn run_observed(&self, name: &str, text: String, around: &mut Observer) -> Result<()> {
        let source = Rc::new(Source { name: name.into(), text });
        let (input, place) = (self.r.state::<ScriptInput>(), |span| Location { source: source.clone(), span });
        input.start(&source);
        // A kept value is shared, so its next change copies it.
        let keeps_value = self.r.host().is_interactive() || source.text.contains(".Last.value");
        let mut parsed = parse(&source.text);
        'commands: loop {
            let commands = parsed.as_ref().unwrap_or_else(|error| &error.before);
            for (at, command) in commands.iter().enumerate() {
                let (location, end) = (place(command.span), command.span.end as usize);
                let next_line = source.text[end..].find('\n').map_or(source.text.len(), |length| end + length + 1);
                self.echo(&source.text, input.position()..next_line, command.span.start as usize);
                input.skip_to(next_line);
                around(&|| self.run_command(command, &location, keeps_value), &location)?;
                let is_line_done = commands.get(at + 1).is_none_or(|next| next.span.start as usize >= next_line);
                if is_line_done && input.position() > next_line {
                    // Lines were read as data. Blanks in their place keep the spans of what follows.
                    parsed = parse(&(" ".repeat(input.position()) + &source.text[input.position()..]));
                    continue 'commands;
                }
            }
            if parsed.is_ok() {
                self.echo(&(source.text.clone() + "\n"), input.position()..source.text.len() + 1, usize::MAX);
            }
            return parsed.map(drop).map_err(|error| {
                let location = Some(place(error.span));
                Signal::Fault(Fault { message: error.message, hint: error.hint, location, ..Fault::default() }).into()
            });
        }
    }

    /// Under `options(echo = TRUE)`, shows lines of a script as if they were typed. Those that begin after `command`
    /// does continue it.
    fn echo(&self, text: &str, lines: Range<usize>, command: usize) {
        if self.r.host().is_interactive() || !self.r.option("echo").is_true() {
            return;
        }
        let mut start = lines.start;
        for line in text.get(lines).unwrap_or_default().split_inclusive('\n') {
            let prompt = self.r.option(if start > command { "continue" } else { "prompt" });
            self.r.host().write(&format!(
                "{}{}\n",
                prompt.as_str().unwrap_or_default(),
                line.trim_end_matches(['\n', '\r'])
            ));
            start += line.len();
        }
    }

    fn run_command(&self, command: &Expr, location: &Location, keeps_value: bool) -> Result<()> {
        let work = || {
            let value = self.r.eval_top_level(&Value::from_syntax(command, Some(&location.source))?)?;
            let visible = self.r.is_visible();
            if keeps_value {
                Env::base().set(".Last.value", &value);
            }
            if visible {
                self.r.signal_outcome(self.r.call("print", args![value]), &Value::Null)?;
            }
            Ok(())
        };
        let mut outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            self.r.recover();
            Err(Error::new("this is a bug in yhat, not in your code; please report it with the line above"))
        });
        if let Some(fault) = outcome.as_mut().err().and_then(Error::fault_mut) {
            fault.location.get_or_insert_with(|| location.clone());
        }
        self.r.show_deferred_warnings();
        self.r.host().flush();
        outcome
    }

    /// Shows why a command stopped, and gives the status with which a script would end.
    pub fn explain(&self, error: &Error) -> u8 {
        let is_coloured = std::io::stderr().is_terminal() && colour_is_allowed();
        match error.signal() {
            Signal::Quit(status) => *status as u8,
            Signal::Fault(fault) => {
                self.r.host().write_error(&describe_error(fault, is_coloured));
                1
            }
            _ => {
                set_interrupted(false);
                self.r.host().write_error("\nInterrupted\n");
                130
            }
        }
    }

    /// Ends the session: devices and files are closed even after an error.
    pub fn finish(self, outcome: Result<()>) -> ExitCode {
        let status = outcome.map_or_else(|error| self.explain(&error), |()| 0);
        let closing = self.r.shut_down().map_or_else(|error| self.explain(&error), |()| 0);
        self.r.host().flush();
        // The system frees a large workspace faster.
        std::mem::forget((self, Env::global()));
        status.max(closing).into()
    }
}
