//! What the words at the prompt stand for, and how they can go on.

use std::path::{Path, is_separator};

use anyhow::{Result, bail};
use lifekit::source::{SourceOptions, Sources};
use lifekit::{Catalog, Rule};

use super::entry::Entry;
use super::files;
use crate::process::message;

/// What is being typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Rule,
    Source,
    File,
}

/// The patterns of a source. Anything that was said about reading it is the first one's warning.
pub fn load(options: SourceOptions, source: &str) -> Result<Vec<Entry>> {
    let path = files::expanded(source.into());
    if source == "-" || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        bail!("{source} is a pipe or a device, which can be opened only from the command line");
    }
    let (entries, said) =
        message::held_back(|| Entry::all_in(&Sources::new(options), &path.into()));
    let mut entries = entries?;
    entries[0].warning = entries[0].warning.take().or(said.into_iter().next());
    Ok(entries)
}

/// The words that start as this one does, in any case of letters.
pub fn completions(options: &SourceOptions, word: Word, start: &str) -> Vec<String> {
    let mut all: Vec<String> = match word {
        Word::Rule => Rule::names().map(str::to_owned).collect(),
        Word::File => paths(start),
        Word::Source => {
            let known = message::held_back(|| Sources::new(options.clone()).named_patterns()).0;
            let known = known.unwrap_or_else(|_| Catalog::builtin().patterns().to_vec());
            let names = known
                .into_iter()
                .flat_map(|it| it.metadata.name.into_iter().chain(it.metadata.aliases));
            paths(start).into_iter().chain(names.filter(|_| !start.is_empty())).collect()
        }
    };
    let start = start.to_lowercase();
    all.retain(|word| word.to_lowercase().starts_with(&start));
    all.sort_by_cached_key(|word| word.to_lowercase());
    all.dedup();
    all
}

/// What is in the folder that a path is being typed in, but for hidden files unless it starts as one.
fn paths(start: &str) -> Vec<String> {
    let (folder, name) = start.split_at(start.rfind(is_separator).map_or(0, |at| at + 1));
    let entries = Path::new(".").join(files::expanded(folder.into())).read_dir();
    let word = |entry: std::fs::DirEntry| {
        let own = entry.file_name().into_string().ok()?;
        let end = if entry.path().is_dir() { "/" } else { "" };
        (name.starts_with('.') || !own.starts_with('.')).then(|| format!("{folder}{own}{end}"))
    };
    entries.into_iter().flatten().flatten().filter_map(word).collect()
}
