//! The one rule for overwriting: no pattern is lost without `--force`.
//!
//! - A file that was also a source must get back every pattern in it, changed or not.
//! - Any other library must get back an entry for every name in it.
//! - A search's census is never replaced by patterns.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::bail;
use lifekit::{Census, Format, Limits, Pattern, ReadOptions, Reader};

use super::library;
use crate::input::Origin;

/// Is told of all that is written for a file, and then says whether that may replace it.
pub struct Guard {
    path: PathBuf,
    limits: Limits,
    /// The path with its links followed, if there is a file there.
    real: Option<PathBuf>,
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
    /// `is_source` is asked about the file's real path. An item's origins can also show it to be one.
    pub fn new(path: &Path, limits: Limits, is_source: impl FnOnce(&Path) -> bool) -> Guard {
        let real = path.canonicalize().ok();
        Guard {
            path: path.to_owned(),
            limits,
            is_source: real.as_deref().is_some_and(is_source),
            real,
            carried: HashSet::new(),
            last: None,
            contents: HashSet::new(),
            hasher: RandomState::new(),
            names: HashMap::new(),
            latest: None,
        }
    }

    /// Notes a pattern that was written, and whether it went into a library under its name.
    pub fn note(&mut self, pattern: &Pattern, origins: &[Origin], is_entry: bool) {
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
        if let Some(name) = pattern.metadata.name.as_ref().filter(|_| is_entry) {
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
    pub fn check(&self) -> anyhow::Result<()> {
        if self.is_census() {
            bail!("it holds the census of a search, which would be lost; --force overwrites it");
        }
        if self.is_source && !self.has_carried_all() {
            bail!(
                "it is both source and output, and some of its patterns would be lost; --force overwrites it"
            );
        }
        if let Some(lost) = self.lost_names()? {
            bail!(
                "this library holds other patterns ({lost}); --append adds to it, and --force overwrites it"
            );
        }
        Ok(())
    }

    fn is_census(&self) -> bool {
        let could_be = matches!(Format::from_path(&self.path), None | Some(Format::Json));
        let file = self.real.as_ref().filter(|real| could_be && real.is_file()).map(File::open);
        file.is_some_and(|file| file.is_ok_and(|file| Census::is_in(BufReader::new(file))))
    }

    fn has_carried_all(&self) -> bool {
        // A library is always read again, as another process may have appended to it since.
        let is_library = Format::from_path(&self.path) == Some(Format::Toml);
        if !is_library && self.last == Some(self.carried.len() as u64) {
            return true;
        }
        let mut options = ReadOptions::default();
        options.limits = self.limits;
        Reader::open(&self.path, &options).is_ok_and(|records| {
            records.zip(1..).all(|(record, number)| match record {
                _ if self.carried.contains(&number) => true,
                Ok(record) => self.contents.contains(&self.content(&record.pattern)),
                Err(error) => matches!(error, lifekit::Error::Empty),
            })
        })
    }

    /// The entries that were not written again, in words, if the file is a library and has any.
    pub fn lost_names(&self) -> anyhow::Result<Option<String>> {
        if self.is_source || !library::is_one(&self.path, self.limits) {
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
