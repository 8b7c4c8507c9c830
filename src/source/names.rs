//! Finding patterns by name among those that have been read.

use std::ffi::OsStr;

use super::item::Item;
use crate::catalog::Catalog;
use crate::error::{Error, Failure, Result};
use crate::pattern::Pattern;

const MOST_LISTED: usize = 20;
/// How many names that come close are kept, to choose suggestions from.
const MOST_NEAR_MISSES: usize = 1000;

/// Which of the items goes by this name, by an alias, or by its file's stem.
pub(super) fn position<'a>(items: impl IntoIterator<Item = &'a Item>, name: &str) -> Result<usize> {
    items.into_iter().map(name_card).collect::<Catalog>().position(name)
}

/// As [`position`], but for a stream, of which it holds no more than the best match so far.
pub(super) fn pick(
    items: impl Iterator<Item = Result<Item, Failure>>,
    name: &str,
    source: &OsStr,
) -> Result<Item, Failure> {
    let (mut namesake, mut first_failure, mut near_misses) = (None, None, Vec::new());
    for item in items {
        match item {
            Ok(item) if item.name() == name => return Ok(item),
            Ok(item) if namesake.is_none() => match position([&item], name) {
                Ok(_) => namesake = Some(item),
                Err(Error::UnknownName { suggestions, .. })
                    if !suggestions.is_empty() && near_misses.len() < MOST_NEAR_MISSES =>
                {
                    near_misses.push(name_card(&item));
                }
                Err(_) => {}
            },
            Ok(_) => {}
            Err(failure) => first_failure = first_failure.or(Some(failure)),
        }
    }
    namesake.ok_or_else(|| {
        let unknown = Catalog::from_iter(near_misses).position(name).err().unwrap_or(Error::Empty);
        // What could not be read may be the one that was meant.
        first_failure.unwrap_or_else(|| Failure::new(source.display(), unknown))
    })
}

/// A pattern without cells that has all the names of an item.
fn name_card(item: &Item) -> Pattern {
    let mut card = Pattern::default();
    card.metadata.name = Some(item.name());
    card.metadata.aliases.clone_from(&item.pattern.metadata.aliases);
    card.metadata.aliases.extend(item.stem.clone().filter(|_| item.index.is_none()));
    card
}

/// The items' names, for an error that asks which of them is meant.
pub(super) fn listed(items: &[Item]) -> String {
    let names: Vec<String> = items.iter().take(MOST_LISTED).map(Item::name).collect();
    match items.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
