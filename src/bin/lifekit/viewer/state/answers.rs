//! How the viewer handles the world's reports and the outcomes of jobs.

use lifekit::{Format, Pattern, WriteOptions, Writer};

use super::keys::Key;
use super::{Awaited, Dialog, Editor, Effect, Ending, Fit, Mode, Tool, Viewer, Wait};
use crate::process::words::grouped;
use crate::viewer::camera::middle;
use crate::viewer::edit_limit::check_size;
use crate::viewer::jobs::{Job, Outcome};
use crate::viewer::stamp::StampJob;
use crate::viewer::world::{Purpose, Report, Snapshot};

/// The most bytes to put on the clipboard. Terminals drop longer texts, mostly silently.
const MOST_COPIED: u64 = 512 << 10;

impl Viewer {
    pub(super) fn on_report(&mut self, report: Report) {
        match report {
            Report::Snapshot(snapshot) => self.on_snapshot(*snapshot),
            Report::Arrived => self.link.is_stepping = false,
            Report::Stuck(reason) if self.unattended => self.end(Ending::Failed(reason)),
            Report::Stuck(reason) => {
                if matches!(self.mode, Mode::Running) {
                    self.mode = Mode::Paused;
                }
                self.notify(reason);
            }
            Report::Notice(text) => self.notify(text),
            Report::Action(area) => self.fit_action(area),
            Report::Exported(Purpose::Identify(job) | Purpose::Describe(job), pattern) => {
                self.look_into(job, pattern);
            }
            Report::Exported(Purpose::Foresee(job), board) => self.foresee(job, board),
            Report::Exported(Purpose::CopyAll, pattern) => {
                self.use_export(Purpose::CopyAll, pattern)
            }
            Report::Exported(purpose, pattern) => {
                self.after_wait(|viewer, _| viewer.use_export(purpose, pattern))
            }
            Report::Found(places) => self.after_wait(|viewer, _| match places {
                Ok(places) => viewer.select_among(places),
                Err(reason) => viewer.notify(reason),
            }),
            Report::Completions(words) => self.after_wait(|viewer, _| {
                if let Some(Dialog::Prompt(prompt)) = &mut viewer.dialog {
                    prompt.complete(words);
                }
            }),
            Report::Saved(path, loss) => {
                self.after_wait(|viewer, awaited| {
                    viewer.on_saved(path, loss, awaited.and_then(Awaited::then))
                });
            }
            Report::Exists(saving) => self.after_wait(|viewer, awaited| {
                viewer.dialog = Some(Dialog::Overwrite(saving, awaited.and_then(Awaited::then)));
            }),
            Report::Refused(reason) => self.refuse(reason),
            Report::NotSaved(reason) => self.after_wait(|viewer, _| viewer.refuse(reason)),
        }
    }

    /// Ends the wait, calls `take` with what was awaited, and then replays the input that was held back.
    fn after_wait(&mut self, take: impl FnOnce(&mut Viewer, Option<Awaited>)) {
        let wait = self.link.wait.take();
        let (awaited, input) = wait.map(|wait| (wait.awaited, wait.input)).unzip();
        take(self, awaited);
        for event in input.unwrap_or_default() {
            self.receive(event);
        }
    }

    pub(super) fn on_outcome(&mut self, job: u64, outcome: Outcome) {
        let is_awaited =
            |wait: &mut Wait| matches!(wait.awaited, Awaited::Job { number, .. } if number == job);
        let wait = self.link.wait.take_if(is_awaited);
        if wait.is_some() {
            self.notice = None;
        }
        match outcome {
            Outcome::Identified(findings) => self.on_findings(job, findings),
            Outcome::Foreseen(forecast) => self.on_forecast(job, forecast),
            // It has been given up.
            _ if wait.is_none() => {}
            Outcome::Spelt(word) => {
                self.notify_until_a_key(format!("copied {word}"));
                self.link.effects.push(Effect::Copy(word));
            }
            Outcome::Loaded(entries) => self.take_up(entries),
            Outcome::Stamp(stamp, remark) => {
                self.take_stamp(stamp);
                if let Some(remark) = remark {
                    self.notify(remark);
                }
            }
            Outcome::Failed(reason) => self.refuse(reason),
        }
        for event in wait.into_iter().flat_map(|wait| wait.input) {
            self.receive(event);
        }
    }

