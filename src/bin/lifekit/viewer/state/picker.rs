//! A list of patterns to search and choose from.

use lifekit::Catalog;

use super::field::Field;
use super::keys::{DOWN, Key, UP};
use crate::viewer::entry::Entry;

/// What will be done with the chosen pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PickerAction {
    Open,
    Stamp,
}

pub struct Picker {
    pub action: PickerAction,
    pub query: Field,
    /// The index of the highlighted entry among the matches.
    pub chosen: usize,
    entries: Vec<Entry>,
    /// So many of the first entries are a collection. The others show only if none of these match.
    collection: usize,
    /// The same patterns, to be searched.
    catalog: Catalog,
    matches: Vec<usize>,
}

impl Picker {
    pub fn new(action: PickerAction, entries: Vec<Entry>, collection: usize) -> Picker {
        let catalog = entries.iter().map(|entry| entry.pattern.clone()).collect();
        let (query, chosen, matches) = Default::default();
        let mut picker = Picker { action, query, chosen, entries, collection, catalog, matches };
        picker.search();
        picker
    }

    pub fn matches(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.matches.iter().map(|&index| &self.entries[index])
    }

    pub fn choice(&self) -> Option<&Entry> {
        self.matches().nth(self.chosen)
    }

    /// The index of the first match on the current page, for pages of `rows` rows.
    pub fn first_shown(&self, rows: usize) -> usize {
        self.chosen - self.chosen % rows.max(1)
    }

    pub fn move_by(&mut self, places: isize) {
        let last = self.matches.len().saturating_sub(1);
        self.chosen = self.chosen.saturating_add_signed(places).min(last);
    }

    pub fn press(&mut self, key: Key, rows: usize) {
        match key {
            Key::Arrow(UP, _) | Key::Control('p') => self.move_by(-1),
            Key::Arrow(DOWN, _) | Key::Control('n') => self.move_by(1),
            Key::PageUp => self.move_by(-(rows as isize)),
            Key::PageDown => self.move_by(rows as isize),
            Key::Home => self.move_by(isize::MIN),
            Key::End => self.move_by(isize::MAX),
            _ => self.change_query(|query| query.press(key)),
        }
    }

    pub fn change_query(&mut self, change: impl FnOnce(&mut Field)) {
        let before = self.query.text().to_owned();
        change(&mut self.query);
        if self.query.text() != before {
            self.search();
        }
    }

    /// An exact name comes first, then names that contain the query, then the rest.
    fn search(&mut self) {
        let (query, wanted) = (self.query.text(), self.query.text().to_lowercase());
        let has_it = |text: &str| text.to_lowercase().contains(&wanted);
        let by_file = |&index: &usize| {
            query.is_empty() || self.entries[index].file_name().is_some_and(|it| has_it(&it))
        };
        let exact = self.catalog.position(query).ok().filter(|_| !query.is_empty());
        let mut matches: Vec<usize> = (0..self.entries.len()).filter(by_file).collect();
        matches.extend(self.catalog.positions_with(query));
        matches.sort_by_cached_key(|&index| {
            (Some(index) != exact, !has_it(self.entries[index].name()), index)
        });
        matches.dedup();
        if matches.iter().any(|&index| index < self.collection) {
            matches.retain(|&index| index < self.collection);
        }
        (self.matches, self.chosen) = (matches, 0);
    }
}
