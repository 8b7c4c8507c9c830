//! Where patterns come from: standard input, files, folders, names, typed text and soups.

use std::ffi::{OsStr, OsString};
use std::iter;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::anyhow;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifekit::{Catalog, Format, Limits, Pattern, ReadOptions, Reader, Rule, Warning};
use walkdir::WalkDir;

use super::names;
use super::stdin::LiveStdin;
use crate::host::message::{self, Failure, Usage};
use crate::host::quantity;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Sources")]
pub struct SourceArgs {
    /// Pick one pattern of the source by name, or of the catalogue if there is no source
    #[arg(short, long, value_name = "NAME")]
    pub pattern: Option<String>,
    /// Use this rule instead of the source's, such as B36/S23, HighLife or B3/S23:T64,64
    #[arg(short, long)]
    pub rule: Option<Rule>,
    /// Read this format, whatever the content looks like
    #[arg(long, value_name = "FORMAT")]
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name())).try_map(|name| name.parse::<Format>()))]
    from: Option<Format>,
    /// Look names up in this library or folder first, then in those of LIFEKIT_PATH
    #[arg(long, value_name = "PATH")]
    library: Vec<PathBuf>,
    /// The share of live cells in a soup, as 0.35 or 35%
    #[arg(long, default_value = "0.5", value_parser = density)]
    density: f64,
    /// The seed of a soup: the same seed always gives the same cells [default: 1]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    pub seed: Option<u64>,
    /// Make this many soups, with consecutive seeds
    #[arg(long, value_name = "N", value_parser = quantity::positive_count)]
    pub count: Option<NonZeroU64>,
    /// The most text for one pattern, after unpacking [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = quantity::size, help_heading = "Limits")]
    max_input: Option<u64>,
    /// The most cells to list one by one, counted in strips of 64 [default: 2^31]
    #[arg(long, value_name = "N", value_parser = quantity::count, help_heading = "Limits")]
    max_cells: Option<u64>,
    /// The most text to write for one pattern [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = quantity::size, help_heading = "Limits")]
    max_output: Option<u64>,
}

impl SourceArgs {
    /// For a command that only looks up names.
    pub fn with_libraries(library: Vec<PathBuf>) -> SourceArgs {
        SourceArgs { library, ..SourceArgs::default() }
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.max_input = self.max_input.unwrap_or(limits.max_input);
        limits.max_cells = self.max_cells.unwrap_or(limits.max_cells);
        limits.max_output = self.max_output.unwrap_or(limits.max_output);
        limits
    }
}

fn density(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.parse().ok().map(|number: f64| number / whole);
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, or from 0% to 100%")
}

/// A pattern, and where it came from.
#[derive(Clone)]
pub struct Item {
    /// A file's path, or what was typed. Typed again, it gives the same pattern.
    pub source: String,
    /// Its place in a source of several, from 1.
    pub index: Option<u64>,
    /// `None` for a soup.
    pub format: Option<Format>,
    /// The file, if it came from one.
    pub path: Option<PathBuf>,
    /// Whether it was taken out of a source whose other patterns were left.
    pub is_excerpt: bool,
    /// What to call it, or a file made of it, for want of a name.
    pub stem: Option<String>,
    pub pattern: Pattern,
    /// Not yet shown: see [`Item::warn`].
    pub warnings: Vec<Warning>,
}

impl Item {
    fn new(source: String, format: Option<Format>, pattern: Pattern) -> Item {
        Item {
            source,
            index: None,
            format,
            path: None,
            is_excerpt: false,
            stem: None,
            pattern,
            warnings: Vec::new(),
        }
    }

    /// Its own name, or the one that a library would make up for it.
    pub fn name(&self) -> String {
        self.pattern
            .metadata
            .name
            .as_ref()
            .or(self.stem.as_ref())
            .map_or("Untitled".into(), String::clone)
    }

