//! Where patterns go: a stream, a file, a library or a folder.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::bail;
use lifekit::{Format, Pattern, PictureFormat, ReadOptions, WriteOptions, Writer};

use super::drawing::Time;
use super::file::{Output, replaceable};
use super::folder::Folder;
use super::guard::Overwrite;
use super::library;
use super::stream::{Stream, Unwritten};
use crate::args::target::is_folder;
use crate::args::{OutputArgs, Target};
use crate::input::Item;
use crate::process::message::{Failure, Usage};

pub struct Destination {
    args: OutputArgs,
    /// `None` for standard output.
    path: Option<PathBuf>,
    target: Target,
    options: WriteOptions,
    /// How the sources are read, which includes the list of their files.
    reading: ReadOptions,
    folder: Option<Folder>,
    /// Opened for the first pattern, so that a failure before it leaves everything as it was.
    stream: Option<Stream>,
    /// What `--append` will add to the library, all at once.
    additions: Vec<Pattern>,
}

impl Destination {
    /// Checks the arguments. No file that is opened with `reading` is overwritten with less than it holds.
    pub fn new(
        path: Option<&Path>,
        args: &OutputArgs,
        reading: ReadOptions,
    ) -> Result<Destination, Usage> {
        let path = path.filter(|path| *path != Path::new("-"));
        let folder = path.filter(|path| is_folder(path)).map(Folder::new);
        let target = match (args.to, path) {
            (Some(target), _) => target,
            (None, Some(path)) if folder.is_none() => Target::of(path)?,
            (None, _) => Target::Text(Format::Rle),
        };
        if args.append && (target != Target::LIBRARY || path.is_none()) {
            return Err(Usage("--append needs a TOML library as the output".into()));
        }
        if args.one_line && target != Target::Text(Format::Rle) {
            return Err(Usage(format!("--one-line goes with rle, not {target}")));
        }
        let is_binary = matches!(target, Target::Picture(format) if format != PictureFormat::Svg);
        if is_binary && path.is_none() && io::stdout().is_terminal() {
            return Err(Usage(format!("a terminal cannot show {target}; name a file, or pipe it")));
        }
        let mut options = WriteOptions::default();
        (options.frame, options.one_line, options.limits) =
            (args.frame, args.one_line, reading.limits);
        Ok(Destination {
            args: args.clone(),
            path: path.map(Path::to_owned),
            target,
            options,
            reading,
            folder,
            stream: None,
            additions: Vec::new(),
        })
    }

    pub fn target(&self) -> Target {
        self.target
    }

    pub fn is_folder(&self) -> bool {
        self.folder.is_some()
    }

    /// Acts from now on as if `--frame` had been given.
    pub fn keep_frames(&mut self) {
        self.options.frame = true;
    }

    /// Refuses to replace a file whose extension is not the format's. A shell pattern such as
    /// `pulsar.*` can put one of the sources in the place of the output.
    pub fn check_extension(&self) -> anyhow::Result<()> {
        let Some(path) = self.path.as_ref().filter(|path| path.is_file() && !self.args.force)
        else {
            return Ok(());
        };
        if !Target::of(path).is_ok_and(|target| target.extension() == self.target.extension())
            && path.extension().is_some()
        {
            bail!(
                "{} exists, and its extension is not that of {}; --force overwrites it",
                path.display(),
                self.target
            );
        }
        Ok(())
    }

    /// Fails now if the output could not be written, so that no long work is done in vain. If the
    /// one item to come is known, that includes the guard's objection.
    pub fn check(&self, only: Option<&Item>) -> Result<(), Failure> {
        let Some(path) = &self.path else { return Ok(()) };
        let check = || {
            let file = match (&self.folder, only) {
                (None, _) => path.clone(),
                (Some(folder), Some(item)) if path.is_dir() => {
                    folder.clone().path_for(item, self.target.extension(), &self.reading.opened)
                }
                (Some(folder), _) => return Ok(folder.check()?),
            };
            Output::check(&file)?;
            if self.appends_to(&file) {
                library::check_appendable(&file, self.options.limits)?;
            } else if let Some((mut guard, item)) = self.overwrite().guard(&file).zip(only)
                && is_file_or_missing(&file)
            {
                guard.note(&item.clone().named().pattern, &item.origins, self.target);
                guard.check()?;
            }
            anyhow::Ok(())
        };
        check().map_err(|error| Failure::new(path.display(), error))
    }

