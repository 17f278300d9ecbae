//! Between text, code points and bytes. Every string is UTF-8, so there is little to convert.

use super::as_text;
use super::vectorise::map_text;
use crate::eval::prelude::*;

declare!(
    builtin("utf8ToInt", "x", |_, args| match args.value("x")?.strings() {
        [text] => Ok(text.get().map_or(NA_INTEGER.into(), |text| text.chars().map(|letter| letter as i32).collect())),
        _ => bail!("argument must be a character vector of length 1"),
    })
    .help("The code points of a string.", "utf8ToInt(\"abc\")"),
    builtin("intToUtf8", "x, multiple = FALSE", int_to_utf8).help("Text from code points.", "intToUtf8(c(72, 105))"),
    builtin("charToRaw", "x", |_, args| Ok(Data::Raw(args.text("x")?.into()).into()))
        .help("The bytes of a string.", "charToRaw(\"abc\")"),
    builtin("rawToChar", "x, multiple = FALSE", raw_to_char).help("Text from bytes.", "rawToChar(as.raw(c(72, 105)))"),
    builtin("strtoi", "x, base = 10L", strtoi).help("Reads integers written in any base.", "strtoi(\"ff\", 16L)"),
);
fn int_to_utf8(_: &Interp, args: &mut Args) -> Result {
    let codes = args.integers("x")?;
    let letters =
        codes.iter().map(|&code| char::from_u32(code as u32).map(|letter| letter.to_string().replace('\0', "")));
    Ok(match args.flag("multiple")? {
        true => letters.map(|letter| letter.map_or(Text::NA, Text::from)).collect(),
        false => letters.collect::<Option<String>>().map_or(Text::NA, Text::from).into(),
    })
}

fn raw_to_char(_: &Interp, args: &mut Args) -> Result {
    let View::Raw(bytes) = args.value("x")?.view() else { bail!("argument 'x' must be a raw vector") };
    let decode = |bytes: &[u8]| crate::files::decode_text(bytes).trim_end_matches('\0').to_owned();
    Ok(if args.flag("multiple")? { bytes.chunks(1).map(decode).collect() } else { decode(bytes).into() })
}

fn strtoi(r: &Interp, args: &mut Args) -> Result {
    let base = args.has("base").then(|| args.count("base")).transpose()?;
    if base.is_some_and(|base| !(2..=36).contains(&base)) {
        bail!("invalid 'base' argument");
    }
    let read = |text: &str| {
        let text = text.trim_start();
        let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        let (digits, base) = match (digits.strip_prefix("0x").or(digits.strip_prefix("0X")), base) {
            (Some(digits), None | Some(16)) => (digits, 16),
            _ => (digits, base.unwrap_or(if digits.starts_with('0') { 8 } else { 10 })),
        };
        Some(sign * i32::try_from(u32::from_str_radix(digits, base as u32).ok()?).ok()?)
    };
    Ok(as_text(r, args.value("x")?)?
        .strings()
        .iter()
        .map(|text| text.get().and_then(read).unwrap_or(NA_INTEGER))
        .collect())
}

declare!(
    builtin("enc2utf8", "x", |_, args| text_argument(args).cloned())
        .also("enc2native")
        .help("The text itself, which is always UTF-8.", "enc2utf8(\"abc\")"),
    builtin("validUTF8", "x", |_, args| Ok(vec![true; text_argument(args)?.len()].into()))
        .also("validEnc")
        .help("TRUE for each string, as all are valid UTF-8.", "validUTF8(\"abc\")"),
    builtin("Encoding", "x", |_, args| {
        Ok(text_argument(args)?
            .strings()
            .iter()
            .map(|text| if text.is_ascii() { "unknown" } else { "UTF-8" })
            .collect())
    })
    .help("\"UTF-8\" for each string that is not plain ASCII.", "Encoding(\"abc\")"),
    builtin("Encoding<-", "x, value", |_, args| text_argument(args).cloned())
        .help("The text itself: it was decoded when it was read.", "x <- \"abc\"; Encoding(x) <- \"UTF-8\""),
    builtin("iconv", "x, from = \"\", to = \"\", sub = NA, mark = TRUE, toRaw", iconv)
        .lacks("toRaw")
        .help("Replaces the characters that an encoding lacks.", "iconv(\"caf\\u00e9\", to = \"ASCII\", sub = \"?\")"),
);
fn text_argument<'a>(args: &'a Args) -> Result<&'a Value> {
    Some(args.value("x")?).filter(|x| x.is_text()).ok_or_else(|| Error::new("a character vector argument expected"))
}

fn iconv(r: &Interp, args: &mut Args) -> Result {
    let target = args.text("to")?.to_ascii_uppercase();
    let last = match target.trim_end_matches("//IGNORE") {
        "" | "UTF-8" | "UTF8" => char::MAX,
        "LATIN1" | "ISO-8859-1" | "ISO8859-1" => '\u{ff}',
        "ASCII" | "US-ASCII" => '\x7f',
        _ => bail!("unsupported conversion to '{target}': yhat converts to UTF-8, latin1 and ASCII"),
    };
    let substitute = args.value("sub")?.as_str().or(target.ends_with("//IGNORE").then_some(""));
    let convert = |letter: char| match substitute {
        _ if letter <= last => Some(letter.to_string()),
        Some("byte") => Some(letter.to_string().bytes().map(|byte| format!("<{byte:02x}>")).collect()),
        Some("Unicode") => Some(format!("<U+{:04X}>", letter as u32)),
        other => other.map(|text| text.repeat(letter.len_utf8())),
    };
    map_text(&as_text(r, args.value("x")?)?, &mut |_, text| {
        Ok(text.chars().map(convert).collect::<Option<String>>().map_or(Text::NA, Text::from))
    })
}
