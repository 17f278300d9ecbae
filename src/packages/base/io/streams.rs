//! What a `file` or `con` argument stands for: the console, an open connection, a path or an address.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use super::ScriptInput;
use crate::eval::prelude::*;
use crate::files::{Compression, Connection, Target, encoding_named, expand_home, is_address};

pub type Shared = Rc<RefCell<Connection>>;

/// The connections that have not been closed, by number. Numbers are not reused, so a stale one finds nothing.
#[derive(Default)]
pub struct Connections {
    pub by_number: RefCell<BTreeMap<i32, Shared>>,
    made: Cell<i32>,
}

pub const STDIN: i32 = 0;
pub const STDOUT: i32 = 1;
pub const STDERR: i32 = 2;

pub fn register(r: &Interp, connection: Connection) -> Value {
    let connections = r.state::<Connections>();
    if connections.made.replace(connections.made.get() + 1) == 0 {
        r.at_exit(close_all);
    }
    let (number, class) = (STDERR + connections.made.get(), connection.class);
    connections.by_number.borrow_mut().insert(number, Rc::new(connection.into()));
    Value::from(number).with_class([class, "connection"])
}

/// Closes every connection, and gives the first failure.
pub fn close_all(r: &Interp) -> Result<()> {
    let connections = r.state::<Connections>().by_number.take();
    let outcomes: Vec<_> = connections.values().map(|connection| connection.borrow_mut().close()).collect();
    outcomes.into_iter().collect()
}

/// R's `options(timeout)`.
pub fn timeout(r: &Interp) -> Duration {
    Duration::from_secs_f64(r.option("timeout").as_real().filter(|&seconds| seconds > 0.0).map_or(60.0, |s| s.min(1e9)))
}

/// A closed connection to a path or an address.
pub fn connection_to(r: &Interp, name: &str, class: &'static str, compression: Compression) -> Connection {
    let target = match name {
        _ if is_address(name) => Target::Address(name.to_string(), timeout(r)),
        "stdin" => Target::StandardInput,
        _ => Target::File(expand_home(name), compression),
    };
    Connection::new(name, class, target)
}

pub enum Stream {
    /// One of [`STDIN`], [`STDOUT`] and [`STDERR`]; an empty name is the first two.
    Console(i32),
    Other(Shared),
}

impl From<Connection> for Stream {
    fn from(connection: Connection) -> Stream {
        Stream::Other(Rc::new(connection.into()))
    }
}

impl Stream {
    pub fn of(r: &Interp, file: &Value) -> Result<Stream> {
        Stream::compressed(r, file, Compression::None)
    }

    /// `compression` applies to what is written to a path.
    pub fn compressed(r: &Interp, file: &Value, compression: Compression) -> Result<Stream> {
        match (file.as_str(), file.as_real()) {
            (Some(_), _) if file.len() > 1 => bail!("invalid 'description' argument: give one file name"),
            (Some(""), _) => Ok(Stream::Console(STDOUT)),
            (Some(name), _) => Ok(connection_to(r, name, "file", compression).into()),
            (_, Some(number)) if file.inherits("connection") => match number as i32 {
                number @ STDIN..=STDERR => Ok(Stream::Console(number)),
                number => match r.state::<Connections>().by_number.borrow().get(&number) {
                    Some(connection) => Ok(Stream::Other(connection.clone())),
                    None => bail!("invalid connection"),
                },
            },
            _ => bail!("'file' must be a character string or connection"),
        }
    }

    /// The `file` of a reader or writer in its `fileEncoding`.
    pub fn encoded(r: &Interp, args: &Args) -> Result<Stream> {
        let stream = Stream::of(r, args.value("file")?)?;
        if let Stream::Other(connection) = &stream
            && args.value("file")?.is_text()
        {
            connection.borrow_mut().encoding = encoding_named(args.text("fileEncoding")?)?;
        }
        Ok(stream)
    }

    /// The `text` of a reader, or else its `file`.
    pub fn input(r: &Interp, args: &Args) -> Result<Stream> {
        match args.given("text") {
            Some(text) if !args.has("file") => Ok(Connection::over_text("text", joined_lines(&text.texts()?)).into()),
            _ => Stream::encoded(r, args),
        }
    }

    /// The connection to read from. From the console come as many lines as `wants_more` asks for.
    pub fn readable(self, r: &Interp, mut wants_more: impl FnMut(&str) -> bool) -> Shared {
        if let Stream::Other(connection) = self {
            return connection;
        }
        let (mut text, script) = (String::new(), r.state::<ScriptInput>());
        while let Some(line) = script.next_line().or_else(|| r.host().read_line("")) {
            text.extend([&line, "\n"]);
            if !wants_more(&line) {
                break;
            }
        }
        Rc::new(Connection::over_text("stdin", text).into())
    }

    pub fn binary(self) -> Result<Shared> {
        match self {
            Stream::Other(connection) => Ok(connection),
            Stream::Console(_) => bail!("'file' must be a non-empty string or a binary connection"),
        }
    }

    pub fn write(&self, r: &Interp, text: &str, append: bool) -> Result<()> {
        match self {
            Stream::Other(connection) => connection.borrow_mut().write_text(text, append)?,
            Stream::Console(STDIN) => bail!("cannot write to this connection"),
            Stream::Console(STDERR) => r.write_error(text),
            Stream::Console(_) => r.write(text),
        }
        Ok(())
    }
}

/// For [`Stream::readable`]: typing ends with a blank line, or after so many lines.
pub fn until_blank(mut lines: usize) -> impl FnMut(&str) -> bool {
    move |line| {
        lines = lines.saturating_sub(1);
        lines > 0 && !line.trim().is_empty()
    }
}

pub fn joined_lines(lines: &[Text]) -> String {
    lines.iter().flat_map(|line| [line.as_str(), "\n"]).collect()
}

/// Writes to `""`, a path or a connection. `append` matters only for a path.
pub fn write_text(r: &Interp, file: &Value, text: &str, append: bool) -> Result<()> {
    if file.as_str() == Some("") {
        r.write(text);
        return Ok(());
    }
    Stream::of(r, file)?.write(r, text, append)
}

/// All the text of a path, an address or a connection.
pub fn read_text(r: &Interp, file: &Value) -> Result<String> {
    Stream::of(r, file)?.readable(r, |_| true).borrow_mut().read_text(|text| Ok((text.to_string(), text.len())))
}

/// Hands all the bytes of a path, an address or a connection to `read`.
pub fn read_bytes<T>(r: &Interp, file: &Value, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    Stream::of(r, file)?.binary()?.borrow_mut().read_bytes(|bytes| Ok((read(bytes)?, bytes.len())))
}
