//! Sources: whatever the program takes as one, and pickles.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use lifekit::source::{Item, SourceOptions, Sources};
use lifekit::{
    EngineOptions, Failure, Format, OpenedFiles, ReadOptions, Reader, Rule, WriteOptions, Writer,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arguments::Whole;
use crate::calls::Watch;
use crate::errors::{Fault, Outcome, take_warnings, warn_about, warn_of};
use crate::iterators::{Patterns, from_own_thread};
use crate::pattern::Pattern;

/// The files that have been read and hold more than one pattern. The overwrite guard protects them. A
/// library is protected anyway, by its names.
pub static COLLECTIONS: LazyLock<OpenedFiles> = LazyLock::new(OpenedFiles::default);

/// A word as the program takes it, or a path object, which is always a file or a folder.
#[derive(Clone)]
pub struct Source {
    word: PathBuf,
    is_path: bool,
}

impl FromPyObject<'_, '_> for Source {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Source> {
        Ok(Source { word: value.extract()?, is_path: !value.is_instance_of::<PyString>() })
    }
}

impl Source {
    pub fn word(self) -> PathBuf {
        // The dot keeps a missing file from being taken for a name.
        if self.is_path && !self.word.exists() { Path::new(".").join(self.word) } else { self.word }
    }
}

/// The keywords that say how to read.
#[derive(Default)]
pub struct Reading {
    pub rule: Option<Rule>,
    pub pick: Option<String>,
    pub format: Option<String>,
    pub width: Option<Whole<NonZeroU64>>,
}

impl Reading {
    pub fn under(rule: Option<String>) -> Reading {
        Reading { rule: rule.as_deref().map(Rule::new), ..Reading::default() }
    }

    pub fn sources(&self, engine: &EngineOptions) -> Outcome<Sources> {
        Ok(Sources::new(self.options(engine)?))
    }

    /// The rule that was given, or else Life.
    pub fn rule(&self) -> Outcome<Rule> {
        Ok(self.sources(&EngineOptions::default())?.rule().cloned().unwrap_or_default())
    }

    fn options(&self, engine: &EngineOptions) -> Outcome<SourceOptions> {
        let mut options = SourceOptions::default();
        options.pick.clone_from(&self.pick);
        options.on_warning = Some(warn_about);
        options.read.rule.clone_from(&self.rule);
        options.read.format = self.format.as_deref().map(str::parse).transpose()?;
        (options.read.photo_width, options.read.engine) =
            (self.width.map(|width| width.0), engine.clone());
        Ok(options)
    }
}

/// A pattern, or a source of one.
pub enum Given {
    Pattern(Py<Pattern>),
    Source(Source),
}

impl FromPyObject<'_, '_> for Given {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Given> {
        match value.cast::<Pattern>() {
            Ok(pattern) => Ok(Given::Pattern(pattern.to_owned().unbind())),
            Err(_) => value.extract().map(Given::Source).map_err(|_| {
                let advice = "Pattern.from_numpy and Pattern.from_coords take cells";
                PyTypeError::new_err(format!(
                    "expected a Pattern, a string or a path, not {}; {advice}",
                    value.get_type()
                ))
            }),
        }
    }
}

impl Given {
    pub fn open(self, reading: &Reading, engine: &EngineOptions) -> Outcome<Pattern> {
        let word = match self {
            Given::Pattern(pattern) if reading.rule.is_none() => return Ok(pattern.get().clone()),
            Given::Pattern(pattern) => {
                return pattern.get().changed(|pattern| Ok(pattern.change_rule(reading.rule()?)?));
            }
            Given::Source(source) => source.word(),
        };
        if word.as_os_str().is_empty() && reading.pick.is_none() {
            return Pattern::default().changed(|pattern| Ok(pattern.change_rule(reading.rule()?)?));
        }
        let item = reading.sources(engine)?.one(&word)?;
        if item.index.is_some() && reading.pick.is_none() {
            let advice = "it holds several patterns; pick one by name, or use lifekit.read";
            return Err(Failure::because(&item.source, advice).into());
        }
        Ok(of_item(item))
    }

    /// As a part of the work on another pattern. RLE without a header takes that pattern's rule.
    pub fn beside(self, other: &lifekit::Pattern, engine: &EngineOptions) -> Outcome<Pattern> {
        let Given::Source(source) = self else { return self.open(&Reading::default(), engine) };
        let open = |rule| {
            Given::Source(source.clone()).open(&Reading { rule, ..Reading::default() }, engine)
        };
        let as_it_is = open(None);
        if other.rule.is_life() || as_it_is.as_ref().is_ok_and(|it| !it.value.rule.is_life()) {
            return as_it_is;
        }
        // Its letters may be states under that rule. A grid would move it to the middle.
        take_warnings();
        let mut pattern = open(Some(other.rule.unbounded()))?;
        pattern.value.rule = other.rule.clone();
        Ok(pattern)
    }
}

fn of_item(item: Item) -> Pattern {
    item.warn(warn_about);
    let is_part = !item.is_whole_file()
        && !matches!(item.format, Some(Format::Toml | Format::Png | Format::Gif));
    if let Some(path) = item.path.as_ref().filter(|_| is_part) {
        COLLECTIONS.add(path);
    }
    let folder =
        item.path.as_deref().and_then(|path| Some(path.canonicalize().ok()?.parent()?.into()));
    Pattern::new(item.pattern, folder)
}

/// Iterate over every pattern of a source: a file, a folder, a zip archive, a list, a name and so on.
///
/// The keywords are as for `Pattern`. With no source, it gives the catalogue.
///
/// >>> [pattern.population for pattern in lifekit.read("3o!\nbo$2bo$3o!")]
/// [3, 5]
#[pyfunction]
#[pyo3(signature = (source=None, rule=None, *, format=None, width=None))]
pub fn read(
    source: Option<Source>,
    rule: Option<String>,
    format: Option<String>,
    width: Option<Whole<NonZeroU64>>,
) -> PyResult<Patterns> {
    let watch = Watch::default();
    let (engine, word) = (watch.engine(), source.map(Source::word));
    let options = Reading { format, width, ..Reading::under(rule) }.options(&engine)?;
    let items = from_own_thread(engine.cancel, move || {
        let sources = Sources::new(options);
        let items: lifekit::source::Items =
            match word.map(|word| sources.open(word)).ok_or_else(|| sources.known()) {
                Ok(items) => items,
                Err(Ok(known)) => {
                    Box::new(known.into_iter().map(move |item| item.under(sources.rule())))
                }
                Err(Err(failure)) => Box::new(std::iter::once(Err(failure))),
            };
        // A file's name stands in for a pattern's, as it does in a library that the program writes.
        items.map(|item| {
            Ok(of_item(item.map(|item| if item.path.is_some() { item.named() } else { item })?))
        })
    });
    Ok(Patterns::new(watch, items))
}

/// Put sources on one plane, in every combination of their ranges, as `lifekit convert --merge` does.
///
/// The first comment of each pattern spells its placement.
///
/// >>> tries = lifekit.sweep("gosper", "eater 1@29..30,16,any")
/// >>> [it.comments[0] for it in tries if it[120] == it[150] != it[122]]
/// ["gosper 'eater 1@30,16'", "gosper 'eater 1@29,16,r90,fx'"]
#[pyfunction]
#[pyo3(signature = (*sources, rule=None))]
pub fn sweep(py: Python, sources: Vec<Source>, rule: Option<String>) -> PyResult<Patterns> {
    let (watch, words) = (Watch::default(), Vec::from_iter(sources.into_iter().map(Source::word)));
    let sweep = watch
        .call(py, || Ok(Reading::under(rule).sources(&watch.engine())?.merged(&words, false)?))?;
    Ok(Patterns::new(watch, sweep.map(|item| Ok(of_item(item?)))))
}

/// The text from which [`unpickled`] makes the pattern again. A library holds all its notes, and a
/// macrocell any number of cells.
pub fn pickled(pattern: &lifekit::Pattern) -> Outcome<Vec<u8>> {
    const MOST_CELLS_LISTED: u128 = 1 << 26;
    let written = |format| {
        let (mut text, mut options) = (Vec::new(), WriteOptions::default());
        options.limits.max_output = u64::MAX;
        Writer::new(&mut text, format, &options).write(pattern).map(|_| text)
    };
    let library =
        (pattern.cells.population() <= MOST_CELLS_LISTED).then(|| written(Format::Toml).ok());
    Ok(library.flatten().map_or_else(|| written(Format::Macrocell), Ok)?)
}

pub fn unpickled(text: &[u8], name: Option<String>, folder: Option<Arc<Path>>) -> Outcome<Pattern> {
    let mut options = ReadOptions::default();
    (options.folder, options.limits.max_input) = (Some(PathBuf::new()), u64::MAX);
    options.format = Some(if text.starts_with(b"[M2]") { Format::Macrocell } else { Format::Toml });
    options.folder = folder.as_deref().map(Path::to_owned).or(options.folder);
    let mut record = Reader::new(text, &options)?
        .next()
        .ok_or_else(|| Fault::input("the pickle is empty"))??;
    record.pattern.rule = Sources::default().look_up(&record.pattern.rule);
    record.pattern.metadata.name = name;
    warn_of(record.warnings);
    Ok(Pattern::new(record.pattern, folder))
}