    pub(super) fn on_slow_job(&mut self, job: u64) {
        if let Some(Wait { awaited: Awaited::Job { number, is_slow }, input }) = &mut self.link.wait
            && *number == job
        {
            *is_slow = true;
            let first_key = input.front().and_then(|event| event.as_key_event());
            match first_key.into_iter().flat_map(Key::of).eq([Key::Escape]) {
                true => self.give_up_job(),
                false => self.notify_until_a_key("working… (esc stops)"),
            }
        }
    }

    /// The input that was held back goes too, as it was meant for the job's result.
    pub(super) fn give_up_job(&mut self) {
        if let Some(Wait { awaited: Awaited::Job { number, .. }, .. }) = self.link.wait.take() {
            self.link.effects.push(Effect::Stop(number));
            self.notify("stopped");
        }
    }

    fn on_snapshot(&mut self, snapshot: Snapshot) {
        if self.link.opened.is_none_or(|opened| snapshot.changes < opened) {
            return;
        }
        let (bounds, finished) = (snapshot.bounds, snapshot.finished);
        if self.snapshot.as_ref().is_some_and(|last| last.edition != snapshot.edition) {
            self.forget_findings();
        }
        self.knowledge.plot(&snapshot);
        if let Mode::Editing(editor) = &mut self.mode
            && snapshot.rule.states().is_some_and(|states| states <= editor.state.into())
        {
            editor.state = 1;
        }
        self.camera.is_hexagonal = snapshot.rule.is_hexagonal();
        if self.camera.follows && snapshot.photo.camera.follows {
            // The world has tracked its own camera the same way. Recording that camera avoids a
            // needless `Look` and a second drawing.
            self.camera.track(snapshot.followed, snapshot.generation);
            self.link.camera = snapshot.photo.camera;
            self.keep_cursor_in_view();
        }
        self.snapshot = Some(snapshot);
        if !self.is_current() {
            return;
        }
        match self.framing.pending.take() {
            Some(Fit::Always) => {
                self.fit_all();
                if let Some(bounds) = bounds.filter(|_| {
                    self.editor().is_some() && self.link.opened == Some(self.link.changes)
                }) {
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
        } else if finished && self.is_drawn_for_camera() {
            self.end(Ending::Finished);
        }
    }

    fn use_export(&mut self, purpose: Purpose, pattern: Result<Box<Pattern>, String>) {
        let pattern = match pattern {
            Ok(pattern) => *pattern,
            Err(reason) => return self.notify(reason),
        };
        match (purpose, self.editor().and_then(Editor::selection)) {
            (Purpose::Move, Some(area)) => {
                return self.make_stamp(StampJob::Lift(pattern.cells, area));
            }
            (Purpose::Solve(wish), Some(area)) => {
                return self.make_stamp(StampJob::Solve(wish, pattern.into(), area));
            }
            (Purpose::Spell, _) => return self.link.start_and_wait(Job::Spell(pattern.into())),
            (Purpose::Cut, _) => self.erase_selection(),
            (Purpose::Copy, _) => self.take_tool(Tool::Pencil),
            _ => {}
        }
        self.copy(pattern);
    }

    fn copy(&mut self, pattern: Pattern) {
        let mut options = WriteOptions::default();
        options.limits.max_output = MOST_COPIED;
        let mut rle = Vec::new();
        let mut writer = Writer::new(&mut rle, Format::Rle, &options);
        match check_size(pattern.cells.population()).and_then(|()| writer.write(&pattern)) {
            Ok(_) => {
                self.link.effects.push(Effect::Copy(String::from_utf8_lossy(&rle).into_owned()));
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
