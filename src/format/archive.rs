//! A zip archive as a folder of patterns, with its own rule files.

use std::io::{Cursor, ErrorKind, Read};

use super::kind::Format;
use super::options::ReadOptions;
use super::reader::Reader;
use super::zip::Zip;
use crate::error::{Error, Limit, Result};

/// A zip archive in memory. Nothing is ever extracted to disk, and no script is run.
///
/// A pattern whose rule file is in the archive takes that file along, as if it were embedded.
///
/// ```no_run
/// use lifekit::{Archive, ReadOptions};
///
/// let archive = Archive::new(std::fs::File::open("loops.zip")?, &ReadOptions::default())?;
/// for path in archive.files().filter(|path| path.ends_with(".rle")) {
///     for record in archive.open(path)? {
///         println!("{path}: {} cells", record?.pattern.cells.population());
///     }
/// }
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Archive {
    zip: Zip,
    options: ReadOptions,
}

impl Archive {
    /// Whether a file that starts with these bytes is a zip archive. Four are enough.
    pub(crate) fn has_signature(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
    }

    /// Reads an archive whose files will be read with these options.
    ///
    /// # Errors
    ///
    /// If reading fails, or the archive is damaged or longer than the input limit.
    pub fn new(input: impl Read, options: &ReadOptions) -> Result<Archive> {
        let (limit, mut bytes) = (options.limits.max_input, Vec::new());
        if input.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
            return Err(Limit::Input(limit).into());
        }
        Ok(Archive { zip: Zip::new(bytes)?, options: options.clone() })
    }

    /// The paths of its files in order, with `/` between folders. Hidden files are left out.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.zip.files.iter().map(|(path, _)| path.as_str())
    }

    /// Opens one of its files, with its extension as the hint.
    ///
    /// # Errors
    ///
    /// As for [`Reader::new`], and if the file is missing, damaged or longer than the input limit.
    pub fn open(&self, path: &str) -> Result<Reader<'static>> {
        let Archive { zip, options } = self;
        let found = zip.files.binary_search_by_key(&path, |(path, _)| path);
        let (_, index) = zip.files[found.map_err(|_| Error::Io(ErrorKind::NotFound.into()))?];
        let bytes = zip.unpack(index, options.limits.max_input)?;
        let (hint, archive) = (options.hint.or_else(|| Format::from_path(path)), Some(zip.clone()));
        Reader::new(Cursor::new(bytes), &ReadOptions { hint, archive, ..options.clone() })
    }
}
