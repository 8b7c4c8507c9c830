//! Finding out what the pattern or the selection is, while everything else goes on.

use std::collections::VecDeque;

use lifekit::Pattern;

use super::{Editor, Effect, Viewer};
use crate::viewer::camera::{Pace, middle};
use crate::viewer::findings::Findings;
use crate::viewer::jobs::Job;
use crate::viewer::world::{Command, Purpose, Snapshot};

/// The frames that the population graph goes back.
const MOST_PLOTTED: usize = 256;

/// What is known of the pattern, and what is being found out.
#[derive(Default)]
pub struct Knowledge {
    pub findings: Option<Findings>,
    /// The generation and the population of the latest frames.
    pub populations: VecDeque<(u64, u128)>,
    inquiry: Option<Inquiry>,
}

#[derive(Clone, Copy)]
struct Inquiry {
    /// The number of its job.
    job: u64,
    /// Whether it is about the selection, and not the whole pattern.
    is_of_selection: bool,
}

impl Knowledge {
    /// Adds a snapshot to the population graph, in place of any later ones.
    pub(super) fn plot(&mut self, snapshot: &Snapshot) {
        self.populations.retain(|&(generation, _)| generation < snapshot.generation);
        self.populations.push_back((snapshot.generation, snapshot.population));
        if self.populations.len() > MOST_PLOTTED {
            // A whole bar goes at once, so that the others keep their shapes.
            self.populations.drain(..MOST_PLOTTED / 32);
        }
    }
}

impl Viewer {
    pub(super) fn identify_selection(&mut self) {
        self.inquire(true);
        self.notify("finding out what this is… (esc stops)");
    }

    /// Starts finding out about the pattern if the panel or the camera needs to know, or else stops.
    pub(super) fn attend_to_findings(&mut self) {
        let is_needed = self.display.shows_panel || self.camera.follows;
        let is_ready = self.snapshot.is_some() && self.is_current();
        match self.knowledge.inquiry {
            None if is_needed && is_ready && self.knowledge.findings.is_none() => {
                self.inquire(false)
            }
            Some(Inquiry { is_of_selection: false, .. }) if !is_needed => self.stop_inquiry(),
            _ => {}
        }
        let Some(snapshot) = self.snapshot.as_ref().filter(|_| self.camera.follows) else { return };
        let flight = self.knowledge.findings.as_ref().and_then(|findings| findings.flight);
        let (generation, centre) =
            (snapshot.generation, middle(snapshot.bounds.unwrap_or_default()));
        self.camera.pace = flight.filter(|flight| flight.from <= generation).map(|flight| {
            self.camera.pace.unwrap_or(Pace {
                shift: flight.shift,
                period: flight.period,
                generation,
                centre,
            })
        });
    }

    fn inquire(&mut self, is_of_selection: bool) {
        self.stop_inquiry();
        let job = self.link.next_job();
        self.knowledge.inquiry = Some(Inquiry { job, is_of_selection });
        self.link.ask(match is_of_selection {
            true => {
                Command::Export(Purpose::Identify(job), self.editor().and_then(Editor::selection))
            }
            false => Command::Export(Purpose::Describe(job), None),
        });
    }

    pub(super) fn is_identifying(&self) -> bool {
        self.knowledge.inquiry.is_some_and(|inquiry| inquiry.is_of_selection)
    }

    /// Cancels the question about the selection, if it is still open.
    pub(super) fn cancel_identify(&mut self) {
        if self.is_identifying() {
            self.notice = None;
            self.stop_inquiry();
        }
    }

    fn stop_inquiry(&mut self) {
        if let Some(inquiry) = self.knowledge.inquiry.take() {
            self.link.effects.push(Effect::Stop(inquiry.job));
        }
    }

    /// What was found out, and is being found out, is about another pattern.
    pub(super) fn forget_findings(&mut self) {
        (self.knowledge.findings, self.camera.pace) = (None, None);
        self.knowledge.populations.clear();
        if !self.is_identifying() {
            self.stop_inquiry();
        }
    }

    /// Takes the pattern that an inquiry asked the world for.
    pub(super) fn look_into(&mut self, job: u64, pattern: Result<Box<Pattern>, String>) {
        match pattern {
            _ if self.knowledge.inquiry.is_none_or(|inquiry| inquiry.job != job) => {}
            Ok(pattern) => self.link.effects.push(Effect::Start(job, Job::Identify(pattern))),
            Err(verdict) => self.on_findings(job, Findings { verdict, ..Findings::default() }),
        }
    }

    pub(super) fn on_findings(&mut self, job: u64, findings: Findings) {
        match self.knowledge.inquiry.take_if(|inquiry| inquiry.job == job) {
            Some(Inquiry { is_of_selection: false, .. }) => {
                self.knowledge.findings = Some(findings)
            }
            Some(_) => self.notify_until_a_key(findings.verdict),
            None => {}
        }
    }
}
