//! What takes the keys for a while: the help, a list, the prompt, or a question.

use lifekit::Catalog;

use super::field::Field;
use super::keys::{DOWN, Key, RIGHT};
use super::{Ending, Picker, PickerAction, Prompt, Viewer};
use crate::process::words::grouped;
use crate::viewer::entry::Entry;
use crate::viewer::stamp::StampJob;
use crate::viewer::world::Saving;

pub enum Dialog {
    /// A page of the keys, perhaps opened from a list.
    Help {
        page: usize,
        over: Option<Picker>,
    },
    Picker(Picker),
    Prompt(Prompt),
    /// Whether to overwrite a file, with what is to be done after saving.
    Overwrite(Saving, Option<Intent>),
    Unsaved(Intent),
}

/// Something that loses the edits.
#[derive(Clone)]
pub enum Intent {
    Quit,
    Open(Box<Entry>),
}

/// The patterns that lists offer.
pub(super) struct Shelf {
    user_patterns: Vec<Entry>,
    /// The patterns of the last source that had several.
    collection: Vec<Entry>,
    /// The lists that have been shown, as they were left.
    lists: Vec<Picker>,
}

impl Shelf {
    pub fn new(user_patterns: Vec<Entry>) -> Shelf {
        Shelf { user_patterns, collection: Vec::new(), lists: Vec::new() }
    }
}

impl Viewer {
    /// Shows a list as it was left.
    pub(super) fn pick(&mut self, action: PickerAction) {
        let kept = self.shelf.lists.extract_if(.., |list| list.action == action).next();
        let mut list = kept.unwrap_or_else(|| self.list(action));
        list.query = Field::offering(list.query.text().to_owned());
        self.dialog = Some(Dialog::Picker(list));
    }

    fn list(&self, action: PickerAction) -> Picker {
        let builtin = Catalog::builtin().patterns().iter().cloned().map(Entry::from);
        let entries =
            self.shelf.collection.iter().chain(&self.shelf.user_patterns).cloned().chain(builtin);
        let own = if action == PickerAction::Open { self.shelf.collection.len() } else { 0 };
        Picker::new(action, entries.collect(), own)
    }

    /// Opens a source's only pattern, or lists several.
    pub(super) fn take_up(&mut self, entries: Vec<Entry>) {
        match <[Entry; 1]>::try_from(entries) {
            Ok([entry]) => self.leave_for(Intent::Open(entry.into())),
            Err(entries) => {
                (self.shelf.collection, self.shelf.lists) = (entries, Vec::new());
                self.pick(PickerAction::Open);
            }
        }
    }

    /// Opens the next or the previous pattern of the list, as it was last searched.
    pub(super) fn turn_to_neighbour(&mut self, places: isize) {
        let Some(list) = self.shelf.lists.iter_mut().find(|list| list.action == PickerAction::Open)
        else {
            return self.notify("there is no list to go through; o opens one");
        };
        let before = list.chosen;
        list.move_by(places);
        let place = format!("{} of {}", grouped(list.chosen + 1), grouped(list.matches().len()));
        match list.choice().cloned().filter(|_| list.chosen != before) {
            Some(entry) => {
                self.notify(place);
                self.leave_for(Intent::Open(entry.into()));
            }
            None => self.notify(format!(
                "this is the {} of the list",
                if places < 0 { "first" } else { "last" }
            )),
        }
    }

    pub(super) fn paste(&mut self, text: String) {
        let line = text.lines().next().unwrap_or_default().trim();
        match &mut self.dialog {
            Some(Dialog::Picker(picker)) => picker.change_query(|query| query.insert(line)),
            Some(Dialog::Prompt(prompt)) => prompt.field.insert(line),
            None | Some(Dialog::Help { over: None, .. }) => {
                self.dialog = None;
                self.make_stamp(StampJob::Paste(text));
            }
            Some(_) => {}
        }
    }

    /// Takes a key in a dialog, and puts the dialog back if it goes on.
    pub(super) fn press_in_dialog(&mut self, dialog: Dialog, key: Key) {
        match (dialog, key) {
            (Dialog::Help { page, over }, Key::PageDown | Key::Arrow(DOWN | RIGHT, _)) => {
                self.dialog = Some(Dialog::Help { page: page + 1, over });
            }
            (Dialog::Help { over: None, .. }, Key::Char('q' | 'y') | Key::Control('s')) => {
                self.press_anywhere(key, false);
            }
            (Dialog::Help { over, .. }, _) => self.dialog = over.map(Dialog::Picker),
            (Dialog::Picker(_), Key::Escape) if self.link.opened.is_none() => {
                self.end(Ending::Quit)
            }
            (Dialog::Picker(picker), Key::Char('?')) => {
                self.dialog = Some(Dialog::Help { page: 0, over: Some(picker) });
            }
            (Dialog::Picker(picker), key) => self.press_in_picker(picker, key),
            (_, Key::Escape)
            | (Dialog::Overwrite(..) | Dialog::Unsaved(_), Key::Char('n' | 'N')) => {}
            (Dialog::Prompt(prompt), key) => self.press_in_prompt(prompt, key),
            (Dialog::Overwrite(saving, then), Key::Char('y' | 'Y')) => {
                self.write(Saving { overwrite: true, ..saving }, then);
            }
            (Dialog::Unsaved(intent), Key::Char('y' | 'Y')) => self.carry_out(intent),
            (Dialog::Unsaved(intent), Key::Char('s' | 'S') | Key::Control('s')) => {
                self.save(Some(intent))
            }
            (dialog, _) => self.dialog = Some(dialog),
        }
    }

    fn press_in_picker(&mut self, mut picker: Picker, key: Key) {
        match (key, picker.choice().cloned(), picker.action) {
            (Key::Escape, ..) => {}
            (Key::Enter, Some(entry), PickerAction::Open) => {
                self.leave_for(Intent::Open(entry.into()))
            }
            (Key::Enter, Some(entry), PickerAction::Stamp) => {
                self.make_stamp(StampJob::Take(entry.into()))
            }
            _ => {
                picker.press(key, self.list_rows());
                return self.dialog = Some(Dialog::Picker(picker));
            }
        }
        self.shelf.lists.push(picker);
    }
}
