//! Saving, and asking before edits are lost.

use std::path::PathBuf;

use super::{Awaited, Dialog, Ending, Intent, Prompt, Viewer};
use crate::viewer::world::{Change, Saving};

/// The files that saving may go to.
pub(super) struct Files {
    /// Where Ctrl-S saves without asking for a name.
    output: Option<PathBuf>,
    /// The name to offer for the present pattern.
    pub offered: PathBuf,
    /// This may be overwritten without asking.
    pub last_saved: Option<PathBuf>,
}

impl Files {
    /// `is_own` says that the output holds just the pattern that is opened.
    pub fn new(output: Option<PathBuf>, is_own: bool) -> Files {
        Files {
            last_saved: output.clone().filter(|_| is_own),
            output,
            offered: "ecosystem.rle".into(),
        }
    }
}

impl Viewer {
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

    /// Saves what is shown. If something is to be done `then`, it saves the edits that this would lose.
    pub(super) fn save(&mut self, then: Option<Intent>) {
        let Files { output, offered, last_saved } = &self.files;
        match output.clone() {
            Some(path) => self.save_as(path, then),
            None => {
                let offer = last_saved.as_ref().unwrap_or(offered).display().to_string();
                self.dialog = Some(Dialog::Prompt(Prompt::for_file(offer, then)));
            }
        }
    }

    pub(super) fn save_as(&mut self, path: PathBuf, then: Option<Intent>) {
        let (overwrite, offered) =
            (self.files.last_saved.as_ref() == Some(&path), self.files.offered.clone());
        self.write(Saving { path, offered, overwrite, as_edited: then.is_some() }, then);
    }

    pub(super) fn write(&mut self, saving: Saving, then: Option<Intent>) {
        self.link.wait_for(Awaited::Saving(then));
        self.link.change(Change::Save(saving));
    }

    pub(super) fn on_saved(&mut self, path: PathBuf, loss: Option<String>, then: Option<Intent>) {
        let but = loss.as_ref().map(|loss| format!(", but {loss}")).unwrap_or_default();
        self.notify(format!("saved {}{but}", path.display()));
        self.files.last_saved = Some(path);
        // If the format lost something, do not quit or open yet: the user must see why.
        if let Some(intent) = then.filter(|_| loss.is_none()) {
            self.carry_out(intent);
        }
    }
}
