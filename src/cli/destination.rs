//! Where patterns go: a stream, a file, a library or a folder.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifekit::{Format, Limits, ReadOptions, Reader, WriteOptions, Writer};

use super::interrupt;
use super::message::{self, Failure, Usage};
use super::output::{self, Output};
use super::source::{self, Item};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// The format to write [default: by the output's extension, or rle]
    #[arg(short, long, value_name = "FORMAT")]
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name())).try_map(|name| name.parse::<Format>()))]
    pub to: Option<Format>,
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
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// The format that a file of this name gets when none is asked for.
pub fn format_for(path: &Path) -> Result<Format, Usage> {
    let unpacked = if output::is_gzip(path) { path.with_extension("") } else { path.to_owned() };
    match (Format::from_path(path), unpacked.extension()) {
        (Some(format), _) => Ok(format),
        (None, Some(extension)) if !extension.eq_ignore_ascii_case("txt") => Err(Usage(format!(
            "no format has the extension .{}; choose one with --to",
            extension.display()
        ))),
        (None, _) => Ok(Format::Rle),
    }
}

pub struct Destination {
    args: OutputArgs,
    /// `None` for standard output.
    path: Option<PathBuf>,
    format: Format,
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
        let format = match (args.to, path) {
            (Some(format), _) => format,
            (None, Some(path)) if folder.is_none() => format_for(path)?,
            (None, _) => Format::Rle,
        };
        if args.append && (format != Format::Toml || path.is_none()) {
            return Err(Usage("--append needs a TOML library as the output".into()));
        }
        if args.one_line && format != Format::Rle {
            return Err(Usage(format!("--one-line goes with rle, not {format}")));
        }
        let mut options = WriteOptions::default();
        (options.frame, options.one_line, options.limits) = (args.frame, args.one_line, limits);
        Ok(Destination {
            args: args.clone(),
            path: path.map(Path::to_owned),
            format,
            options,
            folder,
            stream: None,
        })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Refuses to replace a file whose extension is not the format's. A shell pattern such as
    /// `pulsar.*` can put one of the sources in the place of the output.
    pub fn check_extension(&self) -> anyhow::Result<()> {
        let Some(path) = self.path.as_ref().filter(|path| path.is_file() && !self.args.force)
        else {
            return Ok(());
        };
        if !format_for(path).is_ok_and(|format| format.extension() == self.format.extension())
            && path.extension().is_some()
        {
            bail!(
                "{} exists, and its extension is not that of {}; --force overwrites it",
                path.display(),
                self.format
            );
        }
        Ok(())
    }

    pub fn write(&mut self, item: &Item) -> Result<(), Unwritten> {
        if let Some(folder) = &mut self.folder {
            let path = folder.path_for(item, self.format).map_err(Unwritten::Fatal)?;
            let mut stream = self.open(Some(&path)).map_err(Unwritten::Skipped)?;
            stream.write(item)?;
            return stream.finish().map_err(Unwritten::Skipped);
        }
        let stream = match self.stream.take() {
            Some(stream) => stream,
            None => self.open(self.path.as_deref()).map_err(Unwritten::Fatal)?,
        };
        self.stream.insert(stream).write(item)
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
        let writer = Writer::new(output, self.format, &options);
        Ok(Stream { writer, format: self.format, label, doomed, count: 0 })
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
            bail!("cannot append to it as it is encoded; convert it to TOML first");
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

struct Stream {
    writer: Writer<Output>,
    format: Format,
    label: String,
    /// The patterns of the library being replaced that have not been written again.
    doomed: Vec<String>,
    count: u64,
}

impl Stream {
    fn write(&mut self, item: &Item) -> Result<(), Unwritten> {
        if self.count > 0 && !self.format.holds_many() {
            let error = anyhow!(
                "{} holds only one pattern; pick one with --pattern, or write into a folder/",
                self.format
            );
            return Err(Unwritten::Fatal(Failure::new(&self.label, error)));
        }
        let mut pattern = item.pattern.clone();
        if self.format == Format::Toml {
            pattern.metadata.name = Some(item.name());
        }
        let before = self.writer.get_mut().written();
        let result = self.writer.write(&pattern).and_then(|warnings| {
            message::warn_all(&item.label(), &warnings);
            Ok(self.writer.get_mut().show()?)
        });
        match result {
            Ok(()) => self.count += 1,
            Err(error @ lifekit::Error::Io(_)) => {
                return Err(Unwritten::Fatal(Failure::new(&self.label, error)));
            }
            Err(error) if self.writer.get_mut().written() == before => {
                return Err(Unwritten::Skipped(item.failure(error)));
            }
            Err(error) => return Err(Unwritten::Fatal(item.failure(error))),
        }
        if self.format == Format::Toml {
            self.spare(&item.name());
        }
        Ok(())
    }

    /// Notes that the old library's entry of this name, or its next namesake, has been written.
    fn spare(&mut self, name: &str) {
        let is_namesake = |old: &String| {
            let number =
                old.strip_prefix(name).and_then(|rest| rest.strip_prefix(" (")?.strip_suffix(')'));
            number.is_some_and(|number| number.parse::<u64>().is_ok())
        };
        let position = self
            .doomed
            .iter()
            .position(|old| old == name)
            .or_else(|| self.doomed.iter().position(is_namesake));
        if let Some(position) = position {
            self.doomed.remove(position);
        }
    }

    fn finish(self) -> Result<(), Failure> {
        if let Some(first) = self.doomed.first() {
            let others = match self.doomed.len() - 1 {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            let error = anyhow!(
                "this library holds other patterns ({first}{others}); --append adds to it, and --force overwrites it"
            );
            return Err(Failure::new(self.label, error));
        }
        self.writer.into_inner().finish().map_err(|error| Failure::new(self.label, error))
    }
}

/// Gives each pattern a file of its own, inside the folder whatever its name.
struct Folder {
    path: PathBuf,
    /// In lower case, since many file systems ignore it.
    taken: HashSet<String>,
    sources: HashSet<PathBuf>,
}

impl Folder {
    fn new(path: &Path, sources: &[OsString]) -> Folder {
        let files = sources.iter().flat_map(|source| source::files_in(Path::new(source)));
        let sources = files.filter_map(|file| file.ok()?.canonicalize().ok()).collect();
        Folder { path: path.to_owned(), taken: HashSet::new(), sources }
    }

    fn path_for(&mut self, item: &Item, format: Format) -> Result<PathBuf, Failure> {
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
        let mut name = format!("{stem}.{}", format.extension());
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
            name = format!("{stem} ({number}).{}", format.extension());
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
