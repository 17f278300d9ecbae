//! Numbers and strings in the three spellings of the format. Every length is checked against the bytes that are
//! left, so a damaged file cannot ask for much more memory than its own size.

use crate::value::{Error, NA_INTEGER, NA_REAL, Result, check_length};

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    BigEndian,
    LittleEndian,
    Ascii,
}

pub struct Input<'a> {
    rest: &'a [u8],
    spelling: Spelling,
}

pub fn damaged(detail: &str) -> Error {
    Error::new(format!("the saved data are damaged or cut short: {detail}"))
}

impl<'a> Input<'a> {
    /// Reads the header, up to the first item.
    pub fn new(bytes: &'a [u8]) -> Result<Input<'a>> {
        let (spelling, rest) = match bytes {
            [b'X', b'\n', rest @ ..] => (Spelling::BigEndian, rest),
            [b'B', b'\n', rest @ ..] => (Spelling::LittleEndian, rest),
            [b'A', b'\n' | b'\r', rest @ ..] => (Spelling::Ascii, rest),
            [b'R', b'D', ..] => {
                return Err(Error::new("unknown input format").with_hint("this is a workspace: use load()".to_string()));
            }
            _ => return Err(Error::new("unknown input format")),
        };
        let mut input = Input { rest, spelling };
        let (version, _writer, _oldest_reader) = (input.integer()?, input.integer()?, input.integer()?);
        match version {
            2 => {}
            3 => {
                let encoding_name = input.length()?;
                input.string(encoding_name)?;
            }
            _ => return Err(Error::new(format!("cannot read workspace version {version}: only 2 and 3 are known"))),
        }
        Ok(input)
    }

    pub fn unread(&self) -> usize {
        self.rest.len()
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| damaged("they end too soon"))
    }

    fn word(&mut self) -> Result<&'a str> {
        self.rest = self.rest.trim_ascii_start();
        let len = self.rest.iter().position(u8::is_ascii_whitespace).unwrap_or(self.rest.len());
        std::str::from_utf8(self.take(len)?).map_err(|_| damaged("a number is misspelt"))
    }

    /// `count` numbers of `N` bytes each.
    fn binary<T, const N: usize>(&mut self, count: usize, decode: impl Fn([u8; N]) -> T) -> Result<Vec<T>> {
        let bytes = self.take(count.saturating_mul(N))?;
        check_length::<T>(count as f64)?;
        Ok(bytes.as_chunks().0.iter().map(|&number| decode(number)).collect())
    }

    pub fn integer(&mut self) -> Result<i32> {
        if self.spelling == Spelling::Ascii {
            let word = self.word()?;
            return if word == "NA" {
                Ok(NA_INTEGER)
            } else {
                word.parse().map_err(|_| damaged("a number is misspelt"))
            };
        }
        let bytes = std::array::from_fn({
            let bytes = self.take(4)?;
            |at| bytes[at]
        });
        Ok(if self.spelling == Spelling::BigEndian { i32::from_be_bytes(bytes) } else { i32::from_le_bytes(bytes) })
    }

    /// The number of elements that follow.
    pub fn length(&mut self) -> Result<usize> {
        let len = match self.integer()? {
            -1 => (i64::from(self.integer()?) << 32) | i64::from(self.integer()? as u32),
            len => len.into(),
        };
        self.plausible(len)
    }

    pub fn plausible(&self, len: i64) -> Result<usize> {
        let fitting = usize::try_from(len).ok().filter(|&len| len <= self.rest.len());
        fitting.ok_or_else(|| damaged(&format!("they claim a length of {len}, which they cannot hold")))
    }

    pub fn integers(&mut self, count: usize) -> Result<Vec<i32>> {
        match self.spelling {
            Spelling::BigEndian => self.binary(count, i32::from_be_bytes),
            Spelling::LittleEndian => self.binary(count, i32::from_le_bytes),
            Spelling::Ascii => (0..count).map(|_| self.integer()).collect(),
        }
    }

    pub fn reals(&mut self, count: usize) -> Result<Vec<f64>> {
        let parse = |word: &str| if word == "NA" { Some(NA_REAL) } else { word.parse().ok() };
        match self.spelling {
            Spelling::BigEndian => self.binary(count, f64::from_be_bytes),
            Spelling::LittleEndian => self.binary(count, f64::from_le_bytes),
            Spelling::Ascii => {
                (0..count).map(|_| parse(self.word()?).ok_or_else(|| damaged("a number is misspelt"))).collect()
            }
        }
    }

    pub fn raw(&mut self, count: usize) -> Result<Vec<u8>> {
        if self.spelling != Spelling::Ascii {
            return self.binary(count, |[byte]| byte);
        }
        (0..count).map(|_| u8::from_str_radix(self.word()?, 16).map_err(|_| damaged("a byte is misspelt"))).collect()
    }

    pub fn string(&mut self, len: usize) -> Result<std::borrow::Cow<'a, [u8]>> {
        if self.spelling != Spelling::Ascii || len == 0 {
            return Ok(self.take(len)?.into());
        }
        self.rest = self.rest.trim_ascii_start();
        (0..len).map(|_| self.escaped_byte()).collect()
    }

    fn escaped_byte(&mut self) -> Result<u8> {
        let first = self.take(1)?[0];
        if first != b'\\' {
            return Ok(first);
        }
        let second = self.take(1)?[0];
        Ok(match b"abtnvfr".iter().position(|&letter| letter == second) {
            Some(offset) => 7 + offset as u8,
            None if second.is_ascii_digit() => {
                self.take(2)?.iter().fold(second & 7, |byte, digit| (byte << 3) | (digit & 7))
            }
            None => second,
        })
    }
}
