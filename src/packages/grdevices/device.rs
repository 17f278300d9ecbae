//! One open device: a canvas, and where its pages go.

use crate::canvas::render::{Document, pixels, postscript, svg};
use crate::canvas::{Canvas, Colour, Page, Screens};
use crate::value::{Attributes, Error, Result};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Png,
    /// With its quality.
    Jpeg(u8),
    Bmp,
    /// Compressed or not.
    Tiff(bool),
    Svg,
    Pdf,
    PostScript,
}

/// The name of a file, perhaps with a place such as `%03d` for the page number.
pub(super) struct FileName {
    /// The working directory when the device was opened.
    pub folder: PathBuf,
    pub pattern: String,
}

impl FileName {
    pub fn numbered(&self, page: usize) -> PathBuf {
        let fill = |part: &str| {
            let (before, rest) = part.split_once('%')?;
            let (digits, after) = rest.split_once(['d', 'i'])?;
            let width = if digits.is_empty() { 0 } else { usize::from(digits.parse::<u8>().ok()?) };
            let number = if digits.starts_with('0') { format!("{page:0width$}") } else { format!("{page:width$}") };
            Some(format!("{before}{number}{after}"))
        };
        let parts: Vec<String> =
            self.pattern.split("%%").map(|part| fill(part).unwrap_or_else(|| part.into())).collect();
        self.folder.join(parts.join("%"))
    }
}

pub(super) enum Destination {
    Nowhere,
    /// The console collects the pages.
    Console,
    /// PNG files in a folder, numbered across all such devices.
    Folder(PathBuf),
    EachPage(FileName, Format),
    OneFile(PathBuf, Box<Document>),
    PostScript(PathBuf, Vec<Page>),
}

pub struct Device {
    pub name: &'static str,
    pub canvas: Canvas,
    /// Pixels, or points, to the inch.
    pub resolution: f64,
    /// Graphical parameters that have been set but change nothing here.
    pub inert_parameters: Attributes,
    pub screens: Screens,
    pub(super) destination: Destination,
    /// The number of the current page: among this device's, or among all figures if it is a default device's.
    pub(super) page_number: usize,
    /// How many items the current page had when the console last took it.
    pub(super) items_taken: Option<usize>,
}

pub(super) fn cannot_write(path: &Path, cause: &std::io::Error) -> Error {
    Error::new(format!("cannot open file '{}': {cause}", path.display()))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    std::fs::write(path, bytes).map_err(|cause| cannot_write(path, &cause))
}

impl Device {
    pub(super) fn new(name: &'static str, canvas: Canvas, resolution: f64, destination: Destination) -> Device {
        let (inert_parameters, screens) = Default::default();
        Device { name, canvas, resolution, inert_parameters, screens, destination, page_number: 0, items_taken: None }
    }

    pub(super) fn save(&mut self, page: &Page) -> Result<()> {
        let (path, format) = match &mut self.destination {
            Destination::Nowhere | Destination::Console => return Ok(()),
            Destination::OneFile(_, document) => return Ok(document.add(page)?),
            Destination::PostScript(_, pages) => {
                pages.push(page.clone());
                return Ok(());
            }
            Destination::Folder(folder) => (folder.join(format!("plot{:03}.png", self.page_number)), Format::Png),
            Destination::EachPage(name, format) => (name.numbered(self.page_number), *format),
        };
        let backdrop = if matches!(self.destination, Destination::Folder(_)) { Colour::WHITE } else { Colour::CLEAR };
        let bytes = match format {
            Format::Png => pixels(page, self.resolution, backdrop)?.png()?,
            Format::Jpeg(quality) => pixels(page, self.resolution, Colour::WHITE)?.jpeg(quality)?,
            Format::Bmp => pixels(page, self.resolution, Colour::WHITE)?.bmp(),
            Format::Tiff(compressed) => pixels(page, self.resolution, Colour::WHITE)?.tiff(compressed)?,
            Format::PostScript => postscript(std::slice::from_ref(page)).into_bytes(),
            Format::Svg => svg(page).into_bytes(),
            Format::Pdf => {
                let mut document = Document::default();
                document.add(page)?;
                document.finish()
            }
        };
        write(&path, &bytes)
    }

    pub(super) fn close(mut self) -> Result<()> {
        if let Some(page) = self.canvas.page.take() {
            self.save(&page)?;
        }
        match self.destination {
            Destination::OneFile(path, document) => write(&path, &document.finish()),
            Destination::PostScript(path, pages) => write(&path, postscript(&pages).as_bytes()),
            _ => Ok(()),
        }
    }
}
