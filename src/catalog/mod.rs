//! Patterns by name: the built-in catalogue, and the user's own libraries.

use std::sync::LazyLock;

use crate::error::{Error, Result};
use crate::format::{Format, ReadOptions, Reader};
use crate::pattern::Pattern;

const FAMILIES: [&str; 10] = [
    include_str!("../../patterns/still-lifes.toml"),
    include_str!("../../patterns/oscillators.toml"),
    include_str!("../../patterns/constellations.toml"),
    include_str!("../../patterns/spaceships.toml"),
    include_str!("../../patterns/guns.toml"),
    include_str!("../../patterns/puffers.toml"),
    include_str!("../../patterns/methuselahs.toml"),
    include_str!("../../patterns/circuits.toml"),
    include_str!("../../patterns/with-input.toml"),
    include_str!("../../patterns/other-rules.toml"),
];

const MOST_SUGGESTIONS: usize = 3;

/// Patterns that can be found by their names and aliases.
///
/// Names ignore case, spaces, `-`, `_`, apostrophes and a pattern file's extension. Collect
/// patterns into a catalogue to make your own; of two with one name, the earlier is found.
///
/// ```
/// let gun = lifekit::Catalog::builtin().find("glider-gun")?;
/// assert_eq!(gun.metadata.name.as_deref(), Some("Gosper glider gun"));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    patterns: Vec<Pattern>,
}

impl Catalog {
    /// The well-known patterns that come with lifekit. They are parsed on first use.
    pub fn builtin() -> &'static Catalog {
        static BUILTIN: LazyLock<Catalog> = LazyLock::new(|| {
            let options = ReadOptions { format: Some(Format::Toml), ..ReadOptions::default() };
            let read = |family: &str| -> Result<Vec<Pattern>> {
                Reader::new(family.as_bytes(), &options)?
                    .map(|record| Ok(without_remarks(record?.pattern)))
                    .collect()
            };
            FAMILIES
                .into_iter()
                .flat_map(|family| read(family).expect("a test reads the catalogue"))
                .collect()
        });
        &BUILTIN
    }

    /// All of its patterns, in order.
    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// The pattern with this name or alias.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`], with the names that come close.
    pub fn find(&self, name: &str) -> Result<&Pattern> {
        Ok(&self.patterns[self.position(name)?])
    }

    /// Where in [`Catalog::patterns`] the pattern with this name or alias is.
    ///
    /// # Errors
    ///
    /// As for [`Catalog::find`].
    pub fn position(&self, name: &str) -> Result<usize> {
        let wanted = key(name);
        // Only its exact spelling tells a pattern from a namesake.
        let is_exact = |pattern: &Pattern| pattern.metadata.name.as_deref() == Some(name);
        let is_namesake = |pattern: &Pattern| keys(pattern).any(|key| key == wanted);
        let found = self.patterns.iter().position(is_exact);
        found.or_else(|| self.patterns.iter().position(is_namesake)).ok_or_else(|| {
            Error::UnknownName { name: name.to_owned(), suggestions: self.suggestions(&wanted) }
        })
    }

    /// The patterns that have `word` in their name, an alias, a tag, their author, their year or a
    /// comment.
    pub fn search(&self, word: &str) -> impl Iterator<Item = &Pattern> {
        self.positions_with(word).map(|position| &self.patterns[position])
    }

    /// Where in [`Catalog::patterns`] the patterns that [`Catalog::search`] gives are.
    pub fn positions_with(&self, word: &str) -> impl Iterator<Item = usize> {
        let wanted = key(word);
        (0..self.patterns.len()).filter(move |&position| {
            let pattern = &self.patterns[position];
            let metadata = &pattern.metadata;
            let texts = metadata.tags.iter().chain(&metadata.author).chain(&metadata.comments);
            let year = metadata.year().map(|year| year.to_string());
            keys(pattern)
                .chain(texts.map(|text| key(text)))
                .chain(year)
                .any(|key| key.contains(&wanted))
        })
    }

    fn suggestions(&self, wanted: &str) -> Vec<String> {
        let closeness = |key: String| match wanted.len() {
            3.. if key.contains(wanted) => 0.7 + 0.3 * wanted.len() as f64 / key.len() as f64,
            ..=100 => strsim::normalized_damerau_levenshtein(&key, wanted),
            _ => 0.0,
        };
        let mut close: Vec<(f64, &String)> = (self.patterns.iter())
            .filter_map(|pattern| {
                Some((
                    keys(pattern).map(closeness).reduce(f64::max)?,
                    pattern.metadata.name.as_ref()?,
                ))
            })
            .filter(|&(closeness, _)| closeness >= 0.6)
            .collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0));
        close.into_iter().take(MOST_SUGGESTIONS).map(|(_, name)| name.clone()).collect()
    }
}

impl FromIterator<Pattern> for Catalog {
    fn from_iter<I: IntoIterator<Item = Pattern>>(patterns: I) -> Self {
        Catalog { patterns: patterns.into_iter().collect() }
    }
}

/// The `#` comments in the catalogue's files are for those who edit them, and not for output.
fn without_remarks(mut pattern: Pattern) -> Pattern {
    pattern.metadata.remarks.clear();
    pattern
}

fn keys(pattern: &Pattern) -> impl Iterator<Item = String> {
    pattern.metadata.name.iter().chain(&pattern.metadata.aliases).map(|name| key(name))
}

/// A name without what does not count in it.
pub(crate) fn key(name: &str) -> String {
    let lower = name.to_lowercase();
    let stem = match Format::from_path(&lower) {
        Some(_) => lower.trim_end_matches(".gz").rsplit_once('.').map_or(&*lower, |(stem, _)| stem),
        None => &lower,
    };
    stem.replace(|c: char| c.is_whitespace() || matches!(c, '-' | '_' | '\'' | '’'), "")
}
