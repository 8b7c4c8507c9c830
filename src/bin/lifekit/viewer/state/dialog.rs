//! Questions: which pattern, what file name, and whether something may be lost.

use std::path::PathBuf;

use lifekit::Catalog;

use super::field::Field;
use super::keys::{DOWN, Key, RIGHT};
use super::{Ending, Picker, PickerAction, Prompt, Viewer};
use crate::process::words::grouped;
use crate::viewer::entry::Entry;
use crate::viewer::world::{Change, Saving};

pub enum Dialog {
    Picker(Picker),
    Prompt(Prompt),
    Overwrite(Saving),
    Unsaved(Intent),
}

/// Something that loses the edits.
pub enum Intent {
    Quit,
    Open(Box<Entry>),
}

impl Viewer {
    /// Shows a list as it was left.
    pub(super) fn pick(&mut self, action: PickerAction) {
        let kept = self.lists.extract_if(.., |list| list.action == action).next();
        let mut list = kept.unwrap_or_else(|| self.list(action));
        list.query = Field::offering(list.query.text().to_owned());
        self.dialog = Some(Dialog::Picker(list));
    }

    fn list(&self, action: PickerAction) -> Picker {
        let builtin = Catalog::builtin().patterns().iter().cloned().map(Entry::from);
        let entries = self.collection.iter().chain(&self.user_patterns).cloned().chain(builtin);
        let own = if action == PickerAction::Open { self.collection.len() } else { 0 };
        Picker::new(action, entries.collect(), own)
    }

    /// Opens a source's only pattern, or lists several.
    pub(super) fn take_up(&mut self, entries: Vec<Entry>) {
        match <[Entry; 1]>::try_from(entries) {
            Ok([entry]) => self.leave_for(Intent::Open(entry.into())),
            Err(entries) => {
                (self.collection, self.lists) = (entries, Vec::new());
                self.pick(PickerAction::Open);
            }
        }
    }

    /// Opens the next or the previous pattern of the list, as it was last searched.
    pub(super) fn turn_to_neighbour(&mut self, places: isize) {
        let Some(list) = self.lists.iter_mut().find(|list| list.action == PickerAction::Open)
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

    pub(super) fn leave_for(&mut self, intent: Intent) {
        if self.may_be_unsaved() {
            self.dialog = Some(Dialog::Unsaved(intent));
        } else {
            self.carry_out(intent);
        }
    }

    pub(super) fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::Quit => self.end(Ending::Quit),
            Intent::Open(entry) => self.open(*entry),
        }
    }

    /// Saves what is shown; or, on the way to `intent`, the edits that it would lose.
    pub(super) fn save(&mut self, intent: Option<Intent>) {
        self.after_saving = intent;
        match self.output.clone() {
            Some(path) => self.save_as(path),
            None => {
                let offer = self.last_saved.as_ref().unwrap_or(&self.offered).display().to_string();
                self.dialog = Some(Dialog::Prompt(Prompt::for_file(offer)));
            }
        }
    }

    pub(super) fn save_as(&mut self, path: PathBuf) {
        let (overwrite, as_edited) =
            (self.last_saved.as_ref() == Some(&path), self.after_saving.is_some());
        self.write(Saving { path, offered: self.offered.clone(), overwrite, as_edited });
    }

    fn write(&mut self, saving: Saving) {
        self.await_answer();
        self.change(Change::Save(saving));
    }

    pub(super) fn paste(&mut self, text: &str) {
        let line = text.lines().next().unwrap_or_default().trim();
        match &mut self.dialog {
            Some(Dialog::Picker(picker)) => picker.change_query(|query| query.insert(line)),
            Some(Dialog::Prompt(prompt)) => prompt.field.insert(line),
            Some(_) => {}
            None => {
                self.help = None;
                self.paste_pattern(text);
            }
        }
    }

    pub(super) fn press_in_help(&mut self, key: Key) {
        let turns_page = matches!(key, Key::PageDown | Key::Arrow(DOWN | RIGHT, _));
        self.help = self.help.filter(|_| turns_page).map(|page| page + 1);
        if matches!(key, Key::Char('q' | 'y') | Key::Control('s')) && self.dialog.is_none() {
            self.press_anywhere(key);
        }
    }

    /// Takes a key in a dialog, and puts the dialog back if it goes on.
    pub(super) fn press_in_dialog(&mut self, dialog: Dialog, key: Key) {
        match (dialog, key) {
            (Dialog::Picker(_), Key::Escape) if self.opened.is_none() => self.end(Ending::Quit),
            (Dialog::Picker(picker), key) => self.press_in_picker(picker, key),
            (_, Key::Escape)
            | (Dialog::Overwrite(_) | Dialog::Unsaved(_), Key::Char('n' | 'N')) => {
                self.after_saving = None;
            }
            (Dialog::Prompt(prompt), key) => self.press_in_prompt(prompt, key),
            (Dialog::Overwrite(saving), Key::Char('y' | 'Y')) => {
                self.write(Saving { overwrite: true, ..saving });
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
            (Key::Enter, Some(entry), PickerAction::Stamp) => self.take_stamp(entry),
            _ => {
                match key {
                    Key::Char('?') => self.help = Some(0),
                    _ => picker.press(key, self.list_rows()),
                }
                return self.dialog = Some(Dialog::Picker(picker));
            }
        }
        self.lists.push(picker);
    }
}
