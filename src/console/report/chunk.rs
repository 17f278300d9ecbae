//! Runs a chunk, and lays out its code, output and figures.

use super::document::Chunk;
use super::markdown::{self, data_address, escaped};
use super::{Session, Transcript};
use crate::canvas::Page;
use crate::canvas::render::svg;
use crate::console::diagnostics::describe_error;
use crate::eval::args;
use crate::packages::grdevices::{Figure, set_default_size, take_figures};
use crate::packages::knitr::{AS_IS, chunk_defaults};
use crate::syntax::{Token, tokens};
use crate::value::{Env, Result, Value};

const CSS_PIXELS_PER_INCH: f64 = 96.0;

enum Block {
    Code(String),
    Output(String),
    Message(String),
    Figure(usize, Page),
}

struct Options(Value, Value);

impl Options {
    fn of(session: &Session, chunk: &Chunk) -> Result<Options> {
        let written = chunk.options.trim_matches([' ', ',']);
        let (first, rest) = written.split_once(',').unwrap_or((written, ""));
        // The label is not R code, and people do leave out the comma after it.
        let options = match first.split_once('=') {
            Some((name, _)) => &written[name.trim_end().rfind(' ').unwrap_or(0)..],
            None => rest,
        };
        Ok(Options(session.r.eval_text(&format!("list({options})"), &Env::global())?, chunk_defaults(&session.r)))
    }

    fn get(&self, name: &str) -> Option<&Value> {
        self.0.field(name).or_else(|| self.1.field(name))
    }

    fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value.as_flag() != Some(false))
    }

    fn is(&self, name: &str, text: &str) -> bool {
        self.get(name).and_then(Value::as_str) == Some(text)
    }
}

pub fn run(session: &Session, transcript: &Transcript, chunk: &Chunk, file: &str) -> Result<String> {
    let options = Options::of(session, chunk)?;
    let text = "\n".repeat(chunk.lines_before) + &chunk.code;
    let (mut blocks, mut shown) = (Vec::new(), 0);
    if options.is_on("eval") {
        // Each chunk starts a figure of its own, with fresh parameters.
        session.r.call("graphics.off", args![])?;
        set_default_size(
            &session.r,
            ["fig.width", "fig.height"].map(|side| options.get(side).and_then(Value::as_real).unwrap_or(7.0)),
        );
        session.run_observed(file, text.clone(), &mut |command, place| {
            let end = place.span.range().end;
            let line_end = text[end..].find('\n').map_or(text.len(), |at| end + at);
            push_code(&mut blocks, &text[shown..line_end.max(shown)]);
            shown = line_end.max(shown);
            run_command(session, transcript, command, &options, &mut blocks)
        })?;
    }
    push_code(&mut blocks, &text[shown..]);
    let shown_blocks = blocks.iter().filter(|_| options.is_on("include"));
    Ok(shown_blocks.filter_map(|block| html(block, &options)).collect())
}

fn push_code(blocks: &mut Vec<Block>, code: &str) {
    match blocks.last_mut() {
        Some(Block::Code(earlier)) => earlier.push_str(code),
        _ if code.trim().is_empty() => {}
        _ => blocks.push(Block::Code(code.into())),
    }
}

