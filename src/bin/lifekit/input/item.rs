//! A pattern, and where it came from.

use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use lifekit::report::{Selection, Summary};
use lifekit::{Format, IdentifyOptions, Identity, Pattern, Warning, identify_with};

use crate::process::message::{self, Failure};
use crate::process::{progress, words};

/// A pattern's place in a file.
#[derive(Clone)]
pub struct Origin {
    pub file: Arc<Path>,
    /// From 1. A pattern that could not be read has a number too.
    pub number: u64,
    /// Whether it is known to be the file's last.
    pub is_last: bool,
}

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
    /// Whether its file was found by searching a folder that is a source.
    pub is_found: bool,
    /// The patterns in files that it was made from, and that it carries into an output.
    pub origins: Vec<Origin>,
    /// What to call it, or a file made of it, for want of a name.
    pub stem: Option<String>,
    /// For one of a numbered series: the stem of its file, with zeros so that the files sort.
    pub numbered_stem: Option<String>,
    pub pattern: Pattern,
    /// Not yet shown: see [`Item::warn`].
    pub warnings: Vec<Warning>,
}

impl Item {
    pub fn new(source: String, format: Option<Format>, pattern: Pattern) -> Item {
        Item {
            source,
            index: None,
            format,
            path: None,
            is_found: false,
            origins: Vec::new(),
            stem: None,
            numbered_stem: None,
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

    /// The item with its [name](Item::name) written into its pattern.
    pub fn named(mut self) -> Item {
        self.pattern.metadata.name = Some(self.name());
        self
    }

    /// Its record for JSON and CSV, with the pattern itself if `rle` is set.
    pub fn summary(&self, rle: bool) -> lifekit::Result<Summary<'_>> {
        let summary = Summary::new(&self.source, self.index, self.format, &self.pattern);
        if rle { summary.with_rle(&self.pattern) } else { Ok(summary) }
    }

    pub fn is_kept_by(
        &self,
        selection: &mut Selection,
        identity: Option<&Identity>,
    ) -> lifekit::Result<bool> {
        selection.keeps(self.summary(false)?, &self.pattern, identity)
    }

    /// Finds out what it is, with a progress bar.
    pub fn identify(&self, options: &IdentifyOptions) -> Result<Identity, Failure> {
        let identity = identify_with(&self.pattern, options, progress::of_search(&self.label()));
        identity.map_err(|error| self.failure(error))
    }

    /// Puts the apgcode that was found among its claims, which spares the writer a second search.
    pub fn claim_apgcode(&mut self, identity: &Identity) -> Result<(), Failure> {
        let reason = match (identity.own_period(), identity.apgcode()) {
            (None, _) if !self.pattern.cells.is_empty() => {
                format!("it does not repeat as it is {}", words::findings(identity))
            }
            (Some(_), None) => "it has walls, needs the edges of its grid, or is vast".into(),
            (_, code) => {
                self.pattern.metadata.claims.apgcode = code.map(str::to_owned);
                return Ok(());
            }
        };
        Err(self.failure(anyhow!("it has no apgcode: {reason}")))
    }

    pub fn failure(&self, error: impl Into<anyhow::Error>) -> Failure {
        Failure::new(self.label(), error)
    }
}

/// A number with as many digits as the last of its series.
pub fn padded(number: u64, last: u64) -> String {
    format!("{number:0digits$}", digits = last.to_string().len())
}

/// Patterns, read as they are asked for. A failure does not end them.
pub type Items<'a> = Box<dyn Iterator<Item = Result<Item, Failure>> + 'a>;

pub(super) fn single<'a>(item: Result<Item, Failure>) -> Items<'a> {
    Box::new(iter::once(item))
}
