//! Telling what a word stands for, and reading it.

use std::ffi::OsStr;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{io, iter};

use super::files::{is_folder_or_archive, items_of, read_path, read_stdin};
use super::folder::archive_around;
use super::item::{Item, Items, padded, single};
use super::names;
use super::placement::is_placed;
use crate::catalog::Catalog;
use crate::error::{Error, Failure, OnWarning, Result};
use crate::format::{Format, ReadOptions, Reader};
use crate::opened::OpenedFiles;
use crate::pattern::Pattern;
use crate::picture::cells_of_text;
use crate::rule::Rule;
use crate::solve::Template;
use crate::soup::SoupSymmetry;

/// How to open sources.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SourceOptions {
    /// How to read. The folders of `LIFEKIT_RULES` are searched after its own for rule files.
    pub read: ReadOptions,
    /// Takes only the pattern of this name from a source.
    pub pick: Option<String>,
    /// Where names are looked up first, before `LIFEKIT_PATH` and the catalogue.
    pub libraries: Vec<PathBuf>,
    /// The share of live cells in a soup. Half by default.
    pub density: Option<f64>,
    /// The seed of a soup that gives none. 1 by default.
    pub seed: Option<u64>,
    /// How many soups to make, with consecutive seeds. One by default.
    pub count: Option<NonZeroU64>,
    /// Is told what concerns no one [`Item`], such as the files that a folder search passed over.
    pub on_warning: Option<OnWarning>,
    /// Is told of each file that could not be read in the search for names.
    pub on_skip: Option<fn(&Failure)>,
}

/// Opens sources. The libraries are read once, when a name is first looked up.
#[derive(Debug)]
pub struct Sources {
    pub(super) options: SourceOptions,
    libraries: OnceLock<Vec<Item>>,
    /// What was opened in reading the libraries. It is kept apart, so that looking a name up
    /// does not put these files under the overwrite guard.
    library_files: OpenedFiles,
    rule: OnceLock<Option<Rule>>,
}

impl Default for Sources {
    fn default() -> Sources {
        Sources::new(SourceOptions::default())
    }
}

impl Sources {
    /// Nothing is read yet.
    pub fn new(mut options: SourceOptions) -> Sources {
        options.read.rule_folders.extend(paths_in("LIFEKIT_RULES"));
        let (libraries, library_files, rule) = Default::default();
        Sources { options, libraries, library_files, rule }
    }

    /// Every pattern of a source in order, or the one that is picked.
    pub fn open(&self, source: impl AsRef<OsStr>) -> Items {
        self.open_all(&[source])
    }

    /// As [`Sources::open`], for one source after another. With none, the pick is a name to look up.
    pub fn open_all(&self, sources: &[impl AsRef<OsStr>]) -> Items {
        // Folders are listed now, before anything is written into them.
        let opened: Vec<Items> = sources.iter().map(|source| self.read(source.as_ref())).collect();
        let items = opened.into_iter().flatten();
        match (&self.options.pick, sources.first()) {
            (None, _) => Box::new(items),
            (Some(name), None) => single(self.named(name)),
            (Some(name), Some(first)) => single(names::pick(items, name, first.as_ref())),
        }
    }

    /// The one pattern of a source. Of a stream of several it is the first, which then has an
    /// [`index`](Item::index).
    ///
    /// # Errors
    ///
    /// Also [`Error::SeveralPatterns`] for a folder or a library of more than one.
    pub fn one(&self, source: impl AsRef<OsStr>) -> Result<Item, Failure> {
        let (source, mut items) = (source.as_ref(), self.open(&source));
        let mut first =
            items.next().ok_or_else(|| Failure::new(source.display(), Error::Empty))??;
        let mut has_others = false;
        if is_folder_or_archive(source.as_ref()) || first.format.is_some_and(Format::is_library) {
            let all = iter::once(Ok(first)).chain(items).collect::<Result<Vec<_>, _>>()?;
            [first] = all.try_into().map_err(|all: Vec<Item>| {
                let (count, names) = (all.len(), names::listed(&all));
                Failure::new(source.display(), Error::SeveralPatterns { count, names })
            })?;
        } else {
            has_others = items.next().is_some();
        }
        first.index =
            if self.options.pick.is_some() { first.index } else { has_others.then_some(1) };
        Ok(first)
    }

