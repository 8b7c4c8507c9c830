//! How the viewer handles the world's reports.

use lifekit::{Format, Pattern, WriteOptions, Writer};

use super::{Dialog, Effect, Ending, Framing, Mode, Tool, Viewer};
use crate::process::words::grouped;
use crate::viewer::camera::middle;
use crate::viewer::edit_limit::check_size;
use crate::viewer::world::{Purpose, Report, Scene};

/// The most bytes to put on the clipboard. Terminals drop longer texts, mostly silently.
const MOST_COPIED: u64 = 512 << 10;
/// The frames that the population graph goes back.
const MOST_PLOTTED: usize = 256;

impl Viewer {
    pub(super) fn on_report(&mut self, report: Report) {
        let is_awaited = !matches!(
            report,
            Report::Scene(_)
                | Report::Arrived
                | Report::Stuck(_)
                | Report::Notice(_)
                | Report::Action(_)
                | Report::Exported(Purpose::Identify | Purpose::Describe, _)
        );
        self.take_report(report);
        if is_awaited {
            self.waiting.take().into_iter().flatten().for_each(|event| self.receive(event));
        }
    }

    fn take_report(&mut self, report: Report) {
        match report {
            Report::Scene(scene) => self.on_scene(*scene),
            Report::Arrived => self.is_stepping = false,
            Report::Stuck(reason) if self.unattended => self.end(Ending::Failed(reason)),
            Report::Stuck(reason) => {
                if matches!(self.mode, Mode::Running) {
                    self.mode = Mode::Paused;
                }
                self.notify(reason);
            }
            Report::Notice(text) => self.notify(text),
            Report::Exported(purpose @ (Purpose::Identify | Purpose::Describe), pattern) => {
                self.look_into(purpose, pattern)
            }
            Report::Exported(purpose, pattern) => {
                let used = pattern.and_then(|pattern| self.use_export(purpose, *pattern));
                used.unwrap_or_else(|reason| self.notify(reason));
            }
            Report::Action(area) => self.fit_action(area),
            Report::Found(places) => match places {
                Ok(places) => self.select_among(places),
                Err(reason) => self.notify(reason),
            },
            Report::Completions(words) => {
                if let Some(Dialog::Prompt(prompt)) = &mut self.dialog {
                    prompt.complete(words);
                }
            }
            Report::Loaded(entries) => {
                self.notice = None;
                self.take_up(entries);
            }
            Report::Saved(path, warning) => {
                let loss = warning.map(|warning| format!(", but {warning}"));
                self.notify(format!("saved {}{}", path.display(), loss.as_deref().unwrap_or("")));
                self.last_saved = Some(path);
                // If the format lost something, do not quit or open yet: the user must see why.
                if let Some(intent) = self.after_saving.take().filter(|_| loss.is_none()) {
                    self.carry_out(intent);
                }
            }
            Report::Refused(reason) => self.refuse(reason),
            Report::Exists(saving) => self.dialog = Some(Dialog::Overwrite(saving)),
        }
    }

    /// Adds a scene to the population graph, in place of any later ones.
    fn plot(&mut self, scene: &Scene) {
        self.populations.retain(|&(generation, _)| generation < scene.generation);
        self.populations.push_back((scene.generation, scene.population));
        if self.populations.len() > MOST_PLOTTED {
            // A whole bar goes at once, so that the others keep their shapes.
            self.populations.drain(..MOST_PLOTTED / 32);
        }
    }

    fn on_scene(&mut self, scene: Scene) {
        if self.opened.is_none_or(|opened| scene.changes < opened) {
            return;
        }
        let (bounds, finished) = (scene.bounds, scene.finished);
        if self.scene.as_ref().is_some_and(|last| last.edition != scene.edition) {
            self.populations.clear();
            self.forget_findings();
        }
        self.plot(&scene);
        if let Mode::Editing(editor) = &mut self.mode
            && scene.rule.states().is_some_and(|states| states <= editor.state.into())
        {
            editor.state = 1;
        }
        self.camera.is_hexagonal = scene.rule.is_hexagonal();
        if self.camera.follows && scene.photo.camera.follows {
            // The world has tracked its own camera the same way. Recording that camera avoids a
            // needless `Look` and a second drawing.
            self.camera.track(scene.followed, scene.generation);
            self.world_camera = scene.photo.camera;
            self.keep_cursor_in_view();
        }
        self.scene = Some(scene);
        if !self.is_current() {
            return;
        }
        match self.framing.take() {
            Some(Framing::Fit) => {
                self.fit_all();
                if let Some(bounds) =
                    bounds.filter(|_| self.editor().is_some() && self.opened == Some(self.changes))
                {
                    self.move_cursor(middle(bounds));
                }
            }
            Some(_) if bounds.is_some_and(|bounds| !self.camera.shows(middle(bounds))) => {
                self.fit_all()
            }
            _ => {}
        }
        if !self.may_be_unsaved()
            && let Some(Dialog::Unsaved(intent)) =
                self.dialog.take_if(|dialog| matches!(dialog, Dialog::Unsaved(_)))
        {
            self.carry_out(intent);
        } else if finished && self.is_in_focus() {
            self.end(Ending::Finished);
        }
    }

    fn use_export(&mut self, purpose: Purpose, pattern: Pattern) -> Result<(), String> {
        match purpose {
            Purpose::Identify | Purpose::Describe => {}
            Purpose::Move => self.carry(&pattern.cells).map_err(|error| error.to_string())?,
            Purpose::Cut => {
                self.erase_selection();
                self.copy(pattern);
            }
            Purpose::Copy => {
                if self.waiting.is_some() {
                    self.take_tool(Tool::Pencil);
                }
                self.copy(pattern);
            }
        }
        Ok(())
    }

    fn copy(&mut self, pattern: Pattern) {
        let mut options = WriteOptions::default();
        options.limits.max_output = MOST_COPIED;
        let mut rle = Vec::new();
        let mut writer = Writer::new(&mut rle, Format::Rle, &options);
        match check_size(pattern.cells.population()).and_then(|()| writer.write(&pattern)) {
            Ok(_) => {
                self.effects.push(Effect::Copy(String::from_utf8_lossy(&rle).into_owned()));
                let hint = if self.editor().is_some() { "; P stamps it" } else { "" };
                self.notify(format!(
                    "copied as RLE, population {}{hint}",
                    grouped(pattern.cells.population())
                ));
            }
            Err(_) => self.notify("too large for the terminal's clipboard; Ctrl-S saves it"),
        }
        self.clipboard = Some(pattern);
    }
}
