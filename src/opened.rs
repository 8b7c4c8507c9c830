//! The one way to open a file for reading, which keeps a list of the files that were opened.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The files that have been read: patterns, archives, rule files and the files that those include.
/// A program looks here before it overwrites a file. Clones share one list.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let (path, options) = (folder.path().join("bar.rle"), lifekit::ReadOptions::default());
/// std::fs::write(&path, "3o!")?;
/// lifekit::Reader::open(&path, &options)?;
/// assert!(options.opened.contains(&path));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct OpenedFiles(Arc<Mutex<HashSet<PathBuf>>>);

impl OpenedFiles {
    /// Opens a file for reading, and adds it to the list.
    ///
    /// # Errors
    ///
    /// If it cannot be opened.
    #[expect(clippy::disallowed_methods, reason = "this is the way that all others must take")]
    pub fn open(&self, path: &Path) -> io::Result<File> {
        self.add(path);
        File::open(path)
    }

    /// Adds a file that is read in another way, or will be read later.
    pub fn add(&self, path: &Path) {
        let real = path.canonicalize();
        self.list().extend(real);
    }

    /// Whether a path leads to one of the files.
    pub fn contains(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.list().contains(&real))
    }

    /// The paths of the files, with their links followed.
    pub fn paths(&self) -> HashSet<PathBuf> {
        self.list().clone()
    }

    fn list(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