    /// Whether writing the item would replace one of the sources.
    pub fn replaces_a_source(&self, item: &Item) -> bool {
        let in_folder = |mut folder: Folder| {
            folder.path_for(item, self.target.extension(), &self.reading.opened)
        };
        let file = self.folder.clone().map(in_folder).or(self.path.clone());
        file.is_some_and(|file| self.reading.opened.contains(&file))
    }

    fn appends_to(&self, path: &Path) -> bool {
        self.args.append && is_file_or_missing(path)
    }

    fn overwrite(&self) -> Overwrite<'_> {
        Overwrite::unless_forced(self.args.force, &self.reading)
    }

    pub fn write(&mut self, item: &Item) -> Result<(), Unwritten> {
        self.write_with(item, Time::Moment)
    }

    /// As [`Destination::write`]. Only a picture has a use for the `time`.
    pub fn write_with(&mut self, item: &Item, time: Time) -> Result<(), Unwritten> {
        if let Some(folder) = &mut self.folder {
            std::fs::create_dir_all(&folder.path)
                .map_err(|error| Unwritten::Fatal(Failure::new(folder.path.display(), error)))?;
            let path = folder.path_for(item, self.target.extension(), &self.reading.opened);
            if self.appends_to(&path) {
                let entry = self.entry(item)?;
                let added = library::append(&path, &self.options, |_| Ok(vec![&entry]));
                return added
                    .map(drop)
                    .map_err(|error| Unwritten::Skipped(Failure::new(path.display(), error)));
            }
            let mut stream = self.open(Some(&path)).map_err(Unwritten::Skipped)?;
            stream.write(item, time)?;
            return stream.finish().map_err(Unwritten::Skipped);
        }
        let stream = match (self.stream.take(), self.path.as_deref()) {
            (Some(stream), _) => stream,
            (None, Some(path)) if !self.additions.is_empty() || self.appends_to(path) => {
                self.additions.push(self.entry(item)?);
                return Ok(());
            }
            (None, path) => self.open(path).map_err(Unwritten::Fatal)?,
        };
        self.stream.insert(stream).write(item, time)
    }

    /// The item as an entry to append, once it is known that a library can hold it.
    fn entry(&self, item: &Item) -> Result<Pattern, Unwritten> {
        let entry = item.clone().named().pattern;
        let trial = Writer::new(io::sink(), Format::Toml, &self.options).write(&entry);
        trial.map(|_| entry).map_err(|error| Unwritten::Skipped(item.failure(error)))
    }

    fn open(&self, path: Option<&Path>) -> Result<Stream, Failure> {
        let label = path.map_or("<stdout>".into(), |path| path.display().to_string());
        let output = path
            .map_or(Ok(Output::stdout_for_data()), |path| Output::create(path, self.overwrite()));
        let output = output.map_err(|error| Failure::new(&label, error))?;
        Ok(Stream::new(output, label, self.target, (&self.options, &self.args.picture)))
    }

    /// Puts a file in its place, if any pattern was written.
    pub fn finish(self) -> Result<(), Failure> {
        self.finish_choosing(|_, additions| Ok(additions.iter().collect())).map(drop)
    }

    /// As [`Destination::finish`], but `choose` picks what to append, given first what the library
    /// holds by then. It gives `false` if there were additions and none was chosen.
    pub fn finish_choosing(
        self,
        choose: impl for<'a> FnOnce(&[Pattern], &'a [Pattern]) -> anyhow::Result<Vec<&'a Pattern>>,
    ) -> Result<bool, Failure> {
        if let Some(path) = self.path.filter(|_| !self.additions.is_empty()) {
            let added = library::append(&path, &self.options, |old| choose(old, &self.additions));
            return added.map_err(|error| Failure::new(path.display(), error));
        }
        self.stream.filter(|stream| stream.count > 0).map_or(Ok(()), Stream::finish).map(|()| true)
    }
}

fn is_file_or_missing(path: &Path) -> bool {
    replaceable(path).is_ok_and(|file| file.is_some())
}
