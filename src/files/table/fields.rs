//! Text to fields: separators, quotes, comments and line ends.

use std::borrow::Cow;

use crate::value::Error;

/// How a file marks its fields. All of these are ASCII.
#[derive(Clone)]
pub struct Dialect {
    /// `None` for any run of spaces and tabs.
    pub separator: Option<u8>,
    pub quotes: Vec<u8>,
    pub comment: Option<u8>,
    pub strip_white: bool,
}

pub struct Field<'a> {
    pub text: Cow<'a, str>,
    pub quoted: bool,
    pub ends_row: bool,
}

/// What is wrong with a file, and at which byte.
pub struct Flaw {
    pub at: usize,
    pub kind: FlawKind,
}

pub enum FlawKind {
    OpenQuote(u8),
    /// A number such as `1.234`.
    Ambiguous(String),
    TooManyFields {
        found: usize,
        expected: usize,
    },
    TooFewFields {
        found: usize,
        expected: usize,
    },
}

impl Flaw {
    pub fn into_error(self, text: &str) -> Error {
        let before = &text[..self.at];
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let (message, hint) = match self.kind {
            FlawKind::OpenQuote(quote) => (
                format!("line {line} opens a quote ({}) that is not closed", char::from(quote)),
                "close it, or give quote = \"\" if quotes are plain text in this file".to_string(),
            ),
            FlawKind::Ambiguous(number) => (
                format!("line {line} has {number}, whose point may be a decimal point or may mark thousands"),
                "the file has semicolons between fields: give dec = \".\" or dec = \",\"".to_string(),
            ),
            FlawKind::TooManyFields { found, expected } => (
                format!("line {line} has {found} fields, but the table has {expected} columns"),
                "a value that contains the separator needs quotes; flush = TRUE drops extra fields".to_string(),
            ),
            FlawKind::TooFewFields { found, expected } => (
                format!("line {line} did not have {expected} elements"),
                format!("it has {found}: check 'sep', 'skip' and 'comment.char', or pad short rows with fill = TRUE"),
            ),
        };
        Error::new(message).with_hint(hint)
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Where the line that holds byte `at` ends, past its LF, CRLF or CR.
pub(super) fn next_line(bytes: &[u8], at: usize) -> usize {
    match memchr::memchr2(b'\n', b'\r', &bytes[at..]) {
        Some(offset) if bytes[at + offset..].starts_with(b"\r\n") => at + offset + 2,
        Some(offset) => at + offset + 1,
        None => bytes.len(),
    }
}

/// Where the text goes on after `count` lines.
pub fn skip_lines(text: &str, count: usize) -> usize {
    let starts = std::iter::successors(Some(0), |&at| (at < text.len()).then(|| next_line(text.as_bytes(), at)));
    starts.take(count.saturating_add(1)).last().unwrap_or(0)
}

/// A cursor over the fields of a text.
pub struct Fields<'a> {
    text: &'a str,
    pub at: usize,
    dialect: &'a Dialect,
    /// The bytes that end an unquoted field.
    delimiters: [bool; 256],
}

impl<'a> Fields<'a> {
    pub fn new(text: &'a str, at: usize, dialect: &'a Dialect) -> Self {
        let mut delimiters = [false; 256];
        let separators = dialect.separator.map_or([b' ', b'\t'], |separator| [separator; 2]);
        for byte in separators.into_iter().chain(*b"\n\r").chain(dialect.comment) {
            delimiters[usize::from(byte)] = true;
        }
        Fields { text, at, dialect, delimiters }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline]
    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    #[inline]
    fn is_delimiter(&self, at: usize) -> bool {
        self.byte(at).is_none_or(|byte| self.delimiters[usize::from(byte)])
    }

    #[inline]
    fn is_line_end(&self, at: usize) -> bool {
        self.byte(at).is_none_or(|byte| matches!(byte, b'\n' | b'\r') || Some(byte) == self.dialect.comment)
    }

    /// The first byte from `at` on that is not padding.
    #[inline]
    fn past_blanks(&self, mut at: usize) -> usize {
        while self.byte(at).is_some_and(|byte| is_blank(byte) && Some(byte) != self.dialect.separator) {
            at += 1;
        }
        at
    }

    fn leave_line(&mut self, from: usize) {
        self.at = next_line(self.text.as_bytes(), from);
    }

    /// At the start of a line: passes it if it is blank or a comment, or `and_separators` has nothing but those or the
    /// fence of a table pasted from Markdown.
    #[inline]
    pub fn skip_empty_line(&mut self, and_separators: bool) -> bool {
        let mut at = self.past_blanks(self.at);
        while and_separators && !self.is_line_end(at) && self.is_delimiter(at) {
            at = self.past_blanks(at + 1);
        }
        if and_separators
            && let Some(language) = self.text.as_bytes().get(at..).and_then(|rest| rest.strip_prefix(b"```"))
        {
            at += 3 + language.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        }
        let empty = !self.is_done() && self.is_line_end(at);
        if empty {
            self.leave_line(at);
        }
        empty
    }

