//! What the viewer has asked of the world and of jobs, and what it is waiting for.

use std::collections::VecDeque;

use crossterm::event::Event;

use super::{Effect, Intent};
use crate::viewer::camera::Camera;
use crate::viewer::world::{Change, Command};

#[derive(Default)]
pub(super) struct Link {
    /// What is to be done once the present input has been dealt with.
    pub effects: Vec<Effect>,
    /// How many [`Change`]s the world has been sent.
    pub changes: u64,
    /// Which of those opened the pattern, if there is one yet.
    pub opened: Option<u64>,
    /// Whether the world is still working on the last frame.
    pub is_stepping: bool,
    /// The camera that the world has.
    pub camera: Camera,
    pub wait: Option<Wait>,
    /// How many numbers have been given to jobs.
    jobs: u64,
}

/// Input is held back until an answer comes, as its meaning may depend on that.
pub(super) struct Wait {
    pub awaited: Awaited,
    pub input: VecDeque<Event>,
}

pub(super) enum Awaited {
    /// The world's answer to a question about its cells, or about a word at the prompt.
    Answer,
    /// The end of saving, and what to do then.
    Saving(Option<Intent>),
    /// Once the user has been told that a job `is_slow`, Esc stops it.
    Job { number: u64, is_slow: bool },
}

impl Awaited {
    /// What is to be done after saving, if that is what was awaited.
    pub fn then(self) -> Option<Intent> {
        if let Awaited::Saving(then) = self { then } else { None }
    }
}

impl Link {
    pub fn ask(&mut self, command: Command) {
        self.effects.push(Effect::World(command));
    }

    pub fn change(&mut self, change: Change) {
        self.changes += 1;
        self.ask(Command::Change(change));
    }

    /// Asks the world something, and holds input back until it answers.
    pub fn ask_and_wait(&mut self, command: Command) {
        self.wait_for(Awaited::Answer);
        self.ask(command);
    }

    /// Starts a job, and holds input back until it is done.
    pub fn start_and_wait(&mut self, job: super::Job) {
        let number = self.next_job();
        self.wait_for(Awaited::Job { number, is_slow: false });
        self.effects.push(Effect::Start(number, job));
    }

    pub fn wait_for(&mut self, awaited: Awaited) {
        self.wait = Some(Wait { awaited, input: VecDeque::new() });
    }

    pub fn next_job(&mut self) -> u64 {
        self.jobs += 1;
        self.jobs
    }

    /// The effects so far, and one that tells the world of the camera if that has moved.
    pub fn take_effects(&mut self, camera: Camera) -> Vec<Effect> {
        if std::mem::replace(&mut self.camera, camera) != camera {
            self.ask(Command::Look(camera));
        }
        std::mem::take(&mut self.effects)
    }
}
