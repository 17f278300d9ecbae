//! The interactive console.

mod completion;
mod editing;
mod figures;
mod terminal;
mod text_figure;

use std::path::PathBuf;

use rustyline::config::{CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;

use super::Session;
use crate::numeric::set_interrupted;
use crate::value::{Error, Result, Signal};
pub use terminal::Terminal;

const HISTORY_ENTRIES: usize = 5000;

fn history_file() -> Option<PathBuf> {
    std::env::var_os("YHAT_HISTORY").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".yhat_history")))
}

fn unreadable(error: ReadlineError) -> Error {
    Error::new(format!("cannot read from the terminal: {error}"))
}

pub fn run(session: &Session, terminal: &Terminal) -> Result<()> {
    let config = Config::builder()
        .completion_type(CompletionType::List)
        .max_history_size(HISTORY_ENTRIES)
        .map_err(unreadable)?;
    let mut editor = rustyline::Editor::<_, FileHistory>::with_config(config.build()).map_err(unreadable)?;
    editor.set_helper(Some(editing::Editing::new(&session.r)));
    let history = history_file();
    // A history that cannot be read or written is no reason to refuse work.
    _ = history.as_ref().map(|path| editor.load_history(path));
    session.r.write(concat!(
        "yhat ",
        env!("CARGO_PKG_VERSION"),
        ". Type ?lm for help, Tab to complete, q() to leave.\n"
    ));
    loop {
        terminal.end_line();
        let text = match editor.readline(session.r.option("prompt").as_str().unwrap_or("> ")) {
            Ok(text) => text,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(unreadable(error)),
        };
        _ = editor.add_history_entry(text.trim_end());
        _ = history.as_ref().map(|path| editor.append_history(path));
        set_interrupted(false);
        let outcome = session
            .run_observed("<console>", text, &mut |command, place| terminal.with_progress(place.text(), command));
        figures::show_changed(&session.r, editor.dimensions().map_or(80, |(columns, _)| usize::from(columns)));
        match outcome {
            Err(error) if matches!(error.signal(), Signal::Quit(_)) => return Err(error),
            Err(error) => _ = session.explain(&error),
            Ok(()) => {}
        }
    }
}
