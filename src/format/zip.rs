//! The files of a zip archive, unpacked into memory one at a time.

use std::fmt;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use zip::read::ZipFile;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::error::{Error, Limit, Result};
use crate::rule::places::{EXTENSIONS, read_text};

type Bytes = Cursor<Arc<[u8]>>;

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Zip {
    archive: ZipArchive<Bytes>,
    /// The path and index of each file, sorted. Hidden ones and those of macOS are left out.
    pub files: Arc<[(String, usize)]>,
}

impl Zip {
    pub(super) fn new(bytes: Vec<u8>) -> Result<Zip> {
        let mut archive = ZipArchive::new(Cursor::new(Arc::from(bytes))).map_err(explained)?;
        // Files that share their bytes can unpack to any size at all.
        if archive.has_overlapping_files().map_err(explained)? {
            return Err(Error::Invalid("the files of this zip archive overlap".into()));
        }
        let mut files = Vec::new();
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index).map_err(explained)?;
            let path = file.name().map_err(explained)?.replace('\\', "/");
            let is_hidden = |part: &str| {
                part == "__MACOSX" || part.starts_with('.') && !matches!(part, "." | "..")
            };
            if file.is_file() && !path.split('/').any(is_hidden) {
                files.push((path, index));
            }
        }
        files.sort_unstable();
        Ok(Zip { archive, files: files.into() })
    }

    /// The bytes of a file. Its stated size may be false, so they are counted too.
    pub(super) fn unpack(&self, index: usize, limit: u64) -> Result<Vec<u8>> {
        let (mut archive, mut bytes) = (self.archive.clone(), Vec::new());
        let file = open(&mut archive, index)?;
        let size = file.size();
        if size > limit {
            return Err(Limit::Input(limit).into());
        }
        file.take(size.saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(|error| explained(error.into()))?;
        if bytes.len() as u64 > size {
            return Err(Error::Invalid(
                "the zip archive is damaged: a file is larger than it says".into(),
            ));
        }
        Ok(bytes)
    }

    /// The path and the text of the rule file for a name, in whichever folder it is.
    pub(super) fn rule_file(&self, name: &str) -> Option<(String, io::Result<String>)> {
        let (path, index) = EXTENSIONS.into_iter().find_map(|extension| {
            let wanted = format!("{name}.{extension}");
            let is_it = |path: &str| {
                Path::new(path).file_name().is_some_and(|it| it.eq_ignore_ascii_case(&wanted))
            };
            self.files.iter().find(|(path, _)| is_it(path))
        })?;
        let mut archive = self.archive.clone();
        Some((
            path.clone(),
            open(&mut archive, *index).map_err(io::Error::other).and_then(read_text),
        ))
    }
}

fn open(archive: &mut ZipArchive<Bytes>, index: usize) -> Result<ZipFile<'_, Bytes>> {
    let method = archive.by_index_raw(index).map_err(explained)?.compression();
    let method = match method {
        CompressionMethod::STORE | CompressionMethod::DEFLATE => {
            return archive.by_index(index).map_err(explained);
        }
        CompressionMethod::BZIP2 => "bzip2",
        CompressionMethod::LZMA => "LZMA",
        CompressionMethod::XZ => "xz",
        CompressionMethod::ZSTD => "Zstandard",
        CompressionMethod::DEFLATE64 => "Deflate64",
        CompressionMethod::AES => "a password",
        _ => "a rare method",
    };
    Err(Error::Invalid(format!(
        "this zip archive is packed with {method}, and lifekit unpacks only Deflate; unzip it first"
    )))
}

fn explained(error: ZipError) -> Error {
    Error::Invalid(match error {
        ZipError::Io(_) | ZipError::InvalidArchive(_) => {
            format!("the zip archive is damaged or cut short ({error})")
        }
        _ => format!("this zip archive cannot be unpacked: {error}"),
    })
}

impl fmt::Debug for Zip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Zip").field("files", &self.files).finish_non_exhaustive()
    }
}
