//! Where patterns go: a stream, a file, a library or a folder.

use std::io::ErrorKind::{QuotaExceeded, StorageFull};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::drawing::Time;
use super::file::{OutputFile, replaceable};
use super::folder::{Folder, is_folder};
use super::guard::Guard;
use super::library;
use super::options::StoreOptions;
use super::stream::{Stream, Unwritten};
use super::target::Target;
use crate::error::{Error, Failure, Result};
use crate::format::Format;
use crate::pattern::Pattern;
use crate::source::Item;
use crate::writer::Writer;

/// Where patterns go. Nothing is replaced before [`Destination::finish`], except in a folder.
pub struct Destination {
    place: Place,
    target: Target,
    options: StoreOptions,
}

enum Place {
    /// A file that is opened for the first pattern, so that a failure before leaves all as it was.
    Unopened(PathBuf),
    Open(Stream),
    /// A library, and what will be added to it all at once.
    Library(PathBuf, Vec<Pattern>),
    Folder(Folder),
}

impl Destination {
    /// A file, or with a path that [`is_folder`] a file for each pattern.
    pub fn new(path: &Path, target: Target, options: &StoreOptions) -> Destination {
        let place = match is_folder(path) {
            true => Place::Folder(Folder::new(path)),
            false if appends_to(path, options) => Place::Library(path.into(), Vec::new()),
            false => Place::Unopened(path.into()),
        };
        Destination { place, target, options: options.clone() }
    }

    /// A stream that errors call by a label. It is flushed after each pattern.
    pub fn of_stream(
        stream: impl Write + 'static,
        label: &str,
        target: Target,
        options: &StoreOptions,
    ) -> Destination {
        let output = OutputFile::of_stream(Box::new(stream), options);
        let place = Place::Open(Stream::new(output, label.into(), target, options));
        Destination { place, target, options: options.clone() }
    }

    /// What it writes.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Whether each pattern gets a file of its own.
    pub fn is_folder(&self) -> bool {
        matches!(self.place, Place::Folder(_))
    }

    /// Whether it can take more than one pattern.
    pub fn takes_many(&self) -> bool {
        self.is_folder() || self.target.holds_many() || self.target.makes_sheets()
    }

    /// Tries whether the output could be written, so that no long work is done in vain.
    ///
    /// # Errors
    ///
    /// As writing would give. That includes [`Error::WouldLose`] if the `only` item to come is known.
    pub fn check(&self, only: Option<&Item>) -> Result<(), Failure> {
        let path = match &self.place {
            Place::Open(_) => return Ok(()),
            Place::Unopened(path) | Place::Library(path, _) => path,
            Place::Folder(folder) => &folder.path,
        };
        let outcome = match (&self.place, only) {
            (Place::Folder(folder), _) if only.is_none() || !path.is_dir() => {
                folder.check(&self.options).map_err(Error::from)
            }
            _ => self.check_file(
                &only.and_then(|item| self.file_for(item)).unwrap_or(path.clone()),
                only,
            ),
        };
        outcome.map_err(|error| Failure::new(path.display(), error))
    }

    fn check_file(&self, path: &Path, only: Option<&Item>) -> Result<()> {
        OutputFile::check(path, &self.options)?;
        if appends_to(path, &self.options) {
            check_is_library(self.target)?;
            library::check_appendable(path, &self.options)?;
        } else if let Some((mut guard, item)) = Guard::new(path, &self.options).zip(only)
            && is_file_or_missing(path)
        {
            guard.note(&item.clone().named().pattern, &item.origins, self.target);
            guard.check()?;
        }
        Ok(())
    }

    /// The file that an item would go to, if it were the first.
    pub fn file_for(&self, item: &Item) -> Option<PathBuf> {
        match &self.place {
            Place::Open(_) => None,
            Place::Unopened(path) | Place::Library(path, _) => Some(path.clone()),
            Place::Folder(folder) => {
                Some(folder.clone().path_for(item, self.target.extension(), &self.options.sources))
            }
        }
    }

    /// Writes a pattern.
    ///
    /// # Errors
    ///
    /// If this one cannot be written, or none can any more.
    pub fn write(&mut self, item: &Item) -> Result<(), Unwritten> {
        self.write_with(item, Time::Moment)
    }

    /// As [`Destination::write`]. Only a picture or a page has a use for the `time`.
    ///
    /// # Errors
    ///
    /// As for [`Destination::write`].
    pub fn write_with(&mut self, item: &Item, time: Time) -> Result<(), Unwritten> {
        let (target, options) = (self.target, &self.options);
        match &mut self.place {
            Place::Open(stream) => stream.write(item, time, options),
            Place::Unopened(path) => {
                let output = OutputFile::create(path, options)
                    .map_err(|error| Unwritten::Fatal(Failure::new(path.display(), error)))?;
                self.place =
                    Place::Open(Stream::new(output, path.display().to_string(), target, options));
                self.write_with(item, time)
            }
            Place::Library(path, additions) => {
                check_is_library(target)
                    .map_err(|it| Unwritten::Fatal(Failure::new(path.display(), it)))?;
                // A trial shows now whether a library can hold it.
                let entry = item.clone().named().pattern;
                let trial = Writer::new(io::sink(), Format::Toml, &options.write).write(&entry);
                trial.map_err(|error| Unwritten::Skipped(item.failure(error)))?;
                additions.push(entry);
                Ok(())
            }
            Place::Folder(folder) => {
                std::fs::create_dir_all(&folder.path).map_err(|error| {
                    Unwritten::Fatal(Failure::new(folder.path.display(), error))
                })?;
                let path = folder.path_for(item, target.extension(), &options.sources);
                Destination::new(&path, target, options).write_only(item, time)
            }
        }
    }

    /// Writes one of a folder's files. If that fails, only a full disk says anything of the others.
    fn write_only(mut self, item: &Item, time: Time) -> Result<(), Unwritten> {
        let outcome = match &self.place {
            Place::Folder(folder) => Err(Failure::because(folder.path.display(), "it is a folder")),
            _ => match self.write_with(item, time) {
                Ok(()) => self.finish().map(drop),
                Err(Unwritten::Skipped(failure) | Unwritten::Fatal(failure)) => Err(failure),
            },
        };
        outcome.map_err(|failure| match &failure.error {
            Error::Io(it) if matches!(it.kind(), StorageFull | QuotaExceeded) => {
                Unwritten::Fatal(failure)
            }
            _ => Unwritten::Skipped(failure),
        })
    }

    /// Puts the file in its place, if any pattern was written. It gives `false` if there were
    /// patterns to append, and the library had them all.
    ///
    /// # Errors
    ///
    /// If writing fails, or [`Error::WouldLose`]. The old file is then as it was.
    pub fn finish(self) -> Result<bool, Failure> {
        match self.place {
            Place::Library(path, additions) if !additions.is_empty() => {
                let added = library::append(&path, &additions, &self.options);
                added.map_err(|error| Failure::new(path.display(), error))
            }
            Place::Open(stream) if stream.count > 0 => stream.finish(&self.options).map(|()| true),
            _ => Ok(true),
        }
    }
}

fn check_is_library(target: Target) -> Result<()> {
    match target {
        Target::LIBRARY => Ok(()),
        _ => Err(Error::Invalid("only a TOML library can be appended to".into())),
    }
}

fn appends_to(path: &Path, options: &StoreOptions) -> bool {
    options.append && is_file_or_missing(path)
}

fn is_file_or_missing(path: &Path) -> bool {
    replaceable(path).is_ok_and(|file| file.is_some())
}
