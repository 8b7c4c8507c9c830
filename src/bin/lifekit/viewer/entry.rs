//! The patterns of a source, as the viewer lists and opens them.

use std::ffi::OsString;
use std::path::PathBuf;

use lifekit::source::{Item, Sources};
use lifekit::store::file_stem;
use lifekit::{Failure, Pattern};

use super::files::format_for;
use crate::process::message;
use crate::process::words::grouped;

const MOST_LISTED: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Entry {
    pub pattern: Pattern,
    /// The first warning from reading it.
    pub warning: Option<String>,
    pub file: Option<PathBuf>,
    /// Whether its file holds nothing else.
    pub is_whole_file: bool,
}

impl From<Pattern> for Entry {
    fn from(pattern: Pattern) -> Entry {
        Entry { pattern, warning: None, file: None, is_whole_file: false }
    }
}

impl From<Item> for Entry {
    fn from(item: Item) -> Entry {
        let is_whole_file = item.is_whole_file();
        let (mut pattern, number) = (item.pattern, item.index.map(|it| format!("Pattern {it}")));
        pattern.metadata.name = pattern.metadata.name.or(item.stem).or(number);
        let warning = item.warnings.first().map(ToString::to_string);
        Entry { pattern, warning, file: item.path, is_whole_file }
    }
}

impl Entry {
    pub fn name(&self) -> &str {
        self.pattern.metadata.name.as_deref().unwrap_or_default()
    }

    pub fn file_name(&self) -> Option<String> {
        Some(self.file.as_ref()?.file_name()?.to_string_lossy().into_owned())
    }

    /// The file to offer for saving it: its own, or a new one after its name.
    pub fn file_to_offer(&self) -> PathBuf {
        let own = self.file.clone().filter(|file| self.is_whole_file && format_for(file).is_ok());
        own.unwrap_or_else(|| {
            format!("{}.rle", file_stem(self.name()).to_lowercase().replace(' ', "-")).into()
        })
    }

    /// All the patterns of a source, or the first of a pipe, which may never end. There is at least one.
    pub fn all_in(sources: &Sources, source: &OsString) -> Result<Vec<Entry>, Failure> {
        let limit = if source == "-" { 1 } else { MOST_LISTED };
        let (mut entries, mut failures) = (Vec::new(), Vec::new());
        for item in sources.open(source) {
            match item {
                _ if entries.len() == limit => {
                    let text = format!("it holds more patterns than are taken: {}", grouped(limit));
                    message::warn(&source.to_string_lossy(), text);
                    break;
                }
                Ok(item) => entries.push(item),
                Err(failure) => failures.push(failure),
            }
        }
        if entries.is_empty() {
            let empty = || Failure::new(source.display(), lifekit::Error::Empty);
            return Err(failures.into_iter().next().unwrap_or_else(empty));
        }
        for failure in failures {
            message::note(format!("left out: {failure}"));
        }
        if let [only] = &entries[..] {
            only.warn(message::warning);
        }
        Ok(entries.into_iter().map(Entry::from).collect())
    }
}
