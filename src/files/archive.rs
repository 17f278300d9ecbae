//! Zip archives.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use super::compression::read_all;
use super::read_file;
use crate::value::{Error, Result};

pub struct Archive(zip::ZipArchive<Cursor<Vec<u8>>>);

pub struct Member {
    pub name: String,
    /// `None` if the name leads out of the folder that it is unpacked in.
    pub safe_path: Option<PathBuf>,
    pub size: u64,
}

fn unreadable(error: zip::result::ZipError) -> Error {
    Error::new(format!("cannot read the zip file: {error}"))
}

impl Archive {
    pub fn open(path: &Path) -> Result<Archive> {
        zip::ZipArchive::new(Cursor::new(read_file(path)?)).map(Archive).map_err(unreadable)
    }

    pub fn members(&mut self) -> Result<Vec<Member>> {
        let count = 0..self.0.len();
        let member = |at| {
            let file = self.0.by_index_raw(at)?;
            Ok(Member { name: file.name()?.into_owned(), safe_path: file.enclosed_name(), size: file.size() })
        };
        count.map(member).collect::<Result<_, _>>().map_err(unreadable)
    }

    pub fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        read_all(&mut self.0.by_name(name).map_err(unreadable)?, 0)
    }
}
