//! Making, opening and closing connections.

use super::streams::{
    Connections, STDERR, STDIN, STDOUT, Shared, Stream, close_all, connection_to, joined_lines, register,
};
use crate::eval::prelude::*;
use crate::files::{Compression, Connection, Target, encoding_named, expand_home, is_address};

const TERMINALS: [&str; 3] = ["stdin", "stdout", "stderr"];

fn terminal(number: i32) -> Result {
    Ok(Value::from(number).with_class(["terminal", "connection"]))
}

declare!(
    builtin("stdin", "", |_, _| terminal(STDIN)).help("The connection to the console's input.", "class(stdin())"),
    builtin("stdout", "", |_, _| terminal(STDOUT))
        .help("The connection to standard output.", "writeLines(\"a\", stdout())"),
    builtin("stderr", "", |_, _| terminal(STDERR)).help("The connection to standard error.", "class(stderr())"),
    builtin("file", "description = \"\", open = \"\", blocking = TRUE, encoding = \"\", raw = FALSE, method", to_file)
        .also("url")
        .help(
            "A connection to a file or a web address.",
            "con <- file(tempfile(), \"w\"); cat(1, file = con); close(con)"
        ),
    builtin("gzfile", "description, open = \"\", encoding = \"\", compression = 6", to_file)
        .also("bzfile xzfile")
        .lacks("compression")
        .help("A connection to a compressed file.", "con <- gzfile(tempfile(), \"w\"); cat(1, file = con); close(con)"),
    builtin("gzcon", "con, level = 6, allowNonCompressed = TRUE, text = FALSE", decompressing)
        .help("Makes a connection undo the compression of what it reads.", "close(gzcon(file(tempfile())))"),
    builtin("unz", "description, filename, open = \"\", encoding = \"\"", |r, args| {
        let (archive, member) = (args.text("description")?, args.text("filename")?);
        let target = Target::ZipMember(expand_home(archive), member.to_string());
        start(r, args, Connection::new(&format!("{archive}:{member}"), "unz", target))
    })
    .help("A connection to one file in a zip archive.", "close(unz(\"data.zip\", \"trial.csv\"))"),
);
fn to_file(r: &Interp, args: &mut Args) -> Result {
    let name = args.text("description")?;
    let compression = match args.name() {
        "gzfile" => Compression::Gzip,
        "bzfile" => Compression::Bzip2,
        "xzfile" => Compression::Xz,
        _ => Compression::None,
    };
    if name.is_empty() {
        bail!("a connection needs a file name; tempfile() gives one for a scratch file");
    } else if args.name() == "url" && !is_address(name) {
        bail!("URL scheme unsupported by this method");
    }
    start(r, args, connection_to(r, name, args.name(), compression))
}

fn start(r: &Interp, args: &Args, mut connection: Connection) -> Result {
    connection.encoding = encoding_named(args.text("encoding")?)?;
    if !args.text("open")?.is_empty() {
        connection.open(args.text("open")?)?;
    }
    Ok(register(r, connection))
}

fn decompressing(r: &Interp, args: &mut Args) -> Result {
    let connection = own_connection(r, args)?;
    if connection.borrow().is_writing() {
        bail!("gzcon() cannot write in yhat: use gzfile()");
    }
    connection.borrow_mut().unpacks = true;
    args.take("con")
}

fn stream(r: &Interp, con: &Value) -> Result<Stream> {
    if !con.inherits("connection") {
        bail!("'con' is not a connection");
    }
    Stream::of(r, con)
}

fn own_connection(r: &Interp, args: &Args) -> Result<Shared> {
    match stream(r, args.value("con")?)? {
        Stream::Other(connection) => Ok(connection),
        Stream::Console(_) => bail!("cannot {} standard connections", args.name()),
    }
}

declare!(
    builtin("textConnection", "object, open = \"r\", local = FALSE, name, encoding", text_connection).help(
        "A connection that reads strings as lines, or writes lines to a variable.",
        "read.table(textConnection(c(\"1 a\", \"2 b\")))"
    ),
    builtin("textConnectionValue", "con", |r, args| own_connection(r, args)?.borrow().collected_lines(false)).help(
        "The lines written to a text connection.",
        "con <- textConnection(NULL, \"w\"); writeLines(\"a\", con); textConnectionValue(con)"
    ),
    builtin("rawConnection", "object, open = \"r\"", raw_connection)
        .help("A connection that reads or collects bytes.", "readLines(rawConnection(as.raw(c(97, 10))))"),
    builtin("rawConnectionValue", "con", |r, args| {
        Ok(Data::Raw(own_connection(r, args)?.borrow().collected()?.to_vec()).into())
    })
    .help(
        "The bytes written to a raw connection.",
        "con <- rawConnection(raw(0), \"w\"); writeBin(1L, con); rawConnectionValue(con)"
    ),
);
fn text_connection(r: &Interp, args: &mut Args) -> Result {
    let (object, mode) = (args.value("object")?, args.text("open")?);
    if !object.is_text() && !object.is_null() {
        bail!("invalid 'text' argument");
    } else if !mode.starts_with(['w', 'a']) {
        return Ok(register(r, Connection::over_text(&args.label("object"), joined_lines(object.strings()))));
    }
    let env = if args.flag("local")? { args.caller().clone() } else { Env::global() };
    let variable = object.as_str().and_then(Symbol::tag);
    let earlier = variable.and_then(|name| env.get(name)).filter(|_| mode.starts_with('a')).unwrap_or_default();
    let target = Target::Memory(variable.map(|name| (name, env)));
    let mut connection = Connection::new(object.as_str().unwrap_or("NULL"), "textConnection", target);
    connection.open(mode)?;
    connection.write_text(&joined_lines(earlier.strings()), true)?;
    Ok(register(r, connection))
}