    /// Passes the next `len` bytes if they are a whole field, and tells whether the row ends with it.
    #[inline]
    pub(super) fn accept(&mut self, len: usize) -> Option<bool> {
        self.is_delimiter(self.at + len).then(|| self.pass_delimiter(self.at + len))
    }

    #[inline]
    fn pass_delimiter(&mut self, at: usize) -> bool {
        let at = if self.dialect.separator.is_none() { self.past_blanks(at) } else { at };
        let ends_row = self.is_line_end(at);
        if ends_row {
            self.leave_line(at);
        } else {
            self.at = at + usize::from(self.dialect.separator.is_some());
        }
        ends_row
    }

    /// The next field. A quote counts only at its start, so an inch mark or an apostrophe swallows no rows.
    #[inline]
    pub fn field(&mut self) -> Result<Field<'a>, Flaw> {
        let first = self.past_blanks(self.at);
        let strips = self.dialect.strip_white || self.dialect.separator.is_none();
        let start = if strips { first } else { self.at };
        if self.byte(first).is_some_and(|byte| self.dialect.quotes.contains(&byte)) {
            return self.quoted_field(start, first, strips);
        }
        let mut end = first;
        while !self.is_delimiter(end) {
            end += 1;
        }
        let text = &self.text[start..end];
        let text = if strips { text.trim_end_matches([' ', '\t']) } else { text };
        Ok(Field { text: text.into(), quoted: false, ends_row: self.pass_delimiter(end) })
    }

    pub fn row(&mut self) -> Result<Vec<Cow<'a, str>>, Flaw> {
        let mut row = Vec::new();
        loop {
            let field = self.field()?;
            row.push(field.text);
            if field.ends_row {
                return Ok(row);
            }
        }
    }

    fn can_close(&self, after: usize) -> bool {
        self.is_delimiter(after) || self.is_delimiter(self.past_blanks(after))
    }

    fn quoted_field(&mut self, start: usize, opening: usize, strips: bool) -> Result<Field<'a>, Flaw> {
        let bytes = self.text.as_bytes();
        let quote = bytes[opening];
        if let Some(len) = memchr::memchr2(quote, b'\r', &bytes[opening + 1..])
            && let closing = opening + 1 + len
            && (start, bytes[closing]) == (opening, quote)
            && bytes[closing - 1] != b'\\'
            && let Some(ends_row) = self.accept(closing + 1 - self.at)
        {
            return Ok(Field { text: self.text[opening + 1..closing].into(), quoted: true, ends_row });
        }
        let (mut text, mut at) = (self.text[start..opening].to_string(), opening);
        while self.byte(at) == Some(quote) {
            let closed = self.unquote(at, &mut text).ok_or(Flaw { at, kind: FlawKind::OpenQuote(quote) })?;
            at = (closed..).find(|&at| self.is_delimiter(at) || bytes[at] == quote).unwrap_or(closed);
            let outside = &self.text[closed..at];
            text.push_str(if strips && self.is_delimiter(at) { outside.trim_end() } else { outside });
        }
        Ok(Field { text: text.into(), quoted: true, ends_row: self.pass_delimiter(at) })
    }

    /// Appends what the quote at `opening` encloses, and gives the position after its partner. A quote within is
    /// doubled or, as `write.table` has it, follows a backslash.
    fn unquote(&self, opening: usize, text: &mut String) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let (quote, mut at, mut spans_lines) = (bytes[opening], opening + 1, false);
        loop {
            let found = at + memchr::memchr(quote, &bytes[at..])?;
            let piece = &self.text[at..found];
            spans_lines |= piece.contains(['\n', '\r']);
            text.push_str(&piece.replace("\r\n", "\n").replace('\r', "\n"));
            let run = bytes[found..].iter().take_while(|&&byte| byte == quote).count();
            let (closes, could_close) = (run % 2 == 1, self.can_close(found + run));
            if piece.ends_with('\\') && (closes != could_close || self.is_escaped_within_words(found + run)) {
                text.pop();
                text.push(quote.into());
                at = found + 1;
                continue;
            }
            text.extend(std::iter::repeat_n(char::from(quote), run / 2));
            at = found + run;
            if closes {
                // A partner in the midst of a field on another line is the opening quote of something else.
                return (could_close || !spans_lines).then_some(at);
            }
        }
    }

    /// Whether the `\"` before `after` is followed by more words of its string, where spaces also separate fields.
    fn is_escaped_within_words(&self, after: usize) -> bool {
        let bytes = self.text.as_bytes();
        let line = &bytes[after..next_line(bytes, after)];
        let unescaped = line.windows(2).filter(|pair| pair[0] != b'\\' && pair[1] == bytes[after - 1]);
        bytes[after - 2] == b'\\' && unescaped.count() % 2 == 1
    }
}
