//! `yhat report`: a script or an .Rmd file as one self-contained HTML page.

mod chunk;
mod document;
mod markdown;

use std::cell::RefCell;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use super::Session;
use super::command_line::{read_file, set_seed};
use crate::eval::Host;
use crate::packages::grdevices::{DefaultDevice, set_default_device};
use crate::value::{Error, Result};
use document::{Document, Part};
pub use document::{code_of, is_markdown};
use markdown::escaped;

/// Keeps what the code prints for the page. Outside a chunk, messages go to standard error.
#[derive(Default)]
struct Transcript {
    output: RefCell<String>,
    messages: RefCell<Option<String>>,
}

impl Host for Transcript {
    fn write(&self, text: &str) {
        self.output.borrow_mut().push_str(text);
    }

    fn write_error(&self, text: &str) {
        match &mut *self.messages.borrow_mut() {
            Some(messages) => messages.push_str(text),
            None => _ = std::io::stderr().write_all(text.as_bytes()),
        }
    }
}

pub fn write(file: &Path, output: Option<&Path>, seed: Option<i32>) -> ExitCode {
    let transcript = Rc::new(Transcript::default());
    let session = Session::new(transcript.clone());
    set_default_device(&session.r, DefaultDevice::Recording);
    let outcome = set_seed(&session, seed).and_then(|()| {
        let (text, source) = (read_file(file)?, std::path::absolute(file)?);
        let target = std::path::absolute(output.unwrap_or(&file.with_extension("html")))?;
        if target.canonicalize().is_ok_and(|target| source.canonicalize().is_ok_and(|source| source == target)) {
            return Err(Error::new("the report would overwrite its own source"));
        }
        // As with knitr, paths in the document start from its own folder.
        source.parent().map_or(Ok(()), std::env::set_current_dir)?;
        let document = if is_markdown(file) { Document::from_markdown(&text) } else { Document::from_script(&text) };
        let page = page(&session, &transcript, &document, &file.display().to_string())?;
        std::fs::write(&target, page)
            .map_err(|error| Error::new(format!("cannot write '{}': {error}", target.display())))?;
        transcript.write_error(&format!("Wrote {}\n", target.display()));
        Ok(())
    });
    session.finish(outcome)
}

fn page(session: &Session, transcript: &Transcript, document: &Document, name: &str) -> Result<String> {
    let mut body = String::new();
    for (key, tag) in [("title", "h1"), ("subtitle", "p"), ("author", "p"), ("date", "p")] {
        if let Some(text) = document.heading(key) {
            body +=
                &format!("<{tag} class=\"{key}\">{}</{tag}>\n", escaped(&chunk::with_inline_results(session, text)?));
        }
    }
    for part in &document.parts {
        body += &match part {
            Part::Prose(text) => markdown::html(&chunk::with_inline_results(session, text)?),
            Part::Chunk(chunk) => chunk::run(session, transcript, chunk, name)?,
        };
    }
    let (title, style) = (escaped(document.heading("title").unwrap_or(name)), include_str!("page.css"));
    Ok(format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n{body}</body>\n</html>\n"
    ))
}
