//! Connections. One that is open for reading holds all its contents, so that readers work on plain slices.

use std::borrow::Cow;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use encoding_rs::Encoding;

use super::compression::read_all;
use super::disk::{Pieces, open_for_writing, replace_file_in_pieces, write_pieces};
use super::encoding::{encode, into_text};
use super::{Archive, Compression, decompress, fetch, read_file};
use crate::value::{Env, Result, Symbol, Text, Value, bail};

/// What a connection leads to.
pub enum Target {
    /// The compression is for writing; reading knows each by its first bytes.
    File(PathBuf, Compression),
    Address(String, Duration),
    ZipMember(PathBuf, String),
    StandardInput,
    /// A text or raw connection. Lines that are written also go to the variable.
    Memory(Option<(Symbol, Env)>),
}

enum State {
    Closed,
    ReadingBytes {
        bytes: Vec<u8>,
        at: usize,
    },
    ReadingText {
        text: String,
        at: usize,
    },
    WritingFile(File),
    /// What will be compressed on closing, or stays in memory.
    Collecting {
        bytes: Vec<u8>,
        append: bool,
    },
}

pub struct Connection {
    pub description: String,
    pub class: &'static str,
    pub mode: String,
    pub encoding: Option<&'static Encoding>,
    /// Whether compression is undone for reading bytes, as it always is for text.
    pub unpacks: bool,
    target: Target,
    state: State,
}

fn unpack(bytes: &mut Vec<u8>) -> Result<()> {
    if let Cow::Owned(contents) = decompress(bytes)? {
        *bytes = contents;
    }
    Ok(())
}

impl Connection {
    pub fn new(description: &str, class: &'static str, target: Target) -> Connection {
        let (description, mode) = (description.to_string(), "r".to_string());
        let unpacks = matches!(target, Target::File(_, compression) if compression != Compression::None);
        Connection { description, class, mode, encoding: None, unpacks, target, state: State::Closed }
    }

    pub fn over_text(description: &str, text: String) -> Connection {
        let state = State::ReadingText { text, at: 0 };
        Connection { state, ..Connection::new(description, "textConnection", Target::Memory(None)) }
    }

    pub fn over_bytes(description: &str, bytes: Vec<u8>) -> Connection {
        let state = State::ReadingBytes { bytes, at: 0 };
        Connection { state, ..Connection::new(description, "rawConnection", Target::Memory(None)) }
    }

    pub fn is_open(&self) -> bool {
        !matches!(self.state, State::Closed)
    }

    pub fn is_writing(&self) -> bool {
        matches!(self.state, State::WritingFile(_) | State::Collecting { .. })
    }

    /// Opens it in a mode such as "r", "wb" or "a".
    pub fn open(&mut self, mode: &str) -> Result<()> {
        let append = mode.starts_with('a');
        self.state = match (mode.trim_end_matches(['t', 'b']), &self.target) {
            ("r", _) => State::ReadingBytes { bytes: self.contents()?, at: 0 },
            ("w" | "a" | "w+" | "a+", Target::File(path, Compression::None)) => {
                State::WritingFile(open_for_writing(path, append)?)
            }
            ("w" | "a", Target::File(path, _)) => {
                open_for_writing(path, true)?;
                State::Collecting { bytes: Vec::new(), append }
            }
            ("w" | "a", Target::Memory(_)) => State::Collecting { bytes: Vec::new(), append },
            _ => bail!("cannot open the connection to '{}' in mode '{mode}'", self.description),
        };
        self.mode = mode.to_string();
        self.publish(false);
        Ok(())
    }

    fn contents(&self) -> Result<Vec<u8>> {
        match &self.target {
            Target::File(path, _) => read_file(path),
            Target::Address(address, timeout) => fetch(address, *timeout),
            Target::ZipMember(path, name) => Archive::open(path)?.read(name),
            Target::StandardInput => read_all(&mut std::io::stdin().lock(), 0),
            Target::Memory(_) => Ok(Vec::new()),
        }
    }

    pub fn close(&mut self) -> Result<()> {
        self.publish(true);
        match (std::mem::replace(&mut self.state, State::Closed), &self.target) {
            (State::Collecting { bytes, append }, Target::File(..)) => {
                self.write_whole(&mut std::iter::once(Ok(bytes[..].into())), append)
            }
            _ => Ok(()),
        }
    }