    /// The one pattern of a source in RLE or plaintext, where `?` is a cell that is left open. The
    /// item has only its other cells.
    ///
    /// # Errors
    ///
    /// As for [`Sources::one`].
    pub fn template(&self, source: impl AsRef<OsStr>) -> Result<(Item, Template), Failure> {
        let mut options = self.options.clone();
        // Another rule would fold the open cells into its own states, so it comes last.
        (options.read.is_template, options.read.rule) = (true, None);
        let mut item = Sources { options, ..Sources::default() }.one(source)?;
        let template = Template::of(item.pattern.clone()).map_err(|error| item.failure(error))?;
        item.pattern = template.known;
        let item = item.under(self.rule())?;
        let known = item.pattern.clone();
        Ok((item, Template { known, ..template }))
    }

    /// The patterns that have names: those of the libraries, then the catalogue's.
    ///
    /// # Errors
    ///
    /// As for [`Sources::libraries`].
    pub fn known(&self) -> Result<Vec<Item>, Failure> {
        let builtin = Catalog::builtin().patterns().iter().map(builtin_item);
        Ok(self.libraries()?.iter().cloned().chain(builtin).collect())
    }

    /// The patterns of [`SourceOptions::libraries`] and `LIFEKIT_PATH`.
    ///
    /// # Errors
    ///
    /// If one of the former is not there.
    pub fn libraries(&self) -> Result<&[Item], Failure> {
        let SourceOptions { libraries, read, on_warning, on_skip, .. } = &self.options;
        for path in libraries {
            path.metadata().map_err(|error| Failure::new(path.display(), error))?;
        }
        Ok(self.libraries.get_or_init(|| {
            let opened = self.library_files.clone();
            let options =
                ReadOptions { format: None, rule: None, photo_width: None, opened, ..read.clone() };
            let paths = libraries.iter().cloned().chain(paths_in("LIFEKIT_PATH"));
            let items = paths.flat_map(|path| read_path(&path, options.clone(), *on_warning));
            items.filter_map(|item| item.inspect_err(on_skip.unwrap_or(|_| {})).ok()).collect()
        }))
    }

    /// The rule that a name stands for here: its rule file may be in the current folder too.
    pub fn look_up(&self, rule: &Rule) -> Rule {
        // Spelling it anew forgets a search that failed in other folders.
        let is_found = rule.check_runnable().is_ok();
        self.here().look_up(&if is_found { rule.clone() } else { Rule::new(rule.as_str()) })
    }

    /// The rule that overrides those of the sources, looked up.
    pub fn rule(&self) -> Option<&Rule> {
        self.rule.get_or_init(|| Some(self.look_up(self.options.read.rule.as_ref()?))).as_ref()
    }

    /// What has no file counts as being in the current folder.
    fn here(&self) -> ReadOptions {
        ReadOptions { folder: Some(PathBuf::new()), ..self.options.read.clone() }
    }

    pub(super) fn read(&self, source: &OsStr) -> Items {
        let text = source.to_string_lossy().into_owned();
        let path = Path::new(source);
        if text == "-" {
            return read_stdin(self.here(), self.options.on_warning);
        }
        if path.symlink_metadata().is_ok() || archive_around(path).is_some() {
            return read_path(path, self.options.read.clone(), self.options.on_warning);
        }
        let is_users = || self.libraries().is_ok_and(|items| names::position(items, &text).is_ok());
        if is_placed(source) && !is_users() {
            return self.placed(source).unwrap_or_else(|failure| single(Err(failure)));
        }
        if let Some(rest) = text.strip_prefix("hashsoup:") {
            let soup = hashsoup(rest).map_err(|error| Failure::new(&text, error));
            return single(soup.and_then(|soup| {
                let stem = Some(text.replace(':', "-"));
                Item { stem, ..Item::new(text.clone(), None, soup) }.under(self.rule())
            }));
        }
        if let Some(words) = text.strip_prefix("text:") {
            let pattern = lettering(words).map_err(|error| Failure::new(&text, error));
            return single(pattern.and_then(|it| Item::new(text, None, it).under(self.rule())));
        }
        if let Some(size) = text.strip_prefix("soup:") {
            return self
                .soups(size)
                .unwrap_or_else(|error| single(Err(Failure::new(&text, error))));
        }
        if is_typed_pattern(&text) && !is_users() {
            // Without a header, a row of nothing but states would be taken for prose.
            let is_states = |row: &str| row.bytes().all(|it| matches!(it, b'.' | b'A'..=b'X'));
            let is_row = text.strip_suffix('!').is_some_and(is_states);
            let header = if is_row { "x = 0, y = 0\n" } else { "" };
            let reader = Reader::new(io::Cursor::new(format!("{header}{text}")), &self.here());
            return items_of(text, None, reader);
        }
        single(self.named(&text).map_err(|failure| {
            let is_path =
                text.contains(std::path::is_separator) || Format::from_path(path).is_some();
            if is_path && failure.source == text {
                Failure::new(
                    &text,
                    io::Error::new(io::ErrorKind::NotFound, "no such file or folder"),
                )
            } else {
                failure
            }
        }))
    }

