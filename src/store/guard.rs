//! The one rule for overwriting: no pattern is lost unless that is forced.
//!
//! - A file that the command has read must get back every pattern in it, changed or not. One that
//!   holds more than patterns, as the Lexicon does, is never replaced.
//!   [`OpenedFiles`] lists them, by whatever route they were read.
//! - Any other library must get back an entry for every name in it.
//! - A search's census is never replaced by patterns.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::library;
use super::options::StoreOptions;
use super::target::Target;
use crate::error::{Error, Result};
use crate::format::{Limits, ReadOptions, Reader};
use crate::opened::OpenedFiles;
use crate::pattern::Pattern;
use crate::soup::Census;
use crate::source::Origin;

/// Is told of all that is written for a file, and then says whether that may replace it.
pub(super) struct Guard {
    path: PathBuf,
    limits: Limits,
    /// The path with its links followed, if there is a file there.
    real: Option<PathBuf>,
    opened: OpenedFiles,
    /// Whether it had been opened when the output began.
    is_source: bool,
    /// The numbers of the file's own patterns that were written, and that of its last if it was.
    carried: HashSet<u64>,
    last: Option<u64>,
    /// The hashes of the cells and rules that were written, if the file is a source.
    contents: HashSet<u64>,
    hasher: RandomState,
    /// How often each name was written into a library.
    names: HashMap<String, u64>,
    /// The file of the latest origin, and whether it is this one.
    latest: Option<(Arc<Path>, bool)>,
}

impl Guard {
    /// There is none if overwriting is forced.
    pub(super) fn new(path: &Path, options: &StoreOptions) -> Option<Guard> {
        (!options.force).then(|| Guard {
            path: path.to_owned(),
            limits: options.write.limits,
            real: path.canonicalize().ok(),
            opened: options.sources.clone(),
            is_source: options.sources.contains(path),
            carried: HashSet::new(),
            last: None,
            contents: HashSet::new(),
            hasher: RandomState::new(),
            names: HashMap::new(),
            latest: None,
        })
    }

    /// Notes a pattern that was written. A picture or a page of it does not keep it.
    pub(super) fn note(&mut self, pattern: &Pattern, origins: &[Origin], target: Target) {
        if !matches!(target, Target::Text(_)) {
            return;
        }
        for origin in origins {
            if self.is_own(&origin.file) {
                self.is_source = true;
                self.carried.insert(origin.number);
                self.last = self.last.or(origin.is_last.then_some(origin.number));
            }
        }
        if self.is_source {
            self.contents.insert(self.content(pattern));
        }
        if let Some(name) = pattern.metadata.name.as_ref().filter(|_| target == Target::LIBRARY) {
            *self.names.entry(name.clone()).or_default() += 1;
        }
    }

    fn is_own(&mut self, file: &Arc<Path>) -> bool {
        let known = self.latest.take().filter(|(latest, _)| Arc::ptr_eq(latest, file));
        let is_own = || self.real.is_some() && file.canonicalize().ok() == self.real;
        self.latest.insert(known.unwrap_or_else(|| (Arc::clone(file), is_own()))).1
    }

    fn content(&self, pattern: &Pattern) -> u64 {
        self.hasher.hash_one((&pattern.cells, &pattern.rule))
    }

    /// Fails if replacing the file as it is now would lose a pattern.
    pub(super) fn check(&self) -> Result<()> {
        let (reason, can_append) = if self.is_census() {
            ("it holds the census of a search, which would be lost".into(), false)
        } else if self.is_source || self.opened.contains(&self.path) {
            if self.has_carried_all() {
                return Ok(());
            }
            ("it is both source and output, and some of what it holds would be lost".into(), false)
        } else if let Some(lost) = self.lost_names()? {
            (format!("this library holds other patterns ({lost})"), true)
        } else {
            return Ok(());
        };
        Err(Error::WouldLose { reason, can_append })
    }

    fn is_census(&self) -> bool {
        let file = self.path.is_file().then(|| OpenedFiles::default().open(&self.path));
        file.is_some_and(|file| file.is_ok_and(|file| Census::is_in(BufReader::new(file))))
    }

    fn has_carried_all(&self) -> bool {
        // A library is always read again, as another process may have appended to it since.
        let is_library = library::is_one(&self.path, self.limits);
        if !is_library && self.last == Some(self.carried.len() as u64) {
            return true;
        }
        let options = ReadOptions { limits: self.limits, ..ReadOptions::default() };
        Reader::open(&self.path, &options).is_ok_and(|records| {
            records.zip(1..).all(|(record, number)| match record {
                Ok(record) if record.is_excerpt => false,
                _ if self.carried.contains(&number) => true,
                Ok(record) => self.contents.contains(&self.content(&record.pattern)),
                Err(error) => matches!(error, Error::Empty),
            })
        })
    }

    /// The entries that were not written again, in words, if the file is a library and has any.
    fn lost_names(&self) -> Result<Option<String>> {
        if !library::is_one(&self.path, self.limits) {
            return Ok(None);
        }
        let mut lost = library::names(&self.path, self.limits)?;
        let mut written = self.names.clone();
        let mut strike = |name: &str| {
            written.get_mut(name).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        };
        lost.retain(|name| !strike(name));
        // A name that was written several times gives the entries `name (2)`, `name (3)` and so on.
        lost.retain(|name| !without_number(name).is_some_and(&mut strike));
        Ok(lost.first().map(|first| match lost.len() - 1 {
            0 => first.clone(),
            more => format!("{first} and {more} more"),
        }))
    }
}

fn without_number(name: &str) -> Option<&str> {
    let (name, number) = name.strip_suffix(')')?.rsplit_once(" (")?;
    number.parse::<u64>().ok().map(|_| name)
}