    /// The source, and which of its patterns this is, for messages.
    pub fn label(&self) -> String {
        match (self.index, &self.pattern.metadata.name) {
            (None, _) => self.source.clone(),
            (Some(_), Some(name)) => format!("{} ({name})", self.source),
            (Some(index), None) => format!("{} (pattern {index})", self.source),
        }
    }

    /// Shows the warnings from reading it.
    pub fn warn(&self) {
        let by_line = self.warnings.iter().all(|warning| warning.line.is_some());
        message::warn_all(
            &if by_line { self.source.clone() } else { self.label() },
            &self.warnings,
        );
    }

    pub fn failure(&self, error: impl Into<anyhow::Error>) -> Failure {
        Failure::new(self.label(), error)
    }
}

/// Patterns, read as they are asked for. A failure does not end them.
pub type Items<'a> = Box<dyn Iterator<Item = Result<Item, Failure>> + 'a>;

fn single<'a>(item: Result<Item, Failure>) -> Items<'a> {
    Box::new(iter::once(item))
}

pub struct Sources {
    args: SourceArgs,
    libraries: OnceLock<Vec<Item>>,
}

impl Sources {
    pub fn new(args: &SourceArgs) -> Sources {
        Sources { args: args.clone(), libraries: OnceLock::new() }
    }

    /// Every pattern of the sources in order, or the one that `--pattern` picks.
    pub fn all<'a>(&'a self, sources: &'a [OsString]) -> Items<'a> {
        // Folders are listed now, before anything is written into them.
        let opened: Vec<Items> = sources.iter().map(|source| self.read(source)).collect();
        let items = opened.into_iter().flatten();
        match &self.args.pattern {
            None => Box::new(items),
            Some(name) if sources.is_empty() => single(self.named(name)),
            Some(name) => single(pick(items, name, &sources[0])),
        }
    }

    /// The one pattern that a command needs, with its warnings shown.
    pub fn one(&self, source: Option<&OsStr>) -> anyhow::Result<Item> {
        self.one_of(source, "")
    }

    /// As [`Sources::one`], with `advice` for a source of several.
    pub fn one_of(&self, source: Option<&OsStr>, advice: &str) -> anyhow::Result<Item> {
        let sources = Vec::from_iter(source.map(OsStr::to_owned));
        let mut items = self.all(&sources);
        let first = items
            .next()
            .ok_or_else(|| Usage("name a source, or a pattern with --pattern".into()))?;
        let is_collection = source.is_some_and(|source| Path::new(source).is_dir())
            || first.as_ref().is_ok_and(|item| item.format == Some(Format::Toml));
        let mut first = first?;
        if is_collection {
            let all = iter::once(Ok(first)).chain(items).collect::<Result<Vec<_>, _>>()?;
            [first] = all.try_into().map_err(|all: Vec<Item>| {
                let error = anyhow!(
                    "it holds {} patterns; pick one with --pattern{advice}: {}",
                    all.len(),
                    names::listed(&all)
                );
                Failure::new(sources[0].display(), error)
            })?;
        } else if self.args.pattern.is_none() && items.next().is_some() {
            first.is_excerpt = true;
            message::warn(
                &first.source,
                format!("it holds several patterns, and the first is taken{advice}"),
            );
        }
        first.index = first.index.filter(|_| self.args.pattern.is_some());
        first.warn();
        Ok(first)
    }

    /// The patterns that have names: those of the user's libraries, then the catalogue's.
    pub fn known(&self) -> Result<Vec<Item>, Failure> {
        let builtin = Catalog::builtin().patterns().iter().map(builtin_item);
        Ok(self.libraries()?.iter().cloned().chain(builtin).collect())
    }

