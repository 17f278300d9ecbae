//! Bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// How much the guess sees past the first byte that is not ASCII; weighing all of a large table would take seconds.
const EVIDENCE_BYTES: usize = 64 << 10;

/// The text of a file in whatever encoding it was saved, without its byte order mark.
pub fn decode_text(bytes: &[u8]) -> String {
    decode_borrowed(bytes).into_owned()
}

/// As [`decode_text`], with no copy of what is UTF-8 already.
pub fn decode_borrowed(bytes: &[u8]) -> Cow<'_, str> {
    let evidence = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + EVIDENCE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..evidence], evidence == bytes.len());
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}
