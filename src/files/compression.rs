//! gzip, bzip2 and xz.

use std::borrow::Cow;
use std::io::{Read, Write};

use flate2::write::DeflateEncoder;
use rayon::prelude::*;

use crate::numeric::check_interrupt;
use crate::value::{Error, Result, check_length};

const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3];
/// An empty block that is marked as the last.
const DEFLATE_END: [u8; 2] = [3, 0];
const BLOCK_BYTES: usize = 1 << 20;
const PROBE_BYTES: usize = 8 << 10;
const XZ_MEMORY_KB: u32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compression {
    None,
    Gzip,
    Bzip2,
    Xz,
}

impl Compression {
    fn of(bytes: &[u8]) -> Compression {
        match bytes {
            [0x1f, 0x8b, ..] => Compression::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..] | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => {
                Compression::Bzip2
            }
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Compression::Xz,
            _ => Compression::None,
        }
    }

    pub fn compress(self, bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
        Ok(Cow::Owned(match self {
            Compression::None => return Ok(Cow::Borrowed(bytes)),
            Compression::Gzip => gzip(bytes)?,
            Compression::Bzip2 => {
                feed(bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::best()), bytes)?.finish()?
            }
            Compression::Xz => {
                feed(lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(6))?, bytes)?.finish()?
            }
        }))
    }
}

fn feed<W: Write>(mut encoder: W, bytes: &[u8]) -> Result<W> {
    for block in bytes.chunks(BLOCK_BYTES) {
        check_interrupt()?;
        encoder.write_all(block)?;
    }
    Ok(encoder)
}

/// One gzip member whose blocks are compressed side by side.
fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let compress = |block| check_interrupt().map(|()| deflate_block(block));
    let blocks = bytes.par_chunks(BLOCK_BYTES).map(compress).collect::<Result<Vec<_>, _>>()?;
    let blocks = blocks.into_iter().collect::<std::io::Result<Vec<_>>>()?;
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    let trailer = [checksum.sum().to_le_bytes(), checksum.amount().to_le_bytes()].concat();
    let mut parts = vec![&GZIP_HEADER[..]];
    parts.extend(blocks.iter().map(Vec::as_slice));
    parts.extend([&DEFLATE_END[..], &trailer]);
    Ok(parts.concat())
}

/// Doubles of full precision barely shrink and are the slowest to try, so a block whose two ends don't is stored.
fn deflate_block(block: &[u8]) -> std::io::Result<Vec<u8>> {
    if block.len() < BLOCK_BYTES {
        return deflate(block, 6);
    }
    let probe = [&block[..PROBE_BYTES], &block[block.len() - PROBE_BYTES..]].concat();
    let shrinks = deflate(&probe, 2)?.len() < probe.len() * 9 / 10;
    deflate(block, if shrinks { 2 } else { 0 })
}

/// Deflate blocks that end on a whole byte, so that more can follow.
fn deflate(bytes: &[u8], level: u32) -> std::io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::with_capacity(bytes.len() + 256), flate2::Compression::new(level));
    encoder.write_all(bytes)?;
    encoder.flush_finish()
}

/// The contents of compressed bytes; any others as they are.
pub fn decompress(packed: &[u8]) -> Result<Cow<'_, [u8]>> {
    let contents = match Compression::of(packed) {
        Compression::None => return Ok(packed.into()),
        Compression::Gzip => read_all(&mut flate2::bufread::MultiGzDecoder::new(packed), packed.len()),
        Compression::Bzip2 => read_all(&mut bzip2::bufread::MultiBzDecoder::new(packed), packed.len()),
        Compression::Xz => read_all(&mut lzma_rust2::XzReader::new_mem_limit(packed, true, XZ_MEMORY_KB), packed.len()),
    };
    contents.map(Cow::Owned)
}

/// Reads to the end, stopping for an interrupt or before memory runs out.
pub(super) fn read_all(reader: &mut dyn Read, expected: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        check_interrupt()?;
        if bytes.capacity() - bytes.len() < BLOCK_BYTES {
            let more = bytes.len().max(expected) + BLOCK_BYTES;
            check_length::<u8>((bytes.len() + more) as f64)?;
            bytes.reserve_exact(more);
        }
        let read = reader.take(BLOCK_BYTES as u64).read_to_end(&mut bytes);
        if read.map_err(|error| Error::new(format!("the data are damaged or cut short ({error})")))? < BLOCK_BYTES {
            return Ok(bytes);
        }
    }
}