    /// The patterns of `--library` and `LIFEKIT_PATH`.
    pub fn libraries(&self) -> Result<&[Item], Failure> {
        if let Some(missing) =
            self.args.library.iter().find_map(|path| Some((path, path.metadata().err()?)))
        {
            return Err(Failure::new(missing.0.display(), missing.1));
        }
        Ok(self.libraries.get_or_init(|| {
            let variable = std::env::var_os("LIFEKIT_PATH").unwrap_or_default();
            let listed =
                std::env::split_paths(&variable).filter(|path| !path.as_os_str().is_empty());
            let mut options = ReadOptions::default();
            options.limits = self.args.limits();
            let paths = self.args.library.iter().cloned().chain(listed);
            let skip = |failure: Failure| {
                message::note(format!("skipped in the search for names: {failure}"))
            };
            paths
                .flat_map(|path| read_path(&path, options.clone()))
                .filter_map(|item| item.map_err(skip).ok())
                .collect()
        }))
    }

    fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.format, options.rule, options.limits) =
            (self.args.from, self.args.rule.clone(), self.args.limits());
        options
    }

    fn read(&self, source: &OsStr) -> Items<'_> {
        let text = source.to_string_lossy().into_owned();
        let path = Path::new(source);
        if text == "-" {
            let options = self.options();
            return lazily(move || items_of(text, None, Reader::new(LiveStdin::new(), &options)));
        }
        if path.symlink_metadata().is_ok() {
            return read_path(path, self.options());
        }
        if let Some(size) = text.strip_prefix("soup:") {
            return self
                .soups(size)
                .unwrap_or_else(|error| single(Err(Failure::new(&text, error))));
        }
        let is_users = || self.libraries().is_ok_and(|items| names::position(items, &text).is_ok());
        if is_typed_pattern(&text) && !is_users() {
            let reader = Reader::new(std::io::Cursor::new(text.clone()), &self.options());
            return items_of(text, None, reader);
        }
        single(self.named(&text).map_err(|failure| {
            let is_path =
                text.contains(std::path::is_separator) || Format::from_path(path).is_some();
            if is_path && failure.source == text {
                Failure::new(&text, anyhow!("no such file or folder"))
            } else {
                failure
            }
        }))
    }

    fn named(&self, name: &str) -> Result<Item, Failure> {
        let libraries = self.libraries()?;
        let mut item = match names::position(libraries, name) {
            Ok(position) => libraries[position].clone(),
            Err(_) => match Catalog::builtin().find(name) {
                Ok(pattern) => builtin_item(pattern),
                Err(error) => {
                    // The suggestions come from the user's names too.
                    let error = names::position(&self.known()?, name).err().unwrap_or(error);
                    return Err(Failure::new(name, error));
                }
            },
        };
        (item.source, item.index, item.stem) = (name.to_owned(), None, Some(item.name()));
        self.under_rule(item)
    }

    fn under_rule(&self, mut item: Item) -> Result<Item, Failure> {
        if let Some(rule) = &self.args.rule {
            let warnings =
                item.pattern.change_rule(rule.clone()).map_err(|error| item.failure(error))?;
            item.warnings.extend(warnings);
        }
        Ok(item)
    }

    /// Soups from what follows `soup:`, which is `WxH` or `SIDE`, perhaps with `:SEED` after it.
    fn soups(&self, text: &str) -> anyhow::Result<Items<'_>> {
        let (size, seed) =
            text.split_once(':').map_or((text, None), |(size, seed)| (size, Some(seed)));
        let (width, height) = size.split_once(['x', 'X']).unwrap_or((size, size));
        let (Ok(width), Ok(height), Ok(seed)) =
            (width.parse(), height.parse(), seed.map(str::parse).transpose())
        else {
            anyhow::bail!("expected a soup like soup:64x64, or soup:64x64:7 with its seed");
        };
        let first = seed.or(self.args.seed).unwrap_or(1);
        let last = first.saturating_add(self.args.count.map_or(0, |count| count.get() - 1));
        Ok(Box::new((first..=last).map(move |seed| {
            let source = format!("soup:{width}x{height}:{seed}");
            let soup = Pattern::soup(width, height, self.args.density, seed)
                .map_err(|error| Failure::new(&source, error))?;
            let stem = Some(source.replace(':', "-"));
            self.under_rule(Item { stem, ..Item::new(source, None, soup) })
        })))
    }
}

