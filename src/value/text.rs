//! One element of a character vector.

use std::fmt;
use std::hash::{Hash, Hasher};

use smol_str::SmolStr;

/// A string or `NA`. Up to 23 bytes are held inline, so most names and labels allocate nothing.
///
/// It dereferences to `str`, where `NA` reads as "NA": use [`Text::get`] to tell them apart.
#[derive(Clone)]
pub struct Text(SmolStr);

/// `NA` is the one string that points here. A tag of its own would make every copy of a `Text` a slow, unaligned one.
static NA_SPELLING: [u8; 2] = *b"NA";

impl Text {
    pub const NA: Text = match str::from_utf8(&NA_SPELLING) {
        Ok(spelling) => Text(SmolStr::new_static(spelling)),
        Err(_) => unreachable!(),
    };
    pub const EMPTY: Text = Text(SmolStr::new_static(""));

    #[inline]
    pub fn is_na(&self) -> bool {
        self.get().is_none()
    }

    #[inline]
    pub fn get(&self) -> Option<&str> {
        Some(self.as_str()).filter(|text| text.as_ptr() != NA_SPELLING.as_ptr())
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Text) -> bool {
        self.get() == other.get()
    }
}

impl Eq for Text {}

impl Hash for Text {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.as_bytes());
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Self {
        Text(SmolStr::new(text))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&String> for Text {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Self {
        text.clone()
    }
}

impl From<SmolStr> for Text {
    fn from(text: SmolStr) -> Self {
        Text(text)
    }
}

impl From<usize> for Text {
    fn from(number: usize) -> Self {
        itoa::Buffer::new().format(number).into()
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.get() == Some(other)
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.get() == Some(*other)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.get() {
            Some(text) => write!(f, "{text:?}"),
            None => f.write_str("NA"),
        }
    }
}