fn raw_connection(r: &Interp, args: &mut Args) -> Result {
    let (View::Raw(bytes), mode) = (args.value("object")?.view(), args.text("open")?) else {
        bail!("invalid 'raw' argument")
    };
    let mut connection = Connection::over_bytes(&args.label("object"), bytes.to_vec());
    if !mode.starts_with('r') {
        connection.open(mode)?;
        connection.write_bytes(if mode.starts_with('a') { bytes } else { &[] }, true)?;
    }
    Ok(register(r, connection))
}

declare!(
    builtin("open", "con, open = \"r\", blocking = TRUE, ...", |r, args| {
        let connection = own_connection(r, args)?;
        if connection.borrow().is_open() {
            warn("connection is already open");
        } else {
            connection.borrow_mut().open(args.text("open")?)?;
        }
        Ok(Value::Null)
    })
    .generic()
    .invisible()
    .help("Opens a connection.", "con <- file(tempfile()); open(con, \"w\"); close(con)"),
    builtin("close", "con, ...", |r, args| {
        let connection = own_connection(r, args)?;
        if super::sink::is_sink(r, &connection) {
            bail!("cannot close 'output' sink connection");
        }
        r.state::<Connections>().by_number.borrow_mut().retain(|_, other| !Shared::ptr_eq(other, &connection));
        connection.borrow_mut().close().map(|()| Value::Null)
    })
    .generic()
    .invisible()
    .help("Closes a connection, and finishes what was written to it.", "close(file(tempfile(), \"w\"))"),
    builtin("closeAllConnections", "", |r, _| {
        super::sink::end_all(r)?;
        close_all(r).map(|()| Value::Null)
    })
    .invisible()
    .help("Ends every sink and closes every connection.", "closeAllConnections()"),
    builtin("isOpen", "con, rw = \"\"", is_open).help("Whether a connection is open.", "isOpen(stdout())"),
    builtin("flush", "con", |r, args| {
        stream(r, args.value("con")?)?;
        r.host().flush();
        Ok(Value::Null)
    })
    .invisible()
    .help("Shows what has been printed so far; files are never held back.", "flush(stdout())"),
    builtin("flush.console", "", |r, _| {
        r.host().flush();
        Ok(Value::Null)
    })
    .invisible()
    .help("Shows what has been printed so far.", "flush.console()"),
    builtin("summary.connection", "object, ...", |r, args| Ok(describe(r, args.value("object")?)?.build())),
    builtin("print.connection", "x, ...", print_connection).invisible(),
);
fn is_open(r: &Interp, args: &mut Args) -> Result {
    let (is_open, writes) = match stream(r, args.value("con")?)? {
        Stream::Console(number) => (true, number != STDIN),
        Stream::Other(connection) => (connection.borrow().is_open(), connection.borrow().is_writing()),
    };
    let asked = args.text("rw")?;
    Ok((is_open && (asked.is_empty() || asked.starts_with('w') == writes)).into())
}

fn describe(r: &Interp, con: &Value) -> Result<Record> {
    let (description, class, mode, is_open) = match stream(r, con)? {
        Stream::Console(number) => {
            (TERMINALS[number as usize].to_string(), "terminal", if number == STDIN { "r" } else { "w" }.into(), true)
        }
        Stream::Other(connection) => {
            let connection = connection.borrow();
            (connection.description.clone(), connection.class, connection.mode.clone(), connection.is_open())
        }
    };
    let can = |reads: bool| if !is_open || mode.starts_with('r') == reads { "yes" } else { "no" };
    Ok(Record::new()
        .with("description", description)
        .with("class", class)
        .with("mode", &mode)
        .with("text", if mode.ends_with('b') { "binary" } else { "text" })
        .with("opened", if is_open { "opened" } else { "closed" })
        .with("can read", can(true))
        .with("can write", can(false)))
}

fn print_connection(r: &Interp, args: &mut Args) -> Result {
    let about = describe(r, args.value("x")?)?.build();
    let facts: Value = about.items().iter().filter_map(Value::as_str).collect();
    r.write("A connection with");
    r.call("print", args![Value::matrix(facts, about.len(), 1).with_dimnames(about.names_value().cloned(), "")])?;
    args.take("x")
}
