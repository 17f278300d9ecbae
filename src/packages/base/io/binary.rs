//! Numbers and strings as bytes.

use super::streams::{Shared, Stream};
use crate::eval::prelude::*;
use crate::files::{Connection, decode_text};
use crate::value::real_to_integer;

/// How one number lies in bytes.
struct Packing {
    size: usize,
    big_endian: bool,
}

impl Packing {
    fn from_args(args: &Args, element: Type) -> Result<Packing> {
        let sizes: &[usize] = match element {
            Type::Logical | Type::Integer => &[4, 1, 2, 8],
            Type::Real => &[8, 4],
            Type::Complex => &[8],
            Type::Raw | Type::Text => &[1],
            _ => bail!("can only read and write atomic vectors"),
        };
        let size = args.value("size")?.as_real().filter(|size| !size.is_nan() && sizes.len() > 1);
        let size = size.map_or(sizes[0], |size| size as usize);
        if !sizes.contains(&size) {
            bail!("size {size} is unknown on this machine");
        }
        Ok(Packing { size, big_endian: args.choice_of("endian", &["little", "big", "swap"])? != "little" })
    }

    fn unpack(&self, bytes: &[u8]) -> u64 {
        let bits = bytes.iter().fold(0, |bits, &byte| (bits << 8) | u64::from(byte));
        if self.big_endian { bits } else { bits.swap_bytes() >> (64 - 8 * self.size) }
    }

    fn pack(&self, numbers: impl Iterator<Item = u64>) -> Vec<u8> {
        let place = |at| if self.big_endian { self.size - 1 - at } else { at };
        numbers.flat_map(|bits| (0..self.size).map(move |at| (bits >> (8 * place(at))) as u8)).collect()
    }
}

fn source(r: &Interp, args: &Args) -> Result<Shared> {
    match args.value("con")?.view() {
        View::Raw(bytes) => Ok(Shared::new(Connection::over_bytes("raw", bytes.to_vec()).into())),
        _ => Stream::of(r, args.value("con")?)?.binary(),
    }
}

/// Writes to `con`, or gives the bytes if that is a raw vector.
fn deliver(r: &Interp, args: &Args, bytes: Vec<u8>) -> Result {
    if args.value("con")?.type_of() == Type::Raw {
        return Ok(Data::Raw(bytes).into());
    }
    Stream::of(r, args.value("con")?)?.binary()?.borrow_mut().write_bytes(&bytes, false)?;
    args.invisibly(Value::Null)
}

declare!(
    builtin("readBin", "con, what, n = 1L, size = NA_integer_, signed = TRUE, endian = \"little\"", read_binary)
        .help("Reads numbers, strings or bytes in binary form.", "readBin(as.raw(c(1, 1, 0, 0)), \"integer\")"),
    builtin("writeBin", "object, con, size = NA_integer_, endian = \"little\", useBytes = FALSE", write_binary)
        .help("Writes a vector in binary form.", "writeBin(257L, raw())"),
);
fn read_binary(r: &Interp, args: &mut Args) -> Result {
    let what = args.value("what")?;
    let named = what.as_str().and_then(|mode| Type::from_mode(if mode == "int" { "integer" } else { mode }));
    let element = named.unwrap_or(what.type_of());
    let (packing, most, signed) = (Packing::from_args(args, element)?, args.count("n")?, args.flag("signed")?);
    source(r, args)?.borrow_mut().read_bytes(|bytes| {
        if element == Type::Text {
            let pieces = || bytes.split_inclusive(|&byte| byte == 0).take(most);
            let strings = pieces().map(|piece| decode_text(piece.strip_suffix(&[0]).unwrap_or(piece)));
            return Ok((strings.collect(), pieces().map(<[u8]>::len).sum()));
        }
        let each = packing.size * if element == Type::Complex { 2 } else { 1 };
        let bytes = &bytes[..each * most.min(bytes.len() / each)];
        let numbers = bytes.chunks(packing.size).map(|number| packing.unpack(number));
        let spare = if signed { 64 - 8 * packing.size } else { 0 };
        let whole = |bits: u64| ((bits << spare) as i64 >> spare) as i32;
        let data = match element {
            Type::Logical => {
                Data::Logical(numbers.map(whole).map(|x| if x.is_na() { x } else { (x != 0).into() }).collect())
            }
            Type::Integer if packing.size == 8 => {
                Data::Integer(numbers.map(|bits| real_to_integer(bits as i64 as f64)).collect())
            }
            Type::Integer => Data::Integer(numbers.map(whole).collect()),
            Type::Real if packing.size == 4 => {
                Data::Real(numbers.map(|bits| f32::from_bits(bits as u32).into()).collect())
            }
            Type::Real => Data::Real(numbers.map(f64::from_bits).collect()),
            Type::Complex => {
                let parts: Vec<f64> = numbers.map(f64::from_bits).collect();
                Data::Complex(parts.as_chunks().0.iter().map(|&[re, im]| Complex::new(re, im)).collect())
            }
            _ => Data::Raw(bytes.to_vec()),
        };
        Ok((data.into(), bytes.len()))
    })
}

fn write_binary(r: &Interp, args: &mut Args) -> Result {
    let object = args.value("object")?;
    let packing = Packing::from_args(args, object.type_of())?;
    let bytes = match object.view() {
        View::Logical(numbers) | View::Integer(numbers) => packing.pack(numbers.iter().map(|&x| i64::from(x) as u64)),
        View::Real(numbers) if packing.size == 4 => packing.pack(numbers.iter().map(|&x| (x as f32).to_bits().into())),
        View::Real(numbers) => packing.pack(numbers.iter().map(|x| x.to_bits())),
        View::Complex(numbers) => packing.pack(numbers.iter().flat_map(|z| [z.re, z.im]).map(f64::to_bits)),
        View::Raw(bytes) => bytes.to_vec(),
        _ => object.strings().iter().flat_map(|text| text.bytes().chain([0])).collect(),
    };
    deliver(r, args, bytes)
}

declare!(
    builtin("readChar", "con, nchars, useBytes = FALSE", read_characters)
        .help("Reads strings of given lengths.", "readChar(as.raw(97:101), c(2, 3))"),
    builtin("writeChar", "object, con, nchars, eos = \"\", useBytes = FALSE", |r, args| {
        let end = args.optional("eos")?.and_then(Value::as_str).map_or(String::new(), |end| format!("{end}\0"));
        deliver(r, args, args.texts("object")?.iter().flat_map(|text| text.bytes().chain(end.bytes())).collect())
    })
    .lacks("nchars")
    .help("Writes strings without line ends.", "writeChar(\"ab\", raw(), eos = NULL)"),
);
fn read_characters(r: &Interp, args: &mut Args) -> Result {
    let (counts, by_bytes) = (args.reals("nchars")?, args.flag("useBytes")?);
    if counts.iter().any(|count| count.is_nan() || *count < 0.0) {
        bail!("invalid 'nchars' argument");
    }
    source(r, args)?.borrow_mut().read_bytes(|bytes| {
        let (mut rest, mut strings) = (bytes, Vec::new());
        for &count in counts.iter() {
            if rest.is_empty() && count > 0.0 {
                break;
            }
            let mut starts = (0..rest.len()).filter(|&at| by_bytes || rest[at] & 0xc0 != 0x80);
            let (string, after) = rest.split_at(starts.nth(count as usize).unwrap_or(rest.len()));
            strings.push(decode_text(string.split(|&byte| byte == 0).next().unwrap_or_default()));
            rest = after;
        }
        Ok((strings.into(), bytes.len() - rest.len()))
    })
}