fn builtin_item(pattern: &Pattern) -> Item {
    Item::new(
        pattern.metadata.name.clone().unwrap_or_default(),
        Some(Format::Toml),
        pattern.clone(),
    )
}

/// Whether a source is an apgcode or RLE. No built-in name looks like either.
fn is_typed_pattern(text: &str) -> bool {
    let numbered = |prefix| {
        let rest = text.strip_prefix(prefix).and_then(|rest| rest.split_once('_'));
        rest.is_some_and(|(number, _)| number.parse::<u64>().is_ok())
    };
    let is_apgcode = ["xs", "xp", "xq", "yl"].into_iter().any(numbered)
        || text.starts_with("ov_")
        || text.starts_with("zz_");
    let is_runs = text.contains(|c: char| c.is_ascii_digit())
        && text.contains('o')
        && text.bytes().all(|byte| b"0123456789bo".contains(&byte));
    is_apgcode && Format::from_path(text).is_none()
        || is_runs
        || text.contains(['$', '!', '=', '\n'])
}

fn pick(
    items: impl Iterator<Item = Result<Item, Failure>>,
    name: &str,
    source: &OsStr,
) -> Result<Item, Failure> {
    let (mut good, mut first_failure) = (Vec::new(), None);
    for item in items {
        match item {
            Ok(item) => good.push(item),
            Err(failure) => first_failure = first_failure.or(Some(failure)),
        }
    }
    match names::position(&good, name) {
        Ok(position) => {
            Ok(Item { is_excerpt: good[position].index.is_some(), ..good.swap_remove(position) })
        }
        // What could not be read may be the one that was meant.
        Err(error) => Err(first_failure.unwrap_or_else(|| Failure::new(source.display(), error))),
    }
}

fn lazily<'a>(open: impl FnOnce() -> Items<'a> + 'a) -> Items<'a> {
    Box::new(iter::once_with(open).flatten())
}

/// A file itself, or the pattern files in and below a folder, sorted.
pub fn files_in(path: &Path) -> Vec<Result<PathBuf, Failure>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let files = walk
        .filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        })
        .filter_map(|entry| match entry {
            Ok(entry) => (entry.file_type().is_file() && Format::from_path(entry.path()).is_some())
                .then(|| Ok(entry.into_path())),
            Err(error) => {
                Some(Err(Failure::new(error.path().unwrap_or(path).display(), anyhow!("{error}"))))
            }
        });
    match files.collect::<Vec<_>>() {
        files if files.is_empty() => {
            vec![Err(Failure::new(path.display(), anyhow!("the folder holds no pattern files")))]
        }
        files => files,
    }
}

fn read_path<'a>(path: &Path, options: ReadOptions) -> Items<'a> {
    Box::new(files_in(path).into_iter().flat_map(move |file| match file {
        Ok(file) => {
            items_of(file.display().to_string(), Some(file.clone()), Reader::open(&file, &options))
        }
        Err(failure) => single(Err(failure)),
    }))
}

fn items_of<'a>(
    source: String,
    path: Option<PathBuf>,
    reader: lifekit::Result<Reader<'a>>,
) -> Items<'a> {
    let reader = match reader {
        Ok(reader) => reader,
        Err(error) => return single(Err(Failure::new(source, error))),
    };
    let (format, stem) = (Some(reader.format()), path.as_deref().and_then(stem_of));
    Box::new(reader.zip(1..).map(move |(record, index)| {
        let record = record.map_err(|error| Failure::new(&source, error))?;
        Ok(Item {
            index: (index > 1 || !record.is_last).then_some(index),
            path: path.clone(),
            stem: stem.clone(),
            warnings: record.warnings,
            ..Item::new(source.clone(), format, record.pattern)
        })
    }))
}

fn stem_of(path: &Path) -> Option<String> {
    Some(crate::host::output::unpacked(path).file_stem()?.to_string_lossy().into_owned())
}
