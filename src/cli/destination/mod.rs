//! Where patterns go: a stream, a file, a library or a folder.

mod folder;
mod stream;
mod target;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use lifekit::{Format, Limits, PictureFormat, ReadOptions, Reader, WriteOptions};

use super::drawing::PictureArgs;
use super::film::Film;
use super::source::Item;
use crate::host::interrupt;
use crate::host::message::{Failure, Usage};
use crate::host::output::{self, Output};
use folder::Folder;
use stream::Stream;
pub use target::{Target, picture_format_for};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// The format to write [default: by the output's extension, or rle]
    #[arg(short, long, value_name = "FORMAT", ignore_case = true)]
    pub to: Option<Target>,
    /// Keep the blank margin that the source's header or rows declare
    #[arg(long)]
    pub frame: bool,
    /// Write each RLE on one line, with a header only if its rule is not Life
    #[arg(long)]
    pub one_line: bool,
    /// Add to a library, keeping what it holds
    #[arg(long, conflicts_with = "force")]
    append: bool,
    /// Overwrite a library that holds other patterns, or a file whose extension is not --to's
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub picture: PictureArgs,
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub struct Destination {
    args: OutputArgs,
    /// `None` for standard output.
    path: Option<PathBuf>,
    target: Target,
    options: WriteOptions,
    folder: Option<Folder>,
    /// Opened for the first pattern, so that a failure before it leaves everything as it was.
    stream: Option<Stream>,
}

/// Why a pattern was not written.
pub enum Unwritten {
    /// Others still can be.
    Skipped(Failure),
    Fatal(Failure),
}

impl From<Unwritten> for anyhow::Error {
    fn from(unwritten: Unwritten) -> Self {
        let (Unwritten::Skipped(failure) | Unwritten::Fatal(failure)) = unwritten;
        failure.into()
    }
}

impl Destination {
    /// Checks the arguments. `sources` are kept from being overwritten by each other's results.
    pub fn new(
        path: Option<&Path>,
        args: &OutputArgs,
        limits: Limits,
        sources: &[OsString],
    ) -> Result<Destination, Usage> {
        let path = path.filter(|path| *path != Path::new("-"));
        let folder = path.filter(|path| is_folder(path)).map(|path| Folder::new(path, sources));
        let target = match (args.to, path) {
            (Some(target), _) => target,
            (None, Some(path)) if folder.is_none() => Target::of(path)?,
            (None, _) => Target::Text(Format::Rle),
        };
        if args.append && (target != Target::Text(Format::Toml) || path.is_none()) {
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
        (options.frame, options.one_line, options.limits) = (args.frame, args.one_line, limits);
        Ok(Destination {
            args: args.clone(),
            path: path.map(Path::to_owned),
            target,
            options,
            folder,
            stream: None,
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

    /// Whether the output is this file, and may not be overwritten with a part of what it holds.
    pub fn would_replace(&self, file: &Path) -> bool {
        let is_same = |path: &PathBuf| {
            path.canonicalize()
                .is_ok_and(|real| file.canonicalize().is_ok_and(|other| other == real))
        };
        !self.args.force
            && !self.args.append
            && self.folder.is_none()
            && self.path.as_ref().is_some_and(is_same)
    }

    /// The refusal to do that.
    pub fn spared(file: &Path) -> Failure {
        let error = anyhow!(
            "it is both source and output, and some of its patterns would be lost; --force overwrites it"
        );
        Failure::new(file.display(), error)
    }

    pub fn write(&mut self, item: &Item) -> Result<(), Unwritten> {
        self.write_or_film(item, None)
    }

    /// Writes the pattern, or in its place a film of it, which needs a GIF as the target.
    pub fn write_or_film(&mut self, item: &Item, film: Option<&Film>) -> Result<(), Unwritten> {
        if let Some(folder) = &mut self.folder {
            let path = folder.path_for(item, self.target.extension()).map_err(Unwritten::Fatal)?;
            let mut stream = self.open(Some(&path)).map_err(Unwritten::Skipped)?;
            stream.write(item, film)?;
            return stream.finish().map_err(Unwritten::Skipped);
        }
        if let Some(file) =
            item.path.as_ref().filter(|file| item.is_excerpt && self.would_replace(file))
        {
            return Err(Unwritten::Fatal(Destination::spared(file)));
        }
        let stream = match self.stream.take() {
            Some(stream) => stream,
            None => self.open(self.path.as_deref()).map_err(Unwritten::Fatal)?,
        };
        self.stream.insert(stream).write(item, film)
    }

    /// Puts a file in its place, if any pattern was written.
    pub fn finish(self) -> Result<(), Failure> {
        self.stream.filter(|stream| stream.count > 0).map_or(Ok(()), Stream::finish)
    }

    fn open(&self, path: Option<&Path>) -> Result<Stream, Failure> {
        let label = path.map_or("<stdout>".into(), |path| path.display().to_string());
        let (output, old_names) =
            self.open_output(path).map_err(|error| Failure::new(&label, error))?;
        let mut options = self.options.clone();
        let mut doomed = old_names;
        if self.args.append {
            options.taken_names = std::mem::take(&mut doomed);
        }
        Ok(Stream::new(output, label, self.target, options, &self.args.picture, doomed))
    }

    /// The output, and the names in the library that is there now.
    fn open_output(&self, path: Option<&Path>) -> anyhow::Result<(Output, Vec<String>)> {
        let Some(path) = path else { return Ok((Output::stdout_for_data(), Vec::new())) };
        if !path.is_file() {
            let output = Output::create(path)?;
            interrupt::catch();
            return Ok((output, Vec::new()));
        }
        interrupt::catch();
        let names = if self.args.force { Vec::new() } else { self.library_names(path)? };
        if !self.args.append {
            return Ok((Output::create(path)?, names));
        }
        let mut start = Vec::new();
        std::fs::File::open(path)?.take(2).read_to_end(&mut start)?;
        if matches!(start[..], [0xff | 0xfe | 0, _] | [_, 0])
            || (start == [0x1f, 0x8b]) != output::is_gzip(path) && !start.is_empty()
        {
            bail!("it is UTF-16, or not packed as its name says; convert it onto itself first");
        }
        let mut output = Output::extend(path)?;
        if names.is_empty() && !start.is_empty() {
            writeln!(output)?;
        }
        Ok((output, names))
    }

    fn library_names(&self, path: &Path) -> anyhow::Result<Vec<String>> {
        let mut options = ReadOptions::default();
        (options.format, options.limits) =
            (self.args.append.then_some(Format::Toml), self.options.limits);
        if options.format.or(Format::from_path(path)).is_some_and(|format| format != Format::Toml) {
            return Ok(Vec::new());
        }
        let Some(reader) =
            Reader::open(path, &options).ok().filter(|reader| reader.format() == Format::Toml)
        else {
            return Ok(Vec::new());
        };
        match reader.map(|record| Ok(record?.pattern.metadata.name.unwrap_or_default())).collect() {
            Ok(names) => Ok(names),
            Err(lifekit::Error::Empty) => Ok(Vec::new()),
            Err(error) => {
                bail!("it holds TOML that is no sound library ({error}); --force overwrites it")
            }
        }
    }
}
