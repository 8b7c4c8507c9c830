//! Finding out what the pattern or the selection is, while everything else goes on.

use lifekit::Pattern;

use super::{Editor, Effect, Viewer};
use crate::viewer::camera::{Pace, middle};
use crate::viewer::findings::Findings;
use crate::viewer::world::{Command, Purpose};

impl Viewer {
    pub(super) fn identify_selection(&mut self) {
        self.inquire(Purpose::Identify);
        self.notify("finding out what this is… (esc stops)");
    }

    /// Starts finding out about the pattern if the panel or the camera needs to know, or else stops.
    pub(super) fn attend_to_findings(&mut self) {
        let is_needed = self.shows_panel || self.camera.follows;
        match self.inquiry {
            None if is_needed
                && self.findings.is_none()
                && self.scene.is_some()
                && self.is_current() =>
            {
                self.inquire(Purpose::Describe);
            }
            Some(Purpose::Describe) if !is_needed => self.stop_inquiry(),
            _ => {}
        }
        let Some(scene) = self.scene.as_ref().filter(|_| self.camera.follows) else { return };
        let flight = self.findings.as_ref().and_then(|findings| findings.flight);
        let (generation, centre) = (scene.generation, middle(scene.bounds.unwrap_or_default()));
        self.camera.pace = flight.filter(|flight| flight.from <= generation).map(|flight| {
            self.camera.pace.unwrap_or(Pace {
                shift: flight.shift,
                period: flight.period,
                generation,
                centre,
            })
        });
    }

    fn inquire(&mut self, purpose: Purpose) {
        self.stop_inquiry();
        (self.inquiry, self.inquiries) = (Some(purpose), self.inquiries + 1);
        let area =
            self.editor().and_then(Editor::selection).filter(|_| purpose == Purpose::Identify);
        self.ask(Command::Export(purpose, area));
    }

    pub(super) fn is_identifying(&self) -> bool {
        self.inquiry == Some(Purpose::Identify)
    }

    /// Cancels the question about the selection, if it is still open.
    pub(super) fn cancel_identify(&mut self) {
        if self.is_identifying() {
            self.notice = None;
            self.stop_inquiry();
        }
    }

    fn stop_inquiry(&mut self) {
        if self.inquiry.take().is_some() {
            self.effects.push(Effect::StopIdentifying);
        }
    }

    /// What was found out, and is being found out, is about another pattern.
    pub(super) fn forget_findings(&mut self) {
        (self.findings, self.camera.pace) = (None, None);
        if !self.is_identifying() {
            self.stop_inquiry();
        }
    }

    /// Takes the pattern that an inquiry asked the world for.
    pub(super) fn look_into(&mut self, purpose: Purpose, pattern: Result<Box<Pattern>, String>) {
        self.exports += 1;
        match pattern {
            _ if self.inquiry != Some(purpose) || self.exports < self.inquiries => {}
            Ok(pattern) => self.effects.push(Effect::Identify(self.inquiries, pattern)),
            Err(verdict) => {
                self.hear_answer(self.inquiries, Findings { verdict, ..Findings::default() })
            }
        }
    }

    pub(super) fn hear_answer(&mut self, number: u64, answer: Findings) {
        match self.inquiry.take_if(|_| number == self.inquiries) {
            Some(Purpose::Describe) => self.findings = Some(answer),
            Some(_) => {
                self.notify(answer.verdict);
                // It stays until a key is pressed, as the user may have looked away.
                self.notice.iter_mut().for_each(|notice| notice.frames_left = u32::MAX);
            }
            None => {}
        }
    }
}
