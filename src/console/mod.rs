//! The command line: script runner, REPL, check and report.

mod diagnostics;
mod session;
mod streams;

use std::process::ExitCode;
use std::rc::Rc;

pub use session::Session;

pub fn main() -> ExitCode {
    let run = || {
        let words: Vec<String> = std::env::args().skip(1).collect();
        let text = match &words[..] {
            [flag, code] if flag == "-e" => code.clone(),
            _ => crate::files::decode_text(&std::fs::read(&words[0]).expect("a script")),
        };
        let session = Session::new(Rc::new(streams::Streams::new(false)));
        let outcome = session.run(&words[0], text);
        session.finish(outcome)
    };
    let thread = std::thread::Builder::new().stack_size(512 << 20).spawn(run);
    thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(ExitCode::FAILURE)
}