    /// The pattern that goes by a name or an alias in the libraries or the catalogue.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn named(&self, name: &str) -> Result<Item, Failure> {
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
        item.is_from_folder = false;
        item.under(self.rule())
    }

    /// Makes a source of a library's item: of its own file, and of any rule file or other file that
    /// is no library itself, as the item may need that.
    fn take_from(&self, libraries: &[Item], position: usize) -> Item {
        let (opened, mut files) = (&self.options.read.opened, self.library_files.paths());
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
    ///
    /// # Errors
    ///
    /// As for [`Sources::libraries`].
    pub fn named_patterns(&self) -> Result<Vec<Pattern>, Failure> {
        let own = self.libraries()?.iter().map(|item| item.clone().named().pattern);
        Ok(own.chain(Catalog::builtin().patterns().iter().cloned()).collect())
    }

    /// Soups from what follows `soup:`, which is `WxH` or `SIDE`, perhaps with `:SEED` after it.
    fn soups(&self, text: &str) -> Result<Items> {
        let (size, seed) =
            text.split_once(':').map_or((text, None), |(size, seed)| (size, Some(seed)));
        let (width, height) = size.split_once(['x', 'X']).unwrap_or((size, size));
        let (Ok(width), Ok(height), Ok(seed)) =
            (width.parse(), height.parse(), seed.map(str::parse).transpose())
        else {
            return Err(Error::Invalid(
                "expected a soup like soup:64x64, or soup:64x64:7 with its seed".into(),
            ));
        };
        let first = seed.or(self.options.seed).unwrap_or(1);
        let last = first.saturating_add(self.options.count.map_or(0, |count| count.get() - 1));
        let (density, rule) = (self.options.density.unwrap_or(0.5), self.rule().cloned());
        Ok(Box::new((first..=last).map(move |seed| {
            let source = format!("soup:{width}x{height}:{seed}");
            let soup = Pattern::soup(width, height, density, seed)
                .map_err(|error| Failure::new(&source, error))?;
            let stem = Some(source.replace(':', "-"));
            let numbered_stem = Some(format!("soup-{width}x{height}-{}", padded(seed, last)));
            Item { stem, numbered_stem, ..Item::new(source, None, soup) }.under(rule.as_ref())
        })))
    }
}

/// The paths of an environment variable that is a list like `PATH`.
fn paths_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
}

/// The soup for what follows `hashsoup:`.
fn hashsoup(text: &str) -> Result<Pattern> {
    let Some((symmetry, id)) = text.split_once(':').filter(|(_, id)| !id.is_empty()) else {
        return Err(Error::Invalid(
            "expected a symmetry and an id, as in hashsoup:C1:k_abc123".into(),
        ));
    };
    symmetry.parse::<SoupSymmetry>()?.soup(id)
}

/// The cells for what follows `text:`, in which `\n` starts a new line.
fn lettering(text: &str) -> Result<Pattern> {
    let text = text.replace("\\n", "\n");
    if text.trim().is_empty() {
        return Err(Error::Invalid("expected something to write, as in text:Hello".into()));
    }
    let mut pattern = Pattern { floating: true, ..Pattern::new(cells_of_text(&text)?) };
    pattern.metadata.name = Some(Vec::from_iter(text.split_whitespace()).join(" "));
    Ok(pattern)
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
    let is_file_name = !text.contains(['!', '\n']) && Format::from_path(text).is_some();
    (is_apgcode || is_runs || text.contains(['$', '!', '=', '\n'])) && !is_file_name
}
