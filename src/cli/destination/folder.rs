//! A folder as the output.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::cli::source::{self, Item};
use crate::host::message::{self, Failure};

/// Gives each pattern a file of its own, inside the folder whatever its name.
pub struct Folder {
    path: PathBuf,
    /// In lower case, since many file systems ignore it.
    taken: HashSet<String>,
    sources: HashSet<PathBuf>,
}

impl Folder {
    pub fn new(path: &Path, sources: &[OsString]) -> Folder {
        let files = sources.iter().flat_map(|source| source::files_in(Path::new(source)));
        let sources = files.filter_map(|file| file.ok()?.canonicalize().ok()).collect();
        Folder { path: path.to_owned(), taken: HashSet::new(), sources }
    }

    pub fn path_for(&mut self, item: &Item, extension: &str) -> Result<PathBuf, Failure> {
        std::fs::create_dir_all(&self.path)
            .map_err(|error| Failure::new(self.path.display(), error))?;
        let stem = file_stem(&match (item.index, &item.stem, &item.pattern.metadata.name) {
            (None, Some(stem), _) => stem.clone(),
            (Some(index), _, None) => format!("{}-{index}", item.name()),
            _ => item.name(),
        });
        let own_file = item
            .path
            .as_ref()
            .filter(|_| item.index.is_none())
            .and_then(|path| path.canonicalize().ok());
        let mut name = format!("{stem}.{extension}");
        for number in 2_u64.. {
            let path = self.path.join(&name);
            let is_other_source = || {
                path.canonicalize()
                    .is_ok_and(|real| self.sources.contains(&real) && Some(real) != own_file)
            };
            if !self.taken.contains(&name.to_lowercase())
                && !path.is_symlink()
                && !is_other_source()
            {
                break;
            }
            name = format!("{stem} ({number}).{extension}");
        }
        self.taken.insert(name.to_lowercase());
        Ok(self.path.join(name))
    }
}

/// A name as a file's stem on any system: no folders, no devices, nothing hidden, not too long.
fn file_stem(name: &str) -> String {
    let stem = name.replace(|c| message::is_unsafe(c) || "/\\:*?\"<>|".contains(c), "_");
    let stem = stem[..stem.floor_char_boundary(200)].trim_matches(['.', ' ']);
    let device =
        stem.split('.').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
    match device.to_ascii_uppercase().as_str() {
        "CON" | "PRN" | "AUX" | "NUL" | "COM" | "LPT" => format!("_{stem}"),
        _ if stem.is_empty() => "Untitled".into(),
        _ => stem.to_owned(),
    }
}
