//! Pixels as the bytes of an image file.

use super::Pixels;
use std::io::{Error, Result, Write};

impl Pixels {
    pub fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        let per_metre = self.per_metre();
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgba)?;
        writer.finish()?;
        Ok(bytes)
    }

    /// With a `quality` from 1 to 100.
    pub fn jpeg(&self, quality: u8) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let [width, height] = [self.width, self.height].map(|side| u16::try_from(side).map_err(Error::other));
        let encoder = jpeg_encoder::Encoder::new(&mut bytes, quality);
        encoder.encode(&self.rgba, width?, height?, jpeg_encoder::ColorType::Rgba).map_err(Error::other)?;
        Ok(bytes)
    }

    /// A Windows bitmap of 24 bits. Its rows run from the bottom and are padded to whole words.
    pub fn bmp(&self) -> Vec<u8> {
        const HEADERS: u32 = 54;
        let stride = (3 * self.width).next_multiple_of(4);
        let (size, density) = (stride * self.height, self.per_metre());
        let fields =
            [HEADERS + size, 0, HEADERS, 40, self.width, self.height, (24 << 16) | 1, 0, size, density, density, 0, 0];
        let mut bytes = [b"BM", fields.map(u32::to_le_bytes).as_flattened()].concat();
        for row in self.rgba.chunks(4 * self.width as usize).rev() {
            let end = bytes.len() + stride as usize;
            bytes.extend(row.chunks(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]));
            bytes.resize(end, 0);
        }
        bytes
    }

    /// A TIFF file of one strip, plain or deflated: a header, the strip, three long values and a table of fields.
    pub fn tiff(&self, compressed: bool) -> Result<Vec<u8>> {
        const SHORT: u32 = 3;
        const LONG: u32 = 4;
        const FRACTION: u32 = 5;
        let mut strip: Vec<u8> = self.rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        if compressed {
            let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(&strip)?;
            strip = encoder.finish()?;
        }
        let length = strip.len() as u32;
        strip.resize(strip.len().next_multiple_of(2), 0);
        let depths = 8 + strip.len() as u32;
        let (resolution, table) = (depths + 6, depths + 14);
        let fields: [[u32; 4]; 12] = [
            [256, LONG, 1, self.width],
            [257, LONG, 1, self.height],
            [258, SHORT, 3, depths],
            [259, SHORT, 1, if compressed { 8 } else { 1 }],
            [262, SHORT, 1, 2], // red, green and blue
            [273, LONG, 1, 8],  // where the strip starts
            [277, SHORT, 1, 3], // samples in a pixel
            [278, LONG, 1, self.height],
            [279, LONG, 1, length],
            [282, FRACTION, 1, resolution],
            [283, FRACTION, 1, resolution],
            [296, SHORT, 1, 2], // inches
        ];
        let mut bytes = [&b"II*\0"[..], &table.to_le_bytes(), &strip, &[8, 0, 8, 0, 8, 0]].concat();
        bytes.extend([(100.0 * self.per_inch).round() as u32, 100].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend((fields.len() as u16).to_le_bytes());
        let words = fields.into_iter().flat_map(|[tag, kind, count, value]| [tag | (kind << 16), count, value]);
        bytes.extend(words.chain([0]).flat_map(u32::to_le_bytes));
        Ok(bytes)
    }

    fn per_metre(&self) -> u32 {
        (self.per_inch / 0.0254).round() as u32
    }
}