    /// Runs `work` with the connection open for reading; one that was closed is closed again after.
    fn while_readable<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.is_open() {
            return work(self);
        }
        self.open("r")?;
        let outcome = work(self);
        self.state = State::Closed;
        outcome
    }

    /// Hands the unread text to `read`, which gives its result and how much it used.
    pub fn read_text<T>(&mut self, read: impl FnOnce(&str) -> Result<(T, usize)>) -> Result<T> {
        self.while_readable(|this| {
            if let State::ReadingBytes { bytes, at } = &mut this.state {
                bytes.drain(..*at);
                *at = 0;
                unpack(bytes)?;
                this.state = State::ReadingText { text: into_text(std::mem::take(bytes), this.encoding)?, at: 0 };
            }
            let State::ReadingText { text, at } = &mut this.state else { bail!("cannot read from connection") };
            let (result, used) = read(&text[*at..])?;
            *at += used;
            Ok(result)
        })
    }

    /// As [`Connection::read_text`], for bytes.
    pub fn read_bytes<T>(&mut self, read: impl FnOnce(&[u8]) -> Result<(T, usize)>) -> Result<T> {
        self.while_readable(|this| {
            let State::ReadingBytes { bytes, at } = &mut this.state else {
                bail!("can only read from a binary connection")
            };
            if this.unpacks && *at == 0 {
                unpack(bytes)?;
            }
            let (result, used) = read(&bytes[*at..])?;
            *at += used;
            Ok(result)
        })
    }

    /// `append` matters only if the connection is closed.
    pub fn write_text(&mut self, text: &str, append: bool) -> Result<()> {
        self.write_bytes(&encode(text, self.encoding)?, append)
    }

    /// As [`Connection::write_text`], for more text than is worth holding at once.
    pub fn write_texts(&mut self, texts: &mut dyn Iterator<Item = Result<String>>, append: bool) -> Result<()> {
        let encoding = self.encoding;
        let encoded = |text: String| match encoding {
            None => Ok(text.into_bytes().into()),
            Some(_) => Ok(encode(&text, encoding)?.into_owned().into()),
        };
        self.write(&mut texts.map(|text| text.and_then(encoded)), append)
    }

    pub fn write_bytes(&mut self, bytes: &[u8], append: bool) -> Result<()> {
        self.write(&mut std::iter::once(Ok(bytes.into())), append)
    }

    fn write(&mut self, pieces: Pieces, append: bool) -> Result<()> {
        match &mut self.state {
            State::Closed => return self.write_whole(pieces, append),
            State::WritingFile(file) => write_pieces(file, self.description.as_ref(), pieces)?,
            State::Collecting { bytes, .. } => bytes.extend_from_slice(&joined(pieces)?),
            _ => bail!("cannot write to this connection"),
        }
        self.publish(false);
        Ok(())
    }

    fn write_whole(&self, pieces: Pieces, append: bool) -> Result<()> {
        let Target::File(path, compression) = &self.target else { bail!("cannot write to this connection") };
        let store = |pieces: Pieces| match append {
            true => write_pieces(&mut open_for_writing(path, true)?, path, pieces),
            false => replace_file_in_pieces(path, pieces),
        };
        match compression {
            Compression::None => store(pieces),
            _ => store(&mut std::iter::once(Ok(Cow::Borrowed(&compression.compress(&joined(pieces)?)?[..])))),
        }
    }

    /// What has been written to a text or raw connection.
    pub fn collected(&self) -> Result<&[u8]> {
        match &self.state {
            State::Collecting { bytes, .. } => Ok(bytes),
            _ => bail!("'con' is not an output connection in memory"),
        }
    }

    /// The lines written to a text connection, with or without a last one that has no end yet.
    pub fn collected_lines(&self, unfinished: bool) -> Result {
        let text = String::from_utf8_lossy(self.collected()?);
        let lines =
            text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n').or(unfinished.then_some(line)));
        Ok(lines.map(Text::from).collect::<Value>())
    }

    fn publish(&self, unfinished: bool) {
        if let Target::Memory(Some((name, env))) = &self.target
            && let Ok(lines) = self.collected_lines(unfinished)
        {
            env.set(*name, lines);
        }
    }
}

fn joined<'a>(pieces: Pieces<'_, 'a>) -> Result<Cow<'a, [u8]>> {
    let mut whole = pieces.next().transpose()?.unwrap_or_default();
    for piece in pieces {
        whole.to_mut().extend_from_slice(&piece?);
    }
    Ok(whole)
}
