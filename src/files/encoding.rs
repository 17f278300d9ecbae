//! Bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::value::{Error, Result, bail};

/// How much the guess sees around the first byte that is not ASCII; weighing all of a large table would take seconds.
const EVIDENCE_BYTES: usize = 64 << 10;

/// The text of a file in whatever encoding it was saved, without its byte order mark.
pub fn decode_text(bytes: &[u8]) -> String {
    guess(bytes).decode(bytes).0.into_owned()
}

/// As [`decode_text`], in a declared encoding if there is one, and with no copy of what is UTF-8 already.
pub(super) fn into_text(bytes: Vec<u8>, declared: Option<&'static Encoding>) -> Result<String> {
    match declared.unwrap_or_else(|| guess(&bytes)).decode(&bytes).0 {
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).map_err(|e| Error::new(e.to_string()))
        }
        text => Ok(text.into_owned()),
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let plain = Encoding::ascii_valid_up_to(bytes);
    let evidence = plain.saturating_sub(EVIDENCE_BYTES)..bytes.len().min(plain + EVIDENCE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[evidence.clone()], evidence.end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// The encoding that a `fileEncoding` argument names; `None` where it leaves that open.
pub fn encoding_named(name: &str) -> Result<Option<&'static Encoding>> {
    let label = match name.to_ascii_uppercase().as_str() {
        "" | "UNKNOWN" | "NATIVE.ENC" => return Ok(None),
        "UTF-8-BOM" => "utf-8",
        "LATIN-1" => "latin1",
        "UCS-2LE" | "UTF16" => "utf-16le",
        "CP932" => "shift_jis",
        "CP936" => "gbk",
        "CP949" => "euc-kr",
        "CP950" | "BIG-5" => "big5",
        "MACROMAN" => "macintosh",
        _ => name,
    };
    Encoding::for_label(label.as_bytes()).map(Some).ok_or_else(|| Error::new(format!("unsupported encoding '{name}'")))
}

/// Text as the bytes of an encoding, which must be able to spell it.
pub(super) fn encode<'a>(text: &'a str, encoding: Option<&'static Encoding>) -> Result<Cow<'a, [u8]>> {
    let Some(encoding) = encoding else { return Ok(text.as_bytes().into()) };
    match encoding.encode(text) {
        (bytes, used, false) if used == encoding => Ok(bytes),
        _ => bail!("cannot write this text in {}: use UTF-8", encoding.name()),
    }
}
