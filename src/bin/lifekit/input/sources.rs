//! Telling what a word on the command line stands for, and reading it.

use std::ffi::{OsStr, OsString};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::anyhow;
use lifekit::{Catalog, Format, OpenedFiles, Pattern, ReadOptions, Reader, Rule};

use super::files::{is_folder, items_of, read_path, read_stdin};
use super::folder::archive_around;
use super::item::{Item, Items, padded, single};
use super::names;
use crate::args::SourceArgs;
use crate::process::message::{self, Failure, Usage};

pub struct Sources {
    args: SourceArgs,
    libraries: OnceLock<Vec<Item>>,
    /// What was opened in reading the libraries. Only looking a name up makes none of it a source.
    library_files: OpenedFiles,
    rule: OnceLock<Option<Rule>>,
}

impl Sources {
    pub fn new(args: &SourceArgs) -> Sources {
        let (libraries, library_files, rule) = Default::default();
        Sources { args: args.clone(), libraries, library_files, rule }
    }

    /// Every pattern of the sources in order, or the one that `--pattern` picks.
    pub fn all<'a>(&'a self, sources: &'a [OsString]) -> Items<'a> {
        // Folders are listed now, before anything is written into them.
        let opened: Vec<Items> = sources.iter().map(|source| self.read(source)).collect();
        let items = opened.into_iter().flatten();
        match &self.args.pattern {
            None => Box::new(items),
            Some(name) if sources.is_empty() => single(self.named(name)),
            Some(name) => single(names::pick(items, name, &sources[0])),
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
        let is_collection = source.is_some_and(|source| is_folder(source.as_ref()))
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
            let mut options = ReadOptions::default();
            (options.limits, options.rule_folders) = (self.args.limits(), self.args.rule_folders());
            options.opened = self.library_files.clone();
            let skip = |failure: Failure| {
                message::note(format!("skipped in the search for names: {failure}"))
            };
            self.args
                .all_libraries()
                .into_iter()
                .flat_map(|path| read_path(&path, options.clone()))
                .filter_map(|item| item.map_err(skip).ok())
                .collect()
        }))
    }

    fn read(&self, source: &OsStr) -> Items<'_> {
        let text = source.to_string_lossy().into_owned();
        let path = Path::new(source);
        // What has no file counts as being in the current folder.
        let mut here = self.args.read_options();
        here.folder = Some(PathBuf::new());
        if text == "-" {
            return read_stdin(here);
        }
        if path.symlink_metadata().is_ok() || archive_around(path).is_some() {
            return read_path(path, self.args.read_options());
        }
        if let Some(rest) = text.strip_prefix("hashsoup:") {
            let soup = hashsoup(rest).map_err(|error| Failure::new(&text, error));
            return single(soup.and_then(|soup| {
                let stem = Some(text.replace(':', "-"));
                self.under_rule(Item { stem, ..Item::new(text.clone(), None, soup) })
            }));
        }
        if let Some(size) = text.strip_prefix("soup:") {
            return self
                .soups(size)
                .unwrap_or_else(|error| single(Err(Failure::new(&text, error))));
        }
        let is_users = || self.libraries().is_ok_and(|items| names::position(items, &text).is_ok());
        if is_typed_pattern(&text) && !is_users() {
            // Without a header, a row of nothing but states would be taken for prose.
            let is_states = |row: &str| row.bytes().all(|it| matches!(it, b'.' | b'A'..=b'X'));
            let is_row = text.strip_suffix('!').is_some_and(is_states);
            let header = if is_row { "x = 0, y = 0\n" } else { "" };
            let reader = Reader::new(std::io::Cursor::new(format!("{header}{text}")), &here);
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
            Ok(position) => self.take_from(libraries, position),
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
        item.is_found = false;
        self.under_rule(item)
    }

    /// Makes a source of a library's item: of its own file, and of any rule file or other file that
    /// is no library itself, as the item may need that.
    fn take_from(&self, libraries: &[Item], position: usize) -> Item {
        let (opened, mut files) = (self.args.read_options().opened, self.library_files.paths());
        let mut others: Vec<_> =
            libraries.iter().flat_map(|item| &item.origins).map(|it| &it.file).collect();
        others.dedup();
        for file in others.into_iter().filter_map(|file| file.canonicalize().ok()) {
            files.remove(&file);
        }
        files.extend(libraries[position].origins.iter().map(|origin| origin.file.to_path_buf()));
        for file in files {
            opened.add(&file);
        }
        libraries[position].clone()
    }

    /// The patterns that give names to objects: those of the libraries, then the catalogue's.
    pub fn named_patterns(&self) -> Result<Vec<Pattern>, Failure> {
        let own = self.libraries()?.iter().map(|item| item.clone().named().pattern);
        Ok(own.chain(Catalog::builtin().patterns().iter().cloned()).collect())
    }

    /// Puts an item that was not read from a file under `--rule`.
    pub fn under_rule(&self, mut item: Item) -> Result<Item, Failure> {
        if let Some(rule) = self.rule.get_or_init(|| self.args.rule()) {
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
            let numbered_stem = Some(format!("soup-{width}x{height}-{}", padded(seed, last)));
            self.under_rule(Item { stem, numbered_stem, ..Item::new(source, None, soup) })
        })))
    }
}

/// The soup for what follows `hashsoup:`.
fn hashsoup(text: &str) -> anyhow::Result<Pattern> {
    let Some((symmetry, id)) = text.split_once(':').filter(|(_, id)| !id.is_empty()) else {
        anyhow::bail!("expected a symmetry and an id, as in hashsoup:C1:k_abc123");
    };
    Ok(symmetry.parse::<lifekit::SoupSymmetry>()?.soup(id)?)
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
