//! A folder as the output.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::file::temporary_in;
use super::options::StoreOptions;
use crate::format::{ReadOptions, Reader};
use crate::opened::OpenedFiles;
use crate::source::{Item, padded};

/// How many patterns the names of files allow for, if a source cannot be counted beforehand.
const UNCOUNTED: u64 = 999_999;

/// Gives each pattern a file of its own, inside the folder whatever its name.
#[derive(Clone)]
pub(super) struct Folder {
    pub path: PathBuf,
    /// The names that have been given out, in lower case since many file systems ignore it.
    taken: HashSet<String>,
    /// For each stem that was taken, the last number that was tried after it.
    numbers: HashMap<String, u64>,
    /// The latest file whose patterns were numbered, and how many it has.
    counted: Option<(PathBuf, u64)>,
}

impl Folder {
    pub(super) fn new(path: &Path) -> Folder {
        Folder {
            path: path.to_owned(),
            taken: HashSet::new(),
            numbers: HashMap::new(),
            counted: None,
        }
    }

    /// Fails if no file could be made in it, but does not make the folder yet.
    pub(super) fn check(&self, options: &StoreOptions) -> io::Result<()> {
        let existing = self.path.ancestors().find(|path| path.components().as_path().exists());
        temporary_in(existing.unwrap_or(Path::new(".")), options).map(drop)
    }

    /// The file for an item. It is none of the `sources`, except the item's own.
    pub(super) fn path_for(
        &mut self,
        item: &Item,
        extension: &str,
        sources: &OpenedFiles,
    ) -> PathBuf {
        let stem = file_stem(&match (&item.numbered_stem, item.index, &item.stem) {
            (Some(stem), ..) | (None, None, Some(stem)) => stem.clone(),
            (None, Some(index), _) if item.pattern.metadata.name.is_none() => {
                format!("{}-{}", item.name(), padded(index, self.count_of(item)))
            }
            _ => item.name(),
        });
        let own_file = item.path.as_ref().filter(|_| item.index.is_none());
        let own_file = own_file.and_then(|path| path.canonicalize().ok());
        let mut name = format!("{stem}.{extension}");
        loop {
            let path = self.path.join(&name);
            let is_other_source =
                || sources.contains(&path) && path.canonicalize().ok() != own_file;
            if !path.is_symlink() && !is_other_source() && self.taken.insert(name.to_lowercase()) {
                return path;
            }
            let number = self.numbers.entry(stem.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{stem} ({number}).{extension}");
        }
    }

    /// How many patterns there are in an item's source. A file is read through once to find out.
    fn count_of(&mut self, item: &Item) -> u64 {
        let Some(path) = item.path.as_ref().filter(|path| path.is_file()) else { return UNCOUNTED };
        let count = || {
            let options = ReadOptions { format: item.format, ..ReadOptions::default() };
            Reader::open(path, &options).map_or(UNCOUNTED, |patterns| patterns.count() as u64)
        };
        let known = self.counted.take().filter(|(counted, _)| counted == path);
        self.counted.insert(known.unwrap_or_else(|| (path.clone(), count()))).1
    }
}

/// Whether a path is a folder, or ends with a separator and so asks for one.
pub fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// A name as a file's stem on any system: no folders, no devices, nothing hidden, not too long.
pub fn file_stem(name: &str) -> String {
    // These reorder the text around them, or break its line.
    let is_layout = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let stem =
        name.replace(|c: char| c.is_control() || is_layout(c) || "/\\:*?\"<>|".contains(c), "_");
    let stem = stem[..stem.floor_char_boundary(200)].trim_matches(['.', ' ']);
    let device =
        stem.split('.').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
    match device.to_ascii_uppercase().as_str() {
        "CON" | "PRN" | "AUX" | "NUL" | "COM" | "LPT" => format!("_{stem}"),
        _ if stem.is_empty() => "Untitled".into(),
        _ => stem.to_owned(),
    }
}
