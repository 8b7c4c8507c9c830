//! A pattern, and where it came from.

use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::Identity;
use crate::engine::EngineOptions;
use crate::error::{Error, Failure, Result, Warning};
use crate::format::Format;
use crate::pattern::Pattern;
use crate::report::{Selection, Summary};
use crate::rule::Rule;

/// A pattern's place in a file.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub file: Arc<Path>,
    /// From 1. A pattern that could not be read has a number too.
    pub number: u64,
    /// Whether it is known to be the last of all that the file holds.
    pub is_last: bool,
}

/// A pattern, and where it came from.
#[derive(Clone, Debug)]
pub struct Item {
    /// The pattern.
    pub pattern: Pattern,
    /// A file's path, or what was typed. Typed again, it gives the same pattern.
    pub source: String,
    /// Its place in a source of several, from 1.
    pub index: Option<u64>,
    /// What it was read as. A soup or a text has none.
    pub format: Option<Format>,
    /// The file, if it came from one.
    pub path: Option<PathBuf>,
    /// Whether its file was found by searching a folder that is a source.
    pub is_from_folder: bool,
    /// What to call it, or a file made of it, for want of a name.
    pub stem: Option<String>,
    /// What may have been misread.
    pub warnings: Vec<Warning>,
    /// The patterns in files that it was made from, and that it carries into an output.
    pub(crate) origins: Vec<Origin>,
    /// For one of a numbered series: the stem of its file, with zeros so that the files sort.
    pub(crate) numbered_stem: Option<String>,
}

impl From<Pattern> for Item {
    fn from(pattern: Pattern) -> Item {
        Item::new(pattern.metadata.name.clone().unwrap_or_default(), None, pattern)
    }
}

impl Item {
    pub(super) fn new(source: String, format: Option<Format>, pattern: Pattern) -> Item {
        let (index, path, is_from_folder, stem, warnings, origins, numbered_stem) =
            Default::default();
        Item {
            pattern,
            source,
            index,
            format,
            path,
            is_from_folder,
            stem,
            warnings,
            origins,
            numbered_stem,
        }
    }

    /// One of a series that has been made, and not read. It goes by a word and its number, from 1.
    pub fn numbered(word: &str, number: u64, pattern: Pattern) -> Item {
        let (index, stem) = (Some(number), Some(format!("{word} {number}")));
        let numbered_stem = Some(format!("{}-{}", word.to_lowercase(), padded(number, 999_999)));
        Item { index, stem, numbered_stem, ..Item::new(word.to_lowercase(), None, pattern) }
    }

    /// Its own name, or the one that a library would make up for it.
    pub fn name(&self) -> String {
        let name = self.pattern.metadata.name.as_ref().or(self.stem.as_ref());
        name.map_or("Untitled".into(), String::clone)
    }

    /// The source, and which of its patterns this is, for messages.
    pub fn label(&self) -> String {
        match (self.index, &self.pattern.metadata.name) {
            (None, _) => self.source.clone(),
            (Some(_), Some(name)) => format!("{} ({name})", self.source),
            (Some(index), None) => format!("{} (pattern {index})", self.source),
        }
    }

    /// Whether it was read from a file that holds nothing else.
    pub fn is_whole_file(&self) -> bool {
        self.origins.first().is_some_and(|origin| origin.number == 1 && origin.is_last)
    }

    /// Tells of each of its warnings, with what that is about.
    pub fn warn(&self, mut on_warning: impl FnMut(&str, &Warning)) {
        let by_line = self.warnings.iter().all(|warning| warning.line.is_some());
        for warning in &self.warnings {
            on_warning(&if by_line { self.source.clone() } else { self.label() }, warning);
        }
    }

    /// The item with its [name](Item::name) written into its pattern.
    #[must_use]
    pub fn named(mut self) -> Item {
        self.pattern.metadata.name = Some(self.name());
        self
    }

    /// The item under another rule, if one is given.
    ///
    /// # Errors
    ///
    /// As for [`Pattern::change_rule`].
    pub fn under(mut self, rule: Option<&Rule>) -> Result<Item, Failure> {
        if let Some(rule) = rule {
            let warnings = self.pattern.change_rule(rule.clone()).map_err(|it| self.failure(it))?;
            self.warnings.extend(warnings);
        }
        Ok(self)
    }

    /// A later generation of it, whose file is numbered as one of a series up to the `last`.
    pub fn generation(&self, pattern: Pattern, last: u64) -> Item {
        let stem =
            self.stem.clone().filter(|_| self.index.is_none()).unwrap_or_else(|| self.name());
        let stem = Some(format!("{stem}-{}", padded(pattern.generation, last)));
        Item { pattern, stem, numbered_stem: None, index: None, path: None, ..self.clone() }
    }

    /// Its parts as items: those of [`Pattern::split_by_gap`] if there is a gap, and otherwise those
    /// of [`Pattern::split`]. Written over their source, they do not count as keeping it.
    pub fn parts(mut self, gap: Option<u64>, engine: &EngineOptions) -> Items {
        let parts = match gap {
            Some(gap) => self.pattern.split_by_gap(gap),
            None => self.pattern.split(engine, |_| std::ops::ControlFlow::Continue(())),
        };
        let parts = match parts {
            Err(error) => return single(Err(self.failure(error))),
            Ok(parts) if parts.len() == 1 => return single(Ok(self)),
            Ok(parts) => parts,
        };
        let last = parts.len() as u64;
        Box::new(parts.into_iter().zip(1..).map(move |(pattern, number)| {
            let stem = self.stem.as_deref().unwrap_or("part");
            let numbered_stem = match &self.pattern.metadata.name {
                Some(name) => format!("{name}, part {}", padded(number, last)),
                None => format!("{stem}-{}", padded(number, last)),
            };
            Ok(Item {
                index: Some(number),
                path: self.path.clone(),
                stem: Some(format!("{stem}-{number}")),
                numbered_stem: Some(numbered_stem),
                warnings: std::mem::take(&mut self.warnings),
                ..Item::new(self.source.clone(), self.format, pattern)
            })
        }))
    }

    /// Its record for JSON and CSV, with the pattern itself if `rle` is set.
    ///
    /// # Errors
    ///
    /// If the RLE would be too large.
    pub fn summary(&self, rle: bool) -> Result<Summary<'_>> {
        let summary = Summary::new(&self.source, self.index, self.format, &self.pattern);
        if rle { summary.with_rle(&self.pattern) } else { Ok(summary) }
    }

    /// Whether a selection keeps it.
    ///
    /// # Errors
    ///
    /// As for [`Selection::keeps`].
    pub fn is_kept_by(
        &self,
        selection: &mut Selection,
        identity: Option<&Identity>,
    ) -> Result<bool> {
        selection.keeps(self.summary(false)?, &self.pattern, identity)
    }

    /// An error as one of this item.
    pub fn failure(&self, error: impl Into<Error>) -> Failure {
        Failure::new(self.label(), error)
    }
}

/// A number with as many digits as the last of its series.
pub(crate) fn padded(number: u64, last: u64) -> String {
    format!("{number:0digits$}", digits = last.to_string().len())
}

/// Patterns, read as they are asked for. A failure does not end them.
pub type Items = Box<dyn Iterator<Item = Result<Item, Failure>>>;

pub(super) fn single(item: Result<Item, Failure>) -> Items {
    Box::new(iter::once(item))
}