fn run_command(
    session: &Session,
    transcript: &Transcript,
    command: &dyn Fn() -> Result<()>,
    options: &Options,
    blocks: &mut Vec<Block>,
) -> Result<()> {
    transcript.messages.replace(Some(String::new()));
    let outcome = command();
    let (output, messages) = (transcript.output.take(), transcript.messages.take().unwrap_or_default());
    let (messages, warnings) = messages.split_at(messages.find("Warning message").unwrap_or(messages.len()));
    let kept = [("message", messages), ("warning", warnings)]
        .into_iter()
        .filter(|(kind, text)| options.is_on(kind) && !text.is_empty());
    blocks.extend(
        (!output.is_empty() && options.is_on("results") && !options.is("results", "hide"))
            .then_some(Block::Output(output)),
    );
    blocks.extend(kept.map(|(_, text)| Block::Message(text.into())));
    // A figure appears once, after the last command that drew on it.
    for Figure { number: serial, page, .. } in take_figures(&session.r) {
        if let Some(at) = blocks.iter().position(|block| matches!(block, Block::Figure(own, _) if *own == serial)) {
            for later in blocks.split_off(at).into_iter().skip(1) {
                if let Block::Code(code) = &later { push_code(blocks, code) } else { blocks.push(later) }
            }
        }
        blocks.push(Block::Figure(serial, page));
    }
    match outcome.as_ref().err().and_then(|error| error.fault()) {
        Some(fault) if options.is_on("error") => blocks.push(Block::Message(describe_error(fault, false))),
        _ => outcome?,
    }
    Ok(())
}

fn html(block: &Block, options: &Options) -> Option<String> {
    let verbatim = |class: &str, text: &str| format!("<pre class=\"{class}\">\n{}</pre>\n", escaped(text.trim_end()));
    Some(match block {
        Block::Code(code) if options.is_on("echo") => {
            format!("<pre class=\"code\">{}</pre>\n", highlighted(code.trim_matches('\n')))
        }
        Block::Output(text) if options.is("results", "asis") => markdown::html(&text.replace(AS_IS, "")),
        Block::Output(text) => {
            let pieces = text.split(AS_IS).enumerate().filter(|(_, piece)| !piece.trim().is_empty());
            pieces
                .map(|(at, piece)| if at % 2 == 1 { markdown::html(piece) } else { verbatim("output", piece) })
                .collect()
        }
        Block::Message(text) => verbatim("message", text),
        Block::Figure(_, page) if !options.is("fig.show", "hide") && !options.is("fig.keep", "none") => {
            let caption = escaped(options.get("fig.cap").and_then(Value::as_str).unwrap_or(""));
            let width = options
                .get("out.width")
                .and_then(Value::as_str)
                .filter(|width| width.chars().all(|c| c.is_ascii_alphanumeric() || "%.".contains(c)));
            let width = width.map_or_else(|| format!("{:.0}px", page.width * CSS_PIXELS_PER_INCH), String::from);
            let address = data_address("image/svg+xml", svg(page).as_bytes());
            format!(
                "<figure><img style=\"width: {width}\" alt=\"{caption}\" src=\"{address}\"><figcaption>{caption}</figcaption></figure>\n"
            )
        }
        _ => return None,
    })
}

fn highlighted(code: &str) -> String {
    let (mut html, mut end) = (String::new(), 0);
    for (token, span) in tokens(code) {
        if matches!(token, Token::Comment | Token::String | Token::Number | Token::Keyword) {
            let (class, range) = (format!("{token:?}").to_lowercase(), span.range());
            html += &format!(
                "{}<span class=\"{class}\">{}</span>",
                escaped(&code[end..range.start]),
                escaped(&code[range.clone()])
            );
            end = range.end;
        }
    }
    html + &escaped(&code[end..])
}

/// Prose with each `` `r code` `` replaced by its value.
pub fn with_inline_results(session: &Session, prose: &str) -> Result<String> {
    let (mut text, mut rest) = (String::new(), prose);
    while let Some((before, after)) = rest.split_once("`r ")
        && let Some((code, after)) = after.split_once('`')
    {
        let value = session.r.eval_text(code, &Env::global())?;
        let spelt = if value.is_numeric() && !value.is_object() {
            value.reals()?.iter().map(|&number| crate::format::number(number, session.r.digits())).collect()
        } else {
            session.r.call("as.character", args![value])?.strings().iter().map(ToString::to_string).collect::<Vec<_>>()
        };
        text.extend([before, &spelt.join(", ")]);
        rest = after;
    }
    Ok(text + rest)
}
