//! Finding patterns by name among those that have been read.

use lifekit::{Catalog, Pattern};

use super::source::Item;

const MOST_LISTED: usize = 20;

/// Which of the items goes by this name, by an alias, or by its file's stem.
pub fn position<'a>(
    items: impl IntoIterator<Item = &'a Item>,
    name: &str,
) -> lifekit::Result<usize> {
    let index: Catalog = items.into_iter().map(name_card).collect();
    let found = index.find(name)?;
    Ok(index.patterns().iter().take_while(|pattern| !std::ptr::eq(*pattern, found)).count())
}

fn name_card(item: &Item) -> Pattern {
    let mut card = Pattern::default();
    card.metadata.name = Some(item.name());
    card.metadata.aliases.clone_from(&item.pattern.metadata.aliases);
    card.metadata.aliases.extend(item.stem.clone().filter(|_| item.index.is_none()));
    card
}

/// The items' names, for an error that asks which of them is meant.
pub fn listed(items: &[Item]) -> String {
    let names: Vec<String> = items.iter().take(MOST_LISTED).map(Item::name).collect();
    match items.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
